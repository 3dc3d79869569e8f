/* What `machine`, `assess` and `roofline` share: inputs of mixed kinds, and this node. */
#pragma once

#include "data/assess/evidence.h"
#include "data/profile/study.h"
#include "measure/ceilings/ceilings.h"

/** Adds the inputs that are evidence, whatever their order. Returns a new array of the others,
 * which may be profiles. */
GPtrArray *cli_read_evidence(tr_evidence *evidence, const GPtrArray *inputs, GError **error);

/** Adds what the study's first record says of its node, and the ceilings that are kept if that is
 *  this node. */
bool cli_take_node_of(tr_evidence *evidence, const tr_study *study, GError **error);

void cli_show_ceilings_progress(double share);
