/* Each region's exclusive value is charged to one part, so a stack never counts time twice. In an
 * inclusive stack, a part is charged for all below it too, down to the next region that is shown.
 */
#include "analysis/scaling/breakdown.h"

#include "analysis/tree/prune.h"

enum { MAX_CELLS = 20 * 1000 * 1000 };
static const uint32_t NO_PART = UINT32_MAX;

typedef struct {
    bool dropped;
    bool selected;
    bool counted;     /* its exclusive value is in the total that percentages refer to */
    bool outermost;   /* no caller is in the same part */
    uint32_t part;    /* that shows it */
    uint32_t charged; /* the part that its exclusive value goes to */
} region;

typedef struct {
    tr_breakdown *b;
    const tr_tree *tree;
    region *regions;
    uint32_t *runs_with; /* each node */
    bool adds_up, inclusive, any_dropped;
} plan;

static bool any_matches(const GPtrArray *patterns, const char *name,
                        gboolean (*matches)(const char *, const char *))
{
    for (size_t i = 0; i < patterns->len; i++)
        if (matches(name, patterns->pdata[i]))
            return true;
    return false;
}

static gboolean contains(const char *name, const char *part)
{
    return strstr(name, part) != NULL;
}

static bool select_regions(plan *p, size_t runs, GError **error)
{
    const tr_breakdown_opts *opts = p->b->opts;
    g_autofree bool *inside = tr_subtrees_named(p->tree, opts->subtrees, error);
    for (tr_node node = 0; inside && node < p->tree->count; node++) {
        const char *name = p->tree->name[node];
        region *r = &p->regions[node];

        r->dropped = any_matches(opts->excluded, name, contains) ||
                     (opts->only_shared && p->runs_with[node] < runs);
        r->selected =
            !r->dropped && p->runs_with[node] > 0 && (opts->subtrees->len == 0 || inside[node]) &&
            (opts->prefixes->len == 0 || any_matches(opts->prefixes, name, g_str_has_prefix));
        p->any_dropped |= r->dropped && p->runs_with[node] > 0;
    }
    return inside;
}

static void make_parts(plan *p)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree tr_node *covered_to = g_new0(tr_node, p->tree->count); /* for each part */
    GArray *parts = p->b->parts;
    for (tr_node node = 0; node < p->tree->count; node++) {
        region *r = &p->regions[node];
        r->part = NO_PART;
        if (!r->selected)
            continue;
        char *name = (char *)p->tree->name[node];
        r->part = GPOINTER_TO_UINT(g_hash_table_lookup(by_name, name)) - 1;
        if (r->part == NO_PART) {
            r->part = parts->len;
            g_array_append_vals(parts, &(tr_part){.node = node, .calls = NAN}, 1);
            if (p->b->opts->group_by_name)
                g_hash_table_insert(by_name, name, GUINT_TO_POINTER(parts->len));
        }
        g_array_index(parts, tr_part, r->part).regions++;
        r->outermost = node >= covered_to[r->part];
        if (r->outermost)
            covered_to[r->part] = p->tree->end[node];
    }
}

/* `rest` takes the regions that are selected but not shown; it may be NO_PART. */
static void charge_regions(plan *p, uint32_t rest)
{
    const tr_breakdown_opts *opts = p->b->opts;
    for (tr_node node = 0; node < p->tree->count; node++) {
        region *r = &p->regions[node];
        tr_node up = p->tree->parent[node];
        uint32_t inherited = p->inclusive && up != TR_NO_NODE ? p->regions[up].charged : NO_PART;
        r->charged = r->part != NO_PART                     ? r->part
                     : inherited != NO_PART || !r->selected ? inherited
                                                            : rest;
    }
    for (tr_node node = 0; node < p->tree->count; node++) {
        region *r = &p->regions[node];
        if (r->dropped && !opts->keep_inclusive)
            r->charged = NO_PART;
        r->counted = r->charged != NO_PART || (opts->share_of_whole && !r->dropped);
    }
}

/* Each part's own value in one run: its regions' values, combined as the metric says. */
static void add_own_values(const plan *p, const tr_measure *measure, const tr_run *run,
                           double *sums)
{
    bool adds_up =
        measure == &p->b->opts->quantity.measure
            ? p->adds_up
            : measure->metric->kind != TR_KIND_OTHER; /* calls, even if they are maxima */
    bool nested = adds_up && tr_measure_kind(measure) == TR_KIND_INCLUSIVE;
    bool update = nested && p->any_dropped && p->adds_up && !p->b->opts->keep_inclusive;
    tr_measure source = update ? tr_measure_in_view(*measure, TR_VIEW_EXCLUSIVE) : *measure;
    g_autofree double *values = tr_measure_rows(&source, run);
    for (size_t row = 0; update && row < run->rows; row++)
        if (p->regions[run->node[row]].dropped)
            values[row] = NAN;
    if (update)
        tr_sum_subtrees(values, run->parent, run->rows);

    tr_combine combine = adds_up ? TR_COMBINE_SUM : tr_measure_combine(measure);
    for (size_t row = 0; row < run->rows; row++) {
        const region *r = &p->regions[run->node[row]];
        if (r->part != NO_PART && !isnan(values[row]) && (!nested || r->outermost))
            sums[r->part] = tr_combine_values(combine, sums[r->part], values[row]);
    }
}

/* Charges the parts from `first` on, and returns the total that percentages refer to. */
static double add_charges(const plan *p, const tr_run *run, uint32_t first, double *sums,
                          double *uncharged)
{
    tr_measure exclusive = tr_measure_in_view(p->b->opts->quantity.measure, TR_VIEW_EXCLUSIVE);
    g_autofree double *values = tr_measure_rows(&exclusive, run);
    double total = 0;
    for (size_t row = 0; row < run->rows; row++) {
        const region *r = &p->regions[run->node[row]];
        if (r->charged != NO_PART && r->charged >= first)
            sums[r->charged] = tr_add_present(sums[r->charged], values[row]);
        total += r->counted ? tr_or_zero(values[row]) : 0;
        *uncharged += r->counted && r->charged == NO_PART ? tr_or_zero(values[row]) : 0;
    }
    return total;
}

static int larger_first(const void *left, const void *right, void *data)
{
    const tr_tally *sizes = data;
    const tr_tally *a = &sizes[*(const uint32_t *)left], *b = &sizes[*(const uint32_t *)right];
    return !a->count || !b->count ? !a->count - !b->count
                                  : (a->mean < b->mean) - (a->mean > b->mean);
}

static void keep_top_parts(plan *p, size_t top)
{
    GArray *parts = p->b->parts;
    const GPtrArray *runs = ((tr_group *)p->b->points->pdata[0])->runs;
    g_autofree tr_tally *sizes = g_new0(tr_tally, parts->len);
    for (size_t i = 0; i < runs->len; i++) {
        g_autofree double *sums = tr_missing_values(parts->len);
        add_own_values(p, &p->b->opts->quantity.measure, runs->pdata[i], sums);
        for (size_t part = 0; part < parts->len; part++)
            tr_tally_add(&sizes[part], sums[part] == TR_MERGED ? NAN : sums[part]);
    }
    g_autofree uint32_t *order = g_new(uint32_t, parts->len);
    g_autofree uint32_t *renumbered = g_new(uint32_t, parts->len);
    for (uint32_t part = 0; part < parts->len; part++)
        order[part] = part;
    g_qsort_with_data(order, (int)parts->len, sizeof *order, larger_first, sizes);
    for (size_t place = 0; place < parts->len; place++)
        renumbered[order[place]] = place < top ? 0 : NO_PART;
    uint32_t kept = 0;
    for (uint32_t part = 0; part < parts->len; part++) {
        if (renumbered[part] != NO_PART) {
            g_array_index(parts, tr_part, kept) = g_array_index(parts, tr_part, part);
            renumbered[part] = kept++;
        }
    }
    g_array_set_size(parts, kept);
    for (size_t node = 0; node < p->tree->count; node++)
        if (p->regions[node].part != NO_PART)
            p->regions[node].part = renumbered[p->regions[node].part];
}

static void add_rest(plan *p)
{
    tr_part rest = {.node = TR_NO_NODE, .calls = NAN};
    for (size_t node = 0; node < p->tree->count; node++)
        rest.regions += p->regions[node].charged == p->b->parts->len;
    if (rest.regions > 0)
        g_array_append_val(p->b->parts, rest);
}

static void measure_run(const plan *p, const tr_run *run, tr_tally *tallies, tr_tally *total)
{
    const tr_breakdown_opts *opts = p->b->opts;
    uint32_t count = p->b->parts->len;
    tr_part *parts = (tr_part *)(void *)p->b->parts->data;
    g_autofree double *sums = tr_missing_values(count);
    g_autofree double *calls = tr_missing_values(count);
    g_autofree double *divisors = tr_missing_values(count);
    double divisor = opts->divisor.key ? tr_run_meta(run, opts->divisor.key)->number : 1;
    double uncharged = 0, whole = 0;
    if (!p->b->stacked)
        add_own_values(p, &opts->quantity.measure, run, sums);
    if (p->adds_up) {
        uint32_t first = p->b->stacked ? 0 : count - (parts[count - 1].node == TR_NO_NODE);
        whole = add_charges(p, run, first, sums, &uncharged);
    }
    tr_tally_add(total, (p->b->stacked ? uncharged : whole) / divisor);
    if (opts->calls.metric)
        add_own_values(p, &opts->calls, run, calls);
    if (opts->divisor.measure.metric)
        add_own_values(p, &opts->divisor.measure, run, divisors);
    for (size_t part = 0; part < count; part++) {
        double by = opts->divisor.measure.metric ? divisors[part] : divisor;
        tr_tally_add(&tallies[part],
                     isfinite(by) && isfinite(sums[part] / by) ? sums[part] / by : NAN);
        if (isfinite(calls[part]))
            parts[part].calls = fmax(parts[part].calls, calls[part]);
    }
}

static void measure_points(const plan *p, tr_notes *notes)
{
    tr_breakdown *b = p->b;
    size_t count = b->parts->len;
    for (size_t x = 0; x < b->points->len; x++) {
        const GPtrArray *runs = ((tr_group *)b->points->pdata[x])->runs;
        tr_tally *tallies = &b->values[x * count], total = {0};
        for (size_t i = 0; i < runs->len; i++) {
            if (b->opts->quantity.key) {
                const tr_run *run = runs->pdata[i];
                const char *by = b->opts->divisor.key;
                double value = tr_run_meta(run, b->opts->quantity.key)->number /
                               (by ? tr_run_meta(run, by)->number : 1);
                tr_tally_add(tallies, isfinite(value) ? value : NAN);
            } else {
                measure_run(p, runs->pdata[i], tallies, &total);
            }
        }
        size_t counted = b->opts->quantity.key || b->opts->divisor.measure.metric
                             ? 0
                             : tr_count_runs_with_zeros(runs, &b->opts->quantity.measure);
        /* A stack's total is that of its parts' means, so that its percentages make 100. */
        b->totals[x] = total.mean;
        for (size_t part = 0; part < count; part++) {
            tr_tally_fill(&tallies[part], counted);
            b->totals[x] += b->stacked ? tallies[part].mean : 0;
            if (tallies[part].count > 0 && tallies[part].count < runs->len)
                tr_note(notes, "some regions are missing from some repeats; their means are over "
                               "the runs that have them");
        }
    }
}

static bool plan_parts(plan *p, const tr_group *group, tr_notes *notes, GError **error)
{
    tr_breakdown *b = p->b;
    const tr_breakdown_opts *opts = b->opts;
    if (!select_regions(p, group->runs->len, error))
        return false;
    make_parts(p);
    if (b->parts->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "no region is left after the filters");
    if (!p->adds_up && opts->group_by_name)
        tr_note(notes, "the regions of one name are not added: they show their %s",
                tr_measure_combine(&opts->quantity.measure) == TR_COMBINE_MAX ? "largest value"
                : tr_measure_combine(&opts->quantity.measure) == TR_COMBINE_MIN
                    ? "smallest value"
                    : "value if it is the same");
    if (opts->top >= 0 && (size_t)opts->top < b->parts->len)
        keep_top_parts(p, (size_t)opts->top);
    charge_regions(p, p->adds_up && !opts->divisor.measure.metric ? b->parts->len : NO_PART);
    add_rest(p);
    if (b->parts->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "--top-n-regions 0 leaves nothing to show");
    if ((size_t)b->parts->len * b->points->len > MAX_CELLS)
        return tr_fail(error, TR_ERROR_USAGE,
                       "%u regions at %u points are past the limit of %d values in a chart; use "
                       "--top-n-regions",
                       b->parts->len, b->points->len, MAX_CELLS);
    return true;
}

tr_breakdown *tr_breakdown_new(const tr_study *study, const tr_group *group,
                               const GPtrArray *points, const tr_breakdown_opts *opts,
                               tr_notes *notes, GError **error)
{
    g_autoptr(tr_breakdown) b = g_new(tr_breakdown, 1);
    *b = (tr_breakdown){.study = study,
                        .opts = opts,
                        .points = points,
                        .parts = g_array_new(false, false, sizeof(tr_part))};
    g_autofree region *regions = g_new0(region, study->tree->count);
    g_autofree uint32_t *runs_with = tr_count_runs_by_node(study, group->runs);
    const tr_measure *measure = &opts->quantity.measure;
    plan p = {.b = b,
              .tree = study->tree,
              .regions = regions,
              .runs_with = runs_with,
              .adds_up = measure->metric && tr_measure_stacks(measure, study),
              .inclusive = measure->metric && tr_measure_kind(measure) == TR_KIND_INCLUSIVE};
    bool sums_mean_something = p.adds_up && !opts->divisor.measure.metric;
    b->stacked = sums_mean_something && (opts->kind == TR_CHART_AREA || opts->kind == TR_CHART_BAR);
    const char *name = tr_quantity_name(&opts->quantity, study);
    if (opts->percentage && !sums_mean_something) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "these values of '%s' do not add up to a whole, so they have no percentages",
                    name);
        return NULL;
    }
    if (opts->quantity.key && opts->divisor.measure.metric) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "'%s' belongs to the whole run, so only a metadata key can normalise it", name);
        return NULL;
    }
    if (measure->metric && !sums_mean_something && opts->kind == TR_CHART_AREA)
        tr_note(notes,
                "these values of '%s' do not add up, so they are drawn as lines, not stacked",
                name);
    if (b->stacked && p.inclusive)
        tr_note(notes, "each band of an inclusive stack leaves out the regions below it that have "
                       "bands of their own");

    if (opts->quantity.key)
        g_array_append_vals(b->parts, &(tr_part){.node = TR_NO_NODE, .calls = NAN}, 1);
    else if (!plan_parts(&p, group, notes, error))
        return NULL;
    b->values = g_new0(tr_tally, (size_t)b->parts->len * points->len);
    b->totals = g_new0(double, points->len);
    measure_points(&p, notes);
    return g_steal_pointer(&b);
}

void tr_breakdown_free(tr_breakdown *b)
{
    g_array_unref(b->parts);
    g_free(b->values);
    g_free(b->totals);
    g_free(b);
}
