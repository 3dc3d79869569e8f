#include "analysis/trace/exhibit.h"

tr_exhibit *tr_exhibit_new(const tr_excerpt *excerpt, const char *title, const tr_heading *headings,
                           size_t count)
{
    tr_exhibit *exhibit = g_new(tr_exhibit, 1);
    *exhibit = (tr_exhibit){
        .title = g_strdup(title),
        .subtitle = excerpt->span.to >= excerpt->span.from ? tr_excerpt_describe(excerpt) : NULL,
        .table = tr_table_new(excerpt->trace->paths)};
    tr_table_columns(exhibit->table, headings, count);
    return exhibit;
}

tr_exhibit *tr_loss_exhibit_new(const tr_excerpt *excerpt)
{
    static const tr_heading HEADINGS[] = {{"finding", TR_CELL_TEXT},
                                          {"state", TR_CELL_TEXT},
                                          {"path", TR_CELL_PATH},
                                          {"caused_by"},
                                          {"loss_s"},
                                          {"share", TR_CELL_SHARE},
                                          {"track", .group = "worst", .detail = true},
                                          {"from_s", .group = "worst", .detail = true},
                                          {"to_s", .group = "worst", .detail = true},
                                          {"cause_track", .group = "worst", .detail = true}};
    tr_exhibit *exhibit =
        tr_exhibit_new(excerpt, excerpt->trace->path, HEADINGS, G_N_ELEMENTS(HEADINGS));
    exhibit->is_record = true;
    return exhibit;
}

void tr_exhibit_free(tr_exhibit *exhibit)
{
    g_clear_pointer(&exhibit->matrix, tr_matrix_free);
    g_clear_pointer(&exhibit->timeline, tr_timeline_free);
    g_clear_pointer(&exhibit->chart, tr_chart_free);
    g_clear_pointer(&exhibit->brief, tr_table_free);
    tr_table_free(exhibit->table);
    g_free(exhibit->footnote);
    g_free(exhibit->subtitle);
    g_free(exhibit->title);
    g_free(exhibit);
}

tr_chart *tr_exhibit_draw(tr_exhibit *exhibit, tr_chart_kind kind, const char *x, const char *y)
{
    tr_chart *chart = exhibit->chart = tr_chart_new(kind);
    chart->title = g_strdup(exhibit->title);
    chart->subtitle = g_strdup(exhibit->subtitle);
    chart->x.label = g_strdup(x);
    chart->y.label = g_strdup(y);
    return chart;
}
