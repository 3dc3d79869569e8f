#include "report/trace/bins.h"

#include <math.h>

enum { FULL_SHARE = 16383, SMALLEST_PIECE_BYTES = 4 };

void tr_bins_init(tr_bins *bins, tr_window span, size_t tracks, size_t bytes)
{
    *bins = (tr_bins){.span = span,
                      .bytes = bytes,
                      .tracks = tracks,
                      .pieces = g_array_new(false, false, sizeof(tr_bin_piece))};
}

void tr_bins_clear(tr_bins *bins)
{
    g_clear_pointer(&bins->pieces, g_array_unref);
}

static void add_piece(tr_bins *bins, tr_bin_piece piece)
{
    guint latest = bins->latest[piece.region];
    tr_bin_piece *last = latest ? &g_array_index(bins->pieces, tr_bin_piece, latest - 1) : NULL;
    if (last && last->first == piece.first && last->cells == piece.cells) {
        last->ticks += piece.ticks;
        return;
    }
    g_array_append_val(bins->pieces, piece);
    bins->latest[piece.region] = bins->pieces->len;
}

/* Adds a piece whose cells are 2^shift times narrower than those of the bins. */
static void add_finer(tr_bins *bins, tr_bin_piece piece, int shift)
{
    uint64_t at = piece.first, end = piece.first + piece.cells, width = (uint64_t)1 << shift;
    while (at < end) {
        uint64_t whole = at % width == 0 ? (end - at) >> shift : 0;
        uint64_t next = whole > 0 ? at + (whole << shift) : MIN(((at >> shift) + 1) << shift, end);
        double part = (double)(next - at) / (double)piece.cells;
        add_piece(bins,
                  (tr_bin_piece){at >> shift, MAX(whole, 1), piece.ticks * part, piece.region});
        at = next;
    }
}

static void widen_cells(tr_bins *bins, int shift)
{
    g_autoptr(GArray) old = bins->pieces;
    bins->pieces = g_array_sized_new(false, false, sizeof(tr_bin_piece), old->len);
    memset(bins->latest, 0, sizeof bins->latest);
    for (size_t i = 0; i < old->len; i++)
        add_finer(bins, g_array_index(old, tr_bin_piece, i), shift - bins->shift);
    bins->shift = shift;
}

static int by_place(const void *left, const void *right)
{
    const tr_bin_piece *a = left, *b = right;
    return a->first != b->first ? (a->first > b->first) - (a->first < b->first)
                                : (a->cells > b->cells) - (a->cells < b->cells);
}

/* Brings the pieces of several tracks into order, and joins those at one place. */
static void interleave(tr_bins *bins)
{
    if (bins->tracks < 2)
        return;
    g_array_sort(bins->pieces, by_place);
    widen_cells(bins, bins->shift);
}

/* Doubles the cells' width at least, and returns false if the span is one cell already. Widths that
 * give far more cells than there are bytes would merge few pieces, so they are skipped. */
static bool coarsen(tr_bins *bins)
{
    uint64_t length = (uint64_t)(bins->span.to - bins->span.from);
    if (length >> bins->shift == 0)
        return false;
    widen_cells(bins, MAX(bins->shift + 1, (int)g_bit_storage(length / bins->bytes)));
    interleave(bins);
    return true;
}

void tr_bins_add(tr_bins *bins, tr_window stretch, uint8_t region)
{
    tr_ticks from = tr_window_clamp(bins->span, stretch.from),
             ticks = tr_window_clamp(bins->span, stretch.to) - from;
    add_finer(
        bins,
        (tr_bin_piece){(uint64_t)(from - bins->span.from), (uint64_t)ticks, (double)ticks, region},
        bins->shift);
    size_t most = bins->bytes / SMALLEST_PIECE_BYTES;
    if (bins->pieces->len <= 2 * most)
        return;
    interleave(bins);
    while (bins->pieces->len > most && coarsen(bins))
        ;
}

static uint8_t *put_number(uint8_t *at, uint64_t number)
{
    for (; number >= 128; number >>= 7)
        *at++ = (uint8_t)(number | 128);
    *at = (uint8_t)number;
    return at + 1;
}

static void pack(const tr_bins *bins, GByteArray *out)
{
    uint64_t before = 0;
    g_byte_array_set_size(out, 0);
    for (size_t i = 0; i < bins->pieces->len; i++) {
        const tr_bin_piece *piece = &g_array_index(bins->pieces, tr_bin_piece, i);
        double share =
            piece->ticks / ldexp((double)piece->cells * (double)bins->tracks, bins->shift);
        uint8_t bytes[32], *end = put_number(bytes, piece->first - before);
        end = put_number(put_number(end, piece->cells), piece->region);
        end = put_number(end, (uint64_t)lround(FULL_SHARE * fmax(1 - share, 0)));
        g_byte_array_append(out, bytes, (guint)(end - bytes));
        before = piece->first;
    }
}

GByteArray *tr_bins_pack(tr_bins *bins)
{
    GByteArray *out = g_byte_array_new();
    interleave(bins);
    do
        pack(bins, out);
    while (out->len > bins->bytes && coarsen(bins));
    return out;
}
