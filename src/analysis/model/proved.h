/* Growth that a region's measurements leave in no doubt.
 *
 * The forecast of a sum cannot tell that its parts grow at different rates, and so falls short of a
 * steep part. What the parts have proved is a floor for it. */
#pragma once

#include "data/model/model.h"

/** The factor by which the kernel grows from its point `reference` to `target`, if it goes on as it
 *  surely has so far. 0 if it has not surely grown in that direction. */
double tr_proved_growth(const tr_kernel *kernel, const tr_coordinate *reference,
                        const tr_coordinate *target);
