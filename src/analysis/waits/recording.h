/* The first half of making a graph: the steps of every track, and their records, not yet matched.
 */
#pragma once

#include "analysis/waits/matcher.h"

/** Plays this process's ranks. The matcher's graph gets their steps, and its mail their records. */
bool tr_record_steps(tr_matcher *matcher, GError **error);
