#include "data/history/comparison.h"

#include "base/secrets.h"
#include "base/text.h"

const char *const TR_TEST_WORDS[TR_TESTS] = {NULL, "ranks", "t", "forecast"};
const char *const TR_VERDICT_WORDS[TR_VERDICTS] = {"failed", "missing",      "slower",
                                                   "faster", "inconclusive", "unchanged"};

static void clear_culprit(void *culprit)
{
    g_free(((tr_culprit *)culprit)->path);
}

static void clear_judgement(void *data)
{
    tr_judgement *judgement = data;
    g_free(judgement->benchmark);
    g_free(judgement->metric);
    g_free(judgement->unit);
    g_free(judgement->reason);
    g_array_unref(judgement->culprits);
}

tr_comparison *tr_comparison_new(const char *old_name, const char *new_name, double threshold,
                                 bool is_paired)
{
    tr_comparison c = {{tr_redact(old_name), tr_redact(new_name)},
                       threshold,
                       is_paired,
                       g_array_new(false, false, sizeof(tr_judgement)),
                       tr_notes_new()};
    g_array_set_clear_func(c.judgements, clear_judgement);
    return g_memdup2(&c, sizeof c);
}

void tr_comparison_free(tr_comparison *comparison)
{
    g_free(comparison->names[TR_OLD]);
    g_free(comparison->names[TR_NEW]);
    g_array_unref(comparison->judgements);
    g_ptr_array_unref(comparison->notes);
    g_free(comparison);
}

tr_judgement *tr_comparison_add(tr_comparison *comparison, const char *benchmark,
                                const char *metric, const char *unit)
{
    tr_judgement judgement = {
        tr_redact(benchmark), g_strdup(metric),
        g_strdup(unit),       TR_BETTER_LOWER,
        TR_INCONCLUSIVE,      .culprits = g_array_new(false, false, sizeof(tr_culprit))};
    judgement.values[TR_OLD] = judgement.values[TR_NEW] = NAN;
    judgement.runs[TR_OLD] = judgement.runs[TR_NEW] = NAN;
    judgement.change = judgement.low = judgement.high = judgement.p = NAN;
    g_array_set_clear_func(judgement.culprits, clear_culprit);
    g_array_append_val(comparison->judgements, judgement);
    return &g_array_index(comparison->judgements, tr_judgement, comparison->judgements->len - 1);
}

/* Where the new value agrees already, it is spared a rounding error. */
void tr_judgement_set_change(tr_judgement *judgement, double change)
{
    double expected = judgement->values[TR_OLD] * (1 + change);
    judgement->change = change;
    if (fabs(judgement->values[TR_NEW] - expected) > 1e-12 * fabs(expected))
        judgement->values[TR_NEW] = expected;
}

void tr_comparison_fail(tr_comparison *comparison, const char *benchmark, const char *reason)
{
    GArray *all = comparison->judgements;
    tr_judgement *failed = tr_comparison_add(comparison, benchmark, "", "");
    failed->verdict = TR_FAILED;
    failed->reason = tr_redact(reason);
    const char *name = failed->benchmark;
    for (guint i = all->len - 1; i-- > 0;)
        if (strcmp(tr_judgement_at(comparison, i)->benchmark, name) == 0)
            g_array_remove_index(all, i);
}

void tr_comparison_allow_missing(tr_comparison *comparison, tr_notes *notes)
{
    enum { MAX_LISTED = 8 };
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = comparison->judgements->len; i-- > 0;) {
        const tr_judgement *j = tr_judgement_at(comparison, i);
        if (j->verdict != TR_MISSING)
            continue;
        g_ptr_array_add(names,
                        g_strconcat(j->benchmark, *j->metric ? ": " : NULL, j->metric, NULL));
        g_array_remove_index_fast(comparison->judgements, i);
    }
    tr_text_sort(names);
    g_autofree char *list = tr_text_list(names, MAX_LISTED);
    if (names->len > 0)
        tr_note(notes, "the new version lacks %s", list);
}

void tr_comparison_note(tr_comparison *comparison, const char *note)
{
    enum { MAX_NOTES = 20 }; /* so that they always fit into a comment */
    g_autofree char *clean = tr_redact(note);
    if (comparison->notes->len < MAX_NOTES)
        tr_note(comparison->notes, "%s", clean);
}

static int by_interest(const void *left, const void *right)
{
    const tr_judgement *a = left, *b = right;
    if (a->verdict != b->verdict)
        return (int)a->verdict - (int)b->verdict;
    double x = fabs(log1p(a->change)), y = fabs(log1p(b->change));
    return a->verdict <= TR_FASTER && (x < y || x > y)
               ? (x < y) - (x > y)
               : tr_text_compare(a->benchmark, b->benchmark);
}

void tr_comparison_sort(tr_comparison *comparison)
{
    g_array_sort(comparison->judgements, by_interest);
}

size_t tr_count_verdicts(const tr_comparison *comparison, tr_verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->judgements->len; i++)
        count += tr_judgement_at(comparison, i)->verdict == verdict;
    return count;
}

bool tr_gate_fails(const tr_comparison *comparison)
{
    return tr_count_verdicts(comparison, TR_FAILED) > 0 ||
           tr_count_verdicts(comparison, TR_MISSING) > 0 ||
           tr_count_verdicts(comparison, TR_SLOWER) > 0;
}

bool tr_has_news(const tr_comparison *comparison)
{
    return tr_gate_fails(comparison) || tr_count_verdicts(comparison, TR_FASTER) > 0;
}

char *tr_comparison_summary(const tr_comparison *comparison)
{
    GString *text = g_string_new(NULL);
    for (tr_verdict v = TR_FAILED; v < TR_VERDICTS; v++)
        if (tr_count_verdicts(comparison, v) > 0)
            g_string_append_printf(text, "%s%zu %s", text->len > 0 ? ", " : "",
                                   tr_count_verdicts(comparison, v), TR_VERDICT_WORDS[v]);
    return g_string_free(text, false);
}

static int by_share(const void *a, const void *b)
{
    double x = ((const tr_culprit *)a)->share, y = ((const tr_culprit *)b)->share;
    return (x < y) - (x > y);
}

void tr_rank_culprits(tr_judgement *judgement)
{
    enum { MAX_CULPRITS = 5 };
    g_array_sort(judgement->culprits, by_share);
    g_array_set_size(judgement->culprits, MIN(judgement->culprits->len, MAX_CULPRITS));
}
