/* Valgrind's callgrind format, which cachegrind and several other profilers write too. */
#include <glib/gstdio.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/tally.h"
#include "base/text.h"
#include "formats/headings.h"
#include "formats/profile/graph/callgrind_names.h"
#include "formats/reader.h"

enum { OBJECTS, FILES, FUNCTIONS, TABLES };

static const char UNKNOWN[] = "???";

typedef struct {
    tr_run *run;
    tr_graph *graph;
    GStringChunk *strings;
    GHashTable *names[TABLES]; /* by the number that stands for each */
    GHashTable *has_costs;
    size_t positions, events;
    double *costs; /* of the line just read */
    /* Of the first event: the own costs so far, and what 'totals:' and 'summary:' say of them. */
    double sum, stated_sum, summary;
    double earlier_sum; /* of the threads whose files were read before */
    bool promises_sum, is_yappi, has_file_per_thread;

    /* The lines that follow are of this function, and those of inlined code from `inner_file`. */
    const char *object, *file, *inner_file, *name;
    tr_function
        function;   /* TR_NO_FUNCTION until it has a line, since 'fn=' may only define a name */
    bool is_deeper; /* it is a further level of a recursion, such as f'2 */
    const char *callee_object, *callee_file, *callee_name;
    double calls; /* how often, if the next line is a call's cost; or NaN */
} parser;

static bool parse_count(tr_str word, double *value)
{
    if (!tr_str_skip(&word, "0x"))
        return tr_parse_number(word, value);
    g_autofree char *digits = tr_str_dup(word);
    guint64 number = 0;
    bool ok = g_ascii_string_to_unsigned(digits, 16, 0, G_MAXUINT64, &number, NULL);
    *value = (double)number;
    return ok;
}

/* "(7) name" defines a number, and "(7)" uses it. Old versions use some that they never define. */
static const char *expand(const parser *p, int table, tr_str text)
{
    tr_str rest = text = tr_str_trim(text);
    double number = 0;
    if (!tr_str_skip(&rest, "(") || !parse_count(tr_str_take_until(&rest, ')'), &number) ||
        number < 0 || number > G_MAXINT32)
        return g_string_chunk_insert_len(p->strings, text.at, (gssize)text.size);
    void *key = GINT_TO_POINTER((int)number);
    rest = tr_str_trim(rest);
    if (rest.size > 0)
        g_hash_table_insert(p->names[table], key,
                            g_string_chunk_insert_len(p->strings, rest.at, (gssize)rest.size));
    const char *name = g_hash_table_lookup(p->names[table], key);
    if (name || table != FUNCTIONS)
        return name ? name : "";
    tr_note(p->run->notes, "the file does not name some functions, so they go by their numbers");
    return g_string_chunk_insert_len(p->strings, text.at, (gssize)text.size);
}

/* "f'2'g'main" is f, at the second level of a recursion, called by g from main. An apostrophe that
 * opens something, as in "<'a>" or "::'lambda'", is the name's own. */
static tr_function find_function(const parser *p, const char *name, tr_origin origin,
                                 bool *is_deeper, GError **error)
{
    const char *mark = strchr(name, '\'');
    mark = mark && mark > name && mark[1] && !strchr("<&:(, ", mark[-1]) ? mark : NULL;
    size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
    *is_deeper = digits > 0 && (mark[1 + digits] == '\0' || mark[1 + digits] == '\'');
    return tr_callgrind_function(
        p->graph, mark ? tr_str_between(name, mark) : tr_str_of(*name ? name : UNKNOWN),
        strcmp(origin.module, UNKNOWN) == 0 ? "" : origin.module,
        strcmp(origin.file, UNKNOWN) == 0 ? "" : origin.file, error);
}

static bool enter_function(parser *p, GError **error)
{
    if (p->events == 0)
        return tr_fail(error, TR_ERROR_INPUT, "a cost comes before the 'events:' line");
    p->function = find_function(p, p->name, (tr_origin){p->object, p->file}, &p->is_deeper, error);
    g_hash_table_add(p->has_costs, GUINT_TO_POINTER(p->function + 1));
    return p->function != TR_NO_FUNCTION;
}

static bool read_setting(parser *p, tr_str key, tr_str value, GError **error)
{
    if (tr_str_is(key, "calls") || tr_str_is(key, "rcalls"))
        return (p->callee_name && parse_count(tr_str_take_word(&value), &p->calls)) ||
               tr_fail(error, TR_ERROR_INPUT, "expected 'calls=COUNT' after 'cfn='");
    if (tr_str_is(key, "jump") || tr_str_is(key, "jcnd")) /* the next line has no costs */
        return true;
    int table = tr_str_holds(key, "ob") ? OBJECTS : tr_str_holds(key, "fn") ? FUNCTIONS : FILES;
    const char *name = expand(p, table, value);
    if (tr_str_is(key, "fn")) {
        p->name = name;
        p->function = TR_NO_FUNCTION;
        p->inner_file = p->file;
    } else if (tr_str_is(key, "fl")) {
        p->file = p->inner_file = name;
    } else if (tr_str_is(key, "fi") || tr_str_is(key, "fe")) {
        p->inner_file = name;
    } else if (tr_str_is(key, "ob")) {
        p->object = name;
    } else if (key.size > 0 && *key.at == 'c') {
        *(table == OBJECTS ? &p->callee_object
          : table == FILES ? &p->callee_file
                           : &p->callee_name) = name;
    }
    return true;
}

static bool add_call(parser *p, GError **error)
{
    bool is_deeper = false;
    tr_origin origin = {p->callee_object ? p->callee_object : p->object,
                        p->callee_file ? p->callee_file : p->inner_file};
    tr_function callee = find_function(p, p->callee_name, origin, &is_deeper, error);
    double *call = callee == TR_NO_FUNCTION
                       ? NULL
                       : tr_graph_call(p->graph, (tr_call){p->function, callee}, error);
    if (!call)
        return false;
    /* The first level of a recursion includes the others. Where levels are not told apart, a call
     * to itself is already in the function's other costs. */
    bool counts = !p->is_deeper && (callee != p->function || is_deeper);
    for (size_t e = 0; e < p->events; e++) {
        call[e] += p->costs[e];
        tr_graph_costs(p->graph, p->function)[e].inclusive += counts ? p->costs[e] : 0;
    }
    call[p->events] += p->calls;
    tr_graph_costs(p->graph, callee)[p->events].own += p->calls;
    p->calls = NAN;
    p->callee_object = p->callee_file = NULL;
    return true;
}

static bool read_costs(parser *p, tr_str line, GError **error)
{
    if (p->function == TR_NO_FUNCTION && !enter_function(p, error))
        return false;
    for (size_t i = 0; i < p->positions; i++)
        tr_str_take_word(&line);
    for (size_t e = 0; e < p->events; e++) {
        tr_str word = tr_str_take_word(&line);
        p->costs[e] = 0;
        if (word.size > 0 && !tr_str_is(word, ".") && !parse_count(word, &p->costs[e]))
            return tr_fail(error, TR_ERROR_INPUT, "expected a cost, found '%.*s'",
                           TR_STR_ARG(word));
    }
    if (tr_str_trim(line).size > 0)
        return tr_fail(error, TR_ERROR_INPUT, "more costs than the %zu events", p->events);
    if (!isnan(p->calls))
        return add_call(p, error);
    tr_cost *totals = tr_graph_costs(p->graph, p->function);
    for (size_t e = 0; e < p->events; e++) {
        totals[e].own += p->costs[e];
        totals[e].inclusive += p->is_deeper ? 0 : p->costs[e];
    }
    p->sum += p->costs[0];
    return true;
}

static bool read_events(parser *p, tr_str names, GError **error)
{
    size_t count = 0;
    bool same = true;
    for (tr_str word; (word = tr_str_take_word(&names)).size > 0 && count < TR_MAX_METRICS / 2;
         count++) {
        g_autofree char *name = tr_str_dup(word);
        tr_metric metric = tr_metric_named(name, NULL,
                                           tr_unit_seconds(name) > 0 ? name
                                           : p->is_yappi             ? "us"
                                                                     : NULL);
        metric.priority = count == 0 ? 3 : 2;
        if (p->events == 0)
            g_array_append_val(p->graph->metrics, metric);
        else
            same &=
                count < p->events &&
                g_array_index(p->graph->metrics, tr_metric, count).full_name == metric.full_name;
    }
    if (p->events > 0)
        return (same && count == p->events) ||
               tr_fail(error, TR_ERROR_INPUT,
                       "this part counts other events than the first; give it a file of its own");
    if (count == 0 || count == TR_MAX_METRICS / 2)
        return tr_fail(error, TR_ERROR_INPUT, "expected from 1 to %d events",
                       TR_MAX_METRICS / 2 - 1);
    tr_metric calls = tr_metric_of_calls("calls");
    g_array_append_val(p->graph->metrics, calls);
    p->graph->last_counts_calls = true;
    p->events = count;
    p->costs = g_new(double, count);
    return true;
}

static bool read_header(parser *p, tr_str key, tr_str value, GError **error)
{
    tr_str rest = value;
    double number = 0;
    bool is_number = parse_count(tr_str_take_word(&rest), &number);
    if (tr_str_is(key, "events"))
        return read_events(p, value, error);
    if (tr_str_is(key, "version") && number >= 2)
        return tr_fail(error, TR_ERROR_INPUT,
                       "version %.0f of the format is newer than this treering reads", number);
    if (tr_str_is(key, "positions")) {
        for (p->positions = 0; tr_str_take_word(&value).size > 0;)
            p->positions++;
    } else if (tr_str_is(key, "totals") || tr_str_is(key, "summary")) {
        double *sum = tr_str_is(key, "totals") ? &p->stated_sum : &p->summary;
        *sum = tr_add_present(*sum, is_number ? number : NAN);
    } else if (!tr_str_is(key, "desc") && !tr_str_is(key, "event") &&
               !(p->has_file_per_thread && tr_str_is(key, "thread"))) {
        g_autofree char *name = tr_str_dup(key), *text = tr_str_dup(tr_str_trim(value));
        tr_metadata_add(&p->run->metadata, name, text, false);
        p->promises_sum |= tr_str_is(key, "creator") && g_str_has_prefix(text, "callgrind-");
        p->is_yappi |= tr_str_is(key, "creator") && strcmp(text, "yappi") == 0;
    }
    return true;
}

/* A command with a line end in an argument goes on below its 'cmd:', so a header may hold anything.
 * Xdebug parts the runs that it appends by a line of equals signs. */
static bool read_line(parser *p, tr_str line, GError **error)
{
    line = tr_str_trim(line);
    if (line.size == 0 || *line.at == '#' || tr_str_skip(&line, "===="))
        return true;
    if (g_ascii_isdigit(*line.at) || strchr("+-*", *line.at))
        return (p->events == 0 && !*p->name) || read_costs(p, line, error);
    tr_str key = {line.at, 0};
    while (key.size < line.size && g_ascii_isalpha(line.at[key.size]))
        key.size++;
    tr_str value = tr_str_between(key.at + key.size, line.at + line.size);
    if (!isnan(p->calls))
        return tr_fail(error, TR_ERROR_INPUT, "expected the cost of a call, found '%.*s'",
                       TR_STR_ARG(line));
    if (tr_str_skip(&value, "="))
        return read_setting(p, key, value, error);
    if (tr_str_skip(&value, ":"))
        return read_header(p, key, value, error);
    return p->events == 0 ||
           tr_fail(error, TR_ERROR_INPUT, "expected a cost, 'key=' or 'key:', found '%.*s'",
                   TR_STR_ARG(line));
}

static void note_doubtful_totals(const parser *p)
{
    for (tr_function f = 0; f < p->graph->functions->count; f++)
        if (tr_graph_costs(p->graph, f)->inclusive > 1.01 * (p->earlier_sum + p->sum))
            tr_note(p->run->notes,
                    "some inclusive costs exceed the whole run, as those of a recursion do%s",
                    p->promises_sum ? "; give callgrind --separate-recs=2" : "");
    if (p->graph->calls->len == 0)
        tr_note(p->run->notes, "the file records no calls, so inclusive costs are exclusive ones");
}

/* Not every writer ends with 'totals:', and yappi does not even end its last line. */
static bool is_cut_off(const parser *p, const tr_stream *in)
{
    if (!isnan(p->calls) || !isnan(p->stated_sum))
        return !isnan(p->calls);
    return p->promises_sum || (tr_stream_line_is_open(in) && !p->is_yappi && p->summary != p->sum);
}

static bool read_lines(parser *p, const tr_source *source, GError **error)
{
    tr_stream *in = source->in;
    bool partial = source->opts->partial_traces;
    for (tr_str line; tr_stream_line(in, &line);) {
        bool is_open = tr_stream_line_is_open(in);
        if (!(is_open && partial && p->promises_sum && *line.at != 't') &&
            !read_line(p, line, error))
            return tr_stream_blame(in, error);
    }
    if (!tr_stream_ok(in, error))
        return false;
    if (p->events == 0)
        return tr_fail_at(error, in, "the file is cut off before its 'events:' line");
    if (is_cut_off(p, in) && !partial)
        return tr_fail_at(
            error, in,
            "the file is cut off before its 'totals:' line; --partial reads what it has");
    if (is_cut_off(p, in))
        tr_note(p->run->notes, "this is a part of the run: the file is cut off");
    if (fabs(p->sum - p->stated_sum) > 1e-9 * p->stated_sum)
        tr_note(p->run->notes, "the costs add up to %.0f, but the 'totals:' line says %.0f", p->sum,
                p->stated_sum);
    return true;
}

/* The empty file that lies beside those of a process's threads. */
static bool is_placeholder(const char *path)
{
    GStatBuf status;
    if (!strstr(path, "callgrind.out.") || g_stat(path, &status) != 0 || status.st_size > 0)
        return false;
    g_autofree char *first_thread = g_strconcat(path, "-01", NULL);
    return g_file_test(first_thread, G_FILE_TEST_EXISTS);
}

static bool read_files(parser *p, tr_source *source, GError **error)
{
    p->has_file_per_thread = source->files->len > 1;
    for (size_t i = 0; i < source->files->len; i++) {
        if (is_placeholder(source->files->pdata[i]))
            continue;
        p->earlier_sum += p->sum;
        p->sum = 0;
        p->stated_sum = p->summary = p->calls = NAN;
        if (!tr_source_open(source, source->files->pdata[i], error) ||
            !read_lines(p, source, error))
            return false;
    }
    if (p->graph->functions->count == 0) /* as the last dump of a run may be */
        return tr_fail(
            error, TR_ERROR_FOREIGN,
            "%s: this dump of callgrind holds no costs; they are in the run's other files, "
            "or nothing was collected",
            source->path);
    note_doubtful_totals(p);
    return true;
}

static bool fill_run(const parser *p, const tr_source *source, GError **error)
{
    g_autoptr(tr_graph) graph = tr_callgrind_resolve(p->graph, p->has_costs, error);
    return graph ? tr_graph_fill_run(graph, p->run, source->opts, error)
                 : tr_stream_blame(source->in, error);
}

static bool read_callgrind(tr_source *source, GError **error)
{
    g_autoptr(tr_graph) graph = tr_graph_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GHashTable) has_costs = g_hash_table_new(NULL, NULL);
    parser p = {.run = tr_source_add_run(source, NULL),
                .graph = graph,
                .strings = strings,
                .has_costs = has_costs,
                .positions = 1,
                .object = "",
                .file = "",
                .inner_file = "",
                .name = "",
                .function = TR_NO_FUNCTION};
    p.run->sums_threads = true;
    for (int table = 0; table < TABLES; table++)
        p.names[table] = g_hash_table_new(NULL, NULL);
    bool ok = read_files(&p, source, error) && fill_run(&p, source, error);
    for (int table = 0; table < TABLES; table++)
        g_hash_table_unref(p.names[table]);
    g_free(p.costs);
    return ok;
}

static bool has_line(tr_str head, const char *start)
{
    g_autofree char *later = g_strconcat("\n", start, NULL);
    return tr_str_holds(head, later) || tr_str_skip(&head, start);
}

/* The first line that names the format is optional; a header with 'events:' is not. */
static bool sniff_callgrind(const char *path G_GNUC_UNUSED, tr_str head)
{
    static const char *const STARTS[] = {
        "#",     "====",    "version:", "creator:",   "pid:", "cmd:",
        "part:", "thread:", "desc:",    "positions:", "event"};
    tr_str rest = head = tr_str_trim(head);
    if (tr_str_skip(&rest, "# callgrind format"))
        return true;
    bool has_header = false;
    for (size_t i = 0; i < G_N_ELEMENTS(STARTS) && !has_header; i++)
        has_header = tr_str_skip(&rest, STARTS[i]);
    return has_header && has_line(head, "events:") &&
           (has_line(head, "fn=") || has_line(head, "fl=") || has_line(head, "totals: 0") ||
            has_line(head, "summary: 0"));
}

/* With --separate-threads=yes, a dump is in "callgrind.out.PID-01", "callgrind.out.PID-02"...
 * "callgrind.out.PID" itself stays empty. */
static char *dump_of(const char *path)
{
    static GRegex *of_thread;
    if (is_placeholder(path))
        return g_strdup(path);
    if (!tr_text_matches(&of_thread,
                         "(^|/)callgrind\\.out\\.\\d+(\\.\\d+)?-\\d\\d+(\\.(gz|xz|zst|bz2))?$",
                         path))
        return NULL;
    return g_strndup(path, (size_t)(strrchr(path, '-') - path));
}

const tr_reader tr_reader_callgrind = {
    .name = "callgrind", .sniff = sniff_callgrind, .whole = dump_of, .read = read_callgrind};
