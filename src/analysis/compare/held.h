/* Regions that are held to a threshold of their own. */
#pragma once

#include "analysis/history/history.h"
#include "data/history/comparison.h"

/** A new track, for tr_held_track_free, of the regions whose names fit `pattern`, with all that
 * they call. `whole` is the place in `tracks` of the whole run's, which its regions' follow. A run
 * in which they cost nothing has no point. */
tr_track *tr_held_track(const tr_tree *tree, const GPtrArray *tracks, size_t whole,
                        const char *pattern);
void tr_held_track_free(tr_track *track);

/** "app, region solve (threshold 10%)", as a new text. `benchmark` may be NULL. */
char *tr_held_title(const char *benchmark, tr_held_region region);

/** Adds a missing judgement for each of the regions that no benchmark has, so that a misspelt name
 * cannot pass. */
void tr_require_held_regions(tr_comparison *comparison, const GArray *held);
