#include "report/trace/cells.h"

#include <math.h>

enum { FULL_SHARE = 16383 };

typedef struct {
    tr_scene_work *work;
    size_t tracks, bytes;
    tr_ticks grain;
    GByteArray *out;
    tr_ticks packed,
        open; /* the number of the first cell not packed, and of the one being filled */
} packer;

/* The last cell may be narrower than the others. */
static tr_ticks start_of(const packer *p, tr_ticks cell)
{
    tr_window window = p->work->window;
    return window.from + MIN(cell * p->grain, tr_window_length(window));
}

/* Packs the time that has been summed up as `cells` cells, from the open one on. */
static void pack_run(packer *p, tr_ticks cells)
{
    tr_mix mix = tr_mixer_take(&p->work->sums, 0);
    if (mix.count == 0)
        return;
    double rest = tr_mix_rank(mix, TR_MIX_REGIONS),
           room = (double)(start_of(p, p->open + cells) - start_of(p, p->open)) * (double)p->tracks;
    if (mix.count > TR_MIX_REGIONS) {
        mix.portions[TR_MIX_REGIONS] = (tr_portion){TR_OTHER_REGIONS, rest};
        mix.count = TR_MIX_REGIONS + 1;
    }
    uint64_t numbers[3 + 2 * (TR_MIX_REGIONS + 1)], *at = numbers;
    *at++ = (uint64_t)(p->open - p->packed);
    *at++ = (uint64_t)cells;
    *at++ = mix.count;
    for (size_t i = 0; i < mix.count; i++) {
        *at++ = tr_place_of(p->work->source, mix.portions[i].region);
        *at++ = (uint64_t)lround(FULL_SHARE * fmax(1 - mix.portions[i].ticks / room, 0));
    }
    tr_pack_numbers(p->out, numbers, (size_t)(at - numbers));
    p->packed = p->open + cells;
}

static bool take(void *data, tr_window when, tr_mix mix)
{
    packer *p = data;
    for (tr_ticks at = when.from, next = 0; at < when.to; at = next) {
        if (at >= start_of(p, p->open + 1)) {
            pack_run(p, 1);
            p->open = (at - p->work->window.from) / p->grain;
        }
        tr_ticks whole = at == start_of(p, p->open) ? (when.to - at) / p->grain : 0;
        next = MIN(start_of(p, p->open + MAX(whole, 1)), when.to);
        tr_mixer_add(&p->work->sums, mix, (double)(next - at) / (double)tr_window_length(when));
        if (whole > 1)
            pack_run(p, whole);
    }
    return p->out->len <= p->bytes;
}

tr_ticks tr_pack_cells(tr_scene_work *work, const tr_occupancy *occupancy, size_t tracks,
                       tr_ticks grain, size_t bytes, GByteArray *out)
{
    for (;; grain *= 3) {
        bool is_widest = grain >= tr_window_length(work->window) / 3;
        packer p = {work, tracks, is_widest ? SIZE_MAX : bytes, grain,
                    g_byte_array_set_size(out, 0)};
        tr_occupancy_query query = {work->window, grain, true, take, &p};
        bool fits =
            tr_occupancy_read(occupancy, work->source->index->spool, &work->scratch, &query);
        pack_run(&p, 1);
        if (fits)
            return grain;
    }
}
