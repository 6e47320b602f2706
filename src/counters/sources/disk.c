/* Block devices, from /proc/diskstats. Its sectors have 512 bytes, whatever the disk's have. */
#include "counters/roster.h"

#define EVENT(name, unit, column, per_unit, traits, description)                                   \
    {                                                                                              \
        name, unit, description, LW_KIND_COUNT, LW_EXTENT_NODE, traits, per_unit, .key = {         \
            column                                                                                 \
        }                                                                                          \
    }
/* Milliseconds in 32 bits. Summed over a thousand requests in flight, they wrap in 72 minutes. */
#define TIME(name, column, description)                                                            \
    {                                                                                              \
        name, "s", description, LW_KIND_COUNT, LW_EXTENT_NODE, LW_TRAIT_OBSCURE | LW_TRAIT_RESETS, \
            1e3, .wrap = UINT64_C(1) << 32, .poll_ns = 10000 * LW_NS_PER_MS, .key = {              \
                column                                                                             \
            }                                                                                      \
    }

static const struct lw_counter events[] = {
    EVENT("read_bytes", "B", 2, 1.0 / 512, 0, "read by all programs"),
    EVENT("write_bytes", "B", 6, 1.0 / 512, 0, "written by all programs"),
    EVENT("reads", "", 0, 1, LW_TRAIT_OBSCURE, "reads completed"),
    EVENT("writes", "", 4, 1, LW_TRAIT_OBSCURE, "writes completed"),
    TIME("read_time", 3, "summed over all reads"),
    TIME("write_time", 7, "summed over all writes"),
    TIME("busy_time", 9, "with a request in flight")};

static struct lw_span take_disk(struct lw_span *line)
{
    lw_span_take_word(line); /* the major number */
    lw_span_take_word(line); /* the minor */
    return lw_span_take_word(line);
}

static const struct lw_roster disks = {"disk", take_disk};

static const char *list_disks(const struct lw_source *source, struct lw_counter_list *list)
{
    const size_t first = list->count;
    const char *reason = lw_roster_list(&disks, lw_sysfs_path("/proc/diskstats"), source, list);
    for (size_t i = first; i < list->count; i++) {
        const struct lw_span name = lw_span(list->items[i].instance);
        if (lw_span_starts_with(name, "loop") || lw_span_starts_with(name, "ram"))
            list->items[i].traits |= LW_TRAIT_OBSCURE;
    }
    return reason;
}

static void read_disks(struct lw_probe *probe, const struct lw_reading *since,
                       struct lw_reading *now)
{
    (void)since;
    lw_roster_read(&disks, probe, now);
}

static bool find_absent_disk(const char *name, struct lw_counter *counter)
{
    static const char *const shapes[] = {"*#*", "sd*", "vd*", "xvd*", NULL};
    return lw_roster_find_absent(&disks, shapes, name, counter);
}

const struct lw_source lw_source_disk = {.prefix = "io",
                                         .title = "Disks",
                                         .instance = "*",
                                         LW_EVENTS(events),
                                         .list = list_disks,
                                         .find = find_absent_disk,
                                         .read = read_disks};
