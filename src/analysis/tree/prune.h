/* The shapes that users ask for. Each replaces `*study`, as tr_reshape does. */
#pragma once

#include <treering/select.h>

#include "analysis/select/expr.h"

/** Keeps the marked nodes, each under its nearest kept ancestor; siblings of one name merge. */
bool tr_squash(tr_study **study, const bool *keep, tr_dropped dropped, tr_notes *notes,
               GError **error);

/** The same as a new study. */
tr_study *tr_squashed(const tr_study *study, const bool *keep, tr_dropped dropped, tr_notes *notes,
                      GError **error);

/** Applies "OLD=NEW", or "~PATTERN=REPLACEMENT". A rule that changes no name is an error. */
bool tr_rename(tr_study **study, const char *rule, tr_notes *notes, GError **error);

/** A new array that marks the nodes named one of `names`, and all below them. */
bool *tr_subtrees_named(const tr_tree *tree, const GPtrArray *names, GError **error);

/** One root for each name, module or file. Inclusive values count recursion once. */
bool tr_flatten(tr_study **study, tr_field by, tr_notes *notes, GError **error);

/** Turns the tree upside down, to at most `levels` (0 for all). The inclusive value of a node is
 *  then the exclusive value of its root's region when called along that path. */
bool tr_invert(tr_study **study, int levels, tr_notes *notes, GError **error);
