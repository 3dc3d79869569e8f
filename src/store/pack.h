/* Results as the files of a store. docs/history.md describes them. */
#pragma once

#include "data/history/ledger.h"

/** What the user says of the results that are added. Each may be NULL. */
typedef struct {
    const char *commit;
    const GPtrArray *settings; /* "KEY=VALUE", which count for more than the results' own */
} tr_labels;

/** A new array of tr_store_file (store.h) that holds all the ledger's entries: each of `originals`
 *  as it is, and the others in a file for each source, commit, date and machine. An entry without a
 * commit gets the one that is checked out here. */
GArray *tr_pack_results(const tr_ledger *ledger, const GArray *originals, const tr_labels *labels,
                        tr_notes *notes, GError **error);
