/* TAU's profile.NODE.CONTEXT.THREAD files, directly in a folder or in one MULTI__ folder a metric.
 *
 * With call paths, a file lists each timer by path and again as a total under its bare name. What
 * remains of a total after the paths that end in it belongs to a root; in a flat profile, all. */
#include "base/bounds.h"
#include "base/number.h"
#include "base/text.h"
#include "base/unpack.h"
#include "base/xml.h"
#include "formats/headings.h"
#include "formats/profile/tau/paths.h"
#include "formats/reader.h"

typedef struct {
    double calls, exclusive, inclusive;
} amounts;

typedef struct {
    tr_node path;
    uint32_t location;
    uint32_t metric; /* its place in `metrics` */
    amounts measured;
} record;

/* What a line's name stands for; each is worked out once. */
typedef struct {
    tr_node path; /* TR_NO_NODE for a line that repeats the time of others */
    tr_node bare; /* the entry for its last part alone */
    amounts rest; /* for a bare entry: its total in this file, less the paths that end in it */
    bool listed;  /* by its bare name, in this file */
} entry;

typedef struct {
    tr_run *run;
    tr_tree *names, *paths; /* `names` has only roots, one for each entry */
    GArray *entries, *listed, *records;
    GArray *metrics; /* of tr_views */
    GArray *files;   /* how many each metric has */
    char *key;       /* of the attribute that is being read */
} parser;

static entry *entry_at(const parser *p, tr_node index)
{
    return &g_array_index(p->entries, entry, index);
}

static tr_str clean(const parser *p, tr_str part)
{
    static const char THROTTLED[] = "[THROTTLED]";
    part = tr_str_trim(part);
    size_t kept = part.size - MIN(part.size, strlen(THROTTLED));
    if (!tr_str_is((tr_str){part.at + kept, part.size - kept}, THROTTLED))
        return part;
    tr_note(p->run->notes,
            "some timers were throttled, so their later calls count for their callers");
    return tr_str_trim((tr_str){part.at, kept});
}

static tr_node find_entry(parser *p, tr_str name, bool *is_new, GError **error)
{
    tr_node index = tr_tree_child(p->names, TR_NO_NODE, name, error);
    *is_new = index == p->entries->len;
    if (*is_new)
        g_array_append_vals(p->entries, &(entry){.path = TR_NO_NODE, .bare = TR_NO_NODE}, 1);
    return index;
}

static bool describe_entry(parser *p, tr_node index, tr_str name, tr_str groups, GError **error)
{
    if (tr_str_holds(groups, "TAU_SAMPLE") || tr_str_holds(groups, "TAU_UNWIND") ||
        tr_str_holds(groups, "TAU_PARAM") || tr_str_holds(name, "[CONTEXT]") ||
        tr_str_holds(name, "[SAMPLE]") || tr_str_holds(name, "[UNWIND]") ||
        tr_str_holds(name, "[SUMMARY]") || tr_str_holds(name, "[CALLSITE]")) {
        tr_note(p->run->notes, "left out the rows of samples, call sites and parameters, which "
                               "repeat the timers' time");
        return true;
    }
    tr_node path = TR_NO_NODE;
    tr_str part = name;
    for (const char *at = name.at, *end = at + name.size, *arrow = at; arrow;
         at = arrow ? arrow + 4 : end) {
        arrow = memmem(at, (size_t)(end - at), " => ", 4);
        part = clean(p, tr_str_between(at, arrow ? arrow : end));
        if ((path = tr_tree_child(p->paths, path, part, error)) == TR_NO_NODE)
            return false;
    }
    bool is_new = false;
    tr_node bare = find_entry(p, part, &is_new, error);
    tr_node root = bare == TR_NO_NODE ? bare : tr_tree_child(p->paths, TR_NO_NODE, part, error);
    if (root == TR_NO_NODE)
        return false;
    entry_at(p, bare)->path = root;
    entry_at(p, index)->path = path;
    entry_at(p, bare)->bare = entry_at(p, index)->bare = bare;
    return true;
}

/* "name" calls subcalls exclusive inclusive profilecalls GROUP="...", where names may hold quotes.
 */
static bool split_line(tr_str line, tr_str *name, amounts *measured, tr_str *groups)
{
    line = tr_str_trim(line);
    const char *end = line.at + line.size;
    const char *group = g_strrstr_len(line.at, (gssize)line.size, " GROUP=\"");
    *groups = tr_str_between(group ? group : end, end);
    const char *quote = memrchr(line.at, '"', (size_t)(groups->at - line.at));
    if (!quote || quote == line.at || *line.at != '"')
        return false;
    *name = tr_str_between(line.at + 1, quote);
    tr_str rest = tr_str_between(quote + 1, groups->at);
    double subcalls = 0,
           *fields[] = {&measured->calls, &subcalls, &measured->exclusive, &measured->inclusive};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (!tr_parse_number(tr_str_take_word(&rest), fields[i]))
            return false;
    return true;
}

static bool read_timer(parser *p, tr_str line, record r, GError **error)
{
    tr_str name, groups;
    bool is_new = false;
    if (!split_line(line, &name, &r.measured, &groups))
        return tr_fail(error, TR_ERROR_INPUT,
                       "expected a timer's name and five numbers, found '%.*s'", TR_STR_ARG(line));
    tr_node index = find_entry(p, name, &is_new, error);
    if (index == TR_NO_NODE || (is_new && !describe_entry(p, index, name, groups, error)))
        return false;
    r.path = entry_at(p, index)->path;
    if (r.path == TR_NO_NODE)
        return true;
    tr_node bare = entry_at(p, index)->bare;
    entry *total = entry_at(p, bare);
    double sign = r.path == total->path ? 1 : -1;
    if (sign < 0)
        g_array_append_val(p->records, r);
    if (!total->listed)
        g_array_append_val(p->listed, bare);
    total->listed = true;
    total->rest.calls += sign * r.measured.calls;
    total->rest.exclusive += sign * r.measured.exclusive;
    total->rest.inclusive += sign * r.measured.inclusive;
    return true;
}

static void add_roots(parser *p, record r)
{
    for (size_t i = 0; i < p->listed->len; i++) {
        entry *total = entry_at(p, g_array_index(p->listed, tr_node, i));
        r.path = total->path;
        r.measured = total->rest;
        r.measured.inclusive = MAX(r.measured.inclusive, r.measured.exclusive);
        if (r.measured.calls >= 0.5)
            g_array_append_val(p->records, r);
        total->rest = (amounts){0};
        total->listed = false;
    }
    g_array_set_size(p->listed, 0);
}

static bool add_attribute(void *data, const char *name, const char *text,
                          GError **error G_GNUC_UNUSED)
{
    parser *p = data;
    g_autofree char *key = g_steal_pointer(&p->key);
    if (strcmp(name, "name") == 0)
        p->key = g_strdup(text);
    else if (strcmp(name, "value") == 0 && key)
        tr_metadata_add(&p->run->metadata, key, text, false);
    return true;
}

static void read_metadata(parser *p, tr_str legend)
{
    const char *xml = memchr(legend.at, '<', legend.size);
    if (xml && !tr_xml_parse(tr_str_between(xml, legend.at + legend.size), "",
                             (tr_xml_handler){.close = add_attribute, .data = p}, NULL))
        tr_note(p->run->notes, "the metadata is not valid XML, so only its start was read");
    g_clear_pointer(&p->key, g_free);
}

/* "23 templated_functions_MULTI_TIME"; `*rest` becomes what follows the word. */
static bool split_header(tr_str *rest, double *count)
{
    bool counted = tr_parse_number(tr_str_take_word(rest), count) && *count >= 0;
    *rest = tr_str_trim(*rest);
    return counted && tr_str_skip(rest, "templated_functions");
}

static bool find_metric(parser *p, tr_str suffix, uint32_t *index, GError **error)
{
    static GRegex *clock;
    g_autofree char *name = tr_str_skip(&suffix, "_MULTI_")
                                ? tr_str_dup(suffix)
                                : g_strdup(suffix.size > 0 ? "COUNTER" : "TIME");
    tr_metric metric = tr_metric_named(
        name, NULL,
        tr_text_matches(&clock, "(^|_)TIME(RS|_OF_DAY)?$|^CLOCK_GET", name) ? "us" : NULL);
    metric.priority = strcmp(name, "TIME") == 0 ? 11 : metric.is_time ? 10 : 2;
    tr_views views;
    if (!tr_run_views(p->run, &metric, &views, error))
        return false;
    for (*index = 0; *index < p->metrics->len; ++*index)
        if (g_array_index(p->metrics, tr_views, *index).exclusive == views.exclusive)
            return true;
    g_array_append_val(p->metrics, views);
    g_array_set_size(p->files, p->metrics->len);
    return true;
}

static bool is_thread_file(const char *path, tr_location *where)
{
    const char *slash = strrchr(path, '/');
    tr_str rest = tr_str_between(slash ? slash + 1 : path, path + tr_path_size_unpacked(path));
    double numbers[3];
    bool fits = tr_str_skip(&rest, "profile.");
    for (size_t i = 0; fits && i < G_N_ELEMENTS(numbers); i++)
        fits = tr_parse_number(tr_str_take_until(&rest, '.'), &numbers[i]) && numbers[i] >= 0 &&
               numbers[i] <= G_MAXINT32;
    if (fits)
        *where =
            (tr_location){(int64_t)numbers[0], (int64_t)numbers[1] * 1000 + (int64_t)numbers[2]};
    return fits && rest.size == 0;
}

static bool next_line(tr_stream *in, tr_str *line, GError **error)
{
    return tr_stream_line(in, line) ||
           (tr_stream_ok(in, error) &&
            tr_fail_at(error, in, "the file is cut off before its 'aggregates' line"));
}

static bool read_thread(parser *p, tr_stream *in, GError **error)
{
    tr_location where = {0};
    is_thread_file(tr_stream_path(in), &where);
    record r = {.location = tr_run_location(p->run, where)};
    tr_str line;
    double count = 0;
    if (!next_line(in, &line, error))
        return false;
    if (!split_header(&line, &count))
        return tr_fail_at(error, in, "expected 'COUNT templated_functions'");
    if (!find_metric(p, line, &r.metric, error))
        return tr_stream_blame(in, error);
    if (!next_line(in, &line, error))
        return false;
    if (g_array_index(p->files, guint, r.metric)++ == 0 && r.metric == 0)
        read_metadata(p, line);
    for (size_t i = 0; (double)i < count; i++)
        if (!next_line(in, &line, error) ||
            (!read_timer(p, line, r, error) && !tr_stream_blame(in, error)))
            return false;
    add_roots(p, r);
    if (!next_line(in, &line, error))
        return false;
    if (!tr_str_holds(line, "aggregates"))
        return tr_fail_at(error, in, "expected 'aggregates' after %.0f timers, found '%.*s'", count,
                          TR_STR_ARG(line));
    if (tr_stream_line(in, &line) && tr_str_holds(line, "userevents") && *line.at != '0')
        tr_note(p->run->notes, "user events, such as message sizes, are not read");
    return tr_stream_ok(in, error);
}

static bool fill_run(const parser *p, GError **error)
{
    const record *records = (record *)(void *)p->records->data;
    g_autofree bool *measured = g_new0(bool, p->paths->count + 1);
    bool has_paths = false, fragments = false;
    for (size_t i = 0; i < p->records->len; i++) {
        measured[records[i].path] = true;
        has_paths |= p->paths->depth[records[i].path] > 0;
    }
    tr_metric counted = tr_metric_of_calls("Calls");
    tr_column *calls = tr_run_column(p->run, &counted, error);
    g_autofree tr_node *rows =
        calls && p->records->len > 0
            ? tr_tau_join_paths(p->run->tree, p->paths, measured, &fragments, error)
            : NULL;
    for (size_t i = 0; rows && i < p->records->len; i++) {
        const record *r = &records[i];
        tr_views views = g_array_index(p->metrics, tr_views, r->metric);
        tr_column_add(views.exclusive, rows[r->path], r->location, r->measured.exclusive);
        tr_column_add(views.inclusive, rows[r->path], r->location, r->measured.inclusive);
        if (r->metric == 0)
            tr_column_add(calls, rows[r->path], r->location, r->measured.calls);
    }
    p->run->overlaps = fragments || !has_paths;
    if (fragments)
        tr_note(p->run->notes, "call paths were shortened, so those with several callers stand as "
                               "roots; raise TAU_CALLPATH_DEPTH");
    return rows || (calls && p->records->len == 0);
}

static bool check_threads(const parser *p, GError **error)
{
    for (size_t m = 0; m < p->metrics->len; m++)
        if (g_array_index(p->files, guint, m) != p->run->locations->len)
            return tr_fail(error, TR_ERROR_INPUT, "%s has %u files for %u threads",
                           g_array_index(p->metrics, tr_views, m).exclusive->metric.name,
                           g_array_index(p->files, guint, m), p->run->locations->len);
    return true;
}

static bool read_tau(tr_source *source, GError **error)
{
    g_autoptr(tr_tree) names = tr_tree_new(), paths = tr_tree_new();
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(entry)),
                      listed = g_array_new(false, false, sizeof(tr_node)),
                      records = g_array_new(false, false, sizeof(record)),
                      metrics = g_array_new(false, false, sizeof(tr_views)),
                      files = g_array_new(false, true, sizeof(guint));
    parser p = {.run = tr_source_add_run(source, NULL),
                .names = names,
                .paths = paths,
                .entries = entries,
                .listed = listed,
                .records = records,
                .metrics = metrics,
                .files = files};
    for (size_t i = 0; i < source->files->len; i++)
        if (!tr_source_open(source, source->files->pdata[i], error) ||
            !read_thread(&p, source->in, error))
            return false;
    if (check_threads(&p, error) && fill_run(&p, error))
        return true;
    g_prefix_error(error, "%s: ", source->path);
    return false;
}

static bool sniff_tau(const char *path G_GNUC_UNUSED, tr_str head)
{
    double count = 0;
    return split_header(&head, &count);
}

static char *folder_of(const char *path)
{
    tr_location ignored;
    g_autofree char *folder = is_thread_file(path, &ignored) ? g_path_get_dirname(path) : NULL;
    g_autofree char *name = folder ? g_path_get_basename(folder) : NULL;
    return name && g_str_has_prefix(name, "MULTI__") ? g_path_get_dirname(folder)
                                                     : g_steal_pointer(&folder);
}

const tr_reader tr_reader_tau = {
    .name = "tau", .sniff = sniff_tau, .whole = folder_of, .read = read_tau};
