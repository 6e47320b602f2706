#include "cli/helpers.h"

#include "cli/command.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

void lw_helper_add_path(struct lw_buffer *path, const char *name)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        lw_usage_error("cannot find Lapwing's own files without /proc: %s", strerror(errno));
    lw_buffer_printf(path, "%.*s/" LW_BIN_TO_HELPERS "/%s", (int)(strrchr(self, '/') - self), self,
                     name);
    free(self);
}

bool lw_put_first(const char *variable, const char *path, struct lw_error *error)
{
    if (strpbrk(path, ": "))
        return lw_fail(error,
                       "%s cannot hold %s; move Lapwing to a path without a space or a colon",
                       variable, path);
    const struct lw_span earlier = lw_span(getenv(variable));
    struct lw_buffer list = {0};
    lw_buffer_printf(&list, "%s%s%s", path, earlier.size > 0 ? ":" : "", earlier.data);
    setenv(variable, list.data, 1);
    lw_buffer_free(&list);
    return true;
}

static void find_helper(const char *name, char path[PATH_MAX])
{
    static struct lw_buffer place;
    lw_buffer_clear(&place);
    lw_helper_add_path(&place, name);
    if (!realpath(place.data, path))
        lw_usage_error("cannot find %s: %s; install Lapwing again", place.data, strerror(errno));
}

void lw_helper_put_first(const char *variable, const char *name)
{
    char path[PATH_MAX];
    struct lw_error error;
    find_helper(name, path);
    if (!lw_put_first(variable, path, &error))
        lw_usage_error("%s", error.message);
}

void lw_helper_set(const char *variable, const char *name)
{
    char path[PATH_MAX];
    find_helper(name, path);
    setenv(variable, path, 1);
}
