#include "data/trace/player.h"

#include <inttypes.h>
#include <math.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/text.h"

typedef struct {
    tr_visit call;
    tr_ticks uncut_enter;
    size_t owner; /* the frame that gets the time while this one is the innermost */
    bool is_over; /* a slice that ended below one that is still open */
} frame;

typedef struct {
    uint32_t open;
    tr_region_kind kind;
    tr_ticks since; /* when `open` left 0, less the flushes until then */
} region_state;

struct tr_player {
    tr_trace *trace;
    const tr_listener *listener;
    tr_window window;
    bool wants_paths, wants_stretches, wants_counters;
    tr_play_counts counts;
    region_state *regions;
    double *totals; /* of each counter, at its last reading */
    frame *frames;
    size_t depth, capacity;

    tr_clock clock;
    bool has_started, is_off, is_in_gap, is_on_gpu;
    tr_ticks first, now, cut_now;
    tr_ticks off_since; /* on the track's own clock */
    uint32_t open_mpi, open_idle;
    uint32_t flush_region;
    bool has_flush;   /* that is recorded, but not played yet */
    tr_window flush;  /* that one, on the track's own clock */
    tr_ticks flushed; /* in all flushes of this track so far */
    GError *failure;
};

/* Calls `function` of every listener that has it. */
#define TELL(player, function, ...)                                                                \
    do {                                                                                           \
        for (const tr_listener *l = (player)->listener; l; l = l->next)                            \
            if (l->function)                                                                       \
                l->function(l->data, __VA_ARGS__);                                                 \
    } while (0)

tr_player *tr_player_new(tr_trace *trace, const tr_listener *listener, tr_window window)
{
    tr_player *p = g_new(tr_player, 1);
    *p = (tr_player){.trace = trace,
                     .listener = listener,
                     .window = window,
                     .flush_region = tr_trace_find_region(trace, TR_FLUSH_REGION),
                     .regions = g_new0(region_state, trace->regions->len),
                     .totals = g_new(double, trace->counters->len)};
    for (uint32_t r = 0; r < trace->regions->len; r++)
        p->regions[r].kind = tr_trace_region_at(trace, r)->kind;
    for (; listener; listener = listener->next) {
        p->wants_paths |= listener->wants_paths;
        p->wants_stretches |= listener->stretch != NULL;
        p->wants_counters |= listener->count != NULL;
    }
    return p;
}

void tr_player_free(tr_player *player)
{
    g_free(player->frames);
    g_free(player->totals);
    g_free(player->regions);
    g_free(player);
}

tr_play_counts *tr_player_counts(tr_player *player)
{
    return &player->counts;
}

const tr_visit *tr_player_innermost(const tr_player *player)
{
    return player->depth > 0 ? &player->frames[player->depth - 1].call : NULL;
}

bool tr_player_is_in_mpi(const tr_player *player)
{
    return player->open_mpi > 0;
}

static inline tr_ticks corrected(tr_player *p, tr_ticks time)
{
    if (G_LIKELY(time >= -TR_FARTHEST_TICK && time <= TR_FARTHEST_TICK))
        return tr_clock_apply(p->clock, time);
    if (!p->failure)
        (void)tr_fail(&p->failure, TR_ERROR_INPUT, "a timestamp is decades from the others");
    return p->now;
}

/* The call that the present time belongs to. One has to be open. */
static inline tr_visit *running_call(const tr_player *p)
{
    frame *top = &p->frames[p->depth - 1], *owner = &p->frames[top->owner];
    return owner->is_over ? &top->call : &owner->call;
}

static tr_activity activity_in(const tr_player *p, uint32_t region)
{
    if (!p->is_on_gpu)
        return p->open_mpi || p->open_idle ? TR_ACTIVITY_IDLE : TR_ACTIVITY_WORK;
    const tr_trace_region *own = tr_trace_region_at(p->trace, region);
    return own->is_label                 ? TR_ACTIVITY_OUTSIDE
           : own->kind == TR_REGION_WORK ? TR_ACTIVITY_WORK
                                         : TR_ACTIVITY_IDLE;
}

static inline bool is_flushing(const tr_player *p)
{
    return p->flush_region != TR_NO_REGION && p->regions[p->flush_region].open > 0;
}

static inline tr_stretch stretch_until(const tr_player *p, tr_ticks to)
{
    tr_stretch stretch = {p->cut_now,    to,         TR_ACTIVITY_OUTSIDE,
                          TR_NO_REGION,  TR_NO_NODE, p->open_mpi > 0,
                          is_flushing(p)};
    if (p->is_in_gap || stretch.is_flush)
        stretch.activity = TR_ACTIVITY_UNRECORDED;
    else if (p->depth > 0)
        stretch.activity = activity_in(p, running_call(p)->region);
    if (stretch.activity == TR_ACTIVITY_WORK || stretch.activity == TR_ACTIVITY_IDLE) {
        stretch.region = running_call(p)->region;
        stretch.path = running_call(p)->path;
    }
    return stretch;
}

tr_stretch tr_player_stretch_until(const tr_player *player, tr_ticks time)
{
    tr_stretch stretch = stretch_until(player, tr_window_clamp(player->window, time));
    stretch.from = player->has_started ? MIN(stretch.from, stretch.to) : stretch.to;
    return stretch;
}

static void report_stretch(const tr_player *p, tr_ticks to)
{
    tr_stretch stretch = stretch_until(p, to);
    TELL(p, stretch, &stretch);
}

/* Gives the time up to `time` to the innermost call. */
static inline void move_clock(tr_player *p, tr_ticks time)
{
    time = corrected(p, time);
    if (G_UNLIKELY(!p->has_started)) {
        p->has_started = true;
        p->first = time;
        p->cut_now = tr_window_clamp(p->window, time);
    } else if (G_UNLIKELY(time < p->now)) {
        p->counts.backwards++;
        return;
    }
    tr_ticks cut = tr_window_clamp(p->window, time);
    if (p->depth > 0)
        running_call(p)->exclusive += cut - p->cut_now;
    if (p->wants_stretches && cut > p->cut_now)
        report_stretch(p, cut);
    p->now = time;
    p->cut_now = cut;
}

/* A wait or a label on a stream does not interrupt the kernel below it. */
static size_t owner_on_gpu(const tr_player *p, uint32_t region)
{
    if (p->depth == 0 || tr_occupies_gpu(tr_trace_region_at(p->trace, region)))
        return p->depth;
    size_t below = p->frames[p->depth - 1].owner;
    return tr_occupies_gpu(tr_trace_region_at(p->trace, p->frames[below].call.region)) ? below
                                                                                       : p->depth;
}

static inline void push(tr_player *p, uint32_t region, tr_node parent)
{
    if (G_UNLIKELY(p->depth == p->capacity))
        p->frames = g_renew(frame, p->frames, p->capacity = 2 * p->capacity + 64);
    region_state *state = &p->regions[region];
    if (state->open++ == 0)
        state->since = p->cut_now - p->flushed;
    p->open_mpi += state->kind == TR_REGION_MPI;
    p->open_idle += state->kind == TR_REGION_IDLE;
    size_t owner = G_UNLIKELY(p->is_on_gpu) ? owner_on_gpu(p, region) : p->depth;
    bool is_label = p->is_on_gpu && tr_trace_region_at(p->trace, region)->is_label;
    p->frames[p->depth++] =
        (frame){.call = {.region = region,
                         .path = p->wants_paths && !p->failure && !is_label
                                     ? tr_trace_path(p->trace, parent, region, &p->failure)
                                     : TR_NO_NODE,
                         .enter = p->cut_now},
                .uncut_enter = p->now,
                .owner = owner};
}

static inline void finish(tr_player *p, frame *f)
{
    region_state *state = &p->regions[f->call.region];
    f->call.leave = p->cut_now;
    f->call.covered = --state->open == 0 ? p->cut_now - p->flushed - state->since : 0;
    if (G_UNLIKELY(f->call.region == p->flush_region)) {
        p->counts.flushes++;
        p->counts.flush_ticks += (uint64_t)f->call.covered;
        p->flushed += f->call.covered;
    }
    f->call.is_outermost_mpi = state->kind == TR_REGION_MPI && --p->open_mpi == 0;
    p->open_idle -= state->kind == TR_REGION_IDLE;
    if (f->call.leave > f->call.enter || tr_window_holds(p->window, f->uncut_enter))
        TELL(p, call, &f->call);
}

static inline void pop(tr_player *p)
{
    finish(p, &p->frames[--p->depth]);
}

static inline void push_on_top(tr_player *p, uint32_t region)
{
    if (G_LIKELY(p->depth < TR_MAX_DEPTH))
        push(p, region, p->depth > 0 ? p->frames[p->depth - 1].call.path : TR_NO_NODE);
    else if (!p->failure)
        (void)tr_fail(&p->failure, TR_ERROR_INPUT, "calls nest past the limit of %d levels",
                      TR_MAX_DEPTH);
}

/* The event that filled the buffer is written after the flush, with the time at which that began.
 * So a flush is played only when a later time comes. */
static void play_flush(tr_player *p, tr_ticks time)
{
    if (time <= p->flush.from)
        return;
    p->has_flush = false;
    size_t depth = p->depth;
    if (!p->has_started || corrected(p, p->flush.from) > p->now)
        move_clock(p, p->flush.from);
    push_on_top(p, p->flush_region);
    move_clock(p, MIN(p->flush.to, time));
    if (p->depth > depth)
        pop(p);
}

static inline void advance(tr_player *p, tr_ticks time)
{
    if (G_UNLIKELY(p->has_flush))
        play_flush(p, time);
    move_clock(p, time);
}

void tr_play_flush(tr_player *player, tr_ticks time, tr_ticks stop)
{
    if (player->has_flush)
        play_flush(player, time);
    if (is_flushing(player) || player->is_off || stop <= time)
        return;
    player->flush = (tr_window){time, stop};
    player->has_flush = true;
}

void tr_play_enter(tr_player *player, tr_ticks time, uint32_t region)
{
    player->counts.events++;
    advance(player, time);
    push_on_top(player, region);
}

void tr_play_leave(tr_player *player, tr_ticks time, uint32_t region)
{
    player->counts.events++;
    advance(player, time);
    if (G_UNLIKELY(player->regions[region].open == 0)) {
        player->counts.stray_leaves++;
        return;
    }
    for (; player->frames[player->depth - 1].call.region != region; player->counts.closed_early++)
        pop(player);
    pop(player);
}

void tr_play_abandon(tr_player *player, tr_ticks time)
{
    advance(player, time);
    for (; player->depth > 0; player->counts.closed_early++)
        pop(player);
}

void tr_play_stack(tr_player *player, tr_ticks time, const uint32_t *regions, size_t depth,
                   size_t most_kept)
{
    player->counts.events++;
    advance(player, time);
    size_t kept = 0;
    most_kept = MIN(most_kept, MIN(depth, player->depth));
    while (kept < most_kept && player->frames[kept].call.region == regions[kept])
        kept++;
    while (player->depth > kept)
        pop(player);
    for (size_t i = kept; i < depth; i++)
        push_on_top(player, regions[i]);
}

/* An open slice. */
typedef struct {
    tr_ticks end;
    size_t frame;
    tr_node path;
} ending;

/* Of two that end together, the inner one ends first. */
static bool ends_before(ending a, ending b)
{
    return a.end != b.end ? a.end < b.end : a.frame > b.frame;
}

static void heap_add(GArray *heap, ending added)
{
    size_t at = heap->len;
    ending *items = (ending *)(void *)g_array_set_size(heap, heap->len + 1)->data;
    for (; at > 0 && ends_before(added, items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = added;
}

static ending heap_take(GArray *heap)
{
    ending *items = (ending *)(void *)heap->data, first = items[0], last = items[heap->len - 1];
    size_t count = heap->len - 1, at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && ends_before(items[child + 1], items[child]);
        if (!ends_before(items[child], last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    g_array_set_size(heap, (guint)count);
    return first;
}

static void end_slices(tr_player *p, GArray *heap, tr_ticks until)
{
    while (heap->len > 0 && g_array_index(heap, ending, 0).end <= until) {
        ending first = heap_take(heap);
        advance(p, first.end);
        finish(p, &p->frames[first.frame]);
        p->frames[first.frame].is_over = true;
        while (p->depth > 0 && p->frames[p->depth - 1].is_over)
            p->depth--;
    }
}

/* A slice's caller is the last one that holds all of it, so a chain of kernels that each overlap
 * the next does not become one deep path. */
void tr_play_slices(tr_player *player, const tr_slice *slices, size_t count)
{
    g_autoptr(GArray) heap = g_array_new(false, false, sizeof(ending));
    g_autoptr(GArray) callers = g_array_new(false, false, sizeof(ending));
    for (const tr_slice *slice = slices; slice < slices + count && !player->failure; slice++) {
        end_slices(player, heap, slice->start);
        advance(player, slice->start);
        bool overlaps = false;
        tr_node parent = TR_NO_NODE;
        for (; callers->len > 0; g_array_set_size(callers, callers->len - 1)) {
            ending caller = g_array_index(callers, ending, callers->len - 1);
            if (caller.end > slice->start && caller.end >= slice->end) {
                parent = caller.path;
                break;
            }
            overlaps |= caller.end > slice->start;
        }
        push(player, slice->region, parent);
        player->frames[player->depth - 1].call.launch = slice->launch;
        ending opened = {slice->end, player->depth - 1, tr_player_innermost(player)->path};
        if (player->is_on_gpu && !tr_occupies_gpu(tr_trace_region_at(player->trace, slice->region)))
            opened.path = parent; /* a wait or a label calls no kernel */
        heap_add(heap, opened);
        g_array_append_val(callers, opened);
        player->counts.overlaps += overlaps;
        player->counts.events += 2;
    }
    end_slices(player, heap, INT64_MAX);
}

void tr_play_comm(tr_player *player, tr_comm_event *event)
{
    player->counts.events++;
    event->time = corrected(player, event->time);
    event->bytes = event->bytes > TR_MAX_MESSAGE_BYTES ? 0 : event->bytes;
    TELL(player, comm, player, event);
}

void tr_play_sync(tr_player *player, tr_sync_event event)
{
    if (player->has_flush)
        play_flush(player, event.time);
    event.time = corrected(player, event.time);
    TELL(player, sync, player, &event);
}

void tr_play_counter(tr_player *player, tr_ticks time, size_t counter, double total)
{
    if (!player->wants_counters)
        return;
    double growth = total - player->totals[counter];
    player->totals[counter] = total;
    const tr_visit *top = tr_player_innermost(player);
    if (top && isfinite(growth) && tr_window_holds(player->window, corrected(player, time)))
        TELL(player, count, top->path, counter, growth);
}

/* A gap counts once it has ended, so that switching off for good does not lengthen open calls. */
void tr_play_recording(tr_player *player, tr_ticks time, bool is_on)
{
    player->counts.events++;
    if (is_on != player->is_off)
        return;
    player->is_off = !is_on;
    if (!is_on) {
        player->off_since = time;
    } else if (player->has_started) {
        if (corrected(player, player->off_since) > player->now)
            advance(player, player->off_since);
        player->is_in_gap = true;
        advance(player, time);
        player->is_in_gap = false;
        player->counts.gaps++;
    }
}

void tr_play_limit(tr_player *player, tr_ticks time)
{
    player->counts.events++;
    TELL(player, stop, TR_STOP_AT_LIMIT, corrected(player, time));
}

bool tr_play_cut(tr_player *player, GError *cause, GError **error)
{
    g_autoptr(GError) owned = cause;
    player->counts.cut_tracks++;
    if (player->has_started)
        TELL(player, stop, TR_STOP_CUT, player->now);
    return player->trace->accepts_cuts ||
           tr_fail(error, TR_ERROR_INPUT, "%s" TR_CUT_ADVICE, owned->message);
}

bool tr_player_run(tr_player *player, size_t track, tr_clock clock, GError **error)
{
    tr_trace *trace = player->trace;
    player->clock = clock;
    player->has_started = player->is_off = player->has_flush = false;
    player->flushed = 0;
    player->is_on_gpu = tr_trace_track(trace, track)->is_device;
    for (size_t c = 0; c < trace->counters->len; c++)
        player->totals[c] = NAN;
    TELL(player, begin, track);
    bool ok = trace->play(trace->reader, tr_trace_track(trace, track), player, error);
    if (player->is_off)
        TELL(player, stop, TR_STOP_SWITCHED_OFF, corrected(player, player->off_since));
    for (; player->depth > 0; player->counts.left_open++)
        pop(player);
    tr_window life = player->has_started ? (tr_window){player->first, player->now}
                                         : (tr_window){TR_FARTHEST_TICK, -TR_FARTHEST_TICK};
    player->counts.lived_ticks += player->has_started ? (uint64_t)(life.to - life.from) : 0;
    TELL(player, end, track, life);

    g_autoptr(GError) failure = g_steal_pointer(&player->failure);
    g_autofree char *label = failure ? tr_track_label(trace, track) : NULL;
    return ok && (!failure || tr_fail(error, TR_ERROR_INPUT, "%s: rank %s: %s", trace->path, label,
                                      failure->message));
}

static void list_count(GPtrArray *parts, uint64_t count, const char *noun, const char *fate)
{
    if (count > 0)
        g_ptr_array_add(
            parts, g_strdup_printf("%" PRIu64 " %s%s %s", count, noun, tr_plural(count), fate));
}

void tr_note_reading(const tr_trace *trace, const tr_play_counts *counts, tr_notes *notes)
{
    for (size_t i = 0; i < trace->notes->len; i++)
        tr_note(notes, "%s", (char *)trace->notes->pdata[i]);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    list_count(parts, counts->closed_early, "call", "closed early");
    list_count(parts, counts->stray_leaves, "stray leave", "ignored");
    list_count(parts, counts->left_open, "call", "closed at the end");
    list_count(parts, counts->backwards, "timestamp", "kept from running backwards");
    g_autofree char *list = tr_text_list(parts, parts->len);
    if (parts->len > 0)
        tr_note(notes, "repaired bad nesting: %s", list);
    if (counts->overlaps > 0)
        tr_note(notes,
                "slices that overlap without nesting: %" PRIu64
                "; each instant goes to the one that began last",
                counts->overlaps);
    if (counts->gaps > 0)
        tr_note(notes, "the measurement was switched off and on again %" PRIu64 " time%s",
                counts->gaps, tr_plural(counts->gaps));
    if (counts->flush_ticks > counts->lived_ticks / 1000)
        tr_note(notes,
                "the tracer paused %" PRIu64 " time%s to flush its buffer, for %s s in all, which "
                "counts for no region of the program",
                counts->flushes, tr_plural(counts->flushes),
                tr_number_short((double)counts->flush_ticks / trace->ticks_per_s, 3).text);
    if (counts->one_sided > 0)
        tr_note(notes, "one-sided transfers do not count as messages; there are %" PRIu64,
                counts->one_sided);
    if (counts->cut_tracks > 0)
        tr_note(notes, "this is a part of the run: the events of %" PRIu64 " track%s are cut off",
                counts->cut_tracks, tr_plural(counts->cut_tracks));
}
