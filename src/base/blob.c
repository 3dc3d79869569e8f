#include "base/blob.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/bounds.h"
#include "base/bytes.h"

static bool spool(tr_blob *blob, tr_stream *in, GError **error)
{
    g_autofree char *name = NULL;
    blob->descriptor = g_file_open_tmp("treering-XXXXXX", &name, NULL);
    bool ok = blob->descriptor >= 0 && unlink(name) == 0;
    for (tr_str chunk; ok && tr_stream_chunk(in, &chunk); blob->size += chunk.size)
        ok = write(blob->descriptor, chunk.at, chunk.size) == (ssize_t)chunk.size;
    return ok ? tr_stream_ok(in, error)
              : tr_fail_at(error, in, "there is no room to unpack it in %s; set TMPDIR",
                           g_get_tmp_dir());
}

tr_blob *tr_blob_new(tr_stream *in, GError **error)
{
    g_autoptr(tr_blob) blob = g_new0(tr_blob, 1);
    struct stat status = {0};
    const char *path = tr_stream_path(in);
    bool in_place =
        !tr_stream_is_compressed(in) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    blob->descriptor = in_place ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (blob->descriptor >= 0)
        blob->size = (uint64_t)status.st_size;
    return blob->descriptor >= 0 || spool(blob, in, error) ? g_steal_pointer(&blob) : NULL;
}

void tr_blob_free(tr_blob *blob)
{
    if (blob->descriptor >= 0)
        close(blob->descriptor);
    g_free(blob);
}

static bool holds(const tr_blob *blob, uint64_t offset, uint64_t count, size_t size, GError **error)
{
    return tr_fits(offset, count, size, blob->size) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the data at byte %" PRIu64 " runs past the end: the file is cut off or corrupt",
                   offset);
}

bool tr_blob_read(const tr_blob *blob, uint64_t offset, void *to, size_t size, GError **error)
{
    if (!holds(blob, offset, 1, size, error))
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread(blob->descriptor, (char *)to + done, size - done, (off_t)(offset + done));
        if (got <= 0)
            return tr_fail(error, TR_ERROR_INPUT, "at byte %" PRIu64 ": %s", offset + done,
                           got < 0 ? g_strerror(errno) : "the file has shrunk");
        done += (size_t)got;
    }
    return true;
}

bool tr_blob_load(const tr_blob *blob, uint64_t offset, uint64_t count, size_t size, GString *to,
                  GError **error)
{
    if (!holds(blob, offset, count, size, error))
        return false;
    if (count * size > TR_MAX_DOCUMENT_BYTES)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the block at byte %" PRIu64 " is larger than the limit of %d MiB", offset,
                       TR_MAX_DOCUMENT_BYTES >> 20);
    return tr_blob_read(blob, offset, g_string_set_size(to, count * size)->str, count * size,
                        error);
}

bool tr_gunzip(GString *bytes, GError **error)
{
    enum { STEP = 1 << 20, GZIP_WINDOW = 16 + MAX_WBITS };
    size_t most =
        CLAMP(bytes->len * TR_MAX_INFLATION, TR_INFLATION_GRACE_BYTES, TR_MAX_DOCUMENT_BYTES);
    g_autofree Bytef *packed = g_memdup2(bytes->str, bytes->len);
    z_stream z = {.next_in = packed, .avail_in = (uInt)bytes->len};
    int status = inflateInit2(&z, GZIP_WINDOW);
    while (status == Z_OK && z.total_out + STEP < most) {
        z.next_out = (Bytef *)g_string_set_size(bytes, z.total_out + STEP)->str + z.total_out;
        z.avail_out = STEP;
        status = inflate(&z, Z_NO_FLUSH);
    }
    g_string_truncate(bytes, z.total_out);
    inflateEnd(&z);
    if (status == Z_OK)
        return tr_fail(error, TR_ERROR_INPUT, "the gzip stream expands past the limit of %zu MiB",
                       most >> 20);
    return status == Z_STREAM_END || tr_fail(error, TR_ERROR_INPUT, "the gzip stream is %s",
                                             status == Z_BUF_ERROR ? "cut off" : "corrupt");
}
