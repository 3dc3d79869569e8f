/* A sorted comparison as the text of a comment. */
#pragma once

#include "data/history/comparison.h"

/** A new text of at most `most_bytes`, which leaves out the last judgements if it has to. No line
 * starts with a user's text. `chart_url` may be NULL. */
char *tr_comparison_markdown(const tr_comparison *comparison, const char *chart_url,
                             size_t most_bytes);
