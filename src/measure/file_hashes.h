/* The hashes of the files that runs depend on. A file is read again only if it has been written. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct tr_file_hashes tr_file_hashes;

tr_file_hashes *tr_file_hashes_new(void);
void tr_file_hashes_free(tr_file_hashes *hashes);

/** The hash of a file's content, borrowed until the next call for that path. A large file's size
 * and time stand for its content. NULL if it cannot be read, or if it is an output of the runs. */
const char *tr_file_hash(tr_file_hashes *hashes, const char *path);

/** What that has last returned. */
const char *tr_file_last_hash(tr_file_hashes *hashes, const char *path);

/** Whether the file has been written or removed since its hash was last asked for. */
bool tr_file_was_written(tr_file_hashes *hashes, const char *path);

void tr_file_mark_as_output(tr_file_hashes *hashes, const char *path);

/** A run of this case has left the file as it was. */
void tr_file_mark_as_kept(tr_file_hashes *hashes, const char *path, const char *case_name);

/** Whether one has; with NULL, one of any case. */
bool tr_file_was_kept(tr_file_hashes *hashes, const char *path, const char *case_name);

/** The first call for a path fixes the hash that all runs have to have. Returns whether it fits. */
bool tr_file_expect(tr_file_hashes *hashes, const char *path, const char *hash);
void tr_file_expect_nothing(tr_file_hashes *hashes, const char *path);

/** A new text that changes whenever the file is written; NULL if there is no regular file. */
char *tr_file_stamp(const char *path);

/** A new text: the SHA-256 of a file of any size, or NULL. */
char *tr_file_sha256(const char *path);
