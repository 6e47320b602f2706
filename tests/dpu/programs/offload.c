/* dpu_offload PROGRAM STEP...: a host that allocates 70 DPUs, loads PROGRAM and takes the steps. */
#include "acts.h"

#include <lapwing/upmem.h>
#include <unistd.h>

/* The mock of release 2020.3 lacks these. */
#pragma weak dpu_callback
#pragma weak dpu_status_rank

static struct dpu_set_t set, dpu;
static struct dpu_program_t *program;
static uint64_t data[32];

static void order_doubling(void)
{
    const struct order order = {ACT_DOUBLE, 4, 0, 0};
    DPU_ASSERT(dpu_broadcast_to(set, "order", 0, &order, sizeof order, DPU_XFER_DEFAULT));
}

static void push(dpu_xfer_t direction, dpu_xfer_flags_t flags)
{
    DPU_ASSERT(dpu_push_xfer(set, direction, DPU_MRAM_HEAP_POINTER_NAME, 0, sizeof data, flags));
}

/* To 3 DPUs twice, and then to none. */
static void push_to_some(void)
{
    uint32_t i;
    DPU_ASSERT(dpu_prepare_xfer(set, data));
    DPU_FOREACH(set, dpu, i)
        DPU_ASSERT(dpu_prepare_xfer(dpu, i % 32 == 0 ? data : NULL));
    push(DPU_XFER_TO_DPU, DPU_XFER_NO_RESET);
    push(DPU_XFER_TO_DPU, DPU_XFER_DEFAULT);
    push(DPU_XFER_TO_DPU, DPU_XFER_DEFAULT);
}

static void pull_queued(void)
{
    DPU_ASSERT(dpu_prepare_xfer(set, data));
    push(DPU_XFER_FROM_DPU, DPU_XFER_ASYNC);
}

/* An empty block, and two halves of `data`, for every DPU whose number is a multiple of a step. */
static bool get_block(struct sg_block_info *block, uint32_t index, uint32_t number, void *step)
{
    *block = (struct sg_block_info){(uint8_t *)data, number == 0 ? 0 : sizeof data / 2};
    return number < (index % *(const uint32_t *)step == 0 ? 3 : 1);
}

static void scatter(dpu_xfer_t direction, uint32_t step, dpu_sg_xfer_flags_t flags)
{
    DPU_ASSERT(dpu_push_sg_xfer(set, direction, DPU_MRAM_HEAP_POINTER_NAME, 0, sizeof data,
                                &(get_block_t){get_block, &step, sizeof step}, flags));
}

/* To all DPUs, and from 7. */
static void scatter_both_ways(void)
{
    scatter(DPU_XFER_TO_DPU, 1, DPU_SG_XFER_DEFAULT);
    scatter(DPU_XFER_FROM_DPU, 10, DPU_SG_XFER_DISABLE_LENGTH_CHECK);
}

static void scatter_queued(void)
{
    scatter(DPU_XFER_TO_DPU, 1, DPU_SG_XFER_ASYNC);
    scatter(DPU_XFER_FROM_DPU, 10, DPU_SG_XFER_ASYNC | DPU_SG_XFER_DISABLE_LENGTH_CHECK);
}

static void copy_from_each(void)
{
    DPU_FOREACH(set, dpu)
        DPU_ASSERT(dpu_copy_from(dpu, "results", 0, data, 32));
}

static void copy_to_nothing(void)
{
    dpu_copy_to(set, "nothing", 0, data, 8);
}

static void launch(void)
{
    DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
}

static void enqueue(void)
{
    DPU_ASSERT(dpu_launch(set, DPU_ASYNCHRONOUS));
}

static void synchronise(void)
{
    DPU_ASSERT(dpu_sync(set));
}

static void enqueue_each(void)
{
    struct dpu_set_t rank;
    DPU_RANK_FOREACH(set, rank)
        DPU_ASSERT(dpu_launch(rank, DPU_ASYNCHRONOUS));
}

static void synchronise_each(void)
{
    struct dpu_set_t rank;
    DPU_RANK_FOREACH(set, rank)
        DPU_ASSERT(dpu_sync(rank));
}

static void nap(void)
{
    usleep(30 * 1000);
}

static void poll_status(void)
{
    for (bool done = false, fault; !done; usleep(100))
        DPU_ASSERT(dpu_status(set, &done, &fault));
}

static void order_first(struct order order)
{
    DPU_FOREACH(set, dpu) {
        DPU_ASSERT(dpu_copy_to(dpu, "order", 0, &order, sizeof order));
        break;
    }
}

static void order_spinning(void)
{
    order_first((struct order){ACT_SPIN, 0, 0, 0});
}

static void stop_spinning(void)
{
    DPU_ASSERT(dpu_copy_to(set, "go", 0, &(uint32_t){1}, 4));
}

static void stop_spinning_in_parallel(void)
{
    DPU_ASSERT(dpu_prepare_xfer(set, &(uint32_t){1}));
    DPU_ASSERT(dpu_push_xfer(set, DPU_XFER_TO_DPU, "go", 0, 4, DPU_XFER_PARALLEL));
}

static dpu_error_t launch_and_push(struct dpu_set_t rank, uint32_t index, void *buffer)
{
    (void)index;
    DPU_ASSERT(dpu_launch(rank, DPU_SYNCHRONOUS));
    DPU_ASSERT(dpu_prepare_xfer(rank, buffer));
    return dpu_push_xfer(rank, DPU_XFER_TO_DPU, DPU_MRAM_HEAP_POINTER_NAME, 0, sizeof data,
                         DPU_XFER_DEFAULT);
}

static dpu_error_t do_nothing(struct dpu_set_t ranks, uint32_t index, void *args)
{
    (void)ranks, (void)index, (void)args;
    return DPU_OK;
}

static void call_back_once(void)
{
    DPU_ASSERT(dpu_callback(set, do_nothing, NULL, DPU_CALLBACK_SINGLE_CALL));
}

static struct dpu_set_t rank_at(uint32_t index)
{
    return (struct dpu_set_t){.kind = DPU_SET_RANKS, .list = {1, &set.list.ranks[index]}};
}

static void enqueue_first(void)
{
    DPU_ASSERT(dpu_launch(rank_at(0), DPU_ASYNCHRONOUS));
}

static void queue_for_second(void)
{
    DPU_ASSERT(dpu_broadcast_to(rank_at(1), "results", 0, data, 8, DPU_XFER_ASYNC));
}

static void reload(void)
{
    DPU_ASSERT(dpu_load(set, "program", NULL));
}

static void load_each(void)
{
    DPU_FOREACH(set, dpu)
        DPU_ASSERT(dpu_load(dpu, "program", NULL));
}

static void call_back(void)
{
    DPU_ASSERT(dpu_callback(set, launch_and_push, data, DPU_CALLBACK_DEFAULT));
}

static void call_back_later(void)
{
    DPU_ASSERT(dpu_callback(set, launch_and_push, data, DPU_CALLBACK_ASYNC));
}

static void repeat_callbacks(void)
{
    LW_REPEAT("OWN", 0, 2) {
        LW_SCOPE("own");
        call_back();
    }
}

/* The host's buffers stay prepared while the callbacks use their own. */
static void pull_round_callbacks(void)
{
    DPU_ASSERT(dpu_prepare_xfer(set, data));
    call_back();
    push(DPU_XFER_FROM_DPU, DPU_XFER_DEFAULT);
}

/* Prints whether the laps could be opened, and whether they have all come. */
static void glance_at_laps(void)
{
    struct lw_upmem laps;
    const bool is_open = lw_upmem_open(&laps, set, 0);
    const bool is_finished = lw_upmem_collect(&laps);
    printf("open=%d finished=%d ", is_open, is_finished);
    lw_upmem_close(&laps);
}

static void record_laps(void)
{
    DPU_ASSERT(dpu_copy_to(set, "step", 0, &(uint32_t){3500}, 4));
    LW_BEGIN("launch");
    const lw_parent_t parent = lw_parent();
    launch();
    LW_END("launch");
    lw_upmem_record(set, parent);
}

/* Both ranks run side by side, and each is recorded as a set of its own. */
static void record_ranks_as(const char *first, const char *second)
{
    DPU_ASSERT(dpu_copy_to(set, "step", 0, &(uint32_t){3500}, 4));
    launch();
    lw_upmem_record_as(first, rank_at(0), 0);
    lw_upmem_record_as(second, rank_at(1), 0);
}

static void record_ranks_alike(void)
{
    record_ranks_as("dpu", "dpu");
}

static void record_ranks_apart(void)
{
    record_ranks_as("left", "right");
}

/* The tables of a launch that nobody recorded are still there when the first look comes. */
static void watch_laps(void)
{
    DPU_ASSERT(dpu_copy_to(set, "step", 0, &(uint32_t){32}, 4));
    launch();
    DPU_ASSERT(dpu_copy_to(set, "step", 0, &(uint32_t){3500}, 4));
    DPU_ASSERT(dpu_copy_to(set, "is_held", 0, &(uint32_t){1}, 4));
    enqueue();
    struct lw_upmem laps;
    lw_upmem_open(&laps, set, 0);
    const bool seems_finished = lw_upmem_collect(&laps);
    printf("finished=%d", seems_finished);
    DPU_ASSERT(dpu_copy_to(set, "is_held", 0, &(uint32_t){0}, 4));
    while (!lw_upmem_collect(&laps))
        usleep(100);
    synchronise();
    lw_upmem_close(&laps);
}

static void record_idle(void)
{
    DPU_ASSERT(dpu_copy_to(set, "is_idle", 0, &(uint32_t){1}, 4));
    record_laps();
}

static void record_only(void)
{
    lw_upmem_record(set, 0);
}

static void repeat(void)
{
    LW_REPEAT("OWN", 0, 2) {
        LW_SCOPE("own");
        launch();
    }
}

static void reallocate(void)
{
    DPU_ASSERT(dpu_free(set));
    DPU_ASSERT(dpu_alloc_ranks(1, NULL, &set));
}

static void count_by_hand(void)
{
    lw_param_int("n_dpus", 7);
}

/* The first DPU is still at work when the host's next call comes. */
static void order_halting(void)
{
    order_first((struct order){ACT_HALT, 200000000, 0, 0});
}

/* Queues a harmless order, and prints the status of its launch. */
static void try_launch(void)
{
    const struct order nothing = {ACT_NOTHING, 0, 0, 0};
    DPU_ASSERT(dpu_broadcast_to(set, "order", 0, &nothing, sizeof nothing, DPU_XFER_ASYNC));
    printf("%d\n", (int)dpu_launch(set, DPU_SYNCHRONOUS));
}

static void quit(void)
{
    exit(EXIT_SUCCESS);
}

static void vanish(void)
{
    _exit(EXIT_SUCCESS);
}

static dpu_error_t vanish_in_callback(struct dpu_set_t rank, uint32_t index, void *args)
{
    (void)rank, (void)index, (void)args;
    vanish();
    return DPU_OK;
}

static void call_to_vanish(void)
{
    DPU_ASSERT(dpu_callback(set, vanish_in_callback, NULL, DPU_CALLBACK_SINGLE_CALL));
}

static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {{"order", order_doubling},
             {"push", push_to_some},
             {"pull", pull_queued},
             {"scatter", scatter_both_ways},
             {"scatter-queued", scatter_queued},
             {"copy", copy_from_each},
             {"fail", copy_to_nothing},
             {"launch", launch},
             {"enqueue", enqueue},
             {"sync", synchronise},
             {"enqueue-each", enqueue_each},
             {"sync-each", synchronise_each},
             {"go-parallel", stop_spinning_in_parallel},
             {"call-later", call_back_later},
             {"pull-round", pull_round_callbacks},
             {"glance", glance_at_laps},
             {"watch", watch_laps},
             {"call-once", call_back_once},
             {"call-twice", repeat_callbacks},
             {"enqueue-first", enqueue_first},
             {"queue-second", queue_for_second},
             {"reload", reload},
             {"load-each", load_each},
             {"nap", nap},
             {"poll", poll_status},
             {"spin", order_spinning},
             {"go", stop_spinning},
             {"laps", record_laps},
             {"ranks-alike", record_ranks_alike},
             {"ranks-apart", record_ranks_apart},
             {"idle", record_idle},
             {"record", record_only},
             {"repeat", repeat},
             {"again", reallocate},
             {"count", count_by_hand},
             {"halt", order_halting},
             {"try", try_launch},
             {"quit", quit},
             {"vanish", vanish},
             {"call-to-vanish", call_to_vanish}};

/* With EARLY set, a phase is well under way before the DPUs are there. */
static void work_early(void)
{
    for (int i = 0; getenv("EARLY") && i < 100; i++) {
        LW_SCOPE("early");
    }
}

int main(int argc, char **argv)
{
    work_early();
    DPU_ASSERT(dpu_alloc(70, "sgXferEnable=true", &set));
    work_early();
    DPU_ASSERT(dpu_load(set, argv[1], &program));
    for (int i = 2; i < argc; i++)
        for (size_t k = 0; k < sizeof steps / sizeof *steps; k++)
            if (strcmp(argv[i], steps[k].name) == 0)
                steps[k].take();
    DPU_ASSERT(dpu_free(set));
    return 0;
}
