/* How evenly a sampled run's ranks and threads share its work. */
#pragma once

#include "analysis/hotspots/hotspots.h"

#define TR_NO_SPOT UINT32_MAX

/** Sets `ranks` and `threads`. `spot_of` has each row's index among the spots, or TR_NO_SPOT. */
void tr_find_balance(tr_hotspots *hotspots, const tr_measure *exclusive_time,
                     const uint32_t *spot_of);
