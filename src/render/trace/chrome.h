/* A trace as Chrome's trace-event JSON, for Perfetto: a process for each rank, a slice for each
 * call and a flow for each message. */
#pragma once

#include "base/sink.h"
#include "data/result/timeline.h"
#include "data/trace/excerpt.h"

/** The rows of `arrows` are tracks. */
bool tr_export_chrome(tr_sink *out, const tr_excerpt *excerpt, const GArray *arrows,
                      GError **error);
