/* How the exhibit of a view is shown. */
#pragma once

#include "analysis/trace/exhibit.h"
#include "ops/core/analysis.h"

/** The result of a view. One whose resolution depends on the output may have both exhibits. */
typedef struct {
    const tr_exhibit *full;
    const tr_exhibit *coarse; /* for a terminal */
} tr_view_result;

/** Makes the exhibit the analysis's full one. Fails for NULL. */
bool tr_keep_exhibit(tr_analysis *a, tr_exhibit *exhibit);

/* What the ops of views have in common. With a picture, they print a table only if --format asks.
 */
bool tr_write_view(const tr_analysis *a, tr_output *out, GError **error);
bool tr_draw_view(const tr_analysis *a, tr_output *out, GError **error);
bool tr_deliver_view(const tr_analysis *a, GError **error);

#define TR_TABLE_VIEW .result_size = sizeof(tr_view_result), .write = tr_write_view
#define TR_DRAWN_VIEW TR_TABLE_VIEW, .draw = tr_draw_view, .deliver = tr_deliver_view

/** Writes an exhibit. A ranking is cut to `top` rows. */
void tr_write_exhibit(tr_output *out, const tr_exhibit *exhibit, size_t top);
