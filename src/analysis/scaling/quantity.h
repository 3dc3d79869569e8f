/* What a chart plots: a metric of the regions, or a number in the metadata (a figure of merit). */
#pragma once

#include "data/profile/measure.h"

typedef struct {
    tr_measure measure; /* its metric is NULL for a number in the metadata */
    const char *key;
    bool is_default; /* nobody named it */
} tr_quantity;

/** Finds `name` among the metrics, then among the metadata keys; NULL is the main time. `view`
 *  overrides the name's. Every run must have it, unless it is a column of a table. */
bool tr_quantity_find(tr_quantity *quantity, const tr_study *study, const char *name, tr_view view,
                      tr_reduce reduce, GError **error);

/** Fails unless every run has a number under `key`. */
bool tr_require_numbers(const GPtrArray *runs, const char *key, GError **error);

const char *tr_quantity_name(const tr_quantity *quantity, const tr_study *study);
const char *tr_quantity_unit(const tr_quantity *quantity);

/** Charts give times in seconds. Returns the factor to that, and the axis's label in `*label`. */
double tr_chart_unit(const char *name, const char *unit, char **label);
