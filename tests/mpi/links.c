#include "job.h"

#include <stdlib.h>

#define MB 1e6

static void check_link(const json_t *report, int region, int from, int to, double bytes)
{
    const char *name = text_of("region %d", region);
    const double sent =
        link_bytes(report, name, text_of("node%d", from), text_of("to%d", to), "sent_bytes");
    const double got =
        link_bytes(report, name, text_of("node%d", to), text_of("to%d", from), "received_bytes");
    /* A link without a payload still carries acknowledgements. */
    assert_between(sent, bytes, bytes > 0 ? 1.1 * bytes : 0.2 * MB);
    assert_between(got, bytes, bytes > 0 ? 1.1 * bytes : 0.2 * MB);
}

static json_t *report_on_nodes(const struct mpi *mpi, int nodes, int ranks_per_node,
                               const char *command)
{
    run_on_nodes(mpi, nodes, ranks_per_node, text_of("-- %s", command));
    assert_int_equal(strtol(shell_ok("ls -A study | wc -l").out, NULL, 10), nodes);
    return report_of("study");
}

/* The barriers keep each payload within its region on every node's reader. */
TEST(payloads_show_on_their_link_and_in_their_region_on_two_nodes)
{
    FOR_EACH_MPI(mpi) {
        /* MPICH over TCP can hang in MPI_Finalize with more ranks, with or without a profiler. */
        const int last = strcmp(mpi->family, "mpich") == 0 ? 1 : 3;
        const json_t *report = report_on_nodes(
            mpi, 2, (last + 1) / 2,
            text_of(TEST_PROGRAM_DIR
                    "/play_%s p1 b s%d,%d,8000000 b p2 b s%d,0,4000000 b p1 b s0,%d,2000000 b",
                    mpi->family, last / 2, last, last, last));
        check_link(report, 1, 1, 2, 10 * MB);
        check_link(report, 1, 2, 1, 0);
        check_link(report, 2, 2, 1, 4 * MB);
        check_link(report, 2, 1, 2, 0);
        assert_near(figure_of(report, "region 1", "net:to2:tx_bytes", "total"), 10.5 * MB, 0.05);
        const json_t *hottest = json_array_get(profile_list(report, "hottest_links"), 0);
        assert_string_equal(string_in(hottest, "region"), "region 1");
        assert_real(number_in(profile_item(report, "regions", "region", "region 2"), "nodes"), 2);
        assert_contains(shell_ok("lapwing report study").out, "other jobs' included");
        assert_int_equal(count_warnings(report, NULL), 0);
    }
}

TEST(payloads_show_on_their_link_and_in_their_region_on_three_nodes)
{
    const json_t *report =
        report_on_nodes(need_mpi("openmpi"), 3, 2,
                        TEST_PROGRAM_DIR "/play_openmpi p1 b s1,5,6000000 s2,3,9000000 b "
                                         "p2 b s4,3,3000000 s5,2,3000000 b");
    for (int from = 1; from <= 3; from++)
        for (int to = 1; to <= 3; to++)
            if (from != to) {
                check_link(report, 1, from, to, from == 1 && to == 3 ? 6 * MB : 0);
                check_link(report, 2, from, to, from == 3 && to == 2 ? 6 * MB : 0);
            }
    /* Region, rank, node, and the links home, lo, stub, to1, to2 and to3 in chunks of 32 bytes. */
    assert_string_equal(
        shell_ok("lapwing export study --format bgqncl | awk '{ print $1, $2, $3, $9, NF, "
                 "int($14 * 32 / 1e6), int($15 * 32 / 1e6) }'")
            .out,
        "1 0 0 ** 15 0 6\n1 2 1 ** 15 0 0\n1 4 2 ** 15 0 0\n"
        "2 0 0 ** 15 0 0\n2 2 1 ** 15 0 0\n2 4 2 ** 15 6 0\n");
}

/* Every job's launcher has the same name and pid, so two at once would meet in a shared folder. */
TEST(a_job_on_nodes_keeps_its_working_files_to_itself)
{
    const struct mpi *mpi = need_mpi("openmpi");
    need_nodes();
    const struct outcome outcome =
        shell_ok("mkdir common && TMPDIR=$PWD/common timeout -s KILL 80 " TEST_SOURCE_DIR
                 "/tests/mpi/on-nodes %s 2 1 sh -c 'ls -A \"$0\" | wc -l' \"$PWD/common\"",
                 mpi->launcher);
    assert_string_equal(outcome.out, "0\n0\n");
}

TEST(infiniband_and_slingshot_are_read_once_for_a_node)
{
    FOR_EACH_MPI(mpi) {
        const char *port = "root/sys/class/infiniband/mlx5_0/ports/1/counters/port_";
        const char *cassini = "root/sys/class/cxi/cxi0/device/telemetry/hni_sts_";
        write_file(text_of("%sxmit_data", port), "1000\n");
        write_file(text_of("%srcv_data", port), "0\n");
        write_file(text_of("%stx_ok_octets", cassini), "50@1.000000000\n");
        write_file(text_of("%srx_ok_octets", cassini), "0@1.000000000\n");
        shell_ok("LAPWING_SYSROOT=$PWD/root %s -n 2 " RUN
                 "-q -- play_%s p1 b 1:f%sxmit_data=1250 b p2 b "
                 "1:f%stx_ok_octets=750@2.000000000 b",
                 launcher_of(mpi), mpi->family, port, cassini);
        const json_t *report = report_of("study");
        assert_real(link_bytes(report, "region 1", NULL, "mlx5_0/1", "sent_bytes"), 250 * 4);
        assert_real(link_bytes(report, "region 2", NULL, "mlx5_0/1", "sent_bytes"), 0);
        assert_real(link_bytes(report, "region 2", NULL, "cxi0", "sent_bytes"), 700);
        const json_t *rows = rows_of(report_of("study --by rank"), "region 2", "net:cxi0:tx_bytes");
        assert_int_equal(json_array_size(rows), 1);
        assert_real(number_in(json_object_get(json_array_get(rows, 0), "location"), "rank"), 0);
    }
}

#define OCTETS(link, way) "root/sys/class/cxi/" link "/device/telemetry/hni_sts_" way "_ok_octets"

/* In region 1, cxi0 sends 3 KiB and cxi1 sends 5 KiB. */
static void play_on_two_links(const char *options)
{
    const struct mpi *mpi = all_mpis();
    const char *const files[] = {OCTETS("cxi0", "tx"), OCTETS("cxi1", "tx"), OCTETS("cxi0", "rx"),
                                 OCTETS("cxi1", "rx")};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        write_file(files[i], "0@1.000000000\n");
    shell_ok("LAPWING_SYSROOT=$PWD/root %s -n 2 " RUN "-q --counter-phases '!MPI_*' %s -- "
             "play_%s p1 b 1:f%s=3072@2.000000000 1:f%s=5120@2.000000000 b p0 b",
             launcher_of(mpi), options, mpi->family, files[0], files[1]);
}

static const char *rows_of_links(void)
{
    return shell_ok("lapwing report study | awk '/^ *net:/ { print $1, $2, $3 }'").out;
}

TEST(the_tree_leaves_the_layers_readings_to_the_table_of_links)
{
    play_on_two_links("");
    assert_string_equal(rows_of_links(), "");
    assert_contains(shell_ok("lapwing report study").out, "5.00 KiB");
    assert_lacks(shell_ok("lapwing report study").out, "_bandwidth");
}

TEST(links_that_counters_read_stay_in_the_tree)
{
    const char *const links[] = {"none", "net", "net:cxi1:tx_bytes"};
    for (size_t i = 0; i < sizeof links / sizeof *links; i++) {
        shell_ok("rm -rf study");
        play_on_two_links(text_of("--links %s --counters net:cxi0:tx_bytes", links[i]));
        /* Of the region, and of the launch. */
        assert_string_equal(rows_of_links(),
                            "net:cxi0:tx_bytes 3.00 KiB\nnet:cxi0:tx_bytes 3.00 KiB\n");
        assert_contains(shell_ok("lapwing report study").out, "derived:cxi0:tx_bandwidth");
        const char *page = shell_ok("lapwing report study -f html").out;
        assert_contains(page, "net:cxi0:tx_bytes");
        assert_lacks(page, "net:cxi1:tx_bytes</");
    }
}

TEST(an_mpi_launch_hides_no_figure_of_another_launch)
{
    play_on_two_links("--links net:cxi0:tx_bytes");
    shell_ok("LAPWING_SYSROOT=$PWD/root lapwing run -q -o study --counters net:cxi1:rx_bytes -- "
             "sh -c 'echo 7168@2.000000000 > " OCTETS("cxi1", "rx") "'");
    assert_string_equal(rows_of_links(), "net:cxi1:rx_bytes 7.00 KiB\n");
}

TEST(lammps_gives_its_known_counts_across_two_nodes)
{
    const struct mpi *mpi = need_mpi("openmpi");
    need_plain_build("a sanitized layer cannot be preloaded");
    need_program("lmp");
    const json_t *report =
        report_on_nodes(mpi, 2, 1, "lmp -log none -in " TEST_SOURCE_DIR "/bench/mpi/melt.lmp");
    assert_real(figure_of(report, "MPI_Send", "time", "calls"), 2 * 1030);
    assert_real(figure_of(report, "MPI_Allreduce", "time", "calls"), 2 * 95);
    assert_near(link_bytes(report, NULL, "node1", "to2", "sent_bytes"), 31 * MB, 0.1);
    assert_near(link_bytes(report, NULL, "node2", "to1", "sent_bytes"), 31 * MB, 0.1);
    assert_int_equal(count_warnings(report, NULL), 0);
}

TEST(hpcc_is_profiled_across_two_nodes)
{
    const struct mpi *mpi = need_mpi("openmpi");
    need_plain_build("a sanitized layer cannot be preloaded");
    need_program("hpcc");
    /* Its input is read by line number: a matrix of 100 in blocks of 20, on 1 by 2 ranks. */
    write_file("hpccinf.txt",
               "\n\nHPL.out\n8\n1\n100\n1\n20\n0\n1\n1\n2\n16.0\n1\n2\n1\n4\n1\n2\n1\n1\n1\n1\n"
               "1\n1\n2\n64\n0\n0\n1\n8\n\n0\n100\n0\n20\n");
    const json_t *report = report_on_nodes(mpi, 2, 1, "hpcc");
    assert_contains(read_file("hpccoutf.txt", NULL), "Success=1");
    assert_true(figure_of(report, "MPI_Alltoall", "bytes", "total") > 0);
    const double sent = number_in(json_array_get(profile_list(report, "pairs"), 0), "bytes");
    assert_between(link_bytes(report, NULL, "node1", "to2", "sent_bytes"), sent, 1.2 * sent);
    assert_int_equal(count_warnings(report, NULL), 0);
}
