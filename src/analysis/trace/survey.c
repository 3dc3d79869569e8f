#include "analysis/trace/survey.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"

/* The sizes, in endpoints, of the samples from which clocks are aligned. */
enum { MIN_ENDS = 8192, ENDS_PER_RANK = 48 };

/** On the rank's own clock. The first two are negated, so that all merge by their maximum. */
typedef struct {
    tr_ticks minus_first, minus_initialised, finalising, last;
} rank_times;

#define UNSEEN (-TR_FARTHEST_TICK - 1)

typedef struct {
    const tr_trace *trace;
    rank_times *ranks, *own;
    const tr_call_role *roles;
    bool has_record; /* since the last MPI call ended */
    int64_t has_mpi, unrecorded_sendrecvs;
} survey_state;

static tr_call_role role_of(const tr_trace_region *region)
{
    if (region->kind != TR_REGION_MPI)
        return TR_CALL_PLAIN;
    g_autofree char *lower = g_ascii_strdown(region->name, -1);
    tr_str name = tr_str_of(lower);
    tr_str_skip(&name, "p");
    if (tr_str_skip(&name, "mpi_test"))
        return TR_CALL_TEST;
    if (tr_str_skip(&name, "mpi_sendrecv"))
        return TR_CALL_EXCHANGE;
    /* A letter that follows makes another function: MPI_Initialized or MPI_Finalized. */
    if (tr_str_skip(&name, "mpi_init_thread") || tr_str_skip(&name, "mpi_init"))
        return g_ascii_isalpha(*name.at) ? TR_CALL_PLAIN : TR_CALL_INIT;
    if (tr_str_skip(&name, "mpi_finalize"))
        return g_ascii_isalpha(*name.at) ? TR_CALL_PLAIN : TR_CALL_FINALIZE;
    return TR_CALL_PLAIN;
}

static void on_begin(void *data, size_t track)
{
    survey_state *s = data;
    s->own = &s->ranks[tr_trace_track(s->trace, track)->rank];
}

static void on_call(void *data, const tr_visit *call)
{
    survey_state *s = data;
    s->has_mpi |= call->is_outermost_mpi;
    tr_call_role role = s->roles[call->region];
    if (role == TR_CALL_INIT)
        s->own->minus_initialised = MAX(s->own->minus_initialised, -call->leave);
    else if (role == TR_CALL_FINALIZE)
        s->own->finalising = MAX(s->own->finalising, call->enter);
    s->unrecorded_sendrecvs += role == TR_CALL_EXCHANGE && !s->has_record;
    s->has_record &= !call->is_outermost_mpi;
}

static void extend(rank_times *own, tr_window life)
{
    if (life.from > life.to)
        return;
    own->minus_first = MAX(own->minus_first, -life.from);
    own->last = MAX(own->last, life.to);
}

static void on_comm(void *data, const tr_player *player, const tr_comm_event *event)
{
    survey_state *s = data;
    s->has_record = tr_player_is_in_mpi(player);
    extend(s->own, (tr_window){event->time, event->time});
}

static void on_end(void *data, size_t track G_GNUC_UNUSED, tr_window life)
{
    extend(((survey_state *)data)->own, life);
}

static bool set_span_and_core(tr_survey *survey, const rank_times *ranks, GError **error)
{
    tr_excerpt *whole = &survey->whole;
    tr_window span = {TR_FARTHEST_TICK, -TR_FARTHEST_TICK}, core = span;
    for (uint32_t r = 0; r < whole->trace->ranks->len; r++) {
        tr_clock clock = whole->clocks ? whole->clocks[r] : (tr_clock){0};
        if (ranks[r].last != UNSEEN) {
            span.from = MIN(span.from, tr_clock_apply(clock, -ranks[r].minus_first));
            span.to = MAX(span.to, tr_clock_apply(clock, ranks[r].last));
        }
        if (ranks[r].minus_initialised != UNSEEN)
            core.from = MIN(core.from, tr_clock_apply(clock, -ranks[r].minus_initialised));
        if (ranks[r].finalising != UNSEEN)
            core.to = MAX(core.to, tr_clock_apply(clock, ranks[r].finalising));
    }
    whole->span = span;
    whole->origin = span.from;
    survey->core = (tr_window){core.from == TR_FARTHEST_TICK ? TR_ALL_TIME.from : core.from,
                               core.to == -TR_FARTHEST_TICK ? TR_ALL_TIME.to : core.to};
    return span.from <= span.to ||
           tr_fail(error, TR_ERROR_INPUT, "%s: the trace holds no calls", whole->trace->path);
}

tr_survey *tr_survey_new(tr_trace *trace, const tr_team *team, bool keep_clocks, tr_notes *notes,
                         GError **error)
{
    g_autoptr(tr_survey) survey = g_new0(tr_survey, 1);
    tr_excerpt *whole = &survey->whole;
    *whole =
        (tr_excerpt){trace, team, .window = TR_ALL_TIME, .notes = notes, .skips_markers = true};
    size_t count = trace->ranks->len, max_ends = MIN_ENDS + ENDS_PER_RANK * count;
    g_autofree rank_times *ranks = g_new(rank_times, count);
    survey->roles = g_new(tr_call_role, trace->regions->len);
    for (size_t r = 0; r < count; r++)
        ranks[r] = (rank_times){UNSEEN, UNSEEN, UNSEEN, UNSEEN};
    for (uint32_t r = 0; r < trace->regions->len; r++)
        survey->roles[r] = role_of(tr_trace_region_at(trace, r));

    survey_state s = {trace, ranks, .roles = survey->roles};
    g_autoptr(tr_comm_sample) syncs = tr_comm_sample_new(whole, true, TR_ALL_TIME, max_ends),
                              messages = tr_comm_sample_new(whole, false, TR_ALL_TIME, max_ends);
    tr_listener of_syncs = tr_comm_sample_listener(syncs, NULL),
                of_both = tr_comm_sample_listener(messages, &of_syncs),
                listener = {&s,
                            .begin = on_begin,
                            .call = on_call,
                            .comm = on_comm,
                            .end = on_end,
                            .next = keep_clocks ? NULL : &of_both};
    if (!tr_excerpt_play(whole, &listener, &survey->counts, error))
        return NULL;
    tr_team_reduce(team, ranks, count * sizeof *ranks, TR_TEAM_MAX);
    tr_team_reduce(team, &s.has_mpi, sizeof s.has_mpi, TR_TEAM_MAX);
    tr_team_reduce(team, &s.unrecorded_sendrecvs, sizeof s.unrecorded_sendrecvs, TR_TEAM_SUM);
    survey->has_mpi = s.has_mpi;
    tr_note_reading(trace, &survey->counts, notes);
    if (s.unrecorded_sendrecvs > 0 && trace->has_messages)
        tr_note(notes, "calls of MPI_Sendrecv that recorded no message: %" PRId64,
                s.unrecorded_sendrecvs);
    if (!keep_clocks) {
        tr_comm_sample_match(syncs);
        tr_comm_sample_match(messages);
        survey->alignment = tr_align_clocks(whole, syncs, messages);
        whole->clocks = survey->alignment.clocks;
    }
    return set_span_and_core(survey, ranks, error) ? g_steal_pointer(&survey) : NULL;
}

void tr_survey_free(tr_survey *survey)
{
    g_free(survey->alignment.clocks);
    g_free(survey->alignment.components);
    g_free(survey->roles);
    g_free(survey);
}

static tr_ticks time_at(const tr_excerpt *excerpt, double seconds)
{
    double ticks = CLAMP(seconds * excerpt->trace->ticks_per_s, -1, 2 * (double)TR_FARTHEST_TICK);
    return tr_window_clamp(TR_ALL_TIME, excerpt->origin + llround(ticks));
}

static tr_window intersect(tr_window a, tr_window b)
{
    return (tr_window){MAX(a.from, b.from), MIN(a.to, b.to)};
}

bool tr_excerpt_narrow(tr_excerpt *excerpt, double from_s, double to_s, GError **error)
{
    if (isnan(from_s) && isnan(to_s))
        return true;
    tr_window window = {isnan(from_s) ? excerpt->window.from : time_at(excerpt, from_s),
                        isnan(to_s) ? excerpt->window.to : time_at(excerpt, to_s)};
    tr_window span = intersect(excerpt->span, window);
    if (span.from >= span.to)
        return tr_fail(error, TR_ERROR_USAGE,
                       "the window holds no time of the trace, which runs from 0 to %s s",
                       tr_number_short(tr_instant(excerpt, excerpt->span.to), 6).text);
    excerpt->window = window;
    excerpt->span = span;
    return true;
}

tr_excerpt tr_excerpt_core(const tr_excerpt *excerpt, const tr_survey *survey)
{
    tr_excerpt core = *excerpt;
    core.window.from = core.window.from == TR_ALL_TIME.from ? survey->core.from : core.window.from;
    core.window.to = core.window.to == TR_ALL_TIME.to ? survey->core.to : core.window.to;
    core.span = intersect(core.span, core.window);
    return core.span.from < core.span.to ? core : *excerpt;
}
