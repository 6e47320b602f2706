#include "analysis/compare/sense.h"

#include <ctype.h>
#include <fnmatch.h>

/* Patterns for a name in lower case, with a space before and after each of its words. */
static const char *const rates[] = {
    "*throughput*", "*bandwidth*", "*speedup*", "*flops *", "* per s *", "* per sec*",
    "*/s *",        "*bps *",      "*pps *",    "* ops *",  "* fps *",   "* iops *",
    "* bw *",       "* ipc *",     "*lups *",   "*gups *",  NULL};
static const char *const times[] = {"*time *",   "*latency*",  "*duration*", "*elapsed*",
                                    "*cycles *", "*seconds *", "* s *",      "* sec *",
                                    "* ms *",    "* us *",     "* ns *",     NULL};

static void add_words(struct lw_buffer *out, const char *text)
{
    lw_buffer_add_char(out, ' ');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        lw_buffer_add_char(out, (char)(isalnum(*c) || *c == '/' ? tolower(*c) : ' '));
    lw_buffer_add_char(out, ' ');
}

static bool sounds_like(const struct lw_table *table, uint32_t id, const char *const *patterns)
{
    const struct lw_metric *metric = lw_table_metric(table, id);
    struct lw_buffer words = {0};
    add_words(&words, lw_table_text(table, metric->name));
    add_words(&words, lw_table_text(table, metric->unit));
    while (*patterns && fnmatch(*patterns, lw_buffer_text(&words), 0) != 0)
        patterns++;
    lw_buffer_free(&words);
    return *patterns != NULL;
}

bool lw_metric_is_rate(const struct lw_table *table, uint32_t metric)
{
    const uint32_t kind = lw_table_metric(table, metric)->kind;
    return kind != LW_KIND_DURATION && kind != LW_KIND_COUNT && sounds_like(table, metric, rates);
}

enum lw_relevance lw_metric_relevance(const struct lw_table *table, uint32_t metric)
{
    if (lw_table_metric(table, metric)->kind == LW_KIND_DURATION)
        return LW_IS_A_DURATION;
    return sounds_like(table, metric, times) || lw_metric_is_rate(table, metric)
               ? LW_SOUNDS_LIKE_SPEED
               : LW_TELLS_NOTHING;
}
