#include "analysis/model/observe.h"

#include "analysis/stats/inference.h"
#include "analysis/stats/order.h"

/* A kernel while it is gathered. Its repetitions lie point after point, each point's sorted. */
typedef struct {
    GArray *points, *values;
} pile;

static tr_summary summarise(double *values, size_t count)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    tr_sort_values(values, count);
    double mean = values[0] == values[count - 1] ? values[0] : sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (tr_summary){mean,
                        (values[(count - 1) / 2] + values[count / 2]) / 2,
                        values[0],
                        values[count - 1],
                        sqrt(squares / (double)count),
                        count};
}

static double margin_of(const tr_summary *s)
{
    static _Thread_local struct {
        size_t count;
        double t;
    } known[64];
    size_t slot = s->count % G_N_ELEMENTS(known);
    if (known[slot].count != s->count)
        known[slot].t = tr_t_critical(0.05, (double)(known[slot].count = s->count) - 1);
    return s->count > 1 ? known[slot].t * s->deviation / sqrt((double)s->count - 1) : NAN;
}

/* Ends a point, whose repetitions are the values from `start` on. */
static void add_point(pile *p, const tr_coordinate *at, guint start, const tr_summary *given,
                      const tr_observing *how)
{
    if (!p->values || p->values->len == start)
        return;
    tr_observation o = {
        .at = *at,
        .all = given ? *given
                     : summarise(&g_array_index(p->values, double, start), p->values->len - start)};
    o.margin = margin_of(&o.all);
    o.value = (double[]){o.all.mean, o.all.median, o.all.min, o.all.max}[how->statistic];
    g_array_append_val(p->points, o);
    if (given || !how->robust)
        g_array_set_size(p->values, start);
}

/* The deviation that the repetitions' relative distances from their medians suggest. */
static double robust_spread(const pile *p)
{
    g_autofree double *distances = g_new(double, p->values->len);
    const double *values = (double *)(void *)p->values->data;
    size_t count = 0;
    for (size_t i = 0; i < p->points->len; i++) {
        const tr_summary *s = &g_array_index(p->points, tr_observation, i).all;
        for (size_t r = 0; s->count >= 3 && s->median != 0 && r < s->count; r++)
            if (s->count % 2 == 0 || r != s->count / 2)
                distances[count++] = fabs(values[r] / s->median - 1);
        values += s->count;
    }
    return count > 0 ? 1.4826 * tr_quantile(distances, count, 0, 0.5) : INFINITY;
}

/* Sheds the farthest repetition while it is an outlier, but keeps the nearer half. */
static tr_summary without_outliers(double *values, const tr_summary *s, double reach)
{
    size_t low = 0, high = s->count - 1;
    while (s->count >= 3 && 2 * (high - low) >= s->count) {
        double below = s->median - values[low], above = values[high] - s->median;
        if (!(MAX(below, above) > reach * fabs(s->median)) || s->median == 0)
            break;
        low += below > above;
        high -= below <= above;
    }
    return summarise(values + low, high - low + 1);
}

/* A point's variance leans on that of all points, as if eight more repetitions had shown it. */
static tr_kernel finish(pile *p, tr_node node, const tr_observing *how)
{
    enum { BORROWED = 8 };
    size_t count = p->points->len, all = 0;
    tr_observation *points = (tr_observation *)(void *)p->points->data;
    for (size_t i = 0; i < count; i++)
        all += points[i].all.count;
    bool sheds = how->statistic == TR_USE_MEAN && p->values->len == all && all > 0;
    double reach = sheds ? fmax(4 * robust_spread(p), 0.02) : 0, squares = 0, freedom = 0;
    g_autofree double *kept = g_new(double, count + 1);
    for (size_t i = 0, start = 0; i < count; start += points[i++].all.count) {
        tr_summary s = sheds ? without_outliers(&g_array_index(p->values, double, start),
                                                &points[i].all, reach)
                             : points[i].all;
        kept[i] = (double)s.count;
        points[i].value = sheds ? s.mean : points[i].value;
        points[i].relative_variance =
            s.mean != 0 ? fmin(kept[i] * pow(s.deviation / s.mean, 2), 1e6) : 0;
        squares += points[i].relative_variance;
        freedom += kept[i] - 1;
    }
    for (size_t i = 0; i < count; i++)
        points[i].relative_variance =
            (BORROWED * squares / fmax(freedom, 1) + points[i].relative_variance) /
                (BORROWED + kept[i] - 1) / kept[i] +
            1e-10;
    g_array_unref(p->values);
    return (tr_kernel){.node = node,
                       .metric = how->name,
                       .unit = how->measure.metric->unit,
                       .kind = how->kind,
                       .count = count,
                       .points = (void *)g_array_free(p->points, false)};
}

static void add_value(pile *p, double value)
{
    if (!p->values)
        *p = (pile){g_array_new(false, false, sizeof(tr_observation)),
                    g_array_new(false, false, sizeof(double))};
    if (isfinite(value))
        g_array_append_val(p->values, value);
}

static void add_locations(pile *p, const tr_samples *list, size_t locations,
                          const tr_observing *how)
{
    size_t busy = 0;
    double sum = 0;
    for (size_t i = 0; i < list->count; i++) {
        busy += list->at[i].value != 0;
        sum += list->at[i].value;
        if (how->pool && list->at[i].value != 0)
            add_value(p, list->at[i].value);
    }
    if (!how->pool)
        add_value(p, sum / (double)MAX(busy, 1));
    for (size_t i = busy; how->pool && (!how->skip_idle || busy == 0) && i < locations; i++)
        add_value(p, 0);
}

static void add_run(pile *piles, const tr_run *run, const tr_observing *how)
{
    const tr_column *column = tr_measure_column(&how->measure, run);
    bool by_location = column && column->stored && how->measure.reduce == TR_REDUCE_MEAN &&
                       (how->pool || how->skip_idle);
    tr_samples *lists = by_location ? tr_measure_samples(&how->measure, run) : NULL;
    g_autofree double *values = by_location ? NULL : tr_measure_rows(&how->measure, run);
    for (size_t row = 0; row < run->rows; row++) {
        if (by_location && (lists[row].count > 0 || column->metric.omits_zeros || how->fill))
            add_locations(&piles[run->node[row]], &lists[row], run->locations->len, how);
        else if (!by_location && (!isnan(values[row]) || (column && how->fill)))
            add_value(&piles[run->node[row]], tr_or_zero(values[row]));
    }
    tr_samples_free(lists, run->rows);
}

/* A repetition that lacks a region which another has spent nothing there. */
static void add_zeros(pile *p, guint start, size_t repetitions)
{
    while (p->values && p->values->len > start && p->values->len - start < repetitions)
        add_value(p, 0);
}

/* A saved experiment has one run at a point, with the statistics of the repetitions behind it. */
static const tr_summary **find_summaries(const tr_group *point, const tr_measure *measure,
                                         size_t nodes)
{
    const tr_run *run = point->runs->pdata[0];
    const tr_column *column = point->runs->len == 1 ? tr_measure_column(measure, run) : NULL;
    if (!column || !column->summaries || column->metric.kind != tr_measure_kind(measure))
        return NULL;
    const tr_summary **by_node = g_new0(const tr_summary *, nodes);
    for (size_t row = 0; row < column->summaries->len; row++)
        by_node[run->node[row]] = &g_array_index(column->summaries, tr_summary, row);
    return by_node;
}

/* A new array of each node's pile. */
static pile *gather_regions(const tr_models *models, const GPtrArray *points,
                            const tr_observing *how)
{
    size_t nodes = models->tree->count;
    pile *piles = g_new0(pile, nodes);
    g_autofree guint *starts = g_new(guint, nodes);
    for (size_t i = 0; i < points->len; i++) {
        const tr_group *point = points->pdata[i];
        g_autofree const tr_summary **summaries = find_summaries(point, &how->measure, nodes);
        for (size_t node = 0; node < nodes; node++)
            starts[node] = piles[node].values ? piles[node].values->len : 0;
        for (size_t r = 0; r < point->runs->len; r++)
            add_run(piles, point->runs->pdata[r], how);
        size_t repetitions = how->pool ? 0 : tr_count_runs_with_zeros(point->runs, &how->measure);
        for (size_t node = 0; node < nodes; node++) {
            add_zeros(&piles[node], starts[node], repetitions);
            add_point(&piles[node], &g_array_index(models->points, tr_coordinate, i), starts[node],
                      summaries ? summaries[node] : NULL, how);
        }
    }
    return piles;
}

static tr_kernel observe_whole(const tr_models *models, const GPtrArray *points,
                               const tr_observing *how)
{
    pile p = {0};
    add_value(&p, NAN);
    for (size_t i = 0; i < points->len; i++) {
        const GPtrArray *runs = ((const tr_group *)points->pdata[i])->runs;
        guint start = p.values->len;
        for (size_t r = 0; r < runs->len; r++)
            add_value(&p, tr_whole_run(runs->pdata[r], &how->measure, how->kind != TR_KIND_OTHER));
        add_point(&p, &g_array_index(models->points, tr_coordinate, i), start, NULL, how);
    }
    return finish(&p, TR_NO_NODE, how);
}

static tr_measure in_other_view(const tr_measure *measure)
{
    bool is_exclusive = tr_measure_kind(measure) == TR_KIND_EXCLUSIVE;
    return tr_measure_in_view(*measure, is_exclusive ? TR_VIEW_INCLUSIVE : TR_VIEW_EXCLUSIVE);
}

bool tr_can_reconcile(const tr_measure *measure, const tr_study *study)
{
    tr_measure other = in_other_view(measure);
    return tr_measure_kind(measure) != TR_KIND_OTHER && tr_measure_stacks(measure, study) &&
           tr_measure_check(&other, study, NULL) && tr_measure_stacks(&other, study);
}

/* A region that calls no other has the same values in both views. */
static void observe_callers(tr_models *models, const GPtrArray *points, tr_observing how)
{
    const tr_tree *tree = models->tree;
    g_autofree bool *calls = g_new0(bool, tree->count);
    for (tr_node node = 0; node < tree->count; node++)
        if (tree->parent[node] != TR_NO_NODE)
            calls[tree->parent[node]] = true;
    if (!memchr(calls, true, tree->count))
        return;
    how.measure = in_other_view(&how.measure);
    how.kind = tr_measure_kind(&how.measure);
    g_autofree pile *piles = gather_regions(models, points, &how);
    for (tr_node node = 0; node < tree->count; node++) {
        if (!piles[node].values)
            continue;
        tr_kernel kernel = finish(&piles[node], node, &how);
        if (calls[node])
            g_array_append_val(models->hidden, kernel);
        else
            tr_kernel_clear(&kernel);
    }
}

bool tr_observe_regions(tr_models *models, const GPtrArray *points, const tr_observing *how,
                        GError **error)
{
    const tr_metric *metric = how->measure.metric;
    tr_category category = tr_meaning_of(metric->name, metric->unit).category;
    g_autofree pile *piles = gather_regions(models, points, how);
    double largest = 0;
    for (tr_node node = 0; node < models->tree->count; node++) {
        if (!piles[node].values)
            continue;
        tr_kernel kernel = finish(&piles[node], node, how);
        kernel.category = category;
        for (size_t i = 0; i < kernel.count; i++)
            largest = fmax(largest, fmax(kernel.points[i].all.max, -kernel.points[i].all.min));
        g_array_append_val(models->kernels, kernel);
    }
    guint first = models->hidden->len;
    if (how->reconciles)
        observe_callers(models, points, *how);
    tr_kernel whole = observe_whole(models, points, how);
    whole.is_sum = how->reconciles;
    g_array_append_val(models->hidden, whole);
    for (size_t i = first; i < models->hidden->len; i++) {
        g_array_index(models->hidden, tr_kernel, i).category = category;
        g_array_index(models->hidden, tr_kernel, i).is_hidden = true;
    }
    return largest <= 1e100 ||
           tr_fail(error, TR_ERROR_INPUT, "'%s' has a value past the limit of 1e100 for a model",
                   how->name);
}
