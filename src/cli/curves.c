#include "cli/curves.h"

#include "cli/input.h"

static struct {
    int kind, better;
    GPtrArray *x_keys, *ignored;
    const char *baseline, *resource, *work;
} given;

const cli_option cli_curve_options[] = {
    {"scaling", "strong|weak|throughput|compare", "the kind of study, if the metadata does not say",
     .choice = &given.kind, .first = TR_SCALING_STRONG},
    {"xaxis-parameter", "KEY", "the metadata key that varies (default: found from the runs)", 'x',
     .list = &given.x_keys},
    {"baseline", "KEY=VALUE", "the runs to compare with (default: the smallest x)",
     .text = &given.baseline},
    {"resource", "KEY", "the key that counts the resources (default: the x axis)",
     .text = &given.resource},
    {"work", "KEY[^POWER]", "the key that the work is proportional to", .text = &given.work},
    {"better", "lower|higher", "whether the metric is a cost or a rate, if its name does not tell",
     .choice = &given.better, .first = TR_BETTER_LOWER},
    {"ignore-key", "KEY", "runs that differ only in KEY are repeats; repeatable",
     .list = &given.ignored},
    {0},
};

tr_scaling_opts cli_scaling_opts(const tr_study *study)
{
    cli_split_keys(given.x_keys, study->runs);
    cli_split_keys(given.ignored, study->runs);
    return (tr_scaling_opts){
        .kind = (tr_scaling_kind)given.kind,
        .better = (tr_better)given.better,
        .sweep = {.x_keys = given.x_keys, .group_by = cli.group_by, .ignored = given.ignored},
        .baseline = given.baseline,
        .resource = given.resource,
        .work = given.work,
    };
}
