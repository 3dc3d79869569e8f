#include "analysis/tree/arithmetic.h"

#include "analysis/tree/ranks.h"
#include "base/tally.h"
#include "data/profile/measure.h"

typedef struct {
    const tr_study *study;
    const tr_run *run;
    tr_node *row_at;       /* for each row of the result: its own, or TR_NO_NODE */
    uint32_t *location_of; /* each of its locations in the result */
} side;

static double apply(tr_operator op, const tr_metric *metric, double a, double b)
{
    bool extreme = metric->combine == TR_COMBINE_MIN || metric->combine == TR_COMBINE_MAX;
    switch (op) {
    case TR_ADD:
        return extreme && !isnan(b) ? tr_combine_values(metric->combine, a, b)
                                    : tr_add_present(a, b);
    case TR_SUBTRACT:
        return tr_add_present(a, -b);
    case TR_MULTIPLY:
        return a * b;
    default:
        return a / b;
    }
}

/* Returns the result's row for each of the side's. */
static tr_node *join_side(tr_run *result, side *s, GError **error)
{
    g_autofree tr_node *rows = g_new0(tr_node, s->run->rows + 1);
    for (size_t row = 0; row < s->run->rows; row++) {
        tr_node up = s->run->parent[row];
        rows[row] = tr_tree_adopt(result->tree, up == TR_NO_NODE ? up : rows[up], s->study->tree,
                                  s->run->node[row], error);
        if (rows[row] == TR_NO_NODE)
            return NULL;
    }
    s->location_of = g_new0(uint32_t, s->run->locations->len + 1);
    for (size_t i = 0; i < s->run->locations->len; i++)
        s->location_of[i] =
            tr_run_location(result, g_array_index(s->run->locations, tr_location, i));
    return g_steal_pointer(&rows);
}

/* Operates on one metric in one view, cell by cell: the threads' cells, or else the ranks'. */
static void fill_column(tr_run *result, tr_column *to, tr_operator op, const side *sides,
                        const tr_measure *measures)
{
    size_t locations = MAX(result->locations->len, 1);
    bool located = sides[0].run->locations->len > 1;
    g_autofree double *cells = tr_missing_values(2 * locations);
    g_autoptr(GArray) used = g_array_new(false, false, sizeof(uint32_t));
    tr_samples *lists[] = {tr_measure_samples(&measures[0], sides[0].run),
                           tr_measure_samples(&measures[1], sides[1].run)};
    double factor = tr_unit_factor(measures[1].metric->unit, measures[0].metric->unit);
    g_autofree uint32_t *firsts = measures[0].by_rank ? tr_run_first_locations(result) : NULL;
    for (tr_node row = 0; row < result->tree->count; row++) {
        for (size_t s = 0; s < 2; s++) {
            const tr_samples *list =
                sides[s].row_at[row] == TR_NO_NODE ? NULL : &lists[s][sides[s].row_at[row]];
            for (uint32_t i = 0; list && i < list->count; i++) {
                uint32_t location = located ? sides[s].location_of[list->at[i].location] : 0;
                location = firsts ? firsts[location] : location;
                cells[2 * location + s] = list->at[i].value * (s ? factor : 1);
                g_array_append_val(used, location);
            }
        }
        for (size_t i = 0; i < used->len; i++) {
            uint32_t location = g_array_index(used, uint32_t, i);
            double *pair = &cells[2 * location];
            tr_column_add(to, row, located ? location : TR_WHOLE_RUN,
                          apply(op, measures[0].metric, pair[0], pair[1]));
            pair[0] = pair[1] = NAN;
        }
        g_array_set_size(used, 0);
    }
    tr_samples_free(lists[0], sides[0].run->rows);
    tr_samples_free(lists[1], sides[1].run->rows);
}

/* Sums and differences still add up along the tree. Products and quotients do not, so both views
 * are operated on. */
static bool add_metric(tr_run *result, const tr_metric *metric, tr_operator op, const side *sides,
                       GError **error)
{
    tr_measure measures[2] = {{.metric = metric}};
    if (!tr_measure_find(&measures[1], sides[1].study, metric->name, error))
        return false;
    if (isnan(tr_unit_factor(measures[1].metric->unit, metric->unit)))
        return tr_fail(error, TR_ERROR_USAGE,
                       "'%s' has the unit '%s' on the left and '%s' on the right", metric->name,
                       metric->unit, measures[1].metric->unit);
    bool adds_up = tr_measure_adds_up(&measures[0], sides[0].study),
         linear = adds_up && op <= TR_SUBTRACT;
    for (int other = 0; other <= (adds_up && !linear); other++) {
        tr_metric made = *metric;
        made.kind = !other                           ? made.kind
                    : made.kind == TR_KIND_INCLUSIVE ? TR_KIND_EXCLUSIVE
                                                     : TR_KIND_INCLUSIVE;
        measures[0].view = measures[1].view = (tr_view)made.kind;
        made.combine = linear ? TR_COMBINE_SUM : TR_COMBINE_NONE;
        made.over_ranks = linear && metric->over_ranks && metric->combine == TR_COMBINE_SUM;
        made.unit = op <= TR_SUBTRACT ? made.unit : g_intern_string("");
        tr_column *to = tr_run_add_column(result, &made);
        to->unlisted = other;
        to->kept = true;
        measures[0].by_rank = measures[1].by_rank = false;
        fill_column(result, to, op, sides, measures);
        measures[0].by_rank = measures[1].by_rank = true;
        if (tr_run_has_teams(sides[0].run) || tr_run_has_teams(sides[1].run))
            fill_column(result, tr_column_add_by_rank(to), op, sides, measures);
    }
    return true;
}

static bool check_sides(const side *sides, GError **error)
{
    if ((sides[0].run->locations->len > 1) != (sides[1].run->locations->len > 1))
        return tr_fail(error, TR_ERROR_USAGE, "only one of %s and %s has values for several ranks",
                       sides[0].run->path, sides[1].run->path);
    return tr_require_ranks(sides[0].run, error) && tr_require_ranks(sides[1].run, error);
}

static bool fill_run(tr_run *result, tr_operator op, side *sides, GError **error)
{
    g_array_set_size(result->locations, 0);
    g_autofree tr_node *left_rows =
        check_sides(sides, error) ? join_side(result, &sides[0], error) : NULL;
    g_autofree tr_node *right_rows = left_rows ? join_side(result, &sides[1], error) : NULL;
    if (!right_rows)
        return false;
    for (size_t s = 0; s < 2; s++) {
        sides[s].row_at = g_new(tr_node, result->tree->count);
        memset(sides[s].row_at, 0xFF, result->tree->count * sizeof(tr_node));
        for (tr_node row = 0; row < sides[s].run->rows; row++)
            sides[s].row_at[(s ? right_rows : left_rows)[row]] = row;
    }
    for (size_t m = 0; m < sides[0].study->metrics->len; m++)
        if (!add_metric(result, sides[0].study->metrics->pdata[m], op, sides, error))
            return false;
    tr_run_finish(result, true);
    return true;
}

tr_study *tr_combine_studies(const tr_study *left, tr_operator op, const tr_study *right,
                             GError **error)
{
    if (right->runs->len != 1 && right->runs->len != left->runs->len) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "%u runs cannot be paired with %u",
                    left->runs->len, right->runs->len);
        return NULL;
    }
    g_autoptr(GPtrArray) runs = tr_runs_new();
    for (size_t i = 0; i < left->runs->len; i++) {
        side sides[] = {
            {.study = left, .run = tr_study_run(left, i)},
            {.study = right, .run = tr_study_run(right, right->runs->len == 1 ? 0 : i)}};
        tr_run *result = tr_run_new_like(sides[0].run);
        g_ptr_array_add(runs, result);
        bool ok = fill_run(result, op, sides, error);
        for (size_t s = 0; s < 2; s++) {
            g_free(sides[s].row_at);
            g_free(sides[s].location_of);
        }
        if (!ok)
            return NULL;
    }
    return tr_study_new(g_steal_pointer(&runs), error);
}
