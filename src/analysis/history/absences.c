#include "analysis/history/absences.h"

#include "analysis/change/noise.h"
#include "analysis/stats/order.h"

static int by_commit(const void *left, const void *right)
{
    const tr_placed *a = left, *b = right;
    return (a->commit > b->commit) - (a->commit < b->commit);
}

static bool has_regions(const tr_ledger *ledger, const tr_entry *entry, const char *gauge)
{
    for (size_t g = 0; g < entry->layout->gauges->len; g++) {
        const tr_gauge *own = tr_layout_gauge(entry->layout, g);
        if (own->name != gauge || !own->has_regions)
            continue;
        const double *numbers = tr_entry_numbers(ledger, entry, g);
        for (size_t r = 1; r <= entry->layout->regions->len; r++)
            if (!isnan(numbers[r]))
                return true;
    }
    return false;
}

/* A new array with one of the runs for each commit that has any region in this gauge. A run that
 * was not profiled says nothing of a region. */
static GArray *list_profiled(const tr_ledger *ledger, const GArray *runs, const char *gauge)
{
    GArray *profiled = g_array_new(false, false, sizeof(tr_placed));
    for (size_t i = 0; i < runs->len; i++) {
        tr_placed run = g_array_index(runs, tr_placed, i);
        bool is_listed = profiled->len > 0 &&
                         g_array_index(profiled, tr_placed, profiled->len - 1).commit == run.commit;
        if (!is_listed && has_regions(ledger, tr_ledger_entry(ledger, run.entry), gauge))
            g_array_append_val(profiled, run);
    }
    return profiled;
}

/* Profiled commits in a row that lack the region. */
typedef struct {
    size_t first, length;
    size_t next_point; /* of the track */
} absence;

static GArray *list_absences(const tr_track *track, const GArray *profiled)
{
    GArray *absences = g_array_new(false, false, sizeof(absence));
    for (size_t point = 0, place = 0; point <= track->count; point++, place++) {
        size_t first = place;
        while (place < profiled->len &&
               (point == track->count ||
                g_array_index(profiled, tr_placed, place).commit < track->points[point].commit))
            place++;
        if (place > first)
            g_array_append_vals(absences, &(absence){first, place - first, point}, 1);
    }
    return absences;
}

/* A rare function is missing from a profile now and then. An absence counts if it is too long for
 * that. */
static bool is_beyond_chance(const tr_track *track, const GArray *absences, size_t length)
{
    double missed = 0;
    for (size_t i = 0; i < absences->len; i++)
        if (g_array_index(absences, absence, i).length < TR_SHORTEST_LEVEL)
            missed += (double)g_array_index(absences, absence, i).length;
    missed -= length < TR_SHORTEST_LEVEL ? (double)length : 0;
    return (double)track->count * pow(missed / (missed + (double)track->count), (double)length) <
           0.001;
}

static double median_of(const tr_reading *points, size_t count)
{
    double values[TR_SHORTEST_LEVEL];
    for (size_t i = 0; i < count; i++)
        values[i] = points[i].value;
    return tr_quantile(values, count, 0, 0.5);
}

/* Inserts the point before `place`. A step that stood there gives way. */
static void insert_zero(tr_track *track, size_t place, tr_placed run)
{
    const tr_reading *previous = place > 0 ? &track->points[place - 1] : NULL;
    tr_reading zero = {0, run.commit, run.entry, previous ? previous->index + previous->runs : 0};
    track->capacity = track->count + 1;
    track->points = g_renew(tr_reading, track->points, track->capacity);
    memmove(track->points + place + 1, track->points + place,
            (track->count++ - place) * sizeof zero);
    track->points[place] = zero;
    for (guint s = 0; s < track->steps->len; s++)
        g_array_index(track->steps, tr_step, s).at += tr_track_step(track, s)->at >= place;
}

/* It replaces a step at the same point. */
static void insert_step(tr_track *track, tr_step step)
{
    guint place = 0;
    while (place < track->steps->len && tr_track_step(track, place)->at < step.at)
        place++;
    if (place < track->steps->len && tr_track_step(track, place)->at == step.at)
        g_array_remove_index(track->steps, place);
    g_array_insert_val(track->steps, place, step);
}

/* As for any step, the commits on both sides have to be enough for a level; those at the end of the
 * history may be too few to confirm it. The last absence comes first, so that places hold. */
static void add_to_track(tr_track *track, const GArray *profiled)
{
    g_autoptr(GArray) absences = list_absences(track, profiled);
    const absence *all = (absence *)(void *)absences->data;
    size_t count = track->count;
    for (size_t i = absences->len; i-- > 0;) {
        absence a = all[i];
        size_t before = a.next_point - (i > 0 ? all[i - 1].next_point : 0),
               after = (i + 1 < absences->len ? all[i + 1].next_point : count) - a.next_point;
        bool is_long = a.length >= TR_SHORTEST_LEVEL,
             reaches_end = a.first + a.length + after == profiled->len;
        if (!is_beyond_chance(track, absences, a.length))
            continue;
        if (is_long && after > 0 && (after >= TR_SHORTEST_LEVEL || reaches_end)) {
            double level = median_of(track->points + a.next_point, MIN(after, TR_SHORTEST_LEVEL));
            insert_zero(track, a.next_point,
                        g_array_index(profiled, tr_placed, a.first + a.length - 1));
            insert_step(track, (tr_step){a.next_point + 1, 0, level, after >= TR_SHORTEST_LEVEL});
        }
        if (before >= TR_SHORTEST_LEVEL && (is_long || after == 0)) {
            double level =
                median_of(track->points + a.next_point - TR_SHORTEST_LEVEL, TR_SHORTEST_LEVEL);
            insert_zero(track, a.next_point, g_array_index(profiled, tr_placed, a.first));
            insert_step(track, (tr_step){a.next_point, level, 0, is_long});
        }
    }
}

/* A new table of each subject's runs, by commit. */
static GHashTable *sort_runs(const tr_ledger *ledger, const GArray *placed,
                             const tr_subject **subjects)
{
    GHashTable *runs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) sorted = g_array_copy((GArray *)placed);
    g_array_sort(sorted, by_commit);
    for (size_t p = 0; p < sorted->len; p++) {
        tr_placed run = g_array_index(sorted, tr_placed, p);
        const tr_subject *subject = subjects[tr_ledger_entry(ledger, run.entry)->setup->index];
        if (!g_hash_table_contains(runs, subject))
            g_hash_table_insert(runs, (tr_subject *)subject, g_array_new(false, false, sizeof run));
        g_array_append_val(g_hash_table_lookup(runs, subject), run);
    }
    return runs;
}

void tr_add_absences(tr_history *history, const GArray *placed, const tr_subject **subjects)
{
    g_autoptr(GHashTable) runs = NULL;
    g_autoptr(GArray) profiled = NULL;
    const tr_track *previous = NULL;
    for (size_t t = 0; t < history->tracks->len; t++) {
        tr_track *track = history->tracks->pdata[t];
        if (track->region == TR_NO_NODE)
            continue;
        if (!runs)
            runs = sort_runs(history->ledger, placed, subjects);
        if (!previous || previous->subject != track->subject ||
            previous->gauge.name != track->gauge.name) {
            g_clear_pointer(&profiled, g_array_unref);
            profiled = list_profiled(history->ledger, g_hash_table_lookup(runs, track->subject),
                                     track->gauge.name);
        }
        if (track->count < profiled->len)
            add_to_track(track, profiled);
        previous = track;
    }
}
