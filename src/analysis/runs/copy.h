/* Taking a run out of a study that has to stay as it is. */
#pragma once

#include "data/profile/run.h"

/** A finished run that shares nothing with `run`, whose study has `tree`, and belongs to none. */
tr_run *tr_copy_run(const tr_run *run, const tr_tree *tree);
