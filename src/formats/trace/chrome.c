/* Chrome's trace-event JSON, as PyTorch, Kokkos Tools and many others write it. A file is a rank,
 * and a pair of pid and tid a track. */
#include <math.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/trace/chrome_gpu.h"
#include "formats/trace/chrome_split.h"
#include "formats/trace/format.h"
#include "formats/trace/pairing.h"

typedef struct {
    tr_held_track *held;
    GArray *marks;
    GArray *activities; /* the places of its kernels and copies among its slices */
    double pid;         /* NaN if it is no number */
    bool calls_mpi;
} thread;

typedef struct {
    tr_trace *trace;
    GPtrArray *tracks;
    GHashTable *threads; /* by pid and tid */
    GPtrArray *listed;   /* the same, as they came */
    GString *key;
    tr_index *running; /* the regions that are kernels or copies, in any file */
    tr_chrome_gpu gpu;
    int64_t rank; /* -1 unless the file says */
    tr_ticks base_ns;
    bool is_kokkos;
    size_t asynchronous, samples, counters, instants;
} parser;

static void free_thread(void *data)
{
    g_array_unref(((thread *)data)->marks);
    g_array_unref(((thread *)data)->activities);
    g_free(data);
}

/* Reads a decimal number times 10^`shift` exactly. In a double, a time since 1970 in microseconds
 * has no room for nanoseconds, and slices that touch would overlap. */
static bool parse_scaled(tr_str text, int shift, tr_ticks *value)
{
    double rough = 0;
    if (!tr_parse_number(text, &rough) ||
        fabs(rough) * pow(10, shift) > (double)TR_LATEST_HELD_TIME * 0.99)
        return false;
    bool is_negative = tr_str_skip(&text, "-");
    const char *end = text.at + text.size, *stop = text.at;
    while (stop < end && (g_ascii_isdigit(*stop) || *stop == '.'))
        stop++;
    double exponent = 0;
    if (stop < end && !tr_parse_number(tr_str_between(stop + 1 + (stop[1] == '+'), end), &exponent))
        return false;
    /* How many of the digits are whole units. */
    double whole = (double)(tr_find_byte(text.at, stop, '.') - text.at) + exponent + shift;
    *value = 0;
    const char *at = text.at;
    for (int taken = 0; taken <= MIN(whole, 400); taken++) {
        at += at < stop && *at == '.';
        int digit = at < stop ? *at++ - '0' : 0;
        *value = taken < whole ? 10 * *value + digit : *value + (digit >= 5);
    }
    *value = is_negative ? -*value : *value;
    return true;
}

static tr_chrome_event fields_of(const tr_json_doc *doc, const tr_json *event)
{
    tr_chrome_event f = {doc};
    TR_JSON_EACH (key, event) {
        const char *k = key->string;
        const tr_json **field = strcmp(k, "ph") == 0     ? &f.phase
                                : strcmp(k, "ts") == 0   ? &f.start
                                : strcmp(k, "name") == 0 ? &f.name
                                : strcmp(k, "cat") == 0  ? &f.category
                                : strcmp(k, "dur") == 0  ? &f.duration
                                : strcmp(k, "pid") == 0  ? &f.pid
                                : strcmp(k, "tid") == 0  ? &f.tid
                                : strcmp(k, "id") == 0   ? &f.id
                                                         : NULL;
        if (field && (key[1].type == TR_JSON_STRING || key[1].type == TR_JSON_NUMBER))
            *field = key + 1;
        else if (strcmp(k, "args") == 0)
            f.args = key + 1;
    }
    return f;
}

static thread *thread_of(parser *p, const tr_chrome_event *f, tr_gpu_slice on_gpu)
{
    const tr_json_doc *doc = f->doc;
    tr_str pid = f->pid ? tr_json_text(doc, f->pid) : tr_str_of("0"),
           tid = f->tid ? tr_json_text(doc, f->tid) : tr_str_of("0");
    g_string_append_len(g_string_truncate(p->key, 0), pid.at, (gssize)pid.size);
    g_string_append_len(g_string_append_c(p->key, ':'), tid.at, (gssize)tid.size);
    if (on_gpu.shares_thread)
        g_string_append_printf(p->key, " GPU %u", on_gpu.device);
    thread *t = g_hash_table_lookup(p->threads, p->key->str);
    if (t)
        return t;
    t = g_new(thread, 1);
    *t = (thread){tr_held_track_add(p->tracks), g_array_new(false, false, sizeof(tr_mark)),
                  g_array_new(false, false, sizeof(guint))};
    double number = 0;
    t->pid = tr_parse_number(pid, &number) ? number : NAN;
    t->held->name = g_strdup(p->key->str);
    t->held->order = !tr_parse_number(tid, &number) ? INT64_MAX
                     : number == t->pid && number != 0 && !p->gpu.is_ours
                         ? INT64_MIN
                         : (int64_t)CLAMP(number, -1e18, 1e18);
    g_hash_table_insert(p->threads, g_strdup(p->key->str), t);
    g_ptr_array_add(p->listed, t);
    return t;
}

static bool read_time(const parser *p, const tr_json_doc *doc, const tr_json *value,
                      const char *key, tr_ticks *ns, GError **error)
{
    return (value &&
            parse_scaled(tr_str_trim(tr_json_text(doc, value)), p->is_kokkos ? 0 : 3, ns)) ||
           tr_fail(error, TR_ERROR_INPUT, "the event's `%s` is missing, or no time", key);
}

/* A new string if the name is not the event's `name` as it stands; otherwise NULL. PyTorch on
 * Windows leaves the backslashes of a path unescaped, so that "torch\nn" seems to hold a line end.
 */
static char *mend_name(const tr_json_doc *doc, const tr_json *name)
{
    if (!name || name->type == TR_JSON_NUMBER)
        return name ? tr_str_dup(tr_json_text(doc, name)) : NULL;
    if (!strpbrk(name->string, "\b\f\n\r\t") || !strstr(name->string, ".py("))
        return NULL;
    char kept[0x80 + 3] = "\\\""; /* by g_strescape: those, and all bytes of other scripts */
    for (int byte = 0x80; byte <= 0xFF; byte++)
        kept[byte - 0x80 + 2] = (char)byte;
    return g_strescape(name->string, kept);
}

static tr_region_kind exported_kind(const char *category)
{
    for (tr_region_kind kind = TR_REGION_MPI; kind <= TR_REGION_COPY; kind++)
        if (strcmp(category, tr_region_kind_name(kind)) == 0)
            return kind;
    return TR_REGION_WORK;
}

/* TR_NO_REGION for an end that names none. */
static uint32_t region_of(parser *p, const tr_chrome_event *f, char phase, tr_gpu_role role)
{
    g_autofree char *mended = mend_name(f->doc, f->name);
    const char *name = mended ? mended : tr_chrome_string(f->name);
    if (phase == 'E' && !*name)
        return TR_NO_REGION;
    uint32_t region = tr_trace_add_region(
        p->trace, *name ? name : "(unnamed)",
        p->gpu.is_ours ? exported_kind(tr_chrome_string(f->category)) : TR_REGION_WORK);
    if (role != TR_ON_HOST)
        tr_give_gpu_role(p->trace, region, role, p->running);
    return region;
}

static bool read_call(parser *p, const tr_chrome_event *f, char phase, GError **error)
{
    const char *category = tr_chrome_string(f->category);
    p->is_kokkos |= *category == '[' && (tr_json_get(f->args, "dummy", TR_JSON_NUMBER) ||
                                         tr_json_get(f->args, "dummy", TR_JSON_STRING));
    tr_gpu_slice on_gpu = tr_chrome_gpu_classify(&p->gpu, f);
    thread *t = thread_of(p, f, on_gpu);
    if (on_gpu.role != TR_ON_HOST) {
        t->held->is_device = true;
        t->held->device = on_gpu.device;
    }
    t->held->is_marker |=
        strcmp(category, "Trace") == 0 && strcmp(tr_chrome_string(f->pid), "Spans") == 0;

    uint32_t region = region_of(p, f, phase, on_gpu.role);
    t->calls_mpi |=
        region != TR_NO_REGION && tr_trace_region_at(p->trace, region)->kind == TR_REGION_MPI;
    tr_ticks start = 0, duration = 0;
    if (!read_time(p, f->doc, f->start, "ts", &start, error))
        return false;
    if (phase != 'X' || !f->duration) { /* Chrome leaves `dur` out of a slice that has not ended */
        g_array_append_vals(t->marks, &(tr_mark){start, region, phase != 'E'}, 1);
        return true;
    }
    if (on_gpu.is_serial)
        g_array_append_val(t->activities, t->held->slices->len);
    uint32_t launch = tr_chrome_gpu_launch(&p->gpu, f, on_gpu.role, t->held, start);
    return read_time(p, f->doc, f->duration, "dur", &duration, error) &&
           tr_held_track_add_slice(t->held, (tr_slice){start, start + duration, region, launch},
                                   error);
}

static void read_name(parser *p, const tr_chrome_event *f)
{
    const tr_json *name = tr_json_get(f->args, "name", TR_JSON_STRING);
    if (name && strcmp(tr_chrome_string(f->name), "thread_name") == 0) {
        tr_held_track *held = thread_of(p, f, (tr_gpu_slice){0})->held;
        g_free(held->name);
        held->name = g_strstrip(g_strdup(name->string));
    } else if (name && strcmp(tr_chrome_string(f->name), "process_name") == 0) {
        tr_chrome_gpu_name_process(&p->gpu, f, name->string);
    }
}

static bool on_event(void *data, const tr_json_doc *doc, const tr_json *event, GError **error)
{
    parser *p = data;
    tr_chrome_event f = fields_of(doc, event);
    char phase = *tr_chrome_string(f.phase);
    if (phase == 'X' || phase == 'B' || phase == 'E')
        return read_call(p, &f, phase, error);
    p->asynchronous += phase == 'b' || phase == 'S';
    p->samples += phase == 'P';
    p->counters += phase == 'C';
    p->instants += phase == 'i' || phase == 'I';
    tr_ticks time = 0;
    if (phase == 'M')
        read_name(p, &f);
    else if (tr_chrome_gpu_is_flow(&p->gpu, &f) && read_time(p, doc, f.start, "ts", &time, NULL))
        tr_chrome_gpu_flow(&p->gpu, &f, thread_of(p, &f, (tr_gpu_slice){0})->held, time);
    return true;
}

static void on_member(void *data, const char *key, const tr_json_doc *doc, const tr_json *value)
{
    parser *p = data;
    const tr_json *rank = tr_json_get(value, "rank", TR_JSON_NUMBER),
                  *size = tr_json_get(value, "world_size", TR_JSON_NUMBER);
    if (strcmp(key, "distributedInfo") == 0) {
        if (rank && rank->number >= 0 && rank->number < TR_MAX_TRACE_RANKS)
            p->rank = (int64_t)rank->number;
        if (size)
            tr_metadata_add(&p->trace->metadata, "world_size", tr_number_exact(size->number).text,
                            true);
    } else if (strcmp(key, "baseTimeNanoseconds") == 0) {
        (void)parse_scaled(tr_json_text(doc, value), 0, &p->base_ns);
    }
}

static bool has_rank_as_pid(const thread *t)
{
    return t->pid >= 0 && t->pid <= G_MAXINT && t->pid == floor(t->pid);
}

/* Several processes that call MPI cannot be one rank. */
static bool holds_many_ranks(const parser *p)
{
    const thread *first = NULL;
    bool differ = false;
    for (size_t i = 0; i < p->listed->len; i++) {
        const thread *t = p->listed->pdata[i];
        if (!has_rank_as_pid(t))
            return false;
        first = first || !t->calls_mpi ? first : t;
        differ |= t->calls_mpi && t->pid != first->pid;
    }
    return differ || p->gpu.is_ours;
}

/* A track's rank becomes -1 where it is the file's. */
static bool finish_file(parser *p, bool is_only_file, bool is_cut, GError **error)
{
    bool by_pid = is_only_file && holds_many_ranks(p);
    g_autofree uint32_t *open = g_new0(uint32_t, p->trace->regions->len + 1);
    size_t covering = 0;
    tr_launch_log_close(&p->gpu.launches, p->trace, p->tracks, p->tracks->len - p->listed->len);
    for (size_t i = 0; i < p->listed->len; i++) {
        thread *t = p->listed->pdata[i];
        covering += tr_cut_covering_activities(t->held, t->activities);
        if (!tr_pair_marks(t->held, t->marks, open, error) ||
            !tr_held_track_shift(t->held, p->base_ns, error))
            return false;
        t->held->rank = by_pid ? (int64_t)t->pid : -1;
        t->held->repairs.cut_tracks = is_cut;
        if (p->is_kokkos && has_rank_as_pid(t))
            p->rank = (int64_t)t->pid;
    }
    if (p->is_kokkos)
        p->trace->clocks = TR_CLOCKS_SEPARATE;
    if (covering > 0)
        tr_note(p->trace->notes,
                "kernels or copies whose duration covers later ones of their stream: %zu; each "
                "is taken to end where the next begins",
                covering);
    if (p->asynchronous > 0)
        tr_note(p->trace->notes, "asynchronous events belong to no thread, and are left out");
    return true;
}

static bool fail_without_calls(const parser *p, const char *path, GError **error)
{
    const struct {
        size_t count;
        const char *noun;
    } kinds[] = {{p->asynchronous, "asynchronous span"},
                 {p->samples, "sample"},
                 {p->counters, "counter value"},
                 {p->instants, "instant"}};
    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].count > 0)
            g_ptr_array_add(held, g_strdup_printf("%zu %s%s", kinds[i].count, kinds[i].noun,
                                                  tr_plural(kinds[i].count)));
    g_autofree char *list = tr_text_list(held, held->len);
    return tr_fail(error, TR_ERROR_INPUT,
                   "%s: the trace holds no calls%s%s; calls are events of the phases X, B and E",
                   path, held->len > 0 ? ", only " : "", list);
}

static bool read_file(tr_trace *trace, const char *path, bool is_only_file, GPtrArray *tracks,
                      tr_index *running, int64_t *rank, GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    if (!in)
        return false;
    g_autoptr(GHashTable) threads =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_thread);
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GError) cut = NULL;
    parser p = {trace,
                tracks,
                threads,
                listed,
                key,
                running,
                {.is_ours = tr_is_exported_trace(tr_stream_head(in))},
                .rank = -1};
    bool ok = tr_chrome_split(in, &(tr_chrome_handler){&p, on_event, on_member}, &cut, error) &&
              (!cut || trace->accepts_cuts ||
               tr_fail(error, TR_ERROR_INPUT, "%s" TR_CUT_ADVICE, cut->message)) &&
              (finish_file(&p, is_only_file, cut, error) || tr_stream_blame(in, error));
    tr_chrome_gpu_clear(&p.gpu);
    if (!ok)
        return false;
    bool has_calls = false;
    for (size_t i = 0; i < listed->len; i++)
        has_calls |= ((thread *)listed->pdata[i])->held->slices->len > 0;
    if (!has_calls && is_only_file)
        return fail_without_calls(&p, path, error);
    if (!has_calls)
        tr_note(trace->notes, "this is a part of the run: %s holds no calls", path);
    *rank = p.rank;
    return true;
}

static bool open_chrome(tr_trace *trace, const GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) tracks = tr_held_tracks_new();
    g_autoptr(GArray) ranks =
        g_array_set_size(g_array_new(false, true, sizeof(int64_t)), files->len);
    g_auto(tr_index) running = {0};
    g_autofree guint *ends = g_new0(guint, files->len + 1);
    for (size_t f = 0; f < files->len; ends[f++] = tracks->len)
        if (!read_file(trace, files->pdata[f], files->len == 1, tracks, &running,
                       &g_array_index(ranks, int64_t, f), error))
            return false;
    if (!tr_number_files(trace, ranks, files, error))
        return false;
    for (size_t f = 0, t = 0; f < files->len; f++) {
        for (; t < ends[f]; t++) {
            tr_held_track *track = tracks->pdata[t];
            track->rank = track->rank < 0 ? g_array_index(ranks, int64_t, f) : track->rank;
        }
    }
    tr_hold_tracks(trace, tracks);
    return true;
}

static bool has_key(tr_str head, const char *quoted)
{
    for (const char *at = NULL; (at = memmem(head.at, head.size, quoted, strlen(quoted)));) {
        head = tr_str_trim(tr_str_between(at + strlen(quoted), head.at + head.size));
        if (tr_str_skip(&head, ":"))
            return true;
    }
    return false;
}

/* The events may come after more than the head holds, so the keys that lead such files count too.
 */
static bool sniff_chrome(const char *path G_GNUC_UNUSED, tr_str head)
{
    bool is_long = head.size >= TR_HEAD_BYTES;
    head = tr_str_trim(head);
    if (tr_str_skip(&head, "["))
        return has_key(head, "\"ph\"") && (has_key(head, "\"ts\"") || has_key(head, "\"pid\""));
    return tr_str_skip(&head, "{") &&
           (has_key(head, "\"traceEvents\"") ||
            (is_long &&
             (has_key(head, "\"deviceProperties\"") || has_key(head, "\"stackFrames\"") ||
              has_key(head, "\"distributedInfo\"") || has_key(head, "\"displayTimeUnit\"") ||
              has_key(head, "\"systemTraceEvents\""))));
}

const tr_reader tr_reader_chrome = {
    .name = "chrome", .file_per_rank = true, .sniff = sniff_chrome, .open_trace = open_chrome};
