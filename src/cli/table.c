#include "analysis/tree/listing.h"
#include "cli/commands.h"

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    if (cli_metrics->len > 0)
        cli_read_only(NULL);
    g_autoptr(tr_study) study = cli_load(inputs, notes, error);
    g_autoptr(GArray) measures =
        study ? cli_measures(study, true, TR_VIEW_STORED, notes, error) : NULL;
    if (!measures)
        return false;
    for (size_t m = 0; m < measures->len; m++)
        g_array_index(measures, tr_measure, m).over_entering_ranks = true;

    g_autoptr(tr_table) table = NULL;
    if (cli.group_by->len == 0) {
        table = cli_each_rank() ? tr_list_ranks(study, measures) : tr_list_runs(study, measures);
        return cli_print_table(table, error);
    }
    if (cli_each_rank())
        return tr_fail(error, TR_ERROR_USAGE,
                       "--group-by takes means over runs, so the ranks have to be reduced");
    g_autoptr(GPtrArray) groups = tr_groups_or_runs(study->runs, cli.group_by, notes, error);
    table = groups ? tr_list_groups(study, measures, groups, cli.group_by) : NULL;
    return table && cli_print_table(table, error);
}

const cli_command cli_table = {
    .name = "table",
    .operands = "INPUT...",
    .summary = "List every metric of every region, for each run, group of runs or rank.",
    .examples = "  treering table profiles/ -o all.csv\n"
                "  treering table profiles/ --metric 'Avg time/rank' --exclusive --group-by ranks\n"
                "  treering table run.cali --reduce none --format json\n",
    .sections = {CLI_USUAL_SECTIONS},
    .run = run,
};
