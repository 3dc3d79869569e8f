/* Where the time goes in the runs at one point, and how evenly over the ranks. */
#include "analysis/tree/flame.h"
#include "analysis/tree/outline.h"
#include "base/number.h"
#include "base/text.h"
#include "data/profile/labels.h"
#include "render/chart/flame.h"
#include "report/study/parts.h"

/* TR_NO_NODE if no value is above 0. */
static tr_node take_largest(double *values, size_t count, double *largest)
{
    tr_node best = TR_NO_NODE;
    *largest = 0;
    for (tr_node node = 0; node < count; node++)
        if (values[node] > *largest)
            *largest = values[best = node];
    if (best != TR_NO_NODE)
        values[best] = NAN;
    return best;
}

/* Runs that are repeats of each other. */
typedef struct {
    const tr_study_report *r;
    const GPtrArray *runs;
    const char *label;
    double whole;
    bool is_focus; /* its findings open the page; the script picks among those of the others */
} point;

static GString *start_sentence(const char *label)
{
    GString *text = g_string_new(NULL);
    g_autofree char *shortened = tr_text_shorten(label, 200);
    if (*label)
        g_string_printf(text, "At %s, ", shortened);
    return text;
}

static void add_finding(const point *at, const char *topic, tr_node node, const tr_measure *measure,
                        const GString *text)
{
    tr_page *page = at->r->page;
    g_autoptr(GString) path = g_string_new(NULL);
    tr_append_path(path, at->r->study->tree, node);
    g_autofree char *link = tr_page_link("view", "tree", "region", path->str, "kind",
                                         tr_kind_name(tr_measure_kind(measure)), NULL);
    if (at->is_focus) {
        tr_page_finding(page, topic, link, text->str);
        return;
    }
    tr_json_open(&page->json, NULL, '{');
    tr_json_put_text(&page->json, "topic", topic);
    tr_json_put_text(&page->json, "link", link);
    tr_page_put_name(page, "text", text->str);
    tr_json_close(&page->json, '}');
}

static void find_costliest(const point *at)
{
    enum { NAMED = 3 };
    const tr_study_report *r = at->r;
    double whole = at->whole;
    const tr_tree *tree = r->study->tree;
    const tr_metric *metric = r->measure.metric;
    g_autofree double *values = tr_mean_by_node(r->study, at->runs, &r->measure);
    g_autoptr(GString) text = start_sentence(at->label);
    g_autoptr(GPtrArray) next = g_ptr_array_new_with_free_func(g_free);
    double value = 0;
    tr_node first = take_largest(values, tree->count, &value);
    if (first == TR_NO_NODE)
        return;
    g_autofree char *name = tr_region_words(tree, first);
    g_autofree char *amount = tr_amount_words(value, metric->unit);
    g_autofree char *total = tr_amount_words(whole, metric->unit);
    if (metric->is_time && !isnan(whole))
        g_string_append_printf(text, "%s costs most: %s by itself", name, amount);
    else
        g_string_append_printf(text, "%s has the largest %s: %s", name,
                               *metric->name ? tr_measure_name(&r->measure, r->study) : "value",
                               amount);
    if (value < 1.005 * whole) /* not so if other regions are below 0 */
        g_string_append_printf(text, ", %s%% of the run's %s",
                               tr_number_fixed(100 * value / whole, 0, true).text, total);
    for (tr_node node; next->len < NAMED - 1 &&
                       (node = take_largest(values, tree->count, &value)) != TR_NO_NODE;) {
        g_autofree char *other = tr_region_words(tree, node);
        g_autofree char *its = tr_amount_words(value, metric->unit);
        g_ptr_array_add(next, g_strdup_printf("%s (%s)", other, its));
    }
    for (size_t i = 0; i < next->len; i++)
        g_string_append(g_string_append(text, i > 0           ? " and "
                                              : next->len > 1 ? ". Next come "
                                                              : ". Next comes "),
                        next->pdata[i]);
    add_finding(at, "Cost", first, &r->measure, g_string_append_c(text, '.'));
}

/* By node, the means over the runs of the low and the high values. False if a run has none. */
static bool mean_extremes(const point *at, const tr_measure *measure, tr_extremes_function *find,
                          double **low, double **high)
{
    const tr_study *study = at->r->study;
    size_t nodes = study->tree->count;
    g_autofree tr_tally *tallies = g_new0(tr_tally, 2 * nodes);
    for (size_t i = 0; i < at->runs->len; i++) {
        const tr_run *run = at->runs->pdata[i];
        g_autofree double *lows = NULL, *highs = NULL;
        if (!find(study, measure, run, &lows, &highs))
            return false;
        for (size_t row = 0; row < run->rows; row++) {
            tr_tally_add(&tallies[run->node[row]], lows[row]);
            tr_tally_add(&tallies[nodes + run->node[row]], highs[row]);
        }
    }
    size_t counted = tr_count_runs_with_zeros(at->runs, measure);
    *low = tr_missing_values(nodes);
    *high = tr_missing_values(nodes);
    for (size_t node = 0; node < nodes; node++) {
        tr_tally_fill(&tallies[node], counted);
        tr_tally_fill(&tallies[nodes + node], counted);
        (*low)[node] = tr_tally_mean(&tallies[node]);
        (*high)[node] = tr_tally_mean(&tallies[nodes + node]);
    }
    return true;
}

/* As in `treering imbalance`: by what perfect balance would save, the maximum less the mean. */
static void add_balance(const point *at, const tr_measure *measure, const double *means,
                        const double *most, bool of_threads)
{
    const tr_tree *tree = at->r->study->tree;
    g_autofree double *savings = g_new(double, tree->count);
    for (size_t node = 0; node < tree->count; node++)
        savings[node] = most[node] - means[node];
    double saving = 0;
    tr_node node = take_largest(savings, tree->count, &saving);
    if (node == TR_NO_NODE || saving < TR_ROUNDING * most[node])
        return;
    const char *unit = measure->metric->unit;
    g_autofree char *name = tr_region_words(tree, node), *max = tr_amount_words(most[node], unit),
                    *mean = tr_amount_words(means[node], unit);
    g_autoptr(GString) text = start_sentence(at->label);
    g_string_append_printf(text, "%s is least balanced: %s on one %s against a mean of %s%s", name,
                           max, of_threads ? "thread" : "rank", mean,
                           tr_measure_kind(measure) == TR_KIND_INCLUSIVE ? ", with what it calls"
                                                                         : "");
    if (saving < at->whole)
        g_string_append_printf(text, ". The gap is %s%% of the run",
                               tr_number_fixed(100 * saving / at->whole, 1, true).text);
    add_finding(at, of_threads ? "Thread balance" : "Balance", node, measure,
                g_string_append_c(text, '.'));
}

static void find_least_balanced(const point *at)
{
    tr_measure measure = at->r->measure;
    g_autofree double *least = NULL, *most = NULL;
    if (!mean_extremes(at, &measure, tr_rank_extremes, &least, &most)) {
        measure.view = TR_VIEW_INCLUSIVE;
        if (!at->r->adds_up || !mean_extremes(at, &measure, tr_rank_extremes, &least, &most))
            return;
    }
    g_autofree double *means = tr_mean_by_node(at->r->study, at->runs, &measure);
    add_balance(at, &measure, means, most, false);
}

static void find_least_balanced_threads(const point *at)
{
    g_autofree double *means = NULL, *slowest = NULL;
    if (mean_extremes(at, &at->r->measure, tr_thread_extremes, &means, &slowest))
        add_balance(at, &at->r->measure, means, slowest, true);
}

static void find_costs(const tr_study_report *r, const GPtrArray *runs, const char *label,
                       bool is_focus)
{
    tr_tally whole = {0};
    for (size_t i = 0; r->adds_up && i < runs->len; i++)
        tr_tally_add(&whole, tr_whole_run(runs->pdata[i], &r->measure, true));
    point at = {r, runs, label, whole.mean > 0 ? whole.mean : NAN, is_focus};
    find_costliest(&at);
    find_least_balanced(&at);
    find_least_balanced_threads(&at);
}

static void add_plain_tree(const tr_study_report *r, const char *label)
{
    tr_page_heading(r->page, "Call tree");
    g_autoptr(tr_flame) flame =
        tr_flame_new(r->study, (tr_sides){.new = r->focus->runs}, &r->measure, NULL);
    for (guint i = flame ? flame->frames->len : 0; i-- > 0;) /* too narrow for a name */
        if (g_array_index(flame->frames, tr_frame, i).width < 0.01)
            g_array_remove_index_fast(flame->frames, i);
    g_autoptr(tr_sink) svg = tr_sink_new(NULL);
    if (flame && tr_render_flame(svg, flame, TR_IMAGE_SVG, NULL))
        tr_page_picture(r->page, svg->text, "Flame graph");

    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    g_ptr_array_add(groups, (tr_group *)r->focus);
    tr_measure stored = tr_measure_in_view(r->measure, TR_VIEW_STORED);
    tr_outline_opts opts = {.least = 0.005, .least_share = true, .sorted = true};
    g_autoptr(tr_table) table = tr_outline(r->study, groups, &stored, &opts);
    g_autoptr(GString) caption = start_sentence(label);
    const char *unit = stored.metric->unit;
    g_string_append_printf(caption, "%s%s%s of the regions with at least 0.5%% of it",
                           stored.metric->name, *unit ? " in " : "", unit);
    tr_page_table(r->page, caption->str, table);
}

void tr_report_costs(const tr_study_report *r)
{
    const tr_sweep *sweep = r->sweep;
    const char *series =
        sweep ? ((tr_group *)sweep->groups->pdata[sweep->groups->len - 1])->label : "";
    g_autofree char *label = g_strconcat(series, *series ? ", " : "", r->focus->label, NULL);
    find_costs(r, r->focus->runs, label, true);
    add_plain_tree(r, label);
}

static void put_cut(const tr_study_report *r, const tr_group *cut, G_GNUC_UNUSED void *data)
{
    tr_json_open(&r->page->json, NULL, '{');
    tr_put_group_runs(r, "runs", cut);
    tr_json_open(&r->page->json, "findings", '[');
    find_costs(r, cut->runs, cut->label, false);
    tr_json_close(&r->page->json, ']');
    tr_json_close(&r->page->json, '}');
}

void tr_report_costs_of_cuts(const tr_study_report *r, size_t bytes)
{
    g_autoptr(GPtrArray) cuts =
        r->study->runs->len > 1 ? tr_list_cuts(r, &r->opts.sweep, 1) : g_ptr_array_new();
    tr_put_cuts(r, "costs", cuts, bytes, put_cut, NULL);
}
