#include "render/chart/flame.h"

#include <math.h>

#include "base/text.h"
#include "render/chart/look.h"

enum { WIDTH = 864, MARGIN = 12, HEADER = 56, ROW = 15, MAX_LEVELS = 300 };

static tr_colour mix(tr_colour from, tr_colour to, double amount)
{
    tr_colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |=
            (tr_colour)lround((1 - amount) * (from >> shift & 255) + amount * (to >> shift & 255))
            << shift;
    return mixed;
}

/* A name has the same colour wherever it occurs. MPI is blue, the program's own regions warm. */
static tr_colour colour_of(const tr_flame *flame, const tr_frame *frame)
{
    if (flame->differential)
        return mix(0xECECEC, frame->heat > 0 ? 0xE8604C : 0x4F9BD9,
                   sqrt(fmin(fabs(frame->heat), 1)));
    double shade = (g_str_hash(frame->name) * 2654435761U >> 24) / 255.0;
    bool is_mpi = g_str_has_prefix(frame->name, "MPI_") || g_str_has_prefix(frame->name, "PMPI_");
    return is_mpi ? mix(0x7DB9E8, 0xB5DAF5, shade) : mix(0xF29B4B, 0xFBDD7E, shade);
}

bool tr_render_flame(tr_sink *out, const tr_flame *flame, tr_image_format format, GError **error)
{
    unsigned levels = 1;
    for (size_t i = 0; i < flame->frames->len; i++)
        levels = MAX(levels, g_array_index(flame->frames, tr_frame, i).depth + 1);
    double floor_y = HEADER + ROW * MIN(levels, MAX_LEVELS), span = WIDTH - 2 * MARGIN;
    tr_canvas *canvas = tr_canvas_new(out, format, WIDTH, floor_y + MARGIN, error);
    if (!canvas)
        return false;
    g_autofree char *cut = levels > MAX_LEVELS ? g_strdup_printf(" Only %d of %u levels are drawn.",
                                                                 MAX_LEVELS, levels)
                                               : NULL;
    g_autofree char *subtitle = g_strconcat(flame->subtitle ? flame->subtitle : "", cut, NULL);
    tr_canvas_fitted_text(canvas, (tr_point){MARGIN, 20}, flame->title,
                          (tr_font){.size = 15, .colour = TR_INK, .bold = true}, span);
    tr_canvas_fitted_text(canvas, (tr_point){MARGIN, 39}, subtitle,
                          (tr_font){.size = 11, .colour = TR_SOFT_INK}, span);

    tr_font font = {.size = 9, .colour = TR_INK};
    for (size_t i = 0; i < flame->frames->len; i++) {
        const tr_frame *frame = &g_array_index(flame->frames, tr_frame, i);
        if (frame->depth >= MAX_LEVELS)
            continue;
        double width = frame->width * span, left = MARGIN + frame->start * span,
               bottom = floor_y - ROW * frame->depth;
        g_autofree char *tip = tr_text_printable(frame->tip);
        tr_canvas_box(canvas,
                      (tr_box){left, bottom - ROW + 1, left + width - MIN(0.6, width / 3), bottom},
                      colour_of(flame, frame), tip);
        if (width > 3 * font.size)
            tr_canvas_fitted_text(canvas, (tr_point){left + 3, bottom - ROW / 2.0 + 0.5},
                                  frame->name, font, width - 6);
    }
    return canvas->finish(canvas, error);
}
