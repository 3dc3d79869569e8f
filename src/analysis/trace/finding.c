/* The largest loss of a trace, in a sentence. A loss is the waiting of one kind at one call path,
 * or the time in one region of MPI or idleness that no wait accounts for. */
#include "analysis/trace/causes.h"
#include "analysis/trace/sums.h"
#include "base/number.h"
#include "base/text.h"

enum { STATE, PATH, RANK, CAUSE, SECONDS }; /* in the table of waits */
enum { LONGEST_NAME = 60 };

typedef struct {
    const char *state; /* NULL if it is no wait */
    tr_node path;
    double seconds;
    size_t ranks;
    double cause, caused_s;
} loss;

static loss largest_wait(const tr_table *waits)
{
    g_auto(tr_index) groups = {0}, ranks = {0}, causes = {0};
    size_t rows = waits ? tr_table_rows(waits) : 0;
    g_autofree loss *losses = g_new0(loss, rows + 1);
    g_autofree double *caused = g_new0(double, rows + 1);
    const loss *largest = losses;
    for (size_t row = 0; row < rows; row++) {
        const char *state = tr_table_cell(waits, row, STATE).text;
        tr_node path = tr_table_cell(waits, row, PATH).node;
        double seconds = tr_table_cell(waits, row, SECONDS).number,
               cause = tr_table_cell(waits, row, CAUSE).number;
        if (isnan(cause))
            continue;
        uint32_t group = tr_index_add(&groups, tr_pair_key(g_str_hash(state), path)),
                 known = ranks.count;
        loss *own = &losses[group];
        double *by_cause = &caused[tr_index_add(&causes, tr_pair_key(group, (uint32_t)cause))];
        *by_cause += seconds;
        *own =
            (loss){state,
                   path,
                   own->seconds + seconds,
                   own->ranks +
                       (tr_index_add(
                            &ranks,
                            tr_pair_key(group, (uint32_t)tr_table_cell(waits, row, RANK).number)) ==
                        known),
                   *by_cause > own->caused_s ? cause : own->cause,
                   MAX(*by_cause, own->caused_s)};
        largest = own->seconds > largest->seconds ? own : largest;
    }
    return *largest;
}

/* By call path, and whether the time is idle. */
static void on_stretch(void *times, const tr_stretch *stretch)
{
    if (stretch->path != TR_NO_NODE)
        tr_sums_add(times, stretch->path, stretch->activity == TR_ACTIVITY_IDLE, 0,
                    stretch->to - stretch->from);
}

/* Samples also show the functions that MPI calls internally, whose time belongs to the program's
 * own MPI call. Returns a new array with the outermost MPI or idle call of each path, or
 * TR_NO_NODE. */
static tr_node *outermost_idle(const tr_trace *trace)
{
    const tr_tree *paths = trace->paths;
    tr_node *found = g_new(tr_node, paths->count);
    for (tr_node path = 0; path < paths->count; path++) {
        uint32_t region =
            GPOINTER_TO_UINT(g_hash_table_lookup(trace->region_index, paths->name[path]));
        found[path] = paths->parent[path] == TR_NO_NODE ? TR_NO_NODE : found[paths->parent[path]];
        if (found[path] == TR_NO_NODE && region > 0 &&
            tr_trace_region_at(trace, region - 1)->kind != TR_REGION_WORK)
            found[path] = path;
    }
    return found;
}

/* `largest` gets the call path with most work, and the one with most idleness that is no wait. */
static bool find_largest(const tr_excerpt *excerpt, const tr_table *waits, loss largest[2],
                         GError **error)
{
    g_auto(tr_sums) times = {0};
    if (!tr_excerpt_play(excerpt, &(tr_listener){&times, true, .stretch = on_stretch}, NULL, error))
        return false;
    size_t paths = excerpt->trace->paths->count;
    g_autofree double *seconds = g_new0(double, 2 * paths + 1);
    g_autofree tr_node *owners = outermost_idle(excerpt->trace);
    for (const tr_sum *entry = times.entries; entry != tr_sums_end(&times); entry++) {
        tr_node path =
            entry->column && owners[entry->row] != TR_NO_NODE ? owners[entry->row] : entry->row;
        seconds[2 * path + entry->column] += tr_seconds(excerpt, entry->amount);
    }
    for (size_t row = 0; waits && row < tr_table_rows(waits); row++)
        seconds[2 * tr_table_cell(waits, row, PATH).node + 1] -=
            tr_table_cell(waits, row, SECONDS).number;
    for (size_t i = 0; i < 2 * paths; i++)
        if (seconds[i] > largest[i % 2].seconds)
            largest[i % 2] = (loss){.path = (tr_node)(i / 2), .seconds = seconds[i], .cause = NAN};
    return true;
}

static void append_place(GString *text, const tr_tree *paths, tr_node path)
{
    g_autofree char *name = tr_text_shorten(paths->name[path], LONGEST_NAME);
    g_autofree char *caller = paths->parent[path] == TR_NO_NODE
                                  ? NULL
                                  : tr_text_shorten(paths->name[paths->parent[path]], LONGEST_NAME);
    g_string_append(text, name);
    if (caller)
        g_string_append_printf(text, " (called from %s)", caller);
}

static double share_of(const tr_excerpt *excerpt, double seconds)
{
    return seconds / tr_seconds(excerpt, tr_window_length(excerpt->span)) /
           (double)tr_excerpt_count_tracks(excerpt);
}

static void append_size(GString *text, const tr_excerpt *excerpt, double seconds)
{
    double share = share_of(excerpt, seconds);
    g_string_append_printf(
        text, "%s s, %s%% of the %s' time", tr_number_short(seconds, 3).text,
        tr_number_fixed(100 * share, share < 0.1, false).text,
        tr_excerpt_count_tracks(excerpt) > tr_excerpt_count_ranks(excerpt) ? "threads" : "ranks");
}

/* The likely cause is the region that takes longer on the critical path than on the mean rank. */
static bool append_reason(GString *text, const tr_comm_graph *graph, loss wait, GError **error)
{
    const char *deed = strcmp(wait.state, "late_sender") == 0     ? "sends"
                       : strcmp(wait.state, "late_receiver") == 0 ? "receives"
                                                                  : "arrives";
    bool is_most = wait.caused_s > 0.5 * wait.seconds, is_all = wait.caused_s > 0.95 * wait.seconds;
    g_string_append_printf(text,
                           is_most ? ", %sbecause rank %.0f %s late"
                                   : "; %srank %.0f %s late more than any other",
                           is_most && !is_all ? "mostly " : "", wait.cause, deed);
    if (!is_all)
        g_string_append_printf(text, " (%.0f%% of the wait)", 100 * wait.caused_s / wait.seconds);
    g_autoptr(tr_exhibit) path = tr_trace_critical_path(graph, error);
    if (!path)
        return false;
    tr_table_rank(path->table, 0, "imbalance_s", false, 1);
    double excess = tr_table_rows(path->table) > 0
                        ? tr_table_cell(path->table, 0, TR_CRITICAL_IMBALANCE).number
                        : 0;
    if (excess > 0.01 * tr_seconds(&graph->excerpt, tr_window_length(graph->excerpt.span))) {
        append_place(g_string_append(text, ". On the critical path, "), path->table->tree,
                     tr_table_cell(path->table, 0, TR_CRITICAL_PATH).node);
        g_string_append_printf(text, " takes %s s longer than on the mean rank",
                               tr_number_short(excess, 3).text);
    }
    return true;
}

/* Says why the largest loss is not reported as a wait state. */
static void append_why_no_wait(GString *text, const tr_comm_graph *graph, loss lost)
{
    double unanalysed_s = 0;
    for (const tr_sum *entry = graph->unanalysed.entries; entry != tr_sums_end(&graph->unanalysed);
         entry++)
        unanalysed_s += entry->row == lost.path ? tr_seconds(&graph->excerpt, entry->amount) : 0;
    if (graph->why_no_waits)
        g_string_append_printf(text, ". Who waited cannot be told: %s", graph->why_no_waits);
    else if (unanalysed_s > 0.5 * lost.seconds)
        g_string_append(
            text, ". Waits in this call are not analysed, so a late partner may be the cause");
    else
        g_string_append(text, ", which no late partner explains: it is transfer and overhead, or a "
                              "wait that was not recorded");
}

tr_exhibit *tr_trace_finding(const tr_comm_graph *graph, const tr_exhibit *waits, GError **error)
{
    static const tr_heading HEADINGS[] = {{"finding", TR_CELL_TEXT},
                                          {"state", TR_CELL_TEXT},
                                          {"path", TR_CELL_PATH},
                                          {"caused_by"},
                                          {"loss_s"},
                                          {"share", TR_CELL_SHARE}};
    const tr_excerpt *excerpt = &graph->excerpt;
    const tr_tree *paths = excerpt->trace->paths;
    loss others[2] = {0}, wait = largest_wait(waits ? waits->table : NULL);
    if (!find_largest(excerpt, waits ? waits->table : NULL, others, error))
        return NULL;
    loss work = others[0], lost = wait.seconds >= others[1].seconds ? wait : others[1];
    g_autoptr(GString) text = g_string_new(NULL);
    if (lost.seconds == 0) {
        lost = (loss){.path = TR_NO_NODE, .cause = NAN};
        g_string_append(text, "No time in MPI or idleness is recorded");
        if (work.seconds > 0) {
            append_place(g_string_append(text, ". The call path with most time is "), paths,
                         work.path);
            append_size(g_string_append(text, ": "), excerpt, work.seconds);
        }
    } else if (lost.state) {
        append_place(g_string_append(text, "The largest loss is waiting in "), paths, lost.path);
        g_string_append_printf(text, ": %zu rank%s ", lost.ranks,
                               lost.ranks == 1 ? " waits" : "s wait");
        append_size(text, excerpt, lost.seconds);
        if (!append_reason(text, graph, lost, error))
            return NULL;
    } else {
        append_place(g_string_append(text, "The largest loss is in "), paths, lost.path);
        append_size(g_string_append(text, ": "), excerpt, lost.seconds);
        append_why_no_wait(text, graph, lost);
    }
    tr_exhibit *exhibit =
        tr_exhibit_new(excerpt, excerpt->trace->path, HEADINGS, G_N_ELEMENTS(HEADINGS));
    exhibit->is_record = true;
    tr_table_text(exhibit->table, tr_table_keep(exhibit->table, g_string_append_c(text, '.')->str));
    tr_table_text(exhibit->table, lost.state);
    tr_table_node(exhibit->table, lost.path);
    tr_table_numbers(exhibit->table,
                     (double[]){lost.cause, lost.seconds, share_of(excerpt, lost.seconds)}, 3);
    return exhibit;
}
