#include "cli/input.h"

#include "analysis/runs/groups.h"
#include "analysis/runs/keys.h"
#include "analysis/runs/where.h"
#include "analysis/tree/ranks.h"
#include "cli/output.h"
#include "formats/profile/load.h"

cli_request cli;

static struct {
    GPtrArray *where, *path_attributes, *metadata, *parameters, *values;
    const char *pattern, *split_by, *region;
    int time_unit, detail, stored, decimal;
    bool skip_bad, files_as_ranks;
} given;

const cli_option cli_run_options[] = {
    {"where", "KEY=VALUE", "keep the runs whose metadata fits; also != < <= > >= ~; repeatable",
     .list = &given.where},
    {"group-by", "KEY", "take the runs with one value of KEY together; repeatable",
     .list = &cli.group_by},
    {0},
};

const cli_option cli_reading_options[] = {
    {"skip-bad", NULL, "go on without the files that cannot be read, and list them",
     .flag = &given.skip_bad},
    {"files-as-ranks", NULL, "read the files of each folder as the ranks of one run",
     .flag = &given.files_as_ranks},
    {"meta", "KEY=VALUE", "give every run this metadata; repeatable", .list = &given.metadata},
    {"pattern", "PATTERN",
     "take metadata from names, and only what fits: 'lulesh-{ranks}cores.json'",
     .text = &given.pattern},
    {"time-unit", "s|ms|us|ns", "the unit of times in files that do not say theirs",
     .choice = &given.time_unit, .first = 1},
    {"threads", "N", "work on N threads (default: one on each core)", 'j', .integer = &cli.threads,
     .least = 1, .most = 1024},
    {0},
};

const cli_option cli_format_options[] = {
    {"path-attributes", "A,B", "Caliper: these attributes form the call path",
     .list = &given.path_attributes},
    {"split-by", "ATTRIBUTE", "Caliper: give each region a child for each value of this attribute",
     .text = &given.split_by},
    {"detail", "frames|loops|lines", "HPCToolkit: what becomes a region (default: frames)",
     .choice = &given.detail},
    CLI_PARTIAL_OPTION,
    {"region-column", "NAME", "tables: the column of regions or call paths", .text = &given.region},
    {"param-columns", "A,B", "tables: columns that hold a run's parameters",
     .list = &given.parameters},
    {"value-columns", "A,B", "tables: columns that hold measurements", .list = &given.values},
    {"stored", "inclusive|exclusive",
     "tables and Extra-P: what the values are (default: exclusive)", .choice = &given.stored,
     .first = TR_KIND_INCLUSIVE},
    {"decimal", "point|comma", "tables: the decimal mark, where the numbers leave it open",
     .choice = &given.decimal, .first = 1},
    {0},
};

void cli_split_keys(GPtrArray *list, const GPtrArray *runs)
{
    for (guint i = list->len; i-- > 0;) {
        if (runs && tr_require_key(runs, list->pdata[i], NULL))
            continue;
        g_auto(GStrv) parts = g_strsplit(g_ptr_array_remove_index(list, i), ",", -1);
        for (guint p = 0; parts[p]; p++)
            g_ptr_array_insert(list, (int)(i + p), (char *)g_intern_string(g_strstrip(parts[p])));
    }
}

char cli_decimal_mark(void)
{
    return "\0.,"[given.decimal];
}

const GPtrArray *cli_given_metadata(void)
{
    return given.metadata;
}

static bool needs_ranks(bool everything)
{
    return everything || cli.keep_ranks || cli_each_rank() || given.files_as_ranks;
}

/* `everything` asks for all metrics of each rank, whatever the command needs. */
static GPtrArray *read_files(const GPtrArray *paths, bool everything, tr_notes *notes,
                             GError **error)
{
    static const char *const UNITS[] = {NULL, "s", "ms", "us", "ns"};
    for (size_t i = 0; i < given.metadata->len; i++) {
        const char *pair = given.metadata->pdata[i];
        if (*pair == '=' || !strchr(pair, '=')) {
            g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "--meta takes KEY=VALUE, not '%s'", pair);
            return NULL;
        }
    }
    cli_split_keys(given.path_attributes, NULL);
    cli_split_keys(given.parameters, NULL);
    cli_split_keys(given.values, NULL);
    g_autofree const char **attributes = g_new0(const char *, given.path_attributes->len + 1);
    for (size_t i = 0; i < given.path_attributes->len; i++)
        attributes[i] = given.path_attributes->pdata[i];
    tr_load_opts opts = {
        .read = {.path_attributes = *attributes ? attributes : NULL,
                 .split_by = given.split_by,
                 .detail = (tr_detail)given.detail,
                 .table = {.region = given.region,
                           .parameters = given.parameters,
                           .values = given.values,
                           .kind = (tr_kind)given.stored,
                           .decimal_mark = cli_decimal_mark()},
                 .time_unit = UNITS[given.time_unit],
                 .partial_traces = cli.partial,
                 .function_totals = cli.function_totals && !cli_follows_paths(),
                 .keep_ranks = needs_ranks(everything),
                 .only_metrics = everything ? NULL : cli.only_metrics,
                 .only_exclusive = !everything && cli.mostly_exclusive && cli_metrics->len == 0 &&
                                   !cli_asks_inclusive()},
        .metadata = given.metadata,
        .pattern = given.pattern,
        .ending = cli.ending,
        .skip_bad = given.skip_bad,
        .threads = cli.threads,
        .progress = cli_show_progress,
    };
    GPtrArray *runs = tr_load((const char *const *)paths->pdata, paths->len, &opts, notes, error);
    cli_end_progress();
    if (given.skip_bad) /* what was left out is listed even if the command then fails */
        cli_print_notes(notes);
    return runs;
}

static bool says_how_to_read(void)
{
    return given.metadata->len + given.path_attributes->len + given.parameters->len +
                   given.values->len >
               0 ||
           given.pattern || given.split_by || given.region || given.time_unit || given.detail ||
           given.stored || given.decimal || cli.partial;
}

/* The runs of the files, and then those of the studies in memory. */
static GPtrArray *read_inputs(const GPtrArray *inputs, bool everything, tr_notes *notes,
                              GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (size_t i = 0; i < inputs->len; i++)
        if (!cli_is_study(inputs->pdata[i]))
            g_ptr_array_add(paths, inputs->pdata[i]);
    if (paths->len < inputs->len && says_how_to_read()) {
        g_set_error(
            error, TR_ERROR, TR_ERROR_USAGE,
            "the options on how to read files do not apply to a study that is read already");
        return NULL;
    }
    g_autoptr(GPtrArray) runs =
        paths->len > 0 ? read_files(paths, everything, notes, error) : tr_runs_new();
    for (size_t i = 0; runs && i < inputs->len; i++)
        if (cli_is_study(inputs->pdata[i]) &&
            !cli_copy_study(inputs->pdata[i], needs_ranks(everything), runs, notes, error))
            return NULL;
    return g_steal_pointer(&runs);
}

static GPtrArray *read_runs(const GPtrArray *paths, bool everything, tr_notes *notes,
                            GError **error)
{
    if (paths->len == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "no input; name a profile, or a folder of them");
        return NULL;
    }
    g_autoptr(GPtrArray) files = read_inputs(paths, everything, notes, error);
    return files && given.files_as_ranks ? tr_join_ranks(files, error) : g_steal_pointer(&files);
}

GPtrArray *cli_read_all_runs(const GPtrArray *paths, tr_notes *notes, GError **error)
{
    return read_runs(paths, false, notes, error);
}

GPtrArray *cli_read_runs(const GPtrArray *paths, tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) runs = read_runs(paths, cli_changes_regions(), notes, error);
    return runs && tr_keep_runs(runs, given.where, error) ? g_steal_pointer(&runs) : NULL;
}

tr_study *cli_make_study(GPtrArray *runs, tr_notes *notes, GError **error)
{
    cli_split_keys(cli.group_by, runs);
    tr_note_partial_runs(runs, notes);
    g_autoptr(tr_study) study = tr_study_new(runs, error);
    if (study)
        cli_inherit_formulas(study);
    return study && cli_apply_region_options(&study, cli_reduction(), notes, error)
               ? g_steal_pointer(&study)
               : NULL;
}

tr_study *cli_load(const GPtrArray *paths, tr_notes *notes, GError **error)
{
    GPtrArray *runs = cli_read_runs(paths, notes, error);
    return runs ? cli_make_study(runs, notes, error) : NULL;
}

tr_study *cli_load_averaged(const GPtrArray *paths, tr_notes *notes, GError **error)
{
    tr_study *study = cli_refuse_groups(error) ? cli_load(paths, notes, error) : NULL;
    if (study && study->runs->len > 1) {
        g_autoptr(GPtrArray) all = tr_group_runs(study->runs, cli.group_by, NULL);
        tr_note(notes, "the values are means over %u runs", study->runs->len);
        tr_note_mixed_groups(study->runs, all, false, notes);
    }
    return study;
}

bool cli_refuse_groups(GError **error)
{
    return cli.group_by->len == 0 ||
           tr_fail(error, TR_ERROR_USAGE,
                   "--group-by does not apply here; choose runs with --where");
}

void cli_read_only(const char *name)
{
    if (!cli.only_metrics)
        cli.only_metrics = g_ptr_array_copy(cli_metrics, NULL, NULL);
    if (name)
        g_ptr_array_add(cli.only_metrics, (char *)name);
}
