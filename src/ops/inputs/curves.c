#include "ops/inputs/curves.h"

#include "ops/inputs/study.h"

const tr_option tr_curve_section[] = {
    {"scaling", "strong|weak|throughput|compare", "the kind of study, if the metadata does not say",
     TR_FIELD(tr_curve_options, kind), .first = TR_SCALING_STRONG},
    {"xaxis-parameter", "KEY", "the metadata key that varies (default: found from the runs)", 'x',
     TR_FIELD(tr_curve_options, x_keys)},
    {"baseline", "KEY=VALUE", "the runs to compare with (default: the smallest x)",
     TR_FIELD(tr_curve_options, baseline)},
    {"resource", "KEY[*KEY]", "the key that counts the resources (default: the x axis)",
     TR_FIELD(tr_curve_options, resource)},
    {"work", "KEY[^POWER]", "the key that the work is proportional to",
     TR_FIELD(tr_curve_options, work)},
    {"better", "lower|higher", "whether the metric is a cost or a rate, if its name does not tell",
     TR_FIELD(tr_curve_options, better), .first = TR_BETTER_LOWER},
    {"ideal", "constant|linear",
     "whether perfect scaling leaves the metric as it is, or improves it in step with the "
     "resources",
     TR_FIELD(tr_curve_options, ideal), .first = TR_IDEAL_CONSTANT},
    {"ignore-key", "KEY", "runs that differ only in KEY are repeats; repeatable",
     TR_FIELD(tr_curve_options, ignored)},
    {0},
};

tr_scaling_opts tr_curves_of(tr_request *r, const tr_curve_options *o, const tr_study *study)
{
    tr_split_keys(r, o->x_keys, study->runs);
    tr_split_keys(r, o->ignored, study->runs);
    return (tr_scaling_opts){
        .kind = o->kind,
        .better = o->better,
        .ideal = o->ideal,
        .sweep = {.x_keys = o->x_keys, .group_by = r->study.group_by, .ignored = o->ignored},
        .baseline = o->baseline,
        .resource = o->resource,
        .work = o->work,
    };
}
