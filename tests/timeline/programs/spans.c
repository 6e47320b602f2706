/*
 * Programs for the timeline, on the real clock:
 *   pairs N     N begins and ends        threads N   2 threads of N steps each, twice
 *   laps        two threads as the cores of a device, the second after the first
 *   markers     markers that end out of order      endless   pairs until it is killed
 *   team        is killed inside the share of a team's member
 */
#define LW_LAPS(LAP, WAIT) LAP(work) WAIT(rest)
#define LW_LAPS_EVENTS 8
#include <lapwing/markers.h>
#include <lapwing/ports/host.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    THREADS = 2
};

static long count;

static void make_pairs(void)
{
    for (long i = 0; i < count; i++) {
        LW_BEGIN("pair");
        LW_END("pair");
    }
}

static void *take_steps(void *unused)
{
    for (long i = 0; i < count; i++) {
        LW_SCOPE("step");
        LW_BEGIN("first");
        LW_NEXT("second");
        lw_bytes(8);
        LW_END("second");
    }
    return unused;
}

static void run_threads(void)
{
    LW_REPEAT("THREADS", 1, 1) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            if (pthread_create(&threads[i], NULL, take_steps, NULL) != 0)
                abort();
        lw_flush();
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
}

static void nap(void)
{
    nanosleep(&(struct timespec){0, 5 * 1000 * 1000}, NULL);
}

static void run_cores(void)
{
    static uint32_t tables[2][LW_LAPS_TABLE_BYTES / 4];
    struct lw_device *device =
        lw_device_open(&(struct lw_device_options){.size = sizeof(struct lw_device_options),
                                                   .name = "threads",
                                                   .cores = 2,
                                                   .tables = tables,
                                                   .table_bytes = sizeof tables[0]});
    for (int core = 0; core < 2; core++) {
        LW_SCOPE("turn");
        struct lw_laps laps;
        nap();
        lw_laps_start(&laps, tables[core], sizeof tables[0]);
        LW_LAP(&laps, work);
        nap();
        LW_LAP(&laps, rest);
        lw_laps_finish(&laps);
        nap();
    }
    lw_device_close(device);
}

static void cross_markers(void)
{
    static const char one, other;
    struct lw_marker_span span;
    lw_marker_push(&one, NULL, "outer", 0);
    LW_BEGIN("own");
    lw_marker_start(&span, NULL, "range");
    lw_marker_push(&other, NULL, "orphan", 0);
    lw_marker_pop(&one);
    LW_END("own");
    lw_marker_pop(&other);
    lw_marker_stop(&span);
}

static void *kill_soon(void *unused)
{
    nap();
    raise(SIGKILL);
    return unused;
}

static void run_until_killed(void)
{
    pthread_t killer;
    LW_BEGIN("all");
    count = 20000;
    make_pairs();
    if (pthread_create(&killer, NULL, kill_soon, NULL) != 0)
        abort();
    for (int i = 0; i < 5; i++)
        make_pairs();
    pthread_join(killer, NULL);
}

static void *die_in_team(void *team)
{
    lw_marker_team_join(team);
    LW_BEGIN("inner");
    raise(SIGKILL);
    return NULL;
}

static void run_team(void)
{
    pthread_t member;
    LW_BEGIN("outer");
    if (pthread_create(&member, NULL, die_in_team, lw_marker_team_begin(NULL, "team")) != 0)
        abort();
    pthread_join(member, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenes[] = {{"pairs", make_pairs}, {"threads", run_threads},
                  {"laps", run_cores},   {"markers", cross_markers},
                  {"team", run_team},    {"endless", run_until_killed}};
    count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].run();
    puts("finished");
}
