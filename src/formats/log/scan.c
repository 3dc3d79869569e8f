#include "formats/log/scan.h"

#include "base/bounds.h"

enum { MAX_LINE_BYTES = 1 << 20 }; /* the rest of a longer line is passed over */

/* What Slurm, PBS and LSF say when they end a job. */
static const char *const KILLS[] = {" CANCELLED AT ", "PBS: job killed", "TERM_RUNLIMIT", NULL};

/* A CI system's time stamp, and a rank as labelled by srun, MPICH, Open MPI or PALS. */
static const char PREFIX[] =
    "^(\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z |)(?| *(\\d+):(?: |$)|\\[(\\d+)\\] ?"
    "|\\[[^],]+,(\\d+)\\]<std(?:out|err)>: ?|[a-z][\\w.-]*\\d[\\w.-]* (\\d+):(?: |$)|)";
enum { STAMP = 1, RANK };

typedef struct {
    GPtrArray *listeners;
    GArray *runs;
    GRegex *prefix;
    tr_cues *cues;
    size_t recognised, in_tables; /* how many listeners */
    bool counts_lines, only_sniffs;
    size_t line_number;
    GString *rest; /* of the last piece: the start of a line */
} scanner;

static void clear_run(void *run)
{
    g_clear_pointer(&((tr_logged_run *)run)->timers, tr_timers_free);
}

static void gather_cues(scanner *s)
{
    g_clear_pointer(&s->cues, tr_cues_free);
    s->cues = tr_cues_new();
    for (size_t i = 0; i < s->listeners->len; i++)
        tr_listener_add_cues(s->listeners->pdata[i], s->cues);
    for (size_t i = 0; s->recognised > 0 && KILLS[i]; i++)
        tr_cues_add(s->cues, tr_str_of(KILLS[i]));
}

static scanner start(const tr_dialect *const *dialects, const tr_watcher *watcher)
{
    scanner s = {.listeners = g_ptr_array_new_with_free_func((GDestroyNotify)tr_listener_free),
                 .runs = g_array_new(false, false, sizeof(tr_logged_run)),
                 .counts_lines = watcher,
                 .rest = g_string_new(NULL)};
    g_array_set_clear_func(s.runs, clear_run);
    for (; *dialects; dialects++)
        g_ptr_array_add(s.listeners, tr_listener_new(*dialects, s.runs, watcher));
    gather_cues(&s);
    return s;
}

static void clear_scanner(scanner *s)
{
    g_ptr_array_unref(s->listeners);
    g_array_unref(s->runs);
    g_clear_pointer(&s->prefix, g_regex_unref);
    tr_cues_free(s->cues);
    g_string_free(s->rest, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scanner, clear_scanner)

static bool is_done(const scanner *s)
{
    return s->only_sniffs ? s->recognised > 0 : s->runs->len > TR_MAX_RUNS_IN_FILE;
}

static void find_prefix(scanner *s, tr_log_line *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    const char *at = line->text.at, *end = at + line->text.size;
    int from = 0, to = 0;
    s->prefix = s->prefix ? s->prefix : g_regex_new(PREFIX, G_REGEX_RAW, 0, NULL);
    if (!g_regex_match_full(s->prefix, at, (gssize)MIN(line->text.size, 128), 0, 0, &match, NULL))
        return;
    if (g_match_info_fetch_pos(match, RANK, &from, &to) && from >= 0)
        line->rank = tr_str_between(at + from, at + to);
    g_match_info_fetch_pos(match, 0, &from, &to);
    line->bare = tr_str_between(at + to, end);
    g_match_info_fetch_pos(match, STAMP, &from, &to);
    line->text = tr_str_between(at + to, end);
}

static void take_line(scanner *s, tr_str text, bool is_cut)
{
    text.size -= text.size > 0 && text.at[text.size - 1] == '\r';
    tr_log_line line = {.text = text, .bare = text, .number = ++s->line_number, .is_cut = is_cut};
    find_prefix(s, &line);
    bool is_kill = false;
    for (size_t i = 0; KILLS[i]; i++)
        is_kill |= tr_str_holds(text, KILLS[i]);
    size_t recognised = s->recognised;
    s->recognised = s->in_tables = 0;
    for (size_t i = 0; i < s->listeners->len; i++) {
        tr_listener *l = s->listeners->pdata[i];
        if (is_kill)
            tr_listener_take_kill(l);
        tr_listener_take(l, &line);
        s->recognised += tr_listener_has_recognised(l);
        s->in_tables += tr_listener_is_in_table(l);
    }
    if (s->recognised != recognised)
        gather_cues(s);
}

/* `text` is whole lines. */
static void take_lines(scanner *s, tr_str text)
{
    const char *end = text.at + text.size;
    while (text.size > 0 && !is_done(s)) {
        const char *found = s->in_tables > 0 ? text.at : tr_cues_find(s->cues, text);
        const char *before = memrchr(text.at, '\n', (size_t)((found ? found : end) - text.at));
        const char *line = before ? before + 1 : text.at;
        for (const char *at = text.at; s->counts_lines && at < line; at++)
            s->line_number += *at == '\n';
        text = tr_str_between(line, end);
        if (found)
            take_line(s, tr_str_take_until(&text, '\n'), false);
    }
}

static void keep_rest(scanner *s, tr_str text)
{
    g_string_append_len(s->rest, text.at, (gssize)MIN(text.size, MAX_LINE_BYTES - s->rest->len));
}

static void take_piece(scanner *s, tr_str piece)
{
    const char *end = piece.at + piece.size, *last = memrchr(piece.at, '\n', piece.size);
    if (last) {
        keep_rest(s, tr_str_take_until(&piece, '\n'));
        g_string_append_c(s->rest, '\n');
        take_lines(s, (tr_str){s->rest->str, s->rest->len});
        g_string_truncate(s->rest, 0);
        take_lines(s, tr_str_between(piece.at, last + 1));
        piece = tr_str_between(last + 1, end);
    }
    keep_rest(s, piece);
}

static void take_stream(scanner *s, tr_stream *in)
{
    for (tr_str piece; !is_done(s) && tr_stream_chunk(in, &piece);)
        take_piece(s, piece);
    if (s->rest->len > 0)
        take_line(s, (tr_str){s->rest->str, s->rest->len}, true);
}

GArray *tr_scan_log(tr_stream *in, const tr_dialect *const *dialects, const tr_watcher *watcher,
                    GError **error)
{
    g_auto(scanner) s = start(dialects, watcher);
    take_stream(&s, in);
    for (size_t i = 0; i < s.listeners->len; i++)
        tr_listener_finish(s.listeners->pdata[i]);
    if (is_done(&s)) {
        (void)tr_fail_at(error, in, "more runs than the limit of %d", TR_MAX_RUNS_IN_FILE);
        return NULL;
    }
    return tr_stream_ok(in, error) ? g_array_ref(s.runs) : NULL;
}

bool tr_text_is_log(tr_str text, const tr_dialect *const *dialects)
{
    g_auto(scanner) s = start(dialects, NULL);
    s.only_sniffs = true;
    take_piece(&s, text);
    take_piece(&s, tr_str_of("\n"));
    return is_done(&s);
}

bool tr_stream_is_log(tr_stream *in, const tr_dialect *const *dialects)
{
    g_auto(scanner) s = start(dialects, NULL);
    s.only_sniffs = true;
    take_stream(&s, in);
    return is_done(&s);
}
