#include "formats/trace/launches.h"

typedef struct {
    tr_ticks start;
    const tr_held_track *thread; /* NULL until the call has been seen */
} call;

void tr_launch_log_clear(tr_launch_log *log)
{
    tr_index_clear(&log->keys);
    g_clear_pointer(&log->calls, g_array_unref);
}

uint32_t tr_launch_log_refer(tr_launch_log *log, uint64_t key)
{
    if (!log->calls)
        log->calls = g_array_new(false, true, sizeof(call));
    uint32_t place = tr_index_add(&log->keys, key);
    g_array_set_size(log->calls, log->keys.count);
    return place + 1;
}

void tr_launch_log_add_call(tr_launch_log *log, uint64_t key, const tr_held_track *thread,
                            tr_ticks start)
{
    uint32_t place = tr_launch_log_refer(log, key) - 1;
    call *known = &g_array_index(log->calls, call, place);
    if (!known->thread || start < known->start)
        *known = (call){start, thread};
}

static void link_slice(const tr_launch_log *log, tr_trace *trace, tr_slice *slice)
{
    call launcher = g_array_index(log->calls, call, slice->launch - 1);
    slice->launch = 0;
    if (!launcher.thread)
        return;
    tr_launch launch = {slice->start - launcher.start, launcher.thread->number};
    slice->launch = g_array_append_val(trace->launches, launch)->len;
}

void tr_launch_log_close(const tr_launch_log *log, tr_trace *trace, const GPtrArray *tracks,
                         size_t first)
{
    for (size_t t = first; log->calls && t < tracks->len; t++) {
        GArray *slices = ((tr_held_track *)tracks->pdata[t])->slices;
        for (size_t i = 0; i < slices->len; i++)
            if (g_array_index(slices, tr_slice, i).launch > 0)
                link_slice(log, trace, &g_array_index(slices, tr_slice, i));
    }
}
