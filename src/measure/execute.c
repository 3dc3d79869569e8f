#include "measure/execute.h"

typedef struct {
    tr_executor executor;
    tr_trial trial;
} local_executor;

static void submit_here(tr_executor *self, const tr_trial *trial)
{
    ((local_executor *)self)->trial = *trial;
}

static bool run_here(tr_executor *self, tr_finished *finished, GError **error G_GNUC_UNUSED)
{
    tr_trial t = finished->trial = ((local_executor *)self)->trial;
    return !tr_run_trial(t.lab, t.c, t.repetition, &finished->outcome, &finished->failure) ||
           finished->outcome.ending != TR_ENDED_INTERRUPTED;
}

static void free_local(tr_executor *self)
{
    g_free(self);
}

tr_executor *tr_local_executor_new(void)
{
    local_executor *local = g_new0(local_executor, 1);
    local->executor = (tr_executor){1, submit_here, run_here, free_local};
    return &local->executor;
}

bool tr_execute(tr_planner *planner, tr_executor *executor, GError **error)
{
    for (size_t running = 0; !tr_pause(0); running--) {
        for (tr_trial trial; running < executor->capacity && planner->next(planner, &trial);
             running++)
            executor->submit(executor, &trial);
        tr_finished finished = {0};
        GError *cause = NULL;
        if (running == 0 || !executor->wait(executor, &finished, &cause)) {
            if (cause)
                g_propagate_error(error, cause);
            return !cause;
        }
        bool ok = planner->observe(planner, &finished, error);
        g_clear_error(&finished.failure);
        if (!ok)
            return false;
    }
    return true;
}
