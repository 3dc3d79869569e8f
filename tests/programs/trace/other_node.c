/* Preloaded, this makes a process seem to run on another node. Its monotonic clock is 100 s ahead
 * and runs 2% fast, and its time of day is 3 s behind. */
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long long start_ns;

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    int result = (int)syscall(SYS_clock_gettime, clock_id, tp);
    long long ns = tp->tv_sec * 1000000000LL + tp->tv_nsec;
    if (clock_id == CLOCK_MONOTONIC) {
        start_ns = start_ns ? start_ns : ns;
        ns += 100000000000 + (ns - start_ns) / 50;
    } else if (clock_id == CLOCK_REALTIME) {
        ns -= 3000000000;
    }
    *tp = (struct timespec){ns / 1000000000, ns % 1000000000};
    return result;
}

/* Only the probe, which asks first, gets the other name. MPI has to find its own node. */
int gethostname(char *name, size_t len)
{
    static int is_asked;
    char all[6][65];
    syscall(SYS_uname, all);
    strncpy(name, is_asked++ ? all[1] : "other", len);
    return 0;
}
