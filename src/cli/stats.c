#include "analysis/runs/where.h"
#include "analysis/stats/ensemble.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/commands.h"

static struct {
    GPtrArray *percentiles, *compared;
    bool correlate;
    double alpha;
} given = {.alpha = 0.05};

static const cli_option options[] = {
    {"percentiles", "P,P...", "the percentiles to give (default: 25,75)",
     .list = &given.percentiles},
    {"correlate", NULL, "correlate the two metrics after --metric, across the runs",
     .flag = &given.correlate},
    {"compare", "KEY=A KEY=B", "test whether the runs that fit each condition differ",
     .list = &given.compared, .greedy = CLI_WORDS},
    {"alpha", "X", "the level of that test (default: 0.05)", .numbers = &given.alpha, .least = 1e-9,
     .most = 0.5},
    {0},
};

static bool parse_percentiles(GArray *percentiles, GError **error)
{
    if (given.percentiles->len == 0)
        g_ptr_array_add(given.percentiles, "25,75");
    cli_split_keys(given.percentiles, NULL);
    for (size_t i = 0; i < given.percentiles->len; i++) {
        const char *word = given.percentiles->pdata[i];
        double percent = 0;
        if (!tr_parse_number(tr_str_of(word), &percent) || percent < 0 || percent > 100)
            return tr_fail(error, TR_ERROR_USAGE,
                           "--percentiles takes numbers from 0 to 100, not '%s'", word);
        g_array_append_val(percentiles, percent);
    }
    return true;
}

static bool choose_runs(const tr_study *study, const char *text, GPtrArray *chosen, GError **error)
{
    g_autoptr(tr_condition) condition = tr_condition_new(text, study->runs, error);
    for (size_t i = 0; condition && i < study->runs->len; i++)
        if (tr_condition_holds(condition, tr_study_run(study, i)))
            g_ptr_array_add(chosen, study->runs->pdata[i]);
    return condition && (chosen->len > 0 || tr_condition_unmet(condition, study->runs, error));
}

static tr_table *compare(const tr_study *study, const GArray *measures, tr_notes *notes,
                         GError **error)
{
    if (given.compared->len != 2 || measures->len != 1 || given.correlate) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "--compare takes two conditions and one metric");
        return NULL;
    }
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_autoptr(GPtrArray) second = g_ptr_array_new();
    tr_group a = {.runs = first, .label = given.compared->pdata[0]},
             b = {.runs = second, .label = given.compared->pdata[1]};
    if (!cli_refuse_groups(error) || !choose_runs(study, a.label, first, error) ||
        !choose_runs(study, b.label, second, error))
        return NULL;
    if (first->len < 2 || second->len < 2)
        tr_note(notes, "a test needs two runs or more on each side");
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    g_ptr_array_add(both, &a);
    g_ptr_array_add(both, &b);
    tr_note_mixed_groups(study->runs, both, false, notes);
    return tr_compare_groups(study, &a, &b, &g_array_index(measures, tr_measure, 0), given.alpha);
}

static tr_table *describe(const tr_study *study, const GArray *measures, tr_notes *notes,
                          GError **error)
{
    g_autoptr(GArray) percentiles = g_array_new(false, false, sizeof(double));
    g_autoptr(GPtrArray) groups = parse_percentiles(percentiles, error)
                                      ? tr_group_runs(study->runs, cli.group_by, error)
                                      : NULL;
    if (!groups)
        return NULL;
    tr_ensemble ensemble = {.groups = groups, .keys = cli.group_by};
    if (!given.correlate) {
        tr_note_mixed_groups(study->runs, groups, true, notes);
        return tr_describe_runs(study, ensemble, measures, percentiles);
    }
    if (measures->len == 2)
        return tr_correlate_runs(study, ensemble, &g_array_index(measures, tr_measure, 0),
                                 &g_array_index(measures, tr_measure, 1));
    g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                "--correlate needs --metric twice, with two different metrics");
    return NULL;
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    cli_read_only(NULL);
    g_autoptr(tr_study) study = cli_refuse_each_rank(error) ? cli_load(inputs, notes, error) : NULL;
    g_autoptr(GArray) measures =
        study ? cli_measures(study, false, TR_VIEW_STORED, notes, error) : NULL;
    if (!measures)
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t m = 0; m < measures->len; m++) {
        g_array_index(measures, tr_measure, m).over_entering_ranks = true;
        g_ptr_array_add(names,
                        (char *)tr_measure_name(&g_array_index(measures, tr_measure, m), study));
    }
    bool compares = given.compared->len > 0;
    g_autoptr(tr_table) table = (compares ? compare : describe)(study, measures, notes, error);
    if (!table)
        return false;
    cli_page page = cli_page_open();
    g_autofree char *metrics = tr_text_list(names, 4);
    if (compares)
        tr_render_caption(page.sink, page.style, "%s: a is %s, b is %s", metrics,
                          (char *)given.compared->pdata[0], (char *)given.compared->pdata[1]);
    else
        tr_render_caption(page.sink, page.style, "%s across %u run%s", metrics, study->runs->len,
                          tr_plural(study->runs->len));
    tr_render_table(page.sink, table, page.style);
    return cli_page_close(page, error);
}

const cli_command cli_stats = {
    .name = "stats",
    .operands = "INPUT...",
    .summary =
        "Give each region's statistics across runs, correlate metrics, or compare two groups.",
    .examples = "  treering stats profiles/ --group-by ranks --exclusive\n"
                "  treering stats profiles/ --correlate --metric time --metric 'Memory bound'\n"
                "  treering stats profiles/ --compare compiler=gcc compiler=clang\n",
    .sections = {{"Statistics", options}, CLI_USUAL_SECTIONS},
    .run = run,
};
