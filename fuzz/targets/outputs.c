/* What follows reading: whatever a reader lets into the table, every output must take. */
#include "fuzz.h"

#include "analysis/counter_cost.h"
#include "base/text.h"
#include "output/comparison.h"
#include "output/exports/export.h"
#include "output/exports/trace.h"
#include "output/report.h"

#include <jansson.h>

bool fuzz_skips_outputs;

struct capture {
    FILE *stream;
    char *bytes;
    size_t size;
};

static FILE *begin(struct capture *capture)
{
    return capture->stream = open_memstream(&capture->bytes, &capture->size);
}

/* `check` may be NULL. */
static void end(struct capture *capture, void (*check)(struct lw_span))
{
    fclose(capture->stream);
    if (check)
        check((struct lw_span){capture->bytes, capture->size});
    free(capture->bytes);
}

static void check_json(struct lw_span text)
{
    json_error_t error;
    json_t *value =
        json_loadb(text.data, text.size, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
    /* Jansson alone has this objection. */
    fuzz_require(value || json_error_code(&error) == json_error_null_byte_in_key,
                 "JSON output is strict JSON");
    json_decref(value);
}

static void check_utf8(struct lw_span text)
{
    fuzz_require(lw_utf8_is_valid(text), "text for people is UTF-8");
}

static void check_printable(struct lw_span text)
{
    check_utf8(text);
    for (size_t i = 0; i < text.size; i++)
        fuzz_require((uint8_t)text.data[i] >= ' ' || text.data[i] == '\n',
                     "text for a terminal has no control characters");
}

static void check_ids(const struct lw_table *table)
{
    LW_EACH(pass, &table->repetitions)
        fuzz_require(pass->launch < table->launches.count &&
                         pass->case_id < lw_intern_count(&table->cases),
                     "a repetition has a launch and a case");
    LW_EACH(sample, &table->samples) {
        fuzz_require(sample->repetition < table->repetitions.count &&
                         sample->phase < lw_intern_count(&table->phases) &&
                         sample->metric < lw_intern_count(&table->metrics) &&
                         sample->location < lw_intern_count(&table->locations) &&
                         sample->detail < table->details.count,
                     "a sample's ids are in the table");
        const struct lw_detail *detail = lw_table_detail(table, sample->detail);
        fuzz_require(detail->buckets == 0 ||
                         (size_t)detail->first_bucket + detail->buckets <= table->buckets.count,
                     "a sample's buckets are in the table");
    }
}

static void report(struct lw_table *table, const struct lw_selection *selection, uint32_t by)
{
    struct lw_figures figures;
    struct lw_mpi_profiles mpi = {0};
    lw_figures_find(&figures, table, selection, by);
    lw_counter_cost_warn(&figures, table);
    lw_mpi_profiles_find(&mpi, table, selection);
    const struct lw_report shown = {.table = table,
                                    .figures = &figures,
                                    .with_provenance = by != 0,
                                    .mpi = &mpi,
                                    .selection = selection};
    struct capture capture;
    lw_report_write_text(&shown, begin(&capture));
    end(&capture, check_printable);
    lw_report_write_json(&shown, begin(&capture));
    end(&capture, by == 0 ? check_json : NULL);
    /* The page fits models, which is slow. */
    if (by == 0 && table->samples.count % 3 == 0) {
        lw_report_write_html(&shown, begin(&capture));
        end(&capture, check_utf8);
    }
    lw_mpi_profiles_free(&mpi);
    lw_figures_free(&figures);
}

static bool write_dfatool(const struct lw_export *export, FILE *out, struct lw_error *error)
{
    return lw_dfatool_write(export->table, export->selection, &export->dfatool, out, error);
}

static void export(struct lw_table *table, const struct lw_selection *selection)
{
    static const struct {
        bool (*write)(const struct lw_export *, FILE *, struct lw_error *);
        void (*check)(struct lw_span);
        size_t every; /* SQLite is slow to start, so only some tables go there */
    } formats[] = {{lw_csv_write, NULL, 1},         {write_dfatool, NULL, 1},
                   {lw_extrap_write_text, NULL, 1}, {lw_extrap_write_json, check_json, 1},
                   {lw_bgqncl_write, NULL, 1},      {lw_sqlite_write, NULL, 5}};
    const struct lw_export all = {.table = table, .selection = selection, .with_failed = true};
    for (size_t i = 0; i < LW_COUNT_OF(formats); i++) {
        if (table->samples.count % formats[i].every != 0)
            continue;
        struct capture capture;
        struct lw_error error = {""};
        const bool written = formats[i].write(&all, begin(&capture), &error);
        fuzz_require(written || error.message[0], "an export that fails says why");
        end(&capture, written ? formats[i].check : NULL);
    }
}

static void compare(struct lw_table *table, const struct lw_selection *selection)
{
    if (lw_intern_count(&table->parameter_names) == 0)
        return;
    const struct lw_compare_options question = {
        .division.across = lw_table_parameter_name(table, 0), .threshold = 0.05};
    struct lw_comparison comparison = {0};
    struct lw_error error;
    if (lw_compare(&comparison, table, selection, &question, &error)) {
        const struct lw_compared compared = {.table = table, .comparison = &comparison};
        struct capture capture;
        lw_comparison_write_text(&compared, begin(&capture));
        end(&capture, check_printable);
        lw_comparison_write_markdown(&compared, begin(&capture));
        end(&capture, check_printable);
        lw_comparison_write_json(&compared, begin(&capture));
        end(&capture, check_json);
    }
    lw_comparison_free(&comparison);
}

static void report_merged(struct lw_table *table, const struct lw_selection *selection)
{
    report(table, selection, 0);
}

static void report_cores(struct lw_table *table, const struct lw_selection *selection)
{
    report(table, selection, 1U << LW_AXIS_DEVICE | 1U << LW_AXIS_CORE);
}

void fuzz_show(struct lw_table *table)
{
    static void (*const steps[])(struct lw_table *, const struct lw_selection *) = {
        export, report_merged, report_cores, compare};
    check_ids(table);
    /* A step may add to the table, and a selection is of the table as it was. */
    for (size_t i = 0; i < LW_COUNT_OF(steps) && !fuzz_skips_outputs; i++) {
        struct lw_selection selection = {0};
        struct lw_error error;
        if (lw_filter_select(&(struct lw_filter){0}, table, &selection, &error))
            steps[i](table, &selection);
        lw_selection_free(&selection);
    }
}

void fuzz_trace(struct lw_table *table)
{
    check_ids(table);
    struct lw_selection selection = {0};
    struct lw_error error;
    if (lw_filter_select(&(struct lw_filter){.with_warmup = true}, table, &selection, &error)) {
        struct capture capture;
        const struct lw_export all = {.table = table, .selection = &selection};
        const bool written = lw_trace_write(&all, begin(&capture), &error);
        end(&capture, written ? check_json : NULL);
    }
    lw_selection_free(&selection);
}
