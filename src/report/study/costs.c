/* Where the time goes in the runs at one point, and how evenly over the ranks. */
#include "analysis/tree/flame.h"
#include "analysis/tree/outline.h"
#include "base/number.h"
#include "base/text.h"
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
    const tr_selection *s;
    const tr_group *group;
    double whole;
    bool is_focus; /* the last of all, on which the page opens */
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
    tr_study_finding *finding =
        tr_add_study_finding(at->s, topic, "", g_strdup(text->str), at->group);
    finding->view = "tree";
    finding->region = node;
    finding->kind = tr_kind_name(tr_measure_kind(measure));
    finding->is_spare = !at->is_focus;
}

/* Beside a trace's sums over all ranks, a mean would pass for another measurement. */
static void append_basis(GString *text, const point *at)
{
    const GPtrArray *runs = at->group->runs;
    const char *basis = tr_basis_of(runs, &at->s->measure);
    if (basis)
        g_string_append_printf(text, " Each value is the %s", basis);
    if (runs->len > 1)
        g_string_append_printf(text, "%s over %u runs",
                               basis ? ", averaged" : " Each value is the mean", runs->len);
    if (basis || runs->len > 1)
        g_string_append_c(text, '.');
}

static void find_costliest(const point *at)
{
    enum { NAMED = 3 };
    const tr_selection *s = at->s;
    double whole = at->whole;
    const tr_tree *tree = s->study.tree;
    const tr_metric *metric = s->measure.metric;
    g_autofree double *values = tr_mean_by_node(&s->study, at->group->runs, &s->measure);
    g_autoptr(GString) text = start_sentence(at->group->label);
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
                               *metric->name ? tr_measure_name(&s->measure, &s->study) : "value",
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
    append_basis(g_string_append_c(text, '.'), at);
    add_finding(at, "Cost", first, &s->measure, text);
}

/* By node, the means over the runs of the low and the high values. False if a run has none. */
static bool mean_extremes(const point *at, const tr_measure *measure, tr_extremes_function *find,
                          double **low, double **high)
{
    const tr_study *study = &at->s->study;
    size_t nodes = study->tree->count;
    g_autofree tr_tally *tallies = g_new0(tr_tally, 2 * nodes);
    for (size_t i = 0; i < at->group->runs->len; i++) {
        const tr_run *run = at->group->runs->pdata[i];
        g_autofree double *lows = NULL, *highs = NULL;
        if (!find(study, measure, run, &lows, &highs))
            return false;
        for (size_t row = 0; row < run->rows; row++) {
            tr_tally_add(&tallies[run->node[row]], lows[row]);
            tr_tally_add(&tallies[nodes + run->node[row]], highs[row]);
        }
    }
    size_t counted = tr_count_runs_with_zeros(at->group->runs, measure);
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
    const tr_tree *tree = at->s->study.tree;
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
    g_autoptr(GString) text = start_sentence(at->group->label);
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
    tr_measure measure = at->s->measure;
    g_autofree double *least = NULL, *most = NULL;
    if (!mean_extremes(at, &measure, tr_rank_extremes, &least, &most)) {
        measure.view = TR_VIEW_INCLUSIVE;
        if (!at->s->adds_up || !mean_extremes(at, &measure, tr_rank_extremes, &least, &most))
            return;
    }
    g_autofree double *means = tr_mean_by_node(&at->s->study, at->group->runs, &measure);
    add_balance(at, &measure, means, most, false);
}

static void find_least_balanced_threads(const point *at)
{
    g_autofree double *means = NULL, *slowest = NULL;
    if (mean_extremes(at, &at->s->measure, tr_thread_extremes, &means, &slowest))
        add_balance(at, &at->s->measure, means, slowest, true);
}

static void add_plain_tree(const tr_selection *s, const tr_group *focus)
{
    tr_page_heading(s->page, "Call tree");
    g_autoptr(tr_flame) flame =
        tr_flame_new(&s->study, (tr_sides){.new = focus->runs}, &s->measure, NULL);
    for (guint i = flame ? flame->frames->len : 0; i-- > 0;) /* too narrow for a name */
        if (g_array_index(flame->frames, tr_frame, i).width < 0.01)
            g_array_remove_index_fast(flame->frames, i);
    g_autoptr(tr_sink) svg = tr_sink_new(NULL);
    if (flame && tr_render_flame(svg, flame, TR_IMAGE_SVG, NULL))
        tr_page_picture(s->page, svg->text, "Flame graph");

    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    g_ptr_array_add(groups, (tr_group *)focus);
    tr_measure stored = tr_measure_in_view(s->measure, TR_VIEW_STORED);
    tr_outline_opts opts = {.least = 0.005, .least_share = true, .sorted = true};
    g_autoptr(tr_table) table = tr_outline(&s->study, groups, &stored, &opts);
    g_autoptr(GString) caption = start_sentence(focus->label);
    const char *unit = stored.metric->unit;
    g_string_append_printf(caption, "%s%s%s of the regions with at least 0.5%% of it",
                           stored.metric->name, *unit ? " in " : "", unit);
    tr_page_table(s->page, caption->str, table);
}

static void find_at(const tr_selection *s, const tr_group *group, bool is_focus)
{
    point at = {s, group, tr_mean_whole(s, group->runs), is_focus};
    find_costliest(&at);
    find_least_balanced(&at);
    find_least_balanced_threads(&at);
}

/* At the last group. A file also gets those at the last point of some other series. */
void tr_find_costs(const tr_selection *s)
{
    enum { MAX_SPARE = 24 };
    g_autoptr(GPtrArray) keys = g_ptr_array_copy((GPtrArray *)s->opts.sweep.group_by, NULL, NULL);
    g_ptr_array_extend(keys, (GPtrArray *)s->opts.sweep.x_keys, NULL, NULL);
    g_autoptr(GPtrArray) groups = tr_group_runs(s->study.runs, keys, NULL);
    const tr_group *focus = groups->pdata[groups->len - 1];
    find_at(s, focus, true);
    if (s->is_usual)
        add_plain_tree(s, focus);
    for (size_t g = 0, spare = 0; !s->part->is_served && g + 1 < groups->len; g++) {
        const tr_group *group = groups->pdata[g], *next = groups->pdata[g + 1];
        if (!tr_are_of_one_series(s, group->runs->pdata[0], next->runs->pdata[0]) &&
            spare++ < MAX_SPARE)
            find_at(s, group, false);
    }
}
