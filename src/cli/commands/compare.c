#include "analysis/derived.h"
#include "base/grid.h"
#include "base/number.h"
#include "cli/destination.h"
#include "cli/reporting.h"
#include "output/comparison.h"

enum {
    OPTION_ACROSS = 0x100,
    OPTION_BASE,
    OPTION_THRESHOLD,
    OPTION_HIGHER,
    OPTION_LOWER,
    OPTION_WITH_LAUNCH
};

typedef void writer(const struct lw_compared *compared, FILE *out);

struct request {
    struct lw_compare_options question;
    struct lw_filter filter;
    writer *write;
    const char *output;
    char *const *inputs;
    int input_count;
};

static writer *format_option(const char *name)
{
    static const struct {
        const char *name;
        writer *write;
    } formats[] = {{"text", lw_comparison_write_text},
                   {"markdown", lw_comparison_write_markdown},
                   {"json", lw_comparison_write_json},
                   {"html", lw_comparison_write_html}};
    return formats[LW_OPTION_CHOICE("--format", name, formats)].write;
}

static double threshold_option(const char *text)
{
    struct lw_span rest = lw_span(text);
    double percent;
    if (!lw_parse_real(lw_span_split(&rest, '%'), &percent) || rest.size > 0 || percent < 0 ||
        percent >= 100)
        lw_usage_error(
            "--threshold takes a percentage from 0 to below 100, such as 2.5, not \"%s\"", text);
    return percent / 100;
}

static void take_option(struct request *request, int option, const char *value)
{
    struct lw_compare_options *question = &request->question;
    if (option == OPTION_ACROSS && question->division.across)
        lw_usage_error("give --across once; choose among the other parameters with --where");
    else if (option == OPTION_ACROSS)
        question->division.across = value;
    else if (option == OPTION_BASE)
        question->division.base = value;
    else if (option == OPTION_THRESHOLD)
        question->threshold = threshold_option(value);
    else if (option == OPTION_HIGHER)
        (void)lw_array_push(&question->higher, value);
    else if (option == OPTION_LOWER)
        (void)lw_array_push(&question->lower, value);
    else if (option == OPTION_WITH_LAUNCH)
        question->rules.with_launch = true;
    else if (option == 'f')
        request->write = format_option(value);
    else if (option == 'o')
        request->output = value;
    else
        lw_filter_option(&request->filter, option, value);
}

/* BASE and NEW are read apart into one table, so they may hold the same launches. */
static bool load(struct request *request, struct lw_table *table, struct lw_selection *selection,
                 struct lw_error *error)
{
    const char *columns = request->filter.parameter_columns;
    const bool has_two = !request->question.division.across;
    if (!lw_input_read(request->inputs, has_two ? 1 : request->input_count, columns, table, error))
        return false;
    request->question.division.first_new_launch = (uint32_t)table->launches.count;
    return (!has_two || lw_input_read(request->inputs + 1, 1, columns, table, error)) &&
           lw_derived_select(&request->filter, table, selection, error);
}

static int status_of(const struct lw_comparison *comparison)
{
    if (comparison->verdict == LW_SLOWER || comparison->has_failed_check)
        return LW_EXIT_FAILED;
    return comparison->verdict == LW_INCONCLUSIVE ? LW_EXIT_INCONCLUSIVE : LW_EXIT_FINE;
}

static int compare(struct request *request, FILE *out)
{
    struct lw_table table;
    struct lw_selection selection = {0};
    struct lw_comparison comparison = {0};
    struct lw_error error;
    lw_table_init(&table);
    const bool is_compared =
        load(request, &table, &selection, &error) &&
        lw_compare(&comparison, &table, &selection, &request->question, &error);
    if (is_compared)
        request->write(&(struct lw_compared){&table, &comparison, request->inputs,
                                             lw_style_wants_colour(fileno(out))},
                       out);
    fflush(out);
    lw_say_warnings(&table, 0);
    if (!is_compared)
        lw_say("%s", error.message);
    const int status = is_compared ? status_of(&comparison) : LW_EXIT_USAGE;
    lw_comparison_free(&comparison);
    lw_selection_free(&selection);
    lw_table_free(&table);
    return status;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        {"across", required_argument, NULL, OPTION_ACROSS},
        {"base", required_argument, NULL, OPTION_BASE},
        {"threshold", required_argument, NULL, OPTION_THRESHOLD},
        {"higher-is-better", required_argument, NULL, OPTION_HIGHER},
        {"lower-is-better", required_argument, NULL, OPTION_LOWER},
        {"with-launch", no_argument, NULL, OPTION_WITH_LAUNCH},
        {"format", required_argument, NULL, 'f'},
        {"output", required_argument, NULL, 'o'},
        LW_FILTER_OPTIONS,
        {0}};
    static struct request request = {.question.threshold = LW_USUAL_THRESHOLD};
    for (int option; (option = lw_next_option(argc, argv, "f:o:", options)) != -1;)
        take_option(&request, option, optarg);
    if (!request.write)
        request.write =
            lw_names_a_page(request.output) ? lw_comparison_write_html : lw_comparison_write_text;
    request.inputs = argv + optind;
    request.input_count = argc - optind;
    request.question.rules.has_chosen_metrics = request.filter.metrics.count > 0;
    const struct lw_division *division = &request.question.division;
    if (division->across ? request.input_count == 0 : request.input_count != 2)
        lw_usage_error("compare needs two inputs, BASE NEW, or --across PARAMETER INPUT; put a "
                       "side's files in a folder");
    if (division->base && !division->across)
        lw_usage_error("--base goes with --across; of two inputs, the first is the base");

    struct lw_destination destination;
    int status = LW_EXIT_USAGE;
    if (lw_destination_open(&destination, request.output, request.inputs, request.input_count)) {
        status = compare(&request, destination.stream);
        if (!lw_destination_close(&destination, status != LW_EXIT_USAGE))
            status = LW_EXIT_USAGE;
    }
    lw_filter_free(&request.filter);
    lw_array_free(&request.question.higher);
    lw_array_free(&request.question.lower);
    return status;
}

const struct lw_command lw_command_compare = {
    "compare", "Tell whether something got faster or slower",
    "Usage: lapwing compare BASE NEW [OPTION]...\n"
    "       lapwing compare --across PARAMETER INPUT... [OPTION]...\n\n"
    "Gives each phase's change with a 95% confidence interval, and a verdict: faster or slower if\n"
    "the interval is beyond the threshold, same if it is within, and else inconclusive. Each "
    "launch\n"
    "counts once, and a verdict needs 4 a side. For the surest result, sweep both and use "
    "--across.\n\n"
    "  --across PARAMETER  compare its first value with each of the others\n"
    "  --base VALUE        take this value as the base instead\n"
    "  --threshold PERCENT\n"
    "                      the smallest change that matters (default 5)\n"
    "  --higher-is-better METRIC, --lower-is-better METRIC\n"
    "                      where a name misleads; more is better only for rates, such as MBps\n"
    "  --with-launch       compare whole launches too, where there are phases or repetitions\n"
    "  -f, --format NAME   text (the default), markdown, json or html\n"
    "  -o, --output FILE   write here, and not to standard output; FILE.html chooses "
    "html\n\n" LW_FILTER_HELP "\n" LW_INPUT_HELP "\n"
    "Without --metric it compares times. It also takes a derived metric, such as derived:ipc.\n"
    "The status is 1 if anything is slower or a check failed, else 3 if anything is inconclusive,\n"
    "else 0.\n",
    run};
