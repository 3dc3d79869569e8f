#include "analysis/history/history.h"

#include "analysis/history/absences.h"
#include "analysis/history/order.h"
#include "analysis/history/subjects.h"
#include "analysis/history/tracks.h"
#include "analysis/history/warnings.h"
#include "analysis/stats/order.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/profile/activity.h"

void tr_history_free(tr_history *history)
{
    g_clear_pointer(&history->tracks, g_ptr_array_unref);
    g_ptr_array_unref(history->subjects);
    g_array_unref(history->commits);
    g_clear_pointer(&history->ancestry, tr_ancestry_free);
    tr_ledger_free(history->ledger);
    g_free(history);
}

/* A new array of tr_placed, which have no commit yet. */
static GArray *choose_entries(const tr_history *h, const bool *chosen, bool with_provisional,
                              tr_notes *notes)
{
    GArray *placed = g_array_sized_new(false, false, sizeof(tr_placed), h->ledger->entries->len);
    size_t provisional = 0, nameless = 0, count = 0;
    g_array_set_size(placed, h->ledger->entries->len);
    for (uint32_t e = 0; e < h->ledger->entries->len; e++) {
        const tr_entry *entry = tr_ledger_entry(h->ledger, e);
        if (!chosen[entry->setup->index])
            continue;
        if (!entry->stamp.commit)
            nameless++;
        else if (entry->stamp.is_provisional && !with_provisional)
            provisional++;
        else
            g_array_index(placed, tr_placed, count++).entry = e;
    }
    g_array_set_size(placed, (guint)count);
    if (provisional > 0)
        tr_note(
            notes,
            "left out %zu run%s of pull requests or uncommitted changes; --provisional takes them",
            provisional, tr_plural(provisional));
    if (nameless > 0)
        tr_note(notes,
                "left out %zu run%s of no known commit; `history add --commit` gives them one",
                nameless, tr_plural(nameless));
    return placed;
}

static int by_commit(const void *a, const void *b)
{
    const tr_reading *x = a, *y = b;
    return x->commit != y->commit ? (x->commit > y->commit) - (x->commit < y->commit)
                                  : (x->index > y->index) - (x->index < y->index);
}

/* Repeats of a commit share its build and often its node, so they are one piece of evidence. */
static void merge_repeats(tr_track *track, double *scratch)
{
    size_t count = 0;
    for (size_t p = 1; p < track->count; p++)
        if (track->points[p - 1].commit > track->points[p].commit)
            qsort(track->points, track->count, sizeof(tr_reading), by_commit);
    for (size_t first = 0, end = 0; first < track->count; first = end) {
        tr_reading point = track->points[first];
        for (; end < track->count && track->points[end].commit == point.commit; end++)
            scratch[end - first] = track->points[end].value;
        point.runs = (uint32_t)(end - first);
        point.value = point.runs > 1 ? tr_quantile(scratch, point.runs, 0, 0.5) : point.value;
        track->points[count++] = point;
    }
    track->count = count;
}

/* 0 unless the track is a time that samples have estimated. */
static double sample_period(const tr_ledger *ledger, const tr_track *track, size_t point)
{
    const tr_entry *entry = tr_ledger_entry(ledger, track->points[point].entry);
    if (track->region == TR_NO_NODE || strcmp(track->gauge.name, "time") != 0 ||
        !tr_is_estimated(ledger->tree->name[track->region]))
        return 0;
    for (size_t g = 0; g < entry->layout->gauges->len; g++)
        if (strcmp(tr_layout_gauge(entry->layout, g)->name, TR_SAMPLE_PERIOD) == 0)
            return *tr_entry_numbers(ledger, entry, g);
    return 0;
}

/* A function with few samples has the same count in many commits, and so seems to have no noise.
 * Its steps have to stand out from that of a Poisson count, among thousands of functions. */
static void drop_sampling_noise(const tr_ledger *ledger, tr_track *track)
{
    const double deviations = 5;
    for (guint s = track->steps->len; s-- > 0;) {
        const tr_step *step = tr_track_step(track, s);
        size_t start = s > 0 ? step[-1].at : 0,
               end = s + 1 < track->steps->len ? step[1].at : track->count;
        double variance = fmax(step->before, step->after) * sample_period(ledger, track, step->at) *
                          (1 / (double)(step->at - start) + 1 / (double)(end - step->at));
        if (fabs(step->after - step->before) < deviations * sqrt(variance))
            g_array_remove_index(track->steps, s);
    }
}

static void find_steps(void *history, size_t first, size_t end)
{
    const tr_history *h = history;
    for (size_t t = first; t < end; t++) {
        tr_track *track = h->tracks->pdata[t];
        g_autofree double *values = g_new(double, track->count);
        merge_repeats(track, values);
        for (size_t p = 0; p < track->count; p++)
            values[p] = track->points[p].value;
        track->steps = tr_find_steps(values, track->count);
    }
}

tr_history *tr_history_new(tr_ledger *ledger, const tr_history_query *query, tr_notes *notes,
                           GError **error)
{
    g_autoptr(tr_history) h = g_new(tr_history, 1);
    *h = (tr_history){ledger, g_array_new(false, false, sizeof(tr_commit)), tr_subjects_new()};
    g_autofree bool *chosen = tr_choose_setups(ledger, query->benchmarks, query->where, error);
    if (!chosen)
        return NULL;
    g_autoptr(tr_notes) reasons = tr_notes_new();
    g_autoptr(GArray) placed = choose_entries(h, chosen, query->with_provisional, reasons);
    if (placed->len == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "there are no results%s%s",
                    reasons->len > 0 ? ": " : "",
                    reasons->len > 0 ? (char *)reasons->pdata[0] : "");
        return NULL;
    }
    for (size_t r = 0; r < reasons->len; r++)
        tr_note(notes, "%s", (char *)reasons->pdata[r]);
    tr_order_commits(h, placed);
    tr_note_warnings(ledger, placed, notes);
    memset(chosen, false, ledger->setups->len);
    for (size_t p = 0; p < placed->len; p++)
        chosen[tr_ledger_entry(ledger, g_array_index(placed, tr_placed, p).entry)->setup->index] =
            true;
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    if (query->ignored_keys)
        g_ptr_array_extend(ignored, (GPtrArray *)query->ignored_keys, NULL, NULL);
    tr_find_fleeting_keys(ledger, chosen, ignored, notes);
    g_autofree const tr_subject **subjects = tr_find_subjects(ledger, chosen, ignored, h->subjects);
    h->tracks = tr_lay_tracks(ledger, placed, subjects, h->subjects, query, error);
    if (h->tracks && !query->keep_repeats) {
        tr_parallel_for(h->tracks->len, 16, 0, find_steps, h);
        tr_add_absences(h, placed, subjects);
        for (size_t t = 0; t < h->tracks->len; t++)
            drop_sampling_noise(ledger, h->tracks->pdata[t]);
    }
    return h->tracks ? g_steal_pointer(&h) : NULL;
}
