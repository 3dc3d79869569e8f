#include "base/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

enum { DRAIN_BYTES = 64 << 10 };

tr_sink *tr_sink_new(FILE *stream)
{
    tr_sink *out = g_new(tr_sink, 1);
    *out = (tr_sink){.text = g_string_new(NULL), .stream = stream};
    return out;
}

void tr_sink_free(tr_sink *out)
{
    if (out->draft) { /* it was not committed */
        if (out->stream)
            (void)fclose(out->stream);
        (void)remove(out->draft);
    }
    g_free(out->draft);
    g_string_free(out->text, true);
    g_free(out);
}

static bool flush_to(tr_sink *out, FILE *stream)
{
    (void)fwrite(out->text->str, 1, out->text->len, stream); /* ferror remembers a failure */
    g_string_truncate(out->text, 0);
    return fflush(stream) == 0 && !ferror(stream);
}

void tr_sink_drain(tr_sink *out)
{
    if (out->stream && out->text->len >= DRAIN_BYTES)
        flush_to(out, out->stream);
}

static bool cannot_write(GError **error, const char *path)
{
    return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", path, g_strerror(errno));
}

static bool is_device(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

void tr_sink_draft(tr_sink *out, const char *path)
{
    if (is_device(path))
        return;
    g_autofree char *target = tr_resolve_links(path), *draft = g_strconcat(target, ".XXXXXX", NULL);
    struct stat old;
    bool replaces = stat(target, &old) == 0;
    int file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, replaces ? 0600 : 0666);
    if (file < 0)
        return;
    if (replaces)
        fchmod(file, old.st_mode & 0777);
    out->stream = fdopen(file, "w");
    out->draft = g_steal_pointer(&draft);
}

static bool write_to_device(tr_sink *out, const char *path)
{
    FILE *stream = fopen(path, "we");
    bool is_written = stream && flush_to(out, stream);
    return stream && fclose(stream) == 0 && is_written;
}

/* An old file is replaced only once the new one is on the disk. */
static bool finish_draft(tr_sink *out, const char *path)
{
    g_autofree char *target = tr_resolve_links(path);
    if (!flush_to(out, out->stream) ||
        (g_file_test(target, G_FILE_TEST_EXISTS) && fsync(fileno(out->stream)) != 0) ||
        fclose(g_steal_pointer(&out->stream)) != 0 || rename(out->draft, target) != 0)
        return false;
    g_clear_pointer(&out->draft, g_free);
    return true;
}

bool tr_sink_commit(tr_sink *out, const char *path, GError **error)
{
    if (out->stream && !out->draft)
        return flush_to(out, out->stream) || cannot_write(error, "the output");
    if (is_device(path))
        return write_to_device(out, path) || cannot_write(error, path);
    if (!out->draft)
        tr_sink_draft(out, path);
    return (out->stream && finish_draft(out, path)) || cannot_write(error, path);
}
