#include "launch/checkup.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/order.h"
#include "base/quantity.h"
#include "counters/catalog.h"
#include "counters/keep.h"
#include "counters/meter.h"
#include "counters/perf/event.h"
#include "counters/sysfs.h"

#define CPUS "/sys/devices/system/cpu"
#define NOISY_SHARE 0.05
#define SLOW_CLOCK_NS 100

enum {
    NOISE_PASSES = 300,
    STEPS_PER_PASS = 1000000 /* about a millisecond */
};

static struct lw_diagnosis fine(const char *text)
{
    return (struct lw_diagnosis){.text = text};
}

static struct lw_diagnosis flaw(const char *text, const char *cure)
{
    return (struct lw_diagnosis){.text = text, .cure = cure};
}

static const char *setting(const char *folder, const char *name)
{
    return lw_sysfs_text(lw_sysfs_path(folder), name);
}

static bool setting_is(const char *folder, const char *name, const char *value)
{
    return lw_span_is(lw_span(setting(folder, name)), value);
}

static struct lw_diagnosis check_clock(void)
{
    struct lw_clock clock;
    struct lw_error error;
    if (!lw_clock_choose(&clock, getenv("LAPWING_CLOCK"), &error))
        return flaw(lw_keep("LAPWING_CLOCK: %s", error.message), "unset LAPWING_CLOCK");
    const char *source =
        setting("/sys/devices/system/clocksource/clocksource0", "current_clocksource");
    const double cost_ns = lw_clock_cost_ns(&clock);
    const char *text =
        lw_keep("%s, %s a read; the kernel uses %s", clock.name,
                lw_format_quantity(cost_ns / 1e9, "s").text, source ? source : "an unknown source");
    const bool is_slow_source = source && (!strcmp(source, "hpet") || !strcmp(source, "acpi_pm") ||
                                           !strcmp(source, "jiffies"));
    if (cost_ns > SLOW_CLOCK_NS || is_slow_source)
        return flaw(text, "keep phases above 100 µs; `dmesg | grep -i clocksource` says why there "
                          "is no quicker clock");
    return fine(text);
}

/* Gives false if the machine does not list such a counter. */
static bool try_counter(const char *name, struct lw_meter_verdict *trial)
{
    struct lw_counter_list list = {0};
    struct lw_error error;
    const bool is_listed = lw_catalog_select(lw_span(name), &list, &error) && !list.items->absent;
    *trial = is_listed ? lw_meter_try(list.items) : (struct lw_meter_verdict){0};
    lw_array_free(&list);
    return is_listed;
}

static struct lw_diagnosis check_perf_permission(void)
{
    struct lw_meter_verdict trial;
    try_counter("perf:page-faults", &trial);
    const char *level = setting("/proc/sys/kernel", "perf_event_paranoid");
    level = level ? level : "unknown";
    if (trial.missing)
        return flaw(
            lw_keep("perf events cannot be opened; kernel.perf_event_paranoid is %s", level),
            "sudo sysctl kernel.perf_event_paranoid=1; a container also needs --cap-add PERFMON");
    if (trial.caveat)
        return flaw(
            lw_keep("perf events leave out the kernel's work; kernel.perf_event_paranoid is %s",
                    level),
            "sudo sysctl kernel.perf_event_paranoid=1; cpu:context_switches needs no permission");
    return fine(lw_keep("perf events are allowed; kernel.perf_event_paranoid is %s", level));
}

static struct lw_diagnosis check_hardware_events(void)
{
    struct lw_meter_verdict trial;
    try_counter("perf:cycles", &trial);
    if (trial.missing)
        return flaw(lw_keep("perf:cycles: %s", trial.missing),
                    "in a virtual machine, turn on its virtual PMU; callgrind counts instructions "
                    "anywhere");
    if (setting_is("/proc/sys/kernel", "nmi_watchdog", "1"))
        return flaw("the NMI watchdog holds one hardware counter",
                    "sudo sysctl kernel.nmi_watchdog=0");
    return fine("they can be counted");
}

static struct lw_diagnosis check_energy_permission(void)
{
    struct lw_meter_verdict trial;
    const bool is_there = try_counter("energy:package-0", &trial);
    if (trial.missing)
        return flaw("RAPL energy cannot be read",
                    "sudo chmod a+r /sys/class/powercap/intel-rapl:*/energy_uj, if all users here "
                    "are trusted");
    return fine(is_there ? "RAPL energy can be read"
                         : "this machine has no RAPL; see `lapwing list energy`");
}

static struct lw_diagnosis check_processors(void)
{
    uint64_t count = 0;
    struct lw_span online = lw_span(setting(CPUS, "online"));
    for (uint64_t first, last; lw_next_range(&online, &first, &last);)
        count += last - first + 1;
    if (count == 0)
        return fine("the kernel does not list them");
    const char *text =
        lw_keep("%s online (%s)", lw_format_count(count).text, setting(CPUS, "online"));
    const size_t types = lw_perf_core_types().count;
    if (types > 1)
        return flaw(
            lw_keep("%s, of %zu core types that differ in speed", text, types),
            "keep to one type with taskset; /sys/bus/event_source/devices/*/cpus lists them");
    return fine(text);
}

static struct lw_diagnosis check_governor(void)
{
    size_t seen = 0, varying = 0;
    const char *example = NULL;
    struct lw_file_names processors = lw_sysfs_folder(lw_sysfs_path(CPUS), "cpu[0-9]*");
    LW_EACH(processor, &processors) {
        const char *governor = setting(lw_keep(CPUS "/%s/cpufreq", *processor), "scaling_governor");
        seen += governor != NULL;
        if (governor && strcmp(governor, "performance") != 0 && strcmp(governor, "userspace") != 0)
            example = governor, varying++;
    }
    lw_array_free(&processors);
    if (varying > 0)
        return flaw(lw_keep("%s on %zu of %zu processors, so their speed follows the load", example,
                            varying, seen),
                    "sudo cpupower frequency-set -g performance");
    return fine(seen > 0 ? "a fixed speed on all processors"
                         : "the kernel does not control the frequency here");
}

static struct lw_diagnosis check_turbo(void)
{
    static const char text[] = "it is on, so speed depends on temperature and on other cores";
    if (setting_is(CPUS "/intel_pstate", "no_turbo", "0"))
        return flaw(text, "echo 1 | sudo tee " CPUS "/intel_pstate/no_turbo");
    if (setting_is(CPUS "/cpufreq", "boost", "1"))
        return flaw(text, "echo 0 | sudo tee " CPUS "/cpufreq/boost");
    return fine("it is off, or the kernel does not control it");
}

static struct lw_diagnosis check_load(void)
{
    struct lw_span words = lw_span(setting("/proc", "loadavg"));
    double load;
    if (!lw_parse_real(lw_span_take_word(&words), &load))
        return fine("the kernel does not give it");
    const char *text =
        lw_keep("%s tasks wanted a processor over the last minute", lw_format_fixed(load, 2).text);
    return load >= 1
               ? flaw(text,
                      "stop other work (`top` shows it), or ask the batch system for a whole node")
               : fine(text);
}

/* The same short work over and over: whatever makes some passes slower would do so to a phase. */
static struct lw_diagnosis check_noise(void)
{
    double passes_ns[NOISE_PASSES], sum_ns = 0;
    for (size_t pass = 0; pass < NOISE_PASSES; pass++) {
        const uint64_t start_ns = lw_monotonic_ns();
        uint64_t state = pass;
        for (int step = 0; step < STEPS_PER_PASS; step++) {
            state = state * state + 1;
            __asm__ volatile("" : "+r"(state));
        }
        sum_ns += passes_ns[pass] = (double)(lw_monotonic_ns() - start_ns);
    }
    lw_sort_reals(passes_ns, NOISE_PASSES);
    const double excess = sum_ns / NOISE_PASSES / passes_ns[0] - 1;
    const char *text =
        lw_keep("fixed work of %s takes %s longer on average, and %s at worst",
                lw_format_quantity(passes_ns[0] / 1e9, "s").text, lw_format_percent(excess).text,
                lw_format_percent(passes_ns[NOISE_PASSES - 1] / passes_ns[0] - 1).text);
    return excess > NOISY_SHARE
               ? flaw(text, "pin the program to an idle core with taskset, and use --reps auto")
               : fine(text);
}

void lw_checkup(struct lw_diagnoses *diagnoses)
{
    static const struct {
        const char *name;
        struct lw_diagnosis (*check)(void);
    } checks[] = {{"clock", check_clock},
                  {"perf permissions", check_perf_permission},
                  {"hardware events", check_hardware_events},
                  {"energy permissions", check_energy_permission},
                  {"processors", check_processors},
                  {"governor", check_governor},
                  {"turbo", check_turbo},
                  {"load", check_load},
                  {"noise", check_noise}};
    for (size_t i = 0; i < LW_COUNT_OF(checks); i++) {
        struct lw_diagnosis finding = checks[i].check();
        finding.check = checks[i].name;
        (void)lw_array_push(diagnoses, finding);
    }
}
