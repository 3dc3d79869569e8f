/* Results as values in a JSON document. As with the writer's own functions, `key` is NULL inside an
 * array and for the outermost value. */
#pragma once

#include "base/json_writer.h"
#include "data/result/table.h"

/** An array with an object for each row. */
void tr_json_put_table(tr_json_writer *w, const char *key, const tr_table *table);

/** The only row of a table, as an object. A group is null if its first number is missing. */
void tr_json_put_record(tr_json_writer *w, const char *key, const tr_table *table);

/** An array of runs (tr_run) with all their metadata, whose keys vary and so fit no table. */
void tr_json_put_runs(tr_json_writer *w, const char *key, const GPtrArray *runs);

/** The names from the root down to `node`; none for TR_NO_NODE. */
void tr_json_put_path(tr_json_writer *w, const char *key, const tr_tree *tree, tr_node node);

/** True if the cell is in a column of numbers, and is missing. */
bool tr_lacks_number(const tr_table *table, size_t row, size_t column);
