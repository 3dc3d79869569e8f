/* Which function is which in a callgrind file, and what to call it.
 *
 * A function is a name in a source file of an object, so two static functions may share a name. */
#pragma once

#include "formats/profile/graph/graph.h"

/** The function with this name and origin, added if it is new. Both texts may be empty. */
tr_function tr_callgrind_function(tr_graph *graph, tr_str name, const char *object,
                                  const char *file, GError **error);

/** A new graph in which each function has the shortest place that tells it from its namesakes.
 *  `has_costs` holds the functions, plus one, that the file gives lines of their own. */
tr_graph *tr_callgrind_resolve(const tr_graph *graph, GHashTable *has_costs, GError **error);
