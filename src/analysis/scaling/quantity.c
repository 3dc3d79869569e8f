#include "analysis/scaling/quantity.h"

#include "analysis/runs/keys.h"

bool tr_require_numbers(const GPtrArray *runs, const char *key, GError **error)
{
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        const tr_meta *value = tr_run_meta(run, key);
        if (!value || isnan(value->number))
            return tr_require_key(runs, key, error) &&
                   tr_fail(error, TR_ERROR_USAGE, "%s: '%s' should be a number, but is %s",
                           run->path, key, value ? value->text : "missing");
    }
    return true;
}

static bool fail_unknown(const tr_study *study, const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = tr_metric_names(study);
    tr_add_numeric_keys(tr_study_run(study, 0), known);
    return tr_fail_unknown(error, "metric or metadata key", name, known);
}

bool tr_quantity_find(tr_quantity *quantity, const tr_study *study, const char *name, tr_view view,
                      tr_reduce reduce, GError **error)
{
    *quantity = (tr_quantity){.measure.reduce = reduce, .is_default = !name};
    if (tr_measure_find(&quantity->measure, study, name, name ? NULL : error)) {
        if (view != TR_VIEW_STORED)
            quantity->measure.view = view;
        /* A table's empty cell is a run that was not made. */
        return (quantity->measure.metric->has_rivals ? tr_measure_check : tr_measure_require)(
            &quantity->measure, study, error);
    }
    if (!name)
        return false;
    quantity->key = name;
    return tr_require_key(study->runs, name, NULL) ? tr_require_numbers(study->runs, name, error)
                                                   : fail_unknown(study, name, error);
}

const char *tr_quantity_name(const tr_quantity *quantity, const tr_study *study)
{
    return quantity->key ? quantity->key : tr_measure_name(&quantity->measure, study);
}

const char *tr_quantity_unit(const tr_quantity *quantity)
{
    return quantity->key ? "" : quantity->measure.metric->unit;
}

double tr_chart_unit(const char *name, const char *unit, char **label)
{
    double seconds = tr_unit_seconds(unit);
    bool plain = !*unit || strcmp(unit, "count") == 0;
    g_autofree char *bare = tr_name_without_unit(name, unit);
    *label = plain ? g_strdup(name) : g_strdup_printf("%s [%s]", bare, seconds > 0 ? "s" : unit);
    return seconds > 0 ? seconds : 1;
}
