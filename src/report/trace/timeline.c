#include "report/trace/timeline.h"

#include "analysis/trace/views.h"
#include "report/trace/bins.h"

enum { MAX_ROWS = 256, MAX_ARROWS = 20000 };

/* The largest regions have a place of their own in the bins, and the others share two. */
enum { NAMED_REGIONS = TR_BIN_REGIONS - 2 };

typedef struct {
    tr_page *page;
    const tr_excerpt *excerpt;
    tr_ticks *ticks; /* of each region */
    uint8_t *places; /* of each region in the bins */

    size_t tracks_per_row, tracks_left, row_bytes;
    size_t first_track, row_tracks; /* of the row that is being filled, so far */
    bool is_shown;                  /* the track that is being played */
    tr_bins bins;
} timeline;

static void note_track(void *data, size_t track)
{
    timeline *t = data;
    t->is_shown = tr_excerpt_shows(t->excerpt, track);
}

static void count_stretch(void *data, const tr_stretch *stretch)
{
    timeline *t = data;
    if (t->is_shown && stretch->region != TR_NO_REGION)
        t->ticks[stretch->region] += stretch->to - stretch->from;
}

static int longest_first(const void *left, const void *right, void *data)
{
    const tr_ticks *ticks = data;
    tr_ticks a = ticks[*(const uint32_t *)left], b = ticks[*(const uint32_t *)right];
    return (a < b) - (a > b);
}

static void put_region(const timeline *t, const char *name, tr_ticks ticks, bool is_rest)
{
    tr_json_open(&t->page->json, NULL, '{');
    tr_page_put_name(t->page, "name", name);
    tr_json_put_number(&t->page->json, "seconds", tr_seconds(t->excerpt, ticks));
    tr_json_put_flag(&t->page->json, "isRest", is_rest);
    tr_json_close(&t->page->json, '}');
}

/* Work comes first, so that idleness is on top of every stack. */
static void place_regions(timeline *t)
{
    const tr_trace *trace = t->excerpt->trace;
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t region = 0; region < trace->regions->len; region++)
        if (t->ticks[region] > 0)
            g_array_append_val(order, region);
    g_array_sort_with_data(order, longest_first, t->ticks);
    uint8_t next = 0;
    tr_json_open(&t->page->json, "regions", '[');
    for (int idle = 0; idle <= 1; idle++) {
        tr_ticks rest = 0;
        for (size_t i = 0; i < order->len; i++) {
            uint32_t region = g_array_index(order, uint32_t, i);
            const tr_trace_region *own = tr_trace_region_at(trace, region);
            if ((own->kind != TR_REGION_WORK) != idle)
                continue;
            t->places[region] = i < NAMED_REGIONS ? next++ : next;
            if (i < NAMED_REGIONS)
                put_region(t, own->name, t->ticks[region], false);
            else
                rest += t->ticks[region];
        }
        if (rest > 0)
            put_region(t, idle ? "other MPI and idleness" : "other regions", rest, true);
        next = (uint8_t)(next + (rest > 0));
    }
    tr_json_close(&t->page->json, ']');
}

static void begin_track(void *data, size_t track)
{
    timeline *t = data;
    note_track(t, track);
    if (!t->is_shown || t->row_tracks++ > 0)
        return;
    t->first_track = track;
    tr_bins_init(&t->bins, t->excerpt->span, MIN(t->tracks_per_row, t->tracks_left), t->row_bytes);
}

static void bin_stretch(void *data, const tr_stretch *stretch)
{
    timeline *t = data;
    if (t->is_shown && stretch->region != TR_NO_REGION)
        tr_bins_add(&t->bins, (tr_window){stretch->from, stretch->to}, t->places[stretch->region]);
}

static void end_track(void *data, size_t track, G_GNUC_UNUSED tr_window life)
{
    timeline *t = data;
    if (!t->is_shown || t->row_tracks < t->bins.tracks)
        return;
    tr_json_writer *w = &t->page->json;
    g_autoptr(GByteArray) packed = tr_bins_pack(&t->bins);
    g_autofree char *first = tr_track_label(t->excerpt->trace, t->first_track),
                    *last = tr_track_label(t->excerpt->trace, track),
                    *label = g_strjoin("–", first, t->row_tracks > 1 ? last : NULL, NULL);
    tr_json_open(w, NULL, '{');
    tr_page_put_name(t->page, "label", label);
    tr_json_put_number(w, "tracks", (double)t->row_tracks);
    tr_json_put_number(w, "grain", tr_seconds(t->excerpt, (tr_ticks)1 << t->bins.shift));
    tr_json_put_flag(w, "isExact", t->bins.shift == 0);
    tr_json_put_number(w, "count", t->bins.pieces->len);
    tr_page_put_bytes(t->page, "pieces", packed->data, packed->len);
    tr_json_close(w, '}');
    tr_bins_clear(&t->bins);
    t->tracks_left -= t->row_tracks;
    t->row_tracks = 0;
}

static bool put_arrows(const timeline *t, GError **error)
{
    const tr_excerpt *excerpt = t->excerpt;
    bool is_sample = false;
    g_autoptr(GArray) arrows = excerpt->trace->has_messages
                                   ? tr_trace_arrows(excerpt, MAX_ARROWS, &is_sample, error)
                                   : g_array_new(false, false, sizeof(tr_arrow));
    if (!arrows)
        return false;
    g_autofree uint32_t *row_of = g_new(uint32_t, excerpt->trace->tracks->len);
    for (size_t track = 0, shown = 0; track < excerpt->trace->tracks->len; track++) {
        row_of[track] = (uint32_t)(shown / t->tracks_per_row);
        shown += tr_excerpt_shows(excerpt, track);
    }
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < arrows->len; i++) {
        const tr_arrow *a = &g_array_index(arrows, tr_arrow, i);
        g_array_append_vals(
            numbers, (double[]){row_of[a->from_row], row_of[a->to_row], a->sent_s, a->received_s},
            4);
    }
    tr_page_put_doubles(t->page, "arrows", (double *)(void *)numbers->data, numbers->len);
    tr_json_put_flag(&t->page->json, "arrowsAreSample", is_sample);
    return true;
}

bool tr_put_timeline(tr_page *page, const tr_excerpt *excerpt, size_t bytes, GError **error)
{
    size_t tracks = MAX(tr_excerpt_count_tracks(excerpt), 1),
           regions = excerpt->trace->regions->len;
    size_t per_row = (tracks + MAX_ROWS - 1) / MAX_ROWS, rows = (tracks + per_row - 1) / per_row;
    g_autofree tr_ticks *ticks = g_new0(tr_ticks, regions + 1);
    g_autofree uint8_t *places = g_new0(uint8_t, regions + 1);
    timeline t = {page,
                  excerpt,
                  ticks,
                  places,
                  .tracks_per_row = per_row,
                  .tracks_left = tracks,
                  .row_bytes = bytes / rows};
    if (!tr_excerpt_play(excerpt, &(tr_listener){&t, .begin = note_track, .stretch = count_stretch},
                         NULL, error))
        return false;
    tr_json_put_number(&page->json, "start", tr_instant(excerpt, excerpt->span.from));
    tr_json_put_number(&page->json, "end", tr_instant(excerpt, excerpt->span.to));
    place_regions(&t);
    tr_json_open(&page->json, "rows", '[');
    tr_listener listener = {&t, .begin = begin_track, .stretch = bin_stretch, .end = end_track};
    bool ok = tr_excerpt_play(excerpt, &listener, NULL, error);
    tr_bins_clear(&t.bins);
    tr_json_close(&page->json, ']');
    return ok && put_arrows(&t, error);
}
