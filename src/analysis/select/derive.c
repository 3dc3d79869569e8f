#include "analysis/select/derive.h"

#include "analysis/select/expr.h"

/* What is known of a value on the stack. */
typedef struct {
    enum { CONSTANT, LINEAR, OTHER } form;
    tr_metric like; /* if linear: the kind, and the unit where that survives */
} term;

static term operand_term(const tr_expr *expr, const tr_instruction *in)
{
    if (in->op != TR_OP_METRIC)
        return (term){.form = in->op == TR_OP_NUMBER || in->op == TR_OP_META ? CONSTANT : OTHER};
    const tr_measure *measure = &g_array_index(expr->measures, tr_measure, in->index);
    term t = {.form = tr_measure_adds_up(measure, expr->study) ? LINEAR : OTHER,
              .like = *measure->metric};
    t.like.kind = tr_measure_kind(measure);
    t.like.over_ranks &= t.like.combine == TR_COMBINE_SUM;
    return t;
}

static term joined_term(tr_expr_op op, term a, term b)
{
    if (a.form == CONSTANT && b.form == CONSTANT)
        return a;
    bool adds = op == TR_OP_ADD || op == TR_OP_SUBTRACT;
    if (adds && a.form == LINEAR && b.form == LINEAR && a.like.kind == b.like.kind &&
        a.like.over_ranks == b.like.over_ranks) {
        a.like.unit = a.like.unit == b.like.unit ? a.like.unit : g_intern_string("");
        return a;
    }
    bool scales =
        (op == TR_OP_MULTIPLY || op == TR_OP_DIVIDE) && a.form == LINEAR && b.form == CONSTANT;
    if (!scales && !(op == TR_OP_MULTIPLY && a.form == CONSTANT && b.form == LINEAR))
        return (term){.form = OTHER};
    term scaled = scales ? a : b;
    scaled.like.unit = g_intern_string("");
    return scaled;
}

/* Sums and multiples of metrics that add up, add up too. Nothing is assumed of anything else. */
static tr_metric describe(const tr_expr *expr, const char *name)
{
    g_autofree term *stack = g_new0(term, expr->program->len);
    size_t top = 0;
    for (size_t i = 0; i < expr->program->len; i++) {
        const tr_instruction *in = &g_array_index(expr->program, tr_instruction, i);
        if (in->op < TR_OP_NEGATE) {
            stack[top++] = operand_term(expr, in);
        } else if (in->op >= TR_OP_ADD) {
            top--;
            stack[top - 1] = joined_term(in->op, stack[top - 1], stack[top]);
        } else if (in->op != TR_OP_NEGATE && stack[top - 1].form == LINEAR) {
            stack[top - 1].form = OTHER;
        }
    }
    bool linear = stack[0].form == LINEAR;
    tr_metric metric = tr_metric_named(name, NULL, linear ? stack[0].like.unit : NULL);
    metric.family = metric.name;
    metric.kind = linear ? stack[0].like.kind : TR_KIND_OTHER;
    metric.combine = linear ? TR_COMBINE_SUM : TR_COMBINE_NONE;
    metric.over_ranks = linear && stack[0].like.over_ranks;
    metric.better = linear ? stack[0].like.better : TR_BETTER_UNKNOWN;
    metric.priority = -1;
    return metric;
}

static void store(void *column, tr_node row, uint32_t location, bool entered, double value)
{
    if (entered)
        tr_column_add(column, row, location, value);
}

bool tr_derive(tr_study *study, const char *formula, GError **error)
{
    const char *sign = strchr(formula, '=');
    g_autofree char *name = g_strstrip(g_strndup(formula, sign ? (size_t)(sign - formula) : 0));
    if (!*name)
        return tr_fail(error, TR_ERROR_USAGE,
                       "a derived metric is written NAME=EXPRESSION, not '%s'", formula);
    for (size_t i = 0; i < study->metrics->len; i++) {
        const tr_metric *known = study->metrics->pdata[i];
        if (strcmp(name, known->name) == 0 || strcmp(name, known->full_name) == 0 ||
            strcmp(name, known->family) == 0)
            return tr_fail(error, TR_ERROR_USAGE, "there is a metric named '%s' already", name);
    }
    g_autoptr(tr_expr) expr = tr_expr_parse(study, sign + 1, TR_REDUCE_MEAN, false, error);
    if (!expr)
        return false;
    tr_metric metric = describe(expr, name);
    for (size_t m = 0; m < expr->measures->len; m++)
        g_array_index(expr->measures, tr_measure, m).over_entering_ranks =
            metric.kind == TR_KIND_OTHER;
    for (size_t i = 0; i < study->runs->len; i++) {
        tr_run *run = study->runs->pdata[i];
        tr_column *column = tr_run_column(run, &metric, error);
        if (!column)
            return false;
        column->formula = g_intern_string(formula);
        tr_expr_visit(expr, run, TR_GRAIN_THREAD, store, column);
        if (metric.kind != TR_KIND_OTHER && tr_run_has_teams(run)) /* it may be a sum of times */
            tr_expr_visit(expr, run, TR_GRAIN_RANK, store, tr_column_add_by_rank(column));
        tr_column_finish(column, run, true);
        tr_study_register(study, column);
    }
    return true;
}
