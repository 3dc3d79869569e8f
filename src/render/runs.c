#include "render/runs.h"

#include "render/json.h"

void tr_render_json_runs(tr_sink *out, const GPtrArray *runs)
{
    tr_json_writer w = {.out = out->text};
    tr_json_put_runs(&w, NULL, runs);
    g_string_truncate(out->text, out->text->len - 1);
}
