/* A bisection as JSON, as `treering bisect -o FILE.json` writes it; docs/bisect.md has its keys. */
#pragma once

#include "base/json.h"

#define TR_BISECTION_FORMAT "treering-bisection"
enum { TR_BISECTION_VERSION = 1 };

bool tr_is_bisection(tr_str head);

/** Checks the version, and that there are benchmarks. The document borrows from the stream. */
tr_json_doc *tr_read_bisection(tr_stream *in, GError **error);
