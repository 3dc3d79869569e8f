/* `treering analyze`, which takes the options of `benchpark analyze` and writes the same files. */
#include "ops/benchpark/analyze.h"

static const char USUAL_TREE_METRIC[] = "Calls/rank (max)";

static const tr_option study_options[] = {
    {"workspace-dir", "DIR", "a Ramble workspace, in place of INPUT; results go to DIR/analyze",
     TR_OWN(workspace)},
    {"file-name-match", "S", "take only the files named *S.cali", TR_OWN(name_match)},
    {"xaxis-parameter", "KEY...", "the metadata on the x axis (default: found from the runs)", 'x',
     TR_OWN(x_keys), .greed = TR_WORDS},
    {"yaxis-metric", "NAME", "a metric or metadata key (default: the main time, exclusive)",
     TR_OWN(y_metric)},
    {"normalize-by", "NAME", "divide by this metric or metadata key", TR_OWN(divisor)},
    {"scaling", "strong|weak|throughput", "the kind of study, for the title and the file names",
     TR_OWN(scaling), .first = TR_SCALING_STRONG},
    {"ignore-key", "KEY", "runs that differ only in KEY are repeats; repeatable", TR_OWN(ignored)},
    {0},
};

static const tr_option region_options[] = {
    {"calltree-unification", "union|intersection",
     "keep the regions of any run (default), or of all", TR_OWN(intersection)},
    {"no-mpi", NULL, "drop the regions whose name contains MPI_", TR_OWN(no_mpi)},
    {"exclude-regions", "S...", "drop the regions whose name contains an S", TR_OWN(excluded),
     .greed = TR_WORDS},
    {"no-update-inc-cols", NULL,
     "leave the time of dropped regions in their callers' inclusive time", TR_OWN(keep_inclusive)},
    {"query-regions-byname", "NAME...", "show only these regions and all below them",
     TR_OWN(subtrees), .greed = TR_WORDS},
    {"filter-regions-byname", "P...", "show only the regions whose name starts with a P",
     TR_OWN(prefixes), .greed = TR_WORDS},
    {"filter-regions-name-prefix", "P",
     "as --filter-regions-byname, with percentages of the whole run", TR_OWN(old_prefixes)},
    {"group-regions-name", NULL, "add up the regions of one name", TR_OWN(group_by_name)},
    {"top-n-regions", "N", "show the N largest at the first x, and the sum of the rest",
     TR_OWN(top), .usual = -1, .min = -1, .max = G_MAXINT},
    {0},
};

static const tr_option chart_options[] = {
    {"chart-type", "raw|percentage", "plot values (default), or shares of the run",
     TR_OWN(percentage)},
    {"chart-kind", "area|bar|line|scatter", "the kind of chart (default: area)", TR_OWN(kind)},
    {"chart-format", "png|svg|pdf", "the chart's file format (default: png)", TR_OWN(image),
     .usual = TR_NOT_GIVEN},
    {0},
};

static const tr_option file_options[] = {
    {"output-dir", "DIR", "write the chart, the CSV and the tree here (default: ./analyze)",
     TR_OWN(folder)},
    {"output-filename", "STEM", "the files' name, less the extension", TR_OWN(stem)},
    {"tree-metric", "NAME", "the metric in the legend and the tree (default: Calls/rank (max))",
     TR_OWN(tree_metric)},
    {"dry-run", NULL, "with `clean`: only list what would be removed", TR_OWN(dry_run)},
    {"archive-output", "FILE", "with `archive`: the .tar.gz to write", TR_OWN(archive)},
    {0},
};

static bool choose_values(tr_request *r, result *made, GError **error)
{
    const options *o = r->options;
    const char *name = NULL;
    tr_view view = TR_VIEW_STORED;
    tr_reduce reduce = TR_REDUCE_MEAN;
    if (!tr_one_metric(r, &name, &view, &reduce, error))
        return false;
    name = o->y_metric ? o->y_metric : name;
    tr_quantity *quantity = &made->opts.quantity;
    if (!tr_add_rajaperf_rate(made->study, name, error) ||
        !tr_quantity_find(quantity, made->study, name, view, reduce, error))
        return false;
    if (!name && view == TR_VIEW_STORED && tr_measure_adds_up(&quantity->measure, made->study))
        quantity->measure.view = TR_VIEW_EXCLUSIVE;
    if (!quantity->key)
        tr_measure_note_surprises(&quantity->measure, made->study, r->notes);
    if (o->divisor && !tr_quantity_find(&made->opts.divisor, made->study, o->divisor,
                                        TR_VIEW_STORED, reduce, error))
        return false;
    if (o->tree_metric)
        return tr_measure_find(&made->opts.calls, made->study, o->tree_metric, error) &&
               tr_measure_check(&made->opts.calls, made->study, error);
    tr_measure_find(&made->opts.calls, made->study, USUAL_TREE_METRIC, NULL);
    return true;
}

static void choose_regions(const options *o, tr_breakdown_opts *opts)
{
    if (o->no_mpi)
        g_ptr_array_add(o->excluded, "MPI_");
    g_ptr_array_extend(o->prefixes, o->old_prefixes, NULL, NULL);
    *opts = (tr_breakdown_opts){
        .kind = o->kind,
        .percentage = o->percentage,
        .excluded = o->excluded,
        .only_shared = o->intersection,
        .keep_inclusive = o->keep_inclusive,
        .subtrees = o->subtrees,
        .prefixes = o->prefixes,
        .share_of_whole = o->old_prefixes->len > 0,
        .group_by_name = o->group_by_name,
        .top = o->top,
    };
}

static tr_sweep *make_sweep(tr_request *r, result *made, GError **error)
{
    const options *o = r->options;
    const GPtrArray *runs = made->study->runs;
    made->scaling = o->scaling;
    if (made->scaling == TR_SCALING_UNKNOWN && !tr_stated_scaling(runs, &made->scaling, error))
        return NULL;
    tr_split_keys(r, o->x_keys, runs);
    tr_split_keys(r, o->ignored, runs);
    if (o->x_keys->len == 0) {
        tr_add_usual_x_keys(runs, made->scaling, o->x_keys);
        tr_add_cluster_key(runs, r->study.group_by);
    }
    tr_sweep_opts opts = {
        .x_keys = o->x_keys, .group_by = r->study.group_by, .ignored = o->ignored};
    g_autoptr(tr_sweep) sweep = tr_sweep_new(runs, &opts, r->notes, error);
    return sweep && tr_check_constants(sweep, made->scaling, o->ignored, error)
               ? g_steal_pointer(&sweep)
               : NULL;
}

static bool make_sheet(tr_analysis *a, size_t index, GError **error)
{
    const tr_request *r = a->request;
    result *made = a->result;
    const tr_sweep *sweep = made->sweep;
    const tr_group *group = sweep->groups->pdata[index];
    const tr_breakdown *breakdown =
        tr_keep(a,
                tr_breakdown_new(made->study, group, sweep->points->pdata[index], &made->opts,
                                 r->notes, error),
                tr_breakdown_free);
    if (!breakdown)
        return false;
    tr_chart *chart = tr_keep(a, tr_breakdown_chart(breakdown, sweep), tr_chart_free);
    chart->title = tr_experiment_title(group, made->scaling);
    chart->subtitle = tr_experiment_subtitle(group, made->scaling);
    tr_table *table = tr_breakdown_table(breakdown, sweep, r->study.group_by, group);
    made->sheets[index] = (sheet){group, chart, tr_keep(a, table, tr_table_free),
                                  tr_keep(a, tr_breakdown_tree(breakdown, group), tr_table_free)};
    return true;
}

static bool choose_action(tr_request *r, result *made, GError **error)
{
    const options *o = r->options;
    const char *word = o->workspace && r->inputs->len == 1 ? r->inputs->pdata[0] : "";
    bool cleans = strcmp(word, "clean") == 0, archives = strcmp(word, "archive") == 0;
    if (o->workspace && !g_file_test(o->workspace, G_FILE_TEST_IS_DIR))
        return tr_fail(error, TR_ERROR_INPUT, "%s: no such folder", o->workspace);
    if ((o->dry_run && !cleans) || (o->archive && !archives) || (cleans && o->folder))
        return tr_fail(error, TR_ERROR_USAGE,
                       "the forms are `analyze --workspace-dir DIR clean [--dry-run]` and "
                       "`analyze --workspace-dir DIR archive [--archive-output FILE]`");
    g_autofree char *usual = g_build_filename(o->workspace ? o->workspace : "", "analyze", NULL);
    made->folder = tr_request_keep(r, o->folder ? o->folder : usual);
    made->action = cleans ? CLEAN : archives ? ARCHIVE : CHART;
    if (made->action != CHART)
        g_ptr_array_set_size(r->inputs, 0);
    return true;
}

static tr_study *load(tr_request *r, GError **error)
{
    const options *o = r->options;
    g_autofree char *marker =
        o->workspace ? g_build_filename(o->workspace, ".ramble-workspace", NULL) : NULL;
    g_autofree char *ending = g_strconcat(o->name_match ? o->name_match : "", ".cali", NULL);
    if (o->name_match || (marker && g_file_test(marker, G_FILE_TEST_EXISTS)))
        r->study.ending = tr_request_keep(r, ending);
    if (o->workspace)
        g_ptr_array_add(r->inputs, (char *)o->workspace);
    r->study.mostly_exclusive = !o->y_metric && !o->divisor && !o->tree_metric;
    const char *needed[] = {o->y_metric, o->divisor,  o->tree_metric, USUAL_TREE_METRIC,
                            "Bytes/Rep", "Flops/Rep", "Reps"};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        tr_read_only(r, needed[i]);
    return tr_load_study(r, r->inputs, error);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    result *made = a->result;
    if (!choose_action(r, made, error))
        return false;
    if (made->action == CLEAN)
        return true;
    made->study = tr_keep(a, load(r, error), tr_study_free);
    if (!made->study || made->action == ARCHIVE)
        return made->study;
    choose_regions(r->options, &made->opts);
    if (!choose_values(r, made, error))
        return false;
    made->sweep = tr_keep(a, make_sweep(r, made, error), tr_sweep_free);
    if (!made->sweep)
        return false;
    made->sheets = tr_keep(a, g_new0(sheet, made->sweep->groups->len), g_free);
    for (size_t g = 0; g < made->sweep->groups->len; g++)
        if (!make_sheet(a, g, error))
            return false;
    return true;
}

const tr_op tr_op_analyze = {
    .name = "analyze",
    .operands = "INPUT... | --workspace-dir DIR [clean | archive]",
    .summary = "Chart the regions across a study, as `benchpark analyze` does.",
    .examples =
        "  treering analyze --workspace-dir workspace/ --top-n-regions 10\n"
        "  treering analyze profiles/ --group-regions-name --chart-type percentage -o share.pdf\n",
    .sections = {{"Study", study_options},
                 {"Series", region_options},
                 {"Values", tr_metric_section},
                 {"Chart", chart_options},
                 {NULL, tr_chart_section},
                 TR_INPUT_SECTIONS,
                 {"Output", file_options},
                 {NULL, tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = tr_write_analyzed,
    .draw = tr_draw_analyzed,
    .deliver = tr_deliver_analyzed,
};
