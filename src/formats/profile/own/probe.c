/* The probe's files, one for each process; those of a folder make a run.
 *
 * A launcher or a script is a process too. So only those count that used MPI; or else those that
 * have regions; or else all. */
#include "base/number.h"
#include "formats/headings.h"
#include "formats/profile/own/threads.h"
#include "formats/profile/reader.h"

enum { ONLY_IO, HAS_REGIONS, USES_MPI };

typedef struct {
    char *space;
    double bytes;
} memory;

typedef struct {
    int64_t rank;
    int standing;
    tr_tree *tree;
    GArray *entries, *memories;
    GHashTable *nodes; /* by id, plus one */
    double dropped, unbalanced, strays;
} process;

static void clear_process(void *data)
{
    process *p = data;
    tr_tree_free(p->tree);
    g_array_unref(p->entries);
    for (size_t i = 0; i < p->memories->len; i++)
        g_free(g_array_index(p->memories, memory, i).space);
    g_array_unref(p->memories);
    g_hash_table_unref(p->nodes);
}

static bool take_numbers(tr_str *rest, double *numbers, size_t count, double most, GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (!tr_parse_number(tr_str_take_word(rest), &numbers[i]) || numbers[i] < 0 ||
            numbers[i] > most)
            return tr_fail(error, TR_ERROR_INPUT, "expected %zu whole numbers", count);
    tr_str_skip(rest, " ");
    return true;
}

static bool read_region(process *p, tr_str rest, bool is_call, GError **error)
{
    enum { ID, PARENT, THREAD, CALLS, NANOSECONDS, BYTES, FIELDS };
    double f[FIELDS];
    if (!take_numbers(&rest, f, FIELDS, 1e19, error))
        return false;
    tr_node parent =
        GPOINTER_TO_UINT(g_hash_table_lookup(p->nodes, GSIZE_TO_POINTER((size_t)f[PARENT]))) - 1;
    if ((f[PARENT] > 0 && parent == TR_NO_NODE) || f[THREAD] >= TR_PROBE_MAX_THREADS)
        return tr_fail(error, TR_ERROR_INPUT, "the region's parent or thread does not exist");
    tr_thread_entry entry = {tr_tree_child(p->tree, parent, rest, error), (uint32_t)f[THREAD],
                             f[NANOSECONDS] / 1e9, f[CALLS], f[BYTES]};
    if (entry.node == TR_NO_NODE)
        return false;
    g_hash_table_insert(p->nodes, GSIZE_TO_POINTER((size_t)f[ID]),
                        GUINT_TO_POINTER(entry.node + 1));
    g_array_append_val(p->entries, entry);
    p->standing = MAX(p->standing, is_call ? ONLY_IO : HAS_REGIONS);
    return true;
}

static bool read_work(process *p, tr_str rest, GError **error)
{
    double counts[2];
    if (!take_numbers(&rest, counts, G_N_ELEMENTS(counts), 1e60, error))
        return false;
    if (p->entries->len == 0)
        return tr_fail(error, TR_ERROR_INPUT, "expected a region before its work");
    tr_thread_entry *last = &g_array_index(p->entries, tr_thread_entry, p->entries->len - 1);
    last->flops = counts[0];
    last->traffic = counts[1];
    return true;
}

static bool read_line(process *p, tr_str rest, GError **error)
{
    tr_str word = tr_str_take_word(&rest);
    double number = 0;
    if (tr_str_is(word, "region") || tr_str_is(word, "call"))
        return read_region(p, rest, tr_str_is(word, "call"), error);
    if (tr_str_is(word, "work"))
        return read_work(p, rest, error);
    if (!take_numbers(&rest, &number, 1, 1e19, error))
        return false;
    if (tr_str_is(word, "treering-probe") && number != 1)
        return tr_fail(error, TR_ERROR_INPUT, "version %.0f is newer than this treering reads",
                       number);
    if (tr_str_is(word, "memory"))
        g_array_append_vals(p->memories, &(memory){tr_str_dup(rest), number}, 1);
    p->rank = tr_str_holds(word, "rank") ? (int64_t)fmin(number, G_MAXINT32) : p->rank;
    p->standing = tr_str_is(word, "mpi-rank") ? USES_MPI : p->standing;
    p->dropped = tr_str_is(word, "dropped") ? number : p->dropped;
    p->unbalanced = tr_str_is(word, "unbalanced") ? number : p->unbalanced;
    p->strays = tr_str_is(word, "strays") ? number : p->strays;
    return true;
}

static bool read_process(process *p, tr_stream *in, GError **error)
{
    for (tr_str line; tr_stream_line(in, &line);) {
        if (tr_str_is(line, "end"))
            return true;
        if (!read_line(p, line, error))
            return tr_stream_blame(in, error);
    }
    return tr_stream_ok(in, error) &&
           tr_fail_at(error, in, "the file is cut off before its 'end' line");
}

static bool add_process(tr_run *run, const process *p, GError **error)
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
        const memory *m = &g_array_index(p->memories, memory, i);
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
    const process *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static bool read_probe(tr_source *source, GError **error)
{
    g_autoptr(GArray) processes = g_array_new(false, false, sizeof(process));
    g_array_set_clear_func(processes, clear_process);
    int standing = ONLY_IO;
    for (size_t i = 0; i < source->files->len; i++) {
        process p = {.tree = tr_tree_new(),
                     .entries = g_array_new(false, false, sizeof(tr_thread_entry)),
                     .memories = g_array_new(false, false, sizeof(memory)),
                     .nodes = g_hash_table_new(NULL, NULL)};
        bool ok = tr_source_open(source, source->files->pdata[i], error) &&
                  read_process(&p, source->in, error);
        standing = MAX(standing, p.standing);
        g_array_append_val(processes, p);
        if (!ok)
            return false;
    }
    g_array_sort(processes, by_rank);
    tr_run *run = tr_source_add_run(source, NULL);
    for (size_t i = 0; i < processes->len; i++)
        if (g_array_index(processes, process, i).standing == standing &&
            !add_process(run, &g_array_index(processes, process, i), error))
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
