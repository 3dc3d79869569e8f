/* Starts the probe if TREERING_PROBE_DIR is set, and writes one file there when the process ends.
 * docs/probe.md has the format. A failure is silent, since the program's output is its own. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/core.h"

enum { DEFAULT_MIB = 64, MAX_MIB = 65536, HOST_BYTES = 256 };
enum { PATH_BYTES = PATH_MAX + 2 * HOST_BYTES };

atomic_bool probe_active;
const probe_module *probe_started[PROBE_MAX_MODULES + 1];

static struct {
    char folder[PATH_MAX], host[HOST_BYTES];
    char path[PATH_BYTES], draft[PATH_BYTES];
    size_t memory_bytes;
    pid_t pid, parent;
    uint64_t start_ns;
    bool is_forked;
    long launchers_rank;
    int rank, size; /* the size is 0 unless MPI has told */
    int named_size; /* what the file of names says of it; -1 before there is one */
    atomic_bool is_writing;
} process;

void *probe_map_memory(size_t *size_bytes)
{
    void *memory = mmap(NULL, process.memory_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    *size_bytes = process.memory_bytes;
    return memory == MAP_FAILED ? NULL : memory;
}

void probe_set_rank(int rank, int size)
{
    process.rank = rank;
    process.size = size;
}

const char *probe_folder(void)
{
    return process.folder;
}

const char *probe_host(void)
{
    return process.host;
}

bool probe_has_other_ranks(void)
{
    return process.size > 1 && !process.is_forked && process.pid == getpid();
}

static long launchers_rank(void)
{
    static const char *const NAMES[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                        "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        const char *text = getenv(NAMES[i]);
        if (text)
            return strtol(text, NULL, 10);
    }
    return 0;
}

static void note_identity(void)
{
    process.pid = getpid();
    process.parent = getppid();
    process.start_ns = probe_now_ns();
    process.named_size = -1;
}

static void restart_in_child(void)
{
    if (!atomic_exchange(&probe_active, false))
        return;
    int saved = errno;
    note_identity();
    process.is_forked = true;
    process.is_writing = false;
    probe_threads_reset();
    if (probe_tree_restart()) {
        TELL_MODULES(forked);
        probe_active = true;
        probe_threads_start_first();
    }
    errno = saved;
}

static void finish_at_exit(int status, void *unused)
{
    (void)status, (void)unused;
    probe_finish();
}

static void finish_at_quick_exit(void)
{
    probe_finish();
}

static bool read_settings(void)
{
    const char *folder = getenv("TREERING_PROBE_DIR"), *limit = getenv("TREERING_PROBE_MIB");
    long mib = limit ? strtol(limit, NULL, 10) : DEFAULT_MIB;
    process.memory_bytes = (size_t)mib << 20;
    process.launchers_rank = launchers_rank();
    gethostname(process.host, sizeof process.host - 1);
    return folder && realpath(folder, process.folder) && mib > 0 && mib <= MAX_MIB;
}

/* Unlike a destructor, a function given to on_exit here runs after all libraries' destructors, in
 * which they flush files and finalize MPI. */
__attribute__((constructor)) void probe_start(void)
{
    static atomic_bool is_tried;
    if (atomic_exchange(&is_tried, true))
        return;
    int saved = errno;
    if (read_settings() && probe_tree_start() && probe_threads_prepare() &&
        pthread_atfork(NULL, NULL, restart_in_child) == 0 && on_exit(finish_at_exit, NULL) == 0) {
        (void)at_quick_exit(finish_at_quick_exit);
        note_identity();
        probe_clock_start();
        probe_withdraw_exec();
        probe_guard_signals();
        probe_threads_reset();
        size_t count = 0;
        for (const probe_module *const *module = probe_modules; *module; module++)
            if (count < PROBE_MAX_MODULES && (!(*module)->start || (*module)->start()))
                probe_started[count++] = *module;
        probe_tree_tell_modules();
        probe_active = true;
        probe_threads_start_first();
    }
    errno = saved;
}

static uint64_t cpu_ns(int who)
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (uint64_t)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000000 +
           (uint64_t)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
}

static void write_header(uint64_t now_ns)
{
    probe_print("treering-probe 2\n");
    if (process.size > 0 && process.is_forked)
        probe_print("mpi-rank %d\n", process.rank);
    else if (process.size > 0)
        probe_print("mpi-rank %d\nmpi-size %d\n", process.rank, process.size);
    else
        probe_print("rank %ld\n", process.launchers_rank);
    probe_print("process %d %d %d %" PRIu64 " %" PRIu64 " ", process.pid, process.parent,
                process.is_forked, process.start_ns, now_ns);
    probe_print_last(process.host);
    probe_print("cpu %" PRIu64 " %" PRIu64 "\n", cpu_ns(RUSAGE_SELF), cpu_ns(RUSAGE_CHILDREN));
}

/* The file gets its name only when it is whole. */
static void write_file(uint64_t now_ns)
{
    snprintf(process.path, sizeof process.path, "%s/%s-%d-%" PRIu64 ".probe", process.folder,
             process.host, process.pid, now_ns);
    snprintf(process.draft, sizeof process.draft, "%s/.%s-%d", process.folder, process.host,
             process.pid);
    if (!probe_file_open(process.draft, false))
        return;
    write_header(now_ns);
    probe_tree_write(now_ns);
    FOR_MODULES_WITH (module, write) {
        probe_file_section((*module)->name);
        (*module)->write();
    }
    probe_file_section(NULL);
    probe_print("end\n");
    if (!probe_file_close() || rename(process.draft, process.path) != 0)
        unlink(process.draft);
}

/* The core's lines are read in the section `regions` too, and later ones replace earlier ones. */
size_t probe_append_names(const char *path, bool is_last)
{
    if (!probe_file_open(path, true))
        return 0;
    probe_file_section(process.named_size < 0 ? NULL : "regions");
    if (is_last || process.named_size != process.size)
        write_header(probe_now_ns());
    process.named_size = process.size;
    probe_tree_write_names(is_last);
    FOR_MODULES_WITH (module, write_names) {
        probe_file_section((*module)->name);
        (*module)->write_names(is_last);
    }
    probe_file_section(NULL);
    probe_file_close();
    return probe_file_written();
}

/* A program without regions and files differs from one that the probe could not enter. */
static void mark_idle(void)
{
    *process.path = '\0';
    snprintf(process.draft, sizeof process.draft, "%s/.idle", process.folder);
    if (!process.is_forked && probe_file_open(process.draft, false))
        probe_file_close();
}

static bool has_data(void)
{
    bool found = !probe_tree_is_empty();
    FOR_MODULES_WITH (module, has_data)
        found |= (*module)->has_data();
    return found;
}

uint64_t probe_lock_files(void)
{
    uint64_t all = UINT64_MAX, before = 0;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &before, sizeof all);
    while (atomic_exchange(&process.is_writing, true))
        syscall(SYS_sched_yield);
    return before;
}

void probe_unlock_files(uint64_t signals)
{
    process.is_writing = false;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &signals, NULL, sizeof signals);
}

/* A second thread that wants to end the process waits here until the first has written the file. No
 * signal handler can get in between, and none can end the process before the file is whole. */
bool probe_finish(void)
{
    if (process.pid != getpid())
        return false;
    int saved = errno;
    uint64_t signals = probe_lock_files();
    bool was_active = atomic_exchange(&probe_active, false);
    if (was_active) {
        uint64_t now_ns = probe_now_ns();
        TELL_MODULES(stop);
        if (has_data())
            write_file(now_ns);
        else
            mark_idle();
    }
    probe_unlock_files(signals);
    errno = saved;
    return was_active;
}

void probe_resume(void)
{
    int saved = errno;
    unlink(process.path);
    probe_active = true;
    TELL_MODULES(resume);
    errno = saved;
}

static void name_announcement(char path[static PATH_BYTES])
{
    snprintf(path, PATH_BYTES, "%s/%s-%d-exec.probe", process.folder, process.host, getpid());
}

void probe_announce_exec(const char *program)
{
    if (process.pid == 0)
        return;
    int saved = errno;
    char path[PATH_BYTES], text[3 * HOST_BYTES];
    name_announcement(path);
    const char *name = !program ? "" : strrchr(program, '/') ? strrchr(program, '/') + 1 : program;
    int size = snprintf(text, sizeof text,
                        "treering-probe 2\nrank %ld\nprocess %d %d 0 0 0 %s\nunentered %.*s\nend\n",
                        process.launchers_rank, getpid(), getppid(), process.host,
                        (int)(strcspn(name, "\r\n") % HOST_BYTES), name);
    long fd = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd >= 0 && syscall(SYS_write, fd, text, size) != size)
        syscall(SYS_unlinkat, AT_FDCWD, path, 0);
    if (fd >= 0)
        syscall(SYS_close, fd);
    errno = saved;
}

void probe_withdraw_exec(void)
{
    if (process.pid == 0)
        return;
    int saved = errno;
    char path[PATH_BYTES];
    name_announcement(path);
    syscall(SYS_unlinkat, AT_FDCWD, path, 0);
    errno = saved;
}
