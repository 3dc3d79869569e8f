#include "formats/trace/pairing.h"

enum { MAX_TIED = 64 }; /* which keeps pairing linear */

static int by_time(const void *left, const void *right)
{
    const tr_mark *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* `places` holds indices of the track's slices. */
static tr_slice *slice_at(const tr_held_track *track, const GArray *places, size_t index)
{
    return &g_array_index(track->slices, tr_slice, g_array_index(places, guint, index));
}

/* Closes the innermost call of the mark's region, and those above it. Events of one instant may
 * come in any order, so a call that began just then, or together with the one that ends, is not
 * inside it and stays open. */
static void close_call(tr_held_track *track, GArray *stack, tr_mark mark, uint32_t *open)
{
    guint place = stack->len - 1;
    while (mark.region != TR_NO_REGION && slice_at(track, stack, place)->region != mark.region)
        place--;
    tr_ticks began = slice_at(track, stack, place)->start;
    guint kept = place;
    for (guint i = place; i < stack->len; i++) {
        tr_slice *slice = slice_at(track, stack, i);
        if (i > place && (slice->start == mark.time || slice->start == began) &&
            kept - place < MAX_TIED) {
            g_array_index(stack, guint, kept++) = g_array_index(stack, guint, i);
            continue;
        }
        slice->end = mark.time;
        open[slice->region]--;
        track->repairs.closed_early += i > place;
    }
    g_array_set_size(stack, kept);
}

/* A slice is added as it begins, so that of two with the same times the outer one comes first. */
bool tr_pair_marks(tr_held_track *track, GArray *marks, uint32_t *open, GError **error)
{
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(guint));
    g_array_sort(marks, by_time);
    tr_ticks last = -TR_LATEST_HELD_TIME;
    for (size_t i = 0; i < track->slices->len; i++)
        last = MAX(last, g_array_index(track->slices, tr_slice, i).end);
    for (size_t i = 0; i < marks->len; i++) {
        tr_mark m = g_array_index(marks, tr_mark, i);
        last = MAX(last, m.time);
        if (m.begins) {
            g_array_append_val(stack, track->slices->len);
            open[m.region]++;
            if (!tr_held_track_add_slice(track, (tr_slice){m.time, m.time, m.region}, error))
                return false;
        } else if (stack->len == 0 || (m.region != TR_NO_REGION && open[m.region] == 0)) {
            track->repairs.stray_leaves++;
        } else {
            close_call(track, stack, m, open);
        }
    }
    for (size_t i = 0; i < stack->len; i++) {
        slice_at(track, stack, i)->end = last;
        open[slice_at(track, stack, i)->region]--;
    }
    track->repairs.left_open += stack->len;
    return true;
}

static int by_start(const void *left, const void *right, void *slices)
{
    tr_ticks a = ((const tr_slice *)slices)[*(const guint *)left].start,
             b = ((const tr_slice *)slices)[*(const guint *)right].start;
    return (a > b) - (a < b);
}

size_t tr_cut_covering_activities(tr_held_track *track, GArray *activities)
{
    size_t count = 0;
    g_array_sort_with_data(activities, by_start, track->slices->data);
    const tr_slice *next = NULL; /* the first that starts later */
    for (size_t i = activities->len; i-- > 0;) {
        tr_slice *slice = slice_at(track, activities, i);
        if (i + 1 < activities->len && slice_at(track, activities, i + 1)->start > slice->start)
            next = slice_at(track, activities, i + 1);
        if (next && next->end < slice->end) {
            slice->end = next->start;
            count++;
        }
    }
    return count;
}
