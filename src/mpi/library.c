#include "library.h"

#include "message.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define OPEN_MPI_SYMBOL "ompi_mpi_comm_world"

struct lw_mpi_library lw_mpi;
static void *handle; /* of the library that has PMPI_Init */
static const char *path = "";

/* The program's own copy of a variable comes first. */
static void *find_symbol(const char *name)
{
    void *found = dlsym(RTLD_DEFAULT, name);
    return found || !handle ? found : dlsym(handle, name);
}

struct search {
    size_t to_skip;
    char name[PATH_MAX];
};

static int visit_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    if (!strstr(object->dlpi_name, "libmpi") || search->to_skip-- > 0)
        return 0;
    snprintf(search->name, sizeof search->name, "%s", object->dlpi_name);
    return 1;
}

/* An interpreter loads its MPI as part of a module, out of the global scope. */
static void *find_in_modules(const char *symbol)
{
    struct search search;
    void *found = NULL;
    for (size_t i = 0; !found && (search.to_skip = i, dl_iterate_phdr(visit_object, &search));
         i++) {
        void *object = dlopen(search.name, RTLD_LAZY | RTLD_NOLOAD);
        found = object ? dlsym(object, symbol) : NULL;
    }
    return found;
}

/* A linker that keeps only what is needed drops a library once the layer has all its symbols. */
static void *load_and_find(const char *file, const char *symbol)
{
    void *object = dlopen(file, RTLD_LAZY | RTLD_GLOBAL);
    return object ? dlsym(object, symbol) : NULL;
}

static bool locate(void)
{
    void *init = dlsym(RTLD_DEFAULT, "PMPI_Init");
    init = init ? init : find_in_modules("PMPI_Init");
    init = init ? init : load_and_find(strrchr(LW_MPI_LIBRARY, '/') + 1, "PMPI_Init");
    init = init ? init : load_and_find(LW_MPI_LIBRARY, "PMPI_Init");
    Dl_info place;
    if (!init || !dladdr(init, &place))
        return false;
    path = place.dli_fname;
    handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    return true;
}

/* Its handles are those of neither family. The question may precede MPI_Init. */
static bool has_standard_abi(void)
{
    int (*const ask)(int *major, int *minor) =
        (int (*)(int *, int *))find_symbol("PMPI_Abi_get_version");
    int major = 0, minor = 0;
    return ask && ask(&major, &minor) == MPI_SUCCESS && major > 0;
}

static bool is_of_our_family(void)
{
    if (has_standard_abi()) {
        lw_mpi_warn("mpi-mismatch",
                    "the program uses the standard ABI of MPI 5, through %s, so its MPI calls are "
                    "not measured; build it with the MPI's own mpicc",
                    path);
        return false;
    }
    const bool is_open_mpi = find_symbol(OPEN_MPI_SYMBOL) != NULL;
#ifdef OPEN_MPI
    const char *ours = "Open MPI", *other = "mpich";
    const bool fits = is_open_mpi;
#else
    const char *ours = "MPICH", *other = "openmpi";
    const bool fits = !is_open_mpi;
#endif
    if (!fits)
        lw_mpi_warn("mpi-mismatch",
                    "the MPI layer was built for %s, but the program uses %s, so its MPI calls are "
                    "not measured; use liblapwing-mpi-%s, or let `lapwing run --mpi` choose",
                    ours, path, other);
    return fits;
}

static bool find_own_calls(void)
{
    const char *missing = NULL;
#define FIND(name)                                                                                 \
    lw_mpi.name = (__typeof__(lw_mpi.name))find_symbol("PMPI_" #name);                             \
    missing = lw_mpi.name ? missing : "PMPI_" #name;
    LW_MPI_OWN_CALLS(FIND)
#undef FIND
    if (missing)
        lw_mpi_warn("mpi-mismatch",
                    "%s lacks %s, so MPI calls are not measured; the layer needs MPI 3.0 or later",
                    path, missing);
    return !missing;
}

static void open_library(void)
{
    if (!locate() || !is_of_our_family() || !find_own_calls())
        return;
#ifdef OPEN_MPI
    lw_mpi.world = find_symbol(OPEN_MPI_SYMBOL);
    lw_mpi.byte = find_symbol("ompi_mpi_byte");
    lw_mpi.no_type = find_symbol("ompi_mpi_datatype_null");
#else
    lw_mpi.world = MPI_COMM_WORLD;
    lw_mpi.byte = MPI_BYTE;
    lw_mpi.no_type = MPI_DATATYPE_NULL;
#endif
    lw_mpi.ignored_statuses[0] = find_symbol("MPI_F_STATUS_IGNORE");
    lw_mpi.ignored_statuses[1] = find_symbol("MPI_F08_STATUS_IGNORE");
    lw_mpi.fits = true;
}

/* Fortran's libraries lie beside C's, with its version: libmpi_mpifh.so.40, libmpichfort.so.12. */
static void *find_beside(const char *symbol)
{
    static const char *const insertions[] = {"_mpifh", "_usempif08", "fort"};
    const char *slash = strrchr(path, '/'), *ending = strstr(slash ? slash : path, ".so");
    void *found = NULL;
    for (size_t i = 0; ending && !found && i < sizeof insertions / sizeof *insertions; i++) {
        char file[PATH_MAX];
        snprintf(file, sizeof file, "%.*s%s%s", (int)(ending - path), path, insertions[i], ending);
        found = load_and_find(file, symbol);
    }
    return found;
}

static int fail(void)
{
    return MPI_ERR_INTERN;
}

void *lw_mpi_find(const char *symbol)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const int saved_errno = errno;
    pthread_once(&once, open_library);
    /* The next, and not PMPI's, so that another tool behind this one still sees the call. */
    void *found = dlsym(RTLD_NEXT, symbol);
    found = found || !handle ? found : dlsym(handle, symbol);
    found = found ? found : find_in_modules(symbol);
    found = found ? found : find_beside(symbol);
    if (!found)
        lw_mpi_say("no MPI library has %s, so the call fails; link the program with mpicc or "
                   "mpifort, and with -Wl,--no-as-needed",
                   symbol);
    dlerror(); /* the program must not find our failed searches there */
    errno = saved_errno;
    return found ? found : (void *)fail;
}
