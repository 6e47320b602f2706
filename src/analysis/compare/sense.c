#include "analysis/compare/sense.h"

#include <ctype.h>
#include <fnmatch.h>

/* Patterns for a name in lower case, with a space round each word, and "s" for a last "sec". */
static const char *const rates[] = {
    "*throughput*", "*bandwidth*", "*speedup*", "*flops *", "* per s *", "* per sec*",
    "*/s *",        "*bps *",      "*pps *",    "* ops *",  "* fps *",   "* iops *",
    "* bw *",       "* ipc *",     "*lups *",   "*gups *",  NULL};
static const char *const times[] = {"*time *",   "*latency*",  "*duration*", "*elapsed*",
                                    "*cycles *", "*seconds *", "* s *",      "* sec *",
                                    "* ms *",    "* us *",     "* ns *",     NULL};
/* Rates that lost their slash. A plural is one only alone: serve_requests_s is a phase's time. */
static const char *const slashless[] = {"* [kmgt]b s ",
                                        "* [kmgt]ib s ",
                                        "* [kmgt]bit s ",
                                        "* [kmgt]flop s ",
                                        " bytes s ",
                                        " items s ",
                                        " req s ",
                                        " requests s ",
                                        " queries s ",
                                        " samples s ",
                                        " tokens s ",
                                        " transactions s ",
                                        NULL};
/* These are costs though they hold a rate's word, as the latency_ipc_us of a phase "ipc" does. */
static const char *const costs[] = {" latency * s ",
                                    " latency * [mun]s ",
                                    " time * s ",
                                    " time * [mun]s ",
                                    " duration * s ",
                                    " duration * [mun]s ",
                                    "* time s ",
                                    "* time [mun]s ",
                                    "* latency ",
                                    "* latency s ",
                                    "* latency [mun]s ",
                                    " [mun]s per *",
                                    " cycles per *",
                                    " seconds per *",
                                    " energy * j ",
                                    " energy * [mun]j ",
                                    NULL};
/* And these are rates though they look like such costs. */
static const char *const yields[] = {"* per s *",     "* per sec*",    "* per [mun]s *",
                                     "* per j ",      "* per [mun]j ", "* [kmgt]b s ",
                                     "* [kmgt]ib s ", "*efficiency*",  NULL};

static void add_words(struct lw_buffer *out, const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    do {
        if (isalnum(*c) || *c == '/')
            lw_buffer_add_char(out, (char)tolower(*c));
        else if (out->data[out->size - 1] != ' ')
            lw_buffer_add_char(out, ' ');
    } while (*c++);
}

static bool sounds_like(const struct lw_table *table, uint32_t id, const char *const *patterns)
{
    const struct lw_metric *metric = lw_table_metric(table, id);
    struct lw_buffer words = {0};
    lw_buffer_add_char(&words, ' ');
    add_words(&words, lw_table_text(table, metric->name));
    add_words(&words, lw_table_text(table, metric->unit));
    if (fnmatch("* sec ", lw_buffer_text(&words), 0) == 0) {
        lw_buffer_cut(&words, words.size - strlen("ec "));
        lw_buffer_add_char(&words, ' ');
    }
    while (*patterns && fnmatch(*patterns, lw_buffer_text(&words), 0) != 0)
        patterns++;
    lw_buffer_free(&words);
    return *patterns != NULL;
}

bool lw_metric_is_rate(const struct lw_table *table, uint32_t metric)
{
    const uint32_t kind = lw_table_metric(table, metric)->kind;
    if (kind == LW_KIND_DURATION || kind == LW_KIND_COUNT)
        return false;
    if (sounds_like(table, metric, costs))
        return sounds_like(table, metric, rates) && sounds_like(table, metric, yields);
    return sounds_like(table, metric, rates) || sounds_like(table, metric, slashless);
}

enum lw_relevance lw_metric_relevance(const struct lw_table *table, uint32_t metric)
{
    if (lw_table_metric(table, metric)->kind == LW_KIND_DURATION)
        return LW_IS_A_DURATION;
    return sounds_like(table, metric, times) || lw_metric_is_rate(table, metric)
               ? LW_SOUNDS_LIKE_SPEED
               : LW_TELLS_NOTHING;
}
