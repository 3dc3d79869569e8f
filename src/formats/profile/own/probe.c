/* The probe's files, one for each process; those of a folder make a run.
 *
 * A launcher or a script is a process too. So only those count that used MPI; or else those that
 * have regions; or else all. */
#include "base/number.h"
#include "formats/profile/own/probe_file.h"
#include "formats/profile/reader.h"

enum { ONLY_IO, HAS_REGIONS, USES_MPI };

static int standing_of(const tr_probe_file *file)
{
    return file->uses_mpi ? USES_MPI : file->has_regions ? HAS_REGIONS : ONLY_IO;
}

static bool add_process(tr_run *run, const tr_probe_file *p, GError **error)
{
    if (p->dropped > 0)
        tr_note(run->notes, "the probe ran out of memory or depth, so some regions count for their "
                            "callers; TREERING_PROBE_MIB raises the first");
    if (p->unbalanced > 0)
        tr_note(run->notes, "some regions were not ended, or not in order; they count up to the "
                            "end of their caller");
    if (p->strays > 0)
        tr_note(run->notes,
                "tr_region_count was called outside all regions, and those counts are left out");
    for (size_t i = 0; i < p->memories->len; i++) {
        const tr_probe_memory *m = &g_array_index(p->memories, tr_probe_memory, i);
        g_autofree char *key = g_strconcat("peak memory of ", m->space, NULL);
        tr_metadata_seal(&run->metadata);
        const tr_meta *known = tr_run_meta(run, key);
        if (run->metadata.entries->len < 64 && (!known || known->number < m->bytes))
            tr_metadata_add(&run->metadata, key, tr_number_exact(m->bytes).text, true);
    }
    return tr_add_threads(run, p->rank, p->tree, p->entries, error);
}

static int by_rank(const void *left, const void *right)
{
    const tr_probe_file *a = *(tr_probe_file *const *)left, *b = *(tr_probe_file *const *)right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static bool read_probe(tr_source *source, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)tr_probe_file_free);
    int standing = ONLY_IO;
    for (size_t i = 0; i < source->files->len; i++) {
        tr_probe_file *file = tr_source_open(source, source->files->pdata[i], error)
                                  ? tr_probe_file_read(source->in, error)
                                  : NULL;
        if (!file)
            return false;
        standing = MAX(standing, standing_of(file));
        g_ptr_array_add(files, file);
    }
    g_ptr_array_sort(files, by_rank);
    tr_run *run = tr_source_add_run(source, NULL);
    for (size_t i = 0; i < files->len; i++)
        if (standing_of(files->pdata[i]) == standing && !add_process(run, files->pdata[i], error))
            return tr_stream_blame(source->in, error);
    return true;
}

static bool sniff_probe(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_skip(&head, "treering-probe ");
}

static char *folder_of(const char *path)
{
    g_autoptr(tr_stream) in =
        tr_path_has_extension(path, ".probe") ? tr_stream_open(path, NULL, NULL) : NULL;
    return in && sniff_probe(path, tr_stream_head(in)) ? g_path_get_dirname(path) : NULL;
}

const tr_reader tr_reader_probe = {
    .name = "probe", .sniff = sniff_probe, .whole = folder_of, .read = read_probe};
