#include "analysis/assess/roofline.h"
#include "analysis/assess/verdict.h"

const char *const TR_PLOT_NAMES[TR_PLOTS] = {"scores", "time", "efficiency", "nodes", "roofline"};
const tr_topic TR_PLOT_TOPICS[TR_PLOTS] = {TR_TOPICS, TR_TOPIC_INTRA_NODE, TR_TOPIC_INTRA_NODE,
                                           TR_TOPIC_INTER_NODE, TR_TOPIC_CORE};

/* In a bar chart the thresholds have no labels, which would overlap the bars. */
static void add_thresholds(tr_chart *chart, const tr_evidence *e)
{
    const double levels[] = {100 * e->green, 100 * e->amber};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        tr_chart_guide(chart, (tr_guide){.at = levels[i],
                                         .label = chart->kind == TR_CHART_BAR
                                                      ? NULL
                                                      : g_strdup_printf("%g%%", levels[i])});
}

static tr_chart *chart_scores(const tr_assessment *a)
{
    static const tr_tone TONES[] = {TR_TONE_BAD, TR_TONE_FAIR, TR_TONE_GOOD};
    tr_chart *chart = tr_chart_new(TR_CHART_BAR);
    chart->title = g_strdup("Scores");
    chart->subtitle = g_strdup(a->evidence->program.typed);
    chart->stacked = chart->no_legend = chart->y.percent = true;

    for (tr_topic t = 0; t < TR_TOPICS; t++) {
        const tr_verdict *v = &a->of[t];
        g_ptr_array_add(
            chart->x_labels,
            g_strdup_printf("%s: %s", TR_TOPIC_TITLES[t],
                            v->rating == TR_UNRATED ? "not rated" : TR_RATING_WORDS[v->rating]));
    }
    for (tr_rating rating = TR_RED; rating < TR_UNRATED; rating++) {
        tr_chart_series *series = tr_chart_add(chart, TR_RATING_WORDS[rating], TR_ROLE_PLAIN);
        series->tone = TONES[rating];
        for (tr_topic t = 0; t < TR_TOPICS; t++)
            series->y[t] = a->of[t].rating == rating ? 100 * a->of[t].score : NAN;
    }
    add_thresholds(chart, a->evidence);
    return chart;
}

static void add_core_limits(tr_chart *chart, const tr_assessment *a)
{
    const tr_verdict *v = &a->of[TR_TOPIC_INTRA_NODE];
    const double limits[] = {tr_verdict_fact(v, "p80"), tr_verdict_fact(v, "p60")},
                 levels[] = {a->evidence->green, a->evidence->amber};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        if (limits[i] > 0)
            tr_chart_guide(
                chart, (tr_guide){true, limits[i],
                                  g_strdup_printf("%g%% up to %.0f", 100 * levels[i], limits[i]),
                                  .tone = i == 0 ? TR_TONE_GOOD : TR_TONE_FAIR});
}

static tr_chart *chart_cores(const tr_assessment *a, bool is_time)
{
    const tr_verdict *v = &a->of[TR_TOPIC_INTRA_NODE];
    const tr_sweep_point *points = (tr_sweep_point *)(void *)v->points->data;
    tr_chart *chart = tr_chart_new(TR_CHART_LINE);
    chart->title = g_strdup(is_time ? "Run time within a node" : "Efficiency within a node");
    chart->subtitle = g_strdup(v->finding);
    chart->x = (tr_axis){g_strdup("Cores"), 2, NAN, NAN};
    chart->y = (tr_axis){g_strdup(is_time ? "Time [s]" : "Efficiency"), is_time ? 2 : 0, NAN, NAN,
                         !is_time};
    chart->no_legend = !is_time;
    chart->x_values = g_new(double, v->points->len);
    for (size_t i = 0; i < v->points->len; i++) {
        chart->x_values[i] = points[i].run.cores;
        g_ptr_array_add(chart->x_labels, g_strdup(tr_number_exact(points[i].run.cores).text));
    }
    tr_chart_series *measured = tr_chart_add(chart, "measured", TR_ROLE_PLAIN),
                    *ideal = is_time ? tr_chart_add(chart, "ideal", TR_ROLE_IDEAL) : NULL;
    for (size_t i = 0; i < v->points->len; i++) {
        const tr_sweep_point *p = &points[i];
        measured->y[i] = is_time ? p->run.seconds : 100 * p->efficiency;
        double worst =
            is_time ? p->slowest_seconds : measured->y[i] * p->run.seconds / p->slowest_seconds;
        measured->low[i] = fmin(measured->y[i], worst);
        measured->high[i] = fmax(measured->y[i], worst);
        if (ideal)
            ideal->y[i] = p->run.seconds * p->efficiency;
    }
    add_core_limits(chart, a);
    if (!is_time)
        add_thresholds(chart, a->evidence);
    return chart;
}

/* The runs are in the order of the rule, so a count of nodes comes again after an increase. */
static tr_chart *chart_nodes(const tr_assessment *a)
{
    static const char *const NAMES[] = {"efficiency", "load balance", "communication"};
    const tr_verdict *v = &a->of[TR_TOPIC_INTER_NODE];
    const tr_sweep_point *points = (tr_sweep_point *)(void *)v->points->data;
    bool has_sizes = points[v->points->len - 1].run.size > points[0].run.size,
         has_ranks = !isnan(tr_verdict_fact(v, "load_balance"));
    tr_chart *chart = tr_chart_new(TR_CHART_LINE);
    chart->title = g_strdup("Efficiency over nodes");
    chart->subtitle = g_strdup(v->finding);
    chart->x.label = g_strdup(has_sizes ? "Nodes (size)" : "Nodes");
    chart->y = (tr_axis){g_strdup("Efficiency"), 0, NAN, NAN, true};
    chart->no_legend = !has_ranks;
    for (size_t i = 0; i < v->points->len; i++)
        g_ptr_array_add(chart->x_labels,
                        g_strconcat(tr_number_exact(points[i].run.nodes).text,
                                    has_sizes ? " (" : NULL,
                                    tr_number_short(points[i].run.size, 6).text, ")", NULL));
    for (size_t s = 0; s < (has_ranks ? G_N_ELEMENTS(NAMES) : 1); s++) {
        tr_chart_series *series =
            tr_chart_add(chart, NAMES[s], s == 0 ? TR_ROLE_WHOLE : TR_ROLE_PLAIN);
        for (size_t i = 0; i < v->points->len; i++)
            series->y[i] = 100 * (double[]){points[i].efficiency, points[i].run.load_balance,
                                            points[i].run.communication}[s];
    }
    add_thresholds(chart, a->evidence);
    return chart;
}

tr_chart *tr_assessment_chart(const tr_assessment *a, tr_assessment_plot plot, GError **error)
{
    enum { NAMED_REGIONS = 12 };
    if (plot == TR_PLOT_SCORES)
        return chart_scores(a);
    if (plot == TR_PLOT_ROOFLINE)
        return tr_roofline_chart(&(tr_roofline){&a->evidence->hardware, a->evidence->core.work},
                                 NAMED_REGIONS, error);
    const tr_verdict *v = &a->of[TR_PLOT_TOPICS[plot]];
    if (v->points->len < 2 || isnan(g_array_index(v->points, tr_sweep_point, 0).efficiency)) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "there is nothing to draw. %s", v->finding);
        return NULL;
    }
    return plot == TR_PLOT_NODES ? chart_nodes(a) : chart_cores(a, plot == TR_PLOT_TIME);
}
