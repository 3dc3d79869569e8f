/* What the readers of JSON formats have in common. */
#pragma once

#include "formats/source.h"

/** True if `head` starts a JSON object or array, as `opening` says, and has this key somewhere. */
bool tr_head_has_key(tr_str head, char opening, const char *key);

/** Adds the scalar members of an object to the metadata, except those in `skipped`, which is
 *  NULL-terminated or NULL. */
void tr_add_json_metadata(tr_run *run, const tr_json_doc *doc, const tr_json *object,
                          const char *const *skipped);

/** Visits a node of a nested tree. `*row` is its parent's, and is to become its own. */
typedef bool tr_json_visitor(void *data, const tr_json *node, tr_node *row, GError **error);

/** Visits `top`, a node or an array of them, and all their "children", in preorder. A visitor's
 *  error gets the node's place. */
bool tr_visit_json_tree(const tr_json_doc *doc, const tr_json *top, tr_json_visitor *visit,
                        void *data, GError **error);

/** For one of treering's own files: fails unless its "version" is from 1 to `newest`. */
bool tr_check_version(const tr_json_doc *doc, int newest, GError **error);

/** Fails as a foreign file: JSON that only looked like `format`, since it has no `key`. */
bool tr_fail_other_json(GError **error, const tr_source *source, const char *key);
