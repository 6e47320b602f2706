#include "analysis/mpi_meaning.h"

#include "analysis/groups.h"
#include "base/number.h"

struct spelling {
    const char *prefix, *endings[LW_MPI_DIRECTIONS];
};

static const struct spelling counter = {"net:", {":tx_bytes", ":rx_bytes"}},
                             rate = {"derived:", {":tx_bandwidth", ":rx_bandwidth"}};

static struct lw_span link_in(struct lw_span metric, const struct spelling *spelling,
                              int *direction)
{
    const size_t start = strlen(spelling->prefix), frame = start + strlen(spelling->endings[0]);
    if (metric.size <= frame || !lw_span_starts_with(metric, spelling->prefix))
        return lw_span("");
    const struct lw_span link = {metric.data + start, metric.size - frame};
    for (*direction = 0; *direction < LW_MPI_DIRECTIONS; ++*direction)
        if (lw_span_is(lw_span_after(metric, start + link.size), spelling->endings[*direction]))
            return link;
    return lw_span("");
}

struct lw_span lw_mpi_link_of(struct lw_span metric, int *direction)
{
    const struct lw_span link = link_in(metric, &counter, direction);
    return link.size > 0 ? link : link_in(metric, &rate, direction);
}

bool lw_mpi_is_layers_reading(const struct lw_table *table, const struct lw_sample *sample)
{
    const uint32_t *on = lw_table_location(table, sample->location)->on;
    return on[LW_AXIS_THREAD] == LW_NO_ID && on[LW_AXIS_PROCESS] != LW_NO_ID;
}

static struct lw_mpi_meaning meaning_of(struct lw_table *table, uint32_t metric)
{
    struct lw_mpi_meaning meaning = {.kind = LW_MPI_OTHER};
    struct lw_span name = lw_intern_key(&table->texts, lw_table_metric(table, metric)->name);
    const struct lw_span link = link_in(name, &counter, &meaning.direction);
    uint64_t peer;
    if (lw_metric_is(table, metric, "time", "s")) {
        meaning.kind = LW_MPI_TIME;
    } else if (lw_metric_is(table, metric, "bytes", "B")) {
        meaning.kind = LW_MPI_BYTES;
    } else if (lw_metric_is(table, metric, LW_MPI_ELAPSED_METRIC, "s")) {
        meaning.kind = LW_MPI_ELAPSED;
    } else if (lw_metric_is(table, metric, LW_COST_METRIC, "s")) {
        meaning.kind = LW_MPI_COST;
    } else if (link.size > 0) {
        meaning.kind = LW_MPI_LINK;
        meaning.subject = lw_table_add_text(table, link);
    } else if (lw_span_is(lw_span_split(&name, '-'), "mpi:rank") &&
               lw_parse_unsigned(lw_span_split(&name, ':'), &peer) && peer < LW_NO_ID &&
               lw_span_is(name, "sent_bytes")) {
        meaning.kind = LW_MPI_PEER;
        meaning.subject = (uint32_t)peer;
    }
    return meaning;
}

struct lw_mpi_meaning *lw_mpi_meanings(struct lw_table *table)
{
    const uint32_t count = lw_intern_count(&table->metrics);
    struct lw_mpi_meaning *meanings = lw_allocate(count, sizeof *meanings);
    for (uint32_t metric = 0; metric < count; metric++)
        meanings[metric] = meaning_of(table, metric);
    return meanings;
}
