/* HPCToolkit before version 4: experiment.xml, and a matrix of nodes x metrics for each thread. */
#include <stdlib.h>

#include "base/bytes.h"
#include "base/number.h"
#include "base/text.h"
#include "data/profile/dense.h"
#include "formats/profile/hpctoolkit/experiment.h"
#include "formats/reader.h"

/* The name is EXECUTABLE-RANK-THREAD-HOST-PID-N.metric-db, and the first part may hold dashes. */
static bool location_in_name(const char *path, tr_location *where, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) parts = g_strsplit(name, "-", -1);
    guint count = g_strv_length(parts);
    if (count < 7 ||
        !g_ascii_string_to_signed(parts[count - 6], 10, 0, G_MAXINT32, &where->rank, NULL) ||
        !g_ascii_string_to_signed(parts[count - 5], 10, 0, G_MAXINT32, &where->thread, NULL))
        return tr_fail(error, TR_ERROR_INPUT, "%s: the name does not tell the rank and the thread",
                       path);
    where->is_device = where->thread >= TR_FIRST_STREAM;
    return true;
}

static bool read_matrix(tr_run *run, tr_stream *in, tr_hpc_experiment links, bool keep_ranks,
                        GError **error)
{
    enum { ORDER_AT = 23, NODES_AT = 24, METRICS_AT = 28, VALUES_AT = 32 };
    tr_location where = {0};
    tr_str file;
    if (!location_in_name(tr_stream_path(in), &where, error) || !tr_stream_rest(in, &file, error))
        return false;
    if (file.size < VALUES_AT || !g_str_has_prefix(file.at, "HPCPROF-metricdb"))
        return tr_fail_at(error, in,
                          "the file is cut off, or does not start with HPCPROF-metricdb");
    bool big_endian = file.at[ORDER_AT] != 'l';
    size_t nodes = tr_unsigned_at(file.at + NODES_AT, 4, big_endian),
           metrics = tr_unsigned_at(file.at + METRICS_AT, 4, big_endian);
    if (!tr_fits(VALUES_AT, nodes, 8 * metrics, file.size))
        return tr_fail_at(error, in,
                          "the file is cut off: %zu bytes cannot hold %zu nodes x %zu metrics",
                          file.size, nodes, metrics);

    uint32_t location = tr_run_location(run, where);
    const tr_hpc_link *listed = (tr_hpc_link *)(void *)links.nodes->data;
    g_autofree double *values = g_new0(double, run->tree->count + 1);
    for (size_t m = 0; m < links.metrics->len; m++) {
        tr_hpc_link metric = g_array_index(links.metrics, tr_hpc_link, m);
        bool is_exclusive = metric.column->metric.kind == TR_KIND_EXCLUSIVE;
        if (metric.column->skipped)
            continue;
        for (const tr_hpc_link *node = listed; node < listed + links.nodes->len; node++) {
            if (metric.id >= metrics || node->id == 0 || node->id > nodes)
                return tr_fail_at(
                    error, in,
                    "experiment.xml has node %u and metric %u, but this file has %zu x %zu values",
                    node->id, metric.id, nodes, metrics);
            double value = tr_double_at(
                file.at + VALUES_AT + 8 * ((node->id - 1) * metrics + metric.id), big_endian);
            values[node->row] += value;
            if (is_exclusive && node->host != TR_NO_NODE)
                values[node->host] -= value;
        }
        tr_column_add_location(metric.column, run, location, values, keep_ranks);
    }
    return true;
}

/* Values are folded as they come only if there are several ranks, with one file each. */
static bool can_fold(const GPtrArray *matrices)
{
    g_autoptr(tr_run) scratch = tr_run_new("", "");
    tr_location where = {0};
    for (size_t i = 0; i < matrices->len && location_in_name(matrices->pdata[i], &where, NULL); i++)
        tr_run_location(scratch, where);
    return matrices->len > 1 && tr_run_ranks_shown(scratch) == matrices->len;
}

static bool is_matrix(const char *path)
{
    return tr_path_has_extension(path, ".metric-db");
}

/* Those that were named; or, if that is only experiment.xml, all beside it. */
static GPtrArray *list_matrices(const tr_source *source, const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < source->files->len; i++)
        if (is_matrix(source->files->pdata[i]))
            g_ptr_array_add(paths, g_strdup(source->files->pdata[i]));
    g_autoptr(GDir) dir = paths->len == 0 && folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));)
        if (*name != '.' && is_matrix(name))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    tr_text_sort(paths);
    return paths;
}

static bool sniff_database(const char *path G_GNUC_UNUSED, tr_str head)
{
    return head.size > 0 && *head.at == '<' &&
           (tr_str_holds(head, "<!DOCTYPE HPCToolkitExperiment") ||
            tr_str_holds(head, "<HPCToolkitExperiment"));
}

static bool read_database(tr_source *source, GError **error)
{
    const char *folder = g_file_test(source->path, G_FILE_TEST_IS_DIR) ? source->path : NULL;
    g_autoptr(GPtrArray) matrices = list_matrices(source, folder);
    g_autofree char *xml = folder ? tr_path_in(folder, "experiment.xml") : g_strdup(source->path);
    if (!tr_source_open(source, xml, error))
        return false;
    tr_str head = tr_stream_head(source->in);
    if (matrices->len == 0 &&
        head.size > strlen("<?xml version=\"1.0\"?>\n<!DOCTYPE HPCToolkitExperiment") &&
        !sniff_database(xml, head))
        return tr_fail(error, TR_ERROR_FOREIGN, "%s:1: not an HPCToolkit experiment", xml);

    tr_run *run = tr_source_add_run(source, NULL);
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(tr_hpc_link));
    g_autoptr(GArray) metrics = g_array_new(false, false, sizeof(tr_hpc_link));
    tr_hpc_experiment links = {nodes, metrics};
    if (!tr_hpc_read_experiment(run, source, matrices->len > 0, links, error))
        return false;
    run->reduced = run->sums_threads = matrices->len == 0;
    if (run->reduced)
        tr_note(run->notes,
                "there are no .metric-db files, so the values are sums over all threads");
    else if (metrics->len == 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: no MetricDB entry describes the .metric-db files", xml);
    bool keep_ranks = source->opts->keep_ranks || !can_fold(matrices);
    tr_skip_unwanted(run, source->opts);
    for (size_t i = 0; i < matrices->len; i++)
        if (!tr_source_open(source, matrices->pdata[i], error) ||
            !read_matrix(run, source->in, links, keep_ranks, error))
            return false;
    return true;
}

static char *database_of(const char *path)
{
    return is_matrix(path) || tr_path_is_named(path, "experiment.xml") ? g_path_get_dirname(path)
                                                                       : NULL;
}

const tr_reader tr_reader_hpctoolkit_xml = {
    .name = "hpctoolkit-xml", .sniff = sniff_database, .whole = database_of, .read = read_database};
