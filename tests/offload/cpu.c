#include "runs.h"

#include <unistd.h>

TEST(the_host_counts_any_size_and_type)
{
    assert_counts_any_size_and_type("cpu");
}

TEST(weak_scaling_on_the_host_grows_with_the_threads)
{
    const json_t *report = bench_report("", "count --threads 3 --scaling weak --elements 1000");
    assert_real(figure_of(report, "", "count", "min"), 1500);
    assert_real(number_in(parameters_of(report, "kernel"), "n_elements"), 3000);
}

TEST(the_hosts_steps_go_inside_or_outside_the_repetition)
{
    assert_steps_go_inside_or_outside("cpu", false);
}

TEST(the_host_transfers_in_every_mode)
{
    assert_transfers_in_every_mode("cpu", "write", "read");
}

TEST(the_host_copies_in_every_way)
{
    assert_copies_in_every_way("cpu");
}

TEST(each_thread_times_its_blocks)
{
    assert_each_tasklet_times_its_blocks("cpu");
}

TEST(a_threads_laps_add_up_over_the_shares_that_it_takes_in_turn)
{
    const json_t *report =
        bench_report("", "copy --dpus 8 --tasklets 1 --elements 8192 --dma with");
    assert_real(figure_of(report, "kernel/copy", "cycles", "calls"), 8 * 2);
    assert_real(figure_of(report, "kernel/copy", "cycles", "mean") * 2,
                figure_of(report, "kernel/copy", "cycles", "total"));
    assert_real(figure_of(report, "collect", "time", "calls"), 2);
}

TEST(a_transfer_records_the_numa_nodes_that_it_was_given)
{
    if (access("/sys/devices/system/node/node0", F_OK) != 0)
        test_skip("this kernel shows no NUMA nodes");
    const struct outcome run =
        shell(BENCH "transfer --elements 999 --numa-in 0 --numa-out 0 --numa-cpu 0 -o r" ONCE);
    if (strstr(run.err, "not permitted") || strstr(run.err, "this process may use"))
        test_skip("this process may not choose node 0");
    assert_int_equal(run.status, 0);
    const json_t *parameters = parameters_of(report_of("r"), "write");
    assert_real(number_in(parameters, "numa_node_in"), 0);
    assert_real(number_in(parameters, "numa_node_out"), 0);
    assert_real(number_in(parameters, "numa_node_cpu"), 0);
}

TEST(bad_options_are_refused_with_the_cure)
{
    static const char *const cases[][2] = {
        {"count --dpus 2 --ranks 1", "give only one"},
        {"count --dpus 0", "--dpus takes a whole number from 1"},
        {"count --threads 2 --tasklets 2", "give only one"},
        {"count --device dpu --threads 2", "on dpu use --tasklets"},
        {"count --device dpu --tasklets 25", "at most 24, not 25"},
        {"count --device cuda --tasklets 33", "at most 32, not 33"},
        {"count --type long", "--type takes int8"},
        {"count --type float", "use --type int32"},
        {"count --alloc inside --load outside", "needs --alloc outside"},
        {"count --elements 9007199254740992", "lower --elements"},
        {"count --elements 9007199254740992 --scaling weak --ranks 16384", "lower --elements"},
        {"copy --elements 9007199254740992 --ranks 16384", "lower --elements"},
        {"copy --block 8", "from 16 to 2048"},
        {"copy --block 4096", "from 16 to 2048"},
        {"copy --block 100", "a multiple of 16"},
        {"copy --stride 4", "needs --mode strided"},
        {"transfer --mode gather", "serial|push|broadcast"},
        {"transfer --nops 8", "cpu loads none"},
        {"transfer --numa-in near", "the number of a NUMA node"},
        {"transfer --elements 9 --numa-out 1023", "--numa-out: this machine has no NUMA node 1023"},
        {"transfer --numa-cpu 1023", "--numa-cpu: this machine has no NUMA node 1023"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(cases[i][0], cases[i][1]);
}

TEST(energy_is_measured_round_the_kernel_alone)
{
    write_file("root/sys/class/powercap/intel-rapl:0/name", "package-0\n");
    write_file("root/sys/class/powercap/intel-rapl:0/energy_uj", "1000\n");
    write_file("root/sys/class/powercap/intel-rapl:0/max_energy_range_uj", "262143328850\n");
    shell_ok("LAPWING_SYSROOT=$PWD/root " BENCH "count --energy on --elements 999 -o r" ONCE);
    const json_t *report = report_of("r");
    assert_int_equal(json_array_size(rows_of(report, "kernel", "energy:package-0")), 1);
    assert_int_equal(json_array_size(rows_of(report, "alloc", "energy:package-0")), 0);
}
