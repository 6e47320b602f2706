/*
 * The program's MPI library. The layer is not linked with one: it is preloaded into shells and
 * interpreters too, and must not bring a second MPI into a program that has another.
 */
#ifndef LW_MPI_LIBRARY_H
#define LW_MPI_LIBRARY_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef OPEN_MPI
#define LW_MPI_CONVERTERS(X) X(Comm_f2c) X(Type_f2c) X(Win_f2c) X(Request_f2c)
#define LW_MPI_F2C(kind, handle) lw_mpi.kind##_f2c(handle)
#else
#define LW_MPI_CONVERTERS(X)
#define LW_MPI_F2C(kind, handle) (handle)
#endif

/* All that the layer calls for itself. Each is local: none sends a message or waits for a rank. */
/* clang-format off */
#define LW_MPI_OWN_CALLS(X)                                                                        \
    X(Get_library_version) X(Type_size_x) X(Get_elements_x) X(Status_f2c)                          \
    X(Comm_rank) X(Comm_size) X(Comm_test_inter) X(Comm_remote_size)                               \
    X(Comm_group) X(Comm_remote_group) X(Comm_create_keyval) X(Comm_get_attr) X(Comm_set_attr)     \
    X(Win_get_group) X(Win_create_keyval) X(Win_get_attr) X(Win_set_attr)                          \
    X(Group_size) X(Group_translate_ranks) X(Group_free)                                           \
    X(Topo_test) X(Cartdim_get) X(Cart_shift)                                                      \
    X(Graph_neighbors_count) X(Dist_graph_neighbors_count)                                         \
    LW_MPI_CONVERTERS(X)
/* clang-format on */

struct lw_mpi_library {
    bool fits; /* it is of the family that the layer was built for; else nothing below is set */
    MPI_Comm world;
    MPI_Datatype byte, no_type;
    void *const *ignored_statuses[2]; /* where the addresses of Fortran's are kept, or NULL */
#define LW_MPI_MEMBER(name) __typeof__(PMPI_##name) *(name);
    LW_MPI_OWN_CALLS(LW_MPI_MEMBER)
#undef LW_MPI_MEMBER
};

/* Filled by the first lw_mpi_find. */
extern __attribute__((visibility("hidden"))) struct lw_mpi_library lw_mpi;

/* What the program would call without the layer. Never NULL. Keeps errno. */
void *lw_mpi_find(const char *symbol);

static inline void *lw_mpi_pointer(uintptr_t word)
{
    return (void *)word; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
