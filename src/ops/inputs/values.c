#include "ops/inputs/values.h"

#include "base/text.h"

// clang-format off
#define REDUCE_OPTION {"reduce", "mean|sum|min|max|none", "mean (the default) or min of the ranks; sum or max of all threads", TR_STUDY(reduce)}
// clang-format on

const tr_option tr_reduce_section[] = {REDUCE_OPTION, {0}};

const tr_option tr_metric_section[] = {
    {"metric", "NAME", "the metric, by alias or full name", 'm', TR_STUDY(metrics)},
    {"inclusive", NULL, "count a region with all that it calls", TR_STUDY(inclusive)},
    {"exclusive", NULL, "count a region without what it calls", TR_STUDY(exclusive)},
    REDUCE_OPTION,
    {0},
};

tr_reduce tr_reduction(const tr_request *r)
{
    return tr_each_rank(r) ? TR_REDUCE_MEAN : (tr_reduce)r->study.reduce;
}

bool tr_refuse_each_rank(const tr_request *r, GError **error)
{
    return !tr_each_rank(r) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "only `table` lists each rank; reduce by mean, sum, min or max");
}

bool tr_names_view(const tr_request *r)
{
    return r->study.inclusive || r->study.exclusive;
}

bool tr_each_rank(const tr_request *r)
{
    return r->study.reduce == TR_EACH_RANK;
}

static bool chosen_view(const tr_request *r, tr_view *view, GError **error)
{
    *view = r->study.inclusive   ? TR_VIEW_INCLUSIVE
            : r->study.exclusive ? TR_VIEW_EXCLUSIVE
                                 : TR_VIEW_STORED;
    return !(r->study.inclusive && r->study.exclusive) ||
           tr_fail(error, TR_ERROR_USAGE, "--inclusive and --exclusive exclude each other");
}

bool tr_one_metric(const tr_request *r, const char **name, tr_view *view, tr_reduce *reduce,
                   GError **error)
{
    if (r->study.metrics->len > 1)
        return tr_fail(error, TR_ERROR_USAGE, "this command takes one --metric");
    *name = r->study.metrics->len > 0 ? r->study.metrics->pdata[0] : NULL;
    *reduce = (tr_reduce)r->study.reduce;
    return tr_refuse_each_rank(r, error) && chosen_view(r, view, error);
}

static bool find_measure(const tr_request *r, const tr_study *study, const char *name,
                         tr_view usual, tr_measure *measure, GError **error)
{
    tr_view view = TR_VIEW_STORED;
    *measure = (tr_measure){.reduce = tr_reduction(r)};
    if (!chosen_view(r, &view, error) || !tr_measure_find(measure, study, name, error))
        return false;
    tr_measure as_usual = tr_measure_in_view(*measure, usual);
    if (view != TR_VIEW_STORED)
        measure->view = view;
    else if (measure->view == TR_VIEW_STORED && tr_measure_check(&as_usual, study, NULL))
        measure->view = usual;
    return tr_measure_check(measure, study, error);
}

bool tr_chosen_measure(const tr_request *r, const tr_study *study, tr_view usual,
                       tr_measure *measure, GError **error)
{
    const char *name = NULL;
    tr_view view = TR_VIEW_STORED;
    tr_reduce reduce = TR_REDUCE_MEAN;
    if (!tr_one_metric(r, &name, &view, &reduce, error) ||
        !find_measure(r, study, name, usual, measure, error))
        return false;
    tr_measure_note_surprises(measure, study, r->notes);
    return true;
}

void tr_add_measure(GArray *measures, const tr_measure *measure, const tr_study *study)
{
    for (size_t m = 0; m < measures->len; m++)
        if (tr_measure_name(&g_array_index(measures, tr_measure, m), study) ==
            tr_measure_name(measure, study))
            return;
    g_array_append_vals(measures, measure, 1);
}

GArray *tr_chosen_measures(const tr_request *r, const tr_study *study, bool all, tr_view usual,
                           GError **error)
{
    tr_view view = TR_VIEW_STORED;
    if (!chosen_view(r, &view, error))
        return NULL;
    all = all && r->study.metrics->len == 0 && study->metrics->len > 0;
    g_autoptr(GPtrArray) names = all ? tr_metric_names(study) : g_ptr_array_ref(r->study.metrics);
    g_autoptr(GArray) measures = g_array_new(false, false, sizeof(tr_measure));
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    for (size_t i = 0; i < MAX(names->len, 1); i++) {
        tr_measure measure;
        char *name = names->len > 0 ? names->pdata[i] : NULL;
        if (find_measure(r, study, name, usual, &measure, all ? NULL : error)) {
            tr_add_measure(measures, &measure, study);
        } else if (all) {
            g_ptr_array_add(left_out, name);
        } else {
            return NULL;
        }
    }
    g_autofree char *list = tr_text_list(left_out, 6);
    if (left_out->len > 0)
        tr_note(r->notes, "left out what has no %s view: %s", tr_kind_name((tr_kind)view), list);
    return g_steal_pointer(&measures);
}
