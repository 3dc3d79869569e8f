/* How a comparison is shown, whether it is new or was stored. */
#pragma once

#include "data/history/comparison.h"
#include "ops/core/analysis.h"

/** The result of an op that uses the two functions below. */
typedef struct {
    const tr_comparison *comparison;
} tr_comparison_result;

bool tr_show_comparison(const tr_analysis *analysis, tr_output *out, GError **error);
bool tr_draw_comparison(const tr_analysis *analysis, tr_output *out, GError **error);
