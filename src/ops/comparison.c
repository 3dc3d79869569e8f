#include "ops/comparison.h"

#include "analysis/compare/views.h"
#include "base/number.h"
#include "formats/results/comparison.h"
#include "ops/ops.h"
#include "report/compare/markdown.h"

static void write_tables(tr_output *out, const tr_comparison *c)
{
    g_autoptr(tr_table) judgements = tr_judgements_table(c, tr_output_is_for_people(out)),
                        culprits = tr_culprits_table(c);
    g_autofree char *summary = tr_comparison_summary(c);
    tr_output_line(out, "%s, against a threshold of %s%%.", *summary ? summary : "No verdict",
                   tr_number_short(100 * c->threshold, 4).text);
    tr_output_gap(out);
    tr_output_line(out, "From %s to %s", c->names[TR_OLD], c->names[TR_NEW]);
    tr_output_table(out, judgements);
    for (size_t i = 0; i < c->judgements->len; i++) {
        const tr_judgement *j = tr_judgement_at(c, i);
        if (j->verdict == TR_FAILED)
            tr_output_line(out, "%s %s", j->benchmark, j->reason);
        else if (j->reason)
            tr_output_line(out, "%s: %s", j->benchmark, j->reason);
    }
    if (tr_table_rows(culprits) > 0 && tr_output_is_for_people(out)) {
        tr_output_gap(out);
        tr_output_line(out, "Where the change is, without what each region calls");
        tr_output_table(out, culprits);
    }
}

bool tr_show_comparison(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const tr_comparison_result *made = a->result;
    const tr_comparison *c = made->comparison;
    g_autofree char *markdown =
        out->style.format == TR_FORMAT_MD ? tr_comparison_markdown(c, NULL, SIZE_MAX) : NULL;
    if (markdown)
        g_string_append(out->sink->text, markdown);
    else if (out->style.format == TR_FORMAT_JSON)
        tr_write_comparison(out->sink, c);
    else
        write_tables(out, c);
    return true;
}

bool tr_draw_comparison(const tr_analysis *a, tr_output *out, GError **error)
{
    const tr_comparison_result *made = a->result;
    g_autoptr(tr_chart) chart = tr_comparison_chart(made->comparison);
    return tr_output_chart(out, chart, error);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    if (r->inputs->len != 1)
        return tr_fail(error, TR_ERROR_USAGE, "name one file that `treering compare -o` wrote");
    tr_comparison_result *made = a->result;
    made->comparison =
        tr_keep(a, tr_read_comparison(r->inputs->pdata[0], error), tr_comparison_free);
    if (!made->comparison)
        return false;
    for (size_t i = 0; i < made->comparison->notes->len; i++)
        tr_note(r->notes, "%s", (char *)made->comparison->notes->pdata[i]);
    a->gate_failed = tr_gate_fails(made->comparison);
    return true;
}

const tr_op tr_op_comparison = {
    .name = "comparison",
    .sections = {{NULL, tr_output_section}, {NULL, tr_chart_section}},
    .result_size = sizeof(tr_comparison_result),
    .run = run,
    .write = tr_show_comparison,
    .draw = tr_draw_comparison,
};
