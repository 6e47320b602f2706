/* Prints how often the library takes a lock in 10,000 rounds of calls that it has seen before. */
#include <dlfcn.h>
#include <lapwing/markers.h>
#include <pthread.h>
#include <stdio.h>

static int locks;

__attribute__((visibility("default"))) int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    int (*real)(pthread_mutex_t *);
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_mutex_lock");
    locks++;
    return real(mutex);
}

static void make_calls(int rounds)
{
    for (int i = 0; i < rounds; i++) {
        LW_SCOPE("literal");
        lw_bytes(8);
        lw_begin("string");
        lw_next("sibling");
        lw_end("sibling");
        /* As lapwing::scope does for a std::string. */
        const uint64_t scope = lw_scope_begin_(&(uint32_t){0}, "no site");
        lw_scope_end_(&scope);
        lw_marker_push(&locks, NULL, "marker", 0);
        lw_marker_pop(&locks);
        lw_value("value", 1);
    }
}

int main(void)
{
    make_calls(10);
    const int at_first = locks;
    make_calls(10000);
    printf("%d %d\n", at_first, locks - at_first);
    return 0;
}
