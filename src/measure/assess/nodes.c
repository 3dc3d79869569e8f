/* The sweep over full nodes. Each run depends on the last one's efficiency, so they go one by one.
 */
#include "analysis/assess/assess.h"
#include "analysis/assess/runs.h"
#include "measure/assess/stages.h"

bool tr_plan_nodes(tr_batch *grid, const tr_stage *stage, double cores, GError **error)
{
    g_autofree char *nodes = g_strconcat("nodes=", stage->request->nodes, NULL),
                    *sizes =
                        *stage->sizes ? g_strconcat("size=", stage->request->sizes, NULL) : NULL,
                    *ranks = g_strdup_printf("ranks=nodes*%.0f", stage->has_ranks ? cores : 1),
                    *threads = g_strdup_printf("threads=%.0f", stage->has_ranks ? 1 : cores);
    const char *settings[] = {
        "param",        sizes,    "param", nodes,      "derive",
        ranks,          "derive", threads, "launcher", tr_stage_launcher(stage),
        TR_STAGE_PROBE, "yes",    NULL};
    return tr_stage_plan(grid, stage, "nodes", settings, error);
}

static bool run_case(const tr_stage *stage, const tr_case *c, GError **error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_ptr_array_add(cases, (tr_case *)c);
    return stage->request->slurm ? tr_stage_submit(stage, cases, error)
                                 : tr_stage_sweep(stage, cases, error);
}

/* The plan has a row of all counts of nodes for each size. */
static bool walk(const tr_stage *stage, const GPtrArray *grid, tr_evidence *e, bool *has_runs,
                 GError **error)
{
    size_t columns = g_strv_length(stage->nodes), rows = grid->len / columns;
    tr_timing first = tr_timing_unknown();
    for (size_t row = 0, column = 0; row < rows && column < columns;) {
        const tr_case *c = grid->pdata[row * columns + column];
        if (!run_case(stage, c, error))
            return false;
        tr_timing t = {c->nodes, NAN, *stage->sizes ? g_ascii_strtod(stage->sizes[row], NULL) : NAN,
                       tr_stage_best_seconds(stage, c)};
        if (tr_pause(0))
            break;
        if (isnan(t.seconds)) {
            g_autofree char *failure = tr_stage_failure(stage, c);
            tr_note(e->of[TR_TOPIC_INTER_NODE].warnings, "the sweep ends early: %s", failure);
            e->of[TR_TOPIC_INTER_NODE].obstacle = "a run failed";
            break;
        }
        first = *has_runs ? first : t;
        *has_runs = true;
        if (tr_needs_larger_problem(e, &first, &t))
            row++;
        else
            column++;
    }
    return true;
}

bool tr_examine_nodes(const tr_stage *stage, tr_evidence *e, GError **error)
{
    g_auto(tr_batch) grid = {0};
    bool has_runs = false;
    if (!tr_plan_nodes(&grid, stage, e->hardware.cores, error) ||
        !tr_stage_claim(stage, grid.cases,
                        stage->request->slurm ? TR_CLAIM_TO_SUBMIT : TR_CLAIM_ALL, error) ||
        !walk(stage, grid.cases, e, &has_runs, error))
        return false;
    if (!has_runs || tr_pause(0))
        return true;
    g_autofree char *records = tr_stage_records(stage, "nodes");
    g_autoptr(tr_study) study = tr_stage_load(stage, "nodes", error);
    for (size_t i = 0; study && i < study->runs->len; i++) {
        tr_timing t = tr_timing_of(study, tr_study_run(study, i));
        g_array_append_val(e->inter.timings, t);
    }
    if (study)
        tr_evidence_add_notes(e, TR_TOPIC_INTER_NODE, study);
    tr_evidence_credit(e, TR_TOPIC_INTER_NODE, records);
    e->of[TR_TOPIC_INTER_NODE].records = tr_evidence_keep(e, records);
    tr_stage_take_notes(stage, e, TR_TOPIC_INTER_NODE);
    return study;
}
