/* Gets the probe into a program. */
#pragma once

#include "base/error.h"

/** Adds the variables that load the probe to `variables`, an array of tr_pair. The probe will write
 *  into `folder`. */
bool tr_preload_probe(const char *folder, GArray *variables, GError **error);
