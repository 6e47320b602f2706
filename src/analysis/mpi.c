#include "analysis/mpi.h"

#include "analysis/mpi_gathering.h"
#include "analysis/mpi_warnings.h"
#include "base/number.h"

#include <math.h>

/* Whether the ranks' time is known, and is the program's. */
static bool has_shares(const struct lw_mpi_profile *profile)
{
    return profile->unfinished.count == 0 && !profile->is_reading_costly;
}

double lw_mpi_share(const struct lw_mpi_profile *profile, uint32_t region, double in_mpi)
{
    const double whole = profile->regions.items[region].rank_seconds;
    return has_shares(profile) && whole > 0 ? in_mpi / whole : NAN;
}

static double heat(const struct lw_mpi_traffic *traffic)
{
    return fmax(traffic->bytes[LW_MPI_SENT], traffic->bytes[LW_MPI_RECEIVED]);
}

size_t lw_mpi_hottest(const struct lw_mpi_profile *profile, const struct lw_table *table,
                      size_t *order, size_t most)
{
    const struct lw_mpi_traffic *all = profile->traffic.items;
    size_t count = 0;
    for (size_t i = 0; i < profile->traffic.count; i++) {
        if ((all[i].region == LW_MPI_WHOLE_RUN) == profile->has_regions || !(heat(&all[i]) > 0) ||
            strcmp(lw_table_text(table, all[i].link), "lo") == 0)
            continue;
        size_t at = count;
        count += count < most;
        for (; at > 0 && heat(&all[order[at - 1]]) < heat(&all[i]); at--)
            if (at < most)
                order[at] = order[at - 1];
        if (at < most)
            order[at] = i;
    }
    return count;
}

static int compare_stays(const void *a, const void *b)
{
    const struct lw_mpi_stay *x = a, *y = b;
    return x->region != y->region ? LW_COMPARE(x->region, y->region) : LW_COMPARE(x->rank, y->rank);
}

static int compare_traffic(const void *a, const void *b, void *table)
{
    const struct lw_mpi_traffic *x = a, *y = b;
    if (x->region != y->region)
        return LW_COMPARE(x->region, y->region);
    if (x->node != y->node)
        return LW_COMPARE(x->node, y->node);
    return strverscmp(lw_table_text(table, x->link), lw_table_text(table, y->link));
}

static int compare_functions(const void *a, const void *b)
{
    const struct lw_mpi_tally *x = a, *y = b;
    return x->seconds != y->seconds ? LW_COMPARE(y->seconds, x->seconds)
                                    : LW_COMPARE(x->name, y->name);
}

static int compare_pairs(const void *a, const void *b)
{
    const struct lw_mpi_pair *x = a, *y = b;
    return x->from != y->from ? LW_COMPARE(x->from, y->from) : LW_COMPARE(x->to, y->to);
}

struct node_times {
    double slowest, reader; /* NaN where the node has no such rank in the region */
};

static void add_nodes(struct lw_mpi_region *region, const struct node_times *nodes, size_t count)
{
    double sum = 0;
    region->min = region->max = NAN;
    for (size_t i = 0; i < count; i++) {
        if (isnan(nodes[i].slowest))
            continue;
        region->nodes++;
        sum += nodes[i].slowest;
        region->min = fmin(region->min, nodes[i].slowest);
        region->max = fmax(region->max, nodes[i].slowest);
    }
    region->mean = region->nodes > 0 ? sum / region->nodes : NAN;
}

/* Takes the stays of region `id` off the front of `*next`. */
static void sum_region(struct lw_mpi_gathering *gathering, uint32_t id, size_t *next,
                       struct node_times *nodes)
{
    struct lw_mpi_profile *profile = gathering->profile;
    struct lw_mpi_region *region = &profile->regions.items[id];
    double most_work = 0, all_work = 0;
    for (uint32_t at = 0; at < profile->ranks.count; at++) {
        struct lw_mpi_rank *rank = &profile->ranks.items[at];
        const struct lw_mpi_stay *stay =
            *next < gathering->stays.count ? &gathering->stays.items[*next] : NULL;
        stay = stay && stay->region == id && stay->rank == at ? stay : NULL;
        *next += stay != NULL;
        if (stay && id == LW_MPI_WHOLE_RUN) {
            rank->elapsed = stay->elapsed;
            rank->in_mpi = stay->in_mpi;
        }
        region->in_mpi += stay ? stay->in_mpi : 0;
        if (!stay || !stay->is_entered) {
            if (rank->is_finished)
                lw_ranges_add(&region->absent, rank->rank, rank->rank + 1);
            continue;
        }
        region->ranks++;
        region->rank_seconds += stay->elapsed;
        nodes[rank->node].slowest = fmax(nodes[rank->node].slowest, stay->elapsed);
        if (profile->nodes.items[rank->node].reader == rank->rank)
            nodes[rank->node].reader = stay->elapsed;
        most_work = fmax(most_work, stay->elapsed - stay->in_mpi);
        all_work += fmax(0, stay->elapsed - stay->in_mpi);
    }
    /* With several threads, the time outside MPI is no rank's. */
    const bool is_known =
        region->ranks > 1 && all_work > 0 && profile->most_threads <= 1 && has_shares(profile);
    region->imbalance = is_known ? most_work * region->ranks / all_work - 1 : NAN;
    add_nodes(region, nodes, profile->nodes.count);
    if (id == LW_MPI_WHOLE_RUN && profile->unfinished.count > 0)
        region->min = region->mean = region->max = NAN;
}

static void sum_regions(struct lw_mpi_gathering *gathering)
{
    struct lw_mpi_profile *profile = gathering->profile;
    struct node_times *nodes = lw_allocate(profile->nodes.count, sizeof *nodes);
    size_t next_stay = 0, next_traffic = 0;
    for (uint32_t id = 0; id < profile->regions.count; id++) {
        for (size_t i = 0; i < profile->nodes.count; i++)
            nodes[i] = (struct node_times){NAN, NAN};
        sum_region(gathering, id, &next_stay, nodes);
        for (; next_traffic < profile->traffic.count &&
               profile->traffic.items[next_traffic].region == id;
             next_traffic++) {
            struct lw_mpi_traffic *traffic = &profile->traffic.items[next_traffic];
            traffic->seconds = nodes[traffic->node].reader;
            traffic->flags |= profile->unfinished.count > 0 ? LW_FLAG_PARTIAL : 0;
        }
    }
    free(nodes);
}

static void call_the_roll(struct lw_mpi_profile *profile)
{
    uint32_t expected = 0;
    LW_EACH(rank, &profile->ranks) {
        lw_ranges_add(&profile->absent, expected, rank->rank);
        expected = rank->rank + 1;
        if (!rank->is_finished)
            lw_ranges_add(&profile->unfinished, rank->rank, expected);
        profile->most_threads = LW_MAX(profile->most_threads, rank->threads);
    }
    profile->size = LW_MAX(profile->size, expected);
    lw_ranges_add(&profile->absent, expected, profile->size);
}

static void build(struct lw_mpi_gathering *gathering, const uint32_t *samples, size_t count)
{
    struct lw_mpi_profile *profile = gathering->profile;
    struct lw_table *table = gathering->table;
    lw_mpi_gather(gathering, samples, count);
    profile->has_regions = profile->regions.count > 2;
    call_the_roll(profile);
    double rank_seconds = 0;
    LW_EACH(stay, &gathering->stays)
        rank_seconds += stay->region == LW_MPI_WHOLE_RUN ? stay->elapsed : 0;
    profile->is_reading_costly = profile->unfinished.count == 0 &&
                                 gathering->reading_seconds > LW_COSTLY_SHARE * rank_seconds;
    lw_array_sort(&gathering->stays, compare_stays);
    lw_array_sort(&profile->functions, compare_functions);
    lw_array_sort(&profile->pairs, compare_pairs);
    if (profile->traffic.count > 1)
        qsort_r(profile->traffic.items, profile->traffic.count, sizeof *profile->traffic.items,
                compare_traffic, table);
    sum_regions(gathering);
    lw_mpi_gathering_free(gathering);
    lw_mpi_warn_of_profile(table, profile);
}

/* Gives its place, or LW_NO_ID if the launch is no MPI job. */
static uint32_t add_profile(struct lw_mpi_profiles *profiles, const struct lw_table *table,
                            uint32_t launch)
{
    uint64_t size;
    if (!lw_parse_unsigned(lw_span(lw_table_fact(table, launch, "mpi_ranks")), &size) ||
        size >= LW_NO_ID)
        return LW_NO_ID;
    (void)lw_array_push(&profiles->all,
                        (struct lw_mpi_profile){.launch = launch, .size = (uint32_t)size});
    return (uint32_t)profiles->all.count - 1;
}

/* Gives each launch's place among the profiles, or LW_NO_ID. */
static uint32_t *choose_launches(struct lw_mpi_profiles *profiles, const struct lw_table *table,
                                 const struct lw_selection *selection)
{
    uint32_t *places = lw_allocate(table->launches.count, sizeof *places);
    bool *is_selected = lw_allocate(table->launches.count, sizeof *is_selected);
    LW_EACH(pass, &table->repetitions)
        is_selected[pass->launch] |= selection->cases[pass->case_id];
    memset(places, 0xff, table->launches.count * sizeof *places);
    for (int left_out = 0; left_out <= 1; left_out++)
        for (uint32_t launch = 0; launch < table->launches.count; launch++)
            if (is_selected[launch] &&
                (lw_table_fact(table, launch, "left_out") != NULL) == left_out)
                places[launch] = add_profile(profiles, table, launch);
    LW_EACH(pass, &table->repetitions)
        if (places[pass->launch] != LW_NO_ID && (pass->flags & LW_FLAG_WARMUP))
            profiles->all.items[places[pass->launch]].has_warmup = true;
    free(is_selected);
    return places;
}

static void build_all(struct lw_mpi_profiles *profiles, struct lw_table *table,
                      const uint32_t *places)
{
    struct lw_mpi_meaning *meanings = lw_mpi_meanings(table);
    LW_ARRAY(uint32_t) *samples = lw_allocate(profiles->all.count, sizeof *samples);
    profiles->is_region = lw_allocate(lw_intern_count(&table->phases), sizeof(bool));
    profiles->is_region[LW_ROOT] = true;
    for (uint32_t i = 0; i < table->samples.count; i++) {
        const struct lw_sample *sample = &table->samples.items[i];
        const struct lw_repetition *pass = &table->repetitions.items[sample->repetition];
        const struct lw_mpi_meaning *meaning = &meanings[sample->metric];
        const uint32_t place = places[pass->launch];
        if (meaning->kind == LW_MPI_LINK &&
            (place == LW_NO_ID || !lw_mpi_is_layers_reading(table, sample))) {
            const struct lw_mpi_link_row row = {pass->case_id, sample->phase, meaning->subject,
                                                (uint32_t)meaning->direction};
            lw_intern(&profiles->other_readings, LW_SPAN_OF(row));
        }
        if (place == LW_NO_ID || meaning->kind == LW_MPI_OTHER)
            continue;
        (void)lw_array_push(&samples[place], i);
        profiles->is_region[sample->phase] |= meaning->kind == LW_MPI_ELAPSED;
    }
    for (size_t i = 0; i < profiles->all.count; i++) {
        build(&(struct lw_mpi_gathering){table, meanings, profiles->is_region,
                                         .profile = &profiles->all.items[i]},
              samples[i].items, samples[i].count);
        lw_array_free(&samples[i]);
    }
    lw_mpi_warn_of_sizes(table, profiles, places);
    free(samples);
    free(meanings);
}

void lw_mpi_profiles_find(struct lw_mpi_profiles *profiles, struct lw_table *table,
                          const struct lw_selection *selection)
{
    *profiles = (struct lw_mpi_profiles){0};
    uint32_t *places = choose_launches(profiles, table, selection);
    if (profiles->all.count > 0)
        build_all(profiles, table, places);
    free(places);
}

void lw_mpi_profiles_free(struct lw_mpi_profiles *profiles)
{
    LW_EACH(profile, &profiles->all) {
        LW_EACH(region, &profile->regions)
            lw_ranges_free(&region->absent);
        lw_ranges_free(&profile->absent);
        lw_ranges_free(&profile->unfinished);
        lw_array_free(&profile->ranks);
        lw_array_free(&profile->nodes);
        lw_array_free(&profile->regions);
        lw_array_free(&profile->functions);
        lw_array_free(&profile->traffic);
        lw_array_free(&profile->pairs);
    }
    lw_array_free(&profiles->all);
    free(profiles->is_region);
    lw_intern_free(&profiles->other_readings);
}
