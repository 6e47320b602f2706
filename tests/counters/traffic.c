/* Links, I/O and disks. */
#include "help.h"

#include <stdlib.h>
#include <unistd.h>

#define PORT "sys/class/infiniband/mlx4_0/ports/1/"
#define LINKS_HEADING "Inter-|   Receive |  Transmit\n face |bytes packets|bytes packets\n"

static void need_io(void)
{
    need_plain_build("a sanitizer has I/O of its own");
    if (access("/proc/self/io", R_OK) != 0)
        test_skip("this kernel keeps no I/O figures");
}

TEST(bytes_written_are_exact_with_other_counters_and_records)
{
    need_io();
    const json_t *report = count_with(
        "io:wchar,io:rchar,io:syscw,io:syscr,memory,perf:page-faults,net toil begin:a write:1000 "
        "pass:r begin:b write:123457 end passed write:1 end");
    assert_real(total_of(report, "a/b", "io:wchar"), 123457);
    assert_real(total_of(report, "a", "io:wchar"), 124458);
    assert_real(total_of(report, "a", "io:syscw"), 3);
    assert_real(total_of(report, "a", "io:rchar"), 0);
    assert_real(total_of(report, "a", "io:syscr"), 0);
}

TEST(bytes_that_a_launch_writes_are_exact)
{
    need_io();
    assert_real(
        total_of(count_with("io sh -c 'toil_bare write:70001; toil_bare write:9'"), "", "io:wchar"),
        70010);
}

TEST(bytes_over_a_loopback_link)
{
    const json_t *report = count_with("net,net:lo:tx_packets toil isolate begin:a send:500 end");
    /* With UDP and IP headers; some kernels count the Ethernet header too. */
    const double sent = total_of(report, "a", "net:lo:tx_bytes");
    assert_true(sent == 500 * 1028 || sent == 500 * 1042);
    assert_real(total_of(report, "a", "net:lo:rx_bytes"), sent);
    assert_real(total_of(report, "a", "net:lo:tx_packets"), 500);
    assert_near(total_of(report, "a", "derived:lo:tx_bandwidth"),
                sent / total_of(report, "a", "time"), 1e-9);
}

static const char *link_line(const char *name, int rx_bytes, int tx_bytes)
{
    return text_of("%6s:%d 0 0 0 0 0 0 0 %d 0 0 0 0 0 0 0\n", name, rx_bytes, tx_bytes);
}

TEST(a_set_attaches_to_all_links_at_start_and_marks_one_that_vanishes)
{
    plant("proc/net/dev", text_of(LINKS_HEADING "%s", link_line("eth0", 1, 2)));
    struct lw_counters *set = start_set("net");
    assert_int_equal(lw_counters_stop(set, NULL, 0), 0);
    plant("proc/net/dev",
          text_of(LINKS_HEADING "%s%s", link_line("eth0", 10, 20), link_line("ib0", 5, 5)));
    assert_int_equal(lw_counters_start(set), 0);
    assert_int_equal(lw_counters_size(set), 4);
    plant("proc/net/dev", text_of(LINKS_HEADING "%s", link_line("ib0", 105, 705)));
    assert_real(count_of(set, "net:ib0:rx_bytes").value, 100);
    assert_real(count_of(set, "net:ib0:tx_bytes").value, 700);
    assert_contains(count_of(set, "net:eth0:tx_bytes").missing, "eth0 has vanished");
}

TEST(infiniband_counts_four_byte_words_and_marks_what_is_no_count)
{
    plant(PORT "counters/port_xmit_data", "1000\n");
    plant(PORT "counters/port_rcv_data", "N/A (no PMA)\n");
    plant(PORT "counters/port_xmit_wait", "4294967295\n");
    plant(PORT "counters/port_xmit_packets", "4294967000\n");
    struct lw_counters *set = start_set("net:mlx4_0/1:*");
    plant(PORT "counters/port_xmit_data", "1250\n");
    plant(PORT "counters/port_xmit_packets", "4294967295\n");
    assert_real(count_of(set, "net:mlx4_0/1:tx_bytes").value, 1000);
    assert_contains(count_of(set, "net:mlx4_0/1:rx_bytes").missing, "N/A (no PMA)");
    assert_contains(count_of(set, "net:mlx4_0/1:tx_wait").missing, "largest value");
    assert_int_equal(count_of(set, "net:mlx4_0/1:tx_packets").flags, LW_COUNT_SATURATED);
}

TEST(slingshot_telemetry_has_a_time_after_each_value)
{
    const char *file = "sys/class/cxi/cxi0/device/telemetry/hni_sts_tx_ok_octets";
    plant(file, "1000@1700000000.000000001\n");
    struct lw_counters *set = start_set("net:cxi0");
    plant(file, "5096@1700000001.5\n");
    assert_real(count_of(set, "net:cxi0:tx_bytes").value, 4096);
    assert_contains(count_of(set, "net:cxi0:rx_bytes").missing, "there is no");
}

TEST(disks_count_sectors_and_their_times_wrap)
{
    plant("proc/diskstats", "   8 0 sda 1 0 100 4294967000 2 0 200 0 0 0 0\n");
    struct lw_counters *set = start_set("io:sda,io:sda:read_time");
    plant("proc/diskstats", "   8 0 sda 2 0 108 204 3 0 2248 0 0 0 0\n");
    assert_real(count_of(set, "io:sda:read_bytes").value, 4096);
    assert_real(count_of(set, "io:sda:write_bytes").value, MIB);
    assert_real(count_of(set, "io:sda:read_time").value, 0.5);
}

TEST(a_device_that_is_reset_does_not_seem_to_have_wrapped)
{
    const char *file = "sys/class/cxi/cxi0/device/telemetry/hni_sts_tx_ok_octets";
    plant(file, "900000000000@1.0\n");
    plant("proc/diskstats", "8 0 sda 1 0 100 5000 2 0 200 0 0 0 0\n");
    struct lw_counters *set = start_set("net:cxi0:tx_bytes,io:sda:read_time");
    plant(file, "64@2.0\n");
    plant("proc/diskstats", "8 0 sda 1 0 100 7 2 0 200 0 0 0 0\n");
    assert_non_null(count_of(set, "net:cxi0:tx_bytes").missing);
    assert_contains(count_of(set, "io:sda:read_time").missing, "went back");
}

static void copy_tree(const char *name)
{
    shell_ok("cp -r %s root && chmod -R u+w root", need_data(name));
    setenv("LAPWING_SYSROOT", "root", 1);
}

TEST(captured_tree_a)
{
    copy_tree("sysroot-a");
    shell_ok("cp -r root/proc/26231 root/proc/self");
    const char *listed = shell_ok("lapwing list --all net io 'energy:package*'").out;
    assert_contains(listed, "net:mlx5_0/1:out_of_buffer");
    assert_contains(listed, "energy:package-0:core");
    assert_contains(listed, "io:wchar");
    assert_lacks(listed, "lifespan");
    struct lw_counters *set = start_set("net,energy:package-10,io:sda");
    plant("sys/class/infiniband/hfi1_0/ports/1/counters/port_xmit_data", "273558326643\n");
    plant("sys/class/powercap/intel-rapl:a/energy_uj", "1000000\n");
    assert_real(count_of(set, "net:hfi1_0/1:tx_bytes").value, 400);
    assert_real(count_of(set, "net:mlx4_0/2:rx_bytes").value, 0);
    assert_real(count_of(set, "net:eth0:tx_bytes").value, 0);
    assert_real(count_of(set, "io:sda:write_bytes").value, 0);
    assert_int_equal(count_of(set, "energy:package-10").raw, 262143328850 - 240422366267 + 1000000);
}

TEST(captured_tree_b)
{
    copy_tree("sysroot-b");
    struct lw_counters *set = start_set("net,net:mlx4_0/1:tx_wait");
    plant("sys/class/infiniband/mlx4_0/ports/2/counters_ext/port_rcv_data_64", "4631927\n");
    assert_real(count_of(set, "net:mlx4_0/2:rx_bytes").value, 40);
    assert_contains(count_of(set, "net:i40iw0/1:tx_bytes").missing, "N/A");
    assert_int_equal(count_of(set, "net:mlx4_0/1:tx_wait").flags, LW_COUNT_SATURATED);
    assert_contains(shell_ok("lapwing list net").out, "N/A (no PMA)");
}
