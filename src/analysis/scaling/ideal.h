/* Which way a study's values get better, and what they would do under perfect scaling. The options
 * say so, or the file, or the values prove it. Otherwise the study is refused. */
#pragma once

#include "analysis/scaling/scaling.h"

/** Takes the direction from the options or the metric; it may stay unknown. */
void tr_take_stated_direction(tr_scaling *scaling);

/** Settles the direction, `depends_on_work` and the points' shares. The curves have their points
 * and baselines. */
bool tr_settle_ideal(tr_scaling *scaling, tr_notes *notes, GError **error);
