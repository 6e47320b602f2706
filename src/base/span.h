/* A view of bytes that someone else owns. It need not end in NUL. */
#ifndef LW_BASE_SPAN_H
#define LW_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct lw_span {
    const char *data;
    size_t size;
};

/* The two arguments of "%.*s". */
#define LW_SPAN_ARGS(span) (int)(span).size, (span).data
/* The bytes of an object, which must have no padding. */
#define LW_SPAN_OF(object) ((struct lw_span){(const char *)&(object), sizeof(object)})

/* NULL gives the empty span. */
static inline struct lw_span lw_span(const char *text)
{
    return text ? (struct lw_span){text, strlen(text)} : (struct lw_span){"", 0};
}

static inline bool lw_span_equal(struct lw_span a, struct lw_span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool lw_span_is(struct lw_span span, const char *text)
{
    return lw_span_equal(span, lw_span(text));
}

static inline bool lw_span_starts_with(struct lw_span span, const char *prefix)
{
    const size_t size = strlen(prefix);
    return span.size >= size && memcmp(span.data, prefix, size) == 0;
}

/* What follows the first `count` bytes, which must exist. */
static inline struct lw_span lw_span_after(struct lw_span span, size_t count)
{
    return (struct lw_span){span.data + count, span.size - count};
}

static inline bool lw_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool lw_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline struct lw_span lw_span_trim(struct lw_span span)
{
    while (span.size > 0 && lw_is_space(span.data[0]))
        span = lw_span_after(span, 1);
    while (span.size > 0 && lw_is_space(span.data[span.size - 1]))
        span.size--;
    return span;
}

/* Takes what precedes the first `separator`, or everything, off the front of `rest`. */
static inline struct lw_span lw_span_split(struct lw_span *rest, char separator)
{
    const char *found = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
    const struct lw_span head = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    if (rest->size > 0)
        *rest = lw_span_after(*rest, head.size + (found ? 1 : 0));
    return head;
}

/* Takes a word, and the space before it, off the front of `rest`. Empty if there is none. */
static inline struct lw_span lw_span_take_word(struct lw_span *rest)
{
    while (rest->size > 0 && lw_is_space(rest->data[0]))
        *rest = lw_span_after(*rest, 1);
    struct lw_span word = {rest->data, 0};
    while (word.size < rest->size && !lw_is_space(word.data[word.size]))
        word.size++;
    *rest = lw_span_after(*rest, word.size);
    return word;
}

#endif
