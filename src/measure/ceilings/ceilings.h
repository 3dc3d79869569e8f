/* This node with its ceilings, which are measured once and then kept in the user's cache. */
#pragma once

#include "base/error.h"
#include "measure/machine.h"

typedef enum {
    TR_CEILINGS_IF_KEPT,   /* never measure */
    TR_CEILINGS_AS_NEEDED, /* if none are kept, or those of a busy node that is now calm */
    TR_CEILINGS_ANEW,
} tr_ceilings_policy;

/** Is told the share that is done, and at the end 1. */
typedef void tr_ceilings_progress(double share);

/** Takes a few seconds if it measures, which a cancelled call leaves unfinished. */
tr_hardware tr_this_node(tr_ceilings_policy policy, tr_ceilings_progress *progress,
                         tr_notes *notes);
