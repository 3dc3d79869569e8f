/* The runs of studies that a caller of the library holds in memory. */
#pragma once

#include "ops/core/request.h"

/** Appends copies of the held study's runs, since ops change and keep what they load. */
bool tr_copy_held_runs(const tr_request *r, const tr_held_study *held, bool needs_ranks,
                       GPtrArray *runs, GError **error);
