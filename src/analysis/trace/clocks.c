/* The members of a barrier or an allreduce leave it at about the same time, and a message arrives
 * after it was sent. Starting from the first rank, each rank is fitted to one that has its clock
 * already: by the collectives that the two share, or else by their messages. */
#include "analysis/trace/clocks.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"

/* Ranks that leave collectives this far apart, time after time, have different clocks even if no
 * effect comes before its cause. Below it, the network may be the reason. */
static const double PLAIN_OFFSET_S = 1e-3;
static const double MAX_DRIFT = 0.05;

typedef enum { TOGETHER, OTHER_IS_LATER, OTHER_IS_EARLIER } relation;

/** Two moments on two ranks. Each is listed from both sides. */
typedef struct {
    uint32_t rank, other;
    relation relation;
    tr_ticks time, other_time;
    tr_ticks blocked;
} tie;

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
    const tr_meetings *samples[2];
    GArray *ties;   /* by rank, other rank, relation and the other's time */
    size_t *starts; /* of each rank's ties */
    GArray *points, *scratch;
    bool is_plainly_off;
} fitter;

static uint32_t rank_of(const fitter *f, const tr_meeting_end *end)
{
    return tr_trace_track(f->trace, end->track)->rank;
}

static int by_ranks(const void *left, const void *right)
{
    const tie *a = left, *b = right;
    uint64_t x = tr_pair_key(a->rank, a->other), y = tr_pair_key(b->rank, b->other);
    return x != y ? (x > y) - (x < y)
           : a->relation != b->relation
               ? (int)a->relation - (int)b->relation
               : (a->other_time > b->other_time) - (a->other_time < b->other_time);
}

static void add_ties(fitter *f, const tr_meetings *sample)
{
    for (size_t i = 0, first = 0; i < sample->ends->len; i++) {
        first = tr_meetings_at(sample, first)->id == tr_meetings_at(sample, i)->id ? first : i;
        const tr_meeting_end *a = tr_meetings_at(sample, first), *b = tr_meetings_at(sample, i);
        tr_ticks time = sample->of_syncs ? a->takes : a->gives;
        tie both[] = {{rank_of(f, a), rank_of(f, b), sample->of_syncs ? TOGETHER : OTHER_IS_LATER,
                       time, b->takes, b->blocked},
                      {rank_of(f, b), rank_of(f, a), sample->of_syncs ? TOGETHER : OTHER_IS_EARLIER,
                       b->takes, time, b->blocked}};
        if (both[0].rank != both[0].other)
            g_array_append_vals(f->ties, both, 2);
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
static line fit_together(fitter *f, const point *points, size_t count, bool forces_drift)
{
    const line none = {0};
    size_t third = MAX(count / 3, 1);
    point ends[2];
    for (size_t side = 0; side < 2; side++) {
        const point *part = points + side * (count - third);
        ends[side] =
            (point){median(f, part, third, TIMES, none), median(f, part, third, RESIDUALS, none)};
    }
    line level = {median(f, points, count, RESIDUALS, none)},
         tilted = {.drift = slope(ends[0], ends[1])};
    tilted.offset = median(f, points, count, RESIDUALS, tilted);
    double level_noise = median(f, points, count, DISTANCES, level),
           tilted_noise = median(f, points, count, DISTANCES, tilted);
    bool drifts = forces_drift || (count >= 5 && 4 * tilted_noise < level_noise);
    line fit = drifts ? tilted : level;
    double largest = MAX(fabs(fit.offset + fit.drift * points[0].time),
                         fabs(fit.offset + fit.drift * points[count - 1].time));
    f->is_plainly_off |= count >= 3 && largest > PLAIN_OFFSET_S * f->trace->ticks_per_s &&
                         largest > 10 * (drifts ? tilted_noise : level_noise);
    return fit;
}

/* With `sign` 1 the points bound the offset from below, and with -1 from above. */
static point tightest(const point *points, size_t count, double sign, double drift)
{
    const point *best = points;
    for (const point *p = points; p < points + count; p++)
        best = sign * (p->offset - drift * p->time) > sign * (best->offset - drift * best->time)
                   ? p
                   : best;
    return *best;
}

/* The messages each way bound the offset from one side. A bound is close if its receiver had to
 * wait for the message, and says little if the message waited for the receiver. */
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

/* `ties` are those of one pair of ranks. */
static tr_clock fit_pair(fitter *f, const tie *ties, size_t count, tr_clock known,
                         bool forces_drift)
{
    point *points = (point *)(void *)g_array_set_size(f->points, (guint)count)->data;
    size_t counts[3] = {0};
    for (size_t i = 0; i < count; i++) {
        points[i] = (point){(double)ties[i].other_time,
                            (double)(tr_clock_apply(known, ties[i].time) - ties[i].other_time),
                            (double)ties[i].blocked + 1};
        counts[ties[i].relation]++;
    }
    line fit = counts[TOGETHER] > 0
                   ? fit_together(f, points, counts[TOGETHER], forces_drift)
                   : fit_messages((const point *[]){points, points + counts[OTHER_IS_LATER]},
                                  counts + 1, forces_drift);
    return (tr_clock){
        llround(CLAMP(fit.offset, -(double)TR_FARTHEST_TICK, (double)TR_FARTHEST_TICK)), fit.drift};
}

/* Fits the neighbours of `rank` that have no island yet, and appends them to `reached`. */
static void spread(fitter *f, uint32_t rank, bool by_messages, bool forces_drift, tr_alignment *a,
                   GArray *reached)
{
    const tie *ties = (tie *)(void *)f->ties->data;
    for (size_t first = f->starts[rank], end = first; first < f->starts[rank + 1]; first = end) {
        uint32_t other = ties[first].other;
        while (end < f->starts[rank + 1] && ties[end].other == other)
            end++;
        if (a->islands[other] != TR_NO_RANK || (ties[first].relation != TOGETHER && !by_messages))
            continue;
        a->clocks[other] = fit_pair(f, ties + first, end - first, a->clocks[rank], forces_drift);
        a->islands[other] = a->islands[rank];
        g_array_append_val(reached, other);
    }
}

/* A rank's messages are used only when no collective leads any further. */
static tr_alignment fit_all(fitter *f, bool forces_drift)
{
    uint32_t ranks = f->ranks;
    tr_alignment a = {g_new0(tr_clock, ranks), g_new(uint32_t, ranks)};
    memset(a.islands, 0xFF, ranks * sizeof *a.islands);
    g_autoptr(GArray) reached = g_array_new(false, false, sizeof(uint32_t));
    size_t by_syncs = 0, by_messages = 0;
    for (uint32_t root = 0; root < ranks; root++) {
        if (a.islands[root] != TR_NO_RANK)
            continue;
        a.islands[root] = root;
        g_array_append_val(reached, root);
        while (by_messages < reached->len) {
            bool is_stuck = by_syncs == reached->len;
            spread(f, g_array_index(reached, uint32_t, is_stuck ? by_messages++ : by_syncs++),
                   is_stuck, forces_drift, &a, reached);
        }
    }
    return a;
}

/* The ticks by which effects come before their causes. With `mends`, puts such clocks forward. */
static double sum_violations(const fitter *f, tr_clock *clocks, bool mends)
{
    double sum = 0;
    for (size_t s = 0; s < 2; s++) {
        const tr_meetings *sample = f->samples[s];
        for (size_t first = 0, end = 0; first < sample->ends->len; first = end) {
            end = tr_meeting_end_of(sample, first);
            tr_ticks latest = -TR_FARTHEST_TICK;
            for (const tr_meeting_end *e = tr_meetings_at(sample, first);
                 e < tr_meetings_at(sample, end); e++)
                if (e->gives != TR_NEVER)
                    latest = MAX(latest, tr_clock_apply(clocks[rank_of(f, e)], e->gives));
            for (const tr_meeting_end *e = tr_meetings_at(sample, first);
                 e < tr_meetings_at(sample, end); e++) {
                tr_clock *clock = &clocks[rank_of(f, e)];
                tr_ticks early =
                    e->takes == TR_NEVER ? 0 : MAX(latest - tr_clock_apply(*clock, e->takes), 0);
                sum += (double)early;
                clock->offset =
                    mends ? MIN(clock->offset + early, TR_FARTHEST_TICK) : clock->offset;
            }
        }
    }
    return sum;
}

/* Moves the offsets until nothing is violated, if that can be done. Returns what is left. */
static double settle(const fitter *f, tr_clock *clocks)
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
    g_clear_pointer(&a->islands, g_free);
}

static tr_alignment choose(fitter *f)
{
    g_autofree tr_clock *unchanged = g_new0(tr_clock, f->ranks);
    double before = sum_violations(f, unchanged, false);
    tr_alignment best = fit_all(f, false);
    bool is_off = f->trace->clocks == TR_CLOCKS_SEPARATE ||
                  (f->trace->clocks == TR_CLOCKS_UNKNOWN && f->is_plainly_off);
    double after = is_off || before > 0 ? settle(f, best.clocks) : 0;
    if (after > 0) {
        tr_alignment tilted = fit_all(f, true);
        double left = settle(f, tilted.clocks);
        clear_alignment(left < after ? &best : &tilted);
        best = left < after ? tilted : best;
        after = MIN(left, after);
    }
    if (!(after < before || (is_off && (after == 0 || f->trace->clocks == TR_CLOCKS_SEPARATE))))
        g_clear_pointer(&best.clocks, g_free);
    if (f->trace->clocks != TR_CLOCKS_SEPARATE)
        g_clear_pointer(&best.islands, g_free);
    return best;
}

static void describe(const tr_excerpt *whole, uint32_t ranks, tr_alignment *a)
{
    size_t islands = 0;
    for (uint32_t r = 0; r < ranks; r++) {
        islands += a->islands && a->islands[r] == r;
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
    if (islands > 1)
        tr_note(
            whole->notes,
            "each rank counts from a zero of its own, and no message or barrier relates %s of them",
            islands == ranks ? "any" : "some");
}

tr_alignment tr_align_clocks(const tr_excerpt *whole, const tr_meetings *syncs,
                             const tr_meetings *messages)
{
    g_autoptr(GArray) ties = g_array_new(false, false, sizeof(tie)),
                      points = g_array_new(false, false, sizeof(point)),
                      scratch = g_array_new(false, false, sizeof(double));
    g_autofree size_t *starts = g_new0(size_t, whole->trace->ranks->len + 1);
    fitter f = {whole->trace, whole->trace->ranks->len, {syncs, messages}, ties, starts, points,
                scratch};
    add_ties(&f, syncs);
    add_ties(&f, messages);
    g_array_sort(ties, by_ranks);
    for (size_t i = 0; i < ties->len; i++)
        starts[g_array_index(ties, tie, i).rank + 1]++;
    for (size_t r = 0; r < f.ranks; r++)
        starts[r + 1] += starts[r];
    tr_alignment alignment = choose(&f);
    describe(whole, f.ranks, &alignment);
    return alignment;
}
