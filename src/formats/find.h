/* From the files and folders that a user names to the list of files to try. */
#pragma once

#include "base/error.h"

typedef struct {
    char *path;
    size_t size_bytes;
    int64_t changed_ns;
    size_t input; /* which of the user's paths led here */
    bool named;   /* by the user, so it has to be a profile */
    guint64 device, inode;
} tr_found;

/** An array of tr_found, sorted by path, in which no file occurs twice. Folders are searched all
 *  the way down, except for hidden entries. If `ending` is given, the names found must end in it.
 */
GArray *tr_find_files(const char *const *paths, size_t count, const char *ending, GError **error);
