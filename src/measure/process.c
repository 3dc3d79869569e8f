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

#include "base/context.h"

/* A launcher needs a moment to pass a signal on to its ranks. */
static const double GRACE_S = 3;
static const double POLL_S = 0.05;
static const int INTERRUPTIONS[] = {SIGINT, SIGTERM, SIGHUP};

void tr_hold_signals(void)
{
    sigset_t held;
    struct sigaction hangup = {0};
    sigemptyset(&held);
    for (size_t i = 0; i < G_N_ELEMENTS(INTERRUPTIONS); i++)
        sigaddset(&held, INTERRUPTIONS[i]);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN) /* as under nohup */
        sigdelset(&held, SIGHUP);
    (void)signal(SIGCHLD, SIG_DFL); /* if it is ignored, children leave no exit status */
    pthread_sigmask(SIG_BLOCK, &held, NULL);
}

static int interruption(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < G_N_ELEMENTS(INTERRUPTIONS); i++)
        if (sigismember(&pending, INTERRUPTIONS[i]))
            return INTERRUPTIONS[i];
    return tr_is_cancelled() ? SIGINT : 0;
}

static double now_s(void)
{
    return (double)g_get_monotonic_time() / 1e6;
}

int tr_pause(double seconds)
{
    double until_s = now_s() + seconds;
    while (seconds > 0 && !interruption()) {
        g_usleep((gulong)ceil(1e6 * fmin(seconds, POLL_S)));
        seconds = until_s - now_s();
    }
    return interruption();
}

/* A thread of its own waits for the child, and so takes the time at once when it ends. Meanwhile
 * the caller's thread is free to watch the clock and to notice interruptions. */
typedef struct {
    GPid pid;
    GAsyncQueue *news; /* gets one item, when the child has ended */
    double end_s;
    bool has_ended; /* as the caller's thread knows */
} child;

/* Leaves the child unreaped, so that its group's number cannot be given to anyone else. */
static void *await_child(void *data)
{
    child *c = data;
    siginfo_t info;
    (void)TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)c->pid, &info, WEXITED | WNOWAIT));
    c->end_s = now_s();
    g_async_queue_push(c->news, c);
    return NULL;
}

static bool ends_within(child *c, double seconds)
{
    c->has_ended =
        c->has_ended || g_async_queue_timeout_pop(c->news, (guint64)(1e6 * fmax(seconds, 0)));
    return c->has_ended;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static tr_outcome reap(GPid pid)
{
    int status = 0;
    struct rusage usage = {0};
    bool is_known = TEMP_FAILURE_RETRY(wait4(pid, &status, 0, &usage)) == pid;
    return (tr_outcome){.exit_status = is_known && WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                        .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                        .cpu_s = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                        .peak_bytes = 1024 * (double)usage.ru_maxrss};
}

/* A script ends at once on SIGTERM, while its program may still be writing its profile. */
static void end_group(GPid group)
{
    double until_s = now_s() + 1;
    while (kill(-group, 0) == 0) {
        if (now_s() > until_s) {
            kill(-group, SIGKILL);
            return;
        }
        g_usleep(G_USEC_PER_SEC / 200);
    }
}

static tr_outcome watch(const tr_process *process, GPid pid, double start_s)
{
    g_autoptr(GAsyncQueue) news = g_async_queue_new();
    child c = {pid, news};
    GThread *waiter = tr_thread_start("child", await_child, &c);
    if (!waiter) { /* as on a login node; then nothing can end the child early */
        await_child(&c);
        ends_within(&c, 0);
    }
    double deadline_s = process->timeout_s > 0 ? start_s + process->timeout_s : INFINITY;
    bool is_late = false;
    while (!is_late && !ends_within(&c, fmin(POLL_S, deadline_s - now_s())))
        is_late = interruption() || now_s() >= deadline_s;
    double stop_s = now_s();

    GPid target = process->log ? -pid : pid;
    if (!process->log && interruption() == SIGINT) /* the terminal has sent it to the child too */
        ends_within(&c, GRACE_S);
    if (!c.has_ended)
        kill(target, SIGTERM);
    if (!ends_within(&c, GRACE_S) || !is_late)
        kill(target, SIGKILL);
    if (waiter)
        g_thread_join(waiter);

    tr_outcome o = reap(pid);
    if (is_late && process->log)
        end_group(pid);
    o.wall_s = fmin(c.end_s, stop_s) - start_s;
    /* A batch system signals the child and us at once. */
    o.ending = !is_late && o.exit_status == 0 ? TR_ENDED_OK
               : interruption()               ? TR_ENDED_INTERRUPTED
               : is_late                      ? TR_ENDED_TIMEOUT
                                              : TR_ENDED_FAILED;
    return o;
}

static void prepare_child(void *data)
{
    const tr_process *process = data;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (process->log)
        setpgid(0, 0);
    if (process->cpus)
        sched_setaffinity(0, sizeof *process->cpus, process->cpus);
}

bool tr_run_process(const tr_process *process, tr_outcome *outcome, GError **error)
{
    const char *log = process->log;
    int fd = log ? open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (log && fd < 0)
        return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", log, g_strerror(errno));
#ifdef __GLIBC__
    malloc_trim(0); /* the child's peak memory starts at what it inherits */
#endif
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_DO_NOT_REAP_CHILD |
                        (log ? 0 : G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN);
    GPid pid = 0;
    double start_s = now_s();
    bool ok = g_spawn_async_with_fds(process->directory, process->argv, process->environment, flags,
                                     prepare_child, (void *)process, &pid, -1, fd, fd, error);
    if (log)
        close(fd);
    if (ok)
        *outcome = watch(process, pid, start_s);
    return ok;
}
