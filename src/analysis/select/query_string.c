/* The string dialect: MATCH (".", p)->("*") WHERE p."name" STARTS WITH "MPI_". */
#include "analysis/select/path_query.h"
#include "analysis/select/scanner.h"

typedef struct {
    const char *place;
    char *quantifier, *name; /* either may be NULL */
    double count;
} written_step;

/* The conditions on one step's name. AND binds tighter than OR. */
typedef struct {
    bool *any; /* the alternatives that are complete */
    bool *all; /* the one being read */
} conditions;

typedef struct {
    tr_scanner in;
    const tr_query_scope *scope;
    size_t nodes;
} parser;

static void clear_written_step(void *data)
{
    g_free(((written_step *)data)->quantifier);
    g_free(((written_step *)data)->name);
}

static void free_conditions(void *data)
{
    g_free(((conditions *)data)->any);
    g_free(((conditions *)data)->all);
    g_free(data);
}

static char *parse_name(parser *p, const char *what)
{
    const char *start = tr_scan_here(&p->in);
    while (tr_is_word(*p->in.at))
        p->in.at++;
    return p->in.at > start || tr_scan_expected(&p->in, what)
               ? g_strndup(start, (size_t)(p->in.at - start))
               : NULL;
}

static bool parse_step(parser *p, written_step *step)
{
    if (!tr_scan_require(&p->in, "("))
        return false;
    step->place = tr_scan_here(&p->in);
    step->count = 1;
    bool quoted = *step->place == '"' || *step->place == '\'';
    if (quoted && !(step->quantifier = tr_scan_string(&p->in)))
        return false;
    bool quantified = quoted || tr_scan_take_number(&p->in, &step->count);
    if ((!quantified || tr_scan_take(&p->in, ",")) &&
        !(step->name = parse_name(p, "a quantifier or a step's name")))
        return false;
    return tr_scan_require(&p->in, ")");
}

static bool parse_path(parser *p, GArray *path)
{
    bool ok = tr_scan_require(&p->in, "MATCH");
    for (bool more = ok; more; more = ok && tr_scan_take(&p->in, "->")) {
        g_array_set_size(path, path->len + 1);
        ok = parse_step(p, &g_array_index(path, written_step, path->len - 1));
    }
    return ok;
}

/* What follows IS or IS NOT. Profiles hold no infinities, so INF is never true. */
static bool *parse_state(parser *p, const char *column)
{
    tr_field field = TR_FIELD_NAME;
    bool none = tr_scan_take(&p->in, "NONE");
    if (none && tr_field_named(column, &field))
        return tr_nodes_by_text(p->scope, column, TR_TEST_ABSENT, NULL, p->in.error);
    if (none || tr_scan_take(&p->in, "NAN"))
        return tr_nodes_by_number(p->scope, column, TR_OP_MISSING, 0, p->in.error);
    if (tr_scan_take(&p->in, "INF"))
        return tr_nodes_by_number(p->scope, column, TR_OP_EQUAL, INFINITY, p->in.error);
    g_set_error(p->in.error, TR_ERROR, TR_ERROR_USAGE, "expected NAN, INF or NONE after IS");
    return NULL;
}

static bool *parse_test(parser *p, bool *negated)
{
    static const struct {
        const char *spelling;
        bool on_text, on_number;
        tr_test test;
        tr_expr_op op;
    } TESTS[] = {
        {"=~", true, false, TR_TEST_MATCH_START},
        {"STARTS WITH", true, false, TR_TEST_STARTS},
        {"ENDS WITH", true, false, TR_TEST_ENDS},
        {"CONTAINS", true, false, TR_TEST_CONTAINS},
        {"=", true, true, TR_TEST_EQUALS, TR_OP_EQUAL},
        {"<=", false, true, .op = TR_OP_AT_MOST},
        {">=", false, true, .op = TR_OP_AT_LEAST},
        {"<", false, true, .op = TR_OP_LESS},
        {">", false, true, .op = TR_OP_GREATER},
    };
    const char *start = tr_scan_here(&p->in);
    g_autofree char *column = tr_scan_string(&p->in);
    if (!column)
        return NULL;
    bool *nodes = NULL;
    if (tr_scan_take(&p->in, "IS")) {
        *negated ^= tr_scan_take(&p->in, "NOT");
        nodes = parse_state(p, column);
        return tr_scan_check(&p->in, start, nodes) ? nodes : NULL;
    }
    size_t i = 0;
    while (i < G_N_ELEMENTS(TESTS) && !tr_scan_take(&p->in, TESTS[i].spelling))
        i++;
    double number = 0;
    g_autofree char *text = NULL;
    if (i == G_N_ELEMENTS(TESTS)) {
        tr_scan_expected(&p->in, "=, =~, <, <=, >, >=, STARTS WITH, ENDS WITH, CONTAINS or IS");
        return NULL;
    }
    if (TESTS[i].on_number && tr_scan_take_number(&p->in, &number))
        nodes = tr_nodes_by_number(p->scope, column, TESTS[i].op, number, p->in.error);
    else if ((TESTS[i].on_text || tr_scan_expected(&p->in, "a number")) &&
             (text = tr_scan_string(&p->in)))
        nodes = tr_nodes_by_text(p->scope, column, TESTS[i].test, text, p->in.error);
    else
        return NULL;
    return tr_scan_check(&p->in, start, nodes) ? nodes : NULL;
}

static bool check_name(parser *p, const GArray *path, const char *name, const char *place)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < path->len; i++)
        if (g_array_index(path, written_step, i).name)
            g_ptr_array_add(names, g_array_index(path, written_step, i).name);
    return tr_scan_check(&p->in, place,
                         g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL) ||
                             tr_fail_unknown(p->in.error, "step", name, names));
}

static bool parse_condition(parser *p, const GArray *path, GHashTable *by_name, bool after_or)
{
    bool negated = tr_scan_take(&p->in, "NOT");
    const char *start = tr_scan_here(&p->in);
    g_autofree char *name = parse_name(p, "a step's name");
    if (!name || !check_name(p, path, name, start))
        return false;
    bool *nodes = NULL;
    if (tr_scan_take(&p->in, "IS")) {
        negated ^= tr_scan_take(&p->in, "NOT");
        nodes = tr_scan_require(&p->in, "LEAF") ? tr_leaf_nodes(p->scope->study->tree) : NULL;
    } else if (tr_scan_require(&p->in, ".")) {
        nodes = parse_test(p, &negated);
    }
    if (!nodes)
        return false;
    if (negated)
        tr_invert_set(nodes, p->nodes);

    conditions *c = g_hash_table_lookup(by_name, name);
    if (!c && after_or)
        tr_note(p->scope->notes,
                "as in Hatchet, an OR between conditions on different steps acts as AND");
    if (!c)
        g_hash_table_insert(by_name, g_steal_pointer(&name), c = g_new0(conditions, 1));
    else if (after_or)
        tr_join_sets(&c->any, TR_SET_OR, g_steal_pointer(&c->all), p->nodes);
    tr_join_sets(&c->all, TR_SET_AND, nodes, p->nodes);
    return true;
}

/* Reads the conditions, if there are any, and matches the path under them. */
static bool *match(parser *p, const GArray *path, bool has_conditions)
{
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_conditions);
    for (bool more = has_conditions, after_or = false; more;) {
        if (!parse_condition(p, path, by_name, after_or))
            return NULL;
        after_or = tr_scan_take(&p->in, "OR");
        more = after_or || tr_scan_take(&p->in, "AND");
    }
    g_autoptr(GArray) steps = tr_steps_new();
    for (size_t i = 0; i < path->len; i++) {
        const written_step *step = &g_array_index(path, written_step, i);
        conditions *c = step->name ? g_hash_table_lookup(by_name, step->name) : NULL;
        if (c && c->all)
            tr_join_sets(&c->any, TR_SET_OR, g_steal_pointer(&c->all), p->nodes);
        bool *passes = c ? g_memdup2(c->any, p->nodes) : NULL;
        if (!tr_scan_check(&p->in, step->place,
                           tr_steps_add(steps, step->quantifier, step->count, passes, p->in.error)))
            return NULL;
    }
    return tr_steps_match(steps, p->scope->study->tree);
}

static GArray *new_path(void)
{
    GArray *path = g_array_new(false, true, sizeof(written_step));
    g_array_set_clear_func(path, clear_written_step);
    return path;
}

static bool take_set_op(parser *p, tr_set_op *op)
{
    static const char *const WORDS[] = {
        [TR_SET_AND] = "AND", [TR_SET_OR] = "OR", [TR_SET_XOR] = "XOR"};
    for (*op = TR_SET_AND; *op <= TR_SET_XOR; ++*op)
        if (tr_scan_take(&p->in, WORDS[*op]))
            return true;
    return false;
}

/* "{...} OR {...}": whole queries, or only their conditions if they share `shared_path`. */
static bool *parse_sets(parser *p, const GArray *shared_path)
{
    g_autofree bool *result = NULL;
    tr_set_op op = TR_SET_AND;
    do {
        g_autoptr(GArray) path = new_path();
        if (!tr_scan_require(&p->in, "{") || (!shared_path && !parse_path(p, path)))
            return NULL;
        g_autofree bool *nodes = match(p, shared_path ? shared_path : path,
                                       shared_path || tr_scan_take(&p->in, "WHERE"));
        if (!nodes || !tr_scan_require(&p->in, "}"))
            return NULL;
        tr_join_sets(&result, op, g_steal_pointer(&nodes), p->nodes);
    } while (take_set_op(p, &op));
    return g_steal_pointer(&result);
}

bool *tr_query_string(const tr_query_scope *scope, const char *text, GError **error)
{
    parser p = {.in = {.text = text, .at = text, .error = error},
                .scope = scope,
                .nodes = scope->study->tree->count};
    g_autoptr(GArray) path = new_path();
    g_autofree bool *result = NULL;
    if (*tr_scan_here(&p.in) == '{') {
        result = parse_sets(&p, NULL);
    } else if (parse_path(&p, path)) {
        bool where = tr_scan_take(&p.in, "WHERE");
        result =
            where && *tr_scan_here(&p.in) == '{' ? parse_sets(&p, path) : match(&p, path, where);
    }
    bool ok = result && (!*tr_scan_here(&p.in) || tr_scan_expected(&p.in, "the end of the query"));
    return ok ? g_steal_pointer(&result) : NULL;
}
