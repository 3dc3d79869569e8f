/* Usage: counted PARTS MILLISECONDS. One thread works and then sleeps, while another waits for it.
 */
#include <stdlib.h>
#include <unistd.h>

static volatile long sum;

__attribute__((noinline)) static void work(long parts)
{
    for (long i = 0; i < parts * 200000; i++)
        sum = sum + i;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
#pragma omp master
#endif
    {
        work(strtol(argv[1], NULL, 10));
        usleep((useconds_t)strtol(argv[2], NULL, 10) * 1000);
    }
    return 0;
}
