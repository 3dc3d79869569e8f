/* The lines and instructions of a sampled run's hottest functions. */
#pragma once

#include "data/profile/code.h"
#include "formats/profile/sampled/paths.h"

/** `processes` has an array of tr_sampled_spot for each process. */
tr_code *tr_hot_code(const tr_paths *paths, const GPtrArray *processes, tr_notes *notes);
