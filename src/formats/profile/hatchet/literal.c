/* Hatchet's literal: an array of nested nodes, each with a frame and its metrics. */
#include "formats/json_profile.h"
#include "formats/profile/hatchet/columns.h"
#include "formats/reader.h"

typedef struct {
    tr_run *run;
    const tr_json_doc *doc;
    tr_frame_columns *columns;
    GHashTable *rows; /* by node id: a node with several callers is written out for each */
} parser;

static bool add_node(void *data, const tr_json *node, tr_node *row, GError **error)
{
    const parser *p = data;
    const tr_json *frame = tr_json_get(node, "frame", TR_JSON_OBJECT);
    const tr_json *metrics = tr_json_get(node, "metrics", TR_JSON_OBJECT);
    g_autofree char *name = tr_frame_name(p->doc, frame ? frame : node);
    if (!name || !metrics)
        return tr_fail(error, TR_ERROR_INPUT, "expected a node with a named 'frame' and 'metrics'");
    const tr_json *id = tr_json_get(metrics, "_hatchet_nid", TR_JSON_NUMBER);
    void *earlier = NULL;
    if (id && id->number >= 0 &&
        g_hash_table_lookup_extended(p->rows, &id->number, NULL, &earlier) &&
        strcmp(p->run->tree->name[GPOINTER_TO_UINT(earlier)], name) == 0) {
        tr_note(p->run->notes, TR_SHARED_NODES_NOTE);
        p->run->overlaps = true;
        *row = GPOINTER_TO_UINT(earlier);
        return true;
    }
    if ((*row = tr_tree_child(p->run->tree, *row, tr_str_of(name), error)) == TR_NO_NODE)
        return false;
    if (id)
        g_hash_table_insert(p->rows, (double *)&id->number, GUINT_TO_POINTER(*row));
    return tr_frame_add_values(p->columns, p->run, metrics, *row, TR_WHOLE_RUN, error);
}

static bool read_literal(tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error);
    if (!root)
        return false;
    if (root->items.count == 0 || !tr_json_get(root + 1, "metrics", TR_JSON_OBJECT))
        return tr_fail_other_json(error, source, "metrics");
    g_autoptr(tr_frame_columns) columns = tr_frame_columns_new(NULL);
    g_autoptr(GHashTable) rows = g_hash_table_new(g_double_hash, g_double_equal);
    parser p = {tr_source_add_run(source, NULL), source->doc, columns, rows};
    p.run->reduced = true;
    return tr_visit_json_tree(source->doc, root, add_node, &p, error);
}

static bool sniff_literal(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '[', "frame") && tr_head_has_key(head, '[', "metrics");
}

const tr_reader tr_reader_hatchet_literal = {
    .name = "hatchet", .sniff = sniff_literal, .read = read_literal};
