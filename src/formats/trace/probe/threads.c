#include <glib.h>

#if TR_HAVE_OTF2
#include "formats/trace/probe/threads.h"

#include "formats/trace/probe/messages.h"
#include "formats/trace/probe/openmp.h"

typedef struct {
    tr_raw_cursor cursor;
    tr_raw_record event; /* the next */
    uint64_t time_ns;    /* its time, aligned */
    uint64_t played_ns;  /* that of the one before */
    GArray *details;     /* that come before it */
    bool has_ended;      /* the thread itself */
} thread;

typedef struct {
    tr_conversion *conversion;
    const tr_traced_process *process;
    tr_site_table sites;
    tr_messages *messages;
    tr_openmp *openmp;
    OTF2_RegionRef flush_region;
    thread *threads;
    tr_stack *stacks;
    uint32_t *heap; /* the threads that have an event left, the earliest first */
    uint32_t heap_size;
} player;

tr_location_writer *tr_conversion_location(tr_conversion *c, const tr_traced_process *process,
                                           uint32_t number)
{
    if (number >= c->locations->len)
        g_ptr_array_set_size(c->locations, (int)number + 1);
    if (!c->locations->pdata[number])
        c->locations->pdata[number] = tr_location_open(c->regions.archive, process->rank, number,
                                                       process->host, process->alignment.error_ns);
    return c->locations->pdata[number];
}

/* The order of the threads */

static bool read_event(const player *p, thread *t)
{
    while (tr_raw_next(&t->cursor, &t->event)) {
        if (t->event.kind >= TR_RECORD_BYTES) {
            g_array_append_val(t->details, t->event);
            continue;
        }
        t->time_ns = MAX(tr_aligned_ns(&p->process->alignment, t->event.time_ns), t->time_ns);
        return t->time_ns <= p->conversion->cut_ns;
    }
    return false;
}

/* At equal times, a team is forked before anything else happens, and joined after it. */
static uint64_t order_of(const player *p, uint32_t place)
{
    const thread *t = &p->threads[p->heap[place]];
    return 4 * t->time_ns + (t->event.kind != TR_RECORD_FORK) + (t->event.kind == TR_RECORD_JOIN);
}

static void sift_down(player *p, uint32_t place)
{
    for (uint32_t child = 0; (child = 2 * place + 1) < p->heap_size; place = child) {
        child += child + 1 < p->heap_size && order_of(p, child + 1) < order_of(p, child);
        if (order_of(p, place) <= order_of(p, child))
            return;
        uint32_t swapped = p->heap[place];
        p->heap[place] = p->heap[child];
        p->heap[child] = swapped;
    }
}

/* Events */

static void play_flush(player *p, const thread *t, tr_location_writer *out)
{
    if (p->flush_region == OTF2_UNDEFINED_REGION)
        p->flush_region =
            tr_archive_region(out->archive, "TRACE BUFFER FLUSH", OTF2_REGION_ROLE_ARTIFICIAL,
                              OTF2_PARADIGM_MEASUREMENT_SYSTEM, NULL);
    uint64_t end_ns = tr_aligned_ns(&p->process->alignment, t->event.time_ns + t->event.fields[0]);
    end_ns = MAX(MIN(end_ns, p->conversion->cut_ns), MAX(t->time_ns, out->now_ns));
    TR_WRITE(out, Enter, t->time_ns, p->flush_region);
    TR_WRITE(out, BufferFlush, t->time_ns, end_ns);
    TR_WRITE(out, Leave, end_ns, p->flush_region);
}

static void play_enter(const player *p, tr_stack *s, uint64_t id, uint64_t time_ns)
{
    const tr_traced_site *site = tr_site_table_find(&p->sites, id);
    if (site && site->region != OTF2_UNDEFINED_REGION)
        tr_stack_open(s, time_ns,
                      (tr_scope){site->is_call ? TR_SCOPE_CALL : TR_SCOPE_REGION, id,
                                 site->at.caller, site->at.node},
                      &site->region, 1);
}

/* A region that ends inside a part of OpenMP which it has begun before lasts until that ends. */
static void play_leave(tr_stack *s, uint64_t id, uint64_t time_ns)
{
    bool is_in_openmp = false;
    for (guint place = s->scopes->len - 1; place > 0; place--) {
        tr_scope *scope = tr_stack_scope(s, place);
        if (scope->kind > TR_SCOPE_CALL) {
            is_in_openmp = true;
        } else if (scope->id == id) {
            scope->is_over = true;
            if (!is_in_openmp)
                tr_stack_close(s, time_ns, place);
            return;
        }
    }
}

static void play_event(player *p, uint32_t number)
{
    thread *t = &p->threads[number];
    tr_stack *s = &p->stacks[number];
    uint64_t id = t->event.fields[0];
    t->played_ns = t->time_ns;
    if (t->event.kind == TR_RECORD_FLUSH) {
        play_flush(p, t, s->out);
        return;
    }
    for (guint i = 0; i < t->details->len; i++)
        p->conversion->strangers += !tr_messages_play(
            p->messages, s->out, &g_array_index(t->details, tr_raw_record, i), t->time_ns);
    if (t->details->len > 0)
        g_array_set_size(t->details, 0);
    t->has_ended = t->event.kind == TR_RECORD_THREAD_END;
    if (t->event.kind == TR_RECORD_ENTER) {
        play_enter(p, s, id, t->time_ns);
    } else if (t->event.kind == TR_RECORD_LEAVE) {
        play_leave(s, id, t->time_ns);
    } else if (t->event.kind == TR_RECORD_SAMPLE) {
        const tr_traced_site *site = tr_site_table_find(&p->sites, id);
        if (site && !site->at.is_idle)
            tr_stack_sample(s, t->time_ns, site->at.node);
    } else if (t->event.kind == TR_RECORD_THREAD || t->has_ended) {
        tr_stack_close(s, t->time_ns, 0);
    } else {
        tr_openmp_play(p->openmp, number, &t->event, t->time_ns);
    }
}

/* Of a process that was killed, nothing is known after a thread's last event. */
static void end_thread(const player *p, uint32_t number)
{
    const thread *t = &p->threads[number];
    tr_stack *s = &p->stacks[number];
    uint64_t state = p->process->header.state, cut_ns = p->conversion->cut_ns;
    bool is_whole = state == TR_RAW_ENDED || state == TR_RAW_AT_LIMIT;
    uint64_t end_ns =
        is_whole || t->time_ns > cut_ns ? MIN(p->process->end_ns, cut_ns) : t->played_ns;
    if (t->has_ended)
        return;
    tr_stack_close(s, end_ns, 0);
    s->out->is_off = state != TR_RAW_ENDED || p->process->end_ns > cut_ns;
    if (s->out->is_off)
        TR_WRITE(s->out, MeasurementOnOff, end_ns, OTF2_MEASUREMENT_OFF);
}

static void start_thread(player *p, uint32_t number, const GArray *blocks)
{
    thread *t = &p->threads[number];
    uint64_t start_ns = p->process->start_ns;
    *t = (thread){{blocks},
                  .time_ns = start_ns,
                  .played_ns = start_ns,
                  .details = g_array_new(false, false, sizeof(tr_raw_record))};
    tr_location_writer *out =
        tr_conversion_location(p->conversion, p->process, p->process->first_thread + number);
    if (out->is_off)
        TR_WRITE(out, MeasurementOnOff, start_ns, OTF2_MEASUREMENT_ON);
    out->is_off = false;
    tr_stack_init(&p->stacks[number], out, &p->conversion->regions, start_ns);
    if (read_event(p, t))
        p->heap[p->heap_size++] = number;
}

static void play_threads(player *p, const GPtrArray *blocks)
{
    for (uint32_t number = 0; number < blocks->len; number++)
        if (blocks->pdata[number])
            start_thread(p, number, blocks->pdata[number]);
    for (uint32_t place = p->heap_size / 2; place-- > 0;)
        sift_down(p, place);
    while (p->heap_size > 0) {
        play_event(p, p->heap[0]);
        if (!read_event(p, &p->threads[p->heap[0]]))
            p->heap[0] = p->heap[--p->heap_size];
        sift_down(p, 0);
    }
    for (uint32_t number = 0; number < blocks->len; number++) {
        if (!blocks->pdata[number])
            continue;
        end_thread(p, number);
        tr_stack_clear(&p->stacks[number]);
        g_array_unref(p->threads[number].details);
    }
}

bool tr_convert_process(tr_conversion *c, const tr_traced_process *process, GError **error)
{
    g_autoptr(tr_raw_events) events = tr_traced_process_events(process, error);
    tr_probe_file *names = events ? tr_traced_process_names(process, error) : NULL;
    g_auto(tr_site_table) sites = {0};
    if (!names || !tr_site_table_init(&sites, &c->regions, names, error))
        return false;
    guint count = events->threads->len;
    g_autofree thread *threads = g_new0(thread, count);
    g_autofree tr_stack *stacks = g_new0(tr_stack, count);
    g_autofree uint32_t *heap = g_new(uint32_t, count);
    g_autoptr(tr_messages) messages = tr_messages_new(c->regions.archive, process);
    g_autoptr(tr_openmp) openmp = tr_openmp_new(c->regions.archive, events, stacks, &sites);
    player p = {c, process, sites, messages, openmp, OTF2_UNDEFINED_REGION, threads, stacks, heap};
    play_threads(&p, events->threads);
    return true;
}
#endif
