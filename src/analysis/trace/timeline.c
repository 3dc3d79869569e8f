/* A timeline of a fixed size. Each track is reduced to its columns while it is played, so memory
 * and drawing do not depend on the number of events. */
#include "analysis/trace/sums.h"
#include "analysis/trace/views.h"
#include "base/text.h"

enum { WORK, IDLE, SIDES };

typedef struct {
    const tr_excerpt *excerpt;
    size_t columns;
    uint32_t *rows; /* of each track; TR_NOT_INDEXED if it is not shown */
    /* For each cell, for work and for idleness: the ticks, and the region with most of them. A
     * leader holds the share in its high 32 bits and the region in the low ones, so the maximum
     * wins. */
    int64_t *ticks, *leaders;

    uint32_t row;
    size_t column;
    tr_window bounds; /* of the column */
    tr_ticks *times;  /* in the column so far, by region and side */
    GArray *touched;  /* the places in `times` that are not 0 */
} grid;

static void finish_column(grid *p)
{
    for (size_t i = 0; i < p->touched->len; i++) {
        uint32_t place = g_array_index(p->touched, uint32_t, i);
        size_t cell = (p->row * p->columns + p->column) * SIDES + place % SIDES;
        int64_t share =
            (int64_t)((double)p->times[place] / (double)tr_window_length(p->bounds) * (1 << 30));
        tr_accumulate(&p->ticks[cell], p->times[place]);
        p->leaders[cell] = MAX(p->leaders[cell], share << 32 | place / SIDES);
        p->times[place] = 0;
    }
    g_array_set_size(p->touched, 0);
}

static void on_begin(void *data, size_t track)
{
    grid *p = data;
    p->row = p->rows[track];
    p->bounds.to = INT64_MIN;
}

static void on_stretch(void *data, const tr_stretch *stretch)
{
    grid *p = data;
    tr_window span = p->excerpt->span;
    if (stretch->region == TR_NO_REGION)
        return;
    uint32_t place = stretch->region * SIDES + (stretch->activity == TR_ACTIVITY_IDLE);
    for (tr_ticks at = MAX(stretch->from, span.from), to = MIN(stretch->to, span.to); at < to;
         at = p->bounds.to) {
        if (at >= p->bounds.to) {
            finish_column(p);
            p->column = tr_interval_of(span, p->columns, at);
            p->bounds = (tr_window){tr_interval_start(span, p->columns, p->column),
                                    tr_interval_start(span, p->columns, p->column + 1)};
        }
        if (p->times[place] == 0)
            g_array_append_val(p->touched, place);
        p->times[place] += MIN(to, p->bounds.to) - at;
    }
}

static void on_end(void *data, size_t track G_GNUC_UNUSED, tr_window life G_GNUC_UNUSED)
{
    finish_column(data);
}

/* Returns each track's row in a new array, and appends the number of tracks in each row to `sizes`.
 */
static uint32_t *assign_rows(const tr_excerpt *excerpt, size_t max_rows, GPtrArray *labels,
                             GArray *sizes)
{
    const tr_trace *trace = excerpt->trace;
    size_t merged = MAX((tr_excerpt_count_tracks(excerpt) + max_rows - 1) / max_rows, 1), shown = 0,
           first = 0;
    uint32_t *rows = g_new(uint32_t, trace->tracks->len);
    for (size_t t = 0; t < trace->tracks->len; t++) {
        rows[t] = tr_excerpt_shows(excerpt, t) ? (uint32_t)(shown++ / merged) : TR_NOT_INDEXED;
        if (rows[t] == TR_NOT_INDEXED)
            continue;
        if (rows[t] == labels->len) {
            first = t;
            g_array_set_size(sizes, rows[t] + 1);
        } else {
            g_ptr_array_remove_index(labels, rows[t]);
        }
        g_ptr_array_add(labels, merged == 1
                                    ? tr_track_label(trace, t)
                                    : tr_ranks_label(trace, tr_trace_track(trace, first)->rank,
                                                     tr_trace_track(trace, t)->rank));
        g_array_index(sizes, uint32_t, rows[t])++;
    }
    return rows;
}

static void fill_cells(tr_timeline *timeline, const grid *p, const GArray *sizes)
{
    const tr_excerpt *excerpt = p->excerpt;
    size_t cells = timeline->rows->len * p->columns;
    g_auto(tr_sums) led = {0}; /* by side and region */
    for (size_t i = 0; i < cells * SIDES; i++)
        if (p->ticks[i] > 0)
            tr_sums_add(&led, i % SIDES, (uint32_t)p->leaders[i], 0, p->ticks[i]);
    g_autoptr(GArray) order = tr_sums_ranking(&led);
    g_auto(tr_index) places = {0};
    for (size_t i = 0; i < order->len; i++) {
        tr_sum entry = g_array_index(order, tr_sum, i);
        tr_timeline_region region = {
            g_strdup(tr_trace_region_at(excerpt->trace, entry.column)->name), entry.row == IDLE,
            tr_seconds(excerpt, entry.amount)};
        tr_index_add(&places, tr_pair_key(entry.row, entry.column));
        g_array_append_val(timeline->regions, region);
    }
    timeline->cells = g_new0(tr_timeline_cell, cells);
    for (size_t i = 0, row = 0, column = 0; i < cells; i++) {
        tr_ticks width = tr_interval_start(excerpt->span, p->columns, column + 1) -
                         tr_interval_start(excerpt->span, p->columns, column);
        double room = (double)MAX(width, 1) * g_array_index(sizes, uint32_t, row);
        const int64_t *ticks = p->ticks + i * SIDES, *leaders = p->leaders + i * SIDES;
        timeline->cells[i] = (tr_timeline_cell){
            ticks[WORK] > 0 ? tr_index_find(&places, tr_pair_key(WORK, (uint32_t)leaders[WORK]))
                            : 0,
            ticks[IDLE] > 0 ? tr_index_find(&places, tr_pair_key(IDLE, (uint32_t)leaders[IDLE]))
                            : 0,
            (float)((double)ticks[WORK] / room), (float)((double)ticks[IDLE] / room)};
        column = column + 1 < p->columns ? column + 1 : 0;
        row += column == 0;
    }
}

static int by_sending(const void *left, const void *right)
{
    const tr_arrow *a = left, *b = right;
    return (a->sent_s > b->sent_s) - (a->sent_s < b->sent_s);
}

/* A send and its receive are sampled separately, so a message is found only if both lie within a
 * margin around the span. */
GArray *tr_trace_arrows(const tr_excerpt *excerpt, size_t most, bool *is_sample, GError **error)
{
    tr_window span = excerpt->span;
    tr_ticks margin = MIN(tr_window_length(span), TR_FARTHEST_TICK);
    tr_excerpt uncut = *excerpt;
    uncut.window = TR_ALL_TIME;
    g_autoptr(tr_comm_sample) messages = tr_comm_sample_new(
        &uncut, false, (tr_window){span.from - margin, span.to + margin + 1}, 2 * most);
    tr_listener listener = tr_comm_sample_listener(messages, NULL);
    if (most > 0 && !excerpt->trace->has_messages)
        tr_note(excerpt->notes, "there are no arrows: " TR_NO_MESSAGES);
    else if (most > 0 && !tr_excerpt_play(&uncut, &listener, NULL, error))
        return NULL;
    tr_comm_sample_match(messages);
    *is_sample = messages->threshold < UINT64_MAX;
    GArray *arrows = g_array_new(false, false, sizeof(tr_arrow));
    const tr_endpoint *send = NULL;
    for (size_t i = 0; i < messages->ends->len; i++) {
        const tr_endpoint *end = tr_comm_sample_at(messages, i);
        send = end->received == TR_NEVER ? end : send;
        if (send && send != end && send->sent <= span.to && end->received >= span.from)
            g_array_append_vals(
                arrows,
                &(tr_arrow){send->track, end->track, tr_instant(excerpt, send->sent),
                            tr_instant(excerpt, end->received), (double)send->bytes},
                1);
    }
    g_array_sort(arrows, by_sending);
    return arrows;
}

static bool add_arrows(tr_timeline *timeline, const grid *p, size_t most, GError **error)
{
    bool is_sample = false;
    g_autoptr(GArray) arrows = tr_trace_arrows(p->excerpt, most, &is_sample, error);
    for (size_t i = 0; arrows && i < arrows->len; i++) {
        tr_arrow arrow = g_array_index(arrows, tr_arrow, i);
        arrow.from_row = p->rows[arrow.from_row];
        arrow.to_row = p->rows[arrow.to_row];
        if (arrow.from_row != arrow.to_row)
            g_array_append_val(timeline->arrows, arrow);
    }
    g_autofree char *described = tr_excerpt_describe(p->excerpt);
    timeline->subtitle = g_strconcat(
        described, is_sample ? "; the arrows are a sample of the messages" : NULL, NULL);
    return arrows;
}

static void add_time(tr_table *table, const tr_excerpt *excerpt, size_t columns, size_t column)
{
    tr_table_number(table, tr_instant(excerpt, tr_interval_start(excerpt->span, columns, column)));
}

static void add_share(tr_table *table, const tr_timeline *timeline, uint32_t region, double share)
{
    const GArray *regions = timeline->regions;
    tr_table_text(table,
                  share > 0 ? g_array_index(regions, tr_timeline_region, region).name : NULL);
    tr_table_number(table, round(1e6 * share) / 1e6);
}

/* Neighbouring cells that are the same become one row of the table. */
static void list_cells(tr_table *table, const tr_timeline *timeline, const tr_excerpt *excerpt)
{
    size_t columns = timeline->columns;
    for (size_t row = 0; row < timeline->rows->len; row++) {
        const tr_timeline_cell *cells = timeline->cells + row * columns;
        for (size_t first = 0, end = 0; first < columns; first = end) {
            tr_timeline_cell cell = cells[first];
            end = first + 1;
            while (end < columns && tr_cells_are_equal(cell, cells[end]))
                end++;
            if (cell.work_share == 0 && cell.idle_share == 0)
                continue;
            tr_table_text(table, timeline->rows->pdata[row]);
            add_time(table, excerpt, columns, first);
            add_time(table, excerpt, columns, end);
            add_share(table, timeline, cell.work, cell.work_share);
            add_share(table, timeline, cell.idle, cell.idle_share);
        }
    }
}

/* For a terminal: work is in capitals, and idleness in small letters. */
static void spell_out(tr_exhibit *exhibit)
{
    enum { LETTERS = 12 };
    const tr_timeline *timeline = exhibit->timeline;
    g_autofree char *letters = g_strnfill(timeline->regions->len, '?');
    for (size_t r = 0, used[SIDES] = {0}; r < timeline->regions->len; r++) {
        const tr_timeline_region *region = &g_array_index(timeline->regions, tr_timeline_region, r);
        size_t number = used[region->is_idle]++;
        letters[r] = (char)(number < LETTERS  ? (region->is_idle ? 'a' : 'A') + (int)number
                            : region->is_idle ? '-'
                                              : '#');
    }
    exhibit->brief = tr_table_new(NULL);
    tr_table_columns(exhibit->brief, (tr_heading[]){{"rank", TR_CELL_TEXT}, {"time", TR_CELL_TEXT}},
                     2);
    bool is_used[128] = {false};
    for (size_t row = 0; row < timeline->rows->len; row++) {
        g_autofree char *strip = g_strnfill(timeline->columns, '.');
        for (size_t c = 0; c < timeline->columns; c++) {
            tr_timeline_cell cell = timeline->cells[row * timeline->columns + c];
            if (cell.work_share + cell.idle_share >= 0.25)
                strip[c] = letters[cell.work_share >= cell.idle_share ? cell.work : cell.idle];
            is_used[(int)strip[c]] = true;
        }
        tr_table_text(exhibit->brief, timeline->rows->pdata[row]);
        tr_table_text(exhibit->brief, tr_table_keep(exhibit->brief, strip));
    }
    GString *legend = g_string_new(NULL);
    for (size_t r = 0; r < timeline->regions->len; r++) {
        g_autofree char *name =
            tr_text_shorten(g_array_index(timeline->regions, tr_timeline_region, r).name, 40);
        if (is_used[(int)letters[r]] && g_ascii_isalpha(letters[r]))
            g_string_append_printf(legend, "%c = %s, ", letters[r], name);
    }
    g_string_append(legend, is_used['#'] ? "# = other work, " : "");
    g_string_append(legend, is_used['-'] ? "- = other idleness, " : "");
    g_string_append(legend, is_used['.'] ? ". = outside any region, " : "");
    exhibit->footnote =
        g_string_free(g_string_truncate(legend, legend->len - MIN(legend->len, 2)), false);
}

tr_exhibit *tr_trace_timeline(const tr_excerpt *excerpt, tr_timeline_size size, GError **error)
{
    static const tr_heading HEADINGS[] = {{"row", TR_CELL_TEXT},
                                          {"from_s"},
                                          {"to_s"},
                                          {"work", TR_CELL_TEXT},
                                          {"work_share", TR_CELL_SHARE},
                                          {"idle", TR_CELL_TEXT},
                                          {"idle_share", TR_CELL_SHARE}};
    g_autoptr(tr_exhibit) exhibit =
        tr_exhibit_new(excerpt, "Timeline", HEADINGS, G_N_ELEMENTS(HEADINGS));
    tr_timeline *timeline = exhibit->timeline = tr_timeline_empty();
    timeline->title = g_strdup(exhibit->title);
    timeline->from_s = tr_instant(excerpt, excerpt->span.from);
    timeline->to_s = tr_instant(excerpt, excerpt->span.to);
    timeline->columns = tr_usable_intervals(excerpt, size.columns);

    g_autoptr(GArray) sizes = g_array_new(false, true, sizeof(uint32_t)),
                      touched = g_array_new(false, false, sizeof(uint32_t));
    g_autofree uint32_t *rows = assign_rows(excerpt, size.max_rows, timeline->rows, sizes);
    size_t count = timeline->rows->len * timeline->columns * SIDES;
    g_autofree int64_t *ticks = g_new0(int64_t, count), *leaders = g_new0(int64_t, count),
                       *times = g_new0(int64_t, (size_t)excerpt->trace->regions->len * SIDES);
    grid p = {excerpt, timeline->columns, rows, ticks, leaders, .times = times, .touched = touched};
    tr_listener listener = {&p, .begin = on_begin, .stretch = on_stretch, .end = on_end};
    if (!tr_excerpt_play(excerpt, &listener, NULL, error) ||
        !add_arrows(timeline, &p, size.max_arrows, error))
        return NULL;
    tr_team_reduce(excerpt->team, ticks, count * sizeof *ticks, TR_TEAM_SUM);
    tr_team_reduce(excerpt->team, leaders, count * sizeof *leaders, TR_TEAM_MAX);
    fill_cells(timeline, &p, sizes);
    list_cells(exhibit->table, timeline, excerpt);
    spell_out(exhibit);
    return g_steal_pointer(&exhibit);
}
