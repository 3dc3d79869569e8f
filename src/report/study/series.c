/* A folder of runs often holds several sweeps. The commands stop at that and name a key; a page has
 * room for all of them, so it takes the keys that it would have named. */
#include "analysis/runs/keys.h"
#include "base/text.h"
#include "report/study/parts.h"

static bool require_keys(const GPtrArray *runs, const GPtrArray *keys, GError **error)
{
    for (size_t k = 0; k < keys->len; k++)
        if (!tr_require_key(runs, keys->pdata[k], error))
            return false;
    return true;
}

/* The keys that vary, matter, and have no job yet. */
static GArray *open_settings(const GPtrArray *runs, const tr_sweep_opts *opts)
{
    GArray *keys = tr_varying_keys(runs);
    for (guint k = keys->len; k-- > 0;) {
        const tr_key *key = &g_array_index(keys, tr_key, k);
        if (tr_lists_key(opts->group_by, key->name) || tr_lists_key(opts->ignored, key->name) ||
            tr_key_is_incidental(key, runs))
            g_array_remove_index(keys, k);
    }
    return keys;
}

/* The ranks, or else a parameter that the files name, or a number; then the most values. */
static const char *choose_x(const GArray *settings, const tr_run *run)
{
    const tr_key *best = NULL;
    int best_kind = 0;
    for (size_t k = 0; k < settings->len; k++) {
        const tr_key *key = &g_array_index(settings, tr_key, k);
        const tr_meta *last = key->values->pdata[key->values->len - 1];
        int kind = !last                                           ? 0
                   : strcmp(key->name, "ranks") == 0               ? 4
                   : g_strcmp0(key->name, run->parameters[0]) == 0 ? 3
                                                                   : 1 + !isnan(last->number);
        if (kind > best_kind ||
            (best && kind == best_kind && key->values->len > best->values->len)) {
            best = key;
            best_kind = kind;
        }
    }
    return best ? best->name : NULL;
}

/* Of the settings that differ at some point, the one with the fewest values: those that follow from
 * it and from x have more. */
static const char *next_series_key(const GPtrArray *runs, const GArray *settings,
                                   const tr_sweep_opts *opts)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_copy((GPtrArray *)opts->group_by, NULL, NULL);
    g_ptr_array_extend(keys, (GPtrArray *)opts->x_keys, NULL, NULL);
    g_autoptr(GPtrArray) points = tr_group_runs(runs, keys, NULL);
    const tr_key *best = NULL;
    for (size_t k = 0; k < settings->len; k++) {
        const tr_key *key = &g_array_index(settings, tr_key, k);
        bool is_better = !best || key->values->len < best->values->len;
        for (size_t p = 0; is_better && best != key && p < points->len; p++)
            best = tr_group_agrees(points->pdata[p], key->name) ? best : key;
    }
    return best ? best->name : NULL;
}

/* Benchpark's axis has the nodes, the ranks and the size, of which the ranks serve. */
static void take_usual_x(const GPtrArray *runs, tr_scaling_kind kind, GPtrArray *x_keys)
{
    g_autoptr(GPtrArray) usual = g_ptr_array_new();
    if (kind != TR_SCALING_UNKNOWN || tr_stated_scaling(runs, &kind, NULL))
        tr_add_usual_x_keys(runs, kind, usual);
    if (usual->len > 0)
        g_ptr_array_add(x_keys, usual->pdata[usual->len > 1]);
}

/* Adds to the keys of `opts`. */
static bool settle_keys(const GPtrArray *runs, const tr_sweep_opts *opts, tr_scaling_kind kind,
                        tr_notes *notes, GError **error)
{
    GPtrArray *x_keys = (GPtrArray *)opts->x_keys, *group_by = (GPtrArray *)opts->group_by;
    g_autoptr(GArray) settings = open_settings(runs, opts);
    if (x_keys->len == 0 && settings->len == 0)
        return true;
    if (x_keys->len == 0)
        take_usual_x(runs, kind, x_keys);
    g_autoptr(tr_notes) own_notes = tr_notes_new();
    g_autoptr(tr_sweep) sweep = tr_sweep_new(runs, opts, own_notes, NULL);
    if (sweep) {
        for (size_t i = 0; i < own_notes->len; i++)
            tr_note(notes, "%s", (char *)own_notes->pdata[i]);
        if (x_keys->len == 0)
            g_ptr_array_extend(x_keys, sweep->x_keys, NULL, NULL);
        return true;
    }

    const char *key = x_keys->len == 0 ? choose_x(settings, runs->pdata[0]) : NULL;
    if (key)
        g_ptr_array_add(x_keys, (char *)key);
    while ((key = next_series_key(runs, settings, opts)))
        g_ptr_array_add(group_by, (char *)key);
    if (x_keys->len == 0)
        return true;
    g_autofree char *axis = tr_text_list(x_keys, 4), *list = tr_text_list(group_by, 6);
    tr_note(notes,
            "the x axis is %s, with a series for each %s; --xaxis-parameter, --group-by and "
            "--ignore-key choose otherwise",
            axis, list);
    sweep = tr_sweep_new(runs, opts, notes, error);
    return sweep;
}

/* As the runs spell them, since some formats' keys are found in any case. */
static void add_keys(GPtrArray *to, const GPtrArray *keys, const GPtrArray *runs)
{
    for (size_t k = 0; k < keys->len; k++) {
        const tr_meta *value = NULL;
        for (size_t i = 0; !value && i < runs->len; i++)
            value = tr_run_meta(runs->pdata[i], keys->pdata[k]);
        if (value && !tr_lists_key(to, value->key))
            g_ptr_array_add(to, (char *)value->key);
    }
}

bool tr_find_series(tr_study_part *part, tr_notes *notes, GError **error)
{
    const GPtrArray *runs = part->study->runs;
    const tr_sweep_opts *asked = &part->asked.scaling.sweep;
    if (!require_keys(runs, asked->x_keys, error) || !require_keys(runs, asked->group_by, error) ||
        !require_keys(runs, asked->ignored, error))
        return false;
    add_keys(part->x_keys, asked->x_keys, runs);
    add_keys(part->grouping, asked->group_by, runs);
    tr_sweep_opts opts = {part->x_keys, part->grouping, asked->ignored};
    if (!settle_keys(runs, &opts, part->asked.scaling.kind, notes, error))
        return false;
    add_keys(part->grouping, part->x_keys, runs);
    return true;
}
