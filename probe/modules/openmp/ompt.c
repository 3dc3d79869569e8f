/* LLVM's and Intel's runtimes report to a tool. The types and numbers are those of the OpenMP 5.1
 * specification, section 4.4. */
#include <stdlib.h>

#include "core/wrap.h"
#include "modules/openmp/teams.h"

enum {
    OMPT_PARALLEL_BEGIN = 3,
    OMPT_PARALLEL_END = 4,
    OMPT_TASK_SCHEDULE = 6,
    OMPT_IMPLICIT_TASK = 7,
    OMPT_MUTEX_RELEASED = 17,
    OMPT_SYNC_REGION = 23,
    OMPT_MUTEX_ACQUIRE = 26,
    OMPT_MUTEX_ACQUIRED = 27,
};
enum { OMPT_SCOPE_BEGIN = 1 };
enum {
    OMPT_BARRIER = 1,
    OMPT_BARRIER_EXPLICIT = 3,
    OMPT_TASKWAIT = 5,
    OMPT_TASKGROUP,
    OMPT_REDUCTION
};
enum { OMPT_CRITICAL = 5, OMPT_ORDERED = 7 };
enum { OMPT_TASK_YIELD = 2, OMPT_TASK_EARLY_FULFILL = 5, OMPT_TASK_LATE_FULFILL, OMPT_TASK_SWITCH };

typedef union {
    uint64_t value;
    void *pointer;
} ompt_data;

typedef void ompt_function(void);

typedef struct {
    int (*initialize)(ompt_function *(*look_up)(const char *name), int device, ompt_data *tool);
    void (*finalize)(ompt_data *tool);
    ompt_data tool;
} ompt_tool;

/* The runtime may move a region's data, so the team has to fit into it. */
static void parallel_begin(ompt_data *task, const void *frame, ompt_data *parallel)
{
    (void)task, (void)frame;
    parallel->value = openmp_is_opening ? 0 : openmp_fork(NULL);
}

static void parallel_end(ompt_data *parallel)
{
    openmp_join(parallel->value, NULL);
}

static void implicit_task(int endpoint, ompt_data *parallel)
{
    if (endpoint == OMPT_SCOPE_BEGIN && parallel)
        openmp_enter_team(parallel->value);
}

/* A task group's region holds its body too, and a reduction is work. */
static void sync_region(int kind, int endpoint)
{
    if (kind == OMPT_TASKGROUP || kind == OMPT_REDUCTION)
        return;
    if (endpoint != OMPT_SCOPE_BEGIN)
        openmp_end_wait(NULL);
    else if (kind == OMPT_BARRIER || kind == OMPT_BARRIER_EXPLICIT)
        openmp_begin_wait(TRACE_BARRIER);
    else
        openmp_begin_wait(kind == OMPT_TASKWAIT ? TRACE_TASKWAIT : TRACE_IMPLICIT_BARRIER);
}

/* The functions of locks are wrapped, whichever the runtime is. */
static void mutex_acquire(int kind)
{
    if (kind == OMPT_CRITICAL || kind == OMPT_ORDERED)
        openmp_begin_wait(kind == OMPT_CRITICAL ? TRACE_CRITICAL : TRACE_ORDERED);
}

static void mutex_acquired(int kind, const void *lock)
{
    if (kind == OMPT_CRITICAL || kind == OMPT_ORDERED)
        openmp_end_wait(lock);
}

static void mutex_released(int kind, const void *lock)
{
    if (kind == OMPT_CRITICAL || kind == OMPT_ORDERED)
        openmp_release(lock);
}

/* A task's data tells whether its thread has put it aside for another. */
static void task_schedule(ompt_data *prior, int status, ompt_data *next)
{
    if (!prior || !next || status == OMPT_TASK_EARLY_FULFILL || status == OMPT_TASK_LATE_FULFILL)
        return;
    bool begins = (status == OMPT_TASK_SWITCH || status == OMPT_TASK_YIELD) && !next->value;
    (begins ? prior : next)->value = begins;
    TRACE_EVENT(begins ? TRACE_TASK : TRACE_TASK_END, probe_now_ns(), 0);
}

static int initialize_tool(ompt_function *(*look_up)(const char *name), int device, ompt_data *tool)
{
    (void)device, (void)tool;
    int (*set)(int, ompt_function *) = (int (*)(int, ompt_function *))look_up("ompt_set_callback");
    if (!set)
        return false;
    set(OMPT_PARALLEL_BEGIN, (ompt_function *)parallel_begin);
    set(OMPT_PARALLEL_END, (ompt_function *)parallel_end);
    set(OMPT_IMPLICIT_TASK, (ompt_function *)implicit_task);
    if (trace_is_on()) {
        set(OMPT_SYNC_REGION, (ompt_function *)sync_region);
        set(OMPT_MUTEX_ACQUIRE, (ompt_function *)mutex_acquire);
        set(OMPT_MUTEX_ACQUIRED, (ompt_function *)mutex_acquired);
        set(OMPT_MUTEX_RELEASED, (ompt_function *)mutex_released);
        set(OMPT_TASK_SCHEDULE, (ompt_function *)task_schedule);
    }
    return true;
}

static void finalize_tool(ompt_data *tool)
{
    (void)tool;
}

/* A runtime takes one tool, and the user's own comes first. */
PROBE_WRAPPER(ompt_tool *, ompt_start_tool, (unsigned version, const char *runtime))
{
    static ompt_tool own = {initialize_tool, finalize_tool};
    __auto_type next = PROBE_REAL(ompt_start_tool);
    ompt_tool *other = next ? next(version, runtime) : NULL;
    return other || !(sample_is_on() || trace_is_on()) || getenv("OMP_TOOL_LIBRARIES") ? other
                                                                                       : &own;
}
