#include "analysis/model/design.h"

#include "analysis/runs/keys.h"
#include "base/bounds.h"
#include "base/number.h"
#include "base/text.h"
#include "data/model/points.h"

static bool lists(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

static bool is_numeric(const tr_key *key)
{
    const tr_meta *last = key->values->pdata[key->values->len - 1]; /* numbers come first */
    return last && !isnan(last->number);
}

/* Those that the files name, in their order; else the ranks, then the other settings. */
static GPtrArray *list_candidates(const GPtrArray *runs, const tr_sweep_opts *opts, bool *are_named)
{
    const tr_run *first = runs->pdata[0];
    g_autoptr(GArray) varying = tr_varying_keys(runs);
    g_autoptr(GPtrArray) usable = g_ptr_array_new();
    GPtrArray *settings = g_ptr_array_new();
    for (size_t k = 0; k < varying->len; k++) {
        const tr_key *key = &g_array_index(varying, tr_key, k);
        if (!is_numeric(key) || lists(opts->group_by, key->name) || lists(opts->ignored, key->name))
            continue;
        g_ptr_array_add(usable, (char *)key->name);
        if (!tr_key_is_incidental(key, runs))
            g_ptr_array_insert(settings, strcmp(key->name, "ranks") == 0 ? 0 : -1,
                               (char *)key->name);
    }
    *are_named = false;
    for (size_t k = 0; k < TR_MAX_PARAMETERS && first->parameters[k]; k++) {
        if (!lists(usable, first->parameters[k]))
            continue;
        g_ptr_array_set_size(settings, *are_named ? (int)settings->len : 0);
        g_ptr_array_add(settings, (char *)first->parameters[k]);
        *are_named = true;
    }
    return settings;
}

static size_t count_points(const GPtrArray *runs, const GPtrArray *keys)
{
    g_autoptr(GPtrArray) points = tr_group_runs(runs, keys, NULL);
    return points ? points->len : 0;
}

/* In a sparse design every point may have its own value of a parameter that is not tied at all. A
 * tied one is a function of a single other, or, among plain settings, of the others together. */
static bool is_tied(const GPtrArray *runs, const GPtrArray *chosen, const char *key, bool jointly)
{
    for (size_t k = 0; k < chosen->len; k++) {
        g_autoptr(GPtrArray) keys = g_ptr_array_new();
        for (size_t i = jointly ? 0 : k; i <= k; i++)
            g_ptr_array_add(keys, chosen->pdata[i]);
        g_autoptr(GPtrArray) points = tr_group_runs(runs, keys, NULL);
        size_t rises = 0, falls = 0;
        for (size_t i = 1; i < points->len; i++) {
            int order = tr_meta_compare(tr_group_meta(points->pdata[i], key),
                                        tr_group_meta(points->pdata[i - 1], key));
            rises += order > 0;
            falls += order < 0;
        }
        g_ptr_array_add(keys, (char *)key);
        if (count_points(runs, keys) == points->len && (jointly || rises == 0 || falls == 0))
            return true;
    }
    return false;
}

static GPtrArray *choose_parameters(const GPtrArray *runs, const tr_sweep_opts *opts,
                                    bool keep_tied, tr_notes *notes)
{
    bool is_given = opts->x_keys->len > 0, are_named = true;
    g_autoptr(GPtrArray) candidates = is_given ? g_ptr_array_ref((GPtrArray *)opts->x_keys)
                                               : list_candidates(runs, opts, &are_named);
    g_autoptr(GPtrArray) tied = g_ptr_array_new();
    GPtrArray *chosen = g_ptr_array_new();
    for (size_t k = 0; k < candidates->len && chosen->len <= TR_MAX_PARAMETERS; k++) {
        const char *key = g_intern_string(candidates->pdata[k]);
        bool follows = tr_require_key(runs, key, NULL) && count_points(runs, chosen) > 0 &&
                       is_tied(runs, chosen, key, !are_named);
        bool is_ranks_again =
            tr_counts_ranks(key) && g_ptr_array_find(chosen, g_intern_string("ranks"), NULL);
        if (follows && !is_ranks_again)
            g_ptr_array_add(tied, (char *)key);
        if (!follows || (keep_tied && are_named))
            g_ptr_array_add(chosen, (char *)key);
    }
    g_autofree char *list = tr_text_list(chosen, TR_MAX_PARAMETERS),
                    *others = tr_text_list(tied, 6);
    if (*others && keep_tied && are_named)
        tr_note(notes,
                "%s only moves with another parameter, so Extra-P's method finds neither's effect; "
                "choose one with --parameter",
                others);
    else if (*others)
        tr_note(
            notes,
            "the models are in %s; %s only move%s along, and a forecast assumes that this goes on",
            list, others, tied->len == 1 ? "s" : "");
    return chosen;
}

tr_sweep *tr_model_sweep(const GPtrArray *runs, const tr_sweep_opts *opts, bool keep_tied,
                         tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) keys = choose_parameters(runs, opts, keep_tied, notes);
    g_autofree char *list = tr_text_list(keys, TR_MAX_PARAMETERS + 1);
    if (keys->len == 0 || keys->len > TR_MAX_PARAMETERS) {
        if (keys->len == 0)
            g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                        "no number in the metadata varies between the runs, so there is nothing to "
                        "model in; --pattern takes one from the files' names");
        else
            g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                        "%s vary, but a model has at most %d parameters; choose with --parameter "
                        "and --where",
                        list, TR_MAX_PARAMETERS);
        return NULL;
    }
    return tr_sweep_new(runs, &(tr_sweep_opts){keys, opts->group_by, opts->ignored}, notes, error);
}

static int by_first_run(const void *left, const void *right, void *places)
{
    size_t a =
        GPOINTER_TO_SIZE(g_hash_table_lookup(places, (*(tr_group *const *)left)->runs->pdata[0]));
    size_t b =
        GPOINTER_TO_SIZE(g_hash_table_lookup(places, (*(tr_group *const *)right)->runs->pdata[0]));
    return (a > b) - (a < b);
}

static bool check_values(const tr_models *models, size_t k, tr_notes *notes, GError **error)
{
    g_autoptr(GArray) values =
        tr_distinct_values(models->points->data, models->points->len, sizeof(tr_coordinate), k);
    const char *name = models->parameters[k];
    if (values->len < 3)
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s%s%s has only %u value%s, and a model needs three; measure more%s",
                       models->group, *models->group ? ": " : "", name, values->len,
                       tr_plural(values->len),
                       models->dimensions > 1 ? ", or pass it to --where or --group-by" : "");
    if (values->len < 5)
        tr_note(notes,
                "%s has only %u values; with fewer than five, a model is little more than a guess",
                name, values->len);
    return true;
}

tr_models *tr_models_for_group(const tr_study *study, tr_sweep *sweep, size_t group,
                               tr_notes *notes, GError **error)
{
    g_autoptr(tr_models) models =
        tr_models_new(study->tree, ((tr_group *)sweep->groups->pdata[group])->label);
    GPtrArray *points = sweep->points->pdata[group];
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < study->runs->len; i++)
        g_hash_table_insert(places, study->runs->pdata[i], GSIZE_TO_POINTER(i));
    models->dimensions = sweep->x_keys->len;
    if (models->dimensions > 1)
        g_ptr_array_sort_with_data(points, by_first_run, places);
    bool ok = points->len <= TR_MAX_MODEL_POINTS ||
              tr_fail(error, TR_ERROR_USAGE, "%u points are more than the limit of %d for a model",
                      points->len, TR_MAX_MODEL_POINTS);
    for (size_t i = 0; ok && i < points->len; i++) {
        tr_coordinate at = {0};
        for (size_t k = 0; ok && k < models->dimensions; k++) {
            const tr_meta *value = tr_group_meta(
                points->pdata[i], models->parameters[k] = g_intern_string(sweep->x_keys->pdata[k]));
            at.x[k] = value->number;
            ok = (at.x[k] >= 0 && at.x[k] <= 1e30) ||
                 tr_fail(error, TR_ERROR_USAGE,
                         "the parameter %s is '%.60s'; it has to be a number from 0 to 1e30",
                         value->key, value->text);
        }
        g_array_append_val(models->points, at);
    }
    for (size_t k = 0; ok && k < models->dimensions; k++)
        ok = check_values(models, k, notes, error);
    return ok ? g_steal_pointer(&models) : NULL;
}

/* A key that is no parameter may be named, if that changes nothing or cannot be helped. */
static bool check_other_key(const tr_models *models, const tr_group *runs, const char *key,
                            double value, tr_notes *notes, GError **error)
{
    const tr_meta *own = tr_group_meta(runs, key);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t k = 0; k < models->dimensions; k++)
        g_ptr_array_add(known, (char *)models->parameters[k]);
    if (!own)
        return tr_fail_unknown(error, "parameter", key, known);
    if (!tr_group_agrees(runs, key))
        tr_note(notes, "%s is no parameter of the models, so its value in --predict has no effect",
                key);
    else if (own->number != value)
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s is %s in every run, so there is no forecast for another value", key,
                       own->text);
    return true;
}

bool tr_models_add_target(tr_models *models, const tr_group *runs, const char *text,
                          tr_notes *notes, GError **error)
{
    tr_coordinate at = tr_models_largest(models);
    bool named[TR_MAX_PARAMETERS] = {0}, any = false;
    for (tr_str rest = tr_str_of(text); rest.size > 0;) {
        tr_str number = tr_str_take_until(&rest, ',');
        bool is_bare = models->dimensions == 1 && !tr_str_holds(number, "=") && !strchr(text, ',');
        g_autofree char *key = is_bare ? g_strdup(models->parameters[0])
                                       : tr_str_dup(tr_str_trim(tr_str_take_until(&number, '=')));
        double value = 0;
        if (!tr_parse_number(tr_str_trim(number), &value) || value < 0 || value > 1e30)
            return tr_fail(error, TR_ERROR_USAGE,
                           "--predict takes values from 0 to 1e30, as in '%s=1024', not '%s'",
                           models->parameters[0], text);
        size_t k = 0;
        while (k < models->dimensions && strcmp(models->parameters[k], key) != 0 &&
               tr_group_meta(runs, key) != tr_group_meta(runs, models->parameters[k]))
            k++;
        if (k == models->dimensions && !check_other_key(models, runs, key, value, notes, error))
            return false;
        if (k < models->dimensions) {
            at.x[k] = value;
            any = named[k] = true;
        }
    }
    for (size_t k = 0; any && k < models->dimensions; k++)
        if (!named[k])
            tr_note(notes, "where --predict leaves out %s, it is at its largest value, %s",
                    models->parameters[k], tr_number_exact(at.x[k]).text);
    g_array_append_val(models->targets, at);
    return any || tr_fail(error, TR_ERROR_USAGE,
                          "--predict '%s' names no parameter of the models, such as %s; "
                          "--parameter chooses those",
                          text, models->parameters[0]);
}
