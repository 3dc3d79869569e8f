/* Cube4 reports (.cubex), from Score-P and Scalasca: a tar of anchor.xml and each metric's rows. */
#include "base/text.h"
#include "data/profile/dense.h"
#include "formats/headings.h"
#include "formats/profile/cube/anchor.h"
#include "formats/profile/cube/values.h"
#include "formats/profile/names.h"
#include "formats/reader.h"

typedef struct {
    tr_run *run;
    const tr_read_opts *opts;
    const tr_blob *blob;
    GHashTable *members;
    const tr_cube_anchor *anchor;
} report;

static const tr_cube_cnode *cnodes_of(const report *r)
{
    return (tr_cube_cnode *)(void *)r->anchor->cnodes->data;
}

static int by_id(const void *a, const void *b, void *cnodes)
{
    uint32_t left = ((tr_cube_cnode *)cnodes)[*(const tr_node *)a].id;
    uint32_t right = ((tr_cube_cnode *)cnodes)[*(const tr_node *)b].id;
    return (left > right) - (left < right);
}

/* The cnode at each position of an index. An exclusive metric's are in preorder. An inclusive one's
 * list each root, then the children of each cnode in preorder: r(a(c(e)), b(d)) is r a b c e d. */
static tr_node *cnodes_by_position(const report *r, const char *storage)
{
    const tr_cube_cnode *cnodes = cnodes_of(r);
    size_t count = r->anchor->cnodes->len, listed = 0;
    bool inclusive = strcmp(storage, "INCLUSIVE") == 0;
    tr_node *order = g_new0(tr_node, count);
    for (tr_node c = 0; c < count; c++) {
        if (!inclusive || cnodes[c].parent == TR_NO_NODE)
            order[listed++] = c;
        for (tr_node child = c + 1; inclusive && child < cnodes[c].end; child = cnodes[child].end)
            order[listed++] = child;
    }
    if (strcmp(storage, "SIMPLE") == 0)
        g_qsort_with_data(order, (int)count, sizeof *order, by_id, (void *)cnodes);
    return order;
}

/* The stored rows that make each of the run's rows, as chains of their numbers plus one. */
typedef struct {
    tr_cube_values *values;
    const uint32_t *first, *next;
    double *scratch;
} chains;

static bool read_row(void *data, tr_node row, double *out, bool *empty, GError **error)
{
    const chains *c = data;
    tr_combine combine = c->values->type->combine;
    *empty = c->first[row] == 0;
    for (uint32_t link = c->first[row]; link; link = c->next[link - 1]) {
        bool merges = link != c->first[row];
        if (!tr_cube_values_read(c->values, link - 1, merges ? c->scratch : out, error))
            return false;
        for (size_t i = 0; merges && i < c->values->locations; i++)
            if (c->scratch[i] != 0)
                out[i] =
                    out[i] == 0 ? c->scratch[i] : tr_combine_values(combine, out[i], c->scratch[i]);
    }
    return true;
}

static const tr_tar_member *member(const report *r, uint32_t id, const char *ending)
{
    g_autofree char *name = g_strdup_printf("%u.%s", id, ending);
    return g_hash_table_lookup(r->members, name);
}

static bool fill_column(const report *r, const tr_cube_metric *metric, tr_column *column,
                        GError **error)
{
    const tr_tar_member *index = member(r, metric->id, "index"),
                        *data = member(r, metric->id, "data");
    column->kept = true; /* a metric with neither member is zero everywhere */
    if (!index || !data)
        return index == data || tr_fail(error, TR_ERROR_INPUT, "the archive has no %u.%s",
                                        metric->id, index ? "data" : "index");
    tr_cube_values shape = {.blob = r->blob,
                            .type = tr_cube_type_named(metric->value_type),
                            .locations = r->run->locations->len};
    g_autoptr(tr_cube_values) values =
        tr_cube_values_open(shape, *index, *data, r->anchor->cnodes->len, error);
    if (!values)
        return false;
    g_autofree tr_node *order = cnodes_by_position(r, metric->storage);
    g_autofree uint32_t *first = g_new0(uint32_t, r->run->tree->count),
                        *next = g_new0(uint32_t, values->positions->len + 1);
    for (uint32_t entry = values->positions->len; entry-- > 0;) {
        tr_node row = cnodes_of(r)[order[g_array_index(values->positions, uint32_t, entry)]].row;
        if (g_array_index(values->blocks, tr_tar_member, entry).size > 0) {
            next[entry] = first[row];
            first[row] = entry + 1;
        }
    }
    g_autofree double *scratch = g_new(double, shape.locations);
    chains c = {.values = values, .first = first, .next = next, .scratch = scratch};
    if (!tr_column_fill(column, r->run, (tr_dense_rows){read_row, &c}, r->opts->keep_ranks, error))
        return false;
    if (values->any_invalid)
        tr_note(r->run->notes,
                "values of %s that wrapped below zero, or are not finite, count as 0",
                metric->name);
    return true;
}

static tr_metric describe(const tr_cube_metric *metric, const tr_cube_type *type)
{
    bool counts =
        !metric->unit || strcmp(metric->unit, "occ") == 0 || strcmp(metric->unit, "#") == 0;
    tr_metric m = tr_metric_named(metric->name, NULL, counts ? NULL : metric->unit);
    m.combine = type->combine;
    m.omits_zeros = m.combine == TR_COMBINE_SUM;
    m.kind = m.combine != TR_COMBINE_SUM                 ? TR_KIND_OTHER
             : strcmp(metric->storage, "INCLUSIVE") == 0 ? TR_KIND_INCLUSIVE
                                                         : TR_KIND_EXCLUSIVE;
    m.priority = strcmp(m.name, "time") == 0 ? 10
                 : m.kind == TR_KIND_OTHER   ? 0
                                             : 1 + !metric->is_child + 2 * m.is_time;
    return m;
}

/* `read` gets the metric of each column. */
static bool add_columns(const report *r, GPtrArray *read, GError **error)
{
    g_autoptr(GPtrArray) formulas = g_ptr_array_new(), compounds = g_ptr_array_new();
    for (size_t i = 0; i < r->anchor->metrics->len; i++) {
        tr_cube_metric *metric = &g_array_index(r->anchor->metrics, tr_cube_metric, i);
        if (!metric->name || !metric->value_type)
            return tr_fail(error, TR_ERROR_INPUT,
                           "anchor.xml: metric %u needs a uniq_name and a dtype", metric->id);
        const tr_cube_type *type = tr_cube_type_named(metric->value_type);
        if (strstr(metric->storage, "DERIVED") || !type) {
            g_ptr_array_add(type ? formulas : compounds, (char *)metric->name);
            continue;
        }
        tr_metric described = describe(metric, type);
        g_ptr_array_add(read, metric);
        if (!tr_run_column(r->run, &described, error))
            return false;
        if (r->run->columns->len < read->len)
            return tr_fail(error, TR_ERROR_INPUT, "anchor.xml: two metrics are named '%s'",
                           metric->name);
    }
    g_autofree char *derived = tr_text_list(formulas, 6), *compound = tr_text_list(compounds, 6);
    if (*derived)
        tr_note(r->run->notes, "left out the metrics that are CubePL formulas: %s", derived);
    if (*compound)
        tr_note(r->run->notes, "left out the metrics whose values are not single numbers: %s",
                compound);
    return true;
}

static bool read_metrics(const report *r, GError **error)
{
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    if (!add_columns(r, read, error))
        return false;
    tr_skip_unwanted(r->run, r->opts);
    for (size_t i = 0; r->run->tree->count > 0 && i < read->len; i++) {
        tr_column *column = r->run->columns->pdata[i];
        if (!column->skipped && !fill_column(r, read->pdata[i], column, error)) {
            g_prefix_error(error, "metric '%s': ", column->metric.name);
            return false;
        }
    }
    return true;
}

static bool read_report(report r, GError **error)
{
    g_autoptr(GHashTable) members = tr_tar_members(r.blob, error);
    if (!members)
        return false;
    const tr_tar_member *place = g_hash_table_lookup(members, "anchor.xml");
    if (!place)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the archive has no anchor.xml: it is cut off, or no Cube report");
    g_autoptr(GString) xml = g_string_new(NULL);
    if (!tr_blob_load(r.blob, place->offset, place->size, 1, xml, error))
        return false;
    if (g_str_has_prefix(xml->str, "\x1F\x8B") && !tr_gunzip(xml, error)) {
        g_prefix_error(error, "anchor.xml: ");
        return false;
    }
    g_autoptr(tr_cube_anchor) anchor = tr_cube_read_anchor(r.run, xml, error);
    g_string_free(g_steal_pointer(&xml), true);
    r.members = members;
    r.anchor = anchor;
    return anchor && read_metrics(&r, error);
}

/* A report records no run parameters, so Score-P's users put them in the folder's name. */
static void add_folder_parameters(tr_run *run)
{
    g_autofree char *absolute = g_canonicalize_filename(run->path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute), *name = g_path_get_basename(folder);
    g_autoptr(GPtrArray) pairs = tr_folder_parameters(name);
    for (size_t i = 0; i < pairs->len; i++) {
        g_auto(GStrv) pair = g_strsplit(pairs->pdata[i], "=", 2);
        tr_run_add_parameter(run, pair[0], pair[1]);
    }
}

static bool read_cube(tr_source *source, GError **error)
{
    g_autoptr(tr_blob) blob = tr_blob_new(source->in, error);
    if (!blob)
        return false;
    tr_run *run = tr_source_add_run(source, NULL);
    if (!read_report((report){.run = run, .opts = source->opts, .blob = blob}, error))
        return tr_stream_blame(source->in, error);
    add_folder_parameters(run);
    tr_metadata_seal(&run->metadata);
    if (strcmp(tr_meta_text(tr_run_meta(run, "CLUSTERING")), "ON") == 0)
        tr_note(run->notes,
                "iterations are clustered; each cluster is shown once, as it is stored");
    return true;
}

static bool sniff_cube(const char *path, tr_str head)
{
    static GRegex *names;
    g_autofree char *first = tr_tar_first_name(head);
    return first && (tr_path_has_extension(path, ".cubex") ||
                     tr_text_matches(
                         &names, "^(anchor\\.xml|remapping\\.spec|\\d+\\.(data|index))$", first));
}

static bool claims_cube(const char *path, tr_str head G_GNUC_UNUSED)
{
    return tr_path_has_extension(path, ".cubex");
}

const tr_reader tr_reader_cube = {
    .name = "cube", .sniff = sniff_cube, .claims = claims_cube, .read = read_cube};
