/* The SVG canvas. Text stays text, so it can be searched, edited and read aloud. */
#include "base/number.h"
#include "render/chart/canvas.h"

typedef struct {
    tr_canvas canvas;
    GString *out;
    int clips;
} svg;

/* The advance of ASCII 32 to 126 in Helvetica and its metric twins, in hundredths of an em. */
static const unsigned char ADVANCE[] = {
    28, 28, 36, 56, 56, 89, 67, 19, 33,  33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78,
    67, 78, 72, 67, 61, 72, 67, 94, 67,  67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56,
    56, 22, 22, 50, 22, 83, 56, 56, 56,  56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58,
};

static double text_width(tr_canvas *canvas G_GNUC_UNUSED, const char *text, tr_font font)
{
    const double leeway = 1.04; /* the viewer picks the font */
    double hundredths = 0;
    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        bool wide = c == 0x2026 || g_unichar_iswide(c);
        hundredths += c - ' ' < sizeof ADVANCE ? ADVANCE[c - ' '] : wide ? 100 : 60;
    }
    return hundredths / 100 * font.size * leeway * (font.bold ? 1.08 : 1);
}

static tr_digits length(double points)
{
    return tr_number_fixed(points, 2, false);
}

static void append_points(GString *out, const char *element, const tr_point *points, size_t count)
{
    g_string_append_printf(out, "<%s points=\"", element);
    for (size_t i = 0; i < count; i++) {
        g_string_append(out, length(points[i].x).text);
        g_string_append_c(out, ',');
        g_string_append(out, length(points[i].y).text);
        g_string_append_c(out, i + 1 < count ? ' ' : '"');
    }
}

static void fill(tr_canvas *canvas, const tr_point *corners, size_t count, tr_colour colour,
                 const char *tip)
{
    GString *out = ((svg *)canvas)->out;
    append_points(out, "polygon", corners, count);
    g_autofree char *escaped = tip ? g_markup_escape_text(tip, -1) : NULL;
    if (tip)
        g_string_append_printf(out, " fill=\"#%06x\"><title>%s</title></polygon>\n", colour,
                               escaped);
    else
        g_string_append_printf(out, " fill=\"#%06x\"/>\n", colour);
}

static void stroke(tr_canvas *canvas, const tr_point *points, size_t count, tr_pen pen)
{
    GString *out = ((svg *)canvas)->out;
    append_points(out, "polyline", points, count);
    g_string_append_printf(out, " fill=\"none\" stroke=\"#%06x\" stroke-width=\"%s\"", pen.colour,
                           length(pen.width).text);
    if (pen.dashed)
        g_string_append_printf(out, " stroke-dasharray=\"%s\"", length(4 * pen.width).text);
    g_string_append(out, "/>\n");
}

static void text(tr_canvas *canvas, tr_point at, const char *content, tr_font font)
{
    static const char *const ANCHORS[] = {"start", "middle", "end"};
    g_autofree char *escaped = g_markup_escape_text(content, -1),
                    *turn = font.degrees != 0
                                ? g_strdup_printf(" rotate(%s)", length(-font.degrees).text)
                                : NULL;
    g_string_append_printf(((svg *)canvas)->out,
                           "<text transform=\"translate(%s %s)%s\" y=\"%s\" font-size=\"%s\" "
                           "fill=\"#%06x\" text-anchor=\"%s\"%s>%s</text>\n",
                           length(at.x).text, length(at.y).text, turn ? turn : "",
                           length(TR_BASELINE_EM * font.size).text, length(font.size).text,
                           font.colour, ANCHORS[font.align],
                           font.bold ? " font-weight=\"bold\"" : "", escaped);
}

static void clip(tr_canvas *canvas, const tr_box *box)
{
    svg *self = (svg *)canvas;
    if (!box) {
        g_string_append(self->out, "</g>\n");
        return;
    }
    self->clips++;
    g_string_append_printf(self->out,
                           "<clipPath id=\"clip%d\"><rect x=\"%s\" y=\"%s\" width=\"%s\" "
                           "height=\"%s\"/></clipPath>\n<g clip-path=\"url(#clip%d)\">\n",
                           self->clips, length(box->left).text, length(box->top).text,
                           length(box->right - box->left).text, length(box->bottom - box->top).text,
                           self->clips);
}

static bool finish(tr_canvas *canvas, GError **error G_GNUC_UNUSED)
{
    g_string_append(((svg *)canvas)->out, "</svg>\n");
    g_free(canvas);
    return true;
}

tr_canvas *tr_svg_canvas_new(tr_sink *out, double width, double height)
{
    svg *self = g_new(svg, 1);
    *self = (svg){
        .canvas = {.fill = fill,
                   .stroke = stroke,
                   .text = text,
                   .text_width = text_width,
                   .clip = clip,
                   .finish = finish},
        .out = out->text,
    };
    tr_digits w = length(width), h = length(height);
    g_string_append_printf(
        self->out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%spt\" height=\"%spt\" "
        "viewBox=\"0 0 %s %s\" stroke-linejoin=\"round\" "
        "font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n",
        w.text, h.text, w.text, h.text);
    return &self->canvas;
}
