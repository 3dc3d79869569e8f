#include "store/add.h"

#include "base/text.h"
#include "ops/inputs/history.h"
#include "ops/inputs/study.h"

typedef struct {
    const char *branch, *commit, *machine, *benchmark;
    bool push;
} options;

static const tr_option own_options[] = {
    TR_BRANCH_OPTION(TR_OWN(branch)),
    {"push", NULL, "commit the new files, and push them to origin", TR_OWN(push)},
    {"commit", "COMMIT", "what was measured (default: what the results say, else HEAD)",
     TR_OWN(commit)},
    {"machine", "NAME", "where (default: the cluster, else the host)", TR_OWN(machine)},
    {"name", "NAME", "the benchmark's name, for profiles that have none", TR_OWN(benchmark)},
    {0},
};

typedef struct {
    const char *place; /* the store, for people */
    tr_added added;
} result;

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    GPtrArray *operands = r->inputs;
    if (operands->len < 2)
        return tr_fail(error, TR_ERROR_USAGE, "name the store, and then the results to add");
    const char *location = g_ptr_array_steal_index(operands, 0);
    if (g_file_test(location, G_FILE_TEST_IS_REGULAR))
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s is a file; the store comes first, and then the results", location);
    g_autofree char *machine = o->machine ? g_strconcat(TR_MACHINE "=", o->machine, NULL) : NULL,
                    *benchmark =
                        o->benchmark ? g_strconcat(TR_BENCHMARK "=", o->benchmark, NULL) : NULL;
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    g_ptr_array_extend(settings, r->study.metadata, NULL, NULL);
    if (machine)
        g_ptr_array_add(settings, machine);
    if (benchmark)
        g_ptr_array_add(settings, benchmark);
    g_autoptr(tr_store) store = tr_store_open(location, o->branch, o->push, error);
    if (!store)
        return false;
    made->place = tr_keep(
        a, g_strconcat(store->title, store->branch ? " on " : NULL, store->branch, NULL), g_free);
    return tr_store_add(store, operands, tr_request_loader(r), &(tr_labels){o->commit, settings},
                        &made->added, r->notes, error);
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    static const tr_heading HEADINGS[] = {
        {"runs", TR_CELL_NUMBER}, {"files", TR_CELL_NUMBER}, {"new_files", TR_CELL_NUMBER}};

    tr_added added = made->added;
    if (tr_output_is_for_people(out)) {
        tr_output_line(out, "%zu run%s in %zu file%s; %zu new in %s", added.runs,
                       tr_plural(added.runs), added.files, tr_plural(added.files), added.new_files,
                       made->place);
        return true;
    }
    g_autoptr(tr_table) table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    tr_table_numbers(
        table, (double[]){(double)added.runs, (double)added.files, (double)added.new_files}, 3);
    tr_output_table(out, table);
    return true;
}

const tr_op tr_op_history_add = {
    .name = "history add",
    .operands = "STORE INPUT...",
    .summary = "Store records, profiles, or the results of other benchmark tools.",
    .examples =
        "  treering history add ~/results runs\n"
        "  treering history add . runs --branch results --machine github --push\n"
        "  treering history add git@example.org:team/app.wiki.git benchmark.json --commit v2.1\n",
    .sections = {{"Options", own_options}, TR_READING_SECTIONS, {"Output", tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
