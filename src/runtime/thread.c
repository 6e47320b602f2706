#include "runtime/thread.h"

#include "runtime/counting.h"
#include "runtime/dictionary.h"
#include "runtime/digest.h"
#include "runtime/harvest.h"
#include "runtime/journal.h"
#include "runtime/marker.h"
#include "runtime/phase.h"
#include "runtime/region.h"
#include "runtime/stream.h"
#include "runtime/timeline.h"
#include "runtime/warning.h"

#include <pthread.h>
#include <unistd.h>

enum {
    FIRST_SLOTS = 256,
    SLOTS_AHEAD = 32,
    /* After this many, a new thread takes the number of the dead one that it replaces. */
    DISTINCT_NUMBERS = 1024
};

struct lw_node lw_no_node = {.key = UINT64_MAX, .id = UINT32_MAX};
struct lw_node *const lw_no_slots[1] = {&lw_no_node};

#ifndef LW_AMALGAMATION
LW_THREAD_LOCAL struct lw_here lw_here = LW_NOWHERE;
#endif
struct lw_thread *lw_threads;

static pthread_key_t exit_key;
static bool has_exit_key;
static uint32_t last_number; /* 0 is the main thread's */

static uint64_t plain(uint64_t key)
{
    return key & ~(uint64_t)LW_KEY_GENERAL;
}

struct lw_node *lw_thread_find(const struct lw_thread *thread, uint64_t key)
{
    for (uint32_t i = lw_key_hash(plain(key));; i++) {
        struct lw_node *node = thread->slots[i & thread->slot_mask];
        if (node == &lw_no_node)
            return NULL;
        if (plain(node->key) == plain(key))
            return node;
    }
}

/* The key is new, so the nodes on the way are not read. Each would be a cache miss. */
static void insert(struct lw_node **slots, uint32_t mask, struct lw_node *node)
{
    uint32_t i = lw_key_hash(plain(node->key));
    while (slots[i & mask] != &lw_no_node)
        i++;
    slots[i & mask] = node;
}

/* At most half full, and mostly far less, so that the first probe nearly always hits. */
static bool make_room(struct lw_thread *thread)
{
    if (thread->slots && thread->node_count < thread->slot_mask / 2)
        return true;
    const size_t count = thread->slots ? ((size_t)thread->slot_mask + 1) * 4 : FIRST_SLOTS;
    struct lw_node **slots = count <= UINT32_MAX ? lw_allocate(count, sizeof *slots) : NULL;
    if (!slots) {
        lw_warn_of_memory();
        return false;
    }
    for (size_t i = 0; i < count; i++)
        slots[i] = &lw_no_node;
    for (size_t i = 0; thread->slots && i <= thread->slot_mask; i++) {
        __builtin_prefetch(thread->slots[(i + SLOTS_AHEAD) & thread->slot_mask]);
        if (thread->slots[i] != &lw_no_node)
            insert(slots, (uint32_t)count - 1, thread->slots[i]);
    }
    free(thread->slots);
    thread->slots = slots;
    thread->slot_mask = (uint32_t)count - 1;
    if (lw_here.thread == thread) {
        lw_here.slots = slots;
        lw_here.slot_mask = thread->slot_mask;
    }
    return true;
}

struct lw_node *lw_thread_add(struct lw_thread *thread, uint64_t key, struct lw_node *parent,
                              uint32_t phase, uint32_t metric, uint32_t known)
{
    struct lw_node *node = make_room(thread) ? lw_node_create(phase, metric, known) : NULL;
    if (node) {
        node->key = key;
        node->parent = parent;
        if (thread->tape && parent && metric == LW_METRIC_TIME)
            LW_STORE(node->extras, LW_EXTRA_SPANS | (key & LW_KEY_REGION ? LW_EXTRA_REGION : 0));
        insert(thread->slots, thread->slot_mask, node);
        thread->node_count++;
    }
    return node;
}

struct lw_node *lw_thread_anchor(struct lw_thread *thread, uint32_t phase)
{
    const uint64_t key = lw_key(phase, LW_KEY_ANCHOR);
    struct lw_node *anchor = thread->slots ? lw_thread_find(thread, key) : NULL;
    if (!anchor && lw_lock()) {
        anchor = lw_thread_add(thread, key, NULL, phase, LW_METRIC_TIME, LW_KNOWN_EXTREMES);
        lw_unlock();
    }
    /* Each time, since the anchor may be from an earlier thread. */
    if (anchor)
        LW_STORE(anchor->thread_location, thread->location);
    return anchor;
}

static void leave(void *unused)
{
    (void)unused;
    struct lw_thread *thread = lw_here.thread;
    if (!thread)
        return;
    lw_markers_thread_end(thread);
    lw_regions_end_all(thread);
    lw_phases_discard_all(thread, "was still open when its thread ended");
    lw_counting_thread_end(thread);
    if (!lw_enter())
        return;
    lw_harvest_queue(&thread->queue);
    thread->nested_passes.count = 0;
    thread->is_taken = false;
    if (thread->tape)
        thread->tape->is_idle = true;
    lw_here = (struct lw_here)LW_NOWHERE;
    lw_unlock();
}

static struct lw_thread *find_free(bool for_main)
{
    struct lw_thread **link = &lw_threads;
    for (; *link; link = &(*link)->next)
        if (!(*link)->is_taken && !for_main)
            return *link;
    *link = lw_allocate(1, sizeof **link);
    if (!*link)
        lw_warn_of_memory();
    return *link;
}

/* It began after those before it had ended, so their times add up. */
static void note_successor(const struct lw_thread *thread)
{
    struct lw_buffer *entry = lw_journal_draft();
    lw_put_numbers(entry, LW_ENTRY_SUCCESSOR,
                   (const uint64_t[]){thread->number, thread->first_number}, 2);
    lw_journal_add(entry);
    lw_digest_add_successor(thread->location, thread->first_location);
}

static struct lw_thread *take(void)
{
    const bool is_main = gettid() == getpid();
    struct lw_thread *thread = find_free(is_main);
    if (!thread)
        return NULL;
    const bool is_first = thread->root == NULL;
    const uint32_t previous_number = thread->number;
    if (is_main)
        thread->number = 0;
    else if (thread->number == 0 || last_number < DISTINCT_NUMBERS)
        thread->number = ++last_number;
    thread->location = lw_dictionary_add_location(
        &(struct lw_location_entry){thread->number, LW_NO_PLACE, LW_NO_PLACE, lw_span("")});
    struct lw_node *root = lw_thread_anchor(thread, 0);
    if (!root || !lw_dictionary_use(LW_WORD_LOCATION, thread->location))
        return NULL;
    thread->root = root;
    thread->is_taken = true;
    if (is_first) {
        thread->first_number = thread->number;
        thread->first_location = thread->location;
    } else if (thread->number != previous_number && lw_stream_has_order()) {
        note_successor(thread);
    }
    if (!thread->tape)
        thread->tape = lw_timeline_add_tape();
    if (thread->tape) {
        thread->tape->is_idle = false;
        /* The quick path does not look at the location. */
        thread->tape->setting.context = LW_NO_CONTEXT;
    }
    has_exit_key = has_exit_key || pthread_key_create(&exit_key, leave) == 0;
    if (has_exit_key)
        pthread_setspecific(exit_key, thread);
    return thread;
}

struct lw_thread *lw_thread_join(void)
{
    if (!lw_enter())
        return NULL;
    struct lw_thread *thread = take();
    if (thread)
        lw_here =
            (struct lw_here){thread->root, thread->slots, thread->slot_mask, .thread = thread};
    lw_unlock();
    return thread;
}

void lw_threads_after_fork(void)
{
    while (lw_threads) {
        struct lw_thread *thread = lw_threads;
        lw_threads = thread->next;
        lw_array_free(&thread->nested_passes);
        lw_array_free(&thread->regions);
        free(thread->slots);
        free(thread);
    }
    lw_here = (struct lw_here)LW_NOWHERE;
    lw_shared_queue.first = NULL;
    last_number = 0;
}
