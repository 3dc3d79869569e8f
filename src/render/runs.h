/* Runs with all their metadata, whose keys differ from run to run and so fit no table. */
#pragma once

#include "base/sink.h"
#include "data/profile/run.h"

/** A JSON array, with no line end after it. */
void tr_render_json_runs(tr_sink *out, const GPtrArray *runs);
