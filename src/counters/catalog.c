#include "counters/catalog.h"

#include "base/suggestion.h"
#include "base/text.h"
#include "counters/keep.h"

/* Those that disturb most come first, so that the others do not count them. */
/* clang-format off */
#define SOURCES(X) \
    X(memory) X(windows) X(user) X(nvml_energy) X(nvml) X(cray) X(hwmon) X(infiniband) \
    X(slingshot) X(net) X(disk) X(rapl) X(io) X(cpu) X(papi) X(perf)
/* clang-format on */

#define DECLARE(name) extern const struct lw_source lw_source_##name;
#define ADDRESS(name) &lw_source_##name,
SOURCES(DECLARE)
const struct lw_source *const lw_sources[] = {SOURCES(ADDRESS) NULL};
_Static_assert(LW_COUNT_OF(lw_sources) <= LW_MOST_SOURCES, "a meter has room for every source");

enum {
    TYPO_DISTANCE = 2
};

/* One name, and what the sources with its prefix have. */
struct search {
    const char *name;
    const char *event; /* what follows the prefix; "" if nothing does */
    struct lw_span prefix;
    struct lw_counter_list present;
    struct lw_counter_list forms; /* each one's `absent` says why its source has nothing */
    const char *reasons;          /* those together, or NULL */
    bool known_prefix;
};

bool lw_name_matches(const char *pattern, const char *name)
{
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == '#' && lw_is_digit(*name)) {
            pattern += !lw_is_digit(*++name);
        } else if (*pattern == *name) {
            pattern++, name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

const char *lw_catalog_list(const struct lw_source *source, struct lw_counter_list *list)
{
    if (source->list)
        return source->list(source, list);
    lw_counter_list_add_events(list, source, NULL);
    return NULL;
}

static bool is_worth_listing(const struct lw_source *source, const char *name)
{
    const char *stem = source->costly_stem;
    return !stem || strncmp(name, stem, LW_MIN(strcspn(name, "*"), strlen(stem))) == 0;
}

static void survey(struct search *search)
{
    for (const struct lw_source *const *source = lw_sources; *source; source++) {
        if (!lw_span_is(search->prefix, (*source)->prefix))
            continue;
        search->known_prefix = true;
        const char *reason = is_worth_listing(*source, search->name)
                                 ? lw_catalog_list(*source, &search->present)
                                 : NULL;
        if (reason) /* the commonest source comes last in the table, and first here */
            search->reasons = search->reasons ? lw_keep("%s; %s", reason, search->reasons) : reason;
        const size_t first = search->forms.count;
        lw_counter_list_add_events(&search->forms, *source, (*source)->instance);
        for (size_t i = first; i < search->forms.count; i++)
            search->forms.items[i].absent = reason;
    }
}

static void choose(struct lw_counter_list *list, const struct lw_counter *counter)
{
    if (!lw_counter_list_find(list, counter->name) && !lw_array_push(list, *counter))
        list->failed = true;
}

static bool choose_present(const struct search *search, struct lw_counter_list *list)
{
    const struct lw_counter *exact = lw_counter_list_find(&search->present, search->name);
    if (exact) {
        choose(list, exact);
        return true;
    }
    const char *below = lw_keep("%s:*", search->name), *ports = lw_keep("%s/*", search->name);
    bool found = false;
    LW_EACH(counter, &search->present) {
        const bool usual =
            (counter->traits & LW_TRAIT_USUAL) &&
            (lw_name_matches(below, counter->name) || lw_name_matches(ports, counter->name));
        if (usual || lw_name_matches(search->name, counter->name)) {
            choose(list, counter);
            found = true;
        }
    }
    return found;
}

/* A name such as "io:sda" whose counters are all unusual means its first two. */
static bool choose_instance(const struct search *search, struct lw_counter_list *list)
{
    size_t found = 0;
    LW_EACH(counter, &search->present)
        if (counter->instance && strcmp(counter->instance, search->event) == 0 && found++ < 2)
            choose(list, counter);
    return found > 0;
}

static struct lw_counter blank(const struct search *search)
{
    return (struct lw_counter){search->name, "", "", LW_KIND_COUNT, .per_unit = 1};
}

/* A form as the user might have meant it: with the user's instance for "*", and number for "#". */
static const char *spell_out(const struct search *search, const char *form)
{
    static const char digits[] = "0123456789";
    struct lw_span rest = lw_span(search->event);
    const struct lw_span instance = lw_span_split(&rest, ':');
    const char *first_digit = strpbrk(search->event, digits);
    const struct lw_span number =
        first_digit ? (struct lw_span){first_digit, strspn(first_digit, digits)} : lw_span("0");
    struct lw_buffer name = {0};
    for (; *form; form++)
        lw_buffer_add(&name, *form == '*'   ? instance
                             : *form == '#' ? number
                                            : (struct lw_span){form, 1});
    const char *kept = lw_keep("%s", lw_buffer_text(&name));
    lw_buffer_free(&name);
    return kept;
}

static bool takes_any_instance(const struct lw_counter *form)
{
    return form->instance && strcmp(form->instance, "*") == 0;
}

static const struct lw_counter *find_form(const struct search *search)
{
    LW_EACH(form, &search->forms)
        if (lw_name_matches(form->name, search->name) ||
            lw_name_matches(search->name, form->name) ||
            (form->instance && !takes_any_instance(form) &&
             lw_name_matches(form->instance, search->event)))
            return form;
    /* A pattern below an instance, such as "gpu:1:*". The form that says most about it wins. */
    const struct lw_counter *found = NULL;
    LW_EACH(form, &search->forms)
        if (strchr(search->event, ':') && (!found || takes_any_instance(found)) &&
            lw_name_matches(search->name, spell_out(search, form->name)))
            found = form;
    return found;
}

static bool choose_form(const struct search *search, struct lw_counter_list *list)
{
    struct lw_counter whole_source = blank(search);
    whole_source.extent = LW_EXTENT_NODE;
    whole_source.absent = search->reasons
                              ? search->reasons
                              : lw_keep("%s has no usual counters; name one", search->name);
    const bool is_whole = search->event[0] == '\0' || strcmp(search->event, "*") == 0;
    const struct lw_counter *form = is_whole ? &whole_source : find_form(search);
    if (!form)
        return false;
    struct lw_counter counter = *form;
    counter.name = search->name;
    if (!counter.absent)
        counter.absent = lw_keep("this machine has no %s; see `lapwing list %.*s`", search->name,
                                 LW_SPAN_ARGS(search->prefix));
    choose(list, &counter);
    return true;
}

/* Adds the names that the user may have meant. */
static void gather_names(struct search *search, struct lw_intern *names)
{
    struct lw_counter_list forms = {0};
    for (const struct lw_source *const *source = lw_sources; *source; source++) {
        const bool is_named = lw_span_is(search->prefix, (*source)->prefix);
        if (is_named && (*source)->list_more)
            (*source)->list_more(*source, &search->present);
        if (!search->known_prefix)
            lw_intern(names, lw_span((*source)->prefix));
        if (is_named || !search->known_prefix)
            lw_counter_list_add_events(&forms, *source, (*source)->instance);
    }
    LW_EACH(counter, &search->present) {
        lw_intern(names, lw_span(counter->name));
        if (counter->instance)
            lw_intern(names, lw_span(lw_keep("%s:%s", counter->source->prefix, counter->instance)));
    }
    LW_EACH(form, &forms)
        if (strchr(search->event, ':') || !strchr(form->name, '*'))
            lw_intern(names, lw_span(spell_out(search, form->name)));
    lw_array_free(&forms);
}

static bool find_unlisted(const struct search *search, struct lw_counter *counter)
{
    for (const struct lw_source *const *source = lw_sources; *source; source++) {
        *counter = blank(search);
        counter->source = *source;
        if (lw_span_is(search->prefix, (*source)->prefix) && (*source)->find &&
            (*source)->find(search->event, counter))
            return true;
    }
    return false;
}

static bool choose_unlisted(struct search *search, struct lw_counter_list *list,
                            struct lw_error *error)
{
    struct lw_counter counter;
    struct lw_intern names = {0};
    bool found = find_unlisted(search, &counter);
    if (!found || counter.absent)
        gather_names(search, &names);
    const char *meant = lw_suggestion(lw_span(search->name), &names);
    /* A source that cannot check a name calls it absent, which must not hide a typing error. */
    if (meant && lw_text_distance(lw_span(search->name), lw_span(meant)) <= TYPO_DISTANCE)
        found = false;
    struct lw_span event = lw_span(search->event);
    if (!meant) /* without a unit mask, it may be the end of a longer name */
        meant = lw_suggestion(lw_span_split(&event, ':'), &names);
    if (found)
        choose(list, &counter);
    else
        lw_error_set(error, "there is no counter \"%.200s\"; %s`lapwing list` shows them all",
                     search->name, meant ? lw_keep("did you mean %s? ", meant) : "");
    lw_intern_free(&names);
    return found;
}

bool lw_catalog_select(struct lw_span name, struct lw_counter_list *list, struct lw_error *error)
{
    if (name.size == 0)
        return lw_fail(error, "a counter's name is empty; write a list such as perf:cycles,io");
    struct search search = {.name = lw_keep("%.*s", LW_SPAN_ARGS(name))};
    struct lw_span rest = lw_span(search.name);
    search.prefix = lw_span_split(&rest, ':');
    search.event = rest.data;
    survey(&search);
    bool found =
        search.known_prefix && (choose_present(&search, list) || choose_instance(&search, list) ||
                                choose_form(&search, list));
    found = found || choose_unlisted(&search, list, error);
    list->failed |= search.present.failed || search.forms.failed;
    lw_array_free(&search.present);
    lw_array_free(&search.forms);
    return list->failed ? lw_fail(error, LW_NO_MEMORY) : found;
}

bool lw_catalog_select_all(const char *names, struct lw_counter_list *list, struct lw_error *error)
{
    struct lw_span rest = lw_span(names);
    do {
        if (!lw_catalog_select(lw_span_trim(lw_span_split(&rest, ',')), list, error))
            return false;
    } while (rest.size > 0);
    return true;
}
