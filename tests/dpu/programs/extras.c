/* Uses the allocators, the sets of mutexes, unaligned access and the multiplications. */
#include "extras.h"

#include <alloc.h>
#include <built_ins.h>
#include <defs.h>
#include <errno.h>
#include <mram_unaligned.h>
#include <mutex_pool.h>
#include <string.h>

__host struct order order;
__host int64_t results[RESULTS];
__host char text[TEXT_BYTES];
__mram_noinit uint64_t bank[4];

MUTEX_POOL_INIT(pool, 2);
VMUTEX_INIT(virtuals, 16, 4);

static uint8_t *arena;

static __mram_ptr void *mram_at(uint32_t offset)
{
    return (__mram_ptr uint8_t *)DPU_MRAM_HEAP_POINTER + offset;
}

static void count(void)
{
    const bool is_pooled = order.act == EXTRA_COUNT_IN_POOL;
    __dma_aligned uint64_t word;
    for (uint32_t i = 0; i < order.a * order.b; i++) {
        const uint16_t id = (uint16_t)(i % order.b);
        is_pooled ? mutex_pool_lock(&pool, id) : vmutex_lock(&virtuals, id);
        mram_read(mram_at(id * sizeof word), &word, sizeof word);
        word++;
        mram_write(&word, mram_at(id * sizeof word), sizeof word);
        is_pooled ? mutex_pool_unlock(&pool, id) : vmutex_unlock(&virtuals, id);
    }
}

static void add_to_int(int *value, const void *step)
{
    *value += *(const int *)step;
}

static void add_to_byte(uint8_t *value, const void *step)
{
    *value += *(const int *)step;
}

static void count_atomically(void)
{
    const int step = 1;
    for (uint32_t i = 0; i < order.a; i++) {
        mram_update_int_atomic(mram_at(me() % 2 * sizeof(int)), add_to_int, &step);
        mram_update_byte_atomic(mram_at(8 + me()), add_to_byte, &step);
    }
}

static void write_own_part(void)
{
    const uint32_t start = order.b + me() * order.a;
    mram_write_unaligned(text + start, mram_at(start), order.a);
}

static void write_own_values(void)
{
    mram_write_int_atomic(mram_at(me() * sizeof(int)), (int)me() - 2);
    mram_write_byte_atomic(mram_at(NR_TASKLETS * sizeof(int) + me()), 'a' + me());
}

static void keep_virtual(void)
{
    vmutex_lock(&virtuals, (uint16_t)order.a);
}

static void read_unaligned(void)
{
    memcpy(text, mram_read_unaligned(mram_at(order.b), mem_alloc(order.a + 16), order.a), order.a);
}

static int64_t offset_of(const uint8_t *block, const uint8_t *start)
{
    return block ? block - start : NO_BLOCK;
}

static void take_blocks(void)
{
    const uint8_t *start = mem_reset();
    fsb_allocator_t allocator = fsb_alloc(order.a, 3);
    uint8_t *blocks[4];
    for (int i = 0; i < 4; i++)
        results[i] = offset_of(blocks[i] = fsb_get(allocator), start);
    fsb_free(allocator, blocks[1]);
    results[4] = offset_of(fsb_get(allocator), start);
    results[5] = offset_of(mem_alloc(8), start);
    mram_read(mram_at(0), blocks[0], order.b);
}

/* Gives the block's offset, its first byte, and errno. */
static void describe(const uint8_t *block)
{
    results[0] = offset_of(block, arena);
    results[1] = block ? *block : 0;
    results[2] = errno;
}

static void use_buddies(void)
{
    errno = 0;
    if (order.act == EXTRA_BUDDY_INIT) {
        arena = arena ? arena : mem_reset();
        buddy_init(order.a);
    } else if (order.act == EXTRA_BUDDY_ALLOC) {
        uint8_t *block = buddy_alloc(order.a);
        describe(block ? memset(block, (int)order.b, order.a) : NULL);
    } else if (order.act == EXTRA_BUDDY_FREE) {
        buddy_free(arena + order.a);
        describe(NULL);
    } else if (order.act == EXTRA_BUDDY_REALLOC) {
        describe(buddy_realloc(arena + order.b, order.a));
    } else if (order.act == EXTRA_BUDDY_RESET) {
        buddy_reset();
    } else {
        mram_read(mram_at(0), arena + order.a, order.b);
    }
}

static void multiply(void)
{
    __builtin_mul_ul_ul_rrr(results[0], order.a, order.b);
    __builtin_mul_ul_uh_rrr(results[1], order.a, order.b);
    __builtin_mul_uh_ul_rrr(results[2], order.a, order.b);
    __builtin_mul_uh_uh_rrr(results[3], order.a, order.b);
    __builtin_mul_sl_ul_rrr(results[4], order.a, order.b);
    __builtin_mul_sl_uh_rrr(results[5], order.a, order.b);
    __builtin_mul_sh_ul_rrr(results[6], order.a, order.b);
    __builtin_mul_sh_uh_rrr(results[7], order.a, order.b);
    __builtin_mul_sl_sl_rrr(results[8], order.a, order.b);
    __builtin_mul_sl_sh_rrr(results[9], order.a, order.b);
    __builtin_mul_sh_sl_rrr(results[10], order.a, order.b);
    __builtin_mul_sh_sh_rrr(results[11], order.a, order.b);
}

static void cut_pointer(void)
{
    int64_t on_stack;
    int64_t *const places[] = {mem_alloc(8), &results[1], &on_stack};
    *places[order.a] = 42;
    const volatile uint32_t address = (uint32_t)(uintptr_t)places[order.a];
    results[0] = *(int64_t *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static void act_alone(void)
{
    switch (order.act) {
    case EXTRA_READ_UNALIGNED:
        read_unaligned();
        break;
    case EXTRA_WRITE_UNALIGNED:
        mram_write_unaligned(text + order.a, mram_at(order.b), 3);
        break;
    case EXTRA_WRITE_INT:
        mram_write_int_atomic(mram_at(order.a), 1);
        break;
    case EXTRA_RELEASE_VIRTUAL:
        vmutex_unlock(&virtuals, 3);
        break;
    case EXTRA_TAKE_BLOCKS:
        take_blocks();
        break;
    case EXTRA_MULTIPLY:
        multiply();
        break;
    case EXTRA_CUT_POINTER:
        cut_pointer();
        break;
    case EXTRA_MISALIGN_VARIABLE:
        mram_read((__mram_ptr uint8_t *)bank + 12, results, 8);
        break;
    default:
        use_buddies();
    }
}

int main(void)
{
    static void (*const together[EXTRA_READ_UNALIGNED])(void) = {
        [EXTRA_COUNT_IN_POOL] = count,
        [EXTRA_COUNT_IN_VIRTUAL] = count,
        [EXTRA_COUNT_ATOMICALLY] = count_atomically,
        [EXTRA_WRITE_OWN_PART] = write_own_part,
        [EXTRA_WRITE_OWN_VALUES] = write_own_values,
        [EXTRA_KEEP_VIRTUAL] = keep_virtual};
    if (order.act < EXTRA_READ_UNALIGNED)
        together[order.act]();
    else if (me() == 0)
        act_alone();
    return 0;
}
