#include "analysis/scaling/resources.h"

#include "analysis/runs/keys.h"
#include "analysis/runs/repeats.h"
#include "base/text.h"
#include "data/vocabulary/labels.h"

double tr_mean_of_keys(const tr_group *group, const char *keys)
{
    if (!keys)
        return 1;
    g_auto(GStrv) factors = g_strsplit(keys, "*", tr_group_meta(group, keys) ? 1 : -1);
    tr_tally tally = {0};
    for (size_t i = 0; i < group->runs->len; i++) {
        double product = 1;
        for (char **key = factors; *key; key++)
            product *= tr_run_meta(group->runs->pdata[i], *key)->number;
        tr_tally_add(&tally, product);
    }
    return tally.mean;
}

static bool require_factors(const GPtrArray *runs, const char *keys, GError **error)
{
    g_auto(GStrv) factors = g_strsplit(keys, "*", tr_require_key(runs, keys, NULL) ? 1 : -1);
    for (char **key = factors; *key; key++)
        if (!tr_require_numbers(runs, *key, error))
            return false;
    return *factors || tr_require_key(runs, keys, error);
}

/* A new array of the numeric keys of a category, but for those that the user set aside. */
static GPtrArray *keys_of(const tr_scaling *s, tr_category category)
{
    g_autoptr(GPtrArray) numeric = g_ptr_array_new();
    GPtrArray *keys = g_ptr_array_new();
    tr_add_numeric_keys(s->runs->pdata[0], numeric);
    for (size_t k = 0; k < numeric->len; k++) {
        const char *key = numeric->pdata[k];
        if (tr_meaning_of(key, NULL).category == category && !tr_name_is_incidental(key) &&
            !g_ptr_array_find_with_equal_func((GPtrArray *)s->opts.sweep.ignored, key, g_str_equal,
                                              NULL) &&
            tr_require_numbers(s->runs, key, NULL))
            g_ptr_array_add(keys, (char *)key);
    }
    return keys;
}

/* Threads are each rank's, and "tasks per node" are each node's. */
static bool is_for_each(const tr_meaning *inner, const tr_meaning *outer)
{
    return inner->per ? inner->per == outer->counts && !outer->per
                      : inner->counts == TR_RESOURCE_THREADS && outer->counts == TR_RESOURCE_RANKS;
}

/* If two counts that multiply both vary, the x axis alone is not the resources. */
static bool check_is_only_count(tr_scaling *s, const char *x, GError **error)
{
    g_autoptr(GPtrArray) counts = keys_of(s, TR_CATEGORY_COUNT);
    tr_meaning axis = tr_meaning_of(x, NULL);
    const char *other = NULL, *total = NULL;
    for (size_t k = 0; k < counts->len; k++) {
        tr_meaning count = tr_meaning_of(counts->pdata[k], NULL);
        if (!tr_any_group_differs(s->sweep->groups, counts->pdata[k]))
            continue;
        total = count.counts == TR_RESOURCE_CORES && !count.per ? counts->pdata[k] : total;
        bool is_in_nodes = count.counts == TR_RESOURCE_THREADS && axis.counts == TR_RESOURCE_NODES;
        other = is_in_nodes || is_for_each(&count, &axis) || is_for_each(&axis, &count)
                    ? counts->pdata[k]
                    : other;
    }
    s->resource = other && total ? total : x;
    if (!other || total)
        return true;
    g_autofree char *both = g_strconcat(x, "*", other, NULL), *product = tr_text_shell_word(both),
                    *alone = tr_text_shell_word(x);
    return tr_fail(
        error, TR_ERROR_USAGE,
        "both %s and %s vary; pass --resource %s if they multiply, or else --resource %s", x, other,
        product, alone);
}

/* "npx" may count processes or points, and is only one of their factors if "npy" varies too. */
static bool check_is_no_grid_side(const tr_scaling *s, const char *x, GError **error)
{
    if (!tr_name_is(TR_LABEL_GRID_SIDE, x))
        return true;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GString) product = g_string_new(x);
    tr_add_numeric_keys(s->runs->pdata[0], keys);
    for (size_t k = 0; k < keys->len; k++) {
        const char *key = keys->pdata[k];
        if (strcmp(key, x) != 0 && tr_name_is(TR_LABEL_GRID_SIDE, key) &&
            tr_any_group_differs(s->sweep->groups, key))
            g_string_append_printf(product, "*%s", key);
    }
    return product->len == strlen(x) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "several sides of a grid vary; pass --resource '%s' if they multiply to the "
                   "processes, or else --resource with the key that counts those",
                   product->str);
}

/* A table's rows may be of several problems, each on counts of its own. */
static bool check_size_is_fixed(const tr_scaling *s, GError **error)
{
    g_autoptr(GPtrArray) sizes = keys_of(s, TR_CATEGORY_SIZE);
    for (size_t k = 0; k < sizes->len; k++) {
        const char *key = sizes->pdata[k];
        for (size_t g = 0;
             strcmp(key, s->sweep->x_keys->pdata[0]) != 0 && g < s->sweep->points->len; g++) {
            const GPtrArray *points = s->sweep->points->pdata[g];
            g_autofree char *word = tr_text_shell_word(key);
            if (tr_mean_of_keys(points->pdata[points->len - 1], key) >
                tr_mean_of_keys(points->pdata[0], key))
                return tr_fail(
                    error, TR_ERROR_USAGE,
                    "%s grows with %s, but strong scaling has one problem; pass --scaling "
                    "weak, --group-by %s, or --ignore-key %s if it is not the problem's size",
                    key, s->resource, word, word);
        }
    }
    return true;
}

/* People run more steps on more resources, to keep the runs long enough to time. */
static bool check_steps_are_fixed(const tr_scaling *s, GError **error)
{
    const double tolerance = 1.2; /* an adaptive step may vary with the rounding */
    const tr_metric *metric = s->opts.quantity.measure.metric;
    if (!metric || !metric->is_time ||
        tr_meaning_of(metric->family, NULL).coverage == TR_COVERS_STEP ||
        metric->kind == TR_KIND_OTHER)
        return true;
    g_autoptr(GPtrArray) settings = keys_of(s, TR_CATEGORY_SETTING);
    for (size_t k = 0; k < settings->len; k++) {
        const char *key = settings->pdata[k];
        if (!tr_name_is(TR_LABEL_STEPS, key) || strcmp(key, s->sweep->x_keys->pdata[0]) == 0)
            continue;
        for (size_t g = 0; g < s->sweep->points->len; g++) {
            const GPtrArray *points = s->sweep->points->pdata[g];
            double ratio = tr_mean_of_keys(points->pdata[points->len - 1], key) /
                           tr_mean_of_keys(points->pdata[0], key);
            g_autofree char *word = tr_text_shell_word(key);
            if (ratio > tolerance || ratio < 1 / tolerance)
                return tr_fail(error, TR_ERROR_USAGE,
                               "%s changes with %s; pass --work %s to compare the time for each "
                               "step, or --ignore-key %s if the runs solve one problem",
                               key, s->resource, word, word);
        }
    }
    return true;
}

static bool fail_without_count(const char *x, bool is_number, GError **error)
{
    g_autofree char *word = tr_text_shell_word(x);
    return is_number
               ? tr_fail(error, TR_ERROR_USAGE,
                         "only %s varies; pass --resource %s if that counts the processes, "
                         "--scaling throughput if it is the work, or -x %s if neither changes",
                         x, word, word)
               : tr_fail(error, TR_ERROR_USAGE,
                         "%s varies, but no count of resources does; pass --scaling compare, or "
                         "--resource with the key that counts them",
                         x);
}

bool tr_settle_resource(tr_scaling *s, tr_notes *notes, GError **error)
{
    const char *x = s->sweep->x_keys->pdata[0];
    tr_scaling_kind kind = s->opts.kind;
    s->resource = s->opts.resource;
    if (s->resource)
        return require_factors(s->runs, s->resource, error);
    if (kind == TR_SCALING_COMPARE)
        return true;
    tr_category category = tr_meaning_of(x, NULL).category;
    bool is_number = tr_require_numbers(s->runs, x, NULL),
         is_size =
             (category == TR_CATEGORY_SIZE && strlen(x) > 1) || category == TR_CATEGORY_AMOUNT,
         is_guess =
             s->opts.sweep.x_keys->len == 0 && !s->opts.baseline && kind != TR_SCALING_THROUGHPUT;
    if (is_guess && (!is_number || (is_size && kind == TR_SCALING_STRONG)))
        return fail_without_count(x, is_number, error);
    if (!is_number) {
        tr_note(notes,
                "%s is not a number, so all points count as having the same resources; --resource "
                "names a key for them",
                x);
        return true;
    }
    s->resource = "ranks";
    if (is_size || kind == TR_SCALING_THROUGHPUT)
        return true;
    return check_is_no_grid_side(s, x, error) && check_is_only_count(s, x, error) &&
           (kind != TR_SCALING_STRONG || s->opts.work || !tr_scaling_is_of_table(s) ||
            (check_size_is_fixed(s, error) && check_steps_are_fixed(s, error)));
}

const char *tr_key_that_counts(const tr_scaling *s, tr_resource resource)
{
    g_autoptr(GPtrArray) counts = keys_of(s, TR_CATEGORY_COUNT);
    for (size_t k = 0; k < counts->len; k++) {
        const char *key = counts->pdata[k];
        tr_meaning count = tr_meaning_of(key, NULL);
        /* A run whose file does not say has one rank. */
        bool is_stated = strcmp(key, "ranks") != 0 || tr_any_group_differs(s->sweep->groups, key);
        bool is_same_part =
            resource != TR_RESOURCE_THREADS || tr_any_group_differs(s->sweep->groups, key);
        if (count.counts == resource && !count.per && is_stated && is_same_part)
            return key;
    }
    if (!s->resource)
        return NULL;
    tr_meaning axis = tr_meaning_of(s->resource, NULL);
    bool lies_within = axis.per
                           ? axis.per == resource
                           : axis.counts == TR_RESOURCE_THREADS && !strchr(s->resource, '*') &&
                                 (resource == TR_RESOURCE_RANKS || resource == TR_RESOURCE_NODES);
    return lies_within ? NULL : s->resource;
}
