/* What `perf script` prints, and perf.data through that command. A sample is a line such as
 * "app 4711 [002] 12.5: 250000 cpu-clock:", followed by its frames from the leaf up; or, without
 * call stacks, by its one frame on the same line. */
#include "base/command.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/binary/names.h"
#include "formats/reader.h"

static const char SAMPLE[] = "^ *(\\S.*?) +-?\\d+(?:/-?\\d+)? +(?:\\[\\d+\\] +)?(?:\\d+\\.\\d+: +)?"
                             "(?:(\\d+) +)?([A-Za-z]\\S*):(?: +(.*))?$";
enum { PROCESS = 1, PERIOD, EVENT, REST };

typedef struct {
    char *function, *module;
} frame;

typedef struct {
    tr_run *run;
    GRegex *sample;
    GHashTable *frames; /* by the text of their symbol and module */
    GPtrArray *stack;   /* of the open sample, the leaf first */
    tr_column *samples, *event;
    char *process, *event_name;
    double period;
    bool is_first_event, has_sample;
} parser;

static void free_frame(void *data)
{
    g_free(((frame *)data)->function);
    g_free(((frame *)data)->module);
    g_free(data);
}

static void clear_parser(parser *p)
{
    g_regex_unref(p->sample);
    g_hash_table_unref(p->frames);
    g_ptr_array_unref(p->stack);
    g_free(p->process);
    g_free(p->event_name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear_parser)

static frame *new_frame(tr_str symbol, tr_str module)
{
    frame *f = g_new(frame, 1);
    g_autofree char *path = tr_str_dup(module), *name = tr_str_dup(symbol);
    bool has_module = *path && strcmp(path, "[unknown]") != 0 && strcmp(path, "inlined") != 0;
    f->module = has_module ? g_path_get_basename(path) : NULL;
    f->function = strcmp(name, "[unknown]") == 0 && has_module
                      ? g_strdup_printf(*f->module == '[' ? "%s" : "[%s]", f->module)
                      : tr_function_name(name);
    if (!*f->function) {
        g_free(f->function);
        f->function = g_steal_pointer(&name);
    }
    return f;
}

/* "4005d6 solve+0x16 (/bin/app)". False if the text is no frame. */
static bool push_frame(parser *p, tr_str text)
{
    tr_str address = tr_str_take_word(&text), module = tr_str_of("");
    for (size_t i = 0; i < address.size; i++)
        if (!g_ascii_isxdigit(address.at[i]))
            return false;
    text = tr_str_trim(text);
    if (text.size == 0)
        return false;
    const char *opening = g_strrstr_len(text.at, (gssize)text.size, " ("),
               *end = text.at + text.size;
    if (opening && end[-1] == ')') {
        const char *earlier = g_strrstr_len(text.at, opening - text.at, " (");
        opening =
            earlier && tr_str_is(tr_str_between(opening, end), " (deleted))") ? earlier : opening;
        module = tr_str_between(opening + 2, end - 1);
        text = tr_str_between(text.at, opening);
    }
    const char *offset = g_strrstr_len(text.at, (gssize)text.size, "+0x");
    text = offset ? tr_str_between(text.at, offset) : text;
    g_autofree char *key =
        g_strdup_printf("%.*s\n%.*s", (int)text.size, text.at, (int)module.size, module.at);
    frame *f = g_hash_table_lookup(p->frames, key);
    if (!f)
        g_hash_table_insert(p->frames, g_steal_pointer(&key), f = new_frame(text, module));
    g_ptr_array_add(p->stack, f);
    return true;
}

/* The period of a clock is in nanoseconds. `samples` counts those of the first event. */
static bool choose_event(parser *p, const char *name, GError **error)
{
    static GRegex *clocks;
    if (g_strcmp0(p->event_name, name) == 0)
        return true;
    bool is_clock = tr_text_matches(&clocks, "^(cpu|task)-clock\\b", name);
    tr_metric metric = tr_metric_named(name, is_clock ? "time" : NULL, is_clock ? "s" : NULL);
    metric.priority = is_clock ? 20 : 5;
    p->event = tr_run_column(p->run, &metric, error);
    p->is_first_event = p->event == p->run->columns->pdata[MIN(1, p->run->columns->len - 1)];
    g_free(p->event_name);
    p->event_name = g_strdup(name);
    return p->event;
}

static bool close_sample(parser *p, GError **error)
{
    if (!p->has_sample)
        return true;
    tr_node row = tr_tree_child(p->run->tree, TR_NO_NODE, tr_str_of(p->process), error);
    for (guint i = p->stack->len; row != TR_NO_NODE && i-- > 0;) {
        const frame *f = p->stack->pdata[i];
        size_t known = p->run->tree->count;
        row = tr_tree_child(p->run->tree, row, tr_str_of(f->function), error);
        if (row == known && f->module)
            tr_tree_set_origin(p->run->tree, row, (tr_origin){.module = f->module});
    }
    if (row == TR_NO_NODE)
        return false;
    tr_column_add(p->samples, row, TR_WHOLE_RUN, p->is_first_event ? 1 : NAN);
    tr_column_add(p->event, row, TR_WHOLE_RUN, p->period / (p->event->metric.is_time ? 1e9 : 1));
    g_ptr_array_set_size(p->stack, 0);
    p->has_sample = false;
    return true;
}

static bool open_sample(parser *p, const GMatchInfo *match, GError **error)
{
    g_autofree char *period = g_match_info_fetch(match, PERIOD),
                    *event = g_match_info_fetch(match, EVENT),
                    *rest = g_match_info_fetch(match, REST);
    if (!close_sample(p, error) || !choose_event(p, event, error))
        return false;
    g_free(p->process);
    p->process = g_match_info_fetch(match, PROCESS);
    p->has_sample = true;
    if (!tr_parse_number(tr_str_of(period), &p->period))
        p->period = p->event->metric.is_time ? NAN : 1;
    if (rest && g_str_has_suffix(g_strchomp(rest), ")"))
        push_frame(p, tr_str_of(rest));
    return true;
}

static void take_header(tr_run *run, tr_str line)
{
    static const char *const KEYS[][2] = {
        {"# hostname :", "hostname"}, {"# cmdline :", "cmdline"}, {"# cpudesc :", "cpu"}};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        g_autofree char *text =
            tr_str_skip(&line, KEYS[i][0]) ? tr_str_dup(tr_str_trim(line)) : NULL;
        if (text)
            tr_metadata_add(&run->metadata, KEYS[i][1], text, false);
    }
}

static bool take_line(parser *p, tr_str line, GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (tr_str_trim(line).size == 0)
        return close_sample(p, error);
    if (*line.at == '#')
        take_header(p->run, line);
    else if (*line.at != '\t' && line.size < 1 << 16 &&
             g_regex_match_full(p->sample, line.at, (gssize)line.size, 0, 0, &match, NULL))
        return open_sample(p, match, error);
    else if (p->has_sample && g_ascii_isspace(*line.at))
        push_frame(p, line); /* or a line of source, which is passed over */
    return true;
}

static GRegex *new_sample_regex(void)
{
    return g_regex_new(SAMPLE, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static parser new_parser(tr_source *source)
{
    parser p = {tr_source_add_run(source, NULL), new_sample_regex(),
                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_frame),
                g_ptr_array_new()};
    tr_metric samples = tr_metric_named("samples", NULL, NULL);
    samples.priority = 1;
    p.samples = tr_run_add_column(p.run, &samples);
    p.run->sums_threads = true;
    return p;
}

static bool read_script(tr_source *source, GError **error)
{
    g_auto(parser) p = new_parser(source);
    for (tr_str line; tr_stream_line(source->in, &line);) {
        if (tr_stream_line_is_open(source->in) && line.size > 0 && line.at[line.size - 1] != ')')
            return tr_fail_at(error, source->in, "the file is cut off within a sample");
        if (!take_line(&p, line, error))
            return tr_stream_blame(source->in, error);
    }
    return tr_stream_ok(source->in, error) &&
           (close_sample(&p, error) || tr_stream_blame(source->in, error));
}

static bool read_data(tr_source *source, GError **error)
{
    const char *argv[] = {"perf", "script", "--header", "-i", source->path, NULL};
    g_autoptr(GBytes) printed = tr_call((tr_command){argv}, error);
    if (!printed) {
        g_prefix_error(error, "%s: this file is read through `perf script`: ", source->path);
        return false;
    }
    g_auto(parser) p = new_parser(source);
    tr_str rest = {0};
    rest.at = g_bytes_get_data(printed, &rest.size);
    while (rest.size > 0)
        if (!take_line(&p, tr_str_take_until(&rest, '\n'), error))
            return tr_stream_blame(source->in, error);
    return close_sample(&p, error) || tr_stream_blame(source->in, error);
}

/* The first line that is no comment is a sample, with a frame on it or below it, or
 * else with a time and a period. */
static bool sniff_script(const char *path G_GNUC_UNUSED, tr_str head)
{
    static GRegex *frames;
    tr_str line = {head.at, 0};
    while (head.size > 0 && (line.size == 0 || *line.at == '#'))
        line = tr_str_take_until(&head, '\n');
    if (line.size > 4096 || !tr_str_holds(line, ":"))
        return false;
    tr_str next = tr_str_take_until(&head, '\n');
    g_autofree char *both = g_utf8_make_valid(line.at, MIN(next.at + next.size - line.at, 8192));
    if (!tr_text_matches(&frames,
                         ":\\s+[0-9a-f]+ \\S.* \\(.*\\)|\\n\\t *[0-9a-f]+ \\S"
                         "| \\d+\\.\\d{6,}: +\\d+ +\\S+: *\\r?\\n",
                         both))
        return false;
    g_autoptr(GRegex) sample = new_sample_regex();
    line = tr_str_trim(line);
    return g_regex_match_full(sample, line.at, (gssize)line.size, 0, 0, NULL, NULL);
}

static bool sniff_data(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_skip(&head, "PERFILE2");
}

const tr_reader tr_reader_perf_script = {
    .name = "perf", .has_raw_names = true, .sniff = sniff_script, .read = read_script};
const tr_reader tr_reader_perf_data = {
    .name = "perf", .has_raw_names = true, .sniff = sniff_data, .read = read_data};
