/* Reading files of results into a ledger: our records, profiles, and what other tools write. */
#pragma once

#include "data/history/ledger.h"

/** A run record that was imported, and is to be stored as it is. */
typedef struct {
    size_t entry;
    char *path;
} tr_original;

/** Adds a file, a folder or a pattern. `originals`, unless it is NULL, gets a tr_original for each
 *  record. */
bool tr_import(tr_ledger *ledger, const char *path, GArray *originals, tr_notes *notes,
               GError **error);

/** Adds a file that has to be one of a store's own. */
bool tr_import_stored(tr_ledger *ledger, const char *path, GError **error);
