#include "report/history/wiki.h"

#include "analysis/history/views.h"
#include "base/date.h"
#include "base/markdown.h"
#include "render/chart/chart.h"
#include "store/store.h"

enum { MAX_LINES = 8, MAX_STEPS = 100 };

static bool add_chart(GArray *files, GString *page, const tr_history *part, const char *stem,
                      double least_change, GError **error)
{
    g_autoptr(GPtrArray) tracks = tr_tracks_to_draw(part, MAX_LINES, NULL);
    g_autoptr(tr_chart) chart = tr_history_chart(part, tracks, least_change);
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    const tr_gauge *gauge = &((tr_track *)tracks->pdata[0])->gauge;
    g_autofree char *title = g_strconcat(gauge->name, *gauge->unit ? "-" : "", gauge->unit, NULL),
                    *name = tr_store_name(title);
    if (!tr_render_chart(sink, chart, TR_IMAGE_SVG, error))
        return false;
    tr_store_file file = {g_strdup_printf("performance-charts/%s-%s.svg", stem, name),
                          g_bytes_new(sink->text->str, sink->text->len)};
    tr_append_code(g_string_append(page, "\n## "), gauge->name);
    g_string_append_printf(page, "\n\n![The values over the commits](%s)\n", file.path);
    g_array_append_val(files, file);
    return true;
}

static void append_step(GString *out, const tr_history *history, const tr_track *track,
                        const tr_step *step)
{
    g_autofree char *commit = tr_name_suspects(history, &track->points[step->at]);
    const char *verdict = tr_step_verdict(track, step);
    g_autofree char *change = tr_step_change_text(step);
    g_string_append_printf(out, "%s %s%sat ", change, verdict ? verdict : "", verdict ? ", " : "");
    tr_append_code(out, commit);
    g_string_append(out, step->is_confirmed ? "" : " (unconfirmed)");
}

static void list_steps(GString *page, const tr_history *part, double least_change)
{
    size_t rows = 0;
    for (size_t t = 0; t < part->tracks->len; t++) {
        const tr_track *track = part->tracks->pdata[t];
        for (size_t s = track->steps->len; s-- > 0 && rows < MAX_STEPS;) {
            const tr_step *step = tr_track_step(track, s);
            if (fabs(tr_step_change(step)) < least_change)
                continue;
            g_autofree char *path = track->region != TR_NO_NODE
                                        ? tr_region_path(part->ledger->tree, track->region)
                                        : NULL;
            g_string_append(
                page,
                rows++ > 0
                    ? "| "
                    : "\n| Where | Step | Date | Before | After |\n|---|---|---|--:|--:|\n| ");
            if (path)
                tr_append_code(page, path);
            append_step(g_string_append(page, path ? " | " : "The whole run | "), part, track,
                        step);
            g_string_append_printf(
                page, " | %.10s | ",
                tr_format_date(tr_commit_of(part, &track->points[step->at])->date).text);
            tr_append_amount(page, step->before, track->gauge.unit);
            tr_append_amount(g_string_append(page, " | "), step->after, track->gauge.unit);
            g_string_append(page, " |\n");
        }
    }
}

static void add_to_index(GString *index, const tr_history *history, const tr_track *track,
                         const char *title, const char *stem, double least_change)
{
    tr_append_code(g_string_append(index, "| "), title);
    g_string_append_printf(index, " | [%zu](Performance-%s) | ", track->count, stem);
    tr_append_amount(index, track->points[track->count - 1].value, track->gauge.unit);
    g_string_append(index, " | ");
    size_t s = track->steps->len;
    while (s > 0 && fabs(tr_step_change(tr_track_step(track, s - 1))) < least_change)
        s--;
    if (s > 0)
        append_step(index, history, track, tr_track_step(track, s - 1));
    g_string_append(index, " |\n");
}

/* The tracks of one gauge, from `*next` on, as a history of their own. */
static void take_part(tr_history *part, const tr_history *history, size_t *next)
{
    const tr_track *first = history->tracks->pdata[*next];
    g_ptr_array_set_size(part->tracks, 0);
    for (; *next < history->tracks->len; (*next)++) {
        tr_track *track = history->tracks->pdata[*next];
        if (track->subject != first->subject || track->gauge.name != first->gauge.name ||
            track->gauge.unit != first->gauge.unit)
            break;
        g_ptr_array_add(part->tracks, track);
    }
}

GArray *tr_wiki_pages(const tr_history *history, double least_change, GError **error)
{
    g_autoptr(GArray) files = tr_store_files_new();
    g_autoptr(GPtrArray) tracks = g_ptr_array_new();
    tr_history part = *history;
    part.tracks = tracks;
    GString *index = g_string_new(
        "# Performance\n\n| Benchmark | Commits | Latest | Last step |\n|---|--:|--:|---|\n");
    bool ok = true;
    for (size_t t = 0; ok && t < history->tracks->len;) {
        const tr_track *lead = history->tracks->pdata[t];
        g_autofree char *title = tr_subject_title(lead->subject), *stem = tr_store_name(title);
        GString *page = g_string_new("# ");
        tr_append_code(page, title);
        g_string_append(page, "\n\n[All benchmarks](Performance)\n");
        add_to_index(index, history, lead, title, stem, least_change);
        while (ok && t < history->tracks->len &&
               ((tr_track *)history->tracks->pdata[t])->subject == lead->subject) {
            take_part(&part, history, &t);
            ok = add_chart(files, page, &part, stem, least_change, error);
            list_steps(page, &part, least_change);
        }
        g_array_append_vals(files,
                            &(tr_store_file){g_strdup_printf("Performance-%s.md", stem),
                                             g_string_free_to_bytes(page)},
                            1);
    }
    g_array_append_vals(
        files, &(tr_store_file){g_strdup("Performance.md"), g_string_free_to_bytes(index)}, 1);
    return ok ? g_steal_pointer(&files) : NULL;
}
