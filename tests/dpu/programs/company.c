/*
 * dpu_company PROGRAM SCENE: launches two sets side by side. The first holds a DPU that spins until
 * it is told to go, and one that makes 8 DMAs.
 */
#include "acts.h"

#include <dpu.h>
#include <dpu_emulation.h>
#include <lapwing.h>
#include <pthread.h>
#include <unistd.h>

static struct dpu_set_t slow, quick;

static void prepare(const char *path)
{
    struct dpu_set_t dpu;
    uint32_t i;
    const struct order orders[] = {{ACT_SPIN, 0, 0, 0}, {ACT_DOUBLE, 4, 0, 0}};
    DPU_ASSERT(dpu_alloc(2, NULL, &slow));
    DPU_ASSERT(dpu_alloc(3, NULL, &quick));
    DPU_ASSERT(dpu_load(slow, path, NULL));
    DPU_ASSERT(dpu_load(quick, path, NULL));
    DPU_FOREACH(slow, dpu, i)
        DPU_ASSERT(dpu_copy_to(dpu, "order", 0, &orders[i], sizeof *orders));
    DPU_ASSERT(dpu_copy_to(quick, "order", 0, &orders[1], sizeof *orders));
}

static void *launch_slow(void *unused)
{
    LW_SCOPE("slow");
    DPU_ASSERT(dpu_launch(slow, DPU_SYNCHRONOUS));
    return unused;
}

static void await_only_the_spinner(void)
{
    struct lw_dpu_totals totals = {.size = sizeof totals};
    for (; totals.dma_reads == 0 || totals.running_dpus > 1; usleep(1000))
        lw_dpu_get_totals(&totals);
}

static void release(void)
{
    DPU_ASSERT(dpu_copy_to(slow, "go", 0, &(uint32_t){1}, 4));
}

static void launch_in_two_threads(dpu_launch_policy_t policy)
{
    pthread_t thread;
    pthread_create(&thread, NULL, launch_slow, NULL);
    await_only_the_spinner();
    LW_BEGIN("quick");
    DPU_ASSERT(dpu_launch(quick, policy));
    DPU_ASSERT(dpu_sync(quick));
    LW_END("quick");
    release();
    pthread_join(thread, NULL);
}

static void launch_in_repetitions(void)
{
    DPU_ASSERT(dpu_launch(slow, DPU_ASYNCHRONOUS));
    LW_REPEAT("QUICK", 0, 2)
        DPU_ASSERT(dpu_launch(quick, DPU_SYNCHRONOUS));
    release();
    DPU_ASSERT(dpu_sync(slow));
}

static void *launch_often(void *unused)
{
    for (int i = 0; i < 500; i++)
        DPU_ASSERT(dpu_launch(quick, DPU_SYNCHRONOUS));
    return unused;
}

static void launch_one_set_in_two_threads(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, launch_often, NULL);
    launch_often(NULL);
    pthread_join(thread, NULL);
    LW_SCOPE("later");
    DPU_ASSERT(dpu_launch(quick, DPU_ASYNCHRONOUS));
    DPU_ASSERT(dpu_sync(quick));
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    prepare(argv[1]);
    if (argv[2][0] == 'r')
        launch_in_repetitions();
    else if (argv[2][0] == 'o')
        launch_one_set_in_two_threads();
    else
        launch_in_two_threads(argv[2][0] == 'a' ? DPU_ASYNCHRONOUS : DPU_SYNCHRONOUS);
    return 0;
}
