#include "analysis/model/expect.h"

#include "analysis/model/bayes/belief.h"
#include "analysis/model/growth_parse.h"
#include "base/parallel.h"
#include "data/model/formula_text.h"

/* A gate tests many regions at once, so it has to be sure; and a faster term that is real but tiny
 * is no fault. It has to reach this share of the region by this many times the largest scale. */
static const double SURE = 0.99, NOTICEABLE = 0.1, HORIZON = 4;

typedef struct {
    bool has_rule, fails;
    tr_bound bound;
    tr_kernel fitted; /* a copy, with the formula of the default method */
    double chance;
} verdict;

typedef struct {
    const tr_models *models;
    const tr_kernel *kernels;
    const tr_prior *prior;
    verdict *verdicts;
} job;

/* A pattern is a name, or the end of a path, with * for any text. */
static bool matches(char *const *names, const tr_tree *tree, tr_node node)
{
    for (guint i = g_strv_length((char **)names); i-- > 0; node = tree->parent[node])
        if (node == TR_NO_NODE || !g_pattern_match_simple(g_strstrip(names[i]), tree->name[node]))
            return false;
    return true;
}

static bool apply_rule(const job *j, size_t count, const char *line, GError **error)
{
    const char *colon = strrchr(line, ':');
    g_autofree char *pattern =
        colon ? g_strstrip(g_strndup(line, (size_t)(colon - line))) : g_strdup("*");
    g_auto(GStrv) path = g_strsplit(pattern, strstr(pattern, "->") ? "->" : "/", -1);
    tr_bound bound;
    if (!tr_parse_bound(colon ? colon + 1 : line, j->models, &bound, error))
        return false;
    bool any = false;
    for (size_t i = 0; *pattern && i < count; i++) {
        tr_node node = j->kernels[i].node;
        if (matches((char *[]){pattern, NULL}, j->models->tree, node) ||
            matches(path, j->models->tree, node)) {
            j->verdicts[i] = (verdict){.has_rule = j->kernels[i].pieces > 0, .bound = bound};
            any = true;
        }
    }
    if (any)
        return true;
    g_autoptr(GPtrArray) names = tr_tree_names(j->models->tree);
    return tr_fail_unknown(error, "region", pattern, names);
}

static bool apply_rules(const job *j, size_t count, const char *rules, const char *path,
                        GError **error)
{
    tr_str rest = tr_str_of(rules);
    bool any = false;
    tr_str_skip(&rest, "\xEF\xBB\xBF");
    for (size_t number = 1; rest.size > 0; number++) {
        g_autofree char *line = tr_str_dup(tr_str_trim(tr_str_take_until(&rest, '\n')));
        if (!*line || *line == '#')
            continue;
        any = true;
        if (apply_rule(j, count, line, error))
            continue;
        if (path)
            g_prefix_error(error, "%s:%zu: ", path, number);
        return false;
    }
    return any || tr_fail(error, TR_ERROR_USAGE, "--expect has no rule in %s", path ? path : "it");
}

/* The share of the formula's value that its terms beyond the bound have at the horizon. */
static double excess(const tr_formula *formula, const tr_models *models, size_t k, tr_growth bound)
{
    tr_coordinate at = tr_models_largest(models);
    at.x[k] *= HORIZON;
    for (size_t t = 0; t < models->targets->len; t++)
        at.x[k] = fmax(at.x[k], g_array_index(models->targets, tr_coordinate, t).x[k]);
    double faster = tr_growth_compare((tr_growth){0}, bound) > 0 ? formula->constant : 0;
    for (const tr_term *term = formula->terms; term < formula->terms + formula->count; term++)
        faster += tr_growth_compare(term->factors[k], bound) > 0
                      ? term->coefficient * tr_factors_at(term, &at)
                      : 0;
    return faster / tr_formula_at(formula, &at);
}

static void judge(void *data, size_t first, size_t end)
{
    const job *j = data;
    for (size_t i = first; i < end; i++) {
        verdict *v = &j->verdicts[i];
        if (!v->has_rule)
            continue;
        g_autoptr(tr_belief) belief = tr_believe(&j->kernels[i], j->prior);
        v->fitted = j->kernels[i];
        tr_belief_formula(belief,
                          &v->fitted); /* the best fit, which no cautious forecast has tamed */
        for (size_t k = 0; k < j->models->dimensions; k++) {
            double chance =
                v->bound.named[k] ? tr_belief_faster(belief, k, v->bound.growths[k]) : 0;
            v->chance = fmax(v->chance, chance);
            v->fails |= chance >= SURE && excess(tr_kernel_formula(&v->fitted), j->models, k,
                                                 v->bound.growths[k]) >= NOTICEABLE;
        }
    }
}

tr_table *tr_check_growth(const tr_models *models, tr_kernels kernels, const char *rules,
                          const char *path, const tr_method *method, size_t *failures,
                          GError **error)
{
    size_t count = (size_t)(kernels.end - kernels.first);
    g_auto(tr_prior) prior = tr_prior_for(models, method->terms);
    g_autofree verdict *verdicts = g_new0(verdict, count);
    job j = {models, kernels.first, &prior, verdicts};
    if (!apply_rules(&j, count, rules, path, error))
        return NULL;
    tr_parallel_for(count, 1, method->threads, judge, &j);

    const tr_heading headings[] = {{"group", TR_CELL_TEXT, .detail = true},
                                   {"path", TR_CELL_PATH},
                                   {"metric", TR_CELL_TEXT, .detail = true},
                                   {"expected", TR_CELL_TEXT},
                                   {"formula", TR_CELL_TEXT},
                                   {"chance_faster", TR_CELL_SHARE},
                                   {"fails", TR_CELL_FLAG}};
    tr_table *table = tr_table_new(models->tree);
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < count; i++) {
        *failures += verdicts[i].fails;
        if (!verdicts[i].has_rule)
            continue;
        g_autofree char *expected = tr_growths_text(verdicts[i].bound.growths, models->parameters);
        g_autofree char *formula =
            tr_kernel_text(&verdicts[i].fitted, models->parameters, TR_NOTATION_SHORT);
        tr_table_text(table, *models->group ? models->group : NULL);
        tr_table_node(table, kernels.first[i].node);
        tr_table_text(table, kernels.first[i].metric);
        tr_table_text(table, tr_table_keep(table, expected));
        tr_table_text(table, tr_table_keep(table, formula));
        tr_table_numbers(table, (double[]){verdicts[i].chance, verdicts[i].fails}, 2);
    }
    return table;
}

tr_table *tr_failed_verdicts(const tr_table *verdicts)
{
    size_t width = verdicts->headings->len, fails = width - 1;
    tr_table *failed = tr_table_head(verdicts, 0);
    g_array_index(failed->headings, tr_heading, fails).detail = true;
    for (size_t row = 0; row < tr_table_rows(verdicts); row++)
        if (tr_table_cell(verdicts, row, fails).number != 0)
            g_array_append_vals(
                failed->cells, &g_array_index(verdicts->cells, tr_cell, row * width), (guint)width);
    return failed;
}
