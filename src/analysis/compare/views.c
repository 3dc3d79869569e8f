#include "analysis/compare/views.h"

#include "base/markdown.h"

/* Of the judgements that have a change; the others come first. */
static bool has_one_metric(const tr_comparison *c)
{
    for (size_t i = 1; i < c->judgements->len; i++) {
        const tr_judgement *j = tr_judgement_at(c, i);
        if (j[-1].verdict > TR_MISSING && strcmp(j->metric, j[-1].metric) != 0)
            return false;
    }
    return true;
}

static void add_values(tr_table *table, const double values[TR_SIDES], const char *unit,
                       bool for_people)
{
    double factor = for_people ? tr_suit_unit(fmax(values[TR_OLD], values[TR_NEW]), &unit) : 1;
    tr_table_numbers(table, (double[]){factor * values[TR_OLD], factor * values[TR_NEW]}, TR_SIDES);
    tr_table_text(table, unit);
}

/* People get one column, such as "3+5", so that a narrow table does not show only one side. */
static void add_runs(tr_table *table, const double runs[TR_SIDES], bool for_people)
{
    if (!for_people) {
        tr_table_numbers(table, runs, TR_SIDES);
        return;
    }
    g_autofree char *both = g_strdup_printf("%.0f+%.0f", runs[TR_OLD], runs[TR_NEW]);
    tr_table_text(table, isnan(runs[TR_OLD] + runs[TR_NEW]) ? NULL : tr_table_keep(table, both));
}

static tr_table *new_judgements_table(bool for_people)
{
    static const tr_heading CHANGE[] = {{"benchmark", TR_CELL_TEXT},
                                        {"metric", TR_CELL_TEXT},
                                        {"old"},
                                        {"new"},
                                        {"unit", TR_CELL_TEXT},
                                        {"change", TR_CELL_SHARE},
                                        {"low", TR_CELL_SHARE, .optional = true},
                                        {"high", TR_CELL_SHARE, .optional = true}};
    static const tr_heading VERDICT[] = {{"p_value", .detail = true},
                                         {"verdict", TR_CELL_TEXT},
                                         {"better", TR_CELL_TEXT, .detail = true},
                                         {"regions", TR_CELL_TEXTS, .detail = true},
                                         {"reason", TR_CELL_TEXT, .detail = true}};
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, CHANGE, G_N_ELEMENTS(CHANGE));
    if (for_people)
        tr_table_column(table, (tr_heading){"runs", TR_CELL_TEXT, .optional = true});
    else
        tr_table_columns(table, (tr_heading[]){{"old_runs"}, {"new_runs"}}, TR_SIDES);
    tr_table_columns(table, VERDICT, G_N_ELEMENTS(VERDICT));
    return table;
}

tr_table *tr_judgements_table(const tr_comparison *comparison, bool for_people)
{
    tr_table *table = new_judgements_table(for_people);
    for (size_t i = 0; i < comparison->judgements->len; i++) {
        const tr_judgement *j = tr_judgement_at(comparison, i);
        g_autoptr(GString) regions = g_string_new(NULL);
        for (size_t r = 0; r < j->culprits->len; r++)
            g_string_append(
                g_string_append(regions, g_array_index(j->culprits, tr_culprit, r).path),
                TR_ITEM_END);
        tr_table_text(table, j->benchmark);
        tr_table_text(table, j->metric);
        add_values(table, j->values, j->unit, for_people);
        tr_table_numbers(table, (double[]){j->change, j->low, j->high}, 3);
        add_runs(table, j->runs, for_people);
        tr_table_number(table, j->p);
        tr_table_text(table, TR_VERDICT_WORDS[j->verdict]);
        tr_table_text(table, TR_BETTER_WORDS[j->better]);
        tr_table_text(table, tr_table_keep(table, regions->str));
        tr_table_text(table, j->reason);
    }
    return table;
}

tr_table *tr_culprits_table(const tr_comparison *comparison)
{
    static const tr_heading HEADINGS[] = {
        {"benchmark", TR_CELL_TEXT}, {"region", TR_CELL_TEXT}, {"old"}, {"new"},
        {"unit", TR_CELL_TEXT},      {"share", TR_CELL_SHARE}};
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (size_t i = 0; i < comparison->judgements->len; i++) {
        const tr_judgement *j = tr_judgement_at(comparison, i);
        for (size_t r = 0; r < j->culprits->len; r++) {
            const tr_culprit *c = &g_array_index(j->culprits, tr_culprit, r);
            tr_table_text(table, j->benchmark);
            tr_table_text(table, c->path);
            add_values(table, c->values, j->unit, true);
            tr_table_number(table, c->share);
        }
    }
    return table;
}

/* All is shown as a cost, so that up is slower for a rate too. */
static double percent_of_cost(const tr_judgement *j, double change)
{
    double percent = 100 * (j->better == TR_BETTER_HIGHER ? 1 / (1 + change) - 1 : change);
    return isfinite(percent) ? percent : NAN;
}

tr_chart *tr_comparison_chart(const tr_comparison *comparison)
{
    enum { MAX_SHOWN = 16 };
    static const tr_tone TONES[TR_VERDICTS] = {
        [TR_SLOWER] = TR_TONE_BAD, [TR_FASTER] = TR_TONE_GOOD, [TR_INCONCLUSIVE] = TR_TONE_FAIR};
    size_t all = comparison->judgements->len, shown = MIN(all, MAX_SHOWN);
    bool is_plain = has_one_metric(comparison);
    tr_chart *chart = tr_chart_new(TR_CHART_SCATTER);
    chart->title = tr_comparison_summary(comparison);
    chart->subtitle =
        shown < all ? g_strdup_printf("the first %zu of %zu, with their intervals", shown, all)
                    : g_strdup("with intervals; the dashed lines are the threshold");
    chart->y.label = g_strdup("Slower by");
    chart->y.percent = true;
    for (size_t i = 0; i < shown; i++) {
        const tr_judgement *j = tr_judgement_at(comparison, i);
        const char *detail = j->verdict <= TR_MISSING ? TR_VERDICT_WORDS[j->verdict]
                             : is_plain               ? NULL
                                                      : j->metric;
        g_ptr_array_add(chart->x_labels,
                        g_strconcat(j->benchmark, detail ? ": " : NULL, detail, NULL));
    }
    tr_chart_series *series = NULL;
    for (size_t i = 0; i < shown; i++) {
        const tr_judgement *j = tr_judgement_at(comparison, i);
        if (j->verdict <= TR_MISSING)
            continue;
        if (!series || j->verdict != j[-1].verdict)
            series = tr_chart_add(chart, TR_VERDICT_WORDS[j->verdict],
                                  j->verdict == TR_UNCHANGED ? TR_ROLE_REST : TR_ROLE_PLAIN);
        series->tone = TONES[j->verdict];
        series->y[i] = percent_of_cost(j, j->change);
        series->low[i] = fmin(percent_of_cost(j, j->low), percent_of_cost(j, j->high));
        series->high[i] = fmax(percent_of_cost(j, j->low), percent_of_cost(j, j->high));
    }
    tr_chart_guide(chart, (tr_guide){.at = 100 * comparison->threshold});
    tr_chart_guide(chart, (tr_guide){.at = 100 / (1 + comparison->threshold) - 100});
    return chart;
}
