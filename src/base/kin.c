#include "base/kin.h"

#include "base/file.h"
#include "base/number.h"

enum {
    START_BYTES = 512 /* a name has at most 64 */
};

static bool take_pid(struct lw_span *rest, pid_t *pid)
{
    uint64_t number;
    if (!lw_parse_unsigned(lw_span_split(rest, ' '), &number) || number > INT32_MAX)
        return false;
    *pid = (pid_t)number;
    return true;
}

/* "PID (NAME) STATE PARENT GROUP ...", where the name may hold anything. */
bool lw_kin_parse(struct lw_span stat, struct lw_kin *kin)
{
    const char *name_end = memrchr(stat.data, ')', stat.size);
    if (!name_end)
        return false;
    const size_t skipped = (size_t)(name_end - stat.data) + strlen(") S ");
    if (skipped > stat.size)
        return false;
    struct lw_span rest = lw_span_after(stat, skipped);
    return take_pid(&rest, &kin->parent) && take_pid(&rest, &kin->group);
}

bool lw_kin_read(pid_t pid, struct lw_kin *kin)
{
    struct lw_buffer content = {0};
    const bool is_read = lw_file_read_proc(pid, "stat", START_BYTES, &content) &&
                         lw_kin_parse(lw_buffer_span(&content), kin);
    lw_buffer_free(&content);
    return is_read;
}

pid_t lw_kin_parent(pid_t pid)
{
    struct lw_kin kin;
    return lw_kin_read(pid, &kin) ? kin.parent : 0;
}
