/* The formats that import.c chooses from. */
#pragma once

#include "data/history/ledger.h"
#include "formats/json_profile.h"

/** Each takes the file that `source` has open. */
typedef bool tr_importer(tr_ledger *ledger, tr_source *source, GError **error);

tr_importer tr_import_record, tr_import_own_results, tr_import_google_benchmark,
    tr_import_hyperfine, tr_import_bencher, tr_import_action_data, tr_import_csv;

/** True if a text starts like a table of commits, benchmarks and values. */
bool tr_is_results_csv(tr_str head);

/** Adds an entry for each of `runs`, which it takes over. */
bool tr_import_profiles(tr_ledger *ledger, GPtrArray *runs, GError **error);

/** Drafts each number and text in an object, which may be NULL, as a setting. */
void tr_draft_settings(tr_ledger *ledger, const tr_json_doc *doc, const tr_json *object,
                       const char *prefix);

/** The texts in a member that is a list, joined as a new text; NULL if there is no such list. */
char *tr_json_joined_in(const tr_json *object, const char *key, const char *separator);

/** The date in a member, or NaN. */
double tr_json_date_in(const tr_json *object, const char *key);

/** A gauge whose direction is what its name or its unit suggests. */
tr_gauge tr_guess_gauge(const char *name, const char *unit);
