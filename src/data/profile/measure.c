#include "data/profile/measure.h"

#include "base/tally.h"

static const tr_metric *main_metric(const tr_study *study)
{
    const tr_metric *best = NULL;
    for (size_t i = 0; i < study->metrics->len; i++) {
        const tr_metric *metric = study->metrics->pdata[i];
        if (!best || metric->priority > best->priority)
            best = metric;
    }
    return best;
}

static const tr_metric *metric_named(const tr_study *study, const char *name)
{
    const tr_metric *best = NULL;
    int best_fit = 0;
    for (size_t i = 0; i < study->metrics->len; i++) {
        const tr_metric *metric = study->metrics->pdata[i];
        int fit = strcmp(metric->name, name) == 0        ? 4
                  : strcmp(metric->full_name, name) == 0 ? 3
                  : strcmp(name, "time") == 0            ? 0 /* which tr_measure_find settles */
                  : strcmp(metric->family, name) == 0    ? 2
                                                      : g_ascii_strcasecmp(metric->name, name) == 0;
        if (fit > best_fit) {
            best = metric;
            best_fit = fit;
        }
    }
    return best;
}

GPtrArray *tr_metric_names(const tr_study *study)
{
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < study->metrics->len; i++)
        g_ptr_array_add(names, (char *)((const tr_metric *)study->metrics->pdata[i])->name);
    return names;
}

bool tr_measure_find(tr_measure *measure, const tr_study *study, const char *name, GError **error)
{
    measure->view = TR_VIEW_STORED;
    if (!name) {
        measure->metric = main_metric(study);
        return measure->metric || tr_fail(error, TR_ERROR_INPUT, "%s: no region has any metric",
                                          tr_study_run(study, 0)->path);
    }
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    const char *stem = tr_metric_stem(trimmed, &measure->view);
    measure->metric = metric_named(study, trimmed);
    if (!measure->metric)
        measure->metric = metric_named(study, stem);
    tr_view named = TR_VIEW_STORED; /* beside "X (inc)", a plain X is exclusive, as in Hatchet */
    if (measure->metric && measure->view == TR_VIEW_STORED &&
        tr_metric_stem(measure->metric->name, &named) == stem && named != TR_VIEW_STORED)
        measure->view = TR_VIEW_EXCLUSIVE;
    const tr_metric *main = main_metric(study);
    if (!measure->metric && main && main->is_time && strcmp(stem, "time") == 0) {
        measure->metric = main;
        measure->view = measure->view == TR_VIEW_STORED ? TR_VIEW_EXCLUSIVE : measure->view;
    }
    if (measure->metric)
        return true;

    g_autoptr(GPtrArray) known = tr_metric_names(study);
    return tr_fail_unknown(error, "metric", name, known);
}

tr_kind tr_measure_kind(const tr_measure *measure)
{
    bool as_stored = measure->view == TR_VIEW_STORED || measure->metric->kind == TR_KIND_OTHER;
    return as_stored ? measure->metric->kind : (tr_kind)measure->view;
}

const char *tr_measure_name(const tr_measure *measure, const tr_study *study)
{
    tr_kind kind = tr_measure_kind(measure);
    if (kind == measure->metric->kind)
        return measure->metric->name;
    for (size_t i = 0; i < study->metrics->len; i++) {
        const tr_metric *twin = study->metrics->pdata[i];
        if (twin->kind == kind && tr_metrics_are_twins(twin, measure->metric))
            return twin->name;
    }
    tr_view ignored = TR_VIEW_STORED;
    g_autofree char *name = g_strconcat(tr_metric_stem(measure->metric->name, &ignored),
                                        kind == TR_KIND_INCLUSIVE ? " (inc)" : " (exc)", NULL);
    return g_intern_string(name);
}

const tr_column *tr_measure_column(const tr_measure *measure, const tr_run *run)
{
    const tr_metric *metric = measure->metric;
    const tr_column *best =
        metric->place < run->columns->len ? run->columns->pdata[metric->place] : NULL;
    if (best && !best->skipped && best->metric.name == metric->name &&
        best->metric.kind == tr_measure_kind(measure) &&
        tr_metrics_are_twins(&best->metric, metric))
        return best;
    best = NULL;
    int best_score = 0;
    for (size_t i = 0; i < run->columns->len; i++) {
        const tr_column *column = run->columns->pdata[i];
        if (column->skipped || !tr_metrics_are_twins(&column->metric, measure->metric))
            continue;
        int score = 1 + 2 * (column->metric.kind == tr_measure_kind(measure)) +
                    (column->metric.name == measure->metric->name);
        if (score > best_score) {
            best = column;
            best_score = score;
        }
    }
    return best;
}

/* On one rank, the profiler's minimum, maximum and mean over ranks are all the plain value. */
bool tr_column_adds_up(const tr_column *column, const tr_run *run)
{
    const tr_metric *metric = &column->metric;
    return metric->kind != TR_KIND_OTHER && !metric->kind_is_open &&
           (metric->combine == TR_COMBINE_SUM || tr_column_is_rank_mean(column) ||
            (metric->over_ranks && run->ranks == 1 && !run->reduced && !column->stored));
}

bool tr_measure_check(const tr_measure *measure, const tr_study *study, GError **error)
{
    tr_kind kind = tr_measure_kind(measure);
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        const tr_column *column = tr_measure_column(measure, run);
        if (column && column->metric.kind != kind && column->metric.kind_is_open)
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s: does '%s' include the regions below? Pass --stored inclusive or "
                           "--stored exclusive",
                           run->path, column->metric.name);
        if (column && column->metric.kind != kind && !tr_column_adds_up(column, run))
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s: '%s' is stored %s and does not add up along the tree, so it has no "
                           "%s view; use a mean or a total",
                           run->path, column->metric.name, tr_kind_name(column->metric.kind),
                           tr_kind_name(kind));
    }
    return true;
}

static bool fail_without(const tr_run *run, const tr_metric *metric, GError **error)
{
    for (size_t i = 0; i < run->columns->len; i++) {
        const tr_metric *own = &((const tr_column *)run->columns->pdata[i])->metric;
        if (strcmp(own->full_name, metric->full_name) == 0 &&
            isnan(tr_unit_factor(own->unit, metric->unit)))
            return tr_fail(
                error, TR_ERROR_USAGE,
                "%s: this run's '%s' has the unit '%s', which cannot be compared with '%s'",
                run->path, metric->name, own->unit, metric->unit);
    }
    return tr_fail(error, TR_ERROR_USAGE,
                   "%s: this run has no metric '%s'; choose another with --metric, or leave "
                   "the run out with --where",
                   run->path, metric->name);
}

bool tr_measure_require(const tr_measure *measure, const tr_study *study, GError **error)
{
    for (size_t i = 0; i < study->runs->len; i++)
        if (!tr_measure_column(measure, tr_study_run(study, i)))
            return fail_without(tr_study_run(study, i), measure->metric, error);
    return tr_measure_check(measure, study, error);
}

bool tr_measure_adds_up(const tr_measure *measure, const tr_study *study)
{
    bool extreme = measure->reduce == TR_REDUCE_MIN || measure->reduce == TR_REDUCE_MAX;
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        const tr_column *column = tr_measure_column(measure, run);
        if (column && (!tr_column_adds_up(column, run) || (extreme && column->stored)))
            return false;
    }
    return true;
}

bool tr_measure_counts_absence(const tr_measure *measure, const tr_run *run)
{
    const tr_column *column = tr_measure_column(measure, run);
    return column && tr_column_adds_up(column, run) && !column->metric.has_gaps;
}

bool tr_measure_stacks(const tr_measure *measure, const tr_study *study)
{
    for (size_t i = 0; i < study->runs->len; i++)
        if (tr_study_run(study, i)->overlaps && tr_measure_kind(measure) == TR_KIND_INCLUSIVE)
            return false;
    return tr_measure_adds_up(measure, study);
}

tr_combine tr_measure_combine(const tr_measure *measure)
{
    tr_combine combine = measure->metric->combine;
    if (combine == TR_COMBINE_SUM)
        return measure->reduce == TR_REDUCE_MIN ? TR_COMBINE_MIN : TR_COMBINE_MAX;
    return combine == TR_COMBINE_MEAN ? TR_COMBINE_NONE : combine;
}

bool tr_measure_is_total(const tr_measure *measure, const tr_run *run)
{
    const tr_column *column = tr_measure_column(measure, run);
    if (!column || column->stored)
        return column && measure->reduce == TR_REDUCE_SUM;
    return column->metric.over_ranks && column->metric.combine == TR_COMBINE_SUM &&
           run->locations->len == 0;
}

double tr_measure_summed_over(const tr_measure *measure, const tr_run *run)
{
    if (tr_measure_is_total(measure, run))
        return (double)(run->locations->len > 0 ? run->locations->len : run->ranks);
    const tr_column *column = tr_measure_column(measure, run);
    bool adds_threads = column && column->by_rank && measure->reduce != TR_REDUCE_MAX &&
                        column->metric.combine == TR_COMBINE_SUM && !column->metric.is_time &&
                        !column->formula;
    return adds_threads ? run->locations->len / (double)run->located_ranks : 1;
}

static const double WORTH_A_NOTE = 0.01; /* of the run's largest value */

static double largest_of(const double *values, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = values[i] > largest ? values[i] : largest;
    return largest;
}

static bool note_partial_mean(const tr_column *column, const tr_run *run, const tr_tree *tree,
                              tr_notes *notes)
{
    const double *mean = column->value.whole, *entered = column->weight.whole;
    double noticeable = WORTH_A_NOTE * largest_of(mean, run->rows);
    for (size_t row = 0; row < run->rows; row++) {
        if (entered[row] < (double)run->ranks &&
            mean[row] * (1 - entered[row] / (double)run->ranks) > noticeable) {
            tr_note(notes,
                    "means are over all ranks; the file's own cover just those that entered a "
                    "region (%s: %.0f of %zu)",
                    tree->name[run->node[row]], entered[row], run->ranks);
            return true;
        }
    }
    return false;
}

static bool note_negative(const tr_measure *measure, const tr_run *run, const tr_tree *tree,
                          tr_notes *notes)
{
    g_autofree double *values = tr_measure_rows(measure, run);
    double noticeable = WORTH_A_NOTE * largest_of(values, run->rows);
    for (size_t row = 0; row < run->rows; row++) {
        if (values[row] < -noticeable) {
            tr_note(notes,
                    "%s: the regions below %s add up to more than it does, so its exclusive value "
                    "is negative",
                    run->path, tree->name[run->node[row]]);
            return true;
        }
    }
    return false;
}

void tr_measure_note_surprises(const tr_measure *measure, const tr_study *study, tr_notes *notes)
{
    bool partial = false, negative = false;
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        const tr_column *column = tr_measure_column(measure, run);
        if (column && !partial && tr_column_is_rank_mean(column))
            partial = note_partial_mean(column, run, study->tree, notes);
        if (column && !negative && column->metric.kind == TR_KIND_INCLUSIVE &&
            measure->view == TR_VIEW_EXCLUSIVE)
            negative = note_negative(measure, run, study->tree, notes);
    }
}

/* A row with no record of its own passes its children's values up, and has no exclusive value. */
static void subtract_children(double *value, const tr_node *parent, size_t rows)
{
    g_autofree double *below = g_new0(double, rows);
    for (size_t row = rows; row-- > 0;) {
        double inclusive = isnan(value[row]) ? below[row] : value[row];
        if (parent[row] != TR_NO_NODE)
            below[parent[row]] += inclusive;
        value[row] -= below[row];
        if (fabs(value[row]) < TR_ROUNDING * fabs(inclusive))
            value[row] = 0;
    }
}

static void derive_view(double *value, tr_kind kind, const tr_run *run)
{
    if (kind == TR_KIND_INCLUSIVE)
        tr_sum_subtrees(value, run->parent, run->rows);
    else
        subtract_children(value, run->parent, run->rows);
}

/* Means over different sets of ranks cannot be subtracted from each other; their totals can. */
static void rank_means(double *out, const tr_measure *measure, const tr_column *column,
                       const tr_run *run)
{
    const double *mean = column->value.whole, *entered = column->weight.whole;
    double ranks = (double)run->ranks;
    if (column->metric.kind == tr_measure_kind(measure)) {
        for (size_t row = 0; row < run->rows; row++) {
            bool as_is = measure->over_entering_ranks || entered[row] == ranks;
            out[row] = as_is ? mean[row] : column->total.whole[row] / ranks;
        }
        return;
    }
    memcpy(out, column->total.whole, run->rows * sizeof *out);
    derive_view(out, tr_measure_kind(measure), run);
    for (size_t row = 0; row < run->rows; row++)
        out[row] /= measure->over_entering_ranks && entered[row] > 0 ? entered[row] : ranks;
}

static bool is_by_rank(const tr_measure *measure, const tr_column *column)
{
    return column->by_rank && (measure->by_rank || measure->reduce == TR_REDUCE_MEAN ||
                               measure->reduce == TR_REDUCE_MIN);
}

static void reduce_folds(double *out, const tr_measure *measure, const tr_column *column,
                         const tr_run *run)
{
    size_t count = run->locations->len;
    if (is_by_rank(measure, column)) {
        column = column->by_rank->column;
        count = run->located_ranks;
    }
    bool derived = column->metric.kind != tr_measure_kind(measure);
    g_autofree tr_fold *made = derived && !column->derived ? tr_fold_other_view(column, run) : NULL;
    const tr_fold *folds = !derived ? column->stored : made ? made : column->derived;
    g_assert(folds);
    /* An absent rank took no time, but it has no ratio and no shortest call. */
    size_t counted = column->metric.combine == TR_COMBINE_SUM ? count : 0;
    for (size_t row = 0; row < run->rows; row++)
        out[row] = tr_fold_reduce(folds[row], measure->reduce, counted);
}

double *tr_measure_rows(const tr_measure *measure, const tr_run *run)
{
    double *out = g_new(double, run->rows + 1);
    const tr_column *column = tr_measure_column(measure, run);
    bool derived = column && column->metric.kind != tr_measure_kind(measure);
    if (!column || run->rows == 0 || (derived && !tr_column_adds_up(column, run))) {
        for (size_t row = 0; row < run->rows; row++)
            out[row] = NAN;
        return out;
    }

    if (column->stored) {
        reduce_folds(out, measure, column, run);
    } else if (tr_column_is_rank_mean(column)) {
        rank_means(out, measure, column, run);
    } else {
        memcpy(out, column->value.whole, run->rows * sizeof *out);
        if (derived)
            derive_view(out, tr_measure_kind(measure), run);
    }
    double factor = tr_unit_factor(column->metric.unit, measure->metric->unit);
    for (size_t row = 0; factor != 1 && row < run->rows; row++)
        out[row] *= factor;
    for (size_t row = 0; column->metric.omits_zeros && row < run->rows; row++)
        out[row] = tr_or_zero(out[row]);
    return out;
}

double tr_measure_on_devices(const tr_measure *measure, const tr_run *run)
{
    const tr_column *column = tr_measure_column(measure, run);
    if (!column || !column->by_rank || !column->by_rank->on_device ||
        measure->reduce != TR_REDUCE_MEAN)
        return 0;
    double sum = 0;
    for (size_t row = 0; row < run->rows; row++)
        sum += column->by_rank->on_device[row];
    return sum * tr_unit_factor(column->metric.unit, measure->metric->unit);
}

tr_thread_spread *tr_measure_thread_spreads(const tr_measure *measure, const tr_run *run)
{
    const tr_column *column = tr_measure_column(measure, run);
    bool derived = column && column->metric.kind != tr_measure_kind(measure);
    if (!column || !column->by_rank || (derived && !tr_column_adds_up(column, run)))
        return NULL;
    if (column->value.located) {
        tr_measure by_thread = *measure;
        by_thread.by_rank = false;
        tr_samples *lists = tr_measure_samples(&by_thread, run);
        tr_thread_spread *spreads = tr_thread_spreads(column, run, lists);
        tr_samples_free(lists, run->rows);
        return spreads;
    }
    tr_thread_spread *spreads =
        g_memdup2(column->by_rank->spreads[derived], run->rows * sizeof *spreads);
    double factor = tr_unit_factor(column->metric.unit, measure->metric->unit);
    for (size_t row = 0; spreads && row < run->rows; row++)
        spreads[row] =
            (tr_thread_spread){factor * spreads[row].slowest, factor * spreads[row].mean};
    return spreads;
}

static void scale_samples(tr_samples *list, double factor)
{
    if (list->capacity == 0) {
        list->at = g_memdup2(list->at, list->count * sizeof *list->at);
        list->capacity = list->count;
    }
    for (uint32_t i = 0; i < list->count; i++)
        list->at[i].value *= factor;
}

tr_samples *tr_measure_samples(const tr_measure *measure, const tr_run *run)
{
    const tr_column *column = tr_measure_column(measure, run);
    bool derived = column && column->metric.kind != tr_measure_kind(measure);
    if (!column || !column->stored || (derived && !tr_column_adds_up(column, run))) {
        tr_samples *lists = g_new0(tr_samples, run->rows);
        g_autofree double *values = tr_measure_rows(measure, run);
        for (size_t row = 0; row < run->rows; row++)
            if (!isnan(values[row]))
                tr_samples_add(&lists[row], TR_COMBINE_SUM, 0, values[row]);
        return lists;
    }

    const tr_samples *stored =
        (measure->by_rank && column->by_rank ? column->by_rank->column : column)->value.located;
    g_assert(stored);
    tr_samples *lists = derived ? tr_samples_derive(stored, measure->view, run->parent, run->rows,
                                                    run->locations->len)
                                : g_new(tr_samples, run->rows);
    double factor = tr_unit_factor(column->metric.unit, measure->metric->unit);
    for (size_t row = 0; row < run->rows; row++) {
        if (!derived)
            lists[row] = (tr_samples){.at = stored[row].at, .count = stored[row].count};
        if (factor != 1)
            scale_samples(&lists[row], factor);
    }
    return lists;
}
