/* Histories that alternate between two levels, as when jobs land on two kinds of node. */
#pragma once

#include <stddef.h>

/** If the values keep switching by the same amount, moves both levels onto their average, so that a
 *  switch is no step and a shift of both shows clearly. A stay that is far longer than the others
 * is left where it is, since that is a step. Linear time. */
void tr_fold_modes(double *values, size_t count);
