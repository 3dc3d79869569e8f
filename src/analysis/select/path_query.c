/* Matching takes two sweeps over (node, step) pairs, so it is linear in both, whatever the query.
 */
#include "analysis/select/path_query.h"

#include "base/bounds.h"

typedef struct {
    bool star;
    bool owner; /* of `passes`, which the steps of one quantifier share */
    bool *passes;
} step;

static void clear_step(void *data)
{
    step *s = data;
    if (s->owner)
        g_free(s->passes);
}

GArray *tr_steps_new(void)
{
    GArray *steps = g_array_new(false, false, sizeof(step));
    g_array_set_clear_func(steps, clear_step);
    return steps;
}

bool tr_steps_add(GArray *steps, const char *quantifier, double count, bool *passes, GError **error)
{
    g_autofree bool *owned = passes;
    if (quantifier && (strlen(quantifier) != 1 || !strchr(".*+", *quantifier)))
        return tr_fail(error, TR_ERROR_USAGE,
                       "a quantifier is \".\", \"*\", \"+\" or a number, not \"%s\"", quantifier);
    if (quantifier)
        count = *quantifier == '+' ? 2 : 1;
    if (!(count >= 1) || count != floor(count))
        return tr_fail(error, TR_ERROR_USAGE, "a step's count is a whole number from 1 up");
    if (steps->len + count > TR_MAX_QUERY_STEPS)
        return tr_fail(error, TR_ERROR_USAGE, "more steps than the limit of %d",
                       TR_MAX_QUERY_STEPS);
    for (int i = 0; i < (int)count; i++) {
        step s = {.star = quantifier && *quantifier != '.' && i + 1 == (int)count,
                  .owner = i == 0,
                  .passes = passes};
        g_array_append_val(steps, s);
    }
    owned = NULL;
    return true;
}

/* For each step that could be the next one at `node`: the step that matches the node, or `count` if
 * none does. A star is lazy, so it ends as soon as a later step matches. */
static void find_takers(const step *steps, size_t count, tr_node node, size_t *taker)
{
    taker[count] = count;
    for (size_t s = count; s-- > 0;) {
        bool passes = !steps[s].passes || steps[s].passes[node];
        taker[s] = steps[s].star && taker[s + 1] < count ? taker[s + 1] : passes ? s : count;
    }
}

typedef uint64_t step_set;
G_STATIC_ASSERT(TR_MAX_QUERY_STEPS < 64);

static step_set only(size_t s)
{
    return (step_set)1 << s;
}

bool *tr_steps_match(const GArray *all, const tr_tree *tree)
{
    const step *steps = (step *)(void *)all->data;
    size_t count = all->len, optional_from = count;
    while (optional_from > 0 && steps[optional_from - 1].star)
        optional_from--;
    size_t taker[TR_MAX_QUERY_STEPS + 1];

    /* From the leaves up: the steps that lead to a match if they are tried at one of a node's
     * children. */
    g_autofree step_set *below = g_new0(step_set, tree->count);
    for (tr_node node = (tr_node)tree->count; node-- > 0;) {
        below[node] |= ~(only(optional_from) - 1); /* the path may end here */
        find_takers(steps, count, node, taker);
        for (size_t s = 0; s < count && tree->parent[node] != TR_NO_NODE; s++)
            if (taker[s] < count && below[node] & only(taker[s] + !steps[taker[s]].star))
                below[tree->parent[node]] |= only(s);
    }
    /* From the roots down: those of them that a match really tries there. It may start at any
     * node. */
    bool *matched = g_new(bool, tree->count);
    for (tr_node node = 0; node < tree->count; node++) {
        step_set due = only(0) | (tree->parent[node] == TR_NO_NODE ? 0 : below[tree->parent[node]]);
        step_set next = 0;
        find_takers(steps, count, node, taker);
        for (size_t s = 0; s < count; s++)
            if (due & only(s) && taker[s] < count)
                next |= only(taker[s] + !steps[taker[s]].star);
        below[node] &= next;
        matched[node] = below[node] != 0;
    }
    return matched;
}

void tr_join_sets(bool **set, tr_set_op op, bool *other, size_t count)
{
    if (!*set) {
        *set = other;
        return;
    }
    for (size_t i = 0; i < count; i++)
        (*set)[i] = op == TR_SET_AND  ? (*set)[i] && other[i]
                    : op == TR_SET_OR ? (*set)[i] || other[i]
                                      : (*set)[i] != other[i];
    g_free(other);
}

void tr_invert_set(bool *set, size_t count)
{
    for (size_t i = 0; i < count; i++)
        set[i] = !set[i];
}

bool *tr_nodes_by_number(const tr_query_scope *scope, const char *column, tr_expr_op op,
                         double number, GError **error)
{
    tr_field field = TR_FIELD_NAME;
    if (tr_field_named(column, &field)) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "'%s' is a text, so it cannot be tested as a number", column);
        return NULL;
    }
    g_autoptr(tr_expr) expr = tr_expr_new(scope->study, scope->reduce);
    if (!tr_expr_column(expr, column, error))
        return NULL;
    if (op != TR_OP_MISSING)
        tr_expr_number(expr, number);
    tr_expr_emit(expr, op);
    return tr_expr_select(expr, scope->rows);
}

bool *tr_nodes_by_text(const tr_query_scope *scope, const char *column, tr_test test,
                       const char *text, GError **error)
{
    tr_field field = TR_FIELD_NAME;
    g_autoptr(tr_expr) expr = tr_expr_new(scope->study, scope->reduce);
    if (tr_field_named(column, &field))
        return tr_expr_test(expr, field, test, text, error)
                   ? g_steal_pointer(&g_array_index(expr->program, tr_instruction, 0).passes)
                   : NULL;
    if (tr_expr_column(expr, column, error))
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "'%s' is a number, so it cannot be tested as a text", column);
    return NULL;
}

bool *tr_leaf_nodes(const tr_tree *tree)
{
    bool *leaves = g_new(bool, tree->count);
    for (tr_node node = 0; node < tree->count; node++)
        leaves[node] = tree->end[node] == node + 1;
    return leaves;
}

bool *tr_query(const tr_query_scope *scope, const char *text, GError **error)
{
    const char *start = text + strspn(text, " \t\r\n");
    bool is_json =
        *start == '[' || (*start == '{' && start[1 + strspn(start + 1, " \t\r\n")] == '"');
    return (is_json ? tr_query_object : tr_query_string)(scope, text, error);
}
