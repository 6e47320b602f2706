/* `lapwing run --dpu` on a program that talks to its kernel through the vendor's FIFOs. */
#include "layered.h"

#define FIFOS "HOLD=1 dpu_fifos"

enum {
    BROADCAST_BYTES = 70 * 8,
    INPUT_BYTES = 3 * 16,
    OUTPUT_BYTES = 70 * 3 * 40
};

TEST(a_fifo_transfer_has_its_time_and_the_bytes_of_its_elements)
{
    const json_t *report = layered(FIFOS " prepare keep exchange exchange");
    assert_real(calls_of(report, "write"), 1 + 3);
    assert_real(calls_of(report, "read"), 3);
    assert_true(total_of(report, "read", "time") >= 3 * 0.005 * 0.99);
    assert_real(total_of(report, "write", "bytes"), BROADCAST_BYTES + 2 * INPUT_BYTES);
    assert_real(total_of(report, "read", "bytes"), 2 * OUTPUT_BYTES);
    assert_true(total_of(report, "kernel", "time") >= 6 * 0.005 * 0.99);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(a_queued_fifo_transfer_says_what_is_not_known)
{
    const json_t *report = layered(FIFOS " prepare queue");
    assert_real(total_of(report, "write", "bytes"), BROADCAST_BYTES + INPUT_BYTES);
    assert_contains(string_in(row_of(report, "read", "time"), "missing"), "DPU_XFER_ASYNC");
    assert_int_equal(json_array_size(rows_of(report, "read", "bytes")), 0);
    assert_contains(warning_of(report, "dpu-bytes-unknown"), "from a FIFO");
}

/* Two of the three DPUs that have an input are in the first rank. */
TEST(a_fifo_transfer_for_one_dpu_serves_its_rank)
{
    const json_t *report = layered(FIFOS " prepare first");
    assert_real(total_of(report, "write", "bytes"), BROADCAST_BYTES + 2 * 16);
    assert_contains(string_in(row_of(report, "read", "bytes"), "missing"), "for one DPU");
}

TEST(a_failed_fifo_transfer_or_a_new_link_has_no_bytes)
{
    const json_t *report = layered(FIFOS " prepare jam exchange");
    assert_real(total_of(report, "write", "bytes"), BROADCAST_BYTES);
    assert_contains(warning_of(report, "dpu-error"), "dpu_fifo_push_xfer failed");
    report = layered(FIFOS " prepare unlink exchange");
    assert_real(total_of(report, "write", "bytes"), BROADCAST_BYTES);
    assert_real(total_of(report, "read", "bytes"), OUTPUT_BYTES);
}
