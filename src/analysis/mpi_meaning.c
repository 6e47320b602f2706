#include "analysis/mpi_meaning.h"

#include "analysis/groups.h"
#include "base/number.h"

struct lw_span lw_mpi_link_of(struct lw_span metric, int *direction)
{
    static const char prefix[] = "net:", *const endings[] = {":tx_bytes", ":rx_bytes"};
    const size_t frame = strlen(prefix) + strlen(endings[0]);
    if (metric.size <= frame || !lw_span_starts_with(metric, prefix))
        return lw_span("");
    const struct lw_span link = {metric.data + strlen(prefix), metric.size - frame};
    for (*direction = 0; *direction < LW_MPI_DIRECTIONS; ++*direction)
        if (lw_span_is(lw_span_after(metric, strlen(prefix) + link.size), endings[*direction]))
            return link;
    return lw_span("");
}

static struct lw_mpi_meaning meaning_of(struct lw_table *table, uint32_t metric)
{
    struct lw_mpi_meaning meaning = {.kind = LW_MPI_OTHER};
    struct lw_span name = lw_intern_key(&table->texts, lw_table_metric(table, metric)->name);
    const struct lw_span link = lw_mpi_link_of(name, &meaning.direction);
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
