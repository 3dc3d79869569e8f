/* What `machine`, `assess` and `roofline` share: inputs of mixed kinds, and this node. */
#pragma once

#include "data/assess/evidence.h"

#include "measure/ceilings/ceilings.h"
#include "ops/core/request.h"

/** Adds the inputs that are evidence, whatever their order. Returns a new array of the others,
 * which may be profiles. */
GPtrArray *tr_read_evidence_among(const tr_request *r, tr_evidence *evidence,
                                  const GPtrArray *inputs, GError **error);

/** Adds what the study's first record says of its node, and the ceilings that are kept if that is
 *  this node. */
bool tr_take_node_of(tr_evidence *evidence, const tr_study *study, GError **error);

void tr_show_ceilings_progress(double share);
