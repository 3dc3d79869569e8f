/* Senders down and receivers across. The colours go by the logarithm, since a few pairs often carry
 * nearly all. */
#include "base/number.h"
#include "render/trace/page.h"
#include "render/trace/pictures.h"

enum { SIDE = 480, LEFT = 100, KEY_WIDTH = 170, FOOTER = 46 };

static const tr_colour SHADES[] = {0xCFE3F3, 0xA6CBE8, 0x74AEDA, 0x428CC6,
                                   0x1F69AD, 0x0F478A, 0x0A2757};
enum { STEPS = G_N_ELEMENTS(SHADES) };

typedef struct {
    double min, max; /* of the values above 0 */
} range;

static size_t shade_of(range r, double value)
{
    return r.max > r.min ? (size_t)MIN(STEPS * log(value / r.min) / log(r.max / r.min), STEPS - 1)
                         : STEPS - 1;
}

static void draw_key(tr_canvas *canvas, const tr_matrix *matrix, range r, tr_point at)
{
    g_autofree char *title = g_strconcat(matrix->unit, r.max > r.min ? ", at least" : NULL, NULL);
    canvas->text(canvas, at, r.max > 0 ? title : "no messages", TR_LABEL_FONT);
    for (size_t i = STEPS; r.max > 0 && i-- > (r.max > r.min ? 0 : STEPS - 1);) {
        at.y += 17;
        tr_canvas_box(canvas, (tr_box){at.x, at.y - 7, at.x + 14, at.y + 7}, SHADES[i], NULL);
        double from = ceil(r.min * pow(r.max / r.min, (double)i / STEPS));
        canvas->text(canvas, (tr_point){at.x + 20, at.y}, tr_number_fixed(from, 0, true).text,
                     TR_LABEL_FONT);
    }
}

static void draw_axes(tr_canvas *canvas, const GPtrArray *labels, tr_box box)
{
    double pitch = (double)SIDE / labels->len;
    double needed = canvas->text_width(canvas, labels->pdata[labels->len - 1], TR_LABEL_FONT) + 8;
    for (size_t i = 0; i < labels->len; i += (size_t)ceil(needed / pitch))
        canvas->text(canvas, (tr_point){box.left + ((double)i + 0.5) * pitch, box.bottom + 11},
                     labels->pdata[i], tr_label_font(TR_ALIGN_CENTRE));
    tr_draw_row_labels(canvas, labels, box, LEFT - 2 * TR_PAGE_MARGIN);
    tr_font font = tr_label_font(TR_ALIGN_CENTRE);
    canvas->text(canvas, (tr_point){box.left + SIDE / 2.0, box.bottom + 30}, "Receiver", font);
    font.degrees = 90;
    canvas->text(canvas, (tr_point){TR_PAGE_MARGIN + 5, box.top + SIDE / 2.0}, "Sender", font);
}

bool tr_render_matrix(tr_sink *out, const tr_matrix *matrix, tr_image_format format, GError **error)
{
    const tr_box box = {LEFT, TR_PAGE_HEADER, LEFT + SIDE, TR_PAGE_HEADER + SIDE};
    tr_canvas *canvas =
        tr_canvas_new(out, format, box.right + KEY_WIDTH, box.bottom + FOOTER, error);
    if (!canvas)
        return false;
    tr_draw_header(canvas, matrix->title, matrix->subtitle, box.right + KEY_WIDTH);
    tr_canvas_box(canvas, box, 0xF6F7F8, NULL);
    size_t size = matrix->labels->len;
    range r = {INFINITY, 0};
    for (size_t i = 0; i < size * size; i++)
        if (matrix->values[i] > 0)
            r = (range){MIN(r.min, matrix->values[i]), MAX(r.max, matrix->values[i])};
    double pitch = (double)SIDE / (double)size;
    for (size_t i = 0; i < size * size; i++) {
        size_t from = i / size, to = i % size;
        if (matrix->values[i] <= 0)
            continue;
        tr_point corner = {box.left + (double)to * pitch, box.top + (double)from * pitch};
        tr_digits value = tr_number_fixed(matrix->values[i], 0, true);
        g_autofree char *tip =
            g_strdup_printf("%s → %s: %s %s", (char *)matrix->labels->pdata[from],
                            (char *)matrix->labels->pdata[to], value.text, matrix->unit);
        size_t shade = shade_of(r, matrix->values[i]);
        tr_canvas_box(canvas, (tr_box){corner.x, corner.y, corner.x + pitch, corner.y + pitch},
                      SHADES[shade], tip);
        tr_font font = {.size = TR_LABEL_FONT.size,
                        .colour = shade >= STEPS / 2 ? 0xFFFFFF : TR_INK,
                        .align = TR_ALIGN_CENTRE};
        if (pitch > 30 && canvas->text_width(canvas, value.text, font) < pitch - 4)
            canvas->text(canvas, (tr_point){corner.x + pitch / 2, corner.y + pitch / 2}, value.text,
                         font);
    }
    draw_axes(canvas, matrix->labels, box);
    draw_key(canvas, matrix, r, (tr_point){box.right + 18, box.top + 6});
    return canvas->finish(canvas, error);
}
