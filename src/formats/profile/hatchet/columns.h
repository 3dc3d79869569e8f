/* The columns of a Hatchet data frame, as metrics. */
#pragma once

#include "base/json.h"
#include "data/profile/run.h"

typedef struct tr_frame_columns tr_frame_columns;

/** `root` is the object that lists the inclusive and exclusive metrics, or NULL. */
tr_frame_columns *tr_frame_columns_new(const tr_json *root);
void tr_frame_columns_free(tr_frame_columns *columns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_frame_columns, tr_frame_columns_free)

/** Adds the numbers in the object `values` that are measurements, and the origin that it names. */
bool tr_frame_add_values(tr_frame_columns *columns, tr_run *run, const tr_json *values, tr_node row,
                         uint32_t location, GError **error);

/** The name of a node, from its frame; a statement or a loop has only a file and a line. */
char *tr_frame_name(const tr_json_doc *doc, const tr_json *frame);

#define TR_SHARED_NODES_NOTE                                                                       \
    "some nodes have several callers; each stands below the first, with the values of all its "    \
    "calls"
