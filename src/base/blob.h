/* A file that is read at any offset and never held in memory. One that is compressed, or a pipe, is
 * first copied to a nameless temporary file. */
#pragma once

#include "base/stream.h"

typedef struct {
    int descriptor;
    uint64_t size;
} tr_blob;

/** Takes the bytes of a stream from which nothing has been consumed. */
tr_blob *tr_blob_new(tr_stream *in, GError **error);
void tr_blob_free(tr_blob *blob);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_blob, tr_blob_free)

/** Fails, without naming the file, if it ends too soon. */
bool tr_blob_read(const tr_blob *blob, uint64_t offset, void *to, size_t size, GError **error);

/** The same for `count` items of `size` bytes, into a buffer that grows once they are known to be
 *  there. */
bool tr_blob_load(const tr_blob *blob, uint64_t offset, uint64_t count, size_t size, GString *to,
                  GError **error);

/** Replaces gzipped `bytes` by what they hold, within the limits on documents and inflation. */
bool tr_gunzip(GString *bytes, GError **error);
