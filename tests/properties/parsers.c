/* The targets of fuzz/ on their seeds, and on changes of those that are the same in every run. */
#include "support/test.h"

#include "base/hash.h"
#include "fuzz.h"

static uint64_t state;

static size_t below(size_t limit)
{
    state = lw_hash_mix(state, 1);
    return (size_t)(state >> 8) % LW_MAX(limit, 1);
}

static void splice(struct lw_buffer *bytes, size_t at, size_t removed, struct lw_span added)
{
    const struct lw_span old = lw_buffer_span(bytes);
    struct lw_buffer changed = {0};
    lw_buffer_add(&changed, (struct lw_span){old.data, at});
    lw_buffer_add(&changed, added);
    lw_buffer_add(&changed, lw_span_after(old, LW_MIN(at + removed, old.size)));
    lw_buffer_free(bytes);
    *bytes = changed;
}

static void change(struct lw_buffer *bytes, struct lw_span donor)
{
    static const char *const words[] = {"\n",
                                        "\"",
                                        ",",
                                        "-",
                                        "0",
                                        "1e308",
                                        "nan",
                                        "{",
                                        "\x1b",
                                        "\xff",
                                        "18446744073709551616",
                                        "\xff\xff\xff\xff\x0f"};
    const size_t at = below(bytes->size), from = below(donor.size), kind = below(8);
    const struct lw_span word = lw_span(words[below(LW_COUNT_OF(words))]);
    const size_t length = below(40);
    if (kind < 3 && bytes->size > 0)
        bytes->data[at] = (char)(bytes->data[at] ^ 1 << below(8));
    else if (kind < 5)
        splice(bytes, at, kind == 3 ? word.size : 0, word);
    else if (kind == 5)
        splice(bytes, at, length, lw_span(""));
    else if (kind == 6)
        splice(bytes, at, 0,
               (struct lw_span){donor.data + from, LW_MIN(length, donor.size - from)});
    else
        splice(bytes, at, bytes->size, lw_span(""));
}

/* A target aborts on what does not hold. The copy has no room to spare, so ASan sees overruns. */
static void drive(const char *name, uint32_t changes)
{
    const struct fuzz_target *target = fuzz_find(name);
    assert_non_null(target);
    struct lw_intern seeds = {0};
    fuzz_gather(target, &seeds);
    const uint32_t count = lw_intern_count(&seeds);
    struct lw_buffer bytes = {0};
    for (uint32_t i = 0; i < count + changes; i++) {
        lw_buffer_clear(&bytes);
        lw_buffer_add(&bytes, lw_intern_key(&seeds, i % count));
        for (size_t steps = i < count ? 0 : 1 + below(3); steps > 0; steps--)
            change(&bytes, lw_intern_key(&seeds, (uint32_t)below(count)));
        char *copy = memcpy(lw_allocate(bytes.size, 1), lw_buffer_text(&bytes), bytes.size);
        target->run((struct lw_span){copy, bytes.size});
        free(copy);
    }
    lw_buffer_free(&bytes);
    lw_intern_free(&seeds);
}

TEST(changed_records_are_read_or_refused)
{
    drive("records", 100);
    drive("entries", 400);
}

TEST(a_sweep_resumes_from_a_changed_study)
{
    drive("history", 300);
}

TEST(a_changed_timeline_is_traced_or_refused)
{
    drive("timeline", 500);
}

TEST(a_changed_segment_is_salvaged_or_refused)
{
    drive("segment", 400);
}

TEST(changed_device_tables_are_collected_or_set_aside)
{
    drive("device", 2000);
}

TEST(changed_logs_are_read_or_refused)
{
    drive("log", 400);
    drive("packed", 100);
}

TEST(changed_tables_are_read_or_refused)
{
    drive("csv", 500);
    drive("sqlite", 100);
}

TEST(changed_results_of_other_tools_are_read_or_refused)
{
    drive("json", 400);
    drive("extrap", 150);
    drive("prim", 150);
}

TEST(a_changed_dpu_program_is_loaded_or_refused)
{
    drive("image", 2000);
}

TEST(changed_formulas_read_back_or_are_refused)
{
    drive("formula", 300);
}

TEST(changed_grids_templates_and_filters_are_taken_or_refused)
{
    drive("sweep", 500);
    drive("filter", 1000);
}

TEST(changed_lists_of_settings_are_taken_or_refused)
{
    drive("settings", 1000);
}

TEST(changed_counter_names_and_kernel_files_are_taken_or_refused)
{
    drive("counters", 100);
    drive("kernel", 300);
}

TEST(changed_numbers_are_what_libc_reads)
{
    drive("number", 2000);
}
