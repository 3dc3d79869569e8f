/* The numbers of one column of a saved study. */
#pragma once

#include "base/json.h"
#include "base/json_writer.h"
#include "data/profile/run.h"

/** Adds members to the object that is open. */
void tr_put_saved_numbers(tr_json_writer *w, const tr_column *column, const tr_run *run);

/** Fills a column that has its metric, of a run that has its tree and its locations. */
bool tr_read_saved_numbers(tr_column *column, const tr_run *run, const tr_json_doc *doc,
                           const tr_json *object, GError **error);
