/* The working set as a series: the bytes touched in each window of time, their mean and peak. */
#include "base/clock.h"
#include "base/number.h"
#include "counters/keep.h"
#include "counters/memory/watch.h"
#include "counters/poller.h"
#include "counters/sysfs.h"

#include <unistd.h>

#define WINDOW_VARIABLE "LAPWING_WINDOW_MS"

enum {
    USUAL_WINDOW_MS = 100,
    LONGEST_WINDOW_MS = 3600000
};

#define EVENT(name, kind, description)                                                             \
    {                                                                                              \
        name, "B", description, kind, LW_EXTENT_PROCESS, LW_TRAIT_SPAN | LW_TRAIT_EXCLUSIVE,       \
            .per_unit = 1                                                                          \
    }

static const struct lw_counter events[] = {
    EVENT("working_set_mean", LW_KIND_GAUGE, "touched in a window of time, on average"),
    EVENT("working_set_peak", LW_KIND_PEAK, "touched in a window of time, at most")};
static const struct lw_counter series = EVENT("memory:working_set", LW_KIND_PEAK, "");

struct window {
    uint64_t start_ns, bytes;
    uint32_t flags;
};

struct state {
    struct lw_probe *probe;
    struct lw_poller poller;
    uint64_t window_ns, origin_ns, start_ns;
    struct lw_watch *watch;
    pthread_mutex_t mutex; /* for what follows */
    LW_ARRAY(struct window) windows;
    const char *missing;
};

struct family {
    struct lw_reading touched;
    size_t seen; /* processes */
    bool watches_itself;
};

static void add_children(pid_t pid, struct family *family);

static void take_children(struct lw_span line, void *context)
{
    struct family *family = context;
    for (uint64_t pid; lw_parse_unsigned(lw_span_take_word(&line), &pid);) {
        /* A process that cannot be read has mostly just ended. */
        const struct lw_reading touched = lw_watch_other((pid_t)pid, &family->watches_itself);
        family->touched.value += touched.missing ? 0 : touched.value;
        family->seen += !touched.missing;
        add_children((pid_t)pid, family);
    }
}

static void add_children(pid_t pid, struct family *family)
{
    struct lw_thread_ids threads = lw_sysfs_threads(pid);
    LW_EACH(thread, &threads)
        lw_sysfs_lines(lw_sysfs_thread_path(pid, *thread, "children").text, take_children, family);
    lw_array_free(&threads);
}

/* False if there was no process to see. */
static bool close_window(struct state *state, struct lw_reading *touched)
{
    if (state->probe->target != LW_TARGET_CHILDREN) {
        *touched = lw_watch_read(state->watch).working_set;
        lw_watch_end(state->watch);
        return true;
    }
    struct family family = {0};
    add_children(getpid(), &family);
    *touched = family.touched;
    if (family.watches_itself)
        touched->missing = "the program measures its working set itself";
    return family.seen > 0;
}

static uint64_t poll_window(void *context)
{
    struct state *state = context;
    struct lw_reading touched;
    const uint64_t end_ns = lw_monotonic_ns();
    if (state->start_ns != 0 && close_window(state, &touched)) {
        const struct window window = {state->start_ns, touched.value, touched.flags};
        pthread_mutex_lock(&state->mutex);
        if (!state->missing)
            state->missing =
                lw_array_push(&state->windows, window) ? touched.missing : LW_NO_MEMORY;
        pthread_mutex_unlock(&state->mutex);
        if (!state->missing && state->probe->sink)
            state->probe->sink(&series, end_ns - state->origin_ns, touched.value);
    }
    if (state->probe->target != LW_TARGET_CHILDREN)
        state->watch = lw_watch_begin(true);
    state->start_ns = lw_monotonic_ns();
    return state->start_ns + state->window_ns;
}

static const char *start(struct state *state)
{
    const char *text = secure_getenv(WINDOW_VARIABLE);
    uint64_t window_ms = USUAL_WINDOW_MS;
    if (text && text[0] &&
        (!lw_parse_unsigned(lw_span(text), &window_ms) || window_ms == 0 ||
         window_ms > LONGEST_WINDOW_MS))
        return lw_keep(WINDOW_VARIABLE "=\"%.40s\" is no length; give milliseconds from 1 to %d",
                       text, LONGEST_WINDOW_MS);
    if (state->probe->target == LW_TARGET_CHILDREN &&
        access("/proc/thread-self/children", F_OK) != 0)
        return "this kernel does not list a process's children; give the program phases";
    state->window_ns = window_ms * LW_NS_PER_MS;
    state->origin_ns = lw_monotonic_ns();
    const int error = lw_poller_start(&state->poller, poll_window, state);
    return error != 0 ? lw_keep("no thread to poll it: pthread_create: %s", lw_errno_text(error))
                      : NULL;
}

static void open_windows(struct lw_probe *probe)
{
    struct state *state = probe->state = lw_allocate(1, sizeof *state);
    if (state)
        *state = (struct state){.probe = probe, .mutex = PTHREAD_MUTEX_INITIALIZER};
    lw_probe_refuse(probe, state ? start(state) : LW_NO_MEMORY);
}

static void halt_windows(struct lw_probe *probe)
{
    struct state *state = probe->state;
    if (state)
        lw_poller_stop(&state->poller);
}

static void close_windows(struct lw_probe *probe)
{
    struct state *state = probe->state;
    if (!state || probe->forked) /* the parent's poller may have left it half changed */
        return;
    lw_watch_end(state->watch);
    lw_array_free(&state->windows);
    free(state);
}

/* A span has the windows that lie in it, or begin just before it. */
static void read_windows(struct lw_probe *probe, const struct lw_reading *since,
                         struct lw_reading *now)
{
    struct state *state = probe->state;
    if (!since || !state) {
        now->value = lw_monotonic_ns();
        return;
    }
    uint64_t count = 0, sum = 0, peak = 0;
    struct lw_reading reading = {0};
    pthread_mutex_lock(&state->mutex);
    for (; count < state->windows.count; count++) {
        const struct window *window = &state->windows.items[state->windows.count - 1 - count];
        if (window->start_ns + state->window_ns / 10 < since->value)
            break;
        sum += window->bytes;
        peak = LW_MAX(peak, window->bytes);
        reading.flags |= window->flags;
    }
    reading.missing = state->missing;
    pthread_mutex_unlock(&state->mutex);
    if (count == 0 && !reading.missing)
        reading =
            (struct lw_reading){.missing = "shorter than a window of time; lower " WINDOW_VARIABLE,
                                .flags = LW_FLAG_BELOW_RESOLUTION};
    for (size_t i = 0; i < probe->count; i++) {
        now[i] = reading;
        now[i].value = probe->counters[i].kind == LW_KIND_PEAK ? peak : sum / LW_MAX(count, 1);
    }
}

const struct lw_source lw_source_windows = {.prefix = "memory",
                                            .title = "Working set over time",
                                            LW_EVENTS(events),
                                            .direct = true,
                                            .open = open_windows,
                                            .close = close_windows,
                                            .halt = halt_windows,
                                            .read = read_windows};
