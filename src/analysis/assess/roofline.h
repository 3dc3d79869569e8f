/* The roofline model: what bounds a piece of work, given its operations per byte. */
#pragma once

#include "data/assess/evidence.h"
#include "data/result/chart.h"
#include "data/result/table.h"

typedef struct {
    const tr_hardware *hardware;
    const GArray *work; /* of tr_work */
    bool is_fixed;      /* each ceiling's `one_core` holds whatever the cores, as a GPU's does */
} tr_roofline;

typedef struct {
    const tr_ceiling
        *roof;     /* the ceiling that limits it; NULL if a count or a ceiling is missing */
    double share;  /* the share of that ceiling which the work reaches */
    bool is_above; /* it is faster than any ceiling allows */
} tr_placement;

/** The roof is the highest peak or the memory's bandwidth, whichever is lower at this intensity.
 *  Work that moves more than the memory can is held against the slowest cache that suffices. */
tr_placement tr_place(const tr_roofline *roofline, const tr_work *work);

/** A row for each of the `top` longest pieces of work. Notes those that fit under no ceiling. */
tr_table *tr_roofline_table(const tr_roofline *roofline, size_t top, tr_notes *notes);

/** Which ceilings bind how much of the time. A new string. */
char *tr_roofline_verdict(const tr_roofline *roofline);

/** The ceilings, with a point for each of the `top` longest pieces. Work may be absent. */
tr_chart *tr_roofline_chart(const tr_roofline *roofline, size_t top, GError **error);

/** The rate of a ceiling for work on this many cores. */
double tr_roof_rate(const tr_roofline *roofline, const tr_ceiling *ceiling, double cores);

/** A new array of the work, the longest first. */
GArray *tr_longest_work(const GArray *work);
