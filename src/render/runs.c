#include "render/runs.h"

static void append_member(GString *out, const char *before, const char *name, const char *text)
{
    tr_json_append_string(g_string_append(out, before), name);
    g_string_append(out, ": ");
    if (text)
        tr_json_append_string(out, text);
}

void tr_render_json_runs(tr_sink *out, const GPtrArray *runs)
{
    g_string_append_c(out->text, '[');
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        append_member(out->text, i ? ",\n  {" : "\n  {", "name", run->name);
        append_member(out->text, ", ", "file", run->path);
        append_member(out->text, ", ", "format", run->format);
        g_string_append_printf(out->text, ", \"ranks\": %zu, \"nodes\": %zu, \"metadata\": {",
                               run->ranks, run->rows);
        for (size_t e = 0; e < run->metadata.entries->len; e++) {
            const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, e);
            append_member(out->text, e ? ", " : "", meta->key, meta->typed ? NULL : meta->text);
            if (meta->typed)
                tr_json_append_number(out->text, meta->number);
        }
        g_string_append(out->text, "}}");
        tr_sink_drain(out);
    }
    g_string_append(out->text, "\n]");
}
