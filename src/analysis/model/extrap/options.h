/* The settings of Extra-P's modelers, under its own names. */
#pragma once

#include "base/error.h"
#include "data/profile/formula.h"

typedef enum { TR_MODELER_BASIC, TR_MODELER_REFINING, TR_MODELER_SEGMENTED } tr_modeler;

typedef struct {
    tr_modeler modeler; /* of one parameter */
    GArray *growths;    /* of tr_growth: the search space */
    bool allow_log, allow_negative, cross_validate, compare_rss;
    double least_contribution;
    size_t terms; /* at most, besides the constant; 0 for as many as Extra-P takes */

    bool smallest_lines, allow_mixed_forms, compare_forms_by_rss; /* for several parameters */
} tr_extrap_opts;

/** `settings` are "KEY=VALUE" texts. `modeler` may be NULL. Fails for unknown names and values. */
tr_extrap_opts *tr_extrap_opts_new(const char *modeler, const GPtrArray *settings,
                                   size_t dimensions, GError **error);
void tr_extrap_opts_free(tr_extrap_opts *opts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_extrap_opts, tr_extrap_opts_free)

/** Appends a line for each setting. */
void tr_extrap_describe_settings(GString *out);
