/* A region that appears or vanishes has stepped, from 0 or to 0. */
#pragma once

#include "analysis/history/tracks.h"

/** Adds such steps to the regions' tracks, whose points are one for each commit, and whose other
 * steps have been found. Each comes with a point of 0, at the nearest commit that lacks the region.
 */
void tr_add_absences(tr_history *history, const GArray *placed, const tr_subject **subjects);
