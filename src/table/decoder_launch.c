/* The entries that tell how a stream and its launch ran. None refers to a stream's numbers. */
#include "table/decoder.h"
#include "table/readers/reader.h"

static bool read_process(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    decoder->replay->process = lw_get_process(fields);
    decoder->replay->has_process = !fields->broken;
    return true;
}

static bool read_alive(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    struct lw_replay *replay = decoder->replay;
    *(replay->started_ns == 0 ? &replay->started_ns : &replay->ended_ns) = lw_get_uint(fields);
    return true;
}

static bool read_fact(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const struct lw_span key = lw_get_text(fields), value = lw_get_text(fields);
    if (!fields->broken)
        lw_table_add_fact(decoder->table, decoder->launch, key, value);
    return true;
}

static bool read_warning(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    struct lw_replay_warning warning;
    warning.code = lw_get_text(fields);
    warning.message = lw_get_text(fields);
    warning.times = lw_get_uint(fields);
    /* A later entry restates an earlier one, which counted 1. */
    warning.times = warning.times > 1 ? warning.times - 1 : 1;
    return !fields->broken && lw_array_push(&decoder->replay->warnings, warning);
}

static bool read_exit(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    (void)fields;
    return decoder->replay->exited = true;
}

static bool read_salvaged(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    (void)fields;
    return decoder->replay->salvaged = true;
}

static bool read_launch_end(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    decoder->replay->status = lw_get_uint32(fields);
    decoder->replay->signal = lw_get_uint32(fields);
    return decoder->replay->has_launch_end = !fields->broken;
}

static bool read_trial(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    (void)fields;
    /* A launch that never ran has no totals, and is listed all the same. */
    decoder->replay->passes.items[0].is_used = true;
    return decoder->replay->is_trial = true;
}

static bool read_launch_parameter(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    struct lw_table *table = decoder->table;
    const struct lw_span name = lw_get_text(fields);
    const struct lw_value value = lw_value_parse(lw_get_text(fields));
    size_t count;
    lw_table_parameters(table, table->launches.items[decoder->launch].parameters, &count);
    if (fields->broken || count >= LW_MAX_PARAMETERS)
        return false;
    struct lw_parameter added = lw_table_add_parameter(table, name, value);
    decoder->parameter_set =
        lw_table_join_parameters(table, decoder->launch, lw_table_add_parameters(table, &added, 1));
    table->launches.items[decoder->launch].parameters = decoder->parameter_set;
    decoder->replay->passes.items[0].parameters = decoder->parameter_set;
    return true;
}

static bool read_output_line(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    const struct lw_span line = lw_get_text(fields);
    return !fields->broken && lw_array_push(&decoder->replay->lines, line);
}

static bool read_trial_end(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    decoder->replay->failure = lw_get_text(fields);
    return decoder->replay->has_trial_end = !fields->broken;
}

static bool read_sync(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    struct lw_replay *replay = decoder->replay;
    const struct lw_sync sync = lw_get_sync(fields);
    if (fields->broken || (uint32_t)sync.kind >= LW_CLOCK_KINDS)
        return true;
    if (!replay->has_timeline)
        replay->first_sync = sync;
    replay->last_sync = sync;
    return replay->has_timeline = true;
}

static bool read_open_span(struct lw_decoder *decoder, struct lw_cursor *fields)
{
    struct lw_replay_open_span open = {0};
    open.setting.context = lw_get_uint(fields);
    open.setting.location = lw_get_uint32(fields);
    open.span.phase = lw_get_uint32(fields);
    open.span.end_ticks = lw_get_uint(fields);
    open.span.role = (enum lw_span_role)lw_get_uint32(fields);
    return lw_array_push(&decoder->replay->open_spans, open);
}

static bool (*const readers[LW_ENTRY_TYPES])(struct lw_decoder *, struct lw_cursor *) = {
    [LW_ENTRY_PROCESS] = read_process,
    [LW_ENTRY_ALIVE] = read_alive,
    [LW_ENTRY_FACT] = read_fact,
    [LW_ENTRY_WARNING] = read_warning,
    [LW_ENTRY_EXIT] = read_exit,
    [LW_ENTRY_SALVAGED] = read_salvaged,
    [LW_ENTRY_LAUNCH_END] = read_launch_end,
    [LW_ENTRY_TRIAL] = read_trial,
    [LW_ENTRY_LAUNCH_PARAMETER] = read_launch_parameter,
    [LW_ENTRY_OUTPUT_LINE] = read_output_line,
    [LW_ENTRY_TRIAL_END] = read_trial_end,
    [LW_ENTRY_SYNC] = read_sync,
    [LW_ENTRY_OPEN_SPAN] = read_open_span,
};

bool lw_decoder_read_course(struct lw_decoder *decoder, uint32_t type, struct lw_cursor *fields)
{
    return type >= LW_ENTRY_TYPES || !readers[type] || readers[type](decoder, fields);
}
