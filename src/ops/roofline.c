#include "analysis/assess/roofline.h"
#include "analysis/assess/counts.h"
#include "ops/inputs/evidence.h"
#include "ops/inputs/study.h"

enum { USUAL_ROWS = 20, USUAL_POINTS = 12 };

typedef struct {
    tr_counts_opts counts;
    double gflops, gbytes;
} options;

static const tr_option own_options[] = {
    {"flops-metric", "NAME", "the operations (default: flops, Flops/Rep or PAPI's)",
     TR_OWN(counts.flops)},
    {"bytes-metric", "NAME", "the memory traffic (default: traffic, Bytes/Rep or PAPI_L3_TCM)",
     TR_OWN(counts.bytes)},
    {"per-run", NULL, "make one point of each run, not of each region", TR_OWN(counts.per_run)},
    {"peak-gflops", "N", "a peak from a data sheet, such as a GPU's, for all that a run had",
     TR_OWN(gflops), .min = 1e-3, .max = 1e12},
    {"peak-gbytes", "N", "the bandwidth in GB/s that goes with it", TR_OWN(gbytes), .min = 1e-3,
     .max = 1e12},
    TR_TOP_OPTION,
    {0},
};

static bool read_counts(tr_request *r, tr_evidence *e, GError **error)
{
    const options *o = r->options;
    g_autoptr(GPtrArray) profiles = tr_read_evidence_among(r, e, r->inputs, error);
    if (!profiles || !tr_refuse_groups(r, error))
        return false;
    if (e->core.work->len > 0 && profiles->len == 0 &&
        (o->counts.per_run || o->counts.flops || o->counts.bytes))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--per-run, --flops-metric and --bytes-metric are for profiles and records, "
                       "such as those in an assessment's cores/");
    if (profiles->len > 0 || r->inputs->len == 0) {
        g_autoptr(tr_study) study = tr_load_study(r, profiles, error);
        if (!study || !tr_count_work(e, study, study->runs, &o->counts, error) ||
            !tr_take_node_of(e, study, error))
            return false;
    }
    const tr_notes *warnings = e->of[TR_TOPIC_CORE].warnings;
    for (size_t i = 0; i < warnings->len; i++)
        tr_note(r->notes, "%s", (char *)warnings->pdata[i]);
    return e->core.work->len > 0 ||
           tr_fail(error, TR_ERROR_USAGE,
                   "no region has both a time and a count; `treering machine -o FILE.svg` "
                   "draws the ceilings alone");
}

static bool find_ceilings(const tr_request *r, tr_hardware *h, GError **error)
{
    const options *o = r->options;
    if (o->gflops > 0) {
        *h = tr_hardware_unknown();
        tr_hardware_ceiling(h, "stated", false)->one_core = 1e9 * o->gflops;
        tr_hardware_ceiling(h, TR_MEMORY, true)->one_core = 1e9 * o->gbytes;
    } else if (h->count == 0) {
        g_autoptr(tr_machine) machine = tr_machine_new();
        tr_hardware here = tr_machine_hardware(machine);
        if (h->cpu && here.cpu && h->cpu != here.cpu)
            return tr_fail(error, TR_ERROR_USAGE,
                           "the runs are from a node with %s, unlike this one; name the file of "
                           "`treering machine -o machine.json` from there among the inputs",
                           h->cpu);
        if (h->host != here.host)
            tr_note(r->notes,
                    "the ceilings are this node's; for runs from elsewhere, name that node's "
                    "machine.json among the inputs, or give --peak-gflops and --peak-gbytes");
        *h = tr_this_node(TR_CEILINGS_AS_NEEDED, tr_show_ceilings_progress, r->notes);
    }
    if (h->busy > TR_BUSY_LIMIT)
        tr_note(r->notes, "the ceilings were measured on a busy node, and may be too low");
    return true;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    tr_evidence *e = tr_keep(a, tr_evidence_new(), tr_evidence_free);
    if ((o->gflops > 0) != (o->gbytes > 0))
        return tr_fail(error, TR_ERROR_USAGE, "--peak-gflops and --peak-gbytes go together");
    if (!read_counts(r, e, error) || !find_ceilings(r, &e->hardware, error))
        return false;
    *(tr_roofline *)a->result = (tr_roofline){&e->hardware, e->core.work, o->gflops > 0};
    return true;
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const tr_roofline *roofline = a->result;
    g_autoptr(tr_table) table =
        tr_roofline_table(roofline, tr_output_rows(out, USUAL_ROWS), out->notes);
    g_autofree char *verdict = tr_roofline_verdict(roofline);
    if (tr_table_rows(table) < roofline->work->len)
        tr_note(out->notes, "these are the longest %zu of %u; --top lists more",
                tr_table_rows(table), roofline->work->len);
    tr_output_line(out, "%s", verdict);
    tr_output_gap(out);
    tr_output_table(out, table);
    return true;
}

static bool draw(const tr_analysis *a, tr_output *out, GError **error)
{
    g_autoptr(tr_chart) chart =
        tr_roofline_chart(a->result, tr_output_series(out, USUAL_POINTS), error);
    return tr_output_chart(out, chart, error);
}

const tr_op tr_op_roofline = {
    .name = "roofline",
    .operands = "INPUT... [MACHINE]",
    .summary = "Say whether arithmetic or memory bandwidth limits each region.",
    .examples = "  treering roofline runs -o roofline.svg\n"
                "  treering roofline flops.txt memory.txt machine.json\n"
                "  treering roofline rajaperf.cali --peak-gflops 7800 --peak-gbytes 900\n",
    .sections = {{"Roofline", own_options},
                 TR_INPUT_SECTIONS,
                 {"Chart", tr_chart_section},
                 {"Output", tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(tr_roofline),
    .run = run,
    .write = write_result,
    .draw = draw,
};
