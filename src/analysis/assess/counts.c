/* Pairs each region's counts with the time in which they were made. A hardware counter covers every
 * region, so exclusive counts go with exclusive times. A count that the program declares also
 * covers the regions that it calls, unless those have counts of their own. One rule serves both: a
 * region's time is its inclusive time less that of the counted regions inside it. */
#include "analysis/assess/counts.h"

#include "base/tally.h"
#include "base/text.h"
#include "data/profile/labels.h"

enum { FLOPS, BYTES, KINDS, CACHE_LINE_BYTES = 64 };

/* The usual names of the metrics, the best first. `bytes` is not among them: in the probe and in
 * Cube it counts messages and files. */
static const char *const USUAL[KINDS][5] = {
    {"^(flops?|Flops/Rep)$", "PAPI_DP_OPS", "PAPI_FP_OPS", "PAPI_SP_OPS"},
    {"^(traffic|Bytes/Rep)$", "PAPI_L3_TCM"},
};

typedef struct {
    tr_measure time, counts[KINDS], repetitions; /* those that are lacking have no metric */
    double factors[KINDS];
} metrics;

double tr_run_number(const tr_run *run, const char *key)
{
    const tr_meta *meta = tr_run_meta(run, key);
    return meta ? meta->number : NAN;
}

double tr_run_cores(const tr_run *run)
{
    double stated = fmax((double)run->ranks, 1) * fmax(tr_run_number(run, "threads"), 1);
    return tr_run_number(run, "threads") >= 1 ? stated : fmax(stated, run->locations->len);
}

static const char *usual_metric(const tr_study *study, size_t kind)
{
    static GRegex *compiled[KINDS][G_N_ELEMENTS(*USUAL)];
    for (size_t p = 0; USUAL[kind][p]; p++) {
        for (size_t m = 0; m < study->metrics->len; m++) {
            const tr_metric *metric = study->metrics->pdata[m];
            if (tr_text_matches(&compiled[kind][p], USUAL[kind][p], metric->name) &&
                (metric->kind == TR_KIND_OTHER || metric->combine == TR_COMBINE_SUM ||
                 metric->combine == TR_COMBINE_MEAN))
                return metric->name;
        }
    }
    bool is_table = strcmp(tr_study_run(study, 0)->format, "table") == 0;
    return kind == BYTES && is_table && tr_measure_find(&(tr_measure){0}, study, "bytes", NULL)
               ? "bytes"
               : NULL;
}

bool tr_study_counts_flops(const tr_study *study)
{
    return usual_metric(study, FLOPS);
}

static bool is_per_repetition(const tr_measure *measure)
{
    return measure->metric && g_str_has_suffix(measure->metric->name, "/Rep");
}

static bool find_metrics(metrics *m, const tr_study *study, const tr_counts_opts *opts,
                         tr_notes *warnings, GError **error)
{
    const char *given[KINDS] = {opts->flops, opts->bytes};
    if (!tr_measure_find(&m->time, study, NULL, error))
        return false;
    m->time.view = TR_VIEW_INCLUSIVE;
    for (size_t k = 0; k < KINDS; k++) {
        const char *name = given[k] ? given[k] : usual_metric(study, k);
        tr_measure *count = &m->counts[k];
        if (!name && k == FLOPS)
            return tr_fail(error, TR_ERROR_USAGE,
                           "no metric counts operations, as flops, Flops/Rep or PAPI_DP_OPS would; "
                           "name one with --flops-metric");
        if (name && !tr_measure_find(count, study, name, error))
            return false;
        if (name && count->metric->kind != TR_KIND_OTHER)
            count->view = TR_VIEW_EXCLUSIVE;
        if (name &&
            (!tr_measure_check(count, study, error) ||
             (is_per_repetition(count) && !tr_measure_find(&m->repetitions, study, "Reps", error))))
            return false;
        m->factors[k] = name && strstr(name, "_TCM") ? CACHE_LINE_BYTES : 1;
        if (m->factors[k] > 1)
            tr_note(warnings, "the bytes are %s x %d, without prefetches and writes", name,
                    CACHE_LINE_BYTES);
    }
    if (tr_unit_seconds(m->time.metric->unit) == 0)
        return tr_fail(error, TR_ERROR_USAGE, "'%s' has no unit of time; give one with --time-unit",
                       m->time.metric->name);
    return tr_measure_check(&m->time, study, error);
}

/* By row, over all ranks; NaN where there is none. */
static double *totals_of(const metrics *m, size_t kind, const tr_run *run)
{
    tr_measure count = m->counts[kind];
    if (!count.metric)
        return tr_missing_values(run->rows + 1);
    count.reduce = TR_REDUCE_SUM;
    double *values = tr_measure_rows(&count, run),
           ranks =
               tr_measure_is_total(&count, run) || !run->reduced ? 1 : fmax((double)run->ranks, 1);
    g_autofree double *repetitions =
        is_per_repetition(&count) ? tr_measure_rows(&m->repetitions, run) : NULL;
    for (size_t row = 0; row < run->rows; row++)
        values[row] *= m->factors[kind] * ranks * (repetitions ? repetitions[row] : 1);
    /* RAJAPerf's groups hold the largest values of their kernels, which are no counts. */
    for (size_t row = 0; repetitions && row < run->rows; row++)
        if (run->parent[row] != TR_NO_NODE)
            values[run->parent[row]] = NAN;
    return values;
}

static double *own_seconds(const metrics *m, const tr_run *run, const double *flops,
                           const double *bytes)
{
    double *seconds = tr_measure_rows(&m->time, run),
           factor = tr_unit_seconds(m->time.metric->unit) /
                    (tr_measure_is_total(&m->time, run) ? fmax((double)run->ranks, 1) : 1);
    g_autofree double *inside = g_new0(double, run->rows + 1);
    for (size_t row = run->rows; row-- > 0;) {
        bool is_counted = !isnan(flops[row]) || !isnan(bytes[row]);
        double all = factor * seconds[row];
        if (run->parent[row] != TR_NO_NODE)
            inside[run->parent[row]] += is_counted ? tr_or_zero(all) : inside[row];
        seconds[row] = is_counted && all - inside[row] > 1e-9 * all ? all - inside[row] : NAN;
    }
    return seconds;
}

/* A record's name without the number of its repetition. */
static char *label_of(const tr_run *run)
{
    char *label = g_strdup(run->name), *ending = g_strrstr(label, ".r");
    if (ending && strcmp(run->format, "record") == 0 && g_ascii_isdigit(ending[2]))
        *ending = '\0';
    return label;
}

typedef struct {
    tr_evidence *e;
    GHashTable *places; /* by run and path: the index in the work, plus one */
} collector;

static void add_piece(const collector *c, char *key, const char *name, const tr_run *run,
                      const double *counts, double seconds)
{
    GArray *all = c->e->core.work;
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(c->places, key));
    tr_work work = {tr_evidence_keep(c->e, name), seconds, tr_run_cores(run),
                    counts[FLOPS] / seconds, counts[BYTES] / seconds};
    if (!place)
        g_array_append_val(all, work);
    else if (seconds < g_array_index(all, tr_work, place - 1).seconds)
        g_array_index(all, tr_work, place - 1) = work;
    g_hash_table_insert(c->places, key, GSIZE_TO_POINTER(place ? place : all->len));
}

static void add_run(const collector *c, const metrics *m, const tr_study *study, const tr_run *run,
                    bool per_run, bool names_run)
{
    g_autofree char *label = label_of(run);
    g_autofree double *flops = totals_of(m, FLOPS, run), *bytes = totals_of(m, BYTES, run),
                      *seconds = own_seconds(m, run, flops, bytes);
    g_autoptr(GPtrArray) contexts =
        per_run ? NULL : tr_node_contexts(study->tree, run->node, run->rows);
    double all[KINDS] = {NAN, NAN}, all_seconds = 0;
    for (size_t row = 0; row < run->rows; row++) {
        double counts[KINDS] = {flops[row] >= 0 ? flops[row] : NAN,
                                bytes[row] >= 0 ? bytes[row] : NAN};
        if (!(seconds[row] > 0) || isnan(tr_add_present(counts[FLOPS], counts[BYTES])))
            continue;
        all_seconds += seconds[row];
        for (size_t k = 0; k < KINDS; k++)
            all[k] = tr_add_present(all[k], counts[k]);
        if (per_run)
            continue;
        const char *context = contexts->pdata[row];
        g_autofree char *name =
            g_strconcat(names_run ? label : "", names_run ? ": " : "",
                        study->tree->name[run->node[row]], context ? " ‹ " : NULL, context, NULL);
        add_piece(c, g_strdup_printf("%u %s", run->node[row], label), name, run, counts,
                  seconds[row]);
    }
    if (per_run && all_seconds > 0)
        add_piece(c, g_strdup(label), label, run, all, all_seconds);
}

bool tr_count_work(tr_evidence *e, const tr_study *study, const GPtrArray *runs,
                   const tr_counts_opts *opts, GError **error)
{
    metrics m = {0};
    if (!find_metrics(&m, study, opts, e->of[TR_TOPIC_CORE].warnings, error))
        return false;
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *first = label_of(runs->pdata[0]);
    bool names_run = false;
    for (size_t i = 1; i < runs->len; i++) {
        g_autofree char *label = label_of(runs->pdata[i]);
        names_run |= strcmp(label, first) != 0;
    }
    for (size_t i = 0; i < runs->len; i++)
        add_run(&(collector){e, places}, &m, study, runs->pdata[i], opts->per_run, names_run);
    return true;
}

/* The run that was counted as a whole, or else the serial build's, or the sweep's smallest. */
static tr_work run_for_counts(const tr_evidence *e)
{
    for (size_t i = 0; i < e->core.work->len; i++)
        if (strcmp(g_array_index(e->core.work, tr_work, i).name, TR_WHOLE_RUN_WORK) == 0)
            return g_array_index(e->core.work, tr_work, i);
    tr_work run = {.seconds = e->intra.serial_seconds, .cores = 1};
    for (size_t i = 0; isnan(e->intra.serial_seconds) && i < e->intra.timings->len; i++) {
        const tr_timing *t = &g_array_index(e->intra.timings, tr_timing, i);
        if (i == 0 || (t->cores == run.cores ? t->seconds < run.seconds : t->cores < run.cores))
            run = (tr_work){.seconds = t->seconds, .cores = t->cores};
    }
    return run;
}

bool tr_state_counts(tr_evidence *e, double flops, double bytes, double seconds, GError **error)
{
    const char *option = isnan(flops) ? "--bytes" : "--flops";
    tr_work run = isnan(seconds) ? run_for_counts(e) : (tr_work){.seconds = seconds, .cores = 1};
    if (isnan(run.seconds))
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s needs the time on one core, from --run-time or a sweep", option);
    g_autoptr(GArray) before = g_array_copy(e->core.work);
    g_array_set_size(e->core.work, 1);
    g_array_index(e->core.work, tr_work, 0) = (tr_work){TR_WHOLE_RUN_WORK, run.seconds, run.cores,
                                                        flops / run.seconds, bytes / run.seconds};
    tr_provenance *of = &e->of[TR_TOPIC_CORE];
    if (!tr_complete_work(e->core.work, before)) {
        *of = (tr_provenance){.warnings = of->warnings};
        g_ptr_array_set_size(of->warnings, 0);
    }
    tr_evidence_credit(e, TR_TOPIC_CORE, option);
    e->core.run_seconds = run.seconds;
    return true;
}
