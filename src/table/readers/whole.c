#include "table/readers/whole.h"

void lw_draft_put(struct lw_case_draft *draft, struct lw_table *table, struct lw_span name,
                  struct lw_value value)
{
    const struct lw_parameter parameter = lw_table_add_parameter(table, name, value);
    LW_EACH(earlier, draft) {
        if (earlier->name == parameter.name) {
            *earlier = parameter;
            return;
        }
    }
    (void)lw_array_push(draft, parameter);
}

uint32_t lw_draft_take_case(struct lw_case_draft *draft, struct lw_table *table,
                            struct lw_span benchmark)
{
    (void)lw_array_reserve(draft, 1);
    const uint32_t parameters = lw_table_add_parameters(table, draft->items, draft->count);
    draft->count = 0;
    return lw_table_add_case(table, lw_table_add_text(table, benchmark), parameters);
}

uint32_t lw_input_add_run(struct lw_input *input, size_t number, uint32_t case_id, uint32_t flags)
{
    struct lw_buffer name = {0};
    lw_buffer_printf(&name, "%s#%zu", input->name, number);
    const uint32_t launch = lw_table_add_launch(input->table, lw_buffer_span(&name));
    lw_buffer_free(&name);
    return lw_table_add_repetition(input->table, (struct lw_repetition){launch, case_id, 0, flags});
}

uint32_t lw_input_add_time(struct lw_table *table)
{
    return lw_table_add_metric(table, lw_span("time"), lw_span("s"), LW_KIND_DURATION,
                               LW_EXTENT_THREAD);
}

struct lw_span lw_take_line(struct lw_span *rest)
{
    struct lw_span line = {rest->data, 0};
    while (line.size < rest->size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    *rest = lw_span_after(*rest, line.size);
    *rest = lw_span_after(*rest, lw_span_starts_with(*rest, "\r\n") ? 2 : rest->size > 0);
    return line;
}
