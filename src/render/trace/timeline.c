/* A row for each track. In each column work rises from the bottom and idleness hangs from the top,
 * each as high as its share, so steps that are far shorter than a column still show their mix. */
#include "base/text.h"
#include "render/chart/scale.h"
#include "render/trace/page.h"
#include "render/trace/pictures.h"

enum { WIDTH = 960, LEGEND_WIDTH = 190, FOOTER = 46, LEGEND_PITCH = 15, LEVELS = 8 };

/* Work is cool and idleness warm. The last of each is for all further regions. */
static const tr_colour COLOURS[2][7] = {
    {0x8FC1E3, 0x0072B2, 0x66C2A5, 0x332288, 0x117755, 0xB3A8E0, 0xB0B4BA},
    {0xD55E00, 0xF0B429, 0xCC79A7, 0x882255, 0xF5D6A1, 0x8C510A, 0xF4B6B0},
};

typedef struct {
    tr_canvas *canvas;
    const tr_timeline *timeline;
    tr_box box;
    tr_scale x;
    double pitch;
    size_t *ranks; /* each region's place by time, among the working or the idle ones */
} plot;

static const tr_timeline_region *region_at(const plot *p, size_t region)
{
    return &g_array_index(p->timeline->regions, tr_timeline_region, region);
}

static tr_colour colour_of(const plot *p, size_t region)
{
    return COLOURS[region_at(p, region)->is_idle]
                  [MIN(p->ranks[region], G_N_ELEMENTS(COLOURS[0]) - 1)];
}

/* The height of a cell's work or idleness, where the whole row is LEVELS high. */
static long height_of(tr_timeline_cell cell, bool is_idle)
{
    long work = lroundf(cell.work_share * LEVELS);
    return is_idle ? lroundf((cell.work_share + cell.idle_share) * LEVELS) - work : work;
}

/* Neighbouring columns of one region become one shape, whose outline steps between their heights.
 */
static void draw_side(const plot *p, size_t row, bool is_idle, GArray *outline)
{
    size_t columns = p->timeline->columns;
    const tr_timeline_cell *cells = p->timeline->cells + row * columns;
    double gap = p->pitch > 5 ? 0.08 * p->pitch : 0,
           step = (p->box.right - p->box.left) / (double)columns;
    double base = p->box.top + p->pitch * (double)row + (is_idle ? gap : p->pitch - gap);
    double level = (p->pitch - 2 * gap) / LEVELS * (is_idle ? 1 : -1);
    for (size_t first = 0, end = 0; first < columns; first = MAX(end, first + 1)) {
        uint32_t region = is_idle ? cells[first].idle : cells[first].work;
        long height = 0;
        g_array_set_size(outline, 0);
        for (end = first; end == first || height > 0; end++) {
            bool goes_on = end < columns && (is_idle ? cells[end].idle : cells[end].work) == region;
            long next = goes_on ? height_of(cells[end], is_idle) : 0;
            double x = p->box.left + step * (double)end;
            if (next != height)
                g_array_append_vals(outline,
                                    (tr_point[]){{x, base + level * (double)height},
                                                 {x, base + level * (double)next}},
                                    2);
            height = next;
        }
        end--;
        g_autofree char *tip = outline->len > 0 && p->pitch > 5
                                   ? tr_text_shorten(region_at(p, region)->name, 80)
                                   : NULL;
        if (outline->len > 0)
            p->canvas->fill(p->canvas, (tr_point *)(void *)outline->data, outline->len,
                            colour_of(p, region), tip);
    }
}

static void draw_arrow(const plot *p, tr_arrow arrow)
{
    const double head = 4.5, spread = 0.35;
    tr_point from = {tr_scale_place(&p->x, arrow.sent_s),
                     p->box.top + (arrow.from_row + 0.5) * p->pitch},
             to = {tr_scale_place(&p->x, arrow.received_s),
                   p->box.top + (arrow.to_row + 0.5) * p->pitch};
    double angle = atan2(from.y - to.y, from.x - to.x);
    tr_canvas_line(p->canvas, from, to, (tr_pen){TR_INK, 0.45});
    tr_point corners[] = {to,
                          {to.x + head * cos(angle - spread), to.y + head * sin(angle - spread)},
                          {to.x + head * cos(angle + spread), to.y + head * sin(angle + spread)}};
    if (p->pitch > head)
        p->canvas->fill(p->canvas, corners, G_N_ELEMENTS(corners), TR_INK, NULL);
}

static void draw_axis(plot *p)
{
    tr_axis axis = {.min = p->timeline->from_s, .max = p->timeline->to_s, .is_zoomed = true};
    g_autoptr(GArray) ticks = g_array_new(false, false, sizeof(tr_tick));
    p->x = tr_scale_fit(&axis, axis.min, axis.max, 9, ticks);
    p->x.from = p->box.left;
    p->x.to = p->box.right;
    double y = p->box.bottom + 2;
    tr_pen pen = {TR_SOFT_INK, 0.7};
    tr_canvas_line(p->canvas, (tr_point){p->box.left, y}, (tr_point){p->box.right, y}, pen);
    for (size_t i = 0; i < ticks->len; i++) {
        const tr_tick *tick = &g_array_index(ticks, tr_tick, i);
        double x = tr_scale_place(&p->x, tick->value);
        tr_canvas_line(p->canvas, (tr_point){x, y}, (tr_point){x, y + 4}, pen);
        p->canvas->text(p->canvas, (tr_point){x, y + 12}, tick->label.text,
                        tr_label_font(TR_ALIGN_CENTRE));
    }
    p->canvas->text(p->canvas, (tr_point){(p->box.left + p->box.right) / 2, y + 29}, "Time [s]",
                    tr_label_font(TR_ALIGN_CENTRE));
}

static void draw_legend(const plot *p)
{
    const size_t last = G_N_ELEMENTS(COLOURS[0]) - 1;
    tr_point at = {p->box.right + 16, p->box.top + 6};
    for (int is_idle = 0; is_idle < 2; is_idle++) {
        for (size_t r = 0; r < p->timeline->regions->len; r++) {
            if (region_at(p, r)->is_idle != is_idle || p->ranks[r] > last)
                continue;
            tr_canvas_box(p->canvas, (tr_box){at.x, at.y - 5, at.x + 10, at.y + 5}, colour_of(p, r),
                          NULL);
            const char *rest = is_idle ? "other MPI and idleness" : "other work";
            tr_canvas_fitted_text(p->canvas, (tr_point){at.x + 15, at.y},
                                  p->ranks[r] < last ? region_at(p, r)->name : rest, TR_LABEL_FONT,
                                  WIDTH - TR_PAGE_MARGIN - at.x - 15);
            at.y += LEGEND_PITCH;
        }
    }
}

bool tr_render_timeline(tr_sink *out, const tr_timeline *timeline, tr_image_format format,
                        GError **error)
{
    size_t rows = timeline->rows->len, counts[2] = {0}, entries = 0;
    g_autofree size_t *ranks = g_new(size_t, timeline->regions->len);
    plot p = {
        .timeline = timeline, .pitch = CLAMP(520.0 / (double)MAX(rows, 1), 3, 44), .ranks = ranks};
    for (size_t r = 0; r < timeline->regions->len; r++) {
        ranks[r] = counts[region_at(&p, r)->is_idle]++;
        entries += ranks[r] < G_N_ELEMENTS(COLOURS[0]);
    }
    p.box =
        (tr_box){0, TR_PAGE_HEADER, WIDTH - LEGEND_WIDTH, TR_PAGE_HEADER + p.pitch * (double)rows};
    double height = MAX(p.box.bottom + FOOTER, p.box.top + LEGEND_PITCH * (double)(entries + 1));
    tr_canvas *canvas = p.canvas = tr_canvas_new(out, format, WIDTH, ceil(height), error);
    if (!canvas)
        return false;
    tr_draw_header(canvas, timeline->title, timeline->subtitle, WIDTH);
    double room = 0;
    for (size_t row = 0; row < rows; row++) {
        g_autofree char *label =
            tr_canvas_fit(canvas, timeline->rows->pdata[row], TR_LABEL_FONT, 150);
        room = MAX(room, canvas->text_width(canvas, label, TR_LABEL_FONT) + 7);
    }
    p.box.left = TR_PAGE_MARGIN + room;
    tr_draw_row_labels(canvas, timeline->rows, p.box, room);
    draw_axis(&p);
    g_autoptr(GArray) outline = g_array_new(false, false, sizeof(tr_point));
    for (size_t i = 0; i < 2 * rows; i++)
        draw_side(&p, i / 2, i % 2, outline);
    canvas->clip(canvas, &(tr_box){p.box.left - 2, p.box.top, p.box.right + 2, p.box.bottom});
    for (size_t i = 0; i < timeline->arrows->len; i++)
        draw_arrow(&p, g_array_index(timeline->arrows, tr_arrow, i));
    canvas->clip(canvas, NULL);
    draw_legend(&p);
    return canvas->finish(canvas, error);
}
