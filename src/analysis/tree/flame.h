/* Flame graphs: every region as wide as its inclusive value, above its caller. */
#pragma once

#include "analysis/tree/diff.h"
#include "data/result/flame.h"

/** The mean of `sides.new`. If `sides.old` is not NULL the graph is differential: a region is as
 *  wide as on the side where it is larger, so that one that vanished still shows. */
tr_flame *tr_flame_new(const tr_study *study, tr_sides sides, const tr_measure *measure,
                       GError **error);
