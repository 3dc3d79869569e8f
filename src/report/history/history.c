/* A history that is too large for a page first has its small regions folded together, and then
 * loses its oldest commits. */
#include "analysis/history/views.h"
#include "base/date.h"
#include "base/number.h"
#include "base/text.h"
#include "report/history/parts.h"
#include "report/words.h"

enum { MIN_TRACKS = 10, MIN_COMMITS = 16, PLAIN_CHARTS = 4, PLAIN_LINES = 4 };

/* Upper bounds on the data that each takes, besides its names and its arrays. */
enum { PANEL_BYTES = 200, TRACK_BYTES = 90, STEP_BYTES = 220, ITEM_BYTES = 12 };

typedef struct {
    tr_page *page;
    const tr_history *history;
    const GArray *panels;
    size_t first_commit, most_tracks; /* of a panel */
    tr_node *node_of;                 /* on the page, for each of the ledger's */
    GPtrArray *names;                 /* of the page's nodes */
    GArray *parents;
} history_report;

static size_t first_point(const history_report *r, const tr_track *track)
{
    size_t first = 0;
    while (first < track->count && track->points[first].commit < r->first_commit)
        first++;
    return first;
}

static size_t kept_tracks(const history_report *r, const tr_panel *panel)
{
    return panel->tracks->len <= r->most_tracks + 1 ? panel->tracks->len : r->most_tracks;
}

static bool *mark_regions(const history_report *r)
{
    const tr_tree *tree = r->history->ledger->tree;
    bool *marked = g_new0(bool, tree->count + 1);
    for (size_t p = 0; p < r->panels->len; p++) {
        const tr_panel *panel = &g_array_index(r->panels, tr_panel, p);
        for (size_t t = 0; t < kept_tracks(r, panel); t++)
            if (tr_panel_track(panel, t)->region != TR_NO_NODE)
                marked[tr_panel_track(panel, t)->region] = true;
    }
    tr_mark_ancestors(marked, tree);
    return marked;
}

static size_t panel_bytes(const history_report *r, const tr_panel *panel)
{
    const tr_track *lead = tr_panel_track(panel, 0);
    g_autofree char *title = tr_subject_title(lead->subject);
    size_t bytes =
        PANEL_BYTES + 2 * (tr_page_name_bytes(title) + tr_page_name_bytes(lead->gauge.name));
    for (size_t s = 0; s < panel->steps->len; s++)
        if (tr_step_point(g_array_index(panel->steps, tr_listed_step, s))->commit >=
            r->first_commit)
            bytes += STEP_BYTES;
    for (size_t t = 0; t < MIN(panel->tracks->len, r->most_tracks + 1); t++) {
        const tr_track *track = tr_panel_track(panel, t);
        bool is_wide = false, shares_commits = t > 0 && track->count == lead->count;
        size_t first = first_point(r, track);
        for (size_t i = first; i < track->count; i++) {
            is_wide |= tr_page_needs_double(track->points[i].value);
            shares_commits = shares_commits && track->points[i].commit == lead->points[i].commit;
        }
        bytes +=
            TRACK_BYTES + (track->count - first) * ((is_wide ? 8 : 4) + (shares_commits ? 0 : 4));
    }
    return bytes;
}

static bool fits(const history_report *r)
{
    const tr_history *history = r->history;
    g_autofree bool *marked = mark_regions(r);
    size_t bytes = 0;
    for (size_t c = r->first_commit; c < history->commits->len; c++)
        bytes +=
            ITEM_BYTES + tr_page_name_bytes(g_array_index(history->commits, tr_commit, c).name);
    for (size_t node = 0; node < history->ledger->tree->count; node++)
        bytes +=
            marked[node] ? ITEM_BYTES + tr_page_name_bytes(history->ledger->tree->name[node]) : 0;
    for (size_t p = 0; p < r->panels->len; p++)
        bytes += panel_bytes(r, &g_array_index(r->panels, tr_panel, p));
    return bytes <= tr_page_room(r->page);
}

static bool make_fit(history_report *r, GError **error)
{
    size_t commits = r->history->commits->len;
    for (size_t p = 0; p < r->panels->len; p++)
        r->most_tracks = MAX(r->most_tracks, g_array_index(r->panels, tr_panel, p).tracks->len);
    size_t most = r->most_tracks;
    while (!fits(r)) {
        if (r->most_tracks > MIN_TRACKS)
            r->most_tracks = MAX(r->most_tracks * 3 / 4, MIN_TRACKS);
        else if (commits - r->first_commit > MIN_COMMITS)
            r->first_commit += (commits - r->first_commit) / 4;
        else
            return tr_fail(error, TR_ERROR_USAGE,
                           "%u benchmarks are too many for a page of %d MB; choose some with "
                           "--benchmark or --where",
                           r->history->subjects->len, TR_PAGE_DATA_BYTES / 1000000);
    }
    if (r->most_tracks + 1 < most)
        tr_note(r->page->notes,
                "a page holds %d MB of data, so beyond %zu for each benchmark the smallest regions "
                "are folded together; --benchmark and --region make room",
                TR_PAGE_DATA_BYTES / 1000000, r->most_tracks - 1);
    if (r->first_commit > 0)
        tr_note(
            r->page->notes,
            "a page holds %d MB of data, so it has the last %zu of %zu commits; --benchmark and "
            "--no-regions make room",
            TR_PAGE_DATA_BYTES / 1000000, commits - r->first_commit, commits);
    return true;
}

/* Takes over the name. */
static tr_node add_node(const history_report *r, tr_node parent, char *name)
{
    g_array_append_val(r->parents, parent);
    g_ptr_array_add(r->names, name);
    return r->names->len - 1;
}

static void put_commits(const history_report *r)
{
    const GArray *commits = r->history->commits;
    g_autofree double *dates = g_new(double, commits->len);
    tr_json_open(&r->page->json, "commits", '[');
    for (size_t c = r->first_commit; c < commits->len; c++) {
        tr_page_put_name(r->page, NULL, g_array_index(commits, tr_commit, c).name);
        dates[c - r->first_commit] = g_array_index(commits, tr_commit, c).date;
    }
    tr_json_close(&r->page->json, ']');
    tr_page_put_numbers(r->page, "dates", dates, commits->len - r->first_commit);
}

static void put_track(const history_report *r, tr_node node, const tr_reading *points, size_t count)
{
    g_autofree uint32_t *commits = g_new(uint32_t, count);
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        commits[i] = points[i].commit - (uint32_t)r->first_commit;
        values[i] = points[i].value;
    }
    tr_json_open(&r->page->json, NULL, '{');
    tr_json_put_number(&r->page->json, "region", node == TR_NO_NODE ? NAN : (double)node);
    tr_page_put_indices(r->page, "commits", commits, count);
    tr_page_put_numbers(r->page, "values", values, count);
    tr_json_close(&r->page->json, '}');
}

static void put_fold(const history_report *r, const tr_panel *panel)
{
    size_t commits = r->history->commits->len, count = 0;
    g_autofree double *sums = tr_missing_values(commits);
    for (size_t t = kept_tracks(r, panel); t < panel->tracks->len; t++) {
        const tr_track *track = tr_panel_track(panel, t);
        for (const tr_reading *p = track->points; p < track->points + track->count; p++)
            sums[p->commit] = tr_add_present(sums[p->commit], p->value);
    }
    g_autofree tr_reading *points = g_new(tr_reading, commits);
    for (size_t c = r->first_commit; c < commits; c++)
        if (!isnan(sums[c]))
            points[count++] = (tr_reading){.value = sums[c], .commit = (uint32_t)c};
    char *name = tr_fold_words(panel->tracks->len - kept_tracks(r, panel));
    put_track(r, add_node(r, TR_NO_NODE, name), points, count);
}

static void put_steps(const history_report *r, const tr_panel *panel)
{
    tr_json_writer *w = &r->page->json;
    tr_json_open(w, "steps", '[');
    for (size_t s = 0; s < panel->steps->len; s++) {
        tr_listed_step listed = g_array_index(panel->steps, tr_listed_step, s);
        const tr_reading *point = tr_step_point(listed);
        guint track = 0;
        g_ptr_array_find(panel->tracks, listed.track, &track);
        if (track >= kept_tracks(r, panel) || point[-1].commit < r->first_commit)
            continue;
        tr_json_open(w, NULL, '{');
        tr_json_put_number(w, "track", track);
        tr_json_put_number(w, "commit", (double)(point->commit - r->first_commit));
        tr_json_put_number(w, "previous", (double)(point[-1].commit - r->first_commit));
        tr_json_put_flag(w, "isRange", tr_suspects_of(r->history, point).is_range);
        tr_json_put_number(w, "before", listed.step->before);
        tr_json_put_number(w, "after", listed.step->after);
        tr_json_put_number(w, "change", tr_step_change(listed.step));
        tr_json_put_text(w, "verdict", tr_step_verdict(listed.track, listed.step));
        tr_json_put_flag(w, "confirmed", listed.step->is_confirmed);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static void put_panel(const history_report *r, const tr_panel *panel)
{
    tr_json_writer *w = &r->page->json;
    const tr_track *lead = tr_panel_track(panel, 0);
    const tr_subject *subject = lead->subject;
    g_autofree char *id = tr_panel_id(panel), *name = tr_panel_name(panel);
    if (first_point(r, lead) == lead->count)
        return;
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "id", id);
    tr_json_put_text(w, "name", name);
    tr_page_put_name(r->page, "benchmark", subject->benchmark);
    tr_page_put_name(r->page, "machine", subject->machine ? subject->machine : "");
    tr_page_put_name(r->page, "configuration",
                     subject->configuration ? subject->configuration : "");
    tr_page_put_name(r->page, "metric", lead->gauge.name);
    tr_page_put_name(r->page, "unit", lead->gauge.unit);
    tr_json_put_flag(w, "higherIsBetter", lead->gauge.better == TR_BETTER_HIGHER);
    tr_json_open(w, "tracks", '[');
    for (size_t t = 0; t < kept_tracks(r, panel); t++) {
        const tr_track *track = tr_panel_track(panel, t);
        size_t first = first_point(r, track);
        put_track(r, track->region == TR_NO_NODE ? TR_NO_NODE : r->node_of[track->region],
                  track->points + first, track->count - first);
    }
    if (kept_tracks(r, panel) < panel->tracks->len)
        put_fold(r, panel);
    tr_json_close(w, ']');
    put_steps(r, panel);
    tr_json_close(w, '}');
}

static void put_panels(const history_report *r)
{
    const tr_tree *tree = r->history->ledger->tree;
    g_autofree bool *marked = mark_regions(r);
    for (size_t node = 0; node < tree->count; node++) {
        tr_node up = tree->parent[node];
        if (marked[node])
            r->node_of[node] =
                add_node(r, up == TR_NO_NODE ? up : r->node_of[up], g_strdup(tree->name[node]));
    }
    tr_json_open(&r->page->json, "panels", '[');
    for (size_t p = 0; p < r->panels->len; p++)
        put_panel(r, &g_array_index(r->panels, tr_panel, p));
    tr_json_close(&r->page->json, ']');
    tr_page_put_names(r->page, "names", r->names);
    tr_page_put_indices(r->page, "parents", (tr_node *)(void *)r->parents->data, r->parents->len);
}

static void add_plain_history(const history_report *r, double least_change)
{
    g_autoptr(tr_table) steps =
        tr_changes_table(r->history, (tr_step_filter){least_change, true}, true, NULL);
    tr_table_rank(steps, 0, "change", true, SIZE_MAX);
    tr_page_heading(r->page, "History");
    if (tr_table_rows(steps) > 0)
        tr_page_table(r->page, "Steps, the largest first", steps);
    for (size_t p = 0; p < MIN(r->panels->len, PLAIN_CHARTS); p++) {
        tr_history part = *r->history;
        part.tracks = g_array_index(r->panels, tr_panel, p).tracks;
        g_autoptr(GPtrArray) tracks = tr_tracks_to_draw(&part, PLAIN_LINES, NULL);
        g_autoptr(tr_chart) chart = tr_history_chart(&part, tracks, least_change);
        tr_page_chart(r->page, chart);
    }
}

bool tr_report_history(tr_page *page, const tr_history *history, tr_history_report_opts opts,
                       GError **error)
{
    g_autoptr(GArray) panels = tr_find_panels(history, opts.least_change),
                      parents = g_array_new(false, false, sizeof(tr_node));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree tr_node *node_of = g_new(tr_node, history->ledger->tree->count);
    history_report r = {page,           history,           panels, .node_of = node_of,
                        .names = names, .parents = parents};
    if (!make_fit(&r, error))
        return false;

    double latest = g_array_index(history->commits, tr_commit, history->commits->len - 1).date;
    tr_page_suggest_title(page, "Performance history");
    tr_page_count(page, history->subjects->len, "benchmark");
    tr_page_count(page, history->commits->len - r.first_commit, "commit");
    if (!isnan(latest))
        tr_page_fact(page, "up to %.10s", tr_format_date(latest).text);
    add_plain_history(&r, opts.least_change);

    tr_json_open(&page->json, "history", '{');
    tr_page_put_name(page, "commitUrl", opts.commit_url);
    tr_report_steps(page, history, panels, r.first_commit);
    put_commits(&r);
    put_panels(&r);
    tr_json_close(&page->json, '}');
    return true;
}
