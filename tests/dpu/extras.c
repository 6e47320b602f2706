/* The device's calls beyond those that PrIM uses. */
#include "programs/extras.h"
#include "machine.h"

#include <errno.h>

#define ORDER(...) ((struct order){.act = __VA_ARGS__})

static const char alphabet[TEXT_BYTES] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

static struct dpu_set_t one_dpu(void)
{
    return loaded(1, PROGRAM("extras"));
}

/* Where every call may switch tasklets, and a lapse is a fault. */
static struct dpu_set_t shuffled_dpu(void)
{
    setenv("LAPWING_DPU_SEED", "3", 1);
    setenv("LAPWING_DPU_STRICT", "1", 1);
    return one_dpu();
}

static int64_t result_of(struct dpu_set_t dpu, uint32_t index)
{
    return (int64_t)word_at(dpu, "results", index * sizeof(int64_t));
}

static void assert_fault(struct dpu_set_t dpu, struct order order, const char *message)
{
    assert_contains(SAID(perform(dpu, order), DPU_ERR_DPU_FAULT), message);
}

TEST(pooled_and_virtual_mutexes_lose_no_update)
{
    const struct dpu_set_t dpu = shuffled_dpu();
    assert_ok(perform(dpu, ORDER(EXTRA_COUNT_IN_POOL, 50, 11, 0)));
    assert_ok(perform(dpu, ORDER(EXTRA_COUNT_IN_VIRTUAL, 70, 11, 0)));
    for (uint32_t i = 0; i < 11; i++)
        assert_int_equal(word_at(dpu, HEAP, 8 * i), TASKLETS * (50 + 70));
}

TEST(a_misused_virtual_mutex_is_reported)
{
    const struct dpu_set_t dpu = one_dpu();
    assert_contains(SAID(perform(dpu, ORDER(EXTRA_RELEASE_VIRTUAL)), DPU_OK),
                    "vmutex_unlock of number 3, which is not locked");
    assert_fault(dpu, ORDER(EXTRA_KEEP_VIRTUAL, 16, 0, 0),
                 "vmutex_lock of number 16, but VMUTEX_INIT made 16");
    assert_fault(dpu, ORDER(EXTRA_KEEP_VIRTUAL, 9, 0, 0),
                 "deadlock: tasklet 0 ended; tasklet 1 to 3 at a virtual mutex");
}

TEST(tasklets_update_and_write_parts_of_one_word_at_once)
{
    const struct dpu_set_t dpu = shuffled_dpu();
    assert_ok(perform(dpu, ORDER(EXTRA_COUNT_ATOMICALLY, 0x41, 0, 0)));
    assert_int_equal(word_at(dpu, HEAP, 0), 0x8200000082);
    assert_int_equal(word_at(dpu, HEAP, 8), 0x41414141);
    struct {
        int32_t numbers[TASKLETS];
        char letters[8];
    } got;
    assert_ok(perform(dpu, ORDER(EXTRA_WRITE_OWN_VALUES)));
    assert_ok(dpu_copy_from(dpu, HEAP, 0, &got, sizeof got));
    assert_memory_equal(got.numbers, ((int32_t[]){-2, -1, 0, 1}), sizeof got.numbers);
    assert_string_equal(got.letters, "abcd");
}

TEST(unaligned_writes_change_just_their_bytes)
{
    const struct dpu_set_t dpu = shuffled_dpu();
    assert_ok(dpu_copy_to(dpu, "text", 0, alphabet, TEXT_BYTES));
    for (uint32_t size = 0; size <= 14; size++)
        for (uint32_t start = 0; start < 8; start++) {
            char expected[TEXT_BYTES], got[TEXT_BYTES];
            assert_ok(dpu_copy_to(dpu, HEAP, 0, memset(expected, '.', TEXT_BYTES), TEXT_BYTES));
            memcpy(expected + start, alphabet + start, (size_t)TASKLETS * size);
            assert_ok(perform(dpu, ORDER(EXTRA_WRITE_OWN_PART, size, start, 0)));
            assert_ok(dpu_copy_from(dpu, HEAP, 0, got, TEXT_BYTES));
            assert_memory_equal(got, expected, TEXT_BYTES);
        }
}

TEST(an_unaligned_read_finds_its_bytes)
{
    const struct dpu_set_t dpu = shuffled_dpu();
    char got[TEXT_BYTES];
    assert_ok(dpu_copy_to(dpu, HEAP, 0, alphabet, TEXT_BYTES));
    assert_ok(perform(dpu, ORDER(EXTRA_READ_UNALIGNED, 11, 6, 0)));
    assert_ok(dpu_copy_from(dpu, "text", 0, got, TEXT_BYTES));
    assert_string_equal(got, "ghijklmnopq");
}

TEST(misalignment_that_a_dpu_cannot_mend_is_reported)
{
    const struct dpu_set_t dpu = one_dpu();
    assert_fault(dpu, ORDER(EXTRA_WRITE_UNALIGNED, 1, 10, 0),
                 "from 1 bytes past a multiple of 8 to 2 past one");
    assert_fault(dpu, ORDER(EXTRA_WRITE_INT, 6, 0, 0), "not aligned to 4 bytes");
    assert_contains(SAID(perform(dpu, ORDER(EXTRA_MISALIGN_VARIABLE)), DPU_OK),
                    "mram_read at byte 12 of the MRAM variables, which is not aligned");
}

TEST(blocks_of_one_size_come_in_order_run_out_and_are_used_again)
{
    const struct dpu_set_t dpu = one_dpu();
    static const int64_t offsets[] = {0, 24, 48, NO_BLOCK, 24, 80};
    assert_ok(perform(dpu, ORDER(EXTRA_TAKE_BLOCKS, 17, 24, 0)));
    for (uint32_t i = 0; i < 6; i++)
        assert_int_equal(result_of(dpu, i), offsets[i]);
    assert_ok(perform(dpu, ORDER(EXTRA_TAKE_BLOCKS, 0, 8, 0)));
    assert_int_equal(result_of(dpu, 2), 16);
    assert_fault(dpu, ORDER(EXTRA_TAKE_BLOCKS, 17, 32, 0), "its WRAM buffer has 24 left");
    assert_fault(dpu, ORDER(EXTRA_TAKE_BLOCKS, UINT32_MAX, 8, 0),
                 "overrun: fsb_alloc of 12884901896 bytes");
}

/* Gives the block's offset. */
static int64_t buddy(struct dpu_set_t dpu, enum extra act, uint32_t a, uint32_t b, int error)
{
    assert_ok(perform(dpu, ORDER(act, a, b, 0)));
    assert_int_equal(result_of(dpu, 2), error);
    return result_of(dpu, 0);
}

TEST(buddies_split_and_join_and_last_from_launch_to_launch)
{
    setenv("LAPWING_DPU_THREADS", "1", 1); /* so that both share one copy of the program */
    const struct dpu_set_t set = loaded(2, PROGRAM("extras")), dpu = dpu_at(set, 0);
    assert_ok(perform(set, ORDER(EXTRA_BUDDY_INIT, 256, 0, 0)));
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_ALLOC, 33, 1, 0), 0);
    assert_int_equal(buddy(dpu_at(set, 1), EXTRA_BUDDY_ALLOC, 256, 9, 0), 0);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_ALLOC, 1, 2, 0), 64);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_ALLOC, 32, 3, 0), 96);
    assert_ok(perform(dpu, ORDER(EXTRA_BUDDY_INIT, 256, 0, 0)));
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_ALLOC, 129, 0, ENOMEM), NO_BLOCK);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_ALLOC, 257, 0, EINVAL), NO_BLOCK);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_ALLOC, 0, 0, EINVAL), NO_BLOCK);
    buddy(dpu, EXTRA_BUDDY_FREE, 40, 0, 0);
    buddy(dpu, EXTRA_BUDDY_FREE, 0, 0, EINVAL);
    /* The small gap is filled, and the large one stays whole. */
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_ALLOC, 16, 4, 0), 80);
    for (uint32_t offset = 64; offset <= 96; offset += 16)
        buddy(dpu, EXTRA_BUDDY_FREE, offset, 0, 0);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_ALLOC, 256, 5, 0), 0);
    assert_ok(perform(dpu, ORDER(EXTRA_BUDDY_RESET)));
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_ALLOC, 256, 6, 0), 0);
}

TEST(a_buddy_keeps_its_bytes_when_it_grows_or_cannot)
{
    const struct dpu_set_t dpu = one_dpu();
    assert_ok(perform(dpu, ORDER(EXTRA_BUDDY_INIT, 256, 0, 0)));
    buddy(dpu, EXTRA_BUDDY_ALLOC, 20, 7, 0);
    buddy(dpu, EXTRA_BUDDY_ALLOC, 20, 8, 0);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_REALLOC, 32, 0, 0), 0);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_REALLOC, 200, 0, ENOMEM), NO_BLOCK);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_REALLOC, 33, 0, 0), 64);
    assert_int_equal(result_of(dpu, 1), 7);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_REALLOC, 0, 64, 0), 64);
    assert_int_equal(buddy(dpu, EXTRA_BUDDY_REALLOC, 200, 32, 0), 0);
    assert_int_equal(result_of(dpu, 1), 8);
}

TEST(misused_buddies_are_reported)
{
    const struct dpu_set_t dpu = one_dpu();
    assert_fault(dpu, ORDER(EXTRA_BUDDY_ALLOC, 8, 0, 0), "buddy_alloc comes before buddy_init");
    assert_fault(dpu, ORDER(EXTRA_BUDDY_INIT, 3000, 0, 0), "buddy_init of 3000 bytes; use a power");
    assert_fault(dpu, ORDER(EXTRA_BUDDY_INIT, 65536, 0, 0), "overrun: buddy_init of");
    assert_ok(perform(dpu, ORDER(EXTRA_BUDDY_INIT, 256, 0, 0)));
    buddy(dpu, EXTRA_BUDDY_ALLOC, 20, 0, 0);
    assert_ok(perform(dpu, ORDER(EXTRA_BUDDY_READ, 0, 32, 0)));
    assert_fault(dpu, ORDER(EXTRA_BUDDY_READ, 0, 40, 0), "its WRAM buffer has 32 left");
}

TEST(each_multiplication_takes_its_bytes_with_its_signs)
{
    /* From the lowest up, the bytes are 254 or -2, and 253 or -3; and 251 or -5, and 249 or -7. */
    static const int64_t products[RESULTS] = {254 * 251, 254 * 249, 253 * 251, 253 * 249,
                                              -2 * 251,  -2 * 249,  -3 * 251,  -3 * 249,
                                              10,        14,        15,        21};
    const struct dpu_set_t dpu = one_dpu();
    assert_ok(perform(dpu, ORDER(EXTRA_MULTIPLY, 0x1234fdfe, 0x5678f9fb, 0)));
    for (uint32_t i = 0; i < RESULTS; i++)
        assert_int_equal(result_of(dpu, i), products[i]);
}

TEST(a_pointer_into_the_wram_heap_survives_32_bits_on_every_dpu)
{
    const struct dpu_set_t set = loaded(130, PROGRAM("extras"));
    assert_ok(perform(set, ORDER(EXTRA_CUT_POINTER)));
    assert_int_equal(result_of(dpu_at(set, 129), 0), 42);
}

TEST(another_wram_pointer_that_was_cut_is_named_as_such)
{
    need_signals();
    need_plain_build("a sanitizer's own memory lies where the cut pointer leads");
    const struct dpu_set_t dpu = one_dpu();
    for (uint32_t place = 1; place <= 2; place++)
        assert_fault(dpu, ORDER(EXTRA_CUT_POINTER, place, 0, 0), "was cut to 32 bits");
}
