/* Calls in several threads. One that reads a pipe stays under way for as long as a test likes, so
 * nothing here depends on timing. */
#include "studies.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <treering/model.h>
#include <treering/scaling.h>
#include <treering/task.h>

/* A task that has opened its input, and waits for the contents. */
typedef struct {
    char *folder, *path;
    tr_task *task;
    pthread_t thread;
    tr_status status;
    int pipe;
} slow_call;

static void *run_task(void *data)
{
    slow_call *call = data;
    call->status = tr_task_run(call->task, NULL);
    return NULL;
}

static void start(slow_call *call)
{
    call->folder = g_dir_make_tmp(NULL, NULL);
    call->path = g_build_filename(call->folder, "sweep.csv", NULL);
    assert_int_equal(mkfifo(call->path, 0600), 0);
    call->task = tr_task_new("scaling");
    tr_task_add_word(call->task, "--scaling=strong");
    tr_task_add_word(call->task, call->path);
    assert_int_equal(pthread_create(&call->thread, NULL, run_task, call), 0);
    call->pipe = open(call->path, O_WRONLY | O_CLOEXEC); /* returns once the task has opened it */
}

/* Returns the efficiency on 16 ranks, or NaN. */
static double finish(slow_call *call)
{
    assert_int_equal(write(call->pipe, SWEEP, strlen(SWEEP)), strlen(SWEEP));
    close(call->pipe);
    pthread_join(call->thread, NULL);
    const tr_analysis *analysis = tr_task_analysis(call->task);
    double efficiency = analysis ? cell(analysis, "efficiency", 4) : NAN;
    tr_task_free(call->task);
    g_unlink(call->path);
    g_rmdir(call->folder);
    g_free(call->path);
    g_free(call->folder);
    return efficiency;
}

static double efficiency_of(const tr_study *study, tr_scaling_kind kind)
{
    tr_scaling_options options = {.size = sizeof options, .kind = kind};
    g_autoptr(tr_analysis) analysis = NULL;
    return tr_study_scaling(&analysis, NULL, study, &options, NULL) == TR_OK
               ? cell(analysis, "efficiency", 4)
               : NAN;
}

static const double STRONG = 65.0 / 5 / 16, WEAK = 65.0 / 5;

TEST(an_analysis_ends_while_another_is_under_way)
{
    slow_call slow;
    start(&slow);
    g_autoptr(tr_study) study = read_sweep();
    assert_near(efficiency_of(study, TR_SCALING_WEAK), WEAK);
    assert_near(finish(&slow), STRONG);
}

TEST(one_of_two_calls_is_cancelled_alone)
{
    slow_call cancelled, other;
    start(&cancelled);
    start(&other);
    tr_task_cancel(cancelled.task);
    assert_near(finish(&other), STRONG);
    assert_near(finish(&cancelled), NAN);
    assert_int_equal(other.status, TR_OK);
    assert_int_equal(cancelled.status, TR_CANCELLED);
}

TEST(a_child_that_is_forked_during_a_call_can_make_its_own)
{
    g_autoptr(tr_study) study = read_sweep();
    slow_call slow;
    start(&slow);
    pid_t child = fork();
    if (child == 0)
        _exit(efficiency_of(study, TR_SCALING_STRONG) == STRONG ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_near(finish(&slow), STRONG);
}

typedef struct {
    const tr_study *study;
    const tr_analysis *model;
    const char *path;
    tr_scaling_kind kind;
    int wrong;
} worker;

static void *ask_often(void *data)
{
    worker *w = data;
    for (int round = 0; round < 10; round++) {
        g_autoptr(tr_study) own = NULL;
        g_auto(tr_buffer) chart = {0};
        tr_render_options how = {.size = sizeof how,
                                 .form = round % 2 ? TR_FORM_JSON : TR_FORM_SVG};
        double expected = w->kind == TR_SCALING_STRONG ? STRONG : WEAK;
        w->wrong += tr_study_read(&own, LIST(w->path), 1, 0, NULL) != TR_OK ||
                    efficiency_of(own, w->kind) != expected ||
                    efficiency_of(w->study, w->kind) != expected ||
                    tr_analysis_render(&chart, NULL, w->model, &how, NULL) != TR_OK;
    }
    return NULL;
}

TEST(threads_share_a_study_and_an_analysis_but_no_options)
{
    enum { THREADS = 4 };
    g_autoptr(tr_study) study = read_sweep();
    g_autoptr(tr_analysis) model = NULL;
    g_autofree char *path = write_file("sweep.csv", SWEEP);
    assert_int_equal(tr_study_model(&model, NULL, study, NULL, NULL), TR_OK);
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) {
        workers[t] = (worker){study, model, path, t % 2 ? TR_SCALING_STRONG : TR_SCALING_WEAK};
        assert_int_equal(pthread_create(&threads[t], NULL, ask_often, &workers[t]), 0);
    }
    int wrong = 0;
    for (int t = 0; t < THREADS; t++) {
        pthread_join(threads[t], NULL);
        wrong += workers[t].wrong;
    }
    g_unlink(path);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    alarm(120); /* calls that took turns would wait for each other for ever */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_analysis_ends_while_another_is_under_way),
        cmocka_unit_test(one_of_two_calls_is_cancelled_alone),
        cmocka_unit_test(a_child_that_is_forked_during_a_call_can_make_its_own),
        cmocka_unit_test(threads_share_a_study_and_an_analysis_but_no_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
