#include "launch/muster.h"

#include "launch/recap.h"
#include "record/timeline.h"

#include <dirent.h>
#include <poll.h>

enum {
    FIRST_PAUSE_MS = 5,
    LONGEST_PAUSE_MS = 200
};

static int compare_paths(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static void look(struct lw_muster *muster, const char *folder, const char *stem)
{
    lw_muster_free(muster);
    struct lw_recap recap = {0};
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const struct lw_span name = lw_span(entry->d_name);
        if (!lw_span_starts_with(name, stem) ||
            !lw_span_is(lw_span(strrchr(name.data, '.')), LW_RECORD_SUFFIX) ||
            strstr(name.data, LW_TIMELINE_SUFFIX))
            continue;
        struct lw_buffer path = {0};
        lw_buffer_printf(&path, "%s/%s", folder, name.data);
        lw_recap_add(&recap, path.data);
        (void)lw_array_push(&muster->paths, path.data);
    }
    if (listing)
        closedir(listing);
    muster->ended = (uint32_t)recap.ended;
    lw_array_sort(&muster->paths, compare_paths);
}

void lw_muster_wait(struct lw_muster *muster, const char *folder, uint64_t job, uint32_t expected,
                    int patience_ms)
{
    *muster = (struct lw_muster){0};
    struct lw_record_file names = {0};
    lw_record_file_share(&names, folder, job);
    for (int pause_ms = FIRST_PAUSE_MS, idle_ms = 0;; idle_ms += pause_ms) {
        const uint32_t before = muster->ended;
        look(muster, folder, strrchr(names.stem.data, '/') + 1);
        idle_ms = muster->ended > before ? 0 : idle_ms;
        if (muster->ended >= expected || idle_ms >= patience_ms)
            break;
        pause_ms = LW_MIN(2 * pause_ms, LONGEST_PAUSE_MS);
        poll(NULL, 0, pause_ms);
    }
    lw_record_file_free(&names);
}

void lw_muster_free(struct lw_muster *muster)
{
    LW_EACH(path, &muster->paths)
        free(*path);
    lw_array_free(&muster->paths);
    muster->ended = 0;
}
