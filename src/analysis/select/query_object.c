/* The object dialect, as JSON: [{"name": "solve"}, "*", ["+", {"time": "> 5"}]]. Queries combine as
 * {"and": [A, B]}, {"or": [...]}, {"xor": [...]} and {"not": A}. */
#include "analysis/select/path_query.h"
#include "base/bounds.h"
#include "base/json.h"
#include "base/number.h"
#include "base/stream.h"

typedef struct {
    const tr_query_scope *scope;
    const tr_json_doc *doc;
    size_t nodes;
    GError **error;
} reader;

static bool *by_comparison(const reader *r, const char *column, const char *text)
{
    static const struct {
        const char *spelling;
        tr_expr_op op;
    } SIGNS[] = {{"<=", TR_OP_AT_MOST}, {">=", TR_OP_AT_LEAST}, {"==", TR_OP_EQUAL},
                 {"!=", TR_OP_UNEQUAL}, {"<>", TR_OP_UNEQUAL},  {"<", TR_OP_LESS},
                 {">", TR_OP_GREATER}};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++) {
        tr_str rest = tr_str_trim(tr_str_of(text));
        double number = 0;
        if (tr_str_skip(&rest, SIGNS[i].spelling) && tr_parse_number(tr_str_trim(rest), &number))
            return tr_nodes_by_number(r->scope, column, SIGNS[i].op, number, r->error);
    }
    return tr_nodes_by_text(r->scope, column, TR_TEST_EQUALS, text,
                            r->error); /* which says why not */
}

static bool narrow(const reader *r, const char *column, const tr_json *value, bool **passes)
{
    tr_field field = TR_FIELD_NAME;
    bool *nodes = NULL;
    if (value->type == TR_JSON_NUMBER && value->number == -1 && strcmp(column, "depth") == 0)
        nodes = tr_leaf_nodes(r->scope->study->tree);
    else if (value->type == TR_JSON_NUMBER)
        nodes = tr_nodes_by_number(r->scope, column, TR_OP_EQUAL, value->number, r->error);
    else if (value->type != TR_JSON_STRING)
        g_set_error(r->error, TR_ERROR, TR_ERROR_USAGE, "expected a number or a text for '%s'",
                    column);
    else if (tr_field_named(column, &field))
        nodes = tr_nodes_by_text(r->scope, column, TR_TEST_MATCH_WHOLE, value->string, r->error);
    else
        nodes = by_comparison(r, column, value->string);
    if (nodes)
        tr_join_sets(passes, TR_SET_AND, nodes, r->nodes);
    return nodes || tr_json_blame(r->doc, value, r->error);
}

static bool read_map(const reader *r, const tr_json *map, bool **passes)
{
    TR_JSON_EACH (key, map) {
        const tr_json *value = key + 1;
        if (value->type != TR_JSON_ARRAY) {
            if (!narrow(r, key->string, value, passes))
                return false;
            continue;
        }
        TR_JSON_EACH (item, value)
            if (!narrow(r, key->string, item, passes))
                return false;
    }
    return true;
}

static bool read_step(const reader *r, const tr_json *step, GArray *steps)
{
    bool is_pair = step->type == TR_JSON_ARRAY && step->items.count == 2;
    const tr_json *quantifier = is_pair ? step + 1 : step->type == TR_JSON_OBJECT ? NULL : step;
    const tr_json *map = is_pair ? tr_json_next(quantifier) : quantifier ? NULL : step;
    if ((quantifier && quantifier->type != TR_JSON_STRING && quantifier->type != TR_JSON_NUMBER) ||
        (map && map->type != TR_JSON_OBJECT))
        return tr_json_fail(r->error, r->doc, step,
                            "a step is a quantifier, an object, or a list of those two");
    g_autofree bool *passes = NULL;
    if (map && !read_map(r, map, &passes))
        return false;
    bool counted = quantifier && quantifier->type == TR_JSON_NUMBER;
    return tr_steps_add(steps,
                        counted      ? NULL
                        : quantifier ? quantifier->string
                                     : ".",
                        counted ? quantifier->number : 1, g_steal_pointer(&passes), r->error) ||
           tr_json_blame(r->doc, step, r->error);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by TR_MAX_NESTING
static bool read_query(const reader *r, const tr_json *query, int depth, tr_set_op join,
                       bool **result)
{
    static const char *const WORDS[] = {
        [TR_SET_AND] = "and", [TR_SET_OR] = "or", [TR_SET_XOR] = "xor"};
    if (depth > TR_MAX_NESTING)
        return tr_json_fail(r->error, r->doc, query, "nested past the limit of %d levels",
                            TR_MAX_NESTING);
    g_autofree bool *nodes = NULL;
    bool is_operation = query->type == TR_JSON_OBJECT && query->items.count == 1;
    if (query->type == TR_JSON_ARRAY && query->items.count > 0) {
        g_autoptr(GArray) steps = tr_steps_new();
        TR_JSON_EACH (step, query)
            if (!read_step(r, step, steps))
                return false;
        nodes = tr_steps_match(steps, r->scope->study->tree);
    } else if (is_operation && strcmp(query[1].string, "not") == 0) {
        if (!read_query(r, query + 2, depth + 1, TR_SET_AND, &nodes))
            return false;
        tr_invert_set(nodes, r->nodes);
    }
    for (tr_set_op op = TR_SET_AND; is_operation && op <= TR_SET_XOR; op++) {
        const tr_json *operands = tr_json_get(query, WORDS[op], TR_JSON_ARRAY);
        if (operands)
            TR_JSON_EACH (operand, operands)
                if (!read_query(r, operand, depth + 1, op, &nodes))
                    return false;
    }
    if (!nodes)
        return tr_json_fail(r->error, r->doc, query,
                            "expected a list of steps, or an object with one of and, or, xor, not");
    tr_join_sets(result, join, g_steal_pointer(&nodes), r->nodes);
    return true;
}

bool *tr_query_object(const tr_query_scope *scope, const char *text, GError **error)
{
    g_autoptr(GString) copy = g_string_new(text);
    g_autoptr(tr_json_doc) doc = tr_json_parse_string(copy, "query", error);
    reader r = {.scope = scope, .doc = doc, .nodes = scope->study->tree->count, .error = error};
    bool *result = NULL;
    if (doc)
        read_query(&r, tr_json_root(doc), 1, TR_SET_AND, &result);
    return result;
}
