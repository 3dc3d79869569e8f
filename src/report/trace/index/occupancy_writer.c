#include "report/trace/index/occupancy.h"

enum { LEAF_CHANGES = 32, FAN_OUT = 4 };

/* A node that is being summed up. */
typedef struct {
    tr_mixer mixer; /* made when it is first needed */
    tr_ticks from;
    size_t parts; /* changes of a leaf, or else nodes */
} open_node;

struct tr_occupancy_writer {
    tr_spool *spool;
    tr_occupancy made;
    tr_ticks now;
    open_node nodes[TR_MAX_LEVELS];
    uint64_t *numbers; /* of one node */
};

void tr_occupancy_clear(tr_occupancy *occupancy)
{
    tr_tape_clear(&occupancy->changes);
    for (size_t i = 0; i < occupancy->level_count; i++)
        tr_tape_clear(&occupancy->levels[i]);
    g_free(occupancy->levels);
}

tr_occupancy_writer *tr_occupancy_writer_new(tr_spool *spool, size_t regions)
{
    tr_occupancy_writer *writer = g_new0(tr_occupancy_writer, 1);
    writer->spool = spool;
    writer->nodes[0].mixer = tr_mixer_new(regions);
    writer->numbers = g_new(uint64_t, 2 + 2 * regions);
    return writer;
}

void tr_occupancy_writer_free(tr_occupancy_writer *writer)
{
    tr_occupancy_clear(&writer->made);
    for (size_t i = 0; i < TR_MAX_LEVELS; i++)
        tr_mixer_clear(&writer->nodes[i].mixer);
    g_free(writer->numbers);
    g_free(writer);
}

/* Only a damaged trace has more. */
static uint64_t whole_ticks(double ticks)
{
    return (uint64_t)MIN(ticks, 0x1p63);
}

/* Writes the open node of a level, and adds it to the one above. */
static void write_node(tr_occupancy_writer *w, size_t level, tr_ticks end)
{
    open_node *node = &w->nodes[level], *parent = node + 1;
    tr_mix mix = tr_mixer_take(&node->mixer, end);
    uint64_t *at = w->numbers;
    *at++ = (uint64_t)(end - node->from);
    *at++ = whole_ticks(tr_mix_rank(mix, TR_MIX_REGIONS));
    for (size_t i = 0; i < mix.count; i++) {
        *at++ = mix.portions[i].region;
        *at++ = whole_ticks(mix.portions[i].ticks);
    }
    if (level == w->made.level_count) {
        w->made.levels = g_renew(tr_tape, w->made.levels, ++w->made.level_count);
        w->made.levels[level] = (tr_tape){0};
    }
    tr_tape_append(&w->made.levels[level], w->spool, end, w->numbers, (size_t)(at - w->numbers));
    node->parts = 0;

    if (!parent->mixer.slots)
        parent->mixer = tr_mixer_new(node->mixer.regions);
    if (parent->parts++ == 0)
        parent->from = node->from;
    tr_mixer_add(&parent->mixer, mix, 1);
}

static void close_node(tr_occupancy_writer *w, size_t level, tr_ticks end)
{
    do
        write_node(w, level++, end);
    while (w->nodes[level].parts == FAN_OUT);
}

static void write_change(tr_occupancy_writer *w, tr_ticks time, tr_change change)
{
    uint64_t numbers[] = {change.left + 2U, change.entered + 2U, change.tracks};
    tr_tape_append(&w->made.changes, w->spool, time, numbers, G_N_ELEMENTS(numbers));
}

/* A leaf has more changes than it has to restate, and never ends between two of the same time. */
void tr_occupancy_change(tr_occupancy_writer *writer, tr_ticks time, uint32_t left,
                         uint32_t entered)
{
    open_node *leaf = &writer->nodes[0];
    tr_mixer *mixer = &leaf->mixer;
    if (leaf->parts >= MAX(LEAF_CHANGES, mixer->listed_count + 1) && time > writer->now) {
        close_node(writer, 0, time);
        for (size_t i = 0; i < mixer->listed_count; i++) {
            uint32_t region = mixer->listed[i];
            write_change(writer, time,
                         (tr_change){TR_RESTATED, region, mixer->slots[region].tracks});
        }
    }
    if (leaf->parts++ == 0)
        leaf->from = time;
    writer->now = time;
    if (left != TR_NO_REGION)
        tr_mixer_advance(mixer, left, time)->tracks--;
    uint32_t tracks =
        entered == TR_NO_REGION ? 0 : ++tr_mixer_advance(mixer, entered, time)->tracks;
    write_change(writer, time, (tr_change){left, entered, tracks});
}

/* Restores a heap whose earliest cursor is first, from `at` down. */
static void sift_down(tr_cursor **heap, size_t count, size_t at)
{
    tr_cursor *moved = heap[at];
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1]->time < heap[child]->time;
        if (heap[child]->time >= moved->time)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

void tr_occupancy_merge(tr_occupancy_writer *writer, const tr_occupancy *const *tracks,
                        size_t count)
{
    g_autofree tr_cursor *cursors = g_new(tr_cursor, count);
    g_autofree tr_cursor **heap = g_new(tr_cursor *, count);
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        cursors[i] = (tr_cursor){&tracks[i]->changes, writer->spool};
        if (tr_cursor_next(&cursors[i]))
            heap[open++] = &cursors[i];
    }
    for (size_t i = open / 2; i-- > 0;)
        sift_down(heap, open, i);
    while (open > 0) {
        tr_change change = tr_unpack_change(heap[0]->numbers);
        if (change.left != TR_RESTATED)
            tr_occupancy_change(writer, heap[0]->time, change.left, change.entered);
        if (!tr_cursor_next(heap[0]))
            heap[0] = heap[--open];
        sift_down(heap, open, 0);
    }
    for (size_t i = 0; i < count; i++)
        tr_cursor_clear(&cursors[i]);
}

tr_occupancy tr_occupancy_finish(tr_occupancy_writer *writer)
{
    tr_occupancy *made = &writer->made;
    for (size_t level = 0; level < MAX(made->level_count, 1); level++)
        if (writer->nodes[level].parts > 0)
            close_node(writer, level, writer->now);
    open_node *unneeded = &writer->nodes[made->level_count];
    unneeded->parts = 0;
    tr_mixer_reset(&unneeded->mixer);
    tr_tape_finish(&made->changes, writer->spool);
    for (size_t i = 0; i < made->level_count; i++)
        tr_tape_finish(&made->levels[i], writer->spool);
    tr_occupancy finished = *made;
    *made = (tr_occupancy){0};
    return finished;
}
