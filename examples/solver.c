/* A Jacobi solver for Poisson's equation on a rectangle, with OpenMP, and with MPI over strips of
 * rows. It has a flaw that real codes have: one thread of one rank does the statistics, so they
 * stop the rest from scaling. It has no annotations; treering finds its functions by sampling.
 *
 *     solver [-r ROWS] [-c COLUMNS] [-s STEPS] [-b BLOCK] [-v serial|parallel]
 *
 * A sweep goes in blocks of BLOCK columns. `-v parallel` shares the statistics out. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

enum { STEPS_BETWEEN_STATISTICS = 4 };

typedef struct {
    long all_rows, columns, steps, block;
    bool shares_statistics;
    int rank, ranks;
    long rows;        /* this rank's, between two rows of halo */
    double *u, *next; /* the first and the last column stay 0 */
} problem;

static void sweep(problem *p)
{
    const long n = p->columns;
    const double source = 1 / (double)(n * n);
#pragma omp parallel for
    for (long i = 1; i <= p->rows; i++) {
        const double *u = p->u + i * n;
        double *next = p->next + i * n;
        for (long first = 1; first < n - 1; first += p->block)
            for (long j = first; j < first + p->block && j < n - 1; j++)
                next[j] = (u[j - n] + u[j + n] + u[j - 1] + u[j + 1] + source) / 4;
    }
    double *old = p->u;
    p->u = p->next;
    p->next = old;
}

static double entropy(const double *u, long count, bool in_parallel)
{
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) if (in_parallel)
    for (long i = 0; i < count; i++)
        sum -= u[i] > 0 ? u[i] * log(u[i]) : 0;
    return sum;
}

#ifdef WITH_MPI

static void exchange_halos(const problem *p)
{
    int n = (int)p->columns;
    int above = p->rank > 0 ? p->rank - 1 : MPI_PROC_NULL,
        below = p->rank + 1 < p->ranks ? p->rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(p->u + n, n, MPI_DOUBLE, above, 0, p->u + (p->rows + 1) * n, n, MPI_DOUBLE, below,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(p->u + p->rows * n, n, MPI_DOUBLE, below, 1, p->u, n, MPI_DOUBLE, above, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static double statistics(const problem *p)
{
    long count = p->rows * p->columns;
    double sum = 0;
    if (p->shares_statistics) {
        sum = entropy(p->u + p->columns, count, true);
    } else {
        double *all = p->rank == 0 ? malloc(sizeof *all * count * p->ranks) : NULL;
        MPI_Gather(p->u + p->columns, (int)count, MPI_DOUBLE, all, (int)count, MPI_DOUBLE, 0,
                   MPI_COMM_WORLD);
        sum = all ? entropy(all, count * p->ranks, false) : 0;
        free(all);
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

#else

static void exchange_halos(const problem *p)
{
    (void)p;
}

static double statistics(const problem *p)
{
    return entropy(p->u + p->columns, p->rows * p->columns, p->shares_statistics);
}

#endif

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void solve(problem *p)
{
    double start = now_s(), result = 0;
    for (long step = 1; step <= p->steps; step++) {
        exchange_halos(p);
        sweep(p);
        if (step % STEPS_BETWEEN_STATISTICS == 0 || step == p->steps)
            result = statistics(p);
    }
    double updates = (double)(p->all_rows * p->columns * p->steps);
    if (p->rank == 0)
        printf("entropy: %.6f\nrate: %.1f Mcells/s\n", result, updates / (now_s() - start) / 1e6);
}

static bool parse(problem *p, int argc, char **argv)
{
    static const char LETTERS[] = "rcsb";
    long *numbers[] = {&p->all_rows, &p->columns, &p->steps, &p->block};
    for (int letter = 0; (letter = getopt(argc, argv, "r:c:s:b:v:")) != -1;) {
        if (letter == '?')
            return false;
        if (letter == 'v')
            p->shares_statistics = strcmp(optarg, "parallel") == 0;
        else if ((*numbers[strchr(LETTERS, letter) - LETTERS] = strtol(optarg, NULL, 10)) < 1)
            return false;
    }
    p->rows = p->all_rows / p->ranks;
    return p->rows * p->ranks == p->all_rows;
}

int main(int argc, char **argv)
{
    problem p = {.all_rows = 384, .columns = 384, .steps = 3000, .block = 4096, .ranks = 1};
#ifdef WITH_MPI
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &p.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &p.ranks);
#endif
    size_t cells = parse(&p, argc, argv) ? (size_t)((p.rows + 2) * p.columns) : 0;
    double *memory = cells > 0 ? calloc(2 * cells, sizeof *memory) : NULL;
    if (!memory) {
        (void)fputs(
            "solver: sizes are positive and fit into memory, and the ranks divide the rows\n",
            stderr);
        return 2;
    }
    p.u = memory;
    p.next = memory + cells;
    solve(&p);
    free(memory);
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return 0;
}
