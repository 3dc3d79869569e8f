/* The regions, rows and messages from which the script draws any window of a trace. */
#pragma once

#include "data/trace/excerpt.h"
#include "report/page.h"

/** The rows take at most `bytes` of the page's data. */
bool tr_put_timeline(tr_page *page, const tr_excerpt *excerpt, size_t bytes, GError **error);
