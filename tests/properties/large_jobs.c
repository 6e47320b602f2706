/* From 1,024 streams on, commands fold or spool a job's samples. None may change a figure. */
#include "support/test.h"

#include "base/memory.h"
#include "mpi/simulation.h"
#include "output/exports/export.h"
#include "table/input.h"

#include <stdlib.h>

static void simulate(uint32_t ranks, uint32_t regions, uint32_t functions)
{
    assert_true(simulate_job("study", (struct simulation){.ranks = ranks,
                                                          .ranks_per_node = 100,
                                                          .regions = regions,
                                                          .functions = functions}));
}

/* Exports from a table that holds every sample. */
static void export_whole(const char *path,
                         bool (*write)(const struct lw_export *, FILE *, struct lw_error *))
{
    struct lw_table table;
    struct lw_selection selection;
    struct lw_error error;
    FILE *out = fopen(path, "we");
    lw_table_init(&table);
    assert_true(lw_input_read((char *[]){"study"}, 1, NULL, &table, &error));
    assert_true(lw_filter_select(&(struct lw_filter){0}, &table, &selection, &error));
    assert_true(write(&(struct lw_export){.table = &table, .selection = &selection}, out, &error));
    assert_int_equal(fclose(out), 0);
    lw_selection_free(&selection);
    lw_table_free(&table);
}

TEST(spooled_samples_are_exported_as_held_ones_are)
{
    simulate(600, 3, 4);
    export_whole("whole.csv", lw_csv_write);
    shell_ok("sort whole.csv > expected");
    static const char *const settings[] = {"TMPDIR=$PWD/spool", "TMPDIR=$PWD/absent",
                                           "ulimit -f 100; TMPDIR=$PWD/spool"};
    shell_ok("mkdir spool");
    for (size_t i = 0; i < LW_COUNT_OF(settings); i++)
        shell_ok("(%s lapwing export study) | sort | cmp - expected", settings[i]);
    assert_string_equal(shell_ok("ls -A spool").out, "");
}

TEST(spooled_samples_keep_their_histograms_and_obey_filters)
{
    simulate(600, 2, 3);
    const char *rows =
        shell_ok("lapwing query study --phase '*/MPI_Send' --metric time -f csv 'SELECT "
                 "count(DISTINCT rank), sum(c.calls) FROM samples JOIN call_lengths c USING "
                 "(sample_id)'")
            .out;
    assert_contains(rows, text_of("\n600,%d\n", 600 * 2 * SIMULATED_CALLS));
}

static const char *words_of(const char *input, const char *axes)
{
    return shell_ok("lapwing export %s -f dfatool --by %s | tr ' ' '\\n' | sort", input, axes).out;
}

TEST(a_fold_by_node_or_process_gives_the_lines_of_a_table_that_holds_every_rank)
{
    simulate(600, 2, 3);
    /* Samples that come from a table are never folded. */
    shell_ok("lapwing export study -o whole.csv");
    static const char *const axes[] = {"node", "process", "node,process"};
    for (size_t i = 0; i < LW_COUNT_OF(axes); i++) {
        const char *folded = words_of("study", axes[i]);
        assert_contains(folded, "MPI_Send");
        assert_string_equal(folded, words_of("whole.csv", axes[i]));
    }
}

TEST(a_database_that_was_built_on_disk_reads_back)
{
    need_plain_build("it mostly runs SQLite");
    simulate(600, 4, 12);
    shell_ok("mkdir spool; TMPDIR=$PWD/spool lapwing export study -o samples.db");
    assert_string_equal(shell_ok("ls -A spool").out, "");
    const char *sql = "'SELECT count(*), sum(calls) FROM samples'";
    assert_string_equal(shell_ok("lapwing query samples.db %s", sql).out,
                        shell_ok("lapwing query study %s", sql).out);
}
