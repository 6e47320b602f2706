#include "record/log_line.h"

#include "base/number.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "record/vocabulary.h"

#include <math.h>

enum quantity {
    TIME,
    BYTE_RATE,
    ITEM_RATE
};

/* An amount in this unit is the base amount times 10^shift, over `divisor`. Both are exact. */
struct lw_log_unit {
    const char *name;
    enum quantity quantity;
    int shift;
    double divisor;
};

/* The first three are the usual ones. */
static const struct lw_log_unit units[] = {
    {"us", TIME, 6, 1},
    {"MBps", BYTE_RATE, -6, 1},
    {"MOpps", ITEM_RATE, -6, 1},
    {"s", TIME, 0, 1},
    {"ms", TIME, 3, 1},
    {"ns", TIME, 9, 1},
    {"Bps", BYTE_RATE, 0, 1},
    {"kBps", BYTE_RATE, -3, 1},
    {"GBps", BYTE_RATE, -9, 1},
    {"KiBps", BYTE_RATE, 0, 0x1p10},
    {"MiBps", BYTE_RATE, 0, 0x1p20},
    {"GiBps", BYTE_RATE, 0, 0x1p30},
    {"Opps", ITEM_RATE, 0, 1},
    {"kOpps", ITEM_RATE, -3, 1},
    {"GOpps", ITEM_RATE, -9, 1},
};

static const struct lw_log_unit *find_unit(struct lw_span name)
{
    for (size_t i = 0; i < LW_COUNT_OF(units); i++)
        if (lw_span_is(name, units[i].name))
            return &units[i];
    return NULL;
}

static bool refuse_unit(struct lw_span name, struct lw_error *error)
{
    struct lw_intern names = {0};
    for (size_t i = 0; i < LW_COUNT_OF(units); i++)
        lw_intern(&names, lw_span(units[i].name));
    return lw_fail_unknown(error, name, &names, NULL,
                           "\"%.*s\" is no unit; choose from s, ms, us, ns; Bps, kBps, MBps, GBps, "
                           "KiBps, MiBps, GiBps; Opps, kOpps, MOpps, GOpps",
                           LW_SPAN_ARGS(name));
}

bool lw_log_writer_init(struct lw_log_writer *writer, const char *list, struct lw_error *error)
{
    *writer = (struct lw_log_writer){.units = {&units[0], &units[1], &units[2]}};
    struct lw_log_writer chosen = *writer;
    for (struct lw_span rest = lw_span(list); rest.size > 0;) {
        const struct lw_span name = lw_span_trim(lw_span_split(&rest, ','));
        const struct lw_log_unit *unit = find_unit(name);
        if (!unit)
            return refuse_unit(name, error);
        chosen.units[unit->quantity] = unit;
    }
    *writer = chosen;
    return true;
}

void lw_log_writer_free(struct lw_log_writer *writer)
{
    lw_buffer_free(&writer->line);
    lw_buffer_free(&writer->attribute_keys);
    lw_buffer_free(&writer->scratch);
    lw_intern_free(&writer->meanings);
    lw_intern_free(&writer->keys);
}

/* dfatool splits at whatever Python calls space. */
static bool is_blank(uint32_t code)
{
    return code <= ' ' || (code >= 0x7f && code <= 0xa0) || code == 0x1680 ||
           (code >= 0x2000 && code <= 0x200a) || code == 0x2028 || code == 0x2029 ||
           code == 0x202f || code == 0x205f || code == 0x3000;
}

static void add_word(struct lw_log_writer *writer, struct lw_buffer *out, struct lw_span text,
                     bool is_name)
{
    writer->renamed |= text.size == 0;
    if (text.size == 0)
        lw_buffer_add_char(out, '_');
    while (text.size > 0) {
        uint32_t code;
        const size_t length = lw_utf8_decode(text, &code);
        const bool allowed_in_name = is_name && (code == ' ' || code == '=');
        if (length == 0 || code == '|' || lw_span_starts_with(text, "[::]") ||
            (!allowed_in_name && (code == '=' || is_blank(code)))) {
            lw_buffer_add_char(out, '_');
            writer->renamed = true;
        } else {
            lw_buffer_add(out, (struct lw_span){text.data, length});
        }
        text = lw_span_after(text, LW_MAX(length, 1));
    }
}

/* Turns the "/" between names into "_", and drops the escapes. */
static void add_path(struct lw_buffer *out, struct lw_span path)
{
    for (size_t i = 0; i < path.size; i++) {
        const bool escaped = path.data[i] == '\\' && i + 1 < path.size;
        i += escaped;
        lw_buffer_add_char(out, (char)(path.data[i] == '/' && !escaped ? '_' : path.data[i]));
    }
}

/* Gives a new meaning the key STEM_PATH_UNIT, with a number before the unit if that is taken. */
static uint32_t invent_key(struct lw_log_writer *writer, char side, struct lw_span stem,
                           struct lw_span path, const char *unit)
{
    struct lw_buffer raw = {0}, key = {0};
    lw_buffer_add(&raw, stem);
    if (path.size > 0)
        lw_buffer_add_char(&raw, '_');
    add_path(&raw, path);
    lw_buffer_add_char(&key, side == 'a' ? 'a' : 'p');
    add_word(writer, &key, lw_buffer_span(&raw), false);
    const size_t common_size = key.size;
    for (unsigned number = 1; !key.failed; number++) {
        lw_buffer_cut(&key, common_size);
        if (number > 1)
            lw_buffer_printf(&key, "_%u", number);
        if (unit)
            lw_buffer_printf(&key, "_%s", unit);
        if (lw_intern_find(&writer->keys, lw_buffer_span(&key)) == LW_NO_ID)
            break;
    }
    const uint32_t id =
        raw.failed || key.failed ? LW_NO_ID : lw_intern(&writer->keys, lw_buffer_span(&key));
    lw_buffer_free(&raw);
    lw_buffer_free(&key);
    return id;
}

/*
 * Adds " KEY=". `side` is 'p' for a parameter, 'q' for a qualifier and 'a' for an attribute. An
 * `unsaid_unit` is not in the key, but what differs in it gets a key of its own.
 */
static void add_key_in(struct lw_log_writer *writer, char side, struct lw_span stem,
                       struct lw_span path, const char *unit, struct lw_span unsaid_unit)
{
    struct lw_buffer *meaning = &writer->scratch;
    lw_buffer_clear(meaning);
    lw_buffer_add_char(meaning, side);
    lw_buffer_add(meaning, stem);
    lw_buffer_add_char(meaning, '\0');
    lw_buffer_add(meaning, path);
    lw_buffer_add_char(meaning, '\0');
    lw_buffer_add_text(meaning, unit);
    lw_buffer_add_char(meaning, '\0');
    lw_buffer_add(meaning, unsaid_unit);
    const uint32_t id = lw_intern(&writer->meanings, lw_buffer_span(meaning));
    if (id == lw_intern_count(&writer->keys))
        invent_key(writer, side, stem, path, unit);
    if (meaning->failed || id >= lw_intern_count(&writer->keys)) {
        writer->line.failed = true;
        return;
    }
    lw_buffer_add_char(&writer->line, ' ');
    lw_buffer_add(&writer->line, lw_span_after(lw_intern_key(&writer->keys, id), 1));
    lw_buffer_add_char(&writer->line, '=');
    if (side == 'a') {
        lw_buffer_add(&writer->attribute_keys, LW_SPAN_OF(id));
        writer->attribute_count++;
    }
}

static void add_key(struct lw_log_writer *writer, char side, struct lw_span stem,
                    struct lw_span path, const char *unit)
{
    add_key_in(writer, side, stem, path, unit, lw_span(NULL));
}

void lw_log_begin(struct lw_log_writer *writer, struct lw_span name)
{
    lw_buffer_clear(&writer->line);
    lw_buffer_clear(&writer->attribute_keys);
    writer->attribute_count = 0;
    lw_buffer_add_text(&writer->line, "[::] ");
    add_word(writer, &writer->line, lw_span_trim(name), true);
    lw_buffer_add_text(&writer->line, " |");
}

static void add_value(struct lw_log_writer *writer, struct lw_value value)
{
    if (value.type == LW_VALUE_TEXT)
        add_word(writer, &writer->line, value.text, false);
    else
        lw_value_add(&writer->line, value);
}

void lw_log_add_parameter(struct lw_log_writer *writer, struct lw_span name, struct lw_value value)
{
    add_key(writer, 'p', name, lw_span(NULL), NULL);
    add_value(writer, value);
}

void lw_log_add_qualifier(struct lw_log_writer *writer, const char *name, struct lw_value value)
{
    add_key(writer, 'q', lw_span(name), lw_span(NULL), NULL);
    add_value(writer, value);
}

static void add_in_unit(struct lw_log_writer *writer, const char *stem, struct lw_span path,
                        enum quantity quantity, double value)
{
    const struct lw_log_unit *unit = writer->units[quantity];
    if (!isfinite(value))
        return;
    add_key(writer, 'a', lw_span(stem), path, unit->name);
    lw_buffer_add_text(&writer->line, lw_format_shifted(value / unit->divisor, unit->shift).text);
}

static const struct lw_log_figure *find_figure(const struct lw_log_figure *figures, size_t count,
                                               const char *metric, const char *unit)
{
    for (size_t i = 0; i < count; i++)
        if (lw_span_is(figures[i].metric, metric) && lw_span_is(figures[i].unit, unit))
            return &figures[i];
    return NULL;
}

static void add_phase(struct lw_log_writer *writer, const struct lw_log_figure *figures,
                      size_t count)
{
    const struct lw_log_figure *time = find_figure(figures, count, "time", "s");
    const struct lw_log_figure *bytes = time ? find_figure(figures, count, "bytes", "B") : NULL;
    const struct lw_log_figure *items = time ? find_figure(figures, count, "items", "") : NULL;
    if (time)
        add_in_unit(writer, "latency", time->path, TIME, (double)time->value);
    if (bytes && time->value > 0)
        add_in_unit(writer, "throughput", time->path, BYTE_RATE,
                    (double)bytes->value / (double)time->value);
    if (items && time->value > 0)
        add_in_unit(writer, "throughput", time->path, ITEM_RATE,
                    (double)items->value / (double)time->value);
    for (const struct lw_log_figure *figure = figures; figure < figures + count; figure++) {
        if (figure == time || figure == bytes || figure == items || !isfinite(figure->value))
            continue;
        add_key_in(writer, 'a', figure->metric, figure->path, NULL, figure->unit);
        lw_buffer_add_text(&writer->line, lw_format_amount(figure->value).text);
    }
}

bool lw_log_end(struct lw_log_writer *writer, uint32_t flags, const struct lw_log_figure *figures,
                size_t count)
{
    flags &= ~(uint32_t)LW_FLAG_WAITING;
    if (flags) {
        add_key(writer, 'q', lw_span("flags"), lw_span(NULL), NULL);
        const size_t start = writer->line.size;
        lw_flags_add(&writer->line, flags);
        for (size_t i = start; i < writer->line.size; i++)
            if (writer->line.data[i] == ' ')
                writer->line.data[i] = '+';
    }
    lw_buffer_add_text(&writer->line, " |");
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && lw_span_equal(figures[end].path, figures[first].path))
            end++;
        add_phase(writer, figures + first, end - first);
    }
    lw_buffer_add_char(&writer->line, '\n');
    return writer->attribute_count > 0 && !writer->line.failed;
}
