/* Source code with the time of each line, for a terminal. */
#pragma once

#include "base/sink.h"
#include "data/result/table.h"

/** The table's columns are the file, a share, seconds, the line's number and its text. */
void tr_render_source(tr_sink *out, const tr_table *table, size_t width);
