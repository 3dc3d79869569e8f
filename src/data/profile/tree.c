#include "data/profile/tree.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/tally.h"

static uint32_t hash_name(tr_str name)
{
    uint64_t hash = name.size, word = 0;
    for (; name.size >= sizeof word; name.at += sizeof word, name.size -= sizeof word) {
        memcpy(&word, name.at, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    for (word = 0; name.size > 0; name.size--)
        word = word << 8 | (unsigned char)*name.at++;
    return (uint32_t)((hash ^ word) * 0x9E3779B97F4A7C15U >> 32);
}

static size_t first_slot(const tr_tree *tree, tr_node parent, uint32_t name_hash)
{
    return (((uint64_t)parent << 32 | name_hash) * 0x9E3779B97F4A7C15U) >> 36 &
           (2 * tree->capacity - 1);
}

/* A large table's slots are not in the cache, so loops ask for them this many nodes ahead. */
enum { AHEAD = 16 };

/* The slot that holds this child, or the empty one where it belongs. */
static tr_node *find_slot(const tr_tree *tree, tr_node parent, tr_str name, uint32_t name_hash)
{
    size_t mask = 2 * tree->capacity - 1;
    for (size_t slot = first_slot(tree, parent, name_hash);; slot++) {
        tr_node node = tree->slots[slot & mask];
        if (node == TR_NO_NODE ||
            (tree->name_hash[node] == name_hash && tree->parent[node] == parent &&
             tr_str_is(name, tree->name[node])))
            return &tree->slots[slot & mask];
    }
}

static void grow(tr_tree *tree)
{
    /* It starts small, since a study may have a great many runs of one region. */
    size_t capacity = tree->capacity = MAX((tree->capacity < 256 ? 8 : 2) * tree->capacity, 4);
    tree->parent = g_renew(tr_node, tree->parent, capacity);
    tree->depth = g_renew(uint32_t, tree->depth, capacity);
    tree->name = g_renew(const char *, tree->name, capacity);
    tree->order = g_renew(double, tree->order, capacity);
    tree->name_hash = g_renew(uint32_t, tree->name_hash, capacity);
    if (tree->origin)
        tree->origin = g_renew(tr_origin, tree->origin, capacity);
    tree->slots = g_renew(tr_node, tree->slots, 2 * capacity);
    memset(tree->slots, 0xFF, 2 * capacity * sizeof *tree->slots);
    for (tr_node n = 0; n < tree->count; n++) {
        if (n + AHEAD < tree->count)
            __builtin_prefetch(&tree->slots[first_slot(tree, tree->parent[n + AHEAD],
                                                       tree->name_hash[n + AHEAD])]);
        size_t slot = first_slot(tree, tree->parent[n], tree->name_hash[n]);
        while (tree->slots[slot] != TR_NO_NODE)
            slot = (slot + 1) & (2 * capacity - 1);
        tree->slots[slot] = n;
    }
}

tr_tree *tr_tree_new(void)
{
    tr_tree *tree = g_new0(tr_tree, 1);
    tree->strings = g_string_chunk_new(128);
    grow(tree);
    return tree;
}

tr_tree *tr_tree_share(tr_tree *tree)
{
    tree->sharers++;
    return tree;
}

void tr_tree_free(tr_tree *tree)
{
    if (tree->sharers-- > 0)
        return;
    g_free(tree->parent);
    g_free(tree->depth);
    g_free(tree->name);
    g_free(tree->order);
    g_free(tree->origin);
    g_free(tree->end);
    g_free(tree->name_hash);
    g_free(tree->slots);
    g_string_chunk_free(tree->strings);
    g_free(tree);
}

tr_node tr_tree_find(const tr_tree *tree, tr_node parent, tr_str name)
{
    return *find_slot(tree, parent, name, hash_name(name));
}

static bool has_room(const tr_tree *tree, uint32_t depth, GError **error)
{
    if (tree->count >= TR_MAX_NODES)
        return tr_fail(error, TR_ERROR_INPUT, "more call paths than the limit of %d", TR_MAX_NODES);
    if (depth >= TR_MAX_DEPTH)
        return tr_fail(error, TR_ERROR_INPUT, "a call path is deeper than the limit of %d",
                       TR_MAX_DEPTH);
    return true;
}

static tr_node find_or_add(tr_tree *tree, tr_node parent, tr_str name, uint32_t name_hash,
                           GError **error)
{
    if (tree->count == tree->capacity)
        grow(tree);
    tr_node *slot = find_slot(tree, parent, name, name_hash);
    if (*slot != TR_NO_NODE)
        return *slot;
    uint32_t depth = parent == TR_NO_NODE ? 0 : tree->depth[parent] + 1;
    if (!has_room(tree, depth, error))
        return TR_NO_NODE;

    tr_node node = *slot = (tr_node)tree->count++;
    tree->parent[node] = parent;
    tree->depth[node] = depth;
    tree->name[node] = g_string_chunk_insert_len(tree->strings, name.at, (gssize)name.size);
    tree->name_hash[node] = name_hash;
    tree->order[node] = NAN;
    if (tree->origin)
        tree->origin[node] = (tr_origin){0};
    return node;
}

tr_node tr_tree_child(tr_tree *tree, tr_node parent, tr_str name, GError **error)
{
    if (memchr(name.at, '\0', name.size)) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "a region's name holds a NUL byte");
        return TR_NO_NODE;
    }
    return find_or_add(tree, parent, name, hash_name(name), error);
}

tr_node tr_tree_adopt(tr_tree *tree, tr_node parent, const tr_tree *from, tr_node node,
                      GError **error)
{
    tr_node own =
        find_or_add(tree, parent, tr_str_of(from->name[node]), from->name_hash[node], error);
    if (own == TR_NO_NODE)
        return own;
    if (isnan(tree->order[own]))
        tree->order[own] = from->order[node];
    if (from->origin)
        tr_tree_set_origin(tree, own, from->origin[node]);
    return own;
}

tr_node *tr_tree_merge(tr_tree *tree, const tr_tree *from, GError **error)
{
    g_autofree tr_node *own = g_new(tr_node, from->count + 1);
    for (tr_node node = 0; node < from->count; node++) {
        tr_node up = from->parent[node],
                later = node + AHEAD < from->count ? from->parent[node + AHEAD] : TR_NO_NODE;
        if (later < node)
            __builtin_prefetch(
                &tree->slots[first_slot(tree, own[later], from->name_hash[node + AHEAD])]);
        own[node] = tr_tree_adopt(tree, up == TR_NO_NODE ? up : own[up], from, node, error);
        if (own[node] == TR_NO_NODE)
            return NULL;
    }
    return g_steal_pointer(&own);
}

static const char *agree(const char *known, const char *given)
{
    if (!given || (known && strcmp(known, given) == 0))
        return known;
    return known ? "(several)" : g_intern_string(given);
}

void tr_tree_set_origin(tr_tree *tree, tr_node node, tr_origin origin)
{
    if (!origin.module && !origin.file)
        return;
    if (!tree->origin)
        tree->origin = g_new0(tr_origin, tree->capacity);
    tr_origin *own = &tree->origin[node];
    *own = (tr_origin){agree(own->module, origin.module), agree(own->file, origin.file)};
}

tr_origin tr_tree_origin(const tr_tree *tree, tr_node node)
{
    return tree->origin ? tree->origin[node] : (tr_origin){0};
}

static int by_order(const void *left, const void *right, void *orders)
{
    double a = ((double *)orders)[*(const tr_node *)left];
    double b = ((double *)orders)[*(const tr_node *)right];
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

/* A node's place is its parent's, plus one, plus the sizes of the siblings that sort before it. */
static tr_node *preorder_places(const tr_tree *tree, const tr_node *size, const double *order)
{
    g_autoptr(GArray) sorted = g_array_sized_new(false, false, sizeof(tr_node), (guint)tree->count);
    for (tr_node n = 0; n < tree->count; n++)
        g_array_append_val(sorted, n);
    g_array_sort_with_data(sorted, by_order, (double *)order); /* a stable sort */

    tr_node *place = g_new(tr_node, tree->count + 1);
    g_autofree tr_node *taken = g_new0(tr_node, tree->count + 1); /* [0] is for the roots */
    for (size_t i = 0; i < tree->count; i++) {
        tr_node n = g_array_index(sorted, tr_node, i);
        tr_node *below_parent = &taken[(tr_node)(tree->parent[n] + 1)];
        place[n] = *below_parent;
        *below_parent += size[n];
    }
    for (tr_node n = 0; n < tree->count; n++)
        if (tree->parent[n] != TR_NO_NODE)
            place[n] += place[tree->parent[n]] + 1;
    return place;
}

static void *permute(void *array, size_t item_size, const tr_node *place, size_t count)
{
    char *moved = array ? g_malloc_n(count, item_size) : NULL;
    for (size_t n = 0; moved && n < count; n++)
        memcpy(moved + place[n] * item_size, (char *)array + n * item_size, item_size);
    g_free(array);
    return moved;
}

tr_node *tr_tree_sort(tr_tree *tree)
{
    size_t count = tree->count;
    tr_node *size = g_new0(tr_node, count + 1);
    for (size_t n = count; n-- > 0;) {
        size[n]++;
        if (tree->parent[n] != TR_NO_NODE)
            size[tree->parent[n]] += size[n];
    }
    tr_node *place = preorder_places(tree, size, tree->order);
    for (size_t n = 0; n < count; n++) {
        size[n] += place[n];
        tree->order[n] = (double)n; /* so that a tree made from this one keeps the order */
        if (tree->parent[n] != TR_NO_NODE)
            tree->parent[n] = place[tree->parent[n]];
    }
    tree->end = permute(size, sizeof *size, place, count);
    tree->parent = permute(tree->parent, sizeof *tree->parent, place, count);
    tree->depth = permute(tree->depth, sizeof *tree->depth, place, count);
    tree->name = permute(tree->name, sizeof *tree->name, place, count);
    tree->name_hash = permute(tree->name_hash, sizeof *tree->name_hash, place, count);
    tree->origin = permute(tree->origin, sizeof *tree->origin, place, count);
    g_clear_pointer(&tree->slots, g_free);
    return place;
}

void tr_sum_subtrees(double *value, const tr_node *parent, size_t count)
{
    for (size_t i = count; i-- > 0;)
        if (parent[i] != TR_NO_NODE)
            value[parent[i]] = tr_add_present(value[parent[i]], value[i]);
}

void tr_mark_ancestors(bool *marked, const tr_tree *tree)
{
    for (size_t node = tree->count; node-- > 0;)
        if (marked[node] && tree->parent[node] != TR_NO_NODE)
            marked[tree->parent[node]] = true;
}

GPtrArray *tr_tree_names(const tr_tree *tree)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t node = 0; node < tree->count; node++)
        if (g_hash_table_add(seen, (char *)tree->name[node]))
            g_ptr_array_add(names, (char *)tree->name[node]);
    return names;
}

tr_node *tr_tree_walk(const tr_tree *tree, const double *order)
{
    g_autofree tr_node *size = g_new(tr_node, tree->count);
    for (tr_node node = 0; node < tree->count; node++)
        size[node] = tree->end[node] - node;
    g_autofree tr_node *place = preorder_places(tree, size, order);
    tr_node *walk = g_new(tr_node, tree->count);
    for (tr_node node = 0; node < tree->count; node++)
        walk[place[node]] = node;
    return walk;
}
