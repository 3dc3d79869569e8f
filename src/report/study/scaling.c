/* Speedup and efficiency of each series. The kind of study is never guessed: where nothing states
 * it, the page gets both the strong and the weak reading, and asks which one holds. */
#include "analysis/scaling/breakdown.h"
#include "analysis/scaling/scaling_views.h"
#include "base/number.h"
#include "base/text.h"
#include "data/profile/labels.h"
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

static void add_plain_breakdown(const tr_selection *s)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const tr_group *group = s->sweep->groups->pdata[0];
    tr_breakdown_opts opts = {.quantity = s->opts.quantity,
                              .kind = TR_CHART_BAR,
                              .excluded = none,
                              .subtrees = none,
                              .prefixes = none,
                              .group_by_name = true,
                              .top = 10};
    g_autoptr(tr_breakdown) breakdown =
        tr_breakdown_new(&s->study, group, s->sweep->points->pdata[0], &opts, NULL, NULL);
    g_autoptr(tr_chart) chart = breakdown ? tr_breakdown_chart(breakdown, s->sweep) : NULL;
    if (!chart)
        return;
    chart->title = g_strdup(*group->label ? group->label : "By region");
    tr_page_chart(s->page, chart);
}

static void put_reading(const tr_selection *s, const tr_scaling *all, size_t series, bool plain)
{
    static const char *const PLOTS[] = {[TR_PLOT_EFFICIENCY] = "efficiency",
                                        [TR_PLOT_SPEEDUP] = "speedup",
                                        [TR_PLOT_LOSS] = "loss"};
    g_auto(lone_curve) lone = {0};
    isolate(&lone, all, series);
    tr_json_writer *w = &s->page->json;
    g_autofree char *verdict = tr_scaling_verdict(all, lone.curve);
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "kind", tr_scaling_name(all->opts.kind));
    tr_json_put_text(w, "verdict", verdict);
    tr_page_put_name(s->page, "focus", tr_curve_point(lone.curve, lone.curve->focus)->runs->label);
    for (tr_scaling_plot plot = 0; plot < G_N_ELEMENTS(PLOTS); plot++) {
        g_autoptr(tr_chart) chart =
            PLOTS[plot] ? tr_scaling_chart(&lone.scaling, plot, CHART_REGIONS, NULL) : NULL;
        if (chart)
            tr_page_put_chart(s->page, PLOTS[plot], chart);
        if (chart && plain && plot != TR_PLOT_LOSS)
            tr_page_chart(s->page, chart);
    }
    g_autoptr(tr_table) points = tr_scaling_points_table(all, lone.curve);
    g_autoptr(tr_table) regions = tr_scaling_regions_table(all, lone.curve, TABLE_REGIONS);
    tr_page_put_table(s->page, "points", points);
    tr_page_put_table(s->page, "regions", regions);
    tr_json_close(w, '}');
    if (plain) {
        tr_page_table(s->page, "The whole run", points);
        tr_page_table(s->page, "The regions that scale worst", regions);
    }
}

/* What can be said without knowing the kind. */
static char *describe_growth(const tr_selection *s, const tr_scaling_curve *curve)
{
    const tr_scaling_point *end = tr_curve_point(curve, curve->focus);
    const char *unit = s->measure.metric->unit;
    g_autofree char *from = tr_amount_words(curve->baseline.whole.mean, unit),
                    *to = tr_amount_words(end->whole.mean, unit);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "From %s to %s the run goes from %s to %s.", curve->baseline.runs->label,
                    end->runs->label, from, to);
    g_autofree double *before = tr_mean_by_node(&s->study, curve->baseline.runs->runs, &s->measure);
    g_autofree double *after = tr_mean_by_node(&s->study, end->runs->runs, &s->measure);
    tr_node worst = TR_NO_NODE;
    double most = 1e-9 * fabs(end->whole.mean); /* anything less is rounding */
    for (tr_node node = 0; node < s->study.tree->count; node++) {
        double growth = tr_or_zero(after[node]) - tr_or_zero(before[node]);
        worst = growth > most ? node : worst;
        most = fmax(growth, most);
    }
    if (worst != TR_NO_NODE) {
        g_autofree char *name = tr_region_words(s->study.tree, worst);
        g_autofree char *amount = tr_amount_words(most, unit);
        g_string_append_printf(text, " %s grows most, by %s.", name, amount);
    }
    return g_string_free(text, false);
}

/* NaN if the curve compares nothing, and so gives no finding. */
static double final_efficiency(const tr_scaling *scaling, const tr_scaling_curve *curve)
{
    return tr_curve_point(curve, curve->focus)->runs == curve->baseline.runs
               ? NAN
               : tr_score_whole(scaling, curve, curve->focus).efficiency;
}

static const tr_scaling_curve *curve_of(const tr_scaling *scaling, size_t series)
{
    return &g_array_index(scaling->curves, tr_scaling_curve, series);
}

/* What the table of regions calls the one that loses most; NULL if none loses. */
static char *worst_row(const tr_scaling *scaling, const tr_scaling_curve *curve)
{
    g_autoptr(GArray) scores = tr_score_regions(scaling, curve, curve->focus);
    if (scores->len == 0 || !(g_array_index(scores, tr_score, 0).lost > 0))
        return NULL;
    g_autofree char *label =
        tr_node_label(scaling->study->tree, g_array_index(scores, tr_score, 0).node);
    return tr_text_shorten(label, TR_PAGE_LONGEST_CELL);
}

/* There are two readings if the kind is not known, of which the weak one is the last. */
static void add_finding(const tr_selection *s, const GPtrArray *readings, size_t series,
                        bool is_spare)
{
    const tr_scaling *first = readings->pdata[0], *last = readings->pdata[readings->len - 1];
    const tr_scaling_curve *curve = curve_of(last, series);
    char *text = first == last ? tr_scaling_verdict(last, curve) : describe_growth(s, curve);
    tr_study_finding *finding =
        tr_add_study_finding(s, "Scaling", curve->group->label, text, curve->group);
    finding->view = "scaling";
    finding->baseline = g_ptr_array_ref(curve->baseline.runs->runs);
    finding->is_spare = is_spare;
    if (first == last) {
        finding->row = worst_row(last, curve);
    } else {
        finding->if_strong = tr_scaling_verdict(first, curve_of(first, series));
        finding->if_weak = tr_scaling_verdict(last, curve);
    }
}

/* The series that end with the lowest efficiency, the worst first. */
static void add_findings(const tr_selection *s, const GPtrArray *readings)
{
    const tr_scaling *scaling = readings->pdata[readings->len - 1];
    size_t count = scaling->curves->len;
    g_autofree double *efficiencies = g_new(double, count);
    for (size_t c = 0; c < count; c++)
        efficiencies[c] = final_efficiency(scaling, curve_of(scaling, c));
    for (size_t told = 0; told < (s->part->is_served ? MAX_FINDINGS : MAX_SERIES); told++) {
        size_t worst = count;
        double least = INFINITY;
        for (size_t c = 0; c < count; c++)
            if (efficiencies[c] < least)
                least = efficiencies[worst = c];
        if (worst == count)
            return;
        efficiencies[worst] = NAN;
        add_finding(s, readings, worst, told >= MAX_FINDINGS);
    }
}

static void put_series(const tr_selection *s, const GPtrArray *readings, size_t series)
{
    tr_json_writer *w = &s->page->json;
    const tr_scaling_curve *curve = curve_of(readings->pdata[0], series);
    if (curve->points->len > MAX_POINTS) {
        tr_note(s->page->notes, "a page gives no speedup for more than %d points", MAX_POINTS);
        return;
    }
    tr_json_open(w, NULL, '{');
    tr_put_runs(s, "runs", curve->group->runs);
    tr_put_runs(s, "baseline", curve->baseline.runs->runs);
    tr_json_open(w, "readings", '[');
    for (size_t i = 0; i < readings->len; i++)
        put_reading(s, readings->pdata[i], series,
                    s->is_usual && series == 0 && readings->len == 1);
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

/* A served page asks for all but the first. */
static void put_first_series(const tr_selection *s, const GPtrArray *readings)
{
    size_t count = ((const tr_scaling *)readings->pdata[0])->curves->len;
    size_t most = MIN(count, s->part->is_served ? 1 : MAX_SERIES), room = tr_page_room(s->page);
    for (size_t c = 0; c < most && room - tr_page_room(s->page) < MAX_BYTES; c++)
        put_series(s, readings, c);
}

/* By its keys, because a curve lacks the runs that lack the metric. */
static void put_series_of(const tr_selection *s, const GPtrArray *readings, const tr_run *run)
{
    const tr_scaling *scaling = readings->pdata[0];
    for (size_t c = 0; c < scaling->curves->len; c++)
        if (tr_are_of_one_series(s, curve_of(scaling, c)->group->runs->pdata[0], run))
            put_series(s, readings, c);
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

void tr_find_scaling(const tr_selection *s)
{
    g_autoptr(GPtrArray) readings = s->sweep ? read_scaling(&s->study, s->opts, NULL, NULL) : NULL;
    if (readings)
        add_findings(s, readings);
}

static void introduce(const tr_selection *s, const GPtrArray *readings, const GError *cause)
{
    if (!readings)
        tr_note(s->page->notes, "there is no speedup or efficiency: %s", cause->message);
    else if (readings->len > 1)
        tr_note(s->page->notes, "the metadata does not say what kind of study this is; with "
                                "--scaling strong or weak, the findings give its efficiency");
    tr_page_heading(s->page, "Scaling");
    if (((GPtrArray *)s->sweep->points->pdata[0])->len <= MAX_POINTS)
        add_plain_breakdown(s);
}

bool tr_report_scaling(const tr_selection *s, const tr_run *only, GError **error)
{
    const tr_scaling_opts *opts = &s->opts;
    bool has_options =
        opts->kind != TR_SCALING_UNKNOWN || opts->baseline || opts->resource || opts->work;
    bool must_work = s->is_usual && has_options;
    if (!s->sweep)
        return (s->is_usual && !has_options) ||
               tr_fail(error, TR_ERROR_USAGE,
                       "no setting varies between the runs, so there is no scaling");
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) readings =
        read_scaling(&s->study, *opts, s->page->notes, must_work ? error : &cause);
    if (!readings && must_work)
        return false;
    if (s->is_usual)
        introduce(s, readings, cause);

    tr_json_writer *w = &s->page->json;
    g_autofree char *axis = tr_sweep_axis_label(s->sweep);
    tr_json_open(w, "scaling", '{');
    tr_page_put_name(s->page, "axis", axis);
    tr_page_put_name(s->page, "failure", cause ? cause->message : NULL);
    tr_json_open(w, "series", '[');
    if (readings && only) {
        put_series_of(s, readings, only);
    } else if (readings) {
        put_first_series(s, readings);
        add_findings(s, readings);
    }
    tr_json_close(w, ']');
    tr_json_close(w, '}');
    return true;
}
