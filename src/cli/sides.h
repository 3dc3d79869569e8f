/* The two sets of runs that `diff` and a differential flame graph compare. */
#pragma once

#include "analysis/tree/diff.h"
#include "cli/options.h"

extern const cli_option cli_side_options[];

typedef struct {
    tr_study *study; /* of both sides */
    GPtrArray *old, *new;
} cli_sides;

/** True if an option names one of the sides. */
bool cli_has_sides(void);

/** Reads OLD and NEW, or one input that conditions split, or the lists after --old and --new. */
bool cli_load_sides(cli_sides *sides, const GPtrArray *operands, tr_notes *notes, GError **error);

void cli_sides_clear(cli_sides *sides);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_sides, cli_sides_clear)
