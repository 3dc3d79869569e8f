/* The parts of sentences. Each is a new string. */
#pragma once

#include "data/profile/tree.h"

/** "solve", or "solve ‹ main" if other regions have that name. */
char *tr_region_words(const tr_tree *tree, tr_node node);

/** "12.3 s", also for 12,300 ms. */
char *tr_amount_words(double value, const char *unit);

/** "(12 small regions)": the name of what they are folded into. */
char *tr_fold_words(size_t regions);
