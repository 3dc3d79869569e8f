/* The count of a rank is exact. Its waiting is kept out in two ways. OpenMP's threads are told to
 * sleep where they would spin. MPI cannot be, so the probe reads a counter of each thread's own
 * around every MPI call, and that is subtracted. */
#include "measure/count/hardware.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/json.h"
#include "base/json_writer.h"
#include "base/sink.h"
#include "measure/benchmark.h"
#include "measure/count/owner.h"
#include "measure/count/samples.h"
#include "measure/cpus.h"
#include "measure/preload.h"

static const char COUNTS_FILE[] = "counts.json", MPI_FILE[] = "in-mpi.txt";

/* Passes on the signals with which a launcher ends a rank or talks to it. */
static int drain_until_exit(tr_watch *watch, pid_t child, const sigset_t *awaited)
{
    const struct timespec pause = {.tv_nsec = 4000000};
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        int signal = sigtimedwait(awaited, NULL, &pause);
        if (signal > 0 && signal != SIGCHLD)
            kill(child, signal);
        tr_watch_drain(watch);
    }
    tr_watch_drain(watch);
    return status;
}

typedef struct {
    void (*run)(const void *data); /* in the child, which ends afterwards */
    const void *data;
    bool execs;
} job;

/* The child says that it is ready, and then waits until the parent closes its end of `gate`. */
static pid_t start_child(job work, const int gate[2], const sigset_t *blocked)
{
    pid_t child = fork();
    if (child != 0)
        return child;
    close(gate[0]);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pthread_sigmask(SIG_SETMASK, blocked, NULL);
    if (write(gate[1], "", 1) == 1 && read(gate[1], &(char){0}, 1) == 0)
        work.run(work.data);
    _exit(0);
}

/* Returns a new watch, after the child has ended. */
static tr_watch *run_watched(const tr_event *event, job work, const sigset_t *awaited, int *status,
                             GError **error)
{
    int gate[2] = {-1, -1};
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, awaited, &before);
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) == 0
                      ? start_child(work, gate, &before)
                      : -1;
    tr_watch *watch = NULL;
    if (child < 0 || close(gate[1]) != 0 || read(gate[0], &(char){0}, 1) != 1)
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "cannot start a process: %s",
                    g_strerror(errno));
    else
        watch = tr_watch_new(event, child, work.execs, error);
    if (!watch && child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    close(gate[0]);
    if (watch)
        *status = drain_until_exit(watch, child, awaited);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return watch;
}

static sigset_t set_of(const int *signals)
{
    sigset_t set;
    sigemptyset(&set);
    for (; *signals; signals++)
        sigaddset(&set, *signals);
    (void)signal(SIGCHLD, SIG_DFL); /* if it is ignored, children leave no exit status */
    return set;
}

typedef struct {
    const tr_event *event;
    uint64_t count;
    int first_cpu, last_cpu;
} known_work;

/* Half of it is in a child, and the halves are on the first and the last CPU, which on a hybrid
 * processor are of different kinds. */
static void do_known_work(const void *data)
{
    const known_work *work = data;
    pid_t child = fork();
    cpu_set_t cpu;
    CPU_ZERO(&cpu);
    CPU_SET(child == 0 ? work->first_cpu : work->last_cpu, &cpu);
    sched_setaffinity(0, sizeof cpu, &cpu);
    work->event->cause(work->count / 2);
    if (child > 0)
        waitpid(child, NULL, 0);
}

static bool count_known_work(const tr_event *event, uint64_t length, double *count, double *sampled,
                             GError **error)
{
    tr_cpus cpus = {0};
    tr_cpus_allowed(&cpus);
    known_work work = {event, length, cpus.items[0].number,
                       cpus.items[MAX(cpus.count, 1) - 1].number};
    sigset_t awaited = set_of((int[]){SIGCHLD, 0});
    g_autoptr(tr_watch) watch =
        run_watched(event, (job){do_known_work, &work}, &awaited, &(int){0}, error);
    if (!watch)
        return false;
    g_autoptr(GHashTable) functions = tr_function_counts_new();
    double period = 0;
    *sampled =
        tr_count_samples_name(tr_watch_samples(watch, &period), functions).in_program * period;
    return tr_watch_read(watch, count, error);
}

/* The work is also counted at a length of 0, so that what surrounds it cancels. */
bool tr_check_event(const tr_event *event, GError **error)
{
    const double tolerance = 0.005, expected = (double)event->checked_count;
    double around = 0, all = 0, sampled = 0;
    if (!count_known_work(event, 0, &around, &sampled, error) ||
        !count_known_work(event, event->checked_count, &all, &sampled, error))
        return false;
    if (fabs(all - around - expected) > tolerance * expected)
        return tr_fail(error, TR_ERROR_USAGE, "the counter gave %.0f for a loop of %.0f",
                       all - around, expected);
    return sampled > 0.1 * expected ||
           tr_fail(error, TR_ERROR_USAGE, "the counter gives too few samples to name functions");
}

typedef struct {
    char *const *argv;
    char **environment;
} command;

/* Where things lie in memory changes the paths through memcpy and the like. */
static void become(const void *data)
{
    const command *c = data;
    personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    execvpe(*c->argv, c->argv, c->environment);
    dprintf(STDERR_FILENO, "treering: cannot start %s: %s\n", *c->argv, strerror(errno));
    _exit(127);
}

static bool ask_probe(const tr_event *event, const char *folder, GArray *variables, GError **error)
{
    g_autoptr(GArray) configs = tr_event_configs(event);
    g_autoptr(GString) events = g_string_new(NULL);
    g_string_printf(events, "%u", event->type);
    for (size_t i = 0; i < configs->len; i++)
        g_string_append_printf(events, " %" PRIu64, g_array_index(configs, uint64_t, i));
    tr_pairs_set(variables, "TREERING_PROBE_COUNT", events->str);
    return tr_preload_probe(folder, variables, error);
}

static char **environment_for(const tr_event *event, const char *folder, bool uses_mpi,
                              GError **error)
{
    g_autoptr(GArray) variables = tr_pairs_new();
    tr_pairs_set(variables, "OMP_WAIT_POLICY", "passive");
    tr_pairs_set(variables, "GOMP_SPINCOUNT", "0");
    tr_pairs_set(variables, "KMP_BLOCKTIME", "0");
    if (uses_mpi && !ask_probe(event, folder, variables, error))
        return NULL;
    char **environment = g_get_environ();
    TR_EACH_PAIR (variable, variables)
        environment = g_environ_setenv(environment, variable->name, variable->text, true);
    return environment;
}

/* Each process that has called MPI has added a line. NaN if none has. */
static bool read_mpi_count(const char *folder, double *count, GError **error)
{
    g_autofree char *path = g_build_filename(folder, MPI_FILE, NULL), *text = NULL;
    *count = g_file_get_contents(path, &text, NULL, NULL) ? 0 : NAN;
    for (char *at = text; at && *at; at++) {
        *count += (double)g_ascii_strtoull(at, &at, 10);
        if (*at != '\n')
            return tr_fail(error, TR_ERROR_USAGE, "a thread had no counter during its MPI calls");
    }
    return true;
}

/* A runtime may spin all the same: LLVM's at a lock, or an MPI that is linked statically. Only the
 * samples show that. A few of them are its bookkeeping, and would bring more noise than they are
 * worth, so only what exceeds those is subtracted. */
static bool count_functions(const tr_watch *watch, const char *folder, GHashTable *functions,
                            double *scale, GError **error)
{
    enum { BOOKKEEPING_SAMPLES = 100 };
    double total = 0, in_mpi = 0, period = 0;
    if (!tr_watch_read(watch, &total, error) || !read_mpi_count(folder, &in_mpi, error))
        return false;
    tr_sample_totals samples = tr_count_samples_name(tr_watch_samples(watch, &period), functions);
    double in_runtimes = samples.in_openmp + (isnan(in_mpi) ? samples.in_mpi : 0),
           spinning = fmax(in_runtimes - BOOKKEEPING_SAMPLES, 0);
    total = fmax(total - (isnan(in_mpi) ? 0 : in_mpi) - spinning * period, 0);
    if (samples.in_program == 0)
        tr_add_to_function(functions, "(unknown)", 1);
    *scale = total / fmax(samples.in_program, 1);
    return true;
}

static bool write_counts(const tr_watch *watch, const char *folder, GError **error)
{
    g_autoptr(GHashTable) functions = tr_function_counts_new();
    g_autoptr(GError) failure = NULL;
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    tr_json_writer *w = &(tr_json_writer){.out = sink->text};
    double scale = 0;
    tr_json_open(w, NULL, '{');
    if (count_functions(watch, folder, functions, &scale, &failure)) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, functions);
        tr_json_open(w, "functions", '{');
        for (void *name, *samples; g_hash_table_iter_next(&each, &name, &samples);)
            tr_json_put_number(w, name, *(double *)samples * scale);
        tr_json_close(w, '}');
    } else {
        tr_json_put_text(w, "failure", failure->message);
    }
    tr_json_close(w, '}');
    g_autofree char *path = g_build_filename(folder, COUNTS_FILE, NULL);
    return tr_sink_commit(sink, path, error);
}

int tr_count_events(const tr_event *event, const char *folder, bool uses_mpi, char *const *program,
                    GError **error)
{
    g_auto(GStrv) environment = environment_for(event, folder, uses_mpi, error);
    sigset_t awaited = set_of((int[]){SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, 0});
    int status = 0;
    job work = {become, &(command){program, environment}, .execs = true};
    g_autoptr(tr_watch) watch =
        environment ? run_watched(event, work, &awaited, &status, error) : NULL;
    return watch && write_counts(watch, folder, error) ? status : -1;
}

bool tr_read_event_counts(const char *folder, GHashTable *functions, GError **error)
{
    g_autofree char *path = g_build_filename(folder, COUNTS_FILE, NULL);
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    g_autoptr(tr_json_doc) doc = tr_json_read(in, error);
    if (!doc)
        return false;
    const tr_json *counts = tr_json_get(tr_json_root(doc), "functions", TR_JSON_OBJECT);
    if (!counts)
        return tr_fail(error, TR_ERROR_USAGE, "%s; TREERING_COUNTER=valgrind needs no counter",
                       tr_json_string_in(tr_json_root(doc), "failure"));
    TR_JSON_EACH (name, counts)
        tr_add_to_function(functions, name->string, name[1].number);
    return true;
}
