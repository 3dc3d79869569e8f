/* treering-mpi: `treering trace` with the ranks of a trace shared out among MPI processes. It is a
 * program of its own, so that treering itself needs no MPI. */
#include <mpi.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/trace/input.h"

enum { EXIT_BAD_INPUT = 2 };

static void reduce(int64_t *values, size_t count, tr_team_operation operation)
{
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_INT64_T,
                  operation == TR_TEAM_SUM ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD);
}

static void gather(GArray *items)
{
    size_t size = g_array_get_element_size(items), total = 0;
    g_autofree int *counts = g_new(int, cli_team->size), *starts = g_new(int, cli_team->size);
    MPI_Allgather(&(int){(int)items->len}, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    for (size_t p = 0; p < cli_team->size; total += counts[p++])
        starts[p] = (int)total;
    if (total > G_MAXINT) {
        (void)fputs("treering: the summaries are too large to merge; choose fewer ranks\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, EXIT_BAD_INPUT);
    }
    g_autofree void *own = g_memdup2(items->data, items->len * size);
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous((int)size, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Allgatherv(own, counts[cli_team->self], item, g_array_set_size(items, (guint)total)->data,
                   counts, starts, item, MPI_COMM_WORLD);
    MPI_Type_free(&item);
}

static bool run_view(int argc, char **argv, GError **error)
{
    if (argc < 2 || strcmp(argv[1], cli_trace.name) != 0)
        return tr_fail(error, TR_ERROR_USAGE,
                       "usage: mpirun -np N treering-mpi trace [VIEW] [OPTIONS] TRACE");
    const cli_command *command = &cli_trace;
    for (const cli_command *const *view = cli_trace.members; argc > 2 && *view; view++)
        command = strcmp(cli_last_word(*view), argv[2]) == 0 ? *view : command;
    int skipped = command == &cli_trace ? 1 : 2;
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    bool help = false;
    if (!cli_parse(command, argc - skipped, argv + skipped, operands, &help, error))
        return false;
    cli_output.quiet |= !cli_is_root_rank();
    if (help && cli_is_root_rank())
        cli_print_help(command);
    return help || cli_execute(command, operands, error);
}

int main(int argc, char **argv)
{
    int self = 0, size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &self);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    static tr_team team;
    team = (tr_team){self, size, reduce, gather};
    cli_team = &team;
    cli_arguments = argv;
    g_autoptr(GError) error = NULL;
    if (!run_view(argc, argv, &error) && cli_is_root_rank())
        cli_print_error(error);
    MPI_Finalize();
    return error ? EXIT_BAD_INPUT : 0;
}
