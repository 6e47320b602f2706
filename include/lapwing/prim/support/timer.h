/*
 * Takes the place of timer.h in the PrIM benchmarks and their forks, and records each slot as a
 * phase. `pkg-config --cflags --libs lapwing-prim` makes the compiler find it first.
 *
 * start(&timer, TMR_KERNEL, rep) gives the phase `kernel`, and start(&timer, 2, rep) `timer_2`.
 * A Timer needs no initialising, and belongs to one thread. Its slots may overlap.
 *
 * There are N_TIMERS slots if that is defined, and otherwise 7. One out of range warns and does
 * nothing. One that was never set is NaN in `time`, and print says that it is missing.
 */
#ifndef LAPWING_PRIM_TIMER_H
#define LAPWING_PRIM_TIMER_H

#include "../../collector.h"

#include <ctype.h>
#include <sched.h> /* for struct timespec, which -std=c99 keeps out of <time.h> */
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#ifndef TMR_ALLOC
#define TMR_ALLOC 0
#define TMR_LOAD 1
#define TMR_CPU 2
#define TMR_WRITE 3
#define TMR_KERNEL 4
#define TMR_READ 5
#define TMR_FREE 6
#endif

#ifdef N_TIMERS
#define LW_PRIM_SLOTS_ (N_TIMERS)
#else
#define LW_PRIM_SLOTS_ 7
#endif
/* Some programs read `time` past its end. They get NaN. */
#define LW_PRIM_ROOM_ (LW_PRIM_SLOTS_ + 9)
#define LW_PRIM_READY_ UINT64_C(0x72656d6954776c21)
#define LW_PRIM_FUNCTION_ static inline __attribute__((unused))

struct lw_prim_slot_ {
    char name[48];
    uint32_t is_running, has_run;
    struct lw_pending *overlapping;
    uint64_t seal; /* of the members above */
    uint64_t start_ns;
};

typedef struct Timer {
    double time[LW_PRIM_ROOM_]; /* microseconds */
    uint64_t nanoseconds[LW_PRIM_ROOM_];
    uint64_t lw_ready_;
    struct lw_prim_slot_ lw_slots_[LW_PRIM_SLOTS_];
    struct lw_prim_slot_ lw_only_; /* of startTimer */
} Timer;

#define start(timer, slot, rep) lw_prim_start_(timer, slot, rep, #timer, #slot)
#define stop(timer, slot) lw_prim_stop_(timer, slot)
/* Prints the mean of `reps` repetitions, in milliseconds. */
#define print(timer, slot, reps) lw_prim_print_(timer, slot, reps, #timer, #slot)

/* Under -std=c11 <time.h> hides this, and programs include us too late to change that. */
#ifndef CLOCK_MONOTONIC
int clock_gettime(int clock, struct timespec *now);
#endif

LW_PRIM_FUNCTION_ uint64_t lw_prim_now_ns_(void)
{
    struct timespec now;
    clock_gettime(1 /* CLOCK_MONOTONIC */, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#ifndef LAPWING_DISABLE

/* Slots do not nest. The first that runs is an ordinary phase, and others lie beside it. */
struct lw_prim_thread_ {
    const struct lw_prim_slot_ *first;
    lw_parent_t phase, parent;
};
extern __thread struct lw_prim_thread_ lw_prim_here_;
__attribute__((weak)) __thread struct lw_prim_thread_ lw_prim_here_;

LW_PRIM_FUNCTION_ lw_parent_t lw_prim_parent_(void)
{
    return lw_prim_here_.first && lw_parent() == lw_prim_here_.phase ? lw_prim_here_.parent
                                                                     : lw_parent();
}

LW_PRIM_FUNCTION_ void lw_prim_begin_(struct lw_prim_slot_ *slot)
{
    if (lw_prim_here_.first) {
        slot->overlapping = lw_pending_await_(lw_pending_on_thread_(lw_prim_parent_(), slot->name));
        return;
    }
    lw_prim_here_.first = slot;
    lw_prim_here_.parent = lw_parent();
    lw_begin(slot->name);
    lw_prim_here_.phase = lw_parent();
}

LW_PRIM_FUNCTION_ void lw_prim_end_(struct lw_prim_slot_ *slot, uint64_t elapsed_ns)
{
    if (slot == lw_prim_here_.first && !slot->overlapping) {
        lw_end(slot->name);
        lw_prim_here_.first = NULL;
    }
    lw_pending_end(slot->overlapping, elapsed_ns);
    slot->overlapping = NULL;
}

LW_PRIM_FUNCTION_ void lw_prim_record_missing_(const char *name)
{
    lw_pending_fail(lw_pending_on_thread_(lw_prim_parent_(), name), "the timer slot was never set");
}

#define lw_prim_warn_(code, message) lw_device_warn_(code, message)

#else

#define lw_prim_begin_(slot) ((void)0)
#define lw_prim_end_(slot, elapsed_ns) ((void)0)
#define lw_prim_record_missing_(name) ((void)0)
#define lw_prim_warn_(code, message) fprintf(stderr, "%s\n", message)

#endif

LW_PRIM_FUNCTION_ uint64_t lw_prim_seal_of_(const struct lw_prim_slot_ *slot)
{
    uint64_t words[7], seal = LW_PRIM_READY_ ^ (uintptr_t)slot->overlapping;
    memcpy(words, slot, sizeof words);
    for (int i = 0; i < 7; i++)
        seal = (seal ^ seal >> 32) * UINT64_C(0x9e3779b97f4a7c15) + words[i];
    return seal;
}

/*
 * A Timer on the stack may lie on what is left of an earlier one, so only its own seal shows that a
 * slot is sound. This empties one that is not, and says whether it did.
 */
LW_PRIM_FUNCTION_ bool lw_prim_renew_(struct lw_prim_slot_ *slot)
{
    if (slot->seal == lw_prim_seal_of_(slot))
        return false;
    memset(slot, 0, sizeof *slot);
    slot->seal = lw_prim_seal_of_(slot);
    return true;
}

/* NaN is made and told by its bits, since the program may be compiled with -ffast-math. */
LW_PRIM_FUNCTION_ void lw_prim_unset_(double *us)
{
    const uint64_t bits = UINT64_C(0x7ff8000000000000);
    memcpy(us, &bits, sizeof bits);
}

LW_PRIM_FUNCTION_ bool lw_prim_is_finite_(const double *us)
{
    uint64_t bits;
    memcpy(&bits, us, sizeof bits);
    __asm__("" : "+r"(bits));
    return (bits >> 52 & 0x7ff) != 0x7ff;
}

/* Programs store times of their own before they first start a slot, so what could be one stays. */
LW_PRIM_FUNCTION_ void lw_prim_sift_(double *us)
{
    if (!lw_prim_is_finite_(us) || !(*us == 0 || (*us >= 1e-3 && *us < 1e12)))
        lw_prim_unset_(us);
}

/* The empty statement tells the compiler that it is fine to look. */
LW_PRIM_FUNCTION_ void lw_prim_prepare_(Timer *timer)
{
    __asm__ volatile("" : : "r"(timer) : "memory");
    if (timer->lw_ready_ == LW_PRIM_READY_)
        return;
    for (int i = 0; i < LW_PRIM_SLOTS_; i++)
        lw_prim_sift_(&timer->time[i]);
    for (int i = LW_PRIM_SLOTS_; i < LW_PRIM_ROOM_; i++)
        lw_prim_unset_(&timer->time[i]);
    memset(timer->lw_slots_, 0, sizeof timer->lw_slots_);
    memset(&timer->lw_only_, 0, sizeof timer->lw_only_);
    timer->lw_ready_ = LW_PRIM_READY_;
}

LW_PRIM_FUNCTION_ struct lw_prim_slot_ *lw_prim_slot_(Timer *timer, int index, const char *call)
{
    lw_prim_prepare_(timer);
    if (index >= 0 && index < LW_PRIM_SLOTS_) {
        if (lw_prim_renew_(&timer->lw_slots_[index]))
            lw_prim_sift_(&timer->time[index]);
        return &timer->lw_slots_[index];
    }
    char message[160];
    snprintf(message, sizeof message,
             "%s ignores timer slot %d: a Timer has slots 0 to %d; define N_TIMERS for more", call,
             index, LW_PRIM_SLOTS_ - 1);
    lw_prim_warn_("timer-slot", message);
    return NULL;
}

/* &x.up and &x.down both give the name x, as do &x[0] and &x[1]. `word` is part of a literal. */
LW_PRIM_FUNCTION_ void lw_prim_check_namesakes_(const struct lw_prim_slot_ *slot, int index,
                                                const char *word, size_t length)
{
    static __thread struct {
        const char *word;
        size_t length;
        uintptr_t place;
        int index;
    } known[16];
    if (word[length] != '.' && word[length] != '-' && word[length] != '[')
        return;
    int i = 0;
    while (i < 16 && known[i].word &&
           (known[i].index != index || known[i].length != length ||
            strncmp(known[i].word, word, length) != 0))
        i++;
    if (i < 16 && !known[i].word) {
        known[i].word = word;
        known[i].length = length;
        known[i].place = (uintptr_t)slot;
        known[i].index = index;
    } else if (i < 16 && known[i].place != (uintptr_t)slot &&
               (word[length] == '[' || strcmp(known[i].word, word) != 0)) {
        lw_prim_warn_("timer-name", "timers in one struct or array take its name, so their slots "
                                    "add up in the same phases; give each a variable of its own");
    }
}

/* From the arguments as they are written, such as "&timer" and "TMR_KERNEL". */
LW_PRIM_FUNCTION_ void lw_prim_name_(struct lw_prim_slot_ *slot, int index, const char *timer_text,
                                     const char *slot_text)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *word = timer_text + strcspn(timer_text, letters);
    const size_t length = strspn(word, letters);
    if (strncmp(slot_text, "TMR_", 4) == 0 && slot_text[4] &&
        !slot_text[strspn(slot_text, letters)]) {
        snprintf(slot->name, sizeof slot->name, "%.47s", slot_text + 4);
        for (char *c = slot->name; *c; c++)
            *c = (char)tolower((unsigned char)*c);
    } else if (!slot->name[0]) {
        lw_prim_check_namesakes_(slot, index, word, length);
        snprintf(slot->name, sizeof slot->name, index < 0 ? "%.*s" : "%.*s_%d",
                 length < 32 ? (int)length : 32, word, index);
    }
}

/* A slot that is started twice forgets the first start, as PrIM's does. The record says so. */
LW_PRIM_FUNCTION_ void lw_prim_run_(struct lw_prim_slot_ *slot)
{
    if (slot->is_running)
        lw_prim_warn_("timer-restart", "a timer slot was started while it ran; its phase counts "
                                       "from the first start, and its `time` from the second");
    else
        lw_prim_begin_(slot);
    slot->is_running = true;
    slot->seal = lw_prim_seal_of_(slot);
    slot->start_ns = lw_prim_now_ns_();
}

LW_PRIM_FUNCTION_ bool lw_prim_halt_(struct lw_prim_slot_ *slot, uint64_t *elapsed_ns)
{
    if (!slot->is_running) {
        lw_prim_warn_("timer-stop",
                      "a timer slot was stopped that was not running; that is ignored");
        return false;
    }
    *elapsed_ns = lw_prim_now_ns_() - slot->start_ns;
    lw_prim_end_(slot, *elapsed_ns);
    slot->is_running = false;
    slot->has_run = true;
    slot->seal = lw_prim_seal_of_(slot);
    return true;
}

LW_PRIM_FUNCTION_ void lw_prim_start_(Timer *timer, int index, int rep, const char *timer_text,
                                      const char *slot_text)
{
    struct lw_prim_slot_ *slot = lw_prim_slot_(timer, index, "start");
    if (!slot)
        return;
    if (rep == 0 || !lw_prim_is_finite_(&timer->time[index]))
        timer->time[index] = 0;
    if (rep == 0 || !slot->has_run)
        timer->nanoseconds[index] = 0;
    if (!slot->is_running)
        lw_prim_name_(slot, index, timer_text, slot_text);
    lw_prim_run_(slot);
}

LW_PRIM_FUNCTION_ void lw_prim_stop_(Timer *timer, int index)
{
    struct lw_prim_slot_ *slot = lw_prim_slot_(timer, index, "stop");
    uint64_t elapsed_ns;
    if (slot && lw_prim_halt_(slot, &elapsed_ns)) {
        timer->time[index] += (double)elapsed_ns / 1e3;
        timer->nanoseconds[index] += elapsed_ns;
    }
}

LW_PRIM_FUNCTION_ bool lw_prim_has_time_(const Timer *timer, int index)
{
    return timer->lw_slots_[index].has_run ||
           (lw_prim_is_finite_(&timer->time[index]) && timer->time[index] > 0);
}

LW_PRIM_FUNCTION_ void lw_prim_print_(Timer *timer, int index, int reps, const char *timer_text,
                                      const char *slot_text)
{
    struct lw_prim_slot_ *slot = lw_prim_slot_(timer, index, "print");
    if (slot && lw_prim_has_time_(timer, index)) {
        printf("Time (ms): %f\t", timer->time[index] / (1000.0 * reps));
        return;
    }
    printf("Time (ms): missing\t");
    if (slot && !slot->is_running) {
        lw_prim_name_(slot, index, timer_text, slot_text);
        slot->seal = lw_prim_seal_of_(slot);
        lw_prim_record_missing_(slot->name);
    }
}

/* A fork's: prints the slots from 0 to `last`, in microseconds. */
LW_PRIM_FUNCTION_ void printall(Timer *timer, int last)
{
    for (int i = 0; i <= last && lw_prim_slot_(timer, i, "printall"); i++)
        if (lw_prim_has_time_(timer, i))
            printf(" timer%d_us=%f", i, timer->time[i]);
        else
            printf(" timer%d_us=nan", i);
    printf("\n");
}

/* The timer of BFS and SpMV, which has one slot. The phase has the variable's name. */
#define startTimer(timer) lw_prim_start_only_(timer, #timer)

LW_PRIM_FUNCTION_ struct lw_prim_slot_ *lw_prim_only_(Timer *timer)
{
    lw_prim_prepare_(timer);
    lw_prim_renew_(&timer->lw_only_);
    return &timer->lw_only_;
}

LW_PRIM_FUNCTION_ void lw_prim_start_only_(Timer *timer, const char *timer_text)
{
    lw_prim_name_(lw_prim_only_(timer), -1, timer_text, "");
    lw_prim_run_(&timer->lw_only_);
}

LW_PRIM_FUNCTION_ void stopTimer(Timer *timer)
{
    lw_prim_halt_(lw_prim_only_(timer), &timer->nanoseconds[0]);
}

/* In seconds, from the last startTimer to the last stopTimer. */
LW_PRIM_FUNCTION_ float getElapsedTime(Timer timer)
{
    double seconds;
    if (lw_prim_only_(&timer)->has_run)
        seconds = (double)timer.nanoseconds[0] / 1e9;
    else
        lw_prim_unset_(&seconds);
    return (float)seconds;
}

#endif
