/* `treering trace gpu`, and the GPUs' part of the summary. */
#include "ops/trace/gpu.h"

#include "ops/trace/views.h"
#include "render/json.h"

bool tr_measure_gpus(tr_analysis *a, const tr_excerpt *excerpt, const tr_gpu_profile **profile,
                     GError **error)
{
    *profile = NULL;
    if (!tr_trace_has_streams(excerpt->trace))
        return true;
    const tr_gpu_profile *made =
        tr_keep(a, tr_gpu_profile_new(excerpt, error), tr_gpu_profile_free);
    if (made && made->gpu_count > 0)
        *profile = made;
    return made;
}

tr_gpu_summary tr_summarise_gpus(tr_analysis *a, const tr_gpu_profile *profile)
{
    return (tr_gpu_summary){tr_keep(a, tr_gpu_finding(profile), tr_exhibit_free),
                            tr_keep(a, tr_gpu_breakdown(profile, false), tr_exhibit_free),
                            tr_keep(a, tr_gpu_kernels(profile), tr_exhibit_free),
                            tr_keep(a, tr_gpu_host_waits(profile), tr_exhibit_free)};
}

void tr_print_gpu_summary(tr_output *out, const tr_gpu_summary *summary, size_t rows)
{
    tr_output_line(out, "%s", tr_table_cell(summary->finding->table, 0, 0).text);
    tr_output_gap(out);
    tr_output_line(out, "%s: %s", summary->finding->title, summary->finding->subtitle);
    tr_exhibit gpus = *summary->gpus;
    gpus.is_ranking = true; /* so that it is cut; the row for all GPUs comes first */
    tr_output_gap(out);
    tr_write_exhibit(out, &gpus, 2 * rows - 1);
    const tr_exhibit *rankings[] = {summary->kernels, summary->host_waits};
    for (size_t i = 0; i < G_N_ELEMENTS(rankings); i++) {
        tr_exhibit shown = *rankings[i];
        shown.subtitle = NULL;
        if (tr_table_rows(shown.table) == 0)
            continue;
        tr_output_gap(out);
        tr_write_exhibit(out, &shown, rows);
    }
}

void tr_put_gpu_summary(tr_json_writer *w, const char *key, const tr_gpu_summary *summary,
                        size_t rows)
{
    if (!summary->finding) {
        tr_json_put_null(w, key);
        return;
    }
    g_autoptr(tr_table) kernels = tr_table_head(summary->kernels->table, rows),
                        host_waits = tr_table_head(summary->host_waits->table, rows);
    tr_json_open(w, key, '{');
    tr_json_put_record(w, "loss", summary->finding->table);
    tr_json_put_table(w, "gpus", summary->gpus->table);
    tr_json_put_table(w, "kernels", kernels);
    tr_json_put_table(w, "host", host_waits);
    tr_json_close(w, '}');
}

typedef enum { BY_GPU, BY_STREAM, BY_KERNEL, BY_HOST } subject;

typedef struct {
    tr_excerpt_options excerpt;
    subject by;
} options;

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    tr_trace_input in;
    const tr_gpu_profile *profile = NULL;
    if (!tr_open_view(a, &in, error) || !tr_measure_gpus(a, &in.excerpt, &profile, error))
        return false;
    if (!profile)
        return tr_fail(error, TR_ERROR_USAGE, "%s: no GPU runs a kernel or a copy in %s",
                       in.excerpt.trace->path,
                       tr_trace_has_streams(in.excerpt.trace) ? "this part of the trace"
                                                              : "the trace");
    return tr_keep_exhibit(a, o->by == BY_KERNEL ? tr_gpu_kernels(profile)
                              : o->by == BY_HOST ? tr_gpu_host_waits(profile)
                                                 : tr_gpu_breakdown(profile, o->by == BY_STREAM));
}

static const tr_option gpu_options[] = {
    {"by", "gpu|stream|kernel|host",
     "a row for each GPU (the default), stream, kernel, or region of the host that GPUs wait for",
     TR_OWN(by)},
    TR_ROWS_OPTION,
    {0},
};

const tr_op tr_op_trace_gpu = {
    .name = "trace gpu",
    .operands = "TRACE",
    .summary = "Split the GPUs' time into compute, communication, copies and idleness by cause.",
    .examples = "  treering trace gpu pytorch-traces/ -o gpus.svg\n"
                "  treering trace gpu report.sqlite --by host\n",
    .sections = {{"GPUs", gpu_options}, TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run,
    TR_DRAWN_VIEW,
};
