#include "calls.h"

#include <mpi.h>
#include <stddef.h>

static int out[64], in[64], rank, other;

/* The ranks of `reversed` are not those of the world. */
static void point_to_point(MPI_Comm reversed)
{
    MPI_Datatype triple;
    MPI_Type_contiguous(3, MPI_INT, &triple);
    MPI_Type_commit(&triple);
    MPI_Request requests[2];
    out[0] = 40 + rank;
    MPI_Irecv(in, 2, triple, rank, 0, reversed, &requests[0]);
    MPI_Isend(out, 2, triple, rank, 0, reversed, &requests[1]);
    MPI_Status statuses[2];
    MPI_Waitall(2, requests, statuses);
    MPI_Type_free(&triple);
    if (in[0] != 40 + other)
        MPI_Abort(MPI_COMM_WORLD, 1);

    MPI_Sendrecv(out, 5, MPI_INT, other, 0, in, 64, MPI_INT, other, 0, MPI_COMM_WORLD, statuses);
    MPI_Ssend(out, 50, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);

    MPI_Send_init(out, 7, MPI_INT, other, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Recv_init(in, 7, MPI_INT, other, 1, MPI_COMM_WORLD, &requests[1]);
    for (int i = 0; i < 3; i++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, statuses); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* Where a buffer is MPI_IN_PLACE, its count and type are junk. */
static void collectives(void)
{
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    const int counts[] = {2, 6}, even[] = {4, 4}, starts[] = {0, 8};
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Datatype none = MPI_DATATYPE_NULL;
    MPI_Bcast(out, 9, MPI_INT, 0, world);
    MPI_Gather(rank ? out : MPI_IN_PLACE, rank ? 3 : -1, rank ? MPI_INT : none, in, rank ? -1 : 3,
               rank ? none : MPI_INT, 0, world);
    MPI_Scatterv(out, rank ? NULL : counts, starts, MPI_INT, rank ? in : MPI_IN_PLACE,
                 rank ? 6 : -1, rank ? MPI_INT : none, 0, world);
    MPI_Allgatherv(MPI_IN_PLACE, -1, none, in, counts, starts, MPI_INT, world);
    MPI_Alltoall(out, 5, MPI_INT, in, 5, MPI_INT, world);
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, none, in, even, starts, MPI_INT, world);
    /* NOLINTEND(performance-no-int-to-ptr) */
    MPI_Comm ring;
    MPI_Cart_create(world, 1, (const int[]){2}, (const int[]){1}, 0, &ring);
    MPI_Neighbor_alltoall(out, 3, MPI_INT, in, 3, MPI_INT, ring);
    MPI_Comm_free(&ring);
    /* Each end of a line has one neighbour, and room for 7 items from the one that it lacks. */
    MPI_Comm line;
    MPI_Cart_create(world, 1, (const int[]){2}, (const int[]){0}, 0, &line);
    const int sides[] = {rank ? 2 : 7, rank ? 7 : 2};
    MPI_Neighbor_alltoallv(out, sides, starts, MPI_INT, in, sides, starts, MPI_INT, line);
    MPI_Comm_free(&line);
}

static void windows_and_files(MPI_Comm reversed)
{
    MPI_Win window;
    int *memory;
    MPI_Win_allocate(sizeof in, sizeof *in, MPI_INFO_NULL, reversed, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, 11, MPI_INT, rank, 0, 11, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);

    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, (MPI_Offset)rank * 52, out, 13, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

void make_calls(void)
{
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    other = 1 - rank;
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, other, &reversed);
    point_to_point(reversed);
    collectives();
    windows_and_files(reversed);
    MPI_Comm_free(&reversed);
#if MPI_VERSION >= 4
    MPI_Bcast_c(out, 10, MPI_INT, 0, MPI_COMM_WORLD);
#endif
}
