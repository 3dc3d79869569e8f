#include "analysis/scaling/scaling_views.h"
#include "cli/commands.h"
#include "cli/curves.h"

enum { USUAL_ROWS = 10, USUAL_SERIES = 5 };

static int plot;

static const cli_option options[] = {
    CLI_TOP_OPTION,
    {"chart", "efficiency|speedup|value|loss", "what -o FILE.svg, .png or .pdf shows",
     .choice = &plot},
    {0},
};

static void print_curve(cli_page page, const tr_scaling *s, const tr_scaling_curve *curve)
{
    const tr_quantity *quantity = &s->opts.quantity;
    g_autofree char *title = tr_experiment_title(curve->group, s->opts.kind);
    g_autofree char *verdict = tr_scaling_verdict(s, curve);
    const char *label = curve->group->label;
    tr_render_caption(page.sink, page.style, "%s%s%s", title, *label ? ", " : "", label);
    tr_render_caption(page.sink, page.style, "%s of the whole run against %s%s%s",
                      quantity->key ? quantity->key : quantity->measure.metric->family,
                      curve->baseline.runs->label, s->resource ? "; resources: " : "",
                      s->resource ? s->resource : "");
    g_autoptr(tr_table) points = tr_scaling_points_table(s, curve);
    tr_render_caption(page.sink, page.style, "%s", "");
    tr_render_table(page.sink, points, page.style);

    g_autoptr(tr_table) regions = tr_scaling_regions_table(s, curve, cli_top(USUAL_ROWS));
    if (tr_table_rows(regions) > 0) {
        tr_render_caption(page.sink, page.style, "%s", "");
        tr_render_caption(page.sink, page.style, "Regions at %s, the worst first (%s values)",
                          tr_curve_point(curve, curve->focus)->runs->label,
                          tr_kind_name(tr_measure_kind(&quantity->measure)));
        tr_render_table(page.sink, regions, page.style);
    }
    tr_render_caption(page.sink, page.style, "%s", "");
    tr_render_caption(page.sink, page.style, "%s", verdict);
}

static bool find_quantity(const tr_study *study, tr_quantity *quantity, tr_notes *notes,
                          GError **error)
{
    const char *name = NULL;
    tr_view view = TR_VIEW_STORED;
    tr_reduce reduce = TR_REDUCE_MEAN;
    if (!cli_one_metric(&name, &view, &reduce, error) ||
        !tr_quantity_find(quantity, study, name, view, reduce, error))
        return false;
    if (quantity->key)
        return true;
    /* Only exclusive losses add up to the whole. */
    if (quantity->measure.view == TR_VIEW_STORED && tr_measure_adds_up(&quantity->measure, study))
        quantity->measure.view = TR_VIEW_EXCLUSIVE;
    tr_measure_note_surprises(&quantity->measure, study, notes);
    return true;
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    cli_read_only(NULL);
    g_autoptr(tr_study) study = cli_load(inputs, notes, error);
    if (!study)
        return false;
    tr_scaling_opts opts = cli_scaling_opts(study);
    if (!find_quantity(study, &opts.quantity, notes, error))
        return false;
    g_autoptr(tr_scaling) scaling = tr_scaling_new(study, &opts, notes, error);
    if (!scaling)
        return false;

    tr_image_format image = TR_IMAGE_SVG;
    if (cli_wants_image(&image)) {
        g_autoptr(tr_chart) chart =
            tr_scaling_chart(scaling, (tr_scaling_plot)plot,
                             cli_output.top < 0 ? USUAL_SERIES : (size_t)cli_output.top, error);
        if (!chart || !cli_save_chart(chart, cli_output.path, error))
            return false;
    }
    cli_page page = cli_page_open();
    for (size_t c = 0; cli_page_is_for_people(page) && c < scaling->curves->len; c++) {
        if (c > 0)
            tr_render_caption(page.sink, page.style, "%s", "");
        print_curve(page, scaling, &g_array_index(scaling->curves, tr_scaling_curve, c));
    }
    if (!cli_page_is_for_people(page)) {
        g_autoptr(tr_table) table = tr_scaling_full_table(scaling, cli_top(SIZE_MAX));
        tr_render_table(page.sink, table, page.style);
    }
    return cli_page_close(page, error);
}

const cli_command cli_scaling = {
    .name = "scaling",
    .operands = "INPUT...",
    .summary =
        "Give speedup and efficiency, and rank the regions by the efficiency that they lose.",
    .examples = "  treering scaling profiles/ --scaling weak --chart loss -o loss.svg\n"
                "  treering scaling profiles/ --scaling weak --metric figure_of_merit\n"
                "  treering scaling profiles/ --scaling compare --baseline variant=cpu\n",
    .draws = true,
    .sections = {{"Study", cli_curve_options},
                 {NULL, options},
                 {"Values", cli_metric_options},
                 CLI_INPUT_SECTIONS,
                 {"Chart", cli_chart_options},
                 {"Output", cli_output_options}},
    .run = run,
};
