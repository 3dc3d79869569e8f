/* The expression language, by precedence climbing. Each rule returns the type of what it read. */
#include "analysis/select/expr.h"
#include "analysis/select/scanner.h"

typedef enum { FAILED, NUMBER, CONDITION } type;

typedef struct {
    tr_scanner in;
    tr_expr *expr;
    int nesting;
} parser;

enum { ANY, OR, AND, NOT, COMPARE, SUM, PRODUCT, SIGN, POWER };

/* Longer spellings come before their prefixes. */
static const struct {
    const char *spelling;
    int binding;
    tr_expr_op op;
} OPERATORS[] = {
    {"or", OR, TR_OP_OR},          {"||", OR, TR_OP_OR},           {"and", AND, TR_OP_AND},
    {"&&", AND, TR_OP_AND},        {"<=", COMPARE, TR_OP_AT_MOST}, {">=", COMPARE, TR_OP_AT_LEAST},
    {"==", COMPARE, TR_OP_EQUAL},  {"!=", COMPARE, TR_OP_UNEQUAL}, {"<", COMPARE, TR_OP_LESS},
    {">", COMPARE, TR_OP_GREATER}, {"=", COMPARE, TR_OP_EQUAL},    {"+", SUM, TR_OP_ADD},
    {"-", SUM, TR_OP_SUBTRACT},    {"**", POWER, TR_OP_POWER},     {"*", PRODUCT, TR_OP_MULTIPLY},
    {"/", PRODUCT, TR_OP_DIVIDE},  {"^", POWER, TR_OP_POWER},
};

static const struct {
    const char *spelling;
    tr_test test;
    bool negated;
} TESTS[] = {
    {"==", TR_TEST_EQUALS},         {"=~", TR_TEST_SEARCH},          {"=", TR_TEST_EQUALS},
    {"!=", TR_TEST_EQUALS, true},   {"~", TR_TEST_SEARCH},           {"!~", TR_TEST_SEARCH, true},
    {"matches", TR_TEST_SEARCH},    {"starts with", TR_TEST_STARTS}, {"ends with", TR_TEST_ENDS},
    {"contains", TR_TEST_CONTAINS},
};

static const struct {
    const char *spelling;
    tr_expr_op op;
} FUNCTIONS[] = {
    {"abs (", TR_OP_ABS},         {"sqrt (", TR_OP_SQRT},   {"log (", TR_OP_LOG},
    {"log2 (", TR_OP_LOG2},       {"min (", TR_OP_MIN},     {"max (", TR_OP_MAX},
    {"missing (", TR_OP_MISSING}, {"round (", TR_OP_ROUND},
};

static type parse(parser *p, int weakest);

// NOLINTBEGIN(misc-no-recursion): bounded by TR_MAX_NESTING

static bool parse_as(parser *p, int weakest, type wanted)
{
    const char *start = tr_scan_here(&p->in);
    type found = parse(p, weakest);
    if (found == FAILED || found == wanted)
        return found == wanted;
    p->in.at = start;
    return tr_scan_expected(&p->in, wanted == NUMBER ? "a number, not a condition"
                                                     : "a condition, such as time > 1");
}

static type parse_test(parser *p, tr_field field)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TESTS); i++) {
        if (!tr_scan_take(&p->in, TESTS[i].spelling))
            continue;
        const char *start = tr_scan_here(&p->in);
        g_autofree char *text = tr_scan_string(&p->in);
        if (!text || !tr_scan_check(&p->in, start,
                                    tr_expr_test(p->expr, field, TESTS[i].test, text, p->in.error)))
            return FAILED;
        if (TESTS[i].negated)
            tr_expr_emit(p->expr, TR_OP_NOT);
        return CONDITION;
    }
    tr_scan_expected(&p->in, "==, !=, ~, !~, starts with, ends with or contains");
    return FAILED;
}

static size_t longer_match(const char *at, const char *name, size_t best)
{
    size_t size = strlen(name);
    bool whole = size > best && strncmp(at, name, size) == 0 &&
                 !(tr_is_word(name[size - 1]) && tr_is_word(at[size]));
    return whole ? size : best;
}

/* Metrics have names like "Avg time/rank", so the longest one that fits is taken without quotes. */
static char *take_name(parser *p)
{
    const char *at = p->in.at;
    size_t size = 0;
    while (tr_is_word(at[size]) || at[size] == '.' || at[size] == '#')
        size++;
    const GPtrArray *metrics = p->expr->study->metrics;
    for (size_t i = 0; i < metrics->len; i++)
        size = longer_match(at, ((const tr_metric *)metrics->pdata[i])->name, size);
    size += longer_match(at + size, " (inc)", longer_match(at + size, " (exc)", 0));
    p->in.at += size;
    return g_strndup(at, size);
}

/* An unknown word may be the start of a misspelt name with spaces in it. */
static void fail_unknown_phrase(parser *p, const char *start)
{
    g_autofree char *phrase = g_strstrip(g_strndup(start, strcspn(start, "<>=!~+*,&|^")));
    if (strchr(phrase, ' ') && !strstr(phrase, "\"") && !strstr(phrase, "'") &&
        !strstr(phrase, " / ")) {
        g_clear_error(p->in.error);
        tr_expr_column(p->expr, phrase, p->in.error);
    }
}

static type parse_column(parser *p)
{
    const char *start = tr_scan_here(&p->in);
    bool quoted = *start && strchr("\"'`", *start);
    g_autofree char *name = quoted ? tr_scan_string(&p->in) : take_name(p);
    tr_field field = TR_FIELD_NAME;
    if (!name || (!*name && !quoted && !tr_scan_expected(&p->in, "a number, a metric or '('")))
        return FAILED;
    if (tr_field_named(name, &field))
        return parse_test(p, field);
    if (strcmp(name, "leaf") == 0) {
        tr_expr_emit(p->expr, TR_OP_LEAF);
        return CONDITION;
    }
    if (tr_expr_column(p->expr, name, p->in.error))
        return NUMBER;
    if (!quoted)
        fail_unknown_phrase(p, start);
    tr_scan_check(&p->in, start, false);
    return FAILED;
}

static type parse_operand(parser *p)
{
    double number = 0;
    if (tr_scan_take(&p->in, "(")) {
        type inner = parse(p, ANY);
        return inner != FAILED && tr_scan_require(&p->in, ")") ? inner : FAILED;
    }
    bool negated = tr_scan_take(&p->in, "not") || tr_scan_take(&p->in, "!");
    if (negated || tr_scan_take(&p->in, "-")) {
        type wanted = negated ? CONDITION : NUMBER;
        bool ok = parse_as(p, negated ? NOT : SIGN, wanted);
        tr_expr_emit(p->expr, negated ? TR_OP_NOT : TR_OP_NEGATE);
        return ok ? wanted : FAILED;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        tr_expr_op op = FUNCTIONS[i].op;
        if (!tr_scan_take(&p->in, FUNCTIONS[i].spelling))
            continue;
        bool ok = parse_as(p, ANY, NUMBER) &&
                  (op < TR_OP_ADD || (tr_scan_require(&p->in, ",") && parse_as(p, ANY, NUMBER))) &&
                  tr_scan_require(&p->in, ")");
        tr_expr_emit(p->expr, op);
        return !ok ? FAILED : op == TR_OP_MISSING ? CONDITION : NUMBER;
    }
    if (!tr_scan_take_number(&p->in, &number))
        return parse_column(p);
    tr_expr_number(p->expr, number);
    return NUMBER;
}

/* Reads an operand, and then every operator that binds tighter than `weakest`. */
static type parse(parser *p, int weakest)
{
    if (!tr_scan_nest(&p->in, ++p->nesting))
        return FAILED;
    type left = parse_operand(p);
    for (size_t i = 0; left != FAILED && i < G_N_ELEMENTS(OPERATORS);) {
        const char *start = tr_scan_here(&p->in);
        int binding = OPERATORS[i].binding;
        if (!tr_scan_take(&p->in, OPERATORS[i].spelling)) {
            i++;
            continue;
        }
        type operands = binding <= AND ? CONDITION : NUMBER;
        if (binding <= weakest || left != operands) {
            p->in.at = start;
            if (binding > weakest &&
                !tr_scan_expected(&p->in, left == NUMBER ? "a comparison" : "'and' or 'or'"))
                left = FAILED;
            break;
        }
        left = !parse_as(p, binding == POWER ? SIGN : binding, operands) ? FAILED
               : binding <= COMPARE                                      ? CONDITION
                                                                         : NUMBER;
        tr_expr_emit(p->expr, OPERATORS[i].op);
        i = 0;
    }
    p->nesting--;
    return left;
}

// NOLINTEND(misc-no-recursion)

tr_expr *tr_expr_parse(const tr_study *study, const char *text, tr_reduce reduce, bool is_condition,
                       GError **error)
{
    g_autoptr(tr_expr) expr = tr_expr_new(study, reduce);
    parser p = {.in = {.text = text, .at = text, .error = error}, .expr = expr};
    type found = parse(&p, ANY);
    if (found == FAILED || (*tr_scan_here(&p.in) && !tr_scan_expected(&p.in, "an operator")))
        return NULL;
    if (is_condition != (found == CONDITION)) {
        tr_scan_expected(&p.in, is_condition ? "a comparison, such as > 1"
                                             : "a number, but this is a condition");
        return NULL;
    }
    return g_steal_pointer(&expr);
}
