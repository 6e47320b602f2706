/*
 * Lapwing: measure a program by phase.
 *
 *     lw_param_int("n_elements", n);
 *     LW_REPEAT("COUNT", 1, 10) {
 *         LW_BEGIN("write");  upload();  lw_bytes(n * 8);
 *         LW_NEXT("kernel");  launch();  lw_items(n);
 *         LW_END("kernel");
 *     }
 *
 * Nothing needs setting up or shutting down. Every call may be made from any thread, though not
 * from a signal handler. Names are copied. No call changes errno, and misuse only warns.
 * With -DLAPWING_DISABLE, measuring is compiled out and the library need not be linked.
 */
#ifndef LAPWING_H
#define LAPWING_H

#include <stdbool.h>
#include <stdint.h>

#define LAPWING_VERSION "0.1.15"

#ifdef __cplusplus
extern "C" {
#endif

/* Names that end in "_" serve the macros. They stay, but programs have no use for them. */
#define LW_JOIN_TOKENS_(a, b) a##b
#define LW_JOIN_(a, b) LW_JOIN_TOKENS_(a, b)
#ifdef __cplusplus
#define LW_CAST_(type, value) static_cast<type>(value)
#else
#define LW_CAST_(type, value) ((type)(value))
#endif

/* Expands a macro with a number of its own. Clang's -Wpedantic would blame the caller for it. */
#if defined(__has_warning) && !defined(__NVCC__)
#if __has_warning("-Wc2y-extensions")
/* clang-format off */
#define LW_NUMBERED_(macro, ...)                                                                   \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")      \
    macro(__VA_ARGS__, __COUNTER__) _Pragma("clang diagnostic pop")
/* clang-format on */
#endif
#endif
#ifndef LW_NUMBERED_
#define LW_NUMBERED_(macro, ...) macro(__VA_ARGS__, __COUNTER__)
#endif

#if defined(__has_attribute)
#if __has_attribute(noplt)
#define LW_API __attribute__((visibility("default"), noplt))
#endif
#endif
#ifndef LW_API
#define LW_API __attribute__((visibility("default")))
#endif

/* A place in the tree of phases, to hand to another thread. 0 is the root. */
typedef uint64_t lw_parent_t;

/* Keeps the optimiser from removing the work that makes a value, or fills what it points to. */
#define LW_KEEP(...) __asm__ volatile("" : : "r,m"((__VA_ARGS__)) : "memory")

#ifndef LAPWING_DISABLE

/* Phases. The macros take literals, and are the quickest; the functions take any string. */
#define LW_BEGIN(name) LW_AT_SITE_(lw_begin_site_, name)
#define LW_NEXT(name) LW_AT_SITE_(lw_next_site_, name)
#define LW_END(name) LW_AT_SITE_(lw_end_site_, name)
/* Begins a phase that ends with the enclosing block, or whose last sibling does. */
#define LW_SCOPE(name) LW_NUMBERED_(LW_SCOPE_, name)

/* Begins a phase inside this thread's innermost one. */
LW_API void lw_begin(const char *name);
/* Ends the innermost phase, if there is one, and begins its sibling on the same clock read. */
LW_API void lw_next(const char *name);
/* Ends the named phase, or the innermost for NULL. Phases still open inside it are discarded. */
LW_API void lw_end(const char *name);

/* Where this thread is: its innermost phase. */
LW_API lw_parent_t lw_parent(void);
/* Puts this thread's phases under `parent` from now on. Call it with no phase of its own open. */
LW_API void lw_adopt(lw_parent_t parent);

/* Runs the next statement `warmup` times as warm-up, then `passes` times for the figures. */
#define LW_REPEAT(benchmark, warmup, passes) LW_NUMBERED_(LW_REPEAT_, benchmark, warmup, passes)
/* One repetition, for a program with a loop of its own. It covers all threads of the process. */
LW_API void lw_rep_begin(const char *benchmark, bool is_warmup);
LW_API void lw_rep_end(void);
/* Ends it as unfinished, as leaving LW_REPEAT early does: it is listed, and not in the figures. */
LW_API void lw_rep_abandon(void);

/* Parameters are process-wide, and hold until they are changed or unset. */
LW_API void lw_param_int(const char *name, int64_t value);
LW_API void lw_param_real(const char *name, double value);
LW_API void lw_param_text(const char *name, const char *value);
LW_API void lw_param_unset(const char *name);

/* Add work to the innermost phase, or with none open to the repetition or launch. */
LW_API void lw_bytes(uint64_t count);
LW_API void lw_items(uint64_t count);
/* Records a result of the repetition. A thread's last value of a name is the one kept. */
LW_API void lw_value(const char *name, double value);
/* A repetition whose check fails is listed, and left out of the figures. */
LW_API void lw_check(bool passed);

/* Writes out what has been measured. Needed only before exec or _exit outside `lapwing run`. */
LW_API void lw_flush(void);

/*
 * Replaces the clock, for tests. It works only before any other call, and says whether it did.
 * With 0 ticks a second, the clock is calibrated against the system's.
 */
LW_API bool lw_set_clock(uint64_t (*read)(void *context), void *context, uint64_t ticks_per_second);

/* The version of the library in use, such as "0.1.0". */
LW_API const char *lw_version(void);

/* A site is a word of the caller's, 0 at first, in which the library keeps the name's number. */
LW_API void lw_begin_site_(uint32_t *site, const char *name);
LW_API void lw_next_site_(uint32_t *site, const char *name);
LW_API void lw_end_site_(uint32_t *site, const char *name);
LW_API uint64_t lw_scope_begin_(uint32_t *site, const char *name);
LW_API void lw_scope_end_(const uint64_t *scope);

/* Room for the state of a loop, whose layout is the library's own. */
struct lw_loop_ {
    uint64_t opaque[16];
};
LW_API struct lw_loop_ lw_loop_begin_(const char *benchmark, int64_t warmup, int64_t passes);
LW_API bool lw_loop_next_(struct lw_loop_ *loop);
LW_API void lw_loop_end_(struct lw_loop_ *loop);
/* LW_KEEP for Fortran. */
LW_API void lw_keep_(const void *address);

#define LW_AT_SITE_(function, name)                                                                \
    do {                                                                                           \
        static uint32_t lw_site_;                                                                  \
        function(&lw_site_, "" name);                                                              \
    } while (0)
#define LW_SCOPE_(name, unique)                                                                    \
    static uint32_t LW_JOIN_(lw_site_, unique);                                                    \
    const uint64_t LW_JOIN_(lw_scope_, unique) __attribute__((cleanup(lw_scope_end_), unused)) =   \
        lw_scope_begin_(&LW_JOIN_(lw_site_, unique), "" name)
#define LW_REPEAT_(benchmark, warmup, passes, unique)                                              \
    for (struct lw_loop_ LW_JOIN_(lw_loop_, unique) __attribute__((cleanup(lw_loop_end_))) =       \
             lw_loop_begin_(benchmark, LW_CAST_(int64_t, warmup), LW_CAST_(int64_t, passes));      \
         lw_loop_next_(&LW_JOIN_(lw_loop_, unique));)

#else /* LAPWING_DISABLE: loops still run, and arguments are still evaluated. */

#define LW_BEGIN(name) ((void)("" name))
#define LW_NEXT(name) ((void)("" name))
#define LW_END(name) ((void)("" name))
#define LW_SCOPE(name) ((void)("" name))
#define LW_REPEAT(benchmark, warmup, passes) LW_NUMBERED_(LW_REPEAT_, benchmark, warmup, passes)
#define LW_REPEAT_(benchmark, warmup, passes, unique)                                              \
    for (uint64_t LW_JOIN_(lw_left_, unique) =                                                     \
             lw_pass_count_(benchmark, LW_CAST_(int64_t, warmup), LW_CAST_(int64_t, passes));      \
         LW_JOIN_(lw_left_, unique) > 0; LW_JOIN_(lw_left_, unique)--)

/* clang-format off */
static inline uint64_t lw_pass_count_(const char *benchmark, int64_t warmup, int64_t passes)
{
    (void)benchmark;
    return LW_CAST_(uint64_t, warmup > 0 ? warmup : 0) +
           LW_CAST_(uint64_t, passes > 0 ? passes : 0);
}
static inline void lw_begin(const char *name) { (void)name; }
static inline void lw_next(const char *name) { (void)name; }
static inline void lw_end(const char *name) { (void)name; }
static inline lw_parent_t lw_parent(void) { return 0; }
static inline void lw_adopt(lw_parent_t parent) { (void)parent; }
static inline void lw_rep_begin(const char *name, bool is_warmup) { (void)name; (void)is_warmup; }
static inline void lw_rep_end(void) {}
static inline void lw_rep_abandon(void) {}
static inline void lw_param_int(const char *name, int64_t value) { (void)name; (void)value; }
static inline void lw_param_real(const char *name, double value) { (void)name; (void)value; }
static inline void lw_param_text(const char *name, const char *value) { (void)name; (void)value; }
static inline void lw_param_unset(const char *name) { (void)name; }
static inline void lw_bytes(uint64_t count) { (void)count; }
static inline void lw_items(uint64_t count) { (void)count; }
static inline void lw_value(const char *name, double value) { (void)name; (void)value; }
static inline void lw_check(bool passed) { (void)passed; }
static inline void lw_flush(void) {}
static inline bool lw_set_clock(uint64_t (*read)(void *), void *context, uint64_t ticks_per_second)
{
    (void)read; (void)context; (void)ticks_per_second;
    return false;
}
static inline const char *lw_version(void) { return LAPWING_VERSION; }
/* clang-format on */

#endif

#ifdef __cplusplus
}
#endif

#endif
