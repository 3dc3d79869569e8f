#include "analysis/compare/predict.h"

#include "analysis/change/gate.h"
#include "analysis/change/outlook.h"
#include "analysis/history/subjects.h"
#include "analysis/history/tracks.h"
#include "analysis/history/views.h"
#include "analysis/runs/keys.h"
#include "base/number.h"
#include "base/text.h"

enum { MIN_RUNS = 3, MAX_LISTED = 4 };

bool tr_parse_scale_target(const char *text, tr_scale_target *target, GError **error)
{
    *target = (tr_scale_target){0};
    if (!text)
        return true;
    tr_str number = tr_str_of(text);
    g_autofree char *key = tr_str_dup(tr_str_trim(tr_str_take_until(&number, '=')));
    target->parameter = g_intern_string(key);
    return (*key && tr_parse_number(tr_str_trim(number), &target->value) && target->value > 0 &&
            target->value <= 1e30) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "--predict takes one parameter and a value above 0, as in ranks=4096, not '%s'",
                   text);
}

/* NaN unless it is a number above 0. */
static double scale_of(const tr_setup *setup, const char *parameter)
{
    const tr_meta *meta = tr_run_meta(setup->run, parameter);
    return meta && meta->number > 0 && isfinite(meta->number) ? meta->number : NAN;
}

static size_t count_subjects(const tr_ledger *ledger, const bool *chosen, const GPtrArray *ignored)
{
    g_autoptr(GPtrArray) subjects = tr_subjects_new();
    g_free(tr_find_subjects(ledger, chosen, ignored, subjects));
    return subjects->len;
}

/* A setting that tells no two runs at one scale apart only moves along, as the size does in weak
 * scaling. */
static void ignore_what_moves_along(const tr_ledger *ledger, const bool *chosen,
                                    const char *parameter, GPtrArray *ignored)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (size_t i = 0; i < ledger->setups->len; i++)
        if (chosen[i])
            g_ptr_array_add(runs, ((tr_setup *)ledger->setups->pdata[i])->run);
    g_autoptr(GArray) keys = tr_varying_keys(runs);
    size_t subjects = count_subjects(ledger, chosen, ignored);
    const tr_meta *own = tr_run_meta(runs->pdata[0], parameter);
    for (size_t k = 0; k < keys->len; k++) {
        char *key = (char *)g_array_index(keys, tr_key, k).name;
        if (strcmp(key, own->key) == 0 || strcmp(key, TR_BENCHMARK) == 0)
            continue;
        g_ptr_array_add(ignored, key);
        if (count_subjects(ledger, chosen, ignored) < subjects)
            g_ptr_array_set_size(ignored, (int)ignored->len - 1);
    }
    g_ptr_array_add(ignored, (char *)own->key);
}

/* One quantity of one benchmark: its whole run's track, and then its regions'. */
typedef struct {
    const tr_track *const *tracks;
    size_t width;
    GArray *scales; /* of tr_scale_runs */
    const tr_ledger *ledger;
    const char *parameter;
} series;

static void clear_scale(void *data)
{
    tr_scale_runs *scale = data;
    g_free(scale->rows[TR_OLD]);
    g_free(scale->rows[TR_NEW]);
}

static void clear_series(void *data)
{
    g_array_unref(((series *)data)->scales);
}

static int by_scale(const void *left, const void *right)
{
    double a = ((const tr_scale_runs *)left)->x, b = ((const tr_scale_runs *)right)->x;
    return (a > b) - (a < b);
}

/* The place of the point's scale, which is added if it is new. */
static size_t find_scale(const series *s, const tr_reading *point)
{
    double x = scale_of(tr_ledger_entry(s->ledger, point->entry)->setup, s->parameter);
    size_t place = 0;
    while (place < s->scales->len && g_array_index(s->scales, tr_scale_runs, place).x != x)
        place++;
    if (place == s->scales->len)
        g_array_append_vals(s->scales, &(tr_scale_runs){x}, 1);
    return place;
}

/* Gives each whole run a row, and notes it under its entry. A rate is turned into a cost. False if
 * a run is not above 0. */
static bool gather_wholes(const series *s, GHashTable *rows)
{
    const tr_track *whole = s->tracks[0];
    for (const tr_reading *p = whole->points; p < whole->points + whole->count; p++) {
        if (!(p->value > 0))
            return false;
        size_t place = find_scale(s, p);
        g_array_index(s->scales, tr_scale_runs, place).runs[p->commit]++;
    }
    tr_scale_runs *scales = (tr_scale_runs *)(void *)s->scales->data;
    for (tr_scale_runs *scale = scales; scale < scales + s->scales->len; scale++) {
        for (size_t side = 0; side < TR_SIDES; side++) {
            scale->rows[side] = g_new0(double, scale->runs[side] * s->width);
            scale->runs[side] = 0;
        }
    }
    for (const tr_reading *p = whole->points; p < whole->points + whole->count; p++) {
        tr_scale_runs *scale = &scales[find_scale(s, p)];
        double *row = scale->rows[p->commit] + scale->runs[p->commit]++ * s->width;
        *row = whole->gauge.better == TR_BETTER_HIGHER ? 1 / p->value : p->value;
        g_hash_table_insert(rows, GUINT_TO_POINTER(p->entry), row);
    }
    return true;
}

/* A run without the region spent nothing in it. In a table each value is an entry of its own, so
 * there the region's values at a scale go to the runs in their order. */
static void gather_region(const series *s, size_t column, GHashTable *rows)
{
    const tr_track *region = s->tracks[column];
    g_autofree size_t *taken = g_new0(size_t, TR_SIDES * (s->scales->len + region->count));
    for (const tr_reading *p = region->points; p < region->points + region->count; p++) {
        double *row = g_hash_table_lookup(rows, GUINT_TO_POINTER(p->entry));
        if (!row) {
            size_t place = find_scale(s, p), run = taken[TR_SIDES * place + p->commit]++;
            const tr_scale_runs *scale = &g_array_index(s->scales, tr_scale_runs, place);
            row = run < scale->runs[p->commit] ? scale->rows[p->commit] + run * s->width : NULL;
        }
        if (row)
            row[column] = p->value;
    }
}

static bool gather_runs(const series *s)
{
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    if (!gather_wholes(s, rows))
        return false;
    for (size_t column = 1; column < s->width; column++)
        gather_region(s, column, rows);
    return true;
}

static void drop_thin_scales(GArray *scales, bool is_paired)
{
    for (guint i = scales->len; i-- > 0;) {
        const size_t *runs = g_array_index(scales, tr_scale_runs, i).runs;
        if (MIN(runs[TR_OLD], runs[TR_NEW]) < MIN_RUNS ||
            (is_paired && runs[TR_OLD] != runs[TR_NEW]))
            g_array_remove_index(scales, i);
    }
    g_array_sort(scales, by_scale);
}

/* A new array of the series that have enough scales. The others' titles go to `left_out`. */
static GArray *list_series(const GPtrArray *tracks, const tr_ledger *ledger, const char *parameter,
                           bool is_paired, GPtrArray *left_out)
{
    GArray *list = g_array_new(false, false, sizeof(series));
    g_array_set_clear_func(list, clear_series);
    const tr_track *const *all = (const tr_track *const *)tracks->pdata;
    for (size_t t = 0; t < tracks->len; t++) {
        if (all[t]->region != TR_NO_NODE || all[t]->gauge.better == TR_BETTER_UNKNOWN)
            continue;
        series s = {all + t, 1, g_array_new(false, false, sizeof(tr_scale_runs)), ledger,
                    parameter};
        g_array_set_clear_func(s.scales, clear_scale);
        while (all[t]->gauge.better == TR_BETTER_LOWER && t + s.width < tracks->len &&
               all[t + s.width]->region != TR_NO_NODE &&
               all[t + s.width]->subject == all[t]->subject &&
               all[t + s.width]->gauge.name == all[t]->gauge.name)
            s.width++;
        bool is_usable = gather_runs(&s);
        drop_thin_scales(s.scales, is_paired);
        g_array_append_val(list, s);
        if (!is_usable || s.scales->len < TR_LEAST_SCALES) {
            g_autofree char *title = tr_subject_title(all[t]->subject);
            g_ptr_array_add(left_out, g_strdup_printf("%s of %s", all[t]->gauge.name, title));
            g_array_set_size(list, list->len - 1);
        }
    }
    return list;
}

static void blame(tr_judgement *j, const series *s, const tr_tree *tree, const GArray *regions)
{
    for (size_t i = 0; i < regions->len; i++) {
        const tr_region_outlook *r = &g_array_index(regions, tr_region_outlook, i);
        tr_culprit c = {.values = {r->old, fmax(r->old + r->gap, 0)},
                        .share = r->gap / (j->values[TR_NEW] - j->values[TR_OLD])};
        if (!(c.share >= TR_LEAST_CULPRIT_SHARE))
            continue;
        c.path = tr_region_path(tree, s->tracks[1 + r->region]->region);
        g_array_append_val(j->culprits, c);
    }
    tr_rank_culprits(j);
}

static void judge(tr_comparison *c, const series *s, const tr_tree *tree, tr_scale_target target,
                  double alpha)
{
    const tr_track *whole = s->tracks[0];
    tr_scale_study study = {
        target.parameter, target.value, (tr_scale_runs *)(void *)s->scales->data,
        s->scales->len,   s->width - 1, c->is_paired};
    tr_scale_verdict v = tr_judge_at_scale(&study, c->threshold, alpha);
    g_autoptr(GArray) regions = v.regions;
    g_autofree char *subject = tr_subject_title(whole->subject),
                    *title = g_strdup_printf("%s, forecast for %s=%s", subject, target.parameter,
                                             tr_number_exact(target.value).text);
    tr_judgement *j = tr_comparison_add(c, title, whole->gauge.name, whole->gauge.unit);
    bool is_rate = whole->gauge.better == TR_BETTER_HIGHER;
    j->better = whole->gauge.better;
    j->verdict = v.verdict;
    j->test = TR_TEST_FORECAST;
    j->p = v.p;
    j->values[TR_OLD] = j->values[TR_NEW] = is_rate ? 1 / v.old : v.old;
    tr_judgement_set_change(j, is_rate ? 1 / (1 + v.change) - 1 : v.change);
    j->low = is_rate ? 1 / (1 + v.high) - 1 : v.low;
    j->high = is_rate ? 1 / (1 + v.low) - 1 : v.high;
    if (v.verdict == TR_INCONCLUSIVE && v.high > 100) /* such an interval says nothing */
        j->low = j->high = NAN;
    for (size_t side = 0; side < TR_SIDES; side++) {
        j->runs[side] = 0;
        for (size_t i = 0; i < study.count; i++)
            j->runs[side] += (double)study.scales[i].runs[side];
    }
    if (fabs(v.change) > c->threshold)
        blame(j, s, tree, regions);
}

/* A gate that could judge nothing must not pass. One that has failed already keeps its verdict. */
static bool report_left_out(const tr_comparison *c, const GPtrArray *left_out, bool has_others,
                            const char *parameter, tr_notes *notes, GError **error)
{
    g_autofree char *list = tr_text_list(left_out, MAX_LISTED),
                    *text = g_strdup_printf("no forecast%s%s: it takes %d runs of each version at "
                                            "each of %d values of %s",
                                            *list ? " for " : "", list, MIN_RUNS, TR_LEAST_SCALES,
                                            parameter);
    if (!has_others && !tr_gate_fails(c))
        return tr_fail(error, TR_ERROR_USAGE, "%s", text);
    if (!has_others || left_out->len > 0)
        tr_note(notes, "%s", text);
    return true;
}

bool tr_judge_at_target(tr_comparison *c, const tr_ledger *ledger, const GArray *placed,
                        const GPtrArray *ignored, const tr_history_query *query,
                        tr_scale_target target, tr_notes *notes, GError **error)
{
    g_autofree bool *chosen = g_new0(bool, ledger->setups->len + 1);
    g_autoptr(GArray) scaled = g_array_new(false, false, sizeof(tr_placed));
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    for (size_t p = 0; p < placed->len; p++) {
        const tr_setup *setup =
            tr_ledger_entry(ledger, g_array_index(placed, tr_placed, p).entry)->setup;
        chosen[setup->index] = !isnan(scale_of(setup, target.parameter));
        if (chosen[setup->index])
            g_array_append_val(scaled, g_array_index(placed, tr_placed, p));
    }
    if (scaled->len == 0)
        return report_left_out(c, left_out, false, target.parameter, notes, error);
    g_autoptr(GPtrArray) all_ignored = g_ptr_array_copy((GPtrArray *)ignored, NULL, NULL);
    ignore_what_moves_along(ledger, chosen, target.parameter, all_ignored);
    g_autoptr(GPtrArray) sorted = tr_subjects_new();
    g_autofree const tr_subject **subjects = tr_find_subjects(ledger, chosen, all_ignored, sorted);
    tr_drop_common_machine(sorted);
    g_autoptr(GPtrArray) tracks = tr_lay_tracks(ledger, scaled, subjects, sorted, query, error);
    if (!tracks)
        return false;
    g_autoptr(GArray) list = list_series(tracks, ledger, target.parameter, c->is_paired, left_out);
    bool has_regions = false;
    for (size_t i = 0; i < list->len; i++) {
        judge(c, &g_array_index(list, series, i), ledger->tree, target,
              TR_FALSE_ALARM_CHANCE / list->len);
        has_regions |= g_array_index(list, series, i).width > 1;
    }
    if (list->len > 0 && !has_regions)
        tr_note(notes,
                "the runs have no regions, so a forecast misses a new cost that is still within "
                "their noise; --probe finds it");
    return report_left_out(c, left_out, list->len > 0, target.parameter, notes, error);
}
