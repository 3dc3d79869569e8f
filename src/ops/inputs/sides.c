#include "ops/inputs/sides.h"

#include "analysis/runs/where.h"
#include "ops/inputs/study.h"

const tr_option tr_side_section[] = {
    {"old", "INPUT...", "the old side, in place of OLD", TR_FIELD(tr_side_options, paths[0]),
     .greed = TR_ALL_WORDS},
    {"new", "INPUT...", "the new side, in place of NEW", TR_FIELD(tr_side_options, paths[1]),
     .greed = TR_ALL_WORDS},
    {"old-where", "KEY=VALUE", "the old side's runs, by their metadata; repeatable",
     TR_FIELD(tr_side_options, conditions[0])},
    {"new-where", "KEY=VALUE", "the new side's runs; one input can then serve both sides",
     TR_FIELD(tr_side_options, conditions[1])},
    {0},
};

static bool assign_operands(const tr_side_options *o, const GPtrArray *operands, GError **error)
{
    bool listed = o->paths[0]->len > 0 && o->paths[1]->len > 0,
         split = o->conditions[0]->len > 0 && o->conditions[1]->len > 0;
    if (listed && operands->len == 0)
        return true;
    if (o->paths[0]->len + o->paths[1]->len > 0 || (operands->len != 2 && !split))
        return tr_fail(error, TR_ERROR_USAGE,
                       "name two sides: OLD NEW, or --old INPUT... --new INPUT..., or one "
                       "input with --old-where and --new-where");
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < operands->len; i++)
            if (operands->len != 2 || i == side)
                g_ptr_array_add(o->paths[side], operands->pdata[i]);
    return true;
}

static GPtrArray *slice(const GPtrArray *runs, size_t from, size_t to, tr_notes *notes)
{
    GPtrArray *part = g_ptr_array_new();
    for (size_t i = from; i < to; i++)
        g_ptr_array_add(part, runs->pdata[i]);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    g_ptr_array_add(groups, &(tr_group){.runs = part});
    tr_note_mixed_groups(part, groups, false, notes);
    return part;
}

tr_study *tr_load_sides(tr_analysis *a, const tr_side_options *o, tr_sides *sides, GError **error)
{
    tr_request *r = a->request;
    if (!assign_operands(o, r->inputs, error) || !tr_refuse_groups(r, error))
        return NULL;
    g_autoptr(GPtrArray) all = tr_runs_new();
    size_t old_count = 0;
    for (size_t side = 0; side < 2; side++) {
        g_autoptr(GPtrArray) runs = tr_read_runs(r, o->paths[side], error);
        if (!runs || !tr_keep_runs(runs, o->conditions[side], error))
            return NULL;
        old_count = all->len;
        g_ptr_array_extend_and_steal(all, g_steal_pointer(&runs));
    }
    tr_study *study = tr_keep(a, tr_make_study(r, g_steal_pointer(&all), error), tr_study_free);
    if (!study)
        return NULL;
    const GPtrArray *runs = study->runs;
    sides->old = tr_keep(a, slice(runs, 0, old_count, r->notes), g_ptr_array_unref);
    sides->new = tr_keep(a, slice(runs, old_count, runs->len, r->notes), g_ptr_array_unref);
    return study;
}
