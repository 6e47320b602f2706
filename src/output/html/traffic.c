/* Heat maps of an MPI launch: ranks by ranks, and nodes by links. */
#include "output/html/heat.h"
#include "output/html/outline.h"
#include "output/report_mpi.h"

enum {
    MOST_REGIONS = 4 /* with a map of their own */
};

struct link {
    const char *name;
    uint32_t text;
};

struct links {
    LW_ARRAY(struct link) busy; /* by name */
    uint32_t *columns; /* by text id; 0 for an idle link, and else one more than its place */
    size_t idle;
};

static void add_pairs(struct lw_page *page, const struct lw_mpi_profile *profile)
{
    struct lw_heat heat = {"Bytes between ranks",
                           "Sends and puts, without collectives",
                           "sent",
                           "B",
                           .adds_up = true,
                           .rows = {"from rank", .count = profile->size},
                           .columns = {"to rank", .count = profile->size}};
    LW_EACH(pair, &profile->pairs)
        if (pair->from < profile->size && pair->to < profile->size)
            (void)lw_array_push(&heat.cells, (struct lw_heat_cell){pair->from, pair->to,
                                                                   .value = (double)pair->bytes});
    if (profile->absent.count > 0)
        heat.note = "Ranks that were not profiled have empty rows.";
    lw_heat_add(page, &heat);
}

static int compare_links(const void *a, const void *b)
{
    return strverscmp(((const struct link *)a)->name, ((const struct link *)b)->name);
}

static struct links find_links(const struct lw_table *table, const struct lw_mpi_profile *profile)
{
    struct links links = {.columns = lw_allocate(lw_intern_count(&table->texts), sizeof(uint32_t))};
    struct lw_intern all = {0};
    LW_EACH(traffic, &profile->traffic) {
        lw_intern(&all, LW_SPAN_OF(traffic->link));
        if (lw_mpi_is_idle(traffic) || links.columns[traffic->link])
            continue;
        links.columns[traffic->link] = 1;
        (void)lw_array_push(&links.busy,
                            (struct link){lw_table_text(table, traffic->link), traffic->link});
    }
    lw_array_sort(&links.busy, compare_links);
    for (uint32_t i = 0; i < links.busy.count; i++)
        links.columns[links.busy.items[i].text] = i + 1;
    links.idle = lw_intern_count(&all) - links.busy.count;
    lw_intern_free(&all);
    return links;
}

static void add_links(struct lw_page *page, const struct lw_mpi_profile *profile,
                      const struct links *links, uint32_t region, int direction)
{
    const char *verb = direction == LW_MPI_SENT ? "sent" : "received";
    struct lw_heat heat = {
        lw_page_text(page, "Bytes %s, by node and link", verb),
        region == LW_MPI_WHOLE_RUN
            ? "Whole run"
            : lw_page_text(page, "Region: %s", lw_mpi_region_name(page->table, profile, region)),
        verb,
        "B",
        LW_MPI_LINKS_NOTE,
        .rows.name = "node",
        .columns.name = "link"};
    if (links->idle > 0)
        heat.note =
            lw_page_text(page, "%s %s left out.", heat.note,
                         lw_page_count(page, links->idle, "idle link is", "idle links are"));
    if (profile->unfinished.count > 0)
        heat.subtitle = lw_page_text(page, "%s, up to the last change of region", heat.subtitle);
    LW_EACH(node, &profile->nodes)
        lw_heat_label(&heat.rows, lw_table_text(page->table, node->name));
    LW_EACH(link, &links->busy)
        lw_heat_label(&heat.columns, link->name);
    LW_EACH(traffic, &profile->traffic) {
        if (traffic->region != region || links->columns[traffic->link] == 0)
            continue;
        (void)lw_array_push(&heat.cells,
                            (struct lw_heat_cell){traffic->node, links->columns[traffic->link] - 1,
                                                  traffic->bytes[direction], traffic->flags});
        heat.missing =
            traffic->missing ? lw_table_text(page->table, traffic->missing) : heat.missing;
    }
    lw_heat_add(page, &heat);
}

static void add_busiest_regions(struct lw_page *page, const struct lw_mpi_profile *profile,
                                const struct links *links)
{
    double *sent = lw_allocate(profile->regions.count, sizeof *sent);
    size_t busy = 0, drawn = 0;
    LW_EACH(traffic, &profile->traffic) {
        if (traffic->region == LW_MPI_WHOLE_RUN || !(traffic->bytes[LW_MPI_SENT] > 0))
            continue;
        busy += sent[traffic->region] == 0;
        sent[traffic->region] += traffic->bytes[LW_MPI_SENT];
    }
    for (; drawn < LW_MIN(busy, MOST_REGIONS) && lw_page_room(page) > 0; drawn++) {
        uint32_t busiest = 0;
        for (uint32_t region = 0; region < profile->regions.count; region++)
            busiest = sent[region] > sent[busiest] ? region : busiest;
        add_links(page, profile, links, busiest, LW_MPI_SENT);
        sent[busiest] = 0;
    }
    if (drawn < busy)
        lw_page_omit(
            page,
            lw_page_text(
                page, "Links are mapped for the busiest %zu of %zu regions; --format json has all.",
                drawn, busy));
    free(sent);
}

void lw_outline_add_traffic(struct lw_page *page, const struct lw_mpi_profile *profile)
{
    struct links links = find_links(page->table, profile);
    add_pairs(page, profile);
    for (int direction = 0; direction < LW_MPI_DIRECTIONS; direction++)
        add_links(page, profile, &links, LW_MPI_WHOLE_RUN, direction);
    if (profile->has_regions)
        add_busiest_regions(page, profile, &links);
    lw_array_free(&links.busy);
    free(links.columns);
}
