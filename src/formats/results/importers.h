/* What the readers of results share. */
#pragma once

#include "data/history/ledger.h"
#include "formats/json_profile.h"
#include "formats/reader.h"

bool tr_import_record(tr_ledger *ledger, tr_source *source, GError **error);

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
