/* The CSV files of rocprofv3. A process is a rank. Its main file is PREFIX_kernel_trace.csv, and
 * its copies and calls are in files with the same prefix. */
#include <inttypes.h>

#include "base/context.h"
#include "base/csv.h"
#include "formats/trace/format.h"
#include "formats/trace/launches.h"

#define MAIN_FILE "kernel_trace.csv"

enum { START, END, NAME, CORRELATION, THREAD, AGENT, DESTINATION, QUEUE, STREAM, COLUMNS };
#define ABSENT SIZE_MAX

typedef enum { KERNELS, COPIES, CALLS } content;

typedef struct {
    tr_trace *trace;
    GPtrArray *tracks;
    int64_t rank;
    guint first_track;
    tr_index track_index;
    tr_launch_log launches;

    content holds; /* these describe the file that is being read */
    size_t columns[COLUMNS];
    const tr_csv *row;
} parser;

static bool read_headings(parser *p, GError **error)
{
    static const struct {
        const char *heading;
        int column;
    } KNOWN[] = {{"Start_Timestamp", START}, {"End_Timestamp", END},
                 {"Kernel_Name", NAME},      {"Direction", NAME},
                 {"Function", NAME},         {"Correlation_Id", CORRELATION},
                 {"Thread_Id", THREAD},      {"Agent_Id", AGENT},
                 {"Source_Agent_Id", AGENT}, {"Destination_Agent_Id", DESTINATION},
                 {"Queue_Id", QUEUE},        {"Stream_Id", STREAM}};
    for (size_t c = 0; c < COLUMNS; c++)
        p->columns[c] = ABSENT;
    for (size_t c = 0; c < p->row->starts->len; c++)
        for (size_t k = 0; k < G_N_ELEMENTS(KNOWN); k++)
            if (g_ascii_strcasecmp(tr_csv_cell(p->row, c), KNOWN[k].heading) == 0)
                p->columns[KNOWN[k].column] = c;
    return (p->columns[START] != ABSENT && p->columns[END] != ABSENT &&
            p->columns[NAME] != ABSENT) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "expected the columns Start_Timestamp, End_Timestamp and a name");
}

static const char *cell(const parser *p, int column)
{
    return tr_csv_cell(p->row, p->columns[column]);
}

/* 0 if the column is absent. An agent is "4" or "Agent 4". */
static uint64_t id_in(const parser *p, int column)
{
    const char *text = cell(p, column);
    return g_ascii_strtoull(text + strcspn(text, "0123456789"), NULL, 10);
}

/* Kernels are on the queue that ran them. A copy has none, and belongs to the GPU that it reads
 * from, unless it reads from the host. */
static tr_held_track *track_of(parser *p)
{
    bool is_upload = p->holds == COPIES && strstr(cell(p, NAME), "HOST_TO_DEVICE");
    uint64_t device = p->holds == CALLS ? 0 : id_in(p, is_upload ? DESTINATION : AGENT);
    uint64_t lane = id_in(p, p->holds == KERNELS ? QUEUE : p->holds == COPIES ? STREAM : THREAD);
    uint64_t key = tr_scramble(tr_pair_key(p->holds, (uint32_t)device)) + lane;
    guint place = p->first_track + tr_index_add(&p->track_index, key);
    if (place < p->tracks->len)
        return p->tracks->pdata[place];
    tr_held_track *track = tr_held_track_add(p->tracks);
    track->rank = p->rank;
    track->is_device = p->holds != CALLS;
    track->device = (uint32_t)device;
    track->order = (int64_t)((track->is_device ? device : lane) & G_MAXINT64);
    track->name = p->holds == CALLS
                      ? g_strdup_printf("thread %" PRIu64, lane)
                      : g_strdup_printf("GPU %" PRIu64 " %s %" PRIu64, device,
                                        p->holds == KERNELS ? "queue" : "copies of stream", lane);
    return track;
}

static bool read_time(const parser *p, int column, tr_ticks *time, GError **error)
{
    return g_ascii_string_to_signed(cell(p, column), 10, 0, TR_LATEST_HELD_TIME, time, NULL) ||
           tr_fail(error, TR_ERROR_INPUT, "expected a time in whole nanoseconds, found '%.40s'",
                   cell(p, column));
}

static bool read_row(parser *p, GError **error)
{
    tr_slice slice = {0};
    if (!read_time(p, START, &slice.start, error) || !read_time(p, END, &slice.end, error))
        return false;
    if (p->holds == COPIES && strstr(cell(p, NAME), "HOST_TO_HOST"))
        return true;
    tr_held_track *track = track_of(p);
    slice.region = tr_trace_add_region(p->trace, *cell(p, NAME) ? cell(p, NAME) : "(unnamed)",
                                       p->holds == COPIES ? TR_REGION_COPY : TR_REGION_WORK);
    uint64_t correlation = id_in(p, CORRELATION);
    if (correlation > 0 && p->holds == CALLS)
        tr_launch_log_add_call(&p->launches, correlation, track, slice.start);
    else if (correlation > 0)
        slice.launch = tr_launch_log_refer(&p->launches, correlation);
    return tr_held_track_add_slice(track, slice, error);
}

static bool read_file(parser *p, const char *path, content holds, GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    tr_str text;
    if (!in || !tr_stream_rest(in, &text, error))
        return false;
    tr_str first_line = tr_str_take_until(&(tr_str){text.at, text.size}, '\n');
    g_autoptr(tr_csv) csv = tr_csv_new(text, tr_csv_separator(first_line));
    p->holds = holds;
    p->row = csv;
    bool ok = !tr_csv_next(csv) || read_headings(p, error);
    size_t width = csv->starts->len;
    while (ok && tr_csv_next(csv) && !tr_is_cancelled()) {
        if (csv->starts->len <= 1 && !*tr_csv_cell(csv, 0))
            continue;
        /* Where a time is the last column, only the line end shows that all of it is there. */
        if (!csv->is_open || (csv->starts->len == width && p->columns[END] + 1 < width))
            ok = read_row(p, error);
        else if (p->trace->accepts_cuts)
            tr_note(p->trace->notes, "this is a part of the run: %s is cut off", path);
        else
            ok = tr_fail(error, TR_ERROR_INPUT, "the file is cut off" TR_CUT_ADVICE);
    }
    if (!ok)
        g_prefix_error(error, "%s:%zu: ", path, csv->line);
    return ok;
}

static bool read_process(parser *p, const char *path, GError **error)
{
    static const char *const OTHERS[] = {"memory_copy", "hip_api", "hsa_api", "marker_api",
                                         "rccl_api"};
    if (!read_file(p, path, KERNELS, error))
        return false;
    const char *suffix = g_strrstr(path, MAIN_FILE);
    for (size_t i = 0; suffix && i < G_N_ELEMENTS(OTHERS); i++) {
        g_autofree char *other = g_strdup_printf("%.*s%s_trace.csv%s", (int)(suffix - path), path,
                                                 OTHERS[i], suffix + strlen(MAIN_FILE));
        if (g_file_test(other, G_FILE_TEST_IS_REGULAR) &&
            !read_file(p, other, i == 0 ? COPIES : CALLS, error))
            return false;
    }
    tr_launch_log_close(&p->launches, p->trace, p->tracks, p->first_track);
    return true;
}

static bool open_rocprof(tr_trace *trace, const GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) tracks = tr_held_tracks_new();
    bool ok = true;
    for (size_t f = 0; ok && f < files->len; f++) {
        parser p = {trace, tracks, (int64_t)f, tracks->len};
        ok = read_process(&p, files->pdata[f], error);
        tr_index_clear(&p.track_index);
        tr_launch_log_clear(&p.launches);
    }
    trace->guesses_ranks = true;
    if (ok)
        tr_hold_tracks(trace, tracks);
    return ok;
}

static bool sniff_rocprof(const char *path G_GNUC_UNUSED, tr_str head)
{
    tr_str headings = tr_str_take_until(&head, '\n');
    return tr_str_holds(headings, "Kind") && tr_str_holds(headings, "Kernel_Name") &&
           tr_str_holds(headings, "Agent_Id") && tr_str_holds(headings, "Start_Timestamp");
}

const tr_reader tr_reader_rocprof = {
    .name = "rocprof", .file_per_rank = true, .sniff = sniff_rocprof, .open_trace = open_rocprof};
