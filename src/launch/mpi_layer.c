#include "launch/mpi_layer.h"

#include "launch/child.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_TRIED_ARGUMENTS = 16
};

/* MPICH and its kin (Intel, Cray, MVAPICH) share version 12. The first match counts. */
static const struct {
    const char *pattern, *family;
} names[] = {{"mpich", "mpich"},         {"libmpich*", "mpich"}, {"libmpi*.so.12", "mpich"},
             {"libmpi_cray*", "mpich"},  {"openmpi", "openmpi"}, {"libmpi.so.[2-9]0", "openmpi"},
             {"libopen-pal*", "openmpi"}};

const char *lw_mpi_family_named(const char *name)
{
    for (size_t i = 0; i < LW_COUNT_OF(names); i++)
        if (fnmatch(names[i].pattern, name, 0) == 0)
            return names[i].family;
    return NULL;
}

const char *lw_mpi_family_of_launcher(void)
{
    if (getenv("OMPI_COMM_WORLD_RANK"))
        return "openmpi";
    return getenv("PMI_RANK") || getenv("PALS_RANKID") ? "mpich" : NULL;
}

/* Asked to list a static program, the loader crashes, and may leave a core file. */
static bool is_dynamic(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    ElfW(Ehdr) file;
    ElfW(Phdr) segment = {0};
    bool is_read = read(fd, &file, sizeof file) == sizeof file &&
                   memcmp(file.e_ident, ELFMAG, SELFMAG) == 0 && file.e_phentsize == sizeof segment;
    for (size_t i = 0; is_read && i < file.e_phnum && segment.p_type != PT_INTERP; i++)
        is_read = pread(fd, &segment, sizeof segment, (off_t)(file.e_phoff + i * sizeof segment)) ==
                  sizeof segment;
    close(fd);
    return is_read && segment.p_type == PT_INTERP;
}

/* As ldd does it: the loader lists the libraries, and runs none of their code. */
static FILE *list_libraries(const char *program, pid_t *pid)
{
    Dl_info loader;
    int ends[2];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    if (!dladdr((void *)getauxval(AT_BASE), &loader) || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    char *arguments[] = {(char *)loader.dli_fname, "--list", (char *)program, NULL};
    const int cause = posix_spawn(pid, loader.dli_fname, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *list = cause == 0 ? fdopen(ends[0], "r") : NULL;
    if (!list)
        close(ends[0]);
    return list;
}

static const char *family_of_program(const char *program)
{
    pid_t pid;
    FILE *list = is_dynamic(program) ? list_libraries(program, &pid) : NULL;
    if (!list)
        return NULL;
    const char *family = NULL;
    for (char line[2 * PATH_MAX], name[256]; fgets(line, sizeof line, list);)
        if (!family && sscanf(line, " %255s", name) == 1)
            family = lw_mpi_family_named(name);
    fclose(list);
    waitpid(pid, NULL, 0);
    return family;
}

const char *lw_mpi_family_of_command(const char *program, char *const *arguments)
{
    const char *family = family_of_program(program);
    for (size_t i = 1; !family && i <= MOST_TRIED_ARGUMENTS && arguments[i]; i++) {
        struct lw_buffer path = {0};
        struct lw_error ignored;
        if (lw_child_find(arguments[i], &path, &ignored) == 0)
            family = family_of_program(path.data);
        lw_buffer_free(&path);
    }
    return family ? family : lw_mpi_family_of_launcher();
}

static bool find_family(const char *family, struct lw_buffer *path)
{
    /* An installation's folder, and the build tree's. */
    static const char *const folders[] = {LW_BIN_TO_LIBRARIES, "../lib"};
    char own[PATH_MAX], file[2 * PATH_MAX], resolved[PATH_MAX];
    char *slash = realpath("/proc/self/exe", own) ? strrchr(own, '/') : NULL;
    for (size_t i = 0; slash && i < LW_COUNT_OF(folders); i++) {
        snprintf(file, sizeof file, "%.*s/%s/liblapwing-mpi-%s.so.0", (int)(slash - own), own,
                 folders[i], family);
        if (realpath(file, resolved)) {
            lw_buffer_add_text(path, resolved);
            return true;
        }
    }
    return false;
}

bool lw_mpi_layer_find(const char *family, struct lw_buffer *path)
{
    return family ? find_family(family, path)
                  : find_family("openmpi", path) || find_family("mpich", path);
}

/* mpi/election.c makes the name. A layer shares only the public headers with us. */
void lw_mpi_layer_clean_up(uint64_t job)
{
    char pattern[96];
    snprintf(pattern, sizeof pattern, "/{dev/shm,tmp}/lapwing-%u-%016" PRIx64 "-*.links", geteuid(),
             job);
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}
