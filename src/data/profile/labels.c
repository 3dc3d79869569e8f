#include "data/profile/labels.h"

#include "base/text.h"

enum { MAX_CALLERS = 12, MAX_PATH_NAMES = 256, MAX_PHRASE = 76 };

static char *describe_callers(const tr_tree *tree, tr_node node, tr_node farthest, int levels)
{
    tr_node caller = tree->parent[node];
    if (caller == TR_NO_NODE)
        return g_strdup("top level");
    if (levels == 1 || farthest == caller)
        return g_strdup(tree->name[caller]);
    return g_strconcat(tree->name[caller], tree->parent[caller] == farthest ? " ‹ " : " ‹ … ‹ ",
                       tree->name[farthest], NULL);
}

/* Nodes that still look alike share a key. Each round adds one more caller to the keys. */
static GPtrArray *tell_apart(const tr_tree *tree, const tr_node *nodes, size_t count)
{
    GPtrArray *contexts = g_ptr_array_new_full((guint)count, g_free);
    g_ptr_array_set_size(contexts, (int)count);
    g_autofree tr_node *reached = g_memdup2(nodes, count * sizeof *nodes);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_full((guint)count, g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(keys, g_strdup(tree->name[nodes[i]]));

    for (int level = 0; level <= MAX_CALLERS; level++) {
        g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (size_t i = 0; i < count; i++) {
            const char *key = keys->pdata[i];
            if (key)
                g_hash_table_insert(shared, g_strdup(key),
                                    GINT_TO_POINTER(g_hash_table_contains(shared, key)));
        }
        for (size_t i = 0; i < count; i++) {
            g_autofree char *key = g_steal_pointer(&keys->pdata[i]);
            tr_node up = tree->parent[reached[i]];
            if (key && g_hash_table_lookup(shared, key) && level < MAX_CALLERS) {
                keys->pdata[i] =
                    g_strconcat(key, "\n", up == TR_NO_NODE ? "" : tree->name[up], NULL);
                reached[i] = up == TR_NO_NODE ? reached[i] : up;
            } else if (key && level > 0) {
                contexts->pdata[i] = describe_callers(tree, nodes[i], reached[i], level);
            }
        }
    }
    return contexts;
}

GPtrArray *tr_node_contexts(const tr_tree *tree, const tr_node *nodes, size_t count)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree bool *listed = g_new0(bool, tree->count);
    for (size_t i = 0; i < count; i++) {
        g_hash_table_add(names, (char *)tree->name[nodes[i]]);
        listed[nodes[i]] = true;
    }
    g_autoptr(GArray) rivals = g_array_new(false, false, sizeof(tr_node));
    g_array_append_vals(rivals, nodes, (guint)count);
    for (tr_node node = 0; node < tree->count; node++)
        if (!listed[node] && g_hash_table_contains(names, tree->name[node]))
            g_array_append_val(rivals, node);
    GPtrArray *contexts = tell_apart(tree, (tr_node *)(void *)rivals->data, rivals->len);
    g_ptr_array_set_size(contexts, (int)count);
    return contexts;
}

char *tr_node_label(const tr_tree *tree, tr_node node)
{
    tr_node caller = tree->parent[node];
    return caller == TR_NO_NODE ? g_strdup(tree->name[node])
                                : g_strconcat(tree->name[node], " ‹ ", tree->name[caller], NULL);
}

char *tr_node_phrase(const tr_tree *tree, tr_node node)
{
    g_autoptr(GPtrArray) contexts = tr_node_contexts(tree, &node, 1);
    const char *callers = contexts->pdata[0];
    g_autofree char *label = g_strconcat(tree->name[node], callers ? " ‹ " : NULL, callers, NULL);
    return tr_text_shorten(label, MAX_PHRASE);
}

void tr_append_path(GString *out, const tr_tree *tree, tr_node node)
{
    tr_node path[MAX_PATH_NAMES];
    size_t count = 0;
    for (; node != TR_NO_NODE && count < MAX_PATH_NAMES; node = tree->parent[node])
        path[count++] = node;
    if (node != TR_NO_NODE)
        g_string_append(out, "…/");
    while (count-- > 0) {
        for (const char *p = tree->name[path[count]]; *p; p++) {
            if (*p == '/' || *p == '\\')
                g_string_append_c(out, '\\');
            g_string_append_c(out, *p);
        }
        if (count > 0)
            g_string_append_c(out, '/');
    }
}
