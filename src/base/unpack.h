/* Unpacking xz, zstd and bzip2. libarchive and all that it needs would slow every start, so it is
 * loaded when such a file is met. */
#pragma once

#include "base/error.h"
#include "base/str.h"

/** "xz", "zstd" or "bzip2" if a file starts as one of those does; otherwise NULL. */
const char *tr_compression_of(tr_str head);

/** The length of `path` without an ending such as ".gz" or ".xz". */
size_t tr_path_size_unpacked(const char *path);

/** Those endings; the last is NULL. */
extern const char *const TR_COMPRESSED_ENDINGS[];

/** Gives the next packed bytes, which last until the next call; none at the end. */
typedef tr_str tr_packed_source(void *data);

typedef struct tr_unpacker tr_unpacker;

/** Errors do not name the file. */
tr_unpacker *tr_unpacker_new(const char *compression, tr_packed_source *source, void *data,
                             GError **error);
void tr_unpacker_free(tr_unpacker *unpacker);

/** Returns how many bytes it gave: fewer than `size` only at the end, or with an error. */
size_t tr_unpack(tr_unpacker *unpacker, char *to, size_t size, GError **error);
