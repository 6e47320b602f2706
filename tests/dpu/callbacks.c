/* dpu_callback on the back end, and what reaches a DPU while it runs. */
#include "machine.h"

#include <dpu_management.h>
#include <dpu_memory.h>
#include <dpu_program.h>
#include <dpu_runner.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#define APART (DPU_CALLBACK_ASYNC | DPU_CALLBACK_NONBLOCKING)

/* The callbacks only take notes, since a test can fail on its own thread alone. */
static struct {
    uint32_t index, dpus, launches;
} notes[8];
static uint32_t note_count;
static sem_t gate, arrival;

static struct dpu_set_t prepare(uint32_t dpus)
{
    sem_init(&gate, 0, 0);
    sem_init(&arrival, 0, 0);
    return loaded(dpus, PROGRAM("acts"));
}

static uint32_t notes_taken(void)
{
    return __atomic_load_n(&note_count, __ATOMIC_ACQUIRE);
}

static dpu_error_t take_note(struct dpu_set_t set, uint32_t index, void *args)
{
    (void)args;
    const uint32_t at = __atomic_fetch_add(&note_count, 1, __ATOMIC_ACQ_REL);
    notes[at].index = index;
    dpu_get_nr_dpus(set, &notes[at].dpus);
    struct dpu_set_t dpu, last = {0};
    DPU_FOREACH(set, dpu)
        last = dpu;
    return dpu_copy_from(last, "launches", 0, &notes[at].launches, sizeof(uint32_t));
}

static dpu_error_t pass_gate(struct dpu_set_t set, uint32_t index, void *args)
{
    (void)set, (void)index, (void)args;
    sem_post(&arrival);
    sem_wait(&gate);
    __atomic_add_fetch(&note_count, 1, __ATOMIC_ACQ_REL);
    return DPU_OK;
}

static void *open_gate_later(void *unused)
{
    usleep(20 * 1000);
    sem_post(&gate);
    return unused;
}

static dpu_error_t fail_on_second_rank(struct dpu_set_t set, uint32_t index, void *args)
{
    (void)set, (void)args;
    return index == 1 ? DPU_ERR_TIMEOUT : DPU_OK;
}

/* Long enough for a callback that did not wait to come too early. */
static void launch_slowly(struct dpu_set_t set)
{
    give_order(set, (struct order){ACT_INCREMENT, 2000, 1, 0});
    assert_ok(dpu_launch(set, DPU_ASYNCHRONOUS));
}

static bool is_done(struct dpu_set_t set)
{
    bool done, fault;
    assert_ok(dpu_status(set, &done, &fault));
    return done;
}

TEST(a_callback_comes_for_each_rank_between_the_launches_round_it)
{
    const struct dpu_set_t set = prepare(70);
    launch_slowly(set);
    assert_ok(dpu_callback(set, take_note, NULL, DPU_CALLBACK_ASYNC));
    assert_ok(dpu_launch(set, DPU_SYNCHRONOUS));
    assert_int_equal(notes_taken(), 2);
    assert_int_equal(notes[0].index + notes[1].index, 1);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(notes[i].dpus, notes[i].index == 0 ? 64 : 6);
        assert_int_equal(notes[i].launches, 1);
    }
    assert_ok(dpu_free(set));
}

TEST(a_single_call_and_a_single_dpu_get_the_set_as_it_was_given)
{
    const struct dpu_set_t set = prepare(130);
    launch_slowly(set);
    assert_ok(dpu_callback(set, take_note, NULL, DPU_CALLBACK_SINGLE_CALL));
    assert_ok(dpu_callback(dpu_at(set, 65), take_note, NULL, DPU_CALLBACK_DEFAULT));
    assert_int_equal(notes_taken(), 2);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(notes[i].index, UINT32_MAX);
        assert_int_equal(notes[i].dpus, i == 0 ? 130 : 1);
        assert_int_equal(notes[i].launches, 1);
    }
    assert_ok(dpu_free(set));
}

TEST(ranks_call_back_side_by_side_while_the_host_goes_on)
{
    const struct dpu_set_t set = prepare(70);
    assert_ok(dpu_callback(set, pass_gate, NULL, DPU_CALLBACK_ASYNC));
    sem_wait(&arrival);
    sem_wait(&arrival);
    assert_false(is_done(set));
    sem_post(&gate);
    sem_post(&gate);
    assert_ok(dpu_sync(set));
    assert_int_equal(notes_taken(), 2);
    assert_true(is_done(set));
    assert_ok(dpu_free(set));
}

static dpu_error_t read_word(struct dpu_set_t set)
{
    uint32_t word;
    return dpu_copy_from(set, "launches", 0, &word, sizeof word);
}

static dpu_error_t load_again(struct dpu_set_t set)
{
    return dpu_load(set, PROGRAM("acts"), NULL);
}

static dpu_error_t read_log(struct dpu_set_t set)
{
    return dpu_log_read(set, stdout);
}

TEST(every_call_waits_for_a_blocking_callback_and_only_free_for_another)
{
    static dpu_error_t (*const calls[])(struct dpu_set_t) = {read_word, load_again, read_log,
                                                             dpu_sync, dpu_free};
    const struct dpu_set_t set = prepare(1);
    for (uint32_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        const bool is_free = calls[i] == dpu_free;
        assert_ok(dpu_callback(set, pass_gate, NULL, is_free ? APART : DPU_CALLBACK_ASYNC));
        sem_wait(&arrival);
        if (is_free)
            assert_ok(dpu_launch(set, DPU_SYNCHRONOUS));
        pthread_t opener;
        pthread_create(&opener, NULL, open_gate_later, NULL);
        assert_ok(calls[i](set));
        assert_int_equal(notes_taken(), i + 1);
        pthread_join(opener, NULL);
    }
}

static dpu_error_t push_word(struct dpu_set_t set, uint32_t index, void *word)
{
    (void)index;
    dpu_prepare_xfer(set, word);
    return dpu_push_xfer(set, DPU_XFER_TO_DPU, HEAP, 8, 8, DPU_XFER_DEFAULT);
}

TEST(a_callback_leaves_the_hosts_prepared_buffers_alone)
{
    const struct dpu_set_t set = prepare(1);
    assert_ok(dpu_prepare_xfer(set, &(uint64_t){11}));
    assert_ok(dpu_callback(set, push_word, &(uint64_t){22}, DPU_CALLBACK_DEFAULT));
    assert_ok(dpu_push_xfer(set, DPU_XFER_TO_DPU, HEAP, 0, 8, DPU_XFER_DEFAULT));
    assert_int_equal(word_at(set, HEAP, 0), 11);
    assert_int_equal(word_at(set, HEAP, 8), 22);
    assert_ok(dpu_free(set));
}

static dpu_error_t queue_note_and_sync(struct dpu_set_t set)
{
    dpu_callback(set, take_note, NULL, DPU_CALLBACK_ASYNC);
    return dpu_sync(set);
}

TEST(a_failed_callback_drops_its_ranks_later_ones_and_is_given_once)
{
    const struct dpu_set_t set = prepare(70);
    assert_contains(SAID((dpu_callback(set, fail_on_second_rank, NULL, DPU_CALLBACK_ASYNC),
                          queue_note_and_sync(set)),
                         DPU_ERR_TIMEOUT),
                    "dpu_callback: the function failed on rank 1 [DPU_ERR_TIMEOUT]");
    assert_int_equal(notes_taken(), 1);
    assert_int_equal(notes[0].index, 0);
    assert_ok(queue_note_and_sync(set));
    assert_int_equal(notes_taken(), 3);
    SAID(dpu_callback(set, fail_on_second_rank, NULL, DPU_CALLBACK_DEFAULT), DPU_ERR_TIMEOUT);
    assert_ok(dpu_free(set));
}

TEST(no_callback_follows_a_fault_and_the_next_launch_gives_it)
{
    const struct dpu_set_t set = prepare(1);
    give_order(set, (struct order){ACT_HALT, 0, 0, 0});
    assert_ok(dpu_launch(set, DPU_ASYNCHRONOUS));
    assert_contains(SAID((dpu_callback(set, take_note, NULL, DPU_CALLBACK_ASYNC),
                          dpu_launch(set, DPU_ASYNCHRONOUS)),
                         DPU_ERR_DPU_FAULT),
                    "DPU 0, tasklet 2");
    assert_int_equal(notes_taken(), 0);
    assert_ok(dpu_free(set));
}

static dpu_error_t free_own_set(struct dpu_set_t set, uint32_t index, void *args)
{
    (void)index, (void)args;
    return dpu_free(set);
}

static dpu_error_t wait_for_own_rank(struct dpu_set_t set, uint32_t index, void *args)
{
    (void)index;
    return dpu_callback(set, take_note, args, DPU_CALLBACK_DEFAULT);
}

TEST(a_callback_that_could_not_work_is_refused)
{
    const struct dpu_set_t set = prepare(1);
    assert_contains(SAID(dpu_callback(set, take_note, NULL, DPU_CALLBACK_NONBLOCKING),
                         DPU_ERR_NONBLOCKING_SYNC_CALLBACK),
                    "needs DPU_CALLBACK_ASYNC");
    assert_contains(SAID(dpu_callback(set, NULL, NULL, 0), DPU_ERR_INTERNAL), "is NULL");
    assert_contains(SAID(dpu_callback(set, free_own_set, NULL, 0), DPU_ERR_INTERNAL),
                    "cannot free its own set");
    assert_contains(SAID(dpu_callback(set, wait_for_own_rank, NULL, 0), DPU_ERR_INTERNAL),
                    "cannot wait for another");
    assert_ok(dpu_free(set));
    SAID(dpu_callback(set, take_note, NULL, 0), DPU_ERR_INVALID_DPU_SET);
    assert_int_equal(notes_taken(), 0);
}

static struct dpu_set_t spinning(void)
{
    need_signals();
    const struct dpu_set_t set = prepare(1);
    give_order(set, (struct order){ACT_SPIN, 0, 0, 0});
    assert_ok(dpu_launch(set, DPU_ASYNCHRONOUS));
    return set;
}

TEST(free_lets_the_callbacks_run_and_the_ranks_serve_again)
{
    for (uint32_t i = 0; i < 2; i++) {
        const struct dpu_set_t set = prepare(1);
        launch_slowly(set);
        assert_ok(
            dpu_callback(set, take_note, NULL, DPU_CALLBACK_ASYNC | DPU_CALLBACK_SINGLE_CALL));
        assert_ok(dpu_free(set));
        assert_int_equal(notes_taken(), i + 1);
        assert_int_equal(notes[i].index, 0);
        assert_int_equal(notes[i].launches, 1);
    }
}

static dpu_error_t poll_until_gate(struct dpu_set_t set, uint32_t index, void *args)
{
    (void)index;
    usleep(1000);
    if (sem_trywait(&gate) == 0)
        return DPU_OK;
    return dpu_callback(set, poll_until_gate, args, DPU_CALLBACK_ASYNC | DPU_CALLBACK_PARALLEL);
}

TEST(a_parallel_callback_that_queues_the_next_holds_up_no_transfer)
{
    const struct dpu_set_t set = prepare(1);
    assert_ok(dpu_callback(set, poll_until_gate, NULL, DPU_CALLBACK_ASYNC | DPU_CALLBACK_PARALLEL));
    assert_int_equal(number_of(set, "constant"), 1234);
    assert_false(is_done(set));
    sem_post(&gate);
    while (!is_done(set))
        usleep(1000);
    assert_ok(dpu_free(set));
}

static dpu_error_t read_after_gate(struct dpu_set_t set, uint32_t index, void *args)
{
    (void)index, (void)args;
    sem_wait(&gate);
    read_word(set);
    sem_post(&arrival);
    return DPU_OK;
}

static dpu_error_t time_out(struct dpu_set_t set, uint32_t index, void *args)
{
    (void)index;
    return fail_on_second_rank(set, 1, args);
}

TEST(a_failure_reaches_the_program_also_if_a_callback_meets_it_first)
{
    const struct dpu_set_t set = prepare(1);
    assert_ok(dpu_callback(set, read_after_gate, NULL, APART));
    start_listening();
    dpu_callback(set, time_out, NULL, DPU_CALLBACK_ASYNC);
    sem_post(&gate);
    sem_wait(&arrival);
    said(dpu_sync(set), DPU_ERR_TIMEOUT);
    assert_ok(dpu_free(set));
}

TEST(what_is_parallel_does_not_wait_for_the_launch)
{
    const struct dpu_set_t set = spinning();
    assert_ok(dpu_callback(set, take_note, NULL, DPU_CALLBACK_PARALLEL));
    assert_int_equal(notes_taken(), 1);
    assert_contains(SAID(dpu_push_xfer(set, DPU_XFER_TO_DPU, HEAP, 0, 8, DPU_XFER_PARALLEL),
                         DPU_ERR_INVALID_PARALLEL_MEMORY_TRANSFER),
                    "reaches only WRAM");
    assert_ok(dpu_prepare_xfer(set, &(uint32_t){1}));
    assert_ok(dpu_push_xfer(set, DPU_XFER_TO_DPU, "go", 0, 4, DPU_XFER_PARALLEL | DPU_XFER_ASYNC));
    assert_ok(dpu_sync(set));
    assert_ok(dpu_broadcast_to(set, HEAP, 0, &(uint64_t){0}, 8, DPU_XFER_PARALLEL));
    assert_ok(dpu_free(set));
}

TEST(words_of_wram_are_reached_by_address_past_the_queue)
{
    const struct dpu_set_t set = spinning();
    struct dpu_t *dpu = dpu_from_set(dpu_at(set, 0));
    assert_ok(dpu_callback(set, take_note, NULL, DPU_CALLBACK_ASYNC));
    struct dpu_symbol_t constant, go;
    assert_ok(dpu_get_symbol(dpu_get_program(dpu), "constant", &constant));
    assert_ok(dpu_get_symbol(dpu_get_program(dpu), "go", &go));
    dpuword_t word = 0;
    assert_ok(dpu_copy_from_wram_for_dpu(dpu, &word, constant.address / 4, 1));
    assert_int_equal(word, 1234);
    assert_contains(
        SAID(dpu_copy_from_wram_for_dpu(dpu, &word, UINT32_MAX, 1), DPU_ERR_INVALID_WRAM_ACCESS),
        "pass the end of the variables");
    bool done, fault;
    assert_ok(dpu_status_rank(dpu_get_rank(dpu), &done, &fault));
    assert_false(done);
    assert_ok(dpu_copy_to_wram_for_dpu(dpu, go.address / 4, &(dpuword_t){1}, 1));
    assert_ok(dpu_sync(set));
    assert_ok(dpu_status_rank(dpu_get_rank(dpu), &done, &fault));
    assert_true(done && !fault);
    assert_ok(dpu_free(set));
}
