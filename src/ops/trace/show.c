#include "ops/trace/show.h"

#include "ops/core/deliver.h"
#include "render/trace/pictures.h"
#include "render/trace/record.h"

enum { USUAL_ROWS = 20 };

bool tr_keep_exhibit(tr_analysis *a, tr_exhibit *exhibit)
{
    ((tr_view_result *)a->result)->full = tr_keep(a, exhibit, tr_exhibit_free);
    return exhibit;
}

void tr_write_exhibit(tr_output *out, const tr_exhibit *exhibit, size_t top)
{
    const tr_table *table =
        exhibit->brief && tr_output_is_for_people(out) ? exhibit->brief : exhibit->table;
    size_t rows = tr_table_rows(table);
    g_autoptr(tr_table) head = exhibit->is_ranking && rows > top ? tr_table_head(table, top) : NULL;
    tr_output_line(out, "%s%s%s", exhibit->title, exhibit->subtitle ? ": " : "",
                   exhibit->subtitle ? exhibit->subtitle : "");
    if (rows == 0 && tr_output_is_for_people(out))
        tr_output_line(out, "There are none.");
    else if (exhibit->is_record)
        tr_render_record(out->sink, table, out->style);
    else
        tr_output_table(out, head ? head : table);
    if (head)
        tr_output_line(out, "and %zu more", rows - top);
    if (exhibit->footnote)
        tr_output_line(out, "%s", exhibit->footnote);
}

static const tr_exhibit *choose_exhibit(const tr_analysis *a, const tr_output *out)
{
    const tr_view_result *made = a->result;
    bool is_for_terminal = tr_output_is_for_people(out) && !out->has_picture;
    return made->coarse && (is_for_terminal || !made->full) ? made->coarse : made->full;
}

bool tr_write_view(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    tr_write_exhibit(out, choose_exhibit(a, out), tr_output_rows(out, USUAL_ROWS));
    return true;
}

bool tr_draw_view(const tr_analysis *a, tr_output *out, GError **error)
{
    const tr_exhibit *exhibit = choose_exhibit(a, out);
    if (exhibit->timeline)
        return tr_render_timeline(out->sink, exhibit->timeline, out->image, error);
    if (exhibit->matrix)
        return tr_render_matrix(out->sink, exhibit->matrix, out->image, error);
    if (exhibit->chart->x_labels->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "there is nothing to draw in this window");
    return tr_output_chart(out, exhibit->chart, error);
}

bool tr_deliver_view(const tr_analysis *a, GError **error)
{
    const tr_request *r = a->request;
    return r->is_drawn && r->output.format == TR_NOT_GIVEN
               ? tr_deliver_picture(a, r->output.path, error)
               : tr_deliver(a, error);
}
