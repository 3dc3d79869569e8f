#include "base/context.h"

#include "base/forks.h"
#include "base/text.h"

static _Thread_local tr_context *current;

tr_context *tr_context_new(void)
{
    tr_context *context = g_new(tr_context, 1);
    *context = (tr_context){.notes = tr_notes_new()};
    return context;
}

void tr_context_free(tr_context *context)
{
    if (context)
        g_ptr_array_unref(context->notes);
    g_free(context);
}

void tr_context_set_threads(tr_context *context, int threads)
{
    context->threads = threads;
}

void tr_context_cancel(tr_context *context)
{
    g_atomic_int_set(&context->is_cancelled, true);
}

const char *tr_context_note(const tr_context *context, size_t index)
{
    return index < context->notes->len ? context->notes->pdata[index] : NULL;
}

void tr_context_on_progress(tr_context *context, tr_progress_callback *callback, void *data)
{
    context->progress = callback;
    context->progress_data = data;
}

tr_context *tr_context_enter(tr_context *context)
{
    tr_context *former = current;
    current = context;
    return former;
}

typedef struct {
    tr_context *context;
    GThreadFunc work;
    void *data;
} thread_start;

static void *work_in_context(void *data)
{
    g_autofree thread_start *start = data;
    current = start->context;
    return start->work(start->data);
}

GThread *tr_thread_start(const char *name, GThreadFunc work, void *data)
{
    thread_start *start = g_memdup2(&(thread_start){current, work, data}, sizeof *start);
    GThread *thread = g_thread_try_new(name, work_in_context, start, NULL);
    if (!thread)
        g_free(start);
    return thread;
}

size_t tr_thread_count(int asked)
{
    if (asked > 0)
        return (size_t)asked;
    return current && current->threads > 0 ? (size_t)current->threads : g_get_num_processors();
}

bool tr_is_cancelled(void)
{
    tr_yield_to_fork();
    return current && g_atomic_int_get(&current->is_cancelled);
}

void tr_progress(const char *stage, double fraction, const char *detail)
{
    if (current && current->progress)
        current->progress(current->progress_data, stage, fraction, detail);
}

void tr_progress_end(void)
{
    tr_progress(NULL, 1, "");
}

void tr_tell(const char *note)
{
    g_autofree char *line = tr_text_printable(note);
    if (current && current->print_note)
        current->print_note(line);
    else if (current)
        tr_note(current->notes, "%s", line);
}
