#include "analysis/tree/flame.h"

#include "base/number.h"

static const double NARROWEST = 1.0 / 5000; /* of the whole; less than a dot in any picture */

static char *describe(const tr_tree *tree, tr_node node, const double *old, const double *new,
                      const char *unit, double share)
{
    const char *space = *unit ? " " : "";
    if (!old)
        return g_strdup_printf("%s: %s%s%s, %s%%", tree->name[node],
                               tr_number_readable(new[node]).text, space, unit,
                               tr_number_fixed(100 * share, 1, false).text);
    return g_strdup_printf("%s: %s -> %s%s%s", tree->name[node],
                           isnan(old[node]) ? "absent" : tr_number_readable(old[node]).text,
                           isnan(new[node]) ? "absent" : tr_number_readable(new[node]).text, space,
                           unit);
}

tr_flame *tr_flame_new(const tr_study *study, tr_sides sides, const tr_measure *measure,
                       GError **error)
{
    const tr_tree *tree = study->tree;
    tr_measure inclusive = tr_measure_in_view(*measure, TR_VIEW_INCLUSIVE);
    if (!tr_measure_check(&inclusive, study, error))
        return NULL;
    if (!tr_measure_adds_up(measure, study)) {
        g_set_error(
            error, TR_ERROR, TR_ERROR_USAGE,
            "these values of '%s' do not add up along the tree, so they make no flame graph",
            measure->metric->name);
        return NULL;
    }
    tr_measure exclusive = tr_measure_in_view(*measure, TR_VIEW_EXCLUSIVE);
    g_autofree double *new = tr_mean_by_node(study, sides.new, &exclusive);
    g_autofree double *old = sides.old ? tr_mean_by_node(study, sides.old, &exclusive) : NULL;
    g_autofree double *width = g_new(double, tree->count);
    g_autofree double *change = g_new0(double, tree->count);
    double whole = 0, largest_change = 0;
    for (size_t node = 0; node < tree->count; node++) {
        whole += width[node] = fmax(fmax(new[node], old ? old[node] : 0), 0);
        change[node] = old ? tr_or_zero(new[node]) - tr_or_zero(old[node]) : 0;
        largest_change = fmax(largest_change, fabs(change[node]));
    }
    if (!(whole > 0) || !isfinite(whole)) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "'%s' has no total above 0 to draw",
                    measure->metric->name);
        return NULL;
    }
    tr_sum_subtrees(width, tree->parent, tree->count);
    tr_sum_subtrees(new, tree->parent, tree->count);
    if (old)
        tr_sum_subtrees(old, tree->parent, tree->count);

    tr_flame *flame = tr_flame_empty(old != NULL);
    g_autofree double *next =
        g_new0(double, tree->count + 1); /* where each node's next child starts */
    for (tr_node node = 0; node < tree->count; node++) {
        double *cursor = &next[(tr_node)(tree->parent[node] + 1)];
        tr_frame frame = {.name = tree->name[node],
                          .depth = tree->depth[node],
                          .start = *cursor,
                          .width = width[node] / whole,
                          .heat = largest_change > 0 ? change[node] / largest_change : 0};
        next[node + 1] = frame.start;
        *cursor += frame.width;
        if (frame.width >= NARROWEST) {
            frame.tip = describe(tree, node, old, new, measure->metric->unit, frame.width);
            g_array_append_val(flame->frames, frame);
        }
    }
    const char *unit = measure->metric->unit;
    flame->title = old ? g_strdup_printf("Change in %s", measure->metric->family)
                       : g_strdup_printf("%s: %s %s in all", measure->metric->family,
                                         tr_number_readable(whole).text, unit);
    if (old)
        flame->subtitle =
            g_strdup_printf("Red grew and blue shrank, by up to %s%s%s exclusive. Each region has "
                            "the larger of its two widths.",
                            tr_number_short(largest_change, 3).text, *unit ? " " : "", unit);
    return flame;
}
