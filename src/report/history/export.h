/* A history for other programs. It should have kept its repeats, so that every value goes out. */
#pragma once

#include "analysis/history/history.h"
#include "base/sink.h"

/** A line for each value: the time of its run, then KEY=VALUE pairs. */
void tr_export_lines(tr_sink *out, const tr_history *history);

/** JSON Lines for Elasticsearch's bulk API. Documents have names, so sending them again adds none.
 */
void tr_export_elasticsearch(tr_sink *out, const tr_history *history);

/** A new array of tr_store_file in the layout of the Ginkgo Performance Explorer. */
GArray *tr_export_ginkgo(const tr_history *history);
