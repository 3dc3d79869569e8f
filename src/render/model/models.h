/* Models for programs: as JSON, and in the forms that Extra-P writes. */
#pragma once

#include "base/sink.h"
#include "data/model/formula_text.h"

/** One JSON array of the kernels of all `groups` (tr_models). */
void tr_render_models_json(tr_sink *out, const GPtrArray *groups);

/** What Extra-P's `--print FORMAT` does, for a preset or a template. Fails before any output. */
bool tr_render_extrap_text(tr_sink *out, const tr_models *models, const char *format,
                           GError **error);

/** A .extra-p archive, with the models as the set `name`. */
bool tr_render_experiment(tr_sink *out, const tr_models *models, const char *name, GError **error);

/* What they share. */

/** A new array of the kernels that have a model, by call path and then by metric. */
GPtrArray *tr_kernels_by_path(const tr_models *models);

/** "main->solve", as a new string. */
char *tr_extrap_path(const tr_tree *tree, tr_node node);

bool tr_render_template(tr_sink *out, const tr_models *models, const char *text, GError **error);
