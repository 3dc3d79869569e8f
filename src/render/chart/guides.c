#include "render/chart/guides.h"

#include <math.h>

/* NaN outside the chart. */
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

/* The labels of upright guides go beside their tops, each on the first line that has room. */
void tr_draw_guides(const tr_plot *plot)
{
    enum { LINES = 4 };
    tr_canvas *canvas = plot->canvas;
    tr_box box = plot->box;
    double em = plot->em, taken[LINES] = {0};
    for (size_t i = 0; i < plot->chart->guides->len; i++) {
        const tr_guide *guide = &g_array_index(plot->chart->guides, tr_guide, i);
        double at = guide->is_upright ? place_upright(plot, guide->at)
                                      : tr_scale_place(&plot->y, guide->at);
        if (isnan(at))
            continue;
        tr_look look = look_of(plot, guide);
        tr_canvas_line(canvas,
                       guide->is_upright ? (tr_point){at, box.top} : (tr_point){box.left, at},
                       guide->is_upright ? (tr_point){at, box.bottom} : (tr_point){box.right, at},
                       tr_look_pen(look, TR_ROLE_IDEAL, em));
        if (!guide->label)
            continue;
        tr_font font = {.size = 0.85 * em, .colour = look.colour};
        g_autofree char *label =
            tr_canvas_fit(canvas, guide->label, font, (box.right - box.left) / 3);
        double width = canvas->text_width(canvas, label, font) + 0.6 * em;
        double left = !guide->is_upright       ? box.right - width
                      : at + width > box.right ? at - width
                                               : at;
        int line = 0;
        while (guide->is_upright && line < LINES && taken[line] > left)
            line++;
        if (line == LINES)
            continue;
        if (guide->is_upright)
            taken[line] = left + width;
        canvas->text(canvas,
                     (tr_point){left + 0.3 * em, guide->is_upright
                                                     ? box.top + (0.7 + 1.1 * line) * em
                                                     : at - 0.7 * em},
                     label, font);
    }
}
