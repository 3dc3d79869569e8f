#include "formats/profile/extrap/experiment.h"

#include "base/bounds.h"
#include "base/number.h"
#include "formats/headings.h"
#include "formats/profile/extrap/nesting.h"

typedef struct {
    tr_metric metric;
    size_t index;
} known_metric;

static const size_t KERNELS = (size_t)TR_MAX_NODES * TR_MAX_METRICS + 1; /* at each point */

tr_experiment *tr_experiment_new(tr_source *source)
{
    tr_experiment *e = g_new(tr_experiment, 1);
    *e = (tr_experiment){.source = source,
                         .parameters = g_ptr_array_new(),
                         .paths = tr_shared_tree_new(),
                         .points = tr_tree_new(),
                         .runs_at = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         .metrics = g_ptr_array_new_with_free_func(g_free),
                         .metrics_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                         .indented = g_array_new(false, false, sizeof(tr_indented)),
                         .counts = g_hash_table_new(NULL, NULL)};
    return e;
}

void tr_experiment_free(tr_experiment *e)
{
    g_ptr_array_unref(e->parameters);
    tr_shared_tree_free(e->paths);
    tr_tree_free(e->points);
    g_ptr_array_unref(e->runs_at);
    g_ptr_array_unref(e->metrics);
    g_hash_table_unref(e->metrics_by_name);
    g_array_unref(e->indented);
    g_hash_table_unref(e->counts);
    g_free(e);
}

bool tr_experiment_add_parameter(tr_experiment *e, tr_str name, GError **error)
{
    g_autofree char *text = tr_str_dup(name);
    const char *interned = g_intern_string(text);
    if (e->parameters->len == TR_MAX_PARAMETERS)
        return tr_fail(error, TR_ERROR_INPUT, "more parameters than the limit of %d",
                       TR_MAX_PARAMETERS);
    if (g_ptr_array_find(e->parameters, interned, NULL))
        return tr_fail(error, TR_ERROR_INPUT, "the parameter '%.60s' is named twice", text);
    g_ptr_array_add(e->parameters, (char *)interned);
    return true;
}

/* The arrow of "operator->" parts nothing. */
static const char *next_arrow(const char *path)
{
    const char *arrow = strstr(path, "->");
    while (arrow && (!arrow[2] || (arrow - path >= 8 && strncmp(arrow - 8, "operator", 8) == 0 &&
                                   strchr("(*-", arrow[2]))))
        arrow = strstr(arrow + 2, "->");
    return arrow;
}

bool tr_experiment_kernel(tr_experiment *e, const char *path, const char *metric,
                          tr_kernel_id *kernel, GError **error)
{
    known_metric *known = g_hash_table_lookup(e->metrics_by_name, metric);
    if (!known && e->metrics->len == TR_MAX_METRICS)
        return tr_fail(error, TR_ERROR_INPUT, "more metrics than the limit of %d", TR_MAX_METRICS);
    if (!known) {
        tr_kind given = e->source->opts->table.kind;
        known = g_new(known_metric, 1);
        *known = (known_metric){
            tr_metric_from_heading(metric, given == TR_KIND_OTHER ? TR_KIND_EXCLUSIVE : given),
            e->metrics->len};
        g_ptr_array_add(e->metrics, known);
        g_hash_table_insert(e->metrics_by_name, (char *)known->metric.full_name, known);
    }
    *kernel = (tr_kernel_id){TR_NO_NODE, &known->metric};
    for (const char *arrow = path; arrow; path = arrow ? arrow + 2 : NULL) {
        arrow = next_arrow(path);
        kernel->path = tr_tree_child(
            e->paths->tree, kernel->path,
            tr_str_trim(arrow ? tr_str_between(path, arrow) : tr_str_of(path)), error);
        if (kernel->path == TR_NO_NODE)
            return false;
    }
    return true;
}

static tr_node point_of(tr_experiment *e, const tr_coordinate *at, GError **error)
{
    g_autoptr(GString) label = g_string_sized_new(64);
    for (size_t k = 0; k < e->parameters->len; k++)
        g_string_append(g_string_append_c(g_string_append(g_string_append(label, k > 0 ? "," : ""),
                                                          e->parameters->pdata[k]),
                                          '='),
                        tr_number_exact(at->x[k]).text);
    tr_node point = tr_tree_child(e->points, TR_NO_NODE, (tr_str){label->str, label->len}, error);
    if (point == e->runs_at->len)
        g_ptr_array_add(e->runs_at, g_array_new(false, false, sizeof(guint)));
    return point;
}

static bool add_run(const tr_experiment *e, tr_node point, const tr_coordinate *at, GError **error)
{
    GArray *places = e->runs_at->pdata[point];
    if (e->source->runs->len == TR_MAX_RUNS_IN_FILE)
        return tr_fail(error, TR_ERROR_INPUT, "more points and repetitions than the limit of %d",
                       TR_MAX_RUNS_IN_FILE);
    g_array_append_val(places, e->source->runs->len);
    g_autofree char *label = g_strdup_printf("%s#%u", e->points->name[point], places->len);
    tr_run *run = tr_source_add_run(e->source, label);
    run->reduced = true;
    tr_metadata_add(&run->metadata, "repetition", tr_number_exact(places->len).text, true);
    for (size_t k = 0; k < e->parameters->len; k++)
        tr_run_add_parameter(run, e->parameters->pdata[k], tr_number_exact(at->x[k]).text);
    return true;
}

static bool add(tr_experiment *e, tr_kernel_id kernel, const tr_coordinate *at,
                const double *values, size_t count, const tr_summary *summary, GError **error)
{
    tr_node point = point_of(e, at, error);
    if (point == TR_NO_NODE)
        return false;
    void *key = GSIZE_TO_POINTER(point * KERNELS +
                                 ((const known_metric *)kernel.metric)->index * (TR_MAX_NODES - 1) +
                                 kernel.path);
    size_t before = GPOINTER_TO_SIZE(g_hash_table_lookup(e->counts, key));
    g_hash_table_insert(e->counts, key, GSIZE_TO_POINTER(before + count));
    const GArray *places = e->runs_at->pdata[point];
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            return tr_fail(error, TR_ERROR_INPUT, "a measurement is not a finite number");
        if (before + i == places->len && !add_run(e, point, at, error))
            return false;
        guint place = g_array_index(places, guint, before + i);
        tr_node row = tr_shared_row(e->paths, e->source->runs, place, kernel.path, error);
        tr_column *column =
            row == TR_NO_NODE ? NULL
                              : tr_run_column(e->source->runs->pdata[place], kernel.metric, error);
        if (!column)
            return false;
        if ((size_t)g_hash_table_size(e->paths->rows) * e->metrics->len >
            10 * (size_t)TR_MAX_TABLE_CELLS)
            return tr_fail(error, TR_ERROR_INPUT,
                           "too many metrics for so many call paths and runs");
        tr_column_add(column, row, TR_WHOLE_RUN, values[i]);
        if (summary)
            tr_column_set_summary(column, row, *summary);
    }
    return true;
}

bool tr_experiment_add(tr_experiment *e, tr_kernel_id kernel, const tr_coordinate *at,
                       const double *values, size_t count, GError **error)
{
    return add(e, kernel, at, values, count, NULL, error);
}

bool tr_experiment_add_summary(tr_experiment *e, tr_kernel_id kernel, const tr_coordinate *at,
                               tr_summary summary, GError **error)
{
    return add(e, kernel, at, &summary.mean, 1, &summary, error);
}

/* A kernel with fewer repetitions than another is missing from the last runs, and not 0 there. */
static void mark_gaps(const tr_experiment *e)
{
    bool has_gaps = false;
    GHashTableIter counts;
    g_hash_table_iter_init(&counts, e->counts);
    for (void *key, *count; g_hash_table_iter_next(&counts, &key, &count);)
        has_gaps |= GPOINTER_TO_SIZE(count) <
                    ((const GArray *)e->runs_at->pdata[GPOINTER_TO_SIZE(key) / KERNELS])->len;
    for (size_t i = 0; has_gaps && i < e->source->runs->len; i++) {
        const tr_run *run = e->source->runs->pdata[i];
        for (size_t c = 0; c < run->columns->len; c++)
            ((tr_column *)run->columns->pdata[c])->metric.has_gaps = true;
    }
}

bool tr_experiment_finish(const tr_experiment *e, GError **error)
{
    if (e->source->runs->len == 0)
        return tr_fail(error, TR_ERROR_INPUT, "%s: the file holds no measurement", e->source->path);
    mark_gaps(e);
    tr_settle_nesting(e);
    return true;
}
