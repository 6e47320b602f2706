/* Uses each of the device's calls, well or badly, as the host orders. */
#include "acts.h"

#include <alloc.h>
#include <assert.h>
#include <barrier.h>
#include <defs.h>
#include <handshake.h>
#include <mram.h>
#include <mutex.h>
#include <perfcounter.h>
#include <sem.h>
#include <seqread.h>
#include <stdio.h>

__host struct order order;
__host uint64_t results[TASKLETS];
__host char trail[TRAIL_LENGTH];
__host volatile uint32_t go, is_spinning;
__host uint32_t launches;
__host const uint32_t constant = 1234;
uint32_t unmarked = 77;

static uint32_t trail_length;
static uint32_t *pointer_to_launches = &launches;
static __dma_aligned uint8_t small_variable[16];

BARRIER_INIT(barrier, NR_TASKLETS);
/* clang-format off */
BARRIER_INIT(without_semicolon, NR_TASKLETS)
MUTEX_INIT(mutex);
/* clang-format on */
SEMAPHORE_INIT(semaphore, 0);

static void mark(char first)
{
    trail[trail_length++] = (char)(first + (char)me());
}

static __mram_ptr void *mram_at(uint32_t offset)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): as DPU programs do */
    return (__mram_ptr void *)(uintptr_t)((uint32_t)(uintptr_t)DPU_MRAM_HEAP_POINTER + offset);
}

static void double_blocks(void)
{
    __dma_aligned uint64_t block[8];
    for (uint32_t i = me(); i < order.a; i += NR_TASKLETS) {
        mram_read(mram_at(i * sizeof block), block, sizeof block);
        for (int k = 0; k < 8; k++)
            block[k] *= 2;
        mram_write(block, mram_at((order.a + i) * sizeof block), sizeof block);
    }
}

static void pass_barriers(void)
{
    mark('a');
    barrier_wait(&barrier);
    mark('A');
    barrier_wait(&without_semicolon);
    mark('0');
}

/* Downwards, which is against the usual order. */
static void shake_hands(void)
{
    if (me() < NR_TASKLETS - 1)
        handshake_wait_for(me() + 1);
    mark('0');
    if (me() > 0)
        handshake_notify();
}

static void listen_twice(void)
{
    if (me() < 2)
        results[me()] = (uint64_t)handshake_wait_for(3);
    if (me() == 3)
        handshake_notify();
}

static void increment(void)
{
    __dma_aligned uint64_t word;
    for (uint32_t i = 0; i < order.a; i++) {
        if (order.b)
            mutex_lock(MUTEX_GET(mutex));
        mram_read(mram_at(0), &word, sizeof word);
        word++;
        mram_write(&word, mram_at(0), sizeof word);
        if (order.b)
            mutex_unlock(mutex);
    }
}

static void try_lock(void)
{
    results[me()] = mutex_trylock(mutex);
}

static void use_semaphore(void)
{
    if (me() < NR_TASKLETS - 1)
        sem_take(&semaphore);
    mark('0');
    for (int i = 0; me() == NR_TASKLETS - 1 && i < NR_TASKLETS - 1; i++)
        sem_give(&semaphore);
}

static void make_by_hand(void)
{
    static barrier_t own;
    static mutex_id_t volatile never_initialised;
    if (me() == 0)
        own = (barrier_t){.wait_queue = 0xff, .count = 4, .initial_count = 4, .lock = 9};
    mutex_lock(never_initialised);
    mark('a');
    mutex_unlock(never_initialised);
    barrier_wait(&own);
    mark('A');
}

static void allocate(void)
{
    if (me() == 0 && order.b)
        mem_reset();
    results[me()] = (uintptr_t)mem_alloc(order.a);
}

static void sum(void)
{
    seqreader_t reader;
    uint32_t *word = seqread_init(seqread_alloc(), mram_at(order.a), &reader);
    for (uint32_t i = 0; i < order.b; i++, word = seqread_get(word, sizeof *word, &reader))
        results[me()] += *word;
    assert(seqread_tell(word, &reader) == mram_at(order.a + order.b * sizeof *word));
    results[me()] += *(uint32_t *)seqread_seek(mram_at(order.a), &reader);
}

static void print(void)
{
    for (uint32_t i = 0; i < order.a; i++)
        printf("tasklet %u of %u, %s\n", me(), order.b, "100%");
    if (me() == 0) {
        putchar('>');
        puts("end");
    }
}

static void read_counter(void)
{
    if (me() != 0)
        return;
    perfcounter_config(COUNT_CYCLES, true);
    results[0] = perfcounter_get();
    results[1] = perfcounter_get();
    perfcounter_config(COUNT_NOTHING, false);
    results[2] = perfcounter_get();
    results[2] -= perfcounter_get();
    perfcounter_config(COUNT_SAME, true);
    results[3] = perfcounter_get();
}

static void spin(void)
{
    is_spinning = true;
    while (go != NR_TASKLETS - me())
        ;
    mark('0');
    go++;
}

static void poll(void)
{
    __dma_aligned uint64_t word = me();
    while (word == 0)
        mram_read(mram_at(0), &word, sizeof word);
    if (me() == 1)
        mram_write(&word, mram_at(0), sizeof word);
}

static __noinline uint32_t recurse(uint32_t depth)
{
    volatile uint32_t frame[64] = {depth};
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

static void misbehave(void)
{
    __dma_aligned uint8_t on_stack[16];
    uint8_t *block = mem_alloc(64), *last_block = mem_alloc(64);
    switch (order.act) {
    case ACT_READ:
        mram_read(mram_at(order.a), block + order.c, order.b);
        results[me()] = *(uint64_t *)block;
        break;
    case ACT_WRITE:
        mram_write(block + order.c, mram_at(order.a), order.b);
        break;
    case ACT_READ_TO_VARIABLE:
        mram_read(mram_at(0), small_variable, order.b);
        break;
    case ACT_READ_TO_STACK:
        mram_read(mram_at(0), on_stack, order.b);
        break;
    case ACT_READ_TO_LAST_BLOCK:
        mram_read(mram_at(0), last_block, order.b);
        break;
    case ACT_SWAP_ARGUMENTS:
        mram_read(block, mram_at(8), 8);
        break;
    case ACT_KEEP_MUTEX:
        mutex_lock(mutex);
        break;
    case ACT_FOREIGN_UNLOCK:
        mutex_unlock(mutex);
        break;
    case ACT_AWAIT:
        handshake_wait_for(order.a);
        break;
    case ACT_ASSERT:
        assert(order.a == 5);
        break;
    case ACT_HALT:
        for (volatile uint32_t turn = 0; turn < order.a; turn++)
            continue;
        halt();
    case ACT_DIVIDE:
        results[me()] = order.b / order.a;
        break;
    case ACT_RECURSE:
        results[me()] = recurse(order.a);
        break;
    case ACT_TOUCH_MRAM:
        results[me()] = *(volatile uint64_t *)mram_at(order.a);
        break;
    case ACT_PASS_HEAP_END:
        for (uint32_t i = 0; i < order.a; i++)
            ((volatile uint8_t *)block)[i] = 0;
        break;
    default:
        break;
    }
}

static void (*const acts[ACT_READ])(void) = {[ACT_DOUBLE] = double_blocks,
                                             [ACT_BARRIER] = pass_barriers,
                                             [ACT_HANDSHAKES] = shake_hands,
                                             [ACT_TWO_LISTENERS] = listen_twice,
                                             [ACT_INCREMENT] = increment,
                                             [ACT_TRYLOCK] = try_lock,
                                             [ACT_SEMAPHORE] = use_semaphore,
                                             [ACT_HAND_MADE] = make_by_hand,
                                             [ACT_ALLOCATE] = allocate,
                                             [ACT_SUM] = sum,
                                             [ACT_PRINT] = print,
                                             [ACT_COUNTER] = read_counter,
                                             [ACT_SPIN] = spin,
                                             [ACT_POLL] = poll};

int main(void)
{
    if (me() == 0)
        ++**(uint32_t *volatile *)&pointer_to_launches;
    if (order.act < ACT_READ && acts[order.act])
        acts[order.act]();
    else if (order.act >= ACT_READ && me() == 2)
        misbehave();
    else if (order.act == ACT_SKIP_BARRIER)
        barrier_wait(&barrier);
    else if (order.act == ACT_KEEP_MUTEX && me() == 3)
        mutex_lock(mutex);
    return 0;
}
