#include "base/text.h"
#include "cli/commands.h"
#include "cli/curves.h"
#include "cli/evidence.h"
#include "cli/trace/input.h"
#include "report/assessment.h"
#include "report/study/study.h"
#include "report/trace/trace.h"

static const char *title;

static const cli_option page_options[] = {
    CLI_OUTPUT_OPTION("write the page to FILE (default: report.html)"),
    {"title", "TEXT", "the page's title", .text = &title},
    {"metric", "NAME", "put only this metric on the page; repeatable, the main one first", 'm',
     .list = &cli_metrics},
    CLI_QUIET_OPTION,
    {0},
};

/* Returns a new array of the inputs that are no evidence. */
static GPtrArray *add_assessment(tr_page *page, const GPtrArray *inputs, GError **error)
{
    g_autoptr(tr_evidence) evidence = tr_evidence_new();
    GPtrArray *rest = cli_read_evidence(evidence, inputs, error);
    g_autoptr(tr_assessment) assessment =
        rest && rest->len < inputs->len ? tr_assess(evidence) : NULL;
    if (assessment)
        tr_report_assessment(page, assessment);
    return rest;
}

static void append_option(GString *line, const cli_option *option, const char *value)
{
    g_autofree char *word = value ? tr_text_shell_word(value) : NULL;
    g_string_append_printf(line, " --%s%s%s", option->name, word ? " " : "", word ? word : "");
}

/* The options with numbers change only how the work is done. */
static void append_if_given(GString *line, const cli_option *option)
{
    if (option->flag && *option->flag)
        append_option(line, option, NULL);
    if (option->text && *option->text)
        append_option(line, option, *option->text);
    for (size_t i = 0; option->list && i < (*option->list)->len; i++)
        append_option(line, option, (*option->list)->pdata[i]);
    if (option->choice && *option->choice != 0) {
        g_auto(GStrv) choices = g_strsplit(option->value, "|", -1);
        append_option(line, option, choices[*option->choice - option->first]);
    }
}

/* This command, to which the page adds its reader's filters and groups. It is not the words as they
 * were typed, on whose order the page must not depend. */
static char *describe_command(const GPtrArray *inputs)
{
    enum { LONGEST_INPUTS = 2000 };
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)inputs, NULL, NULL),
                         options = cli_options_of(&cli_report);
    tr_text_sort(sorted);
    GString *line = g_string_new(NULL);
    for (size_t i = 0; i < sorted->len; i++) {
        g_autofree char *word =
            tr_text_shell_word(cli_is_study(sorted->pdata[i]) ? "INPUT" : sorted->pdata[i]);
        g_string_append_printf(line, " %s", word);
    }
    if (line->len > LONGEST_INPUTS)
        g_string_assign(line, " INPUT...");
    for (size_t i = 0; i < options->len; i++) {
        const cli_option *option = options->pdata[i];
        if (option->flag != &cli_output.quiet && option->text != &cli_output.path &&
            option->list != &cli.group_by)
            append_if_given(line, option);
    }
    return g_string_free(g_string_prepend(line, "treering report"), false);
}

static bool add_study(tr_page *page, const tr_study *study, const char *command, bool is_trace,
                      GError **error)
{
    tr_study_report_opts opts = {.metrics = cli_metrics,
                                 .command = command,
                                 .has_unlike_tracks =
                                     is_trace && tr_run_has_threads(tr_study_run(study, 0)),
                                 .scaling = cli_scaling_opts(study)};
    return tr_report_study(page, study, &opts, error);
}

/* A trace beside a profile, as Score-P and HPCToolkit leave one, `is_optional`. */
static bool add_trace(tr_page *page, const GPtrArray *inputs, bool is_optional, GError **error)
{
    g_auto(cli_trace_input) in = {0};
    g_autoptr(GError) cause = NULL;
    if (!cli_open_trace(&in, inputs, true, page->notes, is_optional ? &cause : error)) {
        if (cause && cause->code != TR_ERROR_FOREIGN)
            tr_note(page->notes, "there is no timeline: %s", cause->message);
        return is_optional;
    }
    return tr_report_trace(page, &in.excerpt, in.survey, error);
}

/* A trace is read twice. The `first` notes have its path before what later ones say too. */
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

static bool refuse_study_options(GError **error)
{
    const cli_option *const sections[] = {cli_curve_options, cli_run_options, cli_region_options};
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t s = 0; s < G_N_ELEMENTS(sections); s++)
        for (const cli_option *option = sections[s]; option->name; option++)
            append_if_given(line, option);
    return line->len == 0 ||
           tr_fail(error, TR_ERROR_USAGE,
                   "the page of a part of a trace has no call tree or runs, so leave out%s",
                   line->str);
}

/* One trace gets its own views, and those of a run; several are a study. An excerpt has no call
 * tree, which would be that of the whole trace. */
static bool add_runs(tr_page *page, const GPtrArray *inputs, const char *command, GError **error)
{
    if (cli_names_excerpt())
        return refuse_study_options(error) && add_trace(page, inputs, false, error);
    g_autoptr(tr_study) study = cli_load(inputs, page->notes, error);
    if (!study)
        return false;
    bool is_one = study->runs->len == 1, is_trace = is_one && cli_are_traces(inputs);
    bool is_folder =
        !cli_is_study(inputs->pdata[0]) && g_file_test(inputs->pdata[0], G_FILE_TEST_IS_DIR);
    guint loading = page->notes->len;
    if ((is_trace || (is_one && is_folder)) && !add_trace(page, inputs, !is_trace, error))
        return false;
    drop_echoes(page->notes, loading);
    return add_study(page, study, command, is_trace, error);
}

/* The folder of an assessment holds its sweep over the cores, if the runs of that succeeded. */
static bool add_sweep(tr_page *page, const char *assessment, const char *command, GError **error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(inputs, g_build_filename(assessment, "cores", NULL));
    g_autoptr(GError) cause = NULL;
    g_autoptr(tr_study) study = cli_load(inputs, page->notes, &cause);
    if (!study && g_file_test(inputs->pdata[0], G_FILE_TEST_IS_DIR))
        tr_note(page->notes, "the page is without the runs of the sweep: %s", cause->message);
    return !study || add_study(page, study, command, false, error);
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    const char *path = cli_output.path ? cli_output.path : "report.html";
    if (!tr_is_page_name(path))
        return tr_fail(error, TR_ERROR_USAGE, "-o names a page, which ends in .html, not '%s'",
                       path);
    g_autoptr(tr_page) page = tr_page_new(title, notes);
    g_autofree char *command = describe_command(inputs);
    g_autoptr(GPtrArray) rest = add_assessment(page, inputs, error);
    if (!rest)
        return false;
    bool is_all_evidence = rest->len == 0 && inputs->len > 0;
    if (!(is_all_evidence ? add_sweep(page, inputs->pdata[0], command, error)
                          : add_runs(page, rest, command, error)) ||
        !tr_page_save(page, path, error))
        return false;
    tr_note(notes, "wrote %s", path);
    return true;
}

const cli_command cli_report = {
    .name = "report",
    .operands = "INPUT...",
    .summary = "Write one interactive page for a study, a trace or an assessment.",
    .examples = "  treering report profiles/ --scaling weak -o report.html\n"
                "  treering report traces.otf2\n",
    .makes_page = true,
    .sections = {{"Page", page_options},
                 {"Study", cli_curve_options},
                 {"Trace", cli_excerpt_options},
                 CLI_INPUT_SECTIONS},
    .run = run,
};
