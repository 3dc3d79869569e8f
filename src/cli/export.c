#include <errno.h>
#include <fcntl.h>

#include "analysis/runs/groups.h"
#include "analysis/trace/views.h"
#include "cli/commands.h"
#include "cli/trace/input.h"
#include "render/export.h"

#include "render/trace/chrome.h"

enum { BY_EXTENSION, FOLDED, DOT, HATCHET, CHROME };

static int format;

static const cli_option options[] = {
    {"format", "folded|dot|hatchet|chrome",
     "folded stacks, Graphviz, Hatchet's JSON, or a trace's events (default: by the extension)",
     'f', .choice = &format, .first = FOLDED},
    CLI_OUTPUT_OPTION(
        "write to FILE: .folded, .dot or .gv, .json (chrome for a trace, else hatchet)"),
    CLI_QUIET_OPTION,
    {0},
};

static bool settle_format(const GPtrArray *inputs, GError **error)
{
    g_autofree char *path = g_ascii_strdown(cli_output.path ? cli_output.path : "", -1);
    if (format == BY_EXTENSION)
        format = g_str_has_suffix(path, ".folded")                                 ? FOLDED
                 : g_str_has_suffix(path, ".dot") || g_str_has_suffix(path, ".gv") ? DOT
                 : g_str_has_suffix(path, ".json") ? (cli_are_traces(inputs) ? CHROME : HATCHET)
                                                   : BY_EXTENSION;
    return format != BY_EXTENSION ||
           tr_fail(error, TR_ERROR_USAGE, "choose --format folded, dot, hatchet or chrome");
}

/* Without --inclusive or --exclusive, every metric that has both views gets both. */
static void add_other_views(GArray *measures, const tr_study *study)
{
    for (size_t m = 0, given = measures->len; m < given; m++) {
        tr_measure other = g_array_index(measures, tr_measure, m);
        other.view =
            tr_measure_kind(&other) == TR_KIND_INCLUSIVE ? TR_VIEW_EXCLUSIVE : TR_VIEW_INCLUSIVE;
        if (tr_measure_check(&other, study, NULL))
            cli_add_measure(measures, &other, study);
    }
}

static void clear_column(void *column)
{
    g_free(((tr_export_column *)column)->values);
}

/* The events may be more than memory holds, so a file is filled under another name. */
static bool write_events(const tr_excerpt *excerpt, const GArray *arrows, GError **error)
{
    const char *path = cli_output.path;
    bool is_plain =
        path && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
        (g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_EXISTS));
    g_autofree char *draft = is_plain ? g_strconcat(path, ".XXXXXX", NULL) : NULL;
    FILE *file = draft ? fdopen(g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666), "w") : NULL;
    g_autoptr(tr_sink) sink = tr_sink_new(path ? file : cli_stdout());
    bool ok = tr_export_chrome(sink, excerpt, arrows, error) && tr_sink_commit(sink, path, error);
    if (file && (fclose(file) != 0 || !ok || rename(draft, path) != 0)) {
        ok = ok && tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", path, g_strerror(errno));
        (void)remove(draft);
    }
    return ok;
}

static bool export_events(const GPtrArray *inputs, tr_notes *notes, GError **error)
{
    enum { MAX_FLOWS = 1000 * 1000 };
    if (cli_changes_regions())
        return tr_fail(error, TR_ERROR_USAGE,
                       "events are chosen with --from, --to and --ranks, and not by their regions");
    g_auto(cli_trace_input) in = {0};
    bool is_sample = false;
    g_autoptr(GArray) arrows = cli_open_trace(&in, inputs, true, notes, error)
                                   ? tr_trace_arrows(&in.excerpt, MAX_FLOWS, &is_sample, error)
                                   : NULL;
    if (is_sample)
        tr_note(notes, "there are more than %d messages, so the flows are a sample of them",
                MAX_FLOWS);
    return arrows && write_events(&in.excerpt, arrows, error);
}

static bool export_tree(const GPtrArray *inputs, tr_notes *notes, GError **error)
{
    if (cli_names_excerpt())
        return tr_fail(error, TR_ERROR_USAGE,
                       "--from, --to, --ranks and --keep-clocks apply only to --format chrome");
    g_autoptr(tr_study) study =
        cli_refuse_each_rank(error) ? cli_load_averaged(inputs, notes, error) : NULL;
    g_autoptr(GArray) measures =
        study ? cli_measures(study, format == HATCHET,
                             format == HATCHET ? TR_VIEW_STORED : TR_VIEW_EXCLUSIVE, notes, error)
              : NULL;
    if (!measures)
        return false;
    const tr_measure *first = &g_array_index(measures, tr_measure, 0);
    if (format == FOLDED && (measures->len > 1 || tr_measure_kind(first) != TR_KIND_EXCLUSIVE))
        return tr_fail(error, TR_ERROR_USAGE,
                       "folded stacks hold the exclusive values of one metric");
    if (format != FOLDED && !cli_names_view())
        add_other_views(measures, study);

    g_autoptr(GArray) list = g_array_new(false, false, sizeof(tr_export_column));
    g_array_set_clear_func(list, clear_column);
    for (size_t m = 0; m < measures->len; m++) {
        const tr_measure *measure = &g_array_index(measures, tr_measure, m);
        tr_export_column column = {.name = tr_measure_name(measure, study),
                                   .unit = measure->metric->unit,
                                   .inclusive = tr_measure_kind(measure) == TR_KIND_INCLUSIVE,
                                   .values = tr_mean_by_node(study, study->runs, measure)};
        g_array_append_val(list, column);
    }
    const tr_export_column *columns = (tr_export_column *)(void *)list->data;
    g_autoptr(tr_sink) sink = tr_sink_new(cli_output.path ? NULL : cli_stdout());
    if (format == FOLDED)
        tr_export_folded(sink, study->tree, columns, notes);
    else
        (format == DOT ? tr_export_dot : tr_export_hatchet)(sink, study->tree, columns, list->len);
    return tr_sink_commit(sink, cli_output.path, error);
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    return settle_format(inputs, error) &&
           (format == CHROME ? export_events : export_tree)(inputs, notes, error);
}

const cli_command cli_export = {
    .name = "export",
    .operands = "INPUT...",
    .summary =
        "Write a call tree as folded stacks, DOT or Hatchet's JSON, or a trace for Perfetto.",
    .examples = "  treering export run.cali -o run.folded\n"
                "  treering export run.cali --filter 'time (inc) > 1' --format dot | dot -Tpdf -o "
                "calls.pdf\n"
                "  treering export traces.otf2 --from 2 --to 3 -o perfetto.json\n",
    .sections = {{"Output", options},
                 {"Values", cli_metric_options},
                 CLI_INPUT_SECTIONS,
                 {"Events of a trace", cli_excerpt_options}},
    .run = run,
};
