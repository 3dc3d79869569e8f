#include "render/chart/canvas.h"

#include <string.h>

#include "base/text.h"

bool tr_canvas_has_cairo(void)
{
    return TR_HAVE_CAIRO;
}

tr_canvas *tr_canvas_new(tr_sink *out, tr_image_format format, double width, double height,
                         GError **error G_GNUC_UNUSED)
{
    if (format == TR_IMAGE_SVG)
        return tr_svg_canvas_new(out, width, height);
#if TR_HAVE_CAIRO
    return tr_cairo_canvas_new(out, format, width, height);
#else
    g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                "this treering was built without cairo, which PNG and PDF need; ask for SVG");
    return NULL;
#endif
}

bool tr_image_format_of(const char *path, tr_image_format *format)
{
    static const char *const EXTENSIONS[] = {
        [TR_IMAGE_PNG] = ".png", [TR_IMAGE_SVG] = ".svg", [TR_IMAGE_PDF] = ".pdf"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(EXTENSIONS); i++) {
        if (g_ascii_strcasecmp(extension, EXTENSIONS[i]) == 0) {
            *format = (tr_image_format)i;
            return true;
        }
    }
    return false;
}

void tr_canvas_box(tr_canvas *canvas, tr_box box, tr_colour colour, const char *tip)
{
    tr_point corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    canvas->fill(canvas, corners, G_N_ELEMENTS(corners), colour, tip);
}

void tr_canvas_line(tr_canvas *canvas, tr_point from, tr_point to, tr_pen pen)
{
    canvas->stroke(canvas, (tr_point[]){from, to}, 2, pen);
}

char *tr_canvas_fit(tr_canvas *canvas, const char *text, tr_font font, double width)
{
    const double narrowest_em = 0.2;
    size_t max_characters = (size_t)MAX(width / (narrowest_em * font.size), 1);
    for (;;) {
        char *fitted = tr_text_shorten(text, max_characters);
        double needed = canvas->text_width(canvas, fitted, font);
        if (needed <= width || max_characters <= 1)
            return fitted;
        double length = (double)g_utf8_strlen(fitted, -1);
        max_characters = (size_t)CLAMP(length * width / needed + 1, 1, MAX(length - 1, 1));
        g_free(fitted);
    }
}

void tr_canvas_fitted_text(tr_canvas *canvas, tr_point at, const char *text, tr_font font,
                           double width)
{
    g_autofree char *fitted = tr_canvas_fit(canvas, text, font, width);
    if (*fitted)
        canvas->text(canvas, at, fitted, font);
}
