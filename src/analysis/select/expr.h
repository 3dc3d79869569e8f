/* Expressions over a region's metrics, name and place, as programs for a stack machine.
 *
 * Every value is a double. A condition is 1 or 0; NaN is "missing", and spreads as in SQL: a
 * comparison with a missing value is neither true nor false, and neither is its negation. */
#pragma once

#include "base/pattern.h"
#include "data/profile/measure.h"

typedef enum {
    /* These push a value. */
    TR_OP_NUMBER,
    TR_OP_METRIC,
    TR_OP_META,
    TR_OP_DEPTH,
    TR_OP_NODE,
    TR_OP_LEAF,
    TR_OP_TEXT,
    /* These change the top one. */
    TR_OP_NEGATE,
    TR_OP_NOT,
    TR_OP_MISSING,
    TR_OP_ABS,
    TR_OP_ROUND,
    TR_OP_SQRT,
    TR_OP_LOG,
    TR_OP_LOG2,
    /* These join the top two. */
    TR_OP_ADD,
    TR_OP_SUBTRACT,
    TR_OP_MULTIPLY,
    TR_OP_DIVIDE,
    TR_OP_POWER,
    TR_OP_MIN,
    TR_OP_MAX,
    TR_OP_LESS,
    TR_OP_AT_MOST,
    TR_OP_GREATER,
    TR_OP_AT_LEAST,
    TR_OP_EQUAL,
    TR_OP_UNEQUAL,
    TR_OP_AND,
    TR_OP_OR,
} tr_expr_op;

typedef enum { TR_FIELD_NAME, TR_FIELD_MODULE, TR_FIELD_FILE } tr_field;

typedef enum {
    TR_TEST_EQUALS,
    TR_TEST_STARTS,
    TR_TEST_ENDS,
    TR_TEST_CONTAINS,
    TR_TEST_SEARCH,
    TR_TEST_MATCH_START,
    TR_TEST_MATCH_WHOLE, /* regular expressions */
    TR_TEST_ABSENT,
} tr_test;

typedef struct {
    tr_expr_op op;
    double number;
    size_t index;    /* of the measure */
    const char *key; /* interned */
    bool *passes;    /* a text test's result for each node */
} tr_instruction;

typedef struct {
    const tr_study *study;
    tr_reduce reduce;
    GArray *program;  /* of tr_instruction, in postfix order */
    GArray *measures; /* of tr_measure */
} tr_expr;

tr_expr *tr_expr_new(const tr_study *study, tr_reduce reduce);
void tr_expr_free(tr_expr *expr);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_expr, tr_expr_free)

void tr_expr_emit(tr_expr *expr, tr_expr_op op);
void tr_expr_number(tr_expr *expr, double number);

/** Pushes a metric, `depth`, `node_id` or a number in the metadata. An unknown name is an error. */
bool tr_expr_column(tr_expr *expr, const char *name, GError **error);

/** Pushes the result of a test on a text, which is run now for all nodes. */
bool tr_expr_test(tr_expr *expr, tr_field field, tr_test test, const char *text, GError **error);

/** Whether `name` is one of the texts that a node has, and which. */
bool tr_field_named(const char *name, tr_field *field);
const char *tr_field_of(const tr_tree *tree, tr_node node, tr_field field);

/** `entered` is false for a rank that has no value in the row; its times then count as 0. */
typedef void tr_expr_visitor(void *data, tr_node row, uint32_t location, bool entered,
                             double value);

typedef enum { TR_GRAIN_RUN, TR_GRAIN_RANK, TR_GRAIN_THREAD } tr_grain;

/** Calls `visit` with the expression's value at each row of the run: for the reduced values, with
 *  TR_WHOLE_RUN; or, if the run has several locations, at each rank's first or at every one. */
void tr_expr_visit(const tr_expr *expr, const tr_run *run, tr_grain grain, tr_expr_visitor *visit,
                   void *data);

/** Which of a node's values have to meet a condition. */
typedef enum {
    TR_ROWS_ANY_RUN, /* the value reduced over ranks, in any run */
    TR_ROWS_ANY,     /* that of any rank of any run */
    TR_ROWS_ALL,     /* those of all ranks of all runs */
} tr_rows;

/** A new array that says for each node whether it meets the condition. */
bool *tr_expr_select(const tr_expr *expr, tr_rows rows);

/** Parses the language of docs/selecting.md. `is_condition` says which type the whole must have. */
tr_expr *tr_expr_parse(const tr_study *study, const char *text, tr_reduce reduce, bool is_condition,
                       GError **error);
