#include "cli/trace/show.h"

#include "cli/trace/input.h"
#include "render/trace/pictures.h"
#include "render/trace/record.h"

enum { USUAL_ROWS = 20 };

void cli_render_exhibit(cli_page page, tr_exhibit *exhibit, size_t top)
{
    tr_table *table =
        exhibit->brief && cli_page_is_for_people(page) ? exhibit->brief : exhibit->table;
    size_t rows = tr_table_rows(table);
    if (exhibit->is_ranking && rows > top)
        tr_table_truncate(table, top);
    tr_render_caption(page.sink, page.style, "%s%s%s", exhibit->title,
                      exhibit->subtitle ? ": " : "", exhibit->subtitle ? exhibit->subtitle : "");
    if (rows == 0 && cli_page_is_for_people(page))
        tr_render_caption(page.sink, page.style, "There are none.");
    else
        (exhibit->is_record ? tr_render_record : tr_render_table)(page.sink, table, page.style);
    if (tr_table_rows(table) < rows)
        tr_render_caption(page.sink, page.style, "and %zu more", rows - tr_table_rows(table));
    if (exhibit->footnote)
        tr_render_caption(page.sink, page.style, "%s", exhibit->footnote);
}

static bool save_picture(const tr_exhibit *exhibit, tr_image_format format, GError **error)
{
    if (exhibit->chart)
        return (exhibit->chart->x_labels->len > 0 ||
                tr_fail(error, TR_ERROR_USAGE, "there is nothing to draw in this window")) &&
               cli_save_chart(exhibit->chart, cli_output.path, error);
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    return (exhibit->timeline ? tr_render_timeline(sink, exhibit->timeline, format, error)
                              : tr_render_matrix(sink, exhibit->matrix, format, error)) &&
           tr_sink_commit(sink, cli_output.path, error);
}

bool cli_show_exhibit(tr_exhibit *owned, GError **error)
{
    g_autoptr(tr_exhibit) exhibit = owned;
    tr_image_format format = TR_IMAGE_SVG;
    if (!exhibit || !cli_is_root_rank())
        return exhibit != NULL;
    if (cli_wants_image(&format) && !save_picture(exhibit, format, error))
        return false;
    if (cli_wants_image(&format) && !cli_has_format())
        return true;
    cli_page page = cli_page_open();
    cli_render_exhibit(page, exhibit, cli_top(USUAL_ROWS));
    return cli_page_close(page, error);
}
