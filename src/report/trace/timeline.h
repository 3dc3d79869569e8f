/* A trace's tracks and regions, a scene of all of it, and the question that gives any other. */
#pragma once

#include "report/page.h"
#include "report/trace/index/index.h"

/** Takes over the index. In a file, the timeline takes about `bytes` of the page's data. */
bool tr_put_timeline(tr_page *page, tr_trace_index *index, size_t bytes, GError **error);
