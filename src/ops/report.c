#include "ops/report.h"

#include "base/text.h"
#include "formats/reader.h"
#include "ops/core/page.h"
#include "ops/history/verdicts.h"
#include "ops/inputs/evidence.h"
#include "report/assessment.h"
#include "report/study/study.h"
#include "report/trace/trace.h"

typedef tr_report_options options;

static const tr_option file_options[] = {
    TR_OUTPUT_OPTION("write the page to FILE (default: report.html)"),
    {0},
};

const tr_option tr_page_section[] = {
    {"title", "TEXT", "the page's title", TR_OWN(title)},
    {"metric", "NAME", "put only this metric on the page; repeatable, the main one first", 'm',
     TR_STUDY(metrics)},
    {"predict", "P=64,N=100", "forecast at this point; repeatable", TR_OWN(predict)},
    TR_QUIET_OPTION,
    {0},
};

/* Returns a new array of the inputs that are no evidence. */
static GPtrArray *add_assessment(const tr_request *r, tr_page *page, const GPtrArray *inputs,
                                 GError **error)
{
    g_autoptr(tr_evidence) evidence = tr_evidence_new();
    GPtrArray *rest = tr_read_evidence_among(r, evidence, inputs, error);
    g_autoptr(tr_assessment) assessment =
        rest && rest->len < inputs->len ? tr_assess(evidence) : NULL;
    if (assessment)
        tr_report_assessment(page, assessment);
    return rest;
}

static void append_option(GString *line, const tr_option *option, const char *value)
{
    g_autofree char *word = value ? tr_text_shell_word(value) : NULL;
    g_string_append_printf(line, " --%s%s%s", option->name, word ? " " : "", word ? word : "");
}

/* The options with numbers change only how the work is done. */
static void append_if_given(GString *line, const tr_request *r, const tr_option *option)
{
    const void *target = tr_option_target(r, option);
    if (!tr_option_is_given(r, option))
        return;
    if (option->kind == TR_OPTION_FLAG) {
        append_option(line, option, NULL);
    } else if (option->kind == TR_OPTION_TEXT) {
        append_option(line, option, *(const char *const *)target);
    } else if (option->kind == TR_OPTION_LIST) {
        const GPtrArray *values = *(GPtrArray *const *)target;
        for (size_t i = 0; i < values->len; i++)
            append_option(line, option, values->pdata[i]);
    } else if (tr_option_is_choice(option)) {
        g_auto(GStrv) choices = g_strsplit(option->value, "|", -1);
        append_option(line, option, choices[*(const int *)target - option->first]);
    }
}

/* The inputs and options, for the commands that the page suggests. They are not the words as they
 * were typed, on whose order the page must not depend. */
static char *describe_request(const tr_request *r)
{
    enum { LONGEST_INPUTS = 2000 };
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(r->inputs, NULL, NULL);
    tr_text_sort(sorted);
    GString *line = g_string_new(NULL);
    for (size_t i = 0; i < sorted->len; i++) {
        g_autofree char *word =
            tr_text_shell_word(tr_held_study_of(r, sorted->pdata[i]) ? "INPUT" : sorted->pdata[i]);
        g_string_append_printf(line, " %s", word);
    }
    if (line->len > LONGEST_INPUTS)
        g_string_assign(line, " INPUT...");
    for (size_t i = 0; i < r->known->len; i++) {
        const tr_option *option = &g_array_index(r->known, tr_option, i);
        if (option->home != TR_IN_OUTPUT)
            append_if_given(line, r, option);
    }
    return g_string_free(g_string_erase(line, 0, line->len > 0), false);
}

static bool add_study(tr_analysis *a, tr_page *page, const tr_study *study, GError **error)
{
    tr_request *r = a->request;
    const options *o = r->options;
    tr_add_sampled_runs(page, r, study, &o->source);
    tr_study_report_opts opts = {.metrics = r->study.metrics,
                                 .predict = o->predict,
                                 .scaling = tr_curves_of(r, &o->curves, study)};
    return tr_report_study(page, study, &opts, error);
}

/* A trace is optional where it lies beside a profile, as Score-P and HPCToolkit leave it. */
static bool add_trace(tr_analysis *a, tr_page *page, const GPtrArray *inputs, bool is_optional,
                      GError **error)
{
    const options *o = a->request->options;
    tr_trace_input in;
    g_autoptr(GError) cause = NULL;
    if (!tr_open_trace(a, &o->excerpt, inputs, TR_NEEDS_SURVEY, &in,
                       is_optional ? &cause : error)) {
        if (cause && cause->code != TR_ERROR_FOREIGN)
            tr_note(page->notes, "there is no timeline: %s", cause->message);
        return is_optional;
    }
    return tr_report_trace(page, &in.excerpt, in.survey, error);
}

/* A trace is read twice, as a study and for its timeline, and both readings give the same notes.
 * This drops those among the `first` notes that a later one repeats, less the path. */
static void drop_echoes(tr_notes *notes, guint first)
{
    for (; first > 0; first--) {
        bool is_echoed = false;
        for (guint later = first; later < notes->len; later++)
            is_echoed |= g_str_has_suffix(notes->pdata[first - 1], notes->pdata[later]);
        if (is_echoed)
            g_ptr_array_remove_index(notes, first - 1);
    }
}

static bool refuse_study_options(const tr_request *r, GError **error)
{
    const tr_option *const sections[] = {tr_curve_section, tr_run_section, tr_region_section};
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t s = 0; s < G_N_ELEMENTS(sections); s++)
        for (const tr_option *option = sections[s]; option->name; option++)
            append_if_given(line, r, tr_find_option(r, option->name));
    append_if_given(line, r, tr_find_option(r, "predict"));
    return line->len == 0 ||
           tr_fail(error, TR_ERROR_USAGE,
                   "the page of a part of a trace has no call tree or runs, so leave out%s",
                   line->str);
}

/* Options of a study say that the inputs are to be one, whatever they hold. */
static bool asks_for_study(const tr_request *r)
{
    const options *o = r->options;
    return o->curves.kind || o->curves.x_keys->len > 0 || o->curves.baseline ||
           o->predict->len > 0 || r->study.group_by->len > 0 ||
           tr_first_given(r, tr_region_section);
}

/* The options for runs that a history has too apply to it. */
static const tr_history *load_history(tr_analysis *a, const GPtrArray *inputs, GError **error)
{
    const tr_request *r = a->request;
    const options *o = r->options;
    g_autoptr(GPtrArray) better = g_ptr_array_new();
    if (o->curves.better)
        g_ptr_array_add(better, (char *)TR_BETTER_WORDS[o->curves.better]);
    tr_query_options query = o->history.query;
    query.metrics = r->study.metrics;
    query.where = r->study.where;
    query.ignored_keys = o->curves.ignored;
    query.better = better;
    return tr_load_history_from(a, inputs, &query, false, error);
}

/* Commits are no x axis: their names have no order. So the runs of many commits get a history, and
 * as a study each commit is a group. Of a table, the history shows all that there is. */
static bool add_commits(tr_analysis *a, tr_page *page, const GPtrArray *inputs,
                        const tr_study *study, const char *key, GError **error)
{
    tr_request *r = a->request;
    g_autoptr(GError) cause = NULL;
    const tr_history *history = load_history(a, inputs, &cause);
    if (!history)
        tr_note(page->notes, "there is no history: %s", cause->message);
    else if (!tr_add_history(page, history, &((const options *)r->options)->history, error))
        return false;
    const char *format = tr_study_run(study, 0)->format;
    if (history && (tr_format_holds_results(format) || strcmp(format, tr_reader_table.name) == 0))
        return true;
    g_ptr_array_add(r->study.group_by, (char *)tr_request_keep(r, key));
    return add_study(a, page, study, error);
}

/* One trace gets its own views, and those of a run; several are a study. An excerpt has no call
 * tree, which would be that of the whole trace. */
static bool add_runs(tr_analysis *a, tr_page *page, const GPtrArray *inputs, GError **error)
{
    tr_request *r = a->request;
    if (tr_names_excerpt(r))
        return refuse_study_options(r, error) && add_trace(a, page, inputs, false, error);
    tr_study *study = tr_keep_for_run(a, tr_load_study(r, inputs, error), tr_study_free);
    if (!study)
        return false;
    const char *commit_key =
        asks_for_study(r) || r->held->len > 0 ? NULL : tr_history_key(study->runs);
    if (commit_key)
        return add_commits(a, page, inputs, study, commit_key, error);
    bool is_one = study->runs->len == 1, is_trace = is_one && tr_are_traces(r, inputs);
    bool is_folder =
        !tr_held_study_of(r, inputs->pdata[0]) && g_file_test(inputs->pdata[0], G_FILE_TEST_IS_DIR);
    guint loading = page->notes->len;
    if ((is_trace || (is_one && is_folder)) && !add_trace(a, page, inputs, !is_trace, error))
        return false;
    drop_echoes(page->notes, loading);
    return add_study(a, page, study, error);
}

/* The folder of an assessment holds its sweep over the cores, if the runs of that succeeded. */
static bool add_sweep(tr_analysis *a, tr_page *page, const char *assessment, GError **error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(inputs, g_build_filename(assessment, "cores", NULL));
    g_autoptr(GError) cause = NULL;
    tr_study *study = tr_keep_for_run(a, tr_load_study(a->request, inputs, &cause), tr_study_free);
    if (!study && g_file_test(inputs->pdata[0], G_FILE_TEST_IS_DIR))
        tr_note(page->notes, "the page is without the runs of the sweep: %s", cause->message);
    return !study || add_study(a, page, study, error);
}

bool tr_fill_page(tr_analysis *a, tr_page *page, GError **error)
{
    const tr_request *r = a->request;
    page->words = describe_request(r);
    const options *o = r->options;
    g_autoptr(GPtrArray) inputs = tr_add_verdicts(page, r, &o->history, error);
    if (!inputs || (inputs->len == 0 && r->inputs->len > 0))
        return inputs;
    tr_holding holding = tr_asks_for_history(&o->history) ? TR_HOLDS_HISTORY
                         : asks_for_study(r)              ? TR_HOLDS_RUNS
                                                          : tr_what_inputs_hold(r, inputs);
    if (holding != TR_HOLDS_RUNS) {
        const tr_history *history =
            load_history(a, inputs, holding == TR_HOLDS_HISTORY ? error : NULL);
        if (holding == TR_HOLDS_HISTORY || (history && tr_is_worth_a_history(history)))
            return history && tr_add_history(page, history, &o->history, error);
    }
    g_autoptr(GPtrArray) rest = add_assessment(r, page, inputs, error);
    if (!rest)
        return false;
    bool is_all_evidence = rest->len == 0 && r->inputs->len > 0;
    return is_all_evidence ? add_sweep(a, page, inputs->pdata[0], error)
                           : add_runs(a, page, rest, error);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    if (r->output.path && !tr_is_page_name(r->output.path))
        return tr_fail(error, TR_ERROR_USAGE, "-o names a page, which ends in .html, not '%s'",
                       r->output.path);
    g_autoptr(tr_page) page = tr_page_new(o->title, r->notes);
    if (!tr_fill_page(a, page, error))
        return false;
    tr_keep_page(a, page);
    return true;
}

static bool deliver(const tr_analysis *a, GError **error)
{
    const char *path = a->request->output.path;
    return tr_deliver_page(a, path ? path : "report.html", error);
}

const tr_op tr_op_report = {
    .name = "report",
    .operands = "INPUT...",
    .summary = "Write one interactive page for runs, a trace, a history or a verdict.",
    .examples = "  treering report profiles/ --scaling weak -o report.html\n"
                "  treering report traces.otf2\n",
    .makes_page = true,
    .sections = {{"Output", file_options}, TR_REPORT_SECTIONS},
    .options_size = sizeof(options),
    .result_size = sizeof(tr_page_result),
    .run = run,
    .write = tr_write_page,
    .deliver = deliver,
};
