/* The parts of sentences. Each is a new string. */
#pragma once

#include "data/profile/tree.h"

/** "solve", or "solve ‹ main" if other regions have that name. */
char *tr_region_words(const tr_tree *tree, tr_node node);

/** A time gets the unit that suits it: "12.3 s" for 12,300 ms, and "3.94 µs" for 3.94e-6 s. */
char *tr_amount_words(double value, const char *unit);

/** "share of the loss" for "share_of_loss": what people read for the name of a column, a wait state
 *  or an efficiency. */
char *tr_plain_words(const char *name);

/** "(12 small regions)": the name of what they are folded into. */
char *tr_fold_words(size_t regions);
