/* Both axes are logarithmic, so a ceiling is straight between its ends; the chart's x values are
 * the powers of ten, those ends, and the points. */
#include "analysis/assess/roofline.h"
#include "analysis/assess/verdict.h"

enum { MAX_POINTS = 1000 };

/* No ceiling bends beyond this, so points there are drawn at it, and leave room for the others. */
static const double HIGHEST_INTENSITY = 1000;

typedef struct {
    const tr_roofline *roofline;
    double cores;
    double peak, bandwidth; /* the highest of each */
} roofs;

static double intensity_of(const tr_work *w)
{
    double intensity = w->flops_per_s / w->bytes_per_s;
    return intensity > 1e-12 ? fmin(intensity, HIGHEST_INTENSITY) : NAN;
}

/* A bandwidth ends at the highest peak, and a peak starts at the highest bandwidth. */
static double knee_of(const roofs *r, const tr_ceiling *c)
{
    double rate = tr_roof_rate(r->roofline, c, r->cores);
    return c->is_bandwidth ? r->peak / rate : rate / r->bandwidth;
}

static int by_value(const void *left, const void *right)
{
    return (*(double *)left > *(double *)right) - (*(double *)left < *(double *)right);
}

static void set_x(tr_chart *chart, const roofs *r, const GArray *points)
{
    const tr_hardware *h = r->roofline->hardware;
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < h->count + points->len; i++) {
        double x = i < h->count ? knee_of(r, &h->ceilings[i])
                                : intensity_of(&g_array_index(points, tr_work, i - h->count));
        if (x > 1e-12 && x < 1e12)
            g_array_append_val(all, x);
    }
    g_array_append_vals(all, &(double){1}, 1);
    g_array_sort(all, by_value);
    int first = (int)floor(log10(fmin(g_array_index(all, double, 0) / 2, 0.05))),
        last = (int)ceil(log10(g_array_index(all, double, all->len - 1) * 3));
    for (int power = first; power <= last; power++)
        g_array_append_vals(all, &(double){pow(10, power)}, 1);
    g_array_sort(all, by_value);
    chart->x_values = g_new(double, all->len);
    for (size_t i = 0; i < all->len; i++) {
        double x = g_array_index(all, double, i);
        if (i > 0 && x == g_array_index(all, double, i - 1))
            continue;
        chart->x_values[chart->x_labels->len] = x;
        g_ptr_array_add(chart->x_labels,
                        g_strdup(x == pow(10, round(log10(x))) ? tr_number_short(x, 6).text : ""));
    }
}

static void add_ceiling(tr_chart *chart, const roofs *r, const tr_ceiling *c)
{
    double rate = tr_roof_rate(r->roofline, c, r->cores), knee = knee_of(r, c);
    if (!(rate > 0))
        return;
    g_autofree char *name = g_strdup_printf(
        "%s %s", c->name, tr_quantity_text(rate, c->is_bandwidth ? "B/s" : "FLOP/s").text);
    tr_chart_series *series = tr_chart_add(chart, name, TR_ROLE_IDEAL);
    series->labelled = true;
    for (size_t i = 0; i < chart->x_labels->len; i++) {
        double x = chart->x_values[i];
        if (c->is_bandwidth ? x <= knee : x >= knee)
            series->y[i] = (c->is_bandwidth ? rate * x : rate) / 1e9;
    }
}

static char *subtitle_of(const roofs *r)
{
    const tr_roofline *roofline = r->roofline;
    const char *cpu = roofline->hardware->cpu;
    g_autofree char *verdict = roofline->work->len > 0 ? tr_roofline_verdict(roofline) : NULL;
    g_autofree char *whose =
        g_strdup_printf("Ceilings of %.0f core%s%s%s. ", r->cores, r->cores == 1 ? "" : "s",
                        cpu ? " of " : "", cpu ? cpu : "");
    return g_strconcat(roofline->is_fixed ? "" : whose, verdict, NULL);
}

static char *suffix_of(const roofs *r, const tr_work *w)
{
    GString *text = g_string_new(NULL);
    if (w->cores != r->cores && !r->roofline->is_fixed)
        g_string_append_printf(text, " (%.0f core%s)", w->cores, w->cores == 1 ? "" : "s");
    if (intensity_of(w) == HIGHEST_INTENSITY)
        g_string_append(text, " (further right)");
    return g_string_free(text, text->len == 0);
}

tr_chart *tr_roofline_chart(const tr_roofline *roofline, size_t top, GError **error)
{
    const tr_hardware *h = roofline->hardware;
    g_autoptr(GArray) work = tr_longest_work(roofline->work),
                      points = g_array_new(false, false, sizeof(tr_work));
    roofs r = {roofline, work->len > 0 ? 1 : fmax(h->usable_cores, 1), NAN, NAN};
    for (size_t i = 0; i < work->len && points->len < MIN(top, MAX_POINTS); i++) {
        const tr_work *w = &g_array_index(work, tr_work, i);
        if (isnan(intensity_of(w)))
            continue;
        g_array_append_vals(points, w, 1);
        r.cores = fmax(r.cores, w->cores);
    }
    for (const tr_ceiling *c = h->ceilings; c < h->ceilings + h->count; c++) {
        double *highest = c->is_bandwidth ? &r.bandwidth : &r.peak;
        *highest = fmax(*highest, tr_roof_rate(roofline, c, r.cores));
    }
    if (isnan(r.peak + r.bandwidth) || (work->len > 0 && points->len == 0 && top > 0)) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "a roofline needs %s",
                    isnan(r.peak + r.bandwidth)
                        ? "a peak and a bandwidth; `treering machine` measures them"
                        : "counts of both operations and bytes");
        return NULL;
    }
    tr_chart *chart = tr_chart_new(TR_CHART_SCATTER);
    chart->title = g_strdup("Roofline");
    chart->subtitle = subtitle_of(&r);
    chart->x = (tr_axis){g_strdup("Intensity [FLOP/B]"), 10, NAN, NAN};
    chart->y = (tr_axis){g_strdup("GFLOP/s"), 10, NAN, NAN};
    chart->no_legend = points->len == 0;
    set_x(chart, &r, points);
    for (size_t c = 0; c < h->count; c++)
        add_ceiling(chart, &r, &h->ceilings[c]);
    for (size_t i = 0; i < points->len; i++) {
        const tr_work *w = &g_array_index(points, tr_work, i);
        const double *x = bsearch(&(double){intensity_of(w)}, chart->x_values, chart->x_labels->len,
                                  sizeof *x, by_value);
        tr_chart_series *series = tr_chart_add(chart, w->name, TR_ROLE_PLAIN);
        series->y[x - chart->x_values] = w->flops_per_s / 1e9;
        series->suffix = suffix_of(&r, w);
    }
    return chart;
}
