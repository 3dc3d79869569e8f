#include "render/tree.h"
#include "analysis/tree/outline.h"
#include "analysis/tree/prune.h"
#include "base/number.h"
#include "cli/commands.h"

enum { MAX_COLUMNS = 8 };

static tr_outline_opts given;
static const char *threshold;
static bool hot_path, callers;
static double hot_share;

static const cli_option options[] = {
    {"depth", "N", "show only the first N levels", 'd', .integer = &given.levels, .least = 1,
     .most = G_MAXINT},
    {"threshold", "X", "hide regions below X, in the metric's unit or as a share: 0.5, 2%", 't',
     .text = &threshold},
    {"sort", NULL, "put the largest of siblings first", .flag = &given.sorted},
    {"hot-path", NULL, "show only the path that follows the largest child down", .flag = &hot_path},
    {"hot-threshold", "X",
     "it ends at a child with less than this share of its parent (default: 0.5)",
     .numbers = &hot_share, .least = 1e-9, .most = 1},
    {"callers", NULL, "bottom up: each region's exclusive value, split by who called it",
     .flag = &callers},
    {0},
};

static bool parse_threshold(tr_outline_opts *opts, GError **error)
{
    if (!threshold)
        return true;
    opts->least_share = g_str_has_suffix(threshold, "%");
    if (!tr_parse_number((tr_str){threshold, strlen(threshold) - opts->least_share}, &opts->least))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--threshold takes a number or a percentage, not '%s'", threshold);
    opts->least /= opts->least_share ? 100 : 1;
    return true;
}

/* A few runs get a column each. More than fit are averaged, unless the user has grouped them. */
static GPtrArray *choose_columns(const tr_study *study, tr_notes *notes, GError **error)
{
    if (cli.group_by->len > 0 || study->runs->len <= MAX_COLUMNS)
        return tr_groups_or_runs(study->runs, cli.group_by, notes, error);
    GPtrArray *all = tr_group_runs(study->runs, cli.group_by, error);
    tr_note_mixed_groups(study->runs, all, true, notes);
    return all;
}

static bool find_measure(tr_study **study, tr_outline_opts *opts, tr_measure *measure,
                         tr_notes *notes, GError **error)
{
    if (!cli_measure(*study, TR_VIEW_STORED, measure, notes, error))
        return false;
    if (!callers)
        return true;
    /* The fold of a maximum over ranks is fine here: it is taken after the values are merged. */
    tr_measure plain = {.metric = measure->metric};
    if (!tr_measure_adds_up(&plain, *study))
        return tr_fail(error, TR_ERROR_USAGE,
                       "'%s' does not add up, so it cannot be split by caller",
                       measure->metric->name);
    const char *name = measure->metric->name;
    if (!tr_invert(study, opts->levels, NULL, error) ||
        !tr_measure_find(measure, *study, name, error))
        return false;
    measure->view = TR_VIEW_INCLUSIVE;
    opts->heading = "exclusive";
    opts->sorted = true;
    return true;
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    tr_measure measure;
    tr_outline_opts opts = given;
    cli.keep_ranks = callers;
    opts.hot = hot_share > 0 ? hot_share : hot_path ? 0.5 : 0;
    cli_read_only(NULL);
    g_autoptr(tr_study) study =
        parse_threshold(&opts, error) ? cli_load(inputs, notes, error) : NULL;
    if (!study || !find_measure(&study, &opts, &measure, notes, error))
        return false;
    g_autoptr(GPtrArray) groups = choose_columns(study, notes, error);
    if (!groups)
        return false;
    g_autoptr(tr_table) table = tr_outline(study, groups, &measure, &opts);

    cli_page page = cli_page_open();
    const char *unit = measure.metric->unit;
    g_autoptr(GString) caption = g_string_new(measure.metric->name);
    if (*unit)
        g_string_append_printf(caption, " [%s]", unit);
    if (callers)
        g_string_append(caption, ", exclusive, by caller");
    else if (groups->len > 1 && measure.metric->kind != TR_KIND_OTHER)
        g_string_append_printf(caption, ", %s", tr_kind_name(tr_outline_kind(study, &measure)));
    if (groups->len < study->runs->len)
        g_string_append_printf(caption,
                               groups->len > 1 ? ", means over %u runs" : ", mean of %u runs",
                               study->runs->len);
    tr_render_caption(page.sink, page.style, "%s", caption->str);
    if (page.style.format == TR_FORMAT_TEXT)
        tr_render_tree(page.sink, table, page.style.colour);
    else
        tr_render_table(page.sink, table, page.style);
    return cli_page_close(page, error);
}

const cli_command cli_tree = {
    .name = "tree",
    .operands = "INPUT...",
    .summary = "Show the call tree, coloured by each region's share of the run.",
    .examples = "  treering tree run.cali --threshold 1%\n"
                "  treering tree run.cali --callers --depth 3\n"
                "  treering tree profiles/ --group-by ranks --exclusive --depth 4\n",
    .sections = {{"Tree", options}, CLI_USUAL_SECTIONS},
    .run = run,
};
