/* A node as people read it. */
#pragma once

#include "data/assess/hardware.h"
#include "data/result/table.h"

/** A row for each part that is known. */
tr_table *tr_node_table(const tr_hardware *hardware);

/** A row for each ceiling, in GFLOP/s or GB/s. */
tr_table *tr_ceilings_table(const tr_hardware *hardware);
