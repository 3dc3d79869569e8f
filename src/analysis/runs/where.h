/* Choosing runs by their metadata: KEY=VALUE, KEY=A,B, KEY!=VALUE, KEY<NUMBER, KEY~PATTERN. */
#pragma once

#include "data/profile/run.h"

typedef struct tr_condition tr_condition;

/** Parses a condition whose key must be in one of `runs`. */
tr_condition *tr_condition_new(const char *text, const GPtrArray *runs, GError **error);
void tr_condition_free(tr_condition *condition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_condition, tr_condition_free)

const char *tr_condition_key(const tr_condition *condition);

/** A run that lacks the key meets only "!=". */
bool tr_condition_holds(const tr_condition *condition, const tr_run *run);

/** Fails with the values that the condition's key has in `runs`. */
bool tr_condition_unmet(const tr_condition *condition, const GPtrArray *runs, GError **error);

/** Removes the runs that miss one of `conditions` (strings). Leaving none is an error. */
bool tr_keep_runs(GPtrArray *runs, const GPtrArray *conditions, GError **error);
