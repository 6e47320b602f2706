#include "base/grid.h"
#include "base/intern.h"
#include "base/text.h"
#include "cli/command.h"
#include "counters/catalog.h"
#include "counters/meter.h"
#include "output/json.h"

#include <unistd.h>

struct request {
    bool wants_all, wants_json;
    char *const *names;
    int name_count;
};

/* What one source has here. A counter that cannot be read has the reason in `absent`. */
struct offer {
    const struct lw_source *source;
    struct lw_counter_list counters;
    const char *reason; /* why some or all are not even listed */
    size_t hidden;
};

static bool is_wanted(const struct request *request, struct lw_span name)
{
    for (int i = 0; i < request->name_count; i++) {
        const size_t size = strlen(request->names[i]);
        if (lw_text_matches(lw_span(request->names[i]), name) ||
            (lw_span_starts_with(name, request->names[i]) && strchr(":/", name.data[size])))
            return true;
    }
    return request->name_count == 0;
}

static bool may_be_wanted(const struct request *request, const struct lw_source *source)
{
    for (int i = 0; i < request->name_count; i++) {
        const char *name = request->names[i];
        const struct lw_span start = {name, strcspn(name, ":*")};
        if (name[start.size] == '*' ? strncmp(source->prefix, name, start.size) == 0
                                    : lw_span_is(start, source->prefix))
            return true;
    }
    return request->name_count == 0;
}

static struct offer survey(const struct request *request, const struct lw_source *source)
{
    struct offer offer = {.source = source};
    struct lw_counter_list all = {0};
    offer.reason = lw_catalog_list(source, &all);
    if (source->list_more && !offer.reason)
        offer.reason = source->list_more(source, &all);
    LW_EACH(counter, &all) {
        if (!is_wanted(request, lw_span(counter->name)))
            continue;
        if ((counter->traits & LW_TRAIT_OBSCURE) && !request->wants_all) {
            offer.hidden++;
            continue;
        }
        counter->absent = lw_meter_try(counter).missing;
        (void)lw_array_push(&offer.counters, *counter);
    }
    lw_array_free(&all);
    return offer;
}

static void put_offer(struct lw_json *json, const struct offer *offer)
{
    lw_json_begin_object(json, NULL);
    lw_json_text(json, "source", offer->source->prefix);
    lw_json_text(json, "title", offer->source->title);
    if (offer->reason)
        lw_json_text(json, "missing", offer->reason);
    lw_json_begin_array(json, "counters");
    LW_EACH(counter, &offer->counters) {
        lw_json_begin_object(json, NULL);
        lw_json_text(json, "name", counter->name);
        lw_json_text(json, "unit", counter->unit);
        lw_json_text(json, "kind", lw_kind_names[counter->kind]);
        lw_json_text(json, "scope", lw_extent_names[counter->extent]);
        lw_json_text(json, "description", counter->description);
        lw_json_bool(json, "usual", counter->traits & LW_TRAIT_USUAL);
        if (counter->absent)
            lw_json_text(json, "missing", counter->absent);
        lw_json_end_object(json);
    }
    lw_json_end_array(json);
    lw_json_end_object(json);
}

static void add_absence(struct lw_buffer *out, const char *reason, bool colour)
{
    struct lw_buffer line = {0};
    lw_buffer_add_text(&line, "  absent: ");
    lw_text_add_printable(&line, lw_span(reason));
    lw_style_add(out, LW_STYLE_YELLOW, colour, lw_buffer_span(&line));
    lw_buffer_add_char(out, '\n');
    lw_buffer_free(&line);
}

/* Counters that are absent for one reason share a paragraph. */
static void add_absent(struct lw_buffer *out, const struct lw_counter_list *counters, bool colour)
{
    enum {
        WIDTH = 100
    };
    struct lw_intern reasons = {0};
    LW_EACH(counter, counters)
        if (counter->absent)
            lw_intern(&reasons, lw_span(counter->absent));
    for (uint32_t id = 0; id < lw_intern_count(&reasons); id++) {
        add_absence(out, lw_intern_object(&reasons, id), colour);
        size_t line_start = out->size;
        LW_EACH(counter, counters) {
            if (!counter->absent || !lw_span_is(lw_intern_key(&reasons, id), counter->absent))
                continue;
            if (out->size > line_start && out->size - line_start + strlen(counter->name) >= WIDTH) {
                lw_buffer_add_char(out, '\n');
                line_start = out->size;
            }
            lw_buffer_add_text(out, out->size > line_start ? " " : "    ");
            lw_text_add_printable(out, lw_span(counter->name));
        }
        lw_buffer_add_char(out, '\n');
    }
    lw_intern_free(&reasons);
}

static void print_offer(const struct offer *offer, bool colour)
{
    struct lw_buffer out = {0};
    struct lw_grid grid = {0};
    lw_style_add(&out, LW_STYLE_BOLD, colour, lw_span(offer->source->title));
    lw_buffer_printf(&out, " (%s)\n", offer->source->prefix);
    LW_EACH(counter, &offer->counters) {
        if (counter->absent)
            continue;
        lw_grid_add(&grid, LW_STYLE_CYAN, counter->name);
        lw_grid_add(&grid, LW_STYLE_PLAIN, counter->traits & LW_TRAIT_USUAL ? "usual" : "");
        lw_grid_add(&grid, LW_STYLE_PLAIN, counter->unit[0] ? counter->unit : "count");
        lw_grid_add(&grid, LW_STYLE_PLAIN, lw_extent_names[counter->extent]);
        lw_grid_add(&grid, LW_STYLE_DIM, counter->description);
        lw_grid_end_row(&grid);
    }
    lw_grid_flush(&grid, "  ", colour, &out);
    add_absent(&out, &offer->counters, colour);
    if (offer->reason)
        add_absence(&out, offer->reason, colour);
    if (offer->hidden > 0)
        lw_buffer_printf(&out, "  %zu more with --all\n", offer->hidden);
    puts(lw_buffer_text(&out));
    lw_grid_free(&grid);
    lw_buffer_free(&out);
}

static struct request read_request(int argc, char **argv)
{
    static const struct option options[] = {
        {"all", no_argument, NULL, 'a'}, {"format", required_argument, NULL, 'f'}, {0}};
    static const char *const formats[] = {"text", "json"};
    struct request request = {0};
    for (int option; (option = lw_next_option(argc, argv, "af:", options)) != -1;) {
        if (option == 'a')
            request.wants_all = true;
        else
            request.wants_json = LW_OPTION_CHOICE("--format", optarg, formats) == 1;
    }
    request.names = argv + optind;
    request.name_count = argc - optind;
    for (int i = 0; i < request.name_count; i++) {
        struct lw_counter_list list = {0};
        struct lw_error error;
        if (!strchr(request.names[i], '*') &&
            !lw_catalog_select(lw_span(request.names[i]), &list, &error))
            lw_usage_error("%s", error.message);
        lw_array_free(&list);
    }
    return request;
}

static int run(int argc, char **argv)
{
    const struct request request = read_request(argc, argv);
    struct lw_json json = {.out = stdout};
    if (request.wants_json) {
        lw_json_begin_object(&json, NULL);
        lw_json_number(&json, "version", 1);
        lw_json_begin_array(&json, "sources");
    }
    bool has_any = false;
    size_t count = 0;
    while (lw_sources[count])
        count++;
    while (count-- > 0) {
        if (!may_be_wanted(&request, lw_sources[count]))
            continue;
        struct offer offer = survey(&request, lw_sources[count]);
        const bool has_some = offer.counters.count > 0 || offer.reason || offer.hidden > 0;
        has_any |= has_some;
        if (request.wants_json)
            put_offer(&json, &offer);
        else if (has_some)
            print_offer(&offer, lw_style_wants_colour(STDOUT_FILENO));
        lw_array_free(&offer.counters);
    }
    if (request.wants_json) {
        lw_json_end_array(&json);
        lw_json_end_object(&json);
    }
    if (!has_any)
        lw_say("no listed counter fits; raw events and modifiers are not listed, but --counters "
               "takes them");
    return LW_EXIT_FINE;
}

const struct lw_command lw_command_list = {
    "list", "Show the counters of this machine, and why others are absent",
    "Usage: lapwing list [OPTION]... [NAME]...\n\n"
    "Reads each counter once, and shows its name, unit and scope, or why it is absent.\n"
    "A NAME is a source, the start of a name up to a colon, or a pattern with *. In --counters,\n"
    "a source or a link alone means its usual counters.\n\n"
    "  -a, --all          also native events, error counters and others that are rarely wanted\n"
    "  -f, --format NAME  text (the default) or json\n",
    run};
