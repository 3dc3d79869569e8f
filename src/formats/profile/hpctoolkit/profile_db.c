/* HPCToolkit 4: meta.db, and profile.db with each thread's sparse values. cct.db only repeats them.
 * As in meta_db.c, the numbers added to offsets are the places of fields. */
#include <inttypes.h>

#include "base/blob.h"
#include "base/bytes.h"
#include "formats/profile/hpctoolkit/meta_db.h"
#include "formats/reader.h"

enum { PROFILE_BYTES = 40, VALUE_BYTES = 10, INDEX_BYTES = 12, ID_BYTES = 16 };

typedef struct {
    tr_run *run;
    const tr_hpc_meta *meta;
    const tr_blob *blob;
    GString *values, *index;
    uint64_t bytes_left; /* so that profiles cannot share their values */
    int64_t last_stream;
} parser;

static uint64_t field(const char *structure, size_t offset, size_t size)
{
    return tr_unsigned_at(structure + offset, size, false);
}

/* A profile without a thread's number, or with one that is taken, is a GPU stream or the like.
 * Those count from 500, as they did in older databases. */
static bool locate(parser *p, uint64_t tuple, uint32_t *location, GError **error)
{
    char count[2];
    if (!tr_blob_read(p->blob, tuple, count, sizeof count, error) ||
        !tr_blob_load(p->blob, tuple + 8, MIN(field(count, 0, 2), UINT8_MAX), ID_BYTES, p->index,
                      error))
        return false;
    tr_location where = {.thread = -1};
    for (const char *id = p->index->str; id < p->index->str + p->index->len; id += ID_BYTES) {
        if ((int)field(id, 0, 1) == p->meta->rank_kind)
            where.rank = (int64_t)field(id, 4, 4);
        if ((int)field(id, 0, 1) == p->meta->thread_kind)
            where.thread = (int64_t)field(id, 4, 4);
    }
    uint32_t known = p->run->locations->len;
    where.is_device = where.thread < 0;
    while (where.thread < 0 || (*location = tr_run_location(p->run, where)) < known)
        where.thread = ++p->last_stream;
    return true;
}

static bool read_profile(parser *p, const char *profile, const GPtrArray *columns,
                         uint32_t location, GError **error)
{
    uint64_t values = field(profile, 0, 8), contexts = field(profile, 16, 4);
    if (!tr_blob_load(p->blob, field(profile, 8, 8), values, VALUE_BYTES, p->values, error) ||
        !tr_blob_load(p->blob, field(profile, 24, 8), contexts, INDEX_BYTES, p->index, error))
        return false;
    if (p->values->len + p->index->len > p->bytes_left)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the values at byte %" PRIu64 " overlap those of another profile",
                       field(profile, 8, 8));
    p->bytes_left -= p->values->len + p->index->len;
    for (size_t c = 0; c < contexts; c++) {
        const char *entry = p->index->str + c * INDEX_BYTES;
        uint64_t first = field(entry, 4, 8),
                 end = c + 1 < contexts ? field(entry, INDEX_BYTES + 4, 8) : values;
        if (first > end || end > values)
            return tr_fail(error, TR_ERROR_INPUT, "the index at byte %" PRIu64 " is out of order",
                           field(profile, 24, 8));
        /* The cost of a context that is no region is already in those above it. */
        tr_node row = GPOINTER_TO_UINT(g_hash_table_lookup(p->meta->rows,
                                                           GSIZE_TO_POINTER(field(entry, 0, 4)))) -
                      1;
        for (size_t v = first; row != TR_NO_NODE && v < end; v++) {
            const char *value = p->values->str + v * VALUE_BYTES;
            tr_column *column =
                field(value, 0, 2) < columns->len ? columns->pdata[field(value, 0, 2)] : NULL;
            if (column)
                tr_column_add(column, row, location, tr_double_at(value + 2, false));
        }
    }
    return true;
}

static bool read_summary(parser *p, const char *profile, GError **error)
{
    p->run->reduced = p->run->sums_threads = true;
    tr_note(p->run->notes,
            "there is only the summary profile, so the values are sums over all threads");
    for (size_t i = 0; i < p->run->columns->len; i++)
        ((tr_column *)p->run->columns->pdata[i])->metric.over_ranks = true;
    return read_profile(p, profile, p->meta->by_statistic_id, TR_WHOLE_RUN, error);
}

static bool read_profiles(parser *p, GError **error)
{
    char header[TR_HPC_HEADER_BYTES + 16], footer[TR_HPC_FOOTER_BYTES], section[13];
    if (!tr_blob_read(p->blob, 0, header, sizeof header, error) ||
        !tr_blob_read(p->blob, p->blob->size - sizeof footer, footer, sizeof footer, error) ||
        !tr_hpc_check_frame(header, footer, "prof", error) ||
        !tr_blob_read(p->blob, field(header, TR_HPC_HEADER_BYTES + 8, 8), section, sizeof section,
                      error))
        return false;
    size_t count = field(section, 8, 4), stride = field(section, 12, 1);
    g_autoptr(GString) profiles = g_string_new(NULL);
    if (count == 0 || stride < PROFILE_BYTES)
        return tr_fail(error, TR_ERROR_INPUT, "the list of profiles is empty or corrupt");
    if (!tr_blob_load(p->blob, field(section, 0, 8), count, stride, profiles, error))
        return false;
    for (size_t i = 1; i < count; i++) { /* the first is the summary of the others */
        const char *profile = profiles->str + i * stride;
        uint32_t location = 0;
        if (stride >= PROFILE_BYTES + 4 && field(profile, PROFILE_BYTES, 4) & 1) /* so is this */
            continue;
        if (!locate(p, field(profile, 32, 8), &location, error) ||
            !read_profile(p, profile, p->meta->by_value_id, location, error))
            return false;
    }
    return p->run->locations->len > 0 || read_summary(p, profiles->str, error);
}

/* The three names are common ones, so a folder is ours only if one of them starts as ours do. */
static bool is_database(tr_source *source)
{
    for (size_t i = 0; i < source->files->len; i++) {
        if (!tr_source_open(source, source->files->pdata[i], NULL))
            return true;
        tr_str head = tr_stream_head(source->in);
        if (memcmp(head.at, "HPCTOOLKIT", MIN(head.size, strlen("HPCTOOLKIT"))) == 0)
            return true;
    }
    return false;
}

static bool read_database(tr_source *source, GError **error)
{
    if (!is_database(source))
        return tr_fail(error, TR_ERROR_FOREIGN, "%s: not a part of an HPCToolkit database",
                       (char *)source->files->pdata[0]);
    tr_run *run = tr_source_add_run(source, NULL);
    g_autofree char *described = tr_path_in(source->path, "meta.db"),
                    *measured = tr_path_in(source->path, "profile.db");
    g_autoptr(tr_hpc_meta) meta = tr_source_open(source, described, error)
                                      ? tr_hpc_read_meta(run, source, false, error)
                                      : NULL;
    g_autoptr(tr_blob) blob =
        meta && tr_source_open(source, measured, error) ? tr_blob_new(source->in, error) : NULL;
    if (!blob)
        return false;
    g_autoptr(GString) values = g_string_new(NULL), index = g_string_new(NULL);
    parser p = {.run = run,
                .meta = meta,
                .blob = blob,
                .values = values,
                .index = index,
                .bytes_left = blob->size,
                .last_stream = TR_FIRST_STREAM - 1};
    return read_profiles(&p, error) || tr_stream_blame(source->in, error);
}

static char *database_of(const char *path)
{
    return tr_path_is_named(path, "meta.db") || tr_path_is_named(path, "profile.db") ||
                   tr_path_is_named(path, "cct.db")
               ? g_path_get_dirname(path)
               : NULL;
}

const tr_reader tr_reader_hpctoolkit_v4 = {
    .name = "hpctoolkit-v4", .whole = database_of, .read = read_database};
