/* A comparison as JSON, which takes it from the job that measures to the one that posts. */
#pragma once

#include "base/sink.h"
#include "base/str.h"
#include "data/history/comparison.h"

void tr_write_comparison(tr_sink *out, const tr_comparison *comparison);

bool tr_is_comparison(tr_str head);

/** The file may come from a stranger's pull request, so nothing in it is taken on trust. */
tr_comparison *tr_read_comparison(const char *path, GError **error);
