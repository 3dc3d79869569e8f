/* A study in one JSON file, with all that its runs hold. docs/records.md describes the format. */
#pragma once

#include "data/profile/study.h"

#define TR_STUDY_FORMAT "treering-study"
enum { TR_STUDY_VERSION = 1 };

/** Appends the file's text to `out`. Fails if it would be too large to be read back. */
bool tr_write_study(GString *out, const tr_study *study, GError **error);
