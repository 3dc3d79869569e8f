/* Finds the OpenMP runtime that a call would have reached without the probe. A Python process may
 * hold several, each loaded for one extension alone. */
#pragma once

#include "core/wrap.h"

void *openmp_look_up(const void *caller, const probe_real *real);

/** The function that `wrap_NAME` stands in for, for code at the address `caller`. */
#define OPENMP_REAL(name, caller)                                                                  \
    ((__typeof__(&wrap_##name))(real_##name.function ? real_##name.function                        \
                                                     : openmp_look_up(caller, &real_##name)))
