/* What the parts of a history's report share. */
#pragma once

#include "report/history/history.h"

typedef struct {
    const tr_track *track;
    const tr_step *step;
} tr_listed_step;

/** One metric of one subject: what a chart on the page shows. */
typedef struct {
    GPtrArray *tracks; /* the whole run, the regions that have a step, and the rest; each by size */
    GArray *steps;     /* of tr_listed_step: those that `history changes --unconfirmed` lists */
} tr_panel;

static inline const tr_track *tr_panel_track(const tr_panel *panel, size_t index)
{
    return panel->tracks->pdata[index];
}

static inline const tr_reading *tr_step_point(tr_listed_step listed)
{
    return &listed.track->points[listed.step->at];
}

/** A new array of tr_panel. */
GArray *tr_find_panels(const tr_history *history, double least_change);

/** A digest that stays as the history grows, by which a link may name the panel. A new string. */
char *tr_panel_id(const tr_panel *panel);

/** "solver on big: time [s]", by which the page's own links do. A new string. */
char *tr_panel_name(const tr_panel *panel);

/** The steps that matter most, as the page's findings. The open JSON object gets "findings": the
 *  same for each machine and configuration that a reader can choose. */
void tr_report_steps(tr_page *page, const tr_history *history, const GArray *panels,
                     size_t first_commit);
