/* treering-mpi: `treering trace` with the ranks of a trace shared out among MPI processes. It is a
 * program of its own, so that treering itself needs no MPI. */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>

#include "cli/execute.h"
#include "ops/ops.h"

static tr_team this_team(void);

/* MPI counts in an int. */
static void require_countable(size_t items)
{
    if (items <= G_MAXINT)
        return;
    (void)fputs("treering: too much data for one process; use more processes, or fewer ranks\n",
                stderr);
    MPI_Abort(MPI_COMM_WORLD, CLI_BAD_INPUT);
}

static void reduce(int64_t *values, size_t count, tr_team_operation operation)
{
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_INT64_T,
                  operation == TR_TEAM_SUM ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD);
}

static void gather(GArray *items)
{
    const tr_team team = this_team();
    size_t size = g_array_get_element_size(items), total = 0;
    g_autofree int *counts = g_new(int, team.size), *starts = g_new(int, team.size);
    MPI_Allgather(&(int){(int)items->len}, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    for (size_t p = 0; p < team.size; total += counts[p++])
        starts[p] = (int)total;
    require_countable(total);
    g_autofree void *own = g_memdup2(items->data, items->len * size);
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous((int)size, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Allgatherv(own, counts[team.self], item, g_array_set_size(items, (guint)total)->data,
                   counts, starts, item, MPI_COMM_WORLD);
    MPI_Type_free(&item);
}

/* Each process tells every other how much comes, and whether it sends anything to anybody. */
static bool exchange(GArray *const *bags, GArray *inbox)
{
    typedef struct {
        int64_t words, sends_any;
    } notice;
    const tr_team team = this_team();
    g_autofree notice *told = g_new(notice, team.size), *heard = g_new(notice, team.size);
    bool sends_any = false, has_any = false;
    for (size_t p = 0; p < team.size; p++)
        sends_any |= bags[p] != NULL;
    for (size_t p = 0; p < team.size; p++)
        told[p] = (notice){bags[p] ? bags[p]->len : 0, sends_any};
    MPI_Alltoall(told, 2, MPI_INT64_T, heard, 2, MPI_INT64_T, MPI_COMM_WORLD);
    size_t total = 0;
    for (size_t p = 0; p < team.size; p++) {
        total += (size_t)heard[p].words;
        has_any |= heard[p].sends_any;
    }
    require_countable(total);
    if (total > 1 << 16) /* the bags that have gone before would stay resident in the heap */
        malloc_trim(0);
    g_array_set_size(inbox, (guint)total);

    g_autofree MPI_Request *requests = g_new(MPI_Request, 2 * team.size);
    int count = 0;
    for (size_t p = 0, at = 0; p < team.size; at += (size_t)heard[p++].words) {
        if (heard[p].words > 0)
            MPI_Irecv(&g_array_index(inbox, int64_t, at), (int)heard[p].words, MPI_INT64_T, (int)p,
                      0, MPI_COMM_WORLD, &requests[count++]);
        if (bags[p])
            MPI_Isend(bags[p]->data, (int)bags[p]->len, MPI_INT64_T, (int)p, 0, MPI_COMM_WORLD,
                      &requests[count++]);
    }
    for (int i = 0; i < count; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    return has_any;
}

static tr_team this_team(void)
{
    int self = 0, size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &self);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return (tr_team){self, size, reduce, gather, exchange};
}

static int run_view(int argc, char **argv, const tr_team *team)
{
    if (argc < 2 || strcmp(argv[1], tr_op_trace.name) != 0) {
        if (team->self == 0)
            (void)fputs("treering: usage: mpirun -np N treering-mpi trace [VIEW] [OPTIONS] TRACE\n",
                        stderr);
        return CLI_BAD_INPUT;
    }
    cli_invocation invocation = {&tr_op_trace, argv, argv + 2, .team = team};
    for (const tr_op *const *view = tr_op_trace.members; argc > 2 && *view; view++)
        if (strcmp(tr_op_last_word(*view), argv[2]) == 0)
            invocation = (cli_invocation){*view, argv, argv + 3, .team = team};
    return cli_execute(invocation);
}

static void print_version(void)
{
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(library, &(int){0});
    printf("treering-mpi %s\n", TR_VERSION);
    printf("MPI: %.*s\n", (int)strcspn(library, ",\n"), library);
}

int main(int argc, char **argv)
{
    /* Without MPI_Init, which may fail on a login node. */
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        print_version();
        return 0;
    }
    MPI_Init(&argc, &argv);
    tr_team team = this_team();
    int status = run_view(argc, argv, &team);
    MPI_Finalize();
    return status;
}
