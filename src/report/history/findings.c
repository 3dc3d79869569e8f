/* A history's findings: the few steps that matter most, and a count of the others. */
#include "analysis/history/views.h"
#include "base/date.h"
#include "base/number.h"
#include "base/text.h"
#include "data/profile/labels.h"
#include "report/history/parts.h"
#include "report/words.h"

enum { MAX_LEADING = 5, MAX_CHOICES = 100 };

typedef struct {
    const tr_panel *panel;
    tr_listed_step listed;
    double weight;
} candidate;

/* The steps on one machine and in one configuration; NULL stands for any. */
typedef struct {
    const char *machine, *configuration;
} choice;

typedef struct {
    tr_page *page;
    const tr_history *history;
    bool is_usual; /* these are the findings that the page opens with */
} writer;

static uint32_t commit_of(const candidate *c)
{
    return tr_step_point(c->listed)->commit;
}

static const char *verdict_of(const candidate *c)
{
    return tr_step_verdict(c->listed.track, c->listed.step);
}

static double latest_level(const tr_track *track)
{
    return tr_track_step(track, track->steps->len - 1)->after;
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

static GString *describe(const tr_history *history, candidate c)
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
    g_autofree char *level = tr_amount_words(latest_level(track), track->gauge.unit);
    if (step != tr_track_step(track, track->steps->len - 1))
        g_string_append_printf(text, " After later steps, %s is at %s.",
                               region ? region : track->gauge.name, level);
    return text;
}

/* By how many powers of e the whole run changes. A step from or to nothing counts as tenfold. */
static double magnitude(const tr_panel *panel, tr_listed_step listed)
{
    const tr_track *whole = tr_panel_track(panel, 0);
    double before = listed.step->before, after = listed.step->after;
    if (listed.track->region != TR_NO_NODE && whole->region == TR_NO_NODE) {
        size_t at = 0;
        while (at + 1 < whole->count &&
               whole->points[at + 1].commit < tr_step_point(listed)->commit)
            at++;
        before = fabs(whole->points[at].value);
        after = before + size_of(listed);
    }
    return before * after > 0 ? fabs(log(after / before)) : G_LN10;
}

/* True for both ends of an excursion: a step of which later ones have undone half or more, and one
 * that only returns from the step before it. */
static bool is_passing(tr_listed_step listed)
{
    const tr_step *step = listed.step;
    double rise = step->after - step->before;
    bool returns = step > tr_track_step(listed.track, 0) &&
                   fabs(step->after - step[-1].before) < fabs(rise) / 4;
    return returns || (latest_level(listed.track) - step->before) / rise <= 0.5;
}

/* A loss asks for action, so a gain of its size counts a quarter. A step that is not confirmed
 * counts half, and one that has passed a tenth. */
static double weight_of(const candidate *c)
{
    return magnitude(c->panel, c->listed) * (g_strcmp0(verdict_of(c), "better") == 0 ? 0.25 : 1) *
           (c->listed.step->is_confirmed ? 1 : 0.5) * (is_passing(c->listed) ? 0.1 : 1);
}

static int weightiest_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    int order = (a->weight < b->weight) - (a->weight > b->weight);
    return order ? order : (commit_of(a) < commit_of(b)) - (commit_of(a) > commit_of(b));
}

/* One for each panel and commit with a step: the whole run's, and otherwise the largest. */
static GArray *rank_steps(const GArray *panels, size_t first_commit)
{
    GArray *all = g_array_new(false, false, sizeof(candidate));
    for (size_t p = 0; p < panels->len; p++) {
        const tr_panel *panel = &g_array_index(panels, tr_panel, p);
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        for (size_t s = 0; s < panel->steps->len; s++) { /* the whole run's come first */
            candidate c = {panel, g_array_index(panel->steps, tr_listed_step, s)};
            if (tr_step_point(c.listed)[-1].commit < first_commit ||
                !g_hash_table_add(seen, GUINT_TO_POINTER(commit_of(&c))))
                continue;
            if (c.listed.track->region != TR_NO_NODE)
                c.listed = region_step_at(panel, commit_of(&c));
            c.weight = weight_of(&c);
            g_array_append_val(all, c);
        }
    }
    g_array_sort(all, weightiest_first);
    return all;
}

static void put_finding(const writer *w, const char *topic, const char *link, const char *text)
{
    if (w->is_usual) {
        tr_page_finding(w->page, topic, link, text);
        return;
    }
    tr_json_open(&w->page->json, NULL, '{');
    tr_page_put_name(w->page, "topic", topic);
    tr_json_put_text(&w->page->json, "link", link);
    tr_page_put_name(w->page, "text", text);
    tr_json_close(&w->page->json, '}');
}

/* The link chooses the region that changed most, or else the step itself. */
static void put_step(const writer *w, const candidate *c, size_t companions)
{
    const tr_reading *point = tr_step_point(c->listed);
    const char *from = tr_commit_of(w->history, point - 1)->name,
               *to = tr_commit_of(w->history, point)->name;
    tr_listed_step part = region_step_at(c->panel, point->commit);
    g_autoptr(GString) row = g_string_new(part.step ? NULL : to);
    if (part.step)
        tr_append_path(row, w->history->ledger->tree, part.track->region);
    g_autofree char *name = tr_panel_name(c->panel),
                    *topic = tr_subject_title(c->listed.track->subject),
                    *link = tr_page_link("view", "history", "show", name, "from", from, "to", to,
                                         part.step ? "changes.row" : "step", row->str, NULL);
    g_autoptr(GString) text = describe(w->history, *c);
    if (companions > 0)
        g_string_append_printf(text, " %zu other series stepped the same way there.", companions);
    put_finding(w, topic, link, text->str);
}

static void put_rest(const writer *w, const GPtrArray *rest)
{
    size_t worse = 0, better = 0;
    const candidate *latest = rest->pdata[0];
    for (size_t i = 0; i < rest->len; i++) {
        const candidate *c = rest->pdata[i];
        worse += g_strcmp0(verdict_of(c), "worse") == 0;
        better += g_strcmp0(verdict_of(c), "better") == 0;
        latest = commit_of(c) > commit_of(latest) ? c : latest;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%u more step%s smaller or did not last", rest->len,
                    rest->len == 1 ? " is" : "s are");
    if (worse + better > 0)
        g_string_append_printf(text, ": %zu for the worse, and %zu for the better", worse, better);
    g_autofree char *title = tr_subject_title(latest->listed.track->subject),
                    *name = tr_text_shorten(title, 90),
                    *change = tr_step_change_text(latest->listed.step),
                    *suspects = tr_name_suspects(w->history, tr_step_point(latest->listed));
    g_string_append_printf(text, ". The latest is in %s%s, %s at %s.",
                           latest->listed.track->region == TR_NO_NODE ? "" : "a region of ", name,
                           change, suspects);
    put_finding(w, "Other steps", "view=steps", text->str);
}

static bool is_chosen(const tr_subject *subject, choice wanted)
{
    return (!wanted.machine || g_strcmp0(subject->machine, wanted.machine) == 0) &&
           (!wanted.configuration || g_strcmp0(subject->configuration, wanted.configuration) == 0);
}

static bool go_together(const candidate *a, const candidate *b)
{
    bool rises[] = {a->listed.step->after > a->listed.step->before,
                    b->listed.step->after > b->listed.step->before};
    return commit_of(a) == commit_of(b) && g_strcmp0(verdict_of(a), verdict_of(b)) == 0 &&
           (verdict_of(a) || rises[0] == rises[1]);
}

/* A commit that moves many benchmarks the same way is one finding. */
static void put_findings(const writer *w, const GArray *ranked, choice wanted)
{
    const candidate *leading[MAX_LEADING];
    size_t companions[MAX_LEADING] = {0}, count = 0;
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (size_t i = 0; i < ranked->len; i++) {
        const candidate *c = &g_array_index(ranked, candidate, i);
        if (!is_chosen(c->listed.track->subject, wanted))
            continue;
        size_t lead = 0;
        while (lead < count && !go_together(leading[lead], c))
            lead++;
        if (lead < count)
            companions[lead]++;
        else if (count < MAX_LEADING)
            leading[count++] = c;
        else
            g_ptr_array_add(rest, (void *)c);
    }
    for (size_t i = 0; i < count; i++)
        put_step(w, leading[i], companions[i]);
    if (rest->len > 0)
        put_rest(w, rest);
}

static void add_choice(GArray *choices, choice wanted)
{
    for (size_t i = 0; i < choices->len; i++) {
        choice known = g_array_index(choices, choice, i);
        if (g_strcmp0(known.machine, wanted.machine) == 0 &&
            g_strcmp0(known.configuration, wanted.configuration) == 0)
            return;
    }
    if ((wanted.machine || wanted.configuration) && choices->len < MAX_CHOICES)
        g_array_append_val(choices, wanted);
}

static void put_choices(const writer *w, const GArray *ranked)
{
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(choice));
    for (size_t i = 0; i < ranked->len && choices->len < MAX_CHOICES; i++) {
        const tr_subject *subject = g_array_index(ranked, candidate, i).listed.track->subject;
        add_choice(choices, (choice){subject->machine, NULL});
        add_choice(choices, (choice){NULL, subject->configuration});
        add_choice(choices, (choice){subject->machine, subject->configuration});
    }
    tr_json_writer *json = &w->page->json;
    tr_json_open(json, "findings", '[');
    for (size_t i = 0; i < choices->len; i++) {
        choice wanted = g_array_index(choices, choice, i);
        tr_json_open(json, NULL, '{');
        tr_page_put_name(w->page, "machine", wanted.machine ? wanted.machine : "");
        tr_page_put_name(w->page, "configuration",
                         wanted.configuration ? wanted.configuration : "");
        tr_json_open(json, "findings", '[');
        put_findings(w, ranked, wanted);
        tr_json_close(json, ']');
        tr_json_close(json, '}');
    }
    tr_json_close(json, ']');
}

void tr_report_steps(tr_page *page, const tr_history *history, const GArray *panels,
                     size_t first_commit)
{
    g_autoptr(GArray) ranked = rank_steps(panels, first_commit);
    put_findings(&(writer){page, history, .is_usual = true}, ranked, (choice){0});
    put_choices(&(writer){page, history}, ranked);
    size_t longest = 0;
    for (size_t p = 0; p < panels->len; p++)
        longest = MAX(longest, tr_panel_track(&g_array_index(panels, tr_panel, p), 0)->count);
    if (ranked->len == 0)
        tr_page_finding(
            page, "Steps", "view=history",
            longest < TR_SHORTEST_HISTORY
                ? "No benchmark has enough commits yet for a step to show. It takes eight."
                : "No benchmark has a step in these commits.");
}
