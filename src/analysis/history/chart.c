#include "analysis/history/views.h"
#include "base/date.h"
#include "base/text.h"

static double latest(const tr_track *track)
{
    return fabs(track->points[track->count - 1].value);
}

static int by_size(const void *a, const void *b)
{
    double x = latest(*(const tr_track *const *)a), y = latest(*(const tr_track *const *)b);
    return (x < y) - (x > y);
}

GPtrArray *tr_tracks_to_draw(const tr_history *history, size_t most, tr_notes *notes)
{
    const tr_track *first = history->tracks->pdata[0];
    GPtrArray *tracks = g_ptr_array_new();
    size_t wholes = 0;
    for (size_t t = 0; t < history->tracks->len; t++) {
        const tr_track *track = history->tracks->pdata[t];
        wholes += track->region == TR_NO_NODE && track->gauge.unit == first->gauge.unit;
        if (track->gauge.unit != first->gauge.unit)
            tr_note(notes, "'%s' is in another unit; --metric draws it", track->gauge.name);
    }
    for (size_t t = 0; t < history->tracks->len; t++) {
        tr_track *track = history->tracks->pdata[t];
        if (track->gauge.unit == first->gauge.unit && (wholes <= 1 || track->region == TR_NO_NODE))
            g_ptr_array_add(tracks, track);
    }
    g_ptr_array_sort(tracks, by_size);
    if (tracks->len > most)
        tr_note(notes, "drew the largest %zu of %u; choose with --benchmark or --region", most,
                tracks->len);
    g_ptr_array_set_size(tracks, (int)MIN(tracks->len, most));
    return tracks;
}

/* Each commit that a track has gets an x, and a few of them a label. */
static size_t *place_commits(tr_chart *chart, const tr_history *history, const GPtrArray *tracks)
{
    enum { LABELS = 6 };
    size_t *places = g_new0(size_t, history->commits->len), count = 0;
    for (size_t t = 0; t < tracks->len; t++) {
        const tr_track *track = tracks->pdata[t];
        for (size_t p = 0; p < track->count; p++)
            count += places[track->points[p].commit]++ == 0;
    }
    chart->x_values = g_new(double, count + 1);
    for (size_t c = 0, x = 0, every = count / LABELS + 1; c < history->commits->len; c++) {
        const tr_commit *commit = &g_array_index(history->commits, tr_commit, c);
        if (places[c] == 0)
            continue;
        bool is_dated = !isnan(commit->date) && count > 4 * (size_t)LABELS;
        g_ptr_array_add(chart->x_labels, x % every != 0 ? g_strdup("")
                                         : is_dated
                                             ? g_strndup(tr_format_date(commit->date).text, 10)
                                             : tr_commit_short(commit->name));
        chart->x_values[x] = (double)x;
        places[c] = x++;
    }
    return places;
}

static void mark_steps(tr_chart *chart, const tr_history *history, const tr_track *track,
                       const tr_chart_series *series, const size_t *places, double least_change)
{
    for (size_t s = 0; s < track->steps->len; s++) {
        const tr_step *step = tr_track_step(track, s);
        const tr_reading *point = &track->points[step->at];
        double x = (double)places[point->commit] - 0.5;
        bool is_new = step->is_confirmed && fabs(tr_step_change(step)) >= least_change;
        for (size_t g = 0; g < chart->guides->len; g++)
            is_new &= g_array_index(chart->guides, tr_guide, g).at != x;
        g_autofree char *commit = tr_name_suspects(history, point);
        if (is_new)
            tr_chart_guide(chart, (tr_guide){true, x,
                                             step->before != 0
                                                 ? g_strdup_printf("%s %+.0f%%", commit,
                                                                   100 * tr_step_change(step))
                                                 : g_strdup(commit),
                                             series});
    }
}

tr_chart *tr_history_chart(const tr_history *history, const GPtrArray *tracks, double least_change)
{
    const tr_track *first = tracks->pdata[0];
    tr_chart *chart = tr_chart_new(TR_CHART_LINE);
    g_autofree size_t *places = place_commits(chart, history, tracks);
    bool one_subject = true, one_gauge = true;
    double least = INFINITY, most = 0;
    for (size_t t = 0; t < tracks->len; t++) {
        const tr_track *track = tracks->pdata[t];
        one_subject &= track->subject == first->subject;
        one_gauge &= track->gauge.name == first->gauge.name;
    }
    for (size_t t = 0; t < tracks->len; t++) {
        const tr_track *track = tracks->pdata[t];
        bool is_whole = track->region == TR_NO_NODE;
        g_autofree char *title = tr_subject_title(track->subject);
        g_autofree char *name = g_strjoin(
            ": ",
            one_subject ? is_whole ? one_gauge ? "whole run" : track->gauge.name
                                   : history->ledger->tree->name[track->region]
                        : title,
            one_subject || is_whole ? NULL : history->ledger->tree->name[track->region], NULL);
        tr_chart_series *series =
            tr_chart_add(chart, name,
                         is_whole && one_subject && one_gauge && tracks->len > 1 ? TR_ROLE_WHOLE
                                                                                 : TR_ROLE_PLAIN);
        series->context =
            one_gauge ? is_whole ? NULL : tr_region_path(history->ledger->tree, track->region)
                      : g_strdup(track->gauge.name);
        series->banded = chart->x_labels->len > 40;
        for (const tr_reading *point = track->points; point < track->points + track->count;
             point++) {
            series->y[places[point->commit]] = point->value;
            least = MIN(least, point->value);
            most = MAX(most, point->value);
        }
        mark_steps(chart, history, track, series, places, least_change);
    }
    chart->title = one_subject ? tr_subject_title(first->subject) : g_strdup("Benchmark history");
    chart->no_legend = tracks->len == 1 && first->region == TR_NO_NODE;
    chart->x.label = g_strdup("Commits");
    chart->y.label = g_strconcat(one_gauge ? first->gauge.name : "value",
                                 *first->gauge.unit ? " (" : NULL, first->gauge.unit, ")", NULL);
    chart->y.log_base = least > 0 && most > 30 * least && !one_subject ? 10 : 0;
    chart->y.is_zoomed = tracks->len == 1;
    return chart;
}
