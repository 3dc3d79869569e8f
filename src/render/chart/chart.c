#include "render/chart/chart.h"

#include <math.h>

#include "render/chart/legend.h"
#include "render/chart/marks.h"

enum { POINTS_PER_INCH = 72 };

static const double TICK_EM = 0.92, MARGIN_EM = 1.1;

/* Returns where the titles end. A title may have several lines. */
static double draw_titles(tr_canvas *canvas, const tr_chart *chart, double width, double em)
{
    tr_point at = {MARGIN_EM * em, MARGIN_EM * em};
    const char *texts[] = {chart->title, chart->subtitle};
    tr_font fonts[] = {{.size = 1.2 * em, .colour = TR_INK, .bold = true},
                       {.size = em, .colour = TR_SOFT_INK}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_auto(GStrv) lines = g_strsplit(texts[i] ? texts[i] : "", "\n", 3);
        for (char **line = lines; *line; line++) {
            tr_canvas_fitted_text(canvas, (tr_point){at.x, at.y + 0.5 * fonts[i].size}, *line,
                                  fonts[i], width - 2 * at.x);
            at.y += 1.4 * fonts[i].size;
        }
    }
    return at.y + em;
}

static double *place_x(const tr_plot *plot)
{
    const tr_chart *chart = plot->chart;
    size_t count = chart->x_labels->len;
    double width = plot->box.right - plot->box.left;
    double inset = plot->kind == TR_CHART_AREA  ? 0
                   : plot->kind == TR_CHART_BAR ? width / (double)count / 2
                                                : 0.04 * width;
    tr_scale scale = {.min = 0,
                      .max = (double)count - 1,
                      .from = plot->box.left + inset,
                      .to = plot->box.right - inset};
    const double *values = plot->kind == TR_CHART_BAR ? NULL : chart->x_values;
    if (values) {
        scale.min = values[0];
        scale.max = values[count - 1];
        scale.log_base = values[0] > 0 ? chart->x.log_base : 0;
    }
    double *x = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        x[i] = scale.max > scale.min ? tr_scale_place(&scale, values ? values[i] : (double)i)
                                     : plot->box.left + width / 2;
    return x;
}

/* Labels that would touch are left out: at even intervals if the points are evenly spaced. A few
 * labels, which are likely to be names, are shortened instead. */
static void draw_x_axis(const tr_plot *plot, double page_width)
{
    enum { FEW = 8 };
    tr_canvas *canvas = plot->canvas;
    const GPtrArray *labels = plot->chart->x_labels;
    double em = plot->em, bottom = plot->box.bottom, width = plot->box.right - plot->box.left;
    tr_font font = {.size = TICK_EM * em, .colour = TR_INK, .align = TR_ALIGN_CENTRE};
    tr_pen pen = {.colour = TR_SOFT_INK, .width = 0.07 * em};
    double pitch =
        labels->len > 1 ? (plot->x[labels->len - 1] - plot->x[0]) / (labels->len - 1) : width;
    double room = labels->len <= FEW && !plot->chart->x_values ? pitch - 0.5 * em : width / 4;

    g_autofree char *last = tr_canvas_fit(canvas, labels->pdata[labels->len - 1], font, room);
    size_t stride = 1;
    if (!plot->chart->x_values && labels->len > FEW)
        stride = (size_t)ceil((canvas->text_width(canvas, last, font) + 1.2 * em) / pitch);
    double taken = -INFINITY;
    for (size_t i = 0; i < labels->len; i += MAX(stride, 1)) {
        if (plot->x[i] < taken || (plot->chart->x_values && !*(char *)labels->pdata[i]))
            continue;
        g_autofree char *label = tr_canvas_fit(canvas, labels->pdata[i], font, room);
        double half = canvas->text_width(canvas, label, font) / 2;
        double centre = CLAMP(plot->x[i], half + 0.2 * em, page_width - half - 0.2 * em);
        if (centre - half < taken)
            continue;
        taken = centre + half + (labels->len <= FEW ? 0.2 : 1.0) * em;
        tr_canvas_line(canvas, (tr_point){plot->x[i], bottom},
                       (tr_point){plot->x[i], bottom + 0.35 * em}, pen);
        canvas->text(canvas, (tr_point){centre, bottom + 1.15 * em}, label, font);
    }
    tr_canvas_line(canvas, (tr_point){plot->box.left, bottom}, (tr_point){plot->box.right, bottom},
                   pen);
    font.size = em;
    if (plot->chart->x.label)
        tr_canvas_fitted_text(canvas, (tr_point){plot->box.left + width / 2, bottom + 2.8 * em},
                              plot->chart->x.label, font, width);
}

/* Sets the plot's y scale and left edge too, which depend on the ticks. */
static void draw_y_axis(tr_plot *plot)
{
    tr_canvas *canvas = plot->canvas;
    const tr_axis *axis = &plot->chart->y;
    double em = plot->em, height = plot->box.bottom - plot->box.top, lowest = 0, highest = 0;
    tr_marks_extent(plot->chart, plot->looks, &lowest, &highest);
    if (!axis->log_base && !axis->is_zoomed) {
        lowest = MIN(lowest, 0);
        highest = MAX(highest, 0);
        highest = axis->percent && fabs(highest - 100) < 0.4 ? 100 : highest;
    } else if (plot->chart->stacked) {
        lowest = MAX(lowest, highest / 4096);
    }
    g_autoptr(GArray) ticks = g_array_new(false, false, sizeof(tr_tick));
    plot->y = tr_scale_fit(axis, lowest, highest, (int)CLAMP(height / (3 * em), 3, 10), ticks);
    plot->y.from = plot->box.bottom;
    plot->y.to = plot->box.top;

    tr_font font = {.size = TICK_EM * em, .colour = TR_INK, .align = TR_ALIGN_RIGHT};
    double widest = 0;
    for (size_t i = 0; i < ticks->len; i++)
        widest = fmax(
            widest, canvas->text_width(canvas, g_array_index(ticks, tr_tick, i).label.text, font));
    plot->box.left = (MARGIN_EM + 2.3) * em + widest;
    plot->box.right = MAX(plot->box.right, plot->box.left + em);
    for (size_t i = 0; i < ticks->len; i++) {
        const tr_tick *tick = &g_array_index(ticks, tr_tick, i);
        double y = tr_scale_place(&plot->y, tick->value);
        tr_canvas_line(
            canvas, (tr_point){plot->box.left, y}, (tr_point){plot->box.right, y},
            (tr_pen){.colour = tick->value == 0 ? TR_SOFT_INK : TR_GRID, .width = 0.07 * em});
        canvas->text(canvas, (tr_point){plot->box.left - 0.5 * em, y}, tick->label.text, font);
    }
    font = (tr_font){.size = em, .colour = TR_INK, .align = TR_ALIGN_CENTRE, .degrees = 90};
    if (axis->label)
        tr_canvas_fitted_text(canvas,
                              (tr_point){(MARGIN_EM + 0.5) * em, plot->box.top + height / 2},
                              axis->label, font, height + 2 * em);
}

bool tr_render_chart(tr_sink *out, const tr_chart *chart, tr_image_format format, GError **error)
{
    double width = chart->width_in * POINTS_PER_INCH, height = chart->height_in * POINTS_PER_INCH;
    double em = chart->font_pt > 0 ? chart->font_pt : CLAMP(MIN(width / 64, height / 36), 7, 24);
    if (width < 14 * em || height < 12 * em)
        return tr_fail(error, TR_ERROR_USAGE, "the chart is too small for its font");
    tr_canvas *canvas = tr_canvas_new(out, format, width, height, error);
    if (!canvas)
        return false;

    bool lone_area = chart->kind == TR_CHART_AREA && chart->x_labels->len == 1;
    tr_plot plot = {
        .canvas = canvas, .chart = chart, .kind = lone_area ? TR_CHART_BAR : chart->kind, .em = em};
    plot.box.top = draw_titles(canvas, chart, width, em);
    plot.box.bottom = MAX(height - (MARGIN_EM + 3.2) * em, plot.box.top + em);
    g_autofree tr_look *looks =
        tr_choose_looks(chart, tr_legend_room(chart, height - plot.box.top - em, em));
    plot.looks = looks;
    tr_legend legend = tr_legend_plan(canvas, chart, looks, 0.36 * width, em);
    double legend_left = width - MARGIN_EM * em - legend.width;
    plot.box.right = legend_left - 1.5 * em;

    draw_y_axis(&plot);
    g_autofree double *x = place_x(&plot);
    plot.x = x;
    /* Markers on the frame may overhang it. */
    double overhang = plot.kind == TR_CHART_LINE || plot.kind == TR_CHART_SCATTER ? 0.4 * em : 0;
    canvas->clip(canvas, &(tr_box){plot.box.left, plot.box.top - overhang, plot.box.right,
                                   plot.box.bottom + overhang});
    tr_draw_marks(&plot);
    canvas->clip(canvas, NULL);
    draw_x_axis(&plot, width);
    tr_legend_draw(canvas, chart, &legend, (tr_point){legend_left, plot.box.top}, em);
    return canvas->finish(canvas, error);
}
