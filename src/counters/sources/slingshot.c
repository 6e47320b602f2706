/* Slingshot (Cassini) interfaces. Each telemetry file holds "VALUE@SECONDS.NANOSECONDS". */
#include "counters/catalog.h"
#include "counters/keep.h"
#include "counters/sysfs.h"

#include <unistd.h>

#define COUNTER_WRAP (UINT64_C(1) << 56)
#define EVENT(name, file, description)                                                             \
    {                                                                                              \
        name, "B", description, LW_KIND_COUNT, LW_EXTENT_NODE, LW_TRAIT_USUAL, .path = (file)      \
    }

static const struct lw_counter events[] = {
    EVENT("tx_bytes", "hni_sts_tx_ok_octets", "sent, RDMA included"),
    EVENT("rx_bytes", "hni_sts_rx_ok_octets", "received, RDMA included")};

/* The files do not say which of them are levels. One that is taken for a count may go back. */
static bool is_gauge(const char *file)
{
    static const char *const patterns[] = {"*_in_use*", "*_occ", "*_occ_*", "*_max_*", "*_max"};
    for (size_t i = 0; i < LW_COUNT_OF(patterns); i++)
        if (lw_name_matches(patterns[i], file))
            return true;
    return false;
}

static void add_device(const struct lw_source *source, struct lw_counter_list *list,
                       const char *device, const char *folder)
{
    for (size_t i = 0; i < LW_COUNT_OF(events); i++) {
        struct lw_counter *counter = lw_counter_list_add(list, source, device, &events[i]);
        counter->path = lw_keep("%s/%s", folder, events[i].path);
        counter->wrap = COUNTER_WRAP;
        counter->traits |= LW_TRAIT_RESETS;
    }
    /* Names in capitals are binary dumps of all the others. */
    struct lw_file_names files = lw_sysfs_folder(folder, "[!A-Z]*");
    LW_EACH(file, &files)
        lw_counter_list_add(list, source, device,
                            &(struct lw_counter){*file, strstr(*file, "octets") ? "B" : "",
                                                 "the telemetry item of this name",
                                                 is_gauge(*file) ? LW_KIND_GAUGE : LW_KIND_COUNT,
                                                 LW_EXTENT_NODE, LW_TRAIT_OBSCURE,
                                                 .path = lw_keep("%s/%s", folder, *file)});
    lw_array_free(&files);
}

static const char *list_devices(const struct lw_source *source, struct lw_counter_list *list)
{
    const char *root = lw_sysfs_path("/sys/class/cxi");
    struct lw_file_names devices = lw_sysfs_folder(root, "cxi*");
    LW_EACH(device, &devices)
        add_device(source, list, *device, lw_keep("%s/%s/device/telemetry", root, *device));
    const bool found = devices.count > 0;
    lw_array_free(&devices);
    return found ? NULL : lw_keep("there is no device in %s", root);
}

static bool find_on_absent_device(const char *event, struct lw_counter *counter)
{
    const char *folder =
        lw_keep("%s/%.*s", lw_sysfs_path("/sys/class/cxi"), (int)strcspn(event, ":"), event);
    counter->extent = LW_EXTENT_NODE;
    counter->absent = lw_keep("there is no %s", folder);
    return lw_name_matches("cxi#:*", event) && access(folder, F_OK) != 0;
}

const struct lw_source lw_source_slingshot = {.prefix = "net",
                                              .title = "Slingshot interfaces",
                                              .instance = "cxi#",
                                              LW_EVENTS(events),
                                              .list = list_devices,
                                              .find = find_on_absent_device,
                                              .read = lw_sysfs_read};
