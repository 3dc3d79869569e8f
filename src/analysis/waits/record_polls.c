/* A program that spins on MPI_Test or MPI_Iprobe waits as surely as one that calls MPI_Wait. So
 * polls with next to nothing between them are taken as one call that blocks. */
#include "analysis/waits/recorder.h"

/* Between two polls of a spin there is at most this long, or this share of the spin so far. The
 * second allows for an interrupt. */
static const double MAX_PAUSE_S = 1e-6, MAX_PAUSE_SHARE = 0.01;

/* A shorter spin of probes is not worth a step. */
static const double MIN_PROBING_S = 1e-5;

bool tr_spin_goes_on(const tr_recorder *r, tr_ticks time)
{
    double pause = (double)(time - r->spin.time.to);
    return r->spin.is_open && (pause <= MAX_PAUSE_S * r->graph->excerpt.trace->ticks_per_s ||
                               pause <= MAX_PAUSE_SHARE * (double)tr_window_length(r->spin.time));
}

void tr_end_spin(tr_recorder *r)
{
    if (r->spin.is_open && r->spin.probes &&
        tr_seconds(&r->graph->excerpt, tr_window_length(r->spin.time)) >= MIN_PROBING_S) {
        tr_steps_append(&r->writer, r->spin.time, r->spin.path, TR_STEP_PROBES);
        r->matcher->linker.has_probes = true;
    }
    r->spin.is_open = false;
}

void tr_record_failed_poll(tr_recorder *r, const tr_visit *call, bool probes)
{
    tr_ticks start = r->spin.is_open ? r->spin.time.from : call->enter;
    r->spin = (tr_spin){true, probes, {start, call->leave}, call->path};
    tr_steps_hold_as_one(&r->writer, &(tr_stretch){start, call->leave, TR_ACTIVITY_IDLE,
                                                   call->region, call->path, true});
}
