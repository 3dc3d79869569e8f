/* Which runs are runs of the same thing. */
#pragma once

#include "analysis/history/history.h"

/** A new array that owns the tr_subject put into it. */
GPtrArray *tr_subjects_new(void);

/** Fills `subjects`, sorted. Returns a new array that has each setup's subject, and NULL for the
 *  setups that are not `chosen`. Settings are passed over if they are in `ignored` (strings). */
const tr_subject **tr_find_subjects(const tr_ledger *ledger, const bool *chosen,
                                    const GPtrArray *ignored, GPtrArray *subjects);

/** Takes the machine out of the subjects if they all have the same. */
void tr_drop_common_machine(const GPtrArray *subjects);

/** Appends to `ignored` the settings that only name a commit: no value of theirs outlasts one. */
void tr_find_fleeting_keys(const tr_ledger *ledger, const bool *chosen, GPtrArray *ignored,
                           tr_notes *notes);

/** A new array that says for each setup whether its benchmark fits one of the patterns, and its
 *  settings all the conditions. Either list may be NULL. Choosing none is an error. */
bool *tr_choose_setups(const tr_ledger *ledger, const GPtrArray *benchmarks, const GPtrArray *where,
                       GError **error);

/** True if there are no patterns, or one of them is the name or fits it. */
bool tr_fits_any(const GPtrArray *patterns, const char *name);
