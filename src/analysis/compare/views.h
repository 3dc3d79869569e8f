/* A sorted comparison as tables, which borrow from it, as a chart, and as Markdown. */
#pragma once

#include "data/history/comparison.h"
#include "data/result/chart.h"
#include "data/result/table.h"

/** A row for each judgement. People get times with a prefix that suits them. */
tr_table *tr_judgements_table(const tr_comparison *comparison, bool for_people);

/** A row for each region that accounts for a change. */
tr_table *tr_culprits_table(const tr_comparison *comparison);

/** The changes of the first judgements, with their intervals, between the thresholds. */
tr_chart *tr_comparison_chart(const tr_comparison *comparison);

/** A new text of at most `most_bytes`, which leaves out the last judgements if it has to. No line
 * starts with a user's text. `chart_url` may be NULL. */
char *tr_comparison_markdown(const tr_comparison *comparison, const char *chart_url,
                             size_t most_bytes);
