#include "base/kin.h"

#include "base/file.h"
#include "base/number.h"

#include <stdio.h>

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
    size_t name_end = stat.size;
    while (name_end > 0 && stat.data[name_end - 1] != ')')
        name_end--;
    const size_t skipped = name_end + strlen(" S ");
    if (name_end == 0 || skipped > stat.size)
        return false;
    struct lw_span rest = lw_span_after(stat, skipped);
    return take_pid(&rest, &kin->parent) && take_pid(&rest, &kin->group);
}

bool lw_kin_read(pid_t pid, struct lw_kin *kin)
{
    char path[64];
    struct lw_buffer content = {0};
    snprintf(path, sizeof path, "/proc/%d/stat", (int)pid);
    const bool is_read =
        lw_file_read(path, START_BYTES, &content) && lw_kin_parse(lw_buffer_span(&content), kin);
    lw_buffer_free(&content);
    return is_read;
}
