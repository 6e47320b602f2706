/* Scatter-gather transfers on the back end. */
#include "machine.h"

#define ENABLED "sgXferEnable=true"

enum {
    DPUS = 66,
    ROW_BYTES = 32
};

static char rows[DPUS][ROW_BYTES + 1];

/* A DPU's blocks are parts of its row, from the last to the first. DPU `idle` has none. */
struct cut {
    uint32_t blocks, block_bytes, idle;
};

static bool get_block(struct sg_block_info *block, uint32_t dpu, uint32_t index, void *arguments)
{
    const struct cut *cut = arguments;
    if (index >= cut->blocks || dpu == cut->idle)
        return false;
    *block = (struct sg_block_info){
        (uint8_t *)&rows[dpu][(size_t)(cut->blocks - 1 - index) * cut->block_bytes],
        cut->block_bytes};
    return true;
}

static struct dpu_set_t allocate_with(const char *profile)
{
    struct dpu_set_t set;
    SAID(dpu_alloc(DPUS, profile, &set), DPU_OK);
    assert_ok(dpu_load(set, PROGRAM("acts"), NULL));
    assert_ok(dpu_copy_to(set, HEAP, 0, "................................", ROW_BYTES));
    for (int i = 0; i < DPUS; i++)
        snprintf(rows[i], sizeof rows[i], "%04dbbbbccccddddeeee", i);
    return set;
}

static dpu_error_t push(struct dpu_set_t set, dpu_xfer_t direction, struct cut cut,
                        dpu_sg_xfer_flags_t flags)
{
    return dpu_push_sg_xfer(set, direction, HEAP, 8, 16,
                            &(get_block_t){get_block, &cut, sizeof cut}, flags);
}

/* Zeroes read as "_". */
static const char *mram_of(struct dpu_set_t set, uint32_t index)
{
    char text[ROW_BYTES];
    assert_ok(dpu_copy_from(dpu_at(set, index), HEAP, 0, text, sizeof text));
    for (char *zero; (zero = memchr(text, '\0', sizeof text));)
        *zero = '_';
    return text_of("%.*s", ROW_BYTES, text);
}

TEST(blocks_are_gathered_into_mram_and_scattered_back)
{
    const struct dpu_set_t set = allocate_with("backend=hw, " ENABLED);
    assert_ok(push(set, DPU_XFER_TO_DPU, (struct cut){4, 4, DPUS}, DPU_SG_XFER_DEFAULT));
    assert_string_equal(mram_of(set, 0), "........ddddccccbbbb0000........");
    assert_string_equal(mram_of(set, 65), "........ddddccccbbbb0065........");
    assert_ok(push(set, DPU_XFER_FROM_DPU, (struct cut){2, 8, DPUS}, DPU_SG_XFER_ASYNC));
    assert_string_equal(rows[65], "bbbb0065ddddcccceeee");
}

TEST(a_rank_of_a_set_keeps_the_numbers_of_its_dpus)
{
    struct dpu_set_t set = allocate_with(ENABLED), rank;
    struct dpu_program_t *program;
    struct dpu_symbol_t heap;
    struct cut cut = {2, 4, DPUS};
    assert_ok(dpu_load(set, PROGRAM("banks"), &program));
    assert_ok(dpu_get_symbol(program, HEAP, &heap));
    DPU_RANK_FOREACH(set, rank)
        assert_ok(dpu_push_sg_xfer_symbol(rank, DPU_XFER_TO_DPU, heap, 0, 8,
                                          &(get_block_t){get_block, &cut, sizeof cut},
                                          DPU_SG_XFER_DEFAULT));
    assert_string_equal(mram_of(set, 64), "bbbb0064________________________");
}

TEST(unchecked_blocks_are_padded_or_cut_and_may_leave_out_a_dpu)
{
    const struct dpu_set_t set = allocate_with(ENABLED);
    assert_ok(push(set, DPU_XFER_TO_DPU, (struct cut){2, 3, 1}, DPU_SG_XFER_DISABLE_LENGTH_CHECK));
    assert_string_equal(mram_of(set, 2), "........2bb000__________........");
    assert_string_equal(mram_of(set, 1), "................................");
    assert_ok(push(set, DPU_XFER_TO_DPU, (struct cut){2, 10, 1}, DPU_SG_XFER_DISABLE_LENGTH_CHECK));
    assert_string_equal(mram_of(set, 2), "........ccddddeeee0002bb........");
    assert_ok(
        push(set, DPU_XFER_FROM_DPU, (struct cut){1, 3, 1}, DPU_SG_XFER_DISABLE_LENGTH_CHECK));
    assert_string_equal(rows[2], "ccd2bbbbccccddddeeee");
}

TEST(a_scatter_that_a_dpu_would_refuse_says_why_and_moves_nothing)
{
    struct cut even = {4, 4, DPUS};
    struct dpu_set_t set = allocate_with(NULL);
    assert_contains(SAID(push(set, DPU_XFER_TO_DPU, even, 0), DPU_ERR_SG_NOT_ACTIVATED), ENABLED);
    set = allocate_with(ENABLED ",sgXferMaxBlocksPerDpu=4");
    assert_contains(
        SAID(push(set, DPU_XFER_TO_DPU, (struct cut){8, 2, DPUS}, 0), DPU_ERR_SG_TOO_MANY_BLOCKS),
        "DPU 0 has more than 4 blocks");
    assert_contains(
        SAID(push(set, DPU_XFER_TO_DPU, (struct cut){4, 4, 65}, 0), DPU_ERR_SG_LENGTH_MISMATCH),
        "the blocks of DPU 65 have 0 bytes, not 16");
    assert_contains(SAID(push(dpu_at(set, 0), DPU_XFER_TO_DPU, even, 0), DPU_ERR_INTERNAL),
                    "give whole ranks");
    get_block_t blocks = {get_block, &even, sizeof even};
    SAID(dpu_push_sg_xfer(set, DPU_XFER_TO_DPU, "trail", 0, 16, &blocks, 0),
         DPU_ERR_SG_NOT_MRAM_SYMBOL);
    SAID(dpu_push_sg_xfer(set, DPU_XFER_TO_DPU, HEAP, MRAM_BYTES - 8, 16, &blocks, 0),
         DPU_ERR_INVALID_SYMBOL_ACCESS);
    SAID(dpu_push_sg_xfer(set, DPU_XFER_TO_DPU, HEAP, 0, 16, NULL, 0),
         DPU_ERR_INVALID_MEMORY_TRANSFER);
    assert_string_equal(mram_of(set, 0), "................................");
    assert_ok(push(set, DPU_XFER_TO_DPU, even, 0));
}
