#include "ops/core/page.h"

#include "ops/core/overwrite.h"

void tr_keep_page(tr_analysis *analysis, tr_page *page)
{
    ((tr_page_result *)analysis->result)->html = tr_keep(analysis, tr_page_finish(page), g_free);
}

bool tr_write_page(const tr_analysis *analysis, tr_output *out, G_GNUC_UNUSED GError **error)
{
    g_string_append(out->sink->text, ((const tr_page_result *)analysis->result)->html);
    return true;
}

bool tr_deliver_page(const tr_analysis *analysis, const char *path, GError **error)
{
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    g_string_append(sink->text, ((const tr_page_result *)analysis->result)->html);
    if (!tr_save(analysis->request, sink, path, error))
        return false;
    tr_note(analysis->request->notes, "wrote %s", path);
    return true;
}
