/* Many programs print timers that lie inside each other, and do not say how. Such a timer keeps its
 * inclusive time, but has no exclusive one: that stays with its parent. So the exclusive times of a
 * run always add up to its whole time. */
#include "formats/log/fill.h"

#include "base/tally.h"
#include "formats/headings.h"

static const double ROUNDING = 0.02; /* of timers that are printed with three digits */

static double time_of(const tr_timers *t, tr_node node)
{
    return tr_timer_at(t, node)->value[TR_TIMER_TIME];
}

/* What a timer takes from its parent's exclusive time. */
static double share_of(const tr_timer *timer)
{
    double own = timer->value[TR_TIMER_OWN];
    return timer->overlaps ? 0 : tr_or_zero(isnan(own) ? timer->value[TR_TIMER_TIME] : own);
}

/* A timer without a time gets that of its children. Children that exceed their parent overlap.
 * Returns the sum of each timer's children. */
static double *settle(tr_timers *t)
{
    size_t count = t->tree->count;
    double *below = tr_missing_values(count);
    g_autofree bool *is_exceeded = g_new0(bool, count);
    for (tr_node node = (tr_node)count; node-- > 0;) {
        double *value = tr_timer_at(t, node)->value;
        if (!isfinite(value[TR_TIMER_TIME]))
            value[TR_TIMER_TIME] = isnan(below[node]) ? value[TR_TIMER_OWN] : below[node];
        is_exceeded[node] = below[node] > (1 + ROUNDING) * value[TR_TIMER_TIME];
        below[node] = is_exceeded[node] ? 0 : below[node];
        if (node != TR_WHOLE_TIMER && !tr_timer_at(t, node)->overlaps)
            below[t->tree->parent[node]] =
                tr_add_present(below[t->tree->parent[node]], share_of(tr_timer_at(t, node)));
    }
    for (tr_node node = 1; node < count; node++) {
        tr_node parent = t->tree->parent[node];
        tr_timer_at(t, node)->overlaps |= is_exceeded[parent] || tr_timer_at(t, parent)->overlaps;
    }
    return below;
}

/* A run lasts as long as its slowest rank. */
static void settle_whole(tr_timers *t)
{
    double *whole = tr_timer_at(t, TR_WHOLE_TIMER)->value;
    if (isfinite(whole[TR_TIMER_MAX]))
        whole[TR_TIMER_TIME] = whole[TR_TIMER_MAX];
    for (int v = TR_TIMER_MIN; v <= TR_TIMER_OWN_MAX; v++)
        whole[v] = NAN;
    tr_node longest = TR_NO_NODE;
    for (tr_node node = 1; !isfinite(whole[TR_TIMER_TIME]) && node < t->tree->count; node++) {
        if (t->tree->parent[node] == TR_WHOLE_TIMER && !tr_timer_at(t, node)->overlaps)
            return;
        if (longest == TR_NO_NODE || time_of(t, node) > time_of(t, longest))
            longest = node;
    }
    if (longest == TR_NO_NODE)
        return;
    whole[TR_TIMER_TIME] = fmax(time_of(t, longest), tr_timer_at(t, longest)->value[TR_TIMER_MAX]);
    tr_note(t->notes, "the log has no whole time, so its longest timer stands for it: %s",
            t->tree->name[longest]);
}

static tr_column *add_time(tr_run *run, const char *name, tr_kind kind, tr_combine combine)
{
    tr_metric metric = tr_metric_named(name, NULL, "s");
    metric.kind = kind;
    metric.combine = combine;
    metric.over_ranks = combine != TR_COMBINE_NONE;
    metric.has_gaps = run->overlaps;
    metric.priority = combine != TR_COMBINE_MEAN ? 0 : kind == TR_KIND_INCLUSIVE ? 20 : 19;
    return tr_run_add_column(run, &metric);
}

static void add_timers(const tr_timers *t, const tr_node *rows, const double *below, tr_run *run)
{
    tr_metric calls = tr_metric_of_calls("calls");
    tr_column *columns[TR_TIMER_VALUES];
    columns[TR_TIMER_TIME] = add_time(run, "time", TR_KIND_INCLUSIVE, TR_COMBINE_MEAN);
    columns[TR_TIMER_TIME]->kept = true;
    columns[TR_TIMER_MIN] = add_time(run, "min time", TR_KIND_INCLUSIVE, TR_COMBINE_MIN);
    columns[TR_TIMER_MAX] = add_time(run, "max time", TR_KIND_INCLUSIVE, TR_COMBINE_MAX);
    columns[TR_TIMER_OWN] = add_time(run, "time (exc)", TR_KIND_EXCLUSIVE, TR_COMBINE_MEAN);
    columns[TR_TIMER_OWN_MIN] = add_time(run, "min time (exc)", TR_KIND_EXCLUSIVE, TR_COMBINE_MIN);
    columns[TR_TIMER_OWN_MAX] = add_time(run, "max time (exc)", TR_KIND_EXCLUSIVE, TR_COMBINE_MAX);
    columns[TR_TIMER_CPU] = add_time(run, "CPU time", TR_KIND_OTHER, TR_COMBINE_NONE);
    columns[TR_TIMER_CALLS] = tr_run_add_column(run, &calls);
    for (tr_node node = 0; node < t->tree->count; node++) {
        tr_timer timer = *tr_timer_at(t, node);
        if (node != TR_WHOLE_TIMER && rows[node] == rows[TR_WHOLE_TIMER])
            continue;
        if (run->overlaps && !timer.overlaps && isnan(timer.value[TR_TIMER_OWN]))
            timer.value[TR_TIMER_OWN] = timer.value[TR_TIMER_TIME] - tr_or_zero(below[node]);
        for (int v = 0; v < TR_TIMER_VALUES; v++)
            if (columns[v]->metric.combine == TR_COMBINE_MEAN)
                tr_column_add_mean(columns[v], rows[node], TR_WHOLE_RUN, timer.value[v], NAN, NAN);
            else
                tr_column_add(columns[v], rows[node], TR_WHOLE_RUN, timer.value[v]);
    }
}

static void add_merits(const tr_timers *t, tr_run *run)
{
    for (size_t i = 0; i < t->merits->len; i++) {
        const tr_merit *merit = &g_array_index(t->merits, tr_merit, i);
        tr_metric metric = tr_metric_named(merit->name, NULL, merit->unit);
        metric.kind = TR_KIND_OTHER;
        metric.combine = TR_COMBINE_NONE;
        metric.better = merit->better;
        tr_column_add(tr_run_add_column(run, &metric), 0, TR_WHOLE_RUN, merit->value);
    }
}

static void add_settings(tr_timers *t, tr_run *run)
{
    tr_timers_set_number(t, "gpus",
                         tr_timers_number(t, "gpus_per_node") * tr_timers_number(t, "nodes"));
    tr_timers_set_number(t, "cores", tr_timers_number(t, "ranks") * tr_timers_number(t, "threads"));
    GHashTableIter all;
    g_hash_table_iter_init(&all, t->settings);
    for (void *key = NULL, *text = NULL; g_hash_table_iter_next(&all, &key, &text);)
        if (strcmp(key, "version") == 0)
            tr_metadata_add(&run->metadata, key, text, false);
        else
            tr_metadata_add_written(&run->metadata, key, text);
    tr_run_take_ranks(run, "ranks");
}

void tr_timers_fill_run(tr_timers *t, const char *root, tr_run *run)
{
    tr_timers_fold_ranks(t);
    settle_whole(t);
    g_autofree double *below = settle(t);
    g_autofree tr_node *rows = g_new(tr_node, t->tree->count);
    bool lacks_shares = false;
    rows[TR_WHOLE_TIMER] = tr_tree_child(run->tree, TR_NO_NODE, tr_str_of(root), NULL);
    for (tr_node node = 1; node < t->tree->count; node++) {
        const tr_timer *timer = tr_timer_at(t, node);
        tr_node parent = rows[t->tree->parent[node]];
        bool is_only_stage = t->stages == 1 && t->tree->parent[node] == TR_WHOLE_TIMER && node == 1;
        rows[node] = is_only_stage
                         ? parent
                         : tr_tree_child(run->tree, parent, tr_str_of(t->tree->name[node]), NULL);
        lacks_shares |= timer->overlaps;
        run->overlaps |= timer->overlaps || !isnan(timer->value[TR_TIMER_OWN]);
    }
    add_timers(t, rows, below, run);
    add_merits(t, run);
    add_settings(t, run);
    for (size_t i = 0; i < t->notes->len; i++)
        tr_note(run->notes, "%s", (char *)t->notes->pdata[i]);
    if (lacks_shares)
        tr_note(run->notes,
                "some timers overlap others, so they have only an inclusive time (--inclusive)");
}
