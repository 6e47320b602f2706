/* The host's side of the RISC-V cores, which run firmware.c under QEMU. */
#include "device.h"
#include "mailbox.h"
#include "options.h"
#include "qemu.h"

#include <lapwing/collector.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DEFAULT_CORES = 4,
    POLL_US = 1000,
    POLLS_PER_SECOND = 1000000 / POLL_US,
    POLLS_PER_COLLECTION = 50
};

_Static_assert(sizeof(struct lbm_mailbox) + BOARD_MAX_HARTS * LBM_TABLE_BYTES(LBM_HART_EVENTS) <=
                   BOARD_SHARED_BYTES,
               "the mailbox is too large");

extern const struct firmware lbm_firmware, lbm_traced_firmware;

struct board {
    const struct lbm_problem *problem;
    const struct firmware *firmware;
    size_t events; /* in each core's buffer */
    struct lbm_grid grid;
    struct qemu qemu;
    struct lw_device *collector;
};

/* What the core with the largest block needs, without events. Its timers are on its stack. */
static size_t core_bytes(const struct lbm_grid *grid)
{
    const size_t cells = (size_t)lbm_most_width(grid) * (size_t)lbm_most_height(grid);
    return (size_t)(lbm_firmware.end - lbm_firmware.start) + LBM_STACK_BYTES +
           cells * sizeof(struct lbm_cell) + (size_t)lbm_outbox_floats(grid) * sizeof(float);
}

static void need_room(const struct lbm_grid *grid)
{
    struct lbm_grid smaller = *grid;
    while (smaller.size > 0 && core_bytes(&smaller) > LBM_CORE_BYTES)
        smaller.size--;
    if (smaller.size < grid->size)
        workload_refuse("a block of %d x %d cells does not fit in a core's 32 KiB; use a --size of "
                        "at most %d, or more --threads",
                        lbm_most_width(grid), lbm_most_height(grid), smaller.size);
}

static void boot(struct board *board)
{
    struct qemu *qemu = &board->qemu;
    if (qemu_open(qemu)) {
        ((struct lbm_mailbox *)qemu->shared)->problem = *board->problem;
        if (qemu_start(qemu, board->firmware, (uint32_t)board->problem->threads, QEMU_HOST_CLOCK))
            return;
    }
    qemu_close(qemu);
    workload_refuse("%s", qemu->error);
}

static void *open_board(struct lbm_problem *problem, const struct firmware *firmware, size_t events)
{
    if (problem->threads == 0)
        problem->threads = DEFAULT_CORES;
    if (problem->threads > BOARD_MAX_HARTS)
        workload_refuse("--threads on riscv is the number of cores, at most %d, not %d",
                        BOARD_MAX_HARTS, problem->threads);
    struct board board = {
        .problem = problem, .firmware = firmware, .events = events, .grid = lbm_need_grid(problem)};
    need_room(&board.grid);
    /* What is missing should show now, and not as an unfinished repetition. */
    boot(&board);
    qemu_close(&board.qemu);
    lw_set_emulated(); /* mlups and the host's phases measure the emulator too */
    struct board *kept = lbm_allocate(1, sizeof *kept);
    *kept = board;
    return kept;
}

static void *open_plain(struct lbm_problem *problem)
{
    return open_board(problem, &lbm_firmware, 0);
}

static void *open_traced(struct lbm_problem *problem)
{
    return open_board(problem, &lbm_traced_firmware, LBM_HART_EVENTS);
}

/*
 * Waits until the cores are done, or their progress reaches `goal`. Gives what went wrong, or NULL.
 * It counts polls rather than time, so that being suspended does not use up the time-out.
 */
static const char *follow(struct board *board, uint32_t goal)
{
    const struct lbm_mailbox *mailbox = board->qemu.shared;
    uint32_t seen = 0;
    for (uint32_t idle = 0, polls = 0; idle < board->problem->timeout_s * POLLS_PER_SECOND;) {
        const enum qemu_state state = qemu_poll(&board->qemu);
        if (state == QEMU_FAILED)
            return board->qemu.error;
        const uint32_t progress = __atomic_load_n(&mailbox->progress, __ATOMIC_ACQUIRE);
        if (state == QEMU_DONE || progress >= goal)
            return NULL;
        idle = progress == seen ? idle + 1 : 0;
        seen = progress;
        if (++polls % POLLS_PER_COLLECTION == 0)
            lw_device_collect(board->collector);
        usleep(POLL_US);
    }
    return "the cores fell silent; on a busy machine, raise --timeout";
}

static void read_flow(const struct board *board, const struct lbm_flow *flow)
{
    struct lbm_mailbox *mailbox = board->qemu.shared;
    for (int core = 0; core < board->problem->threads; core++) {
        struct lbm_block block;
        lbm_block_place(&block, &board->grid, core);
        lbm_block_store_in(&block, mailbox->blocks[core]);
        lbm_flow_take(flow, &block);
    }
}

/* A timeline needs a rate to draw cycles at. On x86-64, QEMU's mcycle is the host's TSC. */
static uint64_t cycle_rate_hz(void)
{
#ifdef __x86_64__
    const uint64_t before = __builtin_ia32_rdtsc();
    __builtin_ia32_lfence();
    const uint64_t ticks = lw_host_ticks_();
    __builtin_ia32_lfence();
    /* Lapwing's clock may be another. */
    if (before <= ticks && ticks <= __builtin_ia32_rdtsc())
        return lw_host_hz_();
#endif
    return 0;
}

static struct lbm_outcome solve(void *solver, const struct lbm_flow *flow)
{
    struct board *board = solver;
    LW_BEGIN("start");
    boot(board);
    struct lbm_mailbox *mailbox = board->qemu.shared;
    const char *fault = follow(board, 1);

    LW_NEXT("solve");
    const struct lw_device_options options = {.size = sizeof options,
                                              .name = lbm_riscv.name,
                                              .cores = (uint32_t)board->problem->threads,
                                              .table_bytes = LBM_TABLE_BYTES(board->events),
                                              .tables = mailbox->tables,
                                              .frequency_hz =
                                                  board->events > 0 ? cycle_rate_hz() : 0,
                                              .parent = lw_parent(),
                                              .flags = LW_DEVICE_EMULATED};
    board->collector = lw_device_open(&options);
    const double began_s = lbm_seconds();
    __atomic_store_n(&mailbox->may_start, 1, __ATOMIC_RELEASE);
    if (!fault)
        fault = follow(board, UINT32_MAX);
    const double seconds = lbm_seconds() - began_s;
    if (!fault && mailbox->overflowed)
        fault = "a core used up its stack; raise stack_bytes in workloads/lbm/CMakeLists.txt";
    lw_device_close(board->collector);
    board->collector = NULL;
    if (!fault) {
        lw_items(lbm_updates(board->problem));
        lw_bytes(lbm_updates(board->problem) * LBM_BYTES_PER_UPDATE);
    }

    LW_NEXT("read");
    read_flow(board, flow);
    qemu_close(&board->qemu);
    LW_END("read");
    lw_value("core_bytes", (double)core_bytes(&board->grid));
    return (struct lbm_outcome){.seconds = seconds, .fault = fault};
}

#define DEVICE(opening)                                                                            \
    {                                                                                              \
        .name = "riscv", .default_size = 52, .default_steps = 500, .passes = 1, .open = (opening), \
        .solve = solve, .close = free                                                              \
    }
const struct lbm_device lbm_riscv = DEVICE(open_plain), lbm_traced_riscv = DEVICE(open_traced);
