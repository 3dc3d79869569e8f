/* What one node can tell: its ceilings, the sweep over its cores, the counters, and the GPUs. */
#include "analysis/assess/runs.h"

#include "base/context.h"
#include "formats/assess/evidence.h"
#include "measure/assess/folder.h"
#include "measure/assess/nvml.h"
#include "measure/assess/stages.h"
#include "measure/profile.h"
#include "measure/setup.h"

/* The powers of two, and the counts at which the rating changes. */
static char *usual_cores(const tr_stage *stage, const tr_evidence *e)
{
    int usable =
            (int)fmin(tr_machine_hardware(stage->lab->machine).usable_cores, e->hardware.cores),
        amber = (int)ceil(e->amber * e->hardware.cores - 1e-9),
        green = (int)ceil(e->green * e->hardware.cores - 1e-9);
    GString *list = g_string_new("1");
    for (int cores = 2; cores <= usable; cores++)
        if ((cores & (cores - 1)) == 0 || cores == amber || cores == green || cores == usable)
            g_string_append_printf(list, ",%d", cores);
    return g_string_free(list, false);
}

static bool plan_cores(tr_batch *sweep, const tr_stage *stage, const tr_evidence *e, GError **error)
{
    g_autofree char *list = *stage->cores ? g_strjoinv(",", stage->cores) : usual_cores(stage, e),
                    *parameter = g_strconcat(stage->has_ranks ? "ranks=" : "threads=", list, NULL);
    const char *settings[] = {"param",
                              parameter,
                              "derive",
                              "nodes=1",
                              "derive",
                              stage->has_ranks ? "threads=1" : NULL,
                              "launcher",
                              stage->has_ranks ? tr_stage_launcher(stage) : NULL,
                              "scaling",
                              "strong",
                              TR_STAGE_PROBE,
                              "yes",
                              NULL};
    return tr_stage_plan(sweep, stage, "cores", settings, error);
}

/* The GPUs are watched during the warm-up, so that the samples cost the timed runs nothing. */
static bool warm_up(const tr_stage *stage, const tr_case *c, tr_evidence *e, GError **error)
{
    tr_outcome outcome = {0};
    tr_progress("warm-up", 0, c->name);
    g_auto(tr_trial_setup) setup = {0};
    if (!tr_set_up(&setup, stage->lab, c, 0, error))
        return false;
    const char *visible = tr_setup_getenv(&setup, "CUDA_VISIBLE_DEVICES");
    tr_gpu_watch *watch = isnan(e->gpu.utilisation) ? tr_gpu_watch_start(e, visible) : NULL;
    bool ok = tr_run_trial(stage->lab, c, 0, &outcome, error);
    tr_gpu_watch_finish(watch, ok && outcome.ending == TR_ENDED_OK ? e : NULL);
    return ok;
}

static bool take_sweep(const tr_stage *stage, const GPtrArray *cases, tr_evidence *e,
                       GError **error)
{
    const tr_case *widest = NULL;
    double best_s = NAN;
    for (size_t i = 0; i < cases->len; i++) {
        double seconds = tr_stage_best_seconds(stage, cases->pdata[i]);
        g_autofree char *failure = isnan(seconds) ? tr_stage_failure(stage, cases->pdata[i]) : NULL;
        if (failure)
            tr_note(e->of[TR_TOPIC_INTRA_NODE].warnings, "%s", failure);
        widest = failure ? widest : cases->pdata[i];
        best_s = fmin(best_s, seconds);
    }
    if (!widest) {
        g_autofree char *failure = tr_stage_failure(stage, cases->pdata[0]);
        tr_unmark_folder(stage->request, TR_FOLDER_USED);
        return tr_fail(error, TR_ERROR_INPUT, "no run succeeded: %s", failure);
    }
    e->gpu.seconds = isnan(e->gpu.seconds) ? best_s : e->gpu.seconds;
    g_autofree char *records = tr_stage_records(stage, "cores");
    g_autoptr(tr_study) study = tr_stage_load(stage, "cores", error);
    if (!study || !tr_evidence_add_runs(e, study, records, error))
        return false;
    g_autofree char *probe = tr_trial_path(stage->lab, widest, 1, "probe");
    if (tr_probe_has_entered(probe))
        tr_evidence_add_io(e, study, true);
    else
        e->of[TR_TOPIC_IO].obstacle = TR_UNENTERED_OBSTACLE;
    return true;
}

static bool plan_serial(tr_batch *serial, const tr_stage *stage, GError **error)
{
    const char *settings[] = {
        "command", stage->request->serial, "derive", "threads=1", TR_STAGE_PROBE, "yes", NULL};
    return !stage->request->serial || tr_stage_plan(serial, stage, "serial", settings, error);
}

static bool take_serial(const tr_stage *stage, const tr_case *c, tr_evidence *e, GError **error)
{
    e->intra.serial_seconds = tr_stage_best_seconds(stage, c);
    g_autofree char *failure = isnan(e->intra.serial_seconds) ? tr_stage_failure(stage, c) : NULL;
    return !failure || tr_fail(error, TR_ERROR_INPUT, "%s", failure);
}

/* likwid-perfctr joins the program's arguments, and splits them again at blanks. */
static bool survives_likwid(const tr_case *c)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    bool ok = tr_case_fill_words(c, c->benchmark->command, "x", words, NULL);
    for (size_t i = 0; ok && i < words->len; i++)
        ok = *(char *)words->pdata[i] && !strpbrk(words->pdata[i], " \t\n\"'");
    return ok;
}

/* One run on one core, which leaves no record. Returns why it gave no counts, or NULL. */
static const char *count_group(const tr_stage *stage, const char *group, tr_evidence *e)
{
    g_autofree char *launcher = g_strconcat("likwid-perfctr -C N:0 -g ", group, NULL);
    const char *settings[] = {"launcher", launcher, "derive",  "threads=1", "derive",
                              "ranks=1",  "derive", "nodes=1", NULL};
    g_auto(tr_batch) run = {0};
    if (!tr_stage_plan(&run, stage, group, settings, NULL) || !survives_likwid(run.cases->pdata[0]))
        return "likwid-perfctr would split the program's arguments";
    const tr_case *c = run.cases->pdata[0];
    tr_outcome outcome = {0};
    tr_progress("counters", 0, group);
    bool has_run = tr_run_trial(stage->lab, c, 0, &outcome, NULL) && outcome.ending == TR_ENDED_OK;
    tr_progress_end();
    g_autofree char *log = tr_stage_log(stage, c, 0);
    if (has_run && tr_evidence_read(e, log, NULL))
        return NULL;
    g_autofree char *obstacle = g_strdup_printf("likwid-perfctr does not work here (see %s)", log);
    return tr_evidence_keep(e, obstacle);
}

/* Not every processor has the second group. */
static void count(const tr_stage *stage, tr_evidence *e)
{
    g_autofree char *likwid = g_find_program_in_path("likwid-perfctr");
    const char **obstacle = &e->of[TR_TOPIC_CORE].obstacle;
    *obstacle = likwid ? count_group(stage, "FLOPS_DP", e) : "likwid-perfctr is not on the PATH";
    if (!*obstacle && !tr_pause(0))
        count_group(stage, "MEM", e);
}

bool tr_examine_node(const tr_stage *stage, tr_evidence *e, GError **error)
{
    const tr_examination *x = stage->request;
    tr_hardware here = tr_machine_hardware(stage->lab->machine);

    tr_hardware_complete(&e->hardware, &here);
    g_auto(tr_batch) sweep = {0}, serial = {0};
    if (!plan_cores(&sweep, stage, e, error) || !plan_serial(&serial, stage, error))
        return false;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, sweep.cases, NULL, NULL);
    if (serial.cases)
        g_ptr_array_extend(all, serial.cases, NULL, NULL);
    if (!tr_stage_claim(stage, all, TR_CLAIM_ALL, error) ||
        !tr_mark_folder(x, TR_FOLDER_USED, error))
        return false;
    e->busy = tr_machine_busy();
    if (!warm_up(stage, sweep.cases->pdata[sweep.cases->len - 1], e, error) ||
        !tr_stage_sweep(stage, all, error))
        return false;
    if (tr_pause(0))
        return true;
    if (!take_sweep(stage, sweep.cases, e, error) ||
        (serial.cases && !take_serial(stage, serial.cases->pdata[0], e, error)))
        return false;
    tr_stage_take_notes(stage, e, TR_TOPIC_INTRA_NODE);
    if (!x->has_counts && e->core.work->len == 0)
        count(stage, e);
    if (!tr_hardware_find(&e->hardware, TR_MEMORY) || !tr_hardware_find(&e->hardware, TR_SCALAR)) {
        here = tr_this_node(TR_CEILINGS_AS_NEEDED, x->ceilings_progress, stage->lab->notes);
        tr_hardware_complete(&e->hardware, &here);
    }
    tr_stage_take_notes(stage, e, TR_TOPIC_CORE);
    return true;
}
