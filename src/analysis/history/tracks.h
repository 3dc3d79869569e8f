/* From a ledger's entries to a list of values for each quantity of each subject. */
#pragma once

#include "analysis/history/history.h"

/** An entry, and the number that its points get as their `commit`. */
typedef struct {
    uint32_t entry, commit;
} tr_placed;

/** A new array of tr_track, ordered as a history's, with a point for each entry in the order of
 *  `placed`. `subjects` has those of the setups, and `sorted` lists them. Of the query, only the
 *  metrics and the regions count. An empty result is an error. */
GPtrArray *tr_lay_tracks(const tr_ledger *ledger, const GArray *placed, const tr_subject **subjects,
                         const GPtrArray *sorted, const tr_history_query *query, GError **error);

/** Fails unless each of a query's `better` is well formed. */
bool tr_check_directions(const GPtrArray *better, GError **error);
