/* Own CPU time: stencil 0.15 s, and norm 0.1 s below solve and 0.05 s below main. Then it sleeps.
 *
 * With -DNO_PERF, perf_event_open is forbidden. With -DCOUNTERS, each hardware counter counts the
 * nanoseconds of CPU time. Both need -rdynamic. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sys/syscall.h>

#include "work.h"

#if defined(NO_PERF) || defined(COUNTERS)
long syscall(long number, long a, long b, long c, long d, long e, long f)
{
    static long (*real)(long, ...);
    real = real ? real : dlsym(RTLD_NEXT, "syscall");
    struct perf_event_attr *event = number == SYS_perf_event_open ? (void *)a : 0;
#ifdef NO_PERF
    if (event)
        return errno = EACCES, -1;
#endif
    if (event && event->type == PERF_TYPE_HARDWARE) {
        event->type = PERF_TYPE_SOFTWARE;
        event->config = PERF_COUNT_SW_TASK_CLOCK;
    }
    return real(number, a, b, c, d, e, f);
}
#endif

NOINLINE void stencil(void)
{
    WORK(0.15);
}

NOINLINE void norm(double seconds)
{
    WORK(seconds);
}

void solve(void);
EXPORTED void solve(void)
{
    stencil();
    norm(0.1);
}

NOINLINE int wait_for_input(void)
{
    return nanosleep(&(struct timespec){0, 50000000}, 0) != 0 || poll(0, 0, 50) != 0;
}

int main(void)
{
    solve();
    norm(0.05);
    return wait_for_input();
}
