/* Starts the probe if TREERING_PROBE_DIR is set, and writes one file there when the process ends.
 * docs/probe.md has the format. A failure is silent, since the program's output is its own. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "state.h"

enum { USUAL_MIB = 64 };

static char folder[PATH_MAX];

/* A child that does not exec would report its parent's regions again. */
static void stop_in_child(void)
{
    probe.active = false;
}

__attribute__((constructor)) static void start(void)
{
    int saved = errno;
    const char *given = getenv("TREERING_PROBE_DIR"), *limit = getenv("TREERING_PROBE_MIB");
    long mib = limit ? strtol(limit, NULL, 10) : USUAL_MIB;
    probe.active = given && realpath(given, folder) && mib > 0 && mib <= 65536 &&
                   probe_start((size_t)mib << 20) && pthread_atfork(NULL, NULL, stop_in_child) == 0;
    errno = saved;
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

static void write_name(FILE *out, const char *name)
{
    for (; *name; name++)
        fputc(*name == '\n' || *name == '\r' ? ' ' : *name, out);
    fputc('\n', out);
}

/* Other threads may still be running; what they have open counts up to now. */
static void write_regions(FILE *out, size_t count, uint64_t now_ns)
{
    uint64_t unended = 0;
    for (const probe_region *r = probe.regions; r < probe.regions + count; r++) {
        uint64_t start_ns = r->start_ns,
                 open_ns = start_ns != 0 && start_ns < now_ns ? now_ns - start_ns : 0;
        unended += start_ns != 0 && r->kind == PROBE_REGION;
        if (!r->name)
            continue;
        fprintf(out, "%s %td %td %u %" PRIu64 " %" PRIu64 " %" PRIu64 " ",
                r->kind == PROBE_CALL ? "call" : "region", r - probe.regions + 1,
                r->parent ? r->parent - probe.regions + 1 : 0, r->thread, r->calls,
                r->total_ns + open_ns, r->bytes);
        write_name(out, r->name);
        const probe_work *work = &probe.work[r - probe.regions];
        if (work->flops + work->bytes > 0)
            fprintf(out, "work %.0f %.0f\n", work->flops, work->bytes);
    }
    fprintf(out, "dropped %" PRIu64 "\nunbalanced %" PRIu64 "\n", (uint64_t)probe.dropped,
            probe.mismatched + unended);
    if (probe.strays > 0)
        fprintf(out, "strays %" PRIu64 "\n", (uint64_t)probe.strays);
}

/* A program without regions and files differs from one that the probe could not enter. */
static void mark_idle(void)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/.idle", folder);
    FILE *mark = fopen(path, "we");
    if (mark)
        fclose(mark);
}

__attribute__((destructor)) static void finish(void)
{
    uint64_t now_ns = probe_now_ns();
    size_t count = probe.count < probe.capacity ? probe.count : probe.capacity;
    if (!atomic_exchange(&probe.active, false))
        return;
    if (count == 0) {
        mark_idle();
        return;
    }
    char host[256] = "", path[2 * PATH_MAX], draft[2 * PATH_MAX];
    gethostname(host, sizeof host - 1);
    snprintf(path, sizeof path, "%s/%s-%d-%" PRIu64 ".probe", folder, host, (int)getpid(), now_ns);
    snprintf(draft, sizeof draft, "%s/.%s-%d", folder, host, (int)getpid());
    FILE *out = fopen(draft, "we");
    if (!out)
        return;
    fprintf(out, "treering-probe 1\n%s %ld\n", probe.rank >= 0 ? "mpi-rank" : "rank",
            probe.rank >= 0 ? probe.rank : launchers_rank());
    for (const probe_space *space = probe.spaces;
         space < probe.spaces + PROBE_MAX_SPACES && *space->name; space++) {
        fprintf(out, "memory %" PRId64 " ", space->most_bytes);
        write_name(out, space->name);
    }
    write_regions(out, count, now_ns);
    fputs("end\n", out);
    fclose(out);
    rename(draft, path);
}
