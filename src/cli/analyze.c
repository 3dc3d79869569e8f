/* `treering analyze`, which takes the options of `benchpark analyze` and writes the same files. */
#include "analysis/scaling/breakdown.h"
#include "analysis/scaling/experiment.h"
#include "cli/commands.h"
#include "cli/workspace.h"
#include "render/tree.h"

static const char USUAL_TREE_METRIC[] = "Calls/rank (max)";

static struct {
    const char *workspace, *name_match, *folder, *stem, *archive;
    const char *y_metric, *tree_metric, *divisor;
    GPtrArray *x_keys, *ignored, *excluded, *subtrees, *prefixes, *old_prefixes;
    int intersection, percentage, kind, image, top, scaling;
    bool no_mpi, group_by_name, keep_inclusive, dry_run;
} given = {.top = -1, .image = -1};

static const cli_option study_options[] = {
    {"workspace-dir", "DIR", "a Ramble workspace, in place of INPUT; results go to DIR/analyze",
     .text = &given.workspace},
    {"file-name-match", "S", "take only the files named *S.cali", .text = &given.name_match},
    {"xaxis-parameter", "KEY...", "the metadata on the x axis (default: found from the runs)", 'x',
     .list = &given.x_keys, .greedy = CLI_WORDS},
    {"yaxis-metric", "NAME", "a metric or metadata key (default: the main time, exclusive)",
     .text = &given.y_metric},
    {"normalize-by", "NAME", "divide by this metric or metadata key", .text = &given.divisor},
    {"scaling", "strong|weak|throughput", "the kind of study, for the title and the file names",
     .choice = &given.scaling, .first = TR_SCALING_STRONG},
    {"ignore-key", "KEY", "runs that differ only in KEY are repeats; repeatable",
     .list = &given.ignored},
    {0},
};

static const cli_option region_options[] = {
    {"calltree-unification", "union|intersection",
     "keep the regions of any run (default), or of all", .choice = &given.intersection},
    {"no-mpi", NULL, "drop the regions whose name contains MPI_", .flag = &given.no_mpi},
    {"exclude-regions", "S...", "drop the regions whose name contains an S",
     .list = &given.excluded, .greedy = CLI_WORDS},
    {"no-update-inc-cols", NULL,
     "leave the time of dropped regions in their callers' inclusive time",
     .flag = &given.keep_inclusive},
    {"query-regions-byname", "NAME...", "show only these regions and all below them",
     .list = &given.subtrees, .greedy = CLI_WORDS},
    {"filter-regions-byname", "P...", "show only the regions whose name starts with a P",
     .list = &given.prefixes, .greedy = CLI_WORDS},
    {"filter-regions-name-prefix", "P",
     "as --filter-regions-byname, with percentages of the whole run", .list = &given.old_prefixes},
    {"group-regions-name", NULL, "add up the regions of one name", .flag = &given.group_by_name},
    {"top-n-regions", "N", "show the N largest at the first x, and the sum of the rest",
     .integer = &given.top, .least = -1, .most = G_MAXINT},
    {0},
};

static const cli_option chart_options[] = {
    {"chart-type", "raw|percentage", "plot values (default), or shares of the run",
     .choice = &given.percentage},
    {"chart-kind", "area|bar|line|scatter", "the kind of chart (default: area)",
     .choice = &given.kind},
    {"chart-format", "png|svg|pdf", "the chart's file format (default: png)",
     .choice = &given.image},
    {0},
};

static const cli_option file_options[] = {
    {"output-dir", "DIR", "write the chart, the CSV and the tree here (default: ./analyze)",
     .text = &given.folder},
    {"output-filename", "STEM", "the files' name, less the extension", .text = &given.stem},
    {"tree-metric", "NAME", "the metric in the legend and the tree (default: Calls/rank (max))",
     .text = &given.tree_metric},
    {"dry-run", NULL, "with `clean`: only list what would be removed", .flag = &given.dry_run},
    {"archive-output", "FILE", "with `archive`: the .tar.gz to write", .text = &given.archive},
    {0},
};

typedef struct {
    tr_study *study;
    tr_scaling_kind scaling;
    tr_breakdown_opts opts;
    tr_sweep *sweep;
    const char *folder; /* NULL if only the chart after -o is wanted */
    GHashTable *stems;  /* that are taken */
    GString *written;   /* a path on each line */
    tr_table *table;    /* of all groups */
} job;

static bool choose_values(job *j, tr_notes *notes, GError **error)
{
    const char *name = NULL;
    tr_view view = TR_VIEW_STORED;
    tr_reduce reduce = TR_REDUCE_MEAN;
    if (!cli_one_metric(&name, &view, &reduce, error))
        return false;
    name = given.y_metric ? given.y_metric : name;
    tr_quantity *quantity = &j->opts.quantity;
    if (!tr_add_rajaperf_rate(j->study, name, error) ||
        !tr_quantity_find(quantity, j->study, name, view, reduce, error))
        return false;
    if (!name && view == TR_VIEW_STORED && tr_measure_adds_up(&quantity->measure, j->study))
        quantity->measure.view = TR_VIEW_EXCLUSIVE;
    if (!quantity->key)
        tr_measure_note_surprises(&quantity->measure, j->study, notes);
    if (given.divisor &&
        !tr_quantity_find(&j->opts.divisor, j->study, given.divisor, TR_VIEW_STORED, reduce, error))
        return false;
    if (given.tree_metric)
        return tr_measure_find(&j->opts.calls, j->study, given.tree_metric, error) &&
               tr_measure_check(&j->opts.calls, j->study, error);
    tr_measure_find(&j->opts.calls, j->study, USUAL_TREE_METRIC, NULL);
    return true;
}

static void choose_regions(tr_breakdown_opts *opts)
{
    if (given.no_mpi)
        g_ptr_array_add(given.excluded, "MPI_");
    g_ptr_array_extend(given.prefixes, given.old_prefixes, NULL, NULL);
    *opts = (tr_breakdown_opts){
        .kind = (tr_chart_kind)given.kind,
        .percentage = given.percentage,
        .excluded = given.excluded,
        .only_shared = given.intersection,
        .keep_inclusive = given.keep_inclusive,
        .subtrees = given.subtrees,
        .prefixes = given.prefixes,
        .share_of_whole = given.old_prefixes->len > 0,
        .group_by_name = given.group_by_name,
        .top = given.top,
    };
}

static tr_sweep *make_sweep(job *j, tr_notes *notes, GError **error)
{
    const GPtrArray *runs = j->study->runs;
    j->scaling = (tr_scaling_kind)given.scaling;
    if (j->scaling == TR_SCALING_UNKNOWN && !tr_stated_scaling(runs, &j->scaling, error))
        return NULL;
    cli_split_keys(given.x_keys, runs);
    cli_split_keys(given.ignored, runs);
    if (given.x_keys->len == 0) {
        tr_add_usual_x_keys(runs, j->scaling, given.x_keys);
        tr_add_cluster_key(runs, cli.group_by);
    }
    tr_sweep_opts opts = {
        .x_keys = given.x_keys, .group_by = cli.group_by, .ignored = given.ignored};
    g_autoptr(tr_sweep) sweep = tr_sweep_new(runs, &opts, notes, error);
    return sweep && tr_check_constants(sweep, j->scaling, given.ignored, error)
               ? g_steal_pointer(&sweep)
               : NULL;
}

/* `base` with the group's label behind it, and a number too if that name is taken. */
static char *name_for_group(job *j, const char *base, const tr_group *group)
{
    g_autoptr(GString) label = g_string_new(group->label);
    g_string_replace(label, ", ", "_", 0);
    g_autofree char *safe = tr_safe_file_name(label->str);
    char *name = g_strconcat(base, *safe ? "_" : "", safe, NULL);
    if (g_hash_table_contains(j->stems, name)) {
        g_free(name);
        name = g_strdup_printf("%s_%s_%u", base, safe, g_hash_table_size(j->stems));
    }
    g_hash_table_add(j->stems, g_strdup(name));
    return name;
}

static char *path_stem(job *j, const tr_group *group)
{
    const tr_quantity *quantity = &j->opts.quantity;
    bool inclusive = !quantity->key && tr_measure_kind(&quantity->measure) == TR_KIND_INCLUSIVE;
    g_autofree char *experiment = tr_experiment_stem(group, j->scaling);
    g_autofree char *usual = g_strconcat(experiment, given.percentage ? "_percentage" : "_raw",
                                         inclusive ? "_inc" : "_exc", NULL);
    g_autofree char *base = g_build_filename(j->folder, given.stem ? given.stem : usual, NULL);
    return name_for_group(j, base, group);
}

static char *chart_path(job *j, const char *stem, const tr_group *group, tr_notes *notes)
{
    static const char *const EXTENSIONS[] = {".png", ".svg", ".pdf"};
    tr_image_format format = TR_IMAGE_PNG;
    if (cli_wants_image(&format)) {
        const char *extension = strrchr(cli_output.path, '.');
        g_autofree char *base = g_strndup(cli_output.path, (size_t)(extension - cli_output.path));
        g_autofree char *name =
            j->sweep->groups->len > 1 ? name_for_group(j, base, group) : g_strdup(base);
        return g_strconcat(name, extension, NULL);
    }
    if (given.image < 0 && !tr_canvas_has_cairo()) {
        tr_note(notes, "this treering was built without cairo, so the chart is SVG, not PNG");
        given.image = TR_IMAGE_SVG;
    }
    return g_strconcat(stem, EXTENSIONS[MAX(given.image, 0)], NULL);
}

static bool save(job *j, tr_sink *sink, const char *stem, const char *ending, GError **error)
{
    g_autofree char *path = g_strconcat(stem, ending, NULL);
    g_string_append_printf(j->written, "%s\n", path);
    return tr_sink_commit(sink, path, error);
}

static bool write_group(job *j, size_t index, tr_notes *notes, GError **error)
{
    const tr_group *group = j->sweep->groups->pdata[index];
    g_autoptr(tr_breakdown) breakdown =
        tr_breakdown_new(j->study, group, j->sweep->points->pdata[index], &j->opts, notes, error);
    if (!breakdown || (j->folder && index == 0 && !cli_prepare_folder(j->folder, error)))
        return false;
    g_autofree char *stem = j->folder ? path_stem(j, group) : NULL;
    g_autofree char *path = chart_path(j, stem, group, notes);
    g_autoptr(tr_chart) chart = tr_breakdown_chart(breakdown, j->sweep);
    chart->title = tr_experiment_title(group, j->scaling);
    chart->subtitle = tr_experiment_subtitle(group, j->scaling);
    if (!cli_save_chart(chart, path, error))
        return false;
    g_string_append_printf(j->written, "%s\n", path);

    g_autoptr(tr_table) table = tr_breakdown_table(breakdown, j->sweep, cli.group_by, group);
    if (stem) {
        g_autoptr(tr_sink) csv = tr_sink_new(NULL);
        g_autoptr(tr_sink) text = tr_sink_new(NULL);
        g_autoptr(tr_table) tree = tr_breakdown_tree(breakdown, group);
        tr_render_csv(csv, table);
        tr_render_tree(text, tree, false);
        if (!save(j, csv, stem, ".csv", error) || !save(j, text, stem, "-tree.txt", error))
            return false;
    }
    if (j->table)
        tr_table_append(j->table, table);
    else
        j->table = g_steal_pointer(&table);
    return true;
}

static bool analyze(job *j, tr_notes *notes, GError **error)
{
    choose_regions(&j->opts);
    g_autoptr(tr_sweep) sweep = choose_values(j, notes, error) ? make_sweep(j, notes, error) : NULL;
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) written = g_string_new(NULL);
    j->sweep = sweep;
    j->stems = stems;
    j->written = written;
    bool ok = sweep;
    for (size_t g = 0; ok && g < sweep->groups->len; g++)
        ok = write_group(j, g, notes, error);
    g_autoptr(tr_table) table = j->table;
    tr_image_format image = TR_IMAGE_PNG;
    if (ok && (cli_has_format() || (cli_output.path && !cli_wants_image(&image))))
        return cli_print_table(table, error);
    if (ok)
        (void)fputs(written->str, cli_stdout());
    return ok;
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    const char *action = given.workspace && inputs->len == 1 ? inputs->pdata[0] : "";
    bool cleans = strcmp(action, "clean") == 0, archives = strcmp(action, "archive") == 0;
    if (given.workspace && !g_file_test(given.workspace, G_FILE_TEST_IS_DIR))
        return tr_fail(error, TR_ERROR_INPUT, "%s: no such folder", given.workspace);
    if ((given.dry_run && !cleans) || (given.archive && !archives) || (cleans && given.folder))
        return tr_fail(error, TR_ERROR_USAGE,
                       "the forms are `analyze --workspace-dir DIR clean [--dry-run]` and "
                       "`analyze --workspace-dir DIR archive [--archive-output FILE]`");
    g_autofree char *usual_folder =
        g_build_filename(given.workspace ? given.workspace : "", "analyze", NULL);
    const char *folder = given.folder ? given.folder : usual_folder;
    if (cleans)
        return cli_clean_folder(folder, given.dry_run, error);

    g_autofree char *marker =
        given.workspace ? g_build_filename(given.workspace, ".ramble-workspace", NULL) : NULL;
    g_autofree char *ending = g_strconcat(given.name_match ? given.name_match : "", ".cali", NULL);
    cli.ending =
        given.name_match || (marker && g_file_test(marker, G_FILE_TEST_EXISTS)) ? ending : NULL;
    if (archives)
        g_ptr_array_set_size(inputs, 0);
    if (given.workspace)
        g_ptr_array_add(inputs, (char *)given.workspace);
    cli.mostly_exclusive = !given.y_metric && !given.divisor && !given.tree_metric;
    const char *needed[] = {
        given.y_metric, given.divisor, given.tree_metric, USUAL_TREE_METRIC, "Bytes/Rep",
        "Flops/Rep",    "Reps"};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        cli_read_only(needed[i]);
    g_autoptr(tr_study) study = cli_load(inputs, notes, error);
    if (!study)
        return false;
    if (archives) {
        g_autofree char *usual = g_build_filename(given.workspace, "analyze.tar.gz", NULL);
        return cli_archive(study, given.workspace, folder, given.archive ? given.archive : usual,
                           error);
    }
    tr_image_format image = TR_IMAGE_PNG;
    bool chart_only = cli_wants_image(&image) && !given.folder && !given.workspace;
    return analyze(&(job){.study = study, .folder = chart_only ? NULL : folder}, notes, error);
}

const cli_command cli_analyze = {
    .name = "analyze",
    .operands = "INPUT... | --workspace-dir DIR [clean | archive]",
    .summary = "Chart where the time goes across a study, as `benchpark analyze` does.",
    .examples =
        "  treering analyze --workspace-dir workspace/ --top-n-regions 10\n"
        "  treering analyze profiles/ --group-regions-name --chart-type percentage -o share.pdf\n",
    .draws = true,
    .sections = {{"Study", study_options},
                 {"Series", region_options},
                 {"Values", cli_metric_options},
                 {"Chart", chart_options},
                 {NULL, cli_chart_options},
                 CLI_INPUT_SECTIONS,
                 {"Output", file_options},
                 {NULL, cli_output_options}},
    .run = run,
};
