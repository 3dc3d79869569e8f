#include "render/trace/chrome.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    tr_sink *out;
    const tr_excerpt *excerpt;
    GPtrArray *openings; /* of each region's events */
    char ids[64];        /* of the track */
    GArray *held;        /* calls with the same times, the innermost first */
} writer;

static int64_t nanoseconds(double seconds)
{
    return llround(CLAMP(1e9 * seconds, -4e18, 4e18));
}

static void append_time(GString *text, const char *key, int64_t ns)
{
    char digits[32], *at = digits + sizeof digits;
    for (uint64_t rest = (uint64_t)ABS(ns), place = 0; rest > 0 || place < 4; rest /= 10, place++) {
        if (place == 3)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    g_string_append(g_string_append(text, key), ns < 0 ? "-" : "");
    g_string_append_len(text, at, digits + sizeof digits - at);
}

static void name_track(writer *w, size_t index)
{
    const tr_track_info *track = tr_trace_track(w->excerpt->trace, index);
    g_snprintf(w->ids, sizeof w->ids, ",\"pid\":%" PRId64 ",\"tid\":%u}",
               tr_trace_rank(w->excerpt->trace, track->rank), track->thread);
}

static void add_name(const writer *w, const char *what, const char *name)
{
    g_string_append_printf(w->out->text,
                           ",\n{\"ph\":\"M\",\"name\":\"%s\",\"args\":{\"name\":", what);
    tr_json_append_string(w->out->text, name);
    g_string_append(g_string_append_c(w->out->text, '}'), w->ids);
}

static void on_begin(void *data, size_t index)
{
    writer *w = data;
    const tr_track_info *track = tr_trace_track(w->excerpt->trace, index);
    g_autofree char *rank = g_strdup_printf("rank %" PRId64,
                                            tr_trace_rank(w->excerpt->trace, track->rank)),
                    *thread = g_strdup_printf("thread %u", track->thread);
    name_track(w, index);
    if (track->thread == 0)
        add_name(w, "process_name", rank);
    add_name(w, "thread_name", *track->name ? track->name : thread);
}

/* Of slices with the same times, a reader takes the first as the outer one. */
static void release(writer *w)
{
    for (size_t i = w->held->len; i-- > 0;) {
        const tr_visit *call = &g_array_index(w->held, tr_visit, i);
        int64_t start = nanoseconds(tr_instant(w->excerpt, call->enter));
        g_string_append(w->out->text, w->openings->pdata[call->region]);
        append_time(w->out->text, ",\"ts\":", start);
        append_time(w->out->text,
                    ",\"dur\":", nanoseconds(tr_instant(w->excerpt, call->leave)) - start);
        g_string_append(w->out->text, w->ids);
    }
    g_array_set_size(w->held, 0);
    tr_sink_drain(w->out);
}

static void on_call(void *data, const tr_visit *call)
{
    writer *w = data;
    const tr_visit *held = w->held->len > 0 ? &g_array_index(w->held, tr_visit, 0) : NULL;
    if (held && (held->enter != call->enter || held->leave != call->leave))
        release(w);
    g_array_append_vals(w->held, call, 1);
}

static void on_end(void *data, size_t track G_GNUC_UNUSED, tr_window life G_GNUC_UNUSED)
{
    release(data);
}

/* Each end of a flow binds to the slice around it. A receive is often the last instant of its call,
 * which no longer lies in the slice, so the flow ends a nanosecond before. */
static void add_flow(writer *w, tr_arrow arrow, size_t id)
{
    GString *text = w->out->text;
    int64_t sent = nanoseconds(arrow.sent_s),
            received = nanoseconds(arrow.received_s) - !w->excerpt->trace->is_message_driven;
    g_string_append_printf(text,
                           ",\n{\"ph\":\"s\",\"name\":\"message\",\"cat\":\"message\",\"id\":%zu,"
                           "\"args\":{\"bytes\":%.0f}",
                           id, arrow.bytes);
    append_time(text, ",\"ts\":", sent);
    name_track(w, arrow.from_row);
    g_string_append(text, w->ids);
    g_string_append_printf(
        text, ",\n{\"ph\":\"f\",\"bp\":\"e\",\"name\":\"message\",\"cat\":\"message\",\"id\":%zu",
        id);
    append_time(text, ",\"ts\":", MAX(received, sent));
    name_track(w, arrow.to_row);
    g_string_append(text, w->ids);
    tr_sink_drain(w->out);
}

bool tr_export_chrome(tr_sink *out, const tr_excerpt *excerpt, const GArray *arrows, GError **error)
{
    g_autoptr(GPtrArray) openings = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t r = 0; r < excerpt->trace->regions->len; r++) {
        const tr_trace_region *region = tr_trace_region_at(excerpt->trace, r);
        GString *text = g_string_new(",\n{\"ph\":\"X\",\"name\":");
        tr_json_append_string(text, region->name);
        g_string_append_printf(text, ",\"cat\":\"%s\"", tr_region_kind_name(region->kind));
        g_ptr_array_add(openings, g_string_free(text, false));
    }
    g_autoptr(GArray) held = g_array_new(false, false, sizeof(tr_visit));
    writer w = {out, excerpt, openings, .held = held};
    g_string_append(
        out->text,
        "{\"otherData\": {\"producer\": \"treering\", \"format\": 1},\n\"displayTimeUnit\": "
        "\"ns\",\n"
        "\"traceEvents\": [\n{\"ph\":\"M\",\"name\":\"trace_source\",\"args\":{\"name\":");
    tr_json_append_string(out->text, excerpt->trace->format);
    g_string_append(out->text, "}}");
    if (!tr_excerpt_play(excerpt,
                         &(tr_listener){&w, .begin = on_begin, .call = on_call, .end = on_end},
                         NULL, error))
        return false;
    for (size_t i = 0; i < arrows->len; i++)
        add_flow(&w, g_array_index(arrows, tr_arrow, i), i + 1);
    g_string_append(out->text, "\n]}\n");
    return true;
}
