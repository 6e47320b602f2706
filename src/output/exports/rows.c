#include "output/exports/rows.h"

#include "base/number.h"

#include <math.h>

static const struct lw_value unset = {.type = LW_VALUE_UNSET};

/* By name id, a bit for each type that the parameter has in an exported case. */
static uint32_t *find_parameter_types(const struct lw_export *export)
{
    const struct lw_table *table = export->table;
    uint32_t *types = lw_allocate(lw_intern_count(&table->parameter_names), sizeof *types);
    for (uint32_t id = 0; id < lw_intern_count(&table->cases); id++) {
        size_t count;
        const struct lw_parameter *parameters = lw_table_case_parameters(table, id, &count);
        for (size_t i = 0; i < count && export->selection->cases[id]; i++)
            types[parameters[i].name] |= 1U << parameters[i].type;
    }
    return types;
}

static void add_parameter_columns(struct lw_rows *rows)
{
    const struct lw_table *table = rows->export->table;
    const uint32_t count = lw_intern_count(&table->parameter_names);
    uint32_t *types = find_parameter_types(rows->export);
    rows->column_of_parameter = lw_allocate(count, sizeof *rows->column_of_parameter);
    for (uint32_t id = 0; id < count; id++) {
        if (types[id] == 0)
            continue;
        struct lw_rows_column column = {lw_table_parameter_name(table, id), true, LW_VALUE_UNSET};
        if (__builtin_popcount(types[id]) == 1)
            column.type = (enum lw_value_type)__builtin_ctz(types[id]);
        rows->column_of_parameter[id] = (uint32_t)rows->columns.count;
        (void)lw_array_push(&rows->columns, column);
    }
    free(types);
}

static void name_launches(struct lw_rows *rows)
{
    const struct lw_table *table = rows->export->table;
    struct lw_buffer name = {0};
    for (uint32_t id = 0; id < table->launches.count; id++) {
        lw_buffer_clear(&name);
        lw_buffer_add_text(&name, lw_table_text(table, table->launches.items[id].name));
        while (lw_intern(&rows->launch_names, lw_buffer_span(&name)) != id)
            lw_buffer_printf(&name, " #%u", id + 1);
    }
    lw_buffer_free(&name);
}

static void describe_endings(struct lw_rows *rows)
{
    const struct lw_table *table = rows->export->table;
    rows->endings = lw_allocate(table->launches.count, sizeof *rows->endings);
    for (uint32_t id = 0; id < table->launches.count; id++) {
        for (int i = 0; i < LW_ENDING_FACTS && rows->endings[id].size == 0; i++) {
            const char *value = lw_table_fact(table, id, lw_ending_facts[i]);
            if (value)
                lw_buffer_printf(&rows->endings[id], "%s=%s", lw_ending_facts[i], value);
        }
    }
}

void lw_rows_begin(struct lw_rows *rows, const struct lw_export *export)
{
    *rows = (struct lw_rows){.export = export};
    for (int i = 0; i < LW_COLUMNS; i++) {
        if (i == LW_COLUMN_FLAGS)
            add_parameter_columns(rows);
        const struct lw_rows_column column = {lw_columns[i].name, false, lw_columns[i].type};
        (void)lw_array_push(&rows->columns, column);
    }
    rows->cells = lw_allocate(rows->columns.count, sizeof *rows->cells);
    name_launches(rows);
    describe_endings(rows);
}

struct lw_span lw_rows_launch_name(const struct lw_rows *rows, uint32_t launch)
{
    return lw_intern_key(&rows->launch_names, launch);
}

static void set(struct lw_rows *rows, enum lw_column column, struct lw_value value)
{
    rows->cells[column + (column >= LW_COLUMN_FLAGS ? rows->columns.count - LW_COLUMNS : 0)] =
        value;
}

static struct lw_value real(double number)
{
    return isfinite(number) ? lw_real_value(number) : unset;
}

static struct lw_value whole(long double number, struct lw_buffer *digits)
{
    if (number >= (long double)INT64_MIN && number <= (long double)INT64_MAX)
        return lw_integer_value((int64_t)number);
    lw_buffer_clear(digits);
    lw_buffer_add_text(digits, lw_format_amount(number).text);
    return lw_text_value(lw_buffer_span(digits));
}

static struct lw_value text(const struct lw_table *table, uint32_t id)
{
    return id == LW_NO_ID ? unset : lw_text_value(lw_intern_key(&table->texts, id));
}

static struct lw_value unless_empty(struct lw_value value)
{
    return value.text.size > 0 ? value : unset;
}

static struct lw_value place_number(uint32_t number)
{
    return number == LW_NO_ID ? unset : lw_integer_value(number);
}

static void set_identity(struct lw_rows *rows, const struct lw_sample *sample)
{
    const struct lw_table *table = rows->export->table;
    const struct lw_repetition *repetition = &table->repetitions.items[sample->repetition];
    const uint32_t benchmark = lw_table_case(table, repetition->case_id)->benchmark;
    set(rows, LW_COLUMN_BENCHMARK, text(table, benchmark));
    set(rows, LW_COLUMN_REPETITION,
        benchmark == LW_NO_ID ? unset : lw_integer_value(repetition->number));
    set(rows, LW_COLUMN_LAUNCH, lw_text_value(lw_rows_launch_name(rows, repetition->launch)));
    set(rows, LW_COLUMN_COMPLETE,
        lw_integer_value(table->launches.items[repetition->launch].complete));
    set(rows, LW_COLUMN_LAUNCH_ENDING,
        unless_empty(lw_text_value(lw_buffer_span(&rows->endings[repetition->launch]))));
    lw_buffer_clear(&rows->path);
    lw_table_add_path(table, sample->phase, &rows->path);
    set(rows, LW_COLUMN_PHASE,
        sample->phase == LW_ROOT ? unset : lw_text_value(lw_buffer_span(&rows->path)));
    for (enum lw_axis axis = 0; axis < LW_AXES; axis++)
        set(rows, LW_COLUMN_FIRST_AXIS + (unsigned)axis,
            lw_table_place(table, sample->location, axis));
    const struct lw_location *location = lw_table_location(table, sample->location);
    set(rows, LW_COLUMN_FIRST_PROCESS, place_number(location->first_process));
    set(rows, LW_COLUMN_FIRST_THREAD, place_number(location->first_thread));
    lw_buffer_clear(&rows->flags);
    lw_flags_add(&rows->flags, repetition->flags | sample->flags);
    set(rows, LW_COLUMN_FLAGS, unless_empty(lw_text_value(lw_buffer_span(&rows->flags))));

    size_t count;
    const struct lw_parameter *parameters =
        lw_table_case_parameters(table, repetition->case_id, &count);
    for (size_t i = 0; i < count; i++) {
        const struct lw_value value = lw_table_parameter_value(table, &parameters[i]);
        rows->cells[rows->column_of_parameter[parameters[i].name]] =
            value.type == LW_VALUE_REAL && !isfinite(value.real)
                ? lw_text_value(lw_span(isnan(value.real) ? "nan"
                                        : value.real < 0  ? "-inf"
                                                          : "inf"))
                : value;
    }
}

static void set_measurement(struct lw_rows *rows, const struct lw_sample *sample)
{
    const struct lw_table *table = rows->export->table;
    const struct lw_metric *metric = lw_table_metric(table, sample->metric);
    const struct lw_detail *detail = rows->detail;
    set(rows, LW_COLUMN_METRIC, text(table, metric->name));
    set(rows, LW_COLUMN_UNIT, unless_empty(text(table, metric->unit)));
    set(rows, LW_COLUMN_KIND, lw_text_value(lw_span(lw_kind_names[metric->kind])));
    set(rows, LW_COLUMN_SCOPE, lw_text_value(lw_span(lw_extent_names[metric->extent])));
    /* Reals wherever they are exact, so that SQL does not divide values as integers. */
    set(rows, LW_COLUMN_VALUE,
        detail->excess == 0
            ? real(sample->value)
            : whole((long double)sample->value + detail->excess, &rows->value_digits));
    set(rows, LW_COLUMN_MISSING,
        isinf(sample->value) ? lw_text_value(lw_span("infinite"))
                             : unless_empty(text(table, detail->missing)));
    set(rows, LW_COLUMN_CALLS, whole(detail->calls, &rows->calls_digits));
    set(rows, LW_COLUMN_SELF, real(detail->self));
    set(rows, LW_COLUMN_CALL_MIN, real(detail->call_min));
    set(rows, LW_COLUMN_CALL_MAX, real(detail->call_max));
    set(rows, LW_COLUMN_COVERAGE, real(detail->coverage));
}

static const struct lw_sample *take_sample(struct lw_rows *rows)
{
    const struct lw_table *table = rows->export->table;
    if (rows->next < table->samples.count) {
        const struct lw_sample *sample = &table->samples.items[rows->next++];
        rows->detail = lw_table_detail(table, sample->detail);
        rows->buckets =
            rows->detail->buckets ? &table->buckets.items[rows->detail->first_bucket] : NULL;
        return sample;
    }
    rows->detail = &rows->spooled.detail;
    rows->buckets = rows->spooled.buckets;
    return lw_spool_next(&rows->spooled, table) ? &rows->spooled.sample : NULL;
}

bool lw_rows_next(struct lw_rows *rows)
{
    for (const struct lw_sample *sample; (sample = take_sample(rows));) {
        if (lw_export_has(rows->export, sample)) {
            memset(rows->cells, 0, rows->columns.count * sizeof *rows->cells);
            set_identity(rows, sample);
            set_measurement(rows, sample);
            return true;
        }
    }
    return false;
}

bool lw_rows_end(struct lw_rows *rows, struct lw_error *error)
{
    lw_array_free(&rows->columns);
    free(rows->cells);
    free(rows->column_of_parameter);
    lw_intern_free(&rows->launch_names);
    for (size_t i = 0; i < rows->export->table->launches.count; i++)
        lw_buffer_free(&rows->endings[i]);
    free(rows->endings);
    lw_buffer_free(&rows->path);
    lw_buffer_free(&rows->flags);
    lw_buffer_free(&rows->value_digits);
    lw_buffer_free(&rows->calls_digits);
    return lw_spool_end(&rows->spooled, error);
}
