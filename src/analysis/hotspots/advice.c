#include "analysis/hotspots/views.h"

#include "base/number.h"
#include "base/text.h"

enum { LONGEST_NAME = 70, HOTTEST = 5 };

/* Shares of the wall time. */
static const double NOTICEABLE = 0.02, WORTH_A_LOOK = 0.1, LARGE = 0.3;

static tr_digits shown(double seconds)
{
    return tr_number_fixed(seconds, seconds < 1 ? 3 : seconds < 100 ? 2 : 0, true);
}

static double loss_of(const tr_hotspots *h, const tr_balance *balance)
{
    return balance->count > 1 ? (balance->max_s - balance->mean_s) / h->wall_s : 0;
}

bool tr_blames_function(const tr_hotspots *h, const tr_balance *balance)
{
    return balance->function && loss_of(h, balance) >= NOTICEABLE &&
           balance->function_lead_s >= (balance->max_s - balance->mean_s) / 4;
}

static char *uneven_function(const tr_hotspots *h, const tr_balance *balance)
{
    if (!tr_blames_function(h, balance))
        return g_strdup("");
    g_autofree char *name = tr_text_shorten(balance->function, LONGEST_NAME);
    return g_strdup_printf(" %s is the most uneven, by %s s.", name,
                           shown(balance->function_lead_s).text);
}

char *tr_ranks_sentence(const tr_hotspots *h)
{
    const tr_balance *ranks = &h->ranks;
    if (ranks->count < 2 || !(ranks->max_s > 0))
        return NULL;
    g_autofree char *cause = uneven_function(h, ranks);
    return g_strdup_printf("Ranks: %.0f%% balanced. Rank %" G_GINT64_FORMAT
                           " works for %s s, and the mean is %s s.%s",
                           100 * ranks->mean_s / ranks->max_s, ranks->slowest,
                           shown(ranks->max_s).text, shown(ranks->mean_s).text, cause);
}

char *tr_threads_sentence(const tr_hotspots *h)
{
    const tr_balance *threads = &h->threads;
    if (threads->count < 2 || !(threads->max_s > 0))
        return NULL;
    g_autofree char *cause = uneven_function(h, threads);
    return g_strdup_printf(
        "Threads: %.0f%% balanced. The busiest of %zu works for %s s, and the mean is %s s.%s",
        100 * threads->mean_s / threads->max_s, threads->count, shown(threads->max_s).text,
        shown(threads->mean_s).text, cause);
}

char *tr_absence_sentence(const tr_hotspots *h)
{
    const tr_hotspot *absence = tr_hotspot_named(h, TR_NOT_RUNNING);
    if (!absence || absence->own_s < WORTH_A_LOOK * h->wall_s)
        return NULL;
    g_autofree char *name =
        tr_text_shorten(absence->caller ? absence->caller : "the start", LONGEST_NAME);
    return g_strdup_printf(
        "Not running: most of all in %s. Other work had the core, or it waited for a "
        "lock or for paging.",
        name);
}

const char *tr_stripped_module(const tr_hotspots *h)
{
    for (size_t i = 0; i < MIN(h->spots->len, HOTTEST); i++) {
        const tr_hotspot *spot = &g_array_index(h->spots, tr_hotspot, i);
        const char *name = spot->activity == TR_COMPUTING ? spot->name : spot->caller;
        const char *address = name ? strstr(name, "+0x") : NULL;
        if (address && spot->own_s > NOTICEABLE * h->wall_s) {
            g_autofree char *module = g_strndup(name, (size_t)(address - name));
            return g_intern_string(module);
        }
    }
    return NULL;
}

char *tr_mix_phrase(const tr_mix *mix, double seconds)
{
    if (!tr_mix_is_known(mix, seconds))
        return NULL;
    double percent = 100 / mix->seconds[TR_MIX_DECODED], vector = percent * tr_mix_vector(mix);
    g_autofree char *width =
        vector >= 0.5 ? g_strdup_printf(" (%s)", tr_mix_width(mix)) : g_strdup("");
    return g_strdup_printf("%.0f%% are scalar arithmetic, %.0f%% vector arithmetic%s, and %.0f%% "
                           "access memory",
                           percent * mix->seconds[TR_MIX_SCALAR], vector, width,
                           percent * mix->seconds[TR_MIX_MEMORY]);
}

/* The hottest spot that is not mere time off the core. */
static const tr_hotspot *hottest(const tr_hotspots *h, bool computes)
{
    for (size_t i = 0; i < h->spots->len; i++) {
        const tr_hotspot *spot = &g_array_index(h->spots, tr_hotspot, i);
        if (spot->activity != TR_OFF_CORE && (spot->activity == TR_COMPUTING) == computes)
            return spot;
    }
    return NULL;
}

char *tr_next_step(const tr_hotspots *h, const char *input, char **command)
{
    g_autofree char *path = tr_text_shell_word(input);
    const tr_hotspot *function = hottest(h, true), *call = hottest(h, false);
    if (fmax(loss_of(h, &h->ranks), loss_of(h, &h->threads)) > WORTH_A_LOOK) {
        *command = g_strdup_printf("imbalance %s", path);
        return g_strdup_printf("See which functions are uneven among the %s",
                               loss_of(h, &h->ranks) > loss_of(h, &h->threads) ? "ranks"
                                                                               : "threads");
    }
    if (call && h->activity_s[call->activity] > LARGE * h->wall_s) {
        *command = g_strdup_printf("tree %s --callers --threshold 2%%", path);
        return g_strdup_printf("See the call paths that lead to %s", call->name);
    }
    if (function && function->code && function->code->lines->len > 0) {
        g_autofree char *name = tr_text_shell_word(function->name);
        *command = g_strdup_printf("lines %s --function %s", path, name);
        return g_strdup("See the hottest function line by line");
    }
    *command = g_strdup_printf("tree %s --sort --threshold 2%%", path);
    return g_strdup("See the call tree; a build with -g also gives lines");
}
