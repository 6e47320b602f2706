/* Files of JSON objects: one, or several in a row as after `cat`, or one to a line. */
#ifndef LW_TABLE_READERS_JSON_H
#define LW_TABLE_READERS_JSON_H

#include "table/readers/whole.h"

#include <jansson.h>

#define LW_TOO_MANY_PARAMETERS "it has more than the limit of 1,024 parameters"

/* `start` from the first line that begins an object. Empty if much else comes before that. */
struct lw_span lw_json_find_object(struct lw_span start);
/* Whether that has both keys, which are given with their quotes. */
bool lw_json_has_keys(struct lw_span start, const char *first, const char *second);

/*
 * Calls `read` for each object, with input->line at its start. Every number in it is a real; NaN
 * and Infinity are null. Of a file that is cut short, the whole entries of its last list are kept.
 * Lines between objects may be # comments. Fails if nothing can be parsed.
 */
bool lw_json_read_objects(struct lw_input *input, bool by_line,
                          void (*read)(void *context, json_t *object), void *context,
                          struct lw_error *error);

/* Counts an entry that lacks what its format requires, and gives false. */
bool lw_json_refuse(struct lw_input *input, const char *entry, const char *cause);
/* A number, or a string that holds one. */
bool lw_json_get_real(const json_t *value, double *real);
/* A number or string as a parameter's value; else unset. */
struct lw_value lw_json_get_value(const json_t *value);

#endif
