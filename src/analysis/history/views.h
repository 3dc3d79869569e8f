/* A history as tables and charts. They borrow from it. */
#pragma once

#include "analysis/history/history.h"
#include "data/result/chart.h"
#include "data/result/table.h"

typedef struct {
    double least; /* of a step, as a share of the level before it */
    bool with_unconfirmed;
} tr_step_filter;

/** after / before - 1, by the size of `before`; infinite from 0. */
double tr_step_change(const tr_step *step);

/** "+12.5%" or "up from 0", as a new text. */
char *tr_step_change_text(const tr_step *step);

/** "better", "worse", or NULL if the gauge does not say which is which. */
const char *tr_step_verdict(const tr_track *track, const tr_step *step);

/** A row for each step. Where the whole run is known, a region's step has to be a thousandth of
 *  that. Unconfirmed ones that get no row get a note. People get short names of commits. */
tr_table *tr_changes_table(const tr_history *history, tr_step_filter filter, bool for_people,
                           tr_notes *notes);

/** A row for each point. */
tr_table *tr_points_table(const tr_history *history);

/** `tracks` (of tr_track, all in one unit) over their commits, with the confirmed steps marked. */
tr_chart *tr_history_chart(const tr_history *history, const GPtrArray *tracks, double least_change);

/** A new array of the tracks that one chart can show: the largest `most` of those in the first
 * one's unit, and regions only if there are no whole runs or just one. */
GPtrArray *tr_tracks_to_draw(const tr_history *history, size_t most, tr_notes *notes);

/** The first characters of a commit's name, if it is a long hash; as a new text. */
char *tr_commit_short(const char *name);

/** Who is to blame for the step before `point`, as a new text: its commit, or a range "from..to".
 */
char *tr_name_suspects(const tr_history *history, const tr_reading *point);

/** A region's call path, with '/' between the names; as a new text. */
char *tr_region_path(const tr_tree *tree, tr_node region);
