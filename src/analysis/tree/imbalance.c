#include "analysis/tree/imbalance.h"

#include "analysis/stats/order.h"

enum { WORST = 5, BINS = 10 };

/* The profiler's minimum or maximum of what it averaged in `mean`: "max#X" for "avg#X". */
static const tr_column *find_extreme(const tr_run *run, const tr_metric *mean, tr_combine combine,
                                     tr_kind kind)
{
    for (size_t i = 0; mean->over_ranks && i < run->columns->len; i++) {
        const tr_column *column = run->columns->pdata[i];
        const tr_metric *m = &column->metric;
        g_autoptr(GString) family = g_string_new(m->family);
        g_string_replace(family, "maximum", "average", 1);
        g_string_replace(family, combine == TR_COMBINE_MAX ? "Max" : "Min", "Avg", 1);
        g_string_replace(family, combine == TR_COMBINE_MAX ? "max" : "min", "avg", 1);
        if (m->over_ranks && m->combine == combine && m->kind == kind && !column->skipped &&
            strcmp(family->str, mean->family) == 0)
            return column;
    }
    return NULL;
}

static bool is_reduced(const tr_run *run, const tr_measure *measure)
{
    const tr_column *column = tr_measure_column(measure, run);
    return column && !column->stored && run->locations->len == 0 &&
           (run->ranks > 1 || run->reduced);
}

bool tr_imbalance_has_view(const tr_study *study, const tr_measure *measure)
{
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        if (is_reduced(run, measure) &&
            !find_extreme(run, measure->metric, TR_COMBINE_MAX, tr_measure_kind(measure)))
            return false;
    }
    return true;
}

bool tr_imbalance_find_mean(const tr_study *study, tr_measure *measure)
{
    for (size_t m = 0; m < study->metrics->len; m++) {
        tr_measure other = {.metric = study->metrics->pdata[m], .view = TR_VIEW_INCLUSIVE};
        if (other.metric->is_time && other.metric->combine == TR_COMBINE_MEAN &&
            other.metric->kind == TR_KIND_INCLUSIVE && tr_imbalance_has_view(study, &other)) {
            *measure = other;
            return true;
        }
    }
    return false;
}

typedef struct {
    double mean, max, min, stddev, quartiles[3];
    double entered, of;
    const char *worst_ranks, *worst_threads, *histogram;
} spread;

static void add_row(tr_table *table, const tr_run *run, size_t row, const spread *s)
{
    tr_table_text(table, run->name);
    tr_table_node(table, run->node[row]);
    tr_table_text(table, table->tree->name[run->node[row]]);
    const double numbers[] = {s->mean,
                              s->max,
                              s->mean > 0 ? s->max / s->mean : NAN,
                              MAX(s->max - s->mean, 0),
                              s->min,
                              s->quartiles[0],
                              s->quartiles[1],
                              s->quartiles[2],
                              s->stddev,
                              s->entered,
                              s->of};
    tr_table_numbers(table, numbers, G_N_ELEMENTS(numbers));
    tr_table_text(table, s->worst_ranks);
    tr_table_text(table, s->worst_threads);
    tr_table_text(table, s->histogram);
}

static void add_reduced_run(tr_table *table, const tr_run *run, const tr_measure *measure)
{
    const tr_column *column = tr_measure_column(measure, run);
    const tr_column *max =
        find_extreme(run, measure->metric, TR_COMBINE_MAX, tr_measure_kind(measure));
    const tr_column *min =
        find_extreme(run, measure->metric, TR_COMBINE_MIN, tr_measure_kind(measure));
    double factor = tr_unit_factor(max->metric.unit, measure->metric->unit);
    g_autofree double *means = tr_measure_rows(measure, run);
    for (size_t row = 0; row < run->rows; row++) {
        spread s = {.mean = means[row],
                    .max = max->value.whole[row] * factor,
                    .stddev = NAN,
                    .quartiles = {NAN, NAN, NAN},
                    .entered = column->weight.whole[row],
                    .of = (double)run->ranks};
        s.min = s.entered < s.of ? 0 : min ? min->value.whole[row] * factor : NAN;
        if (!isnan(s.mean))
            add_row(table, run, row, &s);
    }
}

static bool is_worse(const tr_run *run, tr_sample a, tr_sample b)
{
    const tr_location *where = (tr_location *)(void *)run->locations->data;
    return a.value != b.value ? a.value > b.value : where[a.location].rank < where[b.location].rank;
}

static void name_worst(tr_table *table, const tr_run *run, const tr_samples *list, spread *s)
{
    tr_sample worst[WORST + 1];
    size_t count = 0;
    for (uint32_t i = 0; run->locations->len > 0 && i < list->count; i++) {
        size_t place = count;
        for (; place > 0 && is_worse(run, list->at[i], worst[place - 1]); place--)
            worst[place] = worst[place - 1];
        worst[place] = list->at[i];
        count = MIN(count + 1, WORST);
    }
    g_autoptr(GString) ranks = g_string_new(NULL);
    g_autoptr(GString) threads = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        tr_location where = g_array_index(run->locations, tr_location, worst[i].location);
        g_string_append_printf(ranks, "%" G_GINT64_FORMAT TR_ITEM_END, where.rank);
        g_string_append_printf(threads, "%" G_GINT64_FORMAT TR_ITEM_END, where.thread);
    }
    s->worst_ranks = tr_table_keep(table, ranks->str);
    s->worst_threads = tr_table_keep(table, threads->str);
}

/* `values` are those of the locations that entered, `zeros` counts the others. */
static void describe(tr_table *table, double *values, size_t count, size_t zeros, spread *s)
{
    double sum = 0, squares = 0;
    s->min = s->max = zeros > 0 ? 0 : values[0];
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
        s->min = MIN(s->min, values[i]);
        s->max = MAX(s->max, values[i]);
    }
    s->mean = sum / (double)(count + zeros);
    size_t bins[BINS] = {0};
    double per_unit = BINS / (s->max - s->min);
    per_unit = isfinite(per_unit) ? per_unit : 0;
    for (size_t i = 0; i <= count; i++) {
        double value = i < count ? values[i] : 0, bin = (value - s->min) * per_unit;
        size_t weight = i < count ? 1 : zeros;
        squares += (double)weight * (value - s->mean) * (value - s->mean);
        bins[bin >= BINS - 1 ? BINS - 1 : bin > 0 ? (size_t)bin : 0] += weight;
    }
    s->stddev = sqrt(squares / (double)(count + zeros));
    for (int q = 0; q < 3; q++)
        s->quartiles[q] = tr_quantile(values, count, zeros, 0.25 * (q + 1));
    g_autoptr(GString) histogram = g_string_new(NULL);
    for (size_t b = 0; b < BINS; b++)
        g_string_append_printf(histogram, "%zu" TR_ITEM_END, bins[b]);
    s->histogram = tr_table_keep(table, histogram->str);
}

/* `locations` is 0 if those that did not enter the region do not count. */
static double saving_of(const tr_samples *list, size_t locations)
{
    tr_fold fold = tr_samples_fold(list);
    return fmax(tr_fold_reduce(fold, TR_REDUCE_MAX, locations) -
                    tr_fold_reduce(fold, TR_REDUCE_MEAN, locations),
                0);
}

/* The least saving that gets a region among the `top`, so that the others need no closer look. */
static double least_saving(const tr_samples *lists, size_t rows, size_t locations, size_t top)
{
    if (top >= rows)
        return -INFINITY;
    g_autofree double *savings = g_new(double, rows);
    for (size_t row = 0; row < rows; row++)
        savings[row] = saving_of(&lists[row], locations);
    return tr_quantile(savings, rows, 0, 1 - (double)top / (double)(rows - 1 + (rows == 1)));
}

static void add_run(tr_table *table, const tr_run *run, const tr_measure *measure, size_t top)
{
    const tr_column *column = tr_measure_column(measure, run);
    size_t locations = column->stored ? run->locations->len : 1;
    tr_samples *lists = tr_measure_samples(measure, run);
    g_autofree double *values = g_new(double, locations);
    size_t counted = column->metric.combine == TR_COMBINE_SUM ? locations : 0;
    double least = least_saving(lists, run->rows, counted, top);
    for (size_t row = 0; row < run->rows; row++) {
        if (top < run->rows && saving_of(&lists[row], counted) < least)
            continue;
        size_t count = 0;
        for (uint32_t i = 0; i < lists[row].count; i++)
            if (!isnan(lists[row].at[i].value))
                values[count++] = lists[row].at[i].value;
        if (count == 0)
            continue;
        spread s = {.entered = (double)count, .of = (double)locations};
        describe(table, values, count, MAX(counted, count) - count, &s);
        name_worst(table, run, &lists[row], &s);
        add_row(table, run, row, &s);
    }
    tr_samples_free(lists, run->rows);
}

static bool check_runs(const tr_study *study, const tr_measure *measure, GError **error)
{
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        tr_kind kind = tr_measure_kind(measure);
        if (is_reduced(run, measure) && (measure->metric->combine != TR_COMBINE_MEAN ||
                                         !find_extreme(run, measure->metric, TR_COMBINE_MAX, kind)))
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s: the ranks are already reduced, so imbalance needs a mean over them "
                           "with its %s "
                           "maximum beside it, which '%s' is not",
                           run->path, tr_kind_name(kind), tr_measure_name(measure, study));
    }
    return true;
}

tr_table *tr_imbalance_table(const tr_study *study, const tr_measure *measure, size_t top,
                             GError **error)
{
    if (!tr_measure_require(measure, study, error) || !check_runs(study, measure, error))
        return NULL;
    bool threads = false, reduced = true;
    for (size_t i = 0; i < study->runs->len; i++) {
        threads |= tr_run_has_threads(tr_study_run(study, i));
        reduced &= is_reduced(tr_study_run(study, i), measure);
    }
    const char *unit = measure->metric->unit;
    const tr_heading headings[] = {
        {.name = "run", .type = TR_CELL_TEXT, .detail = study->runs->len == 1},
        {.name = "path", .type = TR_CELL_PATH},
        {.name = "name", .type = TR_CELL_TEXT, .detail = true},
        {.name = "mean", .unit = unit},
        {.name = "max", .unit = unit},
        {.name = "imbalance"},
        {.name = "saving", .unit = unit},
        {.name = "min", .unit = unit},
        {.name = "p25", .unit = unit, .detail = reduced},
        {.name = "p50", .unit = unit, .detail = reduced},
        {.name = "p75", .unit = unit, .detail = reduced},
        {.name = "stddev", .unit = unit, .detail = true},
        {.name = "ran_on"},
        {.name = "of"},
        {.name = "worst_ranks", .type = TR_CELL_NUMBERS, .detail = reduced},
        {.name = "worst_threads", .type = TR_CELL_NUMBERS, .detail = !threads},
        {.name = "histogram", .type = TR_CELL_NUMBERS, .detail = true},
    };
    tr_table *table = tr_table_new(study->tree);
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        size_t start = tr_table_rows(table);
        if (is_reduced(run, measure))
            add_reduced_run(table, run, measure);
        else
            add_run(table, run, measure, top);
        tr_table_rank(table, start, "saving", false, top);
    }
    return table;
}
