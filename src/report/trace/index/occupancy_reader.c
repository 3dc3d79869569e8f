#include "report/trace/index/occupancy.h"

typedef struct {
    const tr_occupancy_query *query;
    tr_mixer *mixer;
    tr_cursor changes, levels[TR_MAX_LEVELS];
    tr_ticks done;     /* up to when the query has been answered */
    tr_ticks cell_end; /* while changes are read: of the cell that `done` is in */
    bool is_stopped;
} reader;

static void hand_over(reader *r, tr_ticks to, tr_mix mix)
{
    if (to > r->done && mix.count > 0 && !r->is_stopped)
        r->is_stopped = !r->query->take(r->query->data, (tr_window){r->done, to}, mix);
    r->done = to;
}

static tr_ticks cell_start(const tr_occupancy_query *query, tr_ticks time)
{
    return time - (time - query->window.from) % query->grain;
}

/* Hands over the cells that end by `time`. Nothing changes in any but the first. */
static void finish_cells(reader *r, tr_ticks time)
{
    hand_over(r, r->cell_end, tr_mixer_take(r->mixer, r->cell_end));
    tr_ticks start = cell_start(r->query, time);
    if (start > r->done)
        hand_over(r, start, tr_mixer_take(r->mixer, start));
    r->cell_end = start + r->query->grain;
}

static void read_changes(reader *r, tr_window leaf)
{
    tr_ticks to = MIN(leaf.to, r->query->window.to);
    r->cell_end = cell_start(r->query, r->done) + r->query->grain;
    for (bool more = tr_cursor_seek(&r->changes, leaf.from); more && r->changes.time < to;
         more = tr_cursor_next(&r->changes)) {
        tr_ticks time = MAX(r->changes.time, r->done);
        if (time >= r->cell_end)
            finish_cells(r, time);
        tr_change change = tr_unpack_change(r->changes.numbers);
        if (change.left != TR_NO_REGION && change.left != TR_RESTATED)
            tr_mixer_advance(r->mixer, change.left, time)->tracks--;
        if (change.entered != TR_NO_REGION)
            tr_mixer_advance(r->mixer, change.entered, time)->tracks = change.tracks;
    }
    if (to >= r->cell_end)
        finish_cells(r, to);
    hand_over(r, to, tr_mixer_take(r->mixer, to));
    tr_mixer_reset(r->mixer);
}

/* `at` is past the node's length. */
static tr_mix unpack_node(const reader *r, const uint8_t *at, const uint8_t *end)
{
    tr_mix mix = {r->mixer->portions, 0};
    double rest = (double)tr_unpack_number(&at);
    while (at < end && !(r->query->is_drawing && mix.count == TR_MIX_REGIONS)) {
        uint32_t region = (uint32_t)tr_unpack_number(&at);
        mix.portions[mix.count++] = (tr_portion){region, (double)tr_unpack_number(&at)};
    }
    if (at < end)
        mix.portions[mix.count++] = (tr_portion){TR_OTHER_REGIONS, rest};
    return mix;
}

/* A walk of the tree in the order of time. It stays on a level until the node above is done. */
static void walk(reader *r, size_t level_count)
{
    tr_window window = r->query->window;
    tr_ticks ends[TR_MAX_LEVELS]; /* of the node above each level */
    size_t level = level_count - 1;
    ends[level] = window.to;
    while (r->done < window.to && !r->is_stopped) {
        while (r->done >= ends[level])
            level++;
        tr_cursor *node = &r->levels[level];
        if (!tr_cursor_seek(node, r->done + 1))
            return;
        const uint8_t *at = node->numbers;
        tr_window when = {node->time - (tr_ticks)tr_unpack_number(&at), node->time};
        if (when.from > r->done)
            r->done = when.from;
        else if (when.from == r->done && when.to <= window.to &&
                 when.to - when.from <= r->query->grain)
            hand_over(r, when.to, unpack_node(r, at, node->end));
        else if (level > 0)
            ends[--level] = when.to;
        else
            read_changes(r, when);
    }
}

bool tr_occupancy_read(const tr_occupancy *occupancy, tr_spool *spool, tr_mixer *mixer,
                       const tr_occupancy_query *query)
{
    reader r = {query, mixer, {&occupancy->changes, spool}, .done = query->window.from};
    for (size_t i = 0; i < occupancy->level_count; i++)
        r.levels[i] = (tr_cursor){&occupancy->levels[i], spool};
    if (occupancy->level_count > 0)
        walk(&r, occupancy->level_count);
    tr_cursor_clear(&r.changes);
    for (size_t i = 0; i < occupancy->level_count; i++)
        tr_cursor_clear(&r.levels[i]);
    return !r.is_stopped;
}
