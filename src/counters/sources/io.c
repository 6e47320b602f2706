/* A process's I/O, from /proc/self/io, without what reading counters adds to it. */
#include "base/file.h"
#include "counters/sysfs.h"

enum field {
    RCHAR,
    WCHAR,
    SYSCR,
    SYSCW,
    READ_BYTES,
    WRITE_BYTES,
    CANCELLED_WRITE_BYTES,
    FIELDS
};

#define EVENT(field, name, unit, traits, description)                                              \
    [field] = {name, unit, description, LW_KIND_COUNT, LW_EXTENT_PROCESS, traits, .key = {field}}

static const struct lw_counter events[FIELDS] = {
    EVENT(RCHAR, "rchar", "B", LW_TRAIT_USUAL, "given by read calls, from the cache or not"),
    EVENT(WCHAR, "wchar", "B", LW_TRAIT_USUAL, "taken by write calls"),
    EVENT(SYSCR, "syscr", "", 0, "read calls"),
    EVENT(SYSCW, "syscw", "", 0, "write calls"),
    EVENT(READ_BYTES, "read_bytes", "B", LW_TRAIT_USUAL, "fetched from storage"),
    EVENT(WRITE_BYTES, "write_bytes", "B", LW_TRAIT_USUAL, "of pages made dirty for storage"),
    EVENT(CANCELLED_WRITE_BYTES, "cancelled_write_bytes", "B", 0, "of dirty pages truncated")};

struct file {
    const char *path;
    struct lw_reading fields[FIELDS];
};

struct state {
    const char *path;
    bool is_live;         /* and not a captured file, which our reads do not change */
    uint64_t own[FIELDS]; /* at the open */
    uint64_t highest[FIELDS];
};

static void take_line(struct lw_span line, void *context)
{
    struct file *file = context;
    const struct lw_span name = lw_span_split(&line, ':');
    for (size_t i = 0; i < FIELDS; i++)
        if (lw_span_is(name, events[i].name))
            file->fields[i] = lw_word_reading(line, 0, file->path);
}

static struct file read_file(const char *path)
{
    struct file file = {.path = path};
    for (size_t i = 0; i < FIELDS; i++)
        file.fields[i].missing = "this kernel does not keep this figure";
    const int error = lw_sysfs_lines(path, take_line, &file);
    for (size_t i = 0; error != 0 && i < FIELDS; i++)
        file.fields[i].missing = lw_sysfs_trouble(path, error);
    return file;
}

static void get_own(uint64_t own[FIELDS])
{
    memset(own, 0, FIELDS * sizeof *own);
    own[RCHAR] = __atomic_load_n(&lw_own_io.read_bytes, __ATOMIC_RELAXED);
    own[SYSCR] = __atomic_load_n(&lw_own_io.reads, __ATOMIC_RELAXED);
    own[WCHAR] = __atomic_load_n(&lw_own_io.written_bytes, __ATOMIC_RELAXED);
    own[SYSCW] = __atomic_load_n(&lw_own_io.writes, __ATOMIC_RELAXED);
}

/*
 * The process's file includes the children that it has waited for, and its threads' files do not.
 * A child's own file would be no use: only root may read it once the child has ended.
 */
static struct file read_children(const struct state *state)
{
    struct lw_thread_ids threads = lw_sysfs_threads(0);
    uint64_t before[FIELDS], after[FIELDS];
    get_own(before);
    struct file all = read_file(state->path);
    LW_EACH(thread, &threads) {
        get_own(after);
        const struct file own = read_file(lw_sysfs_thread_path(0, *thread, "io").text);
        /* The main thread comes first, and its file has the read of the other one in it. */
        for (size_t i = 0; i < FIELDS; i++)
            all.fields[i].value -=
                own.fields[i].value - (thread == threads.items ? after[i] - before[i] : 0);
    }
    lw_array_free(&threads);
    return all;
}

static struct file read_self(const struct state *state)
{
    uint64_t own[FIELDS];
    get_own(own);
    struct file file = read_file(state->path);
    for (size_t i = 0; state->is_live && i < FIELDS; i++)
        file.fields[i].value -= own[i] - state->own[i];
    return file;
}

static void open_io(struct lw_probe *probe)
{
    struct state *state = probe->state = lw_allocate(1, sizeof *state);
    if (!state) {
        lw_probe_refuse(probe, LW_NO_MEMORY);
        return;
    }
    state->path = lw_sysfs_path("/proc/self/io");
    state->is_live = lw_sysroot()[0] == '\0';
    __atomic_store_n(&lw_own_io.wanted, true, __ATOMIC_RELAXED);
    get_own(state->own);
}

static void read_io(struct lw_probe *probe, const struct lw_reading *since, struct lw_reading *now)
{
    (void)since;
    struct state *state = probe->state;
    if (!state)
        return;
    const bool of_children = probe->target == LW_TARGET_CHILDREN && state->is_live;
    const struct file file = of_children ? read_children(state) : read_self(state);
    for (size_t i = 0; i < probe->count; i++) {
        const uint64_t field = probe->counters[i].key[0];
        now[i] = file.fields[field];
        /* Another thread's read may be in one tally and not yet in the other. */
        if (!now[i].missing && (int64_t)now[i].value > (int64_t)state->highest[field])
            state->highest[field] = now[i].value;
        now[i].value = state->highest[field];
    }
}

static void close_io(struct lw_probe *probe)
{
    free(probe->state);
}

const struct lw_source lw_source_io = {.prefix = "io",
                                       .title = "I/O of the process",
                                       LW_EVENTS(events),
                                       .open = open_io,
                                       .close = close_io,
                                       .read = read_io};
