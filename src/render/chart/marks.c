#include "render/chart/marks.h"

#include <math.h>

#include "base/tally.h"
#include "base/text.h"
#include "render/chart/guides.h"

enum { MAX_MARKERS = 60 }; /* on one line */

static const tr_chart_series *series_at(const tr_chart *chart, size_t index)
{
    return chart->series->pdata[index];
}

static bool is_stacked(const tr_chart *chart, const tr_chart_series *series)
{
    return chart->stacked && series->role != TR_ROLE_IDEAL;
}

void tr_marks_extent(const tr_chart *chart, const tr_look *looks, double *lowest, double *highest)
{
    *lowest = INFINITY;
    *highest = -INFINITY;
    for (size_t x = 0; x < chart->x_labels->len; x++) {
        double sides[2] = {0, 0}; /* the stack grows down for negative values, up for the others */
        for (size_t s = 0; s < chart->series->len; s++) {
            const tr_chart_series *series = series_at(chart, s);
            double reach[] = {series->y[x], series->low[x], series->high[x]};
            if (is_stacked(chart, series)) {
                double *side = &sides[series->y[x] > 0];
                *side += tr_or_zero(series->y[x]);
                reach[0] = reach[1] = reach[2] = *side;
            }
            for (size_t i = 0; i < G_N_ELEMENTS(reach); i++) {
                if (!chart->y.log_base || (reach[i] > 0 && !looks[s].minor))
                    *lowest = fmin(*lowest, reach[i]);
                *highest = fmax(*highest, reach[i]);
            }
        }
    }
    for (size_t i = 0; i < chart->guides->len; i++) {
        const tr_guide *guide = &g_array_index(chart->guides, tr_guide, i);
        if (!guide->is_upright && (!chart->y.log_base || guide->at > 0)) {
            *lowest = fmin(*lowest, guide->at);
            *highest = fmax(*highest, guide->at);
        }
    }
    if (!(*lowest <= *highest))
        *lowest = *highest = chart->y.log_base ? 1 : 0;
}

static void draw_band(const tr_plot *plot, const double *from, const double *to, tr_colour colour,
                      const char *tip)
{
    size_t count = plot->chart->x_labels->len;
    if (memcmp(from, to, count * sizeof *to) == 0)
        return;
    g_autofree tr_point *outline = g_new(tr_point, 2 * count);
    for (size_t x = 0; x < count; x++) {
        /* Each band reaches a little under the next, or the white below would show in the seam. */
        double start = tr_scale_place(&plot->y, from[x]), end = tr_scale_place(&plot->y, to[x]);
        outline[x] = (tr_point){plot->x[x], end + (end < start ? -0.3 : end > start ? 0.3 : 0)};
        outline[2 * count - 1 - x] = (tr_point){plot->x[x], start};
    }
    plot->canvas->fill(plot->canvas, outline, 2 * count, colour, tip);
}

static double bar_width(const tr_plot *plot)
{
    return 0.72 * (plot->box.right - plot->box.left) / MAX(plot->chart->x_labels->len, 2);
}

static void draw_bars(const tr_plot *plot, const double *from, const double *to, tr_colour colour,
                      const char *tip)
{
    double half = bar_width(plot) / 2;
    for (size_t x = 0; x < plot->chart->x_labels->len; x++) {
        tr_box bar = {plot->x[x] - half, tr_scale_place(&plot->y, to[x]), plot->x[x] + half,
                      tr_scale_place(&plot->y, from[x])};
        if (from[x] != to[x])
            tr_canvas_box(plot->canvas, bar, colour, tip);
    }
}

/* The positive or the negative values of a stack. Neighbouring minor series are drawn as one. */
static void draw_stack(const tr_plot *plot, bool upwards)
{
    const tr_chart *chart = plot->chart;
    size_t count = chart->x_labels->len;
    g_autofree double *from = g_new0(double, count);
    g_autofree double *to = g_new0(double, count);
    for (size_t s = 0; s < chart->series->len; s++) {
        const tr_chart_series *series = series_at(chart, s);
        if (!is_stacked(chart, series))
            continue;
        for (size_t x = 0; x < count; x++)
            to[x] += (series->y[x] > 0) == upwards ? tr_or_zero(series->y[x]) : 0;
        if (plot->looks[s].minor && s + 1 < chart->series->len && plot->looks[s + 1].minor)
            continue;
        g_autofree char *tip = plot->looks[s].minor ? NULL : tr_text_printable(series->name);
        (plot->kind == TR_CHART_AREA ? draw_band : draw_bars)(plot, from, to, plot->looks[s].colour,
                                                              tip);
        memcpy(from, to, count * sizeof *to);
    }
}

static void draw_range(const tr_plot *plot, const tr_chart_series *series, size_t x, double at,
                       tr_colour colour)
{
    double low = tr_scale_place(&plot->y, series->low[x]),
           high = tr_scale_place(&plot->y, series->high[x]);
    if (!(series->high[x] > series->low[x]))
        return;
    tr_pen pen = {.colour = colour, .width = 0.08 * plot->em};
    double cap = 0.28 * plot->em;
    tr_canvas_line(plot->canvas, (tr_point){at, low}, (tr_point){at, high}, pen);
    tr_canvas_line(plot->canvas, (tr_point){at - cap, low}, (tr_point){at + cap, low}, pen);
    tr_canvas_line(plot->canvas, (tr_point){at - cap, high}, (tr_point){at + cap, high}, pen);
}

static void draw_side_by_side(const tr_plot *plot)
{
    const tr_chart *chart = plot->chart;
    size_t bars = 0, drawn = 0;
    for (size_t s = 0; s < chart->series->len; s++)
        bars += series_at(chart, s)->role != TR_ROLE_IDEAL;
    double width = bar_width(plot) / (double)MAX(bars, 1);
    for (size_t s = 0; s < chart->series->len; s++) {
        const tr_chart_series *series = series_at(chart, s);
        if (series->role == TR_ROLE_IDEAL)
            continue;
        g_autofree char *tip = tr_text_printable(series->name);
        double offset = (double)drawn++ * width - bar_width(plot) / 2;
        for (size_t x = 0; x < chart->x_labels->len; x++) {
            double left = plot->x[x] + offset;
            if (isnan(series->y[x]))
                continue;
            tr_canvas_box(plot->canvas,
                          (tr_box){left, tr_scale_place(&plot->y, series->y[x]),
                                   left + 0.92 * width, tr_scale_place(&plot->y, 0)},
                          plot->looks[s].colour, tip);
            draw_range(plot, series, x, left + 0.46 * width, TR_SOFT_INK);
        }
    }
}

/* Writes a line's name along it, where other lines are least likely to cross: above the end of a
 * horizontal line, and above the start of a sloping one. At the chart's top it goes below the
 * line. */
static void draw_label(const tr_plot *plot, const char *name, tr_point from, tr_point to,
                       tr_colour colour)
{
    double angle = atan2(from.y - to.y, to.x - from.x), em = plot->em;
    bool is_level = from.y == to.y;
    tr_point anchor = is_level ? to : from;
    double along = is_level ? 0 : 0.8 * em,
           above = (is_level && to.y - plot->box.top < em ? -0.75 : 0.65) * em;
    tr_font font = {.size = 0.85 * em,
                    .colour = colour,
                    .align = is_level ? TR_ALIGN_RIGHT : TR_ALIGN_LEFT,
                    .degrees = angle * 180 / G_PI};
    tr_canvas_fitted_text(plot->canvas,
                          (tr_point){anchor.x + along * cos(angle) - above * sin(angle),
                                     anchor.y - along * sin(angle) - above * cos(angle)},
                          name, font, fmax(hypot(to.x - from.x, to.y - from.y), 12 * em));
}

/* A line breaks where a value is missing. */
static void draw_line(const tr_plot *plot, const tr_chart_series *series, tr_look look)
{
    size_t count = plot->chart->x_labels->len, joined = 0;
    bool is_ideal = series->role == TR_ROLE_IDEAL,
         has_line = is_ideal || (plot->kind == TR_CHART_LINE && series->role != TR_ROLE_MARKS);
    bool is_sparse = count <= MAX_MARKERS || series->role == TR_ROLE_MARKS;
    g_autofree tr_point *points = g_new(tr_point, count);
    for (size_t x = 0; x <= count; x++) {
        if (x < count && !isnan(series->y[x]) && (!plot->y.log_base || series->y[x] > 0)) {
            points[joined++] = (tr_point){plot->x[x], tr_scale_place(&plot->y, series->y[x])};
            if (!look.minor && !series->banded && is_sparse)
                draw_range(plot, series, x, plot->x[x], look.colour);
            continue;
        }
        if (has_line && joined > 1)
            plot->canvas->stroke(plot->canvas, points, joined,
                                 tr_look_pen(look, series->role, plot->em));
        if (series->labelled && joined > 1)
            draw_label(plot, series->name, points[0], points[joined - 1], look.colour);
        bool marked = !is_ideal && !series->banded &&
                      (!has_line || joined == 1 || (!look.minor && is_sparse));
        for (size_t i = 0; marked && i < joined; i++)
            tr_draw_marker(plot->canvas, points[i], look, (is_sparse ? 0.28 : 0.14) * plot->em);
        joined = 0;
    }
}

static tr_colour tint(tr_colour colour, double strength)
{
    tr_colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= (tr_colour)(255 - strength * (255 - (colour >> shift & 255))) << shift;
    return mixed;
}

/* Bands hide each other, so all are filled first, and their edges drawn over them. */
static void draw_interval(const tr_plot *plot, const tr_chart_series *series, tr_look look,
                          bool edges)
{
    size_t count = plot->chart->x_labels->len;
    g_autofree tr_point *outline = g_new(tr_point, 2 * count);
    for (size_t x = 0; x < count; x++) {
        if (!(series->low[x] <= series->high[x]))
            return;
        outline[x] = (tr_point){plot->x[x], tr_scale_place(&plot->y, series->high[x])};
        outline[2 * count - 1 - x] =
            (tr_point){plot->x[x], tr_scale_place(&plot->y, series->low[x])};
    }
    if (!edges)
        plot->canvas->fill(plot->canvas, outline, 2 * count, tint(look.colour, 0.13), NULL);
    for (size_t side = 0; edges && side < 2; side++)
        plot->canvas->stroke(plot->canvas, outline + side * count, count,
                             (tr_pen){.colour = tint(look.colour, 0.45), .width = 0.05 * plot->em});
}

static void draw_backgrounds(const tr_plot *plot)
{
    size_t count = plot->chart->series->len;
    for (int edges = 0; edges < 2; edges++)
        for (size_t s = 0; s < count; s++)
            if (series_at(plot->chart, s)->banded && !plot->looks[s].minor)
                draw_interval(plot, series_at(plot->chart, s), plot->looks[s], edges);
}

void tr_draw_marks(const tr_plot *plot)
{
    draw_backgrounds(plot);
    const tr_chart *chart = plot->chart;
    bool solid = plot->kind == TR_CHART_AREA || plot->kind == TR_CHART_BAR;
    if (solid && chart->stacked) {
        draw_stack(plot, true);
        draw_stack(plot, false);
    } else if (solid) {
        draw_side_by_side(plot);
    }
    tr_draw_guides(plot);
    /* Minor lines go to the back, and the whole run to the front. */
    for (int layer = 0; layer < 3; layer++) {
        for (size_t s = 0; s < chart->series->len; s++) {
            const tr_chart_series *series = series_at(chart, s);
            int own = plot->looks[s].minor ? 0 : series->role == TR_ROLE_WHOLE ? 2 : 1;
            if (own == layer && (!solid || series->role == TR_ROLE_IDEAL))
                draw_line(plot, series, plot->looks[s]);
        }
    }
}
