/* The probe's files, one for each process; those of a folder make a run. */
#include "base/number.h"
#include "base/text.h"
#include "formats/profile/own/probe_ranks.h"
#include "formats/reader.h"

static void describe_process(tr_run *run, const tr_probe_file *p)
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
}

/* Makes one tree of the processes of a rank. */
static bool add_rank(tr_run *run, tr_probe_file *const *files, size_t count, GError **error)
{
    g_autoptr(tr_tree) tree = tr_tree_new();
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(tr_thread_entry));
    for (size_t i = 0; i < count; i++) {
        describe_process(run, files[i]);
        if (files[i]->sampled) {
            tr_sampled_include(files[i]->sampled, files[i]->rank, files[i]->first_thread,
                               files[i]->is_script);
            continue;
        }
        g_autofree tr_node *nodes = tr_tree_merge(tree, files[i]->tree, error);
        if (!nodes)
            return false;
        for (size_t e = 0; e < files[i]->entries->len; e++) {
            tr_thread_entry entry = g_array_index(files[i]->entries, tr_thread_entry, e);
            entry.node = nodes[entry.node];
            entry.thread = (entry.thread + files[i]->first_thread) % TR_PROBE_MAX_THREADS;
            g_array_append_val(entries, entry);
        }
    }
    return files[0]->sampled || tr_add_threads(run, files[0]->rank, tree, entries, error);
}

static void note_unmeasured(tr_run *run, const GPtrArray *files, const GPtrArray *chosen)
{
    g_autoptr(GPtrArray) programs = tr_probe_unentered(files);
    bool has_mpi = false, has_regions = false, has_ranks = false;
    for (size_t i = 0; i < chosen->len; i++) {
        const tr_probe_file *file = chosen->pdata[i];
        has_mpi |= file->uses_mpi;
        has_regions |= file->has_regions;
        has_ranks |= file->rank > 0;
    }
    if (has_ranks && !has_mpi)
        tr_note(run->notes, "the probe saw several ranks, but no MPI call; those of an MPI that is "
                            "linked statically are not measured");
    if (programs->len == 0)
        return;
    g_autofree char *names = tr_text_list(programs, 5);
    tr_note(run->notes,
            "%s ran without the probe, and is not measured; the probe cannot enter a static or "
            "set-user-id program, one with a cleared environment, or one that ends while loading",
            names);
    if (!has_mpi && !has_regions) /* so what was measured may be just the script around it */
        tr_metadata_add(&run->metadata, TR_UNMEASURED_KEY, tr_number_exact(programs->len).text,
                        true);
}

static bool require_one_kind(const GPtrArray *files, const char *folder, GError **error)
{
    size_t sampled = 0;
    for (size_t i = 0; i < files->len; i++)
        sampled += ((const tr_probe_file *)files->pdata[i])->sampled != NULL;
    return sampled == 0 || sampled == files->len ||
           tr_fail(error, TR_ERROR_INPUT,
                   "%s: only %zu of %u processes were sampled, so they make no one run; the others "
                   "lacked TREERING_PROBE_SAMPLE, or could not load libunwind",
                   folder, sampled, files->len);
}

static bool read_probe(tr_source *source, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)tr_probe_file_free);
    g_autoptr(tr_sampled) sampled = tr_sampled_new();
    for (size_t i = 0; i < source->files->len; i++) {
        tr_probe_file *file = tr_source_open(source, source->files->pdata[i], error)
                                  ? tr_probe_file_read(source->in, error)
                                  : NULL;
        if (!file)
            return false;
        g_ptr_array_add(files, file);
        if (file->section && !(file->sampled = tr_sampled_resolve(sampled, file->section, error)))
            return tr_stream_blame(source->in, error);
        g_clear_pointer(&file->section, tr_sample_section_free);
    }
    g_autoptr(GPtrArray) chosen = tr_probe_choose(files);
    if (!require_one_kind(chosen, source->path, error))
        return false;
    tr_run *run = tr_source_add_run(source, NULL);
    tr_probe_file *const *all = (tr_probe_file **)chosen->pdata;
    for (size_t first = 0, end = 0; first < chosen->len; first = end) {
        while (end < chosen->len && all[end]->rank == all[first]->rank)
            end++;
        if (!add_rank(run, all + first, end - first, error))
            return tr_stream_blame(source->in, error);
    }
    note_unmeasured(run, files, chosen);
    return tr_sampled_add_to(sampled, run, error);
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

const tr_reader tr_reader_probe = {.name = "probe",
                                   .has_raw_names = true,
                                   .sniff = sniff_probe,
                                   .whole = folder_of,
                                   .read = read_probe};
