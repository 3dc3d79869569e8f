#include "store/add.h"

#include "base/text.h"
#include "formats/results/import.h"

/* It also tells a store from any other folder that has one named "results". */
static const char README[] =
    "Benchmark results, stored by `treering history add` as MACHINE/MONTH/HASH.json.\n"
    "The files never change. `treering history changes` finds the steps in them.\n";

static void clear_original(tr_original *original)
{
    g_free(original->path);
}

bool tr_store_add(tr_store *store, const GPtrArray *inputs, tr_profile_loader loader,
                  const tr_labels *labels, tr_added *added, tr_notes *notes, GError **error)
{
    g_autoptr(tr_ledger) ledger = tr_ledger_new();
    g_autoptr(GArray) originals = g_array_new(false, false, sizeof(tr_original));
    ledger->loader = loader;
    g_array_set_clear_func(originals, (GDestroyNotify)clear_original);
    for (size_t i = 0; i < inputs->len; i++)
        if (!tr_import(ledger, inputs->pdata[i], originals, notes, error))
            return false;
    if (ledger->entries->len == 0)
        return tr_fail(error, TR_ERROR_INPUT, "there is no successful run to add");
    g_autoptr(GArray) files = tr_pack_results(ledger, originals, labels, notes, error);
    if (!files)
        return false;
    *added = (tr_added){ledger->entries->len, files->len};
    tr_store_file readme = {g_strdup(TR_STORE_RESULTS "/README.md"),
                            g_bytes_new_static(README, strlen(README))};
    g_array_prepend_val(files, readme);
    g_autofree char *message =
        g_strdup_printf("Add the results of %zu run%s\n", added->runs, tr_plural(added->runs));
    return tr_store_put(store, files, message, &added->new_files, notes, error);
}
