/* bgqncl's lines: REGION WORLD_RANK A B C D E T ** VALUE..., one for each region and node. */
#include "analysis/mpi.h"
#include "base/number.h"
#include "output/exports/export.h"

#include <math.h>

enum {
    CHUNK_BYTES = 32
};

struct columns {
    LW_ARRAY(uint32_t) links; /* of all nodes, by name */
};

static int compare_links(const void *a, const void *b, void *table)
{
    return strverscmp(lw_table_text(table, *(const uint32_t *)a),
                      lw_table_text(table, *(const uint32_t *)b));
}

static void find_columns(struct columns *columns, struct lw_table *table,
                         const struct lw_mpi_profile *profile)
{
    struct lw_intern seen = {0};
    LW_EACH(traffic, &profile->traffic)
        if (lw_intern(&seen, LW_SPAN_OF(traffic->link)) == columns->links.count)
            (void)lw_array_push(&columns->links, traffic->link);
    if (columns->links.count > 1)
        qsort_r(columns->links.items, columns->links.count, sizeof(uint32_t), compare_links, table);
    lw_intern_free(&seen);
}

static bool has_named_regions(const struct lw_table *table, const struct lw_mpi_profile *profile)
{
    return lw_span_is(lw_span(lw_table_fact(table, profile->launch, "mpi_pcontrol")), "named");
}

/* Named regions are numbered in their order. A program without regions is region 0. */
static uint64_t number_of(const struct lw_table *table, const struct lw_mpi_profile *profile,
                          uint32_t region)
{
    struct lw_span name = lw_intern_key(&table->texts, profile->regions.items[region].name);
    uint64_t number;
    return !has_named_regions(table, profile) && lw_span_is(lw_span_split(&name, ' '), "region") &&
                   lw_parse_unsigned(name, &number)
               ? number
               : region;
}

static bool is_written(const struct lw_mpi_profile *profile, uint32_t region)
{
    return profile->has_regions ? region != LW_MPI_WHOLE_RUN && region + 1 < profile->regions.count
                                : region == LW_MPI_WHOLE_RUN;
}

/* The lines have no room for names. */
static void tell_names(struct lw_table *table, const struct lw_mpi_profile *profile,
                       const struct columns *columns)
{
    struct lw_buffer text = {0};
    LW_EACH(link, &columns->links)
        lw_buffer_printf(&text, "%s%s", text.size > 0 ? ", " : "", lw_table_text(table, *link));
    for (uint32_t region = 1; has_named_regions(table, profile) && is_written(profile, region);
         region++)
        lw_buffer_printf(&text, "; region %u is \"%s\"", region,
                         lw_table_text(table, profile->regions.items[region].name));
    lw_table_warn(table, "bgqncl-columns",
                  "bgqncl's lines name nothing: their values are 32-byte chunks sent on %s",
                  lw_buffer_text(&text));
    lw_buffer_free(&text);
}

/* Takes one node's links in one region off `traffic`. One that it lacks sent nothing. */
static const struct lw_mpi_traffic *write_values(const struct lw_mpi_traffic *traffic,
                                                 const struct lw_mpi_traffic *end,
                                                 const struct columns *columns, FILE *out)
{
    const uint32_t region = traffic->region, node = traffic->node;
    LW_EACH(link, &columns->links) {
        const bool has_link = traffic < end && traffic->region == region && traffic->node == node &&
                              traffic->link == *link;
        const double bytes = has_link ? traffic++->bytes[LW_MPI_SENT] : 0;
        fprintf(out, " %s",
                isnan(bytes) ? "nan" : lw_format_amount(ceill(bytes / CHUNK_BYTES)).text);
    }
    fputc('\n', out);
    return traffic;
}

static void write_lines(struct lw_table *table, const struct lw_mpi_profile *profile, FILE *out)
{
    struct columns columns = {0};
    find_columns(&columns, table, profile);
    tell_names(table, profile, &columns);
    const struct lw_mpi_traffic *traffic = profile->traffic.items,
                                *end = traffic + profile->traffic.count;
    while (traffic < end) {
        if (!is_written(profile, traffic->region)) {
            traffic++;
            continue;
        }
        /* There is no torus, so the nodes stand in a row along A. */
        fprintf(out, "%llu %u %u 0 0 0 0 0 **",
                (unsigned long long)number_of(table, profile, traffic->region),
                profile->nodes.items[traffic->node].reader, traffic->node);
        traffic = write_values(traffic, end, &columns, out);
    }
    lw_array_free(&columns.links);
}

static bool check(const struct lw_table *table, const struct lw_mpi_profiles *profiles,
                  struct lw_error *error)
{
    if (profiles->all.count == 0)
        return lw_fail(error,
                       "bgqncl's lines need an MPI launch, and the input has none; record one "
                       "with `mpirun lapwing run --mpi`");
    const struct lw_mpi_profile *profile = profiles->all.items;
    if (profiles->all.count > 1)
        return lw_fail(error,
                       "bgqncl's lines hold one launch, and the input has %zu with MPI; name the "
                       "files of one, such as *%s.*.lwr",
                       profiles->all.count,
                       lw_table_text(table, table->launches.items[profile->launch].name));
    return profile->traffic.count > 0 ||
           lw_fail(error, "the launch has no readings of links; record it without --links none");
}

bool lw_bgqncl_write(const struct lw_export *export, FILE *out, struct lw_error *error)
{
    struct lw_mpi_profiles profiles;
    lw_mpi_profiles_find(&profiles, export->table, export->selection);
    const bool is_possible = check(export->table, &profiles, error);
    if (is_possible)
        write_lines(export->table, profiles.all.items, out);
    lw_mpi_profiles_free(&profiles);
    return is_possible;
}
