/* A history's part of a page: each benchmark and region over the commits, with its steps. */
#pragma once

#include "analysis/history/history.h"
#include "report/page.h"

typedef struct {
    double least_change;    /* of a step, as a share of the level before it */
    const char *commit_url; /* in which "{commit}" stands for a commit's name; may be NULL */
} tr_history_report_opts;

/** Fails if the latest few commits alone are too much for a page. */
bool tr_report_history(tr_page *page, const tr_history *history, tr_history_report_opts opts,
                       GError **error);
