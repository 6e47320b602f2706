/* perf events and PAPI. Hardware is emulated by programs/pmu.c; software events are real. */
#include "counters/catalog.h"
#include "counters/perf/event.h"
#include "counters/perf/libpfm.h"
#include "counters/sources/papi.h"
#include "help.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define FAULTS "perf:page-faults"
#define UNITS "sys/bus/event_source/devices/"

static void need_faults(void)
{
    need_plain_build("a sanitizer has page faults of its own");
    need_perf();
}

static void assert_faults(const json_t *report, const char *phase, const char *metric, double pages)
{
    assert_near(total_of(report, phase, metric), pages, 0.02);
}

TEST(a_phase_counts_the_threads_that_it_starts)
{
    need_faults();
    assert_faults(count_with(FAULTS " toil begin:a team:4 go:2000 end"), "a", FAULTS, 8000);
}

TEST(a_phase_counts_threads_that_were_there_before)
{
    need_faults();
    assert_faults(count_with(FAULTS " toil team:4 fault:500 begin:a go:2000 end"), "a", FAULTS,
                  8000);
}

TEST(threads_with_a_phase_of_their_own_add_up)
{
    need_faults();
    const json_t *report =
        count_with(FAULTS " toil pass:b begin:outer fault:1000 team:4 go:2000:inner end passed");
    assert_faults(report, "outer/inner", FAULTS, 8000);
    assert_faults(report, "outer", FAULTS, 9000);
    assert_real(number_in(row_of(report, "outer/inner", FAULTS), "locations"), 4);
}

TEST(a_main_thread_that_works_along_counts_nothing_twice)
{
    need_faults();
    const json_t *report = count_with(
        FAULTS " toil pass:b team:3 go:2000:a:along passed pass:b team:3 go:2000:a:along passed");
    assert_near(number_in(row_of(report, "a", FAULTS), "min"), 8000, 0.02);
    assert_near(number_in(row_of(report, "a", FAULTS), "max"), 8000, 0.02);
}

static void *fault_pages(void *unused)
{
    const size_t page = (size_t)getpagesize(), bytes = 2000 * page;
    volatile char *block =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)block, bytes, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < bytes; at += page)
        block[at] = 1;
    return unused;
}

TEST(a_set_counts_every_thread_unless_told_otherwise)
{
    need_faults();
    struct lw_counters *all = start_set(FAULTS);
    struct lw_counters *own = lw_counters_create(
        &(struct lw_counters_options){sizeof(struct lw_counters_options), LW_COUNTERS_THIS_THREAD});
    assert_int_equal(lw_counters_add(own, FAULTS) + lw_counters_start(own), 0);
    pthread_t threads[3];
    for (size_t i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, fault_pages, NULL);
    fault_pages(NULL);
    for (size_t i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    assert_near(count_of(all, FAULTS).value, 8000, 0.02);
    assert_near(count_of(own, FAULTS).value, 2000, 0.02);
    lw_counters_destroy(own);
}

static void *restart(void *set)
{
    lw_counters_stop(set, NULL, 0);
    lw_counters_start(set);
    return NULL;
}

TEST(threads_that_come_and_go_leave_no_memory_behind)
{
    need_faults();
    mallopt(M_ARENA_MAX, 1);
    struct lw_counters *set = start_set(FAULTS);
    size_t before_bytes = 0;
    for (int i = 0; i < 2000; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, restart, set);
        pthread_join(thread, NULL);
        if (i == 20)
            before_bytes = mallinfo2().uordblks;
    }
    assert_between((double)mallinfo2().uordblks, 0, (double)before_bytes + 30000);
}

TEST(own_threads_leaves_other_threads_out)
{
    need_faults();
    assert_faults(
        count_with(FAULTS " --counter-threads own toil team:4 begin:a fault:3000 go:2000 end"), "a",
        FAULTS, 3000);
}

TEST(a_launch_counts_all_its_threads_and_processes)
{
    need_faults();
    const double idle = total_of(count_with(FAULTS " toil_bare team:4 go:1 fork:1"), "", FAULTS);
    const double busy =
        total_of(count_with(FAULTS " toil_bare team:4 go:2001 fork:1001"), "", FAULTS);
    assert_near(busy - idle, 9000, 0.02);
}

TEST(a_forked_child_counts_for_itself)
{
    need_faults();
    const json_t *report = count_with(FAULTS " toil begin:a fault:4000 fork:3000:child end");
    assert_faults(report, "a", FAULTS, 4000);
    assert_faults(report, "child", FAULTS, 3000);
}

TEST(calls_and_nested_phases_add_up)
{
    need_faults();
    const json_t *report = count_with(
        FAULTS ",cpu:minor_faults toil begin:a calls:100:b:30 fault:1000 next:c fault:2000 end");
    assert_faults(report, "a/b", FAULTS, 3000);
    assert_faults(report, "a", FAULTS, 4000);
    assert_faults(report, "c", FAULTS, 2000);
    assert_faults(report, "c", "cpu:minor_faults", 2000);
}

TEST(closed_descriptors_make_events_missing)
{
    need_perf();
    assert_contains(missing_in(count_with(FAULTS " toil begin:a close write:10 end"), "a", FAULTS),
                    "closed");
}

TEST(a_multiplexed_event_is_scaled_and_one_that_never_ran_is_missing)
{
    need_faults();
    const json_t *report = count_with(
        "perf:cycles,perf:branches,perf:branch-misses toil_on_pmu begin:a fault:4000 end");
    assert_faults(report, "a", "perf:branches", 4000);
    assert_true(has_flag(row_of(report, "a", "perf:branches"), "scaled"));
    assert_near(number_in(row_of(report, "a", "perf:branches"), "coverage"), 0.25, 0.001);
    assert_contains(measured.err, "scaled, counted 25.0% of the time");
    assert_false(has_flag(row_of(report, "a", "perf:cycles"), "scaled"));
    assert_contains(missing_in(report, "a", "perf:branch-misses"), "never got a hardware counter");
}

TEST(more_events_than_counters_go_into_more_groups)
{
    need_faults();
    plant("proc/sys/kernel/nmi_watchdog", "1\n");
    setenv("PMU_COUNTERS", "3", 1);
    setenv("PMU_WATCHDOG", "1", 1);
    const json_t *report = count_with("perf,perf:LLC-loads toil_on_pmu begin:a fault:3000 end");
    const char *const names[] = {"cycles", "instructions", "cache-references", "cache-misses",
                                 "LLC-loads"};
    for (size_t i = 0; i < 5; i++)
        assert_faults(report, "a", text_of("perf:%s", names[i]), 3000);
    assert_near(total_of(report, "a", "derived:ipc"), 1, 0.01);
}

/* Core ids have gaps, and one is offline. */
static void plant_hybrid(void)
{
    plant(UNITS "cpu_core/type", "4\n");
    plant(UNITS "cpu_core/cpus", "0,2\n");
    plant(UNITS "cpu_atom/type", "10\n");
    plant(UNITS "cpu_atom/cpus", "1,8-9\n");
    plant("sys/devices/system/cpu/online", "0-2,8-9\n");
    setenv("PMU_HYBRID", "1", 1);
}

TEST(both_core_types_are_counted)
{
    need_faults();
    plant_hybrid();
    const json_t *report = count_with(
        "perf:cycles,perf:r1c2 toil_on_pmu pin:0 begin:a fault:3000 pin:1 fault:5000 end");
    assert_faults(report, "a", "perf:cycles", 8000);
    assert_faults(report, "a", "perf:r1c2", 3000);
    assert_true(has_flag(row_of(report, "a", "perf:r1c2"), "partial"));
    assert_contains(shell_ok("lapwing doctor").out, "5 online (0-2,8-9), of 2 core types");
}

TEST(a_lone_group_that_is_off_the_hardware_for_a_while_is_scaled)
{
    need_faults();
    /* The emulation then keeps it to processor 0, and the kernel gives the times. */
    setenv("PMU_HYBRID", "1", 1);
    const json_t *report =
        count_with("perf:r1c2 toil_on_pmu pin:0 begin:a fault:3000 pin:1 fault:3000 end");
    const json_t *row = row_of(report, "a", "perf:r1c2");
    assert_true(has_flag(row, "scaled"));
    assert_near(number_in(row, "total") * number_in(row, "coverage"), 3000, 0.02);
}

static void check_rdpmc(const char *mode, const char *expected)
{
    need_faults();
#ifndef __x86_64__
    test_skip("rdpmc is an x86 instruction");
#endif
    setenv("PMU_RDPMC", mode, 1);
    const json_t *report = count_with(
        "perf:cycles,perf:instructions --counter-threads own toil_on_pmu calls:10:a:300");
    assert_faults(report, "a", "perf:cycles", 3000);
    assert_faults(report, "a", "perf:instructions", 3000);
    assert_contains(measured.out, expected);
}

TEST(rdpmc_replaces_the_system_call_where_allowed)
{
    check_rdpmc("1", "some rdpmc, no reads\n");
}

TEST(rdpmc_is_not_used_where_forbidden_or_off_the_hardware)
{
    check_rdpmc("0", "no rdpmc");
    check_rdpmc("2", "no rdpmc, some reads\n");
}

TEST(what_the_kernel_forbids_is_missing_and_not_zero)
{
    need_faults();
    setenv("PMU_PARANOID", "2", 1);
    const json_t *report =
        count_with(FAULTS ",perf:context-switches toil_on_pmu begin:a fault:2000 sleep:1 end");
    assert_faults(report, "a", FAULTS, 2000);
    assert_contains(missing_in(report, "a", "perf:context-switches"), "perf_event_paranoid");
    assert_contains(warning_of(report, "counter-caveat"), "kernel");
    setenv("PMU_PARANOID", "3", 1);
    assert_contains(missing_in(count_with(FAULTS " toil_on_pmu begin:a end"), "a", FAULTS),
                    "forbidden");
}

TEST(a_units_event_is_encoded_as_sysfs_says)
{
    plant(UNITS "power/type", "23\n");
    plant(UNITS "power/cpumask", "0,28\n");
    plant(UNITS "power/format/event", "config:0-7,32-35\n");
    plant(UNITS "power/format/edge", "config1:18\n");
    plant(UNITS "power/events/energy-pkg", "event=0x302,edge\n");
    plant(UNITS "power/events/energy-pkg.scale", "2.3283064365386962890625e-10\n");
    plant(UNITS "power/events/energy-pkg.unit", "Joules\n");
    struct lw_counter_list list = {0};
    struct lw_error error;
    assert_true(lw_catalog_select(lw_span("perf:power/energy-pkg"), &list, &error));
    assert_int_equal(list.items->key[LW_PERF_TYPE], 23);
    assert_int_equal(list.items->key[LW_PERF_CONFIG], 0x300000002);
    assert_int_equal(list.items->key[LW_PERF_CONFIG1], 0x40000);
    assert_int_equal(list.items->extent, LW_EXTENT_NODE);
    assert_string_equal(list.items->unit, "J");
    assert_real(list.items->per_unit, 4294967296.0);
    lw_array_free(&list);
}

static void need_library(const char *file)
{
    if (!dlopen(file, RTLD_LAZY))
        test_skip(text_of("%s is not installed", file));
}

TEST(native_names_go_through_libpfm)
{
    need_faults();
    need_library("libpfm.so.4");
    const char *name = "perf:perf::PERF_COUNT_SW_PAGE_FAULTS";
    assert_faults(count_with(text_of("%s toil begin:a fault:3000 end", name)), "a", name, 3000);
#ifdef __x86_64__
    /* In Intel's manual: event D1H, unit mask 20H. */
    setenv("LIBPFM_FORCE_PMU", "skl", 1);
    count_with("perf:MEM_LOAD_RETIRED:L3_MISS toil_on_pmu begin:a end");
    assert_contains(measured.err, "20d1\n");
    assert_contains(shell("lapwing run --counters perf:MEM_LOAD_RETIRD true").err,
                    ":MEM_LOAD_RETIRED");
#endif
}

TEST(without_its_library_a_name_is_missing_and_a_typo_still_refused)
{
    setenv("LAPWING_LIBPFM", "./none.so", 1);
    setenv("LAPWING_PAPI", "./none.so", 1);
    const json_t *report = count_with("perf:UOPS_RETIRED:ALL,papi:PAPI_TOT_CYC toil begin:a end");
    assert_contains(missing_in(report, "a", "perf:UOPS_RETIRED:ALL"), "libpfm4");
    assert_contains(missing_in(report, "a", "papi:PAPI_TOT_CYC"), "LAPWING_PAPI");
    assert_int_equal(shell("lapwing run --counters perf:cylces true").status, 2);
}

#define PAPI_FAULTS "papi:perf::PAGE-FAULTS"

static void need_papi(void)
{
    need_plain_build("PAPI leaks, and a sanitizer has page faults of its own");
    need_library("libpapi.so");
}

TEST(a_real_papi_counts_phases_and_threads)
{
    need_papi();
    need_perf();
    if (strstr(shell_ok("lapwing list --all " PAPI_FAULTS).out, "papi:perf::") == NULL)
        test_skip("PAPI's perf_event component does not know this processor");
    const json_t *report = count_with(PAPI_FAULTS " toil begin:a fault:3000 end team:4 go:2000:b");
    assert_faults(report, "a", PAPI_FAULTS, 3000);
    assert_faults(report, "b", PAPI_FAULTS, 8000);
    /* PAPI follows children only where it can open a hardware event. */
    report = count_with(PAPI_FAULTS " toil_bare fault:9000");
    if (json_object_get(row_of(report, "", PAPI_FAULTS), "missing"))
        assert_contains(missing_in(report, "", PAPI_FAULTS), "PAPI_set_opt");
    else
        assert_between(total_of(report, "", PAPI_FAULTS), 9000, 9400);
}

TEST(a_real_papi_reads_software_defined_events)
{
    need_papi();
    write_file("sde.c", "#include <lapwing.h>\n#include <sde_lib.h>\n"
                        "static long long cells;\n"
                        "int main(void) {\n"
                        "  papi_sde_register_counter(papi_sde_init(\"demo\"), \"cells\",\n"
                        "      PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long, &cells);\n"
                        "  cells = 5; LW_BEGIN(\"a\"); cells += 1234; LW_END(\"a\");\n"
                        "}\n");
    if (shell(TEST_CC " sde.c -o sde -I" TEST_SOURCE_DIR "/include -L" TEST_BUILD_DIR
                      "/lib -llapwing -lsde -Wl,-rpath," TEST_BUILD_DIR "/lib")
            .status != 0)
        test_skip("PAPI's libsde is not installed");
    assert_real(total_of(count_with("papi:sde:::demo::cells ./sde"), "a", "papi:sde:::demo::cells"),
                1234);
}

TEST(a_misspelt_papi_preset_is_refused)
{
    need_papi();
    const struct outcome refused = shell("lapwing run --counters papi:PAPI_TOT_CYCC true");
    assert_int_equal(refused.status, 2);
    assert_contains(refused.err, "papi:PAPI_TOT_CYC");
}

#define SAME_PLACE(ours, member, theirs, their_member)                                             \
    _Static_assert(offsetof(struct ours, member) == offsetof(theirs, their_member), #member)

#if __has_include(<papi.h>)
#include <papi.h>
SAME_PLACE(lw_papi_event, component, PAPI_event_info_t, component_index);
SAME_PLACE(lw_papi_event, timescope, PAPI_event_info_t, timescope);
SAME_PLACE(lw_papi_event, term_count, PAPI_event_info_t, count);
SAME_PLACE(lw_papi_component, disabled, PAPI_component_info_t, disabled);
_Static_assert(sizeof(struct lw_papi_event) >= sizeof(PAPI_event_info_t), "room");
_Static_assert(LW_PAPI_INHERIT == PAPI_INHERIT && LW_PAPI_DATATYPE_FP64 == +PAPI_DATATYPE_FP64 &&
                   LW_PAPI_TIMESCOPE_POINT == +PAPI_TIMESCOPE_POINT,
               "constants");
#endif

#if __has_include(<perfmon/pfmlib.h>)
#include <perfmon/pfmlib.h>
SAME_PLACE(lw_pfm_unit, first_event, pfm_pmu_info_t, first_event);
_Static_assert(sizeof(struct lw_pfm_unit) == PFM_PMU_INFO_ABI0 &&
                   sizeof(struct lw_pfm_event) == PFM_EVENT_INFO_ABI0,
               "sizes");
#endif

TEST(calls_that_ended_before_a_second_thread_came_to_the_phase_are_warned_of)
{
    need_perf();
    assert_contains(warning_of(count_with("perf:page-faults toil team:1 calls:1:rows go:10:rows"),
                               "late-threads"),
                    "phase \"rows\"");
    const char *const sound[] = {
        "perf:page-faults toil team:1 go:10:rows:too",
        "perf:page-faults --counter-threads own toil team:1 calls:1:rows go:10:rows",
        "perf:page-faults toil team:1 pass:B:warmup calls:1:rows go:10:rows passed",
        "perf:page-faults toil team:1 pass:B calls:1:rows passed pass:B go:10:rows passed"};
    for (size_t i = 0; i < sizeof sound / sizeof *sound; i++)
        assert_int_equal(count_warnings(count_with(sound[i]), "late-threads"), 0);
}
