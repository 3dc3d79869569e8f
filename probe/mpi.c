/* Wrappers of MPI's C functions, through its profiling interface. Each MPI needs its own build:
 *
 *     mpicc -O2 -shared -fPIC mpi.c -o libtreering-probe-NAME.so
 *
 * The bytes of a call are those that this rank hands over, or for a receive, asks for. They are
 * worked out after the call, and only if that succeeded, so the probe causes no error of its own.
 */
#include <mpi.h>

#include "hooks.h"

static uint64_t size_of(int count, MPI_Datatype type)
{
    MPI_Count size = 0;
    return count > 0 && PMPI_Type_size_x(type, &size) == MPI_SUCCESS && size > 0
               ? (uint64_t)count * (uint64_t)size
               : 0;
}

static uint64_t sent(const void *buffer, int count, MPI_Datatype type)
{
    return buffer == MPI_IN_PLACE ? 0 : size_of(count, type);
}

/* The ranks that a collective call's arrays have an entry for. */
static int partners(MPI_Comm comm)
{
    int is_inter = 0, count = 0;
    PMPI_Comm_test_inter(comm, &is_inter);
    (is_inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &count);
    return count;
}

static uint64_t sent_to_each(const void *buffer, const int *counts, MPI_Datatype type,
                             MPI_Comm comm)
{
    uint64_t bytes = 0;
    for (int i = buffer == MPI_IN_PLACE ? 0 : partners(comm); i-- > 0;)
        bytes += size_of(counts[i], type);
    return bytes;
}

static int note_rank(void)
{
    int rank = 0, size = 0;
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    treering_probe_set_rank(rank, size);
    return 0;
}

#define WRAP(name, parameters, arguments, bytes)                                                   \
    PROBE_API int MPI_##name parameters                                                            \
    {                                                                                              \
        bool call = treering_probe_enter("MPI_" #name);                                            \
        int result = PMPI_##name arguments;                                                        \
        treering_probe_leave(call, call &&result == MPI_SUCCESS ? (uint64_t)(bytes) : 0);          \
        return result;                                                                             \
    }

/* A blocking call, and its twin that takes a request as well. */
#define BARE(...) __VA_ARGS__
#define WRAP_BOTH(name, immediate, parameters, arguments, bytes)                                   \
    WRAP(name, parameters, arguments, bytes)                                                       \
    WRAP(immediate, (BARE parameters, MPI_Request * request), (BARE arguments, request), bytes)

// clang-format off
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names
#define FROM const void *from, int n, MPI_Datatype type
#define INTO void *to, int m, MPI_Datatype to_type
#define SEND(name, immediate) WRAP_BOTH(name, immediate, (FROM, int rank, int tag, MPI_Comm c), (from, n, type, rank, tag, c), rank == MPI_PROC_NULL ? 0 : size_of(n, type))
#define REDUCE(name, immediate) WRAP_BOTH(name, immediate, (const void *from, INTO, MPI_Op op, MPI_Comm c), (from, to, m, to_type, op, c), size_of(m, to_type))
#define FILE_CALLS(read, write, place, ...) \
    WRAP(File_##read, (MPI_File f, BARE place INTO, MPI_Status *s), (f, __VA_ARGS__ to, m, to_type, s), size_of(m, to_type)) \
    WRAP(File_##write, (MPI_File f, BARE place FROM, MPI_Status *s), (f, __VA_ARGS__ from, n, type, s), size_of(n, type))

WRAP(Init, (int *argc, char ***argv), (argc, argv), note_rank())
WRAP(Init_thread, (int *argc, char ***argv, int wanted, int *given), (argc, argv, wanted, given), note_rank())
WRAP(Finalize, (void), (), 0)

SEND(Send, Isend)
SEND(Ssend, Issend)
SEND(Rsend, Irsend)
SEND(Bsend, Ibsend)
WRAP(Recv, (INTO, int rank, int tag, MPI_Comm c, MPI_Status *s), (to, m, to_type, rank, tag, c, s), rank == MPI_PROC_NULL ? 0 : size_of(m, to_type))
WRAP(Irecv, (INTO, int rank, int tag, MPI_Comm c, MPI_Request *r), (to, m, to_type, rank, tag, c, r), rank == MPI_PROC_NULL ? 0 : size_of(m, to_type))
WRAP(Sendrecv, (FROM, int rank, int tag, INTO, int source, int its_tag, MPI_Comm c, MPI_Status *s), (from, n, type, rank, tag, to, m, to_type, source, its_tag, c, s), rank == MPI_PROC_NULL ? 0 : size_of(n, type))
WRAP(Sendrecv_replace, (INTO, int rank, int tag, int source, int its_tag, MPI_Comm c, MPI_Status *s), (to, m, to_type, rank, tag, source, its_tag, c, s), rank == MPI_PROC_NULL ? 0 : size_of(m, to_type))
WRAP(Probe, (int rank, int tag, MPI_Comm c, MPI_Status *s), (rank, tag, c, s), 0)
WRAP(Iprobe, (int rank, int tag, MPI_Comm c, int *flag, MPI_Status *s), (rank, tag, c, flag, s), 0)
WRAP(Mprobe, (int rank, int tag, MPI_Comm c, MPI_Message *found, MPI_Status *s), (rank, tag, c, found, s), 0)
WRAP(Improbe, (int rank, int tag, MPI_Comm c, int *flag, MPI_Message *found, MPI_Status *s), (rank, tag, c, flag, found, s), 0)
WRAP(Mrecv, (INTO, MPI_Message *found, MPI_Status *s), (to, m, to_type, found, s), size_of(m, to_type))
WRAP(Imrecv, (INTO, MPI_Message *found, MPI_Request *r), (to, m, to_type, found, r), size_of(m, to_type))
WRAP(Start, (MPI_Request *r), (r), 0)
WRAP(Startall, (int n, MPI_Request r[]), (n, r), 0)
WRAP(Wait, (MPI_Request *r, MPI_Status *s), (r, s), 0)
WRAP(Waitall, (int n, MPI_Request r[], MPI_Status s[]), (n, r, s), 0)
WRAP(Waitany, (int n, MPI_Request r[], int *which, MPI_Status *s), (n, r, which, s), 0)
WRAP(Waitsome, (int n, MPI_Request r[], int *done, int which[], MPI_Status s[]), (n, r, done, which, s), 0)
WRAP(Test, (MPI_Request *r, int *flag, MPI_Status *s), (r, flag, s), 0)
WRAP(Testall, (int n, MPI_Request r[], int *flag, MPI_Status s[]), (n, r, flag, s), 0)
WRAP(Testany, (int n, MPI_Request r[], int *which, int *flag, MPI_Status *s), (n, r, which, flag, s), 0)
WRAP(Testsome, (int n, MPI_Request r[], int *done, int which[], MPI_Status s[]), (n, r, done, which, s), 0)

/* Between two groups, a root below 0 marks a rank whose arguments mean nothing. */
WRAP_BOTH(Barrier, Ibarrier, (MPI_Comm c), (c), 0)
WRAP_BOTH(Bcast, Ibcast, (INTO, int root, MPI_Comm c), (to, m, to_type, root, c), root == MPI_PROC_NULL ? 0 : size_of(m, to_type))
WRAP_BOTH(Reduce, Ireduce, (const void *from, INTO, MPI_Op op, int root, MPI_Comm c), (from, to, m, to_type, op, root, c), root < 0 ? 0 : size_of(m, to_type))
REDUCE(Allreduce, Iallreduce)
REDUCE(Scan, Iscan)
REDUCE(Exscan, Iexscan)
REDUCE(Reduce_scatter_block, Ireduce_scatter_block)
WRAP_BOTH(Reduce_scatter, Ireduce_scatter, (const void *from, void *to, const int m[], MPI_Datatype type, MPI_Op op, MPI_Comm c), (from, to, m, type, op, c), 0)
WRAP_BOTH(Gather, Igather, (FROM, INTO, int root, MPI_Comm c), (from, n, type, to, m, to_type, root, c), root < 0 ? 0 : sent(from, n, type))
WRAP_BOTH(Gatherv, Igatherv, (FROM, void *to, const int m[], const int at[], MPI_Datatype to_type, int root, MPI_Comm c), (from, n, type, to, m, at, to_type, root, c), root < 0 ? 0 : sent(from, n, type))
WRAP_BOTH(Scatter, Iscatter, (FROM, INTO, int root, MPI_Comm c), (from, n, type, to, m, to_type, root, c), root < 0 ? 0 : sent(to, m, to_type))
WRAP_BOTH(Scatterv, Iscatterv, (const void *from, const int n[], const int at[], MPI_Datatype type, INTO, int root, MPI_Comm c), (from, n, at, type, to, m, to_type, root, c), root < 0 ? 0 : sent(to, m, to_type))
WRAP_BOTH(Allgather, Iallgather, (FROM, INTO, MPI_Comm c), (from, n, type, to, m, to_type, c), from == MPI_IN_PLACE ? size_of(m, to_type) : size_of(n, type))
WRAP_BOTH(Allgatherv, Iallgatherv, (FROM, void *to, const int m[], const int at[], MPI_Datatype to_type, MPI_Comm c), (from, n, type, to, m, at, to_type, c), sent(from, n, type))
WRAP_BOTH(Alltoall, Ialltoall, (FROM, INTO, MPI_Comm c), (from, n, type, to, m, to_type, c), (from == MPI_IN_PLACE ? size_of(m, to_type) : size_of(n, type)) * (uint64_t)partners(c))
WRAP_BOTH(Alltoallv, Ialltoallv, (const void *from, const int n[], const int at[], MPI_Datatype type, void *to, const int m[], const int to_at[], MPI_Datatype to_type, MPI_Comm c), (from, n, at, type, to, m, to_at, to_type, c), sent_to_each(from, n, type, c))
WRAP_BOTH(Alltoallw, Ialltoallw, (const void *from, const int n[], const int at[], const MPI_Datatype types[], void *to, const int m[], const int to_at[], const MPI_Datatype to_types[], MPI_Comm c), (from, n, at, types, to, m, to_at, to_types, c), 0)
WRAP_BOTH(Neighbor_allgather, Ineighbor_allgather, (FROM, INTO, MPI_Comm c), (from, n, type, to, m, to_type, c), 0)
WRAP_BOTH(Neighbor_allgatherv, Ineighbor_allgatherv, (FROM, void *to, const int m[], const int at[], MPI_Datatype to_type, MPI_Comm c), (from, n, type, to, m, at, to_type, c), 0)
WRAP_BOTH(Neighbor_alltoall, Ineighbor_alltoall, (FROM, INTO, MPI_Comm c), (from, n, type, to, m, to_type, c), 0)
WRAP_BOTH(Neighbor_alltoallv, Ineighbor_alltoallv, (const void *from, const int n[], const int at[], MPI_Datatype type, void *to, const int m[], const int to_at[], MPI_Datatype to_type, MPI_Comm c), (from, n, at, type, to, m, to_at, to_type, c), 0)
WRAP_BOTH(Neighbor_alltoallw, Ineighbor_alltoallw, (const void *from, const int n[], const MPI_Aint at[], const MPI_Datatype types[], void *to, const int m[], const MPI_Aint to_at[], const MPI_Datatype to_types[], MPI_Comm c), (from, n, at, types, to, m, to_at, to_types, c), 0)
WRAP(Comm_dup, (MPI_Comm c, MPI_Comm *made), (c, made), 0)
WRAP(Comm_split, (MPI_Comm c, int colour, int key, MPI_Comm *made), (c, colour, key, made), 0)
WRAP(Comm_split_type, (MPI_Comm c, int kind, int key, MPI_Info info, MPI_Comm *made), (c, kind, key, info, made), 0)
WRAP(Cart_create, (MPI_Comm c, int n, const int sizes[], const int periods[], int reorder, MPI_Comm *made), (c, n, sizes, periods, reorder, made), 0)
WRAP(Comm_create, (MPI_Comm c, MPI_Group group, MPI_Comm *made), (c, group, made), 0)

WRAP(Put, (FROM, int rank, MPI_Aint at, int m, MPI_Datatype to_type, MPI_Win w), (from, n, type, rank, at, m, to_type, w), size_of(n, type))
WRAP(Get, (INTO, int rank, MPI_Aint at, int n, MPI_Datatype type, MPI_Win w), (to, m, to_type, rank, at, n, type, w), size_of(m, to_type))
WRAP(Accumulate, (FROM, int rank, MPI_Aint at, int m, MPI_Datatype to_type, MPI_Op op, MPI_Win w), (from, n, type, rank, at, m, to_type, op, w), size_of(n, type))
WRAP(Get_accumulate, (FROM, INTO, int rank, MPI_Aint at, int its_n, MPI_Datatype its_type, MPI_Op op, MPI_Win w), (from, n, type, to, m, to_type, rank, at, its_n, its_type, op, w), size_of(m, to_type))
WRAP(Fetch_and_op, (const void *from, void *to, MPI_Datatype type, int rank, MPI_Aint at, MPI_Op op, MPI_Win w), (from, to, type, rank, at, op, w), size_of(1, type))
WRAP(Compare_and_swap, (const void *from, const void *like, void *to, MPI_Datatype type, int rank, MPI_Aint at, MPI_Win w), (from, like, to, type, rank, at, w), size_of(1, type))
WRAP(Win_create, (void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm c, MPI_Win *w), (base, size, unit, info, c, w), 0)
WRAP(Win_allocate, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm c, void *base, MPI_Win *w), (size, unit, info, c, base, w), 0)
WRAP(Win_free, (MPI_Win *w), (w), 0)
WRAP(Win_start, (MPI_Group group, int hints, MPI_Win w), (group, hints, w), 0)
WRAP(Win_complete, (MPI_Win w), (w), 0)
WRAP(Win_wait, (MPI_Win w), (w), 0)
WRAP(Win_fence, (int hints, MPI_Win w), (hints, w), 0)
WRAP(Win_lock, (int kind, int rank, int hints, MPI_Win w), (kind, rank, hints, w), 0)
WRAP(Win_unlock, (int rank, MPI_Win w), (rank, w), 0)
WRAP(Win_lock_all, (int hints, MPI_Win w), (hints, w), 0)
WRAP(Win_unlock_all, (MPI_Win w), (w), 0)
WRAP(Win_flush_local, (int rank, MPI_Win w), (rank, w), 0)
WRAP(Win_flush_local_all, (MPI_Win w), (w), 0)
WRAP(Win_flush, (int rank, MPI_Win w), (rank, w), 0)
WRAP(Win_flush_all, (MPI_Win w), (w), 0)

WRAP(File_open, (MPI_Comm c, const char *path, int mode, MPI_Info info, MPI_File *f), (c, path, mode, info, f), 0)
WRAP(File_close, (MPI_File *f), (f), 0)
WRAP(File_set_view, (MPI_File f, MPI_Offset at, MPI_Datatype unit, MPI_Datatype layout, const char *coding, MPI_Info info), (f, at, unit, layout, coding, info), 0)
WRAP(File_sync, (MPI_File f), (f), 0)
FILE_CALLS(read, write, (), )
FILE_CALLS(read_all, write_all, (), )
FILE_CALLS(read_shared, write_shared, (), )
FILE_CALLS(read_ordered, write_ordered, (), )
FILE_CALLS(read_at, write_at, (MPI_Offset at,), at,)
FILE_CALLS(read_at_all, write_at_all, (MPI_Offset at,), at,)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
// clang-format on
