/* One numbering of call paths for all processes of a team. */
#pragma once

#include "data/trace/team.h"
#include "data/trace/trace.h"

/** Replaces each process's call paths by those of all, numbered as if one process had played every
 *  rank. Returns a new array with the new number of each old path; NULL past the limits. */
tr_node *tr_share_paths(tr_trace *trace, const tr_team *team, GError **error);
