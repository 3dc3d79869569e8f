#include "base/forks.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>

enum { PAUSE_MS = 200 };

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER; /* held for the length of a fork */
static int is_forking, calls;                            /* atomic */
static _Thread_local int own_calls;

/* A call that forks does so to start a program, and needs no pause. */
static void before_fork(void)
{
    if (own_calls > 0)
        return;
    pthread_mutex_lock(&gate);
    g_atomic_int_set(&is_forking, true);
    for (int ms = 0; ms < PAUSE_MS && g_atomic_int_get(&calls) > 0; ms++)
        g_usleep(1000);
}

static void after_fork(void)
{
    if (own_calls > 0)
        return;
    g_atomic_int_set(&is_forking, false);
    pthread_mutex_unlock(&gate);
}

static void in_child(void)
{
    g_atomic_int_set(&calls, own_calls);
    after_fork();
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, in_child);
}

void tr_yield_to_fork(void)
{
    if (!g_atomic_int_get(&is_forking))
        return;
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
}

void tr_call_begins(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    own_calls++;
    g_atomic_int_inc(&calls);
    tr_yield_to_fork();
}

void tr_call_ends(void)
{
    g_atomic_int_add(&calls, -1);
    own_calls--;
}
