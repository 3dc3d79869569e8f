#include "analysis/hotspots/views.h"
#include "base/text.h"
#include "report/sampled/sampled.h"
#include "report/words.h"

enum { LONGEST_NAME = 90, PLAIN_FUNCTIONS = 30 };

static const double WORTH_SAYING = 0.02; /* of the wall time */

typedef struct {
    tr_page *page;
    const tr_hotspots *h;
    const char *run, *label;
} writer;

/* `key` and `value` are what the link chooses in the view. */
static void add_finding(const writer *w, const char *topic, const char *view, const char *key,
                        const char *value, const char *text)
{
    g_autofree char *title = g_strjoin(", ", topic, w->label, NULL),
                    *name = tr_text_shorten(value, TR_PAGE_LONGEST_NAME),
                    *link = tr_page_link("view", view, "sampled", w->run, key, name, NULL);
    tr_page_finding(w->page, title, link, text);
}

static void add_activities(const writer *w)
{
    g_autoptr(tr_table) table = tr_activities_table(w->h);
    tr_table_rank(table, 0, "share", false, SIZE_MAX);
    g_autofree char *wall = tr_amount_words(w->h->wall_s, "s");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "The run takes %s", wall);
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        double share = tr_table_cell(table, row, tr_column_named(table, "share")).number;
        if (share >= WORTH_SAYING)
            g_string_append_printf(
                text, "%s %.1f%% %s", row == 0 ? ":" : ",", 100 * share,
                tr_table_cell(table, row, tr_column_named(table, "activity")).text);
    }
    g_string_append_c(text, '.');
    add_finding(w, "Activities", "functions", "focus", "activities", text->str);
    tr_page_table(w->page, "Activities", table);
}

static void add_hottest_code(const writer *w)
{
    const tr_hotspot *spot = NULL;
    for (size_t i = 0; !spot && i < w->h->spots->len; i++) {
        const tr_hotspot *next = &g_array_index(w->h->spots, tr_hotspot, i);
        spot = next->code && next->activity == TR_COMPUTING ? next : NULL;
    }
    if (!spot || spot->own_s < WORTH_SAYING * w->h->wall_s)
        return;
    g_autofree char *name = tr_text_shorten(spot->name, LONGEST_NAME),
                    *own = tr_amount_words(spot->own_s, "s");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s computes for longest: %s over all its call paths, %.1f%% of the run.",
                    name, own, 100 * spot->own_s / w->h->wall_s);
    const tr_line *hottest = NULL;
    for (size_t i = 0; i < spot->code->lines->len; i++) {
        const tr_line *line = &g_array_index(spot->code->lines, tr_line, i);
        hottest = !hottest || line->seconds > hottest->seconds ? line : hottest;
    }
    if (hottest) {
        g_autofree char *file = g_path_get_basename(hottest->file);
        g_string_append_printf(text, " %.0f%% of that is at %s:%d.",
                               100 * hottest->seconds / spot->code->seconds, file, hottest->number);
    }
    add_finding(w, "Hottest code", "functions", "function", spot->name, text->str);
}

char *tr_balance_words(const tr_hotspots *h, const tr_balance *balance)
{
    if (balance->count < 2 || !(balance->max_s > 0))
        return NULL;
    g_autofree char *most = tr_amount_words(balance->max_s, "s"),
                    *mean = tr_amount_words(balance->mean_s, "s"),
                    *name = tr_blames_function(h, balance)
                                ? tr_text_shorten(balance->function, LONGEST_NAME)
                                : NULL;
    GString *text = g_string_new(NULL);
    if (balance == &h->ranks)
        g_string_printf(text, "%s %" G_GINT64_FORMAT,
                        h->threads.count > 1 ? "The busiest thread of rank" : "Rank",
                        balance->slowest);
    else
        g_string_printf(text, "The busiest of %zu threads", balance->count);
    g_string_append_printf(text,
                           " works for %s against a mean of %s, so the work is %.0f%% balanced.",
                           most, mean, 100 * balance->mean_s / balance->max_s);
    if (name)
        g_string_append_printf(text, " %s is the most uneven part of it.", name);
    return g_string_free(text, false);
}

static void add_balance(const writer *w)
{
    const tr_balance *ranks = &w->h->ranks, *threads = &w->h->threads;
    g_autofree char *of_ranks = tr_balance_words(w->h, ranks),
                    *of_threads = tr_balance_words(w->h, threads),
                    *slowest = g_strdup_printf("%" G_GINT64_FORMAT, ranks->slowest);
    double least = WORTH_SAYING * w->h->wall_s;
    if (of_ranks && ranks->max_s - ranks->mean_s >= least)
        add_finding(w, "Ranks", "ranks", "by-rank.row", slowest, of_ranks);
    if (of_threads && threads->max_s - threads->mean_s >= least)
        add_finding(w, "Threads", "functions", "function",
                    threads->function ? threads->function : "", of_threads);
}

void tr_describe_sampled_run(tr_page *page, const tr_hotspots *h, const char *name,
                             const char *label)
{
    writer w = {page, h, name, label};
    tr_page_heading(page, "Functions");
    add_activities(&w);
    add_hottest_code(&w);
    add_balance(&w);
    g_autoptr(tr_table) functions = tr_functions_table(h, PLAIN_FUNCTIONS);
    tr_page_table(page, "The functions with most time of their own", functions);
}
