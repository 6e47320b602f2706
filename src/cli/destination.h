/* Where results go: standard output, or the file given with -o. */
#ifndef LW_CLI_DESTINATION_H
#define LW_CLI_DESTINATION_H

#include "base/buffer.h"

#include <stdio.h>

struct lw_destination {
    FILE *stream;
    const char *path;
    struct lw_buffer temporary; /* written first, so that a failure leaves the old file whole */
    char *target;               /* what it replaces: `path`, or where that links to */
};

/*
 * NULL or "-" is standard output. A record file, or one of the inputs, is refused.
 * Both functions say why when they give false.
 */
bool lw_destination_open(struct lw_destination *destination, const char *path, char *const *inputs,
                         int input_count);
/* Puts the file in its place if `keep` is set and all of it was written. */
bool lw_destination_close(struct lw_destination *destination, bool keep);
/* For a process that ends without closing it: removes what was written. One is open at a time. */
void lw_destination_abandon(void);

#endif
