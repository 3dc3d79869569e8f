/* The members of `treering trace`. */
#pragma once

#include "cli/trace/input.h"
#include "cli/trace/show.h"

extern const cli_command cli_trace_info, cli_trace_flat, cli_trace_timeline, cli_trace_time_profile,
    cli_trace_usage, cli_trace_histogram, cli_trace_outliers, cli_trace_messages, cli_trace_waits,
    cli_trace_critical_path, cli_trace_efficiency;

// clang-format off
#define CLI_TRACE_SECTIONS {"Trace", cli_excerpt_options}, {NULL, cli_trace_reading_options}, {"Output", cli_output_options}
#define CLI_TRACE_CHART_SECTIONS CLI_TRACE_SECTIONS, {"Chart", cli_chart_options}
#define CLI_ROWS_OPTION {"top", "N", "list only N rows (CSV and JSON have all by default)", \
                         .integer = &cli_output.top, .most = G_MAXINT}
// clang-format on
