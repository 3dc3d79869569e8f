/* The critical path of Böhme and others (IPDPS 2012): backwards from the rank that finishes last,
 * and from the end of each wait over to the rank that caused it. */
#include "analysis/trace/sums.h"
#include "analysis/waits/portions.h"
#include "analysis/waits/views.h"
#include "base/number.h"
#include "data/trace/mail.h"

enum { PATH, TIME, IMBALANCE = 4 }; /* in the table */

/* Where the path goes on: at a time that is no later than the enter of a step. It is earlier if the
 * clocks are slightly off, and at the end of the path, where only idleness may follow. */
typedef struct {
    uint32_t step;
    tr_ticks time;
    bool is_end;
} position;

typedef struct {
    const tr_comm_graph *graph;
    tr_mail mail;
    position next; /* TR_NO_STEP while the path is on other processes */
    tr_portions portions;
    uint32_t *visited; /* of each track: the earliest step that the path has reached */

    tr_ticks elsewhere; /* the path's time on ranks that are not chosen */
    tr_sums on_path;    /* by call path and rank */
    tr_sums busy;       /* by call path: on all tracks that count, less the waits */
    int64_t tracks;     /* that count */
} walker;

static bool is_recorded(const tr_piece *piece)
{
    return piece->kind == TR_PIECE_WORK || piece->kind == TR_PIECE_IDLE ||
           piece->kind == TR_PIECE_OUTSIDE;
}

static void sum_busy_times(walker *w)
{
    const tr_comm_graph *graph = w->graph;
    for (uint32_t t = 0; t < graph->excerpt.trace->tracks->len; t++) {
        if (!tr_graph_counts_track(graph, t))
            continue;
        w->tracks++;
        for (uint32_t s = graph->track_steps[t].first_step; s < graph->track_steps[t].end_step;
             s++) {
            const tr_comm_step *step = tr_graph_step(graph, s);
            for (uint32_t p = tr_graph_first_piece(graph, s); p < step->end_piece; p++)
                if (is_recorded(tr_graph_piece(graph, p)))
                    tr_sums_add(&w->busy, tr_graph_piece(graph, p)->path, 0, 0,
                                tr_graph_piece(graph, p)->ticks);
            tr_sums_add(&w->busy, step->path, 0, 0, step->leave - step->until);
        }
    }
}

static void add_to_path(walker *w, uint32_t step, tr_window time)
{
    const tr_comm_graph *graph = w->graph;
    uint32_t track = tr_graph_step(graph, step)->track;
    tr_list_portions(&w->portions, graph, step, time.from);
    tr_ticks excess = MAX(tr_graph_step(graph, step)->enter - time.to, 0);
    for (size_t i = 0; i < w->portions.count; i++) {
        tr_portion *portion = &w->portions.items[i];
        bool is_work =
            portion->kind == TR_PORTION_PIECE && tr_graph_piece(graph, portion->index)->is_useful;
        tr_ticks cut = w->next.is_end && is_work ? 0 : MIN(excess, portion->ticks);
        excess -= cut;
        portion->ticks -= cut;
        if (portion->ticks == 0)
            continue;
        if (portion->kind == TR_PORTION_PIECE &&
            !is_recorded(tr_graph_piece(graph, portion->index)))
            continue;
        if (tr_excerpt_shows(&graph->excerpt, track))
            tr_sums_add(&w->on_path, portion->path, tr_graph_rank(graph, track), 0, portion->ticks);
        else
            w->elsewhere += portion->ticks;
    }
}

static void read_position(void *data, const void *letter)
{
    ((walker *)data)->next = *(const position *)letter;
}

/* Follows a track back to its last wait. Only records that contradict each other lead to a part of
 * it that has been visited, and then the path goes on from before that. */
static void walk_track(walker *w)
{
    const tr_comm_graph *graph = w->graph;
    uint32_t *visited = &w->visited[tr_graph_step(graph, w->next.step)->track];
    uint32_t start = MIN(w->next.step, *visited), step = start;
    const tr_comm_step *wait = NULL;
    while (!wait && !tr_graph_is_first(graph, step)) {
        const tr_comm_step *before = tr_graph_step(graph, --step);
        wait = before->until > before->enter ? before : NULL;
    }
    add_to_path(w, start, (tr_window){wait ? wait->until : graph->excerpt.span.from, w->next.time});
    *visited = step;
    w->next.step = TR_NO_STEP;
    if (wait)
        tr_mail_send(&w->mail, tr_graph_owner(graph, wait->cause.track),
                     &(position){wait->cause.step, wait->until}, sizeof(position));
}

static void walk_back(walker *w)
{
    const tr_comm_graph *graph = w->graph;
    for (uint32_t t = 0; t < graph->excerpt.trace->tracks->len; t++)
        w->visited[t] = TR_NO_STEP;
    uint32_t last = TR_NO_TRACK;
    tr_ticks end = tr_graph_work_end(graph, &last);
    bool starts_here = last != TR_NO_TRACK && tr_graph_counts_track(graph, last);
    w->next = (position){starts_here ? graph->track_steps[last].after_work : TR_NO_STEP, end, true};
    do {
        while (w->next.step != TR_NO_STEP)
            walk_track(w);
    } while (tr_mail_deliver(&w->mail));
}

static void merge(walker *w)
{
    const tr_team *team = w->graph->excerpt.team;
    tr_sums_close(&w->on_path, team);
    tr_sums_close(&w->busy, team);
    tr_team_reduce(team, &w->elsewhere, sizeof w->elsewhere, TR_TEAM_SUM);
    tr_team_reduce(team, &w->tracks, sizeof w->tracks, TR_TEAM_SUM);
}

static void list_paths(tr_table *table, walker *w)
{
    const tr_excerpt *excerpt = &w->graph->excerpt;
    double length = tr_seconds(excerpt, w->elsewhere);
    g_autofree double *busy_s = g_new0(double, excerpt->trace->paths->count);
    for (const tr_sum *entry = w->busy.entries; entry != tr_sums_end(&w->busy); entry++)
        busy_s[entry->row] = tr_seconds(excerpt, entry->amount);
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
        double seconds = tr_seconds(excerpt, ticks), mean = busy_s[first->row] / (double)w->tracks;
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
        g_ptr_array_add(chart->x_labels,
                        g_strdup(table->tree->name[tr_table_cell(table, row, PATH).node]));
    if (chart->x_labels->len == 0)
        return;
    tr_chart_series *usual = tr_chart_add(chart, "as on the mean rank", TR_ROLE_PLAIN),
                    *excess = tr_chart_add(chart, "imbalance", TR_ROLE_PLAIN);
    for (size_t row = 0; row < chart->x_labels->len; row++) {
        excess->y[row] = tr_table_cell(table, row, IMBALANCE).number;
        usual->y[row] = tr_table_cell(table, row, TIME).number - excess->y[row];
    }
}

tr_exhibit *tr_trace_critical_path(const tr_comm_graph *graph, GError **error)
{
    static const tr_heading HEADINGS[] = {
        {"path", TR_CELL_PATH}, {"time_s"}, {"share", TR_CELL_SHARE}, {"mean_s"}, {"imbalance_s"},
        {"mostly_on"},          {"there_s"}};
    if (!tr_graph_require_waits(graph, error))
        return NULL;
    g_autofree uint32_t *visited = g_new(uint32_t, graph->excerpt.trace->tracks->len);
    walker w = {graph, .visited = visited};
    w.mail = tr_mail_new(graph->excerpt.team, read_position, &w);
    sum_busy_times(&w);
    walk_back(&w);
    merge(&w);
    tr_exhibit *exhibit = tr_exhibit_new(&graph->excerpt, "The critical path by call path",
                                         HEADINGS, G_N_ELEMENTS(HEADINGS));
    exhibit->is_ranking = true;
    list_paths(exhibit->table, &w);
    draw(exhibit);
    tr_mail_clear(&w.mail);
    tr_portions_clear(&w.portions);
    tr_sums_clear(&w.on_path);
    tr_sums_clear(&w.busy);
    return exhibit;
}
