/* Which columns of a table are parameters and which are metrics. docs/inputs.md gives the rule. */
#include "table/readers/header.h"

#include "base/number.h"
#include "base/suggestion.h"
#include "table/readers/notation.h"

#include <ctype.h>
#include <math.h>

static const char metric_words[] =
    "time times runtime walltime elapsed duration latency seconds sec secs s ms us ns µs cycles "
    "instructions misses throughput bandwidth speedup efficiency energy power joules flops gflops "
    "mflops mbps gbps mean median avg stddev std error score result";
static const char parameter_words[] = "n num nr np size threads ranks procs nodes cores tasklets "
                                      "dpus gpus workers elements batch seed";

/* What the first rows of a column hold. */
struct content {
    size_t numbers, texts;
    size_t quantities; /* of the texts, those like "1.5 ms" */
    bool has_fraction;
};

static struct content survey(const struct lw_header *header, const struct lw_preview *preview,
                             size_t column)
{
    struct content content = {0};
    for (size_t row = header->last_row + 1; row < preview->rows.count; row++) {
        const struct lw_span cell = lw_preview_cell(preview, row, column);
        if (preview->rows.items[row].numbers == 0 ||
            preview->rows.items[row].used > header->columns.count)
            continue;
        if (lw_number_marks(cell) == 0) {
            content.texts += !lw_input_is_no_number(cell);
            content.quantities += cell.size > 0 && lw_is_digit(cell.data[0]);
            continue;
        }
        content.numbers++;
        double real;
        content.has_fraction |= lw_parse_real(cell, &real)
                                    ? real != trunc(real)
                                    : memchr(cell.data, ',', cell.size) != NULL;
    }
    return content;
}

static bool has_word(struct lw_span name, const char *words)
{
    for (size_t start = 0, end = 0; end <= name.size; end++) {
        if (end < name.size &&
            (isalpha((uint8_t)name.data[end]) || (uint8_t)name.data[end] >= 0x80))
            continue;
        if (end > start &&
            lw_input_is_one_of((struct lw_span){name.data + start, end - start}, words))
            return true;
        start = end + 1;
    }
    return false;
}

static enum lw_role guess_role(struct lw_span name, struct content content, bool follows_metric)
{
    const bool sounds_measured = has_word(name, metric_words);
    if (has_word(name, parameter_words) && !sounds_measured)
        return LW_ROLE_PARAMETER;
    return sounds_measured || content.has_fraction || follows_metric ? LW_ROLE_METRIC
                                                                     : LW_ROLE_PARAMETER;
}

/* The role that needs no guess, or LW_ROLE_OPEN for numbers that could be either. */
static enum lw_role plain_role(const struct lw_heading *column, struct content content,
                               const struct lw_input *input, bool is_whole)
{
    const bool is_text = content.texts > content.numbers;
    if (lw_input_is_listed(input, column->name))
        return LW_ROLE_PARAMETER;
    if (column->role == LW_ROLE_OPEN && lw_input_is_one_of(column->name, "benchmark"))
        return LW_ROLE_BENCHMARK;
    if (column->role == LW_ROLE_METRIC)
        return is_text ? LW_ROLE_IGNORED : LW_ROLE_METRIC;
    if (column->role == LW_ROLE_PARAMETER)
        return input->parameter_columns ? LW_ROLE_IGNORED : LW_ROLE_PARAMETER;
    if (column->name.size == 0 || lw_input_is_one_of(column->name, LW_ASIDE_WORDS) ||
        (is_whole && content.numbers + content.texts == 0))
        return LW_ROLE_IGNORED;
    if (is_text && content.quantities == content.texts && has_word(column->name, metric_words))
        return LW_ROLE_METRIC;
    if (is_text)
        return input->parameter_columns ? LW_ROLE_IGNORED : LW_ROLE_PARAMETER;
    return input->parameter_columns || content.numbers == 0 ? LW_ROLE_METRIC : LW_ROLE_OPEN;
}

/* Adds the names of the columns with a role. */
static void list_columns(const struct lw_header *header, enum lw_role role, struct lw_buffer *out)
{
    const size_t start = out->size;
    LW_EACH(column, &header->columns) {
        if (column->name.size == 0 || column->role != role)
            continue;
        if (out->size > start + 400) {
            lw_buffer_add_text(out, "...");
            break;
        }
        lw_buffer_printf(out, "%s%.*s", out->size > start ? "," : "", LW_QUOTED(column->name));
    }
    if (out->size == start)
        lw_buffer_add_text(out, "none");
}

static bool check_listed(const struct lw_header *header, const struct lw_input *input,
                         struct lw_error *error)
{
    for (struct lw_span rest = lw_span(input->parameter_columns); rest.size > 0;) {
        const struct lw_span name = lw_span_trim(lw_span_split(&rest, ','));
        bool found = false;
        LW_EACH(column, &header->columns)
            found |= lw_span_equal(column->name, name);
        if (!found) {
            struct lw_intern names = {0};
            LW_EACH(column, &header->columns)
                if (column->name.size > 0)
                    lw_intern(&names, column->name);
            return lw_fail_unknown(error, name, &names, "it has",
                                   "%s has no column \"%.*s\" for --parameters", input->name,
                                   LW_QUOTED(name));
        }
    }
    return true;
}

static void tell_guess(const struct lw_header *header, struct lw_input *input)
{
    struct lw_buffer text = {0};
    list_columns(header, LW_ROLE_PARAMETER, &text);
    lw_buffer_add_text(&text, " for parameters and ");
    list_columns(header, LW_ROLE_METRIC, &text);
    lw_table_warn(
        input->table, "guessed-columns",
        "%s: taking %s for metrics; if that is wrong, name the parameters with --parameters A,B",
        input->name, lw_buffer_text(&text));
    lw_buffer_free(&text);
}

/* `index` counts from 0. pandas' own first column goes without a word. */
static void tell_ignored(const struct lw_heading *column, size_t index, struct lw_input *input)
{
    if (column->name.size == 0 && index > 0)
        lw_table_warn(input->table, "ignored-column",
                      "%s: column %zu is left out, since the header gives it no name", input->name,
                      index + 1);
    else if (column->name.size > 0 && !input->parameter_columns &&
             !lw_input_is_one_of(column->name, LW_ASIDE_WORDS))
        lw_table_warn(input->table, "ignored-column",
                      "%s: the column \"%.*s\" is left out, since it holds text", input->name,
                      LW_QUOTED(column->name));
}

bool lw_header_assign_roles(struct lw_header *header, const struct lw_preview *preview,
                            struct lw_input *input, struct lw_error *error)
{
    bool has_marks = false, has_metric = false;
    LW_EACH(column, &header->columns)
        has_marks |= column->role == LW_ROLE_PARAMETER;
    struct lw_heading *last_guess = NULL;
    for (size_t i = 0; i < header->columns.count; i++) {
        struct lw_heading *column = &header->columns.items[i];
        const struct content content = survey(header, preview, i);
        if (i == 0 && column->name.size == 0 && content.texts > content.numbers)
            column->name = lw_span("index");
        column->role = plain_role(column, content, input, preview->is_whole);
        if (column->role == LW_ROLE_OPEN && has_marks) {
            column->role = LW_ROLE_METRIC;
        } else if (column->role == LW_ROLE_OPEN) {
            column->role = guess_role(column->name, content, has_metric);
            last_guess = column;
        } else if (column->role == LW_ROLE_IGNORED && content.numbers + content.texts > 0) {
            tell_ignored(column, i, input);
        }
        has_metric |= column->role == LW_ROLE_METRIC;
    }
    if (!has_metric && last_guess)
        last_guess->role = LW_ROLE_METRIC;
    if (last_guess && header->columns.count > 1)
        tell_guess(header, input);
    return check_listed(header, input, error);
}
