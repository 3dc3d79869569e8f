/* What the pictures of a trace share. */
#pragma once

#include "render/chart/look.h"

enum { TR_PAGE_MARGIN = 14, TR_PAGE_HEADER = 60 };

static const tr_font TR_LABEL_FONT = {.size = 10, .colour = TR_INK};

static inline tr_font tr_label_font(tr_align align)
{
    return (tr_font){.size = TR_LABEL_FONT.size, .colour = TR_LABEL_FONT.colour, .align = align};
}

static inline void tr_draw_header(tr_canvas *canvas, const char *title, const char *subtitle,
                                  double width)
{
    tr_canvas_fitted_text(canvas, (tr_point){TR_PAGE_MARGIN, 20}, title,
                          (tr_font){.size = 15, .colour = TR_INK, .bold = true},
                          width - 2 * TR_PAGE_MARGIN);
    tr_canvas_fitted_text(canvas, (tr_point){TR_PAGE_MARGIN, 39}, subtitle,
                          (tr_font){.size = 11, .colour = TR_SOFT_INK}, width - 2 * TR_PAGE_MARGIN);
}

/** Labels rows of equal height to the left of `box`: as many as have room. */
static inline void tr_draw_row_labels(tr_canvas *canvas, const GPtrArray *labels, tr_box box,
                                      double room)
{
    double pitch = (box.bottom - box.top) / labels->len;
    size_t stride = (size_t)ceil(1.2 * TR_LABEL_FONT.size / pitch);
    for (size_t row = 0; row < labels->len; row += stride)
        tr_canvas_fitted_text(canvas,
                              (tr_point){box.left - 6, box.top + ((double)row + 0.5) * pitch},
                              labels->pdata[row], tr_label_font(TR_ALIGN_RIGHT), room - 6);
}
