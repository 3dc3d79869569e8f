#include "analysis/hotspots/views.h"
#include "base/number.h"
#include "base/text.h"
#include "ops/hotspots/input.h"
#include "ops/inputs/study.h"
#include "render/text/source.h"

typedef struct {
    const char *function, *source;
} options;

typedef struct {
    const tr_hotspots *hotspots;
    const tr_hotspot *spot;
    const tr_table *table;
} result;

static const tr_option own_options[] = {
    {"function", "NAME", "the function, or a part of its name (default: the hottest with lines)",
     TR_OWN(function)},
    TR_SOURCE_OPTION(TR_OWN(source)),
    {0},
};

static const tr_hotspot *choose_function(const tr_hotspots *h, const char *name, GError **error)
{
    const tr_hotspot *exact = name ? tr_hotspot_named(h, name) : NULL, *first = NULL;
    if (exact && !exact->code) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "%s has too little time of its own for lines",
                    name);
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; !exact && i < h->spots->len; i++) {
        const tr_hotspot *spot = &g_array_index(h->spots, tr_hotspot, i);
        if (!spot->code)
            continue;
        if (name ? strstr(spot->name, name) != NULL : spot->code->lines->len > 0)
            return spot;
        first = first ? first : spot;
        g_ptr_array_add(names, (char *)spot->name);
    }
    if (!exact && name)
        tr_fail_unknown(error, "function", name, names);
    else if (!exact && !first)
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "no function of this run has a sample");
    return exact ? exact : name ? NULL : first;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    const tr_hotspots *h = tr_load_hotspots(r, a, error);
    const tr_hotspot *spot = h ? choose_function(h, o->function, error) : NULL;
    if (!spot)
        return false;
    const GArray *lines = spot->code->lines;
    GHashTable *sources = tr_load_sources(a, h, spot->code, o->source);
    const char *file = lines->len > 0 ? g_array_index(lines, tr_line, 0).file : NULL;
    if (!file)
        tr_note(r->notes, "%s has no lines; build it with -g, or install its debugging information",
                spot->code->module ? spot->code->module : spot->name);
    else if (((const GPtrArray *)g_hash_table_lookup(sources, file))->len == 0)
        tr_note(r->notes, "--source DIR names a folder that has %s as it was", file);
    *(result *)a->result =
        (result){h, spot, tr_keep(a, tr_source_table(h, spot, sources), tr_table_free)};
    return true;
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    const tr_hotspot *spot = made->spot;
    g_autofree char *instructions = tr_mix_phrase(&spot->code->mix, spot->code->seconds);
    tr_output_line(out, "%s: %s s of its own, %.1f%% of the run", spot->name,
                   tr_number_fixed(spot->own_s, 3, true).text,
                   100 * spot->own_s / made->hotspots->wall_s);
    if (instructions)
        tr_output_line(out, "Instructions in its hot loops: %s.", instructions);
    if (out->style.format == TR_FORMAT_TEXT)
        tr_render_source(out->sink, made->table, out->style.width);
    else
        tr_output_table(out, made->table);
    return true;
}

const tr_op tr_op_lines = {
    .name = "lines",
    .operands = "INPUT...",
    .summary = "Show a sampled function's source, with the time of each line.",
    .examples = "  treering lines profiles/app-1\n"
                "  treering lines profiles/app-1 --function stencil --source ~/src/app\n",
    .sections = {{"Lines", own_options}, TR_INPUT_SECTIONS, {"Output", tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
