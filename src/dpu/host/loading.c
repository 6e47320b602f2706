/* Putting a program on DPUs. */
#include "callback.h"
#include "message.h"
#include "worker.h"

#include <dpu_program.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_FILE_BYTES = 4 * MRAM_BYTES
};

#define NAMELESS                                                                                   \
    "dpu_load: the vendor's library cannot load %s, which leads to no named file; use "            \
    "dpu_load_from_memory"

void lw_dpu_unload(struct dpu_t *dpu)
{
    if (dpu->mram_variables)
        munmap(dpu->mram_variables, dpu->program->image.mram.size_bytes);
    lw_program_release(dpu->program);
    dpu->mram_variables = NULL;
    dpu->program = NULL;
}

static dpu_error_t map_mram_variables(struct dpu_t *dpu)
{
    const struct image *image = &dpu->program->image;
    if (image->mram.size_bytes == 0)
        return DPU_OK;
    void *pages = mmap(NULL, image->mram.size_bytes, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) {
        lw_dpu_unload(dpu);
        return REFUSE(DPU_ERR_SYSTEM, "dpu_load: no memory for the MRAM variables of DPU %u",
                      dpu->number);
    }
    dpu->mram_variables = pages;
    if (image->mram_value_bytes > 0)
        memcpy(pages, image->mram_values, image->mram_value_bytes);
    return DPU_OK;
}

static dpu_error_t install(struct dpu_t *dpu, struct dpu_program_t *program)
{
    const struct instance *instance = &program->instances[dpu->worker];
    const uint32_t wram_bytes = (uint32_t)program->image.wram.size_bytes;
    const uint32_t mram_bytes = (uint32_t)program->image.mram.size_bytes;
    struct dpu_memory *memory = dpu->memory;
    lw_dpu_unload(dpu);
    lw_program_retain(program);
    dpu->program = program;
    dpu->has_fault = false;
    memcpy(memory->variables, instance->first_wram, wram_bytes);
    memset(memory->heap_ends, 0, dpu->core.heap_used_bytes / DMA_UNIT_BYTES * sizeof(uint16_t));
    dpu->core = (struct core){
        .variables = {instance->wram, wram_bytes, .ends = program->variable_ends},
        .heap = {dpu->heap->guard - program->heap_bytes, program->heap_bytes,
                 .ends = memory->heap_ends},
        .mram_variables = {instance->mram_variables, mram_bytes, .extents = program->mram_extents},
        .mram_heap = {memory->mram + mram_bytes, MRAM_BYTES - mram_bytes, .extents = NULL},
        .log = memory->log,
        .tasklets = program->image.label.tasklets,
        .is_strict = lw_dpu_settings()->is_strict,
        .is_shuffled = lw_dpu_settings()->is_shuffled};
    return map_mram_variables(dpu);
}

static dpu_error_t install_on_all(struct dpu_set_t set, struct dpu_program_t *program)
{
    TRY(lw_callbacks_finish(set));
    EACH_DPU(dpu, set)
        TRY(lw_program_instantiate(program, dpu->worker));
    lw_workers_wait(set);
    EACH_DPU(dpu, set)
        TRY(install(dpu, program));
    return DPU_OK;
}

/* Takes `file` over. */
static dpu_error_t load(struct dpu_set_t set, const char *name, uint8_t *file, size_t file_bytes,
                        struct dpu_program_t **loaded)
{
    struct dpu_program_t *program;
    TRY(lw_program_open(name, file, file_bytes, &program));
    const dpu_error_t status = install_on_all(set, program);
    if (status == DPU_OK && loaded)
        *loaded = program;
    lw_program_release(program);
    return status;
}

static dpu_error_t read_file(int fd, const char *path, uint8_t **file, size_t *file_bytes)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE_BYTES)
        return REFUSE(DPU_ERR_ELF_INVALID_FILE,
                      "dpu_load: %s is no DPU program: it is not a plain file, or far too large",
                      path);
    const size_t size_bytes = (size_t)status.st_size;
    if (!(*file = malloc(size_bytes + 1)))
        return REFUSE(DPU_ERR_SYSTEM, "dpu_load: out of memory");
    ssize_t count;
    for (*file_bytes = 0; (count = read(fd, *file + *file_bytes, size_bytes - *file_bytes)) > 0;)
        *file_bytes += (size_t)count;
    return DPU_OK;
}

/* The vendor's library follows the links to the file's own name, and opens that. */
static dpu_error_t check_name(const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return DPU_OK;
    if (lw_dpu_settings()->is_strict)
        return REFUSE(DPU_ERR_SYSTEM, NAMELESS " (strict mode refuses this)", path);
    static bool is_told;
    if (!__atomic_exchange_n(&is_told, true, __ATOMIC_RELAXED))
        lw_tell("warning: " NAMELESS, path);
    return DPU_OK;
}

dpu_error_t dpu_load(struct dpu_set_t set, const char *path, struct dpu_program_t **program)
{
    TRY(lw_set_check(set, __func__));
    if (!path)
        return REFUSE(DPU_ERR_ELF_NO_SUCH_FILE, "dpu_load: the path is NULL");
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return REFUSE(DPU_ERR_ELF_NO_SUCH_FILE, "dpu_load: cannot open %s: %s", path,
                      strerror(errno));
    uint8_t *file;
    size_t file_bytes;
    dpu_error_t status = check_name(path);
    if (status == DPU_OK)
        status = read_file(fd, path, &file, &file_bytes);
    close(fd);
    return status == DPU_OK ? load(set, path, file, file_bytes, program) : status;
}

static dpu_error_t load_copy(struct dpu_set_t set, const char *name, const uint8_t *buffer,
                             size_t size_bytes, struct dpu_program_t **program)
{
    TRY(lw_set_check(set, "dpu_load"));
    if (!buffer || size_bytes == 0 || size_bytes > LARGEST_FILE_BYTES)
        return REFUSE(DPU_ERR_ELF_INVALID_FILE, "dpu_load: %s is empty, or far too large", name);
    uint8_t *file = malloc(size_bytes);
    if (!file)
        return REFUSE(DPU_ERR_SYSTEM, "dpu_load: out of memory");
    return load(set, name, memcpy(file, buffer, size_bytes), size_bytes, program);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): as the SDK has it */
dpu_error_t dpu_load_from_memory(struct dpu_set_t set, uint8_t *buffer, size_t size_bytes,
                                 struct dpu_program_t **program)
{
    return load_copy(set, "the buffer", buffer, size_bytes, program);
}

dpu_error_t dpu_load_from_incbin(struct dpu_set_t set, struct dpu_incbin_t *incbin,
                                 struct dpu_program_t **program)
{
    return load_copy(set, incbin->path ? incbin->path : "the buffer", incbin->buffer, incbin->size,
                     program);
}

struct dpu_program_t *dpu_get_program(struct dpu_t *dpu)
{
    return dpu ? dpu->program : NULL;
}
