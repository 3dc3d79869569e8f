#include "analysis/history/views.h"
#include "base/date.h"
#include "base/text.h"

double tr_step_change(const tr_step *step)
{
    return (step->after - step->before) / fabs(step->before);
}

char *tr_step_change_text(const tr_step *step)
{
    if (step->before == 0)
        return g_strdup(step->after > 0 ? "up from 0" : "down from 0");
    return g_strdup_printf("%+.1f%%", 100 * tr_step_change(step));
}

const char *tr_step_verdict(const tr_track *track, const tr_step *step)
{
    bool is_better = (step->after > step->before) == (track->gauge.better == TR_BETTER_HIGHER);
    return track->gauge.better == TR_BETTER_UNKNOWN ? NULL : is_better ? "better" : "worse";
}

char *tr_commit_short(const char *name)
{
    return g_strndup(name, strspn(name, "0123456789abcdefABCDEF") >= 32 ? 8 : strlen(name));
}

char *tr_name_suspects(const tr_history *history, const tr_reading *point)
{
    g_autofree char *from = tr_commit_short(tr_commit_of(history, point - 1)->name),
                    *to = tr_commit_short(tr_commit_of(history, point)->name);
    return tr_suspects_of(history, point).is_range ? g_strconcat(from, "..", to, NULL)
                                                   : g_steal_pointer(&to);
}

char *tr_region_path(const tr_tree *tree, tr_node region)
{
    g_autofree const char **names = g_new0(const char *, tree->depth[region] + 2);
    for (tr_node node = region; node != TR_NO_NODE; node = tree->parent[node])
        names[tree->depth[node]] = tree->name[node];
    return g_strjoinv("/", (char **)names);
}

/* People are spared the columns that are the same in every row. */
static void add_track_columns(tr_table *table, const tr_history *history)
{
    const tr_track *first = history->tracks->pdata[0];
    bool machines = false, configurations = false, metrics = false, units = false, regions = false;
    for (size_t t = 0; t < history->tracks->len; t++) {
        const tr_track *track = history->tracks->pdata[t];
        machines |= g_strcmp0(track->subject->machine, first->subject->machine) != 0;
        configurations |= track->subject->configuration != NULL;
        metrics |= track->gauge.name != first->gauge.name;
        units |= *track->gauge.unit != '\0';
        regions |= track->region != TR_NO_NODE;
    }
    const tr_heading headings[] = {
        {"benchmark", TR_CELL_TEXT},
        {"machine", TR_CELL_TEXT, .detail = !machines},
        {"configuration", TR_CELL_TEXT, .detail = !configurations},
        {"metric", TR_CELL_TEXT, .detail = !metrics},
        {"path", TR_CELL_PATH, .detail = !regions},
        {"unit", TR_CELL_TEXT, .detail = !units},
    };
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
}

static void add_track_cells(tr_table *table, const tr_track *track)
{
    tr_table_text(table, track->subject->benchmark);
    tr_table_text(table, track->subject->machine);
    tr_table_text(table, track->subject->configuration);
    tr_table_text(table, track->gauge.name);
    tr_table_node(table, track->region);
    tr_table_text(table, track->gauge.unit);
}

static void add_date(tr_table *table, double date, bool only_day)
{
    g_autofree char *text = isnan(date) ? NULL : g_strdup(tr_format_date(date).text);
    if (text && only_day)
        text[strcspn(text, "T")] = '\0';
    tr_table_text(table, text ? tr_table_keep(table, text) : NULL);
}

tr_table *tr_points_table(const tr_history *history)
{
    static const tr_heading WHEN[] = {{"commit", TR_CELL_TEXT}, {"date", TR_CELL_TEXT}};
    tr_table *table = tr_table_new(history->ledger->tree);
    tr_table_columns(table, WHEN, G_N_ELEMENTS(WHEN));
    add_track_columns(table, history);
    tr_table_column(table, (tr_heading){"value", TR_CELL_NUMBER});
    for (size_t t = 0; t < history->tracks->len; t++) {
        const tr_track *track = history->tracks->pdata[t];
        for (const tr_reading *point = track->points; point < track->points + track->count;
             point++) {
            tr_table_text(table, tr_commit_of(history, point)->name);
            add_date(table, tr_commit_of(history, point)->date, false);
            add_track_cells(table, track);
            tr_table_number(table, point->value);
        }
    }
    return table;
}

static void add_step(tr_table *table, const tr_history *history, const tr_track *track,
                     const tr_step *step, bool for_people)
{
    const tr_reading *point = &track->points[step->at];
    tr_suspects suspects = tr_suspects_of(history, point);
    g_autofree char *brief = tr_name_suspects(history, point),
                    *range = g_strconcat(tr_commit_of(history, point - 1)->name, "..",
                                         tr_commit_of(history, point)->name, NULL);
    add_track_cells(table, track);
    tr_table_text(table,
                  for_people ? tr_table_keep(table, brief) : tr_commit_of(history, point)->name);
    tr_table_text(table, tr_commit_of(history, point - 1)->name);
    add_date(table, tr_commit_of(history, point)->date, for_people);
    tr_table_numbers(table,
                     (double[]){point->index, step->before, step->after,
                                step->before != 0 ? tr_step_change(step) : NAN},
                     4);
    tr_table_text(table, tr_step_verdict(track, step));
    tr_table_number(table, step->is_confirmed);
    tr_table_number(table, suspects.count);
    tr_table_text(table, suspects.is_range ? tr_table_keep(table, range) : NULL);
}

static void note_unconfirmed(const tr_history *history, const tr_track *track, const tr_step *step,
                             tr_notes *notes)
{
    g_autofree char *title = tr_subject_title(track->subject),
                    *commit = tr_name_suspects(history, &track->points[step->at]),
                    *path = track->region != TR_NO_NODE
                                ? tr_region_path(history->ledger->tree, track->region)
                                : NULL;
    g_autofree char *change = tr_step_change_text(step);
    size_t count = track->count - step->at;
    tr_note(notes, "%s: %s%s%s looks off since %s (%s), but %zu commit%s too few to confirm a step",
            title, track->gauge.name, path ? " in " : "", path ? path : "", commit, change, count,
            count == 1 ? " is" : "s are");
}

static tr_table *start_changes(const tr_history *history, tr_step_filter filter)
{
    bool has_direction = false;
    for (size_t t = 0; t < history->tracks->len; t++)
        has_direction |= ((tr_track *)history->tracks->pdata[t])->gauge.better != TR_BETTER_UNKNOWN;
    const tr_heading headings[] = {
        {"commit", TR_CELL_TEXT},
        {"previous", TR_CELL_TEXT, .detail = true},
        {"date", TR_CELL_TEXT, .optional = true},
        {"index", TR_CELL_NUMBER, .detail = true},
        {"before", TR_CELL_NUMBER},
        {"after", TR_CELL_NUMBER},
        {"change", TR_CELL_SHARE},
        {"verdict", TR_CELL_TEXT, .detail = !has_direction},
        {"confirmed", TR_CELL_FLAG, .detail = !filter.with_unconfirmed},
        {"suspects", TR_CELL_NUMBER},
        {"range", TR_CELL_TEXT, .detail = true},
    };
    tr_table *table = tr_table_new(history->ledger->tree);
    add_track_columns(table, history);
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    return table;
}

/* People need the number of suspects only where a step has several. */
static void hide_single_suspects(tr_table *table)
{
    size_t column = table->headings->len - 2; /* before the range */
    bool has_several = false;
    for (size_t row = 0; row < tr_table_rows(table); row++)
        has_several |= tr_table_cell(table, row, column).number > 1;
    g_array_index(table->headings, tr_heading, column).detail = !has_several;
}

tr_table *tr_changes_table(const tr_history *history, tr_step_filter filter, bool for_people,
                           tr_notes *notes)
{
    enum { MAX_NOTES = 8 };
    tr_table *table = start_changes(history, filter);
    const tr_track *whole = NULL;
    size_t unconfirmed = 0, longest = 0;
    for (size_t t = 0; t < history->tracks->len; t++) {
        const tr_track *track = history->tracks->pdata[t];
        whole = track->region == TR_NO_NODE ? track : whole;
        bool is_part = whole && whole != track && whole->subject == track->subject &&
                       whole->gauge.name == track->gauge.name;
        double least = is_part ? fabs(whole->points[whole->count - 1].value) / 1000 : 0;
        longest = MAX(longest, track->count);
        for (size_t s = 0; s < track->steps->len; s++) {
            const tr_step *step = tr_track_step(track, s);
            if (fabs(tr_step_change(step)) < filter.least ||
                fabs(step->after - step->before) < least)
                continue;
            if (step->is_confirmed || filter.with_unconfirmed)
                add_step(table, history, track, step, for_people);
            else if (unconfirmed++ < MAX_NOTES)
                note_unconfirmed(history, track, step, notes);
        }
    }
    hide_single_suspects(table);
    if (unconfirmed > MAX_NOTES)
        tr_note(notes, "so do %zu more; --unconfirmed lists all", unconfirmed - MAX_NOTES);
    if (longest < TR_SHORTEST_HISTORY)
        tr_note(notes,
                "a step shows only in %d commits or more, and no benchmark has more than %zu on "
                "one machine in one configuration",
                TR_SHORTEST_HISTORY, longest);
    return table;
}
