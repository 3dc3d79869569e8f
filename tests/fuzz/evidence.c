/* Reads the input as a tool's output, a saved assessment or a table of timings, and scores it. */
#include "formats/assess/evidence.h"
#include "analysis/assess/assess.h"
#include "formats/assess/saved.h"
#include "one_file.h"
#include "render/chart/chart.h"

void use_file(const char *path)
{
    g_autoptr(tr_evidence) e = tr_evidence_new();
    if (!tr_evidence_read(e, path, NULL) &&
        !tr_evidence_read_timings(e, path, (tr_timings_opts){0}, NULL))
        return;
    g_autoptr(tr_assessment) assessment = tr_assess(e);
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    tr_json_writer w = {.out = sink->text};
    tr_json_open(&w, NULL, '{');
    tr_describe_assessment(assessment, &w);
    tr_describe_evidence(e, &w);
    for (tr_assessment_plot plot = 0; plot < TR_PLOTS; plot++) {
        g_autoptr(tr_chart) chart = tr_assessment_chart(assessment, plot, NULL);
        if (chart)
            tr_render_chart(sink, chart, TR_IMAGE_SVG, NULL);
    }
}
