#include "analysis/runs/sweep.h"

#include "analysis/runs/keys.h"
#include "analysis/runs/repeats.h"
#include "base/number.h"
#include "base/text.h"
#include "data/vocabulary/labels.h"

static bool lists(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

/* The keys that vary and matter, as pointers into `varying`. */
static GPtrArray *settings(const GArray *varying, const GPtrArray *runs, const tr_sweep_opts *opts)
{
    GPtrArray *keys = g_ptr_array_new();
    for (size_t k = 0; k < varying->len; k++) {
        tr_key *key = &g_array_index(varying, tr_key, k);
        if (!lists(opts->group_by, key->name) && !lists(opts->ignored, key->name) &&
            !tr_key_is_incidental(key, runs))
            g_ptr_array_add(keys, key);
    }
    return keys;
}

/* How likely a key is to be the x axis, the least first. */
typedef enum { CONSEQUENCE, NAME, NUMBER, SIZE, COUNT, RANKS } axis_kind;

static axis_kind axis_kind_of(const tr_key *key, const tr_key *ranks)
{
    const tr_meta *last = key->values->pdata[key->values->len - 1];
    tr_meaning meaning = tr_meaning_of(key->name, NULL);
    if (tr_name_is(TR_LABEL_CONSEQUENCE, key->name))
        return CONSEQUENCE;
    if (isnan(last->number))
        return NAME;
    /* Cores tell more runs apart than ranks do where a rank has threads. */
    bool is_finer = ranks &&
                    (meaning.counts == TR_RESOURCE_CORES || meaning.counts == TR_RESOURCE_RANKS) &&
                    !meaning.per && key->values->len > ranks->values->len;
    if (key == ranks || is_finer)
        return RANKS;
    bool is_size = meaning.category == TR_CATEGORY_SIZE || meaning.category == TR_CATEGORY_AMOUNT;
    return meaning.category == TR_CATEGORY_COUNT ? COUNT : is_size ? SIZE : NUMBER;
}

/* Of one kind, the key with the most values; then any but nodes. */
static bool is_better_axis(const tr_key *key, const tr_key *best, const tr_key *ranks)
{
    axis_kind kind = axis_kind_of(key, ranks), best_kind = axis_kind_of(best, ranks);
    if (kind != best_kind)
        return kind > best_kind;
    if (key->values->len != best->values->len)
        return key->values->len > best->values->len;
    return tr_meaning_of(best->name, NULL).counts == TR_RESOURCE_NODES;
}

static const char *choose_x(const GPtrArray *keys, const GPtrArray *groups, tr_notes *notes)
{
    const tr_key *best = NULL, *ranks = NULL;
    size_t candidates = 0;
    for (size_t k = 0; k < keys->len; k++)
        ranks =
            strcmp(((const tr_key *)keys->pdata[k])->name, "ranks") == 0 ? keys->pdata[k] : ranks;
    for (size_t k = 0; k < keys->len; k++) {
        const tr_key *key = keys->pdata[k];
        if (!tr_key_is_complete(key) || !tr_any_group_differs(groups, key->name))
            continue;
        candidates += axis_kind_of(key, ranks) != CONSEQUENCE;
        if (!best || is_better_axis(key, best, ranks))
            best = key;
    }
    if (!best) {
        tr_note(notes, "no setting varies between the runs, so the x axis (ranks) has one point");
        return "ranks";
    }
    /* The result names its axis, so only a choice that could have gone otherwise needs a note. */
    if (candidates > 1 && axis_kind_of(best, ranks) != RANKS) {
        g_autofree char *values = tr_describe_values(best->values);
        tr_note(notes, "the x axis is %s, which varies: %s; --xaxis-parameter chooses another",
                best->name, values);
    }
    return best->name;
}

static bool require_everywhere(const GPtrArray *runs, const char *key, GError **error)
{
    for (size_t i = 0; i < runs->len; i++)
        if (!tr_run_meta(runs->pdata[i], key))
            return tr_require_key(runs, key, error) &&
                   tr_fail(error, TR_ERROR_USAGE,
                           "%s: this run has no '%s' for the x axis; leave it out with --where",
                           ((const tr_run *)runs->pdata[i])->path, key);
    return true;
}

tr_sweep *tr_sweep_new(const GPtrArray *runs, const tr_sweep_opts *opts, tr_notes *notes,
                       GError **error)
{
    GPtrArray *groups = tr_group_runs(runs, opts->group_by, error);
    if (!groups)
        return NULL;
    g_autoptr(tr_sweep) sweep = g_new(tr_sweep, 1);
    *sweep =
        (tr_sweep){.x_keys = g_ptr_array_new(),
                   .groups = groups,
                   .points = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    g_ptr_array_extend(sweep->x_keys, (GPtrArray *)opts->x_keys, NULL, NULL);
    for (size_t k = 0; k < sweep->x_keys->len; k++)
        if (!require_everywhere(runs, sweep->x_keys->pdata[k], error))
            return NULL;
    for (size_t k = 0; k < opts->ignored->len; k++)
        if (!tr_require_key(runs, opts->ignored->pdata[k], error))
            return NULL;

    g_autoptr(GArray) varying = tr_varying_keys(runs);
    g_autoptr(GPtrArray) keys = settings(varying, runs, opts);
    if (sweep->x_keys->len == 0)
        g_ptr_array_add(sweep->x_keys, (char *)choose_x(keys, groups, notes));
    g_autoptr(GPtrArray) all_points = g_ptr_array_new();
    for (size_t g = 0; g < groups->len; g++) {
        GPtrArray *points =
            tr_group_runs(((tr_group *)groups->pdata[g])->runs, sweep->x_keys, NULL);
        g_ptr_array_add(sweep->points, points);
        g_ptr_array_extend(all_points, points, NULL, NULL);
    }
    return tr_check_repeats(all_points, varying, keys, notes, error) ? g_steal_pointer(&sweep)
                                                                     : NULL;
}

void tr_sweep_free(tr_sweep *sweep)
{
    g_ptr_array_unref(sweep->x_keys);
    g_ptr_array_unref(sweep->groups);
    g_ptr_array_unref(sweep->points);
    g_free(sweep);
}

char *tr_meta_for_people(const tr_meta *value)
{
    bool whole = value && value->number == floor(value->number) && fabs(value->number) < 0x1p53 &&
                 !strchr(value->text, '.');
    return g_strdup(whole ? tr_number_fixed(value->number, 0, true).text : tr_meta_text(value));
}

char *tr_sweep_point_label(const tr_sweep *sweep, const tr_group *point, bool for_people)
{
    const GPtrArray *keys = sweep->x_keys;
    if (keys->len == 1 && for_people)
        return tr_meta_for_people(tr_group_meta(point, keys->pdata[0]));
    GString *label = g_string_new(keys->len > 1 ? "(" : "");
    for (size_t k = 0; k < keys->len; k++)
        g_string_append(g_string_append(label, k ? ", " : ""),
                        tr_group_meta(point, keys->pdata[k])->text);
    return g_string_free(g_string_append(label, keys->len > 1 ? ")" : ""), false);
}

char *tr_sweep_axis_label(const tr_sweep *sweep)
{
    GString *label = g_string_new(NULL);
    for (size_t k = 0; k < sweep->x_keys->len; k++)
        g_string_append(g_string_append(label, k ? ", " : ""),
                        tr_key_label(sweep->x_keys->pdata[k]));
    return g_string_free(label, false);
}
