/* OpenMP scenes, chosen by the argument. A comment marks each line that a test looks for. */
#include "clock.h"

#include <omp.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

static volatile int touched;

__attribute__((noinline)) static void stencil(void)
{
#pragma omp parallel num_threads(3) /* STENCIL */
    {
#pragma omp for
        for (int i = 0; i < 30; i++)
            touched = i;
#pragma omp barrier
        touched = 0;
    }
    touched = 1; /* so that the region is no tail call */
}

static void idle(void)
{
    LW_REPEAT("IDLE", 1, 4) {
        stencil();
        pass_time(100);
    }
    stencil();
    pass_time(100);
}

static void own_phases(void)
{
    LW_SCOPE("solve");
#pragma omp parallel num_threads(3)
    {
        LW_SCOPE("rows");
        lw_items(10);
    }
}

/* The first thread holds off, so the second has to run the task at its barrier. */
static void task(void)
{
    int is_done = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
#pragma omp task shared(is_done)
        {
            pass_time(50);
            __atomic_store_n(&is_done, 1, __ATOMIC_SEQ_CST);
        }
        while (!__atomic_load_n(&is_done, __ATOMIC_SEQ_CST))
            sched_yield();
    }
}

/* Time passes once the second thread has had a while to reach the barrier inside its phase. */
__attribute__((noinline)) static void barrier_in_phase(void)
{
    int has_arrived = 0;
#pragma omp parallel num_threads(2) shared(has_arrived) /* INNER */
    {
        LW_SCOPE("sweep");
        if (omp_get_thread_num() == 0) {
            while (!__atomic_load_n(&has_arrived, __ATOMIC_SEQ_CST))
                sched_yield();
            usleep(50000);
            pass_time(50);
        }
        __atomic_store_n(&has_arrived, 1, __ATOMIC_SEQ_CST);
#pragma omp barrier
    }
    touched = 1;
}

static void unusual(void)
{
    omp_set_max_active_levels(2);
    for (int i = 0; i < 20; i++) {
#pragma omp parallel num_threads(2) /* OUTER */
        stencil();
    }
#pragma omp parallel num_threads(2) /* HOST */
    {
#pragma omp parallel num_threads(2) /* GUEST */
        touched = 1;
        touched = 0;
    }
#pragma omp parallel if (touched > 99) /* ALONE */
    touched = 1;
#pragma omp teams num_teams(2)
    touched = 1;
}

/* As with LIKWID's markers, a phase begins in one region and ends in the next. */
static void split_phase(void)
{
    LW_BEGIN("first");
#pragma omp parallel num_threads(2)
    LW_BEGIN("split");
#pragma omp parallel num_threads(2)
    LW_END("split");
    LW_NEXT("second");
    own_phases();
    LW_END("second");
}

static void adopt(void)
{
    LW_SCOPE("first");
    const lw_parent_t first = lw_parent();
#pragma omp parallel num_threads(3)
    lw_adopt(first);
    own_phases();
}

static void start_helper_threads(void)
{
#pragma omp target nowait
    touched = 1;
#pragma omp taskwait
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    if (strcmp(scene, "plain") == 0) {
        for (int i = 0; i < 5; i++)
            stencil();
        return 0;
    }
    use_own_clock();
    if (strcmp(scene, "idle") == 0)
        idle();
    else if (strcmp(scene, "own") == 0)
        own_phases();
    else if (strcmp(scene, "task") == 0)
        task();
    else if (strcmp(scene, "inner") == 0)
        barrier_in_phase();
    else if (strcmp(scene, "split") == 0)
        split_phase();
    else if (strcmp(scene, "adopt") == 0)
        adopt();
    else if (strcmp(scene, "helpers") == 0)
        start_helper_threads();
    else
        unusual();
    return 0;
}
