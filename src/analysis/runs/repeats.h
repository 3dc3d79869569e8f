/* Runs that are averaged have to be true repeats. If they are not, the user is told how to part
 * them. */
#pragma once

#include "analysis/runs/groups.h"

/** True if the runs of one of `groups` differ in `key`. */
bool tr_any_group_differs(const GPtrArray *groups, const char *key);

/** Fails if the runs at one of `points` (of tr_group) differ in one of `keys`, which point into
 *  `varying` (of tr_key). Notes the other keys in which they differ. */
bool tr_check_repeats(const GPtrArray *points, const GArray *varying, const GPtrArray *keys,
                      tr_notes *notes, GError **error);
