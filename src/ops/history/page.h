/* A history's part of a page, for `history site`, `report` and `serve`. */
#pragma once

#include "ops/inputs/history.h"
#include "report/page.h"

typedef struct {
    tr_query_options query;
    const char *commit_url, *min_change;
} tr_history_page_options;

/** What `report` needs besides its options for runs. */
extern const tr_option tr_history_page_section[];

// clang-format off
#define TR_COMMIT_URL_OPTION(...) {"commit-url", "URL", "where commits link to, with {commit} for the name (default: from the CI)", __VA_ARGS__}
// clang-format on

/** What the inputs are by their formats, without being read as runs. */
typedef enum {
    TR_HOLDS_RUNS,
    TR_HOLDS_COMMITS, /* tables with a column of commits, which may be either */
    TR_HOLDS_HISTORY, /* stores, and files that only a history reads */
} tr_holding;

tr_holding tr_what_inputs_hold(const tr_request *r, const GPtrArray *inputs);

/** Whether an option was given that only a history has. */
bool tr_asks_for_history(const tr_history_page_options *o);

/** True for enough commits for a step, and for a few if they are all that varies. */
bool tr_is_worth_a_history(const tr_history *history);

/** The key of the runs that names their commits, if those are enough for a step or would be the x
 *  axis of a study; otherwise NULL. Borrowed from a run. */
const char *tr_history_key(const GPtrArray *runs);

/** Where commits link to, by the options or the CI's variables: a new text, or NULL. */
char *tr_commit_url(const tr_history_page_options *o);

/** Accepts NULL. */
bool tr_check_commit_url(const char *url, GError **error);

bool tr_add_history(tr_page *page, const tr_history *history, const tr_history_page_options *o,
                    GError **error);
