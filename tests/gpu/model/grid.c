#include "grid.h"

#include "memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMID_STEP = 2,      /* a real GPU's numbers may have gaps too */
    WORKSPACE_BYTES = 8 /* for the barrier of cooperative groups */
};

struct block {
    struct thread *threads;
    uint32_t count;
    char *memory; /* its registers, local memory and shared memory */
    size_t memory_bytes;
};

/* An order is a start and a direction. */
struct order {
    uint64_t count, start, step;
};

static struct order shuffled(uint64_t count)
{
    static uint64_t state;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (struct order){count, (state >> 32) % count, state >> 63 ? 1 : count - 1};
}

static uint64_t turn(struct order order, uint64_t index)
{
    return (order.start + index * order.step) % order.count;
}

static struct block make_block(struct launch *launch)
{
    const struct kernel *kernel = launch->kernel;
    const uint32_t count = volume_of(launch->block);
    const size_t register_bytes = kernel->registers * sizeof(uint64_t);
    struct block block = {model_resize(NULL, count, sizeof *block.threads), count, NULL,
                          count * (register_bytes + kernel->local_bytes) + kernel->shared_bytes +
                              launch->dynamic_bytes};
    block.memory = model_resize(NULL, block.memory_bytes, 1);
    char *locals = block.memory + count * register_bytes;
    for (uint32_t i = 0; i < count; i++)
        block.threads[i] =
            (struct thread){.launch = launch,
                            .registers = (uint64_t *)(block.memory + i * register_bytes),
                            .local = locals + i * kernel->local_bytes,
                            .shared = locals + count * kernel->local_bytes};
    return block;
}

static void place(uint64_t *position, uint64_t *size, const uint32_t sides[3], uint64_t index)
{
    for (int axis = 0; axis < 3; index /= sides[axis++]) {
        position[axis] = index % sides[axis];
        size[axis] = sides[axis];
    }
}

static void start_block(struct block *block, uint64_t index, uint64_t workspace, uint64_t cycles)
{
    memset(block->memory, POISON, block->memory_bytes);
    for (uint32_t i = 0; i < block->count; i++) {
        struct thread *thread = &block->threads[i];
        uint64_t *registers = thread->registers;
        registers[REGISTER_ZERO] = 0;
        place(&registers[REGISTER_TID], &registers[REGISTER_NTID], thread->launch->block, i);
        place(&registers[REGISTER_CTAID], &registers[REGISTER_NCTAID], thread->launch->grid, index);
        registers[REGISTER_LANEID] = i % WARP_THREADS;
        registers[REGISTER_SMID] = index % MODEL_MULTIPROCESSORS * SMID_STEP;
        registers[REGISTER_NSMID] = MODEL_MULTIPROCESSORS * SMID_STEP;
        registers[REGISTER_ENVREG1] = workspace >> 32;
        registers[REGISTER_ENVREG2] = (uint32_t)workspace;
        thread->next = thread->launch->kernel->code;
        thread->cycles = cycles;
        thread->state = THREAD_READY;
    }
}

static uint32_t count_in(const struct thread *threads, uint32_t count, enum thread_state state)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += threads[i].state == state;
    return found;
}

static uint64_t latest_cycles(const struct thread *threads, uint32_t count)
{
    uint64_t cycles = 0;
    for (uint32_t i = 0; i < count; i++)
        cycles = threads[i].cycles > cycles ? threads[i].cycles : cycles;
    return cycles;
}

static void release(struct thread *threads, uint32_t count, enum thread_state state)
{
    const uint64_t cycles = latest_cycles(threads, count);
    for (uint32_t i = 0; i < count; i++) {
        if (threads[i].state == state) {
            threads[i].state = THREAD_READY;
            threads[i].cycles = cycles;
        }
    }
}

/* Its operands are the result, whether that came from another lane, the value and the distance. */
static void shuffle_down(struct thread *lanes, uint32_t count)
{
    const struct instruction *instruction = lanes->next - 1;
    const struct operand *operands = instruction->operands;
    for (uint32_t i = 0; i < WARP_THREADS; i++)
        if (i >= count || lanes[i].next != lanes->next ||
            (uint32_t)thread_value(&lanes[i], operands[4]) != WARP_THREADS - 1)
            model_fail("not the whole warp takes part in \"%s\"", instruction->text);
    for (uint32_t i = 0; i < WARP_THREADS; i++) {
        const uint32_t source = i + (uint32_t)thread_value(&lanes[i], operands[3]);
        const bool is_inside = source < WARP_THREADS;
        lanes[i].registers[operands[0].place] =
            thread_value(&lanes[is_inside ? source : i], operands[2]);
        lanes[i].registers[operands[1].place] = is_inside;
    }
}

/* Until it waits for other warps. A barrier of several lanes is taken to be for all of a warp. */
static void run_warp(struct thread *lanes, uint32_t count)
{
    for (;;) {
        const struct order order = shuffled(count);
        for (uint32_t i = 0; i < count; i++)
            if (lanes[turn(order, i)].state == THREAD_READY)
                thread_run(&lanes[turn(order, i)]);
        if (count_in(lanes, count, THREAD_READY) > 0 || count_in(lanes, count, THREAD_AT_WARP) == 0)
            return;
        if (count_in(lanes, count, THREAD_AT_BLOCK) > 0)
            model_fail("%s is deadlocked: some lanes wait for their warp, and some for their block",
                       lanes->launch->kernel->name);
        for (uint32_t i = 0; i < count; i++) {
            if (lanes[i].next[-1].operation == OP_shfl) {
                shuffle_down(lanes, count);
                break;
            }
        }
        release(lanes, count, THREAD_AT_WARP);
    }
}

/* Until it waits for other blocks. True if it has ended. */
static bool run_block(const struct block *block)
{
    const uint32_t warps = (block->count + WARP_THREADS - 1) / WARP_THREADS;
    while (count_in(block->threads, block->count, THREAD_ENDED) < block->count) {
        const struct order order = shuffled(warps);
        for (uint32_t i = 0; i < warps; i++) {
            const uint32_t first = turn(order, i) * WARP_THREADS, left = block->count - first;
            run_warp(block->threads + first, left < WARP_THREADS ? left : WARP_THREADS);
        }
        if (count_in(block->threads, block->count, THREAD_READY) > 0)
            return false;
        release(block->threads, block->count, THREAD_AT_BLOCK);
    }
    return true;
}

static void run_together(const struct block *blocks, uint64_t count)
{
    for (uint64_t ended = 0; ended < count;) {
        const struct order order = shuffled(count);
        ended = 0;
        for (uint64_t i = 0; i < count; i++)
            ended += run_block(&blocks[turn(order, i)]);
    }
}

static uint64_t make_workspace(void)
{
    const uint64_t address = memory_allocate(WORKSPACE_BYTES);
    memset(memory_find(address, WORKSPACE_BYTES, &(enum memory_kind){0}), 0, WORKSPACE_BYTES);
    return address;
}

/* Only a cooperative launch has more than one block alive at a time. */
uint64_t grid_run(struct launch *launch, uint64_t start_cycles)
{
    const struct order order = shuffled(volume_of(launch->grid));
    const uint64_t alive = launch->is_cooperative ? order.count : 1;
    const uint64_t workspace = launch->is_cooperative ? make_workspace() : 0;
    struct block *blocks = model_resize(NULL, alive, sizeof *blocks);
    for (uint64_t i = 0; i < alive; i++)
        blocks[i] = make_block(launch);
    uint64_t busy_cycles[MODEL_MULTIPROCESSORS] = {0}, longest_cycles = 0;
    for (uint64_t first = 0; first < order.count; first += alive) {
        for (uint64_t i = 0; i < alive; i++) {
            const uint64_t index = turn(order, first + i);
            start_block(&blocks[i], index, workspace,
                        start_cycles + busy_cycles[index % MODEL_MULTIPROCESSORS]);
        }
        run_together(blocks, alive);
        for (uint64_t i = 0; i < alive; i++) {
            uint64_t *busy = &busy_cycles[turn(order, first + i) % MODEL_MULTIPROCESSORS];
            *busy = latest_cycles(blocks[i].threads, blocks[i].count) - start_cycles;
            longest_cycles = *busy > longest_cycles ? *busy : longest_cycles;
        }
    }
    for (uint64_t i = 0; i < alive; i++) {
        free(blocks[i].threads);
        free(blocks[i].memory);
    }
    free(blocks);
    memory_release(workspace, MEMORY_DEVICE);
    model_log("%s: %" PRIu64 " threads load %" PRIu64 " bytes in %" PRIu64 " loads",
              launch->kernel->name, order.count * volume_of(launch->block), launch->loaded_bytes,
              launch->loads);
    return start_cycles + longest_cycles;
}
