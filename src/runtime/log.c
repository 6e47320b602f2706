#include "runtime/log.h"

#include "base/file.h"
#include "record/log_line.h"
#include "runtime/dictionary.h"
#include "runtime/digest.h"
#include "runtime/parameter.h"
#include "runtime/settings.h"
#include "runtime/warning.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

static bool is_on;
static struct lw_log_writer writer;
static struct lw_intern paths;
static struct lw_buffer scratch;
static LW_ARRAY(struct lw_log_figure) figures;

void lw_log_start(void)
{
    const char *format = lw_setting("LAPWING_LOG");
    struct lw_error error;
    is_on = lw_span_is(lw_span(format), "dfatool");
    if (format && !is_on)
        lw_setting_refuse("LAPWING_LOG", "the only format is dfatool");
    if (is_on && !lw_log_writer_init(&writer, lw_setting("LAPWING_LOG_UNITS"), &error))
        lw_setting_refuse("LAPWING_LOG_UNITS", error.message);
}

bool lw_log_is_on(void)
{
    return is_on;
}

static int compare_rows(const void *a, const void *b)
{
    const struct lw_digest_row *x = &lw_digest.rows.items[*(const uint32_t *)a];
    const struct lw_digest_row *y = &lw_digest.rows.items[*(const uint32_t *)b];
    if (x->case_id != y->case_id)
        return LW_COMPARE(x->case_id, y->case_id);
    return x->phase != y->phase ? LW_COMPARE(x->phase, y->phase) : LW_COMPARE(x->metric, y->metric);
}

static bool add_figure(const struct lw_digest_row *row)
{
    lw_buffer_clear(&scratch);
    lw_dictionary_add_path(row->phase, &scratch);
    const uint32_t path = lw_intern(&paths, lw_buffer_span(&scratch));
    if (scratch.failed || path == LW_NO_ID)
        return false;
    const struct lw_metric_entry metric = lw_dictionary_metric(row->metric);
    const struct lw_log_figure figure = {lw_intern_key(&paths, path), metric.name, metric.unit,
                                         row->missing ? NAN : lw_digest_latest(row)};
    return lw_array_push(&figures, figure);
}

/* After the program's own output, and in one write, so that ranks' lines do not mix. */
static void write_line(void)
{
    /* A thread that has locked the stream may be waiting for our lock. */
    if (ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
    if (!lw_file_write(STDOUT_FILENO, lw_buffer_span(&writer.line)))
        LW_WARN("lost-log-line", "cannot write a log line to standard output: %s", strerror(errno));
}

static void print_line(struct lw_span name, struct lw_span parameters, uint32_t flags,
                       const uint32_t *rows, size_t count)
{
    lw_log_begin(&writer, name);
    struct lw_span key;
    struct lw_value value;
    while (lw_parameters_next(&parameters, &key, &value))
        lw_log_add_parameter(&writer, key, value);
    figures.count = 0;
    for (size_t i = 0; i < count; i++) {
        flags |= lw_digest.rows.items[rows[i]].flags;
        writer.line.failed |= !add_figure(&lw_digest.rows.items[rows[i]]);
    }
    if (lw_log_end(&writer, flags, figures.items, figures.count))
        write_line();
    if (writer.line.failed)
        lw_warn_of_memory();
}

void lw_log_repetition(const struct lw_name *benchmark)
{
    if (!is_on)
        return;
    struct lw_buffer parameters = {0};
    lw_parameters_put(&parameters);
    lw_array_sort(&lw_digest.open_rows, compare_rows);
    if (parameters.failed)
        lw_warn_of_memory();
    else
        print_line(lw_name_span(benchmark), lw_buffer_span(&parameters), 0,
                   lw_digest.open_rows.items, lw_digest.open_rows.count);
    lw_buffer_free(&parameters);
}

void lw_log_finish(void)
{
    const size_t count = lw_digest.rows.count;
    uint32_t *rows = is_on && !lw_digest.has_repetitions ? lw_allocate(count, sizeof *rows) : NULL;
    if (!rows)
        return;
    for (uint32_t i = 0; i < count; i++)
        rows[i] = i;
    qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint32_t case_id = lw_digest.rows.items[rows[first]].case_id;
        while (end < count && lw_digest.rows.items[rows[end]].case_id == case_id)
            end++;
        const struct lw_digest_case *shown = &lw_digest.cases.items[case_id];
        print_line(lw_span(LW_LOG_LAUNCH_NAME), shown->parameters,
                   shown->failed ? LW_FLAG_FAILED : 0, rows + first, end - first);
    }
    free(rows);
}
