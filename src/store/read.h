/* Results from wherever they are. */
#pragma once

#include "data/history/ledger.h"

/** Adds the results of a store, as tr_store_open locates it, or of a file, a folder or a pattern,
 * as tr_import reads them. `branch` is the store's, or NULL. */
bool tr_read_results(tr_ledger *ledger, const char *input, const char *branch, tr_notes *notes,
                     GError **error);

/** A new ledger with the results of all `inputs` (strings), and with what git knows of their
 * commits. */
tr_ledger *tr_read_ledger(const GPtrArray *inputs, const char *branch, tr_profile_loader loader,
                          tr_notes *notes, GError **error);
