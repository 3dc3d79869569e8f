/* Numbers the threads, and tells the modules when one starts and ends. */
#include <pthread.h>
#include <stdlib.h>

#include "core/core.h"
#include "core/wrap.h"

PROBE_THREAD_LOCAL probe_thread probe_self;

/* A thread that ends leaves its number to the next, so there are as many as ever ran at once. */
static atomic_bool numbers_taken[PROBE_MAX_THREADS];
static pthread_key_t at_thread_exit;

static void end_thread(void *unused)
{
    (void)unused;
    probe_tree_end_thread();
    if (probe_self.has_started)
        TELL_MODULES(end_thread);
    probe_self.has_started = false;
    if (probe_self.has_number && probe_self.number != 0) {
        probe_self.has_number = false;
        numbers_taken[probe_self.number] = false;
    }
}

/* The key is among the process's first, so setting it allocates nothing. */
static void watch_for_exit(void)
{
    int saved = errno;
    pthread_setspecific(at_thread_exit, &probe_self);
    errno = saved;
}

bool probe_threads_prepare(void)
{
    return pthread_key_create(&at_thread_exit, end_thread) == 0;
}

void probe_threads_reset(void)
{
    for (int number = 0; number < PROBE_MAX_THREADS; number++)
        atomic_store_explicit(&numbers_taken[number], number == 0, memory_order_relaxed);
    probe_self.is_helper |= probe_self.call_frame != NULL;
    probe_self.number = 0;
    probe_self.has_number = true;
    watch_for_exit();
}

void probe_threads_start_first(void)
{
    probe_self.has_started = true;
    TELL_MODULES(start_thread, 0);
}

int probe_thread_number(void)
{
    for (uint16_t number = 1; !probe_self.has_number && number < PROBE_MAX_THREADS; number++) {
        if (numbers_taken[number] || atomic_exchange(&numbers_taken[number], true))
            continue;
        probe_self.number = number;
        probe_self.has_number = true;
        watch_for_exit();
    }
    return probe_self.has_number ? probe_self.number : -1;
}

bool probe_begin_wait(const char *constant_name, const void *frame)
{
    bool is_heard = false;
    FOR_MODULES_WITH (module, begin_wait) {
        (*module)->begin_wait(constant_name, frame);
        is_heard = true;
    }
    return is_heard;
}

void probe_end_wait(const void *frame)
{
    FOR_MODULES_WITH (module, end_wait)
        (*module)->end_wait(frame);
}

void probe_mute(void)
{
    probe_self.muted++;
}

void probe_unmute(void)
{
    probe_self.muted--;
}

typedef struct {
    void *(*function)(void *);
    void *argument;
    bool is_helper;
    uintptr_t from_creator[PROBE_MAX_MODULES];
} new_thread;

static void *run_thread(void *data)
{
    new_thread thread = *(new_thread *)data;
    free(data);
    probe_self.is_helper = thread.is_helper;
    probe_self.has_started = true;
    watch_for_exit();
    probe_mute();
    FOR_MODULES_WITH (module, start_thread)
        (*module)->start_thread(thread.from_creator[module - probe_started]);
    probe_unmute();
    errno = 0;
    return thread.function(thread.argument);
}

PROBE_WRAPPER(int, pthread_create,
              (pthread_t * id, const pthread_attr_t *attributes, void *(*function)(void *),
               void *argument))
{
    probe_start(); /* other libraries' constructors run before ours, and OpenBLAS's gets here */
    __auto_type create = PROBE_REAL(pthread_create);
    int saved = errno;
    new_thread *thread = probe_is_active() ? malloc(sizeof *thread) : NULL;
    errno = saved;
    if (!thread)
        return create(id, attributes, function, argument);
    const probe_path *current = probe_current();
    *thread = (new_thread){function, argument,
                           probe_self.is_helper || (current && current->kind == PROBE_CALL)};
    probe_mute();
    FOR_MODULES_WITH (module, create_thread)
        thread->from_creator[module - probe_started] = (*module)->create_thread();
    probe_unmute();
    errno = saved;
    int failure = create(id, attributes, run_thread, thread);
    if (failure)
        free(thread);
    return failure;
}
