/* Which of the runs' metadata are the parameters of a model, and the points that they span. */
#pragma once

#include "analysis/runs/sweep.h"
#include "data/model/model.h"

/** A sweep whose x keys are `opts->x_keys`, or else the parameters that the files name, or else the
 *  numeric settings that vary. One that only moves with others is left out, with a note, unless
 *  `keep_tied`. Fails if the runs at a point are no repeats. */
tr_sweep *tr_model_sweep(const GPtrArray *runs, const tr_sweep_opts *opts, bool keep_tied,
                         tr_notes *notes, GError **error);

/** Models without kernels for one group of the sweep, whose points it puts in the order of their
 *  first runs. Fails if a parameter has fewer than three values. */
tr_models *tr_models_for_group(const tr_study *study, tr_sweep *sweep, size_t group,
                               tr_notes *notes, GError **error);

/** Adds the target "p=64,n=100". A parameter that it leaves out is at its largest value. */
bool tr_models_add_target(tr_models *models, const tr_group *runs, const char *text,
                          tr_notes *notes, GError **error);
