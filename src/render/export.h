/* A call tree in other tools' formats. */
#pragma once

#include "base/sink.h"
#include "data/profile/tree.h"

typedef struct {
    const char *name, *unit;
    bool inclusive;
    double *values; /* for each node; NaN where there is none */
} tr_export_column;

/** A line for each node that has a value, which should be an exclusive one. */
void tr_export_folded(tr_sink *out, const tr_tree *tree, const tr_export_column *column,
                      tr_notes *notes);

/** Graphviz. Nodes list every column, and are shaded by the first. */
void tr_export_dot(tr_sink *out, const tr_tree *tree, const tr_export_column *columns,
                   size_t count);

/** What Hatchet's GraphFrame.from_json reads. */
void tr_export_hatchet(tr_sink *out, const tr_tree *tree, const tr_export_column *columns,
                       size_t count);
