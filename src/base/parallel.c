#include "base/parallel.h"

#include "base/context.h"

typedef struct {
    size_t count, batch;
    void (*work)(void *data, size_t first, size_t end);
    void *data;
    int next_batch; /* atomic */
} loop;

static void *take_batches(void *data)
{
    loop *l = data;
    for (size_t first = 0;
         (first = l->batch * (size_t)g_atomic_int_add(&l->next_batch, 1)) < l->count;)
        l->work(l->data, first, MIN(first + l->batch, l->count));
    return NULL;
}

void tr_parallel_for(size_t count, size_t batch, int threads,
                     void (*work)(void *data, size_t first, size_t end), void *data)
{
    loop l = {count, batch, work, data};
    size_t wanted = MIN(tr_thread_count(threads), (count + batch - 1) / batch);
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (GThread *helper = NULL;
         helpers->len + 1 < wanted && (helper = tr_thread_start("loop", take_batches, &l));)
        g_ptr_array_add(helpers, helper);
    take_batches(&l);
    for (size_t i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
}
