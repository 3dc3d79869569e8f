/* A sorted comparison as tables, which borrow from it, and as a chart. */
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
