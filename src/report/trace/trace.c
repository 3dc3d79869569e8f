#include "report/trace/trace.h"

#include "analysis/trace/views.h"
#include "render/trace/pictures.h"
#include "report/questions.h"
#include "report/trace/analyses.h"
#include "report/trace/timeline.h"

enum { TIMELINE_BYTES = 5000 * 1000 };

/* For a reader without JavaScript. Each takes another pass, which a served page does without. */
static bool add_plain_views(tr_page *page, const tr_excerpt *excerpt, GError **error)
{
    const tr_timeline_size SIZE = {.columns = 160, .max_rows = 16};
    tr_excerpt quiet = *excerpt; /* its notes are about a picture's limits, not the page's */
    quiet.notes = NULL;
    g_autoptr(tr_exhibit) timeline = tr_trace_timeline(&quiet, SIZE, error);
    g_autoptr(tr_exhibit) flat = timeline ? tr_trace_flat(excerpt, NULL, error) : NULL;
    if (!flat)
        return false;
    g_autoptr(tr_sink) svg = tr_sink_new(NULL);
    if (tr_render_timeline(svg, timeline->timeline, TR_IMAGE_SVG, NULL))
        tr_page_picture(page, svg->text, "Timeline");
    tr_page_table(page, flat->title, flat->table);
    return true;
}

/* An archive is named by its folder, and that of a run by its sweep too: "solver/run.r1.trace". */
static char *title_of(const tr_trace *trace)
{
    g_autofree char *path = g_canonicalize_filename(trace->path, NULL);
    if (!g_str_has_suffix(path, "/traces.otf2"))
        return g_path_get_basename(path);
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(folder),
                    *above = g_path_get_dirname(folder), *sweep = g_path_get_basename(above);
    return g_str_has_suffix(name, ".trace") ? g_build_filename(sweep, name, NULL)
                                            : g_steal_pointer(&name);
}

static void add_title(tr_page *page, const tr_excerpt *excerpt, const tr_survey *survey)
{
    g_autofree char *title = title_of(excerpt->trace), *extent = tr_excerpt_describe(excerpt);
    tr_page_suggest_title(page, title);
    tr_page_fact(page, "%s", extent);
    tr_page_count(page, survey->counts.events, "event");
    tr_page_heading(page, "Trace");
}

bool tr_report_trace(tr_page *page, const tr_excerpt *excerpt, const tr_survey *survey,
                     GError **error)
{
    add_title(page, excerpt, survey);
    g_autoptr(tr_trace_index) index = tr_trace_index_new(excerpt, error);
    if (!index || (!tr_page_is_served(page) && !add_plain_views(page, excerpt, error)))
        return false;
    tr_window core = tr_excerpt_core(excerpt, survey).span;
    tr_json_open(&page->json, "trace", '{');
    tr_json_open(&page->json, "core", '[');
    tr_json_put_number(&page->json, NULL, (double)(core.from - excerpt->origin));
    tr_json_put_number(&page->json, NULL, (double)(core.to - excerpt->origin));
    tr_json_close(&page->json, ']');
    bool ok = tr_put_analyses(page, index, survey, error) &&
              tr_put_timeline(page, g_steal_pointer(&index), TIMELINE_BYTES, error);
    tr_json_close(&page->json, '}');
    return ok;
}
