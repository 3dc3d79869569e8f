/* A table of one row. */
#pragma once

#include "render/table.h"

/** JSON gets an object, in which a group without values is null. People get a line for each value
 *  that is there. In CSV, the name of a group comes before those of its columns. */
void tr_render_record(tr_sink *out, const tr_table *table, tr_style style);
