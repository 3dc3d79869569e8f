/* Hatchet's path queries: a sequence of steps, each taking one node or any number of them. */
#pragma once

#include "analysis/select/expr.h"

typedef struct {
    const tr_study *study;
    tr_reduce reduce;
    tr_rows rows;
    tr_notes *notes;
} tr_query_scope;

/** A new array that marks each node on a matching path. Text that starts with '[' or with '{"' is
 *  in the object dialect, as JSON; any other is in the string dialect. */
bool *tr_query(const tr_query_scope *scope, const char *text, GError **error);

/* What the two dialects share. */

/** A new, empty array of steps. */
GArray *tr_steps_new(void);

/** Adds the steps of a quantifier: ".", "*", "+" or, if that is NULL, a `count`. Takes over
 *  `passes`, which says which nodes they may take; NULL is all. */
bool tr_steps_add(GArray *steps, const char *quantifier, double count, bool *passes,
                  GError **error);

bool *tr_steps_match(const GArray *steps, const tr_tree *tree);

typedef enum { TR_SET_AND, TR_SET_OR, TR_SET_XOR } tr_set_op;

/** Joins `other` into `*set`, or makes it the set if there is none yet. Takes over `other`. */
void tr_join_sets(bool **set, tr_set_op op, bool *other, size_t count);
void tr_invert_set(bool *set, size_t count);

/* New sets, or NULL on failure: the nodes whose column compares so with a number (which `op`
 * TR_OP_MISSING ignores), those whose text passes a test, and the leaves. */
bool *tr_nodes_by_number(const tr_query_scope *scope, const char *column, tr_expr_op op,
                         double number, GError **error);
bool *tr_nodes_by_text(const tr_query_scope *scope, const char *column, tr_test test,
                       const char *text, GError **error);
bool *tr_leaf_nodes(const tr_tree *tree);

bool *tr_query_string(const tr_query_scope *scope, const char *text, GError **error);
bool *tr_query_object(const tr_query_scope *scope, const char *text, GError **error);
