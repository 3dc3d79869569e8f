#include "analysis/compare/recorded.h"

#include "analysis/compare/judge.h"
#include "analysis/history/subjects.h"
#include "analysis/history/tracks.h"
#include "analysis/history/warnings.h"
#include "analysis/runs/keys.h"
#include "base/text.h"
#include "data/vocabulary/counts.h"

enum { MAX_LISTED = 4 };

typedef struct {
    const tr_ledger *ledger;
    size_t first_new_source;
    GArray *placed;
    bool *has[TR_SIDES]; /* for each setup, whether that side has runs of it */
    GPtrArray *ignored;  /* keys */
} sets;

static void clear_sets(sets *s)
{
    g_array_unref(s->placed);
    g_free(s->has[TR_OLD]);
    g_free(s->has[TR_NEW]);
    g_ptr_array_unref(s->ignored);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sets, clear_sets)

static uint32_t side_of(const sets *s, size_t source)
{
    return source < s->first_new_source ? TR_OLD : TR_NEW;
}

/* In place of a first new source: the entries are pairs, each with its old run first. */
static const size_t IN_PAIRS = SIZE_MAX;

static sets place(const tr_ledger *ledger, size_t first_new_source, const bool *chosen)
{
    size_t setups = ledger->setups->len;
    sets s = {ledger,
              first_new_source,
              g_array_new(false, false, sizeof(tr_placed)),
              {g_new0(bool, setups + 1), g_new0(bool, setups + 1)},
              g_ptr_array_new()};
    for (uint32_t e = 0; e < ledger->entries->len; e++) {
        const tr_entry *entry = tr_ledger_entry(ledger, e);
        size_t setup = entry->setup->index;
        tr_placed placed = {e, first_new_source == IN_PAIRS ? e % TR_SIDES
                                                            : side_of(&s, entry->source)};
        s.has[placed.commit][setup] = chosen[setup];
        if (chosen[setup])
            g_array_append_val(s.placed, placed);
    }
    for (size_t f = 0; f < ledger->failures->len; f++) {
        const tr_failure *failure = &g_array_index(ledger->failures, tr_failure, f);
        s.has[side_of(&s, failure->source)][failure->setup->index] = chosen[failure->setup->index];
    }
    return s;
}

static bool share_a_value(const sets *s, const char *key)
{
    g_autoptr(GHashTable) old = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t side = 0; side < TR_SIDES; side++)
        for (size_t i = 0; i < s->ledger->setups->len; i++) {
            const char *value = tr_setup_get(s->ledger->setups->pdata[i], key);
            if (s->has[side][i] && side == TR_OLD)
                g_hash_table_add(old, (char *)(value ? value : ""));
            else if (s->has[side][i] && g_hash_table_contains(old, value ? value : ""))
                return true;
        }
    return false;
}

static size_t count_subjects(const sets *s)
{
    g_autoptr(GPtrArray) subjects = tr_subjects_new();
    for (size_t side = 0; side < TR_SIDES; side++)
        g_free(tr_find_subjects(s->ledger, s->has[side], s->ignored, subjects));
    return subjects->len;
}

/* A setting in which all old runs differ from all new ones is what is being compared, unless it is
 * also all that keeps the runs of one side apart. */
static void ignore_what_is_compared(sets *s, tr_notes *notes)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new(), found = g_ptr_array_new();
    for (size_t i = 0; i < s->ledger->setups->len; i++)
        if (s->has[TR_OLD][i] || s->has[TR_NEW][i])
            g_ptr_array_add(runs, ((tr_setup *)s->ledger->setups->pdata[i])->run);
    g_autoptr(GArray) keys = tr_varying_keys(runs);
    size_t subjects = count_subjects(s);
    for (size_t k = 0; k < keys->len; k++) {
        char *key = (char *)g_array_index(keys, tr_key, k).name;
        if (share_a_value(s, key) || (s->ignored->len > 0 && tr_fits_any(s->ignored, key)))
            continue;
        g_ptr_array_add(s->ignored, key);
        if (count_subjects(s) < subjects)
            g_ptr_array_set_size(s->ignored, (int)s->ignored->len - 1);
        else
            g_ptr_array_add(found, key);
    }
    g_autofree char *list = tr_text_list(found, 2 * (size_t)MAX_LISTED);
    if (found->len > 0)
        tr_note(notes, "the two sets differ in %s", list);
}

/* Returns a new text that lists the subjects which only this side has, or NULL. */
static char *list_unmatched(const sets *s, const tr_subject **subjects, size_t side)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < s->ledger->setups->len; i++)
        if (s->has[1 - side][i])
            g_hash_table_add(seen, (tr_subject *)subjects[i]);
    for (size_t i = 0; i < s->ledger->setups->len; i++)
        if (s->has[side][i] && g_hash_table_add(seen, (tr_subject *)subjects[i]))
            g_ptr_array_add(titles, tr_subject_title(subjects[i]));
    return titles->len > 0 ? tr_text_list(titles, MAX_LISTED) : NULL;
}

static void note_mixed_commits(const sets *s, const char *const inputs[TR_SIDES], tr_notes *notes)
{
    const char *first[TR_SIDES] = {NULL, NULL};
    for (size_t p = 0; p < s->placed->len; p++) {
        tr_placed placed = g_array_index(s->placed, tr_placed, p);
        const char *commit = tr_ledger_entry(s->ledger, placed.entry)->stamp.commit;
        if (commit && first[placed.commit] && commit != first[placed.commit])
            tr_note(notes, "%s has runs of several commits, which count as one version",
                    inputs[placed.commit]);
        first[placed.commit] = commit ? commit : first[placed.commit];
    }
}

/* The runs of one subject. */
typedef struct {
    size_t successes[TR_SIDES], failures[TR_SIDES];
    const char *ending; /* of the first new one that failed */
} endings;

static endings *endings_of(GHashTable *all, const tr_subject *subject)
{
    if (!g_hash_table_contains(all, subject))
        g_hash_table_insert(all, (tr_subject *)subject, g_new0(endings, 1));
    return g_hash_table_lookup(all, subject);
}

/* One failed run is enough: those that are left may be just the quick ones. */
static void add_failures(tr_comparison *c, const sets *s, const tr_subject **subjects,
                         const GPtrArray *sorted)
{
    g_autoptr(GHashTable) all = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t e = 0; e < s->ledger->entries->len; e++) {
        const tr_entry *entry = tr_ledger_entry(s->ledger, e);
        endings_of(all, subjects[entry->setup->index])->successes[side_of(s, entry->source)]++;
    }
    for (size_t f = 0; f < s->ledger->failures->len; f++) {
        const tr_failure *failure = &g_array_index(s->ledger->failures, tr_failure, f);
        endings *own = endings_of(all, subjects[failure->setup->index]);
        uint32_t side = side_of(s, failure->source);
        if (own->failures[side]++ == 0 && side == TR_NEW)
            own->ending = failure->ending;
    }
    for (size_t i = 0; i < sorted->len; i++) {
        const endings *own = endings_of(all, sorted->pdata[i]);
        if (!own->ending)
            continue;
        size_t runs = own->failures[TR_NEW] + own->successes[TR_NEW];
        g_autofree char *title = tr_subject_title(sorted->pdata[i]),
                        *reason = g_strdup_printf(
                            "%s (%zu of %zu run%s%s)", own->ending, own->failures[TR_NEW], runs,
                            tr_plural(runs),
                            own->failures[TR_OLD] > 0 ? "; the old version failed too" : "");
        tr_comparison_fail(c, title, reason);
    }
}

static bool require_one_counter(const GPtrArray *tracks, GError **error)
{
    const tr_track *last = NULL;
    for (size_t t = 0; t < tracks->len; t++) {
        const tr_track *track = tracks->pdata[t];
        if (!tr_is_count(track->gauge.name, track->gauge.unit))
            continue;
        if (last && last->subject == track->subject &&
            strcmp(last->gauge.unit, track->gauge.unit) != 0)
            return tr_fail(
                error, TR_ERROR_USAGE,
                "%s has the counts of two counters, '%s' and '%s', which cannot be compared; "
                "count both versions with the same TREERING_COUNTER",
                track->subject->benchmark, last->gauge.unit, track->gauge.unit);
        last = track;
    }
    return true;
}

tr_comparison *tr_compare_recorded(const tr_ledger *ledger, size_t first_new_source,
                                   const char *const inputs[TR_SIDES],
                                   const tr_history_query *query, double threshold,
                                   tr_scale_target target, tr_notes *notes, GError **error)
{
    g_autofree bool *chosen = tr_choose_setups(ledger, query->benchmarks, query->where, error);
    if (!chosen)
        return NULL;
    g_auto(sets) s = place(ledger, first_new_source, chosen);
    g_ptr_array_extend(s.ignored, (GPtrArray *)query->ignored_keys, NULL, NULL);
    ignore_what_is_compared(&s, notes);
    g_autoptr(GPtrArray) sorted = tr_subjects_new();
    g_autofree const tr_subject **subjects = tr_find_subjects(ledger, chosen, s.ignored, sorted);
    tr_drop_common_machine(sorted);
    g_autoptr(GPtrArray) tracks = tr_lay_tracks(ledger, s.placed, subjects, sorted, query, error);
    if (!tracks || !require_one_counter(tracks, error))
        return NULL;
    g_autoptr(tr_comparison) c =
        tr_comparison_new(inputs[TR_OLD], inputs[TR_NEW], threshold, false);
    if (!tr_judge_tracks(c, ledger->tree, tracks, query, 0, notes, error))
        return NULL;
    add_failures(c, &s, subjects, sorted);
    bool has_match = c->judgements->len > tr_count_verdicts(c, TR_MISSING);
    g_autofree char *old = list_unmatched(&s, subjects, TR_OLD),
                    *new = list_unmatched(&s, subjects, TR_NEW);
    if (!has_match && (old || new))
        g_set_error(
            error, TR_ERROR, TR_ERROR_USAGE,
            "no runs match: the old set has %s, the new one %s; --ignore-key passes over a setting",
            old ? old : "nothing", new ? new : "nothing");
    else if (!has_match)
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "the two sets share no metric of whole runs");
    if (new)
        tr_note(notes, "only in %s: %s", inputs[TR_NEW], new);
    note_mixed_commits(&s, inputs, notes);
    tr_note_warnings(ledger, s.placed, notes);
    bool ok = has_match && (!target.parameter || tr_judge_at_target(c, ledger, s.placed, s.ignored,
                                                                    query, target, notes, error));
    return ok ? g_steal_pointer(&c) : NULL;
}

bool tr_judge_pairs_at_target(tr_comparison *comparison, const tr_ledger *ledger,
                              const tr_history_query *query, tr_scale_target target,
                              tr_notes *notes, GError **error)
{
    g_autofree bool *chosen =
        memset(g_new(bool, ledger->setups->len + 1), true, ledger->setups->len + 1);
    g_auto(sets) s = place(ledger, IN_PAIRS, chosen);
    ignore_what_is_compared(&s, NULL);
    return tr_judge_at_target(comparison, ledger, s.placed, s.ignored, query, target, notes, error);
}
