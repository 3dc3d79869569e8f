#include "modules/mpi/bytes.h"

PROBE_THREAD_LOCAL mpi_word mpi_sized_type;

static inline uint64_t size_of(mpi_call call, int64_t count, mpi_word type)
{
    static PROBE_THREAD_LOCAL int64_t size;
    if (count <= 0)
        return 0;
    if (type != mpi_sized_type && call.library->type_size(type, &size) != 0)
        size = 0;
    mpi_sized_type = type;
    return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

static int64_t count_at(mpi_call call, mpi_word counts, uint64_t i)
{
    return call.is_large ? ((const int64_t *)counts)[i] : ((const int *)counts)[i];
}

uint64_t items(mpi_call call, mpi_word count, mpi_word type)
{
    return size_of(call, call.is_large ? (int64_t)count : (int)count, type);
}

uint64_t with_rank(mpi_call call, mpi_word rank, mpi_word count, mpi_word type)
{
    return (int)rank == call.library->abi.proc_null ? 0 : items(call, count, type);
}

uint64_t in_buffer(mpi_call call, mpi_word buffer, mpi_word count, mpi_word type)
{
    return is_in_place(call, buffer) ? 0 : items(call, count, type);
}

uint64_t sum_of(mpi_call call, mpi_word counts, mpi_word type, uint64_t length)
{
    int64_t sum = 0;
    for (uint64_t i = 0; i < length; i++)
        sum += count_at(call, counts, i);
    return size_of(call, sum, type);
}

uint64_t own_part(mpi_call call, mpi_word counts, mpi_word type, mpi_word comm)
{
    int rank = 0;
    call.library->comm_rank(comm, &rank);
    return size_of(call, count_at(call, counts, (uint64_t)rank), type);
}

uint64_t sum_of_mixed(mpi_call call, mpi_word counts, mpi_word types, mpi_word comm)
{
    uint64_t bytes = 0;
    for (uint64_t i = partners(call, comm); i-- > 0;) {
        mpi_word type = call.library->abi.handle_bytes == sizeof(int)
                            ? (mpi_word)((const int *)types)[i]
                            : ((const mpi_word *)types)[i];
        bytes += size_of(call, count_at(call, counts, i), type);
    }
    return bytes;
}

uint64_t group_size(mpi_call call, mpi_word comm)
{
    int size = 0;
    call.library->comm_size(comm, &size);
    return (uint64_t)size;
}

uint64_t partners(mpi_call call, mpi_word comm)
{
    int is_inter = 0, size = 0;
    call.library->comm_test_inter(comm, &is_inter);
    (is_inter ? call.library->comm_remote_size : call.library->comm_size)(comm, &size);
    return (uint64_t)size;
}

bool is_in_place(mpi_call call, mpi_word buffer)
{
    return buffer == call.library->abi.in_place;
}

bool takes_part(mpi_word root)
{
    return (int)root >= 0;
}

uint64_t note_rank(mpi_call call)
{
    int rank = 0;
    mpi_word world = call.library->abi.comm_world;
    if (call.library->comm_rank(world, &rank) == 0)
        probe_set_rank(rank, (int)group_size(call, world));
    return 0;
}
