#include "analysis/tree/diff.h"

#include "analysis/stats/inference.h"
#include "base/number.h"
#include "data/profile/activity.h"
#include "data/profile/code.h"

/* The CPU time that one sample stands for, in the mean over all these runs and their ranks. 0 if
 * the measure is not a sampled time. */
static double seconds_per_sample(const GPtrArray *runs, const tr_measure *measure)
{
    double sum = 0;
    for (size_t i = 0; i < runs->len && strcmp(measure->metric->name, "time") == 0; i++) {
        const tr_run *run = runs->pdata[i];
        size_t ranks = measure->reduce == TR_REDUCE_MEAN ? MAX(run->located_ranks, 1) : 1;
        sum += tr_code_period(run->code) / (double)ranks;
    }
    return sum / runs->len / runs->len;
}

/* A function's count of samples varies at most as a Poisson count does. Calls are timed exactly,
 * and so is the whole process. */
static bool is_sampling_noise(const tr_tree *tree, tr_node node, const double values[2],
                              const double sample_s[2])
{
    const double deviations = 3;
    double variance = fmax(values[0], values[1]) * (sample_s[0] + sample_s[1]);
    return tr_is_estimated(tree->name[node]) && tree->parent[node] != TR_NO_NODE &&
           fabs(values[1] - values[0]) <= deviations * sqrt(variance);
}

tr_table *tr_diff_table(const tr_study *study, tr_sides sides, const tr_measure *measure,
                        tr_better better, size_t top, size_t *within_noise)
{
    const double sample_s[] = {seconds_per_sample(sides.old, measure),
                               seconds_per_sample(sides.new, measure)};
    bool is_sampled = sample_s[0] + sample_s[1] > 0;
    g_autofree tr_tally *old = tr_tally_nodes(study, sides.old, measure);
    g_autofree tr_tally *new = tr_tally_nodes(study, sides.new, measure);
    const char *unit = measure->metric->unit;
    bool repeats = sides.old->len > 1 && sides.new->len > 1, one_sided = false;
    for (size_t node = 0; node < study->tree->count; node++)
        one_sided |= !old[node].count != !new[node].count;

    tr_table *table = tr_table_new(study->tree);
    const tr_heading headings[] = {
        {.name = "path", .type = TR_CELL_PATH},
        {.name = "name", .type = TR_CELL_TEXT, .detail = true},
        {.name = "old", .unit = unit},
        {.name = "new", .unit = unit},
        {.name = "change", .unit = unit},
        {.name = "ratio", .title = "new / old"},
        {.name = "speedup", .optional = true, .detail = better == TR_BETTER_UNKNOWN},
        {.name = "p_value", .detail = !repeats},
        {.name = "only", .type = TR_CELL_TEXT, .title = "only in", .detail = !one_sided},
    };
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    if (is_sampled)
        tr_table_column(table, (tr_heading){"sampling_noise", TR_CELL_FLAG, .detail = true});
    for (tr_node node = 0; node < study->tree->count; node++) {
        double before = tr_tally_mean(&old[node]), after = tr_tally_mean(&new[node]);
        if (isnan(before) && isnan(after))
            continue;
        bool is_noise =
            is_sampled &&
            is_sampling_noise(study->tree, node, (double[]){tr_or_zero(before), tr_or_zero(after)},
                              sample_s);
        if (is_noise && within_noise) {
            ++*within_noise;
            continue;
        }
        tr_table_node(table, node);
        tr_table_text(table, study->tree->name[node]);
        double speedup = better == TR_BETTER_HIGHER  ? after / before
                         : better == TR_BETTER_LOWER ? before / after
                                                     : NAN;
        const double numbers[] = {before,         after,   tr_or_zero(after) - tr_or_zero(before),
                                  after / before, speedup, tr_welch_test(&old[node], &new[node]).p};
        tr_table_numbers(table, numbers, G_N_ELEMENTS(numbers));
        tr_table_text(table, isnan(before) ? "new" : isnan(after) ? "old" : NULL);
        if (is_sampled)
            tr_table_number(table, is_noise);
    }
    tr_table_rank(table, 0, "change", true, top);
    return table;
}

static double mean_total(const GPtrArray *runs, const tr_measure *measure)
{
    tr_measure exclusive = tr_measure_in_view(*measure, TR_VIEW_EXCLUSIVE);
    double total = 0;
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        g_autofree double *values = tr_measure_rows(&exclusive, run);
        for (size_t row = 0; row < run->rows; row++)
            total += tr_or_zero(values[row]);
    }
    return total / runs->len;
}

char *tr_diff_summary(const tr_study *study, tr_sides sides, const tr_measure *measure)
{
    if (!tr_measure_adds_up(measure, study))
        return NULL;
    double before = mean_total(sides.old, measure), after = mean_total(sides.new, measure);
    const char *unit = measure->metric->unit;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "All regions together: %s -> %s%s%s", tr_number_readable(before).text,
                    tr_number_readable(after).text, *unit ? " " : "", unit);
    if (before > 0 && after >= 2 * before)
        g_string_append_printf(text, " (%s times as much)",
                               tr_number_short(after / before, 3).text);
    else if (before > 0)
        g_string_append_printf(text, " (%s%s%%)", after > before ? "+" : "",
                               tr_number_fixed(100 * (after / before - 1), 1, false).text);
    return g_string_free(g_string_append_c(text, '.'), false);
}
