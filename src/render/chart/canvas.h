/* The few primitives that every picture is drawn with. Lengths are points, from the top left. */
#pragma once

#include <stdint.h>

#include "base/sink.h"

typedef enum { TR_IMAGE_PNG, TR_IMAGE_SVG, TR_IMAGE_PDF } tr_image_format;

typedef uint32_t tr_colour; /* 0xRRGGBB */

typedef struct {
    double x, y;
} tr_point;

typedef struct {
    double left, top, right, bottom;
} tr_box;

typedef struct {
    tr_colour colour;
    double width;
    bool dashed;
} tr_pen;

typedef enum { TR_ALIGN_LEFT, TR_ALIGN_CENTRE, TR_ALIGN_RIGHT } tr_align;

typedef struct {
    double size;
    tr_colour colour;
    tr_align align;
    bool bold;
    double degrees; /* turned anticlockwise, so that 90 reads from bottom to top */
} tr_font;

typedef struct tr_canvas tr_canvas;
struct tr_canvas {
    /** `tip`, if not NULL, shows when a pointer rests on the shape, in formats that can do that. */
    void (*fill)(tr_canvas *canvas, const tr_point *corners, size_t count, tr_colour colour,
                 const char *tip);
    void (*stroke)(tr_canvas *canvas, const tr_point *points, size_t count, tr_pen pen);
    /** Printable text, with `at` on its middle line. */
    void (*text)(tr_canvas *canvas, tr_point at, const char *text, tr_font font);
    double (*text_width)(tr_canvas *canvas, const char *text, tr_font font);
    /** Limits drawing to `box`, until it is called again with NULL. */
    void (*clip)(tr_canvas *canvas, const tr_box *box);
    /** Completes the picture and frees the canvas. */
    bool (*finish)(tr_canvas *canvas, GError **error);
};

/** A white canvas that writes to `out`. Fails if this build lacks the format. */
tr_canvas *tr_canvas_new(tr_sink *out, tr_image_format format, double width, double height,
                         GError **error);

/** The format that the extension of `path` names, if it names one. */
bool tr_image_format_of(const char *path, tr_image_format *format);

/** False in a build without cairo, which can draw only SVG. */
bool tr_canvas_has_cairo(void);

void tr_canvas_box(tr_canvas *canvas, tr_box box, tr_colour colour, const char *tip);
void tr_canvas_line(tr_canvas *canvas, tr_point from, tr_point to, tr_pen pen);

/** A printable copy of `text`, shortened in the middle until it fits. */
char *tr_canvas_fit(tr_canvas *canvas, const char *text, tr_font font, double width);

void tr_canvas_fitted_text(tr_canvas *canvas, tr_point at, const char *text, tr_font font,
                           double width);

/* For the back ends. */
#define TR_BASELINE_EM 0.35 /* below the middle line */
tr_canvas *tr_svg_canvas_new(tr_sink *out, double width, double height);
tr_canvas *tr_cairo_canvas_new(tr_sink *out, tr_image_format format, double width, double height);
