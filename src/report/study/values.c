/* The call tree and every run's values, from which the script averages and subtracts. As in the
 * study, a run has rows of its own; an array holds those of all runs, one run after another. */
#include "analysis/tree/imbalance.h"

#include "base/text.h"
#include "data/profile/ranks.h"
#include "report/study/parts.h"

typedef struct {
    const tr_study_part *part;
    tr_page *page;
    GPtrArray *places; /* for each run, each of its rows' index in the arrays */
    GPtrArray *nodes;  /* for each run, an array of its nodes in that order */
    size_t count;
} layout;

/* The profiler's own minimum and maximum, which `treering imbalance` knows how to find. */
static bool stored_extremes(const tr_study *study, const tr_measure *measure, const tr_run *run,
                            double **least, double **greatest)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, (tr_run *)run);
    tr_study one = *study;
    one.runs = runs;
    g_autoptr(tr_table) table = tr_imbalance_table(&one, measure, SIZE_MAX, NULL);
    if (!table)
        return false;
    g_autoptr(GHashTable) row_of = g_hash_table_new(NULL, NULL);
    for (size_t row = 0; row < run->rows; row++)
        g_hash_table_insert(row_of, GUINT_TO_POINTER(run->node[row]), GSIZE_TO_POINTER(row));
    *least = tr_missing_values(run->rows);
    *greatest = tr_missing_values(run->rows);
    size_t path = tr_column_named(table, "path"), min = tr_column_named(table, "min"),
           max = tr_column_named(table, "max");
    for (size_t i = 0; i < tr_table_rows(table); i++) {
        size_t row = GPOINTER_TO_SIZE(
            g_hash_table_lookup(row_of, GUINT_TO_POINTER(tr_table_cell(table, i, path).node)));
        (*least)[row] = tr_table_cell(table, i, min).number;
        (*greatest)[row] = tr_table_cell(table, i, max).number;
    }
    return true;
}

bool tr_rank_extremes(const tr_study *study, const tr_measure *measure, const tr_run *run,
                      double **least, double **greatest)
{
    const tr_column *column = tr_measure_column(measure, run);
    if (!column)
        return false;
    if (!column->stored)
        return run->locations->len == 0 && (run->ranks > 1 || run->reduced) &&
               stored_extremes(study, measure, run, least, greatest);
    if (run->located_ranks < 2)
        return false;
    tr_measure extreme = *measure;
    extreme.by_rank = true;
    extreme.reduce = TR_REDUCE_MIN;
    *least = tr_measure_rows(&extreme, run);
    extreme.reduce = TR_REDUCE_MAX;
    *greatest = tr_measure_rows(&extreme, run);
    return true;
}

bool tr_thread_extremes(const tr_study *study G_GNUC_UNUSED, const tr_measure *measure,
                        const tr_run *run, double **means, double **slowest)
{
    g_autofree tr_thread_spread *spreads = tr_measure_thread_spreads(measure, run);
    if (!spreads)
        return false;
    *means = g_new(double, run->rows + 1);
    *slowest = g_new(double, run->rows + 1);
    for (size_t row = 0; row < run->rows; row++) {
        (*means)[row] = spreads[row].mean;
        (*slowest)[row] = spreads[row].slowest;
    }
    return true;
}

static void put_tree(const layout *l)
{
    const tr_study_part *part = l->part;
    const tr_folding *f = &part->folding;
    tr_json_open(&l->page->json, "names", '[');
    for (size_t i = 0; i < f->sources->len; i++) {
        tr_node source = g_array_index(f->sources, tr_node, i);
        uint32_t count = g_array_index(f->counts, uint32_t, i);
        g_autofree char *fold = source == TR_NO_NODE ? tr_fold_words(count) : NULL;
        tr_page_put_name(l->page, NULL, fold ? fold : part->study->tree->name[source]);
    }
    tr_json_close(&l->page->json, ']');
    tr_page_put_indices(l->page, "parents", (tr_node *)(void *)f->parents->data, f->parents->len);
    tr_json_open(&l->page->json, "rows", '[');
    for (size_t i = 0; i < l->nodes->len; i++) {
        const GArray *nodes = l->nodes->pdata[i];
        tr_page_put_indices(l->page, NULL, (tr_node *)(void *)nodes->data, nodes->len);
    }
    tr_json_close(&l->page->json, ']');
}

static void clear_layout(layout *l)
{
    g_ptr_array_unref(l->places);
    g_ptr_array_unref(l->nodes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(layout, clear_layout)

static layout lay_out_rows(const tr_study_part *part, tr_page *page)
{
    layout l = {part, page, g_ptr_array_new_with_free_func(g_free),
                g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    g_autofree size_t *place_after = g_new0(size_t, part->folding.sources->len); /* 0 if none yet */
    for (size_t i = 0; i < part->study->runs->len; i++) {
        const tr_run *run = tr_study_run(part->study, i);
        GArray *nodes = g_array_sized_new(false, false, sizeof(tr_node), (guint)run->rows);
        size_t *places = g_new(size_t, run->rows), first = l.count;
        for (size_t row = 0; row < run->rows; row++) {
            tr_node node = part->folding.target[run->node[row]];
            if (place_after[node] <= first) {
                g_array_append_val(nodes, node);
                place_after[node] = ++l.count;
            }
            places[row] = place_after[node] - 1;
        }
        g_ptr_array_add(l.places, places);
        g_ptr_array_add(l.nodes, nodes);
    }
    return l;
}

/* A folded node has no children, so in both views it is the sum of its exclusive values. */
static void put_values(const layout *l, const tr_measure *measure)
{
    const tr_study_part *part = l->part;
    tr_measure exclusive = tr_measure_in_view(*measure, TR_VIEW_EXCLUSIVE);
    bool sums = part->folding.folded > 0 && tr_measure_adds_up(measure, part->study);
    g_autofree double *all = tr_missing_values(l->count);
    for (size_t i = 0; i < part->study->runs->len; i++) {
        const tr_run *run = tr_study_run(part->study, i);
        const size_t *places = l->places->pdata[i];
        g_autofree double *values = tr_measure_rows(measure, run);
        g_autofree double *parts = sums ? tr_measure_rows(&exclusive, run) : NULL;
        for (size_t row = 0; row < run->rows; row++) {
            if (!tr_is_folded(&part->folding, run->node[row]))
                all[places[row]] = values[row];
            else if (parts)
                all[places[row]] = tr_add_present(all[places[row]], parts[row]);
        }
    }
    tr_page_put_numbers(l->page, "values", all, l->count);
}

static size_t bytes_for(const layout *l, size_t arrays, const double *sample, size_t count)
{
    bool is_wide = false;
    for (size_t i = 0; i < count; i++)
        is_wide |= tr_page_needs_double(sample[i]);
    return arrays * l->count * (is_wide ? sizeof(double) : sizeof(float));
}

typedef struct {
    tr_extremes_function *find;
    const char *low, *high; /* the arrays' keys */
    const char *over;
} spread;

static const spread SPREADS[] = {{tr_rank_extremes, "least", "greatest", "ranks"},
                                 {tr_thread_extremes, "threadMean", "threadMax", "threads"}};

/* False if there is a spread, but no room for it beside `reserved` bytes. */
static bool put_spread(const layout *l, const spread *s, const tr_measure *measure, size_t reserved)
{
    const tr_study_part *part = l->part;
    g_autofree double *all = tr_missing_values(2 * l->count);
    bool any = false;
    for (size_t i = 0; i < part->study->runs->len; i++) {
        const tr_run *run = tr_study_run(part->study, i);
        const size_t *places = l->places->pdata[i];
        g_autofree double *least = NULL, *greatest = NULL;
        if (!s->find(part->study, measure, run, &least, &greatest))
            continue;
        any = true;
        for (size_t row = 0; row < run->rows; row++) {
            if (!tr_is_folded(&part->folding, run->node[row])) {
                all[places[row]] = least[row];
                all[l->count + places[row]] = greatest[row];
            }
        }
    }
    if (!any || bytes_for(l, 2, all, 2 * l->count) + reserved > tr_page_room(l->page))
        return !any;
    tr_page_put_numbers(l->page, s->low, all, l->count);
    tr_page_put_numbers(l->page, s->high, all + l->count, l->count);
    return true;
}

/* Whether a time is a mean over threads, and so may be less than one call of the region took. */
static bool averages_threads(const tr_run *run, const tr_measure *measure)
{
    const tr_column *column = tr_measure_column(measure, run);
    size_t threads = 0;
    for (size_t i = 0; i < run->locations->len; i++)
        threads += !g_array_index(run->locations, tr_location, i).is_device;
    return column && threads > run->located_ranks && tr_column_shares_time(column, run);
}

const char *tr_basis_of(const GPtrArray *runs, const tr_measure *measure)
{
    bool has_threads = false, has_ranks = false;
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        has_threads = has_threads || averages_threads(run, measure);
        has_ranks = has_ranks || run->located_ranks > 1;
    }
    if (has_threads)
        return has_ranks ? "mean over the ranks and their working threads"
                         : "mean over the working threads";
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        const tr_column *column = tr_measure_column(measure, run);
        if (!column)
            continue;
        if (column->stored ? run->located_ranks > 1
                           : tr_column_is_rank_mean(column) && run->ranks != 1)
            return "mean over the ranks";
        if (tr_measure_is_total(measure, run) && run->ranks != 1)
            return "sum over the ranks";
    }
    return NULL;
}

static void put_name_and_unit(tr_page *page, const tr_metric *metric)
{
    tr_page_put_name(page, "name", tr_metric_stem(metric->name, &(tr_view){0}));
    tr_page_put_name(page, "unit", metric->unit);
}

static void put_metric(const layout *l, const tr_measure *measure)
{
    const tr_study_part *part = l->part;
    tr_json_writer *w = &l->page->json;
    const tr_metric *metric = measure->metric;
    bool adds_up = tr_measure_adds_up(measure, part->study);
    put_name_and_unit(l->page, metric);
    tr_json_put_text(w, "basis", tr_basis_of(part->study->runs, measure));
    tr_json_put_text(w, "better", TR_BETTER_WORDS[metric->better]);
    tr_json_put_flag(w, "absentIsZero",
                     tr_count_runs_with_zeros(part->study->runs, measure) > 0 && adds_up);
    if (adds_up) {
        g_autofree double *wholes = g_new(double, part->study->runs->len);
        for (size_t i = 0; i < part->study->runs->len; i++)
            wholes[i] = tr_whole_run(tr_study_run(part->study, i), measure, true);
        tr_page_put_numbers(l->page, "wholes", wholes, part->study->runs->len);
    }
    tr_json_open(w, "views", '[');
    for (tr_view view = TR_VIEW_INCLUSIVE; view <= TR_VIEW_EXCLUSIVE; view++) {
        tr_measure shown = tr_measure_in_view(*measure, view);
        tr_kind kind = tr_measure_kind(&shown);
        bool is_last = view == TR_VIEW_EXCLUSIVE;
        if (!tr_measure_check(&shown, part->study, NULL) || (kind == TR_KIND_OTHER && is_last))
            continue;
        tr_json_open(w, NULL, '{');
        tr_json_put_text(w, "kind", kind == TR_KIND_OTHER ? "value" : tr_kind_name(kind));
        put_values(l, &shown);
        for (const spread *s = SPREADS; s < SPREADS + G_N_ELEMENTS(SPREADS); s++)
            if (!put_spread(l, s, &shown, is_last ? 0 : l->count * sizeof(double)))
                tr_note(l->page->notes, "the page has no room for the spread of %s over the %s",
                        tr_measure_name(&shown, part->study), s->over);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

void tr_put_measure(const tr_study_part *part, tr_page *page, size_t measure)
{
    g_auto(layout) l = lay_out_rows(part, page);
    put_metric(&l, &g_array_index(part->measures, tr_measure, measure));
}

/* A served page asks for all but the main one. */
void tr_report_values(const tr_study_part *part, tr_page *page)
{
    enum { MAX_METRICS = 200, METRIC_BYTES = 4096 };
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    g_auto(layout) l = lay_out_rows(part, page);
    put_tree(&l);
    size_t most_bytes = (2 * l.count + part->study->runs->len) * sizeof(double) + METRIC_BYTES;
    tr_json_open(&page->json, "metrics", '[');
    for (size_t m = 0; m < part->measures->len; m++) {
        const tr_measure *measure = &g_array_index(part->measures, tr_measure, m);
        bool fits = !part->is_served && m < MAX_METRICS && most_bytes <= tr_page_room(page);
        tr_json_open(&page->json, NULL, '{');
        if (m == 0 || fits) {
            put_metric(&l, measure);
        } else {
            put_name_and_unit(page, measure->metric);
            g_ptr_array_add(left_out, (char *)measure->metric->name);
        }
        tr_json_close(&page->json, '}');
    }
    tr_json_close(&page->json, ']');
    g_autofree char *list = tr_text_list(left_out, 5);
    if (left_out->len > 0 && !part->is_served)
        tr_note(page->notes, "the page has no room for %s; --metric chooses the metrics", list);
}
