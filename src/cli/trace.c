/* `treering trace` without a view: the summary. */
#include "analysis/trace/causes.h"
#include "analysis/trace/views.h"
#include "cli/commands.h"
#include "cli/trace/views.h"
#include "render/terminal.h"
#include "render/trace/record.h"

enum { ROWS = 5 };

typedef struct {
    tr_exhibit *finding, *efficiency, *flat;
    tr_exhibit *waits; /* NULL if they cannot be told */
} summary;

static void print_efficiency(cli_page page, const tr_table *table)
{
    static const char *const LEADS[] = {"Parallel efficiency ", " = load balance ",
                                        " × communication ", " (serialisation ", " × transfer "};
    g_autoptr(GString) line = g_string_new(NULL);
    size_t count = 0;
    for (; count < G_N_ELEMENTS(LEADS) && !isnan(tr_table_cell(table, 0, count).number); count++)
        g_string_append(g_string_append(line, LEADS[count]),
                        tr_print_share(tr_table_cell(table, 0, count).number).text);
    tr_render_caption(page.sink, page.style, "%s%s", line->str,
                      count == G_N_ELEMENTS(LEADS) ? ")" : "");
}

static void print_for_people(cli_page page, summary s, bool is_parallel)
{
    tr_render_caption(page.sink, page.style, "%s", tr_table_cell(s.finding->table, 0, 0).text);
    tr_render_caption(page.sink, page.style, "%s", "");
    tr_render_caption(page.sink, page.style, "%s: %s", s.finding->title, s.finding->subtitle);
    if (is_parallel)
        print_efficiency(page, s.efficiency->table);
    tr_exhibit *tables[] = {s.waits, s.flat};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (!tables[i] || tr_table_rows(tables[i]->table) == 0)
            continue;
        g_clear_pointer(&tables[i]->subtitle, g_free);
        tr_render_caption(page.sink, page.style, "%s", "");
        cli_render_exhibit(page, tables[i], ROWS);
    }
}

static void print_json(tr_sink *out, summary s)
{
    g_string_append(out->text, "{\"loss\": ");
    tr_render_json_record(out, s.finding->table);
    g_string_append(out->text, ",\n\"efficiency\": ");
    tr_render_json_record(out, s.efficiency->table);
    g_string_append(out->text, ",\n\"flat\": ");
    tr_table_truncate(s.flat->table, ROWS);
    tr_render_json_rows(out, s.flat->table);
    g_string_append(out->text, s.waits ? ",\n\"waits\": " : ",\n\"waits\": null");
    if (s.waits) {
        tr_table_truncate(s.waits->table, ROWS);
        tr_render_json_rows(out, s.waits->table);
    }
    g_string_append(out->text, "}\n");
}

static bool summarise(tr_comm_graph *graph, GError **error)
{
    g_autoptr(tr_exhibit) waits = tr_trace_waits(graph, false, NULL);
    g_autoptr(tr_exhibit) finding = tr_trace_finding(graph, waits, error);
    g_autoptr(tr_exhibit) flat = finding ? tr_trace_flat(&graph->excerpt, NULL, error) : NULL;
    if (!flat)
        return false;
    bool is_parallel = graph->survey->has_mpi || graph->excerpt.trace->is_message_driven;
    if (!is_parallel) /* then people see no efficiencies, and need no notes on them */
        graph->excerpt.notes = NULL;
    g_autoptr(tr_exhibit) efficiency = tr_trace_efficiency(graph);
    cli_page page = cli_page_open();
    summary s = {finding, efficiency, flat, waits};
    if (page.style.format == TR_FORMAT_JSON)
        print_json(page.sink, s);
    else if (page.style.format == TR_FORMAT_CSV)
        tr_render_table(page.sink, finding->table, page.style);
    else
        print_for_people(page, s, is_parallel);
    return cli_page_close(page, error);
}

static bool run(GPtrArray *operands, tr_notes *notes, GError **error)
{
    g_auto(cli_trace_input) in = {0};
    if (!cli_open_trace(&in, operands, true, notes, error))
        return false;
    if (!cli_is_root_rank())
        return true;
    tr_excerpt core = tr_excerpt_core(&in.excerpt, in.survey);
    g_autoptr(tr_comm_graph) graph = tr_comm_graph_new(&core, in.survey, error);
    return graph && summarise(graph, error);
}

static const cli_command *const VIEWS[] = {
    &cli_trace_info,  &cli_trace_flat,          &cli_trace_timeline,   &cli_trace_time_profile,
    &cli_trace_usage, &cli_trace_histogram,     &cli_trace_outliers,   &cli_trace_messages,
    &cli_trace_waits, &cli_trace_critical_path, &cli_trace_efficiency, NULL,
};

const cli_command cli_trace = {
    .name = "trace",
    .operands = "[VIEW] TRACE",
    .summary = "Find in a trace who waited, for how long, and because of whom.",
    .examples = "  treering trace scorep-run/\n"
                "  treering trace waits scorep-run/traces.otf2 --from 2 --ranks 0-15\n",
    .sections = {CLI_TRACE_SECTIONS},
    .run = run,
    .members = VIEWS,
};
