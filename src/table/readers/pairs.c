#include "table/readers/pairs.h"

#include "base/number.h"
#include "base/text.h"

static const struct lw_fault not_utf8 = {"not-utf-8", "set aside"},
                             repeated_key = {"repeated-key", "set aside"},
                             too_many_keys = {"too-many-keys", "set aside"};

static bool is_text(struct lw_span text)
{
    uint8_t unusual = 0;
    for (size_t i = 0; i < text.size; i++)
        unusual |= (uint8_t)(text.data[i] | (text.data[i] - 1));
    return unusual < 0x80 || (lw_utf8_is_valid(text) && !memchr(text.data, '\0', text.size));
}

bool lw_check_text(struct lw_input *input, struct lw_span text)
{
    return is_text(text) ||
           lw_input_fault(input, &not_utf8,
                          "\"%.*s\" has bytes that are no UTF-8 text; convert the file with iconv",
                          LW_QUOTED(lw_span_trim(text)));
}

bool lw_pairs_split(struct lw_pairs *pairs, struct lw_input *input, struct lw_span text,
                    size_t most)
{
    pairs->count = 0;
    for (const char *c = text.data, *end = c + text.size; c < end; c++) {
        if (lw_is_space(*c))
            continue;
        const char *start = c;
        while (c < end && *c != '=' && !lw_is_space(*c))
            c++;
        const struct lw_span key = {start, (size_t)(c - start)};
        while (c < end && !lw_is_space(*c))
            c++;
        const struct lw_span word = {start, (size_t)(c - start)};
        if (key.size == 0 || key.size == word.size)
            return lw_check_text(input, word) &&
                   lw_input_fault(input, &lw_malformed_line,
                                  "\"%.*s\" is not key=value; neither may hold a space or |",
                                  LW_QUOTED(word));
        if (pairs->count == most)
            return lw_input_fault(input, &too_many_keys,
                                  "a line may have at most %d parameters and %d attributes",
                                  LW_MAX_PARAMETERS, LW_MAX_COLUMNS);
        (void)lw_array_reserve(pairs, pairs->count + 1);
        struct lw_pair *pair = &pairs->items[pairs->count++];
        pair->key = key;
        pair->text = lw_span_after(word, key.size + 1);
    }
    return true;
}

static bool has_known_keys(const struct lw_pairs *pairs)
{
    bool same = pairs->count == lw_intern_count(&pairs->keys);
    for (uint32_t i = 0; same && i < pairs->count; i++)
        same = lw_span_equal(lw_intern_key(&pairs->keys, i), pairs->items[i].key);
    return same;
}

bool lw_pairs_check_keys(struct lw_pairs *pairs, struct lw_input *input)
{
    if (has_known_keys(pairs))
        return true;
    lw_intern_free(&pairs->keys);
    for (uint32_t i = 0; i < pairs->count; i++) {
        struct lw_pair *pair = &pairs->items[i];
        pair->id = LW_NO_ID;
        if (!lw_check_text(input, pair->key))
            return false;
        if (lw_intern(&pairs->keys, pair->key) != i)
            return lw_input_fault(input, &repeated_key, "\"%.*s\" is given twice; rename one",
                                  LW_QUOTED(pair->key));
    }
    return true;
}

static bool refuse_amount(struct lw_input *input, const struct lw_pair *pair)
{
    if (!lw_check_text(input, pair->text))
        return false;
    char pointed[LW_QUOTED_BYTES] = "";
    if (pair->text.size < sizeof pointed)
        memcpy(pointed, pair->text.data, pair->text.size);
    char *comma = strchr(pointed, ',');
    if (comma)
        *comma = '.';
    if (lw_parse_real(lw_span(pointed), &(double){0}))
        return lw_input_fault(input, &lw_decimal_comma,
                              "\"%.*s=%.*s\" has a decimal comma; write %s", LW_QUOTED(pair->key),
                              LW_QUOTED(pair->text), pointed);
    return lw_input_fault(input, &lw_not_a_number,
                          "\"%.*s=%.*s\" is no number; text belongs among the parameters",
                          LW_QUOTED(pair->key), LW_QUOTED(pair->text));
}

bool lw_pairs_parse_amounts(struct lw_pairs *pairs, struct lw_input *input)
{
    LW_EACH(pair, pairs) {
        pair->has_amount = lw_parse_amount(pair->text, &pair->amount);
        if (!pair->has_amount && !lw_input_is_no_number(pair->text))
            return refuse_amount(input, pair);
    }
    return true;
}

void lw_pairs_free(struct lw_pairs *pairs)
{
    lw_array_free(pairs);
    lw_intern_free(&pairs->keys);
}
