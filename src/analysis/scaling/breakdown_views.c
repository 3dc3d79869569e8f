/* A breakdown as a table and as a chart. */
#include "analysis/scaling/breakdown.h"
#include "base/number.h"
#include "data/profile/labels.h"

static const char *part_name(const tr_breakdown *b, const tr_part *part)
{
    return part->node != TR_NO_NODE ? b->study->tree->name[part->node]
           : b->opts->quantity.key  ? b->opts->quantity.key
                                    : "Sum(removed_regions)";
}

static char *value_name(const tr_breakdown *b)
{
    const tr_quantity *divisor = &b->opts->divisor;
    bool divided = divisor->key || divisor->measure.metric;
    return g_strconcat(tr_quantity_name(&b->opts->quantity, b->study), divided ? " / " : NULL,
                       divided ? tr_quantity_name(divisor, b->study) : NULL, NULL);
}

tr_table *tr_breakdown_table(const tr_breakdown *b, const tr_sweep *sweep,
                             const GPtrArray *group_by, const tr_group *group)
{
    const char *unit = tr_quantity_unit(&b->opts->quantity);
    g_autofree char *name = value_name(b);
    g_autofree char *percent_name = g_strconcat(name, "-perc", NULL);
    tr_table *table = tr_table_new(b->study->tree);
    tr_table_key_columns(table, group_by, NULL);
    tr_table_key_columns(table, sweep->x_keys, NULL);
    tr_table_column(table, (tr_heading){.name = "xaxis", .type = TR_CELL_TEXT, .detail = true});
    tr_table_column(table, (tr_heading){.name = "name", .type = TR_CELL_TEXT});
    tr_table_column(table, (tr_heading){.name = "path", .type = TR_CELL_PATH, .detail = true});
    tr_table_column(table, (tr_heading){.name = name, .unit = unit});
    if (b->opts->percentage)
        tr_table_column(table, (tr_heading){.name = percent_name});
    tr_table_column(table, (tr_heading){.name = "min", .unit = unit});
    tr_table_column(table, (tr_heading){.name = "max", .unit = unit});
    tr_table_column(table, (tr_heading){.name = "runs"});

    for (size_t x = 0; x < b->points->len; x++) {
        const tr_group *point = b->points->pdata[x];
        g_autofree char *label = tr_sweep_point_label(sweep, point, false);
        const char *xaxis = tr_table_keep(table, label);
        for (size_t i = 0; i < b->parts->len; i++) {
            const tr_part *part = &g_array_index(b->parts, tr_part, i);
            const tr_tally *value = &b->values[x * b->parts->len + i];
            tr_table_key_cells(table, group_by, group);
            tr_table_key_cells(table, sweep->x_keys, point);
            tr_table_text(table, xaxis);
            tr_table_text(table, part_name(b, part));
            tr_table_node(table, part->regions == 1 ? part->node : TR_NO_NODE);
            tr_table_number(table, tr_tally_mean(value));
            if (b->opts->percentage)
                tr_table_number(table, 100 * tr_tally_mean(value) / b->totals[x]);
            tr_table_number(table, tr_tally_min(value));
            tr_table_number(table, tr_tally_max(value));
            tr_table_number(table, (double)value->count);
        }
    }
    return table;
}

/* A sum of maxima over ranks is only a bound, and is marked as one. */
static char *calls_suffix(const tr_breakdown *b, const tr_part *part)
{
    if (!b->opts->calls.metric || isnan(part->calls))
        return NULL;
    tr_combine combine = b->opts->calls.metric->combine;
    const char *bound = part->regions == 1          ? ""
                        : combine == TR_COMBINE_MAX ? "≤ "
                        : combine == TR_COMBINE_MIN ? "≥ "
                                                    : "";
    bool whole = part->calls == floor(part->calls);
    return g_strdup_printf(
        "(%s%s)", bound,
        (whole ? tr_number_fixed(part->calls, 0, true) : tr_number_short(part->calls, 4)).text);
}

tr_chart *tr_breakdown_chart(const tr_breakdown *b, const tr_sweep *sweep)
{
    const tr_breakdown_opts *opts = b->opts;
    tr_chart *chart =
        tr_chart_new(opts->kind == TR_CHART_AREA && !b->stacked ? TR_CHART_LINE : opts->kind);
    chart->stacked = b->stacked;
    chart->x.label = tr_sweep_axis_label(sweep);
    for (size_t x = 0; x < b->points->len; x++)
        g_ptr_array_add(chart->x_labels, tr_sweep_point_label(sweep, b->points->pdata[x], true));
    g_autofree char *name = value_name(b);
    double factor = 1;
    chart->y.percent = opts->percentage;
    if (opts->percentage)
        chart->y.label = g_strconcat("Percentage of ", name, NULL);
    else
        factor = tr_chart_unit(name, tr_quantity_unit(&opts->quantity), &chart->y.label);
    chart->no_legend = opts->quantity.key;
    chart->legend_title = opts->calls.metric
                              ? g_strdup_printf("Region (%s)", opts->calls.metric->name)
                              : g_strdup("Region");

    size_t count = b->parts->len, regions = 0;
    g_autofree tr_node *nodes = g_new(tr_node, count);
    for (; regions < count && g_array_index(b->parts, tr_part, regions).node != TR_NO_NODE;
         regions++)
        nodes[regions] = g_array_index(b->parts, tr_part, regions).node;
    g_autoptr(GPtrArray) contexts = tr_node_contexts(b->study->tree, nodes, regions);
    for (size_t i = 0; i < count; i++) {
        const tr_part *part = &g_array_index(b->parts, tr_part, i);
        bool is_rest = i == regions && !opts->quantity.key;
        tr_chart_series *series =
            tr_chart_add(chart, part_name(b, part), is_rest ? TR_ROLE_REST : TR_ROLE_PLAIN);
        series->context = i < regions ? g_steal_pointer(&contexts->pdata[i]) : NULL;
        series->suffix = calls_suffix(b, part);
        for (size_t x = 0; x < b->points->len; x++)
            tr_chart_set(series, x, &b->values[x * count + i],
                         opts->percentage ? 100 / b->totals[x] : factor);
    }
    return chart;
}

tr_table *tr_breakdown_tree(const tr_breakdown *b, const tr_group *group)
{
    tr_measure measure = b->opts->calls.metric ? b->opts->calls : b->opts->quantity.measure;
    bool has_values = measure.metric || tr_measure_find(&measure, b->study, NULL, NULL);
    g_autofree tr_tally *values =
        has_values ? tr_tally_nodes(b->study, group->runs, &measure) : NULL;
    g_autofree uint32_t *runs = tr_count_runs_by_node(b->study, group->runs);
    tr_table *table = tr_table_new(b->study->tree);
    tr_table_column(table, (tr_heading){.name = "path", .type = TR_CELL_BRANCH});
    tr_table_column(
        table, (tr_heading){.name = has_values ? tr_measure_name(&measure, b->study) : "value"});
    for (tr_node node = 0; node < b->study->tree->count; node++) {
        if (runs[node] >= (b->opts->only_shared ? group->runs->len : 1)) {
            tr_table_node(table, node);
            tr_table_number(table, values ? tr_tally_max(&values[node]) : NAN);
        }
    }
    return table;
}
