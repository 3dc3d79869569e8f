#include "analysis/tree/imbalance.h"
#include "data/profile/labels.h"
#include "ops/inputs/study.h"
#include "render/terminal.h"

enum { USUAL_ROWS = 20 };

static const tr_option own_options[] = {TR_TOP_OPTION, {0}};

typedef struct {
    const tr_study *study;
    tr_measure measure;
} result;

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    r->study.keep_ranks = true;
    tr_read_only(r, NULL);
    if (!tr_refuse_groups(r, error))
        return false;
    const tr_study *study = tr_keep(a, tr_load_study(r, r->inputs, error), tr_study_free);
    tr_measure measure;
    if (!study || !tr_chosen_measure(r, study, TR_VIEW_EXCLUSIVE, &measure, error))
        return false;
    tr_measure inclusive = tr_measure_in_view(measure, TR_VIEW_INCLUSIVE);
    if (!tr_names_view(r) && !tr_imbalance_has_view(study, &measure) &&
        (tr_imbalance_has_view(study, &inclusive) ||
         (r->study.metrics->len == 0 && tr_imbalance_find_mean(study, &inclusive)))) {
        tr_note(r->notes, "the files hold maxima of inclusive values only, so a caller's saving "
                          "includes its callees'");
        measure = inclusive;
    }
    *(result *)a->result = (result){study, measure};
    return true;
}

static void write_answer(tr_output *out, const result *made, const tr_table *table)
{
    size_t worst = 0;
    double saving = 0;
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        if (tr_table_get(table, row, "total_saving").number > saving) {
            saving = tr_table_get(table, row, "total_saving").number;
            worst = row;
        }
    }
    if (saving > 0) {
        bool is_one_run = made->study->runs->len == 1;
        g_autofree char *name =
                            tr_node_phrase(table->tree, tr_table_get(table, worst, "path").node),
                        *amount = tr_print_amount(saving, made->measure.metric->unit);
        tr_output_line(out, "Perfect balance would save most in %s: %s%s%s.", name, amount,
                       is_one_run ? "" : ", in ",
                       is_one_run ? "" : tr_table_get(table, worst, "run").text);
    } else if (tr_table_rows(table) > 0) {
        tr_output_line(out, "No region differs between ranks or threads.");
    }
    tr_output_gap(out);
}

static bool write_result(const tr_analysis *a, tr_output *out, GError **error)
{
    const result *made = a->result;
    const tr_measure *measure = &made->measure;
    g_autoptr(tr_table) table =
        tr_imbalance_table(made->study, measure, tr_output_rows(out, USUAL_ROWS), error);
    if (!table)
        return false;
    if (tr_output_is_for_people(out))
        write_answer(out, made, table);
    tr_output_line(out, "%s, %s, by what perfect balance would save", measure->metric->family,
                   tr_kind_name(tr_measure_kind(measure)));
    tr_output_table(out, table);
    return true;
}

const tr_op tr_op_imbalance = {
    .name = "imbalance",
    .operands = "INPUT...",
    .summary = "Find the regions and the ranks that lose most to load imbalance.",
    .examples =
        "  treering imbalance run.cali\n"
        "  treering imbalance run/ --files-as-ranks --filter 'not name starts with \"MPI_\"'\n",
    .sections = {{"Imbalance", own_options}, TR_USUAL_SECTIONS},
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
