#include "report/compare/markdown.h"

#include "base/markdown.h"
#include "base/number.h"

static const char *const SIGNS[TR_VERDICTS] = {"❌", "❌", "🔴", "🟢", "🟡", "⚪"};

static void append_percent(GString *out, double share)
{
    if (isnan(share))
        g_string_append(out, "–");
    else
        g_string_append_printf(out, "%s%s%%", share > 0 ? "+" : "",
                               fabs(share) < 1e4 ? tr_number_fixed(100 * share, 1, false).text
                                                 : tr_number_short(100 * share, 2).text);
}

static void append_values(GString *out, const double values[TR_SIDES], const char *unit)
{
    for (size_t side = 0; side < TR_SIDES; side++)
        tr_append_amount(g_string_append(out, " | "), values[side], unit);
}

/* Those that failed or are missing have no numbers to show. */
static void append_failures(GString *out, const tr_comparison *c, size_t end)
{
    if (end > 0)
        g_string_append(out, "\n| Verdict | Benchmark | Reason |\n|---|---|---|\n");
    for (size_t i = 0; i < end; i++) {
        const tr_judgement *j = tr_judgement_at(c, i);
        g_string_append_printf(out, "| %s %s | ", SIGNS[j->verdict], TR_VERDICT_WORDS[j->verdict]);
        tr_append_code(out, j->benchmark);
        if (*j->metric)
            tr_append_code(g_string_append(out, ", "), j->metric);
        tr_append_long_code(g_string_append(out, " | "), j->reason ? j->reason : "not known");
        g_string_append(out, " |\n");
    }
}

static void append_notes(GString *out, const tr_notes *notes)
{
    if (notes->len > 0)
        g_string_append(out, "\n**Notes**\n\n");
    for (size_t i = 0; i < notes->len; i++) {
        tr_append_long_code(g_string_append(out, "- "), notes->pdata[i]);
        g_string_append_c(out, '\n');
    }
}

static void append_judgements(GString *out, const tr_comparison *c, size_t first, size_t end)
{
    if (first < end)
        g_string_append(
            out, "\n| Verdict | Benchmark | Metric | Old | New | Change | Interval | Runs |\n"
                 "|---|---|---|--:|--:|--:|--:|--:|\n");
    for (size_t i = first; i < end; i++) {
        const tr_judgement *j = tr_judgement_at(c, i);
        g_string_append_printf(out, "| %s %s | ", SIGNS[j->verdict], TR_VERDICT_WORDS[j->verdict]);
        tr_append_code(out, j->benchmark);
        tr_append_code(g_string_append(out, " | "), j->metric);
        append_values(out, j->values, j->unit);
        append_percent(g_string_append(out, " | "), j->change);
        append_percent(g_string_append(out, " | "), j->low);
        if (!isnan(j->low))
            append_percent(g_string_append(out, " to "), j->high);
        g_string_append_printf(out, " | %s + %s |\n", tr_number_short(j->runs[TR_OLD], 9).text,
                               tr_number_short(j->runs[TR_NEW], 9).text);
    }
}

static void append_culprits(GString *out, const tr_comparison *c, size_t end)
{
    const char *head =
        "\n**Where the change is**\n\n| Benchmark | Region | Old | New | Share of the change |\n"
        "|---|---|--:|--:|--:|\n";
    for (size_t i = 0; i < end; i++) {
        const tr_judgement *j = tr_judgement_at(c, i);
        for (size_t r = 0; r < j->culprits->len; r++, head = "") {
            const tr_culprit *culprit = &g_array_index(j->culprits, tr_culprit, r);
            tr_append_code(g_string_append(g_string_append(out, head), "| "), j->benchmark);
            tr_append_code(g_string_append(out, " | "), culprit->path);
            append_values(out, culprit->values, j->unit);
            g_string_append_printf(out, " | %s%% |\n",
                                   tr_number_short(round(100 * culprit->share), 6).text);
        }
    }
}

static GString *write_first(const tr_comparison *c, const char *chart_url, size_t shown)
{
    enum { MAX_UNFOLDED = 8 };
    size_t all = c->judgements->len, notable = MIN(shown, all - tr_count_verdicts(c, TR_UNCHANGED)),
           unfolded = shown <= MAX_UNFOLDED ? shown : notable;
    g_autofree char *summary = tr_comparison_summary(c);
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "### %s Performance: %s\n\nFrom ",
                           SIGNS[tr_judgement_at(c, 0)->verdict], summary);
    tr_append_code(out, c->names[TR_OLD]);
    tr_append_code(g_string_append(out, " to "), c->names[TR_NEW]);
    g_string_append_printf(out, ", against a threshold of %s%%.\n",
                           tr_number_short(100 * c->threshold, 4).text);
    size_t failures =
        MIN(shown, tr_count_verdicts(c, TR_FAILED) + tr_count_verdicts(c, TR_MISSING));
    append_failures(out, c, failures);
    append_judgements(out, c, failures, unfolded);
    append_culprits(out, c, notable);
    if (chart_url)
        g_string_append_printf(out, "\n![The change of each benchmark](%s)\n", chart_url);
    if (unfolded < shown) {
        g_string_append_printf(out, "\n<details><summary>%zu unchanged</summary>\n",
                               shown - unfolded);
        append_judgements(out, c, unfolded, shown);
        g_string_append(out, "\n</details>\n");
    }
    if (shown < all)
        g_string_append_printf(out, "\nThere is no room for the last %zu.\n", all - shown);
    append_notes(out, c->notes);
    if (failures < shown)
        g_string_append_printf(
            out,
            "\n<sub>From %s. Old is the median, and new is that with the estimated change. The "
            "intervals hold all together with 95%% confidence.</sub>\n",
            c->is_paired ? "runs in randomly ordered pairs" : "runs that were made apart");
    return out;
}

char *tr_comparison_markdown(const tr_comparison *comparison, const char *chart_url,
                             size_t most_bytes)
{
    for (size_t shown = comparison->judgements->len;;) {
        GString *text = write_first(comparison, chart_url, shown);
        if (text->len <= most_bytes || shown == 0)
            return g_string_free(text, false);
        shown = MIN(shown - 1, (size_t)((double)shown * (double)most_bytes / (double)text->len));
        g_string_free(text, true);
    }
}
