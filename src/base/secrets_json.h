/* Redacting one of treering's own JSON documents. A secret that is recognised in one place, such as
 * an argument, is also removed from the others, such as a failed run's output. */
#pragma once

#include "base/json.h"

/** Changes the values of a parsed document. `skipped` is a part to leave as it is, or NULL. */
void tr_redact_json(tr_json_doc *doc, const tr_json *skipped);

/** Changes a document's text, and also removes the secrets that `environment` holds. All other
 * bytes stay as they are, and so does a text that is not JSON. Returns whether it changed. */
bool tr_redact_json_text(GString *text, char *const *environment);
