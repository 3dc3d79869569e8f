/* The PNG and PDF canvas. */
#include "render/chart/canvas.h"

#if TR_HAVE_CAIRO
#include <cairo-pdf.h>
#include <cairo.h>
#include <math.h>
#include <png.h>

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

static void append_png_bytes(png_struct *png, unsigned char *bytes, size_t count)
{
    write_bytes(png_get_io_ptr(png), bytes, (unsigned)count);
}

/* libpng's own handler would print. */
static void give_up(png_struct *png, G_GNUC_UNUSED const char *message)
{
    png_longjmp(png, 1);
}

static bool write_pixels(png_struct *png, png_info *info, cairo_surface_t *surface)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    const double metres_per_inch = 0.0254;
    uint32_t dots_per_metre = (uint32_t)lround(PNG_DOTS_PER_INCH / metres_per_inch);
    int height = cairo_image_surface_get_height(surface),
        stride = cairo_image_surface_get_stride(surface);
    png_set_IHDR(png, info, (uint32_t)cairo_image_surface_get_width(surface), (uint32_t)height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_pHYs(png, info, dots_per_metre, dots_per_metre, PNG_RESOLUTION_METER);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
    png_set_compression_level(png, 2);
    png_write_info(png, info);

    /* A pixel of cairo's is 0x00RRGGBB in the machine's byte order. */
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_bgr(png);
    png_set_filler(png, 0, G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    cairo_surface_flush(surface);
    for (int y = 0; y < height; y++)
        png_write_row(png, cairo_image_surface_get_data(surface) + (size_t)y * (size_t)stride);
    png_write_end(png, info);
    return true;
}

/* cairo's own writer records no resolution, by which a document sizes the picture. It also tries
 * every filter on every row, which takes four times as long and does nothing for flat colours. */
static cairo_status_t write_png(cairo_surface_t *surface, GString *out)
{
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_info *info = png_create_info_struct(png);
    png_set_write_fn(png, out, append_png_bytes, NULL);
    bool is_written = info && write_pixels(png, info, surface);
    png_destroy_write_struct(&png, &info);
    return is_written ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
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
