/* A study's public functions: each checks its arguments, calls the library, and turns a GError into
 * a tr_error. */

#include "analysis/tree/arithmetic.h"
#include "analysis/tree/ranks.h"
#include "api/api.h"

#include "data/profile/measure.h"

bool tr_study_has_ranks(const tr_study *study)
{
    for (size_t i = 0; i < study->runs->len; i++)
        if (!tr_require_ranks(tr_study_run(study, i), NULL))
            return false;
    return true;
}

size_t tr_study_node_count(const tr_study *study)
{
    return study->tree->count;
}

const char *tr_study_node_name(const tr_study *study, tr_node node)
{
    return node < study->tree->count ? study->tree->name[node] : NULL;
}

tr_node tr_study_node_parent(const tr_study *study, tr_node node)
{
    return node < study->tree->count ? study->tree->parent[node] : TR_NO_NODE;
}

size_t tr_study_run_count(const tr_study *study)
{
    return study->runs->len;
}

const char *tr_study_run_name(const tr_study *study, size_t run)
{
    return run < study->runs->len ? tr_study_run(study, run)->name : NULL;
}

const char *tr_study_run_metadata(const tr_study *study, size_t run, const char *key)
{
    const tr_meta *meta =
        run < study->runs->len ? tr_run_meta(tr_study_run(study, run), key) : NULL;
    return meta ? meta->text : NULL;
}

size_t tr_study_metric_count(const tr_study *study)
{
    return study->metrics->len;
}

const char *tr_study_metric_name(const tr_study *study, size_t metric)
{
    return metric < study->metrics->len ? ((tr_metric *)study->metrics->pdata[metric])->name : NULL;
}

const char *tr_study_metric_unit(const tr_study *study, size_t metric)
{
    return metric < study->metrics->len ? ((tr_metric *)study->metrics->pdata[metric])->unit : NULL;
}

tr_status tr_study_values(const tr_study *study, size_t run, const char *metric, tr_view view,
                          tr_reduce reduce, double *values, tr_error *err)
{
    g_autoptr(GError) error = NULL;
    tr_measure measure = {.reduce = reduce, .over_entering_ranks = true};
    if (run >= study->runs->len || (unsigned)view > TR_VIEW_EXCLUSIVE ||
        (unsigned)reduce > TR_REDUCE_MAX) {
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE,
                    "run %zu, view %d or reduction %d is out of range", run, view, reduce);
        return api_report(error, err);
    }
    if (!tr_measure_find(&measure, study, metric, &error))
        return api_report(error, err);
    measure.view = view == TR_VIEW_STORED ? measure.view : view;
    if (!tr_measure_check(&measure, study, &error))
        return api_report(error, err);

    const tr_run *chosen = tr_study_run(study, run);
    g_autofree double *rows = tr_measure_rows(&measure, chosen);
    for (size_t node = 0; node < study->tree->count; node++)
        values[node] = NAN;
    for (size_t row = 0; row < chosen->rows; row++)
        values[chosen->node[row]] = rows[row];
    return TR_OK;
}

tr_status tr_study_combine(tr_study **out, const tr_study *left, tr_operator op,
                           const tr_study *right, tr_error *err)
{
    g_autoptr(GError) error = NULL;
    if ((unsigned)op > TR_DIVIDE)
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE, "%d is no operator", op);
    *out = error ? NULL : tr_combine_studies(left, op, right, &error);
    return *out ? TR_OK : api_report(error, err);
}

tr_status tr_study_combine_number(tr_study **out, const tr_study *study, tr_operator op,
                                  double number, bool number_first, tr_error *err)
{
    g_autoptr(GError) error = NULL;
    if ((unsigned)op > TR_DIVIDE)
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE, "%d is no operator", op);
    else if (!isfinite(number) || (op == TR_DIVIDE && !number_first && number == 0))
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE, "with %g, no value would be left", number);
    *out = error ? NULL
                 : tr_combine_with_number(study, (tr_operand_number){op, number, number_first},
                                          &error);
    return *out ? TR_OK : api_report(error, err);
}
