/* Putting results into a store. */
#pragma once

#include "store/pack.h"
#include "store/store.h"

typedef struct {
    size_t runs, files, new_files;
} tr_added;

/** Reads all `inputs` (strings), as import/import.h does, before it writes anything. */
bool tr_store_add(tr_store *store, const GPtrArray *inputs, tr_profile_loader loader,
                  const tr_labels *labels, tr_added *added, tr_notes *notes, GError **error);
