/* A call tree drawn with lines, its values to the left, coloured by their share of the run. */
#pragma once

#include "render/table.h"

/** `table` has a TR_CELL_BRANCH column whose rows are in preorder and include their ancestors.
 *  For colour it needs a TR_CELL_SHARE column too, shown or not. */
void tr_render_tree(tr_sink *out, const tr_table *table, bool colour);
