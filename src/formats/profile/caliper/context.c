#include "formats/profile/caliper/context.h"

#include <inttypes.h>

#include "base/number.h"

enum { NAME_ID = 8, TYPE_ID = 9, PROPERTIES_ID = 10, LAST_BUILT_IN_ID = 11 };
enum { HIDDEN = 128, NESTED = 256, GLOBAL = 512 };
enum { LONGEST_DECLARATION = 256 }; /* nodes above an attribute's name; real ones have under ten */

typedef struct node node;
struct node {
    uint64_t attribute_id;
    const char *data;
    node *parent;
    tr_cali_attribute *declared; /* if this node names an attribute, and that has been used */

    bool resolved; /* the rest is valid */
    bool in_metadata;
    node *last_region;   /* the lowest node of the chain that is part of the call path */
    tr_cali_place place; /* its row is set only on such nodes, once a record needs it */
};

enum { NODES_PER_BLOCK = 256 };

struct tr_cali_context {
    tr_run *run;
    const tr_read_opts *opts;
    GPtrArray *blocks; /* nodes never move */
    size_t count;
    GPtrArray *by_id;      /* ids are nearly dense, */
    GHashTable *by_far_id; /* but nothing says that they must be */
    GPtrArray *attributes;
    GStringChunk *strings;
    GPtrArray *stack;
};

static node *find(const tr_cali_context *context, uint64_t id)
{
    node *found = id < context->by_id->len ? context->by_id->pdata[id] : NULL;
    return found || !context->by_far_id ? found : g_hash_table_lookup(context->by_far_id, &id);
}

static node *require(const tr_cali_context *context, uint64_t id, GError **error)
{
    node *found = find(context, id);
    if (!found)
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "node %" PRIu64 " is used but not defined",
                    id);
    return found;
}

static void store(tr_cali_context *context, uint64_t id, node value)
{
    if (context->count % NODES_PER_BLOCK == 0)
        g_ptr_array_add(context->blocks, g_new(node, NODES_PER_BLOCK));
    node *block = context->blocks->pdata[context->blocks->len - 1];
    node *stored = &block[context->count++ % NODES_PER_BLOCK];
    *stored = value;
    if (id < 8 * context->count + 4096) {
        if (id >= context->by_id->len)
            g_ptr_array_set_size(context->by_id, (int)id + NODES_PER_BLOCK);
        context->by_id->pdata[id] = stored;
        return;
    }
    if (!context->by_far_id)
        context->by_far_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_hash_table_insert(context->by_far_id, g_memdup2(&id, sizeof id), stored);
}

tr_cali_context *tr_cali_context_new(tr_run *run, const tr_read_opts *opts)
{
    static const char *const TYPES[] = {"usr",  "int",    "uint", "string",
                                        "addr", "double", "bool", "type"};
    tr_cali_context *context = g_new(tr_cali_context, 1);
    *context = (tr_cali_context){
        .run = run,
        .opts = opts,
        .blocks = g_ptr_array_new_with_free_func(g_free),
        .by_id = g_ptr_array_new(),
        .attributes = g_ptr_array_new_with_free_func(g_free),
        .strings = g_string_chunk_new(8192),
        .stack = g_ptr_array_new(),
    };
    for (uint64_t id = 0; id < G_N_ELEMENTS(TYPES); id++)
        store(context, id, (node){.attribute_id = TYPE_ID, .data = TYPES[id]});
    store(context, NAME_ID, (node){.attribute_id = NAME_ID, .data = "cali.attribute.name"});
    store(context, TYPE_ID, (node){.attribute_id = NAME_ID, .data = "cali.attribute.type"});
    store(context, PROPERTIES_ID, (node){.attribute_id = NAME_ID, .data = "cali.attribute.prop"});
    store(context, LAST_BUILT_IN_ID, (node){.attribute_id = TYPE_ID, .data = "ptr"});
    return context;
}

void tr_cali_context_free(tr_cali_context *context)
{
    g_ptr_array_unref(context->blocks);
    g_ptr_array_unref(context->by_id);
    g_clear_pointer(&context->by_far_id, g_hash_table_unref);
    g_ptr_array_unref(context->attributes);
    g_string_chunk_free(context->strings);
    g_ptr_array_unref(context->stack);
    g_free(context);
}

bool tr_cali_define(tr_cali_context *context, uint64_t id, uint64_t attribute, uint64_t parent,
                    tr_str data, bool strict, GError **error)
{
    node *above = parent == TR_CALI_NO_ID ? NULL : require(context, parent, error);
    if (!above && parent != TR_CALI_NO_ID)
        return false;
    const node *old = find(context, id);
    if (old && (strict || id > LAST_BUILT_IN_ID)) {
        bool same =
            old->attribute_id == attribute && old->parent == above && tr_str_is(data, old->data);
        return (same && !strict) ||
               tr_fail(error, TR_ERROR_INPUT,
                       "node %" PRIu64 " is defined twice; if profiles were joined into one file, "
                       "pass them separately",
                       id);
    }
    const char *copy = g_string_chunk_insert_len(context->strings, data.at, (gssize)data.size);
    store(context, id, (node){.attribute_id = attribute, .data = copy, .parent = above});
    return true;
}

/* The nearest value of each kind wins, hence the tests for one that is already set. */
static unsigned read_declaration(const tr_cali_context *context, const node *name,
                                 tr_cali_attribute *attribute)
{
    const char *type = NULL, *properties = NULL;
    const node *n = name->parent;
    for (int i = 0; n && i < LONGEST_DECLARATION; i++, n = n->parent) {
        const node *key = find(context, n->attribute_id);
        if (n->attribute_id == TYPE_ID && !type)
            type = n->data;
        else if (n->attribute_id == PROPERTIES_ID && !properties)
            properties = n->data;
        else if (key && !attribute->alias && strcmp(key->data, "attribute.alias") == 0)
            attribute->alias = n->data;
        else if (key && !attribute->unit &&
                 (strcmp(key->data, "attribute.unit") == 0 || strcmp(key->data, "time.unit") == 0))
            attribute->unit = n->data;
    }
    attribute->numeric = type && (strcmp(type, "double") == 0 || strcmp(type, "int") == 0 ||
                                  strcmp(type, "uint") == 0);
    return properties ? (unsigned)g_ascii_strtoull(properties, NULL, 10) : 0;
}

static tr_cali_attribute *declare(tr_cali_context *context, node *name)
{
    if (name->declared)
        return name->declared;
    tr_cali_attribute *attribute = name->declared = g_new0(tr_cali_attribute, 1);
    g_ptr_array_add(context->attributes, attribute);
    unsigned properties = read_declaration(context, name, attribute);
    const char *const *chosen = context->opts->path_attributes;
    attribute->name = name->data;
    attribute->hidden = properties & HIDDEN;
    attribute->global = properties & GLOBAL;
    attribute->role =
        (attribute->global || attribute->hidden) && strcmp(name->data, "mpi.rank") != 0
            ? TR_CALI_LABEL
            : tr_cali_role_of(name->data);
    attribute->in_path = chosen ? g_strv_contains(chosen, name->data) : (properties & NESTED) != 0;
    attribute->splits = !attribute->in_path && g_strcmp0(context->opts->split_by, name->data) == 0;
    tr_str ended = tr_str_of(name->data);
    if (chosen && (tr_str_skip(&ended, "event.end#") || tr_str_skip(&ended, "event.set#")))
        attribute->ends_other = !g_strv_contains(chosen, ended.at);
    else
        attribute->ends_other = g_str_has_prefix(name->data, "event.end#iteration#");
    return attribute;
}

const tr_cali_attribute *tr_cali_attribute_of(tr_cali_context *context, uint64_t id, GError **error)
{
    node *name = require(context, id, error);
    if (name && name->attribute_id == NAME_ID)
        return declare(context, name);
    if (name)
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "node %" PRIu64 " is not an attribute", id);
    return NULL;
}

GPtrArray *tr_cali_attributes(tr_cali_context *context)
{
    GPtrArray *all = g_ptr_array_new();
    for (size_t i = 0; i < context->count; i++) {
        node *n = (node *)context->blocks->pdata[i / NODES_PER_BLOCK] + i % NODES_PER_BLOCK;
        if (n->attribute_id == NAME_ID)
            g_ptr_array_add(all, declare(context, n));
    }
    return all;
}

static bool resolve_one(tr_cali_context *context, node *n, GError **error)
{
    const tr_cali_attribute *attribute = tr_cali_attribute_of(context, n->attribute_id, error);
    if (!attribute)
        return false;
    n->resolved = true;
    n->place = n->parent ? n->parent->place : TR_CALI_NOWHERE;
    n->place.row = TR_NO_NODE;
    n->last_region = attribute->in_path ? n : n->parent ? n->parent->last_region : NULL;
    n->place.ends_other |= attribute->ends_other;
    n->place.part = attribute->splits ? n->data : n->place.part;
    if (attribute->role == TR_CALI_RANK) {
        double rank = NAN;
        return tr_cali_location(context->run,
                                tr_parse_number(tr_str_of(n->data), &rank) ? rank : NAN,
                                &n->place.location, error);
    }
    if (attribute->role == TR_CALI_MODULE)
        n->place.module = n->data;
    else if (attribute->role == TR_CALI_SOURCE_LINE)
        n->place.source_line = n->data;
    else if (attribute->role == TR_CALI_CHANNEL)
        n->place.other_channel = strcmp(n->data, "regionprofile") != 0;
    return true;
}

static node *pop(GPtrArray *stack)
{
    return stack->len > 0 ? g_ptr_array_steal_index_fast(stack, stack->len - 1) : NULL;
}

static bool resolve(tr_cali_context *context, node *leaf, GError **error)
{
    for (node *n = leaf->parent; n && !n->resolved; n = n->parent)
        g_ptr_array_add(context->stack, n);
    for (node *n = NULL; (n = pop(context->stack));)
        if (!resolve_one(context, n, error))
            return false;
    return resolve_one(context, leaf, error);
}

/* Moves `*row` down along the regions of a chain. From the top, the result is kept in the nodes. */
static bool descend(tr_cali_context *context, node *last_region, tr_node *row, GError **error)
{
    bool from_top = *row == TR_NO_NODE;
    const node *caller = last_region->parent ? last_region->parent->last_region : NULL;
    if (from_top && caller && caller->place.row != TR_NO_NODE) { /* as it nearly always is */
        *row = last_region->place.row = tr_tree_child(context->run->tree, caller->place.row,
                                                      tr_str_of(last_region->data), error);
        return *row != TR_NO_NODE;
    }
    node *n = last_region;
    for (; n && !(from_top && n->place.row != TR_NO_NODE);
         n = n->parent ? n->parent->last_region : NULL)
        g_ptr_array_add(context->stack, n);
    if (n)
        *row = n->place.row;
    while ((n = pop(context->stack))) {
        *row = tr_tree_child(context->run->tree, *row, tr_str_of(n->data), error);
        if (*row == TR_NO_NODE)
            return false;
        if (from_top)
            n->place.row = *row;
    }
    return true;
}

bool tr_cali_locate(tr_cali_context *context, const uint64_t *refs, size_t count,
                    tr_cali_place *place, GError **error)
{
    *place = TR_CALI_NOWHERE;
    for (size_t i = 0; i < count; i++) {
        node *n = require(context, refs[i], error);
        if (!n || (!n->resolved && !resolve(context, n, error)))
            return false;
        place->other_channel |= n->place.other_channel;
        place->ends_other |= n->place.ends_other;
        place->location = MIN(place->location, n->place.location);
        place->part = n->place.part ? n->place.part : place->part;
        place->module = n->place.module ? n->place.module : place->module;
        place->source_line = n->place.source_line ? n->place.source_line : place->source_line;
    }
    for (size_t i = 0; i < count && !place->other_channel; i++) {
        node *last_region = find(context, refs[i])->last_region;
        if (last_region && place->row == TR_NO_NODE && last_region->place.row != TR_NO_NODE)
            place->row = last_region->place.row;
        else if (last_region && !descend(context, last_region, &place->row, error))
            return false;
    }
    return true;
}

bool tr_cali_add_metadata(tr_cali_context *context, uint64_t id, GError **error)
{
    node *n = require(context, id, error);
    if (!n)
        return false;
    for (; n && !n->in_metadata; n = n->parent)
        g_ptr_array_add(context->stack, n);
    while ((n = pop(context->stack))) {
        const tr_cali_attribute *attribute = tr_cali_attribute_of(context, n->attribute_id, error);
        if (!attribute)
            return false;
        n->in_metadata = true;
        if (!attribute->hidden)
            tr_metadata_add(&context->run->metadata, attribute->name, n->data, attribute->numeric);
    }
    return true;
}
