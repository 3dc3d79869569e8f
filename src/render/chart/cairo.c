/* The PNG and PDF canvas. */
#include "render/chart/canvas.h"

#if TR_HAVE_CAIRO
#include <cairo-pdf.h>
#include <cairo.h>
#include <math.h>

enum { POINTS_PER_INCH = 72, PNG_DOTS_PER_INCH = 150 };

typedef struct {
    tr_canvas canvas;
    cairo_t *cr;
    GString *out;
} backend;

static cairo_t *context_of(tr_canvas *canvas)
{
    return ((backend *)canvas)->cr;
}

static void set_colour(cairo_t *cr, tr_colour colour)
{
    cairo_set_source_rgb(cr, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                         (colour & 255) / 255.0);
}

static void trace(cairo_t *cr, const tr_point *points, size_t count)
{
    cairo_new_path(cr);
    for (size_t i = 0; i < count; i++)
        cairo_line_to(cr, points[i].x, points[i].y);
}

static void fill(tr_canvas *canvas, const tr_point *corners, size_t count, tr_colour colour,
                 const char *tip G_GNUC_UNUSED)
{
    cairo_t *cr = context_of(canvas);
    trace(cr, corners, count);
    set_colour(cr, colour);
    cairo_fill(cr);
}

static void stroke(tr_canvas *canvas, const tr_point *points, size_t count, tr_pen pen)
{
    cairo_t *cr = context_of(canvas);
    trace(cr, points, count);
    set_colour(cr, pen.colour);
    cairo_set_line_width(cr, pen.width);
    cairo_set_dash(cr, &(double){4 * pen.width}, pen.dashed, 0);
    cairo_stroke(cr);
}

static double text_width(tr_canvas *canvas, const char *text, tr_font font)
{
    cairo_t *cr = context_of(canvas);
    cairo_select_font_face(cr, "Arial", CAIRO_FONT_SLANT_NORMAL,
                           font.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cr, font.size);
    cairo_text_extents_t extents;
    cairo_text_extents(cr, text, &extents);
    return extents.x_advance;
}

static void text(tr_canvas *canvas, tr_point at, const char *content, tr_font font)
{
    cairo_t *cr = context_of(canvas);
    double width = text_width(canvas, content, font); /* which also selects the font */
    cairo_save(cr);
    cairo_translate(cr, at.x, at.y);
    cairo_rotate(cr, -font.degrees * G_PI / 180);
    cairo_move_to(cr, -width * (int)font.align / 2, TR_BASELINE_EM * font.size);
    set_colour(cr, font.colour);
    cairo_show_text(cr, content);
    cairo_restore(cr);
}

/* The box grows to whole device pixels, which cairo clips to far faster. */
static void clip(tr_canvas *canvas, const tr_box *box)
{
    cairo_t *cr = context_of(canvas);
    cairo_reset_clip(cr);
    if (!box)
        return;
    const double dots = (double)PNG_DOTS_PER_INCH / POINTS_PER_INCH;
    double left = floor(box->left * dots) / dots, top = floor(box->top * dots) / dots;
    cairo_new_path(cr);
    cairo_rectangle(cr, left, top, ceil(box->right * dots) / dots - left,
                    ceil(box->bottom * dots) / dots - top);
    cairo_clip(cr);
}

static cairo_status_t write_bytes(void *out, const unsigned char *bytes, unsigned count)
{
    g_string_append_len(out, (const char *)bytes, count);
    return CAIRO_STATUS_SUCCESS;
}

/* cairo does not record the resolution, by which a document sizes the picture. The pHYs chunk that
 * says 150 dots per inch (5,906 per metre) goes after the header, whose length is fixed. */
static cairo_status_t write_png(cairo_surface_t *surface, GString *out)
{
    enum { HEADER_BYTES = 33 };
    static const char RESOLUTION[] = "\0\0\0\x09pHYs\0\0\x17\x12\0\0\x17\x12\x01\x67\x9f\xd2\x52";
    gssize header_end = (gssize)out->len + HEADER_BYTES;
    cairo_status_t status = cairo_surface_write_to_png_stream(surface, write_bytes, out);
    if (status == CAIRO_STATUS_SUCCESS)
        g_string_insert_len(out, header_end, RESOLUTION, sizeof RESOLUTION - 1);
    return status;
}

static bool finish(tr_canvas *canvas, GError **error)
{
    g_autofree backend *self = (backend *)canvas;
    cairo_surface_t *surface = cairo_get_target(self->cr);
    cairo_status_t status = cairo_status(self->cr);
    if (status == CAIRO_STATUS_SUCCESS &&
        cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE)
        status = write_png(surface, self->out);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_destroy(self->cr);
    return status == CAIRO_STATUS_SUCCESS ||
           tr_fail(error, TR_ERROR_OUTPUT, "cannot draw the chart: %s",
                   cairo_status_to_string(status));
}

tr_canvas *tr_cairo_canvas_new(tr_sink *out, tr_image_format format, double width, double height)
{
    double scale = format == TR_IMAGE_PNG ? (double)PNG_DOTS_PER_INCH / POINTS_PER_INCH : 1;
    cairo_surface_t *surface =
        format == TR_IMAGE_PNG
            ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)lround(width * scale),
                                         (int)lround(height * scale))
            : cairo_pdf_surface_create_for_stream(write_bytes, out->text, width, height);
    backend *self = g_new(backend, 1);
    *self = (backend){
        .canvas = {.fill = fill,
                   .stroke = stroke,
                   .text = text,
                   .text_width = text_width,
                   .clip = clip,
                   .finish = finish},
        .cr = cairo_create(surface),
        .out = out->text,
    };
    cairo_surface_destroy(surface);

    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(self->cr, options);
    cairo_font_options_destroy(options);
    cairo_set_source_rgb(self->cr, 1, 1, 1);
    cairo_paint(self->cr);
    cairo_scale(self->cr, scale, scale);
    cairo_set_line_join(self->cr, CAIRO_LINE_JOIN_ROUND);
    return &self->canvas;
}
#endif
