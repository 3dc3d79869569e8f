#include "store/add.h"

#include "base/text.h"
#include "cli/history/query.h"
#include "cli/input.h"

static struct {
    const char *commit, *machine, *benchmark;
    bool push;
} given;

static const cli_option options[] = {
    CLI_BRANCH_OPTION,
    {"push", NULL, "commit the new files, and push them to origin", .flag = &given.push},
    {"commit", "COMMIT", "what was measured (default: what the results say, else HEAD)",
     .text = &given.commit},
    {"machine", "NAME", "where (default: the cluster, else the host)", .text = &given.machine},
    {"name", "NAME", "the benchmark's name, for profiles that have none", .text = &given.benchmark},
    {0},
};

static bool run(GPtrArray *operands, tr_notes *notes, GError **error)
{
    static const tr_heading HEADINGS[] = {
        {"runs", TR_CELL_NUMBER}, {"files", TR_CELL_NUMBER}, {"new_files", TR_CELL_NUMBER}};
    if (operands->len < 2)
        return tr_fail(error, TR_ERROR_USAGE, "name the store, and then the results to add");
    const char *location = g_ptr_array_steal_index(operands, 0);
    if (g_file_test(location, G_FILE_TEST_IS_REGULAR))
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s is a file; the store comes first, and then the results", location);
    g_autofree char *machine =
                        given.machine ? g_strconcat(TR_MACHINE "=", given.machine, NULL) : NULL,
                    *benchmark = given.benchmark
                                     ? g_strconcat(TR_BENCHMARK "=", given.benchmark, NULL)
                                     : NULL;
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    g_ptr_array_extend(settings, (GPtrArray *)cli_given_metadata(), NULL, NULL);
    if (machine)
        g_ptr_array_add(settings, machine);
    if (benchmark)
        g_ptr_array_add(settings, benchmark);
    tr_added added;
    g_autoptr(tr_store) store = tr_store_open(location, cli_store_branch, given.push, error);
    if (!store || !tr_store_add(store, operands, cli_profile_loader(),
                                &(tr_labels){given.commit, settings}, &added, notes, error))
        return false;
    g_autoptr(tr_table) table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    tr_table_numbers(
        table, (double[]){(double)added.runs, (double)added.files, (double)added.new_files}, 3);
    cli_page page = cli_page_open();
    if (cli_page_is_for_people(page))
        tr_render_caption(page.sink, page.style, "%zu run%s in %zu file%s; %zu new in %s%s%s",
                          added.runs, tr_plural(added.runs), added.files, tr_plural(added.files),
                          added.new_files, store->title, store->branch ? " on " : "",
                          store->branch ? store->branch : "");
    else
        tr_render_table(page.sink, table, page.style);
    return cli_page_close(page, error);
}

const cli_command cli_history_add = {
    .name = "history add",
    .operands = "STORE INPUT...",
    .summary = "Store records, profiles, or the results of other benchmark tools.",
    .examples =
        "  treering history add ~/results runs\n"
        "  treering history add . runs --branch results --machine github --push\n"
        "  treering history add git@example.org:team/app.wiki.git benchmark.json --commit v2.1\n",
    .sections = {{"Options", options}, CLI_READING_SECTIONS, {"Output", cli_output_options}},
    .run = run,
};
