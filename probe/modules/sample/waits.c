/* The calls in which a thread waits. It gets no samples there, so they are timed.
 *
 * Some of them fail with EINTR after any signal handler, whatever SA_RESTART says. A signal that
 * the clock sent just before such a call could still be on its way, so it is blocked meanwhile. */
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/wrap.h"
#include "modules/sample/sampler.h"

typedef enum { RESTARTS, INTERRUPTIBLE } call_kind;

/* Returns whether the signal is to be unblocked afterwards. */
static bool begin_wait(const char *name, call_kind kind, const void *token)
{
    sample_open_wait(name, token);
    return kind == INTERRUPTIBLE && !probe_block_signal(true);
}

static void end_wait(bool unblocks, const void *token)
{
    if (unblocks)
        probe_block_signal(false);
    sample_close(token);
}

/* For calls that replace the thread's mask while they wait. */
static const sigset_t *with_signal(const sigset_t *mask, sigset_t *copy)
{
    if (!mask || !sample_is_on())
        return mask;
    *copy = *mask;
    sigaddset(copy, PROBE_SIGNAL);
    return copy;
}

#ifdef __x86_64__
/* Here dlsym may find a version from before 2003, which has another pthread_cond_t. */
static void *find_current(void *_Atomic *found, const char *name)
{
    if (!*found) {
        int saved = errno;
        *found = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
        errno = saved;
    }
    return *found;
}

#define CURRENT_VERSION(name)                                                                      \
    __extension__({                                                                                \
        static void *_Atomic found;                                                                \
        (__typeof__(&wrap_##name))find_current(&found, #name);                                     \
    })
#else
#define CURRENT_VERSION PROBE_REAL
#endif

#define WRAP_WITH(find, kind, may_wait, type, name, parameters, arguments)                         \
    PROBE_WRAPPER(type, name, parameters)                                                          \
    {                                                                                              \
        __auto_type real = find(name);                                                             \
        if (!sample_is_on() || !(may_wait))                                                        \
            return real arguments;                                                                 \
        char token = 0;                                                                            \
        bool unblocks = begin_wait(#name, kind, &token);                                           \
        type result = real arguments;                                                              \
        end_wait(unblocks, &token);                                                                \
        return result;                                                                             \
    }
#define WRAP_IF(...) WRAP_WITH(PROBE_REAL, __VA_ARGS__)
#define WRAP(kind, ...) WRAP_IF(kind, true, __VA_ARGS__)

#define MASK with_signal(mask, &(sigset_t){0})
#define LASTS(span) (!(span) || (span)->tv_sec > 0 || (span)->tv_nsec > 0)

// clang-format off
WRAP(INTERRUPTIBLE, unsigned, sleep, (unsigned seconds), (seconds))
WRAP(INTERRUPTIBLE, int, usleep, (useconds_t span), (span))
WRAP(INTERRUPTIBLE, int, nanosleep, (const struct timespec *span, struct timespec *left), (span, left))
WRAP(INTERRUPTIBLE, int, clock_nanosleep, (clockid_t clock, int flags, const struct timespec *span, struct timespec *left), (clock, flags, span, left))
WRAP(INTERRUPTIBLE, int, pause, (void), ())
WRAP(INTERRUPTIBLE, int, sigsuspend, (const sigset_t *mask), (MASK))

WRAP_IF(INTERRUPTIBLE, ms != 0, int, poll, (struct pollfd *fds, nfds_t n, int ms), (fds, n, ms))
WRAP_IF(INTERRUPTIBLE, ms != 0, int, __poll_chk, (struct pollfd *fds, nfds_t n, int ms, size_t room), (fds, n, ms, room))
WRAP_IF(INTERRUPTIBLE, LASTS(span), int, ppoll, (struct pollfd *fds, nfds_t n, const struct timespec *span, const sigset_t *mask), (fds, n, span, MASK))
WRAP_IF(INTERRUPTIBLE, !span || span->tv_sec > 0 || span->tv_usec > 0, int, select, (int n, fd_set *in, fd_set *out, fd_set *odd, struct timeval *span), (n, in, out, odd, span))
WRAP_IF(INTERRUPTIBLE, LASTS(span), int, pselect, (int n, fd_set *in, fd_set *out, fd_set *odd, const struct timespec *span, const sigset_t *mask), (n, in, out, odd, span, MASK))
WRAP_IF(INTERRUPTIBLE, ms != 0, int, epoll_wait, (int fd, struct epoll_event *events, int n, int ms), (fd, events, n, ms))
WRAP_IF(INTERRUPTIBLE, ms != 0, int, epoll_pwait, (int fd, struct epoll_event *events, int n, int ms, const sigset_t *mask), (fd, events, n, ms, MASK))

WRAP_IF(INTERRUPTIBLE, !(flags & MSG_DONTWAIT), ssize_t, recv, (int fd, void *to, size_t n, int flags), (fd, to, n, flags))
WRAP_IF(INTERRUPTIBLE, !(flags & MSG_DONTWAIT), ssize_t, recvfrom, (int fd, void *to, size_t n, int flags, struct sockaddr *peer, socklen_t *size), (fd, to, n, flags, peer, size))
WRAP_IF(INTERRUPTIBLE, !(flags & MSG_DONTWAIT), ssize_t, recvmsg, (int fd, struct msghdr *message, int flags), (fd, message, flags))
WRAP(INTERRUPTIBLE, int, accept, (int fd, struct sockaddr *peer, socklen_t *size), (fd, peer, size))
WRAP(INTERRUPTIBLE, int, accept4, (int fd, struct sockaddr *peer, socklen_t *size, int flags), (fd, peer, size, flags))
WRAP(INTERRUPTIBLE, int, connect, (int fd, const struct sockaddr *peer, socklen_t size), (fd, peer, size))

WRAP(RESTARTS, int, system, (const char *command), (command))
WRAP(RESTARTS, pid_t, wait, (int *status), (status))
WRAP_IF(RESTARTS, !(flags & WNOHANG), pid_t, waitpid, (pid_t pid, int *status, int flags), (pid, status, flags))
WRAP_IF(RESTARTS, !(flags & WNOHANG), pid_t, wait3, (int *status, int flags, struct rusage *usage), (status, flags, usage))
WRAP_IF(RESTARTS, !(flags & WNOHANG), pid_t, wait4, (pid_t pid, int *status, int flags, struct rusage *usage), (pid, status, flags, usage))
WRAP_IF(RESTARTS, !(flags & WNOHANG), int, waitid, (idtype_t type, id_t id, siginfo_t *info, int flags), (type, id, info, flags))

WRAP(RESTARTS, int, sched_yield, (void), ())
WRAP(RESTARTS, int, pthread_join, (pthread_t thread, void **value), (thread, value))
WRAP(RESTARTS, int, pthread_barrier_wait, (pthread_barrier_t *barrier), (barrier))
WRAP_WITH(CURRENT_VERSION, RESTARTS, true, int, pthread_cond_wait, (pthread_cond_t *condition, pthread_mutex_t *mutex), (condition, mutex))
WRAP_WITH(CURRENT_VERSION, RESTARTS, true, int, pthread_cond_timedwait, (pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until), (condition, mutex, until))
WRAP(RESTARTS, int, pthread_cond_clockwait, (pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock, const struct timespec *until), (condition, mutex, clock, until))
WRAP(RESTARTS, int, sem_wait, (sem_t *semaphore), (semaphore))
WRAP(INTERRUPTIBLE, int, sem_timedwait, (sem_t *semaphore, const struct timespec *until), (semaphore, until))
WRAP(INTERRUPTIBLE, int, sem_clockwait, (sem_t *semaphore, clockid_t clock, const struct timespec *until), (semaphore, clock, until))
// clang-format on
