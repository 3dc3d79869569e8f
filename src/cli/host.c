#include "cli/host.h"

#include "analysis/runs/copy.h"
#include "analysis/tree/ranks.h"
#include "cli/regions.h"

const cli_embedding *cli_host;

static const cli_held_study *find_study(const char *operand)
{
    for (size_t i = 0; cli_host && i < cli_host->studies->len; i++)
        if (g_array_index(cli_host->studies, cli_held_study, i).word == operand)
            return &g_array_index(cli_host->studies, cli_held_study, i);
    return NULL;
}

bool cli_is_study(const char *operand)
{
    return find_study(operand);
}

bool cli_copy_study(const char *operand, bool needs_ranks, GPtrArray *runs, tr_notes *notes,
                    GError **error)
{
    const cli_held_study *held = find_study(operand);
    size_t count = held->study->runs->len, before = runs->len;
    for (size_t i = 0; (needs_ranks || held->nodes) && i < count; i++)
        if (!tr_require_ranks(tr_study_run(held->study, i), error))
            return false;
    g_autoptr(tr_study) squashed =
        held->nodes ? tr_squashed(held->study, held->nodes, cli_dropped(), notes, error) : NULL;
    if (held->nodes && !squashed)
        return false;
    const tr_study *study = squashed ? squashed : held->study;
    for (size_t i = 0; i < count; i++)
        if (!held->runs || held->runs[i])
            g_ptr_array_add(runs, tr_copy_run(tr_study_run(study, i), study->tree));
    return runs->len > before || tr_fail(error, TR_ERROR_USAGE, "no run matches");
}

void cli_inherit_formulas(tr_study *study)
{
    for (size_t i = 0; cli_host && i < cli_host->studies->len; i++) {
        const GPtrArray *own = g_array_index(cli_host->studies, cli_held_study, i).study->formulas;
        for (size_t f = 0; f < own->len; f++)
            if (!g_ptr_array_find_with_equal_func(study->formulas, own->pdata[f], g_str_equal,
                                                  NULL))
                g_ptr_array_add(study->formulas, g_strdup(own->pdata[f]));
    }
}
