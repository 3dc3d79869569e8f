#include "views.h"

#include "analysis/trace/gpu/views.h"
#include "analysis/trace/views.h"
#include "analysis/waits/views.h"
#include "render/trace/chrome.h"
#include "render/trace/pictures.h"
#include "render/trace/record.h"

static void show(tr_exhibit *owned)
{
    g_autoptr(tr_exhibit) exhibit = owned;
    g_autoptr(tr_sink) out = tr_sink_new(NULL);
    if (!exhibit)
        return;
    (exhibit->is_record ? tr_render_record : tr_render_table)(out, exhibit->table,
                                                              (tr_style){TR_FORMAT_JSON});
    if (exhibit->timeline)
        tr_render_timeline(out, exhibit->timeline, TR_IMAGE_SVG, NULL);
    if (exhibit->matrix)
        tr_render_matrix(out, exhibit->matrix, TR_IMAGE_SVG, NULL);
}

static void show_gpus(const tr_excerpt *excerpt)
{
    g_autoptr(tr_gpu_profile) gpus = tr_gpu_profile_new(excerpt, NULL);
    if (!gpus || gpus->gpu_count == 0)
        return;
    show(tr_gpu_breakdown(gpus, false));
    show(tr_gpu_breakdown(gpus, true));
    show(tr_gpu_kernels(gpus));
    show(tr_gpu_host_waits(gpus));
    show(tr_gpu_finding(gpus));
    show(tr_gpu_efficiency(gpus));
}

void fuzz_views(tr_trace *trace, bool only_middle)
{
    g_autoptr(tr_survey) survey = tr_survey_new(trace, NULL, false, NULL, NULL);
    if (!survey)
        return;
    tr_excerpt part = survey->whole;
    double length_s = tr_seconds(&part, tr_window_length(part.span));
    if (only_middle)
        tr_excerpt_narrow(&part, length_s / 3, length_s / 2, NULL);
    show(tr_trace_info(&part, survey, NULL));
    show(tr_trace_flat(&part, NULL, NULL));
    show(tr_trace_time_profile(&part, 7, NULL));
    show(tr_trace_usage(&part, NULL));
    show(tr_trace_histogram(
        &part, (tr_histogram_opts){(tr_histogram_kind)(survey->counts.events % 4)}, NULL));
    show(tr_trace_outliers(&part, (tr_outlier_opts){TR_OUTLIERS_CLUSTERS, 2, 3}, NULL));
    show(tr_trace_messages(&part, 3, NULL));
    show(tr_trace_traffic(&part, 3, NULL));
    show(tr_trace_timeline(&part, (tr_timeline_size){9, 3, 4}, NULL));
    show_gpus(&part);

    g_autoptr(tr_sink) out = tr_sink_new(NULL);
    g_autoptr(GArray) arrows = tr_trace_arrows(&part, 100, &(bool){false}, NULL);
    if (arrows)
        tr_export_chrome(out, &part, arrows, NULL);
    tr_excerpt core = tr_excerpt_core(&part, survey);
    g_autoptr(tr_comm_graph) graph = tr_comm_graph_new(&core, survey, NULL);
    if (!graph)
        return;
    tr_exhibit *waits = tr_trace_waits(graph, true, NULL), *causes = tr_trace_causes(graph, NULL);
    show(tr_trace_finding(graph, waits, causes));
    show(causes);
    show(tr_trace_what_if(graph, NULL, 2, NULL));
    show(waits);
    show(tr_trace_critical_path(graph, NULL));
    show(tr_trace_efficiency(graph));
}
