#include "report/trace/index/index.h"

#include "base/context.h"

typedef struct {
    tr_trace_index *index;
    tr_occupancy_writer *occupancy;
    tr_end_writer *ends;
    uint32_t flush; /* the region of a tracer's pauses */

    tr_indexed_track *track; /* that is being played */
    uint32_t region;         /* its innermost, up to `until` */
    tr_ticks until;
} indexer;

static void on_begin(void *data, size_t track)
{
    indexer *x = data;
    x->track = &x->index->tracks[x->index->track_count++];
    *x->track = (tr_indexed_track){(uint32_t)track, .calls.is_by_end = true};
    x->region = TR_NO_REGION;
    tr_end_writer_begin(x->ends, track);
}

static void on_call(void *data, const tr_visit *call)
{
    indexer *x = data;
    tr_window window = x->index->excerpt.window, when = {call->enter, call->leave};
    if (when.from >= window.to || (when.to <= window.from && when.from < window.from))
        return;
    uint64_t numbers[] = {0, call->region, (uint64_t)(tr_window_length(when) - call->exclusive),
                          call->launch};
    tr_spans_add(&x->track->calls, x->index->spool, when, numbers, G_N_ELEMENTS(numbers));
    x->track->call_count++;
    x->index->call_count++;
    tr_indexed_region *region = &x->index->regions[call->region];
    if (region->calls++ == 0 || tr_window_length(when) > tr_window_length(region->longest)) {
        region->longest = when;
        region->longest_on = (uint32_t)(x->track - x->index->tracks);
    }
}

tr_visit tr_unpack_call(tr_window when, const uint8_t *numbers)
{
    tr_visit call = {(uint32_t)tr_unpack_number(&numbers), .enter = when.from, .leave = when.to};
    call.exclusive = tr_window_length(when) - (tr_ticks)tr_unpack_number(&numbers);
    call.launch = (uint32_t)tr_unpack_number(&numbers);
    return call;
}

static void move_to(indexer *x, tr_ticks time, uint32_t region)
{
    if (region != x->region)
        tr_occupancy_change(x->occupancy, time, x->region, region);
    x->region = region;
}

/* A track's stretches follow each other without gaps. */
static void on_stretch(void *data, const tr_stretch *stretch)
{
    indexer *x = data;
    tr_window window = x->index->excerpt.window;
    tr_ticks from = MAX(stretch->from, window.from), to = MIN(stretch->to, window.to);
    if (from >= to)
        return;
    uint32_t region = stretch->is_flush ? x->flush : stretch->region;
    move_to(x, from, region);
    x->until = to;
    if (region != TR_NO_REGION)
        x->index->regions[region].ticks += (double)(to - from);
}

static void on_comm(void *data, const tr_player *player, const tr_comm_event *event)
{
    indexer *x = data;
    x->index->end_count++;
    tr_end_writer_add(x->ends, tr_player_innermost(player), event);
}

static void on_end(void *data, size_t track G_GNUC_UNUSED, tr_window life G_GNUC_UNUSED)
{
    indexer *x = data;
    move_to(x, x->until, TR_NO_REGION);
    x->track->occupancy = tr_occupancy_finish(x->occupancy);
    x->track->ends = tr_end_writer_finish(x->ends);
    tr_spans_finish(&x->track->calls, x->index->spool);
}

/* Makes the band of the tracks that are in none yet. */
static void add_band(indexer *x)
{
    tr_trace_index *index = x->index;
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (size_t i = index->band_count * index->band_size; i < index->track_count; i++)
        g_ptr_array_add(members, &index->tracks[i].occupancy);
    tr_occupancy_merge(x->occupancy, (const tr_occupancy *const *)members->pdata, members->len);
    index->bands[index->band_count++] = tr_occupancy_finish(x->occupancy);
}

/* Track by track, so that a full disk ends it early, and a band's tracks are still in the cache. */
static bool play_tracks(indexer *x, size_t count, GError **error)
{
    tr_trace_index *index = x->index;
    const tr_excerpt *excerpt = &index->excerpt;
    tr_listener listener = {x,
                            .begin = on_begin,
                            .call = on_call,
                            .stretch = on_stretch,
                            .comm = on_comm,
                            .end = on_end};
    g_autoptr(tr_player) player = tr_player_new(excerpt->trace, &listener, TR_ALL_TIME);
    for (size_t track = 0; index->track_count < count; track++) {
        if (!tr_excerpt_shows(excerpt, track))
            continue;
        if (tr_is_cancelled())
            return tr_fail(error, TR_ERROR_INPUT, "cancelled");
        tr_progress("indexing", (double)index->track_count / (double)count, NULL);
        uint32_t rank = tr_trace_track(excerpt->trace, track)->rank;
        if (!tr_player_run(player, track, excerpt->clocks ? excerpt->clocks[rank] : (tr_clock){0},
                           error))
            return false;
        if (index->band_size > 1 &&
            (index->track_count % index->band_size == 0 || index->track_count == count))
            add_band(x);
        if (!tr_spool_check(index->spool, error))
            return false;
    }
    return true;
}

static uint32_t *first_tracks(const tr_trace_index *index)
{
    size_t ranks = index->excerpt.trace->ranks->len;
    uint32_t *first = g_new(uint32_t, ranks + 1), track = 0;
    for (size_t rank = 0; rank <= ranks; rank++) {
        while (track < index->track_count && tr_indexed_info(index, track)->rank < rank)
            track++;
        first[rank] = track;
    }
    return first;
}

tr_trace_index *tr_trace_index_new(const tr_excerpt *excerpt, GError **error)
{
    size_t tracks = tr_excerpt_count_tracks(excerpt), regions = excerpt->trace->regions->len;
    if (tracks == 0) {
        (void)tr_fail(error, TR_ERROR_USAGE, "%s: these ranks have no calls", excerpt->trace->path);
        return NULL;
    }
    g_autoptr(tr_trace_index) index = g_new(tr_trace_index, 1);
    *index = (tr_trace_index){*excerpt,
                              tr_spool_new(),
                              g_new(tr_indexed_track, tracks),
                              .bands = g_new(tr_occupancy, TR_MAX_BANDS),
                              .band_size = MAX((tracks + TR_MAX_BANDS - 1) / TR_MAX_BANDS, 1),
                              .regions = g_new0(tr_indexed_region, regions),
                              .region_count = regions};
    g_autoptr(tr_occupancy_writer) occupancy = tr_occupancy_writer_new(index->spool, regions);
    g_autoptr(tr_end_writer) ends =
        tr_end_writer_new(excerpt->trace, index->spool, excerpt->window);
    indexer x = {index, occupancy, ends, tr_trace_find_region(excerpt->trace, TR_FLUSH_REGION)};
    bool ok = play_tracks(&x, tracks, error);
    tr_progress_end();
    index->balances = tr_end_writer_balances(ends);
    index->first_of_rank = first_tracks(index);
    return ok ? g_steal_pointer(&index) : NULL;
}

void tr_trace_index_free(tr_trace_index *index)
{
    for (size_t i = 0; i < index->track_count; i++) {
        tr_occupancy_clear(&index->tracks[i].occupancy);
        tr_spans_clear(&index->tracks[i].calls);
        tr_spans_clear(&index->tracks[i].ends);
    }
    for (size_t i = 0; i < index->band_count; i++)
        tr_occupancy_clear(&index->bands[i]);
    g_free(index->balances);
    g_free(index->first_of_rank);
    g_free(index->regions);
    g_free(index->bands);
    g_free(index->tracks);
    tr_spool_free(index->spool);
    g_free(index);
}
