/* Which phases get counters, what that costs them, and what the commands say. */
#include "counters/amount.h"
#include "help.h"

#include <stdlib.h>
#include <unistd.h>

TEST(a_misspelt_counter_is_refused_before_the_program_starts)
{
    const char *const cases[][2] = {{"perf:page-fault", "perf:page-faults"},
                                    {"io:wchr", "io:wchar"},
                                    {"cycles", "perf:cycles"},
                                    {"enrgy", "energy"},
                                    {"net:lo:tx_byts", "net:lo:tx_bytes"},
                                    {"energy:pakage-0", "energy:package-0"},
                                    {"memory:workingset", "memory:working_set"},
                                    {"perf:instr", "perf:instructions"},
                                    {"gpu:3:powr", "gpu:3:power"},
                                    {"energy:dram", "energy:package-0:dram"},
                                    {"io:wchr*", "io:wchar"},
                                    {"zzzzzz", "\"zzzzzz\"; `lapwing list`"},
                                    {"io,,cpu", "empty"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct outcome refused =
            shell("lapwing run --counters %s touch started", cases[i][0]);
        assert_int_equal(refused.status, 2);
        assert_contains(refused.err, cases[i][1]);
    }
    assert_int_equal(shell("LAPWING_COUNTERS=io:wchr lapwing run touch started").status, 2);
    assert_int_not_equal(access("started", F_OK), 0);
    assert_int_not_equal(access("lapwing-results", F_OK), 0);
}

TEST(a_plain_run_warns_of_a_misspelt_counter_and_keeps_the_others)
{
    const struct outcome run =
        shell_ok("LAPWING_COUNTERS=cpu:tme,cpu:minor_faults toil begin:a fault:10 end");
    assert_contains(run.err, "did you mean cpu:time?");
    assert_contains(run.err, "cpu:minor_faults");
    assert_lacks(run.err, "counters:read_time");
}

TEST(what_the_machine_lacks_is_missing_and_the_run_goes_on)
{
    plant("empty", "");
    const json_t *report = count_with(
        "energy:package-0,net:eth9:tx_bytes --counters cpu:time toil begin:a spin:1000 end");
    assert_contains(missing_in(report, "a", "energy:package-0"), "RAPL");
    assert_contains(missing_in(report, "a", "net:eth9:tx_bytes"), "there is no");
    assert_true(total_of(report, "a", "cpu:time") > 0);
}

TEST(a_pattern_for_an_instance_that_the_machine_lacks_is_missing)
{
    plant("empty", "");
    setenv("LAPWING_NVML", "./none.so", 1);
    struct lw_counters *set = start_set("gpu:1:*,energy:package-1:*,net:eth9:*,io:sdz:*,energy");
    assert_contains(count_of(set, "gpu:1:*").missing, "none.so");
    assert_contains(count_of(set, "energy:package-1:*").missing, "RAPL");
    assert_contains(count_of(set, "net:eth9:*").missing, "net/dev");
    assert_contains(count_of(set, "io:sdz:*").missing, "diskstats");
    const char *reasons = count_of(set, "energy").missing;
    assert_ptr_equal(strstr(reasons, "there is no RAPL zone"), reasons);
    assert_contains(reasons, "none.so");
}

TEST(a_link_or_disk_named_alone_is_missing_unless_one_is_spelt_nearly_so)
{
    plant("proc/net/dev", "enp3s0: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n");
    const json_t *report = count_with("net:eth0,net:mlx5_0,io:sda,io:nvme0n1 toil begin:a end");
    assert_contains(missing_in(report, "a", "net:eth0"), "no link eth0");
    assert_contains(missing_in(report, "a", "net:mlx5_0"), "no link mlx5_0");
    assert_contains(missing_in(report, "a", "io:sda"), "no disk sda");
    assert_contains(missing_in(report, "a", "io:nvme0n1"), "no disk nvme0n1");
    assert_contains(shell("lapwing run --counters net:enp3so true").err, "mean net:enp3s0?");
    assert_int_equal(shell("lapwing run --counters net:tx_bytes true").status, 2);
}

TEST(only_chosen_phases_get_counters)
{
    const json_t *report = count_with("cpu:time --counter-phases 'kernel,io/*' toil pass:r begin:a "
                                      "begin:kernel end next:io begin:x end end passed");
    assert_int_equal(json_array_size(rows_of(report, "a/kernel", "cpu:time")), 1);
    assert_int_equal(json_array_size(rows_of(report, "io/x", "cpu:time")), 1);
    assert_int_equal(json_array_size(rows_of(report, "a", "cpu:time")), 0);
    assert_int_equal(json_array_size(rows_of(report, "io", "cpu:time")), 0);
    assert_contains(
        warning_of(count_with("cpu --counter-phases kernl toil begin:kernel end"), "uncounted"),
        "kernl");
}

TEST(phases_can_be_left_out_of_those_that_get_counters)
{
    const char *steps = "toil pass:r begin:a begin:x1 end end begin:x2 end passed";
    const json_t *report = count_with(text_of("cpu:time --counter-phases '!x*' %s", steps));
    assert_int_equal(json_array_size(rows_of(report, "a", "cpu:time")), 1);
    assert_int_equal(json_array_size(rows_of(report, "a/x1", "cpu:time")), 0);
    assert_string_equal(string_in(json_array_get(rows_of(report, "", "cpu:time"), 0), "benchmark"),
                        "r");
    report = count_with(text_of("cpu:time --counter-phases '!a/*,x*' %s", steps));
    assert_int_equal(json_array_size(rows_of(report, "x2", "cpu:time")), 1);
    assert_int_equal(json_array_size(rows_of(report, "a/x1", "cpu:time")), 0);
    assert_int_equal(json_array_size(rows_of(report, "a", "cpu:time")), 0);
}

TEST(a_sleep_is_a_context_switch_and_no_processor_time)
{
    const json_t *report = count_with("cpu toil begin:a sleep:30 sleep:30 end");
    assert_true(total_of(report, "a", "cpu:context_switches") >= 2);
    assert_between(total_of(report, "a", "cpu:time"), 0, 0.03);
}

TEST(background_threads_end_with_the_last_thread_of_the_program)
{
    need_plain_build("a sanitizer has threads of its own");
    plant_rapl("5", "1000000");
    setenv("LAPWING_WINDOW_MS", "600000", 1);
    const struct outcome run = shell_ok("LAPWING_COUNTERS=energy:package-0,memory:working_set_mean "
                                        "timeout -s KILL 30 toil begin:kept end leave");
    assert_contains(run.err, "kept");
}

TEST(an_unclosed_phase_leaves_the_outer_counts_intact)
{
    const json_t *report = count_with("cpu:minor_faults,memory:peak_rss toil begin:a begin:b "
                                      "fault:500 end:a begin:a calls:1:b:100 end");
    assert_true(total_of(report, "a", "cpu:minor_faults") >= 600);
    assert_real(number_in(row_of(report, "a/b", "cpu:minor_faults"), "calls"), 1);
}

TEST(calls_are_scaled_together)
{
    const struct lw_counter counter = {.kind = LW_KIND_COUNT};
    const struct lw_reading readings[] = {
        {0, .enabled_ns = 0}, {0, .enabled_ns = 300}, {50, .enabled_ns = 400, .running_ns = 100}};
    struct lw_sum sum = {0};
    struct lw_amount amount;
    lw_amount_between(&counter, &readings[0], &readings[1], &amount);
    lw_sum_add(&sum, &counter, &amount);
    assert_non_null(sum.amount.missing);
    lw_amount_between(&counter, &readings[1], &readings[2], &amount);
    lw_sum_add(&sum, &counter, &amount);
    assert_null(sum.amount.missing);
    assert_int_equal(sum.amount.value, 200);
    assert_real(lw_amount_coverage(&sum.amount), 0.25);
}

TEST(a_gauge_over_several_calls_is_its_mean_over_their_time)
{
    /* 300 W for 910 ms, and 50 W nine times for 10 ms, are 277.5 J in a second. */
    const struct lw_counter counter = {.kind = LW_KIND_GAUGE};
    struct lw_sum sum = {0};
    for (int call = 0; call < 10; call++) {
        const struct lw_reading end = {call == 3 ? 300000 : 50000,
                                       .time_ns = (call == 3 ? 910 : 10) * LW_NS_PER_MS};
        struct lw_amount amount;
        lw_amount_between(&counter, &(struct lw_reading){0}, &end, &amount);
        lw_sum_add(&sum, &counter, &amount);
    }
    assert_int_equal(sum.amount.value, 277500);
}

TEST(bench_takes_counters)
{
    assert_contains(shell_ok("lapwing bench count --reps 2 --counters cpu:minor_faults").out,
                    "cpu:minor_faults");
}

TEST(list_shows_units_scopes_and_reasons)
{
    plant_rapl("5", "1000000");
    const char *text = shell_ok("lapwing list cpu energy:package-0 net").out;
    assert_contains(text, "energy:package-0  usual  J  node");
    assert_contains(text, "absent: there is no port in");
    const json_t *sources =
        json_object_get(parse_json(shell_ok("lapwing list --format json cpu").out), "sources");
    const json_t *first =
        json_array_get(json_object_get(json_array_get(sources, 0), "counters"), 0);
    assert_string_equal(string_in(first, "name"), "cpu:time");
    assert_string_equal(string_in(first, "unit"), "s");
    assert_string_equal(string_in(first, "scope"), "process");
    assert_int_equal(shell("lapwing list enrgy").status, 2);
}

TEST(doctor_gives_the_cure_for_each_finding)
{
    plant("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "performance\n");
    plant("sys/devices/system/cpu/cpu12/cpufreq/scaling_governor", "powersave\n");
    plant("sys/devices/system/cpu/intel_pstate/no_turbo", "0\n");
    plant("sys/devices/system/clocksource/clocksource0/current_clocksource", "hpet\n");
    plant("proc/loadavg", "7.50 1 1 1/1 1\n");
    plant_rapl("N/A", "1000000");
    const struct outcome strict = shell("lapwing doctor --strict");
    assert_int_equal(strict.status, 1);
    const char *const parts[] = {
        "powersave on 1 of 2", "frequency-set -g performance", "no_turbo", "hpet", "dmesg", "7.50",
        "chmod a+r",           "perf_event_paranoid",          "noise"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        assert_contains(strict.out, parts[i]);
    assert_int_equal(count_in(strict.out, "warn "), count_in(strict.out, "cure:"));
    assert_true(json_is_array(
        json_object_get(parse_json(shell_ok("lapwing doctor --format json").out), "findings")));
}

/* The instructions that callgrind counted in the file that has `text`. */
static double instructions(const char *settings, const char *options, const char *steps,
                           const char *text)
{
    need_plain_build("Valgrind cannot run a sanitizer");
    need_program("valgrind");
    shell_ok("rm -f out*; %s valgrind -q --tool=callgrind --callgrind-out-file=out %s toil %s",
             settings, options, steps);
    return atof(shell_ok("grep -h ^totals: $(grep -l '%s' out*) | cut -d' ' -f2", text).out);
}

TEST(callgrind_dumps_exact_counts_for_a_phase)
{
    const char *mark = "Client Request: b$";
    const double none =
        instructions("", "", "begin:a spin:999 next:b spin:100000 end spin:999", mark);
    const double more =
        instructions("", "", "begin:a spin:777 next:b spin:300000 end spin:777", mark);
    const double per_round = (more - none) / 200000;
    assert_between(per_round, 2, 8);
    assert_near(per_round, (int)(per_round + 0.5), 1e-4);
    assert_near(none, 100000 * per_round, 0.02);
}

TEST(callgrind_collects_only_in_the_chosen_phase)
{
    const char *settings = "LAPWING_CALLGRIND=toggle LAPWING_COUNTER_PHASES=b",
               *off = "--collect-atstart=no";
    const double once =
        instructions(settings, off, "begin:a spin:900000 begin:b spin:200000 end end", "^totals");
    const double twice = instructions(
        settings, off, "begin:b spin:200000 end spin:900000 begin:b spin:200000 end", "^totals");
    assert_between(once, 2 * 200000, 8 * 200000);
    assert_near(twice, 2 * once, 0.02);
}
