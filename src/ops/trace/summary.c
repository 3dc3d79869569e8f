/* `treering trace` without a view: the summary. */
#include "analysis/trace/views.h"
#include "analysis/waits/views.h"

#include "ops/trace/gpu.h"
#include "ops/trace/views.h"
#include "render/json.h"
#include "render/terminal.h"

enum { ROWS = 5 };

typedef struct {
    const tr_exhibit *finding, *efficiency, *flat;
    const tr_exhibit *waits, *causes; /* NULL if they cannot be told */
    bool is_parallel;
    tr_gpu_summary gpu; /* all NULL without GPUs */
} result;

static void print_efficiency(tr_output *out, const tr_table *table)
{
    static const char *const LEADS[] = {"Parallel efficiency ", " = load balance ",
                                        " × communication ", " (serialisation ", " × transfer "};
    g_autoptr(GString) line = g_string_new(NULL);
    size_t count = 0;
    for (; count < G_N_ELEMENTS(LEADS) && !isnan(tr_table_cell(table, 0, count).number); count++)
        g_string_append(g_string_append(line, LEADS[count]),
                        tr_print_share(tr_table_cell(table, 0, count).number).text);
    tr_output_line(out, "%s%s", line->str, count == G_N_ELEMENTS(LEADS) ? ")" : "");
}

static void print_for_people(tr_output *out, result s)
{
    if (s.gpu.finding) {
        tr_print_gpu_summary(out, &s.gpu, ROWS);
        if (!s.is_parallel)
            return;
        tr_output_gap(out);
        tr_output_line(out, "MPI on the hosts");
        if (s.finding != s.gpu.finding)
            tr_output_line(out, "%s", tr_table_cell(s.finding->table, 0, 0).text);
    } else {
        tr_output_line(out, "%s", tr_table_cell(s.finding->table, 0, 0).text);
        tr_output_gap(out);
        tr_output_line(out, "%s: %s", s.finding->title, s.finding->subtitle);
    }
    if (s.is_parallel)
        print_efficiency(out, s.efficiency->table);
    const tr_exhibit *tables[] = {s.causes, s.waits, s.gpu.finding ? NULL : s.flat};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (!tables[i] || tr_table_rows(tables[i]->table) == 0)
            continue;
        tr_exhibit shown = *tables[i];
        shown.subtitle = NULL;
        tr_output_gap(out);
        tr_write_exhibit(out, &shown, ROWS);
    }
}

static void put_first_rows(tr_json_writer *w, const char *key, const tr_exhibit *exhibit)
{
    g_autoptr(tr_table) rows = exhibit ? tr_table_head(exhibit->table, ROWS) : NULL;
    if (rows)
        tr_json_put_table(w, key, rows);
    else
        tr_json_put_null(w, key);
}

static void print_json(tr_sink *out, result s)
{
    tr_json_writer w = tr_json_writer_for(out);
    tr_json_open(&w, NULL, '{');
    tr_json_put_record(&w, "loss", s.finding->table);
    tr_json_put_record(&w, "efficiency", s.efficiency->table);
    put_first_rows(&w, "flat", s.flat);
    put_first_rows(&w, "waits", s.waits);
    put_first_rows(&w, "causes", s.causes);
    tr_put_gpu_summary(&w, "gpu", &s.gpu, ROWS);
    tr_json_close(&w, '}');
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    if (out->style.format == TR_FORMAT_JSON)
        print_json(out->sink, *made);
    else if (out->style.format == TR_FORMAT_CSV)
        tr_output_table(out, made->finding->table);
    else
        print_for_people(out, *made);
    return true;
}

static bool summarise(tr_analysis *a, tr_comm_graph *graph, GError **error)
{
    result *made = a->result;
    made->waits = tr_keep(a, tr_trace_waits(graph, false, NULL), tr_exhibit_free);
    made->causes = tr_keep(a, tr_trace_causes(graph, NULL), tr_exhibit_free);
    made->finding = tr_keep(a, tr_trace_finding(graph, made->waits, made->causes), tr_exhibit_free);
    /* A host that waits for a busy GPU loses nothing, so only a wait for another rank is told. */
    if (made->gpu.finding && !tr_table_cell(made->finding->table, 0, 1).text)
        made->finding = made->gpu.finding;
    made->flat = tr_keep(a, tr_trace_flat(&graph->excerpt, NULL, error), tr_exhibit_free);
    if (!made->flat)
        return false;
    made->is_parallel = graph->survey->has_mpi || graph->excerpt.trace->is_message_driven;
    if (!made->is_parallel) /* then people see no efficiencies, and need no notes on them */
        graph->excerpt.notes = NULL;
    made->efficiency = tr_keep(a, tr_trace_efficiency(graph), tr_exhibit_free);
    return true;
}

static bool run(G_GNUC_UNUSED tr_request *r, tr_analysis *a, GError **error)
{
    tr_trace_input in;
    if (!tr_open_view(a, &in, error))
        return false;
    tr_excerpt core = tr_excerpt_core(&in.excerpt, in.survey);
    const tr_gpu_profile *gpus = NULL;
    if (!tr_measure_gpus(a, &core, &gpus, error))
        return false;
    result *made = a->result;
    if (gpus)
        made->gpu = tr_summarise_gpus(a, gpus);
    if (gpus && !in.survey->has_mpi) {
        made->finding = made->gpu.finding;
        made->efficiency = tr_keep(a, tr_gpu_efficiency(gpus), tr_exhibit_free);
        made->flat = tr_keep(a, tr_trace_flat(&core, NULL, error), tr_exhibit_free);
        return made->flat;
    }
    g_autoptr(tr_comm_graph) graph = tr_comm_graph_new(&core, in.survey, error);
    return graph && summarise(a, graph, error);
}

static const tr_op *const VIEWS[] = {
    &tr_op_trace_info,         &tr_op_trace_flat,     &tr_op_trace_timeline,
    &tr_op_trace_time_profile, &tr_op_trace_usage,    &tr_op_trace_histogram,
    &tr_op_trace_outliers,     &tr_op_trace_messages, &tr_op_trace_waits,
    &tr_op_trace_causes,       &tr_op_trace_what_if,  &tr_op_trace_critical_path,
    &tr_op_trace_efficiency,   &tr_op_trace_gpu,      NULL,
};

const tr_op tr_op_trace = {
    .name = "trace",
    .operands = "[VIEW] TRACE",
    .summary = "Find in a trace who waited, for how long, and because of whom.",
    .examples = "  treering trace scorep-run/\n"
                "  treering trace waits scorep-run/traces.otf2 --from 2 --ranks 0-15\n",
    .sections = {TR_TRACE_SECTIONS},
    .options_size = sizeof(tr_excerpt_options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
    .members = VIEWS,
};
