/* Results from wherever they are. */
#pragma once

#include "data/history/ledger.h"

/** Adds the results of a store, as store/store.h locates it, or of a file, a folder or a pattern,
 * as import/import.h reads them. `branch` is the store's, or NULL. */
bool tr_read_results(tr_ledger *ledger, const char *input, const char *branch, tr_notes *notes,
                     GError **error);
