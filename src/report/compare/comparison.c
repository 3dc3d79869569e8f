#include "analysis/compare/views.h"
#include "base/text.h"
#include "report/compare/page.h"
#include "report/words.h"

enum { MAX_FINDINGS = 5, LONGEST_NAME = 90, SPARE_BYTES = 4 * 1000 * 1000 };

char *tr_change_words(const tr_judgement *j)
{
    if (isnan(j->values[TR_OLD]) || isnan(j->values[TR_NEW]))
        return g_strdup("there are too few runs for a figure");
    g_autofree char *metric = tr_text_shorten(j->metric, LONGEST_NAME),
                    *old = tr_amount_words(j->values[TR_OLD], j->unit),
                    *new = tr_amount_words(j->values[TR_NEW], j->unit);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s went from %s to %s", metric, old, new);
    if (isfinite(j->change))
        g_string_append_printf(text, ", %+.1f%%", 100 * j->change);
    if (isfinite(j->low) && isfinite(j->high))
        g_string_append_printf(text, " (%+.1f%% to %+.1f%%)", 100 * j->low, 100 * j->high);
    return g_string_free(text, false);
}

char *tr_culprit_words(const tr_culprit *culprit, const char *unit)
{
    g_autofree char *path = tr_text_shorten(culprit->path, LONGEST_NAME),
                    *old = tr_amount_words(culprit->values[TR_OLD], unit),
                    *new = tr_amount_words(culprit->values[TR_NEW], unit);
    return g_strdup_printf(" %s accounts for %.0f%% of that: from %s to %s.", path,
                           100 * culprit->share, old, new);
}

/* What a link calls it. */
static char *name_of(const tr_judgement *j)
{
    g_autofree char *name = g_strjoin(": ", j->benchmark, *j->metric ? j->metric : NULL, NULL);
    return tr_text_shorten(name, LONGEST_NAME);
}

static void add_finding(tr_page *page, const tr_judgement *j)
{
    g_autofree char *name = name_of(j),
                    *link = tr_page_link("view", "comparison", "judged", name, NULL),
                    *benchmark = tr_text_shorten(j->benchmark, LONGEST_NAME),
                    *topic = g_strjoin(": ", benchmark, TR_VERDICT_WORDS[j->verdict], NULL);
    g_autofree char *what = j->verdict > TR_MISSING ? tr_change_words(j)
                            : j->reason             ? g_strdup(j->reason)
                                                    : g_strdup("no reason is known");
    g_autofree char *where =
        j->culprits->len > 0 ? tr_culprit_words(&g_array_index(j->culprits, tr_culprit, 0), j->unit)
                             : NULL;
    g_autofree char *text = g_strconcat("In the new version, ", what, ".", where, NULL);
    tr_page_finding(page, topic, link, text);
}

static void add_findings(tr_page *page, const tr_comparison *c)
{
    g_autofree char *summary = tr_comparison_summary(c),
                    *text = g_strdup_printf("Against a threshold of %.4g%%: %s.",
                                            100 * c->threshold, summary);
    tr_page_finding(page, tr_gate_fails(c) ? "The gate fails" : "The gate passes",
                    "view=comparison", text);
    for (size_t i = 0; i < MIN(c->judgements->len, MAX_FINDINGS); i++)
        if (tr_judgement_at(c, i)->verdict != TR_UNCHANGED)
            add_finding(page, tr_judgement_at(c, i));
}

static void put_judgement(tr_page *page, const tr_judgement *j)
{
    tr_json_writer *w = &page->json;
    g_autofree char *name = name_of(j);
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "name", name);
    tr_page_put_name(page, "benchmark", j->benchmark);
    tr_page_put_name(page, "metric", j->metric);
    tr_page_put_name(page, "unit", j->unit);
    tr_page_put_name(page, "reason", j->reason);
    tr_json_put_text(w, "verdict", TR_VERDICT_WORDS[j->verdict]);
    tr_json_put_flag(w, "higherIsBetter", j->better == TR_BETTER_HIGHER);
    tr_json_put_number(w, "old", j->values[TR_OLD]);
    tr_json_put_number(w, "new", j->values[TR_NEW]);
    tr_json_put_number(w, "change", j->change);
    tr_json_put_number(w, "low", j->low);
    tr_json_put_number(w, "high", j->high);
    tr_json_put_number(w, "oldRuns", j->runs[TR_OLD]);
    tr_json_put_number(w, "newRuns", j->runs[TR_NEW]);
    tr_json_open(w, "regions", '[');
    for (size_t i = 0; i < j->culprits->len && tr_page_room(page) > SPARE_BYTES; i++) {
        const tr_culprit *culprit = &g_array_index(j->culprits, tr_culprit, i);
        tr_json_open(w, NULL, '{');
        tr_page_put_name(page, "region", culprit->path);
        tr_json_put_number(w, "old", culprit->values[TR_OLD]);
        tr_json_put_number(w, "new", culprit->values[TR_NEW]);
        tr_json_put_number(w, "share", culprit->share);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

void tr_report_comparison(tr_page *page, const tr_comparison *c)
{
    g_autofree char *title = g_strconcat("From ", c->names[TR_OLD], " to ", c->names[TR_NEW], NULL);
    tr_page_suggest_title(page, title);
    tr_page_count(page, c->judgements->len, "result");
    tr_page_fact(page, "%s", c->is_paired ? "runs in random pairs" : "runs that were made apart");
    for (size_t i = 0; i < c->notes->len; i++)
        tr_note(page->notes, "%s", (const char *)c->notes->pdata[i]);
    add_findings(page, c);

    g_autoptr(tr_chart) chart = tr_comparison_chart(c);
    g_autoptr(tr_table) judgements = tr_judgements_table(c, true), culprits = tr_culprits_table(c);
    tr_page_heading(page, "Comparison");
    tr_page_chart(page, chart);
    tr_page_table(page, "Benchmarks", judgements);
    if (tr_table_rows(culprits) > 0)
        tr_page_table(page, "Where the change is", culprits);

    tr_json_open(&page->json, "comparison", '{');
    tr_page_put_name(page, "old", c->names[TR_OLD]);
    tr_page_put_name(page, "new", c->names[TR_NEW]);
    tr_json_put_number(&page->json, "threshold", c->threshold);
    tr_json_open(&page->json, "judgements", '[');
    size_t count = 0;
    while (count < c->judgements->len && tr_page_room(page) > SPARE_BYTES)
        put_judgement(page, tr_judgement_at(c, count++));
    if (count < c->judgements->len)
        tr_note(page->notes, "the page has room for the first %zu of %u results, the worst first",
                count, c->judgements->len);
    tr_json_close(&page->json, ']');
    tr_json_close(&page->json, '}');
}
