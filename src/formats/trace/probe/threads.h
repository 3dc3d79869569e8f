/* Plays the threads of one traced process into an archive, all together in the order of time. */
#pragma once

#include "formats/trace/probe/processes.h"
#include "formats/trace/probe/regions.h"

/** What the processes of a run share. */
typedef struct {
    tr_region_table regions;
    uint64_t cut_ns;      /* nothing later is written; UINT64_MAX if the trace is whole */
    GPtrArray *locations; /* of the current rank, by thread; NULL for those that are not open */
    size_t strangers;     /* details that were left out, since their partner is unknown */
} tr_conversion;

/** Opens the locations that it needs. */
bool tr_convert_process(tr_conversion *conversion, const tr_traced_process *process,
                        GError **error);

/** Opens the location of the thread with this number in the process's rank, unless it is open. */
tr_location_writer *tr_conversion_location(tr_conversion *conversion,
                                           const tr_traced_process *process, uint32_t number);
