/* The sampling module: where each thread's time goes, in a program that was not prepared for it.
 *
 * A thread is always in one scope (nodes.h), and the wall clock gives each scope its exact time.
 * Samples only divide that time among the stacks: each one claims what its scope has gathered
 * since the last. The thread's CPU clock tells how much of it was spent off the core.
 *
 * TREERING_PROBE_SAMPLE, the samples for each CPU second, starts the module. */
#include "modules/sample/sampler.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "modules/sample/memory.h"
#include "modules/sample/nodes.h"
#include "modules/sample/sites.h"
#include "modules/trace/trace.h"

enum {
    MAX_RATE = 10000,
    CHECK_NS = 250000,      /* between readings of the CPU clock, each of which is a system call */
    MIN_ABSENCE_NS = 20000, /* a smaller difference between the clocks is an interrupt */
    NOT_SAMPLED = 1,        /* from the creator of a thread, in place of a node */
};

typedef struct {
    sample_scope *scope; /* the innermost; NULL once the thread has ended */
    sample_scope *first_scope;
    volatile bool is_busy;       /* in this module, so a signal handler has to stay out */
    uint64_t given_ns;           /* up to when its time has been given to scopes */
    uint64_t checked_ns, cpu_ns; /* the clocks when they were last compared */
    long blockings;              /* voluntary context switches up to then */
    uint64_t samples, dropped, rests_until_ns;
    sample_events events;
    sample_sites sites;
} sampled_thread;

static sampled_thread *threads[PROBE_MAX_THREADS]; /* by number */
static PROBE_THREAD_LOCAL sampled_thread *self;
static atomic_uint unsampled_threads;

static uint64_t cpu_now_ns(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static bool has_blocked(sampled_thread *t)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    bool is_new = usage.ru_nvcsw != t->blockings;
    t->blockings = usage.ru_nvcsw;
    return is_new;
}

/* Gives the time up to now to the innermost scope. */
static void advance(sampled_thread *t, uint64_t now_ns)
{
    if (now_ns <= t->given_ns)
        return;
    uint64_t passed_ns = now_ns - t->given_ns, absent_ns = 0;
    t->given_ns = now_ns;
    if (now_ns - t->checked_ns >= CHECK_NS) {
        uint64_t cpu_ns = cpu_now_ns(), used_ns = cpu_ns - t->cpu_ns;
        if (now_ns - t->checked_ns > used_ns + MIN_ABSENCE_NS)
            absent_ns = now_ns - t->checked_ns - used_ns;
        absent_ns = absent_ns < passed_ns ? absent_ns : passed_ns;
        t->checked_ns = now_ns;
        t->cpu_ns = cpu_ns;
    }
    t->scope->running_ns += passed_ns - absent_ns;
    if (absent_ns > 0)
        *(has_blocked(t) ? &t->scope->blocked_ns : &t->scope->preempted_ns) += absent_ns;
}

/* The calling thread's state, or NULL if it has none or if this interrupts the module. */
static inline sampled_thread *acquire(void)
{
    sampled_thread *t = self;
    if (!t || t->is_busy || !probe_is_active())
        return NULL;
    t->is_busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    return t;
}

static inline void release(sampled_thread *t)
{
    atomic_signal_fence(memory_order_seq_cst);
    t->is_busy = false;
}

static sample_scope *close_scope(sampled_thread *t, const void *token, uint64_t now_ns)
{
    sample_scope *scope = t->scope;
    while (scope && scope->token != token)
        scope = scope->outer;
    if (scope) {
        advance(t, now_ns);
        t->scope = scope->outer;
        if (scope->node->kind != SAMPLE_TEAM)
            TRACE_EVENT(TRACE_LEAVE, now_ns, sample_node_id(scope->node));
    }
    return scope;
}

/* A longjmp or an exception may leave a call without passing its wrapper. Stacks grow down. */
static void end_abandoned_call(sampled_thread *t, uintptr_t stack_address)
{
    const void *frame = t->scope->node->kind == SAMPLE_WAIT   ? t->scope->token
                        : t->scope->node->kind == SAMPLE_CALL ? probe_call_frame()
                                                              : NULL;
    if (frame && stack_address >= (uintptr_t)frame)
        close_scope(t, t->scope->token, probe_now_ns());
}

/* After such a jump, the program may go deeper than the wrapper was. Its stack then lacks the
 * wrapper.
 */
static bool has_left_wait(sampled_thread *t, const sample_registers *registers)
{
    sample_stack *stack = &t->sites.stack;
    return t->scope->node->kind == SAMPLE_WAIT && sample_unwind(registers, stack) &&
           stack->is_whole && stack->probe_frame > (uintptr_t)t->scope->token;
}

static void take_sample(sampled_thread *t, const ucontext_t *context)
{
    sample_registers registers = sample_registers_of(context);
    end_abandoned_call(t, registers.at[SAMPLE_SP]);
    if (has_left_wait(t, &registers))
        close_scope(t, t->scope->token, probe_now_ns());
    sample_node *node = t->scope->node;
    if (!sample_is_call(t->scope)) {
        if (!sample_unwind(&registers, &t->sites.stack)) {
            t->dropped++;
            return;
        }
        node = sample_add_stack(node, &t->sites.stack);
        sample_claim(t->scope, node);
        t->samples++;
        TRACE_EVENT(TRACE_SAMPLE, t->given_ns, sample_node_id(node));
    }
    sample_events_count(&t->events, node->counts);
}

/* If a sample takes longer than the period, the next signal is there when the handler returns. So
 * the program gets as long as the sample took, and always makes progress. */
static void take_sample_unless_resting(sampled_thread *t, const ucontext_t *context)
{
    uint64_t start_ns = probe_now_ns();
    if (start_ns < t->rests_until_ns)
        return;
    advance(t, start_ns);
    take_sample(t, context);
    t->rests_until_ns = 2 * probe_now_ns() - start_ns;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    int saved = errno;
    bool is_tick = sample_events_accept(self ? &self->events : NULL, info);
    sampled_thread *t = is_tick ? acquire() : NULL;
    if (t) {
        take_sample_unless_resting(t, context);
        release(t);
    }
    errno = saved;
    if (!is_tick)
        probe_pass_signal(info, context);
}

static void push(sampled_thread *t, sample_node *node, const void *token)
{
    node->scope->outer = t->scope;
    node->scope->token = token;
    node->scope->calls++;
    t->scope = node->scope;
}

static sample_node *open_scope(sampled_thread *t, sample_kind kind, const char *name,
                               const void *token, uint64_t now_ns)
{
    if (sample_is_call(t->scope))
        return NULL;
    sample_node *node = sample_node_here(&t->sites, t->scope->node, kind, name);
    if (node) {
        advance(t, now_ns);
        t->scope->last_place = node->parent;
        push(t, node, token ? token : node);
        if (kind != SAMPLE_TEAM)
            TRACE_EVENT(TRACE_ENTER, now_ns, sample_node_id(node));
    }
    return node;
}

bool sample_is_on(void)
{
    return self;
}

static sample_node *open_here(sample_kind kind, const char *name, const void *token)
{
    sampled_thread *t = acquire();
    if (!t)
        return NULL;
    int saved = errno;
    end_abandoned_call(t, (uintptr_t)token);
    sample_node *node = open_scope(t, kind, name, token, probe_now_ns());
    errno = saved;
    release(t);
    return node;
}

void sample_close(const void *token)
{
    sampled_thread *t = acquire();
    if (!t)
        return;
    close_scope(t, token, probe_now_ns());
    release(t);
}

uint32_t sample_id_here(void)
{
    sampled_thread *t = acquire();
    if (!t)
        return 0;
    int saved = errno;
    const sample_node *site =
        sample_is_call(t->scope) ? NULL
                                 : sample_node_here(&t->sites, t->scope->node, SAMPLE_WAIT, "site");
    errno = saved;
    release(t);
    return site ? sample_node_id(site->parent) : 0;
}

uint32_t sample_open_team(const void *token)
{
    return sample_node_id(open_here(SAMPLE_TEAM, NULL, token));
}

void sample_close_team(uint32_t id, const void *token)
{
    if (id > 0)
        sample_close(token ? token : sample_node_of(id));
}

void sample_join_team(uint32_t id)
{
    sample_node *team = sample_node_of(id);
    sampled_thread *t = team ? acquire() : NULL;
    if (!t)
        return;
    int number = t->scope->node->thread;
    sample_node *node = team->thread == number || number == 0
                            ? NULL
                            : sample_child(team, number, SAMPLE_WORKER, NULL);
    if (node) {
        advance(t, probe_now_ns());
        t->scope = NULL;
        push(t, node, NULL);
    }
    release(t);
}

void sample_open_wait(const char *name, const void *token)
{
    open_here(SAMPLE_WAIT, name, token);
}

static sample_sums sums_of(const probe_path *path)
{
    return (sample_sums){path->bytes,
                         path->kind == PROBE_REGION ? probe_path_work(path) : (probe_work){0}};
}

/* The core keeps sums for its own path, which may have many sites here. */
static void add_sums(sample_scope *scope, const probe_path *path)
{
    sample_sums now = sums_of(path);
    scope->sums.bytes += now.bytes - scope->seen.bytes;
    scope->sums.work.flops += now.work.flops - scope->seen.work.flops;
    scope->sums.work.traffic_bytes += now.work.traffic_bytes - scope->seen.work.traffic_bytes;
    scope->seen = now;
}

static void enter(const probe_path *path)
{
    sampled_thread *t = acquire();
    if (!t)
        return;
    int saved = errno;
    sample_kind kind = path->kind == PROBE_CALL ? SAMPLE_CALL : SAMPLE_REGION;
    if (open_scope(t, kind, path->name, path, path->start_ns))
        t->scope->seen = sums_of(path);
    errno = saved;
    release(t);
}

/* The function that a region belongs to is the one that both begins and ends it. */
static void leave(const probe_path *path, uint64_t now_ns)
{
    sampled_thread *t = acquire();
    if (!t)
        return;
    int saved = errno;
    sample_scope *scope = close_scope(t, path, now_ns);
    if (scope)
        add_sums(scope, path);
    if (scope && path->kind == PROBE_REGION && !scope->end)
        scope->end = sample_stack_here(&t->sites, t->scope->node);
    errno = saved;
    release(t);
}

/* A thread that a wrapped call creates is a library's helper, and so are the threads of that. */
static uintptr_t create_thread(void)
{
    sampled_thread *t = acquire();
    if (!t)
        return NOT_SAMPLED;
    uintptr_t site = sample_is_call(t->scope)
                         ? NOT_SAMPLED
                         : (uintptr_t)sample_stack_here(&t->sites, t->scope->node);
    release(t);
    return site;
}

static void start_clock(sampled_thread *t)
{
    t->is_busy = true;
    self = t;
    probe_block_signal(false);
    if (!sample_events_start(&t->events))
        unsampled_threads++;
    t->given_ns = t->checked_ns = probe_now_ns();
    t->cpu_ns = cpu_now_ns();
    has_blocked(t);
    release(t);
}

static void start_thread(uintptr_t site)
{
    if (site == NOT_SAMPLED)
        return;
    int number = probe_thread_number();
    if (number >= 0 && !threads[number])
        threads[number] = sample_allocate(&sample_thread_arena, sizeof(sampled_thread));
    sampled_thread *t = number >= 0 ? threads[number] : NULL;
    sample_node *node = t ? sample_child((sample_node *)site, number, SAMPLE_THREAD, NULL) : NULL;
    if (!node) {
        unsampled_threads++;
        return;
    }
    sample_sites_start(&t->sites);
    push(t, node, NULL);
    t->first_scope = t->scope;
    TRACE_EVENT(TRACE_THREAD, probe_now_ns(), sample_node_id(node));
    start_clock(t);
}

static void stop_clock(void)
{
    sampled_thread *t = self;
    if (!t)
        return;
    sample_events_stop(&t->events);
    self = NULL;
    advance(t, probe_now_ns());
}

/* A thread works for the function that its creator is in both when it starts and when it ends. A
 * call, such as the join, tells that place better than the latest sample does. */
static void note_creators_place(sample_scope *thread)
{
    const sample_node *site = thread->node->parent;
    const sample_scope *scope = site ? threads[site->thread]->scope : NULL;
    if (scope && (sample_is_call(scope) || !thread->end))
        thread->end = sample_is_call(scope) ? scope->node : scope->last_place;
}

static void end_thread(void)
{
    sampled_thread *t = self;
    stop_clock();
    if (t) {
        note_creators_place(t->first_scope);
        t->scope = NULL;
    }
}

static PROBE_THREAD_LOCAL sampled_thread *stopped;

/* What is still open gets its time and its sums. Of another thread's time since its last event,
 * only that in a call has a known place. */
static void settle_open_scopes(void)
{
    uint64_t now_ns = probe_now_ns();
    for (int number = 0; number < PROBE_MAX_THREADS; number++) {
        sampled_thread *t = threads[number];
        sample_scope *scope = t ? t->scope : NULL;
        if (scope && sample_is_call(scope) && t->given_ns < now_ns) {
            scope->running_ns += now_ns - t->given_ns;
            t->given_ns = now_ns;
        }
        for (; scope; scope = scope->outer)
            if (scope->node->kind == SAMPLE_REGION || scope->node->kind == SAMPLE_CALL)
                add_sums(scope, scope->token);
    }
}

static void stop(void)
{
    stopped = self;
    stop_clock();
    settle_open_scopes();
}

static void resume(void)
{
    if (stopped)
        start_clock(stopped);
}

static void forked(void)
{
    self = NULL;
    for (int number = 0; number < PROBE_MAX_THREADS; number++) {
        if (threads[number])
            sample_events_disown(&threads[number]->events);
        threads[number] = NULL;
    }
    unsampled_threads = 0;
    sample_nodes_start();
}

static bool has_data(void)
{
    for (int number = 0; number < PROBE_MAX_THREADS; number++)
        if (threads[number] && threads[number]->samples > 0)
            return true;
    return sample_nodes_have_opened();
}

static void write_section(void)
{
    uint64_t samples = 0, dropped = 0;
    for (int number = 0; number < PROBE_MAX_THREADS; number++) {
        samples += threads[number] ? threads[number]->samples : 0;
        dropped += threads[number] ? threads[number]->dropped : 0;
    }
    sample_events_write();
    probe_print("samples %" PRIu64 " %" PRIu64 " %u\n", samples, dropped,
                (unsigned)unsampled_threads);
    sample_images_write();
    sample_nodes_write();
}

static bool start(void)
{
    const char *given = getenv("TREERING_PROBE_SAMPLE"), *clock = getenv("TREERING_PROBE_CLOCK");
    long rate = given ? strtol(given, NULL, 10) : 0;
    if (rate <= 0)
        return false;
    if (!sample_memory_start() || !sample_code_start() || !probe_take_signal(on_signal))
        return false;
    sample_nodes_start();
    trace_leave_paths_to_sampler();
    sample_events_prepare(1000000000 / (uint64_t)(rate < MAX_RATE ? rate : MAX_RATE),
                          !clock || strcmp(clock, "timer") != 0);
    return true;
}

const probe_module probe_sampler = {.name = "sample",
                                    .start = start,
                                    .create_thread = create_thread,
                                    .start_thread = start_thread,
                                    .end_thread = end_thread,
                                    .enter = enter,
                                    .leave = leave,
                                    .begin_wait = sample_open_wait,
                                    .end_wait = sample_close,
                                    .forked = forked,
                                    .stop = stop,
                                    .has_data = has_data,
                                    .write = write_section,
                                    .write_names = sample_nodes_write_names,
                                    .resume = resume};
