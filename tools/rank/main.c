/* treering-rank [--settings=FILE] PROGRAM ARGUMENT...
 *
 * Stands in front of each rank of a measured run. It sets the run's variables, binds the rank to
 * its cores, reports where it is, and then becomes the program. It starts on every node within the
 * measured time, so it needs nothing but libc. measure/rank_protocol.h has what it reads and
 * writes.
 *
 * Without arguments it is a task prolog of srun, and only prints the variables. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "measure/cpus.h"
#include "measure/rank_protocol.h"

enum { EXIT_NO_SETTINGS = 125, EXIT_NOT_STARTED = 127 };

typedef struct {
    const char *reports, *path, *step;
    int threads;
} settings;

/* The variables in which a launcher tells a rank who it is. Only ranks with a local rank are bound
 * here; the other launchers share out a node themselves. */
typedef struct {
    tr_rank_launcher kind;
    const char *sign, *rank, *size, *local_rank, *local_size;
} launcher;

/* An MPI's launcher may run within a job step, so srun comes after those. */
static const launcher LAUNCHERS[] = {
    {TR_STARTED_BY_OPEN_MPI, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {TR_STARTED_BY_OTHER, "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {TR_STARTED_BY_HYDRA, "MPI_LOCALRANKID", "PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID",
     "MPI_LOCALNRANKS"},
    {TR_STARTED_BY_OTHER, "FLUX_TASK_RANK", "FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    {TR_STARTED_BY_OTHER, "PALS_RANKID", "PALS_RANKID"},
    {TR_STARTED_BY_OTHER, "ALPS_APP_PE", "ALPS_APP_PE"},
    {TR_STARTED_BY_SRUN, "SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    {TR_STARTED_BY_OTHER, "PMIX_RANK", "PMIX_RANK"},
    {TR_STARTED_BY_OTHER, "PMI_RANK", "PMI_RANK", "PMI_SIZE"},
    {TR_STARTED_BY_NOTHING_KNOWN},
};

static int number_in(const char *variable)
{
    const char *text = variable ? getenv(variable) : NULL;
    return text && *text >= '0' && *text <= '9' ? (int)strtol(text, NULL, 10) : -1;
}

static bool has_any(const char *const *variables)
{
    while (*variables && !getenv(*variables))
        variables++;
    return *variables;
}

/* The launcher may have preloaded libraries of its own, or a script may have added to a path. */
static void set_variable(const char *name, const char *value)
{
    const char *now = getenv(name);
    bool is_preload = strcmp(name, "LD_PRELOAD") == 0;
    char *both = NULL;
    if (now && *value && (is_preload || strstr(name, "PATH")) && strstr(now, value))
        return;
    if (now && is_preload && !strstr(value, now) && asprintf(&both, "%s:%s", now, value) > 0)
        value = both;
    setenv(name, value, true);
    free(both);
}

static void unescape(char *text)
{
    char *out = text;
    for (; *text; text++)
        if (*text == '\\' && text[1])
            *out++ = *++text == 'n' ? '\n' : '\\';
        else
            *out++ = *text;
    *out = '\0';
}

static void take_variable(char *text, bool is_default, bool is_prolog)
{
    const char *name = strsep(&text, "=");
    if (!text || (is_default && getenv(name)))
        return;
    set_variable(name, text);
    if (is_prolog && !strchr(text, '\n')) /* which srun has no way to take */
        printf("export %s=%s\n", name, getenv(name));
}

/* Sets the variables. The other settings point into `lines`. */
static settings apply(char *lines, bool is_prolog)
{
    settings s = {0};
    for (char *text = NULL; (text = strsep(&lines, "\n"));) {
        const char *key = strsep(&text, " ");
        if (!text)
            continue;
        unescape(text);
        if (strcmp(key, "reports") == 0)
            s.reports = text;
        else if (strcmp(key, "path") == 0)
            s.path = text;
        else if (strcmp(key, "step") == 0)
            s.step = text;
        else if (strcmp(key, "bind") == 0)
            s.threads = (int)strtol(text, NULL, 10);
        else
            take_variable(text, strcmp(key, "default") == 0, is_prolog);
    }
    return s;
}

/* A new text, or NULL. The variables spare the ranks of a large job from opening one file. */
static char *read_settings(const char *path)
{
    const char *given = getenv(TR_RANK_OMPI_VARIABLE);
    given = given ? given : getenv(TR_RANK_SLURM_VARIABLE);
    if (given)
        return strdup(given);
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    char *text = NULL;
    size_t size = 0;
    if (getdelim(&text, &size, '\0', file) < 0) {
        free(text);
        text = NULL;
    }
    (void)fclose(file);
    return text;
}

static const launcher *find_launcher(const settings *s)
{
    const char *step = getenv("SLURM_STEP_ID");
    bool is_callers_step = step && s->step && strcmp(step, s->step) == 0;
    const launcher *by = LAUNCHERS;
    while (by->sign && (!getenv(by->sign) || (by->kind == TR_STARTED_BY_SRUN && is_callers_step)))
        by++;
    return by;
}

static void bind_rank(tr_cpus *cpus, const launcher *by, int threads)
{
    if (!tr_cpus_narrow(cpus, number_in(by->local_rank), number_in(by->local_size), threads))
        return;
    cpu_set_t mask = tr_cpus_mask(cpus);
    if (sched_setaffinity(0, sizeof mask, &mask) != 0) {
        tr_cpus_allowed(cpus);
    } else if (!has_any(TR_PLACING_VARIABLES)) {
        setenv("OMP_PLACES", "threads", true);
        setenv("OMP_PROC_BIND", "close", true);
    }
}

/* Appending is atomic among the processes of one host, also on NFS. */
static void report(const char *folder, const launcher *by, const tr_cpus *cpus)
{
    static const char *const PMI[] = {"PMI_RANK", "PMI_FD", "PMI_PORT", "I_MPI_PMI_LIBRARY", NULL};
    char host[HOST_NAME_MAX + 1] = "", path[PATH_MAX], line[128 + 24 * CPU_SETSIZE];
    gethostname(host, sizeof host - 1);
    snprintf(path, sizeof path, "%s/%s", folder, host);
    int size = snprintf(line, sizeof line, "%d %d %d %d %d %d", (int)getpid(), by->kind,
                        number_in(by->rank), number_in(by->size), has_any(PMI),
                        number_in("OMP_NUM_THREADS"));
    for (const tr_cpu *cpu = cpus->items; cpu < cpus->items + cpus->count; cpu++)
        size += snprintf(line + size, sizeof line - size, " %d:%d", cpu->number, cpu->core);
    line[size++] = '\n';
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0 || write(fd, line, size) != size || close(fd) != 0)
        (void)fprintf(stderr, TR_RANK_CANNOT_REPORT " to %s: %s\n", path, strerror(errno));
}

static void exec_in(const char *folders, char **argv)
{
    while (folders && *folders && !strchr(*argv, '/')) {
        char path[PATH_MAX];
        int size = (int)strcspn(folders, ":");
        snprintf(path, sizeof path, "%.*s/%s", size > 0 ? size : 1, size > 0 ? folders : ".",
                 *argv);
        execvp(path, argv);
        folders += size + (folders[size] == ':');
    }
}

static int become(const settings *s, char **argv)
{
    exec_in(s->path, argv);
    execvp(*argv, argv);
    int cause = errno;
    exec_in(".", argv); /* where mpirun and srun look too */
    (void)fprintf(stderr, TR_RANK_PROGRAM ": cannot start %s: %s\n", *argv, strerror(cause));
    return EXIT_NOT_STARTED;
}

int main(int argc, char **argv)
{
    size_t option_size = strlen(TR_RANK_FILE_OPTION);
    bool has_file = argc > 1 && strncmp(argv[1], TR_RANK_FILE_OPTION, option_size) == 0;
    const char *file = has_file ? argv[1] + option_size : NULL;
    char **command = argv + 1 + has_file, *lines = read_settings(file);
    if (!lines && file) {
        (void)fprintf(stderr, TR_RANK_PROGRAM ": cannot read %s, which all nodes have to share\n",
                      file);
        return EXIT_NO_SETTINGS;
    }
    settings s = apply(lines, !*command);
    if (*command && s.reports) {
        const launcher *by = find_launcher(&s);
        tr_cpus cpus;
        tr_cpus_allowed(&cpus);
        bind_rank(&cpus, by, s.threads);
        report(s.reports, by, &cpus);
    }
    int status = *command ? become(&s, command) : 0;
    free(lines);
    return status;
}
