#include "analysis/tree/imbalance.h"

#include "analysis/stats/order.h"
#include "base/tally.h"

enum { WORST = 5, BINS = 10 };

/* The profiler's minimum or maximum of what it averaged in `mean`: "max#X" for "avg#X", or
 * "max X" for "X". */
static const tr_column *find_extreme(const tr_run *run, const tr_metric *mean, tr_combine combine,
                                     tr_kind kind)
{
    for (size_t i = 0; mean->over_ranks && i < run->columns->len; i++) {
        const tr_column *column = run->columns->pdata[i];
        const tr_metric *m = &column->metric;
        g_autoptr(GString) family = g_string_new(m->family);
        if (g_str_has_suffix(m->family, mean->family) && family->len == strlen(mean->family) + 4)
            g_string_erase(family, 0, 4);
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
    tr_thread_spread threads;
    const char *between, *worst_ranks, *worst_threads, *histogram;
} spread;

static const tr_thread_spread NO_THREADS = {NAN, NAN};

static double thread_saving(tr_thread_spread threads)
{
    return threads.slowest < threads.mean ? 0 : threads.slowest - threads.mean;
}

static void add_row(tr_table *table, const tr_run *run, size_t row, const spread *s)
{
    tr_table_text(table, run->name);
    tr_table_node(table, run->node[row]);
    tr_table_text(table, table->tree->name[run->node[row]]);
    tr_table_text(table, s->between);
    double saving = MAX(s->max - s->mean, 0), more = thread_saving(s->threads);
    const double numbers[] = {s->mean,
                              s->max,
                              s->mean > 0 ? s->max / s->mean : NAN,
                              saving,
                              s->threads.mean > 0 ? s->threads.slowest / s->threads.mean : NAN,
                              more,
                              tr_add_present(saving, more),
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
                    .of = (double)run->ranks,
                    .threads = NO_THREADS,
                    .between = "ranks"};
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

/* Of the rank at `first`, among its threads' `values`. */
static int64_t slowest_thread(const tr_run *run, uint32_t first, const tr_samples *values)
{
    const tr_location *where = (tr_location *)(void *)run->locations->data;
    tr_sample slowest = {-INFINITY, first};
    for (const tr_sample *s = values->at; s < values->at + values->count; s++)
        if (where[s->location].rank == where[first].rank && s->value > slowest.value)
            slowest = *s;
    return where[slowest.location].thread;
}

/* `by_thread` is NULL unless the list's values are made of them. */
static void name_worst(tr_table *table, const tr_run *run, const tr_samples *list,
                       const tr_samples *by_thread, spread *s)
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
        if (by_thread)
            where.thread = slowest_thread(run, worst[i].location, by_thread);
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

/* The values that a run's regions are compared by: its ranks', or the threads' of its only rank. */
typedef struct {
    tr_samples *lists;     /* by row */
    tr_samples *by_thread; /* the same for the threads of several ranks; or NULL */
    tr_thread_spread *threads;
    const char *between;
    size_t peers;
    size_t counted; /* the peers, or 0 if those that did not enter a region do not count */
} comparison;

/* A region that only one thread enters is serial, and not out of balance. */
static void keep_working_threads(tr_samples *list, const tr_column *column, const tr_run *run)
{
    tr_samples kept = {0};
    for (const tr_sample *s = list->at; s < list->at + list->count; s++)
        if (s->value != 0 && tr_location_works(column, run, s->location))
            tr_samples_add(&kept, TR_COMBINE_SUM, s->location, s->value);
    if (kept.count == 0)
        return;
    if (list->capacity > 0)
        g_free(list->at);
    *list = kept;
}

/* A process's time was not measured on its threads, so only the rank has a value. */
static void keep_rank_value(tr_samples *root, const tr_run *run, const tr_measure *measure)
{
    tr_measure mean = *measure;
    mean.reduce = TR_REDUCE_MEAN;
    g_autofree double *values = tr_measure_rows(&mean, run);
    if (root->capacity > 0)
        g_free(root->at);
    *root = (tr_samples){0};
    tr_samples_add(root, TR_COMBINE_SUM, 0, values[0]);
}

static comparison compare(const tr_run *run, const tr_measure *measure)
{
    const tr_column *column = tr_measure_column(measure, run);
    comparison c = {.lists = tr_measure_samples(measure, run), .between = "ranks"};
    if (column->by_rank && run->located_ranks == 1) {
        for (size_t row = 0; row < run->rows; row++)
            keep_working_threads(&c.lists[row], column, run);
        if (run->root_is_process)
            keep_rank_value(&c.lists[0], run, measure);
        c.between = "threads";
        c.peers = run->locations->len;
        return c;
    }
    if (column->by_rank) {
        tr_measure by_rank = *measure;
        by_rank.by_rank = true;
        c.by_thread = c.lists;
        c.threads = tr_thread_spreads(column, run, c.by_thread);
        c.lists = tr_measure_samples(&by_rank, run);
    }
    c.peers = column->stored ? run->located_ranks : 1;
    c.counted = column->metric.combine == TR_COMBINE_SUM ? c.peers : 0;
    return c;
}

static double saving_of(const comparison *c, size_t row)
{
    tr_fold fold = tr_samples_fold(&c->lists[row]);
    double gap = tr_fold_reduce(fold, TR_REDUCE_MAX, c->counted) -
                 tr_fold_reduce(fold, TR_REDUCE_MEAN, c->counted);
    return tr_add_present(fmax(gap, 0), thread_saving(c->threads ? c->threads[row] : NO_THREADS));
}

/* The least saving that gets a region among the `top`, so that the others need no closer look. */
static double least_saving(const comparison *c, size_t rows, size_t top)
{
    if (top >= rows)
        return -INFINITY;
    g_autofree double *savings = g_new(double, rows);
    for (size_t row = 0; row < rows; row++)
        savings[row] = saving_of(c, row);
    return tr_quantile(savings, rows, 0, 1 - (double)top / (double)(rows - 1 + (rows == 1)));
}

static void add_run(tr_table *table, const tr_run *run, const tr_measure *measure, size_t top)
{
    comparison c = compare(run, measure);
    g_autofree double *values = g_new(double, c.peers);
    double least = least_saving(&c, run->rows, top);
    for (size_t row = 0; row < run->rows; row++) {
        if (top < run->rows && saving_of(&c, row) < least)
            continue;
        const tr_samples *list = &c.lists[row];
        size_t count = 0;
        for (uint32_t i = 0; i < list->count; i++)
            if (!isnan(list->at[i].value))
                values[count++] = list->at[i].value;
        if (count == 0)
            continue;
        spread s = {.entered = (double)count,
                    .of = (double)c.peers,
                    .threads = c.threads ? c.threads[row] : NO_THREADS,
                    .between = c.between};
        describe(table, values, count, MAX(c.counted, count) - count, &s);
        name_worst(table, run, list, c.by_thread ? &c.by_thread[row] : NULL, &s);
        add_row(table, run, row, &s);
    }
    tr_samples_free(c.lists, run->rows);
    tr_samples_free(c.by_thread, run->rows);
    g_free(c.threads);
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
    bool threads = false, hybrid = false, one_rank = false, reduced = true;
    for (size_t i = 0; i < study->runs->len; i++) {
        threads |= tr_run_has_threads(tr_study_run(study, i));
        bool has_teams = tr_run_has_teams(tr_study_run(study, i));
        hybrid |= has_teams && tr_study_run(study, i)->located_ranks > 1;
        one_rank |= has_teams && tr_study_run(study, i)->located_ranks == 1;
        reduced &= is_reduced(tr_study_run(study, i), measure);
    }
    const char *unit = measure->metric->unit;
    const tr_heading headings[] = {
        {.name = "run", .type = TR_CELL_TEXT, .detail = study->runs->len == 1},
        {.name = "path", .type = TR_CELL_PATH},
        {.name = "name", .type = TR_CELL_TEXT, .detail = true},
        {.name = "between", .type = TR_CELL_TEXT, .detail = !one_rank},
        {.name = "mean", .unit = unit},
        {.name = "max", .unit = unit},
        {.name = "imbalance", .title = "max / mean"},
        {.name = "saving", .unit = unit},
        {.name = "thread_imbalance",
         .title = "thread max / mean",
         .optional = true,
         .detail = !hybrid},
        {.name = "thread_saving", .unit = unit, .detail = !hybrid},
        {.name = "total_saving", .unit = unit, .detail = true},
        {.name = "min", .unit = unit, .optional = true},
        {.name = "p25", .unit = unit, .optional = true, .detail = reduced || hybrid},
        {.name = "p50", .unit = unit, .optional = true, .title = "median", .detail = reduced},
        {.name = "p75", .unit = unit, .optional = true, .detail = reduced || hybrid},
        {.name = "stddev", .unit = unit, .detail = true},
        {.name = "ran_on", .optional = true},
        {.name = "of", .optional = true},
        {.name = "worst_ranks", .type = TR_CELL_NUMBERS, .detail = reduced},
        {.name = "worst_threads", .type = TR_CELL_NUMBERS, .detail = !threads, .optional = hybrid},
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
        tr_table_rank(table, start, "total_saving", false, top);
    }
    return table;
}
