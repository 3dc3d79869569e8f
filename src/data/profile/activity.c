#include "data/profile/activity.h"

#include <glib.h>

/* The calls of probe/modules/sample/waits.c. */
static const char *const THREAD_WAITS[] = {TR_WAITING_FOR_THREADS,
                                           TR_SPINNING,
                                           "sched_yield",
                                           "pthread_join",
                                           "pthread_barrier_wait",
                                           "pthread_cond_wait",
                                           "pthread_cond_timedwait",
                                           "pthread_cond_clockwait",
                                           "sem_wait",
                                           "sem_timedwait",
                                           "sem_clockwait",
                                           NULL};
static const char *const SLEEPS[] = {
    "sleep",      "usleep",  "nanosleep", "clock_nanosleep", "pause",       "sigsuspend",  "poll",
    "__poll_chk", "ppoll",   "select",    "pselect",         "epoll_wait",  "epoll_pwait", "accept",
    "accept4",    "connect", "wait",      "waitpid",         "wait3",       "wait4",       "waitid",
    "system",     "recv",    "recvfrom",  "recvmsg",         "stream read", NULL};

tr_activity tr_activity_of(const char *region)
{
    if (g_str_has_prefix(region, "file ") || g_str_has_prefix(region, "MPI_File_") ||
        g_str_equal(region, "stream write"))
        return TR_IN_IO;
    if (g_str_has_prefix(region, "MPI_"))
        return TR_IN_MPI;
    if (g_strv_contains(THREAD_WAITS, region))
        return TR_IN_THREAD_WAIT;
    if (g_strv_contains(SLEEPS, region))
        return TR_SLEEPING;
    return g_str_equal(region, TR_NOT_RUNNING) ? TR_OFF_CORE : TR_COMPUTING;
}

bool tr_is_estimated(const char *region)
{
    return *region == '(' || tr_activity_of(region) == TR_COMPUTING;
}

const char *tr_activity_name(tr_activity activity)
{
    static const char *const NAMES[TR_ACTIVITIES] = {"computing", "MPI",      "waiting for threads",
                                                     "I/O",       "sleeping", "not running"};
    return NAMES[activity];
}
