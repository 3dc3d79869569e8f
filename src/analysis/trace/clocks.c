/* The members of a barrier or an allreduce leave it at about the same time, and a message arrives
 * after it was sent. Starting from the first rank, each rank is fitted to one that has its clock
 * already: by the collectives that the two share, or else by their messages. */
#include "analysis/trace/clocks.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"

/* If ranks leave collectives this far apart again and again, their clocks differ, even if no
 * message arrives before it was sent. A smaller distance may be the network's latency. */
static const double CLEAR_OFFSET_S = 1e-3;
static const double MAX_DRIFT = 0.05;

typedef enum { SIMULTANEOUS, OTHER_IS_LATER, OTHER_IS_EARLIER } relation;

/** An event on each of two ranks, and their known order. It is listed for both ranks. */
typedef struct {
    uint32_t rank, other;
    relation relation;
    tr_ticks time, other_time;
    tr_ticks blocked;
} constraint;

/** On the rank being fitted: a time, and what would have to be added to it. */
typedef struct {
    double time, offset;
    double weight;
} point;

typedef struct {
    double offset, drift;
} line;

typedef struct {
    const tr_trace *trace;
    uint32_t ranks;
    const tr_comm_sample *samples[2];
    GArray *constraints; /* by rank, other rank, relation and the other's time */
    size_t *starts;      /* of each rank's constraints */
    GArray *points, *scratch;
    bool is_clearly_offset;
} fitter;

static uint32_t rank_of(const fitter *f, const tr_endpoint *end)
{
    return tr_trace_track(f->trace, end->track)->rank;
}

static int by_ranks(const void *left, const void *right)
{
    const constraint *a = left, *b = right;
    uint64_t x = tr_pair_key(a->rank, a->other), y = tr_pair_key(b->rank, b->other);
    return x != y ? (x > y) - (x < y)
           : a->relation != b->relation
               ? (int)a->relation - (int)b->relation
               : (a->other_time > b->other_time) - (a->other_time < b->other_time);
}

static void add_constraints(fitter *f, const tr_comm_sample *sample)
{
    for (size_t i = 0, first = 0; i < sample->ends->len; i++) {
        first =
            tr_comm_sample_at(sample, first)->id == tr_comm_sample_at(sample, i)->id ? first : i;
        const tr_endpoint *a = tr_comm_sample_at(sample, first), *b = tr_comm_sample_at(sample, i);
        tr_ticks time = sample->of_syncs ? a->received : a->sent;
        constraint both[] = {
            {rank_of(f, a), rank_of(f, b), sample->of_syncs ? SIMULTANEOUS : OTHER_IS_LATER, time,
             b->received, b->blocked},
            {rank_of(f, b), rank_of(f, a), sample->of_syncs ? SIMULTANEOUS : OTHER_IS_EARLIER,
             b->received, time, b->blocked}};
        if (both[0].rank != both[0].other)
            g_array_append_vals(f->constraints, both, 2);
    }
}

static int by_size(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

typedef enum { TIMES, RESIDUALS, DISTANCES } quantity;

static double median(fitter *f, const point *points, size_t count, quantity of, line fit)
{
    double *values = (double *)(void *)g_array_set_size(f->scratch, (guint)count)->data;
    for (size_t i = 0; i < count; i++) {
        double residual = points[i].offset - fit.offset - fit.drift * points[i].time;
        values[i] = of == TIMES ? points[i].time : of == RESIDUALS ? residual : fabs(residual);
    }
    qsort(values, count, sizeof *values, by_size);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double slope(point early, point late)
{
    double drift =
        late.time > early.time ? (late.offset - early.offset) / (late.time - early.time) : 0;
    return fabs(drift) <= MAX_DRIFT ? drift : 0;
}

/* Medians, since a rank may be slow to leave a collective now and then. */
static line fit_collectives(fitter *f, const point *points, size_t count, bool forces_drift)
{
    const line none = {0};
    size_t third = MAX(count / 3, 1);
    point ends[2];
    for (size_t side = 0; side < 2; side++) {
        const point *part = points + side * (count - third);
        ends[side] =
            (point){median(f, part, third, TIMES, none), median(f, part, third, RESIDUALS, none)};
    }
    line constant = {median(f, points, count, RESIDUALS, none)},
         drifting = {.drift = slope(ends[0], ends[1])};
    drifting.offset = median(f, points, count, RESIDUALS, drifting);
    double constant_noise = median(f, points, count, DISTANCES, constant),
           drifting_noise = median(f, points, count, DISTANCES, drifting);
    bool drifts = forces_drift || (count >= 5 && 4 * drifting_noise < constant_noise);
    line fit = drifts ? drifting : constant;
    double largest = MAX(fabs(fit.offset + fit.drift * points[0].time),
                         fabs(fit.offset + fit.drift * points[count - 1].time));
    f->is_clearly_offset |= count >= 3 && largest > CLEAR_OFFSET_S * f->trace->ticks_per_s &&
                            largest > 10 * (drifts ? drifting_noise : constant_noise);
    return fit;
}

/* The point that bounds the offset most tightly: from below if `sign` is 1, from above if -1. */
static point tightest(const point *points, size_t count, double sign, double drift)
{
    const point *best = points;
    for (const point *p = points; p < points + count; p++)
        best = sign * (p->offset - drift * p->time) > sign * (best->offset - drift * best->time)
                   ? p
                   : best;
    return *best;
}

/* Messages in one direction give a lower bound on the offset, and those in the other an upper one.
 * A bound is tight if the receiver was waiting for the message, so it is weighted by that wait. */
static line fit_messages(const point *const sides[2], const size_t counts[2], bool forces_drift)
{
    double drifts = 0, drift_weights = 0, offsets = 0, weights = 0;
    for (size_t s = 0; forces_drift && s < 2; s++) {
        if (counts[s] < 2)
            continue;
        size_t third = MAX(counts[s] / 3, 1);
        point early = tightest(sides[s], third, s ? -1 : 1, 0),
              late = tightest(sides[s] + counts[s] - third, third, s ? -1 : 1, 0);
        drifts += MIN(early.weight, late.weight) * slope(early, late);
        drift_weights += MIN(early.weight, late.weight);
    }
    double drift = drift_weights > 0 ? drifts / drift_weights : 0;
    for (size_t s = 0; s < 2; s++) {
        if (counts[s] == 0)
            continue;
        point bound = tightest(sides[s], counts[s], s ? -1 : 1, drift);
        offsets += bound.weight * (bound.offset - drift * bound.time);
        weights += bound.weight;
    }
    return (line){offsets / weights, drift};
}

/* `constraints` are those of one pair of ranks. */
static tr_clock fit_pair(fitter *f, const constraint *constraints, size_t count, tr_clock known,
                         bool forces_drift)
{
    point *points = (point *)(void *)g_array_set_size(f->points, (guint)count)->data;
    size_t counts[3] = {0};
    for (size_t i = 0; i < count; i++) {
        points[i] = (point){
            (double)constraints[i].other_time,
            (double)(tr_clock_apply(known, constraints[i].time) - constraints[i].other_time),
            (double)constraints[i].blocked + 1};
        counts[constraints[i].relation]++;
    }
    line fit = counts[SIMULTANEOUS] > 0
                   ? fit_collectives(f, points, counts[SIMULTANEOUS], forces_drift)
                   : fit_messages((const point *[]){points, points + counts[OTHER_IS_LATER]},
                                  counts + 1, forces_drift);
    return (tr_clock){
        llround(CLAMP(fit.offset, -(double)TR_FARTHEST_TICK, (double)TR_FARTHEST_TICK)), fit.drift};
}

/* Fits the neighbours of `rank` that are not fitted yet, and appends them to `reached`. */
static void fit_neighbours(fitter *f, uint32_t rank, bool by_messages, bool forces_drift,
                           tr_alignment *a, GArray *reached)
{
    const constraint *constraints = (constraint *)(void *)f->constraints->data;
    for (size_t first = f->starts[rank], end = first; first < f->starts[rank + 1]; first = end) {
        uint32_t other = constraints[first].other;
        while (end < f->starts[rank + 1] && constraints[end].other == other)
            end++;
        if (a->components[other] != TR_NO_RANK ||
            (constraints[first].relation != SIMULTANEOUS && !by_messages))
            continue;
        a->clocks[other] =
            fit_pair(f, constraints + first, end - first, a->clocks[rank], forces_drift);
        a->components[other] = a->components[rank];
        g_array_append_val(reached, other);
    }
}

/* A breadth-first search from each rank not yet reached. It follows messages only when collectives
 * reach no further rank. */
static tr_alignment fit_all(fitter *f, bool forces_drift)
{
    uint32_t ranks = f->ranks;
    tr_alignment a = {g_new0(tr_clock, ranks), g_new(uint32_t, ranks)};
    memset(a.components, 0xFF, ranks * sizeof *a.components);
    g_autoptr(GArray) reached = g_array_new(false, false, sizeof(uint32_t));
    size_t by_syncs = 0, by_messages = 0;
    for (uint32_t root = 0; root < ranks; root++) {
        if (a.components[root] != TR_NO_RANK)
            continue;
        a.components[root] = root;
        g_array_append_val(reached, root);
        while (by_messages < reached->len) {
            bool is_stuck = by_syncs == reached->len;
            fit_neighbours(f,
                           g_array_index(reached, uint32_t, is_stuck ? by_messages++ : by_syncs++),
                           is_stuck, forces_drift, &a, reached);
        }
    }
    return a;
}

/* The sum of the ticks by which data arrive before they were sent. With `corrects`, it also puts
 * each such receiver's clock forward. */
static double sum_violations(const fitter *f, tr_clock *clocks, bool corrects)
{
    double sum = 0;
    for (size_t s = 0; s < 2; s++) {
        const tr_comm_sample *sample = f->samples[s];
        for (size_t first = 0, end = 0; first < sample->ends->len; first = end) {
            end = tr_comm_sample_group_end(sample, first);
            tr_ticks latest = -TR_FARTHEST_TICK;
            for (const tr_endpoint *e = tr_comm_sample_at(sample, first);
                 e < tr_comm_sample_at(sample, end); e++)
                if (e->sent != TR_NEVER)
                    latest = MAX(latest, tr_clock_apply(clocks[rank_of(f, e)], e->sent));
            for (const tr_endpoint *e = tr_comm_sample_at(sample, first);
                 e < tr_comm_sample_at(sample, end); e++) {
                tr_clock *clock = &clocks[rank_of(f, e)];
                tr_ticks early = e->received == TR_NEVER
                                     ? 0
                                     : MAX(latest - tr_clock_apply(*clock, e->received), 0);
                sum += (double)early;
                clock->offset =
                    corrects ? MIN(clock->offset + early, TR_FARTHEST_TICK) : clock->offset;
            }
        }
    }
    return sum;
}

/* Moves the offsets until no data arrive early, if that can be done. Returns the violation left. */
static double remove_violations(const fitter *f, tr_clock *clocks)
{
    enum { MAX_ROUNDS = 20 };
    size_t bytes = f->ranks * sizeof *clocks;
    g_autofree tr_clock *moved = g_memdup2(clocks, bytes);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (sum_violations(f, moved, true) == 0) {
            memcpy(clocks, moved, bytes);
            return 0;
        }
    }
    return sum_violations(f, clocks, false);
}

static void clear_alignment(tr_alignment *a)
{
    g_clear_pointer(&a->clocks, g_free);
    g_clear_pointer(&a->components, g_free);
}

static tr_alignment choose(fitter *f)
{
    g_autofree tr_clock *unchanged = g_new0(tr_clock, f->ranks);
    double before = sum_violations(f, unchanged, false);
    tr_alignment best = fit_all(f, false);
    bool is_off = f->trace->clocks == TR_CLOCKS_SEPARATE ||
                  (f->trace->clocks == TR_CLOCKS_UNKNOWN && f->is_clearly_offset);
    double after = is_off || before > 0 ? remove_violations(f, best.clocks) : 0;
    if (after > 0) {
        tr_alignment drifting = fit_all(f, true);
        double left = remove_violations(f, drifting.clocks);
        clear_alignment(left < after ? &best : &drifting);
        best = left < after ? drifting : best;
        after = MIN(left, after);
    }
    if (!(after < before || (is_off && (after == 0 || f->trace->clocks == TR_CLOCKS_SEPARATE))))
        g_clear_pointer(&best.clocks, g_free);
    if (f->trace->clocks != TR_CLOCKS_SEPARATE)
        g_clear_pointer(&best.components, g_free);
    return best;
}

static void describe(const tr_excerpt *whole, uint32_t ranks, tr_alignment *a)
{
    size_t components = 0;
    for (uint32_t r = 0; r < ranks; r++) {
        components += a->components && a->components[r] == r;
        if (!a->clocks)
            continue;
        a->largest_offset_s =
            MAX(a->largest_offset_s,
                fabs(tr_seconds(whole, a->clocks[r].offset - a->clocks[0].offset)));
        a->largest_drift = MAX(a->largest_drift, fabs(a->clocks[r].drift));
    }
    g_autofree char *drift = a->largest_drift > 0
                                 ? g_strdup_printf(", and drifted by up to %s parts per million",
                                                   tr_number_short(1e6 * a->largest_drift, 3).text)
                                 : NULL;
    if (a->largest_offset_s > 0 || drift)
        tr_note(whole->notes, "aligned the ranks' clocks, which were up to %s s apart%s",
                tr_number_short(a->largest_offset_s, 3).text, drift ? drift : "");
    else
        g_clear_pointer(&a->clocks, g_free);
    if (components > 1)
        tr_note(
            whole->notes,
            "each rank counts from a zero of its own, and no message or barrier relates %s of them",
            components == ranks ? "any" : "some");
}

tr_alignment tr_align_clocks(const tr_excerpt *whole, const tr_comm_sample *syncs,
                             const tr_comm_sample *messages)
{
    g_autoptr(GArray) constraints = g_array_new(false, false, sizeof(constraint)),
                      points = g_array_new(false, false, sizeof(point)),
                      scratch = g_array_new(false, false, sizeof(double));
    g_autofree size_t *starts = g_new0(size_t, whole->trace->ranks->len + 1);
    fitter f = {
        whole->trace, whole->trace->ranks->len, {syncs, messages}, constraints, starts, points,
        scratch};
    add_constraints(&f, syncs);
    add_constraints(&f, messages);
    g_array_sort(constraints, by_ranks);
    for (size_t i = 0; i < constraints->len; i++)
        starts[g_array_index(constraints, constraint, i).rank + 1]++;
    for (size_t r = 0; r < f.ranks; r++)
        starts[r + 1] += starts[r];
    tr_alignment alignment = choose(&f);
    describe(whole, f.ranks, &alignment);
    return alignment;
}
