#include "ops/inputs/held.h"

#include "analysis/runs/copy.h"
#include "analysis/tree/ranks.h"

bool tr_copy_held_runs(const tr_request *r, const tr_held_study *held, bool needs_ranks,
                       GPtrArray *runs, GError **error)
{
    size_t count = held->study->runs->len, before = runs->len;
    for (size_t i = 0; (needs_ranks || held->nodes) && i < count; i++)
        if (!tr_require_ranks(tr_study_run(held->study, i), error))
            return false;
    g_autoptr(tr_study) squashed =
        held->nodes ? tr_squashed(held->study, held->nodes, r->study.dropped, r->notes, error)
                    : NULL;
    if (held->nodes && !squashed)
        return false;
    const tr_study *study = squashed ? squashed : held->study;
    for (size_t i = 0; i < count; i++)
        if (!held->runs || held->runs[i])
            g_ptr_array_add(runs, tr_copy_run(tr_study_run(study, i), study->tree));
    return runs->len > before || tr_fail(error, TR_ERROR_USAGE, "no run matches");
}
