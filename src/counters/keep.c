#include "counters/keep.h"

#include "base/intern.h"
#include "counters/source.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>

uint32_t lw_fork_count;

static struct lw_guard *locks;

static void after_fork_in_child(void)
{
    lw_fork_count++;
    for (struct lw_guard *lock = locks; lock; lock = lock->next) {
        lock->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        lock->forked = true;
    }
}

static void register_fork_handler(void)
{
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

void lw_watch_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_fork_handler);
}

bool lw_guard_take(struct lw_guard *lock)
{
    lw_watch_forks();
    if (!__atomic_exchange_n(&lock->listed, true, __ATOMIC_ACQ_REL)) {
        lock->next = __atomic_load_n(&locks, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(&locks, &lock->next, lock, true, __ATOMIC_RELEASE,
                                            __ATOMIC_RELAXED))
            ;
    }
    pthread_mutex_lock(&lock->mutex);
    const bool forked = lock->forked;
    lock->forked = false;
    return forked;
}

void lw_guard_release(struct lw_guard *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

const char *lw_keep(const char *format, ...)
{
    /* A parent's table stays reachable, because the child still points at its texts. */
    static struct generation {
        struct lw_intern texts;
        struct generation *parent;
    } first, *current = &first;
    static struct lw_guard lock;

    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    struct generation *fresh = lw_guard_take(&lock) ? lw_allocate(1, sizeof *fresh) : NULL;
    if (fresh) {
        fresh->parent = current;
        current = fresh;
    }
    const uint32_t id = lw_intern(&current->texts, lw_span(text));
    const char *kept = id == LW_NO_ID ? LW_NO_MEMORY : lw_intern_object(&current->texts, id);
    lw_guard_release(&lock);
    return kept;
}

const char *lw_errno_text(int error)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return lw_keep("error %d", error);
    const char *cause = lw_keep("%s", strerror_l(error, plain));
    freelocale(plain);
    return cause;
}
