#include "counters/sysfs.h"
#include "help.h"

#include <stdlib.h>
#include <unistd.h>

#define SET "memory:working_set"

static json_t *measure_memory(const char *arguments)
{
    need_plain_build("a sanitizer touches memory of its own");
    if (access("/proc/self/clear_refs", W_OK) != 0)
        test_skip("this kernel has no clear_refs");
    return count_with(arguments);
}

static void assert_mib(const json_t *report, const char *phase, double mib)
{
    assert_near(total_of(report, phase, SET), mib * MIB, 0.03);
}

TEST(the_working_set_is_what_was_touched_not_what_is_resident)
{
    const json_t *report = measure_memory(
        SET " toil map:96 touch:0:96 begin:a touch:0:24 touch:0:24 next:b look:32:96 next:c end");
    assert_mib(report, "a", 24);
    assert_mib(report, "b", 64);
    assert_between(total_of(report, "c", SET), 0, MIB);
}

TEST(a_small_working_set_is_right_too)
{
    assert_mib(measure_memory(SET " toil map:64 touch:0:64 begin:a touch:8:12 end"), "a", 4);
}

TEST(an_outer_working_set_is_the_union_of_its_parts)
{
    const json_t *report = measure_memory(SET " toil map:128 touch:0:128 begin:a touch:0:40 "
                                              "begin:b touch:20:60 begin:c touch:50:80 end end "
                                              "touch:70:90 begin:d touch:0:24 end end");
    assert_mib(report, "a/b/c", 30);
    assert_mib(report, "a/b", 60);
    assert_mib(report, "a/d", 24);
    assert_mib(report, "a", 90);
    assert_false(has_flag(row_of(report, "a", SET), "partial"));
}

TEST(the_union_is_right_for_interleaved_pages)
{
    /* Every second page and every third: two thirds of all. */
    const json_t *report = measure_memory(
        SET " toil map:72 touch:0:72 begin:a touch:0:72:2 begin:b touch:0:72:3 end end");
    assert_mib(report, "a/b", 24);
    assert_mib(report, "a", 48);
}

TEST(finding_the_pages_leaves_the_mappings_as_they_were)
{
    measure_memory(
        SET " toil map:32 touch:0:32 mappings begin:a touch:3:17:5 begin:b end end mappings");
    assert_int_equal(count_in(measured.out, "VmFlags"), 2);
    const size_t half = strlen(measured.out) / 2;
    assert_memory_equal(measured.out, measured.out + half, half);
}

TEST(memory_that_a_phase_frees_is_counted_and_flagged)
{
    const json_t *report = measure_memory(SET " toil begin:a map:48 touch:0:48 unmap end");
    assert_mib(report, "a", 48);
    assert_true(has_flag(row_of(report, "a", SET), "partial"));
}

TEST(pages_of_hugetlbfs_are_in_neither_figure_which_says_so)
{
    plant("proc/self/clear_refs", "");
    plant("proc/self/smaps", "1000-3000 rw-p 0 00:00 0\nReferenced: 8 kB\nVmFlags: rd wr\n");
    plant("proc/self/status", "VmHWM: 8 kB\nVmRSS: 8 kB\nHugetlbPages: 0 kB\n");
    struct lw_counters *set = start_set("memory");
    assert_int_equal(count_of(set, SET).flags, 0);
    plant("proc/self/status", "VmHWM: 8 kB\nVmRSS: 8 kB\nHugetlbPages: 4096 kB\n");
    assert_int_equal(count_of(set, SET).flags, LW_COUNT_PARTIAL);
    assert_int_equal(count_of(set, "memory:peak_rss").flags, LW_COUNT_PARTIAL);
}

TEST(each_phase_and_the_launch_have_their_own_peak)
{
    const json_t *report =
        measure_memory("memory:peak_rss toil begin:a begin:large map:96 touch:0:96 unmap "
                       "next:small map:16 touch:0:16 unmap end end");
    assert_between(total_of(report, "a/large", "memory:peak_rss"), 95 * MIB, 104 * MIB);
    assert_between(total_of(report, "a/small", "memory:peak_rss"), 15 * MIB, 24 * MIB);
    assert_between(total_of(report, "a", "memory:peak_rss"), 95 * MIB, 104 * MIB);
    assert_between(number_in(row_of(report, "", "memory:peak_rss"), "max"), 95 * MIB, 104 * MIB);
}

static void check_series(const json_t *report, const char *phase)
{
    const json_t *series = json_array_get(json_object_get(report, "series"), 0), *point;
    assert_string_equal(string_in(series, "metric"), SET);
    size_t i, small = 0, large = 0;
    json_array_foreach(json_object_get(series, "points"), i, point) {
        const double mib = json_number_value(json_array_get(point, 1)) / MIB;
        small += mib > 8 && mib < 10 && large == 0;
        large += mib > 32 && mib < 34;
    }
    assert_true(small > 0 && large > 0);
    assert_between(number_in(series, "peak"), 32 * MIB, 35 * MIB);
    assert_between(total_of(report, phase, SET "_peak"), 32 * MIB, 35 * MIB);
    assert_between(total_of(report, phase, SET "_mean"), 8 * MIB, 31 * MIB);
    assert_contains(measured.err, "windows over");
}

TEST(a_launch_has_its_working_set_as_a_series)
{
    if (access("/proc/thread-self/children", F_OK) != 0)
        test_skip("this kernel does not list children");
    check_series(measure_memory(SET " toil_bare map:32 churn:8:500 churn:32:500"), "");
}

static void count_whole_ids(struct lw_span line, void *count)
{
    for (struct lw_span id; (id = lw_span_take_word(&line)).size > 0; ++*(int *)count)
        assert_true(lw_span_is(id, "123456"));
}

/* The tail of an id that was cut would be another process's. */
TEST(a_long_list_of_children_is_not_cut_inside_an_id)
{
    shell_ok("printf '123456 %%.0s' $(seq 2000) >children");
    int count = 0;
    assert_int_equal(lw_sysfs_lines("children", count_whole_ids, &count), 0);
    assert_int_equal(count, 2000);
}

TEST(a_phase_has_the_mean_and_peak_of_its_windows)
{
    const json_t *report =
        measure_memory("'" SET "*' toil map:32 begin:a churn:8:500 churn:32:500 next:b end");
    check_series(report, "a");
    assert_mib(report, "a", 32);
}

TEST(a_phase_shorter_than_a_window_has_no_mean)
{
    setenv("LAPWING_WINDOW_MS", "600000", 1);
    assert_contains(missing_in(measure_memory(SET "_mean toil begin:a end"), "a", SET "_mean"),
                    "shorter than a window");
    setenv("LAPWING_WINDOW_MS", "1s", 1);
    assert_contains(missing_in(measure_memory(SET "_mean toil begin:a end"), "a", SET "_mean"),
                    "milliseconds");
}
