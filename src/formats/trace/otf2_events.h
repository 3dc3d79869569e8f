/* The event records of an OTF2 archive, turned into calls of the player. */
#pragma once

#include "data/trace/player.h"
#include "formats/trace/otf2_defs.h"

/** What the callbacks get as their data while a location is read. */
typedef struct {
    const tr_trace *trace;
    const tr_otf2_defs *defs;
    bool stops_at_limit; /* the tracer switches the measurement off for no other reason */
    GArray *stack;       /* of regions, from a calling context */

    tr_player *player;
    uint32_t rank;
    const char *undefined; /* what an event referred to in vain */
} tr_otf2_playing;

OTF2_EvtReaderCallbacks *tr_otf2_new_callbacks(void);
