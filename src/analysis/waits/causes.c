/* The table of root causes. */
#include "analysis/trace/stacks.h"
#include "analysis/waits/delays.h"
#include "analysis/waits/views.h"

static const tr_heading HEADINGS[] = {{"path", TR_CELL_PATH},
                                      {"rank"},
                                      {"thread"},
                                      {"excess_s"},
                                      {"cost_s"},
                                      {"direct_s", .detail = true},
                                      {"indirect_s", .optional = true},
                                      {"share", TR_CELL_SHARE},
                                      {"felt_in", TR_CELL_TEXT, .optional = true},
                                      {"felt_s", .detail = true},
                                      {"within", TR_CELL_PATH, .detail = true},
                                      {"track", .group = "worst", .detail = true},
                                      {"from_s", .group = "worst", .detail = true},
                                      {"to_s", .group = "worst", .detail = true}};

static void draw(tr_exhibit *exhibit, const tr_excerpt *excerpt, const GArray *delays)
{
    const tr_trace *trace = excerpt->trace;
    g_auto(tr_stacks) stacks = tr_stacks_new();
    for (uint32_t r = 0; r < trace->ranks->len; r++)
        tr_stacks_bar(&stacks, tr_ranks_label(trace, r, r));
    for (size_t i = 0; i < delays->len; i++) {
        const tr_delay *delay = &g_array_index(delays, tr_delay, i);
        tr_stacks_add(&stacks, tr_trace_track(trace, delay->track)->rank,
                      tr_part_name(trace, tr_trace_region_of(trace, delay->path)),
                      tr_seconds(excerpt, delay->cost));
    }
    tr_stacks_draw(
        &stacks,
        tr_exhibit_draw(exhibit, TR_CHART_BAR, "Rank that is late", "Waiting that it causes [s]"),
        TR_MAX_BARS);
}

tr_exhibit *tr_trace_causes(const tr_comm_graph *graph, GError **error)
{
    if (!tr_graph_require_waits(graph, error))
        return NULL;
    const tr_excerpt *excerpt = &graph->excerpt;
    const tr_trace *trace = excerpt->trace;
    g_autoptr(GArray) delays = tr_find_delays(graph);
    double all = 0;
    bool has_threads = false;
    for (size_t i = 0; i < delays->len; i++) {
        all += (double)g_array_index(delays, tr_delay, i).cost;
        has_threads |= tr_trace_track(trace, g_array_index(delays, tr_delay, i).track)->thread > 0;
    }
    tr_exhibit *exhibit =
        tr_exhibit_new(excerpt, "What made others wait", HEADINGS, G_N_ELEMENTS(HEADINGS));
    tr_table *table = exhibit->table;
    exhibit->is_ranking = true;
    g_array_index(table->headings, tr_heading, TR_CAUSES_THREAD).detail = !has_threads;
    for (size_t i = 0; i < delays->len; i++) {
        const tr_delay *d = &g_array_index(delays, tr_delay, i);
        const tr_track_info *track = tr_trace_track(trace, d->track);
        tr_table_node(table, d->path);
        tr_table_numbers(table,
                         (double[]){(double)tr_trace_rank(trace, track->rank), track->thread,
                                    tr_seconds(excerpt, d->excess), tr_seconds(excerpt, d->cost),
                                    tr_seconds(excerpt, d->direct),
                                    tr_seconds(excerpt, d->cost - d->direct),
                                    (double)d->cost / all},
                         7);
        tr_table_text(table, d->felt_in == TR_NO_NODE ? NULL : trace->paths->name[d->felt_in]);
        tr_table_number(table, tr_seconds(excerpt, d->felt));
        tr_table_node(table, d->within);
        tr_table_numbers(table,
                         (double[]){d->track, tr_instant(excerpt, d->worst.from),
                                    tr_instant(excerpt, d->worst.to)},
                         3);
    }
    tr_table_rank(table, 0, "cost_s", false, SIZE_MAX);
    draw(exhibit, excerpt, delays);
    return exhibit;
}
