/* Kokkos Tools' space-time-stack: a tree of inclusive times, averaged over the ranks, as JSON or as
 * a report in the middle of a job's output. */
#include "base/bounds.h"
#include "base/number.h"
#include "formats/headings.h"
#include "formats/json_profile.h"
#include "formats/log/log.h"
#include "formats/profile/kokkos/repair.h"
#include "formats/reader.h"

static const char BEGIN[] = "BEGIN KOKKOS PROFILING REPORT", BRANCH[] = "|-> ";

typedef struct {
    tr_run *run;
    tr_column *average, *maximum, *calls;
} report;

typedef struct {
    double seconds, imbalance_percent, calls;
} figures;

static report new_report(tr_run *run, const char *average, const char *maximum, const char *calls)
{
    tr_metric mean = tr_metric_named(average, NULL, "s"),
              most = tr_metric_named(maximum, NULL, "s");
    tr_metric count = tr_metric_of_calls(calls);
    mean.kind = most.kind = TR_KIND_INCLUSIVE;
    mean.over_ranks = most.over_ranks = run->reduced = true;
    mean.combine = TR_COMBINE_MEAN;
    most.combine = TR_COMBINE_MAX;
    mean.priority = 20;
    report r = {.run = run, .average = tr_run_add_column(run, &mean)};
    r.maximum = tr_run_add_column(run, &most);
    r.calls = tr_run_add_column(run, &count);
    return r;
}

static void add_figures(const report *r, tr_node row, figures f)
{
    tr_column_add_mean(r->average, row, TR_WHOLE_RUN, f.seconds, NAN, NAN);
    tr_column_add(r->maximum, row, TR_WHOLE_RUN, f.seconds * (1 + f.imbalance_percent / 100));
    tr_column_add(r->calls, row, TR_WHOLE_RUN, f.calls);
}

static bool read_json(tr_source *source, GError **error)
{
    g_autoptr(tr_kokkos_json) json = tr_kokkos_json_read(source->in, error);
    if (!json)
        return false;
    const tr_json *entries =
        tr_json_get(tr_json_root(json->doc), "space-time-stack-data", TR_JSON_ARRAY);
    if (!entries)
        return tr_fail_other_json(error, source, "space-time-stack-data");
    report r = new_report(tr_source_add_run(source, NULL), "average-time", "maximum-time",
                          "number-of-calls");
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal); /* by id, plus one */
    TR_JSON_EACH (entry, entries) {
        const char *name = tr_json_string_in(entry, "name"), *id = tr_json_string_in(entry, "id");
        const char *parent_id = tr_json_string_in(entry, "parent-id");
        if (!name || !id || !parent_id || !tr_json_get(entry, "average-time", TR_JSON_NUMBER))
            return tr_json_fail(error, json->doc, entry,
                                "expected 'name', 'id', 'parent-id' and 'average-time'");
        tr_node parent = GPOINTER_TO_UINT(g_hash_table_lookup(rows, parent_id)) - 1;
        tr_node row = tr_tree_child(r.run->tree, parent, tr_str_of(name), error);
        if (row == TR_NO_NODE)
            return tr_json_blame(json->doc, entry, error);
        g_hash_table_insert(rows, (char *)id, GUINT_TO_POINTER(row + 1));
        add_figures(&r, row,
                    (figures){tr_json_number_in(entry, "average-time"),
                              tr_json_number_in(entry, "imbalance"),
                              tr_json_number_in(entry, "number-of-calls")});
    }
    return true;
}

static bool sniff_json(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "space-time-stack-data");
}

const tr_reader tr_reader_kokkos_stack_json = {
    .name = "kokkos", .sniff = sniff_json, .read = read_json};

typedef struct {
    report report;
    double total_seconds;
    char *legend;  /* "<average time> <percent of total time> ...", which varies by version */
    size_t margin; /* of a root's branch; a launcher may put the rank before every line */
    GArray *stack; /* the row at each depth */
} parser;

/* What follows `marker` in the line, or nothing. */
static tr_str after(tr_str line, const char *marker)
{
    const char *found = memmem(line.at, line.size, marker, strlen(marker));
    return found ? tr_str_between(found + strlen(marker), line.at + line.size) : (tr_str){0};
}

/* Leaves "name [type]" in `rest`. */
static bool take_figures(const parser *p, tr_str *rest, figures *f)
{
    *f = (figures){NAN, NAN, NAN};
    bool is_kernel = false; /* which has dashes in place of two fields */
    for (tr_str legend = tr_str_of(p->legend); legend.size > 0;) {
        tr_str_take_until(&legend, '<');
        tr_str field = tr_str_take_until(&legend, '>');
        if (tr_str_is(field, "name"))
            return isfinite(f->seconds);
        if (is_kernel && tr_str_is(field, "kernels per second"))
            continue;
        tr_str word = tr_str_take_word(rest);
        double value = NAN;
        is_kernel = tr_str_holds(word, "---");
        if (!tr_parse_number(tr_str_take_until(&word, '%'), &value))
            value = NAN;
        if (tr_str_is(field, "average time") && tr_str_is(tr_str_take_word(rest), "sec"))
            f->seconds = value;
        else if (tr_str_is(field, "percent of total time") && !strstr(p->legend, "<average time>"))
            f->seconds = p->total_seconds * value / 100;
        else if (tr_str_is(field, "percent MPI imbalance"))
            f->imbalance_percent = value;
        else if (tr_str_is(field, "number of calls") && isnan(f->calls = value))
            return false;
    }
    return false;
}

static bool read_row(parser *p, tr_str line, GError **error)
{
    tr_str rest = after(line, BRANCH);
    size_t column = (size_t)(rest.at - line.at);
    p->margin = p->stack->len == 0 ? column : p->margin;
    size_t depth = (column - p->margin) / strlen(BRANCH);
    figures f;
    bool fits =
        p->legend && take_figures(p, &rest, &f) && column >= p->margin && depth <= p->stack->len;
    rest = tr_str_trim(rest);
    const char *type = fits ? memrchr(rest.at, '[', rest.size) : NULL;
    if (!type || rest.at[rest.size - 1] != ']')
        return tr_fail(error, TR_ERROR_INPUT,
                       "this row does not fit the report's legend or the rows above it: '%.*s'",
                       TR_STR_ARG(line));
    tr_node parent = depth > 0 ? g_array_index(p->stack, tr_node, depth - 1) : TR_NO_NODE;
    tr_node row = tr_tree_child(p->report.run->tree, parent,
                                tr_str_trim(tr_str_between(rest.at, type)), error);
    if (row == TR_NO_NODE)
        return false;
    g_array_append_val(g_array_set_size(p->stack, (guint)depth), row);
    add_figures(&p->report, row, f);
    return true;
}

/* Lines that are not the report's may lie between its own: other ranks still print. */
static bool read_report(parser *p, tr_stream *in, GError **error)
{
    tr_run *run = p->report.run;
    bool in_tree = false;
    for (tr_str line; tr_stream_line(in, &line) && !tr_str_holds(line, BEGIN);) {
        tr_str total = after(line, "TOTAL TIME:");
        if (in_tree && tr_str_holds(line, BRANCH)) {
            if (!read_row(p, line, error))
                return tr_stream_blame(in, error);
        } else if (total.at &&
                   tr_parse_number(total = tr_str_take_word(&total), &p->total_seconds)) {
            g_autofree char *text = tr_str_dup(total);
            tr_metadata_add(&run->metadata, "TOTAL TIME", text, false);
        } else if (tr_str_holds(line, " TIME TREE:")) {
            in_tree = tr_str_holds(line, "TOP-DOWN");
        } else if (in_tree && !p->legend && tr_str_holds(line, "<name>")) {
            p->legend = tr_str_dup(line);
        } else if (tr_str_holds(line, "MAX MEMORY ALLOCATED:")) {
            tr_note(run->notes, "the report's memory figures are not read");
        } else if (tr_str_holds(line, "END KOKKOS PROFILING REPORT")) {
            return true;
        }
    }
    return tr_stream_ok(in, error) &&
           tr_fail_at(error, in, "the Kokkos report is cut off before its END line");
}

static bool read_text(tr_source *source, GError **error)
{
    for (tr_str line; tr_stream_line(source->in, &line);) {
        if (!tr_str_holds(line, BEGIN))
            continue;
        if (source->runs->len == TR_MAX_RUNS_IN_FILE)
            return tr_fail_at(error, source->in, "more reports than the limit of %d",
                              TR_MAX_RUNS_IN_FILE);
        g_autoptr(GArray) stack = g_array_new(false, false, sizeof(tr_node));
        parser p = {.total_seconds = NAN, .stack = stack};
        p.report = new_report(tr_source_add_run(source, NULL), "average time", "maximum time",
                              "number of calls");
        bool ok = read_report(&p, source->in, error);
        g_free(p.legend);
        if (!ok)
            return false;
    }
    tr_source_number_runs(source);
    return tr_stream_ok(source->in, error);
}

/* The report comes last, so a long output is searched to its end. */
static bool sniff_text(const char *path, tr_str head)
{
    if (tr_str_holds(head, BEGIN))
        return true;
    g_autoptr(GString) tail = g_string_new(NULL);
    g_autoptr(tr_stream) in = tr_open_for_search(path, head, tail);
    for (tr_str line; in && tr_stream_line(in, &line);)
        if (tr_str_holds(line, BEGIN))
            return true;
    return tr_str_holds((tr_str){tail->str, tail->len}, " KOKKOS PROFILING REPORT");
}

const tr_reader tr_reader_kokkos_stack_text = {
    .name = "kokkos", .only_if_named = true, .sniff = sniff_text, .read = read_text};
