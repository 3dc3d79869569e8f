/* A scalability test: does any region grow faster than it should? */
#pragma once

#include "analysis/model/fit.h"
#include "data/result/table.h"

/** `rules` is one growth for all regions, or lines of "REGION: GROWTH" from the file `path`, which
 *  is otherwise NULL. Gives a row for each region that has a rule, or with `only_failures` for
 *  those that break theirs, and adds the number of those to `*failures`. */
tr_table *tr_check_growth(const tr_models *models, tr_kernels kernels, const char *rules,
                          const char *path, const tr_method *method, bool only_failures,
                          size_t *failures, GError **error);
