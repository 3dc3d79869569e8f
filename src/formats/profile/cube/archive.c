#include "formats/profile/cube/archive.h"

#include <inttypes.h>

#include "base/bytes.h"

enum { BLOCK = 512, NAME_BYTES = 100, SIZE_AT = 124, SIZE_BYTES = 12, TYPE_AT = 156 };
enum { LONGEST_EXTENSION = 1 << 20, MAX_MEMBERS = 100 * 1000 };

/* Octal digits, or from 8 GiB on a marked binary number. */
static bool size_in(const char *header, uint64_t *size)
{
    tr_str field = tr_str_trim((tr_str){header + SIZE_AT, strnlen(header + SIZE_AT, SIZE_BYTES)});
    *size = 0;
    if ((unsigned char)header[SIZE_AT] == 0x80) {
        *size = tr_unsigned_at(header + SIZE_AT + SIZE_BYTES - 8, 8, true);
        return true;
    }
    for (size_t i = 0; i < field.size; i++) {
        if (field.at[i] < '0' || field.at[i] > '7')
            return false;
        *size = 8 * *size + (uint64_t)(field.at[i] - '0');
    }
    return field.size > 0;
}

static bool is_regular(const char *header)
{
    return header[TYPE_AT] == '0' || header[TYPE_AT] == '\0';
}

static char *name_in(const char *header)
{
    g_autofree char *path = g_strndup(header, NAME_BYTES);
    return g_path_get_basename(path);
}

char *tr_tar_first_name(tr_str head)
{
    uint64_t size = 0;
    for (uint64_t at = 0;
         tr_fits(at, 1, BLOCK, head.size) && size_in(head.at + at, &size) && size < UINT64_MAX / 2;
         at += BLOCK + (size + BLOCK - 1) / BLOCK * BLOCK)
        if (is_regular(head.at + at))
            return name_in(head.at + at);
    return NULL;
}

/* A pax header holds lines like "19 size=8589934592" for the member after it. */
static bool read_pax_size(const tr_blob *blob, tr_tar_member pax, uint64_t *size, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!tr_blob_load(blob, pax.offset, MIN(pax.size, LONGEST_EXTENSION), 1, text, error))
        return false;
    const char *found = strstr(text->str, " size=");
    *size = found ? g_ascii_strtoull(found + strlen(" size="), NULL, 10) : 0;
    return true;
}

static bool walk(const tr_blob *blob, GHashTable *members, GError **error)
{
    char header[BLOCK];
    for (uint64_t at = 0, pax_size = 0; at < blob->size;) {
        tr_tar_member member = {.offset = at + BLOCK};
        if (!tr_blob_read(blob, at, header, BLOCK, error))
            return false;
        if (header[0] == '\0')
            break;
        if (!size_in(header, &member.size))
            return tr_fail(error, TR_ERROR_INPUT, "the tar header at byte %" PRIu64 " is corrupt",
                           at);
        g_autofree char *name = name_in(header);
        member.size = pax_size ? pax_size : member.size;
        pax_size = 0;
        if (!tr_fits(member.offset, 1, member.size, blob->size))
            return tr_fail(error, TR_ERROR_INPUT,
                           "the archive is cut off in '%s', which starts at byte %" PRIu64, name,
                           at);
        if (header[TYPE_AT] == 'x' && !read_pax_size(blob, member, &pax_size, error))
            return false;
        if (is_regular(header))
            g_hash_table_insert(members, g_steal_pointer(&name), g_memdup2(&member, sizeof member));
        if (g_hash_table_size(members) > MAX_MEMBERS)
            return tr_fail(error, TR_ERROR_INPUT, "more members than the limit of %d", MAX_MEMBERS);
        at = member.offset + (member.size + BLOCK - 1) / BLOCK * BLOCK;
        /* Without the blocks of zeros that end an archive, whole members may have been lost. */
        if (at >= blob->size && strcmp(header, "anchor.xml") != 0)
            return tr_fail(error, TR_ERROR_INPUT, "the archive is cut off at byte %" PRIu64,
                           blob->size);
    }
    return true;
}

GHashTable *tr_tar_members(const tr_blob *blob, GError **error)
{
    g_autoptr(GHashTable) members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return walk(blob, members, error) ? g_steal_pointer(&members) : NULL;
}
