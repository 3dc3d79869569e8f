/* Speedup and efficiency of each series. The kind of study is never guessed: where nothing states
 * it, the page gets both the strong and the weak reading, and asks which one holds. */
#include "analysis/scaling/breakdown.h"
#include "analysis/scaling/scaling_views.h"
#include "base/number.h"
#include "base/text.h"
#include "report/study/parts.h"

enum { MAX_SERIES = 24, MAX_POINTS = 1000, MAX_FINDINGS = 3 };
enum { CHART_REGIONS = 6, TABLE_REGIONS = 25, MAX_BYTES = 500 * 1000 };

/* One curve as a study of its own, which is how its charts get their regions. */
typedef struct {
    tr_study study;
    tr_scaling scaling;
    const tr_scaling_curve *curve;
} lone_curve;

static void isolate(lone_curve *lone, const tr_scaling *all, size_t index)
{
    lone->curve = &g_array_index(all->curves, tr_scaling_curve, index);
    lone->study = *all->study;
    lone->study.runs = lone->curve->group->runs;
    lone->scaling = *all;
    lone->scaling.study = &lone->study;
    lone->scaling.curves =
        g_array_append_vals(g_array_new(false, false, sizeof(tr_scaling_curve)), lone->curve, 1);
}

static void clear_lone_curve(lone_curve *lone)
{
    g_array_unref(lone->scaling.curves);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lone_curve, clear_lone_curve)

static void add_plain_breakdown(const tr_study_report *r)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const tr_group *group = r->sweep->groups->pdata[0];
    tr_breakdown_opts opts = {.quantity = r->opts.quantity,
                              .kind = TR_CHART_BAR,
                              .excluded = none,
                              .subtrees = none,
                              .prefixes = none,
                              .group_by_name = true,
                              .top = 10};
    g_autoptr(tr_breakdown) breakdown =
        tr_breakdown_new(r->study, group, r->sweep->points->pdata[0], &opts, NULL, NULL);
    g_autoptr(tr_chart) chart = breakdown ? tr_breakdown_chart(breakdown, r->sweep) : NULL;
    if (!chart)
        return;
    chart->title = g_strdup(*group->label ? group->label : "By region");
    tr_page_chart(r->page, chart);
}

static void put_reading(const tr_study_report *r, const tr_scaling *all, size_t series, bool plain)
{
    static const char *const PLOTS[] = {[TR_PLOT_EFFICIENCY] = "efficiency",
                                        [TR_PLOT_SPEEDUP] = "speedup",
                                        [TR_PLOT_LOSS] = "loss"};
    g_auto(lone_curve) lone = {0};
    isolate(&lone, all, series);
    tr_json_writer *w = &r->page->json;
    g_autofree char *verdict = tr_scaling_verdict(all, lone.curve);
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "kind", tr_scaling_name(all->opts.kind));
    tr_json_put_text(w, "verdict", verdict);
    tr_page_put_name(r->page, "focus", tr_curve_point(lone.curve, lone.curve->focus)->runs->label);
    for (tr_scaling_plot plot = 0; plot < G_N_ELEMENTS(PLOTS); plot++) {
        g_autoptr(tr_chart) chart =
            PLOTS[plot] ? tr_scaling_chart(&lone.scaling, plot, CHART_REGIONS, NULL) : NULL;
        if (chart)
            tr_page_put_chart(r->page, PLOTS[plot], chart);
        if (chart && plain && plot != TR_PLOT_LOSS)
            tr_page_chart(r->page, chart);
    }
    g_autoptr(tr_table) points = tr_scaling_points_table(all, lone.curve);
    g_autoptr(tr_table) regions = tr_scaling_regions_table(all, lone.curve, TABLE_REGIONS);
    tr_page_put_table(r->page, "points", points);
    tr_page_put_table(r->page, "regions", regions);
    tr_json_close(w, '}');
    if (plain) {
        tr_page_table(r->page, "The whole run", points);
        tr_page_table(r->page, "The regions that scale worst", regions);
    }
}

/* What can be said without knowing the kind. In the weak reading, a loss is plain growth. */
static char *describe_growth(const tr_study_report *r, const tr_scaling *weak,
                             const tr_scaling_curve *curve)
{
    const tr_scaling_point *end = tr_curve_point(curve, curve->focus);
    const char *unit = r->measure.metric->unit;
    g_autofree char *from = tr_amount_words(curve->baseline.whole.mean, unit),
                    *to = tr_amount_words(end->whole.mean, unit);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "From %s to %s the run goes from %s to %s.", curve->baseline.runs->label,
                    end->runs->label, from, to);
    g_autofree double *before =
        tr_mean_by_node(r->study, curve->baseline.runs->runs, &weak->opts.quantity.measure);
    g_autofree double *after = tr_mean_by_node(r->study, end->runs->runs, &r->measure);
    tr_node worst = TR_NO_NODE;
    double most = 0;
    for (tr_node node = 0; node < r->study->tree->count; node++) {
        double growth = tr_or_zero(after[node]) - tr_or_zero(before[node]);
        worst = growth > most ? node : worst;
        most = fmax(growth, most);
    }
    if (worst != TR_NO_NODE) {
        g_autofree char *name = tr_region_words(r->study->tree, worst);
        g_autofree char *amount = tr_amount_words(most, unit);
        g_string_append_printf(text, " %s grows most, by %s.", name, amount);
    }
    return g_string_free(text, false);
}

/* NaN if the curve compares nothing, and so gives no finding. */
static double final_efficiency(const tr_scaling *s, const tr_scaling_curve *curve)
{
    return tr_curve_point(curve, curve->focus)->runs == curve->baseline.runs
               ? NAN
               : tr_score_whole(s, curve, curve->focus).efficiency;
}

/* There are two readings if the kind is not known, of which the weak one is the last. */
static char *finding_of(const tr_study_report *r, const GPtrArray *readings, size_t series)
{
    const tr_scaling *s = readings->pdata[readings->len - 1];
    const tr_scaling_curve *curve = &g_array_index(s->curves, tr_scaling_curve, series);
    return readings->len == 1 ? tr_scaling_verdict(s, curve) : describe_growth(r, s, curve);
}

/* The series that end with the lowest efficiency. */
static void add_findings(const tr_study_report *r, const GPtrArray *readings, size_t count)
{
    const tr_scaling *s = readings->pdata[readings->len - 1];
    g_autofree double *efficiencies = g_new(double, count);
    for (size_t c = 0; c < count; c++)
        efficiencies[c] = final_efficiency(s, &g_array_index(s->curves, tr_scaling_curve, c));
    for (size_t told = 0; told < MAX_FINDINGS; told++) {
        size_t worst = count;
        double least = INFINITY;
        for (size_t c = 0; c < count; c++)
            if (efficiencies[c] < least)
                least = efficiencies[worst = c];
        if (worst == count)
            return;
        efficiencies[worst] = NAN;
        const char *label = g_array_index(s->curves, tr_scaling_curve, worst).group->label;
        g_autofree char *topic = g_strconcat("Scaling", *label ? ", " : "", label, NULL);
        g_autofree char *link = g_strdup_printf("view=scaling&series=%zu", worst);
        g_autofree char *sentence = finding_of(r, readings, worst);
        tr_page_finding(r->page, topic, link, sentence);
    }
}

static void put_series(const tr_study_report *r, const GPtrArray *readings, size_t series,
                       bool plain)
{
    tr_json_writer *w = &r->page->json;
    const tr_scaling *s = readings->pdata[readings->len - 1];
    const tr_scaling_curve *curve = &g_array_index(s->curves, tr_scaling_curve, series);
    g_autofree char *finding = finding_of(r, readings, series);
    tr_json_open(w, NULL, '{');
    tr_page_put_name(r->page, "label", curve->group->label);
    tr_json_open(w, "points", '[');
    for (size_t p = 0; p < curve->points->len; p++)
        tr_put_group_runs(r, NULL, tr_curve_point(curve, p)->runs);
    tr_json_close(w, ']');
    tr_put_group_runs(r, "baseline", curve->baseline.runs);
    tr_json_put_number(w, "focus", (double)curve->focus);
    tr_json_put_number(w, "efficiency", final_efficiency(s, curve));
    tr_page_put_name(r->page, "finding", finding);
    tr_json_open(w, "readings", '[');
    for (size_t i = 0; i < readings->len; i++)
        put_reading(r, readings->pdata[i], series, plain);
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

static void put_all_series(const tr_study_report *r, const GPtrArray *readings)
{
    size_t count = 0, room = tr_page_room(r->page);
    for (;
         count < MIN(r->sweep->groups->len, MAX_SERIES) && room - tr_page_room(r->page) < MAX_BYTES;
         count++) {
        if (((GPtrArray *)r->sweep->points->pdata[count])->len <= MAX_POINTS)
            put_series(r, readings, count, count == 0 && readings->len == 1);
        else
            tr_note(r->page->notes, "a page gives no speedup for more than %d points", MAX_POINTS);
    }
    if (count < r->sweep->groups->len)
        tr_note(r->page->notes,
                "the page has the speedup of %zu of %u series; --where chooses others", count,
                r->sweep->groups->len);
    add_findings(r, readings, count);
}

/* A new array of tr_scaling: one, or the strong and the weak reading if nothing states the kind. */
static GPtrArray *read_scaling(const tr_study *study, tr_scaling_opts opts, tr_notes *notes,
                               GError **error)
{
    tr_scaling_kind stated = TR_SCALING_UNKNOWN;
    bool is_open = opts.kind == TR_SCALING_UNKNOWN &&
                   tr_stated_scaling(study->runs, &stated, NULL) && stated == TR_SCALING_UNKNOWN;
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func((GDestroyNotify)tr_scaling_free);
    for (int i = 0; i < 1 + is_open; i++) {
        if (is_open)
            opts.kind = i == 0 ? TR_SCALING_STRONG : TR_SCALING_WEAK;
        tr_scaling *scaling = tr_scaling_new(study, &opts, i == 0 ? notes : NULL, error);
        if (!scaling && is_open)
            g_prefix_error(error,
                           "--scaling does not say what kind of study this is, and as %s scaling, ",
                           tr_scaling_name(opts.kind));
        if (!scaling)
            return NULL;
        g_ptr_array_add(readings, scaling);
    }
    return g_steal_pointer(&readings);
}

bool tr_report_scaling(const tr_study_report *r, GError **error)
{
    const tr_scaling_opts *opts = &r->opts;
    bool is_asked =
        opts->kind != TR_SCALING_UNKNOWN || opts->baseline || opts->resource || opts->work;
    if (!r->sweep)
        return !is_asked || tr_fail(error, TR_ERROR_USAGE,
                                    "no setting varies between the runs, so there is no scaling");
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) readings =
        read_scaling(r->study, *opts, r->page->notes, is_asked ? error : &cause);
    if (!readings && is_asked)
        return false;
    if (!readings)
        tr_note(r->page->notes, "there is no speedup or efficiency: %s", cause->message);
    else if (readings->len > 1)
        tr_note(r->page->notes, "the metadata does not say what kind of study this is; with "
                                "--scaling strong or weak, the findings give its efficiency");

    tr_json_writer *w = &r->page->json;
    g_autofree char *axis = tr_sweep_axis_label(r->sweep);
    tr_page_heading(r->page, "Scaling");
    if (((GPtrArray *)r->sweep->points->pdata[0])->len <= MAX_POINTS)
        add_plain_breakdown(r);
    tr_json_open(w, "scaling", '{');
    tr_page_put_name(r->page, "axis", axis);
    tr_page_put_names(r->page, "keys", r->sweep->x_keys);
    tr_page_put_name(r->page, "failure", cause ? cause->message : NULL);
    tr_json_open(w, "series", '[');
    if (readings)
        put_all_series(r, readings);
    tr_json_close(w, ']');
    tr_json_close(w, '}');
    return true;
}

static void put_cut(const tr_study_report *r, const tr_group *cut, G_GNUC_UNUSED void *data)
{
    tr_study part = *r->study;
    part.runs = cut->runs;
    g_autoptr(GPtrArray) none = g_ptr_array_new(), ignored = tr_keys_that_vary(cut->runs);
    tr_scaling_opts opts = r->opts;
    opts.sweep = (tr_sweep_opts){r->sweep->x_keys, none, ignored};
    g_autoptr(GPtrArray) readings = read_scaling(&part, opts, NULL, NULL);
    const tr_scaling *first = readings ? readings->pdata[0] : NULL;
    if (first && ((GPtrArray *)first->sweep->points->pdata[0])->len <= MAX_POINTS)
        put_series(r, readings, 0, false);
}

void tr_report_scaling_of_cuts(const tr_study_report *r, size_t bytes)
{
    g_autoptr(GPtrArray) cuts = r->sweep ? tr_list_cuts(r, &r->opts.sweep, 2) : g_ptr_array_new();
    tr_put_cuts(r, "series", cuts, bytes, put_cut, NULL);
}
