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
