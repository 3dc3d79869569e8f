#include "analysis/runs/sweep.h"

#include "analysis/runs/keys.h"
#include "base/number.h"
#include "base/text.h"
#include "data/vocabulary/labels.h"

static bool lists(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

static bool is_complete(const tr_key *key)
{
    return key->values->pdata[key->values->len - 1];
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

static size_t groups_that_differ(const GPtrArray *groups, const char *key)
{
    size_t count = 0;
    for (size_t g = 0; g < groups->len; g++)
        count += !tr_group_agrees(groups->pdata[g], key);
    return count;
}

/* How likely a key is to be the x axis, the least first. */
typedef enum { CONSEQUENCE, NAME, NUMBER, COUNT, RANKS } axis_kind;

static axis_kind axis_kind_of(const tr_key *key, const tr_key *ranks)
{
    const tr_meta *last = key->values->pdata[key->values->len - 1];
    tr_meaning meaning = tr_meaning_of(key->name, NULL);
    if (tr_name_is(TR_LABEL_CONSEQUENCE, key->name))
        return CONSEQUENCE;
    if (isnan(last->number))
        return NAME;
    /* Cores tell more runs apart than ranks do where a rank has threads. */
    bool is_finer = ranks && meaning.counts == TR_RESOURCE_CORES && !meaning.per &&
                    key->values->len > ranks->values->len;
    return key == ranks || is_finer                ? RANKS
           : meaning.category == TR_CATEGORY_COUNT ? COUNT
                                                   : NUMBER;
}

/* Of one kind, the key with the most values; then one that counts cores, threads or GPUs. */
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
    for (size_t k = 0; k < keys->len; k++)
        ranks =
            strcmp(((const tr_key *)keys->pdata[k])->name, "ranks") == 0 ? keys->pdata[k] : ranks;
    for (size_t k = 0; k < keys->len; k++) {
        const tr_key *key = keys->pdata[k];
        if (is_complete(key) && groups_that_differ(groups, key->name) > 0 &&
            (!best || is_better_axis(key, best, ranks)))
            best = key;
    }
    if (!best) {
        tr_note(notes, "no setting varies between the runs, so the x axis (ranks) has one point");
        return "ranks";
    }
    g_autoptr(GPtrArray) twins = g_ptr_array_new();
    for (size_t k = 0; best == ranks && k < keys->len; k++) {
        const char *name = ((const tr_key *)keys->pdata[k])->name;
        if (keys->pdata[k] != ranks && tr_counts_ranks(name))
            g_ptr_array_add(twins, (char *)name);
    }
    g_autofree char *values = tr_describe_values(best->values);
    g_autofree char *source = tr_text_list(twins, 2);
    tr_note(notes, "the x axis is %s%s%s%s, which varies: %s; --xaxis-parameter chooses another",
            best->name, *source ? " (" : "", source, *source ? ")" : "", values);
    return best->name;
}

/* How many of `others` still differ inside a point once its runs are split by `key`. */
static size_t left_unexplained(const GPtrArray *points, const tr_key *key, const GPtrArray *others)
{
    g_autoptr(GPtrArray) by = g_ptr_array_new();
    g_ptr_array_add(by, (char *)key->name);
    g_autoptr(GHashTable) left = g_hash_table_new(NULL, NULL);
    for (size_t p = 0; p < points->len; p++) {
        g_autoptr(GPtrArray) parts = tr_group_runs(((tr_group *)points->pdata[p])->runs, by, NULL);
        for (size_t k = 0; parts && k < others->len; k++)
            if (groups_that_differ(parts, ((const tr_key *)others->pdata[k])->name) > 0)
                g_hash_table_add(left, others->pdata[k]);
    }
    return g_hash_table_size(left);
}

/* The key to suggest is one that every run has, explains most of the others, and has few values. */
static const tr_key *likely_cause(const GPtrArray *points, const GPtrArray *mixed)
{
    enum { MAX_TRIED = 32, CRITERIA = 4 };
    const tr_key *best = NULL;
    size_t least[CRITERIA] = {0};
    for (size_t k = 0; k < MIN(mixed->len, MAX_TRIED); k++) {
        const tr_key *key = mixed->pdata[k];
        size_t cost[CRITERIA] = {!is_complete(key), left_unexplained(points, key, mixed),
                                 key->values->len, strlen(tr_meta_text(key->values->pdata[0]))};
        size_t c = 0;
        while (c + 1 < CRITERIA && cost[c] == least[c])
            c++;
        if (!best || cost[c] < least[c]) {
            best = key;
            memcpy(least, cost, sizeof least);
        }
    }
    return best;
}

static bool fail_mixed(const GPtrArray *points, const GPtrArray *mixed, GError **error)
{
    const tr_key *best = likely_cause(points, mixed);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (size_t k = 0; k < mixed->len; k++)
        if (mixed->pdata[k] != best)
            g_ptr_array_add(others, (char *)((const tr_key *)mixed->pdata[k])->name);
    size_t p = 0;
    while (tr_group_agrees(points->pdata[p], best->name))
        p++;

    g_autofree char *values = tr_describe_values(best->values);
    g_autofree char *also = tr_text_list(others, 7);
    g_autofree char *condition =
        g_strconcat(best->name, "=", tr_meta_text(best->values->pdata[0]), NULL);
    g_autofree char *where = tr_text_shell_word(condition);
    g_autofree char *key = tr_text_shell_word(best->name);
    const tr_run *run = ((tr_group *)points->pdata[p])->runs->pdata[0];
    bool may_be_regions = strcmp(run->format, "table") == 0 && run->rows == 1 &&
                          isnan(((const tr_meta *)best->values->pdata[0])->number);
    return tr_fail(
        error, TR_ERROR_USAGE,
        "the runs at %s differ in %s (%s)%s%s, so they are not repeats; pass --where %s or "
        "--group-by %s (or --ignore-key %s to average them%s%s%s)",
        ((tr_group *)points->pdata[p])->label, best->name, values, *also ? ", as well as in " : "",
        also, where, key, key, may_be_regions ? ", or --region-column " : "",
        may_be_regions ? key : "", may_be_regions ? " to add them up" : "");
}

static bool check_repeats(const GPtrArray *points, const GArray *varying, const GPtrArray *keys,
                          tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) mixed = g_ptr_array_new();
    g_autoptr(GPtrArray) harmless = g_ptr_array_new();
    for (size_t k = 0; k < varying->len; k++) {
        tr_key *key = &g_array_index(varying, tr_key, k);
        if (groups_that_differ(points, key->name) == 0)
            continue;
        if (g_ptr_array_find((GPtrArray *)keys, key, NULL))
            g_ptr_array_add(mixed, key);
        else
            g_ptr_array_add(harmless, (char *)key->name);
    }
    if (mixed->len > 0)
        return fail_mixed(points, mixed, error);
    guint most = 0;
    for (size_t p = 0; p < points->len; p++)
        most = MAX(most, ((tr_group *)points->pdata[p])->runs->len);
    g_autofree char *list = tr_text_list(harmless, 8);
    if (most > 1 && strcmp(list, "repetition") != 0) /* which says so itself */
        tr_note(notes, "up to %u runs at a point are averaged as repeats; their metadata %s%s",
                most, *list ? "differs only in " : "is the same", list);
    return true;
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
    return check_repeats(all_points, varying, keys, notes, error) ? g_steal_pointer(&sweep) : NULL;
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
