#include "scheduler.h"

#include <defs.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* A prime, so that a polling loop does not always make way at the same call. */
#define CALLS_PER_TURN 65521

_Static_assert(sizeof(struct scheduler) <= SCHEDULER_BYTES, "the host leaves no more room");

int main(void);

struct core *lw_core;
struct scheduler *lw_scheduler;
static volatile int is_on_tasklet;

__attribute__((used, section(".dpu.version"))) static const uint32_t version = CORE_VERSION;

uint64_t lw_monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

sysname_t me(void)
{
    return lw_scheduler->current;
}

static void return_to_host(enum outcome outcome)
{
    struct scheduler *scheduler = lw_scheduler;
    scheduler->outcome = outcome;
    lw_context_switch(&scheduler->tasklets[scheduler->current].context, &scheduler->host);
}

static _Noreturn void end_launch(enum outcome outcome)
{
    return_to_host(outcome);
    __builtin_unreachable();
}

LW_DPU_PRINTF(1) static void add_to_message(const char *format, ...)
{
    char *message = lw_core->launch.message;
    const size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, MESSAGE_BYTES - used, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 1, 0))) static void blame(const char *format, va_list arguments)
{
    char *message = lw_core->launch.message;
    const size_t used = (size_t)snprintf(message, MESSAGE_BYTES, ", tasklet %u: ", me());
    vsnprintf(message + used, MESSAGE_BYTES - used, format, arguments);
}

void lw_fault(const char *format, ...)
{
    lw_scheduler->is_in_program = false;
    va_list arguments;
    va_start(arguments, format);
    blame(format, arguments);
    va_end(arguments);
    end_launch(OUTCOME_FAULT);
}

static bool is_known(enum lapse lapse)
{
    return lw_core->known_lapses >> lapse & 1;
}

static void tell_host(enum lapse lapse)
{
    lw_core->launch.lapse = lapse;
    return_to_host(OUTCOME_LAPSE);
}

void lw_remark(enum lapse lapse, const char *format, ...)
{
    if (is_known(lapse))
        return;
    va_list arguments;
    va_start(arguments, format);
    blame(format, arguments);
    va_end(arguments);
    tell_host(lapse);
}

void lw_tolerate(enum lapse lapse, const char *format, ...)
{
    if (is_known(lapse) && !lw_core->is_strict)
        return;
    va_list arguments;
    va_start(arguments, format);
    blame(format, arguments);
    va_end(arguments);
    add_to_message(" (strict mode refuses this)");
    if (lw_core->is_strict)
        end_launch(OUTCOME_FAULT);
    tell_host(lapse);
}

static void describe_wait(const struct tasklet *tasklet)
{
    static const char *const texts[] = {[WAIT_BARRIER] = "at a barrier",
                                        [WAIT_MUTEX] = "at a mutex held by tasklet",
                                        [WAIT_SEMAPHORE] = "at a semaphore",
                                        [WAIT_NOTIFIER] = "in handshake_wait_for tasklet",
                                        [WAIT_LISTENER] = "in handshake_notify",
                                        [WAIT_ENDED] = "ended",
                                        [WAIT_VIRTUAL_MUTEX] = "at a virtual mutex"};
    add_to_message(" %s", texts[tasklet->wait]);
    if (tasklet->wait == WAIT_MUTEX)
        add_to_message(" %d", *(const uint8_t *)tasklet->object - 1);
    if (tasklet->wait == WAIT_NOTIFIER)
        add_to_message(" %td", (const struct tasklet *)tasklet->object - lw_scheduler->tasklets);
}

static _Noreturn void report_deadlock(void)
{
    const struct tasklet *tasklets = lw_scheduler->tasklets;
    strcpy(lw_core->launch.message, ": deadlock"); /* NOLINT(clang-analyzer-security.*) */
    for (uint32_t first = 0, end = 0; first < lw_core->tasklets; first = end) {
        while (end < lw_core->tasklets && tasklets[end].wait == tasklets[first].wait &&
               tasklets[end].object == tasklets[first].object)
            end++;
        add_to_message("%s tasklet %u", first == 0 ? ":" : ";", first);
        if (end - first > 1)
            add_to_message(" to %u", end - 1);
        describe_wait(&tasklets[first]);
    }
    end_launch(OUTCOME_FAULT);
}

/* SplitMix64. */
static uint32_t draw_below(uint32_t limit)
{
    uint64_t bits = lw_core->random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (uint32_t)((bits >> 32) * limit >> 32);
}

static uint32_t choose_among(uint32_t tasklets)
{
    if (lw_core->is_shuffled)
        for (uint32_t skip = draw_below((uint32_t)__builtin_popcount(tasklets)); skip > 0; skip--)
            tasklets &= tasklets - 1;
    return (uint32_t)__builtin_ctz(tasklets);
}

static void give_turn(uint32_t tasklet)
{
    lw_scheduler->current = tasklet;
    lw_scheduler->calls_left = lw_core->is_shuffled ? 1 : CALLS_PER_TURN;
    lw_scheduler->has_called = true;
}

static void switch_to(uint32_t next)
{
    struct tasklet *tasklets = lw_scheduler->tasklets;
    const uint32_t previous = me();
    give_turn(next);
    if (next != previous)
        lw_context_switch(&tasklets[previous].context, &tasklets[next].context);
}

void lw_reschedule(void)
{
    if (lw_scheduler->ready != 0) {
        switch_to(choose_among(lw_scheduler->ready));
        return;
    }
    for (uint32_t i = 0; i < lw_core->tasklets; i++)
        if (lw_scheduler->tasklets[i].wait != WAIT_ENDED)
            report_deadlock();
    end_launch(OUTCOME_ENDED);
}

void lw_make_way(void)
{
    if (lw_core->should_pause)
        return_to_host(OUTCOME_PAUSED);
    if (lw_scheduler->calls_left > 0)
        return;
    const uint32_t later = lw_scheduler->ready & ~1U << me();
    switch_to(choose_among(later && !lw_core->is_shuffled ? later : lw_scheduler->ready));
}

void lw_wait(enum wait wait, const void *object)
{
    lw_scheduler->tasklets[me()].wait = wait;
    lw_scheduler->tasklets[me()].object = object;
    lw_scheduler->ready &= ~(1U << me());
    lw_reschedule();
}

uint32_t lw_wake(enum wait wait, const void *object)
{
    uint32_t woken = 0;
    uint32_t waiting = ~lw_scheduler->ready & ((1U << lw_core->tasklets) - 1);
    for (; waiting != 0; waiting &= waiting - 1) {
        const int index = __builtin_ctz(waiting);
        struct tasklet *tasklet = &lw_scheduler->tasklets[index];
        if (tasklet->wait == wait && tasklet->object == object) {
            tasklet->wait = WAIT_NONE;
            lw_scheduler->ready |= 1U << index;
            woken++;
        }
    }
    return woken;
}

void lw_end_tasklet(void)
{
    lw_enter();
    lw_wait(WAIT_ENDED, NULL);
    __builtin_unreachable();
}

static void run_tasklet(void)
{
    lw_scheduler->tasklets[me()].root_frame = __builtin_frame_address(0);
    lw_mutexes_tell_of_release();
    lw_leave();
    main();
    lw_end_tasklet();
}

static uint8_t *stack_of(uint32_t tasklet)
{
    return lw_core->stacks + (size_t)tasklet * STACK_BYTES;
}

static void begin_launch(void)
{
    struct scheduler *scheduler = lw_scheduler;
    for (uint32_t i = 0; i < lw_core->tasklets; i++) {
        scheduler->tasklets[i].wait = WAIT_NONE;
        lw_context_make(&scheduler->tasklets[i].context, run_tasklet, stack_of(i) + GUARD_BYTES,
                        STACK_BYTES - GUARD_BYTES);
    }
    scheduler->ready = (1U << lw_core->tasklets) - 1;
    scheduler->held_count = 0;
    scheduler->null_mutex = 0;
    scheduler->is_in_program = false;
    give_turn(choose_among(scheduler->ready));
    lw_core->launch.has_begun = true;
}

static enum outcome run(struct core *core)
{
    lw_core = core;
    lw_scheduler = (struct scheduler *)stack_of(MOST_TASKLETS);
    if (!core->launch.has_begun)
        begin_launch();
    lw_scheduler->resumed_ns = lw_monotonic_ns();
    is_on_tasklet = true;
    lw_context_switch(&lw_scheduler->host, &lw_scheduler->tasklets[me()].context);
    is_on_tasklet = false;
    core->counter.spent_ns += lw_monotonic_ns() - lw_scheduler->resumed_ns;
    if (lw_scheduler->outcome == OUTCOME_ENDED || lw_scheduler->outcome == OUTCOME_FAULT)
        lw_mutexes_release();
    return lw_scheduler->outcome;
}

/* A tasklet that has made no call for a whole tick may be spinning on a variable. */
static void tick(void)
{
    if (!is_on_tasklet || !lw_scheduler->is_in_program)
        return;
    if (lw_scheduler->has_called) {
        lw_scheduler->has_called = false;
        return;
    }
    lw_scheduler->is_in_program = false;
    if (lw_core->is_shuffled && lw_scheduler->ready != 1U << me())
        lw_remark(LAPSE_TIMED_SWITCH, "no call for 10 ms, so a timer switches tasklets, and this "
                                      "seed may not give the same order again");
    lw_scheduler->calls_left = 1;
    lw_enter();
    lw_leave();
}

/* Whether `place` is what a cast to 32 bits leaves of an address in this part of WRAM. */
static bool is_cut_from(uintptr_t place, const uint8_t *start, uint32_t size_bytes)
{
    const bool is_narrow = place == (uint32_t)place || (intptr_t)place == (int32_t)place;
    return is_narrow && (uintptr_t)start > UINT32_MAX &&
           (uint32_t)(place - (uintptr_t)start) < size_bytes;
}

static void crash(int signal, const void *address)
{
    if (!is_on_tasklet)
        return;
    const uintptr_t place = (uintptr_t)address;
    if (signal == SIGFPE)
        lw_fault("division by zero");
    if (signal != SIGSEGV && signal != SIGBUS)
        lw_fault("the program trapped");
    if (place - (uintptr_t)stack_of(me()) < GUARD_BYTES)
        lw_fault("stack overrun");
    if (is_cut_from(place, lw_core->variables.start, lw_core->variables.size_bytes) ||
        is_cut_from(place, stack_of(me()), STACK_BYTES) ||
        is_cut_from(place, lw_core->heap.start, lw_core->heap.size_bytes))
        lw_fault("access through a WRAM pointer that was cut to 32 bits; keep it in uintptr_t, "
                 "which is wider here than on a DPU");
    if (place < MRAM_BYTES)
        lw_fault(
            "access to address %zu through a null pointer, or one into the MRAM heap; here only "
            "mram_read and mram_write reach that heap",
            (size_t)place);
    lw_fault("overrun: access to %p, which is outside WRAM", address);
}

__attribute__((visibility("default"))) const struct runtime lw_dpu_runtime = {run, tick, crash};
