/* The legend: entries that fit their column and still differ from each other. */
#pragma once

#include "render/chart/look.h"

typedef struct {
    GArray *entries;
    char *title;
    double width;
} tr_legend;

/** How many series with a colour of their own have room in a legend of this height. */
size_t tr_legend_room(const tr_chart *chart, double height, double em);

tr_legend tr_legend_plan(tr_canvas *canvas, const tr_chart *chart, const tr_look *looks,
                         double max_width, double em);

/** Draws the legend from its top left corner, and frees it. */
void tr_legend_draw(tr_canvas *canvas, const tr_chart *chart, tr_legend *legend, tr_point at,
                    double em);
