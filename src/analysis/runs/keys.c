#include "analysis/runs/keys.h"

#include "base/text.h"
#include "data/vocabulary/labels.h"

/* A setting is a round number or recurs. A measurement has many digits, and is new in every run. */
static bool looks_measured(const tr_key *key, const GPtrArray *runs)
{
    enum { MANY_DIGITS = 5, MIN_RUNS = 4 };
    size_t precise = 0;
    for (size_t i = 0; i < key->values->len; i++) {
        const tr_meta *value = key->values->pdata[i];
        if (!value || isnan(value->number))
            return false;
        const char *digits = value->text + strspn(value->text, "+-0.");
        precise +=
            value->number != floor(value->number) && strspn(digits, "0123456789.") > MANY_DIGITS;
    }
    return runs->len >= MIN_RUNS && key->values->len == runs->len &&
           4 * precise >= 3 * (size_t)runs->len;
}

bool tr_key_is_incidental(const tr_key *key, const GPtrArray *runs)
{
    return tr_name_is_incidental(key->name) || looks_measured(key, runs);
}

static int by_value(const void *a, const void *b)
{
    return tr_meta_compare(*(const tr_meta *const *)a, *(const tr_meta *const *)b);
}

GPtrArray *tr_key_values(const GPtrArray *runs, const char *key)
{
    GPtrArray *values = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool missing = false;
    for (size_t i = 0; i < runs->len; i++) {
        const tr_meta *value = tr_run_meta(runs->pdata[i], key);
        missing |= !value;
        if (value && g_hash_table_add(seen, (char *)value->text))
            g_ptr_array_add(values, (tr_meta *)value);
    }
    g_ptr_array_sort(values, by_value);
    if (missing)
        g_ptr_array_add(values, NULL);
    return values;
}

static GPtrArray *sorted_keys_of(GHashTable *set)
{
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, set);
    for (void *name = NULL; g_hash_table_iter_next(&all, &name, NULL);)
        g_ptr_array_add(names, name);
    tr_text_sort(names);
    return names;
}

static GPtrArray *all_keys(const GPtrArray *runs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < runs->len; i++) {
        const GArray *entries = ((const tr_run *)runs->pdata[i])->metadata.entries;
        for (size_t e = 0; e < entries->len; e++)
            g_hash_table_add(seen, (char *)g_array_index(entries, tr_meta, e).key);
    }
    return sorted_keys_of(seen);
}

static void clear_key(void *key)
{
    g_ptr_array_unref(((tr_key *)key)->values);
}

/* Run by run, since going key by key would miss the cache at every step. Entries are sorted by
 * key, so each run's are merged with the first run's. */
static GPtrArray *varying_names(const GPtrArray *runs)
{
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    const GArray *first = ((const tr_run *)runs->pdata[0])->metadata.entries;
    for (size_t i = 1; i < runs->len; i++) {
        const GArray *own = ((const tr_run *)runs->pdata[i])->metadata.entries;
        for (size_t f = 0, o = 0; f < first->len || o < own->len;) {
            const tr_meta *a = &g_array_index(first, tr_meta, f),
                          *b = &g_array_index(own, tr_meta, o);
            int order = f == first->len    ? 1
                        : o == own->len    ? -1
                        : a->key == b->key ? 0
                                           : strcmp(a->key, b->key);
            if (order != 0 || strcmp(a->text, b->text) != 0)
                g_hash_table_add(found, (char *)(order <= 0 ? a : b)->key);
            f += order <= 0;
            o += order >= 0;
        }
    }
    return sorted_keys_of(found);
}

GArray *tr_varying_keys(const GPtrArray *runs)
{
    GArray *keys = g_array_new(false, false, sizeof(tr_key));
    g_array_set_clear_func(keys, clear_key);
    if (runs->len == 0)
        return keys;
    g_autoptr(GPtrArray) names = varying_names(runs);
    for (size_t i = 0; i < names->len; i++) {
        tr_key key = {.name = names->pdata[i], .values = tr_key_values(runs, names->pdata[i])};
        g_array_append_val(keys, key);
    }
    return keys;
}

/* A long value is shown from the word in which it differs from its neighbours, as paths do late. */
static char *abridge(const GPtrArray *values, size_t index)
{
    enum { LONGEST = 28 };
    const char *text = tr_meta_text(values->pdata[index]);
    size_t word = 0;
    for (size_t n = index - (index > 0); n <= index + 1 && n < values->len; n++) {
        const char *other = tr_meta_text(values->pdata[n]);
        for (size_t i = 0; n != index && text[i] && text[i] == other[i]; i++)
            word = strchr("/ ,:", text[i]) ? MAX(word, i) : word;
    }
    bool is_cut = word > 1 && strlen(text) > LONGEST;
    g_autofree char *rest = g_strconcat(is_cut ? "…" : "", text + (is_cut ? word : 0), NULL);
    return tr_text_shorten(rest, LONGEST);
}

char *tr_describe_values(const GPtrArray *values)
{
    enum { MAX_NUMBERS = 7, MAX_TEXTS = 4 };
    const tr_meta *first = values->pdata[0], *last = values->pdata[values->len - 1];
    bool numbers = last && !isnan(last->number);
    if (numbers && values->len > MAX_NUMBERS)
        return g_strdup_printf("%s to %s (%u values)", first->text, last->text, values->len);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < values->len; i++)
        g_ptr_array_add(texts, abridge(values, i));
    return tr_text_list(texts, numbers ? MAX_NUMBERS : MAX_TEXTS);
}

bool tr_require_key(const GPtrArray *runs, const char *key, GError **error)
{
    for (size_t i = 0; i < runs->len; i++)
        if (tr_run_meta(runs->pdata[i], key))
            return true;
    if (!error)
        return false;
    g_autoptr(GPtrArray) known = all_keys(runs);
    return tr_fail_unknown(error, "metadata key", key, known);
}

const char *tr_key_label(const char *key)
{
    static const char *const LABELS[][2] = {
        {"n_nodes", "Node(s)"},
        {"numhosts", "Node(s)"},
        {"n_resources", "MPI Ranks"},
        {"ranks", "MPI Ranks"},
        {"jobsize", "MPI Ranks"},
        {"mpi.world.size", "MPI Ranks"},
        {"total_problem_size", "Total Problem Size"},
        {"process_problem_size", "Process Problem Size"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(LABELS); i++)
        if (strcmp(key, LABELS[i][0]) == 0)
            return LABELS[i][1];
    return key;
}

void tr_add_numeric_keys(const tr_run *run, GPtrArray *keys)
{
    const GArray *entries = run->metadata.entries;
    for (size_t e = 0; e < entries->len; e++)
        if (!isnan(g_array_index(entries, tr_meta, e).number))
            g_ptr_array_add(keys, (char *)g_array_index(entries, tr_meta, e).key);
}
