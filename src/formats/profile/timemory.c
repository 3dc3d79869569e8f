/* timemory's JSON, in the tree or the flat layout. It writes a file for each component, such as
 * wall.tree.json and peak_rss.tree.json, so those of one folder and prefix are read as one run. */
#include "base/number.h"
#include "base/text.h"
#include "base/unpack.h"
#include "formats/headings.h"
#include "formats/json_profile.h"
#include "formats/reader.h"

typedef struct {
    tr_run *run;
    const tr_json_doc *doc;
    GHashTable *seen; /* the components so far: one may come in both layouts */
    GArray *views;    /* of tr_views: one for each number that the component measures */
    tr_column *laps;  /* NULL once a component has given them */
    uint32_t location;
} parser;

/* Item `index` of a pair or an array; a single value stands for all. */
static const tr_json *part_of(const tr_json *value, size_t index)
{
    if (!value || value->type < TR_JSON_ARRAY)
        return value;
    TR_JSON_EACH (item, value)
        if ((value->type == TR_JSON_ARRAY || strcmp(item->string, "cereal_class_version") != 0) &&
            index-- == 0)
            return item + (value->type == TR_JSON_OBJECT);
    return NULL;
}

static const tr_json *member(const tr_json *object, const char *key)
{
    const tr_json *found = NULL;
    for (tr_json_type type = TR_JSON_NUMBER; object && !found && type <= TR_JSON_OBJECT; type++)
        found = tr_json_get(object, key, type);
    return found;
}

static const char *text_of(const tr_json *value)
{
    return value && value->type == TR_JSON_STRING ? value->string : NULL;
}

static bool add_metrics(parser *p, const tr_json *component, const char *id, GError **error)
{
    const tr_json *types = member(component, "type");
    size_t count = types && types->type == TR_JSON_ARRAY ? types->items.count : 1;
    g_array_set_size(p->views, 0);
    for (size_t i = 0; i < count; i++) {
        const char *label = count > 1 ? text_of(part_of(types, i)) : NULL;
        g_autofree char *name = g_strdup(label ? label : id);
        tr_metric hint = tr_metric_from_heading(g_strstrip(name), TR_KIND_EXCLUSIVE);
        tr_metric metric =
            tr_metric_named(name, NULL, text_of(part_of(member(component, "unit_repr"), i)));
        metric.priority = metric.is_time ? 10 + (strcmp(id, "wall_clock") == 0) : 2;
        tr_views views = {0};
        /* A component reports a difference over the region, unless it reports a level or a rate. */
        if (strstr(id, "current_") || strchr(metric.unit, '%') || strchr(metric.unit, '/') ||
            (hint.kind == TR_KIND_OTHER && !strstr(id, "_rss"))) {
            metric.kind = TR_KIND_OTHER;
            metric.combine = strstr(id, "peak") ? TR_COMBINE_MAX : TR_COMBINE_NONE;
            metric.better = TR_BETTER_UNKNOWN;
            metric.priority = 2;
            views.inclusive = tr_run_column(p->run, &metric, error);
        } else {
            tr_run_views(p->run, &metric, &views, error);
        }
        if (!views.inclusive)
            return false;
        g_array_append_val(p->views, views);
    }
    return true;
}

static bool add_entry(const parser *p, tr_node row, const tr_json *entry, tr_kind kind,
                      GError **error)
{
    const tr_json *data = member(entry, "repr_data");
    if (!data)
        return tr_fail(error, TR_ERROR_INPUT, "expected an 'entry' with 'repr_data'");
    for (size_t i = 0; i < p->views->len; i++) {
        tr_views views = g_array_index(p->views, tr_views, i);
        tr_column *column = kind == TR_KIND_INCLUSIVE ? views.inclusive : views.exclusive;
        const tr_json *value = part_of(data, i);
        if (!value || value->type != TR_JSON_NUMBER ||
            (data->type >= TR_JSON_ARRAY && part_of(data, p->views->len)))
            tr_note(p->run->notes,
                    "some values of '%s' are nested or have no label, and are not read",
                    views.inclusive->metric.family);
        else if (column)
            tr_column_add(column, row, p->location, value->number);
    }
    if (p->laps && kind == TR_KIND_INCLUSIVE)
        tr_column_add(p->laps, row, p->location, tr_json_number_in(entry, "laps"));
    return true;
}

static bool add_tree_node(void *data, const tr_json *tree, tr_node *row, GError **error)
{
    const parser *p = data;
    const tr_json *node = tr_json_get(tree, "node", TR_JSON_OBJECT);
    const char *name = text_of(member(node, "prefix"));
    if (!name)
        return tr_fail(error, TR_ERROR_INPUT, "expected a 'node' with a 'prefix'");
    if (tr_json_number_in(node, "hash") == 0) /* a placeholder above the roots */
        return true;
    *row = tr_tree_child(p->run->tree, *row, tr_str_of(name), error);
    return *row != TR_NO_NODE &&
           add_entry(p, *row, member(member(node, "inclusive"), "entry"), TR_KIND_INCLUSIVE,
                     error) &&
           add_entry(p, *row, member(member(node, "exclusive"), "entry"), TR_KIND_EXCLUSIVE, error);
}

/* "|0>>>   |_solve" is "solve". */
static tr_str undecorated(const char *prefix)
{
    const char *arrows = strstr(prefix, ">>>");
    tr_str name = tr_str_trim(tr_str_of(arrows ? arrows + strlen(">>>") : prefix));
    tr_str_skip(&name, "|_");
    return name;
}

typedef struct {
    double depth;
    tr_node row;
} ancestor;

/* The flat layout has inclusive values only, so each is also taken from its parent's exclusive. */
static bool add_flat_nodes(const parser *p, const tr_json *nodes, GError **error)
{
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(ancestor));
    TR_JSON_EACH (node, nodes) {
        const char *prefix = tr_json_string_in(node, "prefix");
        const tr_json *entry = member(node, "entry");
        ancestor self = {.depth = tr_json_number_in(node, "depth")};
        if (!prefix || isnan(self.depth))
            return tr_json_fail(error, p->doc, node, "expected 'prefix' and 'depth'");
        while (stack->len > 0 && g_array_index(stack, ancestor, stack->len - 1).depth >= self.depth)
            g_array_set_size(stack, stack->len - 1);
        tr_node parent =
            stack->len > 0 ? g_array_index(stack, ancestor, stack->len - 1).row : TR_NO_NODE;
        self.row = tr_tree_child(p->run->tree, parent, undecorated(prefix), error);
        if (self.row == TR_NO_NODE || !add_entry(p, self.row, entry, TR_KIND_INCLUSIVE, error) ||
            !add_entry(p, self.row, entry, TR_KIND_EXCLUSIVE, error))
            return tr_json_blame(p->doc, node, error);
        for (size_t i = 0; parent != TR_NO_NODE && i < p->views->len; i++) {
            tr_column *own = g_array_index(p->views, tr_views, i).exclusive;
            const tr_json *value = part_of(member(entry, "repr_data"), i);
            if (own && value && value->type == TR_JSON_NUMBER)
                tr_column_add(own, parent, p->location, -value->number);
        }
        g_array_append_val(stack, self);
    }
    return true;
}

static bool add_rank(parser *p, const tr_json *rank, int64_t place, GError **error)
{
    const tr_json *list = tr_json_get(rank, "graph", TR_JSON_ARRAY);
    double number = tr_json_number_in(rank, "rank");
    p->location = tr_run_location(
        p->run,
        (tr_location){.rank = number >= 0 && number <= G_MAXINT32 ? (int64_t)number : place});
    list = list ? list : rank;
    if (list->type != TR_JSON_ARRAY) /* a rank that measured nothing */
        return true;
    return list->items.count > 0 && member(list + 1, "prefix")
               ? add_flat_nodes(p, list, error)
               : tr_visit_json_tree(p->doc, list, add_tree_node, p, error);
}

static bool add_component(parser *p, const tr_json *key, GError **error)
{
    static const char *const LAYOUTS[] = {"mpi", "upcxx", "ranks", "graph"};
    const tr_json *component = key + 1, *ranks = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(LAYOUTS) && (!ranks || ranks->items.count == 0); i++)
        ranks = tr_json_get(component, LAYOUTS[i], TR_JSON_ARRAY);
    const char *given = text_of(member(member(component, "properties"), "id"));
    char *id = g_ascii_strdown(given ? given : key->string, -1);
    if (!ranks || g_hash_table_contains(p->seen, id)) {
        g_free(id);
        return true;
    }
    g_hash_table_add(p->seen, id);
    if (!add_metrics(p, component, id, error))
        return tr_json_blame(p->doc, component, error);
    if (p->laps)
        tr_add_json_metadata(p->run, p->doc, component, NULL);
    p->run->sums_threads |= tr_json_number_in(component, "thread_count") > 1;
    /* A serial run's `graph` may hold the nodes themselves, with no array for its one rank. */
    bool ok = true, is_one_rank = ranks->items.count > 0 &&
                                  (member(ranks + 1, "node") || member(ranks + 1, "prefix"));
    int64_t place = 0;
    TR_JSON_EACH (rank, ranks)
        ok = ok && (is_one_rank || add_rank(p, rank, place++, error));
    ok = ok && (!is_one_rank || add_rank(p, ranks, 0, error));
    p->laps = NULL;
    return ok;
}

static const tr_json *open_file(tr_source *source, const char *path, GError **error)
{
    const tr_json *root =
        tr_source_open(source, path, error) ? tr_source_json(source, error) : NULL;
    const tr_json *top = root ? tr_json_get(root, "timemory", TR_JSON_OBJECT) : NULL;
    if (root && !top)
        tr_fail_other_json(error, source, "timemory");
    return top;
}

static bool add_metadata(tr_source *source, tr_run *run, const char *path, GError **error)
{
    const tr_json *top = open_file(source, path, error), *metadata = member(top, "metadata");
    const tr_json *parts[] = {metadata, member(metadata, "info"), member(metadata, "user")};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            tr_add_json_metadata(run, source->doc, parts[i], NULL);
    return top;
}

static bool sniff_timemory(const char *path G_GNUC_UNUSED, tr_str head)
{
    head = tr_str_trim(head);
    return tr_str_skip(&head, "{") &&
           (head = tr_str_trim(head), tr_str_skip(&head, "\"timemory\""));
}

static bool is_timemory_file(const char *path)
{
    g_autoptr(tr_stream) in =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? tr_stream_open(path, NULL, NULL) : NULL;
    return in && sniff_timemory(path, tr_stream_head(in));
}

static bool read_timemory(tr_source *source, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) views = g_array_new(false, false, sizeof(tr_views));
    parser p = {.run = tr_source_add_run(source, NULL), .seen = seen, .views = views};
    tr_metric laps = tr_metric_of_calls("laps");
    p.laps = tr_run_add_column(p.run, &laps);
    /* Backwards, wall.tree.json comes before its flat twin, and before most other components. */
    for (size_t i = source->files->len; i-- > 0;) {
        const tr_json *top = open_file(source, source->files->pdata[i], error);
        if (!top)
            return false;
        p.doc = source->doc;
        TR_JSON_EACH (key, top)
            if (!add_component(&p, key, error))
                return false;
    }
    if (p.laps)
        return tr_fail(error, TR_ERROR_FOREIGN,
                       "%s:1: this timemory file holds no measurements; name a component's file, "
                       "or the folder",
                       source->path);
    g_autofree char *folder = g_path_get_dirname(source->files->pdata[0]),
                    *metadata = tr_path_in(folder, "metadata.json");
    return !is_timemory_file(metadata) || add_metadata(source, p.run, metadata, error);
}

/* The first value under `key` in the head of a JSON file, if that is a string. */
static char *first_text(tr_str head, const char *key)
{
    const char *found = memmem(head.at, head.size, key, strlen(key));
    tr_str rest =
        tr_str_between(found ? found + strlen(key) : head.at + head.size, head.at + head.size);
    tr_str_take_until(&rest, ':');
    rest = tr_str_trim(rest);
    return tr_str_skip(&rest, "\"") ? tr_str_dup(tr_str_take_until(&rest, '"')) : NULL;
}

/* The path without the component's name and the endings: "out/p8-wall.tree.json" is of "out/p8". */
static char *run_of(const char *path)
{
    bool may_be = tr_path_has_extension(path, ".json") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(tr_stream) in = may_be ? tr_stream_open(path, NULL, NULL) : NULL;
    if (!in || !sniff_timemory(path, tr_stream_head(in)))
        return NULL;
    g_autofree char *id = first_text(tr_stream_head(in), "\"id\""),
                    *type = first_text(tr_stream_head(in), "\"type\"");
    g_autofree char *folder = g_path_get_dirname(path), *file = g_path_get_basename(path);
    g_autoptr(GString) name = g_string_new(file);
    bool is_named = (id && *id && g_string_replace(name, id, "", 1)) ||
                    (type && *type && g_string_replace(name, type, "", 1));
    if (!is_named)
        return NULL;
    g_string_truncate(name, tr_path_size_unpacked(name->str));
    static const char *const ENDINGS[] = {".json", ".tree", "-", "_", "."};
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++)
        if (g_str_has_suffix(name->str, ENDINGS[i]))
            g_string_truncate(name, name->len - strlen(ENDINGS[i]));
    return g_build_filename(folder, name->str + strspn(name->str, "-_."), NULL);
}

const tr_reader tr_reader_timemory = {
    .name = "timemory", .sniff = sniff_timemory, .whole = run_of, .read = read_timemory};
