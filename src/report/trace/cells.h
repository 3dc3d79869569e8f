/* What a row of a timeline did in a window, as shares of cells of one width.
 *
 * A run of equal cells is packed as these numbers: the empty cells before it, its cells, and the
 * number of its regions; and for each of those, its place on the page and how many 16,383ths of the
 * time it did not take. Where a cell is one tick wide, the runs are the row's own stretches. */
#pragma once

#include "report/trace/scene.h"

/** Packs the cells of `tracks` tracks into `out`, in about `bytes`. Returns their width, which is
 *  `grain` or as much more as it takes. */
tr_ticks tr_pack_cells(tr_scene_work *work, const tr_occupancy *occupancy, size_t tracks,
                       tr_ticks grain, size_t bytes, GByteArray *out);
