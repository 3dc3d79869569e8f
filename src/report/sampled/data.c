/* What web/src/sampled/data.ts reads. */
#include "analysis/hotspots/breakdown.h"
#include "analysis/hotspots/views.h"
#include "base/secrets.h"
#include "base/text.h"
#include "report/sampled/sampled.h"

enum { MAX_FUNCTIONS = 500, MAX_LINES = 3000, MAX_RANK_VALUES = 100 * 1000, LONGEST_LINE = 200 };

/* Of the wall time. A function or a call below it is left out. */
static const double MIN_SHARE = 0.0001;

typedef struct {
    tr_page *page;
    const tr_hotspots *h;
    GHashTable *sources;
    uint32_t *place; /* of each spot on the page, or TR_NO_SPOT */
    size_t lines;
} writer;

static const tr_hotspot *spot_at(const tr_hotspots *h, size_t index)
{
    return &g_array_index(h->spots, tr_hotspot, index);
}

static int largest_first(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* By their total time, so that a function's main callers are kept with it. */
static uint32_t *choose_functions(const tr_hotspots *h)
{
    size_t count = h->spots->len;
    g_autofree double *totals = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        totals[i] = spot_at(h, i)->total_s;
    qsort(totals, count, sizeof *totals, largest_first);
    double least = fmax(MIN_SHARE * h->wall_s, count > MAX_FUNCTIONS ? totals[MAX_FUNCTIONS] : 0);
    uint32_t *place = g_new(uint32_t, count), kept = 0;
    for (size_t i = 0; i < count; i++) {
        const tr_hotspot *spot = spot_at(h, i);
        bool is_hot = i < MAX_FUNCTIONS / 5 && spot->own_s > MIN_SHARE * h->wall_s;
        place[i] = is_hot || spot->total_s > least ? kept++ : TR_NO_SPOT;
    }
    return place;
}

/* A record may name any file, and a page gets published. So only source code is ever quoted. */
static bool is_source_code(const char *path)
{
    static GRegex *ending;
    return tr_text_matches(&ending,
                           "\\.([ch](c|h|pp|xx|\\+\\+)?|cuh?|hip|cl|in[cl]|[it]pp|tcc|ispc|"
                           "f(or|tn|pp|\\d\\d)?|cuf|s|asm|rs|go|zig|d|jl|chpl|pyx)$",
                           path);
}

static void put_lines(writer *w, const tr_hotspot *spot)
{
    enum { FILE_COLUMN, OWN_COLUMN = 2, LINE_COLUMN, TEXT_COLUMN };
    tr_json_writer *json = &w->page->json;
    g_autoptr(tr_table) table =
        spot->code && w->lines < MAX_LINES ? tr_source_table(w->h, spot, w->sources) : NULL;
    tr_json_open(json, "lines", '[');
    for (size_t row = 0; table && row < MIN(tr_table_rows(table), MAX_LINES); row++, w->lines++) {
        const char *file = tr_table_cell(table, row, FILE_COLUMN).text,
                   *text = tr_table_cell(table, row, TEXT_COLUMN).text;
        g_autofree char *clean = text && is_source_code(file) ? tr_redact(text) : NULL,
                        *shown = clean ? tr_text_shorten(clean, LONGEST_LINE) : NULL;
        bool is_same_file = row > 0 && file == tr_table_cell(table, row - 1, FILE_COLUMN).text;
        tr_json_open(json, NULL, '[');
        tr_page_put_name(w->page, NULL, is_same_file ? NULL : file);
        tr_json_put_number(json, NULL, tr_table_cell(table, row, LINE_COLUMN).number);
        tr_json_put_number(json, NULL, tr_table_cell(table, row, OWN_COLUMN).number);
        tr_json_put_text(json, NULL, shown);
        tr_json_close(json, ']');
    }
    tr_json_close(json, ']');
}

static void put_function(writer *w, const tr_hotspot *spot, const double *by_rank)
{
    tr_json_writer *json = &w->page->json;
    g_autofree char *instructions =
        spot->code ? tr_mix_phrase(&spot->code->mix, spot->code->seconds) : NULL;
    tr_json_open(json, NULL, '{');
    tr_page_put_name(w->page, "name", spot->name);
    tr_page_put_name(w->page, "module", spot->code ? spot->code->module : NULL);
    tr_json_put_text(json, "activity", tr_activity_name(spot->activity));
    tr_json_put_number(json, "own", spot->own_s);
    tr_json_put_number(json, "total", spot->total_s);
    tr_json_put_text(json, "instructions", instructions);
    tr_json_put_flag(json, "lacksLines", spot->code && spot->code->lines->len == 0);
    put_lines(w, spot);
    if (by_rank && spot->own_s > 0)
        tr_page_put_numbers(w->page, "byRank", by_rank, w->h->ranks.count);
    tr_json_close(json, '}');
}

static void put_calls(const writer *w)
{
    tr_json_writer *json = &w->page->json;
    g_autoptr(GArray) calls = tr_find_hot_calls(w->h);
    tr_json_open(json, "calls", '[');
    for (size_t i = 0; i < calls->len; i++) {
        tr_hot_call call = g_array_index(calls, tr_hot_call, i);
        if (w->place[call.caller] == TR_NO_SPOT || w->place[call.callee] == TR_NO_SPOT ||
            fmax(call.total_s, call.own_s) < MIN_SHARE * w->h->wall_s)
            continue;
        tr_json_open(json, NULL, '[');
        tr_json_put_number(json, NULL, w->place[call.caller]);
        tr_json_put_number(json, NULL, w->place[call.callee]);
        tr_json_put_number(json, NULL, call.own_s);
        tr_json_put_number(json, NULL, call.total_s);
        tr_json_close(json, ']');
    }
    tr_json_close(json, ']');
}

static void put_activities(tr_page *page, const tr_hotspots *h, const tr_rank_times *ranks)
{
    size_t count = h->ranks.count;
    tr_json_open(&page->json, "activities", '[');
    for (tr_activity activity = 0; activity <= TR_ACTIVITIES; activity++) {
        bool is_outside = activity == TR_ACTIVITIES;
        double seconds = is_outside ? h->outside_s : h->activity_s[activity];
        if (!(seconds > 0))
            continue;
        tr_json_open(&page->json, NULL, '{');
        tr_json_put_text(&page->json, "name",
                         is_outside ? TR_OUTSIDE_ACTIVITY : tr_activity_name(activity));
        tr_json_put_number(&page->json, "time", seconds);
        if (count > 1 && !is_outside)
            tr_page_put_numbers(page, "byRank", ranks->activity_s + activity * count, count);
        tr_json_close(&page->json, '}');
    }
    tr_json_close(&page->json, ']');
}

void tr_put_sampled_run(tr_page *page, const tr_hotspots *h, GHashTable *sources)
{
    tr_json_writer *json = &page->json;
    g_autofree uint32_t *place = choose_functions(h);
    writer w = {page, h, sources, place};
    size_t ranks = h->ranks.count, by_rank = MIN(h->spots->len, MAX_RANK_VALUES / ranks);
    g_auto(tr_rank_times) times = ranks > 1 ? tr_find_rank_times(h, by_rank) : (tr_rank_times){0};
    g_autofree char *balance = tr_balance_words(h, &h->ranks);
    tr_json_put_number(json, "time", h->wall_s);
    tr_json_put_number(json, "samples", h->run->code->samples);
    tr_json_put_number(json, "threads", (double)h->threads.count);
    tr_page_put_name(page, "balance", balance);
    if (ranks > 1)
        tr_page_put_numbers(page, "ranks", (const double *)(void *)times.numbers->data, ranks);
    put_activities(page, h, &times);
    tr_json_open(json, "functions", '[');
    for (size_t i = 0; i < h->spots->len; i++)
        if (place[i] != TR_NO_SPOT)
            put_function(&w, spot_at(h, i),
                         ranks > 1 && i < by_rank ? times.own_s + i * ranks : NULL);
    tr_json_close(json, ']');
    put_calls(&w);
}
