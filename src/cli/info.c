#include "analysis/runs/overview.h"
#include "base/text.h"
#include "cli/commands.h"
#include "render/runs.h"

static void print_section(cli_page page, const char *caption, tr_table *owned)
{
    g_autoptr(tr_table) table = owned;
    if (tr_table_rows(table) == 0)
        return;
    tr_render_caption(page.sink, page.style, "%s", "");
    tr_render_caption(page.sink, page.style, "%s", caption);
    tr_render_table(page.sink, table, page.style);
}

static void print_for_people(cli_page page, const tr_study *study, const GPtrArray *groups)
{
    enum { MAX_RUNS = 30 };
    size_t runs = study->runs->len, nodes = study->tree->count;
    tr_render_caption(page.sink, page.style, "%zu run%s, %zu region%s, %u metric%s", runs,
                      tr_plural(runs), nodes, tr_plural(nodes), study->metrics->len,
                      tr_plural(study->metrics->len));
    if (cli.group_by->len > 0) {
        print_section(page, "Groups", tr_groups_table(groups, cli.group_by));
    } else {
        tr_table *listed = tr_runs_table(study);
        tr_table_truncate(listed, MAX_RUNS);
        print_section(page, runs > MAX_RUNS ? "The first runs (--format csv lists all)" : "Runs",
                      listed);
    }
    print_section(page, "Metrics", tr_metrics_table(study));
    print_section(page, "Metadata that varies", tr_varying_table(study));
    print_section(page, runs > 1 ? "Metadata that all runs share" : "Metadata",
                  tr_shared_metadata_table(study));
}

static void print_json_member(cli_page page, const char *name, tr_table *owned)
{
    g_autoptr(tr_table) table = owned;
    g_string_append_printf(page.sink->text, ",\n\"%s\": ", name);
    tr_render_json_rows(page.sink, table);
}

static void print_json(cli_page page, const tr_study *study, const GPtrArray *groups)
{
    g_string_append_printf(page.sink->text, "{\"nodes\": %zu,\n\"runs\": ", study->tree->count);
    tr_render_json_runs(page.sink, study->runs);
    print_json_member(page, "metrics", tr_metrics_table(study));
    print_json_member(page, "varying", tr_varying_table(study));
    if (cli.group_by->len > 0)
        print_json_member(page, "groups", tr_groups_table(groups, cli.group_by));
    g_string_append(page.sink->text, "}\n");
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    g_autoptr(tr_study) study = cli_load(inputs, notes, error);
    g_autoptr(GPtrArray) groups = study ? tr_group_runs(study->runs, cli.group_by, error) : NULL;
    if (!groups)
        return false;
    cli_page page = cli_page_open();
    if (page.style.format == TR_FORMAT_JSON) {
        print_json(page, study, groups);
    } else if (page.style.format == TR_FORMAT_CSV) {
        g_autoptr(tr_table) table =
            cli.group_by->len > 0 ? tr_groups_table(groups, cli.group_by) : tr_runs_table(study);
        tr_render_table(page.sink, table, page.style);
    } else {
        print_for_people(page, study, groups);
    }
    return cli_page_close(page, error);
}

const cli_command cli_info = {
    .name = "info",
    .operands = "INPUT...",
    .summary = "List the runs, the metrics, and the metadata that varies between runs.",
    .examples = "  treering info profiles/\n"
                "  treering info profiles/ --group-by ranks --where problem_size=30\n",
    .sections = {CLI_INPUT_SECTIONS, {"Output", cli_output_options}},
    .run = run,
};
