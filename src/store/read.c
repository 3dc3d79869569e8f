#include "store/read.h"

#include "formats/results/import.h"
#include "store/index.h"

bool tr_read_results(tr_ledger *ledger, const char *input, const char *branch, tr_notes *notes,
                     GError **error)
{
    if (!branch && !tr_is_store(input))
        return tr_import(ledger, input, NULL, notes, error);
    g_autoptr(tr_store) store = tr_store_open(input, branch, false, error);
    return store && tr_store_read(store, ledger, notes, error);
}

tr_ledger *tr_read_ledger(const GPtrArray *inputs, const char *branch, tr_notes *notes,
                          GError **error)
{
    g_autoptr(tr_ledger) ledger = tr_ledger_new();
    for (size_t i = 0; i < inputs->len; i++)
        if (!tr_read_results(ledger, inputs->pdata[i], branch, notes, error))
            return NULL;
    return g_steal_pointer(&ledger);
}
