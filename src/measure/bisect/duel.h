/* The planner that runs one case at two commits, a pair at a time. Pairs whose records an earlier
 * process has left are taken from those. */
#pragma once

#include "analysis/history/history.h"
#include "data/history/comparison.h"
#include "measure/bisect/builds.h"
#include "measure/execute.h"

typedef struct {
    tr_benchmark benchmark; /* borrows all but its folder */
    tr_case c;              /* borrows all */
    tr_lab *lab;
    char *failure; /* why the latest pair could not be run here; or NULL */
} tr_duellist;

typedef struct {
    tr_duellist sides[TR_SIDES];
    tr_ledger *pairs; /* each with its old run first */
    bool is_warm;
    bool has_run; /* the later commit is known to, so a failure is no verdict on it */
} tr_duel;

/** Both commits have been built without a failure. Their records go below tr_duel_records. */
tr_duel *tr_duel_new(tr_builds *builds, const tr_case *c, const char *const commits[TR_SIDES],
                     GError **error);
void tr_duel_free(tr_duel *duel);

/** The folder of all records, as a new text. */
char *tr_duel_records(const tr_builds *builds);

/** Whether the next pair, or the failure of the first, is on record. */
bool tr_duel_has_next(const tr_duel *duel);

/** Removes the records of the latest pair, so that another process runs it anew. */
void tr_duel_discard_last(const tr_duel *duel);

/** Adds the next pair, and returns a new comparison of that pair alone. NULL without an error if a
 * side has a `failure`, or after an interruption. */
tr_comparison *tr_duel_next(tr_duel *duel, const tr_history_query *query, GRand *rng,
                            GError **error);
