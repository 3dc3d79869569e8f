#include "base/text.h"
#include "data/profile/labels.h"
#include "ops/inputs/sides.h"
#include "ops/inputs/study.h"
#include "render/terminal.h"

enum { USUAL_ROWS = 20 };

typedef struct {
    tr_side_options sides;
    tr_better better;
} options;

static const tr_option own_options[] = {
    TR_TOP_OPTION,
    {"better", "lower|higher", "whether the metric is a cost or a rate, if its name does not tell",
     TR_OWN(better), .first = TR_BETTER_LOWER},
    {0},
};

typedef struct {
    const tr_study *study;
    tr_sides sides;
    tr_measure measure;
    tr_better better;
} result;

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    tr_read_only(r, NULL);
    made->study = tr_load_sides(a, r->options, &made->sides, error);
    if (!made->study ||
        !tr_chosen_measure(r, made->study, TR_VIEW_EXCLUSIVE, &made->measure, error) ||
        !tr_measure_require(&made->measure, made->study, error))
        return false;
    made->better = o->better ? o->better : made->measure.metric->better;
    if (made->better == TR_BETTER_UNKNOWN)
        tr_note(r->notes, "'%s' has no speedup without --better lower or --better higher",
                made->measure.metric->family);
    return true;
}

static void write_answer(tr_output *out, const result *made, const tr_table *table)
{
    g_autofree char *summary = tr_diff_summary(made->study, made->sides, &made->measure);
    if (summary)
        tr_output_line(out, "%s", summary);
    double change = tr_table_rows(table) > 0 ? tr_table_get(table, 0, "change").number : 0;
    if (change != 0) {
        g_autofree char *name = tr_node_phrase(table->tree, tr_table_get(table, 0, "path").node),
                        *amount = tr_print_amount(change, made->measure.metric->unit);
        tr_output_line(out, "%s changes most, by %s%s.", name, change > 0 ? "+" : "", amount);
    }
    if (summary || change != 0)
        tr_output_gap(out);
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    const tr_measure *measure = &made->measure;
    tr_sides sides = made->sides;
    size_t within_noise = 0;
    g_autoptr(tr_table) table =
        tr_diff_table(made->study, sides, measure, made->better, tr_output_rows(out, USUAL_ROWS),
                      tr_output_is_for_people(out) ? &within_noise : NULL);
    if (tr_output_is_for_people(out))
        write_answer(out, made, table);
    tr_output_line(out, "%s, %s: %u old run%s against %u new, the largest change first",
                   measure->metric->family, tr_kind_name(tr_measure_kind(measure)), sides.old->len,
                   tr_plural(sides.old->len), sides.new->len);
    tr_output_table(out, table);
    if (within_noise > 0)
        tr_output_line(out, "Left out: %zu region%s whose change is within the noise of sampling.",
                       within_noise, tr_plural(within_noise));
    return true;
}

const tr_op tr_op_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Show how each region changed between two profiles or sets of runs.",
    .examples =
        "  treering diff before.cali after.cali\n"
        "  treering diff profiles/ --old-where ranks=27 --new-where ranks=512 --inclusive\n",
    .sections = {{"Sides", tr_side_section}, {NULL, own_options}, TR_USUAL_SECTIONS},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
