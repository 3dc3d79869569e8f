/* The options of `treering assess` for running a program. */
#include "base/context.h"
#include "base/secrets.h"
#include "base/text.h"
#include "measure/assess/folder.h"
#include "measure/program.h"
#include "measure/slurm_job.h"
#include "ops/assess/assess.h"
#include "ops/inputs/evidence.h"

const tr_option tr_examine_section[] = {
    {"records", "DIR", "keep the runs and the result here (default: assessment, assessment-2, ...)",
     TR_FIELD(tr_examine_options, folder)},
    {"sweep", "threads|ranks", "what fills a node (default: ranks for a program with MPI)",
     TR_FIELD(tr_examine_options, kind), .first = TR_SWEEP_THREADS},
    {"cores", "1,2,4", "the sweep within a node (default: powers of two, 60%, 80%, all)",
     TR_FIELD(tr_examine_options, cores)},
    {"serial", "COMMAND", "a build without parallelism, to take the efficiency against",
     TR_FIELD(tr_examine_options, serial)},
    {"nodes", "1,2,4", "sweep over these numbers of full nodes too",
     TR_FIELD(tr_examine_options, nodes)},
    {"size", "A,B,C", "the values of {size}; the next is taken when the nodes are too many",
     TR_FIELD(tr_examine_options, sizes)},
    {"launcher", "COMMAND", "start ranks with this: 'mpirun -np {ranks}'",
     TR_FIELD(tr_examine_options, launcher)},
    {"slurm", NULL, "run everything in exclusive jobs, and wait",
     TR_FIELD(tr_examine_options, slurm)},
    {"sbatch", "OPTION", "pass this on to sbatch: --sbatch=--time=30; repeatable",
     TR_FIELD(tr_examine_options, sbatch_options)},
    {"env", "NAME=VALUE", "set a variable, which may hold {threads} and the like; repeatable",
     TR_FIELD(tr_examine_options, variables)},
    {"repeat", "N", "the runs of each case, of which the fastest counts (default: 3)", 'r',
     TR_FIELD(tr_examine_options, repeat)},
    {"timeout", "TIME", "end a run after this long: 90, 10m",
     TR_FIELD(tr_examine_options, timeout)},
    {0},
};

static char *as_typed(char **command)
{
    GString *line = g_string_new(NULL);
    g_autoptr(tr_secrets) known = tr_secrets_here();
    g_auto(GStrv) words = tr_redact_words(known, (const char *const *)command);
    for (char **word = words; *word; word++) {
        g_autofree char *quoted = tr_text_shell_word(*word);
        g_string_append(g_string_append(line, word > words ? " " : ""), quoted);
    }
    return g_string_free(line, false);
}

/* Release 0.1.0 did not store which build it had assessed. */
static bool admit_command(tr_evidence *e, char **command, GError **error)
{
    g_autofree char *typed = as_typed(command), *path = tr_program_path(command),
                    *sha256 = path ? tr_file_sha256(path) : NULL, *build = tr_hash_build(command);
    bool is_unknown_build = e->program.typed && !e->program.build;
    return tr_evidence_admit(e, (tr_program_id){typed, NULL, sha256, build}, "the command",
                             error) &&
           (!is_unknown_build ||
            tr_fail(error, TR_ERROR_USAGE,
                    "an assessment among the inputs may be of another build of '%s'; leave it out",
                    e->program.typed));
}

bool tr_examine_command(tr_analysis *a, const tr_examine_options *o, tr_evidence **e,
                        char **command, bool has_counts, const char **result_folder, GError **error)
{
    const tr_request *r = a->request;
    if (!r->is_command_line)
        return tr_fail(error, TR_ERROR_USAGE, "only the command line runs programs");
    tr_examination request = {.command = command,
                              .folder = o->folder,
                              .kind = o->kind,
                              .cores = o->cores,
                              .nodes = o->nodes,
                              .sizes = o->sizes,
                              .serial = o->serial,
                              .launcher = o->launcher,
                              .repeat = o->repeat,
                              .timeout = o->timeout,
                              .variables = o->variables,
                              .sbatch_options = o->sbatch_options,
                              .has_counts = has_counts,
                              .slurm = o->slurm,
                              .argv = r->argv,
                              .ceilings_progress = tr_show_ceilings_progress};
    g_autofree char *folder = tr_choose_folder(&request, error);
    if (!folder || !admit_command(*e, command, error))
        return false;
    request.folder = folder;
    tr_hold_signals();
    bool ok = tr_examine(e, &request, error);
    tr_progress_end();
    a->signal = tr_pause(0);
    if (a->signal)
        tr_note(r->notes,
                "interrupted; the finished runs are kept in %s, and the same command goes on",
                folder);
    bool is_finished = ok && !a->signal && !(o->slurm && tr_slurm_case());
    *result_folder = is_finished ? tr_evidence_keep(*e, folder) : NULL;
    return ok;
}
