#include "formats/trace/held.h"

#include <inttypes.h>

#include "base/bounds.h"

static void free_track(void *data)
{
    tr_held_track *track = data;
    g_array_unref(track->slices);
    g_free(track->name);
    g_free(track);
}

GPtrArray *tr_held_tracks_new(void)
{
    return g_ptr_array_new_with_free_func(free_track);
}

tr_held_track *tr_held_track_add(GPtrArray *tracks)
{
    tr_held_track *track = g_new0(tr_held_track, 1);
    track->slices = g_array_new(false, false, sizeof(tr_slice));
    track->number = tracks->len;
    g_ptr_array_add(tracks, track);
    return track;
}

static bool check_time(tr_ticks time, GError **error)
{
    return (time >= -TR_LATEST_HELD_TIME && time <= TR_LATEST_HELD_TIME) ||
           tr_fail(error, TR_ERROR_INPUT, "a time is more than a century from 0");
}

bool tr_held_track_add_slice(tr_held_track *track, tr_slice slice, GError **error)
{
    if (track->slices->len == TR_MAX_HELD_SLICES)
        return tr_fail(error, TR_ERROR_INPUT, "a thread has more than the limit of %d slices",
                       TR_MAX_HELD_SLICES);
    track->repairs.backwards += slice.end < slice.start;
    slice.end = MAX(slice.end, slice.start);
    g_array_append_val(track->slices, slice);
    return check_time(slice.start, error) && check_time(slice.end, error);
}

static tr_slice *slices_of(const tr_held_track *track)
{
    return (tr_slice *)(void *)track->slices->data;
}

bool tr_held_track_shift(tr_held_track *track, tr_ticks offset, GError **error)
{
    bool ok = check_time(offset, error);
    for (size_t i = 0; ok && offset != 0 && i < track->slices->len; i++)
        ok = check_time(slices_of(track)[i].start += offset, error) &&
             check_time(slices_of(track)[i].end += offset, error);
    return ok;
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int outer_first(const void *left, const void *right)
{
    const tr_slice *a = left, *b = right;
    return a->start != b->start ? compare(a->start, b->start) : compare(b->end, a->end);
}

static int main_thread_first(const void *left, const void *right)
{
    const tr_held_track *a = *(tr_held_track *const *)left, *b = *(tr_held_track *const *)right;
    return a->rank != b->rank             ? compare(a->rank, b->rank)
           : a->is_marker != b->is_marker ? a->is_marker - b->is_marker
           : a->is_device != b->is_device ? a->is_device - b->is_device
           : a->device != b->device       ? compare(a->device, b->device)
                                          : compare(a->order, b->order);
}

static bool play(void *reader, const tr_track_info *track, tr_player *player,
                 GError **error G_GNUC_UNUSED)
{
    const tr_held_track *held = ((GPtrArray *)reader)->pdata[track->key];
    tr_play_counts *counts = tr_player_counts(player);
    counts->closed_early += held->repairs.closed_early;
    counts->stray_leaves += held->repairs.stray_leaves;
    counts->left_open += held->repairs.left_open;
    counts->backwards += held->repairs.backwards;
    counts->cut_tracks += held->repairs.cut_tracks;
    tr_play_slices(player, slices_of(held), held->slices->len);
    return true;
}

static void release(void *tracks)
{
    g_ptr_array_unref(tracks);
}

void tr_hold_tracks(tr_trace *trace, GPtrArray *tracks)
{
    tr_ticks first = TR_LATEST_HELD_TIME;
    g_autofree uint32_t *threads = g_new0(uint32_t, tracks->len + 1);
    g_ptr_array_sort(tracks, main_thread_first); /* GLib's sorts are stable */
    for (size_t t = 0; t < tracks->len; t++) {
        tr_held_track *track = tracks->pdata[t];
        if (track->slices->len == 0)
            continue;
        g_array_sort(track->slices, outer_first);
        first = MIN(first, slices_of(track)->start);
        tr_trace_add_track(trace, track->rank,
                           (tr_track_info){.name = track->name,
                                           .device = track->device,
                                           .is_device = track->is_device,
                                           .is_marker = track->is_marker,
                                           .key = t});
        threads[track->number] = tr_trace_track(trace, trace->tracks->len - 1)->thread;
    }
    for (size_t i = 0; i < trace->launches->len; i++) {
        tr_launch *launch = &g_array_index(trace->launches, tr_launch, i);
        launch->thread = threads[launch->thread];
    }
    for (size_t t = 0; t < tracks->len; t++) {
        const tr_held_track *track = tracks->pdata[t];
        for (size_t i = 0; i < track->slices->len; i++) {
            slices_of(track)[i].start -= first;
            slices_of(track)[i].end -= first;
        }
    }
    trace->reader = g_ptr_array_ref(tracks);
    trace->play = play;
    trace->close = release;
}

bool tr_number_files(tr_trace *trace, GArray *ranks, const GPtrArray *files, GError **error)
{
    g_auto(tr_index) taken = {0};
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    int64_t *rank = (int64_t *)(void *)ranks->data, next = 0;
    for (size_t f = 0; f < ranks->len; f++) {
        trace->guesses_ranks |= rank[f] < 0;
        if (rank[f] < 0)
            continue;
        uint32_t owner = tr_index_add(&taken, rank[f]);
        if (owner < owners->len)
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s and %s are both rank %" PRId64
                           ", so they are different runs; name the files of one",
                           (char *)owners->pdata[owner], (char *)files->pdata[f], rank[f]);
        g_ptr_array_add(owners, files->pdata[f]);
    }
    for (size_t f = 0; f < ranks->len; f++) {
        while (rank[f] < 0 && tr_index_find(&taken, next) != TR_NOT_INDEXED)
            next++;
        rank[f] = rank[f] < 0 ? next++ : rank[f];
    }
    return true;
}
