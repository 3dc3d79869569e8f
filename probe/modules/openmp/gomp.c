/* GCC's runtime reports to no tool, so its functions are wrapped. LLVM's has them too, and then a
 * barrier or a lock is recorded twice; treering knows that. */
#include "modules/openmp/runtime.h"
#include "modules/openmp/teams.h"

#define BARE(...) __VA_ARGS__
#define CALLER __builtin_return_address(0)

/* Parallel regions. Each thread enters its body through `run_body`. */

typedef void body_function(void *);

typedef struct {
    void *first_word; /* of the data, where GOMP_parallel_reductions looks for its list */
    body_function *body;
    void *data;
    openmp_team team;
} parallel_region;

/* The region lies on its opener's stack, which stays until all threads have returned from here. */
static void run_body(void *data)
{
    const parallel_region *region = data;
    openmp_is_opening = false;
    openmp_enter_team(region->team);
    region->body(region->data);
    TRACE_EVENT(TRACE_WAIT, probe_now_ns(), TRACE_IMPLICIT_BARRIER, 0);
}

#define WRAP_PARALLEL(name, parameters, ...)                                                       \
    PROBE_WRAPPER(void, name, (body_function * body, void *data, BARE parameters))                 \
    {                                                                                              \
        __auto_type real = OPENMP_REAL(name, body);                                                \
        parallel_region region = {.body = body, .data = data};                                     \
        openmp_is_opening = (region.team = openmp_fork(&region));                                  \
        real(region.team ? run_body : body, region.team ? &region : data, __VA_ARGS__);            \
        openmp_join(region.team, &region);                                                         \
    }
#define WRAP_LOOP(schedule)                                                                        \
    WRAP_PARALLEL(GOMP_parallel_loop_##schedule,                                                   \
                  (unsigned threads, long from, long to, long step, long chunk, unsigned flags),   \
                  threads, from, to, step, chunk, flags)
#define WRAP_RUNTIME_LOOP(schedule)                                                                \
    WRAP_PARALLEL(GOMP_parallel_loop_##schedule,                                                   \
                  (unsigned threads, long from, long to, long step, unsigned flags), threads,      \
                  from, to, step, flags)

WRAP_PARALLEL(GOMP_parallel, (unsigned threads, unsigned flags), threads, flags)
WRAP_PARALLEL(GOMP_parallel_sections, (unsigned threads, unsigned count, unsigned flags), threads,
              count, flags)
WRAP_LOOP(static)
WRAP_LOOP(dynamic)
WRAP_LOOP(guided)
WRAP_LOOP(nonmonotonic_dynamic)
WRAP_LOOP(nonmonotonic_guided)
WRAP_RUNTIME_LOOP(runtime)
WRAP_RUNTIME_LOOP(nonmonotonic_runtime)
WRAP_RUNTIME_LOOP(maybe_nonmonotonic_runtime)

PROBE_WRAPPER(unsigned, GOMP_parallel_reductions,
              (body_function * body, void *data, unsigned threads, unsigned flags))
{
    __auto_type real = OPENMP_REAL(GOMP_parallel_reductions, body);
    parallel_region region = {*(void **)data, body, data};
    openmp_is_opening = (region.team = openmp_fork(&region));
    unsigned result =
        real(region.team ? run_body : body, region.team ? &region : data, threads, flags);
    openmp_join(region.team, &region);
    return result;
}

/* Barriers and locks. A result, if there is one, is passed on as a word. */

#define WRAP_WAIT(name, parameters, arguments, kind, lock)                                         \
    PROBE_WRAPPER(uintptr_t, name, parameters)                                                     \
    {                                                                                              \
        __auto_type real = OPENMP_REAL(name, CALLER);                                              \
        if (!trace_is_on())                                                                        \
            return real arguments;                                                                 \
        openmp_begin_wait(kind);                                                                   \
        uintptr_t result = real arguments;                                                         \
        openmp_end_wait(lock);                                                                     \
        return result;                                                                             \
    }
#define WRAP_RELEASE(name, parameters, arguments, lock)                                            \
    PROBE_WRAPPER(void, name, parameters)                                                          \
    {                                                                                              \
        __auto_type real = OPENMP_REAL(name, CALLER);                                              \
        openmp_release(lock);                                                                      \
        real arguments;                                                                            \
    }
#define WRAP_TRY(name, kind)                                                                       \
    PROBE_WRAPPER(int, name, (void *lock))                                                         \
    {                                                                                              \
        int is_acquired = OPENMP_REAL(name, CALLER)(lock);                                         \
        if (is_acquired) {                                                                         \
            openmp_begin_wait(kind);                                                               \
            openmp_end_wait(lock);                                                                 \
        }                                                                                          \
        return is_acquired;                                                                        \
    }
#define WRAP_BARRIER(name, kind) WRAP_WAIT(name, (void), (), kind, NULL)
#define WRAP_LOCK(ending, kind)                                                                    \
    WRAP_WAIT(omp_set_##ending, (void *lock), (lock), kind, lock)                                  \
    WRAP_TRY(omp_test_##ending, kind)                                                              \
    WRAP_RELEASE(omp_unset_##ending, (void *lock), (lock), lock)

/* These two stand for locks that have no address. */
static const char UNNAMED_CRITICAL, ORDERED;

// clang-format off
WRAP_BARRIER(GOMP_barrier, TRACE_BARRIER)
WRAP_BARRIER(GOMP_barrier_cancel, TRACE_BARRIER)
WRAP_BARRIER(GOMP_loop_end, TRACE_IMPLICIT_BARRIER)
WRAP_BARRIER(GOMP_loop_end_cancel, TRACE_IMPLICIT_BARRIER)
WRAP_BARRIER(GOMP_sections_end, TRACE_IMPLICIT_BARRIER)
WRAP_BARRIER(GOMP_sections_end_cancel, TRACE_IMPLICIT_BARRIER)
WRAP_BARRIER(GOMP_taskwait, TRACE_TASKWAIT)
WRAP_BARRIER(GOMP_taskgroup_end, TRACE_TASKWAIT)

/* One thread returns from the first at once, and the others when that one has called the second. */
WRAP_BARRIER(GOMP_single_copy_start, TRACE_COPYPRIVATE)
WRAP_WAIT(GOMP_single_copy_end, (void *data), (data), TRACE_COPYPRIVATE, NULL)

WRAP_WAIT(GOMP_critical_start, (void), (), TRACE_CRITICAL, &UNNAMED_CRITICAL)
WRAP_RELEASE(GOMP_critical_end, (void), (), &UNNAMED_CRITICAL)
WRAP_WAIT(GOMP_critical_name_start, (void *name), (name), TRACE_CRITICAL, name)
WRAP_RELEASE(GOMP_critical_name_end, (void *name), (name), name)
WRAP_WAIT(GOMP_ordered_start, (void), (), TRACE_ORDERED, &ORDERED)
WRAP_RELEASE(GOMP_ordered_end, (void), (), &ORDERED)

WRAP_LOCK(lock, TRACE_LOCK)
WRAP_LOCK(nest_lock, TRACE_NEST_LOCK)
WRAP_LOCK(lock_, TRACE_LOCK) /* Fortran's */
WRAP_LOCK(nest_lock_, TRACE_NEST_LOCK)
// clang-format on

/* Tasks, which a thread may run while it seems to wait at a barrier. The runtime copies and changes
 * a task's data, so that cannot carry the body. Each body gets a function of ours in its place. */

enum { MAX_TASK_BODIES = 256 };
static body_function *_Atomic task_bodies[MAX_TASK_BODIES];

static __attribute__((noinline)) void run_task(void *data, int place)
{
    TRACE_EVENT(TRACE_TASK, probe_now_ns(), 0);
    task_bodies[place](data);
    TRACE_EVENT(TRACE_TASK_END, probe_now_ns(), 0);
}

/* The places are written in octal. */
// clang-format off
#define EIGHT(macro, n) macro(n##0) macro(n##1) macro(n##2) macro(n##3) macro(n##4) macro(n##5) macro(n##6) macro(n##7)
#define SIXTY_FOUR(macro, n) EIGHT(macro, n##0) EIGHT(macro, n##1) EIGHT(macro, n##2) EIGHT(macro, n##3) EIGHT(macro, n##4) EIGHT(macro, n##5) EIGHT(macro, n##6) EIGHT(macro, n##7)
#define EACH_PLACE(macro) SIXTY_FOUR(macro, 00) SIXTY_FOUR(macro, 01) SIXTY_FOUR(macro, 02) SIXTY_FOUR(macro, 03)
#define DEFINE_RUNNER(place) static void run_task_##place(void *data) { run_task(data, place); }
#define LIST_RUNNER(place) run_task_##place,
EACH_PLACE(DEFINE_RUNNER)
static body_function *const TASK_RUNNERS[MAX_TASK_BODIES] = {EACH_PLACE(LIST_RUNNER)};
// clang-format on

static body_function *runner_of(body_function *body)
{
    for (int place = 0; trace_is_on() && place < MAX_TASK_BODIES; place++) {
        body_function *known = task_bodies[place];
        if (!known && atomic_compare_exchange_strong(&task_bodies[place], &known, body))
            known = body;
        if (known == body)
            return TASK_RUNNERS[place];
    }
    return body;
}

/* Older compilers pass fewer words, and then the runtime reads no more than those. */
#define WRAP_TASKS(name)                                                                           \
    PROBE_WRAPPER(void, name,                                                                      \
                  (body_function * body, void *data, void *copy, long size, long alignment,        \
                   long a, long b, long c, long d, long e, long f))                                \
    {                                                                                              \
        OPENMP_REAL(name, body)(runner_of(body), data, copy, size, alignment, a, b, c, d, e, f);   \
    }

WRAP_TASKS(GOMP_task)
WRAP_TASKS(GOMP_taskloop)
WRAP_TASKS(GOMP_taskloop_ull)
