/* The files in libexec. They are found from the command's own place, so it can be moved. */
#ifndef LW_CLI_HELPERS_H
#define LW_CLI_HELPERS_H

#include "base/buffer.h"
#include "base/error.h"

/* Adds the path of libexec/lapwing/NAME, whether or not that exists. */
void lw_helper_add_path(struct lw_buffer *path, const char *name);
/* Puts a path of ours first in a variable such as PATH. */
bool lw_put_first(const char *variable, const char *path, struct lw_error *error);
/* The same for libexec/lapwing/NAME. If it cannot, it says why and exits. */
void lw_helper_put_first(const char *variable, const char *name);
/* Likewise, for a variable that holds one path. */
void lw_helper_set(const char *variable, const char *name);

#endif
