#include "analysis/hotspots/views.h"

enum { CONTEXT_LINES = 2 };
static const double MIN_SHARE = 0.0005; /* which is printed as 0.1% */

static tr_table *new_table(const tr_heading *headings, size_t count)
{
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, headings, count);
    return table;
}

static void add_time(tr_table *table, const tr_hotspots *h, double seconds)
{
    tr_table_number(table, seconds / h->wall_s);
    tr_table_number(table, round(seconds * 1e3) / 1e3);
}

tr_table *tr_activities_table(const tr_hotspots *h)
{
    static const tr_heading HEADINGS[] = {{"share", TR_CELL_SHARE},
                                          {"time", TR_CELL_NUMBER, .unit = "s"},
                                          {"activity", TR_CELL_TEXT}};
    tr_table *table = new_table(HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (tr_activity activity = 0; activity <= TR_ACTIVITIES; activity++) {
        double seconds = activity < TR_ACTIVITIES ? h->activity_s[activity] : h->outside_s;
        if (seconds < MIN_SHARE * h->wall_s)
            continue;
        add_time(table, h, seconds);
        tr_table_text(table,
                      activity < TR_ACTIVITIES ? tr_activity_name(activity) : TR_OUTSIDE_ACTIVITY);
    }
    return table;
}

static void add_mix(tr_table *table, const tr_function *code)
{
    const tr_mix *mix = code && tr_mix_is_known(&code->mix, code->seconds) ? &code->mix : NULL;
    double decoded = mix ? mix->seconds[TR_MIX_DECODED] : NAN;
    tr_table_number(table, mix ? mix->seconds[TR_MIX_SCALAR] / decoded : NAN);
    tr_table_number(table, mix ? tr_mix_vector(mix) / decoded : NAN);
    tr_table_number(table, mix ? mix->seconds[TR_MIX_MEMORY] / decoded : NAN);
    tr_table_text(table, mix ? tr_mix_width(mix) : NULL);
}

tr_table *tr_functions_table(const tr_hotspots *h, size_t top)
{
    static const tr_heading HEADINGS[] = {{"share", TR_CELL_SHARE},
                                          {"own", TR_CELL_NUMBER, .unit = "s"},
                                          {"total", TR_CELL_NUMBER, .unit = "s"},
                                          {"function", TR_CELL_TEXT},
                                          {"caller", TR_CELL_TEXT},
                                          {"activity", TR_CELL_TEXT, .detail = true},
                                          {"module", TR_CELL_TEXT, .detail = true},
                                          {"scalar", TR_CELL_SHARE, "instructions", .detail = true},
                                          {"vector", TR_CELL_SHARE, "instructions", .detail = true},
                                          {"memory", TR_CELL_SHARE, "instructions", .detail = true},
                                          {"width", TR_CELL_TEXT, "instructions", .detail = true}};
    tr_table *table = new_table(HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (size_t i = 0; i < h->spots->len && tr_table_rows(table) < top; i++) {
        const tr_hotspot *spot = &g_array_index(h->spots, tr_hotspot, i);
        if (spot->own_s < MIN_SHARE * h->wall_s)
            break;
        if (spot->activity == TR_OFF_CORE)
            continue;
        add_time(table, h, spot->own_s);
        tr_table_number(table, round(spot->total_s * 1e3) / 1e3);
        tr_table_text(table, spot->name);
        tr_table_text(table, spot->caller);
        tr_table_text(table, tr_activity_name(spot->activity));
        tr_table_text(table, spot->code ? spot->code->module : NULL);
        add_mix(table, spot->code);
    }
    return table;
}

/* A line has the share of its function's wall time that it has of that function's CPU time. */
static double seconds_of(const tr_hotspot *spot, const tr_line *line)
{
    return spot->own_s * line->seconds / spot->code->seconds;
}

static const char *text_of(GHashTable *sources, const char *file, int number)
{
    const GPtrArray *lines = g_hash_table_lookup(sources, file);
    return lines && (guint)number <= lines->len ? lines->pdata[number - 1] : NULL;
}

tr_table *tr_hot_lines_table(const tr_hotspots *h, GHashTable *sources, size_t top)
{
    static const tr_heading HEADINGS[] = {{"share", TR_CELL_SHARE},
                                          {"own", TR_CELL_NUMBER, .unit = "s"},
                                          {"place", TR_CELL_TEXT},
                                          {"function", TR_CELL_TEXT, .detail = true},
                                          {"file", TR_CELL_TEXT, .detail = true},
                                          {"line", TR_CELL_NUMBER, .detail = true},
                                          {"source", TR_CELL_TEXT}};
    tr_table *table = new_table(HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (size_t i = 0; i < h->spots->len; i++) {
        const tr_hotspot *spot = &g_array_index(h->spots, tr_hotspot, i);
        for (size_t n = 0; spot->code && n < spot->code->lines->len; n++) {
            const tr_line *line = &g_array_index(spot->code->lines, tr_line, n);
            if (!(seconds_of(spot, line) >= MIN_SHARE * h->wall_s))
                continue;
            g_autofree char *name = g_path_get_basename(line->file),
                            *place = g_strdup_printf("%s:%d", name, line->number);
            const char *text = text_of(sources, line->file, line->number);
            add_time(table, h, seconds_of(spot, line));
            tr_table_text(table, tr_table_keep(table, place));
            tr_table_text(table, spot->name);
            tr_table_text(table, line->file);
            tr_table_number(table, line->number);
            tr_table_text(table, text ? text + strspn(text, " ") : NULL);
        }
    }
    tr_table_rank(table, 0, "share", false, top);
    return table;
}

tr_table *tr_balance_table(const tr_balance *balance)
{
    static const tr_heading HEADINGS[] = {{"count", TR_CELL_NUMBER},
                                          {"mean_work", TR_CELL_NUMBER, .unit = "s"},
                                          {"max_work", TR_CELL_NUMBER, .unit = "s"},
                                          {"function", TR_CELL_TEXT},
                                          {"function_lead", TR_CELL_NUMBER, .unit = "s"}};
    tr_table *table = new_table(HEADINGS, G_N_ELEMENTS(HEADINGS));
    bool is_known = balance->count > 1;
    tr_table_number(table, (double)balance->count);
    tr_table_number(table, is_known ? balance->mean_s : NAN);
    tr_table_number(table, is_known ? balance->max_s : NAN);
    tr_table_text(table, is_known ? balance->function : NULL);
    tr_table_number(table, is_known && balance->function ? balance->function_lead_s : NAN);
    return table;
}

static void add_source_row(tr_table *table, const tr_hotspots *h, GHashTable *sources, tr_line line)
{
    tr_table_text(table, line.file);
    add_time(table, h, line.seconds);
    tr_table_number(table, line.number);
    tr_table_text(table, text_of(sources, line.file, line.number));
}

/* Adds the lines from `first` to `last` that there are, with no time. */
static void add_context(tr_table *table, const tr_hotspots *h, GHashTable *sources,
                        const char *file, int first, int last)
{
    for (int number = MAX(first, 1); number <= last && text_of(sources, file, number); number++)
        add_source_row(table, h, sources, (tr_line){file, number, NAN});
}

tr_table *tr_source_table(const tr_hotspots *h, const tr_hotspot *spot, GHashTable *sources)
{
    static const tr_heading HEADINGS[] = {{"file", TR_CELL_TEXT},
                                          {"share", TR_CELL_SHARE},
                                          {"own", TR_CELL_NUMBER, .unit = "s"},
                                          {"line", TR_CELL_NUMBER},
                                          {"source", TR_CELL_TEXT}};
    tr_table *table = new_table(HEADINGS, G_N_ELEMENTS(HEADINGS));
    const tr_line *all = (const void *)spot->code->lines->data;
    int shown = 0; /* the last line of this file that is in the table */
    for (size_t i = 0, count = spot->code->lines->len; i < count; i++) {
        const tr_line *line = &all[i];
        bool is_last = i + 1 == count || all[i + 1].file != line->file;
        add_context(table, h, sources, line->file, MAX(shown + 1, line->number - CONTEXT_LINES),
                    line->number - 1);
        add_source_row(table, h, sources,
                       (tr_line){line->file, line->number, seconds_of(spot, line)});
        shown = MIN(line->number + CONTEXT_LINES, is_last ? G_MAXINT : all[i + 1].number - 1);
        add_context(table, h, sources, line->file, line->number + 1, shown);
        shown = is_last ? 0 : shown;
    }
    return table;
}
