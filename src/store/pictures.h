/* A store as the host of the pictures that comments show. */
#pragma once

#include "store/store.h"

/** Adds a picture under a name that follows from its content, since GitHub caches by name. Returns
 * its URL as a new text: below `base_url`, or if that is NULL, where GitHub serves the remote's
 * files. */
char *tr_store_picture(tr_store *store, GBytes *picture, const char *extension,
                       const char *base_url, tr_notes *notes, GError **error);
