#include "render/chart/guides.h"

#include <math.h>

/* The position of the x value `at`, or NaN if it is outside the chart. */
static double place_upright(const tr_plot *plot, double at)
{
    const double *values = plot->chart->x_values;
    for (size_t x = 0; values && x < plot->chart->x_labels->len; x++) {
        if (at == values[x])
            return plot->x[x];
        if (x > 0 && at > values[x - 1] && at < values[x])
            return plot->x[x - 1] + (plot->x[x] - plot->x[x - 1]) * (at - values[x - 1]) /
                                        (values[x] - values[x - 1]);
    }
    return NAN;
}

static tr_look look_of(const tr_plot *plot, const tr_guide *guide)
{
    guint index = 0;
    return guide->like && g_ptr_array_find(plot->chart->series, guide->like, &index)
               ? plot->looks[index]
               : (tr_look){.colour = tr_tone_colour(guide->tone, TR_SOFT_INK)};
}

enum { LABEL_LINES = 4 };

/* The label of an upright guide goes beside its top, on the first line that has room; it is left
 * out if none has. `taken` holds where the last label on each line ends. */
static void label_upright(const tr_plot *plot, double x, const char *label, tr_font font,
                          double taken[LABEL_LINES])
{
    double em = plot->em, width = plot->canvas->text_width(plot->canvas, label, font) + 0.6 * em;
    double left = x + width > plot->box.right ? x - width : x;
    int line = 0;
    while (line < LABEL_LINES && taken[line] > left)
        line++;
    if (line == LABEL_LINES)
        return;
    taken[line] = left + width;
    tr_point at = {left + 0.3 * em, plot->box.top + (0.7 + 1.1 * line) * em};
    plot->canvas->text(plot->canvas, at, label, font);
}

/* That of a horizontal guide goes above its right end. */
static void label_horizontal(const tr_plot *plot, double y, const char *label, tr_font font)
{
    double em = plot->em, width = plot->canvas->text_width(plot->canvas, label, font) + 0.6 * em;
    tr_point at = {plot->box.right - width + 0.3 * em, y - 0.7 * em};
    plot->canvas->text(plot->canvas, at, label, font);
}

void tr_draw_guides(const tr_plot *plot)
{
    tr_box box = plot->box;
    double taken[LABEL_LINES] = {0};
    for (size_t i = 0; i < plot->chart->guides->len; i++) {
        const tr_guide *guide = &g_array_index(plot->chart->guides, tr_guide, i);
        double at = guide->is_upright ? place_upright(plot, guide->at)
                                      : tr_scale_place(&plot->y, guide->at);
        if (isnan(at))
            continue;
        tr_look look = look_of(plot, guide);
        tr_pen pen = tr_look_pen(look, TR_ROLE_IDEAL, plot->em);
        if (guide->is_upright)
            tr_canvas_line(plot->canvas, (tr_point){at, box.top}, (tr_point){at, box.bottom}, pen);
        else
            tr_canvas_line(plot->canvas, (tr_point){box.left, at}, (tr_point){box.right, at}, pen);
        if (!guide->label)
            continue;
        tr_font font = {.size = 0.85 * plot->em, .colour = look.colour};
        g_autofree char *label =
            tr_canvas_fit(plot->canvas, guide->label, font, (box.right - box.left) / 3);
        if (guide->is_upright)
            label_upright(plot, at, label, font, taken);
        else
            label_horizontal(plot, at, label, font);
    }
}
