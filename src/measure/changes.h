/* What has changed since a record was made. */
#pragma once

#include "measure/lab.h"

/** The cases of one benchmark, with their files and variables as they are now. */
typedef struct tr_versions tr_versions;

tr_versions *tr_versions_new(tr_lab *lab, const GPtrArray *cases, GError **error);
void tr_versions_free(tr_versions *versions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_versions, tr_versions_free)

/** Adds a name for each change to `changes`. `c` is the record's case, or NULL if that is not among
 *  the planned ones; then only what all cases share is compared. */
void tr_find_changes(const tr_versions *versions, const tr_case *c, const tr_json *record,
                     tr_notes *changes);
