#include "measure/count.h"

#include "base/text.h"
#include "data/vocabulary/counts.h"
#include "measure/count/callgrind.h"
#include "measure/count/hardware.h"
#include "measure/count/owner.h"

static const char VALGRIND[] = "valgrind";

static bool check_counter(const char *counter, GError **error)
{
    const tr_event *event = tr_find_event(counter);
    if (event)
        return tr_check_event(event, error);
    if (strcmp(counter, VALGRIND) != 0)
        return tr_fail(error, TR_ERROR_USAGE, "there is no such counter for this processor");
    g_autofree char *path = g_find_program_in_path(VALGRIND);
    return path || tr_fail(error, TR_ERROR_USAGE, "valgrind is not on the PATH");
}

const char *tr_choose_counter(GError **error)
{
    const char *named = g_getenv(TR_COUNTER_VARIABLE);
    if (named && *named) {
        if (check_counter(named, error))
            return g_intern_string(named);
        g_prefix_error(error, "--count cannot use " TR_COUNTER_VARIABLE "=%s: ", named);
        return NULL;
    }
    g_autoptr(GError) why_not = NULL;
    const char *counter = check_counter("hardware", &why_not) ? "hardware" : VALGRIND;
    if (why_not && !check_counter(VALGRIND, NULL)) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "--count needs valgrind on the PATH, since %s",
                    why_not->message);
        return NULL;
    }
    g_setenv(TR_COUNTER_VARIABLE, counter, true);
    return counter;
}

bool tr_counter_is_exact(const char *counter)
{
    return !tr_find_event(counter);
}

static bool read_rank(const char *folder, const char *counter, GHashTable *functions,
                      GError **error)
{
    if (tr_find_event(counter))
        return tr_read_event_counts(folder, functions, error);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!tr_read_callgrind_counts(path, functions, error))
            return false;
    }
    return true;
}

static bool read_ranks(const char *folder, const char *counter, int expected, GHashTable *functions,
                       GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int ranks = 0;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing)); ranks++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!read_rank(path, counter, functions, error))
            return false;
    }
    return ranks >= MAX(expected, 1) ||
           tr_fail(
               error, TR_ERROR_USAGE,
               "%d of %d ranks were counted; a script has to find its launcher on the PATH that "
               "it is given, or leave that to --launcher",
               ranks, MAX(expected, 1));
}

/* Rounding the running sum keeps the total exact where the functions' counts are shares of it. */
static bool fill_run(tr_run *run, const char *counter, GHashTable *functions, double *total,
                     GError **error)
{
    const tr_event *event = tr_find_event(counter);
    tr_metric metric =
        tr_metric_named(TR_COUNT_METRIC, NULL, event ? event->unit : TR_UNIT_SIMULATED);
    metric.kind = TR_KIND_EXCLUSIVE;
    metric.better = TR_BETTER_LOWER;
    tr_column *column = tr_run_add_column(run, &metric);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, functions);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        g_ptr_array_add(names, name);
    tr_text_sort(names);
    double sum = 0;
    *total = 0;
    for (size_t i = 0; i < names->len; i++) {
        tr_node function = tr_tree_child(run->tree, TR_NO_NODE, tr_str_of(names->pdata[i]), error);
        if (function == TR_NO_NODE)
            return false;
        sum += *(double *)g_hash_table_lookup(functions, names->pdata[i]);
        tr_column_add(column, function, TR_WHOLE_RUN, round(sum) - *total);
        *total = round(sum);
    }
    run->ranks = 1;
    tr_run_finish(run, true);
    return *total > 0 ||
           tr_fail(error, TR_ERROR_INPUT, "the counter has left no counts in %s", run->path);
}

tr_study *tr_collect_counts(const char *folder, const char *counter, int ranks, double *total,
                            GError **error)
{
    g_autoptr(GHashTable) functions = tr_function_counts_new();
    g_autoptr(GPtrArray) runs = tr_runs_new();
    g_ptr_array_add(runs, tr_run_new(folder, counter));
    return read_ranks(folder, counter, ranks, functions, error) &&
                   fill_run(runs->pdata[0], counter, functions, total, error)
               ? tr_study_new(g_steal_pointer(&runs), error)
               : NULL;
}
