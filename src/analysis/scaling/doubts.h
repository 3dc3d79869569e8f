/* What a table can leave open, though a profile cannot. Each check fails with the option that
 * settles it. */
#pragma once

#include "analysis/scaling/scaling.h"

/** Where the whole run is the sum of its regions, an empty cell would pass for a gain. Only an
 *  overhead may well be absent, as communication is on one process. */
bool tr_check_for_gaps(const tr_scaling *scaling, GError **error);

/** Several columns may be as likely to be meant as the one in `opts`. If they agree, any will do.
 */
bool tr_check_rivals(const tr_study *study, const tr_scaling_opts *opts, GError **error);
