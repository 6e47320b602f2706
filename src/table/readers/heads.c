#include "table/readers/heads.h"

enum {
    MOST_KNOWN = 1 << 14, /* with more, looking one up costs more than parsing it */
    LOOK_EVERY = 64
};

/* Our own lines say "flags=emulated+scaled". With any other word it is a parameter, and gives 0. */
static uint32_t flags_of(const struct lw_pair *pair)
{
    uint32_t flags = 0;
    for (struct lw_span rest = pair->text; rest.size > 0 && lw_span_is(pair->key, "flags");) {
        const int bit = lw_vocabulary_find(lw_flag_names, LW_FLAG_BITS, lw_span_split(&rest, '+'));
        if (bit < 0)
            return 0;
        flags |= 1U << bit;
    }
    return flags;
}

static void draft_case(struct lw_heads *heads, struct lw_input *input, struct lw_span name)
{
    struct lw_table *table = input->table;
    heads->head = (struct lw_head){LW_NO_ID, 0};
    heads->parameters.count = 0;
    (void)lw_array_reserve(&heads->parameters, heads->pairs.count + 1);
    LW_EACH(pair, &heads->pairs) {
        const uint32_t flags = flags_of(pair);
        heads->head.flags |= flags;
        if (flags)
            continue;
        if (pair->id == LW_NO_ID)
            pair->id = lw_intern(&table->parameter_names, pair->key);
        const struct lw_value value = lw_value_parse(pair->text);
        lw_input_note_spelling(input, pair->key, value, pair->text);
        heads->parameters.items[heads->parameters.count++] =
            lw_table_add_value(table, pair->id, value);
    }
    if (!lw_span_equal(lw_intern_key(&table->texts, heads->benchmark), name))
        heads->benchmark = lw_table_add_text(table, name);
    lw_table_expect_case(table, heads->benchmark, heads->parameters.items, heads->parameters.count);
}

bool lw_heads_parse(struct lw_heads *heads, struct lw_input *input, struct lw_span text,
                    bool is_trace)
{
    /* Where no head comes twice, a look now and then tells when that changes. */
    const bool looks = heads->misses < MOST_KNOWN || heads->misses % LOOK_EVERY == 0;
    const uint32_t known = looks ? lw_intern_find(&heads->texts, text) : LW_NO_ID;
    heads->misses = known == LW_NO_ID ? heads->misses + 1 : 0;
    if (known < heads->known.count) {
        heads->head = heads->known.items[known];
        return true;
    }
    heads->new_text = looks && heads->known.count < MOST_KNOWN ? text : lw_span("");
    struct lw_span rest = text, name = lw_span_trim(lw_span_split(&rest, '|'));
    if (name.size == 0)
        return lw_input_fault(input, &lw_malformed_line, "there is no name; " LW_LINE_SHAPE);
    if (!lw_check_text(input, text) ||
        !lw_pairs_split(&heads->pairs, input, rest, LW_MAX_PARAMETERS) ||
        !lw_pairs_check_keys(&heads->pairs, input))
        return false;
    if (is_trace && name.data[0] != '@')
        name = lw_span_trim(lw_span_split(&name, '@'));
    draft_case(heads, input, name);
    return true;
}

struct lw_head lw_heads_take(struct lw_heads *heads, struct lw_table *table,
                             const struct lw_census *census)
{
    if (heads->head.case_id != LW_NO_ID)
        return heads->head;
    uint32_t set = lw_table_add_parameters(table, heads->parameters.items, heads->parameters.count);
    if (census->has_launch)
        set = lw_table_join_parameters(table, census->launch, set);
    heads->head.case_id = lw_table_add_case(table, heads->benchmark, set);
    if (heads->new_text.size > 0) {
        lw_intern(&heads->texts, heads->new_text);
        (void)lw_array_push(&heads->known, heads->head);
    }
    return heads->head;
}

void lw_heads_free(struct lw_heads *heads)
{
    lw_intern_free(&heads->texts);
    lw_array_free(&heads->known);
    lw_pairs_free(&heads->pairs);
    lw_array_free(&heads->parameters);
}
