/* Barriers, mutexes, semaphores and handshakes. */
#include "scheduler.h"

#include <barrier.h>
#include <handshake.h>
#include <limits.h>
#include <mutex.h>
#include <sem.h>
#include <vmutex.h>

void barrier_wait(barrier_t *barrier)
{
    lw_enter();
    if (barrier->count == 0)
        lw_fault("barrier_wait on a barrier for 0 tasklets; define it with BARRIER_INIT");
    if (--barrier->count > 0) {
        lw_wait(WAIT_BARRIER, barrier);
    } else {
        barrier->count = barrier->initial_count;
        lw_wake(WAIT_BARRIER, barrier);
        lw_reschedule();
    }
    lw_leave();
}

/* A mutex holds 0, or its owner's number plus 1. On a DPU, NULL is the first atomic bit. */
static uint8_t *state_of(mutex_id_t mutex)
{
    if (mutex)
        return mutex;
    lw_tolerate(LAPSE_NULL_MUTEX, "a mutex was never initialised; define it with MUTEX_INIT");
    return &lw_scheduler->null_mutex;
}

static uint8_t own_mark(void)
{
    return (uint8_t)(lw_scheduler->current + 1);
}

static void take(uint8_t *state)
{
    *state = own_mark();
    if (lw_scheduler->held_count < MOST_HELD_MUTEXES)
        lw_scheduler->held[lw_scheduler->held_count++] = state;
}

static void give_back(uint8_t *state)
{
    *state = 0;
    uint32_t end = lw_scheduler->held_count;
    while (end > 0 && lw_scheduler->held[end - 1] != state)
        end--;
    if (end > 0)
        lw_scheduler->held[end - 1] = lw_scheduler->held[--lw_scheduler->held_count];
}

__attribute__((section(".dpu.own"))) static bool was_left_locked;

/* A DPU's runtime does so as it boots, but its loop stops short of the first in link order. */
void lw_mutexes_release(void)
{
    was_left_locked = lw_scheduler->held_count > 0;
    while (lw_scheduler->held_count > 0)
        *lw_scheduler->held[--lw_scheduler->held_count] = 0;
}

void lw_mutexes_tell_of_release(void)
{
    if (was_left_locked)
        lw_remark(LAPSE_HELD_MUTEX, "the last launch left a mutex locked; it is released here, "
                                    "but a DPU may keep it locked");
    was_left_locked = false;
}

void mutex_lock(mutex_id_t mutex)
{
    lw_enter();
    uint8_t *state = state_of(mutex);
    while (*state != 0)
        lw_wait(WAIT_MUTEX, state);
    take(state);
    lw_leave();
}

bool mutex_trylock(mutex_id_t mutex)
{
    lw_enter();
    uint8_t *state = state_of(mutex);
    const bool is_free = *state == 0;
    if (is_free)
        take(state);
    lw_leave();
    return is_free;
}

void mutex_unlock(mutex_id_t mutex)
{
    lw_enter();
    uint8_t *state = state_of(mutex);
    if (*state != own_mark())
        lw_tolerate(LAPSE_FOREIGN_UNLOCK, "mutex_unlock of a mutex that it does not hold");
    give_back(state);
    lw_wake(WAIT_MUTEX, state);
    lw_leave();
}

static uint8_t *byte_of(const char *call, const struct vmutex *mutexes, uint16_t id)
{
    if (id >= mutexes->count)
        lw_fault("%s of number %u, but VMUTEX_INIT made %u", call, id, mutexes->count);
    return &mutexes->bits[id / CHAR_BIT];
}

static uint8_t bit_of(uint16_t id)
{
    return (uint8_t)(1U << id % CHAR_BIT);
}

void vmutex_lock(struct vmutex *mutexes, uint16_t id)
{
    lw_enter();
    uint8_t *byte = byte_of(__func__, mutexes, id);
    while (*byte & bit_of(id))
        lw_wait(WAIT_VIRTUAL_MUTEX, byte);
    *byte |= bit_of(id);
    lw_leave();
}

void vmutex_unlock(struct vmutex *mutexes, uint16_t id)
{
    lw_enter();
    uint8_t *byte = byte_of(__func__, mutexes, id);
    if (!(*byte & bit_of(id)))
        lw_tolerate(LAPSE_FOREIGN_UNLOCK, "vmutex_unlock of number %u, which is not locked", id);
    *byte &= (uint8_t)~bit_of(id);
    lw_wake(WAIT_VIRTUAL_MUTEX, byte);
    lw_leave();
}

void sem_take(sem_t *semaphore)
{
    lw_enter();
    while ((int8_t)semaphore->count <= 0)
        lw_wait(WAIT_SEMAPHORE, semaphore);
    semaphore->count--;
    lw_leave();
}

void sem_give(sem_t *semaphore)
{
    lw_enter();
    if (semaphore->count == INT8_MAX)
        lw_fault("sem_give takes a semaphore past %d", INT8_MAX);
    semaphore->count++;
    lw_wake(WAIT_SEMAPHORE, semaphore);
    lw_leave();
}

static void meet(enum wait own, enum wait partner, const struct tasklet *notifier)
{
    if (lw_wake(partner, notifier) > 0)
        lw_reschedule();
    else
        lw_wait(own, notifier);
}

void handshake_notify(void)
{
    lw_enter();
    meet(WAIT_LISTENER, WAIT_NOTIFIER, &lw_scheduler->tasklets[me()]);
    lw_leave();
}

static bool has_listener(const struct tasklet *notifier)
{
    for (uint32_t i = 0; i < lw_core->tasklets; i++) {
        const struct tasklet *tasklet = &lw_scheduler->tasklets[i];
        if (tasklet->wait == WAIT_NOTIFIER && tasklet->object == notifier)
            return true;
    }
    return false;
}

int handshake_wait_for(sysname_t notifier)
{
    lw_enter();
    if (notifier >= lw_core->tasklets)
        lw_fault("handshake_wait_for tasklet %u, but NR_TASKLETS is %u", notifier,
                 lw_core->tasklets);
    const bool is_taken = has_listener(&lw_scheduler->tasklets[notifier]);
    if (!is_taken)
        meet(WAIT_NOTIFIER, WAIT_LISTENER, &lw_scheduler->tasklets[notifier]);
    lw_leave();
    return is_taken;
}
