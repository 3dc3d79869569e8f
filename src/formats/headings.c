#include "formats/headings.h"

#include "base/text.h"

/* As the main metric. */
enum { RATIO, CALLS, COUNTER, DEVICE_TIME, OTHER_TIME, HOST_TIME = 10, WALL_TIME };

tr_str tr_unit_in_brackets(const char *name)
{
    size_t size = strlen(name);
    const char *open = size == 0               ? NULL
                       : name[size - 1] == ')' ? strrchr(name, '(')
                       : name[size - 1] == ']' ? strrchr(name, '[')
                                               : NULL;
    return open && open > name ? tr_str_trim(tr_str_between(open + 1, name + size - 1))
                               : (tr_str){0};
}

/* "time (ms):Sum", "time [ms]", "time_ms", "time/ms" or just "seconds". */
static char *unit_of(const char *stem)
{
    g_autofree char *quantity = g_strdup(stem);
    char *statistic = strstr(quantity, "):");
    if (statistic)
        statistic[1] = '\0';
    tr_str bracketed = tr_unit_in_brackets(quantity);
    if (bracketed.at)
        return g_strndup(bracketed.at, bracketed.size);
    static GRegex *per;
    const char *word = quantity + strlen(quantity);
    while (word > quantity && !strchr("_ ./", word[-1]))
        word--;
    bool is_rate = tr_text_matches(&per, "(?<!time)/\\w+$|per[_ ]\\w+$", quantity);
    return !is_rate && tr_unit_seconds(word) > 0 ? g_strdup(word) : NULL;
}

tr_kind tr_kind_in_heading(const char *name)
{
    static GRegex *inclusive, *exclusive;
    return tr_text_matches(
               &inclusive,
               "(?<![a-z])(inc|incl|inclusive|cumulative|cumtime)(?![a-z])|(?-i)\\(I\\)$", name)
               ? TR_KIND_INCLUSIVE
           : tr_text_matches(&exclusive,
                             "(?<![a-z])(exc|excl|exclusive|self|tottime)(?![a-z])|(?-i)\\(E\\)$",
                             name)
               ? TR_KIND_EXCLUSIVE
               : TR_KIND_OTHER;
}

static int priority_of(const tr_metric *metric)
{
    static GRegex *wall, *host, *all_device, *device, *calls;
    if (metric->kind == TR_KIND_OTHER)
        return RATIO;
    if (!metric->is_time)
        return tr_text_matches(&calls, "calls|visits|count|laps", metric->name) ? CALLS : COUNTER;
    return tr_text_matches(&all_device, "^gpuop", metric->name)                  ? OTHER_TIME
           : tr_text_matches(&device, "gpu|cuda|hip|^g[a-z]+[ :]", metric->name) ? DEVICE_TIME
           : tr_text_matches(&wall, "^time$|wall|real|elapsed", metric->family)  ? WALL_TIME
           : tr_text_matches(&host, "time|clock", metric->name)                  ? HOST_TIME
                                                                                 : OTHER_TIME;
}

tr_metric tr_metric_from_heading(const char *name, tr_kind usual)
{
    static GRegex *timing, *rate, *ratio, *least, *most;
    tr_view ignored = TR_VIEW_STORED;
    const char *stem = tr_metric_stem(name, &ignored);
    g_autofree char *unit = unit_of(stem);
    tr_metric metric = tr_metric_named(name, NULL, unit);
    tr_kind named = tr_kind_in_heading(name);
    metric.kind = named == TR_KIND_OTHER ? usual : named;
    bool is_rate =
        !metric.is_time &&
        tr_text_matches(
            &rate,
            "(/|per[_ "
            "])(s|sec|second)\\b|bandwidth|throughput|speed-?up|efficiency|\\bfom\\b|[gmt]flops",
            stem);
    if (is_rate || tr_text_matches(&ratio,
                                   "%|percent|ratio\\b|(?<![a-z])(per|util|std|stddev|stdev|sd|"
                                   "variance|ipc)(?![a-z])|/(call|rep)",
                                   stem)) {
        metric.kind = TR_KIND_OTHER;
        metric.combine = TR_COMBINE_NONE;
        metric.better = is_rate ? TR_BETTER_HIGHER : TR_BETTER_UNKNOWN;
    } else if (tr_text_matches(&most, "(?<![a-z])(max|maximum|peak|hwm)(?![a-z])", stem)) {
        metric.kind = TR_KIND_OTHER;
        metric.combine = TR_COMBINE_MAX;
    } else if (tr_text_matches(&least, "(?<![a-z(]|\\()(min|minimum)(?![a-z\\]])", stem)) {
        metric.kind = TR_KIND_OTHER;
        metric.combine = TR_COMBINE_MIN;
    }
    metric.is_time |=
        !is_rate && !unit && tr_text_matches(&timing, "time(?![rs])|duration|elapsed|wall", stem);
    metric.priority = priority_of(&metric);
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
