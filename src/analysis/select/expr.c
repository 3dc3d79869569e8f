#include "analysis/select/expr.h"

#include "analysis/runs/keys.h"

static const char *const FIELDS[] = {
    [TR_FIELD_NAME] = "name", [TR_FIELD_MODULE] = "module", [TR_FIELD_FILE] = "file"};

static void clear_instruction(void *instruction)
{
    g_free(((tr_instruction *)instruction)->passes);
}

tr_expr *tr_expr_new(const tr_study *study, tr_reduce reduce)
{
    tr_expr *expr = g_new(tr_expr, 1);
    *expr = (tr_expr){.study = study,
                      .reduce = reduce,
                      .program = g_array_new(false, false, sizeof(tr_instruction)),
                      .measures = g_array_new(false, false, sizeof(tr_measure))};
    g_array_set_clear_func(expr->program, clear_instruction);
    return expr;
}

void tr_expr_free(tr_expr *expr)
{
    g_array_unref(expr->program);
    g_array_unref(expr->measures);
    g_free(expr);
}

static void append(tr_expr *expr, tr_instruction instruction)
{
    g_array_append_val(expr->program, instruction);
}

void tr_expr_emit(tr_expr *expr, tr_expr_op op)
{
    append(expr, (tr_instruction){.op = op});
}

void tr_expr_number(tr_expr *expr, double number)
{
    append(expr, (tr_instruction){.op = TR_OP_NUMBER, .number = number});
}

static bool fail_unknown(const tr_study *study, const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = tr_metric_names(study);
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++)
        g_ptr_array_add(known, (char *)FIELDS[i]);
    g_ptr_array_add(known, "depth");
    tr_add_numeric_keys(tr_study_run(study, 0), known);
    return tr_fail_unknown(error, "column", name, known);
}

bool tr_expr_column(tr_expr *expr, const char *name, GError **error)
{
    tr_measure measure = {.reduce = expr->reduce, .over_entering_ranks = true};
    if (tr_measure_find(&measure, expr->study, name, NULL)) {
        append(expr, (tr_instruction){.op = TR_OP_METRIC, .index = expr->measures->len});
        g_array_append_val(expr->measures, measure);
        return tr_measure_check(&measure, expr->study, error);
    }
    if (strcmp(name, "depth") == 0 || strcmp(name, "node_id") == 0) {
        tr_expr_emit(expr, strcmp(name, "depth") == 0 ? TR_OP_DEPTH : TR_OP_NODE);
        return true;
    }
    if (!tr_require_key(expr->study->runs, name, NULL))
        return fail_unknown(expr->study, name, error);
    g_autoptr(GPtrArray) values = tr_key_values(expr->study->runs, name);
    append(expr, (tr_instruction){.op = TR_OP_META, .key = g_intern_string(name)});
    return !isnan(((const tr_meta *)values->pdata[0])->number) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "'%s' is metadata, and no number; --where chooses runs by it", name);
}

bool tr_field_named(const char *name, tr_field *field)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
        if (strcmp(name, FIELDS[i]) == 0) {
            *field = (tr_field)i;
            return true;
        }
    }
    return false;
}

const char *tr_field_of(const tr_tree *tree, tr_node node, tr_field field)
{
    return field == TR_FIELD_NAME     ? tree->name[node]
           : field == TR_FIELD_MODULE ? tr_tree_origin(tree, node).module
                                      : tr_tree_origin(tree, node).file;
}

static bool passes(const char *subject, tr_test test, const char *text, tr_pattern *pattern)
{
    if (!subject || test == TR_TEST_ABSENT)
        return !subject && test == TR_TEST_ABSENT;
    return pattern                  ? tr_pattern_matches(pattern, subject)
           : test == TR_TEST_EQUALS ? strcmp(subject, text) == 0
           : test == TR_TEST_STARTS ? g_str_has_prefix(subject, text)
           : test == TR_TEST_ENDS   ? g_str_has_suffix(subject, text)
                                    : strstr(subject, text) != NULL;
}

bool tr_expr_test(tr_expr *expr, tr_field field, tr_test test, const char *text, GError **error)
{
    const tr_tree *tree = expr->study->tree;
    if (field != TR_FIELD_NAME && !tree->origin && test != TR_TEST_ABSENT)
        return tr_fail(error, TR_ERROR_USAGE, "these profiles do not record the %s of a region",
                       FIELDS[field]);
    bool is_pattern = test >= TR_TEST_SEARCH && test <= TR_TEST_MATCH_WHOLE;
    g_autoptr(tr_pattern) pattern =
        is_pattern ? tr_pattern_new(text, (tr_anchor)(test - TR_TEST_SEARCH), error) : NULL;
    if (is_pattern && !pattern)
        return false;
    bool *results = g_new(bool, tree->count);
    for (tr_node node = 0; node < tree->count; node++)
        results[node] = passes(tr_field_of(tree, node, field), test, text, pattern);
    append(expr, (tr_instruction){.op = TR_OP_TEXT, .passes = results});
    return !pattern || tr_pattern_ok(pattern, error);
}
