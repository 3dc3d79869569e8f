/* The JSON of a Hatchet GraphFrame, or of a Thicket, which has a run for each of its profiles. */
#include "base/bounds.h"
#include "formats/json_profile.h"
#include "formats/profile/caliper/meaning.h"
#include "formats/profile/hatchet/columns.h"
#include "formats/profile/shared_tree.h"
#include "formats/reader.h"

typedef struct {
    const tr_json *json;
    bool has_caller, is_placed;
    tr_node place; /* in the shared tree */
} node;

typedef struct {
    tr_source *source;
    const tr_json *root;
    tr_tree *ids; /* only roots: the place of an id is that of its node in `nodes` */
    GArray *nodes;
    tr_shared_tree *shared;
    bool has_shared_nodes;
    GHashTable *runs; /* by the profile's id, as text: a double cannot hold it */
} parser;

static node *find_node(const parser *p, const tr_json *id, GError **error)
{
    tr_str text = id->type < TR_JSON_ARRAY ? tr_json_text(p->source->doc, id) : tr_str_of("");
    tr_node index = tr_tree_child(p->ids, TR_NO_NODE, text, NULL);
    if (index < p->nodes->len)
        return &g_array_index(p->nodes, node, index);
    (void)tr_json_fail(error, p->source->doc, id, "the graph has no node '%.*s'", TR_STR_ARG(text));
    return NULL;
}

static bool list_nodes(parser *p, const tr_json *graph, GError **error)
{
    TR_JSON_EACH (part, graph) {
        if (part->type != TR_JSON_OBJECT)
            return tr_json_fail(error, p->source->doc, part, "expected an object of nodes");
        TR_JSON_EACH (id, part) {
            tr_node index = tr_tree_child(p->ids, TR_NO_NODE, tr_str_of(id->string), error);
            if (index == TR_NO_NODE || !tr_json_get(id + 1, "children", TR_JSON_ARRAY))
                return index == TR_NO_NODE
                           ? tr_json_blame(p->source->doc, id, error)
                           : tr_json_fail(error, p->source->doc, id,
                                          "expected a node with 'data' and 'children'");
            if (index == p->nodes->len)
                g_array_append_vals(p->nodes, &(node){.json = id + 1}, 1);
        }
    }
    for (size_t i = 0; i < p->nodes->len; i++) {
        const tr_json *children =
            tr_json_get(g_array_index(p->nodes, node, i).json, "children", TR_JSON_ARRAY);
        TR_JSON_EACH (id, children) {
            node *child = find_node(p, id, error);
            if (!child)
                return false;
            p->has_shared_nodes |= child->has_caller;
            child->has_caller = true;
        }
    }
    return true;
}

static bool place_node(const parser *p, node *n, tr_node parent, GPtrArray *queue, GError **error)
{
    const tr_json *frame = tr_json_get(n->json, "data", TR_JSON_OBJECT);
    g_autofree char *name = frame ? tr_frame_name(p->source->doc, frame) : NULL;
    if (!name)
        return tr_json_fail(error, p->source->doc, n->json, "this node has no name");
    n->is_placed = true;
    n->place = tr_tree_child(p->shared->tree, parent, tr_str_of(name), error);
    g_ptr_array_add(queue, n);
    return n->place != TR_NO_NODE || tr_json_blame(p->source->doc, n->json, error);
}

/* Breadth first from the roots; then from whatever only a cycle leads to. */
static bool span_graph(parser *p, GError **error)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    size_t count = p->nodes->len, done = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        node *top = &g_array_index(p->nodes, node, i < count ? i : i - count);
        if (top->is_placed || (i < count && top->has_caller))
            continue;
        p->has_shared_nodes |= top->has_caller;
        if (!place_node(p, top, TR_NO_NODE, queue, error))
            return false;
        for (; done < queue->len; done++) {
            const node *caller = queue->pdata[done];
            const tr_json *children = tr_json_get(caller->json, "children", TR_JSON_ARRAY);
            TR_JSON_EACH (id, children) {
                node *child = find_node(p, id, NULL);
                if (!child->is_placed && !place_node(p, child, caller->place, queue, error))
                    return false;
            }
        }
    }
    return true;
}

static char *profile_of(const parser *p, const tr_json *record)
{
    const tr_json *id = tr_json_get(record, "profile", TR_JSON_NUMBER);
    id = id ? id : tr_json_get(record, "profile", TR_JSON_STRING);
    return id ? tr_str_dup(tr_json_text(p->source->doc, id)) : g_strdup("");
}

/* The place of a record's run among the source's, or -1 past the limit. */
static int run_of(const parser *p, const tr_json *record, GError **error)
{
    g_autofree char *id = profile_of(p, record);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(p->runs, id));
    if (place > 0)
        return (int)place - 1;
    if (p->source->runs->len == TR_MAX_RUNS_IN_FILE)
        return tr_json_fail(error, p->source->doc, record, "more profiles than the limit of %d",
                            TR_MAX_RUNS_IN_FILE) -
               1;
    const tr_json *files = tr_json_get(p->root, "profile_mapping", TR_JSON_OBJECT);
    const char *file = files ? tr_json_string_in(files, id) : NULL;
    tr_run *run = tr_source_add_run(p->source, file ? file : *id ? id : NULL);
    run->format = *id ? "thicket" : run->format;
    run->overlaps = p->has_shared_nodes;
    if (p->has_shared_nodes)
        tr_note(run->notes, TR_SHARED_NODES_NOTE);
    g_hash_table_insert(p->runs, g_steal_pointer(&id), GUINT_TO_POINTER(p->source->runs->len));
    return (int)p->source->runs->len - 1;
}

/* Thicket pads a profile with empty records for the nodes that only others have. */
static bool is_padding(const tr_json *record)
{
    static const char *const KEYS[] = {"node", "profile", "rank", "thread", "nid", NULL};
    bool has_profile = false;
    TR_JSON_EACH (key, record) {
        has_profile |= strcmp(key->string, "profile") == 0;
        if (key[1].type == TR_JSON_NUMBER && !isnan(key[1].number) &&
            !g_strv_contains(KEYS, key->string))
            return false;
    }
    return has_profile;
}

static int64_t index_in(const tr_json *record, const char *key)
{
    double number = tr_json_number_in(record, key);
    return number >= 0 && number <= G_MAXINT32 ? (int64_t)number : -1;
}

static bool add_record(const parser *p, tr_frame_columns *columns, const tr_json *record,
                       GError **error)
{
    const tr_json *id = tr_json_get(record, "node", TR_JSON_NUMBER);
    if (!id)
        return tr_json_fail(error, p->source->doc, record, "expected a row with a 'node'");
    if (is_padding(record))
        return true;
    const node *n = find_node(p, id, error);
    int place = n ? run_of(p, record, error) : -1;
    if (place < 0)
        return false;
    tr_run *run = p->source->runs->pdata[place];
    const char *channel = tr_json_string_in(record, "spot.channel");
    if (channel && strcmp(channel, "regionprofile") != 0) {
        tr_note(run->notes, TR_CALI_CHANNEL_NOTE);
        return true;
    }
    int64_t rank = index_in(record, "rank"), thread = index_in(record, "thread");
    uint32_t location = rank < 0 && thread < 0
                            ? TR_WHOLE_RUN
                            : tr_run_location(run, (tr_location){MAX(rank, 0), MAX(thread, 0)});
    tr_node row = tr_shared_row(p->shared, p->source->runs, (size_t)place, n->place, error);
    return (row != TR_NO_NODE && tr_frame_add_values(columns, run, record, row, location, error)) ||
           tr_json_blame(p->source->doc, record, error);
}

static void add_metadata(const parser *p)
{
    static const char *const SKIPPED[] = {"profile", NULL};
    const tr_json *records = tr_json_get(p->root, "metadata", TR_JSON_ARRAY);
    const tr_json *stats = tr_json_get(p->root, "stats", TR_JSON_ARRAY);
    if (!records)
        return;
    TR_JSON_EACH (record, records) {
        g_autofree char *id = profile_of(p, record);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(p->runs, id));
        if (place == 0)
            continue;
        tr_run *run = p->source->runs->pdata[place - 1];
        tr_add_json_metadata(run, p->source->doc, record, SKIPPED);
        tr_cali_set_ranks(run);
        if (place == 1 && stats && stats->items.count > 0 && stats[1].type == TR_JSON_OBJECT &&
            stats[1].items.count > 2)
            tr_note(run->notes,
                    "the table of statistics is not read; `treering stats` computes them anew");
    }
}

static bool check_indices(const parser *p, GError **error)
{
    static const char *const KNOWN[] = {"node", "rank", "thread", "profile", NULL};
    const tr_json *indices = tr_json_get(p->root, "dataframe_indices", TR_JSON_ARRAY);
    if (indices)
        TR_JSON_EACH (index, indices)
            if (index->type == TR_JSON_STRING && !g_strv_contains(KNOWN, index->string))
                return tr_json_fail(
                    error, p->source->doc, index,
                    "the index '%s' is not supported, only node, rank, thread and profile",
                    index->string);
    return true;
}

static bool read_frame(tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error);
    if (!root)
        return false;
    const tr_json *graph = tr_json_get(root, "graph", TR_JSON_ARRAY),
                  *records = tr_json_get(root, "dataframe", TR_JSON_ARRAY);
    if (!graph || !records)
        return tr_fail_other_json(error, source, graph ? "dataframe" : "graph");
    g_autoptr(tr_tree) ids = tr_tree_new();
    g_autoptr(tr_shared_tree) shared = tr_shared_tree_new();
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(node));
    g_autoptr(GHashTable) runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    g_autoptr(tr_frame_columns) columns = tr_frame_columns_new(root);
    parser p = {
        .source = source, .root = root, .ids = ids, .nodes = nodes, .shared = shared, .runs = runs};
    if (!check_indices(&p, error) || !list_nodes(&p, graph, error) || !span_graph(&p, error))
        return false;
    TR_JSON_EACH (record, records)
        if (!add_record(&p, columns, record, error))
            return false;
    add_metadata(&p);
    return source->runs->len > 0 ||
           tr_json_fail(error, source->doc, records, "the data frame has no values");
}

static bool sniff_frame(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "dataframe_indices") ||
           (tr_head_has_key(head, '{', "graph") && tr_head_has_key(head, '{', "data") &&
            tr_head_has_key(head, '{', "children"));
}

const tr_reader tr_reader_hatchet = {.name = "hatchet", .sniff = sniff_frame, .read = read_frame};
