/* The members of `treering trace`. The options of each begin with tr_excerpt_options. */
#pragma once

#include "ops/inputs/trace.h"
#include "ops/trace/show.h"

extern const tr_op tr_op_trace_info, tr_op_trace_flat, tr_op_trace_timeline,
    tr_op_trace_time_profile, tr_op_trace_usage, tr_op_trace_histogram, tr_op_trace_outliers,
    tr_op_trace_messages, tr_op_trace_waits, tr_op_trace_causes, tr_op_trace_what_if,
    tr_op_trace_critical_path, tr_op_trace_efficiency, tr_op_trace_gpu;

// clang-format off
#define TR_TRACE_SECTIONS {"Trace", tr_excerpt_section}, {NULL, tr_trace_reading_section}, {"Output", tr_output_section}
#define TR_TRACE_CHART_SECTIONS TR_TRACE_SECTIONS, {"Chart", tr_chart_section}
#define TR_ROWS_OPTION {"top", "N", "list only N rows (CSV and JSON have all by default)", TR_TOP, .max = G_MAXINT}
// clang-format on

/** Opens and surveys the trace of a view. */
static inline bool tr_open_view(tr_analysis *a, tr_trace_input *input, GError **error)
{
    return tr_open_trace(a, a->request->options, a->request->inputs, TR_NEEDS_SURVEY, input, error);
}
