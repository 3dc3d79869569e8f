/* The part of a page that a stored comparison or bisection gives. */
#pragma once

#include "ops/history/page.h"

/** Adds those among the request's inputs, and returns a new array of the other inputs. */
GPtrArray *tr_add_verdicts(tr_page *page, const tr_request *r, const tr_history_page_options *o,
                           GError **error);
