#include "cli/command.h"
#include "cli/exporting.h"
#include "output/exports/trace.h"

#include <unistd.h>

static const char help[] =
    "Usage: lapwing export INPUT... [--format NAME] [-o FILE] [OPTION]...\n\n"
    "Writes the samples for other tools. Warm-up, failed and unfinished repetitions are left "
    "out.\n\n"
    "  -f, --format NAME  csv: a row for each sample\n"
    "                     sqlite: the same rows, with launches, provenance and warnings\n"
    "                     dfatool: a log line for each repetition\n"
    "                     bgqncl: what each node sent on its links in each MPI region\n"
    "                     extrap, extrap-json: Extra-P's text or JSON input\n"
    "                     trace: every span of a --timeline, for Perfetto; no pass is left out\n"
    "                     Without it: by the ending of FILE (.db, .sqlite, .log), or else "
    "csv\n" LW_EXPORT_HELP
    "  --units LIST       dfatool: the units of time and rates, such as ms,GBps\n"
    "  --by AXIS[,AXIS]   dfatool: a line for each node, rank, process, thread, device, core or "
    "lane\n\n" LW_FILTER_HELP "\n" LW_INPUT_HELP;

static bool write_dfatool(const struct lw_export *export, FILE *out, struct lw_error *error)
{
    return lw_dfatool_write(export->table, export->selection, &export->dfatool, out, error);
}

static const struct format {
    const char *name;
    const char *endings[3];
    bool (*write)(const struct lw_export *export, FILE *out, struct lw_error *error);
    bool is_binary;
    bool merges; /* locations into one value, which has no flags */
    bool has_units;
    bool is_of_nodes; /* it has no use for each rank's calls */
    bool writes_rows;
    bool is_timeline;
} formats[] = {
    {"csv", {".csv"}, lw_csv_write, .writes_rows = true},
    {"sqlite",
     {".db", ".sqlite", ".sqlite3"},
     lw_sqlite_write,
     .is_binary = true,
     .writes_rows = true},
    {"dfatool", {".log"}, write_dfatool, .merges = true, .has_units = true},
    {"extrap", {NULL}, lw_extrap_write_text, .merges = true},
    {"extrap-json", {NULL}, lw_extrap_write_json, .merges = true},
    {"bgqncl", {NULL}, lw_bgqncl_write, .is_of_nodes = true},
    {"trace", {NULL}, lw_trace_write, .is_timeline = true},
};

static const struct format *format_by_ending(const char *path)
{
    const struct lw_span ending = lw_span(path ? strrchr(path, '.') : NULL);
    for (size_t i = 0; i < LW_COUNT_OF(formats) && ending.size > 0; i++)
        for (size_t j = 0; j < LW_COUNT_OF(formats[i].endings); j++)
            if (lw_span_is(ending, formats[i].endings[j]))
                return &formats[i];
    return &formats[0];
}

static void check_options(const struct lw_exporting *exporting, const struct format *format)
{
    const struct lw_export *export = &exporting->export;
    if (!format->has_units && (export->dfatool.units || export->dfatool.by))
        lw_usage_error("--units and --by are for --format dfatool; %s %s, in seconds and bytes",
                       format->name, format->merges ? "merges locations" : "has every location");
    if (format->merges && export->with_failed)
        lw_usage_error("%s cannot mark a failed repetition; use --with-failed with csv or sqlite",
                       format->name);
    if (format->is_binary && (!exporting->output || strcmp(exporting->output, "-") == 0) &&
        isatty(STDOUT_FILENO))
        lw_usage_error("%s is not for a terminal; give -o FILE", format->name);
}

static bool write_format(const struct lw_export *export, const void *format, FILE *out,
                         struct lw_error *error)
{
    return ((const struct format *)format)->write(export, out, error);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"units", required_argument, NULL, 'u'},
                                            {"by", required_argument, NULL, 'b'},
                                            LW_EXPORT_OPTIONS,
                                            {0}};
    struct lw_exporting exporting = {.write = write_format};
    for (int option; (option = lw_next_option(argc, argv, LW_EXPORT_LETTERS, options)) != -1;) {
        if (option == 'u')
            exporting.export.dfatool.units = optarg;
        else if (option == 'b')
            exporting.export.dfatool.by |= lw_axes_option(optarg);
        else
            lw_exporting_option(&exporting, option, optarg);
    }
    if (optind == argc)
        lw_usage_error("export needs an INPUT");
    const struct format *format =
        exporting.format ? &formats[LW_OPTION_CHOICE("--format", exporting.format, formats)]
                         : format_by_ending(exporting.output);
    check_options(&exporting, format);
    exporting.context = format;
    exporting.merges = format->merges;
    exporting.writes_rows = format->writes_rows;
    exporting.filter.may_fold = format->is_of_nodes;
    exporting.is_timeline = format->is_timeline;
    return lw_exporting_run(&exporting, argv + optind, argc - optind);
}

const struct lw_command lw_command_export = {
    "export", "Write samples as CSV, SQLite or dfatool lines, or a timeline", help, run};
