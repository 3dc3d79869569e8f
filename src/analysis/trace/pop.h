/* POP's metrics as a record and a chart. */
#pragma once

#include "analysis/trace/exhibit.h"

/** Times are in ticks. */
typedef struct {
    tr_window span;
    double length; /* the part of the span that counts */
    double mean_useful, max_useful;
    double ideal; /* on a network that costs nothing; NaN if unknown */
    double busiest_rank;
} tr_pop_times;

tr_exhibit *tr_pop_exhibit(const tr_excerpt *excerpt, const char *title, tr_pop_times times);
