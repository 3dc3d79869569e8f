/* The views that follow messages from rank to rank. They work on one process. */
#pragma once

#include "analysis/trace/exhibit.h"
#include "analysis/trace/graph.h"

/** Rows of state, path, rank, caused_by, wait_s and count, the longest first. `with_completion`
 *  adds the time that a rank stays in a collective after the first rank has left it. This and the
 *  critical path fail if the trace has no messages, or if its clocks cannot be trusted. */
tr_exhibit *tr_trace_waits(const tr_comm_graph *graph, bool with_completion, GError **error);
tr_exhibit *tr_trace_critical_path(const tr_comm_graph *graph, GError **error);

/** Some columns of the critical path's table. */
enum { TR_CRITICAL_PATH, TR_CRITICAL_TIME, TR_CRITICAL_IMBALANCE = 4 };

/** One record of POP's metrics. Those that need messages and clocks may be missing. */
tr_exhibit *tr_trace_efficiency(const tr_comm_graph *graph);

/** One record, whose `finding` is a sentence about the largest loss. `waits` may be NULL. */
tr_exhibit *tr_trace_finding(const tr_comm_graph *graph, const tr_exhibit *waits, GError **error);
