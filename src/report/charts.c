/* A chart on the page: as a picture, and as data from which the script draws it anew. */
#include "render/chart/chart.h"
#include "report/page.h"

void tr_page_chart(tr_page *page, const tr_chart *chart)
{
    tr_chart sized = *chart;
    sized.width_in = 11;
    sized.height_in = 5.5;
    g_autoptr(tr_sink) svg = tr_sink_new(NULL);
    if (tr_render_chart(svg, &sized, TR_IMAGE_SVG, NULL))
        tr_page_picture(page, svg->text, chart->y.label ? chart->y.label : "Chart");
}

static void put_axis(tr_json_writer *w, const char *key, const tr_axis *axis)
{
    tr_json_open(w, key, '{');
    tr_json_put_text(w, "label", axis->label ? axis->label : "");
    tr_json_put_number(w, "log", axis->log_base);
    tr_json_put_flag(w, "percent", axis->percent);
    tr_json_put_flag(w, "zoomed", axis->is_zoomed);
    tr_json_put_number(w, "min", axis->min);
    tr_json_put_number(w, "max", axis->max);
    tr_json_close(w, '}');
}

static void put_like(tr_json_writer *w, const tr_chart *chart, const tr_chart_series *like)
{
    guint index = 0;
    if (like && g_ptr_array_find(chart->series, like, &index))
        tr_json_put_number(w, "like", index);
}

static void put_tone(tr_json_writer *w, tr_tone tone)
{
    static const char *const TONES[] = {
        [TR_TONE_GOOD] = "good", [TR_TONE_FAIR] = "fair", [TR_TONE_BAD] = "bad"};
    if (TONES[tone])
        tr_json_put_text(w, "tone", TONES[tone]);
}

static void put_series(tr_page *page, const tr_chart *chart, const tr_chart_series *series)
{
    static const char *const ROLES[] = {[TR_ROLE_PLAIN] = "plain",
                                        [TR_ROLE_WHOLE] = "whole",
                                        [TR_ROLE_REST] = "rest",
                                        [TR_ROLE_IDEAL] = "ideal",
                                        [TR_ROLE_MARKS] = "marks"};
    tr_json_writer *w = &page->json;
    g_autofree char *detail =
        g_strconcat(series->context ? " ‹ " : "", series->context ? series->context : "",
                    series->suffix ? " " : NULL, series->suffix, NULL);
    tr_json_open(w, NULL, '{');
    tr_page_put_name(page, "name", series->name ? series->name : "");
    if (*detail)
        tr_page_put_name(page, "detail", detail);
    tr_json_put_text(w, "role", ROLES[series->role]);
    if (series->banded)
        tr_json_put_flag(w, "banded", true);
    if (series->labelled)
        tr_json_put_flag(w, "labelled", true);
    put_tone(w, series->tone);
    put_like(w, chart, series->like);
    tr_page_put_numbers(page, "y", series->y, chart->x_labels->len);
    tr_page_put_numbers(page, "low", series->low, chart->x_labels->len);
    tr_page_put_numbers(page, "high", series->high, chart->x_labels->len);
    tr_json_close(w, '}');
}

void tr_page_put_chart(tr_page *page, const char *key, const tr_chart *chart)
{
    static const char *const KINDS[] = {[TR_CHART_AREA] = "area",
                                        [TR_CHART_BAR] = "bar",
                                        [TR_CHART_LINE] = "line",
                                        [TR_CHART_SCATTER] = "scatter"};
    tr_json_writer *w = &page->json;
    tr_json_open(w, key, '{');
    tr_json_put_text(w, "kind", KINDS[chart->kind]);
    tr_json_put_flag(w, "stacked", chart->stacked);
    tr_json_put_text(w, "title", chart->title ? chart->title : "");
    tr_json_put_text(w, "subtitle", chart->subtitle ? chart->subtitle : "");
    put_axis(w, "x", &chart->x);
    put_axis(w, "y", &chart->y);
    tr_page_put_names(page, "labels", chart->x_labels);
    if (chart->x_values)
        tr_page_put_numbers(page, "values", chart->x_values, chart->x_labels->len);
    tr_json_open(w, "series", '[');
    for (size_t s = 0; s < chart->series->len; s++)
        put_series(page, chart, chart->series->pdata[s]);
    tr_json_close(w, ']');
    tr_json_open(w, "guides", '[');
    for (size_t i = 0; i < chart->guides->len; i++) {
        const tr_guide *guide = &g_array_index(chart->guides, tr_guide, i);
        tr_json_open(w, NULL, '{');
        tr_json_put_flag(w, "upright", guide->is_upright);
        tr_json_put_number(w, "at", guide->at);
        tr_json_put_text(w, "label", guide->label ? guide->label : "");
        put_tone(w, guide->tone);
        put_like(w, chart, guide->like);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}
