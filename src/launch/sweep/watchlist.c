#include "launch/sweep/watchlist.h"

#include "launch/child.h"
#include "record/identity.h"
#include "record/trial.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>

/* Its options that take the next word as their value, which is thus not the script. */
struct interpreter {
    const char *pattern, *letters, *long_options;
};

static const struct interpreter interpreters[] = {
    {"sh", "o", ""},
    {"bash", "oO", "--rcfile --init-file"},
    {"dash", "o", ""},
    {"zsh", "o", ""},
    {"ksh", "o", ""},
    {"python*", "WX", "--check-hash-based-pycs"},
    {"pypy*", "WX", "--jit"},
    {"perl", "I", ""},
    {"ruby", "EIr", ""},
    {"lua*", "l", ""},
    {"node", "r", "--require --import"},
    {"julia", "CJLpt", "--procs --sysimage --threads"},
    {"Rscript", "", ""},
    {"java", "", ""}};

/* How far a command line has been read. */
struct reading {
    const struct interpreter *interpreter; /* whose script is still to come */
    bool awaits_value;
};

enum role {
    UNKNOWN,
    INPUT, /* it is known to be one, or has outlasted a launch */
    OUTPUT /* the sweep's own steps or command write it */
};

struct lw_watched_file {
    struct lw_file_stamp stamp;
    struct lw_buffer identity; /* empty where there is no file */
    enum role role;
};

struct lw_file_stamp lw_file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (struct lw_file_stamp){0};
    return (struct lw_file_stamp){status.st_dev, status.st_ino, (uint64_t)status.st_size,
                                  (uint64_t)status.st_ctim.tv_sec * LW_NS_PER_SECOND +
                                      (uint64_t)status.st_ctim.tv_nsec,
                                  (status.st_mode & 0111) != 0};
}

/* Gives whether it has been written. Reading the content is left until then. */
static bool refresh(struct lw_watchlist *list, uint32_t id, bool *is_another)
{
    struct lw_watched_file *file = &list->files.items[id];
    const char *path = lw_intern_object(&list->paths, id);
    const struct lw_file_stamp stamp = lw_file_stamp(path);
    *is_another = false;
    if (memcmp(&stamp, &file->stamp, sizeof stamp) == 0)
        return false;
    struct lw_buffer identity = {0};
    lw_add_binary_identity(&identity, path);
    if (identity.size > 0)
        lw_buffer_printf(&identity, " %" PRIu64, stamp.size_bytes);
    *is_another = !lw_span_equal(lw_buffer_span(&identity), lw_buffer_span(&file->identity));
    lw_buffer_free(&file->identity);
    file->identity = identity;
    file->stamp = stamp;
    return true;
}

/* A name without a slash is looked up on the PATH. LW_NO_ID if there is no such file. */
static uint32_t find(struct lw_watchlist *list, const char *name, bool must_run)
{
    struct lw_buffer path = {0};
    struct lw_error error;
    bool exists;
    if (must_run || !strchr(name, '/')) {
        exists = lw_child_find(name, &path, &error) == 0;
    } else {
        lw_buffer_add_text(&path, name);
        exists = lw_file_stamp(name).inode != 0;
    }
    const uint32_t id = exists ? lw_intern(&list->paths, lw_buffer_span(&path)) : LW_NO_ID;
    (void)lw_array_extend(&list->files, lw_intern_count(&list->paths));
    lw_buffer_free(&path);
    return id;
}

static void add(struct lw_watchlist *list, const char *name, bool is_input)
{
    const uint32_t id = find(list, name, !is_input);
    if (id == LW_NO_ID || list->files.items[id].role == OUTPUT)
        return;
    LW_EACH(known, &list->current)
        if (*known == id)
            return;
    if (lw_intern(&list->names, lw_span(name)) < list->current.count)
        return;
    (void)lw_array_push(&list->current, id);
    bool is_another;
    refresh(list, id, &is_another);
    if (is_another && list->files.items[id].role == INPUT)
        list->changed = lw_intern_object(&list->paths, id);
    if (is_input)
        list->files.items[id].role = INPUT;
}

/* A bare word is a file here if there is one, and else perhaps a program on the PATH. */
static void add_word(struct lw_watchlist *list, struct lw_span word, bool is_input)
{
    struct lw_buffer name = {0};
    lw_buffer_printf(&name, "./%.*s", LW_SPAN_ARGS(word));
    const char *plain = lw_buffer_text(&name) + strlen("./");
    if (!strchr(plain, '/') && (is_input || lw_file_stamp(name.data).is_executable))
        add(list, name.data, is_input);
    else if (strchr(plain, '/') || lw_identifier_length(plain) > 0)
        add(list, plain, is_input);
    lw_buffer_free(&name);
}

static const struct interpreter *find_interpreter(struct lw_span word)
{
    char name[16] = "";
    const char *slash = memrchr(word.data, '/', word.size);
    word = lw_span_after(word, slash ? (size_t)(slash + 1 - word.data) : 0);
    if (word.size < sizeof name)
        memcpy(name, word.data, word.size);
    for (size_t i = 0; i < LW_COUNT_OF(interpreters); i++)
        if (fnmatch(interpreters[i].pattern, name, 0) == 0)
            return &interpreters[i];
    return NULL;
}

/* -euo ends in such an option, but -MDBI and -Wonce have their values attached. */
static bool takes_value(const struct interpreter *interpreter, struct lw_span option)
{
    if (!lw_span_starts_with(option, "--"))
        return strcspn(option.data, interpreter->letters) == option.size - 1 &&
               strspn(option.data + 1, "abcdefghijklmnopqrstuvwxyz") + 2 >= option.size;
    for (struct lw_span rest = lw_span(interpreter->long_options); rest.size > 0;)
        if (lw_span_equal(lw_span_split(&rest, ' '), option))
            return true;
    return false;
}

static void read_word(struct lw_watchlist *list, struct lw_span word, struct reading *reading)
{
    if (reading->awaits_value) {
        add_word(list, word, true);
        reading->awaits_value = false;
    } else if (word.data[0] == '-' || (word.data[0] == '+' && reading->interpreter)) {
        reading->awaits_value = reading->interpreter && takes_value(reading->interpreter, word);
    } else {
        if (reading->interpreter)
            add_word(list, word, true);
        add_word(list, word, false);
        reading->interpreter = find_interpreter(word);
    }
}

/* An argument may be a path with spaces, or a whole command line, as after sh -c. */
static void add_argument(struct lw_watchlist *list, const char *text, struct reading *reading)
{
    const bool is_one = lw_file_stamp(text).inode != 0;
    while (*text) {
        const struct lw_span word = {text, is_one ? strlen(text) : strcspn(text, LW_WORD_BREAKS)};
        text += LW_MAX(word.size, 1);
        if (word.size > 0)
            read_word(list, word, reading);
    }
}

void lw_watchlist_begin(struct lw_watchlist *list, const struct lw_job *job)
{
    lw_intern_free(&list->names);
    list->current.count = 0;
    add(list, job->words.items[0], true);
    LW_EACH(path, &job->watched)
        add_word(list, lw_span(*path), true);
    struct reading reading = {find_interpreter(lw_span(job->words.items[0])), false};
    for (size_t i = 1; i < job->words.count; i++)
        add_argument(list, job->words.items[i], &reading);
}

void lw_watchlist_excuse(struct lw_watchlist *list)
{
    bool is_another;
    LW_EACH(id, &list->current)
        if (refresh(list, *id, &is_another))
            list->files.items[*id].role = OUTPUT;
}

void lw_watchlist_put(struct lw_watchlist *list, struct lw_buffer *entries)
{
    for (uint32_t i = 0; i < list->current.count; i++) {
        const uint32_t id = list->current.items[i];
        struct lw_watched_file *file = &list->files.items[id];
        const size_t size = entries->size;
        const struct lw_span texts[] = {lw_intern_key(&list->names, i),
                                        lw_buffer_span(&file->identity)};
        lw_put_texts(entries, LW_ENTRY_WATCHED_FILE, texts, LW_COUNT_OF(texts));
        bool is_another;
        const bool is_written = refresh(list, id, &is_another);
        if (file->role == UNKNOWN)
            file->role = is_written ? OUTPUT : INPUT;
        if (file->role == OUTPUT)
            lw_buffer_cut(entries, size);
        else if (is_another)
            list->changed = lw_intern_object(&list->paths, id);
    }
}

void lw_watchlist_forget(struct lw_watchlist *list)
{
    LW_EACH(file, &list->files) {
        file->role = file->role == OUTPUT ? OUTPUT : UNKNOWN;
        /* Two builds within one tick of the file system's clock can leave the same stamp. */
        file->stamp = (struct lw_file_stamp){0};
    }
}

bool lw_watchlist_differs(struct lw_watchlist *list, struct lw_span name, struct lw_span identity)
{
    struct lw_buffer text = {0};
    lw_buffer_add(&text, name);
    const uint32_t id = find(list, lw_buffer_text(&text), false);
    lw_buffer_free(&text);
    if (id == LW_NO_ID)
        return false;
    bool is_another;
    refresh(list, id, &is_another);
    return !lw_span_equal(lw_buffer_span(&list->files.items[id].identity), identity);
}

void lw_watchlist_free(struct lw_watchlist *list)
{
    LW_EACH(file, &list->files)
        lw_buffer_free(&file->identity);
    lw_array_free(&list->files);
    lw_array_free(&list->current);
    lw_intern_free(&list->paths);
    lw_intern_free(&list->names);
}
