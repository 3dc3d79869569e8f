/* What is run next is apart from where it runs. A sweep, a comparison and a bisection are planners;
 * this machine and Slurm are executors. Each puts its struct of functions first in one of its own.
 */
#pragma once

#include "measure/trial.h"

typedef struct {
    tr_lab *lab;
    const tr_case *c;
    int repetition; /* from 1; 0 for a warm-up */
} tr_trial;

/** A trial that is over. Its record, if it has one, is at tr_record_path. */
typedef struct {
    tr_trial trial;
    tr_outcome outcome;
    GError *failure; /* if not NULL, why it could not be run or recorded; then it has no outcome */
} tr_finished;

typedef struct tr_planner tr_planner;
struct tr_planner {
    /** False if there is nothing to run now. It is asked again after each observation. */
    bool (*next)(tr_planner *self, tr_trial *trial);
    /** Failing ends the execution. */
    bool (*observe)(tr_planner *self, const tr_finished *finished, GError **error);
};

typedef struct tr_executor tr_executor;
struct tr_executor {
    size_t capacity; /* how many trials it takes at a time */
    void (*submit)(tr_executor *self, const tr_trial *trial);
    /** Waits for the next trial to be over. Returns false if none will be; then it has failed if it
     *  has set `error`. */
    bool (*wait)(tr_executor *self, tr_finished *finished, GError **error);
    void (*free)(tr_executor *self);
};

static inline void tr_executor_free(tr_executor *executor)
{
    executor->free(executor);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_executor, tr_executor_free)

/** Runs one trial after the other, on this machine. */
tr_executor *tr_local_executor_new(void);

/** Runs trials until the planner has no more. An interruption (tr_pause) ends it early, and is no
 *  failure; the trial that it has cut short is not observed. */
bool tr_execute(tr_planner *planner, tr_executor *executor, GError **error);
