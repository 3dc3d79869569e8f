#include "data/trace/excerpt.h"

#include <math.h>

#include "base/context.h"
#include "base/number.h"
#include "base/text.h"

static bool is_own(const tr_excerpt *excerpt, size_t place, size_t chosen)
{
    return !excerpt->team || tr_team_owner(excerpt->team, place, chosen) == excerpt->team->self;
}

size_t tr_excerpt_count_ranks(const tr_excerpt *excerpt)
{
    size_t count = 0;
    for (uint32_t rank = 0; rank < excerpt->trace->ranks->len; rank++)
        count += tr_excerpt_has_rank(excerpt, rank);
    return count;
}

bool tr_excerpt_play(const tr_excerpt *excerpt, const tr_listener *listener, tr_play_counts *counts,
                     GError **error)
{
    tr_trace *trace = excerpt->trace;
    g_autoptr(tr_player) player = tr_player_new(trace, listener, excerpt->window);
    g_autoptr(GError) failure = NULL;
    size_t chosen = tr_excerpt_count_ranks(excerpt), begun = 0;
    for (size_t t = 0; t < trace->tracks->len && !failure; t++) {
        const tr_track_info *track = tr_trace_track(trace, t);
        if (!tr_excerpt_has_rank(excerpt, track->rank))
            continue;
        begun += track->thread == 0;
        if (tr_is_cancelled())
            (void)tr_fail(&failure, TR_ERROR_INPUT, "cancelled");
        else if (is_own(excerpt, begun - 1, chosen) &&
                 !(track->is_marker && excerpt->skips_markers))
            tr_player_run(player, t, excerpt->clocks ? excerpt->clocks[track->rank] : (tr_clock){0},
                          &failure);
    }
    if (counts) {
        *counts = *tr_player_counts(player);
        tr_team_reduce(excerpt->team, counts, sizeof *counts, TR_TEAM_SUM);
    }
    return tr_team_agree(excerpt->team, failure, error);
}

size_t tr_excerpt_count_tracks(const tr_excerpt *excerpt)
{
    size_t count = 0;
    for (size_t t = 0; t < excerpt->trace->tracks->len; t++)
        count += tr_excerpt_shows(excerpt, t);
    return count;
}

size_t tr_interval_of(tr_window span, size_t count, tr_ticks time)
{
    double place = (double)(time - span.from) / (double)MAX(tr_window_length(span), 1);
    size_t index = (size_t)CLAMP(place * (double)count, 0, (double)count - 1);
    while (index > 0 && tr_interval_start(span, count, index) > time)
        index--;
    while (index + 1 < count && tr_interval_start(span, count, index + 1) <= time)
        index++;
    return index;
}

char *tr_excerpt_describe(const tr_excerpt *excerpt)
{
    size_t ranks = tr_excerpt_count_ranks(excerpt), tracks = tr_excerpt_count_tracks(excerpt);
    g_autofree char *on = tracks > ranks ? g_strdup_printf(" on %zu tracks", tracks) : NULL;
    return g_strdup_printf("%zu rank%s%s, %s to %s s", ranks, tr_plural(ranks), on ? on : "",
                           tr_number_short(tr_instant(excerpt, excerpt->span.from), 6).text,
                           tr_number_short(tr_instant(excerpt, excerpt->span.to), 6).text);
}

char *tr_interval_label(const tr_excerpt *excerpt, size_t count, size_t index)
{
    double width = tr_seconds(excerpt, MAX(tr_window_length(excerpt->span), 1)) / (double)count;
    double start = tr_instant(excerpt, tr_interval_start(excerpt->span, count, index));
    return g_strdup(tr_number_fixed(start, (int)CLAMP(1 - floor(log10(width)), 0, 12), false).text);
}
