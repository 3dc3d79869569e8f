/* A trace as a run of a study, so that every command on profiles reads traces too. */

#include "data/trace/excerpt.h"
#include "data/trace/gpu_names.h"
#include "formats/trace/format.h"

enum { TIME, VISITS, BYTES_SENT, FIRST_COUNTER };

typedef struct {
    const tr_trace *trace;
    tr_run *run;
    GPtrArray *columns; /* NULL for one that the format cannot fill */
    GArray *sums;       /* of double: this track's, call path by call path */
    GArray *visited;    /* the paths that have some */
    GArray *ranks;      /* of rank_time */
} builder;

typedef struct {
    tr_window life;        /* of all its tracks */
    double longest_thread; /* the time in regions */
    uint32_t lead;         /* that thread's number, or one that is free */
    bool has_gpu;
} rank_time;

static double *sums_of(builder *b, tr_node path)
{
    if ((path + 1) * (size_t)b->columns->len > b->sums->len)
        g_array_set_size(b->sums, (path + 1) * b->columns->len);
    return &g_array_index(b->sums, double, path *(size_t)b->columns->len);
}

static void on_call(void *data, const tr_visit *call)
{
    builder *b = data;
    if (call->path == TR_NO_NODE)
        return;
    double *sums = sums_of(b, call->path);
    if (sums[VISITS]++ == 0)
        g_array_append_val(b->visited, call->path);
    sums[TIME] += (double)call->exclusive;
}

static void on_comm(void *data, const tr_player *player, const tr_comm_event *event)
{
    const tr_visit *call = tr_player_innermost(player);
    if (event->kind == TR_COMM_SEND && call && call->path != TR_NO_NODE)
        sums_of(data, call->path)[BYTES_SENT] += (double)tr_bytes_sent(event);
}

static void on_count(void *data, tr_node path, size_t counter, double growth)
{
    if (path != TR_NO_NODE)
        sums_of(data, path)[FIRST_COUNTER + counter] += growth;
}

static void extend_rank(builder *b, const tr_track_info *track, tr_window life, double in_regions)
{
    rank_time *rank = &g_array_index(b->ranks, rank_time, track->rank);
    rank->life = track->thread == 0
                     ? life
                     : (tr_window){MIN(rank->life.from, life.from), MAX(rank->life.to, life.to)};
    rank->has_gpu |= track->is_device;
    if (!track->is_device && in_regions > rank->longest_thread) {
        rank->longest_thread = in_regions;
        rank->lead = track->thread;
    } else if (rank->longest_thread == 0) {
        rank->lead = track->thread + 1;
    }
}

/* A GPU's tracer records little of the host but its calls of the runtime. The rest of the rank's
 * time gets a region, so that kernels are shares of how long the run took. */
static bool add_untraced_time(builder *b, GError **error)
{
    for (uint32_t r = 0; r < b->ranks->len; r++) {
        rank_time rank = g_array_index(b->ranks, rank_time, r);
        double rest = (double)tr_window_length(rank.life) - rank.longest_thread;
        if (!rank.has_gpu || rest <= 0)
            continue;
        tr_node node = tr_tree_child(b->run->tree, TR_NO_NODE, tr_str_of(TR_NO_REGION_NAME), error);
        if (node == TR_NO_NODE)
            return false;
        tr_column_add(b->columns->pdata[TIME], node,
                      tr_run_location(b->run, (tr_location){tr_trace_rank(b->trace, r), rank.lead}),
                      rest / b->trace->ticks_per_s);
    }
    return true;
}

static void on_end(void *data, size_t index, tr_window life)
{
    builder *b = data;
    const tr_track_info *track = tr_trace_track(b->trace, index);
    uint32_t location = tr_run_location(b->run, (tr_location){tr_trace_rank(b->trace, track->rank),
                                                              track->thread, track->is_device});
    double in_regions = 0;
    for (size_t i = 0; i < b->visited->len; i++) {
        tr_node path = g_array_index(b->visited, tr_node, i);
        double *sums = sums_of(b, path);
        in_regions += sums[TIME];
        sums[TIME] /= b->trace->ticks_per_s;
        for (size_t c = 0; c < b->columns->len; sums[c++] = 0)
            if (b->columns->pdata[c])
                tr_column_add(b->columns->pdata[c], path, location, sums[c]);
    }
    g_array_set_size(b->visited, 0);
    extend_rank(b, track, life, in_regions);
}

static bool add_column(builder *b, const char *name, const char *unit, GError **error)
{
    tr_metric metric = tr_metric_named(name, NULL, unit);
    metric.priority = b->columns->len == TIME;
    tr_column *column = tr_run_column(b->run, &metric, error);
    g_ptr_array_add(b->columns, column);
    return column;
}

static bool add_run(tr_source *source, tr_trace *trace, GError **error)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GArray)
        sums = g_array_new(false, true, sizeof(double)),
        visited = g_array_new(false, false, sizeof(tr_node)),
        ranks = g_array_set_size(g_array_new(false, true, sizeof(rank_time)), trace->ranks->len);
    tr_run *run = tr_run_new(trace->path, trace->format);
    g_ptr_array_add(source->runs, run);
    builder b = {trace, run, columns, sums, visited, ranks};
    bool ok = add_column(&b, "time", "s", error) && add_column(&b, "visits", NULL, error);
    if (trace->has_messages)
        ok = ok && add_column(&b, "bytes_sent", "bytes", error);
    g_ptr_array_set_size(columns, FIRST_COUNTER);
    for (size_t c = 0; ok && c < trace->counters->len; c++)
        ok = add_column(&b, trace->counters->pdata[c], NULL, error);

    tr_listener listener = {&b,           true, .call = on_call, .comm = on_comm, .count = on_count,
                            .end = on_end};
    tr_play_counts counts;
    tr_tree *unused = trace->paths;
    trace->paths = run->tree;
    ok = ok && tr_excerpt_play(&(tr_excerpt){trace, .window = TR_ALL_TIME, .skips_markers = true},
                               &listener, &counts, error);
    trace->paths = unused;
    if (!ok || !add_untraced_time(&b, error))
        return false;
    for (size_t i = 0; i < trace->metadata.entries->len; i++) {
        const tr_meta *entry = &g_array_index(trace->metadata.entries, tr_meta, i);
        tr_metadata_add(&run->metadata, entry->key, entry->text, entry->typed);
    }
    tr_note_reading(trace, &counts, run->notes);
    run->ranks = trace->ranks->len;
    tr_run_take_ranks(run, "world_size");
    return true;
}

static bool defer(tr_source *source, const tr_reader *format, GError **error)
{
    tr_str head = tr_stream_head(source->in);
    bool may_state_rank = format == &tr_reader_nsight ||
                          tr_str_holds(head, "\"distributedInfo\"") ||
                          tr_str_holds(head, "\"dummy\"");
    *source->deferral =
        (tr_deferral){true, !tr_is_exported_trace(head),
                      format->file_per_rank && may_state_rank ? format->name : NULL};
    return tr_fail(error, TR_ERROR_FOREIGN, "%s: a trace", source->path);
}

/* Several files are one run if each states a rank of its own, and otherwise one run each. */
static bool read_trace(tr_source *source, GError **error)
{
    const GPtrArray *files = source->files;
    const tr_reader *format =
        tr_find_reader(TR_READS_TRACE, files->pdata[0], tr_stream_head(source->in), false);
    if (!format || !g_file_test(files->pdata[0], G_FILE_TEST_IS_REGULAR))
        return tr_fail(error, TR_ERROR_INPUT, "%s: a trace has to be a file, not a pipe",
                       source->path);
    if (source->deferral)
        return defer(source, format, error);
    bool partial = source->opts->partial_traces, ok = true;
    if (files->len > 1) {
        g_autofree char *folder = g_path_get_dirname(source->path);
        g_autoptr(tr_trace) whole = tr_trace_open_as(format, folder, files, partial, NULL);
        if (whole && !whole->guesses_ranks)
            return add_run(source, whole, error);
    }
    for (size_t f = 0; ok && f < files->len; f++) {
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_ptr_array_add(one, files->pdata[f]);
        g_autoptr(tr_trace) trace = tr_trace_open_as(format, files->pdata[f], one, partial, error);
        ok = trace && add_run(source, trace, error);
    }
    return ok;
}

static bool sniff_trace(const char *path, tr_str head)
{
    return tr_find_reader(TR_READS_TRACE, path, head, false);
}

const tr_reader tr_reader_trace = {.name = "trace", .sniff = sniff_trace, .read = read_trace};
