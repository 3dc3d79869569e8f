/* Usage: faulting WORK WAITING. For a counter of page faults, which stands in for one of
 * instructions.
 *
 * `work` causes WORK faults in each of the main thread, another thread and a child. WAITING more
 * come inside an MPI call if it is built with -DMPI, and otherwise in a function that has the name
 * of one of OpenMP's runtime. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static long counts[2];

static inline __attribute__((always_inline)) void fault(long count)
{
    volatile char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long i = 0; i < count; i++) {
        *page = 1;
        madvise((void *)page, 1, MADV_DONTNEED);
    }
}

__attribute__((noinline)) static void *work(void *unused)
{
    fault(counts[0]);
    return unused;
}

#ifdef MPI
#include <mpi.h>

static void *wait_in_thread(void *unused)
{
    fault(counts[1] / 2);
    return unused;
}

/* Half of it is in a thread that starts inside the call, as MPI's progress threads do. */
static void wait_in_mpi(void *in, void *out, int *count, MPI_Datatype *type)
{
    pthread_t thread;
    fault(counts[1] / 2);
    pthread_create(&thread, NULL, wait_in_thread, NULL);
    pthread_join(thread, NULL);
}

/* Of two ranks, one or both apply the operation. */
static void wait_for_others(void)
{
    int in = 1, out = 0;
    MPI_Op operation;
    MPI_Init(NULL, NULL);
    MPI_Op_create(wait_in_mpi, 1, &operation);
    MPI_Allreduce(&in, &out, 1, MPI_INT, operation, MPI_COMM_WORLD);
    MPI_Finalize();
}
#else
__attribute__((noinline)) static void gomp_barrier_wait(void)
{
    fault(counts[1]);
}
#define wait_for_others gomp_barrier_wait
#endif

int main(int argc, char **argv)
{
    for (int i = 1; i < argc && i <= 2; i++)
        counts[i - 1] = strtol(argv[i], NULL, 10);
    pthread_t thread;
    if (fork() == 0) {
        work(NULL);
        _exit(0);
    }
    pthread_create(&thread, NULL, work, NULL);
    work(NULL);
    pthread_join(thread, NULL);
    wait(NULL);
    wait_for_others();
    return 0;
}
