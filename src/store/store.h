/* Where a history is kept: files in a folder, or on a branch of a git repository.
 *
 * A file of results is named by its content and never changes, so writers cannot be in each other's
 * way, and a store is whole after any one file or commit. */
#pragma once

#include "base/error.h"

#define TR_STORE_RESULTS "results"

typedef struct {
    char *path; /* within the store */
    GBytes *content;
} tr_store_file;

/** A new array that owns the tr_store_file put into it. */
GArray *tr_store_files_new(void);

/** `text` as a new name that is safe in a path and in a link. Different texts get different names.
 */
char *tr_store_name(const char *text);

typedef struct {
    char *folder;     /* where its files are; NULL if they are only on a branch */
    char *repository; /* the git folder to work in; NULL for a plain folder */
    char *remote;     /* a name or a URL; NULL if there is none to ask */
    char *branch;
    bool pushes;
    bool is_private; /* the repository is ours, in the cache, and has no branches */
    char *title;     /* for messages, with no password */
    char *cache;     /* a folder of its own, outside any repository */
    int lock;
} tr_store;

/** True for a URL, a bare repository, and a folder that has results. */
bool tr_is_store(const char *location);

/** `location` is a folder, a bare repository or a URL. With `branch`, a folder stands for its
 *  repository. The two others are always pushed to; a folder, with `push`, to its "origin". */
tr_store *tr_store_open(const char *location, const char *branch, bool push, GError **error);
void tr_store_close(tr_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_store, tr_store_close)

/** Writes files, and counts in `*written` the results that were not there. Results are known by
 * their name alone, and stay as they are; other files are replaced. `message` is for the commit. */
bool tr_store_put(tr_store *store, const GArray *files, const char *message, size_t *written,
                  tr_notes *notes, GError **error);

/** A new array of tr_found (formats/find.h): its files of results, in the cache if they are on a
 * branch. */
GArray *tr_store_list(tr_store *store, GError **error);
