#include "analysis/assess/node.h"
#include "analysis/assess/roofline.h"
#include "formats/assess/saved.h"
#include "ops/inputs/evidence.h"
#include "ops/inputs/study.h"

typedef struct {
    bool refresh;
} options;

static const tr_option own_options[] = {
    {"refresh", NULL, "measure the ceilings again", TR_OWN(refresh)},
    {0},
};

typedef struct {
    const tr_evidence *evidence;
} result;

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    const tr_hardware *h = &made->evidence->hardware;
    g_autoptr(tr_table) parts = tr_node_table(h), ceilings = tr_ceilings_table(h);
    if (out->style.format == TR_FORMAT_JSON) {
        tr_write_hardware(out->sink, h);
    } else if (!tr_output_is_for_people(out)) {
        tr_output_table(out, ceilings);
    } else {
        tr_output_table(out, parts);
        g_string_append(out->sink->text, h->count > 0 ? "\n" : "");
        if (h->count > 0)
            tr_output_table(out, ceilings);
    }
    return true;
}

static bool draw(const tr_analysis *a, tr_output *out, GError **error)
{
    const result *made = a->result;
    const tr_evidence *e = made->evidence;
    g_autoptr(tr_chart) chart =
        tr_roofline_chart(&(tr_roofline){&e->hardware, e->core.work}, 0, error);
    return tr_output_chart(out, chart, error);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    const GPtrArray *inputs = r->inputs;
    tr_evidence *e = tr_keep(a, tr_evidence_new(), tr_evidence_free);
    tr_hardware *h = &e->hardware;
    if (o->refresh && inputs->len > 0)
        return tr_fail(error, TR_ERROR_USAGE, "--refresh measures this node, and takes no file");
    g_autoptr(GPtrArray) others = tr_read_evidence_among(r, e, inputs, error);
    if (!others)
        return false;
    if (others->len > 0)
        return tr_fail(
            error, TR_ERROR_INPUT, "%s: %s", (char *)others->pdata[0],
            g_file_test(others->pdata[0], G_FILE_TEST_EXISTS)
                ? "not a machine, an assessment, or the output of likwid-bench or likwid-topology"
                : "no such file");
    if (inputs->len == 0)
        *h = tr_this_node(o->refresh ? TR_CEILINGS_ANEW : TR_CEILINGS_AS_NEEDED,
                          tr_show_ceilings_progress, r->notes);
    if (h->count == 0 && isnan(h->cores))
        return tr_fail(error, TR_ERROR_INPUT, "%s says nothing of a node",
                       (char *)inputs->pdata[0]);
    if (h->busy > TR_BUSY_LIMIT)
        tr_note(r->notes,
                "other work took %.0f%% of the node when the ceilings were measured, so they may "
                "be too low",
                100 * h->busy);
    g_array_set_size(e->core.work, 0); /* only the ceilings are drawn */
    ((result *)a->result)->evidence = e;
    return true;
}

const tr_op tr_op_machine = {
    .name = "machine",
    .operands = "[FILE...]",
    .summary = "Describe this node, and measure its peak FLOP/s and bandwidths.",
    .examples = "  treering machine\n"
                "  srun --exclusive treering machine -o machine.json\n"
                "  treering machine machine.json -o ceilings.svg\n",
    .sections = {{"Ceilings", own_options},
                 {"Chart", tr_chart_section},
                 {"Output", tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
    .draw = draw,
};
