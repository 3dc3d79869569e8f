/* Runs one loop on several cores at once, and measures the rate of all together. */
#pragma once

#include "measure/ceilings/kernels.h"
#include "measure/machine.h"

/** In FLOP/s, on the first `cores` usable cores. */
double tr_measure_peak(const tr_machine *machine, const tr_instruction_set *set, int cores);

/** In bytes per second, with `bytes_per_core` in each core's four arrays together. NaN if there is
 *  not that much memory. */
double tr_measure_triad(const tr_machine *machine, const tr_instruction_set *set, int cores,
                        double bytes_per_core);
