#include "render/trace/chrome.h"

#include <inttypes.h>
#include <math.h>

#include "base/json_writer.h"

typedef struct {
    tr_json_writer json; /* inside the array of events */
    const tr_excerpt *excerpt;
    size_t track; /* the one that is being played */
    GArray *held; /* calls with the same times, the innermost first */
} writer;

static int64_t nanoseconds(double seconds)
{
    return llround(CLAMP(1e9 * seconds, -4e18, 4e18));
}

/* The format's times are in microseconds. */
static void put_time(writer *w, const char *key, int64_t ns)
{
    tr_json_put_number(&w->json, key, (double)ns / 1000);
}

static void begin_event(writer *w, const char *phase, const char *name)
{
    tr_json_open_flat(&w->json, NULL, '{');
    tr_json_put_text(&w->json, "ph", phase);
    tr_json_put_text(&w->json, "name", name);
}

static void end_event(writer *w, size_t index)
{
    const tr_track_info *track = tr_trace_track(w->excerpt->trace, index);
    tr_json_put_number(&w->json, "pid", (double)tr_trace_rank(w->excerpt->trace, track->rank));
    tr_json_put_number(&w->json, "tid", track->thread);
    tr_json_close(&w->json, '}');
}

/* A metadata event, which gives `name` to `what`. */
static void begin_naming(writer *w, const char *what, const char *name)
{
    begin_event(w, "M", what);
    tr_json_open(&w->json, "args", '{');
    tr_json_put_text(&w->json, "name", name);
    tr_json_close(&w->json, '}');
}

static void on_begin(void *data, size_t index)
{
    writer *w = data;
    const tr_track_info *track = tr_trace_track(w->excerpt->trace, index);
    w->track = index;
    if (track->thread == 0) {
        g_autofree char *rank =
            g_strdup_printf("rank %" PRId64, tr_trace_rank(w->excerpt->trace, track->rank));
        begin_naming(w, "process_name", rank);
        end_event(w, index);
    }
    g_autofree char *thread = g_strdup_printf("thread %u", track->thread);
    begin_naming(w, "thread_name", *track->name ? track->name : thread);
    end_event(w, index);
}

/* Of slices with the same times, a reader takes the first as the outer one. */
static void put_held_calls(writer *w)
{
    const tr_track_info *track = tr_trace_track(w->excerpt->trace, w->track);
    for (size_t i = w->held->len; i-- > 0;) {
        const tr_visit *call = &g_array_index(w->held, tr_visit, i);
        const tr_trace_region *region = tr_trace_region_at(w->excerpt->trace, call->region);
        int64_t start = nanoseconds(tr_instant(w->excerpt, call->enter));
        begin_event(w, "X", region->name);
        tr_json_put_text(&w->json, "cat",
                         track->is_device && region->is_label ? "label"
                                                              : tr_region_kind_name(region->kind));
        if (track->is_device) {
            tr_json_open(&w->json, "args", '{');
            tr_json_put_number(&w->json, "gpu", track->device);
            tr_json_close(&w->json, '}');
        }
        put_time(w, "ts", start);
        put_time(w, "dur", nanoseconds(tr_instant(w->excerpt, call->leave)) - start);
        end_event(w, w->track);
    }
    g_array_set_size(w->held, 0);
}

static void on_call(void *data, const tr_visit *call)
{
    writer *w = data;
    const tr_visit *held = w->held->len > 0 ? &g_array_index(w->held, tr_visit, 0) : NULL;
    if (held && (held->enter != call->enter || held->leave != call->leave))
        put_held_calls(w);
    g_array_append_vals(w->held, call, 1);
}

static void on_end(void *data, size_t track G_GNUC_UNUSED, tr_window life G_GNUC_UNUSED)
{
    put_held_calls(data);
}

static void begin_flow_event(writer *w, const char *phase, size_t id, int64_t ns)
{
    begin_event(w, phase, "message");
    tr_json_put_text(&w->json, "cat", "message");
    tr_json_put_number(&w->json, "id", (double)id);
    put_time(w, "ts", ns);
}

/* Each end of a flow binds to the slice around it. A receive is often the last instant of its call,
 * which no longer lies in the slice, so the flow ends a nanosecond before. */
static void put_flow(writer *w, tr_arrow arrow, size_t id)
{
    int64_t sent = nanoseconds(arrow.sent_s);
    int64_t received = nanoseconds(arrow.received_s) - !w->excerpt->trace->is_message_driven;

    begin_flow_event(w, "s", id, sent);
    tr_json_open(&w->json, "args", '{');
    tr_json_put_number(&w->json, "bytes", arrow.bytes);
    tr_json_close(&w->json, '}');
    end_event(w, arrow.from_row);

    begin_flow_event(w, "f", id, MAX(received, sent));
    tr_json_put_text(&w->json, "bp", "e");
    end_event(w, arrow.to_row);
}

bool tr_export_chrome(tr_sink *out, const tr_excerpt *excerpt, const GArray *arrows, GError **error)
{
    g_autoptr(GArray) held = g_array_new(false, false, sizeof(tr_visit));
    writer w = {.json = tr_json_writer_for(out), .excerpt = excerpt, .held = held};
    tr_json_open(&w.json, NULL, '{');
    tr_json_open_flat(&w.json, "otherData", '{'); /* tr_is_exported_trace looks for this */
    tr_json_put_text(&w.json, "producer", "treering");
    tr_json_put_number(&w.json, "format", 1);
    tr_json_close(&w.json, '}');
    tr_json_put_text(&w.json, "displayTimeUnit", "ns");
    tr_json_open(&w.json, "traceEvents", '[');

    w.json.is_compact = true;
    begin_naming(&w, "trace_source", excerpt->trace->format);
    tr_json_close(&w.json, '}');
    tr_listener listener = {&w, .begin = on_begin, .call = on_call, .end = on_end};
    if (!tr_excerpt_play(excerpt, &listener, NULL, error))
        return false;
    for (size_t i = 0; i < arrows->len; i++)
        put_flow(&w, g_array_index(arrows, tr_arrow, i), i + 1);
    tr_json_close(&w.json, ']');
    tr_json_close(&w.json, '}');
    return true;
}
