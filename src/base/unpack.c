#include "base/unpack.h"

const char *const TR_COMPRESSED_ENDINGS[] = {".gz", ".xz", ".zst", ".bz2", NULL};

const char *tr_compression_of(tr_str head)
{
    if (tr_str_skip(&head, "\xFD"
                           "7zXZ"))
        return "xz";
    if (tr_str_skip(&head, "\x28\xB5\x2F\xFD") || tr_str_skip(&head, "\x50\x2A\x4D\x18"))
        return "zstd"; /* the second is the frame that pzstd starts with */
    bool is_bzip2 = head.size >= 10 && tr_str_skip(&head, "BZh") &&
                    (memcmp(head.at + 1, "1AY&SY", 6) == 0 || head.at[1] == '\x17');
    return is_bzip2 ? "bzip2" : NULL;
}

size_t tr_path_size_unpacked(const char *path)
{
    for (const char *const *ending = TR_COMPRESSED_ENDINGS; *ending; ending++)
        if (g_str_has_suffix(path, *ending))
            return strlen(path) - strlen(*ending);
    return strlen(path);
}

#if TR_HAVE_ARCHIVE
#include <archive.h>
#include <dlfcn.h>

// clang-format off
#define ARCHIVE_FUNCTIONS(X) \
    X(read_new) X(read_open) X(read_next_header) X(read_data) X(read_free) \
    X(read_support_filter_xz) X(read_support_filter_zstd) X(read_support_filter_bzip2) \
    X(read_support_format_raw) X(read_support_format_empty)
// clang-format on

struct tr_unpacker {
#define DECLARE(name) __typeof__(archive_##name) *(name);
    ARCHIVE_FUNCTIONS(DECLARE)
    struct archive *archive;
    const char *compression;
    tr_packed_source *source;
    void *data;
    bool is_empty;
};

static la_ssize_t supply(struct archive *archive G_GNUC_UNUSED, void *data, const void **bytes)
{
    const tr_unpacker *u = data;
    tr_str packed = u->source(u->data);
    *bytes = packed.at;
    return (la_ssize_t)packed.size;
}

static bool fail_damaged(const tr_unpacker *u, GError **error)
{
    return tr_fail(error, TR_ERROR_INPUT, "the %s stream is cut off or corrupt", u->compression);
}

static bool start(tr_unpacker *u, GError **error)
{
    u->read_support_filter_xz(u->archive);
    u->read_support_filter_zstd(u->archive);
    u->read_support_filter_bzip2(u->archive);
    u->read_support_format_raw(u->archive);
    u->read_support_format_empty(u->archive);
    struct archive_entry *entry = NULL;
    int status = u->read_open(u->archive, u, NULL, supply, NULL);
    status = status == ARCHIVE_OK ? u->read_next_header(u->archive, &entry) : status;
    u->is_empty = status == ARCHIVE_EOF;
    return status == ARCHIVE_OK || u->is_empty || fail_damaged(u, error);
}

tr_unpacker *tr_unpacker_new(const char *compression, tr_packed_source *source, void *data,
                             GError **error)
{
    void *library = dlopen("libarchive.so.13", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT,
                    "reading %s needs libarchive, or unpack the file: %s", compression, dlerror());
        return NULL;
    }
    tr_unpacker *u = g_new(tr_unpacker, 1);
    *u = (tr_unpacker){.compression = compression, .source = source, .data = data};
#define LOAD(name) u->name = dlsym(library, "archive_" #name);
    ARCHIVE_FUNCTIONS(LOAD)
    u->archive = u->read_new();
    if (!start(u, error))
        g_clear_pointer(&u, tr_unpacker_free);
    return u;
}

void tr_unpacker_free(tr_unpacker *u)
{
    u->read_free(u->archive);
    g_free(u);
}

size_t tr_unpack(tr_unpacker *u, char *to, size_t size, GError **error)
{
    la_ssize_t got = u->is_empty ? 0 : u->read_data(u->archive, to, size);
    return got >= 0 || fail_damaged(u, error) ? (size_t)got : 0;
}
#else
tr_unpacker *tr_unpacker_new(const char *compression, tr_packed_source *source G_GNUC_UNUSED,
                             void *data G_GNUC_UNUSED, GError **error)
{
    g_set_error(error, TR_ERROR, TR_ERROR_INPUT,
                "this treering was built without libarchive, which reads %s; unpack the file",
                compression);
    return NULL;
}

void tr_unpacker_free(tr_unpacker *unpacker G_GNUC_UNUSED)
{
}

size_t tr_unpack(tr_unpacker *unpacker G_GNUC_UNUSED, char *to G_GNUC_UNUSED,
                 size_t size G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    g_assert_not_reached();
}
#endif
