/* Where a run comes from: the batch job and the environment. */
#pragma once

#include "formats/checkout.h"
#include "measure/benchmark.h"

/* Each writes one section of a record. */
void tr_describe_job(tr_json_writer *w);

/** Records get published, so only variables that are known to be harmless are written, and `kept`.
 */
void tr_describe_environment(char **environment, const GPtrArray *kept, tr_json_writer *w);
