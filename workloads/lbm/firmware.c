/* What each bare-metal RISC-V core runs. */
#include "core.h"
#include "hart.h"
#include "mailbox.h"

#define STACK_PAINT 0x57ac57acU
#define TABLE_BYTES LBM_TABLE_BYTES(LW_LAPS_EVENTS)

_Static_assert(LW_LAPS_TABLE_BYTES <= TABLE_BYTES, "the mailbox is too small for the laps");

/*
 * Each core's outbox and then its block. The host has made sure that they leave room for the rest.
 */
static float local_memory[BOARD_MAX_HARTS][LBM_CORE_FLOATS];
static uint32_t arrivals, rounds;

static struct lbm_mailbox *const mailbox = HART_SHARED; /* NOLINT(performance-no-int-to-ptr) */

static uint32_t this_hart(void)
{
    uint32_t hart;
    __asm__("csrr %0, mhartid" : "=r"(hart));
    return hart;
}

static void meet(struct lbm_core *core)
{
    const struct lbm_problem *problem = core->context;
    const uint32_t harts = (uint32_t)problem->threads;
    const uint32_t round = __atomic_load_n(&rounds, __ATOMIC_SEQ_CST);
    if (__atomic_add_fetch(&arrivals, 1, __ATOMIC_SEQ_CST) == harts) {
        __atomic_store_n(&arrivals, 0, __ATOMIC_SEQ_CST);
        __atomic_store_n(&rounds, round + 1, __ATOMIC_SEQ_CST);
        for (uint32_t other = 0; other < harts; other++)
            hart_wake(other);
    }
    while (__atomic_load_n(&rounds, __ATOMIC_SEQ_CST) == round)
        hart_sleep(this_hart());
}

static void publish(struct lbm_core *core, float *copy)
{
    for (int i = 0; i < LBM_DIRECTIONS * core->block.plane_stride; i++)
        copy[i] = core->block.cells[i];
    lw_laps_publish(&core->laps);
    __atomic_add_fetch(&mailbox->progress, 1, __ATOMIC_SEQ_CST);
    LW_LAP(&core->laps, publish);
}

static void take_steps(struct lbm_core *core, const struct lbm_problem *problem, uint32_t hart)
{
    lw_laps_start(&core->laps, (char *)mailbox->tables + hart * TABLE_BYTES, TABLE_BYTES);
    meet(core);
    __atomic_add_fetch(&mailbox->progress, 1, __ATOMIC_SEQ_CST);
    while (hart == 0 && !__atomic_load_n(&mailbox->may_start, __ATOMIC_SEQ_CST))
        continue;
    meet(core);
    lw_lap_skip(&core->laps);
    for (uint32_t step = 1; step <= problem->steps; step++) {
        lbm_core_step(core, problem);
        if (step % LBM_STEPS_PER_PUBLICATION == 0 || step == problem->steps)
            publish(core, mailbox->blocks[hart]);
    }
}

static void paint_stack(volatile uint32_t *bottom)
{
    volatile uint32_t *in_use;
    __asm__ volatile("mv %0, sp" : "=r"(in_use));
    while (bottom < in_use)
        *bottom++ = STACK_PAINT;
}

static int32_t unused_stack_bytes(const volatile uint32_t *bottom)
{
    int32_t words = 0;
    while (bottom[words] == STACK_PAINT)
        words++;
    return words * (int32_t)sizeof *bottom;
}

void hart_main(uint32_t hart)
{
    uint32_t *stack = (void *)((char *)__builtin_frame_address(0) - LBM_STACK_BYTES);
    paint_stack(stack);

    struct lbm_problem problem = mailbox->problem;
    const struct lbm_grid grid = lbm_grid_of(problem.size, problem.threads);
    struct lbm_core core = {
        .rows = &lbm_rows_baseline, .exchange = meet, .sync = meet, .context = &problem};
    lbm_block_place(&core.block, &grid, (int)hart);
    lbm_core_share(&core, &grid, (float *)local_memory, LBM_CORE_FLOATS, (int)hart);
    lbm_block_store_in(&core.block, core.outbox + lbm_outbox_floats(&grid));
    lbm_block_calm(&core.block);
    take_steps(&core, &problem, hart);

    const int32_t unused_bytes = unused_stack_bytes(stack);
    if (unused_bytes == 0)
        mailbox->overflowed = 1;
    LW_LAP_VALUE(&core.laps, stack_bytes, LBM_STACK_BYTES - unused_bytes);
    lw_laps_finish(&core.laps);
}
