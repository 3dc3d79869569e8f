/* Short names for call paths. */
#pragma once

#include "data/profile/tree.h"

/** For each of `nodes`, the callers that tell it from the tree's others of its name ("solve", or
 *  "halo ‹ solve"), or NULL if the name is enough. A new array that owns its strings. */
GPtrArray *tr_node_contexts(const tr_tree *tree, const tr_node *nodes, size_t count);

/** "name ‹ caller", as a new string. A root has just its name. */
char *tr_node_label(const tr_tree *tree, tr_node node);

/** The node's name, with those callers if it needs any, and not too long for a sentence. New. */
char *tr_node_phrase(const tr_tree *tree, tr_node node);

/** Appends "main/solve/halo". A slash or backslash in a name gets a backslash before it, and only
 *  the last 256 names are given, after "…/". */
void tr_append_path(GString *out, const tr_tree *tree, tr_node node);
