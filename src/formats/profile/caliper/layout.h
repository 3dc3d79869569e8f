/* The values that a .cali record carries itself: `attr=A=B=C,data=1=2=3`.
 *
 * Nearly all records of a file repeat a few attribute lists, so what to do with each position is
 * planned once for each list. The loop over the values is the hottest in the reader. */
#pragma once

#include "formats/profile/caliper/context.h"

typedef struct tr_cali_layouts tr_cali_layouts;

tr_cali_layouts *tr_cali_layouts_new(tr_run *run, const tr_read_opts *opts,
                                     tr_cali_context *context);
void tr_cali_layouts_free(tr_cali_layouts *layouts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_cali_layouts, tr_cali_layouts_free)

/** The attribute list of the record that was added last; it has no `at` before the first. */
tr_str tr_cali_last_attributes(const tr_cali_layouts *layouts);

/** Adds a record's measurements to the run. `place` is what its references say. */
bool tr_cali_add_values(tr_cali_layouts *layouts, tr_cali_place place, tr_str attributes,
                        tr_str data, GError **error);

/** Adds the values of a globals record to the run's metadata. */
bool tr_cali_add_globals(tr_cali_layouts *layouts, tr_str attributes, tr_str data, GError **error);
