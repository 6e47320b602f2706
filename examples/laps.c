/*
 * Four threads stand for the cores of a device, and one has twice the work. Watch it with
 * `lapwing top`, or run it under `lapwing run` and then `lapwing report --by core`.
 * With `lapwing run --timeline`, `lapwing export --format trace` shows each lap on its core.
 *
 * Usage: laps [STEPS]
 */
#define LW_LAPS(LAP, WAIT) LAP(compute) WAIT(barrier) LAP(publish)
#define LW_LAPS_VALUES(VALUE) VALUE(terms)
/* Events are for a timeline, and take 24 bytes each. Without them a core keeps only totals. */
#define LW_LAPS_EVENTS 1024
#include <lapwing/ports/host.h>

#include <pthread.h>
#include <stdlib.h>

enum {
    CORES = 4,
    TERMS = 200000,
    STEPS_PER_PUBLICATION = 10
};

static uint32_t tables[CORES][LW_LAPS_TABLE_BYTES / sizeof(uint32_t)];
static pthread_barrier_t barrier;
static long steps = 200;

static void compute(int terms)
{
    double sum = 0;
    for (int i = 1; i <= terms; i++)
        sum += 1.0 / i;
    LW_KEEP(sum);
}

static void *run_core(void *table)
{
    const int terms = table == tables[2] ? 2 * TERMS : TERMS;
    struct lw_laps laps;
    lw_laps_start(&laps, table, sizeof tables[0]);
    LW_LAP_VALUE(&laps, terms, terms);
    for (long step = 1; step <= steps; step++) {
        compute(terms);
        LW_LAP(&laps, compute);
        pthread_barrier_wait(&barrier);
        LW_LAP(&laps, barrier);
        if (step % STEPS_PER_PUBLICATION == 0) {
            lw_laps_publish(&laps);
            LW_LAP(&laps, publish);
        }
    }
    lw_laps_finish(&laps);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        steps = strtol(argv[1], NULL, 10);
    pthread_t threads[CORES];
    pthread_barrier_init(&barrier, NULL, CORES);

    LW_BEGIN("solve");
    struct lw_device *device =
        lw_device_open(&(struct lw_device_options){.size = sizeof(struct lw_device_options),
                                                   .name = "threads",
                                                   .cores = CORES,
                                                   .tables = tables,
                                                   .table_bytes = sizeof tables[0],
                                                   .parent = lw_parent()});
    for (int core = 0; core < CORES; core++)
        if (pthread_create(&threads[core], NULL, run_core, tables[core]) != 0)
            return EXIT_FAILURE;
    lw_device_wait(device, 10.0);
    for (int core = 0; core < CORES; core++)
        pthread_join(threads[core], NULL);
    lw_device_close(device);
    LW_END("solve");
}
