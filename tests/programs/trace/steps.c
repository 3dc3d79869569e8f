/* steps COUNT MICROSECONDS [ENDING]: short steps, each with `solve` for that long, a third of that
 * in `smooth`, and two regions. Then it ends as it is told: crash, kill or hang. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <treering/probe.h>
#include <unistd.h>

static inline __attribute__((always_inline)) void spin(long nanoseconds)
{
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do
        clock_gettime(CLOCK_MONOTONIC, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < nanoseconds);
}

void solve(long nanoseconds);
__attribute__((noinline)) void solve(long nanoseconds)
{
    spin(nanoseconds);
}

void smooth(long nanoseconds);
__attribute__((noinline)) void smooth(long nanoseconds)
{
    spin(nanoseconds / 3);
}

int main(int argc, char **argv)
{
    for (long step = atol(argv[1]); step > 0; step--) {
        solve(1000 * atol(argv[2]));
        tr_region_begin("halo");
        tr_region_end("halo");
        smooth(1000 * atol(argv[2]));
        tr_region_begin("norm");
        tr_region_end("norm");
    }
    const char *ending = argc > 3 ? argv[3] : "";
    tr_region_begin("last");
    if (strcmp(ending, "crash") == 0)
        *(volatile int *)(long)argc = 0;
    if (strcmp(ending, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(ending, "hang") == 0)
        pause();
    tr_region_end("last");
    return 0;
}
