#include "analysis/runs/repeats.h"

#include "analysis/runs/keys.h"
#include "base/text.h"
#include "data/vocabulary/labels.h"

bool tr_any_group_differs(const GPtrArray *groups, const char *key)
{
    for (size_t g = 0; g < groups->len; g++)
        if (!tr_group_agrees(groups->pdata[g], key))
            return true;
    return false;
}

/* The runs at each point, split by further keys. */
typedef struct {
    GPtrArray *parts;       /* of tr_group */
    GPtrArray *unexplained; /* the keys that still differ within one of those */
    GPtrArray *owned;
} split;

static void clear_split(split *s)
{
    g_ptr_array_unref(s->parts);
    g_ptr_array_unref(s->unexplained);
    g_ptr_array_unref(s->owned);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(split, clear_split)

static split split_by(const GPtrArray *points, const GPtrArray *mixed, const GPtrArray *by)
{
    split s = {g_ptr_array_new(), g_ptr_array_new(),
               g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    for (size_t p = 0; p < points->len; p++) {
        GPtrArray *own = tr_group_runs(((tr_group *)points->pdata[p])->runs, by, NULL);
        if (!own) /* no run at this point has the key */
            continue;
        g_ptr_array_add(s.owned, own);
        g_ptr_array_extend(s.parts, own, NULL, NULL);
    }
    for (size_t k = 0; k < mixed->len; k++)
        if (tr_any_group_differs(s.parts, ((const tr_key *)mixed->pdata[k])->name))
            g_ptr_array_add(s.unexplained, mixed->pdata[k]);
    return s;
}

static size_t left_unexplained(const GPtrArray *points, const tr_key *key, const GPtrArray *mixed)
{
    g_autoptr(GPtrArray) by = g_ptr_array_new();
    g_ptr_array_add(by, (char *)key->name);
    g_auto(split) s = split_by(points, mixed, by);
    return s.unexplained->len;
}

static guint most_runs(const GPtrArray *points)
{
    guint most = 0;
    for (size_t p = 0; p < points->len; p++)
        most = MAX(most, ((tr_group *)points->pdata[p])->runs->len);
    return most;
}

/* The key to suggest is one that every run has, and that does not just follow from another. It has
 * no more values than a point has runs, or it would change along x. Then it is no count of
 * resources, explains most of the others, and has few values. */
static const tr_key *likely_cause(const GPtrArray *points, const GPtrArray *mixed)
{
    enum { MAX_TRIED = 32, CRITERIA = 7 };
    const tr_key *best = NULL;
    size_t least[CRITERIA] = {0};
    for (size_t k = 0; k < MIN(mixed->len, MAX_TRIED); k++) {
        const tr_key *key = mixed->pdata[k];
        size_t cost[CRITERIA] = {!tr_key_is_complete(key),
                                 tr_name_is(TR_LABEL_CONSEQUENCE, key->name),
                                 key->values->len > most_runs(points),
                                 tr_meaning_of(key->name, NULL).category == TR_CATEGORY_COUNT,
                                 left_unexplained(points, key, mixed),
                                 key->values->len,
                                 strlen(tr_meta_text(key->values->pdata[0]))};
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

/* "A,B": `cause`, and the further keys that it takes to part the runs into repeats. */
static char *all_causes(const GPtrArray *points, const GPtrArray *mixed, const tr_key *cause)
{
    enum { MAX_CAUSES = 5 };
    g_autoptr(GPtrArray) by = g_ptr_array_new();
    while (cause && by->len < MAX_CAUSES) {
        g_ptr_array_add(by, (char *)cause->name);
        g_auto(split) s = split_by(points, mixed, by);
        cause = likely_cause(s.parts, s.unexplained);
    }
    g_ptr_array_add(by, NULL);
    return g_strjoinv(",", (char **)by->pdata);
}

/* "KEY=VALUE" for the value that most runs have, as a word for the shell. */
static char *usual_condition(const GPtrArray *points, const tr_key *key)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t p = 0; p < points->len; p++) {
        const GPtrArray *runs = ((tr_group *)points->pdata[p])->runs;
        for (size_t i = 0; i < runs->len; i++) {
            char *text = (char *)tr_meta_text(tr_run_meta(runs->pdata[i], key->name));
            g_hash_table_insert(
                counts, text,
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, text)) + 1));
        }
    }
    const char *usual = tr_meta_text(key->values->pdata[0]);
    for (size_t v = 1; v < key->values->len && key->values->pdata[v]; v++) {
        const char *text = tr_meta_text(key->values->pdata[v]);
        if (GPOINTER_TO_UINT(g_hash_table_lookup(counts, text)) >
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, usual)))
            usual = text;
    }
    g_autofree char *condition = g_strconcat(key->name, "=", usual, NULL);
    return tr_text_shell_word(condition);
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
    const tr_group *point = points->pdata[p];
    const tr_run *run = point->runs->pdata[0];
    g_autofree char *causes = all_causes(points, mixed, best);

    g_autofree char *values = tr_describe_values(best->values), *also = tr_text_list(others, 7),
                    *where = usual_condition(points, best), *key = tr_text_shell_word(best->name),
                    *keys = tr_text_shell_word(causes);
    bool may_be_regions = strcmp(run->format, "table") == 0 && run->rows == 1 && others->len == 0 &&
                          isnan(((const tr_meta *)best->values->pdata[0])->number);
    g_autofree char *as_regions =
        may_be_regions ? g_strdup_printf(", or --region-column %s to add them up", key)
                       : g_strdup("");
    return tr_fail(
        error, TR_ERROR_USAGE,
        "the runs at %s differ in %s (%s)%s%s, so they are not repeats; pass --where %s or "
        "--group-by %s (or --ignore-key %s to average them%s)",
        point->label, best->name, values, *also ? ", as well as in " : "", also, where, keys, key,
        as_regions);
}

/* Runs that number themselves, and differ at most in their dates besides, need no note. */
static bool are_plain_repeats(GPtrArray *differing)
{
    bool are_numbered =
        g_ptr_array_find_with_equal_func(differing, "repetition", g_str_equal, NULL);
    bool are_dated = g_ptr_array_find_with_equal_func(differing, "date", g_str_equal, NULL);
    return are_numbered && differing->len == (are_dated ? 2 : 1);
}

bool tr_check_repeats(const GPtrArray *points, const GArray *varying, const GPtrArray *keys,
                      tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) mixed = g_ptr_array_new();
    g_autoptr(GPtrArray) harmless = g_ptr_array_new();
    for (size_t k = 0; k < varying->len; k++) {
        tr_key *key = &g_array_index(varying, tr_key, k);
        if (!tr_any_group_differs(points, key->name))
            continue;
        if (g_ptr_array_find((GPtrArray *)keys, key, NULL))
            g_ptr_array_add(mixed, key);
        else
            g_ptr_array_add(harmless, (char *)key->name);
    }
    if (mixed->len > 0)
        return fail_mixed(points, mixed, error);
    guint most = most_runs(points);
    g_autofree char *list = tr_text_list(harmless, 8);
    if (most > 1 && !are_plain_repeats(harmless))
        tr_note(notes, "up to %u runs at a point are averaged as repeats; their metadata %s%s",
                most, *list ? "differs only in " : "is the same", list);
    return true;
}
