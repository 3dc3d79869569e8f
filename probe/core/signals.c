/* Keeps the data of a process that is told to end, as at a job's time limit.
 *
 * The probe's handler stands in for the default action alone, and then takes that action. The
 * program never sees it: it reads SIG_DFL, and its own handlers replace ours. */
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/core.h"
#include "core/wrap.h"

/* The requests to end, and then the crashes. */
static const int ENDING_SIGNALS[] = {SIGTERM, SIGINT, SIGHUP, SIGSEGV,
                                     SIGBUS,  SIGFPE, SIGILL, SIGABRT};
enum { REQUEST_COUNT = 3, ENDING_COUNT = sizeof ENDING_SIGNALS / sizeof *ENDING_SIGNALS };

static size_t guarded_count;

static void finish_and_end(int number);
static void guard(int number);

PROBE_WRAPPER(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old))
{
    if (probe_swap_action(number, action, old))
        return 0;
    int result = PROBE_REAL(sigaction)(number, action, old);
    if (result == 0 && old && old->sa_handler == finish_and_end)
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    if (action)
        guard(number);
    return result;
}

#define WRAP_SIGNAL(name)                                                                          \
    PROBE_WRAPPER(sighandler_t, name, (int number, sighandler_t handler))                          \
    {                                                                                              \
        struct sigaction action = {.sa_handler = handler};                                         \
        if (probe_swap_action(number, &action, &action))                                           \
            return action.sa_handler;                                                              \
        sighandler_t old = PROBE_REAL(name)(number, handler);                                      \
        guard(number);                                                                             \
        return old == finish_and_end ? SIG_DFL : old;                                              \
    }

WRAP_SIGNAL(signal)
WRAP_SIGNAL(__sysv_signal) /* which is `signal` in strict C */
WRAP_SIGNAL(sigset)

/* A handler with SA_RESETHAND gets the default back from the kernel, and then calls one of these.
 */
PROBE_WRAPPER(int, raise, (int number))
{
    guard(number);
    return PROBE_REAL(raise)(number);
}

PROBE_WRAPPER(int, kill, (pid_t pid, int number))
{
    guard(number);
    return PROBE_REAL(kill)(pid, number);
}

/* A launcher kills all ranks as soon as one has ended, so each leaves the others time to write. */
static void wait_for_other_ranks(void)
{
    struct timespec rest = {.tv_nsec = 500 * 1000 * 1000};
    while (syscall(SYS_nanosleep, &rest, &rest) != 0 && errno == EINTR)
        continue;
}

/* The signal is blocked in here, so it ends the process as the handler returns. */
static void finish_and_end(int number)
{
    probe_finish();
    if (probe_has_other_ranks())
        wait_for_other_ranks();
    PROBE_REAL(sigaction)(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    PROBE_REAL(raise)(number);
}

static void guard(int number)
{
    struct sigaction action;
    for (size_t i = 0; i < guarded_count; i++)
        if (number == ENDING_SIGNALS[i] && PROBE_REAL(sigaction)(number, NULL, &action) == 0 &&
            action.sa_handler == SIG_DFL)
            PROBE_REAL(sigaction)(number, &(struct sigaction){.sa_handler = finish_and_end}, NULL);
}

static void guard_first(size_t count)
{
    guarded_count = getpid() != 1 ? count : 0; /* a container's first process ignores them */
    for (size_t i = 0; i < count; i++)
        guard(ENDING_SIGNALS[i]);
}

void probe_guard_signals(void)
{
    guard_first(REQUEST_COUNT);
}

void probe_guard_crashes(void)
{
    guard_first(ENDING_COUNT);
}
