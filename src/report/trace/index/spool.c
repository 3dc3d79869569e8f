#include "report/trace/index/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { TAIL_BYTES = 4 << 20 };

tr_spool *tr_spool_new(void)
{
    tr_spool *spool = g_new(tr_spool, 1);
    *spool = (tr_spool){.file = -1, .tail = g_byte_array_new()};
    return spool;
}

void tr_spool_free(tr_spool *spool)
{
    if (spool->file >= 0)
        close(spool->file);
    g_byte_array_unref(spool->tail);
    g_free(spool);
}

/* Network file systems lack O_TMPFILE. There the file has a name for a moment, while it is empty.
 */
static int open_nameless(void)
{
    int file = open(g_get_tmp_dir(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (file >= 0)
        return file;
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "treering-XXXXXX", NULL);
    file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file >= 0)
        unlink(path);
    return file;
}

/* Returns 0 or an errno. */
static int move_to_disk(tr_spool *spool)
{
    if (spool->file < 0)
        spool->file = open_nameless();
    if (spool->file < 0)
        return errno;
    for (size_t done = 0; done < spool->tail->len;) {
        ssize_t size = write(spool->file, spool->tail->data + done, spool->tail->len - done);
        if (size < 0 && errno != EINTR)
            return errno;
        done += (size_t)MAX(size, 0);
    }
    spool->on_disk += spool->tail->len;
    g_byte_array_set_size(spool->tail, 0);
    return 0;
}

uint64_t tr_spool_write(tr_spool *spool, const uint8_t *bytes, size_t size)
{
    if (!spool->failure && spool->tail->len + size > TAIL_BYTES)
        spool->failure = move_to_disk(spool);
    uint64_t offset = spool->on_disk + spool->tail->len;
    if (!spool->failure)
        g_byte_array_append(spool->tail, bytes, (guint)size);
    return offset;
}

bool tr_spool_read(tr_spool *spool, uint64_t offset, uint8_t *bytes, size_t size)
{
    if (g_atomic_int_get(&spool->failure))
        return false;
    if (offset >= spool->on_disk) {
        memcpy(bytes, spool->tail->data + (offset - spool->on_disk), size);
        return true;
    }
    ssize_t got = pread(spool->file, bytes, size, (off_t)offset);
    if (got != (ssize_t)size)
        g_atomic_int_set(&spool->failure, got < 0 ? errno : EIO);
    return got == (ssize_t)size;
}

bool tr_spool_check(tr_spool *spool, GError **error)
{
    int failure = g_atomic_int_get(&spool->failure);
    return !failure || tr_fail(error, TR_ERROR_OUTPUT,
                               "cannot keep the trace's index in %s: %s; set TMPDIR to a folder "
                               "with more room, or choose a part with --from, --to or --ranks",
                               g_get_tmp_dir(), g_strerror(failure));
}
