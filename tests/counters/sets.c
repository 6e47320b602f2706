/* The public counter sets, on a source whose every value the test decides. */
#include "help.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

/* Like an I/O unit that cannot be reset while it runs. */
static struct {
    uint64_t value;
    bool runs;
    int read_error, start_error;
    char calls[64];
} unit;

static void note(const char *letter)
{
    strncat(unit.calls, letter, sizeof unit.calls - strlen(unit.calls) - 1);
}

static int read_unit(void *context, uint64_t *raw)
{
    (void)context;
    errno = EDOM;
    *raw = __atomic_load_n(&unit.value, __ATOMIC_RELAXED);
    return unit.read_error;
}

static int start_unit(void *context)
{
    (void)context;
    note("+");
    unit.runs = unit.start_error == 0;
    return unit.start_error;
}

static int stop_unit(void *context)
{
    (void)context;
    note("-");
    unit.runs = false;
    return 0;
}

static int reset_unit(void *context)
{
    (void)context;
    note("0");
    unit.value = 0;
    return unit.runs ? -EBUSY : 0;
}

static struct lw_counter_source describe(const struct lw_counter_info *info)
{
    return (struct lw_counter_source){sizeof(struct lw_counter_source),
                                      "unit",
                                      info,
                                      1,
                                      .read = read_unit,
                                      .start = start_unit,
                                      .stop = stop_unit,
                                      .reset = reset_unit};
}

static void register_unit(struct lw_counter_info info)
{
    info.size = sizeof info;
    info.name = "n";
    const struct lw_counter_source source = describe(&info);
    assert_int_equal(lw_counters_register(&source), 0);
}

static struct lw_counters *start_unit_set(struct lw_counter_info info)
{
    register_unit(info);
    return start_set("user:unit");
}

static double value_of(struct lw_counters *set)
{
    return count_of(set, "user:unit:n").value;
}

TEST(a_read_gives_the_total_since_the_start)
{
    struct lw_counters *set = start_unit_set((struct lw_counter_info){0});
    unit.value += 5;
    assert_real(value_of(set), 5);
    unit.value += 7;
    assert_real(value_of(set), 12);
}

TEST(accumulate_adds_and_then_resets)
{
    struct lw_counters *set = start_unit_set((struct lw_counter_info){0});
    struct lw_count sum = {.value = 100};
    unit.value += 5;
    assert_int_equal(lw_counters_accumulate(set, &sum, 1), 0);
    unit.value += 7;
    assert_real(value_of(set), 7);
    assert_int_equal(lw_counters_accumulate(set, &sum, 1), 0);
    assert_real(sum.value, 112);
    assert_real(value_of(set), 0);
}

TEST(a_gauge_accumulates_to_its_mean_over_all_spans)
{
    struct lw_counters *set = start_unit_set(
        (struct lw_counter_info){.kind = LW_COUNTER_GAUGE, .poll_ns = 3600000000000});
    struct lw_count mean = {0};
    unit.value = 10;
    assert_int_equal(lw_counters_accumulate(set, &mean, 1), 0);
    assert_real(mean.value, 10);
    unit.value = 30;
    assert_int_equal(lw_counters_stop(set, NULL, 0), 0);
    assert_int_equal(lw_counters_accumulate(set, &mean, 1), 0);
    const double of_both = mean.value;
    assert_true(of_both > 10 && of_both < 30);
    assert_int_equal(lw_counters_accumulate(set, &mean, 1), 0);
    assert_real(mean.value, of_both);
}

TEST(spans_that_see_no_update_do_not_spoil_an_accumulated_count)
{
    struct lw_counters *set = start_unit_set((struct lw_counter_info){.update_ns = 3600000000000});
    struct lw_count sum = {0};
    assert_int_equal(lw_counters_accumulate(set, &sum, 1), 0);
    assert_non_null(sum.missing);
    unit.value += 30;
    assert_int_equal(lw_counters_accumulate(set, &sum, 1), 0);
    assert_int_equal(lw_counters_accumulate(set, &sum, 1), 0);
    assert_null(sum.missing);
    assert_real(sum.value, 30);
    assert_int_equal(sum.flags, LW_COUNT_BELOW_RESOLUTION);
    unit.read_error = -EIO;
    assert_int_equal(lw_counters_accumulate(set, &sum, 1), -EIO);
    unit.read_error = 0;
    unit.value += 1;
    lw_counters_accumulate(set, &sum, 1);
    unit.value += 1;
    lw_counters_accumulate(set, &sum, 1);
    assert_contains(sum.missing, "read failed");
}

static void *start_elsewhere(void *set)
{
    lw_counters_start(set);
    return NULL;
}

TEST(a_threads_time_is_missing_if_another_thread_began_the_span)
{
    struct lw_counters *set = start_set("cpu:thread_time,cpu:time");
    lw_counters_stop(set, NULL, 0);
    pthread_t thread;
    pthread_create(&thread, NULL, start_elsewhere, set);
    pthread_join(thread, NULL);
    assert_true(isnan(count_of(set, "cpu:thread_time").value));
    assert_null(count_of(set, "cpu:time").missing);
    lw_counters_reset(set);
    assert_null(count_of(set, "cpu:thread_time").missing);
}

TEST(a_stopped_set_repeats_its_values_until_reset_or_start)
{
    struct lw_counters *set = start_unit_set((struct lw_counter_info){0});
    struct lw_count final;
    unit.value += 9;
    assert_int_equal(lw_counters_stop(set, &final, 1), 0);
    unit.value += 100;
    assert_real(final.value, 9);
    assert_real(value_of(set), 9);
    assert_int_equal(lw_counters_reset(set), 0);
    assert_real(value_of(set), 0);
    assert_int_equal(lw_counters_start(set), 0);
    unit.value += 3;
    assert_real(value_of(set), 3);
}

TEST(a_reset_while_running_is_stop_reset_start)
{
    struct lw_counters *set = start_unit_set((struct lw_counter_info){0});
    unit.value += 50;
    unit.calls[0] = '\0';
    assert_int_equal(lw_counters_reset(set), 0);
    assert_string_equal(unit.calls, "-0+");
    unit.value += 4;
    assert_real(value_of(set), 4);
}

TEST(a_reset_leaves_another_running_set_alone)
{
    struct lw_counters *first = start_unit_set((struct lw_counter_info){0});
    struct lw_counters *second = start_set("user:unit");
    unit.value += 50;
    assert_int_equal(lw_counters_reset(second), 0);
    unit.value += 4;
    assert_real(value_of(first), 54);
    assert_real(value_of(second), 4);
}

TEST(each_misuse_of_a_set_has_its_own_error)
{
    struct lw_counters *set = lw_counters_create(NULL);
    struct lw_count counts[2];
    assert_int_equal(lw_counters_add(set, "cpu:time,cpu:tme"), -ENOENT);
    assert_contains(lw_counters_error(set), "did you mean cpu:time?");
    assert_int_equal(lw_counters_size(set), 0);
    assert_int_equal(lw_counters_add(set, NULL), -ENOENT);
    assert_int_equal(lw_counters_add(set, "cpu:time, cpu:minor_faults,cpu:time"), 0);
    assert_int_equal(lw_counters_size(set), 2);
    assert_int_equal(lw_counters_read(set, counts, 2), -ENODATA);
    assert_int_equal(lw_counters_stop(set, counts, 2), -ESRCH);
    assert_int_equal(lw_counters_start(set), 0);
    assert_int_equal(lw_counters_start(set), -EALREADY);
    assert_int_equal(lw_counters_add(set, "io"), -EBUSY);
    assert_int_equal(lw_counters_read(set, counts, 1), -ERANGE);
    assert_int_equal(lw_counters_start(NULL), -EINVAL);
    lw_counters_destroy(set);
    assert_null(lw_counters_create(
        &(struct lw_counters_options){sizeof(struct lw_counters_options), 1 << 20}));
}

TEST(an_error_names_the_source_and_the_call)
{
    register_unit((struct lw_counter_info){0});
    struct lw_counters *set = start_set("user:unit,cpu:time");
    struct lw_count counts[2];
    unit.read_error = -EIO;
    errno = EAGAIN;
    assert_int_equal(lw_counters_stop(set, counts, 2), -EIO);
    assert_int_equal(errno, EAGAIN);
    assert_contains(lw_counters_error(set), "user:unit: read failed");
    assert_true(isnan(counts[0].value));
    assert_null(counts[1].missing);
    unit.start_error = -EPERM;
    assert_int_equal(lw_counters_start(set), -EPERM);
    assert_contains(lw_counters_error(set), "user:unit: start failed");
}

TEST(a_bad_source_is_not_registered)
{
    const struct lw_counter_info info = {sizeof info, .name = "n"},
                                 odd = {sizeof odd, .name = "a:b"};
    struct lw_counter_source source = describe(&odd);
    assert_int_equal(lw_counters_register(&source), -EINVAL);
    source = describe(&info);
    assert_int_equal(lw_counters_register(&source), 0);
    assert_int_equal(lw_counters_register(&source), -EEXIST);
    assert_int_equal(lw_counters_register(NULL), -EINVAL);
}

TEST(a_source_of_ones_own_gets_wraps_and_units)
{
    struct lw_counters *set =
        start_unit_set((struct lw_counter_info){.wrap = 1000, .per_unit = 10});
    unit.value = 900;
    assert_real(value_of(set), 90);
    unit.value = 50;
    assert_real(value_of(set), 105);
}

TEST(a_counter_at_its_ceiling_is_flagged)
{
    struct lw_counters *set = start_unit_set((struct lw_counter_info){.ceiling = 255});
    unit.value = 255;
    assert_int_equal(count_of(set, "user:unit:n").flags, LW_COUNT_SATURATED);
}

TEST(a_counter_that_goes_back_is_missing)
{
    struct lw_counters *set = start_unit_set((struct lw_counter_info){0});
    unit.value = 900;
    assert_real(value_of(set), 900);
    unit.value = 50;
    assert_contains(count_of(set, "user:unit:n").missing, "went back");
}

TEST(a_count_keeps_all_64_bits)
{
    struct lw_counters *set = start_unit_set((struct lw_counter_info){0});
    unit.value = UINT64_C(9007199254740993);
    assert_true(count_of(set, "user:unit:n").raw == UINT64_C(9007199254740993));
}

TEST(a_set_reads_what_is_absent_as_missing)
{
    plant("empty", "");
    struct lw_counters *set = start_set("energy:package-0,net:mlx5_0/1:tx_bytes,cpu:time");
    assert_contains(count_of(set, "energy:package-0").missing, "no RAPL zone");
    assert_true(isnan(count_of(set, "net:mlx5_0/1:tx_bytes").value));
    assert_null(count_of(set, "cpu:time").missing);
}

TEST(a_forked_child_gets_a_set_that_has_not_run)
{
    struct lw_counters *set = start_set("cpu:time,memory:peak_rss");
    struct lw_count counts[2];
    if (fork() == 0)
        _exit(lw_counters_read(set, counts, 2) != -ENODATA || lw_counters_start(set) != 0 ||
              lw_counters_stop(set, counts, 2) != 0 || counts[1].missing);
    int status;
    wait(&status);
    assert_int_equal(status, 0);
    assert_null(count_of(set, "cpu:time").missing);
}

TEST(phases_read_a_source_that_the_program_registers)
{
    write_file("own.c",
               "#include <lapwing/counters.h>\n"
               "static uint64_t hits;\n"
               "static int get(void *c, uint64_t *raw) { (void)c; *raw = hits; return 0; }\n"
               "int main(void) {\n"
               "  struct lw_counter_info info = {sizeof info, \"hits\"};\n"
               "  struct lw_counter_source s = {sizeof s, \"cache\", &info, 1, .read = get};\n"
               "  lw_counters_register(&s);\n"
               "  LW_BEGIN(\"a\"); hits += 42; LW_END(\"a\");\n"
               "}\n");
    need_plain_build("a program is compiled against the library");
    shell_ok(TEST_CC " own.c -o own -I" TEST_SOURCE_DIR "/include -L" TEST_BUILD_DIR
                     "/lib -llapwing -Wl,-rpath," TEST_BUILD_DIR "/lib");
    const json_t *report = count_with("user:cache:hits ./own");
    assert_real(total_of(report, "a", "user:cache:hits"), 42);
    assert_int_equal(json_array_size(rows_of(report, "", "user:cache:hits")), 0);
}
