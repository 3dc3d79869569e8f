#include "base/sink.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/number.h"

enum { DRAIN_BYTES = 64 << 10 };

tr_sink *tr_sink_new(FILE *stream)
{
    tr_sink *out = g_new(tr_sink, 1);
    *out = (tr_sink){.text = g_string_new(NULL), .stream = stream};
    return out;
}

void tr_sink_free(tr_sink *out)
{
    g_string_free(out->text, true);
    g_free(out);
}

static bool pour(tr_sink *out, FILE *stream)
{
    (void)fwrite(out->text->str, 1, out->text->len, stream); /* ferror remembers a failure */
    g_string_truncate(out->text, 0);
    return fflush(stream) == 0 && !ferror(stream);
}

void tr_sink_drain(tr_sink *out)
{
    if (out->stream && out->text->len >= DRAIN_BYTES)
        pour(out, out->stream);
}

static bool cannot_write(GError **error, const char *path)
{
    return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", path, g_strerror(errno));
}

bool tr_sink_commit(tr_sink *out, const char *path, GError **error)
{
    if (out->stream)
        return pour(out, out->stream) || cannot_write(error, "the output");

    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) { /* a device must not be replaced */
        FILE *stream = fopen(path, "we");
        bool written = stream && pour(out, stream);
        return (stream && fclose(stream) == 0 && written) || cannot_write(error, path);
    }
    g_autofree char *target = realpath(path, NULL); /* nor must a link */
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents_full(target ? target : path, out->text->str, (gssize)out->text->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                 0666, &cause))
        return true;
    const char *reason = strrchr(cause->message, ':'); /* GLib names its temporary file before it */
    return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s%s", path, reason ? reason : "");
}

void tr_json_append_string(GString *out, const char *text)
{
    if (!text) {
        g_string_append(out, "null");
        return;
    }
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *p = mended ? mended : text; *p; p++) {
        if (*p == '"' || *p == '\\')
            g_string_append_c(out, '\\');
        if ((unsigned char)*p < ' ')
            g_string_append_printf(out, "\\u%04x", (unsigned)*p);
        else
            g_string_append_c(out, *p);
    }
    g_string_append_c(out, '"');
}

void tr_json_append_number(GString *out, double value)
{
    g_string_append(out, isfinite(value) ? tr_number_exact(value).text : "null");
}
