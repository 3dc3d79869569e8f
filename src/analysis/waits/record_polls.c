/* A program that spins on MPI_Test or MPI_Iprobe waits as surely as one that calls MPI_Wait. So
 * polls with next to nothing between them, or only a nap, are taken as one call that blocks. */
#include "analysis/waits/recorder.h"

/* Between two polls of a spin there is at most this long, or this share of the spin so far. The
 * second allows for an interrupt. */
static const double MAX_PAUSE_S = 1e-6, MAX_PAUSE_SHARE = 0.01;

/* The same before and after a nap, which leaves the caches cold. */
static const double MAX_NAP_PAUSE_S = 1e-4;

/* A shorter spin of probes is not worth a step. */
static const double MIN_PROBING_S = 1e-5;

static bool is_near_spin(const tr_recorder *r, tr_ticks time, double max_pause_s)
{
    double pause = (double)(time - r->spin.idle_until);
    return r->spin.is_open && (pause <= max_pause_s * r->graph->excerpt.trace->ticks_per_s ||
                               pause <= MAX_PAUSE_SHARE * (double)tr_window_length(r->spin.time));
}

bool tr_spin_goes_on(const tr_recorder *r, tr_ticks time)
{
    bool has_napped = r->spin.idle_until > r->spin.time.to;
    return is_near_spin(r, time, has_napped ? MAX_NAP_PAUSE_S : MAX_PAUSE_S);
}

bool tr_spin_takes(tr_recorder *r, const tr_stretch *stretch)
{
    bool is_nap =
        stretch->region != TR_NO_REGION && r->graph->survey->roles[stretch->region] == TR_CALL_NAP;
    if (is_nap && is_near_spin(r, stretch->from, MAX_NAP_PAUSE_S))
        r->spin.idle_until = stretch->to;
    return is_near_spin(r, stretch->to, MAX_NAP_PAUSE_S);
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
    r->spin = (tr_spin){true, probes, {start, call->leave}, call->leave, call->path};
    tr_steps_hold_as_one(&r->writer, &(tr_stretch){start, call->leave, TR_ACTIVITY_IDLE,
                                                   call->region, call->path, true});
}
