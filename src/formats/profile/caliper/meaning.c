#include "formats/profile/caliper/meaning.h"

#include "base/number.h"
#include "base/text.h"

static const char *const LABELS[] = {
    "block",         "iteration",      "loop.start_iteration",
    "lulesh.region", "mpi.coll.root",  "mpi.coll.type",
    "mpi.msg.dst",   "mpi.msg.src",    "mpi.msg.tag",
    "mpi.rank",      "mpi.world.size", "timeseries.snapshot",
    "mpi.comm",      "mpi.comm.size",  NULL,
};
static const char *const LABEL_STARTS[] = {"cali.", "event.", "iteration#", "time.offset", NULL};
static const char *const LABEL_ENDS[] = {".id", "starttime", "endtime", "timestamp", NULL};

static const char *base_of(const char *name)
{
    const char *last = strrchr(name, '#');
    return last ? last + 1 : name;
}

tr_cali_role tr_cali_role_of(const char *name)
{
    static const struct {
        const char *name;
        tr_cali_role role;
    } SPECIAL[] = {
        {"mpi.rank", TR_CALI_RANK},        {"Node order", TR_CALI_ORDER},
        {"spot.channel", TR_CALI_CHANNEL}, {"module#cali.sampler.pc", TR_CALI_MODULE},
        {"Module", TR_CALI_MODULE},        {"sourceloc#cali.sampler.pc", TR_CALI_SOURCE_LINE},
        {"Source", TR_CALI_SOURCE_LINE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(SPECIAL); i++)
        if (*name == *SPECIAL[i].name && strcmp(name, SPECIAL[i].name) == 0)
            return SPECIAL[i].role;
    const char *base = base_of(name);
    if (strcmp(base, "aggregate.slot") == 0)
        return TR_CALI_ORDER;
    bool is_label = false;
    for (const char *const *label = LABELS; *label; label++)
        is_label |= **label == *base && strcmp(*label, base) == 0;
    for (const char *const *start = LABEL_STARTS; *start; start++)
        is_label |= (**start == *name && g_str_has_prefix(name, *start)) ||
                    (**start == *base && g_str_has_prefix(base, *start));
    for (const char *const *end = LABEL_ENDS; *end; end++)
        is_label |= g_str_has_suffix(base, *end);
    return is_label ? TR_CALI_LABEL : TR_CALI_METRIC;
}

static int priority_of(const tr_metric *metric)
{
    const char *base = base_of(metric->full_name);
    bool rank_mean = metric->over_ranks && metric->combine == TR_COMBINE_MEAN;
    if (metric->kind == TR_KIND_OTHER)
        return 0;
    if (!rank_mean && metric->combine != TR_COMBINE_SUM)
        return metric->is_time ? 2 : 1;
    if (!metric->is_time)
        return 3;
    if (strstr(metric->name, "gpu") || strstr(metric->name, "GPU") || strstr(base, "activity") ||
        strstr(base, "timeseries"))
        return 4;
    return (rank_mean ? 20 : 10) + 2 * g_str_has_prefix(base, "time") +
           (rank_mean == (metric->kind == TR_KIND_INCLUSIVE));
}

static tr_combine combine_of(const char *name)
{
    const char *base = base_of(name);
    if (g_str_has_prefix(name, "min#"))
        return TR_COMBINE_MIN;
    if (g_str_has_prefix(name, "max#") || strstr(base, "highwatermark") || strstr(base, "hwm"))
        return TR_COMBINE_MAX;
    if (g_str_has_prefix(name, "avg#"))
        return TR_COMBINE_MEAN;
    return TR_COMBINE_SUM;
}

static tr_metric work_out_metric(const char *name, const char *alias, const char *unit)
{
    const char *base = base_of(name);
    bool is_level = strstr(base, "highwatermark") || strstr(base, "hwm");
    bool is_ratio = strchr(base, '/') || strstr(name, "any#") || strstr(name, "variance#") ||
                    g_str_has_prefix(base, "topdown.");
    bool is_share = strstr(name, "percent_total#");
    bool is_time =
        !is_ratio && !is_share && (strstr(base, "duration") || g_str_has_suffix(base, "time"));
    if (!unit && is_time && strstr(name, "scale#"))
        unit = "s";
    else if (!unit && is_time && g_str_has_suffix(base, ".ns"))
        unit = "ns";

    tr_metric metric = tr_metric_named(name, alias, unit);
    metric.is_time |= is_time;
    metric.combine = combine_of(name);
    if (is_ratio || is_level) {
        metric.kind = TR_KIND_OTHER;
        metric.better = is_level ? TR_BETTER_LOWER : TR_BETTER_UNKNOWN;
        if (metric.combine == TR_COMBINE_SUM)
            metric.combine = TR_COMBINE_NONE;
    } else {
        if (strstr(name, "inclusive") || strstr(name, "iscale#") || strstr(name, "ipercent_total#"))
            metric.kind = TR_KIND_INCLUSIVE;
        /* An operation on what was already summed on each rank is one across the ranks. */
        const char *inner = strchr(name, '#');
        bool reduces = metric.combine != TR_COMBINE_SUM || g_str_has_prefix(name, "sum#");
        metric.over_ranks =
            reduces && inner &&
            (strstr(inner, "sum#") || strstr(inner, "scale#") || strstr(inner, "inclusive#"));
    }
    if (!alias && metric.kind == TR_KIND_INCLUSIVE) {
        g_autoptr(GString) family = g_string_new(name);
        g_string_replace(family, "inclusive#", "", 1);
        g_string_replace(family, "inclusive.", "", 1);
        metric.family = g_intern_string(family->str);
    }
    metric.priority = priority_of(&metric);
    return metric;
}

/* The files of a study all declare the same metrics, so each thread remembers them. */
tr_metric tr_cali_metric(const char *name, const char *alias, const char *unit)
{
    static GPrivate per_thread = G_PRIVATE_INIT((GDestroyNotify)g_hash_table_unref);
    GHashTable *known = g_private_get(&per_thread);
    if (!known)
        g_private_set(&per_thread,
                      known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free));
    g_autofree char *key = g_strconcat(name, alias ? "\na" : "\n", alias ? alias : "",
                                       unit ? "\nu" : "\n", unit, NULL);
    tr_metric *metric = g_hash_table_lookup(known, key);
    if (!metric) {
        metric = g_new(tr_metric, 1);
        *metric = work_out_metric(name, alias, unit);
        g_hash_table_insert(known, g_steal_pointer(&key), metric);
    }
    return *metric;
}

tr_metric tr_cali_metric_from_alias(const char *alias, const char *unit, bool has_exclusive_twin)
{
    static GRegex *least, *most, *mean, *total, *spot, *ratio, *timing;
    tr_view view = TR_VIEW_STORED;
    const char *stem = tr_metric_stem(alias, &view);
    bool is_ratio = tr_text_matches(
        &ratio, "/(?!rank)|bound$|retiring|speculation|mispredict|^reps$|size$", stem);
    bool is_inclusive =
        view == TR_VIEW_INCLUSIVE ||
        (view == TR_VIEW_STORED &&
         (has_exclusive_twin ||
          tr_text_matches(&spot, "inclusive|^(m..|avg) time/rank$|^total time$", stem)));
    const char *outer = is_ratio                                               ? "any#"
                        : tr_text_matches(&least, "^min |\\(min\\)", stem)     ? "min#"
                        : tr_text_matches(&most, "^max |\\(max\\)|hwm", stem)  ? "max#"
                        : tr_text_matches(&mean, "^avg |\\(avg\\)", stem)      ? "avg#"
                        : tr_text_matches(&total, "^total |\\(total\\)", stem) ? "sum#"
                                                                               : "";
    g_autofree char *likely_name = g_strconcat(
        outer, is_inclusive ? "inclusive#" : "", "sum#",
        tr_text_matches(&timing, "\\btime\\b(?! %)", stem) ? "time.duration" : "count", NULL);
    tr_metric metric = tr_cali_metric(likely_name, alias, unit);
    metric.full_name = metric.name;
    return metric;
}

bool tr_cali_location(tr_run *run, double number, uint32_t *location, GError **error)
{
    if (!(number >= 0 && number <= G_MAXINT32 && number == (double)(int32_t)number))
        return tr_fail(error, TR_ERROR_INPUT, "mpi.rank is not a rank's number");
    *location = tr_run_location(run, (tr_location){.rank = (int64_t)number});
    return true;
}

bool tr_cali_split(tr_run *run, const char *attribute, tr_str value, tr_node *row, GError **error)
{
    double number = 0; /* which would say little on its own */
    g_autofree char *longer = tr_parse_number(value, &number)
                                  ? g_strdup_printf("%s=%.*s", attribute, (int)value.size, value.at)
                                  : NULL;
    if (value.size > 0)
        *row = tr_tree_child(run->tree, *row, longer ? tr_str_of(longer) : value, error);
    return *row != TR_NO_NODE;
}

void tr_cali_set_origin(tr_run *run, tr_node row, const char *module, const char *source_line)
{
    const char *colon = source_line ? strrchr(source_line, ':') : NULL;
    g_autofree char *file = colon ? g_strndup(source_line, (size_t)(colon - source_line)) : NULL;
    run->sums_threads |= module || source_line; /* only the sampler records those */
    tr_tree_set_origin(run->tree, row, (tr_origin){module, file ? file : source_line});
}

void tr_cali_set_ranks(tr_run *run)
{
    if (!tr_run_take_ranks(run, "mpi.world.size"))
        tr_run_take_ranks(run, "jobsize");
}
