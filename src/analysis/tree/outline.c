#include "analysis/tree/outline.h"

static void add_column(tr_table *table, GPtrArray *columns, const char *name, double *values)
{
    tr_table_column(table, (tr_heading){.name = name, .group = "values"});
    g_ptr_array_add(columns, values);
}

static double largest_of(const double *values, size_t count)
{
    double largest = NAN;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(values[i]));
    return largest;
}

/* What shares refer to: the whole run, or the largest value if the metric has no whole. */
static double whole_of(const tr_group *group, const tr_measure *measure, const tr_study *study,
                       const double *values)
{
    if (!tr_measure_adds_up(measure, study))
        return largest_of(values, study->tree->count);
    tr_tally whole = {0};
    for (size_t i = 0; i < group->runs->len; i++)
        tr_tally_add(&whole, tr_whole_run(group->runs->pdata[i], measure, true));
    return tr_tally_mean(&whole);
}

static bool shows_both_views(const tr_study *study, const tr_measure *measure)
{
    tr_kind stored = measure->metric->kind;
    tr_measure other = tr_measure_in_view(
        *measure, stored == TR_KIND_INCLUSIVE ? TR_VIEW_EXCLUSIVE : TR_VIEW_INCLUSIVE);
    return measure->view == TR_VIEW_STORED && stored != TR_KIND_OTHER &&
           tr_measure_check(&other, study, NULL);
}

tr_kind tr_outline_kind(const tr_study *study, const tr_measure *measure)
{
    return shows_both_views(study, measure) ? TR_KIND_INCLUSIVE : tr_measure_kind(measure);
}

/* The child that falls short is still on the path, as its end. */
static void mark_hot_path(const tr_tree *tree, const double *values, double share, bool *marked)
{
    for (tr_node first = 0, end = (tr_node)tree->count, parent = TR_NO_NODE; first < end;) {
        tr_node hottest = first;
        for (tr_node node = first; node < end; node = tree->end[node])
            hottest = values[node] > values[hottest] || isnan(values[hottest]) ? node : hottest;
        marked[hottest] = true;
        if (parent != TR_NO_NODE && values[hottest] < share * values[parent])
            return;
        parent = hottest;
        first = hottest + 1;
        end = tree->end[hottest];
    }
}

tr_table *tr_outline(const tr_study *study, const GPtrArray *groups, const tr_measure *measure,
                     const tr_outline_opts *opts)
{
    const tr_tree *tree = study->tree;
    tr_measure inclusive = tr_measure_in_view(*measure, TR_VIEW_INCLUSIVE);
    tr_measure exclusive = tr_measure_in_view(*measure, TR_VIEW_EXCLUSIVE);
    bool both = shows_both_views(study, measure);
    const tr_measure *shown = both ? &inclusive : measure;

    tr_table *table = tr_table_new(tree);
    tr_table_column(table, (tr_heading){.name = "path", .type = TR_CELL_BRANCH});
    tr_table_column(table,
                    (tr_heading){.name = "share",
                                 .type = TR_CELL_SHARE,
                                 .detail = groups->len > 1 || !tr_measure_adds_up(measure, study)});
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *share = g_new0(double, tree->count);
    g_autofree bool *wanted = g_new0(bool, tree->count);
    bool has_gpus = false;
    for (size_t g = 0; g < groups->len; g++) {
        const tr_group *group = groups->pdata[g];
        double *values = tr_mean_by_node(study, group->runs, shown);
        tr_kind kind = tr_measure_kind(shown);
        add_column(table, columns,
                   groups->len > 1         ? group->label
                   : opts->heading         ? opts->heading
                   : kind == TR_KIND_OTHER ? "value"
                                           : tr_kind_name(kind),
                   values);
        if (both && groups->len == 1)
            add_column(table, columns, "exclusive",
                       tr_mean_by_node(study, group->runs, &exclusive));
        double whole = whole_of(group, shown, study, values);
        has_gpus |= tr_group_on_devices(group, shown) > 0;
        for (size_t node = 0; node < tree->count; node++) {
            share[node] = fmax(g > 0 ? share[node] : NAN, values[node] / whole);
            wanted[node] |= opts->hot == 0 &&
                            (opts->least <= 0 ||
                             fabs(values[node]) >= opts->least * (opts->least_share ? whole : 1));
        }
        if (opts->hot > 0) {
            g_autofree double *totals = tr_mean_by_node(
                study, group->runs, tr_measure_check(&inclusive, study, NULL) ? &inclusive : shown);
            mark_hot_path(tree, totals, opts->hot, wanted);
        }
    }
    tr_mark_ancestors(wanted, tree);

    g_autofree double *order = g_new(double, tree->count);
    for (size_t node = 0; node < tree->count; node++)
        order[node] = opts->sorted ? -share[node] : 0;
    g_autofree tr_node *walk = tr_tree_walk(tree, order);
    for (size_t i = 0; i < tree->count; i++) {
        tr_node node = walk[i];
        if (!wanted[node] || (opts->levels > 0 && tree->depth[node] >= (uint32_t)opts->levels))
            continue;
        tr_table_node(table, node);
        tr_table_number(table, tr_shown_share(share[node], has_gpus));
        for (size_t c = 0; c < columns->len; c++)
            tr_table_number(table, ((double *)columns->pdata[c])[node]);
    }
    return table;
}
