/* anchor.xml: the metrics, call tree and locations of a Cube report. */
#pragma once

#include "data/profile/run.h"

typedef struct {
    uint32_t id;
    bool is_child; /* of another metric, whose values contain its own */
    const char *name, *storage, *value_type, *unit;
} tr_cube_metric;

/** A node of the call tree. Those with the same path share a row. */
typedef struct {
    uint32_t id;
    tr_node parent, end; /* places in the document's order; `end` follows the subtree */
    tr_node row;
} tr_cube_cnode;

typedef struct {
    GArray *metrics, *cnodes;
    GStringChunk *strings;
} tr_cube_anchor;

/** Gives `run` its tree, locations and metadata. It may change `xml`. */
tr_cube_anchor *tr_cube_read_anchor(tr_run *run, GString *xml, GError **error);
void tr_cube_anchor_free(tr_cube_anchor *anchor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_cube_anchor, tr_cube_anchor_free)
