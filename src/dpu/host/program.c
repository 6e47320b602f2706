#include "program.h"

#include "../units.h"
#include "ballast.h"
#include "message.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_PLACINGS = 32,
    LISTED_VARIABLES = 8
};

static dpu_error_t check_limits(struct dpu_program_t *program)
{
    const struct image *image = &program->image;
    const uint32_t tasklets = image->label.tasklets;
    if (tasklets == 0 || tasklets > MOST_TASKLETS)
        return REFUSE(DPU_ERR_TOO_MANY_TASKLETS,
                      "dpu_load: %s is built for %u tasklets; set NR_TASKLETS from 1 to %d",
                      program->name, tasklets, MOST_TASKLETS);
    const uint64_t stack_bytes =
        lw_dpu_settings()->is_strict ? (uint64_t)tasklets * image->label.stack_bytes : 0;
    if (image->wram.size_bytes + stack_bytes > WRAM_BYTES)
        return REFUSE(DPU_ERR_INVALID_WRAM_ACCESS,
                      "dpu_load: the variables%s of %s take %" PRIu64 " bytes, but WRAM has %d",
                      stack_bytes ? " and stacks" : "", program->name,
                      image->wram.size_bytes + stack_bytes, WRAM_BYTES);
    if (image->mram.size_bytes > MRAM_BYTES)
        return REFUSE(DPU_ERR_INVALID_MRAM_ACCESS,
                      "dpu_load: the MRAM variables of %s take %" PRIu64 " bytes, but MRAM has %d",
                      program->name, image->mram.size_bytes, MRAM_BYTES);
    program->heap_bytes = (uint32_t)(WRAM_BYTES - image->wram.size_bytes - stack_bytes) /
                          DMA_UNIT_BYTES * DMA_UNIT_BYTES;
    return DPU_OK;
}

/* Where each variable ends, for the checks of a DMA: see struct area. */
static dpu_error_t find_variable_ends(struct dpu_program_t *program)
{
    const struct image *image = &program->image;
    struct extent *next = program->mram_extents = calloc(image->variable_count + 1, sizeof *next);
    if (!next)
        return REFUSE(DPU_ERR_SYSTEM, "dpu_load: out of memory");
    for (size_t i = 0; i < image->variable_count; i++) {
        const struct variable *variable = &image->variables[i];
        const uint32_t end = (uint32_t)lw_dma_units_in(variable->offset + variable->size_bytes);
        if (variable->is_in_mram) {
            *next++ = (struct extent){variable->name, variable->offset, end * DMA_UNIT_BYTES};
            continue;
        }
        for (uint32_t unit = variable->offset / DMA_UNIT_BYTES; unit < end; unit++)
            if (program->variable_ends[unit] < end)
                program->variable_ends[unit] = (uint16_t)end;
    }
    return DPU_OK;
}

static dpu_error_t examine(struct dpu_program_t *program)
{
    const char *objection = lw_image_read(&program->image, program->file, program->file_bytes);
    if (objection)
        return REFUSE(DPU_ERR_ELF_INVALID_FILE, "dpu_load: %s %s", program->name, objection);
    TRY(check_limits(program));
    TRY(find_variable_ends(program));
    static bool has_told;
    if (program->image.outsider && !__atomic_exchange_n(&has_told, true, __ATOMIC_RELAXED))
        lw_tell("%s: \"%.100s\" is thread-local or in a section of its own, so DPUs share it here; "
                "make it a plain or __mram variable",
                program->name, program->image.outsider);
    return DPU_OK;
}

dpu_error_t lw_program_open(const char *name, uint8_t *file, size_t file_bytes,
                            struct dpu_program_t **opened)
{
    struct dpu_program_t *program = calloc(1, sizeof *program);
    if (!program) {
        free(file);
        return REFUSE(DPU_ERR_SYSTEM, "dpu_load: out of memory");
    }
    program->references = 1;
    program->name = strdup(name);
    program->file = file;
    program->file_bytes = file_bytes;
    const dpu_error_t status =
        program->name ? examine(program) : REFUSE(DPU_ERR_SYSTEM, "dpu_load: out of memory");
    if (status == DPU_OK)
        *opened = program;
    else
        lw_program_release(program);
    return status;
}

/*
 * A copy may land where another thread's has just been. The loader's lock orders the two, but
 * ThreadSanitizer cannot see that lock, so this says the same.
 */
static uint32_t unloads;

static void unload(struct instance *instance)
{
    __atomic_add_fetch(&unloads, 1, __ATOMIC_RELEASE);
    if (instance->handle)
        dlclose(instance->handle);
    if (instance->fd > 0)
        close(instance->fd);
    free(instance->first_wram);
    *instance = (struct instance){0};
}

static bool write_all(int fd, const uint8_t *data, size_t size_bytes)
{
    for (ssize_t written; size_bytes > 0; data += written, size_bytes -= (size_t)written)
        if ((written = write(fd, data, size_bytes)) < 0)
            return false;
    return true;
}

/* The loader knows a file by its name, so the descriptor stays open. A debugger can follow it. */
static dpu_error_t load(const struct dpu_program_t *program, struct instance *instance)
{
    instance->fd = memfd_create("dpu-program", MFD_CLOEXEC);
    if (instance->fd < 0 || !write_all(instance->fd, program->file, program->file_bytes))
        return REFUSE(DPU_ERR_SYSTEM, "dpu_load: cannot copy %s: %s", program->name,
                      strerror(errno));
    char path[64], process[24] = "self";
    if (readlink("/proc/self", process, sizeof process - 1) > 0)
        process[strspn(process, "0123456789")] = '\0';
    snprintf(path, sizeof path, "/proc/%s/fd/%d", process, instance->fd);
    struct link_map *map;
    if (!(instance->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)) ||
        dlinfo(instance->handle, RTLD_DI_LINKMAP, &map) != 0 ||
        !(instance->runtime = dlsym(instance->handle, "lw_dpu_runtime")))
        return REFUSE(DPU_ERR_ELF_INVALID_FILE, "dpu_load: cannot load %s: %s", program->name,
                      dlerror());
    (void)__atomic_load_n(&unloads, __ATOMIC_ACQUIRE);
    uint8_t *base = (uint8_t *)map->l_addr; /* NOLINT(performance-no-int-to-ptr) */
    instance->wram = base + program->image.wram.address;
    instance->mram_variables = base + program->image.mram.address;
    instance->first_wram = malloc(program->image.wram.size_bytes);
    if (!instance->first_wram)
        return REFUSE(DPU_ERR_SYSTEM, "dpu_load: out of memory");
    memcpy(instance->first_wram, instance->wram, program->image.wram.size_bytes);
    return DPU_OK;
}

/* Programs cut MRAM pointers to 32 bits, and a variable's must not then look like the heap's. */
static bool is_well_placed(const struct dpu_program_t *program, const struct instance *instance)
{
    const uint64_t low = (uint32_t)(uintptr_t)instance->mram_variables;
    const uint64_t size_bytes = program->image.mram.size_bytes;
    return size_bytes == 0 || (low >= MRAM_BYTES && low + size_bytes <= UINT32_MAX);
}

/* After a bad place, all free ones like it are taken, so that the next copy lands elsewhere. */
static dpu_error_t place(const struct dpu_program_t *program, struct instance *instance,
                         struct ballast **ballast)
{
    const size_t size_bytes = program->image.mram.size_bytes;
    for (int i = 0; i < MOST_PLACINGS; i++) {
        struct instance loaded = {0};
        const dpu_error_t status = load(program, &loaded);
        if (status == DPU_OK && is_well_placed(program, &loaded)) {
            *instance = loaded;
            return DPU_OK;
        }
        const uintptr_t end = (uintptr_t)loaded.mram_variables + size_bytes + 1;
        unload(&loaded);
        TRY(status);
        lw_ballast_fill(ballast, end - (uint32_t)end - size_bytes, size_bytes + MRAM_BYTES);
    }
    return REFUSE(DPU_ERR_SYSTEM, "dpu_load: no address suits %s", program->name);
}

dpu_error_t lw_program_instantiate(struct dpu_program_t *program, uint32_t worker)
{
    struct instance *instance = &program->instances[worker];
    struct ballast *ballast = NULL;
    const dpu_error_t status = instance->handle ? DPU_OK : place(program, instance, &ballast);
    lw_ballast_drop(ballast);
    return status;
}

void lw_program_retain(struct dpu_program_t *program)
{
    __atomic_add_fetch(&program->references, 1, __ATOMIC_RELAXED);
}

void lw_program_release(struct dpu_program_t *program)
{
    if (!program || __atomic_sub_fetch(&program->references, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    for (size_t i = 0; i < MOST_WORKERS; i++)
        unload(&program->instances[i]);
    free(program->mram_extents);
    free(program->image.variables);
    free(program->file);
    free(program->name);
    free(program);
}

static dpu_error_t refuse_name(const struct dpu_program_t *program, const char *call,
                               const char *name)
{
    char list[MESSAGE_BYTES] = "";
    size_t used = 0, listed = 0;
    for (size_t i = 0; i < program->image.variable_count; i++)
        if (program->image.variables[i].is_for_host && listed++ < LISTED_VARIABLES)
            used += (size_t)snprintf(list + used, sizeof list - used, "%s%.50s", used ? ", " : "",
                                     program->image.variables[i].name);
    return REFUSE(DPU_ERR_UNKNOWN_SYMBOL,
                  "%s: %s has no variable \"%.200s\"; the host can use %s%s", call, program->name,
                  name, list, listed > LISTED_VARIABLES ? " and more" : "");
}

dpu_error_t lw_program_find(const struct dpu_program_t *program, const char *call, const char *name,
                            struct dpu_symbol_t *symbol)
{
    if (!name)
        return REFUSE(DPU_ERR_UNKNOWN_SYMBOL, "%s: the symbol's name is NULL", call);
    if (strcmp(name, DPU_MRAM_HEAP_POINTER_NAME) == 0) {
        const uint32_t start = (uint32_t)program->image.mram.size_bytes;
        *symbol = (struct dpu_symbol_t){MRAM_ADDRESS + start, MRAM_BYTES - start};
        return DPU_OK;
    }
    /* A static variable of another file may have the same name. */
    const struct variable *found = NULL;
    for (size_t i = 0; i < program->image.variable_count && !(found && found->is_for_host); i++)
        if (strcmp(program->image.variables[i].name, name) == 0)
            found = &program->image.variables[i];
    if (!found)
        return refuse_name(program, call, name);
    if (!found->is_for_host && lw_dpu_settings()->is_strict)
        return REFUSE(DPU_ERR_UNKNOWN_SYMBOL,
                      "%s: \"%.200s\" is not declared __host (strict mode refuses this)", call,
                      name);
    *symbol = (struct dpu_symbol_t){found->offset + (found->is_in_mram ? MRAM_ADDRESS : 0),
                                    found->size_bytes};
    return DPU_OK;
}

dpu_error_t dpu_get_symbol(struct dpu_program_t *program, const char *name,
                           struct dpu_symbol_t *symbol)
{
    if (!program)
        return REFUSE(DPU_ERR_NO_PROGRAM_LOADED, "dpu_get_symbol: the program is NULL");
    return lw_program_find(program, __func__, name, symbol);
}
