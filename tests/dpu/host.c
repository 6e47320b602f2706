/* The host's calls. */
#include "machine.h"

#include <dpu_emulation.h>
#include <dpu_log.h>
#include <dpu_management.h>
#include <dpu_probe.h>
#include <dpu_target_macros.h>
#include <math.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

DPU_INCBIN(embedded_acts, PROGRAM("acts"))

static void assert_size(struct dpu_set_t set, uint32_t dpus, uint32_t ranks)
{
    uint32_t count;
    assert_ok(dpu_get_nr_dpus(set, &count));
    assert_int_equal(count, dpus);
    assert_ok(dpu_get_nr_ranks(set, &count));
    assert_int_equal(count, ranks);
}

TEST(sets_are_ranks_of_64_dpus)
{
    struct dpu_set_t set = allocate(130), rank, dpu;
    assert_size(set, 130, 3);
    uint32_t r, i, seen = 0;
    DPU_RANK_FOREACH(set, rank, r) {
        assert_size(rank, r < 2 ? 64 : 2, 1);
        DPU_FOREACH(rank, dpu, i) {
            struct dpu_t *member = dpu_from_set(dpu);
            assert_ptr_equal(dpu_get_rank(member), dpu_rank_from_set(rank));
            assert_int_equal(dpu_get_rank_id(dpu_get_rank(member)) & DPU_TARGET_MASK, r);
            assert_int_equal(dpu_get_id(member), r << 16 | i / 8 << 8 | i % 8);
            assert_ptr_equal(member, dpu_at(set, seen++).dpu);
        }
        assert_true(dpu_get_rank_numa_node(dpu_rank_from_set(rank)) >= 0);
    }
    assert_int_equal(seen, 130);
    assert_ok(dpu_alloc_ranks(2, "backend=hw", &rank));
    assert_size(rank, 128, 2);
}

TEST(all_2560_dpus_run_in_under_a_gibibyte)
{
    need_plain_build("a sanitizer's shadow takes memory too");
    const struct dpu_set_t set = loaded(DPU_ALLOCATE_ALL, PROGRAM("acts"));
    assert_size(set, 2560, 40);
    assert_ok(perform(set, (struct order){ACT_INCREMENT, 1, 1, 0}));
    assert_int_equal(word_at(dpu_at(set, 2559), HEAP, 0), TASKLETS);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    assert_true(usage.ru_maxrss < 1 << 20);
}

TEST(freed_ranks_can_be_allocated_again_and_are_empty)
{
    setenv("LAPWING_DPU_RANKS", "3", 1);
    struct dpu_set_t first = loaded(1, PROGRAM("acts")), second = allocate(1), rest;
    assert_ok(dpu_copy_to(first, HEAP, 0, &(uint64_t){9}, 8));
    assert_ok(dpu_free(first));
    assert_ok(dpu_alloc_ranks(DPU_ALLOCATE_ALL, NULL, &rest));
    assert_size(rest, 128, 2);
    assert_size(second, 1, 1);
    assert_ok(dpu_load(rest, PROGRAM("acts"), NULL));
    assert_int_equal(word_at(dpu_at(rest, 0), HEAP, 0), 0);
}

TEST(each_dpu_gets_and_gives_its_own_pushed_buffer)
{
    struct dpu_set_t set = loaded(67, PROGRAM("acts")), dpu;
    static uint64_t in[67][40], out[67][40];
    uint32_t i;
    DPU_FOREACH(set, dpu, i) {
        for (uint32_t k = 0; k < 40; k++)
            in[i][k] = i * 1000 + k;
        assert_ok(dpu_prepare_xfer(dpu, in[i]));
    }
    assert_ok(dpu_push_xfer(set, DPU_XFER_TO_DPU, HEAP, 0, sizeof *in, DPU_XFER_DEFAULT));
    assert_ok(perform(set, (struct order){ACT_DOUBLE, 5, 0, 0}));
    DPU_FOREACH(set, dpu, i)
        if (i != 3)
            assert_ok(dpu_prepare_xfer(dpu, out[i]));
    assert_ok(dpu_push_xfer(set, DPU_XFER_FROM_DPU, HEAP, sizeof *in, sizeof *out, 0));
    for (i = 0; i < 67; i++)
        for (uint32_t k = 0; k < 40; k++)
            assert_int_equal(out[i][k], i == 3 ? 0 : i * 2000 + k * 2);
    assert_int_equal(in[3][1], 3001);

    struct lw_dpu_totals totals = {.size = sizeof totals};
    lw_dpu_get_totals(&totals);
    assert_true(totals.dma_reads == 67 * 5 && totals.dma_writes == 67 * 5);
    assert_true(totals.dma_read_bytes == 67 * 320 && totals.dma_write_bytes == 67 * 320);
}

TEST(a_push_forgets_its_buffers_unless_told_not_to)
{
    const struct dpu_set_t set = loaded(1, PROGRAM("acts"));
    assert_ok(dpu_prepare_xfer(set, &(uint64_t){5}));
    assert_ok(dpu_push_xfer(set, DPU_XFER_TO_DPU, HEAP, 0, 8, DPU_XFER_NO_RESET));
    assert_ok(dpu_push_xfer(set, DPU_XFER_TO_DPU, HEAP, 8, 8, DPU_XFER_DEFAULT));
    assert_ok(dpu_push_xfer(set, DPU_XFER_TO_DPU, HEAP, 16, 8, DPU_XFER_DEFAULT));
    assert_int_equal(word_at(set, HEAP, 8), 5);
    assert_int_equal(word_at(set, HEAP, 16), 0);
}

TEST(symbols_stand_for_names_in_every_transfer)
{
    const struct dpu_set_t set = allocate(2), last = dpu_at(set, 1);
    struct dpu_program_t *program;
    struct dpu_symbol_t results, heap;
    assert_ok(dpu_load(set, PROGRAM("acts"), &program));
    assert_ok(dpu_get_symbol(program, "results", &results));
    assert_ok(dpu_get_symbol(program, HEAP, &heap));
    assert_true(results.size == 32 && heap.size == MRAM_BYTES);
    uint64_t word = 1;
    assert_ok(dpu_broadcast_to_symbol(set, results, 8, &word, 8, DPU_XFER_DEFAULT));
    assert_ok(dpu_copy_to_symbol(set, heap, MRAM_BYTES - 8, &(uint64_t){2}, 8));
    assert_ok(dpu_broadcast_to(set, "results", 16, &(uint64_t){3}, 8, DPU_XFER_DEFAULT));
    assert_int_equal(word_at(last, "results", 8), 1);
    assert_ok(dpu_copy_from_symbol(last, heap, MRAM_BYTES - 8, &word, 8));
    assert_int_equal(word, 2);
    assert_ok(dpu_prepare_xfer(last, &word));
    assert_ok(dpu_push_xfer_symbol(set, DPU_XFER_FROM_DPU, results, 16, 8, DPU_XFER_DEFAULT));
    assert_int_equal(word, 3);
    assert_int_equal(number_of(last, "constant"), 1234);
    assert_int_equal(number_of(last, "CLOCKS_PER_SEC"), 350000000);
}

TEST(variables_last_between_launches_and_a_load_resets_all_but_mram)
{
    setenv("LAPWING_DPU_THREADS", "3", 1);
    const struct dpu_set_t set = loaded(7, PROGRAM("acts"));
    for (uint32_t i = 0; i < 7; i++)
        for (uint32_t k = 0; k < i; k++)
            assert_ok(perform(dpu_at(set, i), (struct order){ACT_INCREMENT, 1, 1, 0}));
    for (uint32_t i = 0; i < 7; i++)
        assert_int_equal(number_of(dpu_at(set, i), "launches"), i);
    assert_ok(dpu_load_from_incbin(set, &embedded_acts, NULL));
    assert_int_equal(number_of(dpu_at(set, 6), "launches"), 0);
    assert_int_equal(word_at(dpu_at(set, 6), HEAP, 0), 6 * TASKLETS);
}

TEST(a_file_that_changed_is_loaded_anew_beside_the_old)
{
    const struct dpu_set_t set = allocate(2), old = dpu_at(set, 0), new = dpu_at(set, 1);
    shell_ok("cp " PROGRAM("acts") " program");
    assert_ok(dpu_load(set, "program", NULL));
    shell_ok("cp " PROGRAM("banks") " program");
    assert_ok(dpu_load(new, "program", NULL));
    assert_ok(dpu_launch(set, DPU_SYNCHRONOUS));
    assert_int_equal(number_of(old, "launches"), 1);
    assert_int_equal(word_at(new, "factors", 8), 6);
}

TEST(each_dpu_has_its_own_mram_variables_before_its_heap)
{
    const struct dpu_set_t set = allocate(5);
    size_t size;
    uint8_t *file = (uint8_t *)read_file(PROGRAM("banks"), &size);
    assert_true(size < 1 << 20);
    assert_ok(dpu_load_from_memory(set, file, size, NULL));
    for (uint64_t i = 0; i < 5; i++) {
        assert_ok(dpu_copy_to(dpu_at(set, i), "large", 0, (uint64_t[]){i, 10 + i}, 16));
        assert_ok(dpu_copy_to(dpu_at(set, i), HEAP, 0, &(uint64_t){20 + i}, 8));
    }
    assert_ok(dpu_launch(set, DPU_SYNCHRONOUS));
    assert_ok(dpu_launch(set, DPU_SYNCHRONOUS));
    for (uint64_t i = 0; i < 5; i++) {
        assert_int_equal(word_at(dpu_at(set, i), "large", (8 << 20) - 8), 6 * i);
        assert_int_equal(word_at(dpu_at(set, i), "results", 8), 10 + i);
        assert_int_equal(word_at(dpu_at(set, i), "results", 16), 20 + i);
    }
    SAID(dpu_copy_to(set, HEAP, 56 << 20, file, 8), DPU_ERR_INVALID_SYMBOL_ACCESS);
}

TEST(mram_variables_need_no_values_and_large_writes_arrive_whole)
{
    const struct dpu_set_t dpu = loaded(1, PROGRAM("full"));
    static uint64_t words[600 << 10];
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        words[i] = i + 7;
    assert_ok(dpu_copy_to(dpu, HEAP, 0, words, sizeof words));
    assert_ok(dpu_launch(dpu, DPU_SYNCHRONOUS));
    assert_int_equal(word_at(dpu, "factors", 8), 24);
    assert_int_equal(word_at(dpu, "results", 16), 7);
    assert_int_equal(word_at(dpu, HEAP, sizeof words - 8), (600 << 10) + 6);
}

static void start_spinning(struct dpu_set_t set)
{
    give_order(set, (struct order){ACT_SPIN, 0, 0, 0});
    assert_ok(dpu_launch(set, DPU_ASYNCHRONOUS));
    struct dpu_set_t dpu;
    DPU_FOREACH(set, dpu)
        while (!number_of(dpu, "is_spinning"))
            usleep(1000);
}

TEST(wram_can_be_read_and_written_while_more_dpus_spin_than_there_are_threads)
{
    need_signals();
    setenv("LAPWING_DPU_THREADS", "1", 1);
    const struct dpu_set_t set = loaded(2, PROGRAM("acts"));
    start_spinning(set);
    bool done, fault;
    assert_ok(dpu_status(set, &done, &fault));
    assert_true(!done && !fault);
    assert_ok(dpu_copy_to(set, "go", 0, &(uint32_t){1}, 4));
    assert_ok(dpu_sync(set));
    assert_ok(dpu_status(set, &done, &fault));
    assert_true(done && !fault);
    assert_string_equal(trail_of(dpu_at(set, 1)), "3210");
}

TEST(strict_mode_refuses_the_mram_of_a_running_dpu_and_a_free_stops_it)
{
    need_signals();
    setenv("LAPWING_DPU_STRICT", "1", 1);
    const struct dpu_set_t set = loaded(1, PROGRAM("acts"));
    start_spinning(set);
    assert_contains(SAID(dpu_copy_from(set, HEAP, 0, &(uint64_t){0}, 8), DPU_ERR_MRAM_BUSY),
                    "call dpu_sync first");
    assert_ok(dpu_free(set));
}

TEST(launches_and_mram_transfers_queue_behind_a_launch)
{
    const struct dpu_set_t set = loaded(1, PROGRAM("acts"));
    give_order(set, (struct order){ACT_INCREMENT, 10000, 1, 0});
    assert_ok(dpu_launch(set, DPU_ASYNCHRONOUS));
    assert_ok(dpu_launch(set, DPU_ASYNCHRONOUS));
    assert_int_equal(word_at(set, HEAP, 0), 80000);
    uint32_t launches;
    assert_ok(dpu_launch(set, DPU_ASYNCHRONOUS));
    assert_ok(dpu_prepare_xfer(set, &launches));
    assert_ok(dpu_push_xfer(set, DPU_XFER_FROM_DPU, "launches", 0, 4, DPU_XFER_ASYNC));
    assert_ok(dpu_sync(set));
    assert_int_equal(launches, 3);
}

static void *use_own_set(void *total)
{
    struct dpu_set_t set;
    DPU_ASSERT(dpu_alloc(3, NULL, &set));
    DPU_ASSERT(dpu_load(set, PROGRAM("acts"), NULL));
    DPU_ASSERT(dpu_copy_to(set, "order", 0, &(struct order){ACT_INCREMENT, 10, 1, 0}, 16));
    for (int i = 0; i < 5; i++)
        DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
    DPU_ASSERT(dpu_copy_from(dpu_at(set, 2), HEAP, 0, total, 8));
    DPU_ASSERT(dpu_free(set));
    return NULL;
}

TEST(threads_use_their_own_sets_at_the_same_time)
{
    pthread_t threads[4];
    uint64_t totals[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, use_own_set, &totals[i]);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(totals[i], 200);
    }
}

TEST(a_forked_child_can_launch)
{
    need_plain_build("sanitizers do not follow threads that start after a fork");
    uint64_t total;
    use_own_set(&total);
    if (fork() == 0) {
        total = 0;
        use_own_set(&total);
        _exit((int)total);
    }
    int status;
    wait(&status);
    assert_int_equal(WEXITSTATUS(status), 200);
}

TEST(each_dpu_logs_what_it_printed_in_its_last_launch)
{
    const struct dpu_set_t set = loaded(2, PROGRAM("acts")), dpu = dpu_at(set, 1);
    assert_ok(perform(set, (struct order){ACT_PRINT, 0, 0, 0}));
    assert_ok(perform(dpu, (struct order){ACT_PRINT, 1, 7, 0}));
    FILE *log = fopen("log", "w");
    assert_ok(dpu_log_read(dpu_at(set, 0), log));
    assert_ok(dpulog_read_for_dpu(dpu.dpu, log));
    fflush(log);
    assert_string_equal(read_file("log", NULL), ">end\ntasklet 0 of 7, 100%\n>end\n"
                                                "tasklet 1 of 7, 100%\ntasklet 2 of 7, 100%\n"
                                                "tasklet 3 of 7, 100%\n");
    assert_ok(perform(dpu, (struct order){ACT_PRINT, 15000, 7, 0}));
    assert_contains(SAID(dpu_log_read(dpu, log), DPU_ERR_LOG_BUFFER_TOO_SMALL), "DPU 1 printed");
    fclose(log);
}

TEST(the_probe_gives_time_and_no_energy)
{
    struct dpu_probe_t probe;
    assert_contains(SAID(dpu_probe_init("probe", &probe), DPU_OK), "no energy probe");
    for (int i = 0; i < 2; i++) {
        assert_ok(dpu_probe_start(&probe));
        usleep(1000);
        assert_ok(dpu_probe_stop(&probe));
    }
    double energy, sum, mean;
    assert_ok(dpu_probe_get(&probe, DPU_ENERGY, DPU_AVERAGE, &energy));
    assert_ok(dpu_probe_get(&probe, DPU_TIME, DPU_ACCUMULATE, &sum));
    assert_ok(dpu_probe_get(&probe, DPU_TIME, DPU_AVERAGE, &mean));
    assert_true(isnan(energy) && sum >= 0.002 && mean == sum / 2);
    assert_ok(dpu_probe_deinit(&probe));
}

TEST(a_host_whose_main_thread_leaves_ends)
{
    need_plain_build("ThreadSanitizer's own thread keeps the process alive");
    assert_string_equal(shell_ok("timeout -s KILL 60 dpu_unaware " PROGRAM("banks")).out,
                        "leaving\n");
}

TEST(workers_that_have_ended_for_want_of_work_start_again)
{
    const struct dpu_set_t set = loaded(3, PROGRAM("banks"));
    for (int launch = 0; launch < 2; launch++) {
        assert_ok(dpu_launch(set, DPU_SYNCHRONOUS));
        shell_ok("for i in $(seq 1200); do grep -qs lapwing-dpu /proc/%d/task/*/comm || exit 0; "
                 "sleep 0.05; done; exit 1",
                 getpid());
    }
    assert_ok(dpu_free(set));
}

TEST(the_description_agrees_with_what_a_rank_and_its_dpus_have)
{
    const struct dpu_set_t set = loaded(64, PROGRAM("acts"));
    dpu_description_t description;
    assert_ok(dpu_get_profile_description(NULL, &description));
    assert_ptr_equal(description, dpu_get_description(dpu_rank_from_set(set)));
    const struct dpu_hw_description_t hw = description->hw;
    dpu_free_description(description);
    assert_int_equal(hw.timings.fck_frequency_in_mhz * 1000000 / hw.timings.clock_division,
                     number_of(dpu_at(set, 0), "CLOCKS_PER_SEC"));
    struct dpu_t *last = dpu_from_set(dpu_at(set, 63));
    assert_int_equal(hw.topology.nr_of_control_interfaces, dpu_get_slice_id(last) + 1);
    assert_int_equal(hw.topology.nr_of_dpus_per_control_interface, dpu_get_member_id(last) + 1);
    assert_int_equal(hw.memories.mram_size, MRAM_BYTES);
    assert_int_equal(hw.memories.wram_size, 16384);
    assert_int_equal(hw.dpu.nr_of_threads, 24);
}

static char *reserve(size_t size_bytes)
{
    char *start =
        mmap(NULL, size_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(start != MAP_FAILED);
    return start;
}

/* The only gaps that are left above the free space have addresses whose low 32 bits are a heap's.
 */
TEST(mram_variables_find_an_address_whatever_gaps_the_host_has)
{
    const size_t span = (size_t)1 << 32, mebibyte = 1 << 20;
    const struct dpu_set_t dpu = allocate(1);
    char *start = reserve(2 * span);
    for (int i = 0; reserve(16 << 10) > start; i++)
        if (i == 1000000)
            test_skip("the kernel does not hand out addresses from the top down");
    char *boundary = start + -(uintptr_t)start % span;
    for (size_t i = 0; i < 12; i++)
        munmap(boundary + i * 5 * mebibyte, 3 * mebibyte + i * (12 << 10));
    assert_ok(dpu_load(dpu, PROGRAM("extras"), NULL));
    assert_ok(dpu_launch(dpu, DPU_SYNCHRONOUS));
}

TEST(the_ranks_of_one_dpu_are_that_dpu_alone)
{
    struct dpu_set_t one = dpu_at(allocate(4), 1), rank;
    uint32_t visits = 0;
    DPU_RANK_FOREACH(one, rank) {
        assert_true(rank.kind == DPU_SET_DPU && rank.dpu == one.dpu);
        visits++;
    }
    assert_int_equal(visits, 1);
}
