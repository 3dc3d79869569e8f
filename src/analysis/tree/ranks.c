#include "analysis/tree/ranks.h"

#include "analysis/runs/groups.h"
#include "analysis/tree/reshape.h"

static bool add_locations(tr_run *joined, const tr_run *part, size_t place, GArray *map,
                          GError **error)
{
    const tr_meta *stated = tr_run_meta(part, "mpi.rank");
    if (part->locations->len == 0 && tr_run_ranks_shown(part) > 1)
        return tr_fail(error, TR_ERROR_USAGE, "%s: this profile is already reduced over %zu ranks",
                       part->path, part->ranks);
    for (size_t i = 0; i < MAX(part->locations->len, 1); i++) {
        tr_location own = {.rank = stated && stated->number >= 0 && stated->number <= G_MAXINT32
                                       ? (int64_t)stated->number
                                       : (int64_t)place};
        if (part->locations->len > 0)
            own = g_array_index(part->locations, tr_location, i);
        uint32_t known = joined->locations->len, location = tr_run_location(joined, own);
        if (location < known)
            return tr_fail(error, TR_ERROR_INPUT,
                           "%s: another file in this folder holds rank %" G_GINT64_FORMAT
                           " too; give each run a folder of its own",
                           part->path, own.rank);
        g_array_append_val(map, location);
    }
    return true;
}

static bool add_part(tr_run *joined, const tr_run *part, size_t place, GError **error)
{
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(uint32_t));
    if (!add_locations(joined, part, place, locations, error))
        return false;
    g_autofree tr_node *rows = tr_tree_merge(joined->tree, part->tree, error);
    const uint32_t *map = (uint32_t *)(void *)locations->data;
    for (size_t c = 0; rows && c < part->columns->len; c++) {
        const tr_column *from = part->columns->pdata[c];
        tr_metric metric = from->metric;
        if (metric.over_ranks) /* over one rank, so it is that rank's plain value */
            metric.combine = TR_COMBINE_SUM;
        metric.over_ranks = false;
        tr_column *to = tr_run_column(joined, &metric, error);
        if (!to)
            return false;
        if (to->metric.unit != metric.unit)
            return tr_fail(error, TR_ERROR_INPUT,
                           "%s: '%s' has another unit than in the files before it", part->path,
                           metric.name);
        to->skipped |= from->skipped;
        for (tr_node row = 0; !from->skipped && row < part->rows; row++)
            tr_move_row(to, rows[row], from, row, map, map[0]);
    }
    joined->ranks = MAX(joined->ranks, part->ranks);
    return rows;
}

static tr_run *join_folder(const char *folder, GPtrArray *parts, GError **error)
{
    const tr_run *first = parts->pdata[0];
    g_autoptr(tr_run) joined = tr_run_new(folder, first->format);
    for (size_t e = 0; e < first->metadata.entries->len; e++) {
        const tr_meta *meta = &g_array_index(first->metadata.entries, tr_meta, e);
        if (strcmp(meta->key, "ranks") != 0 &&
            tr_group_agrees(&(tr_group){.runs = parts}, meta->key))
            tr_metadata_add(&joined->metadata, meta->key, meta->text, meta->typed);
    }
    for (size_t i = 0; i < parts->len; i++)
        if (!add_part(joined, parts->pdata[i], i, error))
            return NULL;
    tr_run_finish(joined, true);
    return g_steal_pointer(&joined);
}

GPtrArray *tr_join_ranks(const GPtrArray *runs, GError **error)
{
    g_autoptr(GHashTable) by_folder =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < runs->len; i++) {
        g_autofree char *folder = g_path_get_dirname(((const tr_run *)runs->pdata[i])->path);
        GPtrArray *parts = g_hash_table_lookup(by_folder, folder);
        if (!parts) {
            g_hash_table_insert(by_folder, folder, parts = g_ptr_array_new());
            g_ptr_array_add(folders, g_steal_pointer(&folder));
        }
        g_ptr_array_add(parts, runs->pdata[i]);
    }
    g_autoptr(GPtrArray) joined = tr_runs_new();
    for (size_t i = 0; i < folders->len; i++) {
        tr_run *run = join_folder(folders->pdata[i],
                                  g_hash_table_lookup(by_folder, folders->pdata[i]), error);
        if (!run)
            return NULL;
        g_ptr_array_add(joined, run);
    }
    return g_steal_pointer(&joined);
}

void tr_note_partial_runs(const GPtrArray *runs, tr_notes *notes)
{
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        size_t shown = run->locations->len > 0 ? tr_run_ranks_shown(run) : run->ranks;
        if (shown < run->ranks) {
            tr_note(notes, "%s: the values cover %zu of the job's %zu ranks%s", run->path, shown,
                    run->ranks,
                    runs->len > 1 ? "; --files-as-ranks joins the files of one run" : "");
            return;
        }
    }
}

bool tr_require_ranks(const tr_run *run, GError **error)
{
    for (size_t c = 0; c < run->columns->len; c++) {
        if (tr_column_is_folded(run->columns->pdata[c]))
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s: this needs each rank's values, so read it with keep_ranks=True, or "
                           "TR_READ_KEEP_RANKS in C",
                           run->path);
    }
    return true;
}
