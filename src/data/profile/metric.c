#include "data/profile/metric.h"

#include <string.h>

const char *tr_metric_stem(const char *name, tr_view *view)
{
    static const struct {
        const char *ending;
        tr_view view;
    } ENDINGS[] = {
        {" (exc)", TR_VIEW_EXCLUSIVE},
        {" (inc)", TR_VIEW_INCLUSIVE},
        {" (E)", TR_VIEW_EXCLUSIVE},
        {" (I)", TR_VIEW_INCLUSIVE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        if (g_str_has_suffix(name, ENDINGS[i].ending)) {
            g_autofree char *stem = g_strndup(name, strlen(name) - strlen(ENDINGS[i].ending));
            *view = ENDINGS[i].view;
            return g_intern_string(stem);
        }
    }
    *view = TR_VIEW_STORED;
    return g_intern_string(name);
}

tr_metric tr_metric_named(const char *full_name, const char *alias, const char *unit)
{
    g_autofree char *name = g_strstrip(g_strdup(alias ? alias : full_name));
    const char *time_unit = unit ? tr_time_unit(unit) : NULL;
    tr_view ignored = TR_VIEW_STORED;
    return (tr_metric){
        .name = g_intern_string(name),
        .full_name = g_intern_string(full_name),
        .family = tr_metric_stem(name, &ignored),
        .unit = g_intern_string(time_unit ? time_unit
                                : unit    ? unit
                                          : ""),
        .kind = TR_KIND_EXCLUSIVE,
        .combine = TR_COMBINE_SUM,
        .better = TR_BETTER_LOWER,
        .is_time = time_unit != NULL,
    };
}

bool tr_metrics_are_twins(const tr_metric *a, const tr_metric *b)
{
    return a->family == b->family && a->combine == b->combine &&
           (a->kind == TR_KIND_OTHER) == (b->kind == TR_KIND_OTHER) &&
           !isnan(tr_unit_factor(a->unit, b->unit));
}

const char *tr_kind_name(tr_kind kind)
{
    return kind == TR_KIND_INCLUSIVE   ? "inclusive"
           : kind == TR_KIND_EXCLUSIVE ? "exclusive"
                                       : "other";
}
