#include "cli/sides.h"

#include "analysis/runs/where.h"
#include "cli/input.h"

static GPtrArray *paths[2], *conditions[2];

const cli_option cli_side_options[] = {
    {"old", "INPUT...", "the old side, in place of OLD", .list = &paths[0],
     .greedy = CLI_ALL_WORDS},
    {"new", "INPUT...", "the new side, in place of NEW", .list = &paths[1],
     .greedy = CLI_ALL_WORDS},
    {"old-where", "KEY=VALUE", "the old side's runs, by their metadata; repeatable",
     .list = &conditions[0]},
    {"new-where", "KEY=VALUE", "the new side's runs; one input can then serve both sides",
     .list = &conditions[1]},
    {0},
};

bool cli_has_sides(void)
{
    return paths[0]->len + paths[1]->len + conditions[0]->len + conditions[1]->len > 0;
}

static bool assign_operands(const GPtrArray *operands, GError **error)
{
    bool listed = paths[0]->len > 0 && paths[1]->len > 0,
         split = conditions[0]->len > 0 && conditions[1]->len > 0;
    if (listed && operands->len == 0)
        return true;
    if (paths[0]->len + paths[1]->len > 0 || (operands->len != 2 && !split))
        return tr_fail(error, TR_ERROR_USAGE,
                       "name two sides: OLD NEW, or --old INPUT... --new INPUT..., or one "
                       "input with --old-where and --new-where");
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < operands->len; i++)
            if (operands->len != 2 || i == side)
                g_ptr_array_add(paths[side], operands->pdata[i]);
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

bool cli_load_sides(cli_sides *sides, const GPtrArray *operands, tr_notes *notes, GError **error)
{
    if (!assign_operands(operands, error) || !cli_refuse_groups(error))
        return false;
    g_autoptr(GPtrArray) all = tr_runs_new();
    size_t old_count = 0;
    for (size_t side = 0; side < 2; side++) {
        g_autoptr(GPtrArray) runs = cli_read_runs(paths[side], notes, error);
        if (!runs || !tr_keep_runs(runs, conditions[side], error))
            return false;
        old_count = all->len;
        g_ptr_array_extend_and_steal(all, g_steal_pointer(&runs));
    }
    sides->study = cli_make_study(g_steal_pointer(&all), notes, error);
    if (!sides->study)
        return false;
    sides->old = slice(sides->study->runs, 0, old_count, notes);
    sides->new = slice(sides->study->runs, old_count, sides->study->runs->len, notes);
    return true;
}

void cli_sides_clear(cli_sides *sides)
{
    g_clear_pointer(&sides->old, g_ptr_array_unref);
    g_clear_pointer(&sides->new, g_ptr_array_unref);
    g_clear_pointer(&sides->study, tr_study_free);
}
