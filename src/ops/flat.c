#include "analysis/tree/flat.h"
#include "analysis/tree/prune.h"
#include "base/text.h"
#include "ops/inputs/study.h"
#include "render/terminal.h"

enum { USUAL_ROWS = 20, LONGEST_NAME = 76 };

typedef struct {
    tr_field by;
} options;

static const tr_option own_options[] = {
    {"by", "name|module|file", "what to add up by (default: name)", TR_OWN(by)},
    TR_TOP_OPTION,
    {0},
};

typedef struct {
    const tr_study *study;
    const GArray *measures;
    const GPtrArray *groups;
} result;

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    r->study.keep_ranks = true;
    r->study.function_totals = o->by == TR_FIELD_NAME;
    tr_read_only(r, NULL);
    g_autoptr(tr_study) loaded =
        tr_refuse_each_rank(r, error) ? tr_load_study(r, r->inputs, error) : NULL;
    if (!loaded || !tr_flatten(&loaded, o->by, r->notes, error))
        return false;
    const tr_study *study = tr_keep(a, g_steal_pointer(&loaded), tr_study_free);
    g_autoptr(GArray) measures = tr_chosen_measures(r, study, false, TR_VIEW_EXCLUSIVE, error);
    if (!measures)
        return false;
    const GPtrArray *groups = tr_keep(
        a, tr_groups_or_runs(study->runs, r->study.group_by, r->notes, error), g_ptr_array_unref);
    tr_measure inclusive =
        tr_measure_in_view(g_array_index(measures, tr_measure, 0), TR_VIEW_INCLUSIVE);
    if (r->study.metrics->len == 0 && !tr_names_view(r) && tr_measure_adds_up(&inclusive, study))
        g_array_append_val(measures, inclusive);
    *(result *)a->result =
        (result){study, tr_keep(a, g_steal_pointer(&measures), g_array_unref), groups};
    return groups;
}

static void write_answer(tr_output *out, const result *made, const tr_table *table)
{
    if (made->groups->len > 1 || tr_table_rows(table) == 0)
        return;
    const tr_measure *measure = &g_array_index(made->measures, tr_measure, 0);
    double share = tr_table_cell(table, 0, TR_FLAT_SHARE).number;
    g_autofree char *name =
        tr_text_shorten(tr_table_cell(table, 0, TR_FLAT_NAME).text, LONGEST_NAME);
    if (isnan(share) || tr_measure_kind(measure) != TR_KIND_EXCLUSIVE)
        return;
    tr_output_line(out, "%s has the largest share of %s: %s.", name, measure->metric->family,
                   tr_print_share(share).text);
    tr_output_gap(out);
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    size_t top = tr_output_rows(out, USUAL_ROWS), names = made->study->tree->count;
    g_autoptr(tr_table) table = tr_flat_table(made->study, made->measures, made->groups, top);
    write_answer(out, made, table);
    tr_output_table(out, table);
    if (names > top && out->options->top == TR_NOT_GIVEN)
        tr_output_line(out, "These are the largest %zu of %zu; --top lists more.", top, names);
    return true;
}

const tr_op tr_op_flat = {
    .name = "flat",
    .operands = "INPUT...",
    .summary = "Add up the time of each function, module or file.",
    .examples = "  treering flat run.cali --top 10\n"
                "  treering flat samples.json --by module --reduce sum\n",
    .sections = {{"Profile", own_options}, TR_USUAL_SECTIONS},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
