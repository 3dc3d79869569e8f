/* What the two pictures of a trace show, with no knowledge of pixels or colours. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/** One row in one column: its largest working region and its largest idle one, where idle includes
 *  MPI. With both shares, steps far shorter than a column still show their proportions. */
typedef struct {
    uint32_t work, idle;          /* indices into the timeline's regions, if the share is above 0 */
    float work_share, idle_share; /* of all work and all idleness; the rest is outside any region */
} tr_timeline_cell;

static inline bool tr_cells_are_equal(tr_timeline_cell a, tr_timeline_cell b)
{
    return a.work == b.work && a.idle == b.idle && a.work_share == b.work_share &&
           a.idle_share == b.idle_share;
}

typedef struct {
    char *name;
    bool is_idle;
    double seconds; /* in the cells that it stands for */
} tr_timeline_region;

typedef struct {
    uint32_t from_row, to_row;
    double sent_s, received_s; /* either may be outside the window */
    double bytes;
} tr_arrow;

typedef struct {
    char *title, *subtitle;
    double from_s, to_s;
    size_t columns;
    GPtrArray *rows;         /* their labels; past a limit, neighbouring tracks share a row */
    tr_timeline_cell *cells; /* row by row */
    GArray *regions;         /* of tr_timeline_region, the longest first */
    GArray *arrows;          /* by the time of sending; an even sample, if there are too many */
} tr_timeline;

tr_timeline *tr_timeline_empty(void);
void tr_timeline_free(tr_timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_timeline, tr_timeline_free)

/** Traffic from each rank to each other. Past a limit, neighbouring ranks share a row and column.
 */
typedef struct {
    char *title, *subtitle;
    const char *unit;  /* "bytes" or "messages" */
    GPtrArray *labels; /* of the rows, and of the columns alike */
    double *values;    /* sender by sender */
} tr_matrix;

void tr_matrix_free(tr_matrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_matrix, tr_matrix_free)
