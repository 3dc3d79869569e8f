#include "cli/input.h"

#include "analysis/runs/keys.h"
#include "analysis/runs/where.h"
#include "base/text.h"
#include "cli/output.h"
#include "formats/load.h"

cli_request cli;

enum { EACH_RANK = TR_REDUCE_MAX + 1 };

static struct {
    GPtrArray *where, *path_attributes;
    int time_unit, threads, reduce;
    bool skip_bad, inclusive, exclusive;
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
    {"path-attributes", "A,B", "Caliper: these attributes form the call path",
     .list = &given.path_attributes},
    {"time-unit", "s|ms|us|ns", "the unit of times in files that do not say theirs",
     .choice = &given.time_unit, .first = 1},
    {"threads", "N", "read with N threads (default: one on each core)", 'j',
     .integer = &given.threads, .least = 1, .most = 1024},
    {0},
};

const cli_option cli_metric_options[] = {
    {"metric", "NAME", "the metric, by alias or full name", 'm', .list = &cli.metrics},
    {"inclusive", NULL, "count a region with all that it calls", .flag = &given.inclusive},
    {"exclusive", NULL, "count a region without what it calls", .flag = &given.exclusive},
    {"reduce", "mean|sum|min|max|none", "how to reduce over ranks (default: mean)",
     .choice = &given.reduce},
    {0},
};

/* "a,b" stands for two entries, unless it is a key of one of `runs`. */
static void split_at_commas(GPtrArray *list, const GPtrArray *runs)
{
    for (guint i = list->len; i-- > 0;) {
        if (runs && tr_require_key(runs, list->pdata[i], NULL))
            continue;
        g_auto(GStrv) parts = g_strsplit(g_ptr_array_remove_index(list, i), ",", -1);
        for (guint p = 0; parts[p]; p++)
            g_ptr_array_insert(list, (int)(i + p), (char *)g_intern_string(g_strstrip(parts[p])));
    }
}

static GPtrArray *read_runs(const GPtrArray *paths, tr_notes *notes, GError **error)
{
    static const char *const UNITS[] = {NULL, "s", "ms", "us", "ns"};
    split_at_commas(given.path_attributes, NULL);
    g_autofree const char **attributes = g_new0(const char *, given.path_attributes->len + 1);
    for (size_t i = 0; i < given.path_attributes->len; i++)
        attributes[i] = given.path_attributes->pdata[i];
    tr_load_opts opts = {
        .read = {.path_attributes = *attributes ? attributes : NULL,
                 .time_unit = UNITS[given.time_unit],
                 .keep_ranks = cli.keep_ranks || cli_each_rank(),
                 .only_metrics = cli.only_metrics,
                 .only_exclusive =
                     cli.mostly_exclusive && cli.metrics->len == 0 && !given.inclusive},
        .ending = cli.ending,
        .skip_bad = given.skip_bad,
        .threads = given.threads,
        .progress = cli_show_progress,
    };
    GPtrArray *runs = tr_load((const char *const *)paths->pdata, paths->len, &opts, notes, error);
    cli_end_progress();
    if (given.skip_bad) /* what was left out is listed even if the command then fails */
        cli_print_notes(notes);
    return runs;
}

tr_study *cli_load(const GPtrArray *paths, tr_notes *notes, GError **error)
{
    if (paths->len == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "no input; name a profile, or a folder of them");
        return NULL;
    }
    g_autoptr(GPtrArray) runs = read_runs(paths, notes, error);
    if (!runs || !tr_keep_runs(runs, given.where, error))
        return NULL;
    split_at_commas(cli.group_by, runs);
    return tr_study_new(g_steal_pointer(&runs), error);
}

void cli_read_only(const char *name)
{
    if (!cli.only_metrics)
        cli.only_metrics = g_ptr_array_copy(cli.metrics, NULL, NULL);
    if (name)
        g_ptr_array_add(cli.only_metrics, (char *)name);
}

bool cli_each_rank(void)
{
    return given.reduce == EACH_RANK;
}

static bool chosen_view(tr_view *view, GError **error)
{
    *view = given.inclusive   ? TR_VIEW_INCLUSIVE
            : given.exclusive ? TR_VIEW_EXCLUSIVE
                              : TR_VIEW_STORED;
    return !(given.inclusive && given.exclusive) ||
           tr_fail(error, TR_ERROR_USAGE, "--inclusive and --exclusive exclude each other");
}

bool cli_one_metric(const char **name, tr_view *view, tr_reduce *reduce, GError **error)
{
    if (cli.metrics->len > 1)
        return tr_fail(error, TR_ERROR_USAGE, "this command takes one --metric");
    if (cli_each_rank())
        return tr_fail(error, TR_ERROR_USAGE,
                       "only `table` lists each rank; reduce by mean, sum, min or max");
    *name = cli.metrics->len > 0 ? cli.metrics->pdata[0] : NULL;
    *reduce = (tr_reduce)given.reduce;
    return chosen_view(view, error);
}

static bool find_measure(const tr_study *study, const char *name, tr_view usual,
                         tr_measure *measure, GError **error)
{
    tr_view view = TR_VIEW_STORED;
    *measure = (tr_measure){.reduce = cli_each_rank() ? TR_REDUCE_MEAN : (tr_reduce)given.reduce};
    if (!chosen_view(&view, error) || !tr_measure_find(measure, study, name, error))
        return false;
    tr_measure as_usual = tr_measure_in_view(*measure, usual);
    if (view != TR_VIEW_STORED)
        measure->view = view;
    else if (measure->view == TR_VIEW_STORED && tr_measure_check(&as_usual, study, NULL))
        measure->view = usual;
    return tr_measure_check(measure, study, error);
}

bool cli_measure(const tr_study *study, tr_view usual, tr_measure *measure, tr_notes *notes,
                 GError **error)
{
    const char *name = NULL;
    tr_view view = TR_VIEW_STORED;
    tr_reduce reduce = TR_REDUCE_MEAN;
    if (!cli_one_metric(&name, &view, &reduce, error) ||
        !find_measure(study, name, usual, measure, error))
        return false;
    tr_measure_note_surprises(measure, study, notes);
    return true;
}

static bool is_listed(const GArray *measures, const tr_measure *measure, const tr_study *study)
{
    for (size_t m = 0; m < measures->len; m++)
        if (tr_measure_name(&g_array_index(measures, tr_measure, m), study) ==
            tr_measure_name(measure, study))
            return true;
    return false;
}

GArray *cli_measures(const tr_study *study, bool all, tr_view usual, tr_notes *notes,
                     GError **error)
{
    tr_view view = TR_VIEW_STORED;
    if (!chosen_view(&view, error))
        return NULL;
    all = all && cli.metrics->len == 0 && study->metrics->len > 0;
    g_autoptr(GPtrArray) names = all ? tr_metric_names(study) : g_ptr_array_ref(cli.metrics);
    g_autoptr(GArray) measures = g_array_new(false, false, sizeof(tr_measure));
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    for (size_t i = 0; i < MAX(names->len, 1); i++) {
        tr_measure measure;
        char *name = names->len > 0 ? names->pdata[i] : NULL;
        if (find_measure(study, name, usual, &measure, all ? NULL : error)) {
            if (!is_listed(measures, &measure, study))
                g_array_append_val(measures, measure);
        } else if (all) {
            g_ptr_array_add(left_out, name);
        } else {
            return NULL;
        }
    }
    g_autofree char *list = tr_text_list(left_out, 6);
    if (left_out->len > 0)
        tr_note(notes, "left out what has no %s view: %s", tr_kind_name((tr_kind)view), list);
    return g_steal_pointer(&measures);
}
