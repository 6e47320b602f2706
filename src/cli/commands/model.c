#include "base/grid.h"
#include "base/quantity.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "output/models.h"

static const char help[] =
    "Usage: lapwing model INPUT... [OPTION]...\n\n"
    "Finds a short formula for each metric in its numeric parameters, split by the text\n"
    "parameters that matter. Its error is that on configurations held out of the search.\n\n"
    "  --predict K=V,K=V  give the value there, with a 95% interval; may be repeated\n"
    "  --formula TEXT     fit this one instead, such as 'a + b * bytes / min(tasklets, k)';\n"
    "                     each name that is no parameter is a coefficient\n"
    "  -f, --format NAME  text (the default), json, c, python or latex\n"
    "  -o, --output FILE  write here, and not to standard output\n\n" LW_FILTER_HELP
    "\n" LW_INPUT_HELP "\n"
    "--metric also takes a derived one, such as derived:package-0:watts.\n"
    "The status is 2 if nothing can be modelled, and 1 if a check failed.\n";

enum {
    OPTION_PREDICT = 0x100,
    OPTION_FORMULA,
    MOST_REFUSALS = 5 /* are named one by one */
};

static const struct format {
    const char *name;
    void (*write)(const struct lw_models *models, FILE *out);
} formats[] = {{"text", lw_models_write_text},
               {"json", lw_models_write_json},
               {"c", lw_models_write_c},
               {"python", lw_models_write_python},
               {"latex", lw_models_write_latex}};

struct request {
    struct lw_filter filter;
    struct lw_model_options options;
    LW_ARRAY(const char *) questions;
    const struct format *format;
    const char *output;
};

static bool read_request(const struct request *request, struct lw_models *models)
{
    struct lw_error error;
    LW_EACH(text, &request->questions) {
        struct lw_question question;
        const bool parsed = lw_question_parse(&question, *text, models->table, &error);
        (void)lw_array_push(&models->questions, question);
        if (!parsed) {
            lw_say("--predict: %s", error.message);
            return false;
        }
    }
    struct lw_formula formula = {0};
    struct lw_intern coefficients = {0};
    const bool parsed = !request->options.formula ||
                        lw_formula_parse(&formula, request->options.formula,
                                         &models->table->parameter_names, &coefficients, &error);
    if (!parsed)
        lw_say("--formula: %s", error.message);
    lw_formula_free(&formula);
    lw_intern_free(&coefficients);
    return parsed;
}

static void fit_models(const struct request *request, const struct lw_dataset_list *list,
                       struct lw_table *table, struct lw_models *models)
{
    size_t refusals = 0;
    LW_EACH(dataset, &list->all) {
        struct lw_model model;
        struct lw_error error;
        if (lw_model_fit(&model, table, *dataset, &request->options, &error)) {
            (void)lw_array_push(&models->all, model);
            continue;
        }
        struct lw_buffer title = {0};
        lw_dataset_add_title(&title, table, dataset);
        lw_dataset_add_scope(&title, table, dataset);
        if (refusals++ < MOST_REFUSALS)
            lw_table_warn(table, "not-modelled", "%s is not modelled: %s", lw_buffer_text(&title),
                          error.message);
        lw_buffer_free(&title);
        lw_model_free(&model);
    }
    if (refusals > MOST_REFUSALS)
        lw_table_warn(table, "not-modelled", "%zu more are not modelled; a filter shows why",
                      refusals - MOST_REFUSALS);
    if (list->failed_repetitions > 0)
        lw_table_warn(table, "repetitions-left-out", "%s failed repetition%s left out",
                      lw_format_count(list->failed_repetitions).text,
                      list->failed_repetitions == 1 ? " is" : "s are");
}

/* A question that only some models can answer is no fault: a study may hold many benchmarks. */
static bool predict(struct lw_models *models)
{
    struct lw_intern known = {0};
    LW_EACH(model, &models->all)
        lw_prediction_note_variables(&known, model);
    LW_EACH(model, &models->all)
        LW_EACH(question, &models->questions) {
            struct lw_prediction prediction = lw_model_predict(model, models->table, question);
            lw_prediction_defer(&prediction, model, models->table, question, &known);
            (void)lw_array_push(&models->predictions, prediction);
        }
    lw_intern_free(&known);
    for (size_t i = 0; i < models->questions.count; i++) {
        bool is_answered = false;
        LW_EACH(model, &models->all) {
            const struct lw_prediction *prediction = lw_models_prediction(models, model, i);
            is_answered |= !isnan(prediction->value) || prediction->is_extrapolated;
        }
        if (!is_answered) {
            lw_say("--predict %s: %s", models->questions.items[i].text,
                   models->predictions.items[i].reason.message);
            return false;
        }
    }
    return true;
}

static int model_table(const struct request *request, struct lw_table *table,
                       const struct lw_selection *selection, FILE *out)
{
    struct lw_models models = {.table = table, .colour = lw_style_wants_colour(fileno(out))};
    struct lw_dataset_list list = {0};
    int status = LW_EXIT_USAGE;
    if (read_request(request, &models)) {
        lw_dataset_find(&list, table, selection);
        lw_dataset_name_scopes(&list, table);
        fit_models(request, &list, table, &models);
        lw_say_warnings(table, 0);
        if (models.all.count == 0) {
            lw_say("there is nothing to model%s",
                   list.all.count > 0 ? "" : ": no measured sample passes the filters");
        } else if (predict(&models)) {
            request->format->write(&models, out);
            status = list.failed_repetitions > 0 ? LW_EXIT_FAILED : LW_EXIT_FINE;
        }
    }
    lw_array_free(&list.all);
    LW_EACH(model, &models.all)
        lw_model_free(model);
    LW_EACH(question, &models.questions)
        lw_array_free(&question->settings);
    lw_array_free(&models.all);
    lw_array_free(&models.questions);
    lw_array_free(&models.predictions);
    return status;
}

static int model_inputs(const struct request *request, char *const *inputs, int count)
{
    struct lw_destination destination;
    if (!lw_destination_open(&destination, request->output, inputs, count))
        return LW_EXIT_USAGE;
    struct lw_table table;
    struct lw_selection selection;
    int status = LW_EXIT_USAGE;
    lw_table_init(&table);
    if (lw_inputs_load(inputs, count, &request->filter, &table, &selection))
        status = model_table(request, &table, &selection, destination.stream);
    lw_selection_free(&selection);
    lw_table_free(&table);
    return lw_destination_close(&destination, status != LW_EXIT_USAGE) ? status : LW_EXIT_USAGE;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"predict", required_argument, NULL, OPTION_PREDICT},
                                            {"formula", required_argument, NULL, OPTION_FORMULA},
                                            {"format", required_argument, NULL, 'f'},
                                            {"output", required_argument, NULL, 'o'},
                                            LW_FILTER_OPTIONS,
                                            {0}};
    static struct request request = {.format = formats};
    for (int option; (option = lw_next_option(argc, argv, "f:o:", options)) != -1;) {
        if (option == OPTION_PREDICT)
            (void)lw_array_push(&request.questions, optarg);
        else if (option == OPTION_FORMULA)
            request.options.formula = optarg;
        else if (option == 'f')
            request.format = &formats[LW_OPTION_CHOICE("--format", optarg, formats)];
        else if (option == 'o')
            request.output = optarg;
        else
            lw_filter_option(&request.filter, option, optarg);
    }
    if (optind == argc)
        lw_usage_error("model needs an INPUT: a study folder, a file, or - for standard input");
    const int status = model_inputs(&request, argv + optind, argc - optind);
    lw_filter_free(&request.filter);
    lw_array_free(&request.questions);
    return status;
}

const struct lw_command lw_command_model = {
    "model", "Find a formula for a metric in its parameters, and predict", help, run};
