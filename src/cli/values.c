#include "cli/values.h"

#include "base/text.h"

enum { EACH_RANK = TR_REDUCE_MAX + 1 };

GPtrArray *cli_metrics;

static struct {
    int reduce;
    bool inclusive, exclusive;
} given;

// clang-format off
#define REDUCE_OPTION {"reduce", "mean|sum|min|max|none", "how to reduce over ranks (default: mean)", .choice = &given.reduce}
// clang-format on

const cli_option cli_reduce_options[] = {REDUCE_OPTION, {0}};

const cli_option cli_metric_options[] = {
    {"metric", "NAME", "the metric, by alias or full name", 'm', .list = &cli_metrics},
    {"inclusive", NULL, "count a region with all that it calls", .flag = &given.inclusive},
    {"exclusive", NULL, "count a region without what it calls", .flag = &given.exclusive},
    REDUCE_OPTION,
    {0},
};

tr_reduce cli_reduction(void)
{
    return cli_each_rank() ? TR_REDUCE_MEAN : (tr_reduce)given.reduce;
}

bool cli_refuse_each_rank(GError **error)
{
    return !cli_each_rank() ||
           tr_fail(error, TR_ERROR_USAGE,
                   "only `table` lists each rank; reduce by mean, sum, min or max");
}

bool cli_names_view(void)
{
    return given.inclusive || given.exclusive;
}

bool cli_asks_inclusive(void)
{
    return given.inclusive;
}

bool cli_each_rank(void)
{
    return given.reduce == EACH_RANK;
}

static bool chosen_view(tr_view *view, GError **error)
{
    *view = given.inclusive   ? TR_VIEW_INCLUSIVE
            : given.exclusive ? TR_VIEW_EXCLUSIVE
                              : TR_VIEW_STORED;
    return !(given.inclusive && given.exclusive) ||
           tr_fail(error, TR_ERROR_USAGE, "--inclusive and --exclusive exclude each other");
}

bool cli_one_metric(const char **name, tr_view *view, tr_reduce *reduce, GError **error)
{
    if (cli_metrics->len > 1)
        return tr_fail(error, TR_ERROR_USAGE, "this command takes one --metric");
    *name = cli_metrics->len > 0 ? cli_metrics->pdata[0] : NULL;
    *reduce = (tr_reduce)given.reduce;
    return cli_refuse_each_rank(error) && chosen_view(view, error);
}

static bool find_measure(const tr_study *study, const char *name, tr_view usual,
                         tr_measure *measure, GError **error)
{
    tr_view view = TR_VIEW_STORED;
    *measure = (tr_measure){.reduce = cli_reduction()};
    if (!chosen_view(&view, error) || !tr_measure_find(measure, study, name, error))
        return false;
    tr_measure as_usual = tr_measure_in_view(*measure, usual);
    if (view != TR_VIEW_STORED)
        measure->view = view;
    else if (measure->view == TR_VIEW_STORED && tr_measure_check(&as_usual, study, NULL))
        measure->view = usual;
    return tr_measure_check(measure, study, error);
}

bool cli_measure(const tr_study *study, tr_view usual, tr_measure *measure, tr_notes *notes,
                 GError **error)
{
    const char *name = NULL;
    tr_view view = TR_VIEW_STORED;
    tr_reduce reduce = TR_REDUCE_MEAN;
    if (!cli_one_metric(&name, &view, &reduce, error) ||
        !find_measure(study, name, usual, measure, error))
        return false;
    tr_measure_note_surprises(measure, study, notes);
    return true;
}

void cli_add_measure(GArray *measures, const tr_measure *measure, const tr_study *study)
{
    for (size_t m = 0; m < measures->len; m++)
        if (tr_measure_name(&g_array_index(measures, tr_measure, m), study) ==
            tr_measure_name(measure, study))
            return;
    g_array_append_vals(measures, measure, 1);
}

GArray *cli_measures(const tr_study *study, bool all, tr_view usual, tr_notes *notes,
                     GError **error)
{
    tr_view view = TR_VIEW_STORED;
    if (!chosen_view(&view, error))
        return NULL;
    all = all && cli_metrics->len == 0 && study->metrics->len > 0;
    g_autoptr(GPtrArray) names = all ? tr_metric_names(study) : g_ptr_array_ref(cli_metrics);
    g_autoptr(GArray) measures = g_array_new(false, false, sizeof(tr_measure));
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    for (size_t i = 0; i < MAX(names->len, 1); i++) {
        tr_measure measure;
        char *name = names->len > 0 ? names->pdata[i] : NULL;
        if (find_measure(study, name, usual, &measure, all ? NULL : error)) {
            cli_add_measure(measures, &measure, study);
        } else if (all) {
            g_ptr_array_add(left_out, name);
        } else {
            return NULL;
        }
    }
    g_autofree char *list = tr_text_list(left_out, 6);
    if (left_out->len > 0)
        tr_note(notes, "left out what has no %s view: %s", tr_kind_name((tr_kind)view), list);
    return g_steal_pointer(&measures);
}
