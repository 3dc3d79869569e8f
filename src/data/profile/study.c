#include "data/profile/study.h"

#include <stdlib.h>

#include "base/secrets.h"

static const char *with_ending(const char *name, const char *open, const char *word,
                               const char *close)
{
    g_autofree char *longer = g_strconcat(name, open, word, close, NULL);
    return g_intern_string(longer);
}

/* One alias can be exclusive seconds in this file and inclusive nanoseconds in the next. Units that
 * differ by a factor are converted on the way out; any other difference makes it a metric of its
 * own. */
void tr_study_register(tr_study *study, tr_column *column)
{
    if (column->unlisted)
        return;
    tr_metric *own = &column->metric;
    const tr_metric *known = NULL;
    while ((known = g_hash_table_lookup(study->metric_index, own->name))) {
        if (isnan(tr_unit_factor(own->unit, known->unit)) || own->combine != known->combine) {
            const char *mark = own->combine != known->combine ? own->full_name
                               : *own->unit                   ? own->unit
                                                              : "no unit";
            own->name = with_ending(own->name, " [", mark, "]");
            own->family = with_ending(own->family, " [", mark, "]");
        } else if (own->kind != known->kind) {
            const char *mark = own->kind == TR_KIND_INCLUSIVE   ? "inc"
                               : own->kind == TR_KIND_EXCLUSIVE ? "exc"
                                                                : "other";
            own->name = with_ending(own->name, " (", mark, ")");
        } else {
            return;
        }
    }
    tr_metric *listed = g_memdup2(own, sizeof *own);
    g_ptr_array_add(study->metrics, listed);
    g_hash_table_insert(study->metric_index, (char *)listed->name, listed);
}

static bool join_tree(tr_tree *tree, tr_run *run, GError **error)
{
    run->node = tr_tree_merge(tree, run->tree, error);
    if (!run->node) {
        g_prefix_error(error, "%s: together with the runs before it: ", run->path);
        return false;
    }
    g_clear_pointer(&run->tree, tr_tree_free);
    return true;
}

/* Studies that are joined may hold the same file, changed in different ways. */
static void number_twins(GPtrArray *runs)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < runs->len; i++) {
        tr_run *run = runs->pdata[i];
        for (void *taken = NULL, *count = NULL;
             g_hash_table_lookup_extended(counts, run->path, &taken, &count);) {
            g_hash_table_insert(counts, taken, GUINT_TO_POINTER(GPOINTER_TO_UINT(count) + 1));
            g_free(run->path);
            run->path = g_strdup_printf("%s (%u)", (char *)taken, GPOINTER_TO_UINT(count) + 1);
        }
        g_hash_table_insert(counts, run->path, GUINT_TO_POINTER(1));
    }
}

/* Release 0.1.0 named a record "KEY=VALUE,KEY=VALUE.r1.json", even where a value was a secret. */
static void redact_name(tr_run *run)
{
    const char *slash = strrchr(run->name, '/'), *file = slash ? slash + 1 : run->name,
               *ending = g_strrstr(file, ".r");
    if (!ending || !strchr(file, '=') || strcmp(run->format, "record") != 0)
        return;
    g_autoptr(GString) name = g_string_new_len(run->name, file - run->name);
    for (tr_str rest = tr_str_between(file, ending); rest.size > 0;) {
        tr_str pair = tr_str_take_until(&rest, ',');
        g_autofree char *key = tr_str_dup(tr_str_take_until(&(tr_str){pair.at, pair.size}, '='));
        const tr_meta *value = tr_run_meta(run, key);
        if (value && strstr(value->text, TR_REDACTED))
            g_string_append_printf(name, "%s=" TR_REDACTED, key);
        else
            g_string_append_len(name, pair.at, (gssize)pair.size);
        g_string_append(name, rest.size > 0 ? "," : ending);
    }
    if (strstr(name->str, TR_REDACTED))
        run->name = g_intern_string(name->str);
}

/* A run's name is its path less the folders that all runs share. */
static void name_runs(GPtrArray *runs)
{
    const char *first = ((tr_run *)runs->pdata[0])->path;
    size_t shared = strlen(first);
    for (size_t i = 1; i < runs->len; i++) {
        const char *path = ((tr_run *)runs->pdata[i])->path;
        size_t same = 0;
        while (same < shared && path[same] == first[same])
            same++;
        shared = same;
    }
    while (shared > 0 && first[shared - 1] != '/')
        shared--;
    for (size_t i = 0; i < runs->len; i++) {
        tr_run *run = runs->pdata[i];
        run->name = run->path + shared;
        redact_name(run);
    }
}

tr_study *tr_study_new(GPtrArray *runs, GError **error)
{
    g_autoptr(tr_study) study = g_new(tr_study, 1);
    *study = (tr_study){.tree = tr_tree_new(),
                        .runs = runs,
                        .metrics = g_ptr_array_new_with_free_func(g_free),
                        .metric_index = g_hash_table_new(NULL, NULL)};
    for (size_t i = 0; i < runs->len; i++) {
        tr_run *run = runs->pdata[i];
        if (!join_tree(study->tree, run, error))
            return NULL;
        for (guint c = 0; c < run->columns->len; c++) {
            tr_column *column = run->columns->pdata[c];
            column->metric.place = c;
            tr_study_register(study, column);
        }
    }
    g_autofree tr_node *place = tr_tree_sort(study->tree);
    for (size_t i = 0; i < runs->len; i++) {
        tr_run *run = runs->pdata[i];
        for (size_t row = 0; row < run->rows; row++)
            run->node[row] = place[run->node[row]];
    }
    number_twins(runs);
    name_runs(runs);
    return g_steal_pointer(&study);
}

void tr_study_free(tr_study *study)
{
    if (!study)
        return;
    tr_tree_free(study->tree);
    g_ptr_array_unref(study->runs);
    g_ptr_array_unref(study->metrics);
    g_hash_table_unref(study->metric_index);
    g_free(study);
}

static int by_node(const void *left, const void *right, void *nodes)
{
    tr_node a = ((tr_node *)nodes)[*(const tr_node *)left];
    tr_node b = ((tr_node *)nodes)[*(const tr_node *)right];
    return (a > b) - (a < b);
}

tr_node *tr_run_rows_in_order(const tr_run *run)
{
    tr_node *rows = g_new(tr_node, run->rows);
    for (tr_node row = 0; row < run->rows; row++)
        rows[row] = row;
    g_qsort_with_data(rows, (int)run->rows, sizeof *rows, by_node, run->node);
    return rows;
}
