/* A forest of call paths in parallel arrays. A parent always has a lower index than its children,
 * so one backward sweep completes every subtree, with no recursion. */
#pragma once

#include <treering/study.h>

#include "base/error.h"
#include "base/str.h"

/** Where a region's code lives. Either may be NULL; both are interned for good. */
typedef struct {
    const char *module, *file;
} tr_origin;

typedef struct {
    size_t count, capacity;
    tr_node *parent;
    uint32_t *depth; /* 0 at a root */
    const char **name;
    double *order;     /* siblings sort by this, then by arrival; NaN comes last */
    tr_origin *origin; /* NULL while no node has one */
    tr_node *end;      /* after tr_tree_sort: one past the last node of the subtree */

    GStringChunk *strings;
    uint32_t *name_hash;
    tr_node *slots; /* open addressing on (parent, name), twice the capacity */
    int sharers;    /* owners besides the first */
} tr_tree;

tr_tree *tr_tree_new(void);
/** Gives the tree one more owner, each of which frees it. */
tr_tree *tr_tree_share(tr_tree *tree);
void tr_tree_free(tr_tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_tree, tr_tree_free)

/** The child of `parent` (TR_NO_NODE for a root) with this name, added if it is new.
 *  Gives TR_NO_NODE past the limits on nodes and depth. */
tr_node tr_tree_child(tr_tree *tree, tr_node parent, tr_str name, GError **error);

/** That child if it is there, and otherwise TR_NO_NODE. */
tr_node tr_tree_find(const tr_tree *tree, tr_node parent, tr_str name);

/** tr_tree_child for a node of another tree, whose order and origin it takes over. */
tr_node tr_tree_adopt(tr_tree *tree, tr_node parent, const tr_tree *from, tr_node node,
                      GError **error);

/** Adopts all of `from`. Returns each of its nodes' own, in a new array; NULL past the limits. */
tr_node *tr_tree_merge(tr_tree *tree, const tr_tree *from, GError **error);

/** The deepest node that both are in, which may be one of them. TR_NO_NODE is above all. */
static inline tr_node tr_tree_common_ancestor(const tr_tree *tree, tr_node a, tr_node b)
{
    while (a != b && a != TR_NO_NODE && b != TR_NO_NODE) {
        tr_node *later = a > b ? &a : &b;
        *later = tree->parent[*later];
    }
    return a == b ? a : TR_NO_NODE;
}

/** Records an origin. A node that is given two modules, or two files, has "(several)". */
void tr_tree_set_origin(tr_tree *tree, tr_node node, tr_origin origin);
tr_origin tr_tree_origin(const tr_tree *tree, tr_node node);

/** Renumbers the nodes in preorder, after which none can be added. Returns each old number's new
 *  one, in an array that the caller frees. */
tr_node *tr_tree_sort(tr_tree *tree);

/** Turns each value into the sum over its subtree. NaN stays only if all below it is NaN. */
void tr_sum_subtrees(double *value, const tr_node *parent, size_t count);

/** Marks every node that has a marked one below it. */
void tr_mark_ancestors(bool *marked, const tr_tree *tree);

/** A new array of the distinct names, borrowed, in the order of the nodes. */
GPtrArray *tr_tree_names(const tr_tree *tree);

/** A new array of a sorted tree's nodes, in a preorder whose siblings go by `order`. */
tr_node *tr_tree_walk(const tr_tree *tree, const double *order);
