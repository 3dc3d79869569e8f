/* Turns the files that the probe has written for a trace into one OTF2 archive. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    bool is_written; /* false if no process has left an event */
    double length_s;
    bool is_at_limit; /* which has ended the trace before the program ended */
} tr_converted;

/** The most that a trace should take of the disk that holds `folder`: a quarter of what is free. */
uint64_t tr_room_for_trace(const char *folder);

/** Reads the folder `from`, and makes the folder `to` anew, with at most `limit_bytes`. The notes
 *  say what the archive lacks, except for the limit. */
bool tr_convert_trace(tr_converted *result, const char *from, const char *to, uint64_t limit_bytes,
                      tr_notes *notes, GError **error);
