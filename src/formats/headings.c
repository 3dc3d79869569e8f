#include "formats/headings.h"

#include "base/text.h"
#include "data/vocabulary/labels.h"

/* As the main metric. */
enum { RATIO, CALLS, COUNTER, DEVICE_TIME, OTHER_TIME, HOST_TIME = 10, WALL_TIME };

/* A new string, or NULL. HPCToolkit puts a statistic behind the unit: "time (ms):Sum". */
static char *unit_of(const char *stem, const tr_meaning *meaning)
{
    if (meaning->category == TR_CATEGORY_TIME)
        return g_strdup(meaning->time_unit);
    const char *statistic = strstr(stem, "):");
    g_autofree char *quantity =
        g_strndup(stem, statistic ? (size_t)(statistic + 1 - stem) : strlen(stem));
    g_autofree char *unit = tr_str_dup(tr_unit_in_brackets(quantity));
    return unit && !tr_time_unit(unit) ? g_steal_pointer(&unit) : NULL;
}

tr_kind tr_kind_in_heading(const char *name)
{
    return tr_name_is(TR_LABEL_INCLUSIVE, name)   ? TR_KIND_INCLUSIVE
           : tr_name_is(TR_LABEL_EXCLUSIVE, name) ? TR_KIND_EXCLUSIVE
                                                  : TR_KIND_OTHER;
}

/* The patterns are the profilers' names for times on a GPU, such as HPCToolkit's "GKER (sec)". */
static int priority_of(const tr_metric *metric, const tr_meaning *meaning)
{
    static GRegex *all_device, *device, *wall, *host;
    if (metric->kind == TR_KIND_OTHER)
        return RATIO;
    if (!metric->is_time)
        return meaning->category == TR_CATEGORY_CALLS ? CALLS : COUNTER;
    return tr_text_matches(&all_device, "^gpuop", metric->name)                  ? OTHER_TIME
           : tr_text_matches(&device, "gpu|cuda|hip|^g[a-z]+[ :]", metric->name) ? DEVICE_TIME
           : tr_text_matches(&wall, "^time$|wall|real|elapsed", metric->family)  ? WALL_TIME
           : tr_text_matches(&host, "time|clock", metric->name)                  ? HOST_TIME
                                                                                 : OTHER_TIME;
}

tr_metric tr_metric_in_unit(const char *name, const char *unit, tr_kind usual)
{
    tr_view ignored = TR_VIEW_STORED;
    const char *stem = tr_metric_stem(name, &ignored);
    tr_meaning meaning = tr_meaning_of(stem, unit);
    g_autofree char *named_unit = unit_of(stem, &meaning);
    tr_metric metric = tr_metric_named(name, NULL, named_unit ? named_unit : unit);
    tr_kind named = tr_kind_in_heading(name);
    metric.kind = named == TR_KIND_OTHER ? usual : named;
    metric.better = meaning.better;
    metric.is_time = meaning.category == TR_CATEGORY_TIME;
    if (meaning.is_quotient || meaning.category == TR_CATEGORY_RATE ||
        meaning.category >= TR_CATEGORY_SPEEDUP) {
        metric.kind = TR_KIND_OTHER;
        metric.combine = TR_COMBINE_NONE;
    } else if (meaning.statistic == TR_AGGREGATE_MAX || meaning.statistic == TR_AGGREGATE_MIN) {
        metric.kind = TR_KIND_OTHER;
        metric.combine = meaning.statistic == TR_AGGREGATE_MAX ? TR_COMBINE_MAX : TR_COMBINE_MIN;
    }
    metric.priority = priority_of(&metric, &meaning);
    return metric;
}

tr_metric tr_metric_of_calls(const char *name)
{
    tr_metric metric = tr_metric_named(name, NULL, NULL);
    metric.priority = CALLS;
    return metric;
}

tr_metric tr_metric_other_view(const tr_metric *metric)
{
    tr_metric other = *metric;
    other.kind = metric->kind == TR_KIND_INCLUSIVE ? TR_KIND_EXCLUSIVE : TR_KIND_INCLUSIVE;
    g_autofree char *name =
        g_strconcat(metric->family, other.kind == TR_KIND_INCLUSIVE ? " (inc)" : " (exc)", NULL);
    other.name = other.full_name = g_intern_string(name);
    return other;
}

bool tr_run_views(tr_run *run, const tr_metric *metric, tr_views *views, GError **error)
{
    tr_metric inclusive = tr_metric_other_view(metric);
    views->exclusive = tr_run_column(run, metric, error);
    views->inclusive = views->exclusive ? tr_run_column(run, &inclusive, error) : NULL;
    return views->inclusive;
}
