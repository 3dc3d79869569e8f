/* Gets the probe into a program. */
#pragma once

#include "measure/program.h"

/** Adds the variables that load the probe, and the wrappers for the program's MPI if it has one, to
 *  `variables`, an array of tr_pair. The probe will write into `folder`. */
bool tr_preload_probe(const tr_program *program, const char *folder, GArray *variables,
                      tr_notes *notes, GError **error);
