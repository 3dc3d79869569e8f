/* What one row of a timeline did, in as much detail as its share of a page holds.
 *
 * Time is cut into cells, and a piece says how much of some neighbouring cells a region took. At
 * first a cell is one tick, so the pieces are the row's own stretches. Whenever they take too much
 * room, the cells double. A long stretch stays one piece, with one for each cell that it only
 * partly fills, and short ones become a piece for each region in each cell. Sums stay exact. */
#pragma once

#include "data/trace/player.h"

enum { TR_BIN_REGIONS = 32 };

typedef struct {
    uint64_t first, cells;
    double ticks;
    uint8_t region;
} tr_bin_piece;

typedef struct {
    tr_window span;
    size_t bytes;  /* that the packed pieces may take */
    size_t tracks; /* that share the row */
    int shift;     /* a cell is 2^shift ticks */
    GArray *pieces;
    guint latest[TR_BIN_REGIONS]; /* one past each region's last piece */
} tr_bins;

void tr_bins_init(tr_bins *bins, tr_window span, size_t tracks, size_t bytes);
void tr_bins_clear(tr_bins *bins);

/** A track's stretches come in the order of time. */
void tr_bins_add(tr_bins *bins, tr_window stretch, uint8_t region);

/** A new array with four numbers for each piece, in LEB128: its first cell less that of the piece
 *  before, its cells, its region, and how many 16,383ths of its time the region did not take. */
GByteArray *tr_bins_pack(tr_bins *bins);
