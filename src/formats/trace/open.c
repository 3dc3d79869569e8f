#include "formats/trace/open.h"

#include "base/number.h"
#include "base/text.h"
#include "formats/find.h"
#include "formats/refusal.h"
#include "formats/trace/format.h"

bool tr_is_exported_trace(tr_str head)
{
    if (!tr_str_skip(&head, "{"))
        return false;
    head = tr_str_trim(head);
    return tr_str_skip(&head, "\"otherData\": {\"producer\": \"treering\"");
}

bool tr_is_trace_file(const char *path)
{
    g_autoptr(tr_stream) in =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? tr_stream_open(path, NULL, NULL) : NULL;
    return in && tr_find_reader(TR_READS_TRACE, tr_stream_path(in), tr_stream_head(in), false);
}

tr_trace *tr_trace_open_as(const tr_reader *format, const char *path, const GPtrArray *files,
                           bool accepts_cuts, GError **error)
{
    g_autoptr(tr_trace) trace = tr_trace_new(path, format->name, accepts_cuts);
    if (!format->open_trace(trace, files, error))
        return NULL;
    if (trace->tracks->len == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "%s: the trace holds no calls", path);
        return NULL;
    }
    for (uint32_t region = 0; region < trace->regions->len; region++)
        if (!tr_require_utf8(path, tr_trace_region_at(trace, region)->name, error))
            return NULL;
    tr_metadata_redact(&trace->metadata);
    tr_metadata_seal(&trace->metadata);
    return g_steal_pointer(&trace);
}

/* An archive has one or two of these for every rank, and none tells what the trace is. */
static bool is_lesser_part(const char *path)
{
    return tr_path_has_extension(path, ".evt") || tr_path_has_extension(path, ".def") ||
           tr_path_has_extension(path, ".log");
}

bool tr_is_trace(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    bool found = tr_is_trace_file(path);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (tr_path_has_extension(file, ".cubex") || tr_path_is_named(file, "profile.db"))
            return false;
        found = found || (!is_lesser_part(file) && tr_is_trace_file(file));
    }
    return found;
}

static bool fail_foreign(const tr_stream *in, GError **error)
{
    g_autofree char *explanation = tr_explain_unread(TR_READS_TRACE, in);
    return tr_stream_ok(in, error) &&
           tr_fail(
               error, TR_ERROR_FOREIGN, "%s: not a trace: %s", tr_stream_path(in),
               explanation
                   ? explanation
                   : "expected OTF2, Projections, Chrome JSON, Nsight's SQLite, rocprof's CSV or "
                     "HPCToolkit's trace.db");
}

/* Adds the file to `files` if it is a trace. `*format` stays theirs while they all have one. */
static bool consider(const tr_found *file, GPtrArray *files, const tr_reader **format,
                     GError **error)
{
    if (!file->named && is_lesser_part(file->path))
        return true;
    if (file->inode != 0 && !g_file_test(file->path, G_FILE_TEST_IS_REGULAR))
        return tr_fail(error, TR_ERROR_INPUT, "%s: a trace has to be a file, not a pipe",
                       file->path);
    g_autoptr(tr_stream) in = tr_stream_open(file->path, NULL, file->named ? error : NULL);
    const tr_reader *own =
        in ? tr_find_reader(TR_READS_TRACE, tr_stream_path(in), tr_stream_head(in), false) : NULL;
    if (!own)
        return !file->named || (in && fail_foreign(in, error));
    if (!file->named && tr_is_exported_trace(tr_stream_head(in)))
        return true;
    *format = files->len == 0 || *format == own ? own : NULL;
    g_ptr_array_add(files, file->path);
    return true;
}

/* Commands on profiles say the same of every run, in their own words. */
static void note_missing_ranks(tr_trace *trace)
{
    const tr_meta *size = tr_metadata_get(&trace->metadata, "world_size");
    double ranks = 0;
    if (size && tr_parse_number(tr_str_of(size->text), &ranks) && ranks > trace->ranks->len)
        tr_note(trace->notes, "this is a part of the run: it has %u of the job's %s ranks",
                trace->ranks->len, size->text);
}

tr_trace *tr_trace_open(const char *const *paths, size_t count, bool accepts_cuts, GError **error)
{
    g_autoptr(GArray) found = tr_find_files(paths, count, NULL, error);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    const tr_reader *format = NULL;
    for (size_t i = 0; found && i < found->len; i++)
        if (!consider(&g_array_index(found, tr_found, i), files, &format, error))
            return NULL;
    if (!found)
        return NULL;
    tr_text_sort(files);
    if (files->len == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_FOREIGN, "%s: no trace in this folder or below it",
                    count > 0 ? paths[0] : ".");
        return NULL;
    }
    if (!format || (files->len > 1 && !format->file_per_rank)) {
        g_autofree char *list = tr_text_list(files, 3);
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "there are several traces, %s; name one, or compare them with `diff` or "
                    "`scaling`",
                    list);
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(files->pdata[0]);
    tr_trace *trace = tr_trace_open_as(format, files->len == 1 ? files->pdata[0] : folder, files,
                                       accepts_cuts, error);
    if (trace)
        note_missing_ranks(trace);
    return trace;
}
