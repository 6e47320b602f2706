#include "launch/sweep/job.h"

#include "base/number.h"
#include "launch/sweep/template.h"
#include "record/sheet.h"
#include "record/trial.h"

#include <time.h>

/* They are set by options, and change what a launch measures. */
static const char *const settings[] = {
    "LAPWING_WARMUP",          "LAPWING_REPS",     "LAPWING_COUNTERS", "LAPWING_COUNTER_PHASES",
    "LAPWING_COUNTER_THREADS", "LAPWING_TIMELINE", "LAPWING_MARKERS",  "LAPWING_KOKKOS_FENCE"};

/* Takes the text over. */
static void add_word(struct lw_words *words, struct lw_buffer *text)
{
    lw_buffer_reserve(text, 0);
    (void)lw_array_reserve(words, words->count + 2);
    words->items[words->count++] = text->data;
    words->items[words->count] = NULL;
}

static void add_filled(struct lw_words *words, const char *template, const struct lw_plan *plan,
                       uint32_t point)
{
    struct lw_buffer text = {0};
    lw_template_add(&text, template, &plan->space, point);
    add_word(words, &text);
}

static void free_words(struct lw_words *words)
{
    LW_EACH(word, words)
        free(*word);
    lw_array_free(words);
}

static int compare_names(const void *a, const void *b, void *context)
{
    const struct lw_dimension *dimensions = context;
    const struct lw_span x = dimensions[*(const size_t *)a].name,
                         y = dimensions[*(const size_t *)b].name;
    return lw_value_compare((struct lw_value){LW_VALUE_TEXT, .text = x},
                            (struct lw_value){LW_VALUE_TEXT, .text = y});
}

/* The key does not depend on the order of the -p options. */
static void name_point(struct lw_job *job, const struct lw_space *space)
{
    size_t order[LW_MOST_DIMENSIONS];
    for (size_t i = 0; i < space->dimensions.count; i++) {
        order[i] = i;
        lw_sheet_add_parameter(&job->label, space->dimensions.items[i].name,
                               lw_value_parse(lw_space_value(space, job->point, i)));
    }
    qsort_r(order, space->dimensions.count, sizeof *order, compare_names, space->dimensions.items);
    for (size_t i = 0; i < space->dimensions.count; i++) {
        lw_buffer_printf(&job->key, "%.*s=", LW_SPAN_ARGS(space->dimensions.items[order[i]].name));
        lw_value_add(&job->key, lw_value_parse(lw_space_value(space, job->point, order[i])));
        lw_buffer_add_char(&job->key, '\0');
    }
}

static void add_part(struct lw_buffer *recipe, const char *name, const char *text)
{
    if (text && text[0] != '\0')
        lw_buffer_printf(recipe, "\n%s %s", name, text);
}

static void write_recipe(struct lw_job *job, const struct lw_plan *plan)
{
    lw_job_add_command(job, &job->recipe);
    add_part(&job->recipe, "--build", job->build.data);
    add_part(&job->recipe, "--setup", job->setup.data);
    add_part(&job->recipe, "--pin", job->pin.data);
    for (size_t i = 0; i < LW_COUNT_OF(settings); i++)
        add_part(&job->recipe, settings[i], getenv(settings[i]));
    lw_buffer_add_text(&job->recipe, plan->measures_dpus ? "\n--dpu" : "");
}

bool lw_job_shares_build(const struct lw_job *job, struct lw_span recipe)
{
    struct lw_buffer part = {0};
    add_part(&part, "--build", job->build.data);
    const char *found = memmem(recipe.data, recipe.size, lw_buffer_text(&part), part.size);
    const char *end = found ? found + part.size : NULL;
    lw_buffer_free(&part);
    return end && (end == recipe.data + recipe.size || *end == '\n');
}

void lw_job_init(struct lw_job *job, const struct lw_plan *plan, uint32_t point)
{
    const struct lw_space *space = &plan->space;
    *job = (struct lw_job){.point = point};
    for (char *const *word = plan->words; *word; word++)
        add_filled(&job->words, *word, plan, point);
    LW_EACH(variable, &plan->variables)
        add_filled(&job->variables, *variable, plan, point);
    LW_EACH(path, &plan->watched)
        add_filled(&job->watched, *path, plan, point);
    lw_template_add_script(&job->build, plan->build, space, point);
    lw_template_add_script(&job->setup, plan->setup, space, point);
    lw_template_add_script(&job->cleanup, plan->cleanup, space, point);
    lw_template_add(&job->pin, plan->pin, space, point);
    name_point(job, space);
    write_recipe(job, plan);
}

void lw_job_free(struct lw_job *job)
{
    free_words(&job->words);
    free_words(&job->variables);
    free_words(&job->watched);
    struct lw_buffer *const texts[] = {&job->build, &job->setup, &job->cleanup, &job->pin,
                                       &job->label, &job->key,   &job->recipe};
    for (size_t i = 0; i < LW_COUNT_OF(texts); i++)
        lw_buffer_free(texts[i]);
}

/* `assignment` is NAME=VALUE, or NAME to unset. Adds the assignment that undoes it. */
static void assign(const char *assignment, struct lw_buffer *undo)
{
    const size_t length = lw_identifier_length(assignment);
    lw_buffer_add(undo, (struct lw_span){assignment, length});
    const char *earlier = getenv(lw_buffer_text(undo));
    struct lw_buffer rest = {0};
    if (earlier)
        lw_buffer_printf(&rest, "=%s", earlier);
    if (assignment[length] == '=')
        setenv(lw_buffer_text(undo), assignment + length + 1, 1);
    else
        unsetenv(lw_buffer_text(undo));
    lw_buffer_add(undo, lw_buffer_span(&rest));
    lw_buffer_free(&rest);
}

void lw_job_enter(struct lw_job *job)
{
    LW_EACH(variable, &job->variables) {
        struct lw_buffer undo = {0};
        assign(*variable, &undo);
        add_word(&job->displaced, &undo);
    }
}

void lw_job_leave(struct lw_job *job)
{
    for (size_t i = job->displaced.count; i-- > 0;) {
        struct lw_buffer redo = {0};
        assign(job->displaced.items[i], &redo);
        lw_buffer_free(&redo);
    }
    free_words(&job->displaced);
}

void lw_job_add_command(const struct lw_job *job, struct lw_buffer *out)
{
    LW_EACH(variable, &job->variables) {
        const size_t length = lw_identifier_length(*variable) + 1;
        lw_buffer_add(out, (struct lw_span){*variable, length});
        lw_add_shell_word(out, *variable + length);
        lw_buffer_add_char(out, ' ');
    }
    LW_EACH(word, &job->words) {
        lw_buffer_add_text(out, word > job->words.items ? " " : "");
        lw_add_shell_word(out, *word);
    }
}

static void put_facts(const struct lw_job *job, uint32_t round, struct lw_buffer *out)
{
    lw_put_fact(out, LW_ROUND_FACT, lw_span(lw_format_amount(round + 1).text));
    const struct {
        const char *key;
        const struct lw_buffer *step;
    } steps[] = {{"build", &job->build}, {"setup", &job->setup}, {"cleanup", &job->cleanup}};
    for (size_t i = 0; i < LW_COUNT_OF(steps); i++)
        if (steps[i].step->size > 0)
            lw_put_fact(out, steps[i].key, lw_buffer_span(steps[i].step));
    struct lw_buffer key = {0};
    /* The first value of a fact holds, and the last of a variable. */
    for (size_t i = job->variables.count; i-- > 0;) {
        struct lw_span value = lw_span(job->variables.items[i]);
        const struct lw_span name = lw_span_split(&value, '=');
        lw_buffer_clear(&key);
        lw_buffer_printf(&key, "env:%.*s", LW_SPAN_ARGS(name));
        lw_put_fact(out, lw_buffer_text(&key), value);
    }
    lw_buffer_free(&key);
}

void lw_job_put_opening(const struct lw_job *job, const struct lw_plan *plan, uint32_t round,
                        struct lw_buffer *out)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    lw_put_trial(out, &(struct lw_trial_entry){
                          round, job->point,
                          (uint64_t)now.tv_sec * LW_NS_PER_SECOND + (uint64_t)now.tv_nsec,
                          lw_buffer_span(&job->key), lw_buffer_span(&job->recipe)});
    for (size_t i = 0; i < plan->space.dimensions.count; i++) {
        const struct lw_span texts[] = {plan->space.dimensions.items[i].name,
                                        lw_space_value(&plan->space, job->point, i)};
        lw_put_texts(out, LW_ENTRY_LAUNCH_PARAMETER, texts, LW_COUNT_OF(texts));
    }
    put_facts(job, round, out);
}
