/* The table of wrapped MPI functions: all that communicate, wait or touch a file. Whoever includes
 * it defines FUNCTION(name, region, is_large, parameters, bytes), so it has no guard.
 *
 * `bytes` is an expression of bytes.h for what this rank hands over, or for a receive, asks for. */
// clang-format off

#define BARE(...) __VA_ARGS__
#define AND(parameters, ...) (BARE parameters, __VA_ARGS__)

/* MPI_NAME */
#define PLAIN(name, parameters, bytes) FUNCTION(name, name, false, parameters, bytes)

/* MPI_NAME, and MPI_NAME_c with large counts */
#define SIZED(name, parameters, bytes) \
    PLAIN(name, parameters, bytes) FUNCTION(name##_c, name, true, parameters, bytes)

/* The blocking, the non-blocking and the persistent form */
#define SEND(name, immediate) \
    SIZED(name, (from, n, type, dest, tag, comm), with_rank(call, dest, n, type)) \
    SIZED(immediate, (from, n, type, dest, tag, comm, request), with_rank(call, dest, n, type)) \
    SIZED(name##_init, (from, n, type, dest, tag, comm, request), 0)
#define COLLECTIVE(name, immediate, parameters, bytes) \
    SIZED(name, parameters, bytes) \
    SIZED(immediate, AND(parameters, request), bytes) \
    SIZED(name##_init, AND(parameters, info, request), 0)

/* The call, and its twin that gives a request */
#define ONE_SIDED(name, requesting, parameters, bytes) \
    SIZED(name, parameters, bytes) SIZED(requesting, AND(parameters, request), bytes)

/* Reading and writing: blocking or not, and split in two */
#define FILE_ACCESS(blocking, immediate, parameters) \
    SIZED(File_##blocking, AND(parameters, status), items(call, n, type)) \
    SIZED(File_##immediate, AND(parameters, request), items(call, n, type))
#define FILE_SPLIT(name, parameters) \
    SIZED(File_##name##_begin, parameters, items(call, n, type)) \
    PLAIN(File_##name##_end, (file, buffer, status), 0)
#define FILE_CALLS(verb) \
    FILE_ACCESS(verb, i##verb, (file, buffer, n, type)) \
    FILE_ACCESS(verb##_all, i##verb##_all, (file, buffer, n, type)) \
    FILE_ACCESS(verb##_shared, i##verb##_shared, (file, buffer, n, type)) \
    FILE_ACCESS(verb##_at, i##verb##_at, (file, offset, buffer, n, type)) \
    FILE_ACCESS(verb##_at_all, i##verb##_at_all, (file, offset, buffer, n, type)) \
    SIZED(File_##verb##_ordered, (file, buffer, n, type, status), items(call, n, type)) \
    FILE_SPLIT(verb##_all, (file, buffer, n, type)) \
    FILE_SPLIT(verb##_ordered, (file, buffer, n, type)) \
    FILE_SPLIT(verb##_at_all, (file, offset, buffer, n, type))

PLAIN(Init, (argc, argv), note_rank(call))
PLAIN(Init_thread, (argc, argv, required, provided), note_rank(call))
PLAIN(Finalize, (), 0)
PLAIN(Session_init, (info, handler, session), 0)
PLAIN(Session_finalize, (session), 0)

SEND(Send, Isend)
SEND(Ssend, Issend)
SEND(Bsend, Ibsend)
SEND(Rsend, Irsend)
SIZED(Recv, (to, n, type, source, tag, comm, status), with_rank(call, source, n, type))
SIZED(Irecv, (to, n, type, source, tag, comm, request), with_rank(call, source, n, type))
SIZED(Recv_init, (to, n, type, source, tag, comm, request), 0)
SIZED(Sendrecv, (from, n, type, dest, tag, to, m, to_type, source, to_tag, comm, status), with_rank(call, dest, n, type))
SIZED(Isendrecv, (from, n, type, dest, tag, to, m, to_type, source, to_tag, comm, request), with_rank(call, dest, n, type))
SIZED(Sendrecv_replace, (buffer, n, type, dest, tag, source, to_tag, comm, status), with_rank(call, dest, n, type))
SIZED(Isendrecv_replace, (buffer, n, type, dest, tag, source, to_tag, comm, request), with_rank(call, dest, n, type))
SIZED(Mrecv, (to, n, type, message, status), items(call, n, type))
SIZED(Imrecv, (to, n, type, message, request), items(call, n, type))
SIZED(Buffer_detach, (buffer, size), 0)
PLAIN(Probe, (source, tag, comm, status), 0)
PLAIN(Iprobe, (source, tag, comm, flag, status), 0)
PLAIN(Mprobe, (source, tag, comm, message, status), 0)
PLAIN(Improbe, (source, tag, comm, flag, message, status), 0)
PLAIN(Psend_init, (from, partitions, n, type, dest, tag, comm, info, request), 0)
PLAIN(Precv_init, (to, partitions, n, type, source, tag, comm, info, request), 0)
PLAIN(Pready, (partition, request), 0)
PLAIN(Pready_range, (low, high, request), 0)
PLAIN(Pready_list, (length, partitions, request), 0)
PLAIN(Parrived, (request, partition, flag), 0)

PLAIN(Start, (request), 0)
PLAIN(Startall, (n, requests), 0)
PLAIN(Wait, (request, status), 0)
PLAIN(Waitall, (n, requests, statuses), 0)
PLAIN(Waitany, (n, requests, which, status), 0)
PLAIN(Waitsome, (n, requests, done, which, statuses), 0)
PLAIN(Test, (request, flag, status), 0)
PLAIN(Testall, (n, requests, flag, statuses), 0)
PLAIN(Testany, (n, requests, which, flag, status), 0)
PLAIN(Testsome, (n, requests, done, which, statuses), 0)
PLAIN(Request_get_status, (request, flag, status), 0)

PLAIN(Barrier, (comm), 0)
PLAIN(Ibarrier, (comm, request), 0)
PLAIN(Barrier_init, (comm, info, request), 0)
COLLECTIVE(Bcast, Ibcast, (buffer, n, type, root, comm), with_rank(call, root, n, type))
COLLECTIVE(Reduce, Ireduce, (from, to, n, type, op, root, comm), takes_part(root) ? items(call, n, type) : 0)
COLLECTIVE(Allreduce, Iallreduce, (from, to, n, type, op, comm), items(call, n, type))
COLLECTIVE(Scan, Iscan, (from, to, n, type, op, comm), items(call, n, type))
COLLECTIVE(Exscan, Iexscan, (from, to, n, type, op, comm), items(call, n, type))
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (from, to, n, type, op, comm), items(call, n, type) * group_size(call, comm))
COLLECTIVE(Reduce_scatter, Ireduce_scatter, (from, to, counts, type, op, comm), sum_of(call, counts, type, group_size(call, comm)))
COLLECTIVE(Gather, Igather, (from, n, type, to, m, to_type, root, comm), takes_part(root) ? in_buffer(call, from, n, type) : 0)
COLLECTIVE(Gatherv, Igatherv, (from, n, type, to, counts, places, to_type, root, comm), takes_part(root) ? in_buffer(call, from, n, type) : 0)
COLLECTIVE(Scatter, Iscatter, (from, n, type, to, m, to_type, root, comm), takes_part(root) ? in_buffer(call, to, m, to_type) : 0)
COLLECTIVE(Scatterv, Iscatterv, (from, counts, places, type, to, m, to_type, root, comm), takes_part(root) ? in_buffer(call, to, m, to_type) : 0)
COLLECTIVE(Allgather, Iallgather, (from, n, type, to, m, to_type, comm), is_in_place(call, from) ? items(call, m, to_type) : items(call, n, type))
COLLECTIVE(Allgatherv, Iallgatherv, (from, n, type, to, counts, places, to_type, comm), is_in_place(call, from) ? own_part(call, counts, to_type, comm) : items(call, n, type))
COLLECTIVE(Alltoall, Ialltoall, (from, n, type, to, m, to_type, comm), (is_in_place(call, from) ? items(call, m, to_type) : items(call, n, type)) * partners(call, comm))
COLLECTIVE(Alltoallv, Ialltoallv, (from, counts, places, type, to, to_counts, to_places, to_type, comm), is_in_place(call, from) ? sum_of(call, to_counts, to_type, partners(call, comm)) : sum_of(call, counts, type, partners(call, comm)))
COLLECTIVE(Alltoallw, Ialltoallw, (from, counts, places, types, to, to_counts, to_places, to_types, comm), is_in_place(call, from) ? sum_of_mixed(call, to_counts, to_types, comm) : sum_of_mixed(call, counts, types, comm))
COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, (from, n, type, to, m, to_type, comm), 0)
COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, (from, n, type, to, counts, places, to_type, comm), 0)
COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, (from, n, type, to, m, to_type, comm), 0)
COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, (from, counts, places, type, to, to_counts, to_places, to_type, comm), 0)
COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, (from, counts, places, types, to, to_counts, to_places, to_types, comm), 0)

PLAIN(Comm_dup, (comm, made), 0)
PLAIN(Comm_dup_with_info, (comm, info, made), 0)
PLAIN(Comm_idup, (comm, made, request), 0)
PLAIN(Comm_idup_with_info, (comm, info, made, request), 0)
PLAIN(Comm_split, (comm, color, key, made), 0)
PLAIN(Comm_split_type, (comm, kind, key, info, made), 0)
PLAIN(Comm_create, (comm, group, made), 0)
PLAIN(Comm_create_group, (comm, group, tag, made), 0)
PLAIN(Comm_create_from_group, (group, tag, info, handler, made), 0)
PLAIN(Comm_free, (comm), 0)
PLAIN(Comm_spawn, (command, argv, processes, info, root, comm, made, errors), 0)
PLAIN(Comm_spawn_multiple, (n, commands, argvs, processes, infos, root, comm, made, errors), 0)
PLAIN(Comm_accept, (port, info, root, comm, made), 0)
PLAIN(Comm_connect, (port, info, root, comm, made), 0)
PLAIN(Comm_disconnect, (comm), 0)
PLAIN(Intercomm_create, (comm, leader, peers, remote_leader, tag, made), 0)
PLAIN(Intercomm_merge, (comm, is_high, made), 0)
PLAIN(Cart_create, (comm, n, sizes, periods, reorder, made), 0)
PLAIN(Cart_sub, (comm, kept, made), 0)
PLAIN(Graph_create, (comm, n, index, edges, reorder, made), 0)
PLAIN(Dist_graph_create, (comm, n, sources, degrees, dests, weights, info, reorder, made), 0)
PLAIN(Dist_graph_create_adjacent, (comm, n, sources, weights, m, dests, dest_weights, info, reorder, made), 0)

ONE_SIDED(Put, Rput, (from, n, type, target, place, m, its_type, win), with_rank(call, target, n, type))
ONE_SIDED(Get, Rget, (to, n, type, target, place, m, its_type, win), with_rank(call, target, n, type))
ONE_SIDED(Accumulate, Raccumulate, (from, n, type, target, place, m, its_type, op, win), with_rank(call, target, n, type))
ONE_SIDED(Get_accumulate, Rget_accumulate, (from, n, type, to, m, to_type, target, place, its_n, its_type, op, win), with_rank(call, target, m, to_type))
PLAIN(Fetch_and_op, (from, to, type, target, place, op, win), with_rank(call, target, 1, type))
PLAIN(Compare_and_swap, (from, expected, to, type, target, place, win), with_rank(call, target, 1, type))
SIZED(Win_create, (base, size, unit, info, comm, made), 0)
SIZED(Win_allocate, (size, unit, info, comm, base, made), 0)
SIZED(Win_allocate_shared, (size, unit, info, comm, base, made), 0)
PLAIN(Win_create_dynamic, (info, comm, made), 0)
PLAIN(Win_free, (win), 0)
PLAIN(Win_fence, (hints, win), 0)
PLAIN(Win_post, (group, hints, win), 0)
PLAIN(Win_start, (group, hints, win), 0)
PLAIN(Win_complete, (win), 0)
PLAIN(Win_wait, (win), 0)
PLAIN(Win_test, (win, flag), 0)
PLAIN(Win_lock, (kind, target, hints, win), 0)
PLAIN(Win_unlock, (target, win), 0)
PLAIN(Win_lock_all, (hints, win), 0)
PLAIN(Win_unlock_all, (win), 0)
PLAIN(Win_flush, (target, win), 0)
PLAIN(Win_flush_all, (win), 0)
PLAIN(Win_flush_local, (target, win), 0)
PLAIN(Win_flush_local_all, (win), 0)
PLAIN(Win_sync, (win), 0)

PLAIN(File_open, (comm, path, mode, info, made), 0)
PLAIN(File_close, (file), 0)
PLAIN(File_delete, (path, info), 0)
PLAIN(File_set_view, (file, offset, unit, layout, coding, info), 0)
PLAIN(File_set_size, (file, size), 0)
PLAIN(File_get_size, (file, size), 0)
PLAIN(File_preallocate, (file, size), 0)
PLAIN(File_set_atomicity, (file, flag), 0)
PLAIN(File_seek_shared, (file, offset, whence), 0)
PLAIN(File_sync, (file), 0)
FILE_CALLS(read)
FILE_CALLS(write)

// clang-format on
