/* HPCToolkit's trace.db: samples of the call path, each of which lasts until the next. meta.db
 * names the paths, and profile.db the threads. The numbers added to offsets are the places of
 * fields. */
#include <inttypes.h>

#include "base/blob.h"
#include "base/bytes.h"
#include "formats/profile/hpctoolkit/meta_db.h"
#include "formats/trace/format.h"

enum { SAMPLE_BYTES = 12, SAMPLES_AT_ONCE = 8192, LINE_BYTES = 24, ID_BYTES = 16 };

typedef struct {
    tr_location where; /* the thread is -1 for a GPU stream or the like */
    uint64_t start, end;
} line;

typedef struct {
    char *path;
    tr_blob *blob;
    tr_run *run; /* for its tree of frames */
    tr_hpc_meta *meta;
    uint32_t *regions; /* of the frames */
    uint32_t unknown;
    uint64_t origin;
    GArray *lines;
} database;

static uint64_t field(const char *structure, size_t offset, size_t size)
{
    return tr_unsigned_at(structure + offset, size, false);
}

/* A root, such as "main thread", is no function, and stands only for samples that have none. */
static void play_sample(const database *db, tr_player *player, tr_ticks time, uint32_t context,
                        GArray *stack)
{
    const tr_tree *tree = db->run->tree;
    tr_node frame =
        GPOINTER_TO_UINT(g_hash_table_lookup(db->meta->frames, GUINT_TO_POINTER(context))) - 1;
    bool is_known = context != 0 && frame != TR_NO_NODE;
    size_t depth = is_known ? MAX(tree->depth[frame], 1) : context != 0;
    uint32_t *regions = (uint32_t *)(void *)g_array_set_size(stack, (guint)depth + 1)->data;
    regions[0] = db->unknown;
    for (size_t level = depth; is_known && level-- > 0; frame = tree->parent[frame])
        regions[level] = db->regions[frame];
    tr_play_stack(player, time, regions, depth, depth);
}

static bool play(void *reader, const tr_track_info *track, tr_player *player, GError **error)
{
    const database *db = reader;
    const line *own = &g_array_index(db->lines, line, track->key);
    g_autoptr(GString) samples = g_string_new(NULL);
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(uint32_t));
    uint64_t end = MIN(own->end, db->blob->size);
    for (uint64_t at = own->start; at < end && end - at >= SAMPLE_BYTES; at += samples->len) {
        if (!tr_blob_load(db->blob, at, MIN((end - at) / SAMPLE_BYTES, SAMPLES_AT_ONCE),
                          SAMPLE_BYTES, samples, error)) {
            g_prefix_error(error, "%s: ", db->path);
            return false;
        }
        for (const char *s = samples->str; s < samples->str + samples->len; s += SAMPLE_BYTES) {
            bool is_last =
                end - at - (uint64_t)(s - samples->str) < 2 * SAMPLE_BYTES; /* it has no duration */
            play_sample(db, player, (tr_ticks)(field(s, 0, 8) - db->origin),
                        is_last ? 0 : (uint32_t)field(s, 8, 4), stack);
        }
    }
    tr_player_counts(player)->cut_tracks += end < own->end;
    return true;
}

static void close_database(void *reader)
{
    database *db = reader;
    g_clear_pointer(&db->blob, tr_blob_free);
    g_clear_pointer(&db->meta, tr_hpc_meta_free);
    tr_run_free(db->run);
    g_array_unref(db->lines);
    g_free(db->regions);
    g_free(db->path);
    g_free(db);
}

static tr_blob *open_blob(const char *path, GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    return in ? tr_blob_new(in, error) : NULL;
}

/* Both files start with a section that has an array of structures: its place, count and stride. */
static bool load_array(const tr_blob *blob, size_t least_stride, char section[24], GString *items,
                       GError **error)
{
    char header[TR_HPC_HEADER_BYTES + 16];
    if (!tr_blob_read(blob, 0, header, sizeof header, error) ||
        !tr_blob_read(blob, field(header, TR_HPC_HEADER_BYTES + 8, 8), section, 13, error))
        return false;
    if (header[14] != 4)
        return tr_fail(error, TR_ERROR_INPUT, "version %d of the database is not supported, only 4",
                       header[14]);
    return (field(section, 12, 1) >= least_stride ||
            tr_fail(error, TR_ERROR_INPUT, "the header is corrupt")) &&
           tr_blob_load(blob, field(section, 0, 8), field(section, 8, 4), field(section, 12, 1),
                        items, error);
}

static bool read_lines(tr_trace *trace, GArray *profiles, GError **error)
{
    database *db = trace->reader;
    char section[24], footer[TR_HPC_FOOTER_BYTES];
    g_autoptr(GString) items = g_string_new(NULL);
    if (!load_array(db->blob, LINE_BYTES, section, items, error) ||
        !tr_blob_read(db->blob, db->blob->size - sizeof footer, footer, sizeof footer, error))
        return false;
    bool is_cut = memcmp(footer, "trace.db", sizeof footer) != 0;
    if (is_cut && !trace->accepts_cuts)
        return tr_fail(error, TR_ERROR_INPUT, "the file is cut off" TR_CUT_ADVICE);
    uint64_t bytes_left = db->blob->size; /* so that lines cannot share their samples */
    for (const char *at = items->str; at < items->str + items->len; at += field(section, 12, 1)) {
        line added = {.start = field(at, 8, 8), .end = field(at, 16, 8)};
        uint64_t bytes = MIN(added.end, db->blob->size) - MIN(added.start, db->blob->size);
        if (added.start > added.end || bytes > bytes_left ||
            (added.end > db->blob->size && !is_cut))
            return tr_fail(error, TR_ERROR_INPUT, "the samples at byte %" PRIu64 " are misplaced",
                           added.start);
        bytes_left -= bytes;
        char first[8];
        if (db->origin == 0 && bytes >= SAMPLE_BYTES &&
            tr_blob_read(db->blob, added.start, first, sizeof first, NULL))
            db->origin = field(first, 0, 8);
        g_array_append_val(db->lines, added);
        g_array_append_vals(profiles, &(uint32_t){(uint32_t)field(at, 0, 4)}, 1);
    }
    return true;
}

static bool locate_lines(database *db, const tr_blob *blob, const GArray *profiles, GError **error)
{
    char section[24], count[2];
    g_autoptr(GString) items = g_string_new(NULL), ids = g_string_new(NULL);
    if (!load_array(blob, 40, section, items, error))
        return false;
    for (size_t i = 0; i < db->lines->len; i++) {
        uint32_t profile = g_array_index(profiles, uint32_t, i);
        if (profile >= field(section, 8, 4))
            return tr_fail(error, TR_ERROR_INPUT, "there is no profile %u, which trace.db names",
                           profile);
        uint64_t tuple = field(items->str + profile * field(section, 12, 1), 32, 8);
        if (!tr_blob_read(blob, tuple, count, sizeof count, error) ||
            !tr_blob_load(blob, tuple + 8, MIN(field(count, 0, 2), UINT8_MAX), ID_BYTES, ids,
                          error))
            return false;
        tr_location *where = &g_array_index(db->lines, line, i).where;
        where->thread = -1;
        for (const char *id = ids->str; id < ids->str + ids->len; id += ID_BYTES) {
            if ((int)field(id, 0, 1) == db->meta->rank_kind)
                where->rank = (int64_t)field(id, 4, 4);
            if ((int)field(id, 0, 1) == db->meta->thread_kind)
                where->thread = (int64_t)field(id, 4, 4);
        }
    }
    return true;
}

static bool read_frames(tr_trace *trace, const char *folder, GError **error)
{
    database *db = trace->reader;
    g_autofree char *path = tr_path_in(folder, "meta.db");
    tr_source source = {.path = folder, .opts = &(tr_read_opts){0}};
    if (tr_source_open(&source, path, error))
        db->meta = tr_hpc_read_meta(db->run, &source, true, error);
    tr_source_close(&source);
    const tr_tree *tree = db->run->tree;
    db->regions = g_new(uint32_t, tree->count);
    for (size_t frame = 0; frame < tree->count; frame++)
        db->regions[frame] = tr_trace_add_region(trace, tree->name[frame], TR_REGION_WORK);
    db->unknown = tr_trace_add_region(trace, "<unknown context>", TR_REGION_WORK);
    return db->meta;
}

static int by_thread(const void *left, const void *right)
{
    tr_location a = ((const line *)left)->where, b = ((const line *)right)->where;
    uint64_t x = a.thread, y = b.thread; /* devices last */
    return a.rank != b.rank ? (a.rank > b.rank) - (a.rank < b.rank) : (x > y) - (x < y);
}

static bool blame(const char *path, GError **error)
{
    g_prefix_error(error, "%s: ", path);
    return false;
}

static bool open_database(tr_trace *trace, const GPtrArray *files, GError **error)
{
    database *db = trace->reader = g_new(database, 1);
    *db = (database){.path = g_strdup(files->pdata[0]),
                     .run = tr_run_new(trace->path, trace->format),
                     .lines = g_array_new(false, false, sizeof(line))};
    trace->play = play;
    trace->close = close_database;

    g_autofree char *folder = g_path_get_dirname(db->path),
                    *path = tr_path_in(folder, "profile.db");
    g_autoptr(GArray) profiles = g_array_new(false, false, sizeof(uint32_t));
    db->blob = open_blob(db->path, error);
    if (!db->blob || !(read_lines(trace, profiles, error) || blame(db->path, error)) ||
        !read_frames(trace, folder, error))
        return false;
    g_autoptr(tr_blob) threads = open_blob(path, error);
    if (!threads || !(locate_lines(db, threads, profiles, error) || blame(path, error)))
        return false;
    g_array_sort(db->lines, by_thread);
    for (size_t i = 0; i < db->lines->len; i++) {
        tr_location where = g_array_index(db->lines, line, i).where;
        tr_trace_add_track(trace, where.rank,
                           (tr_track_info){.is_device = where.thread < 0, .key = i});
    }
    tr_note(trace->notes, "these are samples, so a call is an unbroken run of them");
    return true;
}

static bool sniff_database(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_skip(&head, "HPCTOOLKITtrce");
}

const tr_reader tr_reader_hpctoolkit_trace = {
    .name = "hpctoolkit-trace", .sniff = sniff_database, .open_trace = open_database};
