/* What `nsys export --type sqlite` writes. Tables and columns come and go between versions, so each
 * query is made for the schema at hand. A process is a rank; its threads and GPU streams are
 * tracks. */
#include "formats/trace/format.h"

#if TR_HAVE_SQLITE
#include <inttypes.h>
#include <sqlite3.h>

#include "base/bounds.h"
#include "base/context.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/trace/launches.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* A global id ends in 24 bits for the process and 24 for the thread. */
enum { ID_BITS = 24, ID_MASK = (1 << ID_BITS) - 1 };

typedef enum { ON_THREAD, ON_STREAM, UNNESTED } placement;

typedef struct {
    int64_t rank; /* -1 unless the file says */
    char *path;
    GPtrArray *tracks;
} process;

typedef struct {
    tr_trace *trace;
    GPtrArray *tracks;
    GArray *processes; /* of all files */
    bool is_only_file;

    const char *path;
    sqlite3 *db;
    guint first_track, first_process;
    tr_index track_index, process_index;
    tr_launch_log launches;
    GHashTable *read; /* the names of the tables of events that have been read */
} parser;

/* NULL if the table, or a column, is not there. */
G_GNUC_PRINTF(2, 3) static sqlite3_stmt *ask(const parser *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sqlite3_stmt *rows = NULL;
    sqlite3_prepare_v2(p->db, sql, -1, &rows, NULL);
    return rows;
}

static const char *column_or(const parser *p, const char *table, const char *column,
                             const char *otherwise)
{
    g_autoptr(sqlite3_stmt) rows = ask(p, "SELECT e.%s FROM %s AS e", column, table);
    return rows ? column : otherwise;
}

static const char *text_at(sqlite3_stmt *rows, int column, const char *otherwise)
{
    const char *text = (const char *)sqlite3_column_text(rows, column);
    return text && *text ? text : otherwise;
}

static process *process_of(parser *p, uint64_t global_id)
{
    guint place = p->first_process + tr_index_add(&p->process_index, global_id >> ID_BITS);
    if (place == p->processes->len)
        g_array_append_vals(p->processes, &(process){-1, (char *)p->path, g_ptr_array_new()}, 1);
    return &g_array_index(p->processes, process, place);
}

static uint64_t key_of(placement where, uint64_t id, uint64_t device, uint64_t stream)
{
    return where == ON_THREAD ? id
           : where == UNNESTED
               ? tr_scramble(id >> ID_BITS)
               : tr_scramble(tr_scramble(id >> ID_BITS) + (device << 32) + stream + 1);
}

static tr_held_track *track_of(parser *p, placement where, uint64_t id, int device, int stream)
{
    guint place = p->first_track + tr_index_add(&p->track_index, key_of(where, id, device, stream));
    if (place < p->tracks->len)
        return p->tracks->pdata[place];
    tr_held_track *track = tr_held_track_add(p->tracks);
    int64_t thread = (int64_t)(id & ID_MASK);
    track->is_device = where == ON_STREAM;
    track->device = (uint32_t)device;
    track->name = where == ON_STREAM  ? g_strdup_printf("GPU %d stream %d", device, stream)
                  : where == UNNESTED ? g_strdup("ranges")
                                      : g_strdup_printf("thread %" PRId64, thread);
    track->order = where == ON_STREAM  ? (int64_t)tr_pair_key(device, stream)
                   : where == UNNESTED ? INT64_MAX
                   : thread == (int64_t)(id >> ID_BITS & ID_MASK) ? -1
                                                                  : thread;
    g_ptr_array_add(process_of(p, id)->tracks, track);
    return track;
}

/* The columns of a query for slices. It may stop after GLOBAL_ID or after CORRELATION. */
enum { START, END, NAME, GLOBAL_ID, CORRELATION, DEVICE, STREAM };

/* Each process counts its own correlation ids. */
static void log_launch(parser *p, sqlite3_stmt *rows, const tr_held_track *track, tr_slice *slice)
{
    if (sqlite3_column_count(rows) <= CORRELATION || sqlite3_column_int64(rows, CORRELATION) == 0)
        return;
    uint64_t key = tr_scramble((uint64_t)sqlite3_column_int64(rows, GLOBAL_ID) >> ID_BITS) +
                   (uint64_t)sqlite3_column_int64(rows, CORRELATION);
    if (track->is_device)
        slice->launch = tr_launch_log_refer(&p->launches, key);
    else
        tr_launch_log_add_call(&p->launches, key, track, slice->start);
}

/* Takes over the rows, which are from `table`. A range without an end closes with the last of its
 * track. */
static bool read_slices(parser *p, const char *table, placement where, sqlite3_stmt *owned,
                        GError **error)
{
    g_autoptr(sqlite3_stmt) rows = owned;
    if (rows)
        g_hash_table_add(p->read, (char *)table);
    int status = SQLITE_DONE;
    while (rows && (status = sqlite3_step(rows)) == SQLITE_ROW) {
        tr_held_track *track = track_of(p, where, sqlite3_column_int64(rows, GLOBAL_ID),
                                        where == ON_STREAM ? sqlite3_column_int(rows, DEVICE) : 0,
                                        where == ON_STREAM ? sqlite3_column_int(rows, STREAM) : 0);
        tr_slice slice = {
            sqlite3_column_int64(rows, START), sqlite3_column_int64(rows, END),
            tr_trace_add_region(p->trace, text_at(rows, NAME, "(unnamed)"), TR_REGION_WORK)};
        /* Old versions write 0 for NULL. */
        if (sqlite3_column_type(rows, END) == SQLITE_NULL || (slice.end == 0 && slice.start > 0))
            slice.end = TR_LATEST_HELD_TIME;
        log_launch(p, rows, track, &slice);
        if (!tr_held_track_add_slice(track, slice, error))
            return false;
    }
    return (status == SQLITE_DONE || tr_fail(error, TR_ERROR_INPUT, "%s", sqlite3_errmsg(p->db))) &&
           (!tr_is_cancelled() || tr_fail(error, TR_ERROR_INPUT, "cancelled"));
}

#define STRING(id) "(SELECT value FROM StringIds WHERE StringIds.id = " id ")"

static bool read_ranges(parser *p, GError **error)
{
    enum { PUSH_POP = 59, START_END = 60, TIMED_PUSH_POP = 70, TIMED_START_END = 71 };
    const char *table = "NVTX_EVENTS";
    g_autofree char *query = g_strdup_printf(
        "SELECT start, end, coalesce(%s, " STRING("%s") "), globalTid FROM %s WHERE eventType IN",
        column_or(p, table, "text", "NULL"), column_or(p, table, "textId", "NULL"), table);
    return read_slices(p, table, ON_THREAD, ask(p, "%s (%d, %d)", query, PUSH_POP, TIMED_PUSH_POP),
                       error) &&
           read_slices(p, table, UNNESTED, ask(p, "%s (%d, %d)", query, START_END, TIMED_START_END),
                       error);
}

/* A call has a row for each of its requests, and MPI_Sendrecv one for each direction. */
static bool read_mpi(parser *p, GError **error)
{
    static const char *const TABLES[] = {"MPI_P2P_EVENTS", "MPI_COLLECTIVES_EVENTS",
                                         "MPI_START_WAIT_EVENTS", "MPI_RMA_EVENTS",
                                         "MPI_OTHER_EVENTS"};
    bool ok = true;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(TABLES); i++)
        ok = read_slices(p, TABLES[i], ON_THREAD,
                         ask(p,
                             "SELECT DISTINCT start, end, " STRING("textId") ", globalTid FROM %s",
                             TABLES[i]),
                         error);
    return ok;
}

static bool read_cuda_calls(parser *p, GError **error)
{
    enum { DUPLICATE = 67 };
    const char *table = "CUPTI_ACTIVITY_KIND_RUNTIME";
    return read_slices(
        p, table, ON_THREAD,
        ask(p,
            "SELECT start, end, " STRING("nameId") ", globalTid, %s FROM %s WHERE (%s) IS NOT %d",
            column_or(p, table, "correlationId", "0"), table,
            column_or(p, table, "eventClass", "0"), DUPLICATE),
        error);
}

static bool read_device_table(parser *p, const char *table, const char *name, GError **error)
{
    return read_slices(
        p, table, ON_STREAM,
        ask(p, "SELECT start, end, %s, %s, %s, %s, %s FROM %s", name,
            column_or(p, table, "globalPid", "0"), column_or(p, table, "correlationId", "0"),
            column_or(p, table, "deviceId", "0"), column_or(p, table, "streamId", "0"), table),
        error);
}

static bool read_devices(parser *p, GError **error)
{
    const char *kernels = "CUPTI_ACTIVITY_KIND_KERNEL", *copies = "CUPTI_ACTIVITY_KIND_MEMCPY";
    g_autofree char *kernel = g_strdup_printf(
        "'[kernel] ' || " STRING("%s"),
        column_or(p, kernels, "shortName", column_or(p, kernels, "demangledName", "NULL")));
    g_autofree char *copy = g_strdup_printf(
        "'[memcpy' || CASE %s WHEN 1 THEN ' HtoD' WHEN 2 THEN ' DtoH' WHEN 3 THEN ' HtoA' "
        "WHEN 4 THEN ' AtoH' WHEN 5 THEN ' AtoA' WHEN 6 THEN ' AtoD' WHEN 7 THEN ' DtoA' "
        "WHEN 8 THEN ' DtoD' WHEN 9 THEN ' HtoH' WHEN 10 THEN ' PtoP' WHEN 11 THEN ' unified HtoD' "
        "WHEN 12 THEN ' unified DtoH' WHEN 13 THEN ' unified DtoD' ELSE '' END || ']'",
        column_or(p, copies, "copyKind", "0"));
    return read_device_table(p, kernels, kernel, error) &&
           read_device_table(p, copies, copy, error) &&
           read_device_table(p, "CUPTI_ACTIVITY_KIND_MEMSET", "'[memset]'", error) &&
           read_device_table(p, "CUPTI_ACTIVITY_KIND_GRAPH_TRACE", "'[graph]'", error);
}

/* `rows` has a thread's global id and its name, which may tell its rank. It is taken over. */
static void read_names(parser *p, sqlite3_stmt *owned, bool only_ranks)
{
    g_autoptr(sqlite3_stmt) rows = owned;
    while (rows && sqlite3_step(rows) == SQLITE_ROW) {
        uint64_t id = sqlite3_column_int64(rows, 0);
        tr_str name = tr_str_of(text_at(rows, 1, "")), rest = name;
        uint32_t track = tr_index_find(&p->track_index, id);
        double rank = 0;
        if (tr_str_skip(&rest, "MPI Rank ") && tr_parse_number(rest, &rank) && rank >= 0 &&
            rank < TR_MAX_TRACE_RANKS &&
            tr_index_find(&p->process_index, id >> ID_BITS) != TR_NOT_INDEXED)
            process_of(p, id)->rank = (int64_t)rank;
        if (track != TR_NOT_INDEXED && name.size > 0 && !only_ranks) {
            tr_held_track *held = p->tracks->pdata[p->first_track + track];
            g_free(held->name);
            held->name = tr_str_dup(name);
        }
    }
}

static void close_open_ranges(tr_held_track *track)
{
    tr_slice *slices = (tr_slice *)(void *)track->slices->data;
    tr_ticks last = -TR_LATEST_HELD_TIME;
    for (size_t i = 0; i < track->slices->len; i++)
        last = MAX(last, slices[i].end == TR_LATEST_HELD_TIME ? slices[i].start : slices[i].end);
    for (size_t i = 0; i < track->slices->len; i++) {
        track->repairs.left_open += slices[i].end == TR_LATEST_HELD_TIME;
        slices[i].end = MIN(slices[i].end, last);
    }
}

/* A table of events is one whose rows have a start and an end. */
static GPtrArray *list_other_tables(const parser *p)
{
    g_autoptr(sqlite3_stmt) tables =
        ask(p, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name NOT "
               "GLOB '*[^A-Z0-9_]*' AND name != 'PROFILER_OVERHEAD' ORDER BY name");
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    while (tables && sqlite3_step(tables) == SQLITE_ROW) {
        const char *name = text_at(tables, 0, "");
        g_autoptr(sqlite3_stmt) rows = ask(p, "SELECT start, end FROM %s", name);
        if (rows && !g_hash_table_contains(p->read, name) && sqlite3_step(rows) == SQLITE_ROW)
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

static bool report_other_tables(const parser *p, GError **error)
{
    g_autoptr(GPtrArray) names = list_other_tables(p);
    bool has_calls = p->tracks->len > p->first_track;
    g_autoptr(sqlite3_stmt) samples = has_calls ? NULL : ask(p, "SELECT 1 FROM COMPOSITE_EVENTS");
    if (samples && sqlite3_step(samples) == SQLITE_ROW)
        g_ptr_array_add(names, g_strdup("CPU samples"));
    g_autofree char *list = tr_text_list(names, 8);
    if (!has_calls && p->is_only_file)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the export holds no NVTX ranges, CUDA or MPI calls, or kernels%s%s; record "
                       "them with `nsys profile --trace=cuda,nvtx,mpi`",
                       names->len > 0 ? ", only " : "", list);
    if (!has_calls)
        tr_note(p->trace->notes, "this is a part of the run: %s holds no calls", p->path);
    else if (names->len > 0)
        tr_note(p->trace->notes, "the events in these tables are left out: %s", list);
    return true;
}

/* Times count from the start of the session, unless `--ts-normalize` has made them UTC already. */
static bool shift_to_utc(const parser *p, GError **error)
{
    g_autoptr(sqlite3_stmt) session =
        ask(p, "SELECT utcEpochNs FROM TARGET_INFO_SESSION_START_TIME");
    tr_ticks start =
        session && sqlite3_step(session) == SQLITE_ROW ? sqlite3_column_int64(session, 0) : 0;
    g_autoptr(sqlite3_stmt) normalised = ask(
        p, "SELECT 1 FROM %s WHERE name = 'EXPORT_PARAM_TIME_NORMALIZE' AND value = 'true'",
        *column_or(p, "META_DATA_EXPORT", "name", "") ? "META_DATA_EXPORT" : "EXPORT_META_DATA");
    bool ok = true, is_utc = normalised && sqlite3_step(normalised) == SQLITE_ROW;
    for (size_t t = p->first_track; ok && t < p->tracks->len; t++) {
        close_open_ranges(p->tracks->pdata[t]);
        ok = tr_held_track_shift(p->tracks->pdata[t], is_utc ? 0 : start, error);
    }
    return ok;
}

static bool read_tables(parser *p, GError **error)
{
    g_autoptr(sqlite3_stmt) schema =
        ask(p, "SELECT count(*) FROM sqlite_master WHERE name = 'StringIds'");
    if (!schema || sqlite3_step(schema) != SQLITE_ROW)
        return tr_fail(error, TR_ERROR_INPUT, "the database is cut off or damaged: %s",
                       sqlite3_errmsg(p->db));
    if (sqlite3_column_int(schema, 0) == 0)
        return tr_fail(error, TR_ERROR_FOREIGN, "the database is no export of Nsight Systems");
    if (!read_ranges(p, error) || !read_mpi(p, error) || !read_cuda_calls(p, error) ||
        !read_devices(p, error) || !report_other_tables(p, error))
        return false;
    read_names(p, ask(p, "SELECT globalTid, " STRING("nameId") " FROM ThreadNames"), false);
    read_names(p, ask(p, "SELECT globalTid, text FROM NVTX_EVENTS WHERE eventType = 39"), false);
    read_names(p, ask(p, "SELECT globalTid, 'MPI Rank ' || rank FROM MPI_RANKS"), true);
    tr_launch_log_close(&p->launches, p->trace, p->tracks, p->first_track);
    return shift_to_utc(p, error);
}

static bool read_file(parser *p, const char *path, GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    if (!in)
        return false;
    if (tr_stream_is_compressed(in))
        return tr_fail(error, TR_ERROR_INPUT, "%s: SQLite cannot read a compressed file; unpack it",
                       path);
    /* Immutable: no locks, which parallel file systems may lack, and no files beside it. */
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *escaped = g_uri_escape_string(whole, "/", false);
    g_autofree char *uri = g_strconcat("file:", escaped, "?immutable=1", NULL);
    g_autoptr(sqlite3) db = NULL;
    if (sqlite3_open_v2(uri, &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) != SQLITE_OK)
        return tr_fail(error, TR_ERROR_INPUT, "%s: %s", path, sqlite3_errmsg(db));
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL); /* a view need never end */
    g_autoptr(GHashTable) read = g_hash_table_new(g_str_hash, g_str_equal);
    *p = (parser){p->trace, p->tracks,      p->processes,      p->is_only_file, path,
                  db,       p->tracks->len, p->processes->len, .read = read};
    bool ok = read_tables(p, error);
    tr_launch_log_clear(&p->launches);
    tr_index_clear(&p->track_index);
    tr_index_clear(&p->process_index);
    return ok || tr_stream_blame(in, error);
}

static void clear_process(void *data)
{
    g_ptr_array_unref(((process *)data)->tracks);
}

static bool open_nsight(tr_trace *trace, const GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) tracks = tr_held_tracks_new(), owners = g_ptr_array_new();
    g_autoptr(GArray) processes = g_array_new(false, false, sizeof(process)),
                      ranks = g_array_new(false, false, sizeof(int64_t));
    g_array_set_clear_func(processes, clear_process);
    parser p = {trace, tracks, processes, files->len == 1};
    for (size_t f = 0; f < files->len; f++)
        if (!read_file(&p, files->pdata[f], error))
            return false;
    for (size_t i = 0; i < processes->len; i++) {
        g_array_append_val(ranks, g_array_index(processes, process, i).rank);
        g_ptr_array_add(owners, g_array_index(processes, process, i).path);
    }
    if (!tr_number_files(trace, ranks, owners, error))
        return false;
    for (size_t i = 0; i < processes->len; i++) {
        const GPtrArray *own = g_array_index(processes, process, i).tracks;
        for (size_t t = 0; t < own->len; t++)
            ((tr_held_track *)own->pdata[t])->rank = g_array_index(ranks, int64_t, i);
    }
    tr_hold_tracks(trace, tracks);
    return true;
}
#else
static bool open_nsight(tr_trace *trace, const GPtrArray *files G_GNUC_UNUSED, GError **error)
{
    return tr_fail(error, TR_ERROR_INPUT, "%s: this treering was built without SQLite",
                   trace->path);
}
#endif

/* The schema is in the first page, or near it. */
static bool sniff_nsight(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_skip(&head, "SQLite format 3") &&
           (tr_str_holds(head, "StringIds") || tr_str_holds(head, "globalTid"));
}

const tr_reader tr_reader_nsight = {
    .name = "nsight", .file_per_rank = true, .sniff = sniff_nsight, .open_trace = open_nsight};
