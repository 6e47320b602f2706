#include "analysis/mpi_warnings.h"

#include "base/quantity.h"

enum {
    MOST_NAMED_REGIONS = 6
};

static void warn_of_ranks(struct lw_table *table, const struct lw_mpi_profile *profile,
                          const char *code, const struct lw_ranges *ranks, const char *fate)
{
    if (ranks->count == 0)
        return;
    struct lw_buffer list = {0};
    lw_ranges_write(ranks, "rank", &list);
    lw_table_warn(table, code, "%s of %u (launch %s) %s", lw_buffer_text(&list), profile->size,
                  lw_table_text(table, table->launches.items[profile->launch].name), fate);
    table->launches.items[profile->launch].complete = false;
    lw_buffer_free(&list);
}

static void warn_of_regions(struct lw_table *table, const struct lw_mpi_profile *profile)
{
    struct lw_buffer list = {0};
    size_t count = 0;
    LW_EACH(region, &profile->regions) {
        if (region->absent.count == 0 || region->name == 0 || ++count > MOST_NAMED_REGIONS)
            continue;
        lw_buffer_add_text(&list, count > 1 ? "; " : "");
        lw_ranges_write(&region->absent, "rank", &list);
        lw_buffer_printf(&list, " never entered \"%.80s\"", lw_table_text(table, region->name));
    }
    if (count > MOST_NAMED_REGIONS)
        lw_buffer_printf(&list, "; %zu more regions lack ranks", count - MOST_NAMED_REGIONS);
    if (count > 0)
        lw_table_warn(table, "mpi-regions-differ",
                      "the ranks of launch %s disagree on their regions: %s. A region's figures "
                      "are of the ranks that entered it, and a node's links follow its lowest rank",
                      lw_table_text(table, table->launches.items[profile->launch].name),
                      lw_buffer_text(&list));
    lw_buffer_free(&list);
}

void lw_mpi_warn_of_profile(struct lw_table *table, const struct lw_mpi_profile *profile)
{
    warn_of_ranks(table, profile, "mpi-missing-ranks", &profile->absent,
                  "left no MPI profile, so the figures are of the others; run every rank under "
                  "`lapwing run --mpi`, and give the report the files of all nodes");
    warn_of_ranks(
        table, profile, "mpi-unfinished-ranks", &profile->unfinished,
        "did not get through MPI_Finalize; finished calls and visits are kept, and shares "
        "of time are unknown");
    warn_of_regions(table, profile);
    if (profile->has_several_jobs)
        lw_table_warn(table, "mpi-several-jobs",
                      "a launch ran several MPI jobs, which its MPI tables add up rank by rank, "
                      "as if one followed the other; give each job a launch of its own");
    if (profile->is_reading_costly)
        lw_table_warn(
            table, "mpi-counter-cost",
            "reading counters took over %s as long as the ranks ran. The MPI tables' elapsed "
            "times include what falls after MPI_Init, so they give no shares or imbalance; count "
            "fewer phases, as with --counter-phases '!MPI_*'",
            lw_format_percent(LW_COSTLY_SHARE).text);
}

/* Cases with fewer parameters come before a program knows its size, or are the launch's totals. */
static size_t detail_of(const struct lw_table *table, const struct lw_repetition *pass)
{
    const struct lw_case *own = lw_table_case(table, pass->case_id);
    size_t count;
    (void)lw_table_parameters(table, own->parameters, &count);
    return own->benchmark == LW_NO_ID ? count : SIZE_MAX;
}

void lw_mpi_warn_of_sizes(struct lw_table *table, const struct lw_mpi_profiles *profiles,
                          const uint32_t *places)
{
    uint32_t *sizes = lw_allocate(lw_intern_count(&table->cases), sizeof *sizes);
    size_t *finest = lw_allocate(table->launches.count, sizeof *finest);
    LW_EACH(pass, &table->repetitions)
        finest[pass->launch] = LW_MAX(finest[pass->launch], detail_of(table, pass));
    LW_EACH(pass, &table->repetitions) {
        if (places[pass->launch] == LW_NO_ID || detail_of(table, pass) < finest[pass->launch])
            continue;
        const uint32_t size = profiles->all.items[places[pass->launch]].size;
        if (sizes[pass->case_id] != 0 && sizes[pass->case_id] != size) {
            lw_table_warn(table, "mpi-sizes-differ",
                          "jobs of %u and of %u ranks have the same parameters, so their figures "
                          "are merged; make the number of ranks a parameter, as `lapwing sweep -p "
                          "ranks=...` does",
                          sizes[pass->case_id], size);
            break;
        }
        sizes[pass->case_id] = size;
    }
    free(finest);
    free(sizes);
}
