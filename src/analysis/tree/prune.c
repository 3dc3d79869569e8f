#include "analysis/tree/prune.h"

#include "analysis/tree/reshape.h"
#include "base/bounds.h"

tr_study *tr_squashed(const tr_study *study, const bool *keep, tr_dropped dropped, tr_notes *notes,
                      GError **error)
{
    const tr_tree *old = study->tree;
    g_autoptr(tr_shape) shape = tr_shape_new(
        old, dropped == TR_DROPPED_DISCARD ? TR_INCLUSIVE_RESUMMED : TR_INCLUSIVE_MEASURED);
    g_autofree tr_node *nearest = g_new(tr_node, old->count); /* kept, at or above each node */
    for (tr_node node = 0; node < old->count; node++) {
        tr_node above = old->parent[node] == TR_NO_NODE ? TR_NO_NODE : nearest[old->parent[node]];
        nearest[node] = keep[node] ? tr_tree_adopt(shape->tree, above, old, node, error) : above;
        shape->heirloom[node] = !keep[node];
        if (keep[node] || dropped == TR_DROPPED_PARENT)
            shape->target[node] = nearest[node];
    }
    if (shape->tree->count > 0)
        return tr_reshaped(study, shape, notes, error);
    g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "no region matches");
    return NULL;
}

bool tr_squash(tr_study **study, const bool *keep, tr_dropped dropped, tr_notes *notes,
               GError **error)
{
    return tr_replace_study(study, tr_squashed(*study, keep, dropped, notes, error));
}

/* A child of the new tree that stands for an old node under another name. */
static tr_node add_as(tr_shape *shape, tr_node parent, const char *name, const tr_tree *old,
                      tr_node node, GError **error)
{
    tr_node own = tr_tree_child(shape->tree, parent, tr_str_of(name), error);
    if (own != TR_NO_NODE && isnan(shape->tree->order[own]))
        shape->tree->order[own] = node;
    if (own != TR_NO_NODE)
        tr_tree_set_origin(shape->tree, own, tr_tree_origin(old, node));
    return own;
}

static bool fail_unknown_region(const tr_tree *tree, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = tr_tree_names(tree);
    return tr_fail_unknown(error, "region", name, names);
}

bool tr_rename(tr_study **study, const char *rule, tr_notes *notes, GError **error)
{
    const tr_tree *old = (*study)->tree;
    const char *sign = strrchr(rule, '=');
    if (!sign || sign == rule)
        return tr_fail(error, TR_ERROR_USAGE,
                       "a renaming is written OLD=NEW or ~PATTERN=NEW, not '%s'", rule);
    g_autofree char *from = g_strndup(rule, (size_t)(sign - rule));
    g_autoptr(tr_pattern) pattern =
        *from == '~' ? tr_pattern_new(from + 1, TR_MATCH_ANYWHERE, error) : NULL;
    if (*from == '~' && !pattern)
        return false;

    g_autoptr(tr_shape) shape = tr_shape_new(old, TR_INCLUSIVE_MEASURED);
    bool any = false;
    for (tr_node node = 0; node < old->count; node++) {
        bool hit = pattern ? tr_pattern_matches(pattern, old->name[node])
                           : strcmp(old->name[node], from) == 0;
        g_autofree char *name = hit && pattern
                                    ? tr_pattern_replace(pattern, old->name[node], sign + 1, error)
                                    : g_strdup(hit ? sign + 1 : old->name[node]);
        if (!name)
            return false;
        any |= hit;
        tr_node up = old->parent[node];
        shape->target[node] =
            add_as(shape, up == TR_NO_NODE ? up : shape->target[up], name, old, node, error);
    }
    if (pattern && !tr_pattern_ok(pattern, error))
        return false;
    if (!any)
        return pattern ? tr_fail(error, TR_ERROR_USAGE, "no region's name matches '%s'", from + 1)
                       : fail_unknown_region(old, from, error);
    return tr_reshape(study, shape, notes, error);
}

bool *tr_subtrees_named(const tr_tree *tree, const GPtrArray *names, GError **error)
{
    g_autofree bool *marked = g_new0(bool, tree->count);
    for (size_t i = 0; i < names->len; i++) {
        bool found = false;
        for (tr_node node = 0; node < tree->count; node++) {
            bool named = strcmp(tree->name[node], names->pdata[i]) == 0;
            marked[node] |=
                named || (tree->parent[node] != TR_NO_NODE && marked[tree->parent[node]]);
            found |= named;
        }
        if (!found && !fail_unknown_region(tree, names->pdata[i], error))
            return NULL;
    }
    return g_steal_pointer(&marked);
}

bool tr_flatten(tr_study **study, tr_field by, tr_notes *notes, GError **error)
{
    const tr_tree *old = (*study)->tree;
    g_autoptr(tr_shape) shape = tr_shape_new(old, TR_INCLUSIVE_OUTERMOST);
    bool any = false;
    for (tr_node node = 0; node < old->count; node++) {
        const char *name = tr_field_of(old, node, by);
        any |= name != NULL;
        shape->target[node] =
            add_as(shape, TR_NO_NODE, name ? name : "(unknown)", old, node, error);
    }
    if (!any)
        return tr_fail(error, TR_ERROR_USAGE, "these profiles do not record the %s of a region",
                       by == TR_FIELD_MODULE ? "module" : "file");
    return tr_reshape(study, shape, notes, error);
}

bool tr_invert(tr_study **study, int levels, tr_notes *notes, GError **error)
{
    const tr_tree *old = (*study)->tree;
    uint32_t most = levels > 0 ? (uint32_t)levels : UINT32_MAX;
    size_t steps = 0;
    for (tr_node node = 0; node < old->count; node++)
        steps += MIN(old->depth[node] + 1, most);
    if (steps > TR_MAX_NODES)
        return tr_fail(error, TR_ERROR_USAGE,
                       "the tree of callers would pass the limit of %d call paths; use --depth",
                       TR_MAX_NODES);

    g_autoptr(tr_shape) shape = tr_shape_new(old, TR_INCLUSIVE_RESUMMED);
    for (tr_node node = 0; node < old->count; node++) {
        tr_node caller = node;
        for (uint32_t level = 0; level < most && caller != TR_NO_NODE;
             level++, caller = old->parent[caller])
            shape->target[node] =
                add_as(shape, shape->target[node], old->name[caller], old, caller, error);
    }
    return tr_reshape(study, shape, notes, error);
}
