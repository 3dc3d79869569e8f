/* A scaling study as tables, a sentence and charts. */
#pragma once

#include "analysis/scaling/scaling.h"

/** For people: the whole run at each point of one curve. */
tr_table *tr_scaling_points_table(const tr_scaling *scaling, const tr_scaling_curve *curve);

/** For people: the `top` regions at the curve's focus. */
tr_table *tr_scaling_regions_table(const tr_scaling *scaling, const tr_scaling_curve *curve,
                                   size_t top);

/** For programs: for each curve, the whole run at every point (with an empty path), and then the
 *  `top` regions of every point, those of the focus first. */
tr_table *tr_scaling_full_table(const tr_scaling *scaling, size_t top);

/** The finding in a sentence. A new string. */
char *tr_scaling_verdict(const tr_scaling *scaling, const tr_scaling_curve *curve);

/** What mending the worst region would bring, as a new sentence; NULL if no region loses. */
char *tr_scaling_prospect(const tr_scaling *scaling, const tr_scaling_curve *curve);

typedef enum { TR_PLOT_EFFICIENCY, TR_PLOT_SPEEDUP, TR_PLOT_VALUE, TR_PLOT_LOSS } tr_scaling_plot;

/** One curve is drawn with its `top` regions; several are drawn together, without regions. */
tr_chart *tr_scaling_chart(const tr_scaling *scaling, tr_scaling_plot plot, size_t top,
                           GError **error);
