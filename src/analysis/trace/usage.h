/* How each track spends the window. The usage profile shows this, and outliers are chosen by it. */
#pragma once

#include "analysis/trace/stacks.h"

typedef struct {
    tr_sums times; /* by track and part; for each track that is shown they add up to the span */
    int64_t *idle; /* of each track: the time in MPI or idle, with all that is called there */
} tr_usage;

/** `usage` has to be cleared either way. */
bool tr_measure_usage(tr_usage *usage, const tr_excerpt *excerpt, GError **error);
void tr_usage_clear(tr_usage *usage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_usage, tr_usage_clear)
