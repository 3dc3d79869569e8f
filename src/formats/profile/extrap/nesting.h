/* Whether the values of an Extra-P file include those of the regions inside. Its formats do not
 * say, and both kinds are common, so the data have to. */
#pragma once

#include "formats/profile/extrap/experiment.h"

/** Sets the kind of each metric in all of the experiment's runs. */
void tr_settle_nesting(const tr_experiment *e);
