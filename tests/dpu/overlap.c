/* `lapwing run --dpu` on programs that queue work, and wait for it later. */
#include "layered.h"

#define HELD "HOLD=1 " VENDOR
#define UNQUEUED "dpu_offload_vendor_2020 program"

static const char *why_missing(const json_t *report, const char *phase)
{
    return string_in(row_of(report, phase, "time"), "missing");
}

TEST(an_asynchronous_kernel_lasts_until_it_ends)
{
    const json_t *report = layered(HELD " launch enqueue sync enqueue launch");
    assert_real(calls_of(report, "kernel"), 3);
    assert_true(figure_of(report, "kernel", "time", "median") >= 0.06 * 0.99);
    assert_real(total_of(report, "kernel", "energy:dpu"), 9000);
    need_signals();
    report = layered(ACTS " spin enqueue nap go poll");
    assert_real(calls_of(report, "kernel"), 1);
    assert_true(total_of(report, "kernel", "time") >= 0.03 * 0.99);
}

TEST(a_time_that_a_real_dpu_does_not_give_is_missing)
{
    const json_t *report = layered(VENDOR " enqueue nap sync pull");
    assert_contains(why_missing(report, "kernel"), "not waiting");
    assert_contains(string_in(row_of(report, "kernel", "energy:dpu"), "missing"), "not waiting");
    assert_contains(why_missing(report, "read"), "DPU_XFER_ASYNC");
    assert_real(total_of(report, "read", "bytes"), 70 * 256);
}

TEST(the_back_end_knows_when_an_unwatched_kernel_ended)
{
    const json_t *report = layered(ACTS " order enqueue pull nap");
    assert_true(total_of(report, "kernel", "time") > 0 && total_of(report, "read", "time") > 0);
    assert_true(total_of(report, "kernel", "time") + 0.029 < total_of(report, "", "time"));
    assert_real(total_of(report, "kernel", "dpu:dma_transfers"), 70 * 8);
}

TEST(a_kernel_is_kept_if_the_program_ends_without_another_call)
{
    const json_t *report = layered(ACTS " order enqueue pull quit");
    assert_real(calls_of(report, "kernel"), 1);
    assert_real(total_of(report, "kernel", "dpu:dma_transfers"), 70 * 8);
    report = layered(HELD " enqueue quit");
    assert_contains(why_missing(report, "kernel"), "the program ended");
}

TEST(a_kernel_that_is_under_way_at_a_sudden_end_is_listed_as_unclosed)
{
    const json_t *report = layered(ACTS " order launch spin enqueue vanish");
    assert_real(calls_of(report, "kernel"), 1);
    assert_string_equal(unclosed_in(report), "kernel:1");
    assert_false(is_complete(report));
    assert_string_equal(unclosed_in(layered(ACTS " order enqueue sync vanish")), "");
    assert_string_equal(unclosed_in(layered(ACTS " call-to-vanish")), "sync:1");
}

TEST(a_queued_transfer_leaves_a_fault_for_the_next_launch)
{
    layered(ACTS " halt enqueue try > status");
    assert_string_equal(read_file("status", NULL), text_of("%d\n", DPU_ERR_DPU_FAULT));
}

TEST(the_vendors_ranks_get_the_same_jobs_with_the_layer_as_without)
{
    static const char *const plans[] = {"enqueue-each sync-each",
                                        "enqueue enqueue pull sync",
                                        "enqueue go-parallel poll",
                                        "pull launch",
                                        "enqueue call-later sync",
                                        "enqueue again",
                                        "enqueue quit"};
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++) {
        const char *command = text_of("JOBS=1 " HELD " %s", plans[i]);
        layered(text_of("%s > jobs", command));
        assert_string_equal(read_file("jobs", NULL), shell_ok("%s", command).out);
        assert_contains(read_file("jobs", NULL), "launch1");
    }
}

TEST(a_kernel_that_the_host_waits_for_has_its_time)
{
    static const char *const plans[] = {"enqueue sync",           "enqueue poll",
                                        "enqueue-each sync-each", "enqueue go-parallel sync",
                                        "pull sync enqueue sync", "call-once launch sync"};
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++) {
        const json_t *report = layered(text_of(HELD " %s nap", plans[i]));
        assert_real(calls_of(report, "kernel"), 1);
        assert_true(total_of(report, "kernel", "time") >= 0.02 * 0.99);
        assert_true(total_of(report, "kernel", "time") + 0.029 < total_of(report, "", "time"));
        assert_true(calls_of(report, "sync") >= 1);
    }
}

/* A host that loses its processor between two calls rightly gets no time, so it has 10 tries. */
static const json_t *closely_watched(const char *command)
{
    const json_t *report = NULL;
    for (int i = 0; i < 10; i++) {
        report = layered(command);
        if (!json_is_string(json_object_get(row_of(report, "kernel", "time"), "missing")))
            break;
    }
    return report;
}

TEST(a_kernel_that_is_awaited_at_once_need_not_be_seen_running)
{
    const json_t *report = closely_watched("UNSEEN=1 " VENDOR " enqueue sync");
    assert_true(total_of(report, "kernel", "time") >= 0.02 * 0.99);
}

TEST(without_queues_neither_a_transfer_nor_a_load_ends_a_kernel)
{
    static const char *const steps[] = {"go", "copy", "reload", "nap"};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        const json_t *report = layered(text_of("HOLD=1 " UNQUEUED " enqueue %s sync", steps[i]));
        assert_true(total_of(report, "kernel", "time") >= 0.02 * 0.99);
    }
    assert_contains(why_missing(layered(UNQUEUED " enqueue nap sync"), "kernel"), "not waiting");
}

TEST(without_queues_polling_is_no_wait_and_times_the_kernel)
{
    const json_t *report = closely_watched(UNQUEUED " enqueue poll nap");
    assert_true(total_of(report, "kernel", "time") >= 0.02 * 0.99);
    assert_true(total_of(report, "kernel", "time") + 0.029 < total_of(report, "", "time"));
    assert_int_equal(json_array_size(rows_of(report, "sync", "time")), 0);
}

TEST(no_other_time_is_taken_for_a_kernels)
{
    static const struct {
        const char *command, *reason;
    } plans[] = {{HELD " pull enqueue sync", "shared a queue"},
                 {HELD " enqueue pull sync", "shared a queue"},
                 {HELD " scatter-queued launch", "shared a queue"},
                 {HELD " enqueue call-later enqueue quit", "shared a queue"},
                 {VENDOR " enqueue nap enqueue sync", "not waiting"},
                 {VENDOR " enqueue copy", "not waiting"},
                 {HELD " enqueue-first queue-second sync", "not waiting"},
                 {VENDOR " queue-second call-once launch", "shared a queue"},
                 {VENDOR " queue-second load-each launch", "shared a queue"},
                 {HELD " enqueue", "freed"}};
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++)
        assert_contains(why_missing(layered(plans[i].command), "kernel"), plans[i].reason);
}

TEST(a_launch_behind_queued_transfers_counts_as_a_wait)
{
    assert_true(total_of(layered(VENDOR " pull launch"), "sync", "time") >= 0.02 * 0.99);
}

TEST(a_transfer_that_has_waited_leaves_the_next_kernel_its_time)
{
    const json_t *report = layered(VENDOR " pull order launch");
    assert_true(total_of(report, "kernel", "time") >= 0.02 * 0.99);
    assert_int_equal(json_array_size(rows_of(report, "sync", "time")), 0);
}

TEST(what_callbacks_do_is_measured_and_their_buffers_are_their_own)
{
    static const char *const hosts[] = {VENDOR, ACTS};
    for (size_t i = 0; i < sizeof hosts / sizeof *hosts; i++) {
        const json_t *report = layered(text_of("%s pull-round call-later sync", hosts[i]));
        assert_in_range(calls_of(report, "kernel"), 2, 4); /* the ranks' may overlap */
        assert_true(total_of(report, "kernel", "time") > 0);
        assert_real(total_of(report, "write", "bytes"), 2 * 70 * 256);
        assert_real(total_of(report, "read", "bytes"), 70 * 256);
        assert_real(calls_of(report, "sync"), 2);
    }
}

TEST(laps_are_read_without_waiting_for_the_vendors_launch)
{
    assert_contains(shell_ok("JOBS=1 " HELD " enqueue glance").out, "launch1 open=1 finished=0 ");
}

/* The mock calls back one rank after the other, each time on a new thread. */
TEST(callbacks_add_up_inside_the_phase_and_the_repetition_that_gave_them)
{
    const json_t *report = layered(VENDOR " call-twice");
    assert_real(figure_of(report, "own/kernel", "time", "samples"), 2);
    assert_true(figure_of(report, "own/kernel", "time", "median") >= 2 * 0.02 * 0.99);
    assert_real(figure_of(report, "own/kernel", "energy:dpu", "median"), 2 * 3000);
    assert_real(figure_of(report, "own/write", "bytes", "median"), 70 * 256);
}

TEST(laps_left_from_an_earlier_launch_are_not_taken_for_those_under_way)
{
    need_signals();
    const json_t *report = layered("dpu_offload " PROGRAM("laps_scripted") " watch > out");
    assert_string_equal(read_file("out", NULL), "finished=0");
    assert_real(figure_of(report, "work", "cycles", "median"), 3 * 3500);
    assert_real(calls_of(report, "work"), 70 * 3 * 2);
}

#define COMPANY "dpu_company " PROGRAM("acts")

TEST(launches_of_two_threads_each_get_their_own_dma)
{
    need_signals();
    const json_t *report = layered(COMPANY " synchronous");
    assert_real(total_of(report, "slow/kernel", "dpu:dma_transfers"), 8);
    assert_real(total_of(report, "quick/kernel", "dpu:dma_transfers"), 3 * 8);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(an_asynchronous_kernel_does_not_take_the_time_of_another_threads)
{
    need_signals();
    const json_t *report = layered(COMPANY " asynchronous");
    assert_real(total_of(report, "slow/kernel", "dpu:dma_transfers"), 8);
    assert_real(total_of(report, "quick/kernel", "dpu:dma_transfers"), 3 * 8);
    assert_contains(why_missing(report, "quick/kernel"), "another thread's launch");
}

TEST(launches_that_join_a_kernel_of_another_repetition_are_warned_of)
{
    need_signals();
    assert_contains(warning_of(layered(COMPANY " repetitions"), "dpu-launches-overlap"),
                    "(2 of this kind)");
}

TEST(two_threads_that_launch_one_set_take_turns_and_count_each_dma_once)
{
    const json_t *report = layered(COMPANY " one-set");
    assert_real(total_of(report, "kernel", "dpu:dma_transfers"), 2 * 500 * 3 * 8);
    assert_real(total_of(report, "later/kernel", "dpu:dma_transfers"), 3 * 8);
}
