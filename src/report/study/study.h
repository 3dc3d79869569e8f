/* A study's part of a page: its call tree, runs, scaling and models. */
#pragma once

#include "analysis/scaling/scaling.h"
#include "report/page.h"

typedef struct {
    const GPtrArray *metrics; /* names, the main one first; none for all that fit */
    const GPtrArray *predict; /* the targets of the forecasts; none for the usual one */
    tr_scaling_opts scaling;  /* less the quantity; what is left open is found from the runs */
} tr_study_report_opts;

/** A view that the data cannot give is left out with a note, unless the options ask for it. The
 *  part takes what room the page has left, so it comes last. A served page goes on using the study
 * and the lists of `opts`. */
bool tr_report_study(tr_page *page, const tr_study *study, const tr_study_report_opts *opts,
                     GError **error);
