/* treering-mpi: `treering trace` with the ranks of a trace shared out among MPI processes. It is a
 * program of its own, so that treering itself needs no MPI. */
#include <mpi.h>
#include <stdio.h>

#include "cli/execute.h"
#include "ops/ops.h"

static tr_team this_team(void);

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
    if (total > G_MAXINT) {
        (void)fputs("treering: the summaries are too large to merge; choose fewer ranks\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, CLI_BAD_INPUT);
    }
    g_autofree void *own = g_memdup2(items->data, items->len * size);
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous((int)size, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Allgatherv(own, counts[team.self], item, g_array_set_size(items, (guint)total)->data,
                   counts, starts, item, MPI_COMM_WORLD);
    MPI_Type_free(&item);
}

static tr_team this_team(void)
{
    int self = 0, size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &self);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return (tr_team){self, size, reduce, gather};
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

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    tr_team team = this_team();
    int status = run_view(argc, argv, &team);
    MPI_Finalize();
    return status;
}
