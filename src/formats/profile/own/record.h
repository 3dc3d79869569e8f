/* The JSON record of one measured run. docs/records.md and docs/record.schema.json describe it. */
#pragma once

#include "base/json.h"
#include "data/profile/run.h"
#include "data/vocabulary/counts.h"

#define TR_RECORD_FORMAT "treering-run"
enum { TR_RECORD_VERSION = 1 };

/** The region that stands for the whole process, above those of any profile. */
#define TR_RECORD_ROOT "run"

/* The words for tr_combine. */
static const char *const TR_COMBINE_WORDS[] = {"sum", "min", "max", "mean", "none", NULL};

/** Gives `run` the metadata of a record, which may be that of a failed run. */
void tr_add_record_metadata(tr_run *run, const tr_json_doc *doc);
