/* Caliper's json-split: rows of cells, each a value or an index into one list of tree nodes. */
#include "base/bounds.h"
#include "base/json.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/json_profile.h"
#include "formats/profile/caliper/meaning.h"
#include "formats/reader.h"

typedef struct {
    const char *name;
    const tr_json *about;
    bool is_value, in_path;
    tr_cali_role role;
    tr_column *metric;    /* made at its first number */
    size_t total, weight; /* for a mean: columns, or the number of columns if there is none */
} column;

typedef struct {
    const tr_json *json;
    const char *label;
    size_t parent;
    tr_node row; /* once a path from the top has led here */
} node;

static const size_t NO_PARENT = SIZE_MAX;

typedef struct {
    tr_run *run;
    const tr_json_doc *doc;
    GArray *columns, *nodes;
    GPtrArray *stack;
    size_t split_by; /* a column, or the number of columns */
} parser;

static column *column_at(const parser *p, size_t index)
{
    return &g_array_index(p->columns, column, index);
}

static size_t find_column(const parser *p, const char *name)
{
    size_t i = 0;
    while (i < p->columns->len && strcmp(column_at(p, i)->name, name) != 0)
        i++;
    return i;
}

static bool read_columns(parser *p, const tr_json *names, const tr_json *abouts, GError **error)
{
    if (names->items.count != abouts->items.count)
        return tr_json_fail(error, p->doc, abouts,
                            "'columns' and 'column_metadata' differ in length");
    if (names->items.count > TR_MAX_METRICS)
        return tr_json_fail(error, p->doc, names, "more columns than the limit of %d",
                            TR_MAX_METRICS);
    const tr_json *about = abouts + 1;
    TR_JSON_EACH (name, names) {
        const tr_json *is_value = tr_json_get(about, "is_value", TR_JSON_BOOL);
        if (name->type != TR_JSON_STRING || !is_value)
            return tr_json_fail(error, p->doc, name, "a column needs a name and 'is_value'");
        column c = {.name = name->string,
                    .about = about,
                    .is_value = is_value->number != 0,
                    .role = tr_cali_role_of(name->string)};
        g_array_append_val(p->columns, c);
        about = tr_json_next(about);
    }
    return true;
}

static bool choose_path(parser *p, const char *const *chosen, const tr_json *names, GError **error)
{
    bool sampled = find_column(p, TR_CALI_SAMPLED_PATH) < p->columns->len;
    const char *const usual[] = {sampled ? TR_CALI_SAMPLED_PATH : "path", NULL};
    for (const char *const *name = chosen ? chosen : usual; *name; name++) {
        size_t i = find_column(p, *name);
        if (i < p->columns->len && !column_at(p, i)->is_value) {
            column_at(p, i)->in_path = true;
            continue;
        }
        g_autoptr(GPtrArray) references = g_ptr_array_new();
        for (i = 0; i < p->columns->len; i++)
            if (!column_at(p, i)->is_value)
                g_ptr_array_add(references, (char *)column_at(p, i)->name);
        g_autofree char *list = tr_text_list(references, 8);
        return tr_json_fail(
            error, p->doc, names,
            "there is no column '%s'; name the call path's with --path-attributes%s%s", *name,
            *list ? ", from " : "", list);
    }
    return true;
}

static bool choose_split(parser *p, const char *name, GError **error)
{
    p->split_by = name ? find_column(p, name) : p->columns->len;
    if (!name)
        return true;
    if (p->split_by < p->columns->len) {
        column *c = column_at(p, p->split_by);
        c->role = c->role == TR_CALI_METRIC ? TR_CALI_LABEL : c->role;
        p->split_by = c->in_path ? p->columns->len : p->split_by;
        return true;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < p->columns->len; i++)
        g_ptr_array_add(names, (char *)column_at(p, i)->name);
    tr_fail_unknown(error, "attribute", name, names);
    g_prefix_error(error, "%s: ", p->run->path);
    return false;
}

static bool is_index(const tr_json *value, size_t count)
{
    return value->type == TR_JSON_NUMBER && value->number >= 0 && value->number < (double)count &&
           value->number == (double)(size_t)value->number;
}

static bool read_nodes(parser *p, const tr_json *list, GError **error)
{
    TR_JSON_EACH (item, list) {
        node n = {.json = item,
                  .label = tr_json_string_in(item, "label"),
                  .parent = NO_PARENT,
                  .row = TR_NO_NODE};
        const tr_json *parent = tr_json_get(item, "parent", TR_JSON_NUMBER);
        if (!n.label)
            return tr_json_fail(error, p->doc, item, "the node has no label");
        if (parent && !is_index(parent, list->items.count))
            return tr_json_fail(error, p->doc, parent, "the parent is not in the list of nodes");
        if (parent)
            n.parent = (size_t)parent->number;
        g_array_append_val(p->nodes, n);
    }
    return true;
}

/* Moves `*row` down along the ancestors of `leaf`. From the top, the result is kept in the nodes.
 */
static bool descend(parser *p, node *leaf, tr_node *row, GError **error)
{
    bool from_top = *row == TR_NO_NODE;
    node *n = leaf;
    while (n && !(from_top && n->row != TR_NO_NODE)) {
        if (p->stack->len > p->nodes->len)
            return tr_json_fail(error, p->doc, n->json, "the node is its own ancestor");
        g_ptr_array_add(p->stack, n);
        n = n->parent == NO_PARENT ? NULL : &g_array_index(p->nodes, node, n->parent);
    }
    if (n)
        *row = n->row;
    while (p->stack->len > 0) {
        n = g_ptr_array_steal_index_fast(p->stack, p->stack->len - 1);
        *row = tr_tree_child(p->run->tree, *row, tr_str_of(n->label), error);
        if (*row == TR_NO_NODE)
            return tr_json_blame(p->doc, n->json, error);
        if (from_top)
            n->row = *row;
    }
    return true;
}

static bool make_metric(parser *p, column *c, GError **error)
{
    const char *unit = tr_json_string_in(c->about, "attribute.unit");
    g_autofree char *twin = g_strconcat(c->name, " (exc)", NULL);
    bool is_alias = tr_json_string_in(c->about, "attribute.alias") || !strpbrk(c->name, "#.");
    tr_metric metric =
        is_alias ? tr_cali_metric_from_alias(c->name, unit, find_column(p, twin) < p->columns->len)
                 : tr_cali_metric(c->name, NULL, unit);
    c->metric = tr_run_column(p->run, &metric, error);
    if (metric.combine == TR_COMBINE_MEAN) {
        g_autoptr(GString) total = g_string_new(c->name);
        g_string_replace(total, "avg#", "sum#", 1);
        g_string_replace(total, "Avg time/rank", "Total time", 1);
        g_string_replace(total, "Calls/rank (avg)", "Calls (total)", 1);
        c->total = strcmp(total->str, c->name) == 0 ? p->columns->len : find_column(p, total->str);
        c->weight = metric.over_ranks ? p->columns->len : find_column(p, "count");
    }
    return c->metric;
}

typedef struct {
    const tr_json **cells; /* with a null behind the last */
    tr_node row;
    uint32_t location;
} record;

static double number_in(const tr_json *cell)
{
    return cell->type == TR_JSON_NUMBER ? cell->number : NAN;
}

static node *node_in(const parser *p, const tr_json *cell)
{
    return &g_array_index(p->nodes, node, (size_t)cell->number);
}

static bool read_place(parser *p, record *r, GError **error)
{
    const char *module = NULL, *source_line = NULL;
    for (size_t i = 0; i < p->columns->len; i++) {
        const column *c = column_at(p, i);
        const tr_json *cell = r->cells[i];
        if (cell->type == TR_JSON_NULL || (c->is_value && c->role != TR_CALI_RANK))
            continue;
        if (!c->is_value && !is_index(cell, p->nodes->len))
            return tr_json_fail(error, p->doc, cell, "'%s' is not an index into the %u nodes",
                                c->name, p->nodes->len);
        const char *label = c->is_value ? NULL : node_in(p, cell)->label;
        double rank = number_in(cell);
        if (label && c->role == TR_CALI_RANK && !tr_parse_number(tr_str_of(label), &rank))
            rank = NAN;
        if (c->role == TR_CALI_RANK && !tr_cali_location(p->run, rank, &r->location, error))
            return tr_json_blame(p->doc, cell, error);
        module = c->role == TR_CALI_MODULE ? label : module;
        source_line = c->role == TR_CALI_SOURCE_LINE ? label : source_line;
        if (label && c->role == TR_CALI_CHANNEL && strcmp(label, "regionprofile") != 0) {
            tr_note(p->run->notes, TR_CALI_CHANNEL_NOTE);
            return true;
        }
    }
    for (size_t i = 0; i < p->columns->len; i++)
        if (column_at(p, i)->in_path && r->cells[i]->type != TR_JSON_NULL &&
            !descend(p, node_in(p, r->cells[i]), &r->row, error))
            return false;
    if (r->row != TR_NO_NODE && (module || source_line))
        tr_cali_set_origin(p->run, r->row, module, source_line);
    return true;
}

static void add_cell(const column *c, const record *r, const tr_json *cell, tr_node row)
{
    if (c->metric->metric.combine == TR_COMBINE_MEAN)
        tr_column_add_mean(c->metric, row, r->location, cell->number, number_in(r->cells[c->total]),
                           number_in(r->cells[c->weight]));
    else
        tr_column_add(c->metric, row, r->location, cell->number);
}

static bool split(const parser *p, const record *r, tr_node *row, GError **error)
{
    const tr_json *cell = r->cells[p->split_by];
    if (cell->type == TR_JSON_NULL || cell->type >= TR_JSON_ARRAY)
        return true;
    const column *c = column_at(p, p->split_by);
    tr_str value = c->is_value ? tr_json_text(p->doc, cell) : tr_str_of(node_in(p, cell)->label);
    return tr_cali_split(p->run, c->name, value, row, error) || tr_json_blame(p->doc, cell, error);
}

static bool read_values(parser *p, const record *r, GError **error)
{
    tr_node row = r->row;
    if (!split(p, r, &row, error))
        return false;
    for (size_t i = 0; i < p->columns->len; i++) {
        column *c = column_at(p, i);
        const tr_json *cell = r->cells[i];
        double *order = &p->run->tree->order[r->row];
        if (c->is_value && c->role == TR_CALI_ORDER && !(*order <= number_in(cell)))
            *order = number_in(cell);
        if (!c->is_value || c->role != TR_CALI_METRIC || cell->type == TR_JSON_NULL)
            continue;
        if (cell->type != TR_JSON_NUMBER) {
            if (c->metric) /* otherwise it is a column of labels */
                return tr_json_fail(error, p->doc, cell, "expected a number for '%s'", c->name);
            continue;
        }
        if (!c->metric && !make_metric(p, c, error))
            return tr_json_blame(p->doc, cell, error);
        add_cell(c, r, cell, row);
        if (row != r->row && c->metric->metric.kind == TR_KIND_INCLUSIVE)
            add_cell(c, r, cell, r->row);
    }
    return true;
}

static bool read_rows(parser *p, const tr_json *rows, GError **error)
{
    static const tr_json null = {.type = TR_JSON_NULL};
    g_autofree const tr_json **cells = g_new0(const tr_json *, p->columns->len + 1);
    cells[p->columns->len] = &null;
    TR_JSON_EACH (row, rows) {
        if (row->type != TR_JSON_ARRAY || row->items.count != p->columns->len)
            return tr_json_fail(error, p->doc, row, "expected a row of %u cells", p->columns->len);
        size_t i = 0;
        TR_JSON_EACH (cell, row)
            cells[i++] = cell;
        record r = {.cells = cells, .row = TR_NO_NODE, .location = TR_WHOLE_RUN};
        if (!read_place(p, &r, error) || (r.row != TR_NO_NODE && !read_values(p, &r, error)))
            return false;
    }
    return true;
}

static void read_metadata(parser *p, const tr_json *root)
{
    static GRegex *printed_double;
    TR_JSON_EACH (key, root) {
        const tr_json *value = key + 1;
        if (value->type == TR_JSON_NULL || value->type >= TR_JSON_ARRAY)
            continue;
        tr_str raw = tr_json_text(p->doc, value);
        g_autofree char *text = g_strndup(raw.at, raw.size);
        bool typed = value->type == TR_JSON_NUMBER ||
                     tr_text_matches(&printed_double, "^-?\\d+\\.\\d{6}$", text);
        tr_metadata_add(&p->run->metadata, key->string, text, typed);
    }
    tr_cali_set_ranks(p->run);
}

static bool read_json_split(tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error);
    if (!root)
        return false;
    const tr_json_doc *doc = source->doc;
    const tr_json *rows = tr_json_get(root, "data", TR_JSON_ARRAY);
    const tr_json *names = tr_json_get(root, "columns", TR_JSON_ARRAY);
    const tr_json *abouts = tr_json_get(root, "column_metadata", TR_JSON_ARRAY);
    const tr_json *node_list = tr_json_get(root, "nodes", TR_JSON_ARRAY);
    if (!abouts && !node_list)
        return tr_fail_other_json(error, source, "column_metadata");
    if (!rows || !names || !abouts || !node_list)
        return tr_json_fail(
            error, doc, root,
            "json-split needs the arrays 'data', 'columns', 'column_metadata' and 'nodes'");

    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(column));
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(node));
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    parser p = {.run = tr_source_add_run(source, NULL),
                .doc = doc,
                .columns = columns,
                .nodes = nodes,
                .stack = stack};
    read_metadata(&p, root);
    return read_columns(&p, names, abouts, error) &&
           choose_path(&p, source->opts->path_attributes, names, error) &&
           choose_split(&p, source->opts->split_by, error) && read_nodes(&p, node_list, error) &&
           read_rows(&p, rows, error);
}

static bool sniff_json_split(const char *path G_GNUC_UNUSED, tr_str head)
{
    tr_str rest = head;
    const char *expected = "{\"data\":[[";
    for (; rest.size > 0 && *expected && (*rest.at == *expected || g_ascii_isspace(*rest.at));
         rest.size--)
        expected += *rest.at++ == *expected;
    return !*expected || tr_head_has_key(head, '{', "column_metadata");
}

/* A .json file, of whichever format, that was cut off before it could show that. */
static bool claims_json_split(const char *path, tr_str head)
{
    tr_str text = tr_str_trim(head);
    return tr_path_has_extension(path, ".json") && head.size < TR_HEAD_BYTES &&
           (text.size == 0 || (strchr("{[", *text.at) && !strchr("}]", text.at[text.size - 1])));
}

const tr_reader tr_reader_json_split = {.name = "caliper-json",
                                        .sniff = sniff_json_split,
                                        .claims = claims_json_split,
                                        .read = read_json_split};
