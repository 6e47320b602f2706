#include "fuzz.h"

#include "base/file.h"

#include <glob.h>
#include <lapwing.h>
#include <stdio.h>
#include <unistd.h>

/* Files are told apart by content, so most targets for files differ only in their seeds. */
const struct fuzz_target fuzz_targets[] = {
    {"records", fuzz_file, fuzz_sow_records},
    {"entries", fuzz_entries, fuzz_sow_records},
    {"history", fuzz_history, fuzz_sow_records},
    {"timeline", fuzz_timeline, fuzz_sow_timeline},
    {"segment", fuzz_segment, fuzz_sow_segment},
    {"device", fuzz_device, fuzz_sow_device},
    {"log", fuzz_file, NULL},
    {"csv", fuzz_file, fuzz_sow_csv},
    {"json", fuzz_file, NULL},
    {"extrap", fuzz_file, NULL},
    {"prim", fuzz_file, NULL},
    {"sqlite", fuzz_sqlite, fuzz_sow_sqlite},
    {"packed", fuzz_file, fuzz_sow_packed},
    {"image", fuzz_image, fuzz_sow_image},
    {"formula", fuzz_formula, NULL},
    {"sweep", fuzz_sweep, NULL},
    {"filter", fuzz_filter, NULL},
    {"settings", fuzz_settings, NULL},
    {"counters", fuzz_counters, NULL},
    {"kernel", fuzz_kernel, NULL},
    {"number", fuzz_number, NULL},
    {NULL, NULL, NULL},
};

const struct fuzz_target *fuzz_find(const char *name)
{
    for (const struct fuzz_target *target = fuzz_targets; name && target->name; target++)
        if (strcmp(name, target->name) == 0)
            return target;
    return NULL;
}

void fuzz_require(bool holds, const char *property)
{
    if (holds)
        return;
    fprintf(stderr, "this does not hold: %s\n", property);
    abort();
}

void fuzz_add_files(struct lw_intern *seeds, const char *pattern)
{
    glob_t found = {0};
    struct lw_buffer content = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        fuzz_require(lw_file_read(found.gl_pathv[i], SIZE_MAX, &content), "a seed can be read");
        lw_intern(seeds, lw_buffer_span(&content));
    }
    lw_buffer_free(&content);
    globfree(&found);
}

void fuzz_take_folder(struct lw_intern *seeds, const char *folder)
{
    glob_t found = {0};
    struct lw_buffer content = {0}, all = {0};
    lw_buffer_printf(&content, "%s/*", folder);
    glob(content.data, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        fuzz_require(lw_file_read(found.gl_pathv[i], SIZE_MAX, &content), "a seed can be read");
        lw_buffer_add(&all, lw_buffer_span(&content));
        unlink(found.gl_pathv[i]);
    }
    rmdir(folder);
    lw_intern(seeds, lw_buffer_span(&all));
    lw_buffer_free(&content);
    lw_buffer_free(&all);
    globfree(&found);
}

static uint64_t count_reads(void *reads)
{
    const uint64_t count = ++*(uint64_t *)reads;
    return count * count;
}

void fuzz_use_counting_clock(void)
{
    static uint64_t reads;
    lw_set_clock(count_reads, &reads, 1000000000);
}

void fuzz_gather(const struct fuzz_target *target, struct lw_intern *seeds)
{
    struct lw_buffer pattern = {0};
    lw_buffer_printf(&pattern, FUZZ_SOURCE_DIR "/fuzz/seeds/%s/*", target->name);
    fuzz_add_files(seeds, pattern.data);
    lw_buffer_free(&pattern);
    if (target->sow)
        target->sow(seeds);
    fuzz_require(lw_intern_count(seeds) > 0, "a target has seeds");
}
