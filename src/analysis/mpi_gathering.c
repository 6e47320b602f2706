#include "analysis/mpi_gathering.h"

#include "table/fold.h"

#include <math.h>

static uint32_t place_of(struct lw_intern *keys, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t key[] = {a, b, c};
    return lw_intern(keys, LW_SPAN_OF(key));
}

static uint32_t known_place_of(const struct lw_intern *keys, uint32_t a)
{
    const uint32_t key[] = {a, 0, 0};
    return lw_intern_find(keys, LW_SPAN_OF(key));
}

static uint32_t rank_at(const struct lw_mpi_gathering *gathering, uint32_t location)
{
    return known_place_of(&gathering->rank_keys,
                          lw_table_location(gathering->table, location)->on[LW_AXIS_RANK]);
}

static uint32_t name_of(const struct lw_mpi_gathering *gathering, uint32_t phase)
{
    return lw_table_phase(gathering->table, phase)->name;
}

static int compare_ranks(const void *a, const void *b)
{
    return LW_COMPARE(((const struct lw_mpi_rank *)a)->rank, ((const struct lw_mpi_rank *)b)->rank);
}

static int compare_regions(const void *a, const void *b, void *table)
{
    const char *x = lw_table_text(table, ((const struct lw_mpi_region *)a)->name);
    const char *y = lw_table_text(table, ((const struct lw_mpi_region *)b)->name);
    const int order = (strcmp(x, LW_MPI_OUTSIDE) == 0) - (strcmp(y, LW_MPI_OUTSIDE) == 0);
    return order != 0 ? order : strverscmp(x, y);
}

static void note_region(struct lw_mpi_gathering *gathering, uint32_t name)
{
    struct lw_mpi_profile *profile = gathering->profile;
    if (place_of(&gathering->region_keys, name, 0, 0) == profile->regions.count)
        (void)lw_array_push(&profile->regions, (struct lw_mpi_region){.name = name});
}

/* A rank is profiled if it has a call or a region. Until they are sorted, `node` is a name. */
static void note_members(struct lw_mpi_gathering *gathering, const struct lw_sample *sample)
{
    struct lw_mpi_profile *profile = gathering->profile;
    const struct lw_location *location = lw_table_location(gathering->table, sample->location);
    const bool is_elapsed = gathering->meanings[sample->metric].kind == LW_MPI_ELAPSED;
    const uint32_t rank = location->on[LW_AXIS_RANK], node = location->on[LW_AXIS_NODE];
    if (rank == LW_NO_ID || (!is_elapsed && !lw_phase_is_mpi_call(gathering->table, sample->phase)))
        return;
    if (place_of(&gathering->rank_keys, rank, 0, 0) == profile->ranks.count)
        (void)lw_array_push(
            &profile->ranks,
            (struct lw_mpi_rank){.rank = rank, .node = node == LW_NO_ID ? 0 : node});
    if (is_elapsed)
        note_region(gathering, name_of(gathering, sample->phase));
}

static void order_members(struct lw_mpi_gathering *gathering)
{
    struct lw_mpi_profile *profile = gathering->profile;
    lw_array_sort(&profile->ranks, compare_ranks);
    qsort_r(profile->regions.items, profile->regions.count, sizeof *profile->regions.items,
            compare_regions, gathering->table);
    lw_intern_free(&gathering->rank_keys);
    lw_intern_free(&gathering->region_keys);
    LW_EACH(region, &profile->regions)
        place_of(&gathering->region_keys, region->name, 0, 0);
    LW_EACH(rank, &profile->ranks) {
        place_of(&gathering->rank_keys, rank->rank, 0, 0);
        const uint32_t name = rank->node;
        rank->node = place_of(&gathering->node_keys, name, 0, 0);
        if (rank->node == profile->nodes.count)
            (void)lw_array_push(&profile->nodes, (struct lw_mpi_node){name, LW_NO_ID});
    }
}

/* What --counters read of the same links is not taken twice. */
static bool is_link_reading(const struct lw_mpi_gathering *gathering,
                            const struct lw_sample *sample)
{
    return gathering->meanings[sample->metric].kind == LW_MPI_LINK &&
           gathering->is_region[sample->phase] &&
           lw_mpi_is_layers_reading(gathering->table, sample);
}

static void note_reader(struct lw_mpi_gathering *gathering, const struct lw_sample *sample)
{
    const uint32_t at =
        is_link_reading(gathering, sample) ? rank_at(gathering, sample->location) : LW_NO_ID;
    if (at == LW_NO_ID)
        return;
    const struct lw_mpi_rank *rank = &gathering->profile->ranks.items[at];
    struct lw_mpi_node *node = &gathering->profile->nodes.items[rank->node];
    node->reader = LW_MIN(node->reader, rank->rank);
}

static struct lw_mpi_stay *stay_of(struct lw_mpi_gathering *gathering, uint32_t region,
                                   uint32_t rank)
{
    const uint32_t at = place_of(&gathering->stay_keys, region, rank, 0);
    if (at == gathering->stays.count)
        (void)lw_array_push(&gathering->stays,
                            (struct lw_mpi_stay){.region = region, .rank = rank});
    return &gathering->stays.items[at];
}

static struct lw_mpi_tally *function_of(struct lw_mpi_gathering *gathering, uint32_t name)
{
    struct lw_mpi_profile *profile = gathering->profile;
    const uint32_t at = place_of(&gathering->function_keys, name, 0, 0);
    if (at == profile->functions.count)
        (void)lw_array_push(&profile->functions, (struct lw_mpi_tally){.name = name});
    return &profile->functions.items[at];
}

static void note_caller(struct lw_mpi_gathering *gathering, uint32_t location, uint32_t rank)
{
    const uint32_t known = lw_intern_count(&gathering->callers);
    if (place_of(&gathering->callers, location, 0, 0) < known)
        return;
    const uint32_t *on = lw_table_location(gathering->table, location)->on;
    const uint64_t threads =
        ++*lw_count_of(&gathering->threads, rank, on[LW_AXIS_NODE], on[LW_AXIS_PROCESS]);
    uint32_t *most = &gathering->profile->ranks.items[rank].threads;
    gathering->profile->has_several_jobs |= threads == 1 && *most > 0;
    *most = LW_MAX(*most, (uint32_t)threads);
}

/* A call counts in every region above it, or else outside them all. */
static void add_time_under(struct lw_mpi_gathering *gathering, uint32_t location, uint32_t parent,
                           double seconds)
{
    struct lw_mpi_profile *profile = gathering->profile;
    const uint32_t rank = rank_at(gathering, location);
    if (rank == LW_NO_ID)
        return;
    note_caller(gathering, location, rank);
    stay_of(gathering, LW_MPI_WHOLE_RUN, rank)->in_mpi += seconds;
    uint32_t last = LW_NO_ID;
    for (; parent != LW_ROOT; parent = lw_table_phase(gathering->table, parent)->parent) {
        const uint32_t region = known_place_of(&gathering->region_keys, name_of(gathering, parent));
        if (region == LW_NO_ID || region == LW_MPI_WHOLE_RUN || region == last)
            continue;
        stay_of(gathering, region, rank)->in_mpi += seconds;
        last = region;
    }
    if (last == LW_NO_ID)
        stay_of(gathering, (uint32_t)profile->regions.count - 1, rank)->in_mpi += seconds;
}

static void add_time_of(struct lw_mpi_gathering *gathering, uint32_t location, uint32_t name,
                        double seconds)
{
    struct lw_mpi_tally *function = function_of(gathering, name);
    const uint32_t at =
        place_of(&gathering->function_rank_keys, name, rank_at(gathering, location), 0);
    (void)lw_array_extend(&gathering->function_seconds, (size_t)at + 1);
    gathering->function_seconds.items[at] += seconds;
    function->seconds += seconds;
    function->slowest = LW_MAX(function->slowest, gathering->function_seconds.items[at]);
}

static void add_bracket(struct lw_mpi_gathering *gathering, const struct lw_sample *sample)
{
    struct lw_mpi_profile *profile = gathering->profile;
    const uint32_t rank = rank_at(gathering, sample->location);
    const bool is_end = strcmp(lw_table_text(gathering->table, name_of(gathering, sample->phase)),
                               "MPI_Finalize") == 0;
    double *seconds = is_end ? &profile->finalize_seconds : &profile->init_seconds;
    *seconds = fmax(*seconds, sample->value);
    if (is_end && rank != LW_NO_ID)
        profile->ranks.items[rank].is_finished = true;
}

static void add_call_time(struct lw_mpi_gathering *gathering, const struct lw_sample *sample)
{
    const struct lw_table *table = gathering->table;
    const struct lw_phase *phase = lw_table_phase(table, sample->phase);
    function_of(gathering, phase->name)->calls += lw_table_detail(table, sample->detail)->calls;
    if (lw_table_fold(table, sample) || isnan(sample->value))
        return;
    add_time_under(gathering, sample->location, phase->parent, sample->value);
    add_time_of(gathering, sample->location, phase->name, sample->value);
}

static size_t size_class(double bytes)
{
    return bytes >= 1 ? (size_t)LW_MIN(ilogb(bytes), LW_MPI_SIZE_CLASSES - 2) + 1 : 0;
}

static void add_call_bytes(struct lw_mpi_gathering *gathering, const struct lw_sample *sample)
{
    const struct lw_table *table = gathering->table;
    const struct lw_detail *detail = lw_table_detail(table, sample->detail);
    if (isnan(sample->value) || detail->calls == 0)
        return;
    struct lw_mpi_tally *function = function_of(gathering, name_of(gathering, sample->phase));
    function->has_bytes = true;
    function->bytes += lw_table_exact_value(table, sample);
    uint64_t left = detail->calls;
    for (uint32_t i = 0; i < detail->buckets; i++) {
        const struct lw_bucket *bucket = &table->buckets.items[detail->first_bucket + i];
        function->sizes[bucket->index / LW_OCTAVE_BUCKETS + 1] += bucket->count;
        left -= LW_MIN(left, bucket->count);
    }
    if (detail->buckets > 0) {
        function->sizes[0] += detail->call_min == 0 ? left : 0;
    } else if (detail->call_min == detail->call_max || detail->calls == 2) {
        function->sizes[size_class(detail->call_min)]++;
        function->sizes[size_class(detail->call_max)] += left - 1;
    }
}

static void add_traffic(struct lw_mpi_gathering *gathering, const struct lw_sample *sample,
                        uint32_t region, uint32_t rank)
{
    struct lw_mpi_profile *profile = gathering->profile;
    const struct lw_mpi_meaning *meaning = &gathering->meanings[sample->metric];
    const uint32_t node = profile->ranks.items[rank].node;
    if (profile->nodes.items[node].reader != profile->ranks.items[rank].rank)
        return;
    const uint32_t at = place_of(&gathering->traffic_keys, region, node, meaning->subject);
    if (at == profile->traffic.count)
        (void)lw_array_push(
            &profile->traffic,
            (struct lw_mpi_traffic){region, node, meaning->subject, .bytes = {NAN, NAN}});
    struct lw_mpi_traffic *traffic = &profile->traffic.items[at];
    double *bytes = &traffic->bytes[meaning->direction];
    *bytes = sample->value + (isnan(*bytes) && !traffic->missing ? 0 : *bytes);
    traffic->flags |= sample->flags;
    if (isnan(sample->value))
        traffic->missing = lw_table_detail(gathering->table, sample->detail)->missing;
}

static void add_pair(struct lw_mpi_gathering *gathering, const struct lw_sample *sample,
                     uint32_t rank)
{
    struct lw_mpi_profile *profile = gathering->profile;
    const uint32_t from = profile->ranks.items[rank].rank,
                   to = gathering->meanings[sample->metric].subject;
    const uint32_t at = place_of(&gathering->pair_keys, from, to, 0);
    if (at == profile->pairs.count)
        (void)lw_array_push(&profile->pairs, (struct lw_mpi_pair){.from = from, .to = to});
    profile->pairs.items[at].messages += lw_table_detail(gathering->table, sample->detail)->calls;
    profile->pairs.items[at].bytes += lw_table_exact_value(gathering->table, sample);
}

static void add_call(struct lw_mpi_gathering *gathering, const struct lw_sample *sample)
{
    const bool is_time = gathering->meanings[sample->metric].kind == LW_MPI_TIME;
    if (is_time && lw_phase_is_mpi_bracket(gathering->table, sample->phase))
        add_bracket(gathering, sample);
    else if (is_time)
        add_call_time(gathering, sample);
    else if (gathering->meanings[sample->metric].kind == LW_MPI_BYTES)
        add_call_bytes(gathering, sample);
}

static void add_reading(struct lw_mpi_gathering *gathering, const struct lw_sample *sample)
{
    const uint32_t rank = rank_at(gathering, sample->location);
    const uint32_t region =
        known_place_of(&gathering->region_keys, name_of(gathering, sample->phase));
    if (rank == LW_NO_ID || region == LW_NO_ID)
        return;
    if (is_link_reading(gathering, sample))
        add_traffic(gathering, sample, region, rank);
    if (isnan(sample->value))
        return;
    if (gathering->meanings[sample->metric].kind == LW_MPI_PEER)
        add_pair(gathering, sample, rank);
    if (gathering->meanings[sample->metric].kind == LW_MPI_ELAPSED) {
        struct lw_mpi_stay *stay = stay_of(gathering, region, rank);
        stay->elapsed += sample->value;
        stay->is_entered = true;
    }
}

/* A rank's cost is that of the line of threads that read longest: its lines run side by side. */
static void add_cost(struct lw_mpi_gathering *gathering, const struct lw_sample *sample)
{
    const struct lw_fold *fold = lw_table_fold(gathering->table, sample);
    if (!(sample->value > 0) || lw_phase_is_mpi_bracket(gathering->table, sample->phase))
        return;
    if (fold) {
        gathering->reading_seconds += (double)fold->total;
        return;
    }
    struct lw_location at = *lw_table_location(gathering->table, sample->location);
    lw_location_go_to_first(&at, LW_AXIS_THREAD);
    const uint32_t line = lw_intern(&gathering->cost_keys, LW_SPAN_OF(at));
    const uint32_t process = place_of(&gathering->cost_keys, at.on[LW_AXIS_RANK],
                                      at.on[LW_AXIS_NODE], at.on[LW_AXIS_PROCESS]);
    (void)lw_array_extend(&gathering->cost_seconds, lw_intern_count(&gathering->cost_keys));
    double *seconds = gathering->cost_seconds.items;
    seconds[line] += sample->value;
    gathering->reading_seconds += fmax(seconds[line] - seconds[process], 0);
    seconds[process] = fmax(seconds[process], seconds[line]);
}

void lw_mpi_gather(struct lw_mpi_gathering *gathering, const uint32_t *samples, size_t count)
{
    struct lw_table *table = gathering->table;
    note_region(gathering, 0);
    note_region(gathering, lw_table_add_text(table, lw_span(LW_MPI_OUTSIDE)));
    for (size_t i = 0; i < count; i++)
        note_members(gathering, &table->samples.items[samples[i]]);
    order_members(gathering);
    for (size_t i = 0; i < count; i++)
        note_reader(gathering, &table->samples.items[samples[i]]);
    for (size_t i = 0; i < count; i++) {
        const struct lw_sample *sample = &table->samples.items[samples[i]];
        if (gathering->meanings[sample->metric].kind == LW_MPI_COST)
            add_cost(gathering, sample);
        else if (gathering->is_region[sample->phase])
            add_reading(gathering, sample);
        else if (lw_phase_is_mpi_call(table, sample->phase))
            add_call(gathering, sample);
    }
    LW_EACH(margin, &table->margins) {
        if (margin->launch == gathering->profile->launch && margin->name == LW_NO_ID)
            add_time_under(gathering, margin->location, margin->parent, margin->seconds);
        else if (margin->launch == gathering->profile->launch)
            add_time_of(gathering, margin->location, margin->name, margin->seconds);
    }
}

void lw_mpi_gathering_free(struct lw_mpi_gathering *gathering)
{
    struct lw_intern *const keys[] = {&gathering->rank_keys,    &gathering->node_keys,
                                      &gathering->region_keys,  &gathering->function_keys,
                                      &gathering->callers,      &gathering->stay_keys,
                                      &gathering->pair_keys,    &gathering->function_rank_keys,
                                      &gathering->traffic_keys, &gathering->cost_keys};
    for (size_t i = 0; i < LW_COUNT_OF(keys); i++)
        lw_intern_free(keys[i]);
    lw_count_map_free(&gathering->threads);
    lw_array_free(&gathering->stays);
    lw_array_free(&gathering->function_seconds);
    lw_array_free(&gathering->cost_seconds);
}
