/* The views that follow messages from rank to rank. Each process of a team gets the whole result.
 */
#pragma once

#include "analysis/trace/exhibit.h"
#include "analysis/waits/graph.h"

/* All but the efficiencies and the finding fail if the trace has no messages, or if its clocks
 * cannot be trusted. The group `worst` of a row is its largest instance, for a timeline to show: a
 * track's index, and the recorded times. */

/** The longest first. `with_completion` adds the time that a rank stays in a collective after the
 *  first rank has left it. */
tr_exhibit *tr_trace_waits(const tr_comm_graph *graph, bool with_completion, GError **error);

/** The first columns of its table. */
enum {
    TR_WAITS_STATE,
    TR_WAITS_PATH,
    TR_WAITS_RANK,
    TR_WAITS_CAUSE,
    TR_WAITS_SECONDS,
    TR_WAITS_WORST = 7
};

/** The call paths and tracks that make others wait, the costliest first. */
tr_exhibit *tr_trace_causes(const tr_comm_graph *graph, GError **error);

/** The first columns of its table. */
enum {
    TR_CAUSES_PATH,
    TR_CAUSES_RANK,
    TR_CAUSES_THREAD,
    TR_CAUSES_EXCESS,
    TR_CAUSES_COST,
    TR_CAUSES_DIRECT,
    TR_CAUSES_INDIRECT,
    TR_CAUSES_SHARE,
    TR_CAUSES_FELT_IN,
    TR_CAUSES_FELT,
    TR_CAUSES_WITHIN,
    TR_CAUSES_WORST,
};

/** How much sooner the run would end if a region were balanced, or `speedup` times as fast. Without
 *  `names`, it tries those that cause most waiting or take most time. */
tr_exhibit *tr_trace_what_if(const tr_comm_graph *graph, const GPtrArray *names, double speedup,
                             GError **error);

tr_exhibit *tr_trace_critical_path(const tr_comm_graph *graph, GError **error);

/** One record of POP's metrics. Those that need messages and clocks may be missing. */
tr_exhibit *tr_trace_efficiency(const tr_comm_graph *graph);

/** One record, whose `finding` tells of the largest loss and its cause. `waits` and `causes` are
 *  both NULL if they cannot be told. */
tr_exhibit *tr_trace_finding(const tr_comm_graph *graph, const tr_exhibit *waits,
                             const tr_exhibit *causes);
