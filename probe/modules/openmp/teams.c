#include "modules/openmp/teams.h"

PROBE_THREAD_LOCAL bool openmp_is_opening;

static uint32_t number_of(openmp_team team)
{
    return (uint32_t)(team >> 32);
}

openmp_team openmp_fork(const void *token)
{
    static atomic_uint teams;
    uint32_t id = sample_open_team(token), number = trace_is_on() ? ++teams : 0;
    TRACE_EVENT(TRACE_FORK, probe_now_ns(), number, id);
    return (uint64_t)number << 32 | id;
}

void openmp_join(openmp_team team, const void *token)
{
    sample_close_team((uint32_t)team, token);
    if (number_of(team) > 0)
        TRACE_EVENT(TRACE_JOIN, probe_now_ns(), number_of(team));
}

void openmp_enter_team(openmp_team team)
{
    sample_join_team((uint32_t)team);
    if (number_of(team) > 0)
        TRACE_EVENT(TRACE_MEMBER, probe_now_ns(), number_of(team));
}

void openmp_begin_wait(trace_wait kind)
{
    uint32_t id = trace_is_on() ? sample_id_here() : 0;
    TRACE_EVENT(TRACE_WAIT, probe_now_ns(), kind, id);
}

void openmp_end_wait(const void *lock)
{
    TRACE_EVENT(TRACE_WAIT_END, probe_now_ns(), (uintptr_t)lock);
}

void openmp_release(const void *lock)
{
    TRACE_EVENT(TRACE_RELEASE, probe_now_ns(), (uintptr_t)lock);
}
