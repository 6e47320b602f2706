#include "output/report_mpi.h"
#include "output/table_json.h"

#include <math.h>

struct writer {
    struct lw_json *json;
    const struct lw_table *table;
    const struct lw_mpi_profile *profile;
};

static void put_text(const struct writer *writer, const char *key, uint32_t text)
{
    lw_json_table_text(writer->json, key, writer->table, text);
}

/* The whole run is null. */
static void put_region_name(const struct writer *writer, uint32_t region)
{
    if (region == LW_MPI_WHOLE_RUN)
        lw_json_null(writer->json, "region");
    else
        put_text(writer, "region", writer->profile->regions.items[region].name);
}

static void put_ranges(struct lw_json *json, const char *key, const struct lw_ranges *ranges)
{
    lw_json_begin_array(json, key);
    LW_EACH(range, &ranges->all) {
        lw_json_begin_array(json, NULL);
        lw_json_number(json, NULL, range->first);
        lw_json_number(json, NULL, range->last);
        lw_json_end_array(json);
    }
    lw_json_end_array(json);
}

static void put_ranks(const struct writer *writer)
{
    struct lw_json *json = writer->json;
    lw_json_begin_array(json, "ranks");
    LW_EACH(rank, &writer->profile->ranks) {
        lw_json_begin_object(json, NULL);
        lw_json_number(json, "rank", rank->rank);
        put_text(writer, "node", writer->profile->nodes.items[rank->node].name);
        lw_json_number(json, "threads", rank->threads);
        lw_json_number(json, "elapsed", rank->is_finished ? rank->elapsed : NAN);
        lw_json_number(json, "in_mpi", rank->in_mpi);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}

static void put_regions(const struct writer *writer)
{
    struct lw_json *json = writer->json;
    lw_json_begin_array(json, "regions");
    for (uint32_t id = 0; id < writer->profile->regions.count; id++) {
        const struct lw_mpi_region *region = &writer->profile->regions.items[id];
        lw_json_begin_object(json, NULL);
        put_region_name(writer, id);
        lw_json_number(json, "ranks", region->ranks);
        lw_json_number(json, "nodes", region->nodes);
        lw_json_number(json, "min", region->min);
        lw_json_number(json, "mean", region->mean);
        lw_json_number(json, "max", region->max);
        lw_json_number(json, "share", lw_mpi_share(writer->profile, id, region->in_mpi));
        lw_json_number(json, "imbalance", region->imbalance);
        put_ranges(json, "missing_ranks", &region->absent);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}

static void put_sizes(struct lw_json *json, const struct lw_mpi_tally *function)
{
    lw_json_number(json, "bytes", function->bytes);
    lw_json_begin_array(json, "sizes");
    for (int i = 0; i < LW_MPI_SIZE_CLASSES; i++) {
        if (function->sizes[i] == 0)
            continue;
        lw_json_begin_array(json, NULL);
        lw_json_number(json, NULL, i > 0 ? ldexpl(1, i - 1) : 0);
        lw_json_number(json, NULL, (long double)function->sizes[i]);
        lw_json_end_array(json);
    }
    lw_json_end_array(json);
}

static void put_functions(const struct writer *writer)
{
    struct lw_json *json = writer->json;
    lw_json_begin_array(json, "functions");
    LW_EACH(function, &writer->profile->functions) {
        lw_json_begin_object(json, NULL);
        put_text(writer, "function", function->name);
        lw_json_number(json, "calls", (long double)function->calls);
        lw_json_number(json, "total", function->seconds);
        lw_json_number(json, "slowest_total", function->slowest);
        lw_json_number(json, "share",
                       lw_mpi_share(writer->profile, LW_MPI_WHOLE_RUN, function->seconds));
        if (function->has_bytes)
            put_sizes(json, function);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}

static void put_link(const struct writer *writer, const struct lw_mpi_traffic *traffic)
{
    struct lw_json *json = writer->json;
    lw_json_begin_object(json, NULL);
    put_region_name(writer, traffic->region);
    put_text(writer, "node", writer->profile->nodes.items[traffic->node].name);
    put_text(writer, "link", traffic->link);
    lw_json_number(json, "sent_bytes", traffic->bytes[LW_MPI_SENT]);
    lw_json_number(json, "received_bytes", traffic->bytes[LW_MPI_RECEIVED]);
    lw_json_number(json, "elapsed", traffic->seconds);
    lw_json_flags(json, traffic->flags);
    if (traffic->missing)
        put_text(writer, "missing", traffic->missing);
    lw_json_end_object(json);
}

static void put_links(const struct writer *writer)
{
    const struct lw_mpi_profile *profile = writer->profile;
    lw_json_text(writer->json, "links_note", LW_MPI_LINKS_NOTE);
    lw_json_begin_array(writer->json, "links");
    LW_EACH(traffic, &profile->traffic)
        put_link(writer, traffic);
    lw_json_end_array(writer->json);
    size_t order[LW_MPI_HOTTEST];
    const size_t count = lw_mpi_hottest(profile, writer->table, order, LW_MPI_HOTTEST);
    lw_json_begin_array(writer->json, "hottest_links");
    for (size_t i = 0; i < count; i++)
        put_link(writer, &profile->traffic.items[order[i]]);
    lw_json_end_array(writer->json);
}

static void put_pairs(const struct writer *writer)
{
    struct lw_json *json = writer->json;
    lw_json_begin_array(json, "pairs");
    LW_EACH(pair, &writer->profile->pairs) {
        lw_json_begin_object(json, NULL);
        lw_json_number(json, "from", pair->from);
        lw_json_number(json, "to", pair->to);
        lw_json_number(json, "messages", (long double)pair->messages);
        lw_json_number(json, "bytes", pair->bytes);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}

void lw_report_put_mpi(const struct lw_report *report, struct lw_json *json)
{
    if (!report->mpi || report->mpi->all.count == 0)
        return;
    lw_json_begin_array(json, "mpi");
    LW_EACH(profile, &report->mpi->all) {
        const struct writer writer = {json, report->table, profile};
        lw_json_begin_object(json, NULL);
        put_text(&writer, "launch", report->table->launches.items[profile->launch].name);
        lw_json_parameters(json, report->table,
                           report->table->launches.items[profile->launch].parameters);
        lw_json_number(json, "size", profile->size);
        lw_json_bool(json, "summed_over_threads", profile->most_threads > 1);
        put_ranges(json, "missing_ranks", &profile->absent);
        put_ranges(json, "unfinished_ranks", &profile->unfinished);
        put_regions(&writer);
        put_functions(&writer);
        put_ranks(&writer);
        put_links(&writer);
        put_pairs(&writer);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
}
