/* The ops that only the library has: a study itself, and the tables of its metadata and metrics. */
#include "analysis/runs/overview.h"
#include "ops/inputs/study.h"
#include "ops/ops.h"

typedef struct {
    tr_study *study; /* NULL once it is taken */
} result;

static void clear_result(result *made)
{
    tr_study_free(made->study);
}

static tr_study *load(tr_request *r, GError **error)
{
    return tr_refuse_groups(r, error) ? tr_load_study(r, r->inputs, error) : NULL;
}

static bool run_read(tr_request *r, tr_analysis *a, GError **error)
{
    result *made = tr_keep(a, a->result, clear_result);
    made->study = load(r, error);
    return made->study;
}

tr_study *tr_take_study(tr_analysis *analysis)
{
    result *made = analysis->result;
    return analysis->request->op == &tr_op_read ? g_steal_pointer(&made->study) : NULL;
}

static const tr_option read_options[] = {
    {"keep-ranks", TR_STUDY(keep_ranks)},
    TR_QUIET_OPTION,
    {0},
};

/* Of the options on values, --reduce says which of them a filter tests. */
const tr_op tr_op_read = {
    .name = "read",
    .sections = {{NULL, read_options}, {NULL, tr_reduce_section}, TR_INPUT_SECTIONS},
    .result_size = sizeof(result),
    .run = run_read,
};

static bool run_metadata(tr_request *r, tr_analysis *a, GError **error)
{
    const tr_study *study = tr_keep(a, load(r, error), tr_study_free);
    return study && tr_keep_table(a, tr_metadata_table(study));
}

const tr_op tr_op_metadata = {
    .name = "metadata",
    .sections = {TR_INPUT_SECTIONS, {NULL, tr_output_section}},
    .result_size = sizeof(tr_table_result),
    .run = run_metadata,
    .write = tr_write_table,
};

static bool run_metrics(tr_request *r, tr_analysis *a, GError **error)
{
    const tr_study *study = tr_keep(a, load(r, error), tr_study_free);
    return study && tr_keep_table(a, tr_metrics_table(study));
}

const tr_op tr_op_metrics = {
    .name = "metrics",
    .sections = {TR_INPUT_SECTIONS, {NULL, tr_output_section}},
    .result_size = sizeof(tr_table_result),
    .run = run_metrics,
    .write = tr_write_table,
};
