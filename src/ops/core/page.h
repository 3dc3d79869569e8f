/* The result of an op that answers with an interactive page. */
#pragma once

#include "ops/core/analysis.h"
#include "report/page.h"

typedef struct {
    const char *html;
} tr_page_result;

/** Finishes the page, with the notes so far, and makes it the analysis's result. */
void tr_keep_page(tr_analysis *analysis, tr_page *page);

/** Such an op's `write`. */
bool tr_write_page(const tr_analysis *analysis, tr_output *out, GError **error);

/** Writes the page into `path`, and notes that. */
bool tr_deliver_page(const tr_analysis *analysis, const char *path, GError **error);
