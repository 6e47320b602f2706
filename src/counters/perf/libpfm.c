#include "counters/perf/libpfm.h"

#include "base/span.h"
#include "counters/keep.h"
#include "counters/library.h"
#include "counters/perf/event.h"

enum {
    MOST_UNITS = 4096 /* its ids have gaps, and their number grows with each release */
};

static struct {
    int (*pfm_initialize)(void);
    const char *(*pfm_strerror)(int result);
    int (*pfm_get_os_event_encoding)(const char *name, int levels, int os, void *encoding);
    int (*pfm_get_pmu_info)(int id, struct lw_pfm_unit *unit);
    int (*pfm_get_event_info)(int index, int os, struct lw_pfm_event *event);
    int (*pfm_get_event_next)(int index);
} pfm;

static const char *unusable;

static void load(void)
{
    static const struct lw_symbol symbols[] = {LW_SYMBOL(pfm, pfm_initialize),
                                               LW_SYMBOL(pfm, pfm_strerror),
                                               LW_SYMBOL(pfm, pfm_get_os_event_encoding),
                                               LW_SYMBOL(pfm, pfm_get_pmu_info),
                                               LW_SYMBOL(pfm, pfm_get_event_info),
                                               LW_SYMBOL(pfm, pfm_get_event_next)};
    static const char *const files[] = {"libpfm.so.4", NULL};
    unusable = lw_load_library("LAPWING_LIBPFM", files, symbols, LW_COUNT_OF(symbols));
    const int result = unusable ? 0 : pfm.pfm_initialize();
    if (result != 0)
        unusable = lw_keep("libpfm4: pfm_initialize failed: %s", pfm.pfm_strerror(result));
}

static const char *why_unusable(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return unusable;
}

bool lw_perf_find_native(const char *name, struct lw_counter *counter)
{
    if (why_unusable()) {
        counter->absent = lw_keep("native names need libpfm4: %s", unusable);
        return true;
    }
    struct perf_event_attr attr = {.size = sizeof attr};
    struct lw_pfm_encoding encoding = {.attr = &attr, .size = sizeof encoding};
    if (pfm.pfm_get_os_event_encoding(name, LW_PFM_KERNEL_AND_USER, LW_PFM_OS_PERF_EVENT,
                                      &encoding) != 0)
        return false;
    uint64_t *key = counter->key;
    key[LW_PERF_TYPE] = attr.type;
    key[LW_PERF_CONFIG] = attr.config;
    key[LW_PERF_CONFIG1] = attr.config1;
    key[LW_PERF_CONFIG2] = attr.config2;
    key[LW_PERF_MODE] = (attr.exclude_user ? LW_PERF_NOT_USER : 0U) |
                        (attr.exclude_kernel ? LW_PERF_NOT_KERNEL : 0U);
    for (size_t i = 0; i < LW_COUNT_OF(lw_perf_generic); i++) {
        const struct lw_counter *generic = &lw_perf_generic[i];
        if (generic->key[LW_PERF_TYPE] == attr.type &&
            generic->key[LW_PERF_CONFIG] == attr.config) {
            key[LW_PERF_MODE] |= generic->key[LW_PERF_MODE];
            counter->unit = generic->unit;
            counter->per_unit = generic->per_unit;
        }
    }
    counter->traits = attr.type == PERF_TYPE_SOFTWARE ? 0 : LW_TRAIT_EXCLUSIVE;
    counter->path = attr.type >= PERF_TYPE_MAX ? lw_perf_unit_processors(attr.type) : NULL;
    counter->extent = counter->path ? LW_EXTENT_NODE : LW_EXTENT_THREAD;
    return true;
}

static void list_unit(const struct lw_source *source, struct lw_counter_list *list,
                      const struct lw_pfm_unit *unit)
{
    for (int index = unit->first_event; index >= 0; index = pfm.pfm_get_event_next(index)) {
        struct lw_pfm_event event = {.size = sizeof event};
        if (pfm.pfm_get_event_info(index, LW_PFM_OS_PERF_EVENT, &event) != 0)
            continue;
        struct lw_counter counter = {
            .name = unit->is_default ? event.name : lw_keep("%s::%s", unit->name, event.name),
            .description = event.description,
            .kind = LW_KIND_COUNT,
            .per_unit = 1};
        /* One that needs a unit mask has no encoding by itself. */
        if (!lw_perf_find_native(counter.name, &counter))
            counter.absent = "it needs a unit mask, as in perf:EVENT:MASK";
        counter.traits |= LW_TRAIT_OBSCURE;
        lw_counter_list_add(list, source, NULL, &counter);
    }
}

const char *lw_perf_list_native(const struct lw_source *source, struct lw_counter_list *list)
{
    for (int id = 0; !why_unusable() && id < MOST_UNITS; id++) {
        struct lw_pfm_unit unit = {.size = sizeof unit};
        /* The unit "perf" repeats the generic events. */
        if (pfm.pfm_get_pmu_info(id, &unit) == 0 && unit.is_present &&
            !lw_span_starts_with(lw_span(unit.name), "perf"))
            list_unit(source, list, &unit);
    }
    return unusable ? lw_keep("native names need libpfm4: %s", unusable) : NULL;
}
