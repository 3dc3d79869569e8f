/* The clock is cut into windows. Each thread works in pieces of some microseconds, and books each
 * to the window in which it ends. The best window counts, since a disturbance only ever slows one
 * down; and no rate is added to that of a thread that ran at another time. */
#include "measure/ceilings/team.h"

#include <math.h>
#include <pthread.h>

enum { WINDOWS = 20, WINDOW_US = 10000 };
enum { PEAK_ROUNDS = 4096, PIECE_DOUBLES = 8192 };

typedef struct {
    const tr_machine *machine;
    const tr_instruction_set *set;
    size_t length; /* of each of the triad's arrays; 0 for the peak */
    pthread_barrier_t ready;
    int64_t start_us;
} team;

typedef struct {
    team *team;
    int core;
    double *block; /* of all its arrays */
    size_t next;   /* the element to go on with */
    double done[WINDOWS];
} member;

/* Arrays whose addresses agree in their low bits would compete for the same sets of a cache. */
static size_t stride_of(size_t length)
{
    enum { PAGE = 4096 / sizeof(double) };
    return (length + PAGE - 1) / PAGE * PAGE + PAGE / TR_TRIAD_ARRAYS;
}

static double do_piece(member *m)
{
    const team *t = m->team;
    if (t->length == 0)
        return t->set->peak(PEAK_ROUNDS);
    size_t count = MIN(t->length - m->next, PIECE_DOUBLES),
           times = t->length < PIECE_DOUBLES ? 4 * PIECE_DOUBLES / t->length : 1;
    double *arrays[TR_TRIAD_ARRAYS];
    for (size_t i = 0; i < TR_TRIAD_ARRAYS; i++)
        arrays[i] = m->block + i * stride_of(t->length) + m->next;
    t->set->triad(arrays, count, times);
    m->next = (m->next + count) % t->length;
    return (double)(count * times * TR_TRIAD_ARRAYS * sizeof(double));
}

static void *work(void *data)
{
    member *m = data;
    team *t = m->team;
    tr_machine_pin_to(t->machine, m->core);
    /* The first touch puts the pages into this core's own memory. */
    for (size_t i = 0; m->block && i < TR_TRIAD_ARRAYS * stride_of(t->length); i++)
        m->block[i] = 1;
    if (pthread_barrier_wait(&t->ready) != 0)
        t->start_us = g_get_monotonic_time();
    pthread_barrier_wait(&t->ready);
    for (;;) {
        double amount = do_piece(m);
        int64_t window = (g_get_monotonic_time() - t->start_us) / WINDOW_US;
        if (window >= WINDOWS)
            return NULL;
        m->done[window] += amount;
    }
}

static double best_rate(team *t, member *members, int cores)
{
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    pthread_barrier_init(&t->ready, NULL, (unsigned)cores);
    for (int core = 0; core < cores; core++)
        g_ptr_array_add(threads, g_thread_new("ceiling", work, &members[core]));
    for (int core = 0; core < cores; core++)
        g_thread_join(threads->pdata[core]);
    pthread_barrier_destroy(&t->ready);
    double best = NAN;
    for (size_t window = 1; window < WINDOWS; window++) { /* the first meets freshly written data */
        double all = 0;
        for (int core = 0; core < cores; core++)
            all += members[core].done[window];
        best = all > 0 ? fmax(best, all) : best;
    }
    return best * G_USEC_PER_SEC / WINDOW_US;
}

static double measure(team *t, int cores)
{
    size_t bytes = TR_TRIAD_ARRAYS * stride_of(t->length) * sizeof(double);
    g_autofree member *members = g_new(member, cores);
    bool has_room = true;
    for (int core = 0; core < cores; core++) {
        members[core] = (member){t, core, t->length > 0 ? aligned_alloc(4096, bytes) : NULL};
        has_room &= t->length == 0 || members[core].block;
    }
    double rate = has_room ? best_rate(t, members, cores) : NAN;
    for (int core = 0; core < cores; core++)
        free(members[core].block);
    return rate;
}

double tr_measure_peak(const tr_machine *machine, const tr_instruction_set *set, int cores)
{
    return measure(&(team){machine, set}, cores);
}

double tr_measure_triad(const tr_machine *machine, const tr_instruction_set *set, int cores,
                        double bytes_per_core)
{
    size_t steps = (size_t)(bytes_per_core / (TR_TRIAD_ARRAYS * TR_TRIAD_STEP * sizeof(double)));
    return measure(&(team){machine, set, MAX(steps, 1) * TR_TRIAD_STEP}, cores);
}
