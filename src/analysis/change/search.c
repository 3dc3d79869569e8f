/* A range whose ends differ is searched as if it had one step. The place that is found is then
 * tested with new pairs. If that does not explain the whole rise, or if a commit turns out to lie
 * between the two levels, the ranges on either side are searched in the same way. */
#include "analysis/change/search.h"

#include <math.h>

#include "analysis/change/belief.h"
#include "analysis/stats/order.h"

/* The numbers of pairs after which two commits are judged. Ranks need 8 for TR_SEARCH_ALPHA. */
static const size_t LOOKS[] = {8, 12, 20, 32, 50, 80, 125, TR_MAX_PAIRS};

static const double DOUBT = 0.005;        /* that is left on each side of the place that is found */
static const double VISIT_EVIDENCE = 2.5; /* a commit is run until its odds have moved by e^this */
static const double MIN_NOISE = 0.1; /* as a share of the step, since no two builds are alike */

enum { MAX_VISIT_PAIRS = 16, MAX_VISITS = 60 };

/* After this many searches that ended at no step, what is left counts as gradual. */
enum { MAX_MISSES = 3 };

typedef struct {
    double least; /* the threshold, as a difference of logarithms */
    tr_pair_source *source;
    void *data;
    tr_commit_state *states;
    GArray *rises;
    int misses;
    bool has_stopped;
} search;

typedef struct {
    size_t first, last;
    tr_ends ends;
    double noise; /* of one pair */
} range;

static bool take_pair(search *s, size_t earlier, size_t later, double *difference)
{
    tr_pair_answer answer =
        s->has_stopped ? TR_PAIR_STOPPED : s->source(s->data, earlier, later, difference);
    s->has_stopped = answer == TR_PAIR_STOPPED;
    if (!s->has_stopped)
        s->states[later] = answer == TR_PAIR_MEASURED ? TR_COMMIT_USABLE : TR_COMMIT_UNUSABLE;
    return answer == TR_PAIR_MEASURED;
}

/* By the median deviation, scaled to a normal law's standard deviation. */
static double noise_of(const double *differences, size_t count, double centre)
{
    double deviations[TR_MAX_PAIRS];
    for (size_t i = 0; i < count; i++)
        deviations[i] = fabs(differences[i] - centre);
    return 1.4826 * tr_quantile(deviations, count, 0, 0.5);
}

/* The search relies on the size of a rise, so that has to be known to within a half. */
static tr_ends_verdict judge(tr_shift shift, double least, bool is_last_look)
{
    double margin = is_last_look ? 0 : shift.size / 2;
    if (shift.size > least && shift.low > margin)
        return TR_ENDS_RISE;
    if (shift.size < -least && shift.high < 0)
        return TR_ENDS_FALL;
    return shift.high <= least ? TR_ENDS_LEVEL : TR_ENDS_UNCLEAR;
}

static range compare_ends(search *s, size_t first, size_t last)
{
    range r = {first, last, {TR_ENDS_UNCLEAR, {NAN, NAN, NAN, NAN}}};
    double differences[TR_MAX_PAIRS];
    size_t count = 0;
    if (first == last)
        return r;
    for (size_t look = 0; look < G_N_ELEMENTS(LOOKS) && r.ends.verdict == TR_ENDS_UNCLEAR; look++) {
        for (; count < LOOKS[look]; count++)
            if (!take_pair(s, first, last, &differences[count]))
                return r;
        r.ends.shift = tr_paired_shift(differences, count, TR_SEARCH_ALPHA);
        r.ends.verdict = judge(r.ends.shift, s->least, count == TR_MAX_PAIRS);
        r.noise = noise_of(differences, count, r.ends.shift.size);
    }
    return r;
}

/* Returns true if the commit is clearly on neither level. */
static bool visit(search *s, tr_step_belief *belief, size_t commit)
{
    double differences[MAX_VISIT_PAIRS], evidence = 0;
    for (size_t count = 0; count < MAX_VISIT_PAIRS; count++) {
        if (!take_pair(s, belief->first, commit, &differences[count]))
            return false;
        evidence += tr_step_belief_update(belief, commit, differences[count]);
        if (fabs(evidence) >= VISIT_EVIDENCE)
            return false;
    }
    tr_shift level = tr_paired_shift(differences, MAX_VISIT_PAIRS, TR_SEARCH_ALPHA);
    return level.low > 0 && level.high < belief->size;
}

/* Finds the commits on either side of the likeliest step, and returns true. Otherwise they are the
 * same commit, which parts the range, or they enclose what is still in doubt. */
static bool locate(search *s, const range *r, size_t *before, size_t *after)
{
    double size = r->ends.shift.size;
    g_auto(tr_step_belief) belief =
        tr_step_belief_new(r->first, r->last, size, fmax(r->noise, MIN_NOISE * size), s->states);
    for (size_t visits = 0; !tr_step_belief_narrow(&belief, DOUBT, before, after); visits++) {
        size_t commit = tr_step_belief_choose(&belief);
        if (s->has_stopped || visits == MAX_VISITS || commit == r->first)
            return false;
        if (visit(s, &belief, commit)) {
            *before = *after = commit;
            return false;
        }
    }
    return true;
}

static void add_rise(search *s, tr_rise_kind kind, size_t before, size_t after, tr_shift shift)
{
    g_array_append_vals(s->rises, &(tr_rise){kind, before, after, shift}, 1);
}

static bool has_only_gradual_rises(const search *s, size_t from)
{
    for (size_t i = from; i < s->rises->len; i++)
        if (g_array_index(s->rises, tr_rise, i).kind != TR_RISE_GRADUAL)
            return false;
    return true;
}

/* Adds the rises within a range, if its ends differ. */
static void explain(search *s, range r) // NOLINT(misc-no-recursion): as deep as there are rises
{
    if (r.ends.verdict != TR_ENDS_RISE)
        return;
    if (s->misses >= MAX_MISSES) {
        add_rise(s, TR_RISE_GRADUAL, r.first, r.last, r.ends.shift);
        return;
    }
    size_t before = 0, after = 0, known = s->rises->len;
    bool is_located = locate(s, &r, &before, &after);
    bool is_whole = before == r.first && after == r.last;
    range step = is_whole ? r : compare_ends(s, before, after);
    if (s->has_stopped) {
        add_rise(s, TR_RISE_UNFINISHED, before, after, r.ends.shift);
        return;
    }
    bool has_risen = step.ends.verdict == TR_ENDS_RISE;
    double rest = r.ends.shift.size - (has_risen ? step.ends.shift.size : 0);
    bool goes_on = rest > s->least && !is_whole;
    s->misses += !is_located || !has_risen;
    if (goes_on)
        explain(s, compare_ends(s, r.first, before));
    if (has_risen)
        add_rise(s, is_located ? TR_RISE_STEP : TR_RISE_GRADUAL, before, after, step.ends.shift);
    if (goes_on)
        explain(s, compare_ends(s, after, r.last));

    /* One gradual rise says where in the range it is. Several are parts of one. */
    if (s->rises->len != known + 1 && has_only_gradual_rises(s, known)) {
        g_array_set_size(s->rises, (guint)known);
        add_rise(s, s->has_stopped ? TR_RISE_UNFINISHED : TR_RISE_GRADUAL, r.first, r.last,
                 r.ends.shift);
    }
}

tr_ends tr_search_commits(size_t count, double threshold, tr_pair_source *source, void *data,
                          GArray *rises)
{
    g_autofree tr_commit_state *states = g_new0(tr_commit_state, count);
    states[0] = TR_COMMIT_USABLE;
    search s = {log1p(threshold), source, data, states, rises};
    range whole = compare_ends(&s, 0, count - 1);
    explain(&s, whole);
    return whole.ends;
}
