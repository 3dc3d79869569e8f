#include "cli/history/query.h"

#include "cli/commands.h"
#include "cli/input.h"
#include "store/read.h"

const char *cli_store_branch, *cli_min_change;

static struct {
    GPtrArray *benchmarks, *regions, *metrics, *where, *ignored_keys;
    bool whole_only, provisional;
} given;

const cli_option cli_history_options[] = {
    CLI_BRANCH_OPTION,
    {"benchmark", "PATTERN", "only these benchmarks: 'solver*'; repeatable",
     .list = &given.benchmarks},
    {"region", "PATTERN", "only the regions of this name; repeatable", .list = &given.regions},
    {"no-regions", NULL, "only whole runs", .flag = &given.whole_only},
    {"metric", "NAME", "this metric, or '*' (default: the main time and the figures); repeatable",
     'm', .list = &given.metrics},
    {"where", "KEY=VALUE",
     "only runs with this machine, branch or setting; also != < <= > >= ~; repeatable",
     .list = &given.where},
    {"ignore-key", "KEY", "let runs that differ in this setting form one history; repeatable",
     .list = &given.ignored_keys},
    {"provisional", NULL, "take runs of pull requests and of uncommitted changes too",
     .flag = &given.provisional},
    {0},
};

static GPtrArray *load_profiles(void *unused G_GNUC_UNUSED, const GPtrArray *paths, tr_notes *notes,
                                GError **error)
{
    return cli_read_all_runs(paths, notes, error);
}

tr_profile_loader cli_profile_loader(void)
{
    return (tr_profile_loader){load_profiles};
}

tr_history *cli_load_history(const GPtrArray *inputs, bool keep_repeats, tr_notes *notes,
                             GError **error)
{
    cli_split_keys(given.ignored_keys, NULL);
    tr_history_query query = {given.benchmarks,  given.regions,      given.metrics,
                              given.where,       given.ignored_keys, given.whole_only,
                              given.provisional, keep_repeats};
    if (inputs->len == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "name a store, or files of results");
        return NULL;
    }
    tr_ledger *ledger = tr_read_ledger(inputs, cli_store_branch, notes, error);
    return ledger ? tr_history_new(ledger, &query, notes, error) : NULL;
}

const cli_command cli_history = {
    .name = "history",
    .operands = "COMMAND STORE",
    .summary = "Keep results in a folder or in git, and find the commits that changed them.",
    .examples = "  treering history add . runs --branch results --push\n"
                "  treering history changes . --branch results\n",
    .members = (const cli_command *const[]){&cli_history_add, &cli_history_changes,
                                            &cli_history_plot, &cli_history_export,
                                            &cli_history_wiki, &cli_history_site, NULL},
};
