/* The largest loss of a trace, and its cause, in a sentence or two. A loss is the waiting of one
 * kind at one call path, or the time in one region of MPI or idleness that no wait accounts for. */
#include "analysis/trace/sums.h"
#include "analysis/waits/culprit.h"
#include "analysis/waits/delays.h"
#include "analysis/waits/views.h"
#include "base/markdown.h"
#include "base/number.h"
#include "base/text.h"

enum { LONGEST_NAME = 60 };

typedef struct {
    const char *state; /* NULL if it is no wait */
    tr_node path;
    double seconds;
    size_t ranks;
    double cause, caused_s;
    bool is_unanalysed;
} loss;

static loss largest_wait(const tr_table *waits)
{
    g_auto(tr_index) groups = {0}, ranks = {0}, causes = {0};
    size_t rows = waits ? tr_table_rows(waits) : 0;
    g_autofree loss *losses = g_new0(loss, rows + 1);
    g_autofree double *caused = g_new0(double, rows + 1);
    const loss *largest = losses;
    for (size_t row = 0; row < rows; row++) {
        const char *state = tr_table_cell(waits, row, TR_WAITS_STATE).text;
        tr_node path = tr_table_cell(waits, row, TR_WAITS_PATH).node;
        double seconds = tr_table_cell(waits, row, TR_WAITS_SECONDS).number,
               cause = tr_table_cell(waits, row, TR_WAITS_CAUSE).number;
        if (isnan(cause))
            continue;
        uint32_t group = tr_index_add(&groups, tr_pair_key(g_str_hash(state), path)),
                 known = ranks.count;
        loss *own = &losses[group];
        double *by_cause = &caused[tr_index_add(&causes, tr_pair_key(group, (uint32_t)cause))];
        *by_cause += seconds;
        *own = (loss){state,
                      path,
                      own->seconds + seconds,
                      own->ranks +
                          (tr_index_add(&ranks, tr_pair_key(group, (uint32_t)tr_table_cell(
                                                                       waits, row, TR_WAITS_RANK)
                                                                       .number)) == known),
                      *by_cause > own->caused_s ? cause : own->cause,
                      MAX(*by_cause, own->caused_s)};
        largest = own->seconds > largest->seconds ? own : largest;
    }
    return *largest;
}

/* Of a call path, on the chosen ranks. They add up over the team. */
typedef struct {
    tr_ticks work;
    tr_ticks unanalysed,
        after_waits; /* in MPI or idle: where no cause is known, and after the waits */
} path_times;

/* `largest` gets the call path with most work, and the one with most idleness that is no wait. */
static void find_largest(const tr_comm_graph *graph, loss largest[2])
{
    const tr_excerpt *excerpt = &graph->excerpt;
    size_t paths = excerpt->trace->paths->count;
    g_autofree path_times *times = g_new0(path_times, paths);
    for (uint32_t s = 0; s < graph->steps->len; s++) {
        const tr_comm_step *step = tr_graph_step(graph, s);
        if (!tr_excerpt_shows(excerpt, step->track))
            continue;
        if (tr_step_unanalysed(step) > 0)
            tr_accumulate(&times[step->path].unanalysed, tr_step_unanalysed(step));
        else if (!(step->traits & TR_STEP_PARKED))
            tr_accumulate(&times[step->path].after_waits, step->leave - step->until);
        for (uint32_t p = tr_graph_first_piece(graph, s); p < step->end_piece; p++) {
            const tr_piece *piece = tr_graph_piece(graph, p);
            if (piece->kind == TR_PIECE_WORK)
                tr_accumulate(&times[piece->path].work, piece->ticks);
            else if (piece->kind == TR_PIECE_IDLE)
                tr_accumulate(&times[piece->path].unanalysed, piece->ticks);
        }
    }
    tr_team_reduce(excerpt->team, times, paths * sizeof *times, TR_TEAM_SUM);
    for (tr_node path = 0; path < paths; path++) {
        const path_times *own = &times[path];
        double seconds[] = {tr_seconds(excerpt, own->work),
                            tr_seconds(excerpt, own->unanalysed) +
                                tr_seconds(excerpt, own->after_waits)};
        for (size_t i = 0; i < 2; i++)
            if (seconds[i] > largest[i].seconds)
                largest[i] = (loss){.path = path,
                                    .seconds = seconds[i],
                                    .cause = NAN,
                                    .is_unanalysed = own->unanalysed > own->after_waits &&
                                                     !excerpt->trace->is_message_driven};
    }
}

/* "0.6 s", or "5.09 ms". */
static tr_digits time_words(double seconds)
{
    const char *unit = "s";
    tr_digits words =
        tr_number_short(seconds < 0.1 ? seconds * tr_suit_unit(seconds, &unit) : seconds, 3);
    g_strlcat(words.text, " ", sizeof words.text);
    g_strlcat(words.text, unit, sizeof words.text);
    return words;
}

static void append_place(GString *text, const tr_tree *paths, tr_node path)
{
    g_autofree char *name = tr_text_shorten(paths->name[path], LONGEST_NAME);
    tr_node above = paths->parent[path];
    while (above != TR_NO_NODE && !tr_is_function_name(paths->name[above]))
        above = paths->parent[above];
    g_autofree char *caller =
        above == TR_NO_NODE ? NULL : tr_text_shorten(paths->name[above], LONGEST_NAME);
    g_string_append(text, name);
    if (caller)
        g_string_append_printf(text, " (called from %s)", caller);
}

/* A GPU's streams do not wait for messages. */
static size_t count_threads(const tr_excerpt *excerpt)
{
    size_t count = 0;
    for (size_t t = 0; t < excerpt->trace->tracks->len; t++)
        count += tr_excerpt_shows(excerpt, t) && !tr_trace_track(excerpt->trace, t)->is_device;
    return count > 0 ? count : tr_excerpt_count_tracks(excerpt);
}

static double share_of(const tr_comm_graph *graph, double seconds)
{
    return seconds / tr_seconds(&graph->excerpt, graph->length) /
           (double)count_threads(&graph->excerpt);
}

static void append_size(GString *text, const tr_comm_graph *graph, double seconds)
{
    const tr_excerpt *excerpt = &graph->excerpt;
    double share = share_of(graph, seconds);
    g_string_append_printf(text, "%s, %s%% of the %s' time", time_words(seconds).text,
                           tr_number_fixed(100 * share, share < 0.1, false).text,
                           count_threads(excerpt) > tr_excerpt_count_ranks(excerpt) ? "threads"
                                                                                    : "ranks");
}

static bool is_state(loss wait, tr_wait_state state)
{
    return strcmp(wait.state, tr_wait_state_name(state)) == 0;
}

static void append_late_rank(GString *text, loss wait)
{
    const char *deed = is_state(wait, TR_LATE_SENDER)       ? "sends"
                       : is_state(wait, TR_LATE_RECEIVER)   ? "receives"
                       : is_state(wait, TR_LOCK_CONTENTION) ? "unlocks"
                                                            : "arrives";
    bool is_most = wait.caused_s > 0.6 * wait.seconds, is_all = wait.caused_s > 0.95 * wait.seconds;
    g_string_append_printf(text,
                           is_most ? ", %sbecause rank %.0f %s late"
                                   : "; %srank %.0f %s late more than any other",
                           is_most && !is_all ? "mostly " : "", wait.cause, deed);
    if (!is_all)
        g_string_append_printf(text, " (%.0f%% of the wait)", 100 * wait.caused_s / wait.seconds);
}

static void append_wait(GString *text, const tr_comm_graph *graph, loss wait)
{
    bool is_idle = is_state(wait, TR_IDLE_THREAD);
    if (is_idle)
        g_string_append(text, "The largest loss is waiting between parallel regions");
    else
        append_place(g_string_append(text, "The largest loss is waiting in "),
                     graph->excerpt.trace->paths, wait.path);
    bool is_of_threads =
        is_idle || is_state(wait, TR_WAIT_AT_THREAD_BARRIER) || is_state(wait, TR_WAIT_FOR_LOCK);
    if (is_of_threads)
        g_string_append(text, ": threads wait ");
    else
        g_string_append_printf(text, ": %zu rank%s ", wait.ranks,
                               wait.ranks == 1 ? " waits" : "s wait");
    append_size(text, graph, wait.seconds);
    if (!is_of_threads)
        append_late_rank(text, wait);
}

/* Also says why this loss is not reported as a wait state. */
static void append_other_loss(GString *text, const tr_comm_graph *graph, loss lost)
{
    append_place(g_string_append(text, "The largest loss is in "), graph->excerpt.trace->paths,
                 lost.path);
    append_size(g_string_append(text, ": "), graph, lost.seconds);
    if (graph->why_no_waits)
        g_string_append_printf(text, ". Who waited cannot be told: %s", graph->why_no_waits);
    else if (lost.is_unanalysed)
        g_string_append(
            text, ". Waits in this call are not analysed, so a late partner may be the cause");
    else
        g_string_append(text, ", which no late partner explains: it is transfer and overhead, or a "
                              "wait that was not recorded");
}

static void append_cost(GString *text, const tr_comm_graph *graph, const tr_table *causes,
                        tr_culprit found)
{
    const char *felt_in = tr_table_cell(causes, found.top, TR_CAUSES_FELT_IN).text;
    bool has_chains = felt_in && found.direct_s < 0.95 * found.cost_s;
    double first_s = has_chains ? found.direct_s : found.cost_s;
    g_string_append(text, time_words(first_s).text);
    if (!felt_in)
        return;
    g_autofree char *name = tr_text_shorten(felt_in, LONGEST_NAME);
    g_string_append(text, found.felt_s > 0.95 * first_s  ? " "
                          : found.felt_s > 0.5 * first_s ? ", mostly "
                                                         : ", partly ");
    if (strcmp(felt_in, causes->tree->name[graph->parked]) == 0)
        g_string_append(text, "between parallel regions");
    else
        g_string_append_printf(text, "in %s", name);
    if (has_chains)
        g_string_append_printf(text, ", and %s more as they hold up others in turn",
                               time_words(found.cost_s - found.direct_s).text);
}

static void append_culprit(GString *text, const tr_comm_graph *graph, const tr_table *causes,
                           tr_culprit found)
{
    const tr_trace *trace = graph->excerpt.trace;
    bool has_threads = count_threads(&graph->survey->whole) > trace->ranks->len;
    append_place(text, causes->tree, found.path);
    g_string_append_printf(text, " takes %s longer on ", time_words(found.excess_s).text);
    if (has_threads)
        g_string_append_printf(text, "thread %.0f%s",
                               tr_number_at(causes, found.top, TR_CAUSES_THREAD),
                               trace->ranks->len > 1 ? " of " : "");
    if (!has_threads || trace->ranks->len > 1)
        g_string_append_printf(text, "rank %.0f", tr_number_at(causes, found.top, TR_CAUSES_RANK));
    tr_node leaf = tr_table_cell(causes, found.top, TR_CAUSES_PATH).node;
    if (leaf != found.path &&
        tr_number_at(causes, found.top, TR_CAUSES_EXCESS) > 0.5 * found.excess_s) {
        g_autofree char *name = tr_text_shorten(causes->tree->name[leaf], LONGEST_NAME);
        g_string_append_printf(text, " (chiefly in %s)", name);
    }
    if (found.tracks > 1)
        g_string_append_printf(text, ". With its delays on %zu more %s%s, that costs the others ",
                               found.tracks - 1, has_threads ? "thread" : "rank",
                               tr_plural(found.tracks - 1));
    else
        g_string_append(text, ", which costs the others ");
    append_cost(text, graph, causes, found);
}

/* If the largest loss is a wait, the main cause of waiting comes first. Otherwise that follows, if
 * it costs a noticeable time. */
static void append_loss(GString *text, const tr_comm_graph *graph, loss lost,
                        const tr_table *causes)
{
    const double noticeable = 0.01;
    tr_culprit found = causes && tr_table_rows(causes) > 0
                           ? tr_find_culprit(causes, graph->excerpt.trace->tracks->len)
                           : (tr_culprit){0};
    if (lost.state) {
        if (causes && found.tracks > 0) {
            append_culprit(text, graph, causes, found);
            g_string_append(text, ". ");
        }
        append_wait(text, graph, lost);
    } else {
        append_other_loss(text, graph, lost);
        if (causes && share_of(graph, found.cost_s) > noticeable)
            append_culprit(g_string_append(text, ". Besides, "), graph, causes, found);
    }
}

/* The longest single wait of the loss, which is missing if that is no wait. */
static void add_worst(tr_table *record, const tr_table *waits, loss lost)
{
    enum { FROM = 1, TO, COLUMNS = 4 };
    double worst[COLUMNS] = {NAN, NAN, NAN, NAN}, longest_s = 0;
    for (size_t row = 0; lost.state && row < tr_table_rows(waits); row++) {
        double length_s = tr_number_at(waits, row, TR_WAITS_WORST + TO) -
                          tr_number_at(waits, row, TR_WAITS_WORST + FROM);
        if (length_s <= longest_s || tr_table_cell(waits, row, TR_WAITS_PATH).node != lost.path ||
            strcmp(tr_table_cell(waits, row, TR_WAITS_STATE).text, lost.state) != 0)
            continue;
        longest_s = length_s;
        for (size_t c = 0; c < COLUMNS; c++)
            worst[c] = tr_number_at(waits, row, TR_WAITS_WORST + c);
    }
    tr_table_numbers(record, worst, COLUMNS);
}

tr_exhibit *tr_trace_finding(const tr_comm_graph *graph, const tr_exhibit *waits,
                             const tr_exhibit *causes)
{
    const tr_excerpt *excerpt = &graph->excerpt;
    loss others[2] = {0}, wait = largest_wait(waits ? waits->table : NULL);
    find_largest(graph, others);
    loss work = others[0], lost = wait.seconds >= others[1].seconds ? wait : others[1];
    g_autoptr(GString) text = g_string_new(NULL);
    if (lost.seconds > 0) {
        append_loss(text, graph, lost, causes ? causes->table : NULL);
    } else {
        lost = (loss){.path = TR_NO_NODE, .cause = NAN};
        g_string_append(text, "No time in MPI or idleness is recorded");
        if (work.seconds > 0) {
            append_place(g_string_append(text, ". The call path with most time is "),
                         excerpt->trace->paths, work.path);
            append_size(g_string_append(text, ": "), graph, work.seconds);
        }
    }
    tr_exhibit *exhibit = tr_loss_exhibit_new(excerpt);
    tr_table_text(exhibit->table, tr_table_keep(exhibit->table, g_string_append_c(text, '.')->str));
    tr_table_text(exhibit->table, lost.state);
    tr_table_node(exhibit->table, lost.path);
    tr_table_numbers(exhibit->table,
                     (double[]){lost.cause, lost.seconds, share_of(graph, lost.seconds)}, 3);
    add_worst(exhibit->table, waits ? waits->table : NULL, lost);
    return exhibit;
}
