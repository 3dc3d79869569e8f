/* The order of a history's commits: git's where that is known, and otherwise that of their dates.
 */
#pragma once

#include "analysis/history/history.h"

/** Fills the history's commits and its ancestry from the entries in `placed` (of tr_placed). It
 * gives each of those its commit, and sorts them, oldest first. */
void tr_order_commits(tr_history *history, GArray *placed);
