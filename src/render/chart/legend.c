#include "render/chart/legend.h"

#include <string.h>

#include "base/text.h"

static const double LINE_EM = 1.42, KEY_EM = 2.1, TEXT_EM = 0.92;

typedef struct {
    const tr_chart_series *series; /* NULL for the entry that stands for the minor ones */
    tr_look look;
    char *name, *detail;
} entry;

static void clear_entry(void *data)
{
    g_free(((entry *)data)->name);
    g_free(((entry *)data)->detail);
}

static tr_font font_of(double em, tr_colour colour)
{
    return (tr_font){.size = TEXT_EM * em, .colour = colour};
}

static double width_of(tr_canvas *canvas, const char *text, double em)
{
    return canvas->text_width(canvas, text, font_of(em, TR_INK));
}

size_t tr_legend_room(const tr_chart *chart, double height, double em)
{
    size_t lines = (size_t)MAX(height / (LINE_EM * em) - (chart->legend_title != NULL), 2);
    size_t special = 0;
    for (size_t s = 0; s < chart->series->len; s++) {
        const tr_chart_series *series = chart->series->pdata[s];
        special += series->role != TR_ROLE_PLAIN && series->name && !series->labelled;
    }
    size_t reserved = special + (chart->series->len > lines);
    return lines > reserved ? lines - reserved : 1;
}

/* "void f<A<B>, C>(int)" becomes "void f<…>(…)". */
static char *without_arguments(const char *name)
{
    GString *out = g_string_new(NULL);
    int depth = 0;
    for (const char *p = name; *p; p++) {
        bool closes = depth > 0 && (*p == '>' || *p == ')');
        depth -= closes;
        if (depth == 0)
            g_string_append(out, closes && p[-1] != '<' && p[-1] != '(' ? "…" : "");
        if (depth == 0)
            g_string_append_c(out, *p);
        depth += *p == '<' || *p == '(';
    }
    if (depth > 0) /* no brackets after all, as in operator< */
        g_string_assign(out, name);
    return g_string_free(out, false);
}

/* Shortens `name` to its start and the part where it first differs from `other`. */
static char *at_difference(tr_canvas *canvas, const char *name, const char *other, double width,
                           double em)
{
    g_autofree char *whole = tr_text_printable(name);
    g_autofree char *other_name = tr_text_printable(other);
    size_t same = 0, word = 0;
    for (; whole[same] && whole[same] == other_name[same]; same++)
        if (strchr("<(,: ", whole[same]) || (same - word > 16 && whole[same] == '_'))
            word = same + 1;
    g_autofree char *start = g_strndup(whole, word);
    g_autofree char *brief = g_strndup(whole, strcspn(start, "<("));
    g_autofree char *head = tr_canvas_fit(canvas, brief, font_of(em, TR_INK), 0.45 * width);
    g_autofree char *tail =
        g_utf8_substring(whole + word, 0, MIN(g_utf8_strlen(whole + word, -1), 200));
    for (char *end = tail + strlen(tail);; end = g_utf8_prev_char(end)) {
        char *text = g_strdup_printf("%s…%.*s%s", head, (int)(end - tail), tail, *end ? "…" : "");
        if (end == tail || width_of(canvas, text, em) <= width)
            return text;
        g_free(text);
    }
}

static void fit_entry(tr_canvas *canvas, entry *e, double width, double em)
{
    const tr_chart_series *series = e->series;
    g_autofree char *suffix = g_strconcat(series->suffix ? " " : "", series->suffix, NULL);
    width -= width_of(canvas, suffix, em);
    g_autofree char *whole = tr_text_shorten(series->name, 400);
    double name_width = width_of(canvas, whole, em);
    g_autofree char *context = NULL;
    if (series->context) {
        g_autofree char *callers = g_strconcat(" ‹ ", series->context, NULL);
        context = tr_canvas_fit(canvas, callers, font_of(em, TR_INK),
                                MAX(width - name_width, 0.45 * width));
        width -= width_of(canvas, context, em);
    }
    g_autofree char *brief = name_width > width ? without_arguments(series->name) : NULL;
    e->name = tr_canvas_fit(canvas, brief ? brief : series->name, font_of(em, TR_INK), width);
    e->detail = g_strconcat(context ? context : "", suffix, NULL);
}

static bool look_alike(const entry *a, const entry *b)
{
    return a != b && strcmp(a->name, b->name) == 0 && strcmp(a->detail, b->detail) == 0;
}

/* Shortening can make names equal. Those show where they differ; failing that, they get numbers. */
static void tell_apart(tr_canvas *canvas, entry *entries, size_t count, double width, double em)
{
    g_autofree char **better = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count && !better[i]; j++)
            if (strcmp(entries[i].name, entries[j].name) == 0 &&
                strcmp(entries[i].series->name, entries[j].series->name) != 0)
                better[i] = at_difference(canvas, entries[i].series->name, entries[j].series->name,
                                          width - width_of(canvas, entries[i].detail, em), em);
    for (size_t i = 0; i < count; i++)
        if (better[i]) {
            g_free(entries[i].name);
            entries[i].name = better[i];
        }
    for (size_t i = count; i-- > 0;) {
        size_t earlier = 0;
        for (size_t j = 0; j < i; j++)
            earlier += look_alike(&entries[i], &entries[j]);
        if (earlier > 0) {
            g_autofree char *detail = entries[i].detail;
            entries[i].detail = g_strdup_printf("%s #%zu", detail, earlier + 1);
        }
    }
}

tr_legend tr_legend_plan(tr_canvas *canvas, const tr_chart *chart, const tr_look *looks,
                         double max_width, double em)
{
    tr_legend legend = {.entries = g_array_new(false, false, sizeof(entry))};
    g_array_set_clear_func(legend.entries, clear_entry);
    if (chart->no_legend)
        return legend;
    double text_width = max_width - KEY_EM * em;
    size_t count = chart->series->len, minors = 0;
    for (size_t i = 0; i < count; i++) {
        size_t s = chart->stacked ? count - 1 - i : i; /* in the order of the stack */
        entry e = {.series = chart->series->pdata[s], .look = looks[s]};
        if (e.series->role == TR_ROLE_MARKS || e.series->labelled)
            continue;
        minors += looks[s].minor;
        if (!looks[s].minor) {
            fit_entry(canvas, &e, text_width, em);
            g_array_append_val(legend.entries, e);
        }
    }
    tell_apart(canvas, (entry *)(void *)legend.entries->data, legend.entries->len, text_width, em);
    if (minors > 0) {
        entry e = {.look = {.colour = TR_MINOR_GREY, .minor = true},
                   .name = g_strdup(""),
                   .detail = g_strdup_printf("%zu smaller", minors)};
        g_array_append_val(legend.entries, e);
    }

    if (chart->legend_title) {
        tr_font bold = {.size = TEXT_EM * em, .bold = true};
        legend.title = tr_canvas_fit(canvas, chart->legend_title, bold, max_width);
        legend.width = canvas->text_width(canvas, legend.title, bold);
    }
    for (size_t i = 0; i < legend.entries->len; i++) {
        const entry *e = &g_array_index(legend.entries, entry, i);
        double width =
            KEY_EM * em + width_of(canvas, e->name, em) + width_of(canvas, e->detail, em);
        legend.width = MAX(legend.width, width);
    }
    return legend;
}

static void draw_key(tr_canvas *canvas, const tr_chart *chart, const entry *e, tr_point at,
                     double em)
{
    tr_series_role role = e->series ? e->series->role : TR_ROLE_PLAIN;
    double end = at.x + (KEY_EM - 0.5) * em;
    if (role != TR_ROLE_IDEAL && (chart->kind == TR_CHART_AREA || chart->kind == TR_CHART_BAR)) {
        tr_canvas_box(canvas, (tr_box){at.x, at.y - 0.42 * em, end, at.y + 0.42 * em},
                      e->look.colour, NULL);
        return;
    }
    if (role == TR_ROLE_IDEAL || chart->kind == TR_CHART_LINE)
        tr_canvas_line(canvas, at, (tr_point){end, at.y}, tr_look_pen(e->look, role, em));
    if (role != TR_ROLE_IDEAL)
        tr_draw_marker(canvas, (tr_point){(at.x + end) / 2, at.y}, e->look, 0.28 * em);
}

void tr_legend_draw(tr_canvas *canvas, const tr_chart *chart, tr_legend *legend, tr_point at,
                    double em)
{
    at.y += 0.5 * em;
    if (legend->title) {
        canvas->text(canvas, at, legend->title,
                     (tr_font){.size = TEXT_EM * em, .colour = TR_INK, .bold = true});
        at.y += LINE_EM * em;
    }
    for (size_t i = 0; i < legend->entries->len; i++) {
        const entry *e = &g_array_index(legend->entries, entry, i);
        draw_key(canvas, chart, e, at, em);
        tr_point start = {at.x + KEY_EM * em, at.y};
        if (*e->name)
            canvas->text(canvas, start, e->name, font_of(em, TR_INK));
        size_t spaces = strspn(e->detail, " "); /* SVG would drop them */
        start.x += width_of(canvas, e->name, em) + (double)spaces * 0.2 * em;
        if (*e->detail)
            canvas->text(canvas, start, e->detail + spaces, font_of(em, TR_SOFT_INK));
        at.y += LINE_EM * em;
    }
    g_array_unref(legend->entries);
    g_free(legend->title);
}
