/*
 * The kernel's text files. Each read opens its file afresh, so there is no descriptor that the
 * program could close, and a device that vanishes is noticed.
 */
#ifndef LW_COUNTERS_SYSFS_H
#define LW_COUNTERS_SYSFS_H

#include "base/file.h"
#include "counters/source.h"

/* LAPWING_SYSROOT and then `path`, kept. */
const char *lw_sysfs_path(const char *path);
/*
 * Calls `take` for each line, without allocating. Gives 0 or an errno value. A line of
 * over 4 KiB comes in pieces, which are cut between words.
 */
int lw_sysfs_lines(const char *path, void (*take)(struct lw_span line, void *context),
                   void *context);
/* Why a file could not be read, and what to do about it. */
const char *lw_sysfs_trouble(const char *path, int error);
/* The first line of FOLDER/NAME, kept; NULL if it cannot be read. */
const char *lw_sysfs_text(const char *folder, const char *name);
/* The number that starts a file and ends at a space or "@", or the reason why there is none. */
struct lw_reading lw_sysfs_number(const char *path);
/* A source's `read`, for counters whose `path` holds such a number. */
void lw_sysfs_read(struct lw_probe *probe, const struct lw_reading *since, struct lw_reading *now);

struct lw_file_names {
    const char **items;
    size_t count, capacity;
};

/* The kept names in a folder that match a shell pattern, with "x2" before "x10". Free the array. */
struct lw_file_names lw_sysfs_folder(const char *path, const char *pattern);

struct lw_thread_ids {
    pid_t *items;
    size_t count, capacity;
};

/* All threads of a process (0 is this one), the main one first, or else none. Free the array. */
struct lw_thread_ids lw_sysfs_threads(pid_t process);

struct lw_thread_path {
    char text[64];
};

/* A file of such a thread. Threads come and go, so their paths must not be kept. */
struct lw_thread_path lw_sysfs_thread_path(pid_t process, pid_t thread, const char *file);

/* Reads word number `index`, from 0, of `words` as a count. */
struct lw_reading lw_word_reading(struct lw_span words, uint64_t index, const char *path);

/* Takes the next range off a list such as "0-3,8". False at its end, or if it is no such list. */
bool lw_next_range(struct lw_span *rest, uint64_t *first, uint64_t *last);
/* Digits in base 16, with or without "0x". */
bool lw_parse_hexadecimal(struct lw_span text, uint64_t *value);

/* Writes `text` to a file that exists. Gives 0 or an errno value. */
int lw_sysfs_write(const char *path, const char *text);

#endif
