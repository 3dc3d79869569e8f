#include "analysis/compare/judge.h"

#include "analysis/compare/held.h"
#include "analysis/history/subjects.h"
#include "analysis/history/tracks.h"
#include "analysis/history/views.h"
#include "analysis/stats/order.h"
#include "base/tally.h"
#include "data/vocabulary/counts.h"

typedef struct {
    double *values[TR_SIDES];
    size_t counts[TR_SIDES];
} samples;

static void clear_samples(samples *s)
{
    g_free(s->values[TR_OLD]);
    g_free(s->values[TR_NEW]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(samples, clear_samples)

/* With room for `most` on each side, all 0 beyond those that the track has. */
static samples samples_of(const tr_track *track, size_t most)
{
    samples s = {{g_new0(double, most), g_new0(double, most)}};
    for (const tr_reading *p = track->points; p < track->points + track->count; p++)
        if (s.counts[p->commit] < most)
            s.values[p->commit][s.counts[p->commit]++] = p->value;
    return s;
}

/* Of the values' logarithms, or of the values themselves. */
static tr_shift paired_shift(const tr_track *track, bool by_logs, double alpha)
{
    double differences[TR_MAX_PAIRS];
    size_t count = 0;
    for (const tr_reading *p = track->points + 1; p < track->points + track->count; p++)
        if (p->entry / 2 == p[-1].entry / 2 && count < TR_MAX_PAIRS)
            differences[count++] =
                by_logs ? log(p->value) - log(p[-1].value) : p->value - p[-1].value;
    return count > 0 ? tr_paired_shift(differences, count, alpha) : (tr_shift){NAN, NAN, NAN, NAN};
}

/* In the logarithm of the values. NaN if they have none, unless they are all the same. */
static tr_shift shift_of(const tr_track *track, samples *s, bool is_paired, double alpha)
{
    tr_tally all = {0};
    for (size_t p = 0; p < track->count; p++)
        tr_tally_add(&all, track->points[p].value);
    if (all.min <= 0)
        return all.min == all.max ? (tr_shift){.p = 1, .by_ranks = true}
                                  : (tr_shift){NAN, NAN, NAN, NAN};
    if (is_paired)
        return paired_shift(track, true, alpha);
    for (size_t side = 0; side < TR_SIDES; side++)
        for (size_t i = 0; i < s->counts[side]; i++)
            s->values[side][i] = log(s->values[side][i]);
    return tr_unpaired_shift(s->values[TR_OLD], s->counts[TR_OLD], s->values[TR_NEW],
                             s->counts[TR_NEW], alpha);
}

/* A run without a region spent nothing in it. A region is named if it moved with the whole, by more
 * than its own noise; with too few runs to tell that, the size alone counts. */
static void blame(tr_judgement *j, bool is_paired, const tr_tree *tree, const tr_track *region)
{
    size_t runs[] = {(size_t)j->runs[TR_OLD], (size_t)j->runs[TR_NEW]};
    g_auto(samples) s = samples_of(region, MAX(runs[TR_OLD], runs[TR_NEW]));
    tr_shift shift = is_paired && region->count == runs[TR_OLD] + runs[TR_NEW]
                         ? paired_shift(region, false, TR_FALSE_ALARM_CHANCE)
                         : tr_unpaired_shift(s.values[TR_OLD], runs[TR_OLD], s.values[TR_NEW],
                                             runs[TR_NEW], TR_FALSE_ALARM_CHANCE);
    double old = tr_quantile(s.values[TR_OLD], runs[TR_OLD], 0, 0.5);
    tr_culprit c = {.values = {old, old + shift.size},
                    .share = shift.size / (j->values[TR_NEW] - j->values[TR_OLD])};
    if (!isfinite(c.share) || c.share < TR_LEAST_CULPRIT_SHARE || shift.p > TR_FALSE_ALARM_CHANCE)
        return;
    c.path = tr_region_path(tree, region->region);
    g_array_append_val(j->culprits, c);
}

/* `held` has no pattern for the whole run. */
static tr_judgement *judge(tr_comparison *c, const tr_track *track, tr_held_region held,
                           double alpha)
{
    g_autofree char *subject = tr_subject_title(track->subject),
                    *title = held.pattern ? tr_held_title(subject, held) : g_strdup(subject);
    double threshold = held.threshold;
    tr_judgement *j = tr_comparison_add(c, title, track->gauge.name, track->gauge.unit);
    g_auto(samples) s = samples_of(track, track->count);
    for (size_t side = 0; side < TR_SIDES; side++) {
        j->values[side] =
            s.counts[side] > 0 ? tr_quantile(s.values[side], s.counts[side], 0, 0.5) : NAN;
        j->runs[side] = (double)s.counts[side];
    }
    if (s.counts[TR_NEW] == 0) {
        j->verdict = TR_MISSING;
        j->reason = g_strdup("no run of the new version has it");
        j->is_settled = true;
        return j;
    }
    tr_shift shift = shift_of(track, &s, c->is_paired, alpha), cost = shift;
    if (track->gauge.better == TR_BETTER_HIGHER) {
        j->better = TR_BETTER_HIGHER;
        cost = (tr_shift){-shift.size, -shift.high, -shift.low};
    }
    j->verdict = tr_verdict_of(cost, threshold);
    j->is_settled = tr_is_settled(cost, threshold) || isnan(cost.size);
    tr_judgement_set_change(j, expm1(shift.size));
    j->low = isfinite(expm1(shift.high)) ? expm1(shift.low) : NAN;
    j->high = isnan(j->low) ? NAN : expm1(shift.high);
    j->p = shift.p;
    j->test = isnan(shift.p) ? TR_TEST_NONE : shift.by_ranks ? TR_TEST_RANKS : TR_TEST_T;
    return j;
}

/* What only the new version has is no regression, and has nothing to be judged against. */
static bool has_old_runs(const tr_track *track)
{
    for (size_t p = 0; track->region == TR_NO_NODE && p < track->count; p++)
        if (track->points[p].commit == TR_OLD)
            return true;
    return false;
}

static bool has_changed(const tr_comparison *like, const tr_track *track)
{
    g_autoptr(tr_comparison) trial =
        tr_comparison_new(NULL, NULL, like->threshold, like->is_paired);
    const tr_judgement *j =
        judge(trial, track, (tr_held_region){NULL, like->threshold}, TR_FALSE_ALARM_CHANCE);
    return j->verdict == TR_SLOWER || j->verdict == TR_FASTER;
}

/* A new array of the places of the tracks that get a judgement. */
static GArray *choose_tracks(const tr_comparison *comparison, const GPtrArray *tracks,
                             bool are_named, tr_notes *notes, GError **error)
{
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GHashTable) served = g_hash_table_new(NULL, NULL);
    for (size_t t = 0; !are_named && t < tracks->len; t++) {
        const tr_track *track = tracks->pdata[t];
        if (track->gauge.better != TR_BETTER_UNKNOWN && has_old_runs(track))
            g_hash_table_add(served, (tr_subject *)track->subject);
    }
    for (size_t t = 0; t < tracks->len; t++) {
        const tr_track *track = tracks->pdata[t];
        if (!has_old_runs(track))
            continue;
        if (track->gauge.better != TR_BETTER_UNKNOWN) {
            g_array_append_val(chosen, t);
        } else if (g_hash_table_contains(served, track->subject) &&
                   !has_changed(comparison, track)) {
            tr_note(notes,
                    "left out '%s', as it is not known whether more or less is better; --better "
                    "says that",
                    track->gauge.name);
        } else {
            g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                        "is more or less of '%s' better? Pass --better lower or --better higher, "
                        "or choose other metrics with --metric",
                        track->gauge.name);
            return NULL;
        }
    }
    return g_steal_pointer(&chosen);
}

/* The request that brings a region in, and its gate with it, must not fail for that. */
static void add_new_region(tr_comparison *comparison, const tr_track *track, tr_held_region region)
{
    g_autofree char *subject = tr_subject_title(track->subject),
                    *title = tr_held_title(subject, region);
    tr_judgement *j = tr_comparison_add(comparison, title, track->gauge.name, track->gauge.unit);
    j->reason = g_strdup("only the new version has it");
    j->is_settled = true;
}

static void judge_held_regions(tr_comparison *comparison, const tr_tree *tree,
                               const GPtrArray *tracks, size_t whole, const GArray *held,
                               double alpha)
{
    for (size_t r = 0; held && r < held->len; r++) {
        const tr_held_region *region = &g_array_index(held, tr_held_region, r);
        tr_track *track = tr_held_track(tree, tracks, whole, region->pattern);
        if (has_old_runs(track))
            judge(comparison, track, *region, alpha);
        else if (track->count > 0)
            add_new_region(comparison, track, *region);
        tr_held_track_free(track);
    }
}

bool tr_judge_tracks(tr_comparison *comparison, const tr_tree *tree, const GPtrArray *tracks,
                     const tr_history_query *query, double alpha, tr_notes *notes, GError **error)
{
    bool are_named = query->metrics && query->metrics->len > 0;
    size_t tests_each = 1 + (query->held ? query->held->len : 0);
    g_autoptr(GArray) chosen = choose_tracks(comparison, tracks, are_named, notes, error);
    for (size_t i = 0; chosen && i < chosen->len; i++) {
        size_t t = g_array_index(chosen, size_t, i);
        const tr_track *whole = tracks->pdata[t];
        double level =
            alpha > 0 ? alpha : TR_FALSE_ALARM_CHANCE / (double)(chosen->len * tests_each);
        double threshold =
            query->count_threshold > 0 && tr_is_count(whole->gauge.name, whole->gauge.unit)
                ? query->count_threshold
                : comparison->threshold;
        tr_judgement *j = judge(comparison, whole, (tr_held_region){NULL, threshold}, level);
        if (isnan(j->change) && j->verdict != TR_MISSING)
            tr_note(notes, "'%s' is not above 0 in all runs, so it has no relative change",
                    j->metric);
        while (j->verdict != TR_UNCHANGED && !isnan(j->change) && ++t < tracks->len) {
            const tr_track *region = tracks->pdata[t];
            if (region->subject != whole->subject || region->gauge.name != whole->gauge.name ||
                region->region == TR_NO_NODE)
                break;
            if (j->verdict != TR_INCONCLUSIVE || fabs(j->change) > threshold)
                blame(j, comparison->is_paired, tree, region);
        }
        tr_rank_culprits(j);
        judge_held_regions(comparison, tree, tracks, g_array_index(chosen, size_t, i), query->held,
                           level);
    }
    return chosen;
}

bool tr_judge_pairs(tr_comparison *comparison, const tr_ledger *ledger, const char *name,
                    const tr_history_query *query, double alpha, tr_notes *notes, GError **error)
{
    tr_subject subject = {(char *)name};
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_autoptr(GArray) placed = g_array_new(false, false, sizeof(tr_placed));
    g_autofree const tr_subject **subjects = g_new(const tr_subject *, ledger->setups->len + 1);
    g_ptr_array_add(sorted, &subject);
    for (size_t s = 0; s < ledger->setups->len; s++)
        subjects[s] = &subject;
    for (uint32_t e = 0; e < ledger->entries->len; e++)
        g_array_append_vals(placed, &(tr_placed){e, e % TR_SIDES}, 1);
    g_autoptr(GPtrArray) tracks = tr_lay_tracks(ledger, placed, subjects, sorted, query, error);
    return tracks && tr_judge_tracks(comparison, ledger->tree, tracks, query, alpha, notes, error);
}
