/* Prints the CPU nanoseconds of three cheap calls that the probe wraps, and of two clock reads: the
 * best of turns. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

enum { TURNS = 9, CALLS = 200000 };

static FILE *file;

static void test_request(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int is_done = 0;
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

static void write_number(void)
{
    fwrite(&(double){1}, sizeof(double), 1, file);
}

static void put_character(void)
{
    putc('x', file);
}

static void read_clock_twice(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    clock_gettime(CLOCK_MONOTONIC, &now);
}

static double best_ns(void (*call)(void))
{
    double best = 1e300;
    for (int turn = 0; turn < TURNS; turn++) {
        clock_t start = clock();
        for (int i = 0; i < CALLS; i++)
            call();
        double ns = 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / CALLS;
        best = ns < best ? ns : best;
    }
    return best;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    file = tmpfile();
    printf("%f %f %f %f\n", best_ns(test_request), best_ns(write_number), best_ns(put_character),
           best_ns(read_clock_twice));
    return MPI_Finalize();
}
