#include "analysis/scaling/scaling_views.h"
#include "ops/inputs/curves.h"
#include "ops/inputs/study.h"

enum { USUAL_ROWS = 10, USUAL_SERIES = 5 };

typedef struct {
    const tr_scaling *scaling;
} result;

static const tr_option own_options[] = {
    TR_TOP_OPTION,
    {"chart", "efficiency|speedup|value|loss", "what -o FILE.svg, .png or .pdf shows",
     TR_OUTPUT(chart)},
    {0},
};

static void print_curve(tr_output *out, const tr_scaling *s, const tr_scaling_curve *curve)
{
    const tr_quantity *quantity = &s->opts.quantity;
    g_autofree char *title = tr_experiment_title(curve->group, s->opts.kind);
    g_autofree char *verdict = tr_scaling_verdict(s, curve);
    bool names_resource = s->resource && strcmp(s->resource, s->sweep->x_keys->pdata[0]) != 0;
    const char *label = curve->group->label;
    tr_output_line(out, "%s%s%s", label, *label ? ": " : "", verdict);
    tr_output_gap(out);
    tr_output_line(out, "%s%s%s", title, *label ? ", " : "", label);
    tr_output_line(out, "%s of the whole run against %s%s%s",
                   quantity->key ? quantity->key : quantity->measure.metric->family,
                   curve->baseline.runs->label, names_resource ? "; resources: " : "",
                   names_resource ? s->resource : "");
    g_autoptr(tr_table) points = tr_scaling_points_table(s, curve);
    tr_output_table(out, points);

    g_autoptr(tr_table) regions =
        tr_scaling_regions_table(s, curve, tr_output_rows(out, USUAL_ROWS));
    if (s->has_regions && tr_table_rows(regions) > 0) {
        tr_output_gap(out);
        tr_output_line(out, "Regions at %s, the worst first (%s values)",
                       tr_curve_point(curve, curve->focus)->runs->label,
                       tr_kind_name(tr_measure_kind(&quantity->measure)));
        tr_output_table(out, regions);
    }
    g_autofree char *prospect = tr_scaling_prospect(s, curve);
    if (prospect) {
        tr_output_gap(out);
        tr_output_line(out, "%s", prospect);
    }
}

static bool find_quantity(const tr_request *r, const tr_study *study, tr_quantity *quantity,
                          GError **error)
{
    const char *name = NULL;
    tr_view view = TR_VIEW_STORED;
    tr_reduce reduce = TR_REDUCE_MEAN;
    if (!tr_one_metric(r, &name, &view, &reduce, error) ||
        !tr_quantity_find(quantity, study, name, view, reduce, error))
        return false;
    if (quantity->key)
        return true;
    /* Only exclusive losses add up to the whole. */
    if (quantity->measure.view == TR_VIEW_STORED && tr_measure_adds_up(&quantity->measure, study))
        quantity->measure.view = TR_VIEW_EXCLUSIVE;
    tr_measure_note_surprises(&quantity->measure, study, r->notes);
    return true;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    result *made = a->result;
    tr_read_only(r, NULL);
    const tr_study *study = tr_keep(a, tr_load_study(r, r->inputs, error), tr_study_free);
    if (!study)
        return false;
    tr_scaling_opts opts = tr_curves_of(r, r->options, study);
    if (!find_quantity(r, study, &opts.quantity, error))
        return false;
    made->scaling = tr_keep(a, tr_scaling_new(study, &opts, r->notes, error), tr_scaling_free);
    return made->scaling;
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    const tr_scaling *scaling = made->scaling;
    if (!tr_output_is_for_people(out)) {
        g_autoptr(tr_table) table = tr_scaling_full_table(scaling, tr_output_rows(out, SIZE_MAX));
        tr_output_table(out, table);
        return true;
    }
    for (size_t c = 0; c < scaling->curves->len; c++) {
        if (c > 0)
            tr_output_gap(out);
        print_curve(out, scaling, &g_array_index(scaling->curves, tr_scaling_curve, c));
    }
    return true;
}

static bool draw(const tr_analysis *a, tr_output *out, GError **error)
{
    const result *made = a->result;
    g_autoptr(tr_chart) chart =
        tr_scaling_chart(made->scaling, (tr_scaling_plot)out->options->chart,
                         tr_output_series(out, USUAL_SERIES), error);
    return tr_output_chart(out, chart, error);
}

const tr_op tr_op_scaling = {
    .name = "scaling",
    .operands = "INPUT...",
    .summary = "Give speedup and efficiency, and the regions that lose the most.",
    .examples = "  treering scaling profiles/ --scaling weak --chart loss -o loss.svg\n"
                "  treering scaling profiles/ --scaling weak --metric figure_of_merit\n"
                "  treering scaling profiles/ --scaling compare --baseline variant=cpu\n",
    .sections = {{"Study", tr_curve_section},
                 {NULL, own_options},
                 {"Values", tr_metric_section},
                 TR_INPUT_SECTIONS,
                 {"Chart", tr_chart_section},
                 {"Output", tr_output_section}},
    .options_size = sizeof(tr_curve_options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
    .draw = draw,
};
