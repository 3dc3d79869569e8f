#include "report/trace/exhibits.h"

#include "report/questions.h"

enum { FILE_ROWS = 500, SERVED_ROWS = 20 * 1000 };

void tr_put_exhibit(tr_page *page, const char *key, const tr_exhibit *exhibit, tr_row_linker *link,
                    const void *data)
{
    const tr_table *whole = exhibit->brief ? exhibit->brief : exhibit->table;
    g_autoptr(tr_table) table =
        tr_table_head(whole, tr_page_is_served(page) ? SERVED_ROWS : FILE_ROWS);
    tr_page_table(page, exhibit->title, whole);
    tr_json_open(&page->json, key, '{');
    tr_page_put_table(page, "table", table);
    tr_json_put_number(&page->json, "rows", (double)tr_table_rows(whole));
    tr_page_put_name(page, "analysed", exhibit->subtitle);
    tr_page_put_name(page, "footnote", exhibit->footnote);
    tr_json_open(&page->json, "links", '[');
    for (size_t row = 0; link && row < tr_table_rows(table); row++) {
        g_autofree char *text = link(data, table, row);
        tr_json_put_text(&page->json, NULL, text);
    }
    tr_json_close(&page->json, ']');
    if (exhibit->chart)
        tr_page_put_chart(page, "chart", exhibit->chart);
    tr_json_close(&page->json, '}');
}

void tr_put_finding(tr_page *page, const char *topic, const tr_exhibit *finding, const char *basis,
                    const char *link)
{
    g_autofree char *usual = tr_page_link("view", "timeline", "focus", "timeline", NULL);
    g_autofree char *text = g_strjoin(" ", tr_table_cell(finding->table, 0, 0).text, basis, NULL);
    tr_page_finding(page, topic, link ? link : usual, text);
    tr_json_open(&page->json, "finding", '{');
    tr_json_put_text(&page->json, "topic", topic);
    tr_page_put_name(page, "text", text);
    tr_json_put_text(&page->json, "link", link ? link : usual);
    tr_json_close(&page->json, '}');
}

void tr_put_efficiency(tr_page *page, const tr_exhibit *record)
{
    g_autoptr(tr_table) table = tr_table_new(NULL);
    tr_table_columns(table, (tr_heading[]){{"efficiency", TR_CELL_TEXT}, {"value", TR_CELL_SHARE}},
                     2);
    for (size_t c = 0; c < record->table->headings->len; c++) {
        const tr_heading *heading = tr_table_heading(record->table, c);
        double share = tr_table_cell(record->table, 0, c).number;
        if (heading->type == TR_CELL_SHARE && !isnan(share)) {
            tr_table_text(table, heading->name);
            tr_table_number(table, share);
        }
    }
    tr_put_exhibit(page, "efficiency", &(tr_exhibit){record->title, record->subtitle, table}, NULL,
                   NULL);
}
