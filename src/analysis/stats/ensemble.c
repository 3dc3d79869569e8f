#include "analysis/stats/ensemble.h"

#include "analysis/stats/inference.h"
#include "base/number.h"

static const double USUAL_ALPHA = 0.05;

/* A group's values, node by node: those of `nodes[n]` are at [start[n], start[n + 1]). */
typedef struct {
    GArray *nodes;
    size_t *start;
    const tr_run **run;
    GPtrArray *values; /* an array for each measure; NaN where there is none */
} by_node;

static void clear_by_node(by_node *b)
{
    g_array_unref(b->nodes);
    g_free(b->start);
    g_free(b->run);
    g_ptr_array_unref(b->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(by_node, clear_by_node)

static by_node gather(const tr_group *group, const tr_measure *measures, size_t count)
{
    by_node b = {.nodes = tr_group_nodes(group), .values = g_ptr_array_new_with_free_func(g_free)};
    size_t *start = b.start = g_new0(size_t, b.nodes->len + 2);
    for (size_t i = 0; i < group->runs->len; i++) {
        const tr_run *run = group->runs->pdata[i];
        for (size_t row = 0; row < run->rows; row++)
            start[tr_node_index(b.nodes, run->node[row]) + 2]++;
    }
    for (size_t n = 0; n < b.nodes->len; n++)
        start[n + 2] += start[n + 1];
    b.run = g_new(const tr_run *, start[b.nodes->len + 1]);
    for (size_t m = 0; m < count; m++)
        g_ptr_array_add(b.values, g_new(double, start[b.nodes->len + 1]));

    for (size_t i = 0; i < group->runs->len; i++) {
        const tr_run *run = group->runs->pdata[i];
        g_autofree size_t *places = g_new(size_t, run->rows);
        for (size_t row = 0; row < run->rows; row++)
            b.run[places[row] = start[tr_node_index(b.nodes, run->node[row]) + 1]++] = run;
        for (size_t m = 0; m < count; m++) {
            g_autofree double *values = tr_measure_rows(&measures[m], run);
            for (size_t row = 0; row < run->rows; row++)
                ((double *)b.values->pdata[m])[places[row]] = values[row];
        }
    }
    return b;
}

static tr_table *start_table(const tr_study *study, const GPtrArray *keys)
{
    tr_table *table = tr_table_new(study->tree);
    tr_table_key_columns(table, keys, "group");
    tr_table_column(table, (tr_heading){.name = "path", .type = TR_CELL_BRANCH});
    tr_table_column(table, (tr_heading){.name = "name", .type = TR_CELL_TEXT, .detail = true});
    return table;
}

static void start_row(tr_table *table, const GPtrArray *keys, const tr_group *group, tr_node node)
{
    tr_table_key_cells(table, keys, group);
    tr_table_node(table, node);
    tr_table_text(table, table->tree->name[node]);
}

static void describe(tr_table *table, const double *values, const tr_run **runs, size_t count,
                     const GArray *percentiles)
{
    g_autofree double *sorted = g_new(double, count);
    tr_tally all = {0};
    for (size_t i = 0; i < count; i++) {
        sorted[all.count] = values[i];
        tr_tally_add(&all, values[i]);
    }
    tr_sort_values(sorted, all.count);
    tr_test_result normality = tr_shapiro_wilk(sorted, all.count);
    double q1 = tr_quantile(sorted, all.count, 0, 0.25),
           q3 = tr_quantile(sorted, all.count, 0, 0.75);
    double low = q1 - 1.5 * (q3 - q1), high = q3 + 1.5 * (q3 - q1),
           variance = tr_tally_variance(&all);
    const double numbers[] = {
        (double)all.count,
        tr_tally_mean(&all),
        tr_quantile(sorted, all.count, 0, 0.5),
        sqrt(variance),
        variance,
        tr_tally_min(&all),
        tr_tally_max(&all),
        q1,
        q3,
        q3 - q1,
        low,
        high,
        normality.statistic,
        normality.p,
        isnan(normality.p) ? NAN : normality.p > USUAL_ALPHA,
    };
    tr_table_numbers(table, numbers, G_N_ELEMENTS(numbers));
    for (size_t p = 0; p < percentiles->len; p++)
        tr_table_number(
            table, tr_quantile(sorted, all.count, 0, g_array_index(percentiles, double, p) / 100));
    g_autoptr(GString) outliers = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        if (values[i] < low || values[i] > high)
            g_string_append(g_string_append(outliers, runs[i]->name), TR_ITEM_END);
    tr_table_text(table, tr_table_keep(table, outliers->str));
}

tr_table *tr_describe_runs(const tr_study *study, tr_ensemble ensemble, const GArray *measures,
                           const GArray *percentiles)
{
    const tr_measure *all = (tr_measure *)(void *)measures->data;
    const char *unit = measures->len == 1 ? all->metric->unit : NULL;
    tr_table *table = start_table(study, ensemble.keys);
    const tr_heading headings[] = {
        {.name = "metric", .type = TR_CELL_TEXT, .detail = measures->len == 1},
        {.name = "runs"},
        {.name = "mean", .unit = unit},
        {.name = "median", .unit = unit},
        {.name = "stddev", .unit = unit},
        {.name = "variance", .detail = true},
        {.name = "min", .unit = unit, .optional = true},
        {.name = "max", .unit = unit, .optional = true},
        {.name = "q1", .detail = true},
        {.name = "q3", .detail = true},
        {.name = "iqr", .detail = true},
        {.name = "lower_fence", .detail = true},
        {.name = "upper_fence", .detail = true},
        {.name = "shapiro_w", .detail = true},
        {.name = "shapiro_p", .detail = true},
        {.name = "normal", .type = TR_CELL_FLAG, .optional = true},
    };
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    for (size_t p = 0; p < percentiles->len; p++) {
        g_autofree char *name =
            g_strconcat("p", tr_number_exact(g_array_index(percentiles, double, p)).text, NULL);
        tr_table_column(
            table,
            (tr_heading){.name = name, .unit = unit, .optional = !ensemble.wants_percentiles});
    }
    tr_table_column(table,
                    (tr_heading){.name = "outliers", .type = TR_CELL_TEXTS, .optional = true});

    for (size_t g = 0; g < ensemble.groups->len; g++) {
        g_auto(by_node) b = gather(ensemble.groups->pdata[g], all, measures->len);
        for (size_t m = 0; m < measures->len; m++) {
            const char *name = tr_measure_name(&all[m], study);
            for (size_t n = 0; n < b.nodes->len; n++) {
                start_row(table, ensemble.keys, ensemble.groups->pdata[g],
                          g_array_index(b.nodes, tr_node, n));
                tr_table_text(table, name);
                describe(table, (double *)b.values->pdata[m] + b.start[n], b.run + b.start[n],
                         b.start[n + 1] - b.start[n], percentiles);
            }
        }
    }
    return table;
}

tr_table *tr_correlate_runs(const tr_study *study, tr_ensemble ensemble, const tr_measure *x,
                            const tr_measure *y)
{
    tr_table *table = start_table(study, ensemble.keys);
    const tr_heading headings[] = {
        {.name = "runs"}, {.name = "pearson"}, {.name = "spearman"}, {.name = "kendall"}};
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    for (size_t g = 0; g < ensemble.groups->len; g++) {
        g_auto(by_node) b = gather(ensemble.groups->pdata[g], (tr_measure[]){*x, *y}, 2);
        for (size_t n = 0; n < b.nodes->len; n++) {
            double *xs = (double *)b.values->pdata[0] + b.start[n],
                   *ys = (double *)b.values->pdata[1] + b.start[n];
            size_t pairs = 0;
            for (size_t i = 0; i < b.start[n + 1] - b.start[n]; i++) {
                xs[pairs] = xs[i];
                ys[pairs] = ys[i];
                pairs += !isnan(xs[i]) && !isnan(ys[i]);
            }
            start_row(table, ensemble.keys, ensemble.groups->pdata[g],
                      g_array_index(b.nodes, tr_node, n));
            tr_table_number(table, (double)pairs);
            for (tr_correlation method = TR_PEARSON; method <= TR_KENDALL; method++)
                tr_table_number(table, tr_correlate(method, xs, ys, pairs));
        }
    }
    return table;
}

/* The distances and scores are Thicket's, whose Hellinger distance is the usual one squared. */
static void compare(tr_table *table, const tr_tally *a, const tr_tally *b,
                    const char *const *labels, tr_better better, double critical)
{
    double m1 = tr_tally_mean(a), m2 = tr_tally_mean(b), v1 = tr_tally_variance(a),
           v2 = tr_tally_variance(b);
    double s1 = sqrt(v1), s2 = sqrt(v2), gap = (m1 - m2) * (m1 - m2) / (v1 + v2) / 4,
           sign = m1 < m2 ? -1 : 1;
    double bhattacharyya = log((v1 / v2 + v2 / v1 + 2) / 4) / 4 + gap;
    double hellinger = 1 - sqrt(2 * s1 * s2 / (v1 + v2)) * exp(-gap);
    tr_test_result welch = tr_welch_test(a, b);
    const double numbers[] = {
        (double)a->count,
        (double)b->count,
        m1,
        m2,
        s1,
        s2,
        welch.statistic,
        critical,
        welch.p,
        bhattacharyya,
        hellinger,
        m1 - m2 + (s1 - s2) / fabs(m1 - m2),
        m1 - m2 + s1 / m1 - s2 / m2,
        sign * bhattacharyya,
        sign * hellinger,
    };
    tr_table_numbers(table, numbers, G_N_ELEMENTS(numbers));
    bool differs = fabs(welch.statistic) > critical;
    bool prefers_b = (m2 > m1) == (better == TR_BETTER_HIGHER);
    tr_table_text(table, differs && better != TR_BETTER_UNKNOWN ? labels[prefers_b] : NULL);
    tr_table_text(table, differs && s1 != s2 ? labels[s2 < s1] : NULL);
}

tr_table *tr_compare_groups(const tr_study *study, const tr_group *a, const tr_group *b,
                            const tr_measure *measure, tr_better better, double alpha)
{
    const char *unit = measure->metric->unit;
    tr_table *table = tr_table_new(study->tree);
    const tr_heading headings[] = {
        {.name = "path", .type = TR_CELL_PATH},
        {.name = "name", .type = TR_CELL_TEXT, .detail = true},
        {.name = "runs_a", .detail = true},
        {.name = "runs_b", .detail = true},
        {.name = "mean_a", .unit = unit},
        {.name = "mean_b", .unit = unit},
        {.name = "stddev_a", .unit = unit, .optional = true},
        {.name = "stddev_b", .unit = unit, .optional = true},
        {.name = "t", .optional = true},
        {.name = "t_critical", .detail = true},
        {.name = "p_value"},
        {.name = "bhattacharyya", .detail = true},
        {.name = "hellinger", .detail = true},
        {.name = "score_stdnorm", .detail = true},
        {.name = "score_variation", .detail = true},
        {.name = "score_bhattacharyya", .detail = true},
        {.name = "score_hellinger", .detail = true},
        {.name = "mean_preferred", .type = TR_CELL_TEXT, .title = "better"},
        {.name = "stddev_preferred", .type = TR_CELL_TEXT, .detail = true},
    };
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    g_autofree tr_tally *first = tr_tally_nodes(study, a->runs, measure);
    g_autofree tr_tally *second = tr_tally_nodes(study, b->runs, measure);
    const char *labels[] = {tr_table_keep(table, a->label), tr_table_keep(table, b->label)};
    g_autofree double *critical =
        tr_missing_values((size_t)a->runs->len + b->runs->len + 1); /* by the count */
    for (tr_node node = 0; node < study->tree->count; node++) {
        size_t count = first[node].count + second[node].count;
        if (count == 0)
            continue;
        if (isnan(critical[count]))
            critical[count] = tr_t_critical(alpha, (double)count - 2);
        tr_table_node(table, node);
        tr_table_text(table, study->tree->name[node]);
        compare(table, &first[node], &second[node], labels, better, critical[count]);
    }
    tr_table_rank(table, 0, "t", true, SIZE_MAX);
    return table;
}
