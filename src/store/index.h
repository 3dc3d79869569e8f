/* Reading a store. What each of its files holds is remembered in SQLite, in the cache; that index
 * may be deleted at any time, and whatever goes wrong with it, the files are read instead. */
#pragma once

#include "data/history/ledger.h"
#include "store/store.h"

bool tr_store_read(tr_store *store, tr_ledger *ledger, tr_notes *notes, GError **error);
