/* Checks the request before anything runs, and says where each stage does: here, or in a job that
 * repeats the command line. */
#include "base/number.h"
#include "base/text.h"
#include "formats/assess/evidence.h"
#include "formats/assess/saved.h"
#include "measure/assess/folder.h"
#include "measure/assess/stages.h"
#include "measure/launcher.h"
#include "measure/program.h"
#include "measure/resume.h"
#include "measure/slurm_job.h"

static void clear_stage(tr_stage *stage)
{
    g_strfreev(stage->cores);
    g_strfreev(stage->nodes);
    g_strfreev(stage->sizes);
    g_clear_pointer(&stage->lab, tr_lab_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_stage, clear_stage)

static bool split_list(char ***items, const char *option, const char *text, bool is_count,
                       GError **error)
{
    *items = g_strsplit(text ? text : "", ",", -1);
    double before = 0, value = 0;
    bool ok = !text || **items;
    for (char **item = *items; ok && *item; item++, before = value)
        ok = tr_parse_number(tr_str_of(g_strstrip(*item)), &value) && value > before &&
             (!is_count || (*item)[strspn(*item, G_CSET_DIGITS)] == '\0');
    return ok || tr_fail(error, TR_ERROR_USAGE,
                         "--%s takes ascending %snumbers above 0, such as 1,2,4; not '%s'", option,
                         is_count ? "whole " : "", text);
}

static bool links_mpi(char *const *command)
{
    g_autofree char *path = tr_program_path(command);
    g_autoptr(tr_program) program = path ? tr_program_new(path, NULL, NULL, NULL, NULL) : NULL;
    return program && tr_program_mpi(program) != TR_MPI_NONE;
}

static bool is_passed_on(const tr_examination *x, const char *command, const char *placeholder)
{
    bool found = strstr(command, placeholder) || (x->launcher && strstr(x->launcher, placeholder));
    for (size_t i = 0; i < x->variables->len; i++)
        found |= strstr(x->variables->pdata[i], placeholder) != NULL;
    return found;
}

/* In each of these, the runs would all be alike, and be scored as if they differed. */
static const char *find_mistake(const tr_stage *stage, const char *command)
{
    const tr_examination *x = stage->request;
    if (tr_is_launcher(*x->command) && !strstr(command, "{ranks}"))
        return "write {ranks} for the launcher's number of ranks, or leave the launcher out";
    if (x->launcher && !strstr(x->launcher, "{ranks}"))
        return "--launcher needs {ranks}, as in 'mpirun -np {ranks}'";
    if (!stage->has_ranks && strstr(command, "{ranks}"))
        return "a sweep over threads starts the program itself; give the rest with --launcher";
    if (x->sizes && !is_passed_on(x, command, "{size}"))
        return "--size needs {size} in the command, or in an --env";
    if (x->nodes && !x->slurm && !is_passed_on(x, command, "{ranks}"))
        return "--nodes needs --slurm, or a --launcher that spreads {ranks} over {nodes}";
    return x->sbatch_options->len > 0 && !x->slurm ? "--sbatch needs --slurm" : NULL;
}

static bool set_up(tr_stage *stage, const tr_examination *x, GError **error)
{
    g_autofree char *command = g_strjoinv(" ", x->command);
    stage->request = x;
    stage->has_ranks = x->kind == TR_SWEEP_GUESS
                           ? x->launcher || strstr(command, "{ranks}") || links_mpi(x->command)
                           : x->kind == TR_SWEEP_RANKS;
    if (!split_list(&stage->cores, "cores", x->cores, true, error) ||
        !split_list(&stage->nodes, "nodes", x->nodes, true, error) ||
        !split_list(&stage->sizes, "size", x->sizes, false, error))
        return false;
    const char *mistake = find_mistake(stage, command);
    g_auto(tr_batch) grid = {0};
    return mistake ? tr_fail(error, TR_ERROR_USAGE, "%s", mistake)
                   : !x->nodes || tr_plan_nodes(&grid, stage, 1, error);
}

static char *node_file(const tr_stage *stage)
{
    return g_build_filename(stage->request->folder, ".jobs", "node.json", NULL);
}

/* The login node is none to measure on, so a job takes this stage, and leaves its evidence. */
static bool submit_node(const tr_stage *stage, tr_evidence **e, GError **error)
{
    g_autofree char *path = node_file(stage),
                    *ranks = g_strdup_printf("ranks=%.0f", fmax((*e)->hardware.cores, 1));
    /* The case only says what to ask for, and is never run; but ranks need a launcher. */
    const char *settings[] = {"derive",    "nodes=1",  "derive", ranks, "derive",
                              "threads=1", "launcher", "srun",   NULL};
    g_auto(tr_batch) job = {0};
    if (!tr_stage_plan(&job, stage, "node", settings, error))
        return false;
    job.benchmark->timeout_s = 0; /* which is that of one run */
    job.benchmark->repeat = 1;
    bool ok = g_file_test(path, G_FILE_TEST_EXISTS) ||
              (tr_mark_folder(stage->request, TR_FOLDER_RESERVED, error) &&
               tr_claim_cases(stage->lab, job.cases, TR_CLAIM_TO_SUBMIT, error) &&
               tr_stage_submit(stage, job.cases, error));
    if (tr_pause(0))
        return ok;
    tr_unmark_folder(stage->request, TR_FOLDER_RESERVED);
    g_ptr_array_set_size(stage->lab->notes, 0); /* which say that the job has left no record */
    if (!ok)
        return false;
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *failure = tr_stage_failure(stage, job.cases->pdata[0]);
        return tr_fail(error, TR_ERROR_INPUT, "the job %s", failure);
    }
    tr_evidence_free(*e);
    *e = tr_evidence_new();
    return tr_evidence_read(*e, path, error);
}

static bool work_as_job(const tr_stage *stage, const char *name, tr_evidence *e, GError **error)
{
    g_autofree char *path = node_file(stage);
    if (g_str_has_prefix(name, "node/"))
        return tr_examine_node(stage, e, error) &&
               (tr_pause(0) || tr_evidence_save(e, path, error));
    g_auto(tr_batch) grid = {0};
    g_autoptr(tr_evidence) node = tr_evidence_new();
    if (!tr_evidence_read(node, path, error) ||
        !tr_plan_nodes(&grid, stage, node->hardware.cores, error))
        return false;
    for (guint i = grid.cases->len; i-- > 0;)
        if (strcmp(((tr_case *)grid.cases->pdata[i])->name, name) != 0)
            g_ptr_array_remove_index(grid.cases, i);
    if (grid.cases->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "this job's case, %s, is not in the plan", name);
    tr_enter_job(stage->lab, grid.cases->pdata[0]);
    return tr_claim_cases(stage->lab, grid.cases, TR_CLAIM_TO_RUN, error) &&
           tr_stage_sweep(stage, grid.cases, error);
}

bool tr_examine(tr_evidence **e, const tr_examination *request, GError **error)
{
    g_autoptr(tr_notes) notes = tr_notes_new(); /* which the stages turn into warnings */
    g_auto(tr_stage) stage = {0};
    if (!set_up(&stage, request, error))
        return false;
    stage.lab = tr_lab_new(request->folder, false, notes);
    if (request->slurm && tr_slurm_case())
        return work_as_job(&stage, tr_slurm_case(), *e, error);
    return (request->slurm ? submit_node(&stage, e, error) : tr_examine_node(&stage, *e, error)) &&
           (!request->nodes || tr_pause(0) || tr_examine_nodes(&stage, *e, error));
}
