/* A first reading of the whole trace: where it starts and ends, and how its clocks relate.
 * Its memory grows with the ranks, and not with the events. */
#pragma once

#include "analysis/trace/clocks.h"

/** What the name of a call says about it. */
typedef enum {
    TR_CALL_PLAIN,
    TR_CALL_INIT,
    TR_CALL_FINALIZE,
    TR_CALL_TEST,     /* it never blocks */
    TR_CALL_EXCHANGE, /* MPI_Sendrecv */
    TR_CALL_PROBE,    /* one that blocks */
    TR_CALL_IPROBE,
    TR_CALL_WIN_POST,
    TR_CALL_WIN_START,
    TR_CALL_WIN_COMPLETE,
    TR_CALL_WIN_WAIT,
    TR_CALL_WIN_TEST,
    TR_CALL_WIN_ACCESS, /* a one-sided transfer, or a flush of them */
    TR_CALL_BARRIER,    /* of threads */
    TR_CALL_LOCK,       /* of threads */
    TR_CALL_TASK,
    TR_CALL_NAP, /* it gives the core up for a while */
} tr_call_role;

typedef struct {
    tr_excerpt whole;
    tr_call_role *roles; /* of the regions */
    tr_alignment alignment;
    /* From the first end of MPI_Init to the last start of MPI_Finalize, or to where the first track
     * breaks off. */
    tr_window core;
    tr_play_counts counts;
    bool has_mpi;
    bool
        *is_silent; /* of each rank of an MPI program: it has no event, so nothing is known of it */
} tr_survey;

/** Notes what was repaired, aligned or not recorded. With `keep_clocks`, times stay as they were
 * recorded. */
tr_survey *tr_survey_new(tr_trace *trace, const tr_team *team, bool keep_clocks, tr_notes *notes,
                         GError **error);
void tr_survey_free(tr_survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_survey, tr_survey_free)

/** Narrows an excerpt to a time in seconds from the first event. NaN leaves that end as it is.
 *  Fails if nothing is left. */
bool tr_excerpt_narrow(tr_excerpt *excerpt, double from_s, double to_s, GError **error);

/** The same excerpt within the survey's core, at the ends that are still open. */
tr_excerpt tr_excerpt_core(const tr_excerpt *excerpt, const tr_survey *survey);
