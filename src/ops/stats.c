#include "analysis/runs/where.h"
#include "analysis/stats/ensemble.h"
#include "base/number.h"
#include "base/text.h"
#include "data/profile/labels.h"
#include "ops/inputs/study.h"
#include "render/terminal.h"

typedef struct {
    GPtrArray *percentiles, *compared;
    bool correlate;
    double alpha;
    tr_better better;
} options;

typedef struct {
    const tr_table *table;
    const char *answer; /* or NULL */
    const char *caption;
} result;

static const tr_option own_options[] = {
    {"percentiles", "P,P...", "the percentiles to give (default: 25,75)", TR_OWN(percentiles)},
    {"correlate", NULL, "correlate the two metrics after --metric, across the runs",
     TR_OWN(correlate)},
    {"compare", "KEY=A KEY=B", "test whether the runs that fit each condition differ",
     TR_OWN(compared), .greed = TR_WORDS},
    {"alpha", "X", "the level of that test (default: 0.05)", TR_OWN(alpha), .min = 1e-9, .max = 0.5,
     .usual = 0.05},
    {"better", "lower|higher", "which mean that test prefers, if the metric's name does not tell",
     TR_OWN(better), .first = TR_BETTER_LOWER},
    {0},
};

static bool parse_percentiles(tr_request *r, GArray *percentiles, GError **error)
{
    const options *o = r->options;
    if (o->percentiles->len == 0)
        g_ptr_array_add(o->percentiles, "25,75");
    tr_split_keys(r, o->percentiles, NULL);
    for (size_t i = 0; i < o->percentiles->len; i++) {
        const char *word = o->percentiles->pdata[i];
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

static tr_table *compare(tr_request *r, const tr_study *study, const GArray *measures,
                         GError **error)
{
    const options *o = r->options;
    if (o->compared->len != 2 || measures->len != 1 || o->correlate) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "--compare takes two conditions and one metric");
        return NULL;
    }
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_autoptr(GPtrArray) second = g_ptr_array_new();
    tr_group a = {.runs = first, .label = o->compared->pdata[0]},
             b = {.runs = second, .label = o->compared->pdata[1]};
    if (!tr_refuse_groups(r, error) || !choose_runs(study, a.label, first, error) ||
        !choose_runs(study, b.label, second, error))
        return NULL;
    if (first->len < 2 || second->len < 2)
        tr_note(r->notes, "a test needs two runs or more on each side");
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    g_ptr_array_add(both, &a);
    g_ptr_array_add(both, &b);
    tr_note_mixed_groups(study->runs, both, false, r->notes);
    const tr_measure *measure = &g_array_index(measures, tr_measure, 0);
    tr_better better = o->better ? o->better : measure->metric->better;
    if (better == TR_BETTER_UNKNOWN)
        tr_note(r->notes, "no mean of '%s' is preferred without --better lower or --better higher",
                measure->metric->family);
    return tr_compare_groups(study, &a, &b, measure, better, o->alpha);
}

static tr_table *describe(tr_request *r, const tr_study *study, const GArray *measures,
                          GError **error)
{
    const options *o = r->options;
    bool wants_percentiles = o->percentiles->len > 0;
    g_autoptr(GArray) percentiles = g_array_new(false, false, sizeof(double));
    g_autoptr(GPtrArray) groups = parse_percentiles(r, percentiles, error)
                                      ? tr_group_runs(study->runs, r->study.group_by, error)
                                      : NULL;
    if (!groups)
        return NULL;
    tr_ensemble ensemble = {
        .groups = groups, .keys = r->study.group_by, .wants_percentiles = wants_percentiles};
    if (!o->correlate) {
        tr_note_mixed_groups(study->runs, groups, true, r->notes);
        return tr_describe_runs(study, ensemble, measures, percentiles);
    }
    if (measures->len == 2)
        return tr_correlate_runs(study, ensemble, &g_array_index(measures, tr_measure, 0),
                                 &g_array_index(measures, tr_measure, 1));
    g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                "--correlate needs --metric twice, with two different metrics");
    return NULL;
}

static char *count_differences(const tr_table *table, double alpha)
{
    size_t tested = 0, different = 0;
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        double p = tr_table_get(table, row, "p_value").number;
        tested += !isnan(p);
        different += p < alpha;
    }
    if (tested == 0)
        return NULL;
    return g_strdup_printf(
        "%zu of %zu region%s differ%s with p < %s; by chance alone, about %s would.", different,
        tested, tr_plural(tested), different == 1 ? "s" : "", tr_number_short(alpha, 3).text,
        tr_number_short(alpha * (double)tested, 2).text);
}

/* Relative to its mean, of the regions that reach 1% of the largest. */
static char *name_largest_spread(const tr_table *table, const char *unit)
{
    double largest = 0, worst_ratio = 0;
    for (size_t row = 0; row < tr_table_rows(table); row++)
        largest = fmax(largest, tr_table_get(table, row, "mean").number);
    size_t worst = 0;
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        double mean = tr_table_get(table, row, "mean").number,
               ratio = tr_table_get(table, row, "stddev").number / mean;
        if (mean > largest / 100 && ratio > worst_ratio) {
            worst_ratio = ratio;
            worst = row;
        }
    }
    if (worst_ratio == 0)
        return NULL;
    g_autofree char *name = tr_node_phrase(table->tree, tr_table_get(table, worst, "path").node),
                    *mean = tr_print_amount(tr_table_get(table, worst, "mean").number, unit);
    return g_strdup_printf("Of the larger regions, %s varies most: by %s about a mean of %s.", name,
                           tr_print_share(worst_ratio).text, mean);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    tr_read_only(r, NULL);
    if (!tr_refuse_each_rank(r, error))
        return false;
    const tr_study *study = tr_keep(a, tr_load_study(r, r->inputs, error), tr_study_free);
    g_autoptr(GArray) measures =
        study ? tr_chosen_measures(r, study, false, TR_VIEW_STORED, error) : NULL;
    if (!measures)
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t m = 0; m < measures->len; m++) {
        tr_measure *measure = &g_array_index(measures, tr_measure, m);
        measure->over_entering_ranks = true;
        g_ptr_array_add(names, (char *)tr_measure_name(measure, study));
    }
    bool compares = o->compared->len > 0;
    made->table =
        tr_keep(a, (compares ? compare : describe)(r, study, measures, error), tr_table_free);
    if (!made->table)
        return false;
    if (compares)
        made->answer = tr_keep(a, count_differences(made->table, o->alpha), g_free);
    else if (measures->len == 1)
        made->answer = tr_keep(
            a,
            name_largest_spread(made->table, g_array_index(measures, tr_measure, 0).metric->unit),
            g_free);
    g_autofree char *metrics = tr_text_list(names, 4);
    char *caption =
        compares ? g_strdup_printf("%s: a is %s, b is %s", metrics, (char *)o->compared->pdata[0],
                                   (char *)o->compared->pdata[1])
                 : g_strdup_printf("%s across %u run%s", metrics, study->runs->len,
                                   tr_plural(study->runs->len));
    made->caption = tr_keep(a, caption, g_free);
    return true;
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    if (made->answer) {
        tr_output_line(out, "%s", made->answer);
        tr_output_gap(out);
    }
    tr_output_line(out, "%s", made->caption);
    tr_output_table(out, made->table);
    return true;
}

const tr_op tr_op_stats = {
    .name = "stats",
    .operands = "INPUT...",
    .summary = "Give statistics across runs, or test whether two groups differ.",
    .examples = "  treering stats profiles/ --group-by ranks --exclusive\n"
                "  treering stats profiles/ --correlate --metric time --metric 'Memory bound'\n"
                "  treering stats profiles/ --compare compiler=gcc compiler=clang\n",
    .sections = {{"Statistics", own_options}, TR_USUAL_SECTIONS},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
