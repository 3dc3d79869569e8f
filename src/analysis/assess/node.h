/* A node as people read it. */
#pragma once

#include "study/hardware.h"
#include "study/table.h"

/** A row for each part that is known. */
tr_table *tr_node_table(const tr_hardware *hardware);

/** A row for each ceiling, in GFLOP/s or GB/s. */
tr_table *tr_ceilings_table(const tr_hardware *hardware);
