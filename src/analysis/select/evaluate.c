/* Runs an expression's program over the regions of a study. */
#include "analysis/runs/groups.h"
#include "analysis/select/expr.h"

static double operand(const tr_instruction *in, const tr_tree *tree, const tr_run *run,
                      tr_node node, const double *metrics)
{
    const tr_meta *meta = NULL;
    switch (in->op) {
    case TR_OP_METRIC:
        return metrics[in->index];
    case TR_OP_META:
        meta = run ? tr_run_meta(run, in->key) : NULL;
        return meta ? meta->number : NAN;
    case TR_OP_DEPTH:
        return tree->depth[node];
    case TR_OP_NODE:
        return node;
    case TR_OP_LEAF:
        return tree->end[node] == node + 1;
    case TR_OP_TEXT:
        return in->passes[node];
    default:
        return in->number;
    }
}

static double unary(tr_expr_op op, double a)
{
    switch (op) {
    case TR_OP_NEGATE:
        return -a;
    case TR_OP_NOT:
        return 1 - a;
    case TR_OP_MISSING:
        return isnan(a) != 0;
    case TR_OP_ABS:
        return fabs(a);
    case TR_OP_ROUND:
        return round(a);
    case TR_OP_SQRT:
        return sqrt(a);
    case TR_OP_LOG:
        return log(a);
    default:
        return log2(a);
    }
}

static double binary(tr_expr_op op, double a, double b)
{
    if (op == TR_OP_AND && (a == 0 || b == 0))
        return 0;
    if (op == TR_OP_OR && (a == 1 || b == 1))
        return 1;
    if (op == TR_OP_MIN || op == TR_OP_MAX) /* these skip a missing value */
        return op == TR_OP_MIN ? fmin(a, b) : fmax(a, b);
    if (isnan(a) || isnan(b))
        return NAN;
    switch (op) {
    case TR_OP_ADD:
        return a + b;
    case TR_OP_SUBTRACT:
        return a - b;
    case TR_OP_MULTIPLY:
        return a * b;
    case TR_OP_DIVIDE:
        return a / b;
    case TR_OP_POWER:
        return pow(a, b);
    case TR_OP_LESS:
        return a < b;
    case TR_OP_AT_MOST:
        return a <= b;
    case TR_OP_GREATER:
        return a > b;
    case TR_OP_AT_LEAST:
        return a >= b;
    case TR_OP_EQUAL:
        return a == b;
    case TR_OP_UNEQUAL:
        return a != b;
    default:
        return op == TR_OP_AND;
    }
}

/* `metrics` has a value for each of the expression's measures; `stack` has room for the program. */
static double value_at(const tr_expr *expr, const tr_run *run, tr_node node, const double *metrics,
                       double *stack)
{
    size_t top = 0;
    for (size_t i = 0; i < expr->program->len; i++) {
        const tr_instruction *in = &g_array_index(expr->program, tr_instruction, i);
        if (in->op < TR_OP_NEGATE) {
            stack[top++] = operand(in, expr->study->tree, run, node, metrics);
        } else if (in->op < TR_OP_ADD) {
            stack[top - 1] = unary(in->op, stack[top - 1]);
        } else {
            top--;
            stack[top - 1] = binary(in->op, stack[top - 1], stack[top]);
        }
    }
    return stack[0];
}

static bool is_located(const tr_expr *expr, const tr_run *run)
{
    for (size_t m = 0; m < expr->measures->len; m++) {
        const tr_column *column =
            tr_measure_column(&g_array_index(expr->measures, tr_measure, m), run);
        if (column && column->stored)
            return true;
    }
    return false;
}

/* Fills one measure's slots, `stride` apart, for all locations of one row. */
static void spread(const tr_samples *list, const tr_column *column, double *slots, size_t stride,
                   size_t locations)
{
    bool shared = list->count > 0 && !column->stored;
    double absent = shared ? list->at[0].value
                    : list->count > 0 && column->metric.combine == TR_COMBINE_SUM ? 0
                                                                                  : NAN;
    for (size_t location = 0; location < locations; location++)
        slots[location * stride] = absent;
    for (uint32_t i = 0; !shared && i < list->count; i++)
        slots[list->at[i].location * stride] = list->at[i].value;
}

static void visit_locations(const tr_expr *expr, const tr_run *run, bool by_rank,
                            tr_expr_visitor *visit, void *data)
{
    size_t count = expr->measures->len, locations = run->locations->len;
    const tr_measure *measures = (tr_measure *)(void *)expr->measures->data;
    g_autofree double *stack = g_new0(double, expr->program->len);
    g_autofree double *metrics = g_new(double, count *locations);
    g_autofree bool *entered = g_new(bool, locations);
    g_autofree tr_samples **lists = g_new(tr_samples *, count);
    g_autofree uint32_t *firsts = by_rank ? tr_run_first_locations(run) : NULL;
    for (size_t m = 0; m < count; m++) {
        tr_measure measure = measures[m];
        measure.by_rank = by_rank;
        lists[m] = tr_measure_samples(&measure, run);
    }
    for (tr_node row = 0; row < run->rows; row++) {
        memset(entered, 0, locations);
        for (size_t m = 0; m < count; m++) {
            spread(&lists[m][row], tr_measure_column(&measures[m], run), metrics + m, count,
                   locations);
            for (uint32_t i = 0; i < lists[m][row].count; i++)
                entered[lists[m][row].at[i].location] = true;
        }
        for (uint32_t location = 0; location < locations; location++)
            if (!firsts || firsts[location] == location)
                visit(data, row, location, entered[location],
                      value_at(expr, run, run->node[row], metrics + location * count, stack));
    }
    for (size_t m = 0; m < count; m++)
        tr_samples_free(lists[m], run->rows);
}

void tr_expr_visit(const tr_expr *expr, const tr_run *run, tr_grain grain, tr_expr_visitor *visit,
                   void *data)
{
    if (grain != TR_GRAIN_RUN && is_located(expr, run)) {
        visit_locations(expr, run, grain == TR_GRAIN_RANK, visit, data);
        return;
    }
    g_autofree double *stack = g_new0(double, expr->program->len);
    g_autofree double *metrics = g_new0(double, expr->measures->len + 1);
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    for (size_t m = 0; m < expr->measures->len; m++)
        g_ptr_array_add(columns,
                        tr_measure_rows(&g_array_index(expr->measures, tr_measure, m), run));
    for (tr_node row = 0; row < run->rows; row++) {
        for (size_t m = 0; m < columns->len; m++)
            metrics[m] = ((double *)columns->pdata[m])[row];
        visit(data, row, TR_WHOLE_RUN, true, value_at(expr, run, run->node[row], metrics, stack));
    }
}

typedef struct {
    const tr_run *run;
    bool *selected;
    bool all;
} vote;

static void count_vote(void *data, tr_node row, uint32_t location G_GNUC_UNUSED,
                       bool entered G_GNUC_UNUSED, double value)
{
    vote *v = data;
    if ((value == 1) != v->all)
        v->selected[v->run->node[row]] = !v->all;
}

bool *tr_expr_select(const tr_expr *expr, tr_rows rows)
{
    const tr_study *study = expr->study;
    vote v = {.selected = g_new(bool, study->tree->count), .all = rows == TR_ROWS_ALL};
    memset(v.selected, v.all, study->tree->count);
    for (size_t i = 0; i < study->runs->len; i++) {
        v.run = tr_study_run(study, i);
        tr_expr_visit(expr, v.run, rows == TR_ROWS_ANY_RUN ? TR_GRAIN_RUN : TR_GRAIN_RANK,
                      count_vote, &v);
    }
    /* A run that lacks a node votes too, with every value missing. */
    g_autofree uint32_t *runs_with = tr_count_runs_by_node(study, study->runs);
    g_autofree double *stack = g_new0(double, expr->program->len);
    g_autofree double *missing = tr_missing_values(expr->measures->len + 1);
    for (tr_node node = 0; node < study->tree->count; node++)
        if (runs_with[node] < study->runs->len &&
            (value_at(expr, NULL, node, missing, stack) == 1) != v.all)
            v.selected[node] = !v.all;
    return v.selected;
}
