/* Divides the time of one track into steps, and the pieces of the gaps between them.
 *
 * That a call was a step is known only when it ends. So a stretch that may belong to one is held
 * until then, and the others go straight into the gap. */
#pragma once

#include "analysis/waits/graph.h"

typedef struct {
    tr_comm_graph *graph;
    uint32_t track;
    tr_ticks now;        /* the end of the last step or piece */
    unsigned traits;     /* that every step gets for now */
    GArray *held;        /* of tr_stretch, from `now` on */
    GArray *last_pieces; /* for each call path: its latest piece, plus 1 */
} tr_step_writer;

tr_step_writer tr_step_writer_new(tr_comm_graph *graph);
void tr_step_writer_clear(tr_step_writer *writer);

void tr_steps_begin(tr_step_writer *writer, uint32_t track);
void tr_steps_end(tr_step_writer *writer);

/** Forgets what the track has done so far. It must have no step yet. */
void tr_steps_restart(tr_step_writer *writer);

void tr_steps_hold(tr_step_writer *writer, const tr_stretch *stretch);

/** Holds this in place of all that is held from its start on. */
void tr_steps_hold_as_one(tr_step_writer *writer, const tr_stretch *stretch);

/** Puts what is held into the gap. */
void tr_steps_release(tr_step_writer *writer);

/** Adds a step, and returns its index. What is held before it goes into its gap, and what is held
 * after it stays so. */
uint32_t tr_steps_append(tr_step_writer *writer, tr_window time, tr_node path, unsigned traits);

/** A call without the flushes at its ends: one at its very start delays it, and one from `done` on
 *  comes after it. A flush in between overlaps the call's wait, and stays a part of it. */
tr_window tr_steps_between_flushes(const tr_step_writer *writer, tr_window call, tr_ticks done);

/** Whether a stretch counts as useful: outside MPI or, in a trace without MPI, in a region of work.
 */
bool tr_is_useful(const tr_survey *survey, const tr_stretch *stretch);
