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

/* Results from a full clone say where their commit belongs. Those of other tools do not. */
static bool needs_git(const tr_ledger *ledger)
{
    enum { SHORTEST_HASH = 7 };
    for (size_t e = 0; e < ledger->entries->len; e++) {
        const tr_stamp *stamp = &tr_ledger_entry(ledger, e)->stamp;
        if (stamp->commit && (!stamp->parents || isnan(stamp->lineage.depth)) &&
            strspn(stamp->commit, "0123456789abcdef") >= SHORTEST_HASH)
            return true;
    }
    return false;
}

/* The repositories at hand are the input's and the current folder's. git is not asked for the
 * results' commits by name, since a partial clone would try to fetch those that it lacks. */
static void ask_git(tr_ledger *ledger, const char *input)
{
    const char *folders[] = {".", g_file_test(input, G_FILE_TEST_IS_DIR) ? input : NULL, NULL};
    g_autofree char *asked = NULL;
    for (const char **folder = folders; *folder; folder++) {
        g_autofree char *repository =
            tr_git(NULL, "-C", *folder, "rev-parse", "--absolute-git-dir");
        if (!repository || g_strcmp0(repository, asked) == 0)
            continue;
        g_autofree char *log = tr_git(NULL, "-C", *folder, "rev-list", "--parents", "--all");
        if (log)
            g_string_append_c(g_string_append(ledger->git_log, log), '\n');
        g_free(asked);
        asked = g_steal_pointer(&repository);
    }
}

tr_ledger *tr_read_ledger(const GPtrArray *inputs, const char *branch, tr_profile_loader loader,
                          tr_notes *notes, GError **error)
{
    g_autoptr(tr_ledger) ledger = tr_ledger_new();
    ledger->loader = loader;
    for (size_t i = 0; i < inputs->len; i++)
        if (!tr_read_results(ledger, inputs->pdata[i], branch, notes, error))
            return NULL;
    if (needs_git(ledger))
        ask_git(ledger, inputs->pdata[0]);
    return g_steal_pointer(&ledger);
}
