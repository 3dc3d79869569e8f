/* A scene: what the script needs to draw some tracks in some window. web/src/trace/scene.ts reads
 * it.
 *
 * A file holds one scene of the whole trace, in as much detail as fits. A served page asks for one
 * of each window, in as much detail as the screen shows. Each row has its cells, its exact time by
 * region, and its calls down to the shortest that there is room for. */
#pragma once

#include "report/page.h"
#include "report/trace/index/index.h"

typedef struct {
    tr_trace_index *index;
    uint32_t *places; /* of each region in the page's list, whose last is "other regions" */
    uint32_t other;
} tr_scene_source;

static inline uint32_t tr_place_of(const tr_scene_source *source, uint32_t region)
{
    return region >= TR_OTHER_REGIONS ? source->other : source->places[region];
}

typedef struct {
    uint32_t first, count; /* among the index's tracks: one, or all of a band */
} tr_scene_row;

typedef struct {
    tr_window window; /* not empty */
    const GArray *rows;
    size_t columns; /* the most cells in a row; 0 for no limit */
    size_t bytes;   /* about the most for the scene */
    bool has_calls; /* where a row is one track */
} tr_scene_request;

/** Puts the members of a scene into the open object. */
bool tr_put_scene(tr_page *page, const tr_scene_source *source, const tr_scene_request *request,
                  GError **error);

/** What the parts of a scene share while it is made. */
typedef struct {
    const tr_scene_source *source;
    tr_window window;
    tr_mixer sums, scratch;
} tr_scene_work;
