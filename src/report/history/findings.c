#include "analysis/history/views.h"
#include "base/date.h"
#include "base/number.h"
#include "base/text.h"
#include "report/history/parts.h"
#include "report/words.h"

enum { MAX_FINDINGS = 6 };

typedef struct {
    const tr_panel *panel;
    tr_listed_step listed;
} candidate;

static int latest_first(const void *left, const void *right)
{
    const tr_listed_step *a = &((const candidate *)left)->listed,
                         *b = &((const candidate *)right)->listed;
    uint32_t at[] = {tr_step_point(*a)->commit, tr_step_point(*b)->commit};
    double x = fabs(tr_step_change(a->step)), y = fabs(tr_step_change(b->step));
    return at[0] != at[1] ? (at[0] < at[1]) - (at[0] > at[1]) : (x < y) - (x > y);
}

static double size_of(tr_listed_step listed)
{
    return fabs(listed.step->after - listed.step->before);
}

/* The largest step of a region at this commit; all NULL if there is none. */
static tr_listed_step region_step_at(const tr_panel *panel, uint32_t commit)
{
    tr_listed_step best = {0};
    for (size_t s = 0; s < panel->steps->len; s++) {
        tr_listed_step listed = g_array_index(panel->steps, tr_listed_step, s);
        if (listed.track->region != TR_NO_NODE && tr_step_point(listed)->commit == commit &&
            (!best.step || size_of(listed) > size_of(best)))
            best = listed;
    }
    return best;
}

static void append_levels(GString *text, tr_listed_step listed)
{
    g_autofree char *before = tr_amount_words(listed.step->before, listed.track->gauge.unit),
                    *after = tr_amount_words(listed.step->after, listed.track->gauge.unit);
    g_string_append_printf(text, "from %s to %s", before, after);
}

static char *describe(const tr_history *history, candidate c)
{
    const tr_track *track = c.listed.track;
    const tr_step *step = c.listed.step;
    const tr_tree *tree = history->ledger->tree;
    const tr_commit *commit = tr_commit_of(history, tr_step_point(c.listed));
    const char *verdict = tr_step_verdict(track, step);
    tr_suspects suspects = tr_suspects_of(history, tr_step_point(c.listed));
    g_autofree char *brief = tr_name_suspects(history, tr_step_point(c.listed));
    g_autofree char *region =
        track->region != TR_NO_NODE ? tr_region_words(tree, track->region) : NULL;
    GString *text = g_string_new(NULL);
    if (!suspects.is_range)
        g_string_printf(text, "At %s", brief);
    else if (isnan(suspects.count))
        g_string_printf(text, "At one of the commits %s", brief);
    else
        g_string_printf(text, "At one of the %.0f commits %s", suspects.count, brief);
    if (!isnan(commit->date))
        g_string_append_printf(text, " (%.10s)", tr_format_date(commit->date).text);
    g_string_append_printf(text, ", %s%s%s went ", track->gauge.name, region ? " in " : "",
                           region ? region : "");
    append_levels(text, c.listed);
    if (step->before != 0)
        g_string_append_printf(text, ", %s%% %s",
                               tr_number_fixed(100 * fabs(tr_step_change(step)), 1, true).text,
                               verdict                      ? verdict
                               : step->after > step->before ? "more"
                                                            : "less");
    tr_listed_step part = region_step_at(c.panel, tr_step_point(c.listed)->commit);
    if (!region && part.step) {
        g_autofree char *name = tr_region_words(tree, part.track->region);
        g_string_append_printf(text, ". Of its regions, %s changed most: ", name);
        append_levels(text, part);
    }
    g_string_append(text,
                    step->is_confirmed ? "." : ". Too few commits have followed to confirm it.");
    return g_string_free(text, false);
}

static void add_finding(tr_page *page, const tr_history *history, candidate c)
{
    const tr_reading *point = tr_step_point(c.listed);
    g_autofree char *id = tr_panel_id(c.panel), *topic = tr_subject_title(c.listed.track->subject),
                    *from =
                        g_uri_escape_string(tr_commit_of(history, point - 1)->name, NULL, false),
                    *to = g_uri_escape_string(tr_commit_of(history, point)->name, NULL, false),
                    *link = g_strdup_printf("view=history&show=%s&from=%s&to=%s", id, from, to),
                    *sentence = describe(history, c);
    tr_page_finding(page, topic, link, sentence);
}

/* A panel's latest step; at one commit the whole run's, and otherwise the largest. */
static candidate latest_step(const tr_panel *panel)
{
    tr_listed_step best = g_array_index(panel->steps, tr_listed_step, 0);
    for (size_t s = 1; s < panel->steps->len; s++) {
        tr_listed_step listed = g_array_index(panel->steps, tr_listed_step, s);
        uint32_t at = tr_step_point(listed)->commit, latest = tr_step_point(best)->commit;
        if (at > latest ||
            (at == latest && best.track->region != TR_NO_NODE && size_of(listed) > size_of(best)))
            best = listed;
    }
    return (candidate){panel, best};
}

void tr_report_steps(tr_page *page, const tr_history *history, const GArray *panels,
                     size_t first_commit)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(candidate));
    size_t longest = 0;
    for (size_t p = 0; p < panels->len; p++) {
        const tr_panel *panel = &g_array_index(panels, tr_panel, p);
        longest = MAX(longest, tr_panel_track(panel, 0)->count);
        if (panel->steps->len == 0)
            continue;
        candidate c = latest_step(panel);
        if (tr_step_point(c.listed)[-1].commit >= first_commit)
            g_array_append_val(all, c);
    }
    g_array_sort(all, latest_first);
    for (size_t i = 0; i < MIN(all->len, MAX_FINDINGS); i++)
        add_finding(page, history, g_array_index(all, candidate, i));
    if (all->len == 0)
        tr_page_finding(page, "Steps", "view=history",
                        longest < TR_SHORTEST_HISTORY
                            ? "No benchmark has enough commits yet for a step to show."
                            : "No benchmark has a step in these commits.");
}
