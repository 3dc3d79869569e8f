/* The data of a chart: areas, bars, lines and markers, inside a frame that is already laid out. */
#pragma once

#include "render/chart/look.h"
#include "render/chart/scale.h"

typedef struct {
    tr_canvas *canvas;
    const tr_chart *chart;
    tr_chart_kind kind; /* as drawn: an area needs two points, so one becomes a bar */
    const tr_look *looks;
    tr_box box;
    const double *x; /* the place of each x label */
    tr_scale y;
    double em;
} tr_plot;

/** The smallest and largest value that the marks reach; on a log axis, the smallest above 0. */
void tr_marks_extent(const tr_chart *chart, const tr_look *looks, double *lowest, double *highest);

void tr_draw_marks(const tr_plot *plot);
