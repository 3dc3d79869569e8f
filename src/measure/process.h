/* Runs a program and measures it. Several threads may do so at once. */
#pragma once

#include "base/error.h"
#include "measure/cpus.h"

typedef enum { TR_ENDED_OK, TR_ENDED_FAILED, TR_ENDED_TIMEOUT, TR_ENDED_INTERRUPTED } tr_ending;

typedef struct {
    tr_ending ending;
    int exit_status, signal;          /* -1 and 0 where they do not apply */
    double wall_s, cpu_s, peak_bytes; /* the last two cover the descendants that it waited for */
} tr_outcome;

typedef struct {
    char **argv;
    char **environment;    /* NULL for ours */
    const char *directory; /* NULL for the current one */
    /* With a log, both outputs go there, the program reads nothing, and it has a process group of
     * its own, which ends with it. Without one, it shares our three streams and our terminal. */
    const char *log;
    double timeout_s;      /* 0 for none */
    const cpu_set_t *cpus; /* NULL for ours */
} tr_process;

/** Ends the program if it is late, or if we are interrupted. Fails only if it cannot be started. */
bool tr_run_process(const tr_process *process, tr_outcome *outcome, GError **error);

/** Blocks SIGINT, SIGTERM and SIGHUP, so that they stay pending for tr_pause to see. This is for a
 *  program's main thread, before it starts any other. A library's caller cancels instead. */
void tr_hold_signals(void);

/** Sleeps, unless we are interrupted. Returns the signal that is pending, SIGINT if the call has
 *  been cancelled, or else 0. */
int tr_pause(double seconds);
