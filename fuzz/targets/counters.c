/* The names of counters, and the kernel's text files, on a machine that is made of the input. */
#include "fuzz.h"

#include "base/kin.h"
#include "counters/catalog.h"
#include "counters/memory/pages.h"
#include "counters/sysfs.h"

#include <sys/mman.h>
#include <unistd.h>

/* Each file of FUZZ_SYSROOT is a link to one of two descriptors. */
static void fill(int target_fd, struct lw_span content)
{
    const int fd = memfd_create("kernel", MFD_CLOEXEC);
    fuzz_require(lw_file_write(fd, content) && dup2(fd, target_fd) == target_fd,
                 "a file in memory can be written");
    close(fd);
}

/* The other sources would ask the real kernel for what the files describe. */
static bool reads_only_files(const struct lw_source *source)
{
    const struct lw_span prefix = lw_span(source->prefix);
    return lw_span_is(prefix, "io") || lw_span_is(prefix, "net") || lw_span_is(prefix, "energy");
}

static void read_once(const struct lw_source *source, struct lw_counter_list *list)
{
    struct lw_probe probe = {
        .counters = list->items, .count = list->count, .target = LW_TARGET_PROCESS};
    struct lw_reading *readings = lw_allocate(list->count, sizeof *readings);
    if (source->open)
        source->open(&probe);
    source->read(&probe, NULL, readings);
    if (source->close)
        source->close(&probe);
    free(readings);
}

static void list_and_read(const struct lw_source *source)
{
    struct lw_counter_list list = {0};
    lw_catalog_list(source, &list);
    if (list.count > 0 && reads_only_files(source))
        read_once(source, &list);
    lw_array_free(&list);
}

static void make_machine(struct lw_span perf_format, struct lw_span other_files)
{
    static const char *const libraries[] = {"LAPWING_LIBPFM", "LAPWING_NVML", "LAPWING_PAPI"};
    setenv("LAPWING_SYSROOT", FUZZ_SYSROOT, 1);
    for (size_t i = 0; i < LW_COUNT_OF(libraries); i++)
        setenv(libraries[i], FUZZ_SYSROOT "/absent.so", 1);
    fill(FUZZ_FORMAT_FD, perf_format);
    fill(FUZZ_TEXT_FD, other_files);
}

/* The first line is the format of a perf term, and the rest is every other file. */
void fuzz_kernel(struct lw_span input)
{
    const struct lw_span format = lw_span_split(&input, '\n');
    make_machine(format, input);
    for (const struct lw_source *const *source = lw_sources; *source; source++)
        list_and_read(*source);
    lw_pages_count(lw_sysfs_path("/proc/self/smaps"), &(uint64_t){0});
    struct lw_kin kin;
    fuzz_require(!lw_kin_parse(input, &kin) || (kin.parent >= 0 && kin.group >= 0),
                 "a process's parent and group are not negative");
}

/* The value of --counters. A long name only takes time, in the search for what was meant. */
void fuzz_counters(struct lw_span input)
{
    make_machine(lw_span("config:0-7"), lw_span("1\n"));
    char *names = strndup(input.data, LW_MIN(input.size, 48));
    struct lw_counter_list list = {0};
    struct lw_error error = {""};
    fuzz_require(lw_catalog_select_all(names, &list, &error) || error.message[0],
                 "a refusal says why");
    lw_array_free(&list);
    free(names);
}
