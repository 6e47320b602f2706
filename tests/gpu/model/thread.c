#include "thread.h"

#include "arithmetic.h"
#include "memory.h"

#include <inttypes.h>

enum {
    /* A generic address in shared or local memory has the number of that space here. */
    WINDOW_SHIFT = 56,
    /* Far more than on a GPU, so that a kernel that spins on its clock is soon done. */
    CLOCK_READ_CYCLES = 1000
};

static uint64_t window_of(enum space space)
{
    return space == SPACE_global ? 0 : (uint64_t)space << WINDOW_SHIFT;
}

static char *within(char *start, size_t length, uint64_t offset, size_t size_bytes)
{
    return offset < length && size_bytes <= length - offset ? start + offset : NULL;
}

static char *find_bytes(const struct thread *thread, enum space space, uint64_t address,
                        size_t size_bytes)
{
    const struct launch *launch = thread->launch;
    const struct kernel *kernel = launch->kernel;
    const uint32_t offset = (uint32_t)address;
    if (space == SPACE_param)
        return within(launch->parameters, kernel->parameter_bytes, offset, size_bytes);
    if (space == SPACE_local)
        return within(thread->local, kernel->local_bytes, offset, size_bytes);
    if (space == SPACE_shared && offset < DYNAMIC_SHARED_ADDRESS)
        return within(thread->shared, kernel->shared_bytes, offset, size_bytes);
    if (space == SPACE_shared)
        return within(thread->shared + kernel->shared_bytes, launch->dynamic_bytes,
                      offset - DYNAMIC_SHARED_ADDRESS, size_bytes);
    enum memory_kind kind;
    char *bytes = memory_find(address, size_bytes, &kind);
    return kind == MEMORY_DEVICE || kind == MEMORY_MAPPED ? bytes : NULL;
}

static char *reach(const struct thread *thread, const struct instruction *instruction,
                   struct operand operand)
{
    const size_t size_bytes = instruction->vector_length * instruction->type.bits / 8;
    const uint64_t address = thread_value(thread, operand), window = address >> WINDOW_SHIFT;
    enum space space = instruction->space;
    if (space == SPACE_generic)
        space = window == SPACE_shared || window == SPACE_local ? window : SPACE_global;
    const bool is_aligned = (address & (size_bytes - 1)) == 0;
    char *bytes = is_aligned ? find_bytes(thread, space, address, size_bytes) : NULL;
    if (!bytes)
        model_fail("in %s, \"%s\" of block %" PRIu64 ", thread %" PRIu64 " is %s: %#" PRIx64,
                   thread->launch->kernel->name, instruction->text,
                   thread->registers[REGISTER_CTAID], thread->registers[REGISTER_TID],
                   is_aligned ? "out of bounds" : "misaligned", address);
    if (space == SPACE_global && instruction->operation == OP_ld) {
        thread->launch->loads++;
        thread->launch->loaded_bytes += size_bytes;
    }
    return bytes;
}

static uint64_t read_bytes(const char *bytes, struct type type)
{
    uint64_t value = 0;
    memcpy(&value, bytes, type.bits / 8);
    return widen(value, type);
}

static void load(struct thread *thread, const struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    const char *bytes = reach(thread, instruction, operands[instruction->vector_length]);
    for (int i = 0; i < instruction->vector_length; i++, bytes += instruction->type.bits / 8)
        thread->registers[operands[i].place] = read_bytes(bytes, instruction->type);
}

static void store(const struct thread *thread, const struct instruction *instruction)
{
    char *bytes = reach(thread, instruction, instruction->operands[0]);
    for (int i = 1; i <= instruction->vector_length; i++) {
        const uint64_t value = thread_value(thread, instruction->operands[i]);
        bytes = mempcpy(bytes, &value, instruction->type.bits / 8);
    }
}

static uint64_t update(const struct thread *thread, const struct instruction *instruction)
{
    char *bytes = reach(thread, instruction, instruction->operands[1]);
    const uint64_t in[4] = {read_bytes(bytes, instruction->type),
                            thread_value(thread, instruction->operands[2])};
    const uint64_t result = compute(instruction->atomic_operation, instruction, in);
    memcpy(bytes, &result, instruction->type.bits / 8);
    return in[0];
}

static uint64_t read_clock(struct thread *thread, uint32_t which)
{
    thread->cycles += CLOCK_READ_CYCLES;
    return which == REGISTER_CLOCK64 ? thread->cycles : thread->cycles * 1000 / MODEL_MEGAHERTZ;
}

/* Lanes run one at a time, so each is the only active one of its warp. */
static uint32_t active_lanes(const struct thread *thread)
{
    return UINT32_C(1) << thread->registers[REGISTER_LANEID];
}

/* Of an instruction that has one. */
static uint64_t result_of(struct thread *thread, const struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    const uint64_t in[4] = {thread_value(thread, operands[1]), thread_value(thread, operands[2]),
                            thread_value(thread, operands[3]), thread_value(thread, operands[4])};
    const struct type half = {'b', instruction->type.bits / 2};
    switch (instruction->operation) {
    case OP_mov:
        return in[0];
    case OP_pack:
        return widen(in[0], half) | in[1] << half.bits;
    case OP_unpack:
        thread->registers[operands[1].place] = in[1] >> half.bits;
        return in[1];
    case OP_clock:
        return read_clock(thread, operands[1].place);
    case OP_activemask:
        return active_lanes(thread);
    case OP_cvta:
        return instruction->is_from_generic ? in[0] - window_of(instruction->space)
                                            : in[0] + window_of(instruction->space);
    case OP_atom:
        return update(thread, instruction);
    default:
        return compute(instruction->operation, instruction, in);
    }
}

/* False if the thread has to stop. */
static bool execute(struct thread *thread, const struct instruction *instruction)
{
    switch (instruction->operation) {
    case OP_ld:
        load(thread, instruction);
        return !instruction->may_be_spinning;
    case OP_st:
        store(thread, instruction);
        return true;
    case OP_bra:
        thread->next = thread->launch->kernel->code + instruction->operands[0].constant;
        return true;
    case OP_membar:
    case OP_fence:
    case OP_pmevent:
        return true;
    case OP_shfl:
        thread->state = THREAD_AT_WARP;
        return false;
    case OP_bar:
    case OP_barrier:
        if (instruction->is_warp &&
            (uint32_t)thread_value(thread, instruction->operands[0]) == active_lanes(thread))
            return true;
        thread->state = instruction->is_warp ? THREAD_AT_WARP : THREAD_AT_BLOCK;
        return false;
    case OP_ret:
        thread->state = THREAD_ENDED;
        return false;
    case OP_trap:
        model_fail("%s trapped", thread->launch->kernel->name);
    default:
        thread->registers[instruction->operands[0].place] = result_of(thread, instruction);
        return true;
    }
}

void thread_run(struct thread *thread)
{
    for (;;) {
        const struct instruction *instruction = thread->next++;
        thread->cycles++;
        if ((thread->registers[instruction->guard] & 1) != instruction->skip_if &&
            !execute(thread, instruction))
            return;
    }
}
