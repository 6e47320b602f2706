#include "table/readers/terminal.h"

#include "base/memory.h"

/* ESC [ or ESC (, then digits and punctuation, then a letter. */
size_t lw_escape_length(struct lw_span text)
{
    if (text.size < 2 || (text.data[1] != '[' && text.data[1] != '('))
        return 1;
    size_t length = 2;
    while (length < text.size && text.data[length] >= ' ' && text.data[length] < '@')
        length++;
    return length + (length < text.size && text.data[length] >= '@');
}

/* In `pattern`, "9" stands for digits and "*" for what precedes the next "]". */
static size_t match(struct lw_span line, const char *pattern)
{
    size_t length = 0;
    while (length < line.size && line.data[length] == ' ') /* srun aligns its labels */
        length++;
    for (; *pattern; pattern++) {
        const size_t start = length;
        for (; length < line.size; length++) {
            const char c = line.data[length];
            if (*pattern == '9'   ? !lw_is_digit(c)
                : *pattern == '*' ? c == ']' || lw_is_space(c)
                                  : c != *pattern || length > start)
                break;
        }
        if (length == start)
            return 0;
    }
    return length;
}

size_t lw_rank_prefix_length(struct lw_span line)
{
    /* Of mpirun --tag-output, mpiexec -prepend-rank and srun --label. */
    static const char *const patterns[] = {"[*]<stdout>:", "[*]<stderr>:", "[9] ", "9: "};
    size_t length = 0;
    for (size_t i = 0; length == 0 && i < LW_COUNT_OF(patterns); i++)
        length = match(line, patterns[i]);
    return length;
}

struct lw_span lw_without_colour(struct lw_buffer *plain, struct lw_span line)
{
    lw_buffer_clear(plain);
    for (const char *escape; (escape = memchr(line.data, LW_ESCAPE, line.size));) {
        const struct lw_span text = {line.data, (size_t)(escape - line.data)};
        lw_buffer_add(plain, text);
        line = lw_span_after(line, text.size);
        line = lw_span_after(line, lw_escape_length(line));
    }
    lw_buffer_add(plain, line);
    return lw_buffer_span(plain);
}
