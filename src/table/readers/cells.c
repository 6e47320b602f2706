#include "table/readers/cells.h"

#include "table/readers/notation.h"
#include "table/readers/terminal.h"

#include <inttypes.h>

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static const char *skip_escape(const char *c, const char *end)
{
    return c + lw_escape_length((struct lw_span){c, (size_t)(end - c)});
}

static const char *skip_padding(const char *c, const char *end, char delimiter)
{
    while (c < end && *c != delimiter && (*c == ' ' || *c == '\t' || *c == LW_ESCAPE))
        c = *c == LW_ESCAPE ? skip_escape(c, end) : c + 1;
    return c;
}

/* Gives what follows the cell. */
static const char *take_plain(struct lw_cells *cells, const char *c, const char *end,
                              struct lw_span *cell)
{
    char *const start = cells->text.data + cells->text.size, *out = start;
    while (c < end && *c != cells->delimiter && !is_line_end(*c)) {
        if (*c == LW_ESCAPE)
            c = skip_escape(c, end);
        else
            *out++ = *c++;
    }
    cells->text.size += (size_t)(out - start);
    *cell = lw_span_trim((struct lw_span){start, (size_t)(out - start)});
    return c;
}

/* `c` follows the opening quote. Gives what follows the closing one, or NULL. */
static const char *take_quoted(struct lw_cells *cells, const char *c, const char *end,
                               struct lw_span *cell)
{
    struct lw_buffer *out = &cells->text;
    const size_t start = out->size;
    for (; c < end; c++) {
        if (*c == '"' && (++c == end || *c != '"')) {
            *cell = (struct lw_span){out->data + start, out->size - start};
            return skip_padding(c, end, cells->delimiter);
        }
        cells->lines += *c == '\n';
        out->data[out->size++] = *c;
    }
    return NULL;
}

/* Gives where the row ends, or NULL with the problem set. */
static const char *take_cells(struct lw_cells *cells, const char *c, const char *end)
{
    for (;; c++) {
        struct lw_span cell;
        c = skip_padding(c, end, cells->delimiter);
        if (c < end && *c == '"') {
            c = take_quoted(cells, c + 1, end, &cell);
            if (!c || (c < end && *c != cells->delimiter && !is_line_end(*c))) {
                cells->problem = "a quote is not closed at the end of its cell; write a quote "
                                 "inside a cell as \"\"";
                return NULL;
            }
        } else {
            c = take_plain(cells, c, end, &cell);
        }
        if (cells->count == LW_MAX_COLUMNS) {
            cells->problem = "the row has more than the limit of 4,096 columns";
            return NULL;
        }
        (void)lw_array_push(cells, cell);
        cells->used = cell.size > 0 ? cells->count : cells->used;
        if (c == end || *c != cells->delimiter)
            return c;
    }
}

size_t lw_cells_parse(struct lw_cells *cells, struct lw_span text)
{
    const char *end = text.data + LW_MIN(text.size, LW_WINDOW_BYTES);
    /* Room for all, so that the cells never move. */
    lw_buffer_clear(&cells->text);
    lw_buffer_reserve(&cells->text, (size_t)(end - text.data));
    cells->count = cells->used = 0;
    cells->lines = 1;
    cells->problem = NULL;
    const size_t prefix =
        cells->has_ranks
            ? lw_rank_prefix_length((struct lw_span){text.data, (size_t)(end - text.data)})
            : 0;
    const char *c = take_cells(cells, text.data + prefix, end);
    if (!c) {
        cells->lines = 1;
        for (c = text.data; c < end && !is_line_end(*c);)
            c++;
    } else if (memchr(text.data, '\0', (size_t)(c - text.data))) {
        cells->problem = "the row has a NUL byte, so the file is damaged or is no text";
    }
    cells->is_ended = c < end;
    if (c == text.data + LW_WINDOW_BYTES)
        cells->problem = "the row is longer than the limit of 1 MiB";
    const size_t length = (size_t)(c - text.data);
    return length +
           (lw_span_starts_with(lw_span_after(text, length), "\r\n") ? 2 : cells->is_ended);
}

bool lw_cells_next(struct lw_cells *cells, struct lw_input *input)
{
    for (struct lw_span rest; (rest = lw_stream_peek(&input->stream)).size > 0;) {
        input->line += cells->lines;
        lw_stream_skip(&input->stream, lw_cells_parse(cells, rest));
        if (cells->problem) {
            lw_input_fault(input, &lw_malformed_line, "%s", cells->problem);
            if (!cells->is_ended)
                lw_stream_skip_line(&input->stream);
        } else if (!cells->is_ended && input->stream.state != LW_STREAM_ENDED) {
            lw_input_fault(input, &lw_cut_line, "the file breaks off in this row");
        } else if (cells->used > 0) {
            return true;
        }
    }
    return false;
}

void lw_cells_check_end(const struct lw_cells *cells, struct lw_input *input)
{
    const struct lw_span last = cells->items[cells->count - 1];
    if (!cells->is_ended && lw_number_marks(last) != 0)
        lw_table_warn(input->table, "no-final-newline",
                      "%s:%" PRIu64 ": the last row has no newline, and is used; check that "
                      "\"%.*s\" is not cut short",
                      input->name, input->line, LW_QUOTED(last));
}

bool lw_cells_have_number(const struct lw_cells *cells)
{
    LW_EACH(cell, cells)
        if (lw_number_marks(*cell) != 0)
            return true;
    return false;
}

void lw_cells_free(struct lw_cells *cells)
{
    lw_array_free(cells);
    lw_buffer_free(&cells->text);
}
