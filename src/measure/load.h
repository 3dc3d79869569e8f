/* How much of the node other work takes. */
#pragma once

#include <stdbool.h>

/** Seconds of all processors together, since the node started. */
typedef struct {
    double all_s, working_s;
} tr_cpu_times;

tr_cpu_times tr_cpu_times_now(void);

/** The share of the node's processors that are at work, watched for a quarter of a second. */
double tr_machine_busy(void);

/** The kernel counts in hundredths of a second, so short runs are judged together. */
typedef struct {
    double wall_s, all_s, others_s; /* of the runs since the last verdict */
    double busy;                    /* that verdict: the share that other work took, or NaN */
} tr_load_watch;

/** Adds a run that has just ended, and returns the latest verdict, which is NaN at first. `own_s`
 * is the run's CPU time, which has all of its processes only if `is_complete`. */
double tr_load_add_run(tr_load_watch *watch, tr_cpu_times start, double wall_s, double own_s,
                       bool is_complete);
