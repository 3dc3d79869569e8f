#include "measure/slurm.h"

#include "base/context.h"
#include "base/text.h"
#include "measure/record.h"

/* The trials of one case, and their job. */
typedef struct {
    tr_lab *lab;
    const tr_case *c;
    GArray *repetitions; /* of int: those that have not been handed back */
    tr_job *job;         /* NULL until it is submitted */
    double submitted_s, listed_s;
} batch;

typedef struct {
    tr_executor executor;
    char *const *argv;
    bool waits;
    GPtrArray *batches; /* that have trials */
    GHashTable *unsent; /* those of them that have no job, by case */
    batch *ended;       /* the one whose trials are being handed back */
    tr_notes *told;
    size_t jobs, failures;
    double pause_s;
} slurm_executor;

static double now_s(void)
{
    return (double)g_get_monotonic_time() / 1e6;
}

static void free_batch(void *data)
{
    batch *b = data;
    g_array_unref(b->repetitions);
    g_clear_pointer(&b->job, tr_job_free);
    g_free(b);
}

static void add_trial(tr_executor *self, const tr_trial *trial)
{
    slurm_executor *x = (slurm_executor *)self;
    batch *b = g_hash_table_lookup(x->unsent, trial->c);
    if (!b) {
        b = g_new(batch, 1);
        *b = (batch){trial->lab, trial->c, g_array_new(false, false, sizeof(int))};
        g_ptr_array_add(x->batches, b);
        g_hash_table_insert(x->unsent, (void *)trial->c, b);
    }
    g_array_append_val(b->repetitions, trial->repetition);
}

static bool update(const GPtrArray *batches, GError **error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (size_t i = 0; i < batches->len; i++) {
        const batch *b = batches->pdata[i];
        if (b->job && tr_job_has_signed_off(b->lab, b->c))
            b->job->phase = TR_JOB_ENDED;
        else if (b->job)
            g_ptr_array_add(jobs, b->job);
    }
    if (!tr_jobs_update(jobs, error))
        return false;
    for (size_t i = 0; i < jobs->len; i++)
        if (((tr_job *)jobs->pdata[i])->phase == TR_JOB_UNLISTED)
            tr_job_look_up(jobs->pdata[i]);
    return true;
}

/* Leaves each batch with the job that an earlier command has submitted, if that is not over. */
static bool find_earlier_jobs(const GPtrArray *batches, GError **error)
{
    for (size_t i = 0; i < batches->len; i++) {
        batch *b = batches->pdata[i];
        b->job = tr_earlier_job(b->lab, b->c);
    }
    if (!update(batches, error))
        return false;
    for (size_t i = 0; i < batches->len; i++) {
        batch *b = batches->pdata[i];
        if (b->job && b->job->phase == TR_JOB_ENDED)
            g_clear_pointer(&b->job, tr_job_free);
    }
    return true;
}

static bool send_jobs(slurm_executor *x, GError **error)
{
    g_autoptr(GPtrArray) unsent = g_ptr_array_new();
    for (size_t i = 0; i < x->batches->len; i++)
        if (!((batch *)x->batches->pdata[i])->job)
            g_ptr_array_add(unsent, x->batches->pdata[i]);
    g_hash_table_remove_all(x->unsent);
    if (!find_earlier_jobs(unsent, error))
        return false;
    for (size_t i = 0; i < unsent->len; i++) {
        batch *b = unsent->pdata[i];
        if (!b->job && !tr_pause(0))
            b->job = tr_submit_case(b->lab, b->c, b->repetitions->len, x->argv, error);
        if (!b->job)
            return false;
        b->submitted_s = b->listed_s = now_s();
        x->jobs++;
    }
    x->pause_s = 0;
    return true;
}

static const char *reason_to_wait(const tr_job *job)
{
    return job && job->phase == TR_JOB_PENDING && job->reason && strcmp(job->reason, "None") != 0
               ? job->reason
               : NULL;
}

static bool cancel_hopeless_jobs(slurm_executor *x, GError **error)
{
    bool ok = true;
    for (guint i = x->batches->len; i-- > 0;) {
        const batch *b = x->batches->pdata[i];
        if (!tr_job_can_never_start(b->job, now_s() - b->submitted_s))
            continue;
        tr_job_cancel(b->job);
        if (ok)
            ok =
                tr_fail(error, TR_ERROR_USAGE,
                        "job %s of %s can never start, and is cancelled: %s; --sbatch changes what "
                        "it asks for, as in --sbatch=--time=MINUTES for a limit on time",
                        b->job->id, b->c->name, b->job->reason);
        g_ptr_array_remove_index(x->batches, i);
    }
    return ok;
}

/* A job that Slurm says nothing about is waited for, since it may still sign off; but not for ever.
 */
static bool require_news(const slurm_executor *x, GError **error)
{
    const double patience_s = 600;
    for (size_t i = 0; i < x->batches->len; i++) {
        batch *b = x->batches->pdata[i];
        if (b->job->phase != TR_JOB_UNLISTED)
            b->listed_s = now_s();
        if (now_s() - b->listed_s <= patience_s)
            continue;
        g_autofree char *name = g_build_filename(".jobs", b->c->name, NULL),
                        *folder = tr_lab_shown(b->lab, name);
        return tr_fail(error, TR_ERROR_USAGE,
                       "neither squeue nor scontrol tells of job %s; if it is over, remove %s, and "
                       "the same command submits it again",
                       b->job->id, folder);
    }
    return true;
}

/* Each reason is told once, and at once, since the wait may take hours. */
static void show_queue(slurm_executor *x)
{
    const double quiet_s = 2;
    const char *shown = "";
    for (size_t i = 0; i < x->batches->len; i++) {
        const batch *b = x->batches->pdata[i];
        const char *reason = reason_to_wait(b->job);
        shown = reason ? reason : shown;
        if (!reason || now_s() - b->submitted_s < quiet_s ||
            g_ptr_array_find_with_equal_func(x->told, reason, g_str_equal, NULL))
            continue;
        tr_note(x->told, "%s", reason);
        g_autofree char *note =
            g_strdup_printf("job %s of %s is pending: %s", b->job->id, b->c->name, reason);
        tr_progress_end();
        tr_tell(note);
    }
    size_t done = x->jobs - x->batches->len;
    g_autofree char *detail = g_strdup_printf("%zu/%zu %.36s", done, x->jobs, shown);
    tr_progress("jobs", (double)done / (double)x->jobs, detail);
}

static batch *find_ended(const slurm_executor *x)
{
    for (size_t i = 0; i < x->batches->len; i++) {
        batch *b = x->batches->pdata[i];
        if (b->job->phase == TR_JOB_ENDED)
            return b;
    }
    return NULL;
}

/* The controller is asked less and less often. Meanwhile the first job may sign off. */
static bool await_end(slurm_executor *x, GError **error)
{
    enum { MAX_FAILURES = 5 }; /* in a row; a busy controller may not answer */
    const double step_s = 0.25, longest_s = 30;
    while (!(x->ended = find_ended(x))) {
        const batch *first = x->batches->pdata[0];
        for (double end_s = now_s() + x->pause_s;
             now_s() < end_s && !tr_job_has_signed_off(first->lab, first->c);)
            if (tr_pause(fmax(x->pause_s / 10, 0.05)))
                return false;
        x->pause_s = fmin(x->pause_s + step_s, longest_s);
        bool is_last_try = x->failures + 1 == MAX_FAILURES;
        x->failures = update(x->batches, is_last_try ? error : NULL) ? 0 : x->failures + 1;
        if (x->failures == MAX_FAILURES || !cancel_hopeless_jobs(x, error) ||
            !require_news(x, error) || !x->waits)
            return false;
        show_queue(x);
    }
    tr_sign_job_off(x->ended->lab, x->ended->c);
    return true;
}

static void note_early_end(const batch *b)
{
    g_autofree char *name = g_build_filename(".jobs", b->c->name, "log.txt", NULL),
                    *log = tr_lab_shown(b->lab, name), *quote = tr_quote_last_line(log);
    bool was_stopped = b->job->state && b->job->phase == TR_JOB_ENDED &&
                       !strstr("PENDING RUNNING COMPLETING COMPLETED FAILED", b->job->state);
    tr_note(b->lab->notes, "job %s of %s ended early%s%s%s (see %s)", b->job->id, b->c->name,
            was_stopped ? " as " : "", was_stopped ? b->job->state : "", quote, log);
}

/* The records tell how the trials have ended. */
static void hand_back(slurm_executor *x, tr_finished *finished)
{
    batch *b = x->ended;
    int repetition = g_array_index(b->repetitions, int, 0);
    tr_recorded found = {0};
    finished->trial = (tr_trial){b->lab, b->c, repetition};
    if (repetition > 0 &&
        tr_look_up_record(b->lab, b->c, repetition, &found, NULL, &finished->failure) &&
        !found.exists)
        note_early_end(b);
    finished->outcome = (tr_outcome){.ending = found.is_ok || repetition == 0 ? TR_ENDED_OK
                                               : found.is_timeout             ? TR_ENDED_TIMEOUT
                                                                              : TR_ENDED_FAILED,
                                     .exit_status = -1,
                                     .wall_s = found.wall_s};
    g_array_remove_index(b->repetitions, 0);
    if (b->repetitions->len == 0)
        g_ptr_array_remove(x->batches, g_steal_pointer(&x->ended));
}

static bool wait_for_trial(tr_executor *self, tr_finished *finished, GError **error)
{
    slurm_executor *x = (slurm_executor *)self;
    if ((g_hash_table_size(x->unsent) > 0 && !send_jobs(x, error)) ||
        (!x->ended && !await_end(x, error)))
        return false;
    hand_back(x, finished);
    return true;
}

static void free_executor(tr_executor *self)
{
    slurm_executor *x = (slurm_executor *)self;
    g_ptr_array_unref(x->batches);
    g_hash_table_unref(x->unsent);
    g_ptr_array_unref(x->told);
    g_free(x);
}

tr_executor *tr_slurm_executor_new(char *const *argv, bool waits)
{
    slurm_executor *x = g_new(slurm_executor, 1);
    *x = (slurm_executor){.executor = {SIZE_MAX, add_trial, wait_for_trial, free_executor},
                          .argv = argv,
                          .waits = waits,
                          .batches = g_ptr_array_new_with_free_func(free_batch),
                          .unsent = g_hash_table_new(NULL, NULL),
                          .told = tr_notes_new()};
    return &x->executor;
}

static char *describe_jobs(const GPtrArray *batches)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < batches->len; i++) {
        const tr_job *job = ((const batch *)batches->pdata[i])->job;
        const char *reason = reason_to_wait(job);
        if (job && job->phase != TR_JOB_ENDED)
            g_ptr_array_add(jobs, reason ? g_strdup_printf("%s (%s)", job->id, reason)
                                         : g_strdup(job->id));
    }
    g_autofree char *list = tr_text_list(jobs, 8);
    return jobs->len > 0 ? g_strdup_printf("job%s %s", tr_plural(jobs->len), list) : NULL;
}

char *tr_slurm_describe_queue(const tr_executor *executor)
{
    return describe_jobs(((const slurm_executor *)executor)->batches);
}

bool tr_require_no_jobs(const tr_lab *lab, const GPtrArray *cases, GError **error)
{
    g_autoptr(tr_executor) executor = tr_slurm_executor_new(NULL, false);
    const GPtrArray *batches = ((slurm_executor *)executor)->batches;
    for (size_t i = 0; i < cases->len; i++)
        add_trial(executor, &(tr_trial){(tr_lab *)lab, cases->pdata[i]});
    if (!find_earlier_jobs(batches, error))
        return false;
    g_autofree char *jobs = describe_jobs(batches);
    return !jobs || tr_fail(error, TR_ERROR_USAGE,
                            "these cases still have %s in the queue; --slurm without --fresh waits "
                            "for them, and scancel ends them",
                            jobs);
}
