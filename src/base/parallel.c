#include "base/parallel.h"

#include <glib.h>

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
    size_t wanted =
        MIN(threads > 0 ? (size_t)threads : g_get_num_processors(), (count + batch - 1) / batch);
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (GThread *helper = NULL;
         helpers->len + 1 < wanted && (helper = g_thread_try_new("loop", take_batches, &l, NULL));)
        g_ptr_array_add(helpers, helper);
    take_batches(&l);
    for (size_t i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
}
