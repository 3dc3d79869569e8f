/* The probe's own files of a trace, where no `treering run` was left to convert them. They become
 * an archive in a hidden folder among them, and that is read. */
#include "formats/trace/format.h"
#include "formats/trace/probe/convert.h"
#include "formats/trace/probe/raw.h"

static bool sniff_events(const char *path, tr_str head)
{
    return g_str_has_suffix(path, ".events") && tr_str_skip(&head, TR_RAW_MAGIC);
}

static bool open_events(tr_trace *trace, const GPtrArray *files, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(files->pdata[0]),
                    *archive = g_build_filename(folder, ".archive", NULL);
    for (size_t i = 1; i < files->len; i++) {
        g_autofree char *other = g_path_get_dirname(files->pdata[i]);
        if (strcmp(other, folder) != 0)
            return tr_fail(error, TR_ERROR_USAGE, "%s and %s are two traces; name one", folder,
                           other);
    }
    tr_converted made;
    if (!tr_convert_trace(&made, folder, archive, tr_room_for_trace(folder), trace->notes, error))
        return false;
    if (!made.is_written)
        return tr_fail(error, TR_ERROR_INPUT, "%s: no process has left both of its files", folder);
    if (made.is_at_limit)
        tr_note(trace->notes, "the trace reached its limit after %.3g s", made.length_s);
    tr_note(trace->notes, "converted the probe's files; %s is quicker to read, and is OTF2",
            archive);
    g_autoptr(GPtrArray) anchor = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(anchor, g_build_filename(archive, "traces.otf2", NULL));
    return tr_reader_otf2.open_trace(trace, anchor, error);
}

const tr_reader tr_reader_probe_events = {.name = "probe-events",
                                          .file_per_rank = true,
                                          .sniff = sniff_events,
                                          .open_trace = open_events};
