/* Preloaded into treering, it makes the kernel's counters go wrong in the way that FAULT names:
 *
 *     miscounts   the counter of instructions counts nanoseconds
 *     forbidden   none can be opened
 *     shared      those of a program run for half of the time */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static long shared_fd = -1;

static int has_fault(const char *name)
{
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

long syscall(long sysno, ...)
{
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    long words[6];
    va_list arguments;
    va_start(arguments, sysno);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    struct perf_event_attr *event = sysno == SYS_perf_event_open ? (void *)words[0] : NULL;
    if (event && has_fault("forbidden")) {
        errno = EACCES;
        return -1;
    }
    if (event && has_fault("miscounts")) {
        event->type = PERF_TYPE_SOFTWARE;
        event->config = PERF_COUNT_SW_TASK_CLOCK;
    }
    long result = real(sysno, words[0], words[1], words[2], words[3], words[4], words[5]);
    if (event && has_fault("shared") && event->enable_on_exec && event->sample_period == 0)
        shared_fd = result;
    return result;
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
    ssize_t result = syscall(SYS_read, fd, buf, nbytes);
    if (fd == shared_fd && result == 3 * sizeof(uint64_t))
        ((uint64_t *)buf)[2] /= 2;
    return result;
}
