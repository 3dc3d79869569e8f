#include "analysis/waits/steps.h"

bool tr_is_useful(const tr_survey *survey, const tr_stretch *stretch)
{
    return survey->has_mpi && !survey->whole.trace->is_message_driven
               ? !stretch->is_in_mpi && stretch->activity != TR_ACTIVITY_UNRECORDED
               : stretch->activity == TR_ACTIVITY_WORK;
}

tr_step_writer tr_step_writer_new(tr_comm_graph *graph)
{
    return (tr_step_writer){graph, .held = g_array_new(false, false, sizeof(tr_stretch)),
                            .last_pieces = g_array_new(false, true, sizeof(uint32_t))};
}

void tr_step_writer_clear(tr_step_writer *writer)
{
    g_array_unref(writer->held);
    g_array_unref(writer->last_pieces);
}

/* Adds the time from `now` until `to` to the gap. */
static void add_piece(tr_step_writer *w, tr_ticks to, tr_piece piece)
{
    tr_comm_graph *graph = w->graph;
    tr_window span = graph->excerpt.span;
    piece.ticks = tr_window_clamp(span, to) - tr_window_clamp(span, w->now);
    w->now = MAX(w->now, to);
    if (piece.ticks <= 0)
        return;
    tr_track_steps *own = &graph->track_steps[w->track];
    if (piece.is_useful) {
        own->after_work = graph->steps->len;
        own->after_work_by = 0;
    } else if (own->after_work == graph->steps->len && piece.kind != TR_PIECE_FLUSH) {
        own->after_work_by += piece.ticks;
    }
    if (piece.path >= w->last_pieces->len)
        g_array_set_size(w->last_pieces, piece.path + 1);
    uint32_t *last = &g_array_index(w->last_pieces, uint32_t, piece.path);
    bool is_in_gap =
        *last > tr_graph_first_piece(graph, graph->steps->len) && *last <= graph->pieces->len;
    tr_piece *same = is_in_gap ? tr_graph_piece(graph, *last - 1) : NULL;
    if (same && same->path == piece.path && same->kind == piece.kind) {
        same->ticks += piece.ticks;
    } else {
        g_array_append_val(graph->pieces, piece);
        *last = graph->pieces->len;
    }
}

/* Stretches leave no holes, so this finds one only before the first. */
static void skip_to(tr_step_writer *w, tr_ticks time)
{
    if (time > w->now)
        add_piece(w, time, (tr_piece){.path = w->graph->unborn, .kind = TR_PIECE_UNBORN});
}

static void add_stretch(tr_step_writer *w, const tr_stretch *stretch, tr_ticks to)
{
    static const tr_piece_kind KINDS[] = {[TR_ACTIVITY_WORK] = TR_PIECE_WORK,
                                          [TR_ACTIVITY_IDLE] = TR_PIECE_IDLE,
                                          [TR_ACTIVITY_OUTSIDE] = TR_PIECE_OUTSIDE,
                                          [TR_ACTIVITY_UNRECORDED] = TR_PIECE_UNRECORDED};
    const tr_comm_graph *graph = w->graph;
    tr_piece piece = {.path = stretch->path,
                      .kind =
                          (uint8_t)(stretch->is_flush ? TR_PIECE_FLUSH : KINDS[stretch->activity]),
                      .is_useful = tr_is_useful(graph->survey, stretch)};
    if (piece.path == TR_NO_NODE)
        piece.path =
            stretch->activity == TR_ACTIVITY_UNRECORDED ? graph->unrecorded : graph->outside;
    skip_to(w, stretch->from);
    add_piece(w, to, piece);
}

void tr_steps_hold(tr_step_writer *writer, const tr_stretch *stretch)
{
    g_array_append_vals(writer->held, stretch, 1);
}

static void release_until(tr_step_writer *w, tr_ticks time)
{
    for (size_t i = 0; i < w->held->len; i++) {
        const tr_stretch *stretch = &g_array_index(w->held, tr_stretch, i);
        if (stretch->from < time && stretch->to > w->now)
            add_stretch(w, stretch, MIN(stretch->to, time));
    }
}

void tr_steps_release(tr_step_writer *writer)
{
    release_until(writer, INT64_MAX);
    g_array_set_size(writer->held, 0);
}

void tr_steps_hold_as_one(tr_step_writer *writer, const tr_stretch *stretch)
{
    release_until(writer, stretch->from);
    g_array_set_size(writer->held, 0);
    tr_steps_hold(writer, stretch);
}

uint32_t tr_steps_append(tr_step_writer *writer, tr_window time, tr_node path, unsigned traits)
{
    tr_comm_graph *graph = writer->graph;
    release_until(writer, time.from);
    skip_to(writer, time.from);
    tr_comm_step step = {writer->now,
                         writer->now,
                         MAX(time.to, writer->now),
                         .path = path == TR_NO_NODE ? graph->outside : path,
                         .track = writer->track,
                         .end_piece = graph->pieces->len,
                         .group = TR_GROUP_NONE,
                         .traits = (uint16_t)(traits | writer->traits)};
    g_array_append_val(graph->steps, step);
    writer->now = step.leave;
    guint over = 0;
    while (over < writer->held->len &&
           g_array_index(writer->held, tr_stretch, over).to <= writer->now)
        over++;
    g_array_remove_range(writer->held, 0, over);
    return graph->steps->len - 1;
}

tr_window tr_steps_between_flushes(const tr_step_writer *writer, tr_window call, tr_ticks done)
{
    const double very_start_s = 1e-5; /* the record of a send comes a little after the enter */
    for (size_t i = 0; i < writer->held->len; i++) {
        const tr_stretch *stretch = &g_array_index(writer->held, tr_stretch, i);
        if (!stretch->is_flush || stretch->to <= call.from)
            continue;
        if (stretch->from >= done)
            call.to = MIN(call.to, stretch->from);
        else if (tr_seconds(&writer->graph->excerpt, stretch->from - call.from) <= very_start_s)
            call.from = stretch->to;
    }
    return call;
}

void tr_steps_begin(tr_step_writer *writer, uint32_t track)
{
    writer->track = track;
    writer->traits = 0;
    writer->graph->track_steps[track].first_step = writer->graph->steps->len;
    tr_steps_restart(writer);
}

void tr_steps_restart(tr_step_writer *writer)
{
    tr_comm_graph *graph = writer->graph;
    g_array_set_size(graph->pieces, tr_graph_first_piece(graph, graph->steps->len));
    g_array_set_size(writer->held, 0);
    graph->track_steps[writer->track].after_work = TR_NO_STEP;
    writer->now = -TR_FARTHEST_TICK;
}

void tr_steps_end(tr_step_writer *writer)
{
    tr_steps_release(writer);
    uint32_t last = tr_steps_append(writer, (tr_window){writer->now, writer->now}, TR_NO_NODE, 0);
    writer->graph->track_steps[writer->track].end_step = last + 1;
}
