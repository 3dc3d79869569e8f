/* A scalability test: does any region grow faster than it should? */
#pragma once

#include "analysis/model/fit.h"
#include "data/result/table.h"

/** `rules` is one growth for all regions, or lines of "REGION: GROWTH" from the file `path`, which
 *  is otherwise NULL. Gives a row for each region that has a rule, and adds the number of
 *  those that break theirs to `*failures`. */
tr_table *tr_check_growth(const tr_models *models, tr_kernels kernels, const char *rules,
                          const char *path, const tr_method *method, size_t *failures,
                          GError **error);

/** For people: the rows of such a table that fail. It borrows from that table. */
tr_table *tr_failed_verdicts(const tr_table *verdicts);
