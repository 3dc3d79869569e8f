#include "analysis/history/subjects.h"

#include "analysis/runs/keys.h"
#include "analysis/runs/where.h"
#include "base/text.h"

static void free_subject(tr_subject *subject)
{
    g_free(subject->benchmark);
    g_free(subject->machine);
    g_free(subject->configuration);
    g_free(subject);
}

GPtrArray *tr_subjects_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)free_subject);
}

char *tr_subject_title(const tr_subject *s)
{
    return g_strconcat(s->benchmark, s->machine ? " on " : "", s->machine ? s->machine : "",
                       s->configuration ? " (" : NULL, s->configuration, ")", NULL);
}

bool tr_fits_any(const GPtrArray *patterns, const char *name)
{
    for (size_t i = 0; patterns && i < patterns->len; i++)
        if (g_pattern_match_simple(patterns->pdata[i], name))
            return true;
    return !patterns || patterns->len == 0;
}

static GPtrArray *runs_of(const tr_ledger *ledger, const bool *chosen)
{
    GPtrArray *runs = g_ptr_array_new();
    for (size_t s = 0; s < ledger->setups->len; s++)
        if (!chosen || chosen[s])
            g_ptr_array_add(runs, ((tr_setup *)ledger->setups->pdata[s])->run);
    return runs;
}

bool *tr_choose_setups(const tr_ledger *ledger, const GPtrArray *benchmarks, const GPtrArray *where,
                       GError **error)
{
    g_autoptr(GPtrArray) runs = runs_of(ledger, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    g_autofree bool *chosen = g_new0(bool, ledger->setups->len + 1);
    if (where && !tr_keep_runs(runs, where, error))
        return NULL;
    for (size_t r = 0; r < runs->len; r++)
        if (tr_fits_any(benchmarks, tr_run_meta(runs->pdata[r], TR_BENCHMARK)->text))
            g_hash_table_add(kept, runs->pdata[r]);
    for (size_t s = 0; s < ledger->setups->len; s++)
        chosen[s] = g_hash_table_contains(kept, ((tr_setup *)ledger->setups->pdata[s])->run);
    if (g_hash_table_size(kept) > 0 || runs->len == 0)
        return g_steal_pointer(&chosen);
    g_autoptr(GPtrArray) values = tr_key_values(runs, TR_BENCHMARK);
    for (size_t v = 0; v < values->len; v++)
        g_ptr_array_add(names, (char *)tr_meta_text(values->pdata[v]));
    tr_fail_unknown(error, "benchmark", benchmarks->pdata[0], names);
    return NULL;
}

/* For each setup its one commit; SEVERAL if it has more, and NULL if it is not chosen. */
static const char SEVERAL[] = "";
static const char **commits_of_setups(const tr_ledger *ledger, const bool *chosen)
{
    const char **commits = g_new0(const char *, ledger->setups->len + 1);
    for (size_t e = 0; e < ledger->entries->len; e++) {
        const tr_entry *entry = tr_ledger_entry(ledger, e);
        const char **own = &commits[entry->setup->index];
        if (chosen[entry->setup->index] && entry->stamp.commit)
            *own = !*own || *own == entry->stamp.commit ? entry->stamp.commit : SEVERAL;
    }
    return commits;
}

/* Two values may be a real change of the configuration, so it takes a few to tell. */
static bool is_fleeting(const tr_ledger *ledger, const char **commits, const char *key)
{
    enum { MIN_COMMITS = 4 };
    g_autoptr(GHashTable) commit_of_value = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t s = 0; s < ledger->setups->len; s++) {
        const char *value = commits[s] ? tr_setup_get(ledger->setups->pdata[s], key) : NULL;
        const char *earlier = value ? g_hash_table_lookup(commit_of_value, value) : NULL;
        if (value && (commits[s] == SEVERAL || (earlier && earlier != commits[s])))
            return false;
        if (value && g_hash_table_insert(commit_of_value, (char *)value, (char *)commits[s]))
            g_hash_table_add(seen, (char *)commits[s]);
    }
    return g_hash_table_size(seen) >= MIN_COMMITS;
}

void tr_find_fleeting_keys(const tr_ledger *ledger, const bool *chosen, GPtrArray *ignored,
                           tr_notes *notes)
{
    g_autofree const char **commits = commits_of_setups(ledger, chosen);
    g_autoptr(GPtrArray) runs = runs_of(ledger, chosen);
    g_autoptr(GArray) keys = tr_varying_keys(runs);
    for (size_t k = 0; k < keys->len; k++) {
        const char *key = g_array_index(keys, tr_key, k).name;
        if (strcmp(key, TR_BENCHMARK) == 0 ||
            g_ptr_array_find_with_equal_func(ignored, key, g_str_equal, NULL) ||
            !is_fleeting(ledger, commits, key))
            continue;
        if (strcmp(key, TR_MACHINE) == 0) {
            tr_note(notes,
                    "no machine has more than one commit; if they are alike, name them as one "
                    "with `history add --machine`, or use --ignore-key machine");
        } else {
            tr_note(notes, "'%s' is new with every commit, so it is not taken for a setting", key);
            g_ptr_array_add(ignored, (char *)key);
        }
    }
}

/* A setup's values under the keys that count: the benchmark, the machine, then the others. */
typedef struct {
    size_t setup, keys;
    const char **values;
} row;

enum { BENCHMARK, MACHINE, FIRST_SETTING };

static int compare_keys_of(const row *a, const row *b, size_t keys)
{
    int order = 0;
    for (size_t k = 0; order == 0 && k < keys; k++) {
        const char *x = a->values[k], *y = b->values[k];
        order = !x || !y ? !x - !y : strcmp(x, y) == 0 ? 0 : tr_text_compare(x, y);
    }
    return order;
}

static int by_values(const void *a, const void *b)
{
    return compare_keys_of(a, b, ((const row *)a)->keys);
}

/* What follows from the parameters comes after them, so that it is not needed in a title. */
static int by_relevance(const void *a, const void *b)
{
    static GRegex *derived;
    const char *keys[] = {*(const char *const *)a, *(const char *const *)b};
    int ranks[2];
    for (size_t i = 0; i < 2; i++)
        ranks[i] = tr_text_matches(&derived, "^(env|build|input)\\.", keys[i]) +
                   2 * (strcmp(keys[i], "command") == 0);
    return ranks[0] != ranks[1] ? ranks[0] - ranks[1] : strcmp(keys[0], keys[1]);
}

static GPtrArray *list_keys(const tr_ledger *ledger, const bool *chosen, const GPtrArray *ignored)
{
    g_autoptr(GPtrArray) runs = runs_of(ledger, chosen);
    g_autoptr(GArray) varying = tr_varying_keys(runs);
    GPtrArray *keys = g_ptr_array_new();
    for (size_t k = 0; k < varying->len; k++) {
        const char *key = g_array_index(varying, tr_key, k).name;
        if (strcmp(key, TR_BENCHMARK) != 0 && strcmp(key, TR_MACHINE) != 0 &&
            (ignored->len == 0 || !tr_fits_any(ignored, key)))
            g_ptr_array_add(keys, (char *)key);
    }
    g_ptr_array_sort(keys, by_relevance);
    g_ptr_array_insert(keys, BENCHMARK,
                       ignored->len > 0 && tr_fits_any(ignored, TR_BENCHMARK) ? "" : TR_BENCHMARK);
    g_ptr_array_insert(keys, MACHINE,
                       ignored->len > 0 && tr_fits_any(ignored, TR_MACHINE) ? "" : TR_MACHINE);
    return keys;
}

/* A build gains an option, and a detached checkout has no branch. Neither starts a new history: the
 * runs that lack such a setting count as having the value that most of the benchmark's runs have.
 */
static void fill_gaps(row *rows, size_t count, const GPtrArray *keys, const size_t *entries)
{
    static GRegex *may_lack;
    for (size_t k = FIRST_SETTING; k < keys->len; k++) {
        if (!tr_text_matches(&may_lack, "^(build|input)\\.|^" TR_BRANCH "$", keys->pdata[k]))
            continue;
        g_autoptr(GHashTable) tally = g_hash_table_new(g_str_hash, g_str_equal);
        const char *usual = NULL;
        for (size_t r = 0, most = 0; r < count; r++) {
            const char *value = rows[r].values[k];
            size_t all =
                value ? GPOINTER_TO_SIZE(g_hash_table_lookup(tally, value)) + entries[rows[r].setup]
                      : 0;
            if (value)
                g_hash_table_insert(tally, (char *)value, GSIZE_TO_POINTER(all));
            usual = all > most ? value : usual;
            most = MAX(most, all);
        }
        for (size_t r = 0; r < count; r++)
            rows[r].values[k] = rows[r].values[k] ? rows[r].values[k] : usual;
    }
}

/* In sorted rows, a key is needed if it is the first in which two neighbours on one machine differ.
 */
static void add_subjects(const row *rows, size_t count, const GPtrArray *keys, GPtrArray *subjects,
                         const tr_subject **by_setup)
{
    g_autofree bool *is_needed = g_new0(bool, keys->len);
    for (size_t r = 1; r < count; r++) {
        size_t k = 0;
        while (k < keys->len && g_strcmp0(rows[r - 1].values[k], rows[r].values[k]) == 0)
            k++;
        if (k < keys->len)
            is_needed[k] = true;
    }
    for (size_t r = 0; r < count; r++) {
        const char **values = rows[r].values;
        if (r == 0 || by_values(&rows[r - 1], &rows[r]) != 0) {
            GString *text = g_string_new(NULL);
            for (size_t k = FIRST_SETTING; k < keys->len; k++)
                if (is_needed[k] && values[k])
                    g_string_append_printf(text, "%s%s=%s", text->len > 0 ? ", " : "",
                                           (char *)keys->pdata[k], values[k]);
            tr_subject subject = {g_strdup(values[BENCHMARK] ? values[BENCHMARK] : "all"),
                                  g_strdup(values[MACHINE]), g_string_free(text, text->len == 0)};
            g_ptr_array_add(subjects, g_memdup2(&subject, sizeof subject));
        }
        by_setup[rows[r].setup] = subjects->pdata[subjects->len - 1];
    }
}

const tr_subject **tr_find_subjects(const tr_ledger *ledger, const bool *chosen,
                                    const GPtrArray *ignored, GPtrArray *subjects)
{
    size_t setups = ledger->setups->len, count = 0;
    g_autoptr(GPtrArray) keys = list_keys(ledger, chosen, ignored);
    g_autofree const char **values = g_new(const char *, setups * keys->len + 1);
    g_autofree row *rows = g_new(row, setups + 1);
    g_autofree size_t *entries = g_new0(size_t, setups + 1);
    for (size_t e = 0; e < ledger->entries->len; e++)
        entries[tr_ledger_entry(ledger, e)->setup->index]++;
    for (size_t s = 0; s < setups; s++) {
        rows[count] = (row){s, keys->len, values + s * keys->len};
        for (size_t k = 0; k < keys->len; k++)
            rows[count].values[k] = tr_setup_get(ledger->setups->pdata[s], keys->pdata[k]);
        count += chosen[s];
    }
    qsort(rows, count, sizeof *rows, by_values);
    const tr_subject **by_setup = g_new0(const tr_subject *, setups + 1);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_keys_of(&rows[first], &rows[end], BENCHMARK + 1) == 0)
            end++;
        fill_gaps(rows + first, end - first, keys, entries);
        qsort(rows + first, end - first, sizeof *rows, by_values);
        add_subjects(rows + first, end - first, keys, subjects, by_setup);
    }
    return by_setup;
}

void tr_drop_common_machine(const GPtrArray *subjects)
{
    tr_subject **all = (tr_subject **)subjects->pdata;
    for (size_t i = 1; i < subjects->len; i++)
        if (g_strcmp0(all[i]->machine, all[0]->machine) != 0)
            return;
    for (size_t i = 0; i < subjects->len; i++)
        g_clear_pointer(&all[i]->machine, g_free);
}
