#include "table/readers/rows.h"

#include "base/number.h"

#include <math.h>

static const struct lw_fault bad_cell = {"bad-cell", "set aside"},
                             repeated_sample = {"repeated-sample", "set aside"};

/* A row that has been checked. */
struct row {
    long double numbers[LW_COLUMNS]; /* NaN where empty */
    uint32_t flags, kind, extent;
    struct lw_span ending_key, ending_value;
};

static struct lw_span text_in(const struct lw_row_reader *reader, enum lw_column column)
{
    const struct lw_value *cell = &reader->cells[column];
    return cell->type == LW_VALUE_TEXT ? cell->text : lw_span("");
}

static bool refuse(struct lw_row_reader *reader, enum lw_column column, const char *cure)
{
    lw_buffer_clear(&reader->name);
    lw_value_add(&reader->name, reader->cells[column]);
    return lw_input_fault(reader->input, &bad_cell, "the %s is \"%.*s\"; write %s",
                          lw_columns[column].name, LW_QUOTED(lw_buffer_span(&reader->name)), cure);
}

static bool check_number(struct lw_row_reader *reader, enum lw_column column, long double *number)
{
    const struct lw_value cell = reader->cells[column];
    *number = cell.type == LW_VALUE_INTEGER                       ? (long double)cell.integer
              : cell.type == LW_VALUE_REAL && isfinite(cell.real) ? cell.real
                                                                  : NAN;
    if (cell.type == LW_VALUE_TEXT && !lw_parse_amount(cell.text, number) &&
        !lw_input_is_no_number(cell.text))
        return refuse(reader, column, "a number, or nothing");
    const long double most = column == LW_COLUMN_CALLS ? (long double)UINT64_MAX : LW_NO_ID - 1;
    if (lw_columns[column].type == LW_VALUE_INTEGER && !isnan(*number) &&
        !(*number >= 0 && *number <= most && (long double)(uint64_t)*number == *number))
        return refuse(reader, column, "a count, from 0");
    return true;
}

static bool check_word(struct lw_row_reader *reader, enum lw_column column,
                       const char *const *words, int count, uint32_t *position)
{
    if (reader->cells[column].type == LW_VALUE_UNSET)
        return true;
    const int found = lw_vocabulary_find(words, count, text_in(reader, column));
    *position = (uint32_t)found;
    return found >= 0 || refuse(reader, column, "it as `lapwing export` does, or nothing");
}

static bool check_flags(struct lw_row_reader *reader, uint32_t *flags)
{
    for (struct lw_span rest = text_in(reader, LW_COLUMN_FLAGS); rest.size > 0;) {
        const int bit = lw_vocabulary_find(lw_flag_names, LW_FLAG_BITS, lw_span_split(&rest, ' '));
        if (bit < 0)
            return refuse(reader, LW_COLUMN_FLAGS, "flags that this version knows");
        *flags |= 1U << bit;
    }
    return true;
}

static bool check_ending(struct lw_row_reader *reader, struct row *row)
{
    row->ending_value = text_in(reader, LW_COLUMN_LAUNCH_ENDING);
    if (row->ending_value.size == 0)
        return true;
    row->ending_key = lw_span_split(&row->ending_value, '=');
    return lw_vocabulary_find(lw_ending_facts, LW_ENDING_FACTS, row->ending_key) >= 0 ||
           refuse(reader, LW_COLUMN_LAUNCH_ENDING, "it as `lapwing export` does, or nothing");
}

/* For a table that has lost its kind column. */
static enum lw_kind usual_kind(struct lw_span metric, struct lw_span unit)
{
    if (lw_span_is(unit, "s"))
        return LW_KIND_DURATION;
    return lw_input_is_one_of(metric, "bytes items") ? LW_KIND_COUNT : LW_KIND_GAUGE;
}

static bool check_row(struct lw_row_reader *reader, struct row *row)
{
    for (enum lw_column column = 0; column < LW_COLUMNS; column++)
        if (lw_columns[column].type != LW_VALUE_TEXT &&
            !check_number(reader, column, &row->numbers[column]))
            return false;
    if (reader->cells[LW_COLUMN_METRIC].type != LW_VALUE_TEXT)
        return refuse(reader, LW_COLUMN_METRIC, "the name of what was measured");
    row->kind = usual_kind(text_in(reader, LW_COLUMN_METRIC), text_in(reader, LW_COLUMN_UNIT));
    return check_flags(reader, &row->flags) && check_ending(reader, row) &&
           check_word(reader, LW_COLUMN_KIND, lw_kind_names, LW_KINDS, &row->kind) &&
           check_word(reader, LW_COLUMN_SCOPE, lw_extent_names, LW_EXTENTS, &row->extent);
}

uint32_t lw_row_reader_launch(struct lw_row_reader *reader, struct lw_span name)
{
    const uint32_t index = lw_intern(&reader->launches, name);
    if (index == reader->launch_ids.count)
        (void)lw_array_push(&reader->launch_ids, lw_table_add_launch(reader->input->table, name));
    return reader->launch_ids.items[index];
}

uint32_t lw_row_reader_phase(struct lw_row_reader *reader, struct lw_value path)
{
    if (path.type != LW_VALUE_TEXT)
        return LW_ROOT;
    uint32_t phase = LW_ROOT, depth = 0;
    lw_buffer_clear(&reader->name);
    for (size_t i = 0; i <= path.text.size; i++) {
        const char *c = path.text.data + i;
        if (i < path.text.size && *c != '/') {
            i += *c == '\\' && i + 1 < path.text.size && (c[1] == '/' || c[1] == '\\');
            lw_buffer_add_char(&reader->name, path.text.data[i]);
            continue;
        }
        if (++depth > LW_MAX_PHASE_DEPTH)
            return LW_NO_ID;
        phase = lw_table_add_phase(reader->input->table, phase, lw_buffer_span(&reader->name));
        lw_buffer_clear(&reader->name);
    }
    return phase;
}

static uint32_t text_id(const struct lw_row_reader *reader, enum lw_column column)
{
    if (reader->cells[column].type != LW_VALUE_TEXT)
        return LW_NO_ID;
    return lw_table_add_text(reader->input->table, reader->cells[column].text);
}

static uint32_t number_id(const struct row *row, enum lw_column column)
{
    return isnan(row->numbers[column]) ? LW_NO_ID : (uint32_t)row->numbers[column];
}

static uint32_t add_location(const struct lw_row_reader *reader, const struct row *row)
{
    struct lw_location location = {.first_process = number_id(row, LW_COLUMN_FIRST_PROCESS),
                                   .first_thread = number_id(row, LW_COLUMN_FIRST_THREAD)};
    for (enum lw_axis axis = 0; axis < LW_AXES; axis++) {
        const enum lw_column column = LW_COLUMN_FIRST_AXIS + (unsigned)axis;
        location.on[axis] =
            lw_axis_is_text(axis) ? text_id(reader, column) : number_id(row, column);
    }
    return lw_table_add_location(reader->input->table, location);
}

/* How many rows so far had this launch, case, phase, metric and location. */
static uint32_t count_earlier(struct lw_row_reader *reader, struct lw_span launch, uint32_t case_id,
                              const struct lw_sample *sample)
{
    const uint32_t key[] = {lw_table_add_text(reader->input->table, launch), case_id, sample->phase,
                            sample->metric, sample->location};
    const uint32_t index = lw_intern(&reader->series, LW_SPAN_OF(key));
    (void)lw_array_extend(&reader->series_lengths, (size_t)index + 1);
    return reader->series_lengths.items[index]++;
}

static uint32_t add_repetition(struct lw_row_reader *reader, const struct row *row,
                               const struct lw_sample *sample)
{
    struct lw_table *table = reader->input->table;
    const uint32_t benchmark = text_id(reader, LW_COLUMN_BENCHMARK);
    const uint32_t parameters =
        lw_table_add_parameters(table, reader->parameters.items, reader->parameters.count);
    struct lw_repetition key = {.case_id = lw_table_add_case(table, benchmark, parameters)};
    struct lw_span launch = text_in(reader, LW_COLUMN_LAUNCH);
    if (reader->cells[LW_COLUMN_LAUNCH].type != LW_VALUE_TEXT)
        launch = lw_span(reader->input->name);
    const long double number = row->numbers[LW_COLUMN_REPETITION];
    key.number = isnan(number) || benchmark == LW_NO_ID
                     ? count_earlier(reader, launch, key.case_id, sample)
                     : (uint32_t)number;
    if (benchmark == LW_NO_ID && key.number > 0) {
        /* A launch has one total of each thing, so another total is of another launch. */
        lw_buffer_clear(&reader->name);
        lw_buffer_printf(&reader->name, "%.*s #%u", LW_SPAN_ARGS(launch), key.number + 1);
        launch = lw_buffer_span(&reader->name);
        key.number = 0;
    }
    key.launch = lw_row_reader_launch(reader, launch);
    if (row->numbers[LW_COLUMN_COMPLETE] == 0)
        table->launches.items[key.launch].complete = false;
    if (row->ending_key.size > 0)
        lw_table_add_fact(table, key.launch, row->ending_key, row->ending_value);
    const uint32_t index = lw_intern(&reader->repetitions, LW_SPAN_OF(key));
    if (index == reader->repetition_ids.count)
        (void)lw_array_push(&reader->repetition_ids, lw_table_add_repetition(table, key));
    return reader->repetition_ids.items[index];
}

/* False if the row has no more to say than the plain detail. */
static bool make_detail(const struct lw_row_reader *reader, const struct row *row,
                        struct lw_detail *detail)
{
    struct lw_table *table = reader->input->table;
    const long double *numbers = row->numbers;
    *detail = *lw_table_detail(table, 0);
    if (!isnan(numbers[LW_COLUMN_CALLS]))
        detail->calls = (uint64_t)numbers[LW_COLUMN_CALLS];
    detail->self = (double)numbers[LW_COLUMN_SELF];
    detail->call_min = (double)numbers[LW_COLUMN_CALL_MIN];
    detail->call_max = (double)numbers[LW_COLUMN_CALL_MAX];
    detail->coverage = (double)numbers[LW_COLUMN_COVERAGE];
    if (isnan(numbers[LW_COLUMN_VALUE])) {
        const struct lw_span reason = text_in(reader, LW_COLUMN_MISSING);
        detail->missing = lw_table_add_text(table, reason.size ? reason : lw_span(LW_EMPTY_CELL));
    }
    return detail->calls != 1 || detail->missing != 0 || !isnan(detail->self) ||
           !isnan(detail->call_min) || !isnan(detail->call_max) || !isnan(detail->coverage);
}

static bool add_row(struct lw_row_reader *reader)
{
    struct lw_table *table = reader->input->table;
    struct row row = {.extent = LW_EXTENT_THREAD};
    if (!check_row(reader, &row))
        return false;
    struct lw_sample sample = {.phase = lw_row_reader_phase(reader, reader->cells[LW_COLUMN_PHASE]),
                               .flags = row.flags & ~(uint32_t)LW_REPETITION_FLAGS};
    if (sample.phase == LW_NO_ID)
        return refuse(reader, LW_COLUMN_PHASE, "a path of at most 4,096 names");
    sample.metric = lw_table_add_metric(table, text_in(reader, LW_COLUMN_METRIC),
                                        text_in(reader, LW_COLUMN_UNIT), row.kind, row.extent);
    sample.location = add_location(reader, &row);
    sample.repetition = add_repetition(reader, &row, &sample);

    const uint32_t key[] = {sample.repetition, sample.phase, sample.metric, sample.location};
    const uint32_t known = lw_intern_count(&reader->samples);
    if (lw_intern(&reader->samples, LW_SPAN_OF(key)) < known)
        return lw_input_fault(reader->input, &repeated_sample,
                              "an earlier row has the same case, launch, repetition, phase, metric "
                              "and location; keep the columns that tell them apart");
    table->repetitions.items[sample.repetition].flags |= row.flags & LW_REPETITION_FLAGS;
    struct lw_detail detail;
    lw_table_add_sample(table, sample, row.numbers[LW_COLUMN_VALUE],
                        make_detail(reader, &row, &detail) ? &detail : NULL);
    return true;
}

bool lw_row_reader_add(struct lw_row_reader *reader)
{
    const bool added = add_row(reader);
    lw_row_reader_drop(reader);
    return added;
}

void lw_row_reader_drop(struct lw_row_reader *reader)
{
    memset(reader->cells, 0, sizeof reader->cells);
    reader->parameters.count = 0;
}

void lw_row_reader_free(struct lw_row_reader *reader)
{
    lw_array_free(&reader->parameters);
    lw_intern_free(&reader->launches);
    lw_intern_free(&reader->repetitions);
    lw_intern_free(&reader->samples);
    lw_intern_free(&reader->series);
    lw_array_free(&reader->launch_ids);
    lw_array_free(&reader->repetition_ids);
    lw_array_free(&reader->series_lengths);
    lw_buffer_free(&reader->name);
}
