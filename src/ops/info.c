#include "analysis/runs/overview.h"
#include "base/text.h"
#include "ops/inputs/study.h"
#include "render/json.h"

typedef struct {
    const tr_study *study;
    const GPtrArray *groups, *keys; /* the groups are shown if there are keys */
} result;

static void print_section(tr_output *out, const char *caption, tr_table *owned)
{
    g_autoptr(tr_table) table = owned;
    if (tr_table_rows(table) == 0)
        return;
    tr_output_gap(out);
    tr_output_line(out, "%s", caption);
    tr_output_table(out, table);
}

static void print_for_people(tr_output *out, const result *made)
{
    const tr_study *study = made->study;
    enum { MAX_RUNS = 30 };
    size_t runs = study->runs->len, nodes = study->tree->count;
    tr_output_line(out, "%zu run%s, %zu region%s, %u metric%s", runs, tr_plural(runs), nodes,
                   tr_plural(nodes), study->metrics->len, tr_plural(study->metrics->len));
    if (made->keys->len > 0) {
        print_section(out, "Groups", tr_groups_table(made->groups, made->keys));
    } else {
        tr_table *listed = tr_runs_table(study);
        tr_table_truncate(listed, MAX_RUNS);
        print_section(out, runs > MAX_RUNS ? "The first runs (--format csv lists all)" : "Runs",
                      listed);
    }
    print_section(out, "Metrics", tr_metrics_table(study));
    print_section(out, "Metadata that varies", tr_varying_table(study));
    print_section(out, runs > 1 ? "Metadata that all runs share" : "Metadata",
                  tr_shared_metadata_table(study));
}

static void put_section(tr_json_writer *w, const char *key, tr_table *owned)
{
    g_autoptr(tr_table) table = owned;
    tr_json_put_table(w, key, table);
}

static void print_json(tr_output *out, const result *made)
{
    const tr_study *study = made->study;
    tr_json_writer w = tr_json_writer_for(out->sink);
    tr_json_open(&w, NULL, '{');
    tr_json_put_number(&w, "nodes", (double)study->tree->count);
    tr_json_put_runs(&w, "runs", study->runs);
    put_section(&w, "metrics", tr_metrics_table(study));
    put_section(&w, "varying", tr_varying_table(study));
    if (made->keys->len > 0)
        put_section(&w, "groups", tr_groups_table(made->groups, made->keys));
    tr_json_close(&w, '}');
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    if (out->style.format == TR_FORMAT_JSON) {
        print_json(out, made);
    } else if (out->style.format == TR_FORMAT_CSV) {
        g_autoptr(tr_table) table = made->keys->len > 0 ? tr_groups_table(made->groups, made->keys)
                                                        : tr_runs_table(made->study);
        tr_output_table(out, table);
    } else {
        print_for_people(out, made);
    }
    return true;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    result *made = a->result;
    made->study = tr_keep(a, tr_load_study(r, r->inputs, error), tr_study_free);
    if (!made->study)
        return false;
    made->keys = r->study.group_by;
    made->groups =
        tr_keep(a, tr_group_runs(made->study->runs, made->keys, error), g_ptr_array_unref);
    return made->groups;
}

const tr_op tr_op_info = {
    .name = "info",
    .operands = "INPUT...",
    .summary = "List the runs in some files, with their metrics and settings.",
    .examples = "  treering info profiles/\n"
                "  treering info profiles/ --group-by ranks --where problem_size=30\n",
    .sections = {TR_INPUT_SECTIONS, {"Output", tr_output_section}},
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
