#include "data/history/comparison.h"

#include "base/secrets.h"
#include "base/text.h"

const char *const TR_VERDICT_WORDS[TR_VERDICTS] = {"slower", "faster", "inconclusive", "unchanged"};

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
    g_array_unref(judgement->culprits);
}

tr_comparison *tr_comparison_new(const char *old_name, const char *new_name, double threshold,
                                 bool is_paired)
{
    tr_comparison c = {{tr_redact(old_name), tr_redact(new_name)},
                       threshold,
                       is_paired,
                       g_array_new(false, false, sizeof(tr_judgement))};
    g_array_set_clear_func(c.judgements, clear_judgement);
    return g_memdup2(&c, sizeof c);
}

void tr_comparison_free(tr_comparison *comparison)
{
    g_free(comparison->names[TR_OLD]);
    g_free(comparison->names[TR_NEW]);
    g_array_unref(comparison->judgements);
    g_free(comparison);
}

tr_judgement *tr_comparison_add(tr_comparison *comparison, const char *benchmark,
                                const char *metric, const char *unit)
{
    tr_judgement judgement = {
        tr_redact(benchmark), g_strdup(metric),
        g_strdup(unit),       TR_BETTER_LOWER,
        TR_INCONCLUSIVE,      .culprits = g_array_new(false, false, sizeof(tr_culprit))};
    judgement.change = judgement.low = judgement.high = judgement.p = NAN;
    g_array_set_clear_func(judgement.culprits, clear_culprit);
    g_array_append_val(comparison->judgements, judgement);
    return &g_array_index(comparison->judgements, tr_judgement, comparison->judgements->len - 1);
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

char *tr_comparison_summary(const tr_comparison *comparison)
{
    GString *text = g_string_new(NULL);
    for (tr_verdict v = TR_SLOWER; v < TR_VERDICTS; v++)
        if (tr_count_verdicts(comparison, v) > 0)
            g_string_append_printf(text, "%s%zu %s", text->len > 0 ? ", " : "",
                                   tr_count_verdicts(comparison, v), TR_VERDICT_WORDS[v]);
    return g_string_free(text, false);
}
