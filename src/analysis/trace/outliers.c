/* Projections' extrema analysis: the few tracks that stand out, beside the mean of the others. */
#include "analysis/trace/kmeans.h"
#include "analysis/trace/usage.h"
#include "analysis/trace/views.h"

enum { WORK, IDLE, OVERHEAD, REGIONS, GRAIN, FIGURES };
enum { MAX_DIMENSIONS = 64 };

typedef struct {
    const tr_sum *first, *end; /* its parts */
    double figures[FIGURES];
    double score; /* the highest stands out most */
    uint32_t cluster;
    bool is_outlier;
} candidate;

static GArray *list_candidates(const tr_excerpt *excerpt, const tr_usage *usage)
{
    GArray *all = g_array_new(false, true, sizeof(candidate));
    for (const tr_sum *entry = usage->times.entries; entry != tr_sums_end(&usage->times); entry++) {
        if (entry == usage->times.entries || entry[-1].row != entry->row)
            g_array_append_vals(
                all,
                &(candidate){entry, .figures[IDLE] = tr_seconds(excerpt, usage->idle[entry->row])},
                1);
        candidate *c = &g_array_index(all, candidate, all->len - 1);
        c->end = entry + 1;
        c->figures[REGIONS] +=
            entry->column < TR_PART_SENDING &&
            tr_trace_region_at(excerpt->trace, entry->column)->kind == TR_REGION_WORK;
        if (entry->column != TR_PART_OVERHEAD) /* which is the last */
            continue;
        tr_ticks work = tr_window_length(excerpt->span) - usage->idle[entry->row] - entry->amount;
        work -= entry > c->first && entry[-1].column == TR_PART_UNRECORDED ? entry[-1].amount : 0;
        c->figures[OVERHEAD] = tr_seconds(excerpt, entry->amount);
        c->figures[WORK] = tr_seconds(excerpt, work);
        c->figures[GRAIN] = c->figures[WORK] / MAX(c->figures[REGIONS], 1);
    }
    return all;
}

/* The dimensions are the parts with most time, and one for all the others. */
static void cluster(const tr_excerpt *excerpt, const tr_usage *usage, GArray *all,
                    tr_outlier_opts opts)
{
    g_auto(tr_sums) totals = {0};
    for (const tr_sum *entry = usage->times.entries; entry != tr_sums_end(&usage->times); entry++)
        tr_sums_add(&totals, 0, entry->column, 0, entry->amount);
    g_autoptr(GArray) parts = tr_sums_ranking(&totals);
    g_auto(tr_index) dimensions = {0};
    for (size_t p = 0; p < MIN(parts->len, MAX_DIMENSIONS); p++)
        tr_index_add(&dimensions, g_array_index(parts, tr_sum, p).column);

    size_t width = dimensions.count + 1;
    g_autofree double *points = g_new0(double, all->len *width),
                      *distances = g_new(double, all->len);
    g_autofree uint32_t *clusters = g_new(uint32_t, all->len);
    for (size_t i = 0; i < all->len; i++) {
        const candidate *c = &g_array_index(all, candidate, i);
        for (const tr_sum *entry = c->first; entry < c->end; entry++)
            points[i * width + MIN(tr_index_find(&dimensions, entry->column), width - 1)] +=
                tr_seconds(excerpt, entry->amount);
    }
    tr_kmeans(points, all->len, width, opts.clusters, opts.seed, clusters, distances);
    for (size_t i = 0; i < all->len; i++) {
        g_array_index(all, candidate, i).cluster = clusters[i];
        g_array_index(all, candidate, i).score = distances[i];
    }
}

static int by_score(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return (a->score < b->score) - (a->score > b->score);
}

/* Picks one track from each cluster, the smallest cluster first, since an outlier often forms a
 * cluster by itself. The remaining picks are shared out by the clusters' sizes. Within a cluster,
 * the tracks farthest from its centre are picked first. */
static void pick_from_clusters(GArray *all, size_t places, size_t clusters)
{
    g_autofree size_t *sizes = g_new0(size_t, clusters), *quotas = g_new0(size_t, clusters);
    for (size_t i = 0; i < all->len; i++)
        sizes[g_array_index(all, candidate, i).cluster]++;
    for (; places > 0; places--) {
        size_t best = 0;
        double most = -1;
        for (size_t k = 0; k < clusters; k++) {
            double claim = quotas[k] == sizes[k] ? -1
                           : quotas[k] == 0      ? 2.0 * all->len - (double)sizes[k]
                                                 : (double)sizes[k] / (double)(quotas[k] + 1);
            best = claim > most ? k : best;
            most = MAX(most, claim);
        }
        quotas[best]++;
    }
    for (size_t i = 0; i < all->len; i++) {
        candidate *c = &g_array_index(all, candidate, i);
        c->is_outlier = quotas[c->cluster] > 0;
        quotas[c->cluster] -= c->is_outlier;
    }
}

static void choose(const tr_excerpt *excerpt, const tr_usage *usage, GArray *all,
                   tr_outlier_opts opts)
{
    static const int FIGURE_OF[] = {IDLE, IDLE, OVERHEAD, REGIONS, GRAIN, WORK};
    for (size_t i = 0; i < all->len; i++) {
        candidate *c = &g_array_index(all, candidate, i);
        c->score = c->figures[FIGURE_OF[opts.by]] * (opts.by == TR_OUTLIERS_LEAST_IDLE ? -1 : 1);
    }
    opts.clusters = opts.by == TR_OUTLIERS_CLUSTERS ? MIN(opts.clusters, all->len) : 1;
    if (opts.by == TR_OUTLIERS_CLUSTERS)
        cluster(excerpt, usage, all, opts);
    g_array_sort(all, by_score);
    if (opts.by != TR_OUTLIERS_CLUSTERS &&
        g_array_index(all, candidate, 0).score == g_array_index(all, candidate, all->len - 1).score)
        tr_note(excerpt->notes, "none stands out: by this criterion, all are the same");
    size_t usual = all->len > 256 ? 20 : (all->len + 9) / 10;
    pick_from_clusters(all, MIN(opts.count > 0 ? opts.count : usual, all->len), opts.clusters);
}

typedef struct {
    const tr_excerpt *excerpt;
    tr_table *table;
    tr_stacks stacks;
    bool has_clusters;
} table_writer;

static void add_parts(table_writer *l, size_t bar, const candidate *c, double weight)
{
    for (const tr_sum *entry = c->first; entry < c->end; entry++)
        tr_stacks_add(&l->stacks, bar, tr_part_name(l->excerpt->trace, entry->column),
                      100 * weight * (double)entry->amount /
                          (double)MAX(tr_window_length(l->excerpt->span), 1));
}

static void add_mean(table_writer *l, const GArray *all, const char *group, bool with_outliers,
                     bool with_others)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (size_t i = 0; i < all->len; i++)
        if (g_array_index(all, candidate, i).is_outlier ? with_outliers : with_others)
            g_ptr_array_add(members, &g_array_index(all, candidate, i));
    if (members->len == 0)
        return;
    size_t bar = tr_stacks_bar(&l->stacks, g_strdup(group));
    double means[FIGURES] = {0};
    for (size_t i = 0; i < members->len; i++) {
        const candidate *c = members->pdata[i];
        add_parts(l, bar, c, 1.0 / members->len);
        for (size_t f = 0; f < FIGURES; f++)
            means[f] += c->figures[f] / members->len;
    }
    tr_table_text(l->table, group);
    tr_table_numbers(l->table, (double[]){NAN, NAN}, 2);
    tr_table_numbers(l->table, means, FIGURES);
    tr_table_numbers(l->table, (double[]){NAN, NAN}, l->has_clusters ? 2 : 0);
}

static void add_outlier(table_writer *l, const candidate *c)
{
    const tr_trace *trace = l->excerpt->trace;
    const tr_track_info *track = tr_trace_track(trace, c->first->row);
    add_parts(l, tr_stacks_bar(&l->stacks, tr_track_label(trace, c->first->row)), c, 1);
    tr_table_text(l->table, "outlier");
    tr_table_numbers(l->table, (double[]){(double)tr_trace_rank(trace, track->rank), track->thread},
                     2);
    tr_table_numbers(l->table, c->figures, FIGURES);
    tr_table_numbers(l->table, (double[]){c->cluster, c->score}, l->has_clusters ? 2 : 0);
}

tr_exhibit *tr_trace_outliers(const tr_excerpt *excerpt, tr_outlier_opts opts, GError **error)
{
    static const tr_heading HEADINGS[] = {
        {"group", TR_CELL_TEXT}, {"rank"},    {"thread"},  {"work_s"},  {"idle_s"},
        {"overhead_s"},          {"regions"}, {"grain_s"}, {"cluster"}, {"distance_s"}};
    static const char *const CRITERIA[] = {"least idle time", "most idle time", "most overhead",
                                           "most regions",    "largest grain",  "clustering"};
    g_auto(tr_usage) usage;
    if (!tr_measure_usage(&usage, excerpt, error))
        return NULL;
    g_autoptr(GArray) all = list_candidates(excerpt, &usage);
    if (all->len > 0)
        choose(excerpt, &usage, all, opts);

    g_autofree char *title =
        g_strconcat("Outliers by ", CRITERIA[opts.by], ", after the means of three groups", NULL);
    bool has_clusters = opts.by == TR_OUTLIERS_CLUSTERS;
    tr_exhibit *exhibit =
        tr_exhibit_new(excerpt, title, HEADINGS, G_N_ELEMENTS(HEADINGS) - (has_clusters ? 0 : 2));
    table_writer l = {excerpt, exhibit->table, tr_stacks_new(), has_clusters};
    add_mean(&l, all, "all", true, true);
    add_mean(&l, all, "others", false, true);
    add_mean(&l, all, "outliers", true, false);
    for (size_t i = 0; i < all->len; i++)
        if (g_array_index(all, candidate, i).is_outlier)
            add_outlier(&l, &g_array_index(all, candidate, i));
    tr_chart *chart = tr_exhibit_draw(exhibit, TR_CHART_BAR, "Rank", "Share of the window");
    chart->y.percent = true;
    tr_stacks_draw(&l.stacks, chart, SIZE_MAX - 1);
    tr_stacks_clear(&l.stacks);
    return exhibit;
}
