/* Which commits descend from which, as far as that is known. A name may be an abbreviated hash. */
#pragma once

#include <glib.h>

#include "base/str.h"

typedef struct tr_ancestry tr_ancestry;

/** `log` has a line for each commit, as from `git rev-list --parents`: its hash, then its parents'.
 */
tr_ancestry *tr_ancestry_new(tr_str log);
void tr_ancestry_free(tr_ancestry *ancestry);

/** Sorts `order`, a list of places in `names`, so that no commit comes before one of its ancestors.
 * A commit moves only as far back as that takes. */
void tr_ancestry_sort(const tr_ancestry *ancestry, const char *const *names, guint *order,
                      size_t count);

/** How many commits git has in `from..to`; NaN if that is not known. */
double tr_ancestry_distance(const tr_ancestry *ancestry, const char *from, const char *to);

bool tr_ancestry_has_parents(const tr_ancestry *ancestry, const char *name);
