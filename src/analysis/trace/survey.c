#include "analysis/trace/survey.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"

/* The sizes, in endpoints, of the samples from which clocks are aligned. */
enum { MIN_ENDS = 8192, ENDS_PER_RANK = 48 };

/** On the rank's own clock. The earliest times are negated, so that all merge by their maximum. */
typedef struct {
    tr_ticks minus_first, minus_initialised, finalising, last;
    tr_ticks minus_broken_off;
} rank_times;

#define UNSEEN (-TR_FARTHEST_TICK - 1)

typedef struct {
    const tr_trace *trace;
    rank_times *ranks, *own;
    const tr_call_role *roles;
    bool has_record;    /* since the last MPI call ended */
    bool is_in_mpi_run; /* this track has called MPI_Init, and should go on until MPI_Finalize */
    int64_t has_mpi, has_hit_limit, unrecorded_sendrecvs;
} survey_state;

static tr_call_role role_in_mpi(tr_str name)
{
    static const struct {
        const char *start;
        tr_call_role role;
    } ROLES[] = {
        {"initialized", TR_CALL_PLAIN},
        {"init", TR_CALL_INIT},
        {"finalized", TR_CALL_PLAIN},
        {"finalize", TR_CALL_FINALIZE},
        {"test", TR_CALL_TEST},
        {"sendrecv", TR_CALL_EXCHANGE},
        {"probe", TR_CALL_PROBE},
        {"mprobe", TR_CALL_PROBE},
        {"iprobe", TR_CALL_IPROBE},
        {"improbe", TR_CALL_IPROBE},
        {"win_post", TR_CALL_WIN_POST},
        {"win_start", TR_CALL_WIN_START},
        {"win_wait", TR_CALL_WIN_WAIT},
        {"win_complete", TR_CALL_WIN_COMPLETE},
        {"win_test", TR_CALL_WIN_TEST},
        {"win_flush", TR_CALL_WIN_ACCESS},
        {"put", TR_CALL_WIN_ACCESS},
        {"rput", TR_CALL_WIN_ACCESS},
        {"get", TR_CALL_WIN_ACCESS},
        {"rget", TR_CALL_WIN_ACCESS},
        {"accumulate", TR_CALL_WIN_ACCESS},
        {"raccumulate", TR_CALL_WIN_ACCESS},
        {"fetch_and_op", TR_CALL_WIN_ACCESS},
        {"compare_and_swap", TR_CALL_WIN_ACCESS},
    };
    tr_str_skip(&name, "p");
    tr_str_skip(&name, "mpi_");
    for (size_t i = 0; i < G_N_ELEMENTS(ROLES); i++)
        if (tr_str_skip(&name, ROLES[i].start))
            return ROLES[i].role;
    return TR_CALL_PLAIN;
}

static tr_call_role role_of(const tr_trace_region *region)
{
    g_autofree char *name = g_ascii_strdown(region->name, -1);
    if (region->kind == TR_REGION_MPI)
        return role_in_mpi(tr_str_of(name));
    if (region->kind == TR_REGION_IDLE && strstr(name, "barrier"))
        return TR_CALL_BARRIER;
    if (strcmp(name, "!$omp task") == 0 || g_str_has_prefix(name, "!$omp task "))
        return TR_CALL_TASK;
    static const char *const NAPS[] = {"sleep",           "usleep",      "nanosleep",
                                       "clock_nanosleep", "sched_yield", NULL};
    if (g_strv_contains(NAPS, name))
        return TR_CALL_NAP;
    bool is_of_threads = g_str_has_prefix(name, "omp_") || g_str_has_prefix(name, "!$omp ") ||
                         g_str_has_prefix(name, "openmp ") || g_str_has_prefix(name, "pthread_");
    bool takes_lock = strstr(name, "lock") || strstr(name, "critical") || strstr(name, "ordered");
    /* Score-P calls the body of a critical section its "sblock". */
    return is_of_threads && takes_lock && !strstr(name, "sblock") ? TR_CALL_LOCK : TR_CALL_PLAIN;
}

static void on_begin(void *data, size_t track)
{
    survey_state *s = data;
    s->own = &s->ranks[tr_trace_track(s->trace, track)->rank];
    s->is_in_mpi_run = false;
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
    if (role == TR_CALL_INIT || role == TR_CALL_FINALIZE)
        s->is_in_mpi_run = role == TR_CALL_INIT;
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

static void on_stop(void *data, tr_stop why, tr_ticks time)
{
    survey_state *s = data;
    s->is_in_mpi_run = false;
    s->has_hit_limit |= why == TR_STOP_AT_LIMIT;
    if (why != TR_STOP_SWITCHED_OFF)
        s->own->minus_broken_off = MAX(s->own->minus_broken_off, -time);
}

/* A trace of samples may have missed MPI_Finalize. One with messages has all calls. */
static void on_end(void *data, size_t track G_GNUC_UNUSED, tr_window life)
{
    survey_state *s = data;
    extend(s->own, life);
    if (s->is_in_mpi_run && s->trace->has_messages)
        on_stop(s, TR_STOP_CUT, life.to);
}

/* From then on nothing shows what that rank does, and it would seem to be idle. */
static void end_core_at_first_break(tr_survey *survey, const rank_times *ranks, bool has_hit_limit)
{
    const tr_excerpt *whole = &survey->whole;
    tr_ticks first = TR_ALL_TIME.to;
    for (uint32_t r = 0; r < whole->trace->ranks->len; r++) {
        tr_clock clock = whole->clocks ? whole->clocks[r] : (tr_clock){0};
        if (ranks[r].minus_broken_off != UNSEEN)
            first = MIN(first, tr_clock_apply(clock, -ranks[r].minus_broken_off));
    }
    if (first >= survey->core.to)
        return;
    survey->core.to = first;
    tr_note(whole->notes, "%s: the trace has all ranks only until %s s",
            has_hit_limit ? "tracing stopped at its limit"
                          : "the recording ends before the run did",
            tr_number_short(tr_instant(whole, first), 6).text);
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
        ranks[r] = (rank_times){UNSEEN, UNSEEN, UNSEEN, UNSEEN, UNSEEN};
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
                            .stop = on_stop,
                            .next = keep_clocks ? NULL : &of_both};
    if (!tr_excerpt_play(whole, &listener, &survey->counts, error))
        return NULL;
    tr_team_reduce(team, ranks, count * sizeof *ranks, TR_TEAM_MAX);
    tr_team_reduce(team, &s.has_mpi, sizeof s.has_mpi, TR_TEAM_MAX);
    tr_team_reduce(team, &s.unrecorded_sendrecvs, sizeof s.unrecorded_sendrecvs, TR_TEAM_SUM);
    tr_team_reduce(team, &s.has_hit_limit, sizeof s.has_hit_limit, TR_TEAM_MAX);
    survey->has_mpi = s.has_mpi;
    trace->ends_early = survey->counts.cut_tracks > 0;
    survey->is_silent = g_new(bool, count);
    for (size_t r = 0; r < count; r++) {
        trace->ends_early |= ranks[r].minus_broken_off != UNSEEN;
        survey->is_silent[r] = survey->has_mpi && ranks[r].last == UNSEEN;
    }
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
    if (!set_span_and_core(survey, ranks, error))
        return NULL;
    end_core_at_first_break(survey, ranks, s.has_hit_limit);
    return g_steal_pointer(&survey);
}

void tr_survey_free(tr_survey *survey)
{
    g_free(survey->alignment.clocks);
    g_free(survey->alignment.components);
    g_free(survey->is_silent);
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
