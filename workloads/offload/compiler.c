#include "compiler.h"

#include "binary.h"
#include "options.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WORD_BYTES = 48
};

static const char *const cure = OFFLOAD_IS_EMULATED
                                    ? "it needs a C compiler, as cc or in LAPWING_DPU_CC"
                                    : "if that is too large, lower --nops, --tasklets or --block";

static char folder[PATH_MAX - WORD_BYTES], source_path[PATH_MAX], program_path[PATH_MAX];

static void remove_files(void)
{
    if (!folder[0])
        return;
    unlink(source_path);
    unlink(program_path);
    rmdir(folder);
    folder[0] = '\0';
}

static void make_folder(void)
{
    const char *top = getenv("TMPDIR");
    top = top && *top ? top : "/tmp";
    snprintf(folder, sizeof folder, "%s/lapwing-dpu-XXXXXX", top);
    if (!mkdtemp(folder))
        workload_refuse("cannot build the DPU's program in %s: %s; set TMPDIR to another folder",
                        top, strerror(errno));
    snprintf(source_path, sizeof source_path, "%s/tasklet.c", folder);
    snprintf(program_path, sizeof program_path, "%s/tasklet", folder);
}

static void write_source(const char *source)
{
    FILE *out = fopen(source_path, "w");
    if (!out || fputs(source, out) < 0 || fclose(out) != 0)
        workload_refuse("cannot write %s: %s; set TMPDIR to another folder", source_path,
                        strerror(errno));
}

/* A relative path is from this program's own folder, so that an installation can be moved. */
static void locate(char path[PATH_MAX], const char *place)
{
    char self[PATH_MAX] = "";
    if (place[0] != '/' && readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        workload_refuse("cannot find the DPU's compiler without /proc: %s", strerror(errno));
    const char *slash = strrchr(self, '/');
    snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - self) : 0, self, place);
}

static void run(char *const *words)
{
    pid_t child;
    int status = 0;
    const int cause = posix_spawn(&child, words[0], NULL, NULL, words, environ);
    if (cause != 0)
        workload_refuse("cannot run %s: %s", words[0], strerror(cause));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status != 0)
        workload_refuse("%s could not build the DPU's program; %s", words[0], cure);
}

static void compile(const struct offload_task *task)
{
    char compiler[PATH_MAX], headers[PATH_MAX], element[WORD_BYTES];
    locate(compiler, OFFLOAD_DPU_COMPILER);
    locate(headers, OFFLOAD_HEADERS);
    snprintf(element, sizeof element, "-DELEMENT=uint%" PRIu32 "_t", 8 * task->element_bytes);
    struct {
        const char *name;
        uint64_t value;
        char word[WORD_BYTES];
    } macros[] = {{.name = "NR_TASKLETS", task->tasklets},
                  {.name = "STACK_SIZE_DEFAULT", COMPILER_STACK_BYTES},
                  {.name = "SHARE_ELEMENTS", task->share_elements},
                  {.name = "BLOCK_BYTES", task->block_bytes},
                  {.name = "TABLE_BYTES", OFFLOAD_TABLE_BYTES},
                  {.name = "WITH_DMA", task->with_dma},
                  {.name = "NOPS", task->nops}};
    enum {
        FIXED = 8,
        MACROS = sizeof macros / sizeof *macros
    };
    char *words[FIXED + MACROS + 1] = {compiler, "-O2", "-I",         headers,
                                       element,  "-o",  program_path, source_path};
    for (size_t i = 0; i < MACROS; i++) {
        snprintf(macros[i].word, WORD_BYTES, "-D%s=%" PRIu64, macros[i].name, macros[i].value);
        words[FIXED + i] = macros[i].word;
    }
    run(words);
}

static struct compiled map_program(void)
{
    struct stat status;
    const int fd = open(program_path, O_RDONLY | O_CLOEXEC);
    uint8_t *image = fd < 0 || fstat(fd, &status) != 0
                         ? MAP_FAILED
                         : mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_POPULATE, fd, 0);
    if (image == MAP_FAILED)
        workload_refuse("cannot read %s: %s", program_path, strerror(errno));
    close(fd);
    const size_t size_bytes = (size_t)status.st_size;
    return (struct compiled){image, size_bytes, binary_section_bytes(image, size_bytes, ".text")};
}

struct compiled compile_for_dpu(const char *source, const struct offload_task *task)
{
    static struct compiled program;
    if (program.image)
        munmap(program.image, program.size_bytes);
    else
        atexit(remove_files);
    make_folder();
    write_source(source);
    compile(task);
    program = map_program();
    /* The program lives on in memory, so a run that is killed leaves nothing behind. */
    remove_files();
    return program;
}
