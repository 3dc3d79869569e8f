/* How evenly a sampled run's ranks and threads share its work. */
#pragma once

#include "analysis/hotspots/hotspots.h"

/** Sets `ranks` and `threads`. */
void tr_find_balance(tr_hotspots *hotspots);
