#include "formats/trace/probe/convert.h"

#include <sys/statvfs.h>

uint64_t tr_room_for_trace(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_blocks > 0
               ? (uint64_t)disk.f_bavail * disk.f_frsize / 4
               : UINT64_MAX;
}

#if TR_HAVE_OTF2
#include "base/files.h"
#include "base/text.h"
#include "formats/trace/probe/threads.h"

enum { RANK_BYTES = 8192 }; /* even of one without events */

static void close_location(void *out)
{
    if (out)
        tr_location_close(out);
}

/* MPI's list of locations needs the first thread of every rank, traced or not. */
static bool convert_ranks(tr_conversion *c, const tr_traced_processes *processes,
                          GPtrArray *untraced, GError **error)
{
    const tr_traced_process *next = (const tr_traced_process *)(void *)processes->all->data;
    const tr_traced_process *end = next + processes->all->len;
    for (uint32_t rank = 0; rank < processes->mpi_size || next < end; rank++) {
        rank = rank < processes->mpi_size ? rank : next->rank;
        bool is_traced = next < end && next->rank == rank;
        tr_conversion_location(c, is_traced ? next : &(tr_traced_process){.host = "", .rank = rank},
                               0);
        if (!is_traced)
            g_ptr_array_add(untraced, g_strdup_printf("%u", rank));
        for (; next < end && next->rank == rank; next++)
            if (next->start_ns <= c->cut_ns && !tr_convert_process(c, next, error))
                return false;
        g_ptr_array_set_size(c->locations, 0);
    }
    return true;
}

static void note_gaps(const tr_conversion *c, const GPtrArray *untraced, tr_notes *notes)
{
    g_autofree char *ranks = tr_text_list(untraced, 5);
    if (untraced->len > 0)
        tr_note(notes, "the trace has no events of rank%s %s", tr_plural(untraced->len), ranks);
    if (c->strangers > 0)
        tr_note(notes, "the trace lacks some messages, whose partner is unknown or in another job");
}

/* If that is too large, `*cut_ns` becomes a time up to which it would not be, and nothing is left.
 */
static bool write_archive(const tr_traced_processes *processes, tr_paths *paths, const char *folder,
                          uint64_t limit_bytes, uint64_t *cut_ns, tr_notes *notes, GError **error)
{
    tr_remove_tree(folder);
    if (!tr_make_folder(folder, error))
        return false;
    g_autoptr(tr_archive) archive =
        tr_archive_new(folder, MIN(processes->end_ns, *cut_ns), processes->mpi_size,
                       processes->threads, limit_bytes);
    g_autoptr(GArray) node_regions = g_array_new(false, true, sizeof(uint32_t));
    g_autoptr(GPtrArray) untraced = g_ptr_array_new_with_free_func(g_free),
                         locations = g_ptr_array_new_with_free_func(close_location);
    tr_conversion c = {{archive, paths, node_regions}, *cut_ns, locations};
    if (!convert_ranks(&c, processes, untraced, error))
        return false;
    if (tr_archive_is_full(archive)) {
        *cut_ns = MIN(tr_archive_fitting_ns(archive), *cut_ns - *cut_ns / 64 - 1);
        return true;
    }
    note_gaps(&c, untraced, notes);
    return tr_archive_finish(archive, processes->date_ns, error);
}

/* Once one process has stopped at the limit, the others' messages would match nothing. */
static uint64_t find_cut(const GArray *processes, tr_notes *notes)
{
    uint64_t cut_ns = UINT64_MAX;
    for (size_t i = 0; i < processes->len; i++) {
        const tr_traced_process *process = &g_array_index(processes, tr_traced_process, i);
        if (process->header.state == TR_RAW_AT_LIMIT)
            cut_ns = MIN(cut_ns, process->end_ns);
        else if (process->header.state == TR_RAW_WRITE_FAILED)
            tr_note(notes, "the trace ends early where a process could not write it; the disk or a "
                           "quota may be full");
        else if (process->header.state != TR_RAW_ENDED)
            tr_note(notes, "the trace lacks the last moments of processes that were killed");
    }
    return cut_ns;
}

static bool write_within_limit(const tr_traced_processes *processes, const char *folder,
                               uint64_t limit_bytes, uint64_t *cut_ns, tr_notes *notes,
                               GError **error)
{
    enum { MAX_TRIES = 4 };
    g_auto(tr_paths) paths = tr_paths_new();
    bool has_room = processes->mpi_size <= limit_bytes / RANK_BYTES;
    for (int try = 0; has_room && try<MAX_TRIES && * cut_ns> 0; try++) {
        uint64_t tried_ns = *cut_ns;
        if (!write_archive(processes, &paths, folder, limit_bytes, cut_ns, notes, error))
            return false;
        if (*cut_ns == tried_ns)
            return true;
    }
    return tr_fail(error, TR_ERROR_USAGE, "the limit leaves no room for any of the trace");
}

bool tr_convert_trace(tr_converted *result, const char *from, const char *to, uint64_t limit_bytes,
                      tr_notes *notes, GError **error)
{
    *result = (tr_converted){0};
    g_auto(tr_traced_processes) processes = {0};
    if (!tr_traced_processes_find(&processes, from, notes, error))
        return false;
    if (processes.all->len == 0)
        return true;
    uint64_t cut_ns = find_cut(processes.all, notes);
    if (!write_within_limit(&processes, to, limit_bytes, &cut_ns, notes, error)) {
        tr_remove_tree(to);
        return false;
    }
    *result =
        (tr_converted){true, (double)MIN(cut_ns, processes.end_ns) / 1e9, cut_ns < UINT64_MAX};
    return true;
}
#else
bool tr_convert_trace(tr_converted *result, const char *from, const char *to G_GNUC_UNUSED,
                      uint64_t limit_bytes G_GNUC_UNUSED, tr_notes *notes G_GNUC_UNUSED,
                      GError **error)
{
    *result = (tr_converted){0};
    return tr_fail(error, TR_ERROR_INPUT, "%s: this treering was built without libotf2", from);
}
#endif
