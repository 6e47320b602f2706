/*
 * Cores with a clock that moves only when told, and their host. The arguments are a script of
 * WORD or WORD=NUMBER: see `play_core` and `play_host`. It is built once for each kind of clock.
 */
#include <stdint.h>

static uint64_t now_ticks __attribute__((unused)); /* which the Epiphany does not read */
static uint64_t frequency_hz;
static uint64_t put_off_ticks; /* of a wait that the clock does not show yet */

#define LW_LAPS(LAP, WAIT) LAP(a) WAIT(b) LAP(c)
#define LW_LAPS_VALUES(VALUE) VALUE(misses) VALUE(unset)
#define LW_LAPS_HZ frequency_hz

#ifdef MODEL_EPIPHANY
#include <lapwing/ports/epiphany.h>
#else
#define LW_PORT_CLOCK "model"
#define LW_PORT_SETTLE() (now_ticks += put_off_ticks, put_off_ticks = 0)
#ifdef LW_PORT_COUNTS_DOWN
#define LW_PORT_READ() (~now_ticks & UINT64_MAX >> (64 - LW_PORT_BITS))
#else
#define LW_PORT_READ() (now_ticks & UINT64_MAX >> (64 - LW_PORT_BITS))
#endif
#ifdef MODEL_WIDE
#define LW_PORT_READ_WIDE() now_ticks
#endif
#define e_model_run(cycles) (void)(cycles)
#include <lapwing/device.h>
#endif

#include <errno.h>
#include <inttypes.h>
#include <lapwing/collector.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define ON(name, action)                                                                           \
    if (strcmp(word, name) == 0) {                                                                 \
        action;                                                                                    \
        return true;                                                                               \
    }

enum {
    MOST_TABLES = 64,
    WORDS = LW_LAPS_TABLE_BYTES / 4
};

static uint32_t tables[MOST_TABLES][WORDS];
static struct lw_laps all_laps[MOST_TABLES];
static size_t at; /* the table that the script speaks of */
static struct lw_device *device;
static struct lw_device_options options = {
    .size = sizeof options, .name = "model", .cores = 1, .table_bytes = sizeof tables[0]};
static uint64_t unreadable_core = UINT64_MAX;

static void lap(uint32_t slot, uint64_t ticks)
{
    now_ticks += ticks;
    e_model_run(ticks);
    if (slot == UINT32_MAX)
        lw_lap_skip(&all_laps[at]);
    else
        lw_lap(&all_laps[at], slot);
}

static bool play_core(const char *word, uint64_t number)
{
    struct lw_laps *laps = &all_laps[at];
    ON("at", at = number)
    ON("clock", now_ticks = number)
    ON("put_off", put_off_ticks = number)
    ON("hz", frequency_hz = number)
    ON("start", lw_laps_start(laps, tables[at], number ? number : sizeof tables[at]))
    ON("a", lap(LW_SLOT(a), number))
    ON("b", lap(LW_SLOT(b), number))
    ON("c", lap(LW_SLOT(c), number))
    ON("stray", lap(3, number))
    ON("skip", lap(UINT32_MAX, number))
    ON("misses", LW_LAP_VALUE(laps, misses, (int64_t)number))
    ON("publish", lw_laps_publish(laps))
    ON("finish", lw_laps_finish(laps))
    /* Billions of laps, and accidents. */
    ON("a_calls", laps->data.slots[0].sum.calls = (uint32_t)number)
    ON("a_total", laps->data.slots[0].sum.total_ticks = number)
    ON("flip", tables[at][number] ^= 0x10)
    ON("fill", memset(tables[at], (int)number, sizeof tables[at]))
    return false;
}

static bool read_table(void *context, uint32_t core, uint32_t lane, void *table, size_t size_bytes)
{
    (void)context;
    memcpy(table, tables[core * (options.lanes ? options.lanes : 1) + lane], size_bytes);
    errno = EIO;
    return core != unreadable_core;
}

static void open_device(void)
{
    options.tables = options.read ? NULL : tables;
    options.parent = lw_parent();
    device = lw_device_open(&options);
}

static void show_slot(void)
{
    struct lw_lap_figures figures = {.size = sizeof figures};
    if (lw_device_lap(device, (uint32_t)at, 0, "a", &figures))
        printf("calls %" PRIu64 " total %" PRIu64 " min %" PRId64 " max %" PRId64 " last %" PRId64
               "\n",
               figures.calls, figures.total_ticks, (int64_t)figures.min_ticks,
               (int64_t)figures.max_ticks, (int64_t)figures.last_ticks);
}

static void show_events(void)
{
    struct lw_lap_event event = {.size = sizeof event};
    for (uint32_t i = 0; lw_device_event(device, (uint32_t)at, 0, i, &event); i++)
        printf("%s:%" PRIu64 "+%" PRIu64 " ", event.name, event.start_ticks, event.length_ticks);
    putchar('\n');
}

static void hold(void)
{
    FILE *sign = fopen("holding", "w");
    if (sign)
        fclose(sign);
    getchar();
}

static bool play_host(const char *word, uint64_t number)
{
    ON("cores", options.cores = (uint32_t)number)
    ON("lanes", options.lanes = (uint32_t)number)
    ON("room", options.table_bytes = number)
    ON("host_hz", options.frequency_hz = number)
    ON("emulated", options.flags = LW_DEVICE_EMULATED)
    ON("copy", options.read = read_table)
    ON("unreadable", unreadable_core = number)
    ON("open", open_device())
    ON("collect", lw_device_collect(device))
    ON("wait_ms", puts(lw_device_wait(device, (double)number / 1000) ? "finished" : "timed out"))
    ON("close", (lw_device_close(device), device = NULL))
    ON("exit", exit(0))
    ON("fork", fork() == 0 ? exit(0) : (void)wait(NULL))
    ON("show", show_slot())
    ON("events", show_events())
    ON("warmup", lw_rep_begin("MODEL", true))
    ON("rep", lw_rep_begin("MODEL", false))
    ON("done", lw_rep_end())
    ON("begin", lw_begin("host"))
    ON("odd", lw_begin("x\033[2Jy"))
    ON("end", lw_end(NULL))
    ON("value", lw_value("score", (double)number))
    ON("hold", hold())
    ON("errno", printf("errno %d\n", errno))
    ON("set_errno", errno = (int)number)
    return false;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *equals = strchr(argv[i], '=');
        char word[32];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(argv[i], "="), argv[i]);
        const uint64_t number = equals ? strtoull(equals + 1, NULL, 0) : 0;
        if (!play_core(word, number) && !play_host(word, number))
            return 2;
    }
    lw_device_close(device);
}
