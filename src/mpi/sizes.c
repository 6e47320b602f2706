#include "sizes.h"

#include "arguments.h"
#include "peers.h"

#include <lapwing/layer.h>

_Static_assert(sizeof(MPI_Status) <= sizeof((struct lw_mpi_call *)0)->status, "room for a status");

/* With no items, a call accepts a type that MPI_Type_size would abort on. */
static uint64_t bytes_of(int64_t count, MPI_Datatype type)
{
    MPI_Count size = 0;
    if (count <= 0 || !type || type == lw_mpi.no_type ||
        lw_mpi.Type_size_x(type, &size) != MPI_SUCCESS || size < 0)
        return 0;
    return (uint64_t)count * (uint64_t)size;
}

static bool has_no_peer(const struct lw_mpi_call *call)
{
    return call->at->peer && lw_mpi_int(call, call->at->peer) == MPI_PROC_NULL;
}

uint64_t lw_mpi_buffer_bytes(const struct lw_mpi_call *call)
{
    if (has_no_peer(call))
        return 0;
    return bytes_of(lw_mpi_count(call, call->at->count), lw_mpi_type(call, call->at->type));
}

static void count_buffer(const struct lw_mpi_call *call)
{
    if (call->is_counted)
        lw_layer_call_bytes(lw_mpi_buffer_bytes(call));
}

static void count_sent(const struct lw_mpi_call *call)
{
    if (!call->is_counted)
        return;
    const uint64_t bytes = lw_mpi_buffer_bytes(call);
    lw_layer_call_bytes(bytes);
    lw_mpi_peers_add(lw_mpi_peer_of(call), bytes);
}

static bool ignores_status(const struct lw_mpi_call *call)
{
    const void *status = lw_mpi_address(call, call->at->status);
    if (call->binding == LW_MPI_C)
        return status == MPI_STATUS_IGNORE; /* NOLINT(performance-no-int-to-ptr) */
    for (size_t i = 0; i < 2; i++)
        if (lw_mpi.ignored_statuses[i] && *lw_mpi.ignored_statuses[i] == status)
            return true;
    return false;
}

static void provide_status(struct lw_mpi_call *call)
{
    if (ignores_status(call))
        call->words[call->at->status - 1] = (lw_word)call->status;
}

static void count_received(const struct lw_mpi_call *call)
{
    if (!call->is_counted)
        return;
    MPI_Status converted, *status = lw_mpi_address(call, call->at->status);
    if (call->binding != LW_MPI_C) {
        lw_mpi.Status_f2c(lw_mpi_address(call, call->at->status), &converted);
        status = &converted;
    }
    MPI_Count bytes = 0;
    if (lw_mpi.Get_elements_x(status, lw_mpi.byte, &bytes) == MPI_SUCCESS && bytes >= 0)
        lw_layer_call_bytes((uint64_t)bytes);
}

static bool is_inter(MPI_Comm comm)
{
    int flag = 0;
    lw_mpi.Comm_test_inter(comm, &flag);
    return flag;
}

/* What this rank gives to a gather, or gets from a scatter. */
static uint64_t own_part_bytes(const struct lw_mpi_call *call)
{
    const struct lw_mpi_positions *at = call->at;
    MPI_Comm comm = lw_mpi_comm(call);
    int rank = 0;
    lw_mpi.Comm_rank(comm, &rank);
    const int root = at->peer ? lw_mpi_int(call, at->peer) : rank;
    if (root == MPI_ROOT)
        return 0;
    if (at->count && (root != rank || is_inter(comm)))
        return lw_mpi_buffer_bytes(call);
    return bytes_of(at->counts ? lw_mpi_count_item(call, at->counts, rank)
                               : lw_mpi_count(call, at->root_count),
                    lw_mpi_type(call, at->root_type));
}

static void count_own_part(const struct lw_mpi_call *call)
{
    if (call->is_counted)
        lw_layer_call_bytes(own_part_bytes(call));
}

/* By the receiving arguments, since the sending ones mean nothing with MPI_IN_PLACE. */
static uint64_t bytes_from(const struct lw_mpi_call *call, int first, int end)
{
    const struct lw_mpi_positions *at = call->at;
    if (!at->counts)
        return lw_mpi_buffer_bytes(call) * (uint64_t)(end - first);
    uint64_t bytes = 0;
    int64_t items = 0;
    for (int i = first; i < end; i++) {
        const int64_t count = lw_mpi_count_item(call, at->counts, i);
        if (at->types && count > 0)
            bytes += bytes_of(count, lw_mpi_type_item(call, i));
        items += count;
    }
    return at->types ? bytes : bytes_of(items, lw_mpi_type(call, at->type));
}

static void count_from_all(const struct lw_mpi_call *call)
{
    if (!call->is_counted)
        return;
    MPI_Comm comm = lw_mpi_comm(call);
    int size = 0;
    (is_inter(comm) ? lw_mpi.Comm_remote_size : lw_mpi.Comm_size)(comm, &size);
    lw_layer_call_bytes(bytes_from(call, 0, size));
}

/* Each dimension has two sources. Nothing comes from beyond an edge that does not wrap round. */
static uint64_t bytes_from_grid(const struct lw_mpi_call *call, MPI_Comm comm)
{
    uint64_t bytes = 0;
    int dimensions = 0;
    lw_mpi.Cartdim_get(comm, &dimensions);
    for (int i = 0; i < dimensions; i++) {
        int below = MPI_PROC_NULL, above = MPI_PROC_NULL;
        lw_mpi.Cart_shift(comm, i, 1, &below, &above);
        bytes += bytes_from(call, 2 * i + (below == MPI_PROC_NULL),
                            2 * i + 2 - (above == MPI_PROC_NULL));
    }
    return bytes;
}

static void count_from_neighbours(const struct lw_mpi_call *call)
{
    if (!call->is_counted)
        return;
    MPI_Comm comm = lw_mpi_comm(call);
    int topology = MPI_UNDEFINED, count = 0, rank = 0, unused[2];
    lw_mpi.Topo_test(comm, &topology);
    if (topology == MPI_GRAPH && lw_mpi.Comm_rank(comm, &rank) == MPI_SUCCESS)
        lw_mpi.Graph_neighbors_count(comm, rank, &count);
    if (topology == MPI_DIST_GRAPH)
        lw_mpi.Dist_graph_neighbors_count(comm, &count, &unused[0], &unused[1]);
    lw_layer_call_bytes(topology == MPI_CART ? bytes_from_grid(call, comm)
                                             : bytes_from(call, 0, count));
}

const struct lw_mpi_rule lw_mpi_rule_buffer = {.after = count_buffer};
const struct lw_mpi_rule lw_mpi_rule_sent = {.after = count_sent};
const struct lw_mpi_rule lw_mpi_rule_received = {.before = provide_status, .after = count_received};
const struct lw_mpi_rule lw_mpi_rule_own_part = {.after = count_own_part};
const struct lw_mpi_rule lw_mpi_rule_from_all = {.after = count_from_all};
const struct lw_mpi_rule lw_mpi_rule_from_neighbours = {.after = count_from_neighbours};
