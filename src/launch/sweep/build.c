#include "launch/sweep/build.h"

#include "base/clock.h"
#include "base/file.h"
#include "launch/sweep/step.h"
#include "launch/sweep/template.h"
#include "record/chunk.h"

#include <poll.h>
#include <time.h>

enum {
    LONGEST_FILE_TICK_MS = 20,
    LARGEST_COMPARED_BYTES = 16 << 20
};

enum origin {
    ARGUMENT,
    IN_A_LINE, /* as after sh -c: an absolute path is mostly a tool, and cd hides the program */
    WATCHED
};

struct checksum {
    bool is_known;
    uint32_t value;
};

struct named_file {
    struct lw_buffer path;
    struct lw_file_stamp stamp; /* before the build, and then after it */
    struct checksum content;    /* before the build, if it is at stake */
    bool is_at_stake;           /* another build uses it, and builds have not yet overlapped */
    bool may_be_program;
    bool is_own;      /* it has all of the build's parameters in its name */
    bool is_in_build; /* the build names it too */
    bool is_written;
};

struct named_files {
    struct named_file *items;
    size_t count, capacity;
};

/* With one build in the sweep, the others are those of earlier sweeps, and any value may differ. */
static bool tells_builds_apart(const struct lw_plan *plan, uint64_t used)
{
    uint64_t named = 0;
    struct lw_error error;
    if (plan->build_mask != 0)
        return !(plan->build_mask & ~used);
    lw_template_check(plan->build, &plan->space, &named, &error);
    return named == 0 || (named & used);
}

/* Of every byte: a linker's build id stays the same when a build patches or extends a program. */
static struct checksum checksum_of(const char *path, struct lw_file_stamp stamp)
{
    struct checksum sum = {0};
    struct lw_buffer content = {0};
    if (stamp.inode != 0 && stamp.size_bytes <= LARGEST_COMPARED_BYTES &&
        lw_file_read(path, LARGEST_COMPARED_BYTES, &content))
        sum = (struct checksum){true, lw_crc32c(lw_buffer_span(&content))};
    lw_buffer_free(&content);
    return sum;
}

static void add_file(struct named_files *files, const struct lw_plan *plan, uint32_t point,
                     const char *template, enum origin origin)
{
    uint64_t used = 0;
    struct lw_error error;
    if (!lw_template_check(template, &plan->space, &used, &error))
        return;
    struct named_file file = {
        .may_be_program = origin == ARGUMENT || (origin == IN_A_LINE && template[0] != '/'),
        .is_own = origin != WATCHED && tells_builds_apart(plan, used),
        .is_in_build = strncmp(template, "./", 2) == 0 && strstr(plan->build, template + 2)};
    lw_template_add(&file.path, template, &plan->space, point);
    file.stamp = lw_file_stamp(lw_buffer_text(&file.path));
    (void)lw_array_push(files, file);
}

/* An argument may be a path with spaces, or a whole command line, as after sh -c. */
static void list_files(struct named_files *files, const struct lw_plan *plan, uint32_t point)
{
    struct lw_buffer word = {0};
    for (char *const *argument = plan->words; *argument; argument++) {
        if (strpbrk(*argument, LW_WORD_BREAKS))
            add_file(files, plan, point, *argument, ARGUMENT);
        for (const char *text = *argument; *text; text += LW_MAX(word.size, 1)) {
            lw_buffer_clear(&word);
            lw_buffer_add(&word, (struct lw_span){text, strcspn(text, LW_WORD_BREAKS)});
            if (word.size > 0)
                add_file(files, plan, point, word.data,
                         word.size < strlen(*argument) ? IN_A_LINE : ARGUMENT);
        }
    }
    LW_EACH(path, &plan->watched)
        add_file(files, plan, point, *path, WATCHED);
    lw_buffer_free(&word);
}

/* Files are stamped by a clock that moves in ticks, and a second write in one tick may not show. */
static void await_file_clock(const struct named_files *files)
{
    uint64_t newest_ns = 0;
    LW_EACH(file, files)
        newest_ns = LW_MAX(newest_ns, file->stamp.changed_ns);
    for (int waited_ms = 0; waited_ms < LONGEST_FILE_TICK_MS; waited_ms++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME_COARSE, &now);
        if ((uint64_t)now.tv_sec * LW_NS_PER_SECOND + (uint64_t)now.tv_nsec > newest_ns)
            return;
        poll(NULL, 0, 1);
    }
}

/* Gives whether another build's launches use the file too. */
static bool note_user(struct lw_builds *builds, const struct named_file *file, uint32_t build)
{
    const uint32_t id = lw_intern(&builds->paths, lw_buffer_span(&file->path));
    if (id == builds->users.count)
        (void)lw_array_push(&builds->users, build);
    else if (builds->users.items[id] != build)
        builds->users.items[id] = LW_NO_ID;
    return builds->users.items[id] == LW_NO_ID;
}

static void note_contents(struct lw_builds *builds, struct named_files *files, uint32_t build)
{
    LW_EACH(file, files) {
        file->is_at_stake = note_user(builds, file, build) && !builds->overlap;
        if (file->is_at_stake)
            file->content = checksum_of(lw_buffer_text(&file->path), file->stamp);
    }
}

/* A chmod, or the same content written again, takes nothing from another build. */
static bool has_changed(const struct named_file *file, struct lw_file_stamp now)
{
    if (!file->content.is_known || now.size_bytes != file->stamp.size_bytes)
        return true;
    const struct checksum content = checksum_of(lw_buffer_text(&file->path), now);
    return !content.is_known || content.value != file->content.value;
}

static void note_writes(struct lw_sweep *sweep, struct named_files *files)
{
    struct lw_builds *builds = &sweep->builds;
    const bool did_overlap = builds->overlap;
    LW_EACH(file, files) {
        const struct lw_file_stamp stamp = lw_file_stamp(lw_buffer_text(&file->path));
        file->is_written = memcmp(&stamp, &file->stamp, sizeof stamp) != 0;
        builds->overlap |= file->is_at_stake && file->is_written && has_changed(file, stamp);
        file->stamp = stamp;
    }
    for (uint32_t i = 0; builds->overlap != did_overlap && i < sweep->plan->space.points; i++)
        if (builds->states[i] == LW_BUILD_KEPT)
            builds->states[i] = LW_BUILD_NEEDED;
}

/* A build that names its program has made it, even if make found nothing to do this time. */
static bool has_made_its_own(const struct named_files *files)
{
    LW_EACH(file, files)
        if (file->is_own && file->stamp.is_executable && (file->is_written || file->is_in_build))
            return true;
    return false;
}

/* A program that the command names by path and shares with other builds, if none was written. */
static const char *find_idle_program(const struct named_files *files, bool overlap)
{
    const char *program = NULL;
    LW_EACH(file, files) {
        if (file->is_written || (file->is_own && file->stamp.is_executable && !overlap))
            return NULL;
        if (!program && file->may_be_program && file->stamp.is_executable &&
            strchr(file->path.data, '/'))
            program = file->path.data;
    }
    return program;
}

/* Before a sweep's first build, the program in place is known only from the study. */
static bool follows_another(const struct lw_builds *builds, const struct lw_job *job)
{
    if (builds->last != LW_NO_ID)
        return true;
    for (uint32_t id = 0; id < lw_intern_count(&builds->recipes); id++)
        if (lw_job_shares_build(job, lw_intern_key(&builds->recipes, id)))
            return false;
    return lw_intern_count(&builds->recipes) > 0;
}

/* make does nothing when only its variables differ, and every value then measures one program. */
static void check_idleness(struct lw_sweep *sweep, const struct lw_job *job,
                           const struct named_files *files)
{
    struct lw_builds *builds = &sweep->builds;
    const char *program = find_idle_program(files, builds->overlap);
    if (!program || builds->has_idle_one || !follows_another(builds, job))
        return;
    builds->has_idle_one = true;
    lw_progress_hide(&sweep->progress);
    sweep->say("warning: the build at %s did not write %s, so the program of other values may be "
               "measured; force the build, as with make -B, and add --redo, or name what it does "
               "write with --watch",
               lw_buffer_text(&job->label), program);
}

bool lw_build_ensure(struct lw_sweep *sweep, const struct lw_job *job)
{
    const struct lw_plan *plan = sweep->plan;
    struct lw_builds *builds = &sweep->builds;
    if (!plan->build || plan->skips_build)
        return true;
    const uint32_t build = lw_plan_build_of(plan, job->point);
    uint8_t *state = &builds->states[build];
    if (*state != LW_BUILD_NEEDED || builds->last == build)
        return *state != LW_BUILD_FAILED;
    struct named_files files = {0};
    list_files(&files, plan, job->point);
    note_contents(builds, &files, build);
    await_file_clock(&files);
    const bool is_built = lw_step_run(sweep, job, "the build", &job->build, 0, NULL);
    note_writes(sweep, &files);
    if (!is_built)
        *state = LW_BUILD_FAILED;
    else if (plan->build_mask == 0 || (!builds->overlap && has_made_its_own(&files)))
        *state = LW_BUILD_KEPT;
    if (is_built)
        check_idleness(sweep, job, &files);
    builds->last = build;
    lw_watchlist_forget(&sweep->watchlist);
    LW_EACH(file, &files)
        lw_buffer_free(&file->path);
    lw_array_free(&files);
    return is_built;
}

void lw_builds_free(struct lw_builds *builds)
{
    free(builds->states);
    lw_intern_free(&builds->paths);
    lw_intern_free(&builds->recipes);
    lw_array_free(&builds->users);
}
