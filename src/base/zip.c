#include "base/zip.h"

#include <zip.h>

#include "base/bounds.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_source_t, zip_source_free)

static zip_t *open_source(zip_source_t *source, int flags)
{
    zip_t *zip = source ? zip_open_from_source(source, flags, NULL) : NULL;
    if (zip)
        zip_source_keep(source);
    return zip;
}

static bool extract(zip_t *zip, const char *name, size_t packed_bytes, GString *out, GError **error)
{
    zip_stat_t status;
    if (!zip)
        return tr_fail(error, TR_ERROR_INPUT, "the zip archive is cut off or corrupt");
    if (zip_stat(zip, name, 0, &status) != 0)
        return tr_fail(error, TR_ERROR_FOREIGN, "the zip archive has no %s", name);
    if (status.size > TR_MAX_DOCUMENT_BYTES ||
        (status.size > TR_INFLATION_GRACE_BYTES && status.size / TR_MAX_INFLATION > packed_bytes))
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s expands past the limit of %d times its size, or of %d MiB", name,
                       TR_MAX_INFLATION, TR_MAX_DOCUMENT_BYTES >> 20);
    g_autoptr(zip_file_t) file = zip_fopen(zip, name, 0);
    g_string_set_size(out, status.size);
    char extra = 0; /* only reading to the end checks the sum */
    if (!file || zip_fread(file, out->str, status.size) != (zip_int64_t)status.size ||
        zip_fread(file, &extra, 1) != 0)
        return tr_fail(error, TR_ERROR_INPUT, "%s is corrupt", name);
    return true;
}

GString *tr_zip_extract(tr_str archive, const char *name, GError **error)
{
    g_autoptr(zip_source_t) source =
        zip_source_buffer_create(archive.at, archive.size, false, NULL);
    g_autoptr(zip_t) zip = open_source(source, ZIP_RDONLY);
    g_autoptr(GString) content = g_string_new(NULL);
    return extract(zip, name, archive.size, content, error) ? g_steal_pointer(&content) : NULL;
}

bool tr_zip_pack(GString *out, const char *name, tr_str content, GError **error)
{
    g_autoptr(zip_source_t) buffer = zip_source_buffer_create(NULL, 0, false, NULL);
    g_autoptr(zip_t) zip = open_source(buffer, ZIP_TRUNCATE);
    g_autoptr(zip_source_t) member =
        zip_source_buffer_create(content.at, content.size, false, NULL);
    bool ok = zip && member && zip_file_add(zip, name, member, 0) >= 0;
    if (ok)
        zip_source_keep(member); /* the archive has taken a reference, and closing frees it */
    ok = ok && zip_set_file_compression(zip, 0, ZIP_CM_DEFLATE, 6) == 0 && zip_close(zip) == 0 &&
         g_steal_pointer(&zip) && zip_source_open(buffer) == 0;
    char chunk[1 << 14];
    for (zip_int64_t got = 0; ok && (got = zip_source_read(buffer, chunk, sizeof chunk)) != 0;)
        ok = got > 0 && g_string_append_len(out, chunk, (gssize)got);
    return ok || tr_fail(error, TR_ERROR_OUTPUT, "could not make the zip archive");
}
