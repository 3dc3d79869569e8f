/* What counts a study's resources. For scaling.c, once it has the sweep. */
#pragma once

#include "analysis/scaling/scaling.h"

/** Sets the study's resource. Fails, naming the option, where the keys leave that open. */
bool tr_settle_resource(tr_scaling *scaling, tr_notes *notes, GError **error);

/** The mean over a group's runs of a key, or of a product such as "ranks*threads"; 1 for NULL. */
double tr_mean_of_keys(const tr_group *group, const char *keys);

/** The key that says how many of `resource` a run has: the study's resource if they grow in step
 *  with that, and NULL if they stay the same. */
const char *tr_key_that_counts(const tr_scaling *scaling, tr_resource resource);
