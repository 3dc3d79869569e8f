/* Measures how the nodes' clocks differ from rank 0's, in MPI_Init and again in MPI_Finalize.
 *
 * That takes messages, which a rank without the probe would never answer. So there is a roll call
 * through the trace's folder first, and without a full one nothing is sent. */
#pragma once

#include "modules/mpi/bytes.h"

/** Before MPI_Init. */
void answer_roll_call(void);

/** After it. */
void compare_clocks(mpi_call call);
