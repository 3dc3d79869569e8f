#include "measure/process.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A launcher needs a moment to pass a signal on to its ranks. */
static const double GRACE_S = 3;

static sigset_t held, before;
static bool is_holding;
static int interruption;

void tr_hold_signals(void)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction now;
        if (SIGNALS[i] != SIGHUP ||
            (sigaction(SIGHUP, NULL, &now) == 0 && now.sa_handler != SIG_IGN)) /* as under nohup */
            sigaddset(&held, SIGNALS[i]);
    }
    (void)signal(SIGCHLD, SIG_DFL);
    is_holding = sigprocmask(SIG_BLOCK, &held, &before) == 0;
}

static double now_s(void)
{
    return (double)g_get_monotonic_time() / 1e6;
}

static void await_signal(double until_s)
{
    double left = fmin(fmax(until_s - now_s(), 0), 3600);
    int got =
        sigtimedwait(&held, NULL, &(struct timespec){(time_t)left, (long)(fmod(left, 1) * 1e9)});
    interruption = interruption == 0 && got > 0 && got != SIGCHLD ? got : interruption;
}

int tr_pause(double seconds)
{
    double until_s = now_s() + seconds;
    do
        await_signal(until_s);
    while (interruption == 0 && now_s() < until_s);
    return interruption;
}

static void prepare_child(void *unused G_GNUC_UNUSED)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (is_holding)
        sigprocmask(SIG_SETMASK, &before, NULL);
}

/* Leaves the child unreaped, so that its group's number cannot be given to anyone else. */
static bool has_ended(GPid pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static tr_outcome watch(GPid pid, double start_s, double timeout_s)
{
    double deadline_s = timeout_s > 0 ? start_s + timeout_s : INFINITY;
    while (!has_ended(pid) && interruption == 0 && now_s() < deadline_s)
        await_signal(deadline_s);
    tr_outcome o = {.wall_s = now_s() - start_s};
    bool is_late = !has_ended(pid);
    if (is_late)
        kill(-pid, SIGTERM);
    for (deadline_s = now_s() + GRACE_S; !has_ended(pid) && now_s() < deadline_s;)
        await_signal(deadline_s);
    kill(-pid, SIGKILL);
    int status = 0;
    struct rusage usage = {0};
    wait4(pid, &status, 0, &usage);
    o.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    o.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    o.cpu_s = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    o.peak_bytes = 1024 * (double)usage.ru_maxrss;
    /* A batch system signals the child and us at once. */
    o.ending = !is_late && o.exit_status == 0 ? TR_ENDED_OK
               : tr_pause(0)                  ? TR_ENDED_INTERRUPTED
               : is_late                      ? TR_ENDED_TIMEOUT
                                              : TR_ENDED_FAILED;
    return o;
}

bool tr_run_process(char **argv, char **environment, const char *log, double timeout_s,
                    tr_outcome *outcome, GError **error)
{
    int fd = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", log, g_strerror(errno));
#ifdef __GLIBC__
    malloc_trim(0); /* the child's peak memory starts at what it inherits */
#endif
    GPid pid = 0;
    double start_s = now_s();
    bool ok = g_spawn_async_with_fds(NULL, argv, environment,
                                     G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_DO_NOT_REAP_CHILD,
                                     prepare_child, NULL, &pid, -1, fd, fd, error);
    close(fd);
    if (ok)
        *outcome = watch(pid, start_s, timeout_s);
    return ok;
}
