/* The table of wrapped MPI functions: all that communicate, wait or touch a file. Whoever includes
 * it defines FUNCTION(name, region, is_large, parameters, bytes, before, after), so it has no
 * guard.
 *
 * `bytes` is an expression of bytes.h for what this rank hands over, or for a receive, asks for.
 * `before` and `after` are expressions of events.h, for a trace; 0 does nothing. */
// clang-format off

#define BARE(...) __VA_ARGS__
#define AND(parameters, ...) (BARE parameters, __VA_ARGS__)

/* MPI_NAME */
#define TRACED_AS(name, parameters, bytes, before, after) FUNCTION(name, name, false, parameters, bytes, before, after)
#define PLAIN(name, parameters, bytes) TRACED_AS(name, parameters, bytes, 0, 0)
#define NOTED(name, parameters, after) TRACED_AS(name, parameters, 0, 0, after)

/* MPI_NAME, and MPI_NAME_c with large counts */
#define SIZED_AS(name, parameters, bytes, before, after) \
    TRACED_AS(name, parameters, bytes, before, after) FUNCTION(name##_c, name, true, parameters, bytes, before, after)
#define SIZED(name, parameters, bytes) SIZED_AS(name, parameters, bytes, 0, 0)

/* For `before`: a status, and handles with a status for each or for one of them */
#define KEEP_STATUS (status = keep(call, &kept, 0, 0, status, 1))
#define KEEP_EACH(count, handles, statuses) (statuses = keep(call, &kept, count, handles, statuses, count))
#define KEEP_ANY (status = keep(call, &kept, n, requests, status, 1))
#define KEEP_HANDLE(handle) keep(call, &kept, 1, handle, 0, 0)

/* The blocking, the non-blocking and the persistent form */
#define SENT(ending) note_send(call, comm, dest, tag, n, type, ending)
#define SEND(name, immediate) \
    SIZED_AS(name, (from, n, type, dest, tag, comm), with_rank(call, dest, n, type), 0, SENT(BLOCKING)) \
    SIZED_AS(immediate, (from, n, type, dest, tag, comm, request), with_rank(call, dest, n, type), 0, SENT(IMMEDIATE)) \
    SIZED_AS(name##_init, (from, n, type, dest, tag, comm, request), 0, 0, SENT(PERSISTENT))
#define EXCHANGE(name, immediate, parameters, to_bytes) \
    SIZED_AS(name, AND(parameters, status), with_rank(call, dest, n, type), KEEP_STATUS, (SENT(BLOCKING), note_receive(call, comm, status))) \
    SIZED_AS(immediate, AND(parameters, request), with_rank(call, dest, n, type), 0, (SENT(BLOCKING), note_post_with_send(call, comm, source, to_tag, to_bytes, request)))
#define COLLECTIVE(name, immediate, parameters, bytes, ...) \
    SIZED_AS(name, parameters, bytes, 0, note_collective(call, comm, __VA_ARGS__, BLOCKING)) \
    SIZED_AS(immediate, AND(parameters, request), bytes, 0, note_collective(call, comm, __VA_ARGS__, IMMEDIATE)) \
    SIZED_AS(name##_init, AND(parameters, info, request), 0, 0, note_collective(call, comm, __VA_ARGS__, PERSISTENT))
#define NEIGHBORS(name, immediate, parameters) \
    SIZED(name, parameters, 0) SIZED(immediate, AND(parameters, request), 0) SIZED(name##_init, AND(parameters, info, request), 0)

/* The last expression is what a rank receives, what the root receives, and what the root sends. */
#define AMONG_ALL(name, immediate, operation, parameters, bytes, received) \
    COLLECTIVE(name, immediate, parameters, bytes, operation, NO_RANK, bytes, received)
#define TO_ROOT(name, immediate, operation, parameters, bytes, received) \
    COLLECTIVE(name, immediate, parameters, bytes, operation, root_of(call, root), bytes, is_root(call, root, comm) ? (received) : 0)
#define FROM_ROOT(name, immediate, operation, parameters, bytes, sent) \
    COLLECTIVE(name, immediate, parameters, bytes, operation, root_of(call, root), is_root(call, root, comm) ? (sent) : 0, root_of(call, root) == ROOT_IS_SELF ? 0 : (bytes))

/* A call that makes a communicator from `comm`, or a window */
#define MAKES(name, parameters, origin) NOTED(name, parameters, note_comm(call, origin, comm, 0, made))
#define JOINS(name, parameters) NOTED(name, parameters, note_comm(call, ORIGIN_MEMBERS, 0, 0, made))
#define WINDOW(name, parameters, allocates) SIZED_AS(name, parameters, 0, 0, note_window(call, comm, made, allocates))

/* The call, and its twin that gives a request */
#define MOVED(transfer, sent, received) note_transfer(call, win, transfer, target, sent, received)
#define ONE_SIDED(name, requesting, parameters, bytes, after) \
    SIZED_AS(name, parameters, bytes, 0, after) SIZED_AS(requesting, AND(parameters, request), bytes, 0, after)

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

TRACED_AS(Init, (argc, argv), note_rank(call), answer_roll_call(), (note_world(call), compare_clocks(call)))
TRACED_AS(Init_thread, (argc, argv, required, provided), note_rank(call), answer_roll_call(), (note_world(call), compare_clocks(call)))
PLAIN(Finalize, (), 0)
TRACED_AS(Abort, (comm, code), 0, probe_finish(), 0) /* a launcher may answer it with SIGKILL */
NOTED(Session_init, (info, handler, session), note_session(call, session))
NOTED(Session_finalize, (session), note_session(call, 0))

SEND(Send, Isend)
SEND(Ssend, Issend)
SEND(Bsend, Ibsend)
SEND(Rsend, Irsend)
SIZED_AS(Recv, (to, n, type, source, tag, comm, status), with_rank(call, source, n, type), KEEP_STATUS, note_receive(call, comm, status))
SIZED_AS(Irecv, (to, n, type, source, tag, comm, request), with_rank(call, source, n, type), 0, note_post(call, comm, source, IMMEDIATE))
SIZED_AS(Recv_init, (to, n, type, source, tag, comm, request), 0, 0, note_post(call, comm, source, PERSISTENT))
EXCHANGE(Sendrecv, Isendrecv, (from, n, type, dest, tag, to, m, to_type, source, to_tag, comm), items(call, m, to_type))
EXCHANGE(Sendrecv_replace, Isendrecv_replace, (buffer, n, type, dest, tag, source, to_tag, comm), items(call, n, type))
SIZED_AS(Mrecv, (to, n, type, message, status), items(call, n, type), KEEP_EACH(1, message, status), note_all_done(call, &kept, 0))
SIZED_AS(Imrecv, (to, n, type, message, request), items(call, n, type), KEEP_HANDLE(message), note_renaming(call, &kept, request))
SIZED(Buffer_detach, (buffer, size), 0)
TRACED_AS(Probe, (source, tag, comm, status), 0, KEEP_STATUS, note_probe(call, comm, 0, 0, status))
TRACED_AS(Iprobe, (source, tag, comm, flag, status), 0, KEEP_STATUS, note_probe(call, comm, flag, 0, status))
TRACED_AS(Mprobe, (source, tag, comm, message, status), 0, KEEP_STATUS, note_probe(call, comm, 0, message, status))
TRACED_AS(Improbe, (source, tag, comm, flag, message, status), 0, KEEP_STATUS, note_probe(call, comm, flag, message, status))
PLAIN(Psend_init, (from, partitions, n, type, dest, tag, comm, info, request), 0)
PLAIN(Precv_init, (to, partitions, n, type, source, tag, comm, info, request), 0)
PLAIN(Pready, (partition, request), 0)
PLAIN(Pready_range, (low, high, request), 0)
PLAIN(Pready_list, (length, partitions, request), 0)
NOTED(Parrived, (request, partition, flag), note_poll(flag))

NOTED(Start, (request), note_starts(call, 1, request))
NOTED(Startall, (n, requests), note_starts(call, n, requests))
TRACED_AS(Wait, (request, status), 0, KEEP_EACH(1, request, status), note_all_done(call, &kept, 0))
TRACED_AS(Waitall, (n, requests, statuses), 0, KEEP_EACH(n, requests, statuses), note_all_done(call, &kept, 0))
TRACED_AS(Waitany, (n, requests, which, status), 0, KEEP_ANY, note_one_done(call, &kept, which))
TRACED_AS(Waitsome, (n, requests, done, which, statuses), 0, KEEP_EACH(n, requests, statuses), note_some_done(call, &kept, done, which))
TRACED_AS(Test, (request, flag, status), 0, KEEP_EACH(1, request, status), note_all_done(call, &kept, flag))
TRACED_AS(Testall, (n, requests, flag, statuses), 0, KEEP_EACH(n, requests, statuses), note_all_done(call, &kept, flag))
TRACED_AS(Testany, (n, requests, which, flag, status), 0, KEEP_ANY, note_one_done(call, &kept, which))
TRACED_AS(Testsome, (n, requests, done, which, statuses), 0, KEEP_EACH(n, requests, statuses), note_some_done(call, &kept, done, which))
NOTED(Request_get_status, (request, flag, status), note_poll(flag))
TRACED_AS(Request_free, (request), 0, KEEP_HANDLE(request), note_freed(call, &kept))

NOTED(Barrier, (comm), note_collective(call, comm, OP_BARRIER, NO_RANK, 0, 0, BLOCKING))
NOTED(Ibarrier, (comm, request), note_collective(call, comm, OP_BARRIER, NO_RANK, 0, 0, IMMEDIATE))
NOTED(Barrier_init, (comm, info, request), note_collective(call, comm, OP_BARRIER, NO_RANK, 0, 0, PERSISTENT))
FROM_ROOT(Bcast, Ibcast, OP_BCAST, (buffer, n, type, root, comm),
    with_rank(call, root, n, type),
    items(call, n, type))
TO_ROOT(Reduce, Ireduce, OP_REDUCE, (from, to, n, type, op, root, comm),
    takes_part(root) ? items(call, n, type) : 0,
    items(call, n, type))
AMONG_ALL(Allreduce, Iallreduce, OP_ALLREDUCE, (from, to, n, type, op, comm),
    items(call, n, type),
    items(call, n, type))
AMONG_ALL(Scan, Iscan, OP_SCAN, (from, to, n, type, op, comm),
    items(call, n, type),
    items(call, n, type))
AMONG_ALL(Exscan, Iexscan, OP_EXSCAN, (from, to, n, type, op, comm),
    items(call, n, type),
    items(call, n, type))
AMONG_ALL(Reduce_scatter_block, Ireduce_scatter_block, OP_REDUCE_SCATTER_BLOCK, (from, to, n, type, op, comm),
    items(call, n, type) * group_size(call, comm),
    items(call, n, type))
AMONG_ALL(Reduce_scatter, Ireduce_scatter, OP_REDUCE_SCATTER, (from, to, counts, type, op, comm),
    sum_of(call, counts, type, group_size(call, comm)),
    own_part(call, counts, type, comm))
TO_ROOT(Gather, Igather, OP_GATHER, (from, n, type, to, m, to_type, root, comm),
    takes_part(root) ? in_buffer(call, from, n, type) : 0,
    items(call, m, to_type) * partners(call, comm))
TO_ROOT(Gatherv, Igatherv, OP_GATHERV, (from, n, type, to, counts, places, to_type, root, comm),
    takes_part(root) ? in_buffer(call, from, n, type) : 0,
    sum_of(call, counts, to_type, partners(call, comm)))
FROM_ROOT(Scatter, Iscatter, OP_SCATTER, (from, n, type, to, m, to_type, root, comm),
    takes_part(root) ? in_buffer(call, to, m, to_type) : 0,
    items(call, n, type) * partners(call, comm))
FROM_ROOT(Scatterv, Iscatterv, OP_SCATTERV, (from, counts, places, type, to, m, to_type, root, comm),
    takes_part(root) ? in_buffer(call, to, m, to_type) : 0,
    sum_of(call, counts, type, partners(call, comm)))
AMONG_ALL(Allgather, Iallgather, OP_ALLGATHER, (from, n, type, to, m, to_type, comm),
    is_in_place(call, from) ? items(call, m, to_type) : items(call, n, type),
    items(call, m, to_type) * partners(call, comm))
AMONG_ALL(Allgatherv, Iallgatherv, OP_ALLGATHERV, (from, n, type, to, counts, places, to_type, comm),
    is_in_place(call, from) ? own_part(call, counts, to_type, comm) : items(call, n, type),
    sum_of(call, counts, to_type, partners(call, comm)))
AMONG_ALL(Alltoall, Ialltoall, OP_ALLTOALL, (from, n, type, to, m, to_type, comm),
    (is_in_place(call, from) ? items(call, m, to_type) : items(call, n, type)) * partners(call, comm),
    items(call, m, to_type) * partners(call, comm))
AMONG_ALL(Alltoallv, Ialltoallv, OP_ALLTOALLV, (from, counts, places, type, to, to_counts, to_places, to_type, comm),
    is_in_place(call, from) ? sum_of(call, to_counts, to_type, partners(call, comm)) : sum_of(call, counts, type, partners(call, comm)),
    sum_of(call, to_counts, to_type, partners(call, comm)))
AMONG_ALL(Alltoallw, Ialltoallw, OP_ALLTOALLW, (from, counts, places, types, to, to_counts, to_places, to_types, comm),
    is_in_place(call, from) ? sum_of_mixed(call, to_counts, to_types, comm) : sum_of_mixed(call, counts, types, comm),
    sum_of_mixed(call, to_counts, to_types, comm))
NEIGHBORS(Neighbor_allgather, Ineighbor_allgather, (from, n, type, to, m, to_type, comm))
NEIGHBORS(Neighbor_allgatherv, Ineighbor_allgatherv, (from, n, type, to, counts, places, to_type, comm))
NEIGHBORS(Neighbor_alltoall, Ineighbor_alltoall, (from, n, type, to, m, to_type, comm))
NEIGHBORS(Neighbor_alltoallv, Ineighbor_alltoallv, (from, counts, places, type, to, to_counts, to_places, to_type, comm))
NEIGHBORS(Neighbor_alltoallw, Ineighbor_alltoallw, (from, counts, places, types, to, to_counts, to_places, to_types, comm))

MAKES(Comm_dup, (comm, made), ORIGIN_COPY)
MAKES(Comm_dup_with_info, (comm, info, made), ORIGIN_COPY)
MAKES(Comm_idup, (comm, made, request), ORIGIN_IMMEDIATE)
MAKES(Comm_idup_with_info, (comm, info, made, request), ORIGIN_IMMEDIATE)
MAKES(Comm_split, (comm, color, key, made), ORIGIN_SPLIT)
MAKES(Comm_split_type, (comm, kind, key, info, made), ORIGIN_SPLIT)
MAKES(Comm_create, (comm, group, made), ORIGIN_SPLIT)
NOTED(Comm_create_group, (comm, group, tag, made), note_comm(call, ORIGIN_MEMBERS, comm, tag, made))
JOINS(Comm_create_from_group, (group, tag, info, handler, made))
PLAIN(Comm_free, (comm), 0)
JOINS(Comm_spawn, (command, argv, processes, info, root, comm, made, errors))
JOINS(Comm_spawn_multiple, (n, commands, argvs, processes, infos, root, comm, made, errors))
JOINS(Comm_accept, (port, info, root, comm, made))
JOINS(Comm_connect, (port, info, root, comm, made))
PLAIN(Comm_disconnect, (comm), 0)
JOINS(Intercomm_create, (comm, leader, peers, remote_leader, tag, made))
JOINS(Intercomm_create_from_groups, (group, leader, remote_group, remote_leader, tag, info, handler, made))
MAKES(Intercomm_merge, (comm, is_high, made), ORIGIN_SPLIT)
MAKES(Cart_create, (comm, n, sizes, periods, reorder, made), ORIGIN_SPLIT)
MAKES(Cart_sub, (comm, remains, made), ORIGIN_SPLIT)
MAKES(Graph_create, (comm, n, index, edges, reorder, made), ORIGIN_SPLIT)
MAKES(Dist_graph_create, (comm, n, sources, degrees, dests, weights, info, reorder, made), ORIGIN_SPLIT)
MAKES(Dist_graph_create_adjacent, (comm, n, sources, weights, m, dests, dest_weights, info, reorder, made), ORIGIN_SPLIT)

ONE_SIDED(Put, Rput, (from, n, type, target, place, m, its_type, win), with_rank(call, target, n, type), MOVED(MOVE_PUT, items(call, n, type), 0))
ONE_SIDED(Get, Rget, (to, n, type, target, place, m, its_type, win), with_rank(call, target, n, type), MOVED(MOVE_GET, 0, items(call, n, type)))
ONE_SIDED(Accumulate, Raccumulate, (from, n, type, target, place, m, its_type, op, win), with_rank(call, target, n, type), MOVED(MOVE_ACCUMULATE, items(call, n, type), 0))
ONE_SIDED(Get_accumulate, Rget_accumulate, (from, n, type, to, m, to_type, target, place, its_n, its_type, op, win), with_rank(call, target, m, to_type), MOVED(MOVE_FETCH, items(call, m, to_type), items(call, m, to_type)))
TRACED_AS(Fetch_and_op, (from, to, type, target, place, op, win), with_rank(call, target, 1, type), 0, MOVED(MOVE_FETCH, items(call, 1, type), items(call, 1, type)))
TRACED_AS(Compare_and_swap, (from, expected, to, type, target, place, win), with_rank(call, target, 1, type), 0, MOVED(MOVE_COMPARE, items(call, 2, type), items(call, 1, type)))
WINDOW(Win_create, (base, size, unit, info, comm, made), false)
WINDOW(Win_allocate, (size, unit, info, comm, base, made), true)
WINDOW(Win_allocate_shared, (size, unit, info, comm, base, made), true)
NOTED(Win_create_dynamic, (info, comm, made), note_window(call, comm, made, false))
TRACED_AS(Win_free, (win), 0, KEEP_HANDLE(win), note_window_freed(call, &kept))
NOTED(Win_fence, (hints, win), note_epoch(call, win, EPOCH_FENCE))
NOTED(Win_post, (group, hints, win), note_group_epoch(call, win, EPOCH_POST, group))
NOTED(Win_start, (group, hints, win), note_group_epoch(call, win, EPOCH_START, group))
NOTED(Win_complete, (win), note_epoch(call, win, EPOCH_COMPLETE))
NOTED(Win_wait, (win), note_epoch(call, win, EPOCH_WAIT))
NOTED(Win_test, (win, flag), *(int *)flag ? note_epoch(call, win, EPOCH_WAIT) : note_poll(flag))
NOTED(Win_lock, (kind, target, hints, win), note_lock(call, win, lock_of(call, kind), target))
NOTED(Win_unlock, (target, win), note_lock(call, win, EPOCH_UNLOCK, target))
NOTED(Win_lock_all, (hints, win), note_epoch(call, win, EPOCH_LOCK_SHARED))
NOTED(Win_unlock_all, (win), note_epoch(call, win, EPOCH_UNLOCK))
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
