#include "analysis/compare/held.h"

#include "base/number.h"

static bool is_within(const tr_tree *tree, tr_node node, const char *pattern)
{
    while (node != TR_NO_NODE && !g_pattern_match_simple(pattern, tree->name[node]))
        node = tree->parent[node];
    return node != TR_NO_NODE;
}

tr_track *tr_held_track(const tr_tree *tree, const GPtrArray *tracks, size_t whole,
                        const char *pattern)
{
    const tr_track *all = tracks->pdata[whole];
    size_t entries = 0;
    for (size_t p = 0; p < all->count; p++)
        entries = MAX(entries, all->points[p].entry + 1);
    g_autofree double *sums = g_new0(double, entries);
    for (size_t t = whole + 1; t < tracks->len; t++) {
        const tr_track *region = tracks->pdata[t];
        if (region->subject != all->subject || region->gauge.name != all->gauge.name ||
            region->region == TR_NO_NODE)
            break;
        size_t count = is_within(tree, region->region, pattern) ? region->count : 0;
        for (const tr_reading *p = region->points; p < region->points + count; p++)
            if (p->entry < entries)
                sums[p->entry] += p->value;
    }
    tr_track held = {all->subject, all->gauge, TR_NO_NODE, g_new(tr_reading, all->count)};
    for (const tr_reading *p = all->points; p < all->points + all->count; p++)
        if (sums[p->entry] > 0)
            held.points[held.count++] = (tr_reading){sums[p->entry], p->commit, p->entry};
    return g_memdup2(&held, sizeof held);
}

void tr_held_track_free(tr_track *track)
{
    g_free(track->points);
    g_free(track);
}

char *tr_held_title(const char *benchmark, tr_held_region region)
{
    return g_strdup_printf("%s%sregion %s (threshold %s%%)", benchmark ? benchmark : "",
                           benchmark ? ", " : "", region.pattern,
                           tr_number_short(100 * region.threshold, 4).text);
}

void tr_require_held_regions(tr_comparison *comparison, const GArray *held)
{
    for (size_t r = 0; r < held->len; r++) {
        g_autofree char *title = tr_held_title(NULL, g_array_index(held, tr_held_region, r));
        bool is_judged = false;
        for (size_t i = 0; i < comparison->judgements->len; i++) {
            const tr_judgement *j = tr_judgement_at(comparison, i);
            is_judged |= j->verdict == TR_FAILED || g_str_has_suffix(j->benchmark, title);
        }
        if (is_judged)
            continue;
        tr_judgement *j = tr_comparison_add(comparison, title, "", "");
        j->verdict = TR_MISSING;
        j->reason = g_strdup("no run has it; --probe and --sample give regions");
    }
}
