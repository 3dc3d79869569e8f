#include "analysis/tree/listing.h"
#include "ops/inputs/study.h"

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const GPtrArray *keys = r->study.group_by;
    if (r->study.metrics->len > 0)
        tr_read_only(r, NULL);
    const tr_study *study = tr_keep(a, tr_load_study(r, r->inputs, error), tr_study_free);
    g_autoptr(GArray) measures =
        study ? tr_chosen_measures(r, study, true, TR_VIEW_STORED, error) : NULL;
    if (!measures)
        return false;
    for (size_t m = 0; m < measures->len; m++)
        g_array_index(measures, tr_measure, m).over_entering_ranks = true;

    if (keys->len == 0)
        return tr_keep_table(a, (tr_each_rank(r) ? tr_list_ranks : tr_list_runs)(study, measures));
    if (tr_each_rank(r))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--group-by takes means over runs, so the ranks have to be reduced");
    const GPtrArray *groups =
        tr_keep(a, tr_groups_or_runs(study->runs, keys, r->notes, error), g_ptr_array_unref);
    return groups && tr_keep_table(a, tr_list_groups(study, measures, groups, keys));
}

const tr_op tr_op_table = {
    .name = "table",
    .operands = "INPUT...",
    .summary = "List every metric of every region, by run, group or rank.",
    .examples = "  treering table profiles/ -o all.csv\n"
                "  treering table profiles/ --metric 'Avg time/rank' --exclusive --group-by ranks\n"
                "  treering table run.cali --reduce none --format json\n",
    .sections = {TR_USUAL_SECTIONS},
    .result_size = sizeof(tr_table_result),
    .run = run,
    .write = tr_write_table,
};
