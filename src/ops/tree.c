#include "analysis/tree/outline.h"
#include "analysis/tree/prune.h"
#include "base/number.h"
#include "ops/inputs/study.h"

enum { MAX_COLUMNS = 8 };

typedef struct {
    int levels;
    const char *threshold;
    double hot_share;
    bool sorted, hot_path, callers;
} options;

typedef struct {
    const tr_table *table;
    const char *caption;
} result;

static const tr_option own_options[] = {
    {"depth", "N", "show only the first N levels", 'd', TR_OWN(levels), .min = 1, .max = G_MAXINT},
    {"threshold", "X", "hide regions below X, in the metric's unit or as a share: 0.5, 2%", 't',
     TR_OWN(threshold)},
    {"sort", NULL, "put the largest of siblings first", TR_OWN(sorted)},
    {"hot-path", NULL, "show only the path that follows the largest child down", TR_OWN(hot_path)},
    {"hot-threshold", "X",
     "it ends at a child with less than this share of its parent (default: 0.5)", TR_OWN(hot_share),
     .min = 1e-9, .max = 1},
    {"callers", NULL, "bottom up: each region's exclusive value, split by who called it",
     TR_OWN(callers)},
    {0},
};

static bool parse_threshold(const options *o, tr_outline_opts *opts, GError **error)
{
    if (!o->threshold)
        return true;
    opts->least_share = g_str_has_suffix(o->threshold, "%");
    if (!tr_parse_number((tr_str){o->threshold, strlen(o->threshold) - opts->least_share},
                         &opts->least))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--threshold takes a number or a percentage, not '%s'", o->threshold);
    opts->least /= opts->least_share ? 100 : 1;
    return true;
}

/* A few runs get a column each. More than fit are averaged, unless the user has grouped them. */
static GPtrArray *choose_columns(const tr_request *r, const tr_study *study, GError **error)
{
    if (r->study.group_by->len > 0 || study->runs->len <= MAX_COLUMNS)
        return tr_groups_or_runs(study->runs, r->study.group_by, r->notes, error);
    GPtrArray *all = tr_group_runs(study->runs, r->study.group_by, error);
    tr_note_mixed_groups(study->runs, all, true, r->notes);
    return all;
}

static bool find_measure(const tr_request *r, tr_study **study, tr_outline_opts *opts,
                         tr_measure *measure, GError **error)
{
    const options *o = r->options;
    if (!tr_chosen_measure(r, *study, TR_VIEW_STORED, measure, error))
        return false;
    if (!o->callers)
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

static char *describe(const tr_study *study, const tr_measure *measure, size_t columns,
                      bool callers)
{
    const char *unit = measure->metric->unit;
    GString *caption = g_string_new(measure->metric->name);
    if (*unit && !tr_name_shows_unit(measure->metric->name, unit))
        g_string_append_printf(caption, " [%s]", unit);
    if (callers)
        g_string_append(caption, ", exclusive, by caller");
    else if (columns > 1 && measure->metric->kind != TR_KIND_OTHER)
        g_string_append_printf(caption, ", %s", tr_kind_name(tr_outline_kind(study, measure)));
    if (columns < study->runs->len)
        g_string_append_printf(caption, columns > 1 ? ", means over %u runs" : ", mean of %u runs",
                               study->runs->len);
    return g_string_free(caption, false);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    tr_measure measure;
    tr_outline_opts opts = {.levels = o->levels, .sorted = o->sorted};
    opts.hot = o->hot_share > 0 ? o->hot_share : o->hot_path ? 0.5 : 0;
    r->study.keep_ranks = o->callers;
    tr_read_only(r, NULL);
    g_autoptr(tr_study) loaded =
        parse_threshold(o, &opts, error) ? tr_load_study(r, r->inputs, error) : NULL;
    if (!loaded || !find_measure(r, &loaded, &opts, &measure, error))
        return false;
    const tr_study *study = tr_keep(a, g_steal_pointer(&loaded), tr_study_free);
    const GPtrArray *groups = tr_keep(a, choose_columns(r, study, error), g_ptr_array_unref);
    if (!groups)
        return false;
    made->table = tr_keep(a, tr_outline(study, groups, &measure, &opts), tr_table_free);
    made->caption = tr_keep(a, describe(study, &measure, groups->len, o->callers), g_free);
    return true;
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    tr_output_line(out, "%s", made->caption);
    if (out->style.format == TR_FORMAT_TEXT)
        tr_render_tree(out->sink, made->table, out->style);
    else
        tr_output_table(out, made->table);
    return true;
}

const tr_op tr_op_tree = {
    .name = "tree",
    .operands = "INPUT...",
    .summary = "Show the call tree, with each region's share of the run.",
    .examples = "  treering tree run.cali --threshold 1%\n"
                "  treering tree run.cali --callers --depth 3\n"
                "  treering tree profiles/ --group-by ranks --exclusive --depth 4\n",
    .sections = {{"Tree", own_options}, TR_USUAL_SECTIONS},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
