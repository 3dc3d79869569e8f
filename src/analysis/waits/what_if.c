/* How much sooner the run would end if a region took another time, by replaying it so.
 *
 * A region's time is the work in it and in what it calls. To balance it is to share that out evenly
 * in each phase, from one barrier or allreduce of all ranks to the next. So imbalance that moves
 * from rank to rank is removed too, and no work moves to another phase. */
#include "analysis/trace/sums.h"
#include "analysis/waits/delays.h"
#include "analysis/waits/portions.h"
#include "analysis/waits/replay.h"
#include "analysis/waits/views.h"
#include "base/number.h"

enum { SUGGESTED = 4 };                                /* regions, by each of two measures */
enum { NAME, TIME, BALANCED, BALANCED_SHARE, FASTER }; /* in the table */

/* They add up over the team. */
typedef struct {
    tr_ticks work;
    int64_t tracks; /* that can take a share */
} phase;

typedef struct {
    const tr_comm_graph *graph;
    GArray *phase_ends; /* of tr_ticks */
    tr_ticks *gaps;     /* for a replay */

    tr_ticks *work; /* of the region, in the gap before each step */
    bool in_teams;  /* the work being balanced is that in parallel regions, or else the rest */
} experiment;

/* The first track is in all of them. With one rank, the barriers of its threads take their place.
 */
static GArray *find_phase_ends(const tr_comm_graph *graph)
{
    GArray *ends = g_array_new(false, false, sizeof(tr_ticks));
    uint32_t group = graph->excerpt.trace->ranks->len > 1 ? TR_GROUP_ALL : TR_GROUP_THREADS;
    for (uint32_t s = graph->track_steps[0].first_step; s < graph->track_steps[0].end_step; s++)
        if (tr_graph_step(graph, s)->group == group)
            g_array_append_val(ends, tr_graph_step(graph, s)->until);
    tr_team_gather(graph->excerpt.team, ends);
    g_array_append_vals(ends, &(tr_ticks){INT64_MAX}, 1);
    return ends;
}

/* Returns the region's time on all tracks. */
static tr_ticks find_work(const experiment *e, uint32_t region)
{
    const tr_comm_graph *graph = e->graph;
    const tr_trace *trace = graph->excerpt.trace;
    const tr_tree *paths = trace->paths;
    g_autofree bool *is_inside = g_new(bool, paths->count);
    for (tr_node path = 0; path < paths->count; path++)
        is_inside[path] = tr_trace_region_of(trace, path) == region ||
                          (paths->parent[path] != TR_NO_NODE && is_inside[paths->parent[path]]);
    tr_ticks all = 0;
    for (uint32_t s = 0, p = 0; s < graph->steps->len; s++) {
        const tr_comm_step *step = tr_graph_step(graph, s);
        for (e->work[s] = 0; p < step->end_piece; p++) {
            const tr_piece *piece = tr_graph_piece(graph, p);
            if (piece->kind == TR_PIECE_WORK && is_inside[piece->path] &&
                tr_graph_counts_track(graph, step->track))
                e->work[s] += piece->ticks;
        }
        tr_accumulate(&all, e->work[s]);
    }
    tr_team_reduce(graph->excerpt.team, &all, sizeof all, TR_TEAM_SUM);
    return all;
}

static void set_work(const experiment *e, uint32_t step, tr_ticks work)
{
    e->gaps[step] = tr_window_length(tr_graph_gap(e->graph, step)) - e->work[step] + work;
}

static void speed_up(const experiment *e, double speedup)
{
    for (uint32_t s = 0; s < e->graph->steps->len; s++)
        set_work(e, s, (tr_ticks)MIN((double)e->work[s] / speedup + 0.5, (double)TR_FARTHEST_TICK));
}

/* Work under a lock is serial wherever it is put, and stays where it is. */
static bool is_being_balanced(const experiment *e, uint32_t step)
{
    unsigned traits = tr_graph_step(e->graph, step)->traits & (TR_STEP_IN_TEAM | TR_STEP_LOCKED);
    return traits == (e->in_teams ? TR_STEP_IN_TEAM : 0);
}

/* The steps of one track in one phase. */
typedef struct {
    uint32_t first, end;
    size_t phase;
    tr_ticks work;
    uint32_t host; /* whose gap takes a share if no other suggests itself; TR_NO_STEP if none can */
} stint;

/* Threads share work before their barrier, and ranks before their last call of the phase. */
static bool can_host(const experiment *e, uint32_t index)
{
    const tr_comm_step *step = tr_graph_step(e->graph, index);
    if (!tr_graph_counts_track(e->graph, step->track))
        return false;
    if (e->in_teams)
        return step->group == TR_GROUP_THREADS && step->traits & TR_STEP_BARRIER;
    uint32_t after_work = e->graph->track_steps[step->track].after_work;
    return tr_trace_track(e->graph->excerpt.trace, step->track)->thread == 0 &&
           step->leave > e->graph->excerpt.span.from &&
           (index <= after_work || step->group == TR_GROUP_ALL);
}

/* Moves on to the next stint. False after the last. */
static bool next_stint(const experiment *e, stint *own)
{
    const tr_comm_graph *graph = e->graph;
    const tr_ticks *ends = (tr_ticks *)(void *)e->phase_ends->data;
    if (own->end == graph->steps->len)
        return false;
    *own = (stint){own->end, own->end, tr_graph_is_first(graph, own->end) ? 0 : own->phase,
                   .host = TR_NO_STEP};
    while (ends[own->phase] < tr_graph_step(graph, own->first)->enter)
        own->phase++;
    uint32_t track_end = graph->track_steps[tr_graph_step(graph, own->first)->track].end_step;
    for (; own->end < track_end && tr_graph_step(graph, own->end)->enter <= ends[own->phase];
         own->end++) {
        if (!is_being_balanced(e, own->end))
            continue;
        own->work += e->work[own->end];
        own->host = can_host(e, own->end) ? own->end : own->host;
    }
    return true;
}

/* A site is the code between two calls that communicate. Returns the entry of a step's gap. */
static tr_sum *site_of(tr_sums *sites, const tr_comm_graph *graph, uint32_t step)
{
    tr_node before =
        tr_graph_is_first(graph, step) ? TR_NO_NODE : tr_graph_step(graph, step - 1)->path;
    return tr_sums_at(sites, before, tr_graph_step(graph, step)->path);
}

static bool can_take_work(const experiment *e, uint32_t step)
{
    return is_being_balanced(e, step) && tr_window_length(tr_graph_gap(e->graph, step)) > 0;
}

/* For each site: its gaps on all tracks, and the region's work in them. */
static void sum_sites(const experiment *e, tr_sums *sites)
{
    g_auto(tr_sums) own = {0};
    for (uint32_t s = 0; s < e->graph->steps->len; s++) {
        if (!can_take_work(e, s))
            continue;
        tr_sum *site = site_of(&own, e->graph, s);
        site->count++;
        tr_accumulate(&site->amount, e->work[s]);
    }
    tr_sums_close(&own, e->graph->excerpt.team);
    for (const tr_sum *site = own.entries; site != tr_sums_end(&own); site++)
        tr_sums_add(sites, site->row, site->column, site->count, site->amount);
}

static double usual_work(const experiment *e, tr_sums *sites, uint32_t step)
{
    const tr_sum *site = can_take_work(e, step) ? site_of(sites, e->graph, step) : NULL;
    return site ? (double)site->amount / (double)site->count : 0;
}

/* A track's own few samples say little of where it runs the region, and scaling them up would make
 * its steps uneven. So the work that it gains goes where all tracks have theirs. */
static void add_work(const experiment *e, tr_sums *sites, stint own, tr_ticks gain)
{
    double all = 0;
    for (uint32_t s = own.first; s < own.end; s++)
        all += usual_work(e, sites, s);
    for (uint32_t s = own.first; all > 0 && s < own.end; s++)
        e->gaps[s] += tr_prorate(gain, usual_work(e, sites, s), all);
    if (all == 0 && own.host != TR_NO_STEP)
        e->gaps[own.host] += gain;
}

static bool takes_part(stint own)
{
    return own.work > 0 || own.host != TR_NO_STEP;
}

static void balance_phases(const experiment *e)
{
    g_autofree phase *phases = g_new0(phase, e->phase_ends->len);
    for (stint own = {0}; next_stint(e, &own);) {
        tr_accumulate(&phases[own.phase].work, own.work);
        phases[own.phase].tracks += takes_part(own);
    }
    tr_team_reduce(e->graph->excerpt.team, phases, e->phase_ends->len * sizeof *phases,
                   TR_TEAM_SUM);
    g_auto(tr_sums) sites = {0};
    sum_sites(e, &sites);
    for (stint own = {0}; next_stint(e, &own);) {
        tr_ticks share =
            takes_part(own) ? phases[own.phase].work / MAX(phases[own.phase].tracks, 1) : 0;
        if (share > own.work) {
            add_work(e, &sites, own, share - own.work);
            continue;
        }
        for (uint32_t s = own.first; s < own.end; s++)
            if (is_being_balanced(e, s))
                set_work(e, s, tr_prorate(share, (double)e->work[s], (double)own.work));
    }
}

static void balance(experiment *e)
{
    speed_up(e, 1);
    e->in_teams = false;
    balance_phases(e);
    e->in_teams = true;
    balance_phases(e);
}

static void add_largest(GArray *regions, tr_sums *amounts)
{
    tr_sums_close(amounts, NULL);
    g_autoptr(GArray) ranking = tr_sums_ranking(amounts);
    for (size_t i = 0; i < MIN(ranking->len, SUGGESTED); i++) {
        if (g_array_index(ranking, tr_sum, i).amount <
            g_array_index(ranking, tr_sum, 0).amount / 100)
            break;
        uint32_t region = g_array_index(ranking, tr_sum, i).row;
        bool is_new = true;
        for (size_t r = 0; r < regions->len; r++)
            is_new &= g_array_index(regions, uint32_t, r) != region;
        if (is_new)
            g_array_append_val(regions, region);
    }
}

/* The regions of work that cause most waiting, and those with most time of their own. */
static void suggest_regions(const tr_comm_graph *graph, GArray *regions)
{
    const tr_trace *trace = graph->excerpt.trace;
    size_t paths = trace->paths->count;
    g_autofree tr_ticks *own_times = g_new0(tr_ticks, paths);
    for (size_t p = 0; p < graph->pieces->len; p++)
        if (tr_graph_piece(graph, p)->kind == TR_PIECE_WORK)
            tr_accumulate(&own_times[tr_graph_piece(graph, p)->path],
                          tr_graph_piece(graph, p)->ticks);
    tr_team_reduce(graph->excerpt.team, own_times, paths * sizeof *own_times, TR_TEAM_SUM);
    g_auto(tr_sums) costs = {0}, times = {0};
    g_autoptr(GArray) delays = tr_find_delays(graph);
    for (size_t i = 0; i < delays->len; i++) {
        const tr_delay *delay = &g_array_index(delays, tr_delay, i);
        if (own_times[delay->path] > 0)
            tr_sums_add(&costs, tr_trace_region_of(trace, delay->within), 0, 0, delay->cost);
    }
    for (tr_node path = 0; path < paths; path++)
        if (own_times[path] > 0)
            tr_sums_add(&times, tr_trace_region_of(trace, path), 0, 0, own_times[path]);
    add_largest(regions, &costs);
    add_largest(regions, &times);
}

static bool find_regions(const tr_trace *trace, const GPtrArray *names, GArray *regions,
                         GError **error)
{
    for (size_t i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        uint32_t region = tr_trace_find_region(trace, name);
        if (region == TR_NO_REGION)
            return tr_fail(error, TR_ERROR_USAGE,
                           "the trace has no region '%s'; `treering trace flat` lists them", name);
        if (tr_trace_region_at(trace, region)->kind != TR_REGION_WORK)
            return tr_fail(error, TR_ERROR_USAGE,
                           "'%s' is no work of the program; `treering trace efficiency` gives the "
                           "time on an ideal network",
                           name);
        g_array_append_val(regions, region);
    }
    return true;
}

static void draw(tr_exhibit *exhibit, const char *faster)
{
    const tr_table *table = exhibit->table;
    tr_chart *chart = tr_exhibit_draw(exhibit, TR_CHART_BAR, NULL, "The run ends sooner by [s]");
    for (size_t row = 0; row < tr_table_rows(table); row++)
        g_ptr_array_add(chart->x_labels, g_strdup(tr_table_cell(table, row, NAME).text));
    for (size_t i = 0; i < 2 && chart->x_labels->len > 0; i++) {
        tr_chart_series *series = tr_chart_add(chart, i ? faster : "balanced", TR_ROLE_PLAIN);
        for (size_t row = 0; row < chart->x_labels->len; row++)
            series->y[row] = tr_table_cell(table, row, i ? FASTER : BALANCED).number;
    }
}

static void try_regions(tr_table *table, const tr_comm_graph *graph, const GArray *regions,
                        double speedup)
{
    const tr_excerpt *excerpt = &graph->excerpt;
    g_autoptr(tr_replay) replay = tr_replay_new(graph);
    g_autoptr(GArray) phase_ends = find_phase_ends(graph);
    g_autofree tr_ticks *gaps = g_new(tr_ticks, graph->steps->len),
                        *work = g_new0(tr_ticks, graph->steps->len);
    experiment e = {graph, phase_ends, gaps, work};
    tr_ticks unchanged = tr_replay_run(replay, NULL, TR_REPLAY_AS_RECORDED);
    for (size_t i = 0; i < regions->len; i++) {
        uint32_t region = g_array_index(regions, uint32_t, i);
        tr_table_text(table, tr_trace_region_at(excerpt->trace, region)->name);
        tr_table_number(table, tr_seconds(excerpt, find_work(&e, region)));
        for (size_t change = 0; change < 2; change++) {
            if (change == 0)
                balance(&e);
            else
                speed_up(&e, speedup);
            tr_ticks saved = unchanged - tr_replay_run(replay, gaps, TR_REPLAY_AS_RECORDED);
            tr_table_number(table, tr_seconds(excerpt, saved));
            tr_table_number(table, (double)saved / (double)graph->length);
        }
    }
}

tr_exhibit *tr_trace_what_if(const tr_comm_graph *graph, const GPtrArray *names, double speedup,
                             GError **error)
{
    static const tr_heading HEADINGS[] = {{"name", TR_CELL_TEXT}, {"work_s"},
                                          {"balanced_s"},         {"balanced_share", TR_CELL_SHARE},
                                          {"faster_s"},           {"faster_share", TR_CELL_SHARE}};
    g_autoptr(GArray) regions = g_array_new(false, false, sizeof(uint32_t));
    if (!tr_graph_require_waits(graph, error) ||
        (names && !find_regions(graph->excerpt.trace, names, regions, error)))
        return NULL;
    if (regions->len == 0)
        suggest_regions(graph, regions);
    g_autofree char *faster = g_strdup_printf("%s times as fast", tr_number_short(speedup, 4).text),
                    *title = g_strdup_printf(
                        "How much sooner the run ends if a region is balanced, or %s", faster);
    tr_exhibit *exhibit = tr_exhibit_new(&graph->excerpt, title, HEADINGS, G_N_ELEMENTS(HEADINGS));
    try_regions(exhibit->table, graph, regions, speedup);
    if (!names || names->len == 0)
        tr_table_rank(exhibit->table, 0, "balanced_s", false, SIZE_MAX);
    draw(exhibit, faster);
    return exhibit;
}
