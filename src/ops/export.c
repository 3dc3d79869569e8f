

#include "analysis/runs/groups.h"
#include "analysis/trace/views.h"
#include "formats/profile/saved/saved.h"
#include "ops/core/overwrite.h"
#include "ops/inputs/study.h"
#include "ops/inputs/trace.h"

#include "render/export.h"
#include "render/trace/chrome.h"

enum { BY_EXTENSION, FOLDED, DOT, HATCHET, CHROME, STUDY };

typedef struct {
    int format;
    tr_excerpt_options excerpt;
} options;

typedef struct {
    /* A call tree. */
    const tr_tree *tree;
    GArray *columns; /* of tr_export_column */
    /* Or a trace, whose events are read as they are written. */
    tr_trace_input trace;
    const GArray *arrows;
    /* Or all runs, as they are. */
    const tr_study *study;
} result;

static const tr_option own_options[] = {
    {"format", "folded|dot|hatchet|chrome|study",
     "folded stacks, Graphviz, Hatchet's JSON, a trace's events, or all runs in a file that "
     "treering reads back (default: by the extension)",
     'f', TR_OWN(format), .first = FOLDED},
    TR_OUTPUT_OPTION(
        "write to FILE: .folded, .dot or .gv, .json (chrome for a trace, else hatchet)"),
    TR_QUIET_OPTION,
    {0},
};

static bool settle_format(const tr_request *r, options *o, GError **error)
{
    if (o->format != BY_EXTENSION)
        return true;
    g_autofree char *path = g_ascii_strdown(r->output.path ? r->output.path : "", -1);
    if (g_str_has_suffix(path, ".folded"))
        o->format = FOLDED;
    else if (g_str_has_suffix(path, ".dot") || g_str_has_suffix(path, ".gv"))
        o->format = DOT;
    else if (g_str_has_suffix(path, ".json"))
        o->format = tr_are_traces(r, r->inputs) ? CHROME : HATCHET;
    else
        return tr_fail(error, TR_ERROR_USAGE,
                       "choose --format folded, dot, hatchet, chrome or study");
    return true;
}

/* Without --inclusive or --exclusive, every metric that has both views gets both. */
static void add_other_views(GArray *measures, const tr_study *study)
{
    for (size_t m = 0, given = measures->len; m < given; m++) {
        tr_measure other = g_array_index(measures, tr_measure, m);
        other.view =
            tr_measure_kind(&other) == TR_KIND_INCLUSIVE ? TR_VIEW_EXCLUSIVE : TR_VIEW_INCLUSIVE;
        if (tr_measure_check(&other, study, NULL))
            tr_add_measure(measures, &other, study);
    }
}

static void clear_column(void *column)
{
    g_free(((tr_export_column *)column)->values);
}

static bool open_events(tr_request *r, tr_analysis *a, GError **error)
{
    enum { MAX_FLOWS = 1000 * 1000 };
    const options *o = r->options;
    result *made = a->result;
    if (tr_changes_regions(r))
        return tr_fail(error, TR_ERROR_USAGE,
                       "events are chosen with --from, --to and --ranks, and not by their regions");
    if (!tr_open_trace(a, &o->excerpt, r->inputs, TR_NEEDS_EVENTS_LATER, &made->trace, error))
        return false;
    bool is_sample = false;
    made->arrows = tr_keep(a, tr_trace_arrows(&made->trace.excerpt, MAX_FLOWS, &is_sample, error),
                           g_array_unref);
    if (is_sample)
        tr_note(r->notes, "there are more than %d messages, so the flows are a sample of them",
                MAX_FLOWS);
    return made->arrows;
}

static GArray *list_columns(const tr_study *study, const GArray *measures)
{
    GArray *columns = g_array_new(false, false, sizeof(tr_export_column));
    g_array_set_clear_func(columns, clear_column);
    for (size_t m = 0; m < measures->len; m++) {
        const tr_measure *measure = &g_array_index(measures, tr_measure, m);
        tr_export_column column = {.name = tr_measure_name(measure, study),
                                   .unit = measure->metric->unit,
                                   .inclusive = tr_measure_kind(measure) == TR_KIND_INCLUSIVE,
                                   .values = tr_mean_by_node(study, study->runs, measure)};
        g_array_append_val(columns, column);
    }
    return columns;
}

static bool load_tree(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    if (!tr_refuse_each_rank(r, error))
        return false;
    const tr_study *study = tr_keep(a, tr_load_averaged(r, error), tr_study_free);
    tr_view usual = o->format == HATCHET ? TR_VIEW_STORED : TR_VIEW_EXCLUSIVE;
    g_autoptr(GArray) measures =
        study ? tr_chosen_measures(r, study, o->format == HATCHET, usual, error) : NULL;
    if (!measures)
        return false;
    const tr_measure *first = &g_array_index(measures, tr_measure, 0);
    if (o->format == FOLDED && (measures->len > 1 || tr_measure_kind(first) != TR_KIND_EXCLUSIVE))
        return tr_fail(error, TR_ERROR_USAGE,
                       "folded stacks hold the exclusive values of one metric");
    if (o->format != FOLDED && !tr_names_view(r))
        add_other_views(measures, study);
    made->tree = study->tree;
    made->columns = tr_keep(a, list_columns(study, measures), g_array_unref);
    return true;
}

static bool load_study(tr_request *r, tr_analysis *a, GError **error)
{
    result *made = a->result;
    if (tr_first_given(r, tr_metric_section) && !tr_changes_regions(r))
        return tr_fail(error, TR_ERROR_USAGE,
                       "a study is saved with all its values, so --%s does not apply",
                       tr_first_given(r, tr_metric_section));
    r->study.keep_ranks = r->held->len == 0; /* a study in memory stays as it was read */
    if (tr_refuse_groups(r, error))
        made->study = tr_keep(a, tr_load_study(r, r->inputs, error), tr_study_free);
    return made->study;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    options *o = r->options;
    if (!settle_format(r, o, error))
        return false;
    if (o->format == CHROME)
        return open_events(r, a, error);
    if (tr_names_excerpt(r))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--from, --to, --ranks and --keep-clocks apply only to --format chrome");
    return o->format == STUDY ? load_study(r, a, error) : load_tree(r, a, error);
}

static bool write_result(const tr_analysis *a, tr_output *out, GError **error)
{
    const result *made = a->result;
    const options *o = a->request->options;
    int asked = out->options->format; /* by a program that renders the analysis */
    bool is_json = o->format == CHROME || o->format == HATCHET || o->format == STUDY;
    if (asked != TR_NOT_GIVEN && asked != TR_FORMAT_TEXT && !(asked == TR_FORMAT_JSON && is_json))
        return tr_fail(error, TR_ERROR_USAGE, "`export` gives no table");
    if (o->format == CHROME)
        return tr_export_chrome(out->sink, &made->trace.excerpt, made->arrows, error);
    if (o->format == STUDY)
        return tr_write_study(out->sink->text, made->study, error);
    const tr_export_column *columns = &g_array_index(made->columns, tr_export_column, 0);
    if (o->format == FOLDED)
        tr_export_folded(out->sink, made->tree, columns, out->notes);
    else if (o->format == DOT)
        tr_export_dot(out->sink, made->tree, columns, made->columns->len);
    else
        tr_export_hatchet(out->sink, made->tree, columns, made->columns->len);
    return true;
}

/* The events may be more than memory holds, so a file is filled as they come. */
static bool deliver(const tr_analysis *a, GError **error)
{
    const tr_request *r = a->request;
    g_auto(tr_output) out = tr_output_open(r);
    if (r->output.path)
        tr_sink_draft(out.sink, r->output.path);
    return write_result(a, &out, error) && tr_save(r, out.sink, r->output.path, error);
}

const tr_op tr_op_export = {
    .name = "export",
    .operands = "INPUT...",
    .summary =
        "Write a call tree as folded stacks, DOT or Hatchet's JSON, or a trace for Perfetto.",
    .examples = "  treering export run.cali -o run.folded\n"
                "  treering export run.cali --filter 'time (inc) > 1' --format dot | dot -Tpdf -o "
                "calls.pdf\n"
                "  treering export traces.otf2 --from 2 --to 3 -o perfetto.json\n",
    .sections = {{"Output", own_options},
                 {"Values", tr_metric_section},
                 TR_INPUT_SECTIONS,
                 {"Events of a trace", tr_excerpt_section, offsetof(options, excerpt)}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
    .deliver = deliver,
};
