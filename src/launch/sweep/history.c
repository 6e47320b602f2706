#include "launch/sweep/history.h"

#include "launch/chunks.h"
#include "launch/recap.h"
#include "record/launch.h"
#include "record/provenance.h"
#include "record/timeline.h"
#include "record/trial.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

struct lw_named_record {
    uint64_t launch; /* as the file's name has it */
    uint32_t name;   /* in the texts */
};

static void read_entries(struct lw_history *history, struct lw_past *trial, struct lw_span entries)
{
    struct lw_buffer files = {0};
    struct lw_cursor cursor = {entries, false}, fields;
    uint32_t type;
    for (const char *start = entries.data; lw_get_entry(&cursor, &type, &fields);
         start = cursor.rest.data) {
        if (type == LW_ENTRY_WATCHED_FILE)
            lw_buffer_add(&files, (struct lw_span){start, (size_t)(cursor.rest.data - start)});
        if (type == LW_ENTRY_TRIAL_END) {
            trial->succeeded = lw_get_text(&fields).size == 0;
            trial->files = lw_intern(&history->texts, lw_buffer_span(&files));
        }
    }
    lw_buffer_free(&files);
}

/* A supervisor writes one file, and its chunks come in order there. */
static void read_chunk(void *context, const struct lw_chunk *chunk)
{
    struct lw_history *history = context;
    struct lw_trial_entry entry;
    if (lw_chunk_starts_trial(chunk, &entry))
        (void)lw_array_push(&history->trials,
                            (struct lw_past){chunk->launch, chunk->stream, entry.round,
                                             lw_intern(&history->keys, entry.point),
                                             .recipe = lw_intern(&history->texts, entry.recipe)});
    struct lw_past *latest =
        history->trials.count > 0 ? &history->trials.items[history->trials.count - 1] : NULL;
    if (latest && chunk->stream == latest->stream)
        read_entries(history, latest, chunk->payload);
    struct lw_recap recap = {0};
    lw_recap_add_chunk(&recap, chunk);
    if (recap.has_failed_check)
        lw_intern(&history->failed_checks, LW_SPAN_OF(chunk->launch));
}

static bool read_file(struct lw_history *history, const char *name, struct lw_error *error)
{
    struct lw_buffer path = {0};
    lw_buffer_printf(&path, "%s/%s", history->folder, name);
    /* A timeline is large and says nothing here. Another shard may just have set a file aside. */
    const bool is_read = strstr(name, LW_TIMELINE_SUFFIX) ||
                         lw_chunks_visit(path.data, read_chunk, history) || errno == ENOENT ||
                         lw_fail(error, "cannot read %s: %s", path.data, strerror(errno));
    const char *dash = strchr(name, '-');
    if (dash)
        (void)lw_array_push(&history->records,
                            (struct lw_named_record){strtoull(dash + 1, NULL, 16),
                                                     lw_intern(&history->texts, lw_span(name))});
    lw_buffer_free(&path);
    return is_read;
}

static int compare_trials(const void *a, const void *b)
{
    return LW_COMPARE(((const struct lw_past *)a)->key, ((const struct lw_past *)b)->key);
}

static int compare_records(const void *a, const void *b)
{
    return LW_COMPARE(((const struct lw_named_record *)a)->launch,
                      ((const struct lw_named_record *)b)->launch);
}

bool lw_history_read(struct lw_history *history, const char *folder, struct lw_error *error)
{
    *history = (struct lw_history){.folder = folder};
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT ||
               lw_fail(error, "cannot use %s as a study: %s", folder, strerror(errno));
    bool is_read = true;
    for (const struct dirent *entry; is_read && (entry = readdir(listing));)
        if (fnmatch("*" LW_RECORD_SUFFIX, entry->d_name, FNM_PERIOD) == 0)
            is_read = read_file(history, entry->d_name, error);
    closedir(listing);
    lw_array_sort(&history->trials, compare_trials);
    lw_array_sort(&history->records, compare_records);
    for (size_t i = 0; i <= history->trials.count; i++)
        if (i == history->trials.count || history->trials.items[i].key == history->firsts.count)
            (void)lw_array_push(&history->firsts, i);
    return is_read;
}

size_t lw_history_find(struct lw_history *history, struct lw_span key, struct lw_past **first)
{
    const uint32_t id = lw_intern_find(&history->keys, key);
    if (id == LW_NO_ID)
        return 0;
    *first = &history->trials.items[history->firsts.items[id]];
    return history->firsts.items[id + 1] - history->firsts.items[id];
}

static bool move(struct lw_history *history, const char *name, struct lw_error *error)
{
    if (history->archive.size == 0) {
        lw_buffer_printf(&history->archive, "%s/" LW_SUPERSEDED_FOLDER "/", history->folder);
        lw_add_time_now(&history->archive, true);
        lw_file_make_folder(history->archive.data);
    }
    struct lw_buffer from = {0}, to = {0};
    lw_buffer_printf(&from, "%s/%s", history->folder, name);
    lw_buffer_printf(&to, "%s/%s", history->archive.data, name);
    const bool is_moved = rename(from.data, to.data) == 0 ||
                          (errno == ENOENT && access(from.data, F_OK) != 0) ||
                          lw_fail(error, "cannot move %s to %s: %s", from.data,
                                  history->archive.data, strerror(errno));
    lw_buffer_free(&from);
    lw_buffer_free(&to);
    return is_moved;
}

bool lw_history_set_aside(struct lw_history *history, const struct lw_past *trial,
                          struct lw_error *error)
{
    const struct lw_named_record *all = history->records.items, key = {.launch = trial->launch};
    const struct lw_named_record *record =
        all ? bsearch(&key, all, history->records.count, sizeof key, compare_records) : NULL;
    if (!record)
        return lw_fail(error,
                       "launch %016" PRIx64
                       " in %s must be measured again, but its file was joined "
                       "or renamed; give -o another folder",
                       trial->launch, history->folder);
    while (record > all && record[-1].launch == key.launch)
        record--;
    for (; record < all + history->records.count && record->launch == key.launch; record++)
        if (!move(history, lw_intern_object(&history->texts, record->name), error))
            return false;
    return true;
}

void lw_history_free(struct lw_history *history)
{
    lw_intern_free(&history->keys);
    lw_intern_free(&history->texts);
    lw_intern_free(&history->failed_checks);
    lw_array_free(&history->trials);
    lw_array_free(&history->firsts);
    lw_array_free(&history->records);
    lw_buffer_free(&history->archive);
}
