#include "analysis/tree/arithmetic.h"

#include "analysis/tree/ranks.h"
#include "base/tally.h"
#include "data/profile/code.h"
#include "data/profile/measure.h"
#include "data/profile/ranks.h"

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

static tr_kind other_kind(tr_kind kind)
{
    return kind == TR_KIND_INCLUSIVE ? TR_KIND_EXCLUSIVE : TR_KIND_INCLUSIVE;
}

/* Whether a result that does not add up needs a column for each view. */
static bool has_other_view(const tr_metric *metric, const tr_study *study, const tr_run *run)
{
    tr_measure other = {.metric = metric, .view = (tr_view)other_kind(metric->kind)};
    const tr_column *column = tr_measure_column(&other, run);
    return tr_measure_adds_up(&(tr_measure){.metric = metric}, study) ||
           (column && column->unlisted);
}

/* The result's column for `metric`, in its own view or in the other. */
static tr_column *add_column(tr_run *result, tr_metric metric, bool is_other, bool adds_up,
                             bool keeps_unit)
{
    metric.kind = is_other ? other_kind(metric.kind) : metric.kind;
    metric.over_ranks &= adds_up && metric.combine == TR_COMBINE_SUM;
    metric.combine = adds_up ? TR_COMBINE_SUM : TR_COMBINE_NONE;
    metric.unit = keeps_unit ? metric.unit : g_intern_string("");
    tr_column *column = tr_run_add_column(result, &metric);
    column->unlisted = is_other;
    column->kept = true;
    return column;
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
    bool linear = op <= TR_SUBTRACT && tr_measure_adds_up(&measures[0], sides[0].study);
    bool both_views = !linear && has_other_view(metric, sides[0].study, sides[0].run);
    for (int other = 0; other <= both_views; other++) {
        tr_column *to = add_column(result, *metric, other, linear, op <= TR_SUBTRACT);
        measures[0].view = measures[1].view = (tr_view)to->metric.kind;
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

/* The times of a sampled run's lines would no longer fit its regions'. */
static tr_run *new_result(const tr_run *like)
{
    tr_run *result = tr_run_new_like(like);
    g_clear_pointer(&result->code, tr_code_unref);
    return result;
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
        tr_run *result = new_result(sides[0].run);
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

static double apply_number(tr_operand_number n, double value)
{
    static const tr_metric PLAIN; /* a number is added also to a maximum */
    if (isnan(value))
        return NAN;
    return n.is_left ? apply(n.op, &PLAIN, n.value, value) : apply(n.op, &PLAIN, value, n.value);
}

static void fill_with_number(tr_column *to, const tr_measure *measure, const tr_run *run,
                             tr_operand_number n)
{
    tr_samples *lists = tr_measure_samples(measure, run);
    bool located = run->locations->len > 1 && tr_measure_column(measure, run)->stored;
    for (tr_node row = 0; row < run->rows; row++) {
        for (uint32_t i = 0; i < lists[row].count; i++) {
            tr_sample s = lists[row].at[i];
            tr_column_add(to, row, located ? s.location : TR_WHOLE_RUN, apply_number(n, s.value));
        }
    }
    tr_samples_free(lists, run->rows);
}

/* A mean over the ranks that entered a region stays one, with its total and its weight. */
static void scale_rank_mean(tr_column *to, const tr_column *from, size_t rows, tr_operand_number n)
{
    for (tr_node row = 0; row < rows; row++)
        tr_column_add_mean(to, row, TR_WHOLE_RUN, apply_number(n, from->value.whole[row]),
                           apply_number(n, from->total.whole[row]), from->weight.whole[row]);
}

/* Only a multiple still adds up along the tree. */
static void add_metric_with_number(tr_run *result, tr_metric metric, const tr_study *study,
                                   const tr_run *run, tr_operand_number n)
{
    tr_measure measure = {.metric = &metric};
    const tr_column *from = tr_measure_column(&measure, run);
    if (!from)
        return;
    bool inverts = n.op == TR_DIVIDE && n.is_left;
    bool scales = n.op >= TR_MULTIPLY && !inverts;
    bool linear = scales && tr_measure_adds_up(&measure, study);
    bool both_views = !linear && has_other_view(&metric, study, run);
    tr_metric made = metric;
    if (inverts || (scales && n.value <= 0) || (n.op == TR_SUBTRACT && n.is_left))
        made.better = TR_BETTER_UNKNOWN;
    made.is_time &= !inverts;
    if (linear && tr_column_is_rank_mean(from) && from->metric.name == metric.name) {
        made.unit = from->metric.unit;
        scale_rank_mean(tr_run_add_column(result, &made), from, run->rows, n);
        return;
    }
    for (int other = 0; other <= both_views; other++) {
        tr_column *to = add_column(result, made, other, linear, !inverts);
        measure = (tr_measure){
            .metric = &metric, .view = (tr_view)to->metric.kind, .over_entering_ranks = !linear};
        fill_with_number(to, &measure, run, n);
        const tr_by_rank *by_rank = tr_measure_column(&measure, run)->by_rank;
        measure.by_rank = true;
        if (by_rank) {
            fill_with_number(tr_column_add_by_rank(to), &measure, run, n);
            to->by_rank->works = g_memdup2(by_rank->works, run->locations->len * sizeof(bool));
        }
    }
}

tr_study *tr_combine_with_number(const tr_study *study, tr_operand_number number, GError **error)
{
    g_autoptr(GPtrArray) runs = tr_runs_new();
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        if (!tr_require_ranks(run, error))
            return NULL;
        tr_run *result = new_result(run);
        g_ptr_array_add(runs, result);
        for (size_t row = 0; row < run->rows; row++) /* each is new, and so gets its old number */
            tr_tree_adopt(result->tree, run->parent[row], study->tree, run->node[row], NULL);
        for (size_t m = 0; m < study->metrics->len; m++)
            add_metric_with_number(result, *(tr_metric *)study->metrics->pdata[m], study, run,
                                   number);
        tr_run_finish(result, true);
    }
    return tr_study_new(g_steal_pointer(&runs), error);
}
