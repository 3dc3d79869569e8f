/* The critical path of Böhme and others (IPDPS 2012): backwards from the rank that finishes last,
 * and from the end of each wait over to the rank that caused it. */
#include "analysis/trace/causes.h"
#include "analysis/trace/sums.h"
#include "base/number.h"

typedef struct {
    uint32_t track;
    tr_window time;
} segment;

typedef struct {
    const tr_comm_graph *graph;
    GArray *segments; /* by track and time */
    tr_node outside;
    tr_ticks elsewhere; /* the path's time on ranks that are not chosen */
    tr_sums on_path;    /* by call path and rank */
    tr_sums busy;       /* by call path: on all tracks that count, less the waits */

    uint32_t track;
    size_t next; /* the next segment to look at */
} walker;

static bool is_counted(const tr_comm_graph *graph, size_t track)
{
    const tr_track_steps *steps = &graph->track_steps[track];
    return tr_excerpt_shows(&graph->excerpt, track) &&
           (tr_trace_track(graph->excerpt.trace, track)->thread == 0 ||
            steps->end_step > steps->first_step);
}

/* All waits, in the order of their steps. `ends` gets the index after each track's last wait. */
static GArray *list_waits(walker *w, size_t *ends)
{
    const tr_comm_graph *graph = w->graph;
    tr_window window = graph->excerpt.window;
    GArray *waits = g_array_new(false, false, sizeof(tr_wait));
    for (size_t next = 0; next < graph->dependencies->len;) {
        tr_wait wait = tr_graph_next_wait(graph, &next);
        const tr_comm_step *step = tr_graph_step(graph, wait.step);
        if (!wait.dependency)
            continue;
        g_array_append_val(waits, wait);
        ends[step->track] = waits->len;
        if (is_counted(graph, step->track))
            tr_sums_add(&w->busy, step->path, 0, 0,
                        tr_window_clamp(window, step->enter) - tr_window_clamp(window, wait.until));
    }
    return waits;
}

static int by_track_and_time(const void *left, const void *right)
{
    const segment *a = left, *b = right;
    return a->track != b->track ? (a->track > b->track) - (a->track < b->track)
                                : (a->time.from > b->time.from) - (a->time.from < b->time.from);
}

static void walk_back(walker *w)
{
    const tr_comm_graph *graph = w->graph;
    size_t tracks = graph->excerpt.trace->tracks->len;
    g_autofree size_t *ends = g_new0(size_t, tracks);
    g_autoptr(GArray) waits = list_waits(w, ends);
    uint32_t track = 0;
    tr_ticks now = INT64_MIN, start = graph->excerpt.span.from;
    for (uint32_t t = 0; t < tracks; t++) {
        if (is_counted(graph, t) && graph->track_steps[t].last_useful > now) {
            track = t;
            now = graph->track_steps[t].last_useful;
        }
    }
    while (now > start) {
        const tr_wait *last = NULL; /* the track's last wait that began before `now` */
        while (!last && ends[track] > 0) {
            const tr_wait *wait = &g_array_index(waits, tr_wait, --ends[track]);
            const tr_comm_step *step = tr_graph_step(graph, wait->step);
            ends[track] = step->track == track ? ends[track] : 0;
            last = step->track == track && step->enter < now ? wait : NULL;
        }
        tr_ticks from = last ? CLAMP(last->until, start, now) : start;
        if (!tr_excerpt_shows(&graph->excerpt, track))
            w->elsewhere += now - from;
        else if (from < now)
            g_array_append_vals(w->segments, &(segment){track, {from, now}}, 1);
        now = from;
        track = last ? tr_graph_step(graph, last->cause)->track : track;
    }
    g_array_sort(w->segments, by_track_and_time);
}

static void on_begin(void *data, size_t track)
{
    walker *w = data;
    w->track = (uint32_t)track;
    while (w->next < w->segments->len && g_array_index(w->segments, segment, w->next).track < track)
        w->next++;
}

static void on_stretch(void *data, const tr_stretch *stretch)
{
    walker *w = data;
    if (!is_counted(w->graph, w->track) || stretch->activity == TR_ACTIVITY_UNRECORDED)
        return;
    tr_node path = stretch->path == TR_NO_NODE ? w->outside : stretch->path;
    tr_sums_add(&w->busy, path, 0, 0, stretch->to - stretch->from);
    for (; w->next < w->segments->len; w->next++) {
        segment s = g_array_index(w->segments, segment, w->next);
        if (s.track != w->track || s.time.from >= stretch->to)
            break;
        tr_ticks shared = MIN(s.time.to, stretch->to) - MAX(s.time.from, stretch->from);
        if (shared > 0)
            tr_sums_add(&w->on_path, path, tr_trace_track(w->graph->excerpt.trace, w->track)->rank,
                        0, shared);
        if (s.time.to > stretch->to)
            break;
    }
}

static void list_paths(tr_table *table, walker *w)
{
    const tr_excerpt *excerpt = &w->graph->excerpt;
    double tracks = 0, length = tr_seconds(excerpt, w->elsewhere);
    for (size_t t = 0; t < excerpt->trace->tracks->len; t++)
        tracks += is_counted(w->graph, t);
    for (const tr_sum *entry = w->on_path.entries; entry != tr_sums_end(&w->on_path); entry++)
        length += tr_seconds(excerpt, entry->amount);
    for (const tr_sum *first = w->on_path.entries, *end = first; first != tr_sums_end(&w->on_path);
         first = end) {
        const tr_sum *most = first;
        tr_ticks ticks = 0;
        for (; end != tr_sums_end(&w->on_path) && end->row == first->row; end++) {
            ticks += end->amount;
            most = end->amount > most->amount ? end : most;
        }
        double seconds = tr_seconds(excerpt, ticks),
               mean = tr_seconds(excerpt, MAX(tr_sums_at(&w->busy, first->row, 0)->amount, 0)) /
                      tracks;
        tr_table_node(table, first->row);
        tr_table_numbers(table,
                         (double[]){seconds, seconds / length, mean, MAX(seconds - mean, 0),
                                    (double)tr_trace_rank(excerpt->trace, most->column),
                                    tr_seconds(excerpt, most->amount)},
                         6);
    }
    tr_table_rank(table, 0, "time_s", false, SIZE_MAX);
    if (w->elsewhere > 0)
        tr_note(excerpt->notes, "%s s of the critical path lie on other ranks, and are left out",
                tr_number_short(tr_seconds(excerpt, w->elsewhere), 3).text);
}

static void draw(tr_exhibit *exhibit)
{
    enum { CHARTED = 8 };
    const tr_table *table = exhibit->table;
    tr_chart *chart = tr_exhibit_draw(exhibit, TR_CHART_BAR, NULL, "Time on the critical path [s]");
    chart->stacked = true;
    for (size_t row = 0; row < MIN(tr_table_rows(table), CHARTED); row++)
        g_ptr_array_add(
            chart->x_labels,
            g_strdup(table->tree->name[tr_table_cell(table, row, TR_CRITICAL_PATH).node]));
    if (chart->x_labels->len == 0)
        return;
    tr_chart_series *usual = tr_chart_add(chart, "as on the mean rank", TR_ROLE_PLAIN),
                    *excess = tr_chart_add(chart, "imbalance", TR_ROLE_PLAIN);
    for (size_t row = 0; row < chart->x_labels->len; row++) {
        excess->y[row] = tr_table_cell(table, row, TR_CRITICAL_IMBALANCE).number;
        usual->y[row] = tr_table_cell(table, row, TR_CRITICAL_TIME).number - excess->y[row];
    }
}

tr_exhibit *tr_trace_critical_path(const tr_comm_graph *graph, GError **error)
{
    static const tr_heading HEADINGS[] = {
        {"path", TR_CELL_PATH}, {"time_s"}, {"share", TR_CELL_SHARE}, {"mean_s"}, {"imbalance_s"},
        {"mostly_on"},          {"there_s"}};
    tr_trace *trace = graph->excerpt.trace;
    if (!tr_graph_require_waits(graph, error))
        return NULL;
    g_autoptr(GArray) segments = g_array_new(false, false, sizeof(segment));
    walker w = {graph, segments,
                tr_trace_path(trace, TR_NO_NODE,
                              tr_trace_add_region(trace, "(overhead)", TR_REGION_WORK), error)};
    walk_back(&w);
    tr_exhibit *exhibit = NULL;
    if (w.outside != TR_NO_NODE &&
        tr_excerpt_play(&graph->excerpt, &(tr_listener){&w, true, on_begin, .stretch = on_stretch},
                        NULL, error)) {
        exhibit = tr_exhibit_new(&graph->excerpt, "The critical path by call path", HEADINGS,
                                 G_N_ELEMENTS(HEADINGS));
        exhibit->is_ranking = true;
        tr_sums_close(&w.on_path, NULL);
        list_paths(exhibit->table, &w);
        draw(exhibit);
    }
    tr_sums_clear(&w.on_path);
    tr_sums_clear(&w.busy);
    return exhibit;
}
