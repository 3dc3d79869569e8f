/* Runs a program in a process group of its own, and measures it. */
#pragma once

#include "base/error.h"

typedef enum { TR_ENDED_OK, TR_ENDED_FAILED, TR_ENDED_TIMEOUT, TR_ENDED_INTERRUPTED } tr_ending;

typedef struct {
    tr_ending ending;
    int exit_status, signal;          /* -1 and 0 where they do not apply */
    double wall_s, cpu_s, peak_bytes; /* the last two cover the descendants that it waited for */
} tr_outcome;

/** From now on SIGINT, SIGTERM and SIGHUP wait to be noticed by the functions here. Call it before
 *  any thread is started. */
void tr_hold_signals(void);

/** Sleeps, unless one of those comes. Returns the first that ever came, or 0. */
int tr_pause(double seconds);

/** Both of its outputs go to the file `log`, and it reads nothing. When it ends, is late or is
 *  interrupted, so does its whole group. Fails only if it cannot be started. */
bool tr_run_process(char **argv, char **environment, const char *log, double timeout_s,
                    tr_outcome *outcome, GError **error);
