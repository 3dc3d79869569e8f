/* The commands that a task may run. */
#include "cli/commands.h"
#include "analysis/runs/overview.h"
#include "api/api.h"

static tr_study *just_read;

static bool read_study(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    just_read = cli_refuse_groups(error) ? cli_load(inputs, notes, error) : NULL;
    return just_read;
}

tr_study *api_take_study(void)
{
    return g_steal_pointer(&just_read);
}

static bool list(tr_table *(*make)(const tr_study *), GPtrArray *inputs, tr_notes *notes,
                 GError **error)
{
    g_autoptr(tr_study) study = cli_refuse_groups(error) ? cli_load(inputs, notes, error) : NULL;
    g_autoptr(tr_table) table = study ? make(study) : NULL;
    return table && cli_print_table(table, error);
}

static bool list_metadata(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    return list(tr_metadata_table, inputs, notes, error);
}

static bool list_metrics(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    return list(tr_metrics_table, inputs, notes, error);
}

static const cli_option read_options[] = {
    {"keep-ranks", .flag = &cli.keep_ranks},
    CLI_QUIET_OPTION,
    {0},
};

/* Of the options on values, --reduce says which of them a filter tests. */
static const cli_command READ = {
    .name = "read",
    .sections = {{NULL, read_options}, {NULL, cli_reduce_options}, CLI_INPUT_SECTIONS},
    .run = read_study,
};

static const cli_command METADATA = {
    .name = "metadata",
    .sections = {CLI_INPUT_SECTIONS, {NULL, cli_output_options}},
    .run = list_metadata,
};

static const cli_command METRICS = {
    .name = "metrics",
    .sections = {CLI_INPUT_SECTIONS, {NULL, cli_output_options}},
    .run = list_metrics,
};

static const cli_command *const COMMANDS[] = {
    &READ,         &METADATA,      &METRICS,    &cli_info,    &cli_tree,    &cli_table,
    &cli_flat,     &cli_imbalance, &cli_diff,   &cli_stats,   &cli_scaling, &cli_analyze,
    &cli_model,    &cli_flame,     &cli_export, &cli_history, &cli_machine, &cli_assess,
    &cli_roofline, &cli_trace,     &cli_report, NULL,
};

const cli_command *api_find_command(const char *name, GError **error)
{
    g_autoptr(GPtrArray) all = cli_list_commands(COMMANDS);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < all->len; i++) {
        const cli_command *command = all->pdata[i];
        if (command->run && strcmp(command->name, name) == 0)
            return command;
        if (command->run)
            g_ptr_array_add(names, (char *)command->name);
    }
    tr_fail_unknown(error, "command", name, names);
    return NULL;
}
