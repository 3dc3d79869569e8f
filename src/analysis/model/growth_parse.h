/* Growths as people write them: "p log p", "O(n^2 / sqrt(p))", "log^2 p + n", "1". */
#pragma once

#include "data/model/model.h"

typedef struct {
    tr_growth growths[TR_MAX_PARAMETERS]; /* of a sum, the fastest */
    bool named[TR_MAX_PARAMETERS];        /* all of them, if it names none */
} tr_bound;

bool tr_parse_bound(const char *text, const tr_models *models, tr_bound *bound, GError **error);
