/* How each series looks: colours that colour-blind readers can tell apart, and marker shapes. */
#pragma once

#include "data/result/chart.h"
#include "render/chart/canvas.h"

enum {
    TR_INK = 0x222222,
    TR_SOFT_INK = 0x5F6368,
    TR_GRID = 0xE4E6E9,
    TR_MINOR_GREY = 0xDADCE0,
    TR_MAX_COLOURS = 20,
};

typedef struct {
    tr_colour colour;
    int shape;
    bool minor; /* too small to get a colour and a legend entry of its own */
} tr_look;

/** A new array with a look for each series. Only the largest plain ones get colours. */
tr_look *tr_choose_looks(const tr_chart *chart, size_t max_colours);

/** `usual` for TR_TONE_NONE. */
tr_colour tr_tone_colour(tr_tone tone, tr_colour usual);

tr_pen tr_look_pen(tr_look look, tr_series_role role, double em);
void tr_draw_marker(tr_canvas *canvas, tr_point at, tr_look look, double radius);
