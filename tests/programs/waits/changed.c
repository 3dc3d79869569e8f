/* Two ranks on which `assemble` is uneven, and the same program changed as `trace what-if`
 * supposes: `changed balanced` and `changed faster`. Rank 0 prints how long the steps took. */
#include <mpi.h>
#include <string.h>

#include "plant.h"

void assemble(double seconds);
NOINLINE void assemble(double seconds)
{
    tell("assemble", "delay", pause_for(seconds));
}

void smooth(double seconds);
NOINLINE void smooth(double seconds)
{
    tell("smooth", "delay", pause_for(seconds));
}

int main(int argc, char **argv)
{
    int self, in, out = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &self);
    const char *change = argc > 1 ? argv[1] : "";
    MPI_Barrier(MPI_COMM_WORLD);
    double start = now();
    /* The ranks take turns to be late. The other one smooths, which limits the gain. */
    for (int step = 0; step < 2; step++) {
        int is_late = self == step;
        double seconds = strcmp(change, "balanced") == 0 ? 0.25 : is_late ? 0.45 : 0.05;
        assemble(strcmp(change, "faster") == 0 ? seconds / 5 : seconds);
        smooth(is_late ? 0.01 : 0.1);
        MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
    if (self == 0)
        tell("run", "time", now() - start);
    MPI_Finalize();
    print_lines();
    return 0;
}
