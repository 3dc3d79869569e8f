#include "render/chart/look.h"

#include <math.h>

/* Okabe and Ito's colours, then some of Paul Tol's, then tints; neighbours differ in lightness. */
static const tr_colour PALETTE[TR_MAX_COLOURS] = {
    0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0x332288,
    0xDDCC77, 0x882255, 0x99DDCC, 0x666633, 0xFFB8C6, 0x225555, 0xF0E442,
    0xAA4499, 0xBBCCEE, 0x663333, 0xBBCC33, 0x8877CC, 0xFFCC99,
};

enum { SHAPES = 6 };

tr_colour tr_tone_colour(tr_tone tone, tr_colour usual)
{
    return (tr_colour[]){usual, 0x009E73, 0xE69F00, 0xC4321E}[tone];
}

/* A series counts by its largest share of any x, so one that only grows late still shows. */
static double *peak_shares(const tr_chart *chart)
{
    double *peak = g_new0(double, chart->series->len);
    for (size_t x = 0; x < chart->x_labels->len; x++) {
        double total = 0;
        for (size_t s = 0; s < chart->series->len; s++)
            total += fmax(fabs(((tr_chart_series *)chart->series->pdata[s])->y[x]), 0);
        for (size_t s = 0; s < chart->series->len; s++)
            peak[s] =
                fmax(peak[s], fabs(((tr_chart_series *)chart->series->pdata[s])->y[x]) / total);
    }
    return peak;
}

tr_look *tr_choose_looks(const tr_chart *chart, size_t max_colours)
{
    size_t count = chart->series->len;
    g_autofree double *peak = peak_shares(chart);
    tr_look *looks = g_new(tr_look, count);
    for (size_t s = 0; s < count; s++) {
        tr_series_role role = ((tr_chart_series *)chart->series->pdata[s])->role;
        looks[s] = (tr_look){.minor = role == TR_ROLE_PLAIN,
                             .colour = role == TR_ROLE_PLAIN   ? TR_MINOR_GREY
                                       : role == TR_ROLE_WHOLE ? TR_INK
                                       : role == TR_ROLE_REST  ? 0xB0B4BA
                                                               : TR_SOFT_INK};
    }
    for (size_t chosen = 0; chosen < MIN(max_colours, TR_MAX_COLOURS); chosen++) {
        size_t best = count;
        for (size_t s = 0; s < count; s++)
            if (looks[s].minor && (best == count || peak[s] > peak[best]))
                best = s;
        if (best < count)
            looks[best].minor = false;
    }
    for (size_t s = 0, next = 0; s < count; s++) {
        if (!looks[s].minor &&
            ((tr_chart_series *)chart->series->pdata[s])->role == TR_ROLE_PLAIN) {
            looks[s] = (tr_look){.colour = PALETTE[next], .shape = (int)((next + 1) % SHAPES)};
            next++;
        }
        const tr_chart_series *series = chart->series->pdata[s];
        guint index = 0;
        if (series->like && g_ptr_array_find(chart->series, series->like, &index))
            looks[s] = looks[index];
        looks[s].colour = tr_tone_colour(series->tone, looks[s].colour);
    }
    return looks;
}

tr_pen tr_look_pen(tr_look look, tr_series_role role, double em)
{
    double weight = role == TR_ROLE_WHOLE ? 0.22 : role == TR_ROLE_IDEAL || look.minor ? 0.1 : 0.14;
    return (tr_pen){.colour = look.colour, .width = weight * em, .dashed = role == TR_ROLE_IDEAL};
}

void tr_draw_marker(tr_canvas *canvas, tr_point at, tr_look look, double radius)
{
    static const struct {
        int corners;
        double turn, size;
    } FORMS[SHAPES] = {{16, 0, 1},   {4, 0.125, 1.25}, {3, 0.75, 1.35},
                       {4, 0, 1.25}, {3, 0.25, 1.35},  {5, 0.75, 1.15}};
    tr_point corners[16];
    int count = FORMS[look.shape].corners;
    for (int i = 0; i < count; i++) {
        double angle = 2 * G_PI * (FORMS[look.shape].turn + (double)i / count);
        double reach = radius * FORMS[look.shape].size;
        corners[i] = (tr_point){at.x + reach * cos(angle), at.y + reach * sin(angle)};
    }
    canvas->fill(canvas, corners, (size_t)count, look.colour, NULL);
}
