#include "data/profile/metric.h"

#include <string.h>

static const struct {
    const char *spellings[5];
    double seconds;
} TIME_UNITS[] = {
    {{"s", "sec", "second", "seconds"}, 1},
    {{"ms", "msec", "millisecond", "milliseconds"}, 1e-3},
    {{"us", "usec", "microsecond", "microseconds", "µs"}, 1e-6},
    {{"ns", "nsec", "nanosecond", "nanoseconds"}, 1e-9},
};

static int find_time_unit(const char *unit)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(TIME_UNITS); i++)
        for (size_t s = 0; s < G_N_ELEMENTS(TIME_UNITS[i].spellings); s++)
            if (TIME_UNITS[i].spellings[s] &&
                g_ascii_strcasecmp(unit, TIME_UNITS[i].spellings[s]) == 0)
                return i;
    return -1;
}

double tr_unit_seconds(const char *unit)
{
    int found = find_time_unit(unit);
    return found < 0 ? 0 : TIME_UNITS[found].seconds;
}

double tr_unit_factor(const char *from, const char *to)
{
    if (strcmp(from, to) == 0)
        return 1;
    double from_s = tr_unit_seconds(from), to_s = tr_unit_seconds(to);
    return from_s > 0 && to_s > 0 ? from_s / to_s : NAN;
}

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
    int time_unit = unit ? find_time_unit(unit) : -1;
    tr_view ignored = TR_VIEW_STORED;
    return (tr_metric){
        .name = g_intern_string(name),
        .full_name = g_intern_string(full_name),
        .family = tr_metric_stem(name, &ignored),
        .unit = g_intern_string(time_unit >= 0 ? TIME_UNITS[time_unit].spellings[0]
                                : unit         ? unit
                                               : ""),
        .kind = TR_KIND_EXCLUSIVE,
        .combine = TR_COMBINE_SUM,
        .better = TR_BETTER_LOWER,
        .is_time = time_unit >= 0,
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
