#include "launch/supervisor.h"

#include "launch/launch_counters.h"
#include "launch/ledger.h"
#include "launch/shelter.h"
#include "launch/trial.h"
#include "launch/ward.h"

#include <poll.h>

/*
 * Finished repetitions are saved every second. Running totals take more room, so they are saved
 * whenever the launch has grown a tenth older, and at least every five minutes.
 */
#define SAVE_PERIOD_NS LW_NS_PER_SECOND
#define LONGEST_TOTALS_PERIOD_NS (300 * LW_NS_PER_SECOND)

static void announce(const struct lw_record_file *record)
{
    static struct lw_buffer variable;
    struct lw_buffer value = {0};
    lw_record_file_add_variable(record, &value);
    lw_child_set_variable(&variable, LW_LAUNCH_VARIABLE, lw_buffer_text(&value));
    lw_buffer_free(&value);
}

/* Each segment takes a descriptor. The command has been started, and keeps the limit it had. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static void watch(struct lw_child *child, struct lw_wards *wards,
                  struct lw_launch_counters *counters, struct lw_trial *trial,
                  struct lw_ledger *ledger)
{
    uint64_t save_ns = child->start_ns + SAVE_PERIOD_NS, totals_ns = save_ns;
    while (!lw_child_attend(child)) {
        const uint64_t now_ns = lw_monotonic_ns();
        if (now_ns >= save_ns) {
            lw_wards_save(wards, now_ns >= totals_ns);
            if (trial)
                lw_trial_save(trial, ledger);
            if (now_ns >= totals_ns)
                totals_ns =
                    now_ns + LW_MIN((now_ns - child->start_ns) / 10, LONGEST_TOTALS_PERIOD_NS);
            save_ns = lw_monotonic_ns() + SAVE_PERIOD_NS;
            continue;
        }
        struct pollfd events[] = {{child->signals, POLLIN, 0},
                                  {wards->listener, POLLIN, 0},
                                  {trial ? trial->captures[0].fd : -1, POLLIN, 0},
                                  {trial ? trial->captures[1].fd : -1, POLLIN, 0}};
        poll(events, LW_COUNT_OF(events),
             lw_leash_wait_ms(child->leash, (int)((save_ns - now_ns) / 1000000) + 1));
        if (events[2].revents || events[3].revents)
            lw_trial_read(trial, ledger);
        if (events[1].revents)
            lw_wards_admit(wards);
        if (wards->has_had_any)
            lw_launch_counters_yield(counters);
    }
}

static void open_record(const struct lw_supervision *supervision, struct lw_keeper *keeper,
                        struct lw_ledger *ledger)
{
    lw_keeper_start(keeper, supervision->folder, supervision->job);
    lw_ledger_start(ledger, keeper, supervision->program, supervision->arguments,
                    supervision->trial ? lw_buffer_span(&supervision->trial->opening)
                                       : lw_span(""));
}

static void close_record(struct lw_supervision *supervision, struct lw_keeper *keeper)
{
    lw_keeper_finish(keeper, &supervision->path);
    supervision->write_error = keeper->cause;
    supervision->is_rescued = keeper->cause != 0 && !keeper->is_lost;
}

bool lw_supervise(struct lw_supervision *supervision, struct lw_error *error)
{
    struct lw_keeper keeper;
    struct lw_ledger ledger;
    struct lw_wards wards;
    struct lw_child child;
    struct lw_trial *trial = supervision->trial;
    open_record(supervision, &keeper, &ledger);
    lw_wards_start(&wards, &keeper);
    announce(&keeper.record);
    struct lw_launch_counters *counters = lw_launch_counters_start(&ledger);

    const bool started = (!trial || lw_trial_open(trial, error)) &&
                         lw_child_start(&child, supervision->program, supervision->arguments,
                                        trial ? &trial->leash : NULL, error);
    if (trial)
        lw_trial_started(trial, &ledger, started ? NULL : error);
    if (started) {
        lw_shelter_close();
        lw_ledger_add_start(&ledger, &child);
        allow_many_files();
        watch(&child, &wards, counters, trial, &ledger);
    }
    lw_wards_admit(&wards);
    if (wards.has_had_any)
        lw_launch_counters_yield(counters);
    lw_launch_counters_finish(counters, started ? &child : NULL, &ledger);
    lw_wards_finish(&wards);
    if (trial)
        lw_trial_end(trial, &ledger, started ? &child : NULL);
    if (started)
        lw_ledger_finish(&ledger, &child, wards.has_had_any);
    close_record(supervision, &keeper);
    if (started)
        lw_child_release(&child);

    supervision->status = started ? (int)child.status : LW_STATUS_NOT_RUNNABLE;
    supervision->signal = started ? (int)child.signal : 0;
    supervision->had_ctrl_c = started && child.had_ctrl_c;
    supervision->had_processes = wards.has_had_any;
    supervision->is_told = wards.has_complained;
    return started;
}

void lw_supervise_nothing(struct lw_supervision *supervision)
{
    struct lw_keeper keeper;
    struct lw_ledger ledger;
    open_record(supervision, &keeper, &ledger);
    lw_trial_end(supervision->trial, &ledger, NULL);
    close_record(supervision, &keeper);
}
