#include "formats/profile/own/probe_file.h"

#include "formats/counts.h"

enum { NEWEST_VERSION = 2 };

void tr_probe_file_free(tr_probe_file *file)
{
    g_free(file->host);
    g_free(file->unentered);
    tr_tree_free(file->tree);
    g_array_unref(file->entries);
    g_hash_table_unref(file->nodes);
    for (size_t i = 0; i < file->memories->len; i++)
        g_free(g_array_index(file->memories, tr_probe_memory, i).space);
    g_array_unref(file->memories);
    g_clear_pointer(&file->section, tr_sample_section_free);
    g_free(file);
}

tr_node tr_probe_file_node(const tr_probe_file *file, size_t id)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(file->nodes, GSIZE_TO_POINTER(id))) - 1;
}

static bool read_path(tr_probe_file *file, tr_str rest, bool is_call, GError **error)
{
    enum { ID, PARENT, THREAD, CALLS, NANOSECONDS, BYTES, FIELDS };
    double f[FIELDS];
    if (!tr_take_counts(&rest, f, FIELDS, 1e19, error))
        return false;
    tr_node parent = tr_probe_file_node(file, (size_t)f[PARENT]);
    if ((f[PARENT] > 0 && parent == TR_NO_NODE) || f[THREAD] >= TR_PROBE_MAX_THREADS)
        return tr_fail(error, TR_ERROR_INPUT, "the region's parent or thread does not exist");
    tr_thread_entry entry = {tr_tree_child(file->tree, parent, rest, error),
                             (uint32_t)f[THREAD],
                             f[NANOSECONDS] / 1e9,
                             f[CALLS],
                             f[BYTES],
                             .is_call = is_call};
    if (entry.node == TR_NO_NODE)
        return false;
    g_hash_table_insert(file->nodes, GSIZE_TO_POINTER((size_t)f[ID]),
                        GUINT_TO_POINTER(entry.node + 1));
    g_array_append_val(file->entries, entry);
    file->has_regions |= !is_call;
    file->uses_mpi |= is_call && tr_str_skip(&rest, "MPI_");
    return true;
}

static bool read_work(tr_probe_file *file, tr_str rest, GError **error)
{
    double counts[2];
    if (!tr_take_counts(&rest, counts, G_N_ELEMENTS(counts), 1e60, error))
        return false;
    if (file->entries->len == 0)
        return tr_fail(error, TR_ERROR_INPUT, "expected a region before its work");
    tr_thread_entry *last = &g_array_index(file->entries, tr_thread_entry, file->entries->len - 1);
    last->flops = counts[0];
    last->traffic = counts[1];
    return true;
}

static bool read_process(tr_probe_file *file, tr_str rest, GError **error)
{
    enum { PID, PARENT, IS_FORKED, START, END, FIELDS };
    double f[FIELDS];
    if (!tr_take_counts(&rest, f, FIELDS, 1e19, error))
        return false;
    file->pid = f[PID];
    file->parent_pid = f[PARENT];
    file->is_forked = f[IS_FORKED] > 0;
    file->start_ns = f[START];
    file->end_ns = f[END];
    g_free(file->host);
    file->host = tr_str_dup(rest);
    return true;
}

/* A word and a number, and perhaps a name. */
static bool read_count(tr_probe_file *file, tr_str word, tr_str rest, GError **error)
{
    double number = 0;
    if (!tr_take_counts(&rest, &number, 1, 1e19, error))
        return false;
    if (tr_str_is(word, "treering-probe") && (number < 1 || number > NEWEST_VERSION))
        return tr_fail(error, TR_ERROR_INPUT, "version %.0f is newer than this treering reads",
                       number);
    if (tr_str_is(word, "rank") || tr_str_is(word, "mpi-rank"))
        file->rank = (int64_t)fmin(number, G_MAXINT32);
    else if (tr_str_is(word, "mpi-size"))
        file->mpi_size = (int64_t)fmin(number, G_MAXINT32);
    else if (tr_str_is(word, "memory"))
        g_array_append_vals(file->memories, &(tr_probe_memory){tr_str_dup(rest), number}, 1);
    else if (tr_str_is(word, "dropped"))
        file->dropped = number;
    else if (tr_str_is(word, "unbalanced"))
        file->unbalanced = number;
    else if (tr_str_is(word, "strays"))
        file->strays = number;
    file->uses_mpi |= tr_str_is(word, "mpi-rank");
    return true;
}

static bool read_core_line(tr_probe_file *file, tr_str rest, GError **error)
{
    tr_str word = tr_str_take_word(&rest);
    if (tr_str_is(word, "region") || tr_str_is(word, "call"))
        return read_path(file, rest, tr_str_is(word, "call"), error);
    if (tr_str_is(word, "work"))
        return read_work(file, rest, error);
    if (tr_str_is(word, "process"))
        return read_process(file, rest, error);
    if (tr_str_is(word, "cpu"))
        return tr_take_counts(&rest, &file->cpu_ns, 1, 1e19, error) &&
               tr_take_counts(&rest, &file->childrens_cpu_ns, 1, 1e19, error);
    if (tr_str_is(word, "unentered")) {
        tr_str_skip(&rest, " ");
        g_free(file->unentered);
        file->unentered = tr_str_dup(rest);
        return true;
    }
    return read_count(file, word, rest, error);
}

static bool read_sample_line(tr_probe_file *file, tr_str line, GError **error)
{
    if (!file->section)
        file->section = tr_sample_section_new();
    return tr_sample_section_read(file->section, line, error);
}

typedef bool line_reader(tr_probe_file *file, tr_str line, GError **error);

/* NULL for a module that is not known, whose section is skipped. */
static line_reader *reader_of_section(tr_str module)
{
    static const struct {
        const char *module;
        line_reader *read;
    } SECTIONS[] = {
        {"regions", read_core_line}, {"kokkos", read_core_line}, {"sample", read_sample_line}};
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++)
        if (tr_str_is(module, SECTIONS[i].module))
            return SECTIONS[i].read;
    return NULL;
}

static bool read_lines(tr_probe_file *file, tr_stream *in, GError **error)
{
    line_reader *read = read_core_line;
    for (tr_str line; tr_stream_line(in, &line);) {
        if (tr_str_is(line, "end"))
            return true;
        if (tr_str_skip(&line, "module "))
            read = reader_of_section(line);
        else if (read && !read(file, line, error))
            return tr_stream_blame(in, error);
    }
    return tr_stream_ok(in, error) &&
           tr_fail_at(error, in, "the file is cut off before its 'end' line");
}

static tr_probe_file *new_file(void)
{
    tr_probe_file *file = g_new0(tr_probe_file, 1);
    file->tree = tr_tree_new();
    file->entries = g_array_new(false, false, sizeof(tr_thread_entry));
    file->nodes = g_hash_table_new(NULL, NULL);
    file->memories = g_array_new(false, false, sizeof(tr_probe_memory));
    return file;
}

tr_probe_file *tr_probe_file_read(tr_stream *in, GError **error)
{
    g_autoptr(tr_probe_file) file = new_file();
    return read_lines(file, in, error) ? g_steal_pointer(&file) : NULL;
}

tr_probe_file *tr_probe_file_read_names(tr_stream *in)
{
    tr_probe_file *file = new_file();
    g_autoptr(GError) cut = NULL;
    read_lines(file, in, &cut);
    return file;
}
