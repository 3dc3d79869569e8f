#include "analysis/tree/flame.h"
#include "ops/inputs/sides.h"
#include "ops/inputs/study.h"
#include "render/chart/flame.h"

typedef struct {
    bool differential;
    tr_side_options sides;
} options;

typedef struct {
    const tr_flame *flame;
} result;

static const tr_option own_options[] = {
    {"diff", NULL, "the inputs are OLD NEW; colour each region by its change",
     TR_OWN(differential)},
    {"chart-title", "TEXT", "replace the title", TR_OUTPUT(title)},
    {0},
};

static const tr_option output_options[] = {
    TR_OUTPUT_OPTION("write an .svg, .png or .pdf (default: SVG on standard output)"),
    TR_QUIET_OPTION,
    {0},
};

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    tr_read_only(r, NULL);
    tr_sides sides = {0};
    const tr_study *study = o->differential || tr_first_given(r, tr_side_section)
                                ? tr_load_sides(a, &o->sides, &sides, error)
                                : tr_keep(a, tr_load_averaged(r, error), tr_study_free);
    tr_measure measure;
    if (!study || !tr_chosen_measure(r, study, TR_VIEW_EXCLUSIVE, &measure, error) ||
        !tr_measure_require(&measure, study, error))
        return false;
    sides.new = sides.old ? sides.new : study->runs;
    made->flame = tr_keep(a, tr_flame_new(study, sides, &measure, error), tr_flame_free);
    r->is_drawn = true; /* without -o too */
    return made->flame;
}

static bool draw(const tr_analysis *a, tr_output *out, GError **error)
{
    const result *made = a->result;
    tr_flame shown = *made->flame;
    if (out->options->title)
        shown.title = (char *)out->options->title;
    return tr_render_flame(out->sink, &shown, out->image, error);
}

const tr_op tr_op_flame = {
    .name = "flame",
    .operands = "INPUT... | --diff OLD NEW",
    .summary = "Draw a flame graph, or a differential one.",
    .examples = "  treering flame run.cali -o flame.svg\n"
                "  treering flame --diff before.cali after.cali -o change.svg\n",
    .sections = {{"Graph", own_options},
                 {NULL, tr_side_section, offsetof(options, sides)},
                 {"Values", tr_metric_section},
                 TR_INPUT_SECTIONS,
                 {"Output", output_options}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .draw = draw,
};
