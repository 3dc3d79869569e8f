#include "analysis/scaling/doubts.h"

#include "base/text.h"
#include "data/vocabulary/labels.h"

/* The largest share of the whole run that each region has at a point of the curve. A new array. */
static double *largest_shares(const tr_scaling *s, const tr_scaling_curve *curve)
{
    double *shares = g_new0(double, s->study->tree->count);
    for (size_t x = 0; x < curve->points->len; x++) {
        const tr_scaling_point *point = tr_curve_point(curve, x);
        g_autofree tr_tally *nodes =
            tr_tally_nodes(s->study, point->runs->runs, &s->opts.quantity.measure);
        for (tr_node node = 0; node < s->study->tree->count; node++)
            shares[node] = fmax(shares[node], nodes[node].mean / point->whole.mean);
    }
    return shares;
}

bool tr_check_for_gaps(const tr_scaling *s, GError **error)
{
    const double large = 0.1;
    const tr_measure *measure = &s->opts.quantity.measure;
    const tr_tree *tree = s->study->tree;
    if (!tr_scaling_is_of_table(s) || !s->has_regions || measure->metric->kind != TR_KIND_EXCLUSIVE)
        return true;
    for (size_t c = 0; c < s->curves->len; c++) {
        const tr_scaling_curve *curve = &g_array_index(s->curves, tr_scaling_curve, c);
        g_autofree double *shares = largest_shares(s, curve);
        for (size_t x = 0; x < curve->points->len; x++) {
            const tr_group *runs = tr_curve_point(curve, x)->runs;
            g_autofree tr_tally *nodes = tr_tally_nodes(s->study, runs->runs, measure);
            for (tr_node node = 0; node < tree->count; node++) {
                if (nodes[node].count > 0 || shares[node] < large ||
                    g_str_has_prefix(tree->name[node], "MPI_") ||
                    tr_meaning_of(tree->name[node], NULL).coverage == TR_COVERS_OVERHEAD)
                    continue;
                const char *key = s->sweep->x_keys->pdata[0];
                g_autofree char *others =
                                    g_strconcat(key, "!=", tr_group_meta(runs, key)->text, NULL),
                                *word = tr_text_shell_word(others);
                return tr_fail(
                    error, TR_ERROR_USAGE,
                    "'%.80s' has no value at %s; pass --where %s, or write 0 if it took no time",
                    tree->name[node], runs->label, word);
            }
        }
    }
    return true;
}

/* A new array of the metrics that could as well be the main one, that included. */
static GPtrArray *find_rivals(const tr_study *study, const tr_metric *main)
{
    GPtrArray *rivals = g_ptr_array_new();
    for (size_t m = 0; m < study->metrics->len; m++) {
        tr_metric *metric = study->metrics->pdata[m];
        bool is_other_view =
            metric->kind + main->kind == TR_KIND_INCLUSIVE + TR_KIND_EXCLUSIVE &&
            (metric->family == main->family || tr_name_is(TR_LABEL_EXCLUSIVE, metric->name) ||
             tr_name_is(TR_LABEL_EXCLUSIVE, main->name));
        if (metric->priority == main->priority && !is_other_view)
            g_ptr_array_add(rivals, metric);
    }
    return rivals;
}

/* NULL if the study cannot be judged by it. */
static tr_scaling *try_metric(const tr_study *study, const tr_scaling_opts *opts,
                              const tr_metric *metric)
{
    tr_scaling_opts named = *opts;
    named.quantity.measure.metric = metric;
    named.quantity.is_default = false;
    return tr_scaling_new(study, &named, NULL, NULL);
}

static bool agree(const tr_scaling *a, const tr_scaling *b)
{
    const double tolerance = 0.01;
    bool same = a && b && a->curves->len == b->curves->len;
    for (size_t c = 0; same && c < a->curves->len; c++) {
        const tr_scaling_curve *own = &g_array_index(a->curves, tr_scaling_curve, c),
                               *other = &g_array_index(b->curves, tr_scaling_curve, c);
        same = own->points->len == other->points->len;
        for (size_t x = 0; same && x < own->points->len; x++)
            same =
                fabs(tr_score_whole(a, own, x).efficiency / tr_score_whole(b, other, x).efficiency -
                     1) < tolerance;
    }
    return same;
}

bool tr_check_rivals(const tr_study *study, const tr_scaling_opts *opts, GError **error)
{
    enum { MAX_TRIED = 8 };
    g_autoptr(GPtrArray) rivals = find_rivals(study, opts->quantity.measure.metric);
    g_autoptr(tr_scaling) main =
        rivals->len > 1 ? try_metric(study, opts, opts->quantity.measure.metric) : NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    bool all_agree = true, may_be_parts = study->tree->count == 1;
    for (size_t i = 0; i < rivals->len; i++) {
        const tr_metric *metric = rivals->pdata[i];
        may_be_parts &= metric->kind != TR_KIND_OTHER && metric->better != TR_BETTER_HIGHER;
        g_ptr_array_add(names, tr_text_shell_word(metric->name));
        if (metric == opts->quantity.measure.metric)
            continue;
        g_autoptr(tr_scaling) rival =
            all_agree && i < MAX_TRIED ? try_metric(study, opts, metric) : NULL;
        all_agree = agree(main, rival);
    }
    g_autofree char *list = tr_text_list(names, MAX_TRIED);
    return all_agree ||
           tr_fail(error, TR_ERROR_USAGE,
                   "any of %s could be meant; choose one, as in --metric %s%s", list,
                   (char *)names->pdata[0],
                   may_be_parts ? ", or say with --columns that they are regions or repeats" : "");
}
