#include "library.h"

#include <dlfcn.h>
#include <dpu_management.h>
#include <errno.h>
#include <lapwing/upmem.h>
#include <link.h>

static char not_there;

/* Stops at the first host library that is loaded, of any release, and keeps its path. */
static int find_host_library(struct dl_phdr_info *object, size_t size_bytes, void *path)
{
    (void)size_bytes;
    const char *slash = strrchr(object->dlpi_name, '/');
    const char *file = slash ? slash + 1 : object->dlpi_name;
    if (strncmp(file, "libdpu.so", strlen("libdpu.so")) != 0 &&
        strcmp(file, "liblapwing-dpu.so") != 0)
        return false;
    *(const char **)path = object->dlpi_name;
    return true;
}

/* A plug-in, such as a Python module, keeps its libraries out of the search order. */
static void *find_in_plugin(const char *name)
{
    const char *path = NULL;
    dl_iterate_phdr(find_host_library, &path);
    /* Never closed, since the function is kept. */
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return library ? dlsym(library, name) : NULL;
}

void *lw_library_find(const char *name, void **cache)
{
    void *function = __atomic_load_n(cache, __ATOMIC_RELAXED);
    if (!function) {
        const int saved_errno = errno;
        if (!(function = dlsym(RTLD_NEXT, name)) && !(function = find_in_plugin(name))) {
            function = &not_there;
            dlerror();
        }
        __atomic_store_n(cache, function, __ATOMIC_RELAXED);
        errno = saved_errno;
    }
    return function == &not_there ? NULL : function;
}

bool lw_library_is_emulated(void)
{
    return REAL(lw_dpu_get_totals) != NULL;
}

struct lw_dpu_totals lw_library_totals(void)
{
    struct lw_dpu_totals totals = {.size = sizeof totals};
    void (*const get)(struct lw_dpu_totals *) = REAL(lw_dpu_get_totals);
    if (get)
        get(&totals);
    return totals;
}

bool lw_library_has_queues(void)
{
    return !lw_library_is_emulated() && REAL(dpu_callback);
}

bool lw_library_simulates(struct dpu_set_t set)
{
    __typeof__(&dpu_get_rank_id) const id_of = REAL(dpu_get_rank_id);
    return id_of && lw_count_ranks(set) > 0 && lw_upmem_id_is_emulated_(id_of(lw_rank_at(set, 0)));
}

void lw_library_await_emulated(struct dpu_set_t set)
{
    void (*const await)(struct dpu_set_t) = REAL(lw_dpu_await_);
    if (await)
        await(set);
}

struct size lw_size_of(struct dpu_set_t set)
{
    uint32_t dpus, ranks;
    if (CALL(dpu_get_nr_dpus, set, &dpus) != DPU_OK ||
        CALL(dpu_get_nr_ranks, set, &ranks) != DPU_OK)
        return (struct size){0, 0};
    return (struct size){dpus, ranks};
}

uint32_t lw_count_ranks(struct dpu_set_t set)
{
    if (set.kind == DPU_SET_DPU)
        return set.dpu && REAL(dpu_get_rank);
    return set.kind == DPU_SET_RANKS && set.list.ranks ? set.list.nr_ranks : 0;
}

struct dpu_rank_t *lw_rank_at(struct dpu_set_t set, uint32_t index)
{
    if (set.kind != DPU_SET_DPU)
        return set.list.ranks[index];
    __typeof__(&dpu_get_rank) const rank_of = REAL(dpu_get_rank);
    return rank_of ? rank_of(set.dpu) : NULL;
}

struct dpu_set_t lw_set_of_rank(struct dpu_rank_t **rank)
{
    return (struct dpu_set_t){.kind = DPU_SET_RANKS, .list = {1, rank}};
}
