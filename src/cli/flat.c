#include "analysis/tree/flat.h"
#include "analysis/tree/prune.h"
#include "cli/commands.h"

static int by;

static const cli_option options[] = {
    {"by", "name|module|file", "what to add up by (default: name)", .choice = &by},
    CLI_TOP_OPTION,
    {0},
};

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    cli.keep_ranks = true;
    cli.function_totals = by == TR_FIELD_NAME;
    cli_read_only(NULL);
    g_autoptr(tr_study) study = cli_refuse_each_rank(error) ? cli_load(inputs, notes, error) : NULL;
    if (!study || !tr_flatten(&study, (tr_field)by, notes, error))
        return false;
    g_autoptr(GArray) measures = cli_measures(study, false, TR_VIEW_EXCLUSIVE, notes, error);
    g_autoptr(GPtrArray) groups =
        measures ? tr_groups_or_runs(study->runs, cli.group_by, notes, error) : NULL;
    if (!groups)
        return false;
    tr_measure inclusive =
        tr_measure_in_view(g_array_index(measures, tr_measure, 0), TR_VIEW_INCLUSIVE);
    if (cli_metrics->len == 0 && !cli_names_view() && tr_measure_adds_up(&inclusive, study))
        g_array_append_val(measures, inclusive);
    g_autoptr(tr_table) table = tr_flat_table(study, measures, groups, cli_top(SIZE_MAX));
    return cli_print_table(table, error);
}

const cli_command cli_flat = {
    .name = "flat",
    .operands = "INPUT...",
    .summary = "Add up the regions of each name, module or file, counting recursion once.",
    .examples = "  treering flat run.cali --top 10\n"
                "  treering flat samples.json --by module --reduce sum\n",
    .sections = {{"Profile", options}, CLI_USUAL_SECTIONS},
    .run = run,
};
