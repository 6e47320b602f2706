#include "table/readers/reader.h"

#include "base/hash.h"
#include "base/quantity.h"
#include "record/wire.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

const struct lw_fault lw_malformed_line = {"malformed-line", "set aside"},
                      lw_cut_line = {"cut-line", "set aside"},
                      lw_decimal_comma = {"decimal-comma", "set aside"},
                      lw_not_a_number = {"not-a-number", "set aside"};

struct lw_fault_tally {
    const struct lw_fault *fault;
    uint64_t lines, first_line, last_line;
    char message[512];
};

static struct lw_fault_tally *find_tally(struct lw_input *input, const struct lw_fault *fault)
{
    LW_EACH(tally, &input->faults)
        if (tally->fault == fault)
            return tally;
    return NULL;
}

bool lw_input_fault(struct lw_input *input, const struct lw_fault *fault, const char *format, ...)
{
    struct lw_fault_tally *tally = find_tally(input, fault);
    if (tally) {
        tally->lines += tally->last_line != input->line;
        tally->last_line = input->line;
        return false;
    }
    struct lw_fault_tally first = {fault, 1, input->line, input->line, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(first.message, sizeof first.message, format, arguments);
    va_end(arguments);
    (void)lw_array_push(&input->faults, first);
    return false;
}

void lw_input_repeat_fault(struct lw_input *input, const struct lw_fault *fault, uint64_t lines)
{
    find_tally(input, fault)->lines += lines;
}

void lw_input_report_faults(struct lw_input *input)
{
    LW_EACH(tally, &input->faults) {
        lw_table_warn(input->table, tally->fault->code, "%s:%" PRIu64 ": %s (%s line%s %s)",
                      input->name, tally->first_line, tally->message,
                      lw_format_count(tally->lines).text, tally->lines == 1 ? "" : "s",
                      tally->fault->outcome);
        input->table->lost_data = true;
    }
    lw_array_free(&input->faults);
}

void lw_input_add_missing(struct lw_input *input, struct lw_sample sample, const char *reason)
{
    struct lw_table *table = input->table;
    if (input->missing_detail == 0) {
        struct lw_detail detail = *lw_table_detail(table, 0);
        detail.missing = lw_table_add_text(table, lw_span(reason));
        input->missing_detail = (uint32_t)table->details.count;
        (void)lw_array_push(&table->details, detail);
    }
    sample.value = NAN;
    sample.detail = input->missing_detail;
    (void)lw_array_push(&table->samples, sample);
}

uint32_t lw_input_add_metric(struct lw_table *table, struct lw_span name)
{
    return lw_table_add_metric(table, name, lw_span(""), LW_KIND_GAUGE, LW_EXTENT_THREAD);
}

bool lw_input_is_one_of(struct lw_span text, const char *words)
{
    for (struct lw_span rest = lw_span(words); rest.size > 0;) {
        const struct lw_span word = lw_span_split(&rest, ' ');
        if (word.size == text.size && strncasecmp(word.data, text.data, word.size) == 0)
            return true;
    }
    return false;
}

bool lw_input_is_no_number(struct lw_span text)
{
    return text.size == 0 ||
           lw_input_is_one_of(text, "nan -nan +nan -nan(ind) inf -inf +inf infinity -infinity na "
                                    "n/a #n/a <na> null none - -- #div/0!");
}

bool lw_input_is_nameless(struct lw_span name)
{
    return name.size == 0 || lw_span_starts_with(name, "Unnamed: ");
}

bool lw_input_is_listed(const struct lw_input *input, struct lw_span name)
{
    for (struct lw_span rest = lw_span(input->parameter_columns); rest.size > 0;)
        if (lw_span_equal(lw_span_trim(lw_span_split(&rest, ',')), name))
            return name.size > 0;
    return false;
}

void lw_input_note_spelling(struct lw_input *input, struct lw_span name, struct lw_value value,
                            struct lw_span text)
{
    struct lw_table *table = input->table;
    if (value.type != LW_VALUE_REAL)
        return;
    const uint64_t name_hash = lw_hash(name);
    const uint64_t spelling[] = {name_hash, lw_hash(text)};
    const uint64_t real[] = {name_hash, lw_real_bits(value.real)};
    const uint32_t spellings = lw_intern_count(&table->spellings),
                   reals = lw_intern_count(&table->spelt_reals);
    /* The two counts are equal until the first warning, which is the only one. */
    if (lw_intern(&table->spellings, LW_SPAN_OF(spelling)) == spellings &&
        lw_intern(&table->spelt_reals, LW_SPAN_OF(real)) < reals && spellings == reals)
        lw_table_warn(table, "two-spellings",
                      "%s:%" PRIu64 ": %.*s=%.*s is the same number as an earlier value with other "
                      "digits, so both count as one value; if these are names, such as versions, "
                      "put a letter before them",
                      input->name, input->line, LW_QUOTED(name), LW_QUOTED(text));
}
