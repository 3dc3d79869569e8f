#include "analysis/history/views.h"
#include "base/text.h"
#include "report/history/parts.h"

static void clear_panel(void *data)
{
    tr_panel *panel = data;
    g_ptr_array_unref(panel->tracks);
    g_array_unref(panel->steps);
}

/* The table lists the steps that count, in the order of the tracks. */
static void list_steps(tr_panel *panel, const tr_history *history, double least_change)
{
    tr_history part = *history;
    part.tracks = panel->tracks;
    g_autoptr(tr_table) table =
        tr_changes_table(&part, (tr_step_filter){least_change, true}, true, NULL);
    size_t path = tr_column_named(table, "path"), index = tr_column_named(table, "index"), row = 0;
    for (size_t t = 0; t < panel->tracks->len; t++) {
        const tr_track *track = tr_panel_track(panel, t);
        for (size_t s = 0; s < track->steps->len && row < tr_table_rows(table); s++) {
            tr_listed_step listed = {track, tr_track_step(track, s)};
            if (tr_table_cell(table, row, path).node != track->region ||
                tr_table_cell(table, row, index).number != tr_step_point(listed)->index)
                continue;
            g_array_append_val(panel->steps, listed);
            row++;
        }
    }
}

static int by_importance(const void *left, const void *right, void *stepped)
{
    const tr_track *a = *(const tr_track *const *)left, *b = *(const tr_track *const *)right;
    double x = fabs(a->points[a->count - 1].value), y = fabs(b->points[b->count - 1].value);
    int wholes = (b->region == TR_NO_NODE) - (a->region == TR_NO_NODE);
    int steps = g_hash_table_contains(stepped, b) - g_hash_table_contains(stepped, a);
    return wholes ? wholes : steps ? steps : (x < y) - (x > y);
}

static void rank_tracks(tr_panel *panel)
{
    g_autoptr(GHashTable) stepped = g_hash_table_new(NULL, NULL);
    for (size_t s = 0; s < panel->steps->len; s++)
        g_hash_table_add(stepped, (void *)g_array_index(panel->steps, tr_listed_step, s).track);
    g_ptr_array_sort_with_data(panel->tracks, by_importance, stepped);
}

static bool share_a_panel(const tr_track *a, const tr_track *b)
{
    return a->subject == b->subject && a->gauge.name == b->gauge.name &&
           a->gauge.unit == b->gauge.unit;
}

GArray *tr_find_panels(const tr_history *history, double least_change)
{
    GArray *panels = g_array_new(false, false, sizeof(tr_panel));
    g_array_set_clear_func(panels, clear_panel);
    const GPtrArray *tracks = history->tracks;
    for (size_t t = 0; t < tracks->len;) {
        tr_panel panel = {g_ptr_array_new(), g_array_new(false, false, sizeof(tr_listed_step))};
        for (size_t first = t;
             t < tracks->len && share_a_panel(tracks->pdata[first], tracks->pdata[t]); t++)
            g_ptr_array_add(panel.tracks, tracks->pdata[t]);
        list_steps(&panel, history, least_change);
        rank_tracks(&panel);
        g_array_append_val(panels, panel);
    }
    return panels;
}

char *tr_panel_id(const tr_panel *panel)
{
    const tr_track *track = tr_panel_track(panel, 0);
    g_autofree char *title = tr_subject_title(track->subject);
    g_autofree char *text = g_strjoin("\n", title, track->gauge.name, track->gauge.unit, NULL);
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    digest[12] = '\0';
    return digest;
}

char *tr_panel_name(const tr_panel *panel)
{
    enum { LONGEST = 80 }; /* with all its bytes escaped, it still fits a link */
    const tr_track *track = tr_panel_track(panel, 0);
    g_autofree char *title = tr_subject_title(track->subject), *id = tr_panel_id(panel),
                    *whole =
                        g_strconcat(title, ": ", track->gauge.name,
                                    *track->gauge.unit ? " [" : NULL, track->gauge.unit, "]", NULL),
                    *name = tr_text_shorten(whole, LONGEST);
    return g_strconcat(name, strcmp(name, whole) != 0 ? " " : NULL, id, NULL);
}
