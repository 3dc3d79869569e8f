#include "measure/ranks.h"

#include "base/text.h"
#include "formats/profile/own/probe_file.h"
#include "measure/launcher.h"

/* What the probe has seen of MPI. */
typedef struct {
    int processes; /* that called MPI_Init */
    int size;      /* of the largest job among them */
} mpi_seen;

static mpi_seen read_probe_files(const char *folder)
{
    mpi_seen seen = {0};
    g_autoptr(GDir) dir = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(tr_stream) in =
            g_str_has_suffix(name, ".probe") ? tr_stream_open(path, NULL, NULL) : NULL;
        g_autoptr(tr_probe_file) file = in ? tr_probe_file_read(in, NULL) : NULL;
        if (file && file->mpi_size > 0) {
            seen.processes++;
            seen.size = (int)CLAMP(file->mpi_size, seen.size, G_MAXINT32);
        }
    }
    return seen;
}

/* Without the probe, the program's library and the launcher's variables have to tell. They do in
 * these cases, in which the two have no way to talk to each other. */
static bool cannot_connect(tr_mpi_kind mpi, const tr_rank_report *rank)
{
    switch (mpi) {
    case TR_MPI_OPEN_MPI:
        return rank->launcher == TR_STARTED_BY_HYDRA ||
               rank->launcher == TR_STARTED_BY_NOTHING_KNOWN;
    case TR_MPI_MPICH:
        return !rank->has_pmi && rank->launcher != TR_STARTED_BY_OTHER;
    default:
        return false;
    }
}

static bool require_one_job(const tr_rank_evidence *e, int started, mpi_seen mpi, GError **error)
{
    const tr_trial_setup *s = e->setup;
    int expected = MAX(started, s->c->ranks);
    bool are_single =
        mpi.processes > 0
            ? mpi.size == 1 && mpi.processes > 1 && expected > 1
            : started > 1 && cannot_connect(s->mpi, &g_array_index(e->reports, tr_rank_report, 0));
    return !are_single ||
           tr_fail(error, TR_ERROR_USAGE,
                   "%s ran as %d jobs of one rank each; its launcher has to be that of the MPI "
                   "which it was built with, and srun may need --mpi",
                   s->program_word, MAX(started, mpi.processes));
}

bool tr_check_ranks(const tr_rank_evidence *e, int *ranks, tr_notes *warnings, GError **error)
{
    const tr_trial_setup *s = e->setup;
    int asked = s->c->ranks, started = tr_count_ranks(e->reports), reported = (int)e->reports->len;
    mpi_seen mpi = read_probe_files(e->probe);
    if (!require_one_job(e, started, mpi, error))
        return false;
    if (reported == 0 && e->launch->has_stand_ins && !e->reports_were_lost)
        return tr_fail(error, TR_ERROR_USAGE, "%s ended without starting %s", *s->words,
                       s->program_word);

    /* One process that is no launcher's rank may have started ranks that we cannot see. */
    const tr_rank_report *first =
        reported > 0 ? &g_array_index(e->reports, tr_rank_report, 0) : NULL;
    bool is_lone = first && started == 1 && first->launcher == TR_STARTED_BY_NOTHING_KNOWN;
    bool may_have_more =
        is_lone && (tr_may_start_own_ranks(s) || tr_mentions_launcher(s->files.text->str));
    bool is_counted = first && !may_have_more && (first->size > 0 || !e->reports_were_lost);
    *ranks = mpi.size > 0 ? mpi.size : is_counted ? started : 0;
    if (asked > 0 && *ranks > 0 && *ranks != asked)
        return tr_fail(error, TR_ERROR_USAGE,
                       "ranks=%d, but %s ran with %d; the launcher has to start {ranks} of them",
                       asked, s->program_word, *ranks);
    *ranks = MAX(*ranks, asked);

    if (e->launch->has_stand_ins && reported < *ranks && mpi.size == 0)
        tr_note(warnings, "only %d of %d ranks were seen to start", reported, *ranks);
    int hosts = tr_count_hosts(e->reports);
    if (s->c->nodes > 0 && reported == *ranks && hosts != s->c->nodes)
        tr_note(warnings, "nodes=%d, but the ranks ran on %d node%s", s->c->nodes, hosts,
                tr_plural(hosts));
    return true;
}
