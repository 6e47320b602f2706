/*
 * A target takes any bytes into one of the project's parsers, and checks what comes out. libFuzzer
 * drives the targets in `make fuzz`, and a seeded mutator in tests/properties.
 */
#ifndef FUZZ_H
#define FUZZ_H

#include "base/buffer.h"
#include "table/table.h"

#define FUZZ_FOLDER "/tmp/lapwing-seeds-XXXXXX" /* for mkdtemp */

struct fuzz_target {
    const char *name;
    void (*run)(struct lw_span input);
    /* Adds the seeds that our own programs make. NULL if fuzz/seeds/NAME has them all. */
    void (*sow)(struct lw_intern *seeds);
};

/* The last has no name. */
extern const struct fuzz_target fuzz_targets[];

const struct fuzz_target *fuzz_find(const char *name);
/* Adds all of a target's seeds. */
void fuzz_gather(const struct fuzz_target *target, struct lw_intern *seeds);
/* Adds the files that match a pattern of glob(3). */
void fuzz_add_files(struct lw_intern *seeds, const char *pattern);
/* Adds the folder's files as one seed, and removes it. */
void fuzz_take_folder(struct lw_intern *seeds, const char *folder);
/* Has the library measure on a clock that is the same in every run. */
void fuzz_use_counting_clock(void);

/* Aborts unless `holds`. */
void fuzz_require(bool holds, const char *property);
/* Reads `content` as a command reads a file, into a table that the caller has initialised. */
bool fuzz_read(struct lw_span content, struct lw_table *table);
/* Takes a table through the reports, the exports and a comparison. */
void fuzz_show(struct lw_table *table);
/* The same for the trace of a table that was read with a timeline. */
void fuzz_trace(struct lw_table *table);
/* Then fuzz_show only checks the table, and no formula is fitted. */
extern bool fuzz_skips_outputs;
/* Adds the chunks of a changed record file, with sizes and checksums that are right again. */
void fuzz_seal(struct lw_span rest, struct lw_buffer *out);
/* A table that is the same for every input: a few phases, metrics and parameters of each type. */
struct lw_table *fuzz_usual_table(void);

void fuzz_file(struct lw_span input);
void fuzz_sqlite(struct lw_span input);
void fuzz_entries(struct lw_span input);
void fuzz_history(struct lw_span input);
void fuzz_timeline(struct lw_span input);
void fuzz_segment(struct lw_span input);
void fuzz_device(struct lw_span input);
void fuzz_image(struct lw_span input);
void fuzz_formula(struct lw_span input);
void fuzz_sweep(struct lw_span input);
void fuzz_filter(struct lw_span input);
void fuzz_settings(struct lw_span input);
void fuzz_counters(struct lw_span input);
void fuzz_kernel(struct lw_span input);
void fuzz_number(struct lw_span input);

void fuzz_sow_records(struct lw_intern *seeds);
void fuzz_sow_timeline(struct lw_intern *seeds);
void fuzz_sow_csv(struct lw_intern *seeds);
void fuzz_sow_sqlite(struct lw_intern *seeds);
void fuzz_sow_packed(struct lw_intern *seeds);
void fuzz_sow_segment(struct lw_intern *seeds);
void fuzz_sow_device(struct lw_intern *seeds);
void fuzz_sow_image(struct lw_intern *seeds);

#endif
