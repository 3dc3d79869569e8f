/* The options of `treering assess` for running a program. */
#include "base/text.h"
#include "cli/assess.h"
#include "cli/evidence.h"
#include "cli/host.h"
#include "measure/assess/folder.h"
#include "measure/slurm.h"

static struct {
    const char *folder, *cores, *nodes, *sizes, *serial, *launcher, *repeat, *timeout;
    GPtrArray *variables, *sbatch_options;
    int kind;
    bool slurm;
} given;

const cli_option cli_examine_options[] = {
    {"records", "DIR", "keep the runs and the result here (default: assessment, assessment-2, ...)",
     .text = &given.folder},
    {"sweep", "threads|ranks", "what fills a node (default: ranks for a program with MPI)",
     .choice = &given.kind, .first = TR_SWEEP_THREADS},
    {"cores", "1,2,4", "the sweep within a node (default: powers of two, 60%, 80%, all)",
     .text = &given.cores},
    {"serial", "COMMAND", "a build without parallelism, to take the efficiency against",
     .text = &given.serial},
    {"nodes", "1,2,4", "sweep over these numbers of full nodes too", .text = &given.nodes},
    {"size", "A,B,C", "the values of {size}; the next is taken when the nodes are too many",
     .text = &given.sizes},
    {"launcher", "COMMAND", "start ranks with this: 'mpirun -np {ranks}'", .text = &given.launcher},
    {"slurm", NULL, "run everything in exclusive jobs, and wait", .flag = &given.slurm},
    {"sbatch", "OPTION", "pass this on to sbatch: --sbatch=--time=30; repeatable",
     .list = &given.sbatch_options},
    {"env", "NAME=VALUE", "set a variable, which may hold {threads} and the like; repeatable",
     .list = &given.variables},
    {"repeat", "N", "the runs of each case, of which the fastest counts (default: 3)", 'r',
     .text = &given.repeat},
    {"timeout", "TIME", "end a run after this long: 90, 10m", .text = &given.timeout},
    {0},
};

/* The operands point into the command line, and the last of them are those after its "--". */
GPtrArray *cli_take_command(GPtrArray *operands)
{
    GPtrArray *command = g_ptr_array_new();
    char **rest = cli_arguments;
    while (*rest && strcmp(*rest, "--") != 0)
        rest++;
    guint first = operands->len;
    if (*rest && rest[1])
        g_ptr_array_find(operands, rest[1], &first);
    while (first < operands->len)
        g_ptr_array_add(command, g_ptr_array_remove_index(operands, first));
    g_ptr_array_add(command, NULL);
    return command;
}

bool cli_refuse_examining(GError **error)
{
    for (const cli_option *o = cli_examine_options; o->name; o++)
        if (o->text   ? *o->text != NULL
            : o->list ? (*o->list)->len > 0
            : o->flag ? *o->flag
                      : *o->choice != 0)
            return tr_fail(error, TR_ERROR_USAGE,
                           "--%s is for running a program, which goes after --", o->name);
    return true;
}

static void show_progress(size_t done, size_t all, const tr_case *next)
{
    g_autofree char *text = next ? g_strdup_printf("%.40s", next->name) : NULL;
    if (next)
        cli_show_bar(given.slurm ? "job" : "runs", (double)done / (double)all, text);
    else
        cli_end_progress();
}

static char *as_typed(char **command)
{
    GString *line = g_string_new(NULL);
    for (char **word = command; *word; word++) {
        g_autofree char *quoted = tr_text_shell_word(*word);
        g_string_append(g_string_append(line, word > command ? " " : ""), quoted);
    }
    return g_string_free(line, false);
}

bool cli_examine(tr_evidence **e, char **command, bool has_counts, const char **result_folder,
                 tr_notes *notes, GError **error)
{
    if (cli_host)
        return tr_fail(error, TR_ERROR_USAGE, "only the command line runs programs");
    tr_examination request = {.command = command,
                              .folder = given.folder,
                              .kind = (tr_sweep_kind)given.kind,
                              .cores = given.cores,
                              .nodes = given.nodes,
                              .sizes = given.sizes,
                              .serial = given.serial,
                              .launcher = given.launcher,
                              .repeat = given.repeat,
                              .timeout = given.timeout,
                              .variables = given.variables,
                              .sbatch_options = given.sbatch_options,
                              .has_counts = has_counts,
                              .slurm = given.slurm,
                              .argv = cli_arguments,
                              .progress = show_progress,
                              .ceilings_progress = cli_show_ceilings_progress};
    g_autofree char *folder = tr_choose_folder(&request, error), *program = as_typed(command);
    if (!folder)
        return false;
    request.folder = folder;
    (*e)->program = tr_evidence_keep(*e, program);
    tr_hold_signals();
    bool ok = tr_examine(e, &request, error);
    cli_end_progress();
    cli_output.signal = tr_pause(0);
    if (cli_output.signal)
        tr_note(notes,
                "interrupted; the finished runs are kept in %s, and the same command goes on",
                folder);
    bool is_finished = ok && !cli_output.signal && !(given.slurm && tr_slurm_case());
    *result_folder = is_finished ? tr_evidence_keep(*e, folder) : NULL;
    return ok;
}
