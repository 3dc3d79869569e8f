#include "report/trace/trace.h"

#include "analysis/trace/views.h"
#include "analysis/waits/views.h"
#include "render/trace/pictures.h"
#include "report/trace/timeline.h"

enum { MAX_TABLE_ROWS = 500, MATRIX_ROWS = 128, TIMELINE_BYTES = 5000 * 1000 };

static void add_ranking(tr_page *page, const char *key, const tr_exhibit *exhibit)
{
    size_t rows = tr_table_rows(exhibit->table);
    if (rows > MAX_TABLE_ROWS) {
        tr_note(page->notes, "the page has the largest %d of the %zu rows of `treering trace %s`",
                MAX_TABLE_ROWS, rows, key);
        tr_table_truncate(exhibit->table, MAX_TABLE_ROWS);
    }
    tr_page_table(page, exhibit->title, exhibit->table);
    tr_page_put_table(page, key, exhibit->table);
}

/* The record's shares, each in a row of its own. */
static void add_efficiency(tr_page *page, const tr_comm_graph *graph)
{
    g_autoptr(tr_exhibit) exhibit = tr_trace_efficiency(graph);
    g_autoptr(tr_table) table = tr_table_new(NULL);
    tr_table_columns(table, (tr_heading[]){{"metric", TR_CELL_TEXT}, {"value", TR_CELL_SHARE}}, 2);
    for (size_t c = 0; c < exhibit->table->headings->len; c++) {
        if (tr_table_heading(exhibit->table, c)->type != TR_CELL_SHARE)
            continue;
        tr_table_text(table, tr_table_heading(exhibit->table, c)->name);
        tr_table_number(table, tr_table_cell(exhibit->table, 0, c).number);
    }
    tr_page_table(page, exhibit->title, table);
    tr_page_put_table(page, "efficiency", table);
}

static bool add_causes(tr_page *page, const tr_excerpt *excerpt, const tr_survey *survey,
                       GError **error)
{
    tr_excerpt core = tr_excerpt_core(excerpt, survey);
    g_autoptr(tr_comm_graph) graph = tr_comm_graph_new(&core, survey, error);
    g_autoptr(GError) why_no_waits = NULL;
    g_autoptr(tr_exhibit) waits = graph ? tr_trace_waits(graph, false, &why_no_waits) : NULL;
    if (!graph)
        return false;
    g_autoptr(tr_exhibit) causes = tr_trace_causes(graph, NULL);
    g_autoptr(tr_exhibit) finding = tr_trace_finding(graph, waits, causes);
    tr_page_finding(page, "Loss", waits ? "view=waits" : "view=timeline",
                    tr_table_cell(finding->table, 0, 0).text);
    tr_page_put_name(page, "analysed", finding->subtitle);
    tr_page_put_doubles(
        page, "core",
        (double[]){tr_instant(&core, core.span.from), tr_instant(&core, core.span.to)}, 2);
    if (causes)
        add_ranking(page, "causes", causes);
    if (waits)
        add_ranking(page, "waits", waits);
    else
        tr_page_put_name(page, "noWaits", why_no_waits->message);
    if (survey->has_mpi || excerpt->trace->is_message_driven)
        add_efficiency(page, graph);
    return true;
}

static bool add_messages(tr_page *page, const tr_excerpt *excerpt, GError **error)
{
    g_autoptr(tr_exhibit) messages = tr_trace_messages(excerpt, MATRIX_ROWS, error);
    if (!messages || tr_table_rows(messages->table) == 0)
        return messages;
    const tr_matrix *matrix = messages->matrix;
    g_autoptr(tr_sink) svg = tr_sink_new(NULL);
    if (tr_render_matrix(svg, matrix, TR_IMAGE_SVG, NULL))
        tr_page_picture(page, svg->text, "Message matrix");
    tr_json_open(&page->json, "matrix", '{');
    tr_page_put_names(page, "labels", matrix->labels);
    tr_json_put_text(&page->json, "unit", matrix->unit);
    tr_page_put_numbers(page, "values", matrix->values,
                        (size_t)matrix->labels->len * matrix->labels->len);
    tr_json_close(&page->json, '}');
    return true;
}

static bool add_plain_timeline(tr_page *page, const tr_excerpt *excerpt, GError **error)
{
    const tr_timeline_size SIZE = {.columns = 160, .max_rows = 16};
    tr_excerpt quiet = *excerpt; /* its notes are about a picture's limits, not the page's */
    quiet.notes = NULL;
    g_autoptr(tr_exhibit) exhibit = tr_trace_timeline(&quiet, SIZE, error);
    g_autoptr(tr_sink) svg = tr_sink_new(NULL);
    if (exhibit && tr_render_timeline(svg, exhibit->timeline, TR_IMAGE_SVG, NULL))
        tr_page_picture(page, svg->text, "Timeline");
    return exhibit;
}

bool tr_report_trace(tr_page *page, const tr_excerpt *excerpt, const tr_survey *survey,
                     GError **error)
{
    const tr_trace *trace = excerpt->trace;
    g_autofree char *path = g_canonicalize_filename(trace->path, NULL),
                    *folder = g_path_get_dirname(path),
                    *title =
                        g_path_get_basename(g_str_has_suffix(path, "/traces.otf2") ? folder : path),
                    *extent = tr_excerpt_describe(excerpt);
    tr_page_suggest_title(page, title);
    tr_page_fact(page, "%s", extent);
    tr_page_count(page, survey->counts.events, "event");

    tr_page_heading(page, "Trace");
    tr_json_open(&page->json, "trace", '{');
    if (!add_plain_timeline(page, excerpt, error) || !add_causes(page, excerpt, survey, error) ||
        (trace->has_messages && !add_messages(page, excerpt, error)))
        return false;
    g_autoptr(tr_exhibit) flat = tr_trace_flat(excerpt, NULL, error);
    if (!flat)
        return false;
    add_ranking(page, "flat", flat);
    bool ok = tr_put_timeline(page, excerpt, TIMELINE_BYTES, error);
    tr_json_close(&page->json, '}');
    return ok;
}
