#include "analysis/scaling/experiment.h"

#include "analysis/runs/keys.h"
#include "base/text.h"

static const struct {
    const char *name;
    const char *x_keys[4], *constants[3];
} KINDS[] = {
    [TR_SCALING_UNKNOWN] = {"unknown", {NULL}, {NULL}},
    [TR_SCALING_STRONG] = {"strong", {"n_nodes", "n_resources"}, {"total_problem_size"}},
    [TR_SCALING_WEAK] = {"weak",
                         {"n_nodes", "n_resources", "total_problem_size"},
                         {"process_problem_size"}},
    [TR_SCALING_THROUGHPUT] = {"throughput", {"total_problem_size"}, {"n_resources", "n_nodes"}},
    [TR_SCALING_COMPARE] = {"compare", {NULL}, {NULL}},
};

const char *tr_scaling_name(tr_scaling_kind kind)
{
    return KINDS[kind].name;
}

/* A spec looks like "['~cuda+mpi+rocm+strong~weak']". */
static bool spec_has(const tr_run *run, const char *variant)
{
    const tr_meta *spec = tr_run_meta(run, "benchpark_spec");
    size_t size = strlen(variant);
    for (const char *p = spec ? spec->text : ""; (p = strchr(p, '+'));)
        if (strncmp(++p, variant, size) == 0 && !g_ascii_isalnum(p[size]) && p[size] != '_')
            return true;
    return false;
}

static tr_scaling_kind kind_of(const tr_run *run)
{
    const tr_meta *stated = tr_run_meta(run, "scaling");
    for (tr_scaling_kind kind = TR_SCALING_STRONG; stated && kind <= TR_SCALING_COMPARE; kind++)
        if (g_ascii_strcasecmp(stated->text, KINDS[kind].name) == 0)
            return kind;
    for (tr_scaling_kind kind = TR_SCALING_STRONG; kind <= TR_SCALING_THROUGHPUT; kind++)
        if (spec_has(run, KINDS[kind].name))
            return kind;
    return TR_SCALING_UNKNOWN;
}

bool tr_stated_scaling(const GPtrArray *runs, tr_scaling_kind *kind, GError **error)
{
    const tr_run *first = runs->pdata[0];
    *kind = kind_of(first);
    for (size_t i = 1; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        if (kind_of(run) != *kind)
            return tr_fail(
                error, TR_ERROR_USAGE,
                "the scaling is %s in %s but %s in %s; choose the runs of one study with "
                "--where, as in --where benchpark_spec~[+]strong",
                KINDS[*kind].name, first->path, KINDS[kind_of(run)].name, run->path);
    }
    return true;
}

static bool all_have(const GPtrArray *runs, const char *key)
{
    for (size_t i = 0; i < runs->len; i++)
        if (!tr_run_meta(runs->pdata[i], key))
            return false;
    return true;
}

void tr_add_usual_x_keys(const GPtrArray *runs, tr_scaling_kind kind, GPtrArray *keys)
{
    for (const char *const *key = KINDS[kind].x_keys; *key; key++)
        if (!all_have(runs, *key))
            return;
    for (const char *const *key = KINDS[kind].x_keys; *key; key++)
        g_ptr_array_add(keys, (char *)*key);
}

void tr_add_cluster_key(const GPtrArray *runs, GPtrArray *keys)
{
    const char *key = all_have(runs, "cluster") ? "cluster" : "host.cluster";
    if (all_have(runs, "benchpark_spec") &&
        !tr_group_agrees(&(tr_group){.runs = (GPtrArray *)runs}, key) &&
        !g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
        g_ptr_array_add(keys, (char *)key);
}

static bool check_constant(const tr_sweep *sweep, const char *key, const GPtrArray *ignored,
                           GError **error)
{
    if (g_ptr_array_find_with_equal_func(sweep->x_keys, key, g_str_equal, NULL) ||
        g_ptr_array_find_with_equal_func((GPtrArray *)ignored, key, g_str_equal, NULL))
        return true;
    for (size_t g = 0; g < sweep->groups->len; g++) {
        const tr_group *group = sweep->groups->pdata[g];
        if (tr_group_agrees(group, key))
            continue;
        g_autoptr(GPtrArray) values = tr_key_values(group->runs, key);
        g_autofree char *found = tr_describe_values(values);
        return tr_fail(
            error, TR_ERROR_USAGE,
            "%s should be the same throughout this study, but is %s; pass it to --where, "
            "--group-by or --ignore-key",
            key, found);
    }
    return true;
}

bool tr_check_constants(const tr_sweep *sweep, tr_scaling_kind kind, const GPtrArray *ignored,
                        GError **error)
{
    static const char *const IDENTITY[] = {"application_name", "version", "scaling-factor", NULL};
    for (const char *const *key = KINDS[kind].constants; *key; key++)
        if (!check_constant(sweep, *key, ignored, error))
            return false;
    bool is_benchpark = tr_group_meta(sweep->groups->pdata[0], "benchpark_spec");
    for (const char *const *key = IDENTITY; is_benchpark && *key; key++)
        if (!check_constant(sweep, *key, ignored, error))
            return false;
    return true;
}

/* The text that all runs of the group have under `key`, or NULL. */
static const char *shared_text(const tr_group *group, const char *key)
{
    const tr_meta *value = tr_group_meta(group, key);
    return value && *value->text && tr_group_agrees(group, key) ? value->text : NULL;
}

static const char *application_of(const tr_group *group)
{
    const char *name = shared_text(group, "application_name");
    name = name ? name : shared_text(group, "benchmark");
    if (name)
        return name;
    name = shared_text(group, "executable");
    name = name ? name : shared_text(group, "executablepath");
    return name && strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
}

/* NULL without Benchpark's metadata. */
static const char *model_of(const tr_group *group)
{
    static const char *const MODELS[] = {"openmp", "rocm", "cuda"};
    for (size_t i = 0; i < G_N_ELEMENTS(MODELS); i++)
        if (spec_has(group->runs->pdata[0], MODELS[i]))
            return MODELS[i];
    return tr_group_meta(group, "benchpark_spec") ? "mpi" : NULL;
}

static void append_part(GString *out, const char *before, const char *text)
{
    if (text)
        g_string_append(g_string_append(out, before), text);
}

char *tr_experiment_title(const tr_group *group, tr_scaling_kind kind)
{
    const char *application = application_of(group), *cluster = shared_text(group, "cluster");
    GString *title = g_string_new(application ? application : "Runs");
    append_part(title, "+", model_of(group));
    append_part(title, "@", shared_text(group, "version"));
    append_part(title, " on ", cluster ? cluster : shared_text(group, "host.cluster"));
    if (kind == TR_SCALING_UNKNOWN || kind == TR_SCALING_COMPARE)
        return g_string_free(title, false);
    if (strcmp(title->str, "Runs") == 0)
        g_string_printf(title, "%c%s scaling", g_ascii_toupper(*KINDS[kind].name),
                        KINDS[kind].name + 1);
    else
        g_string_append_printf(title, " (%s scaling)", KINDS[kind].name);
    return g_string_free(title, false);
}

char *tr_experiment_subtitle(const tr_group *group, tr_scaling_kind kind)
{
    GString *text = g_string_new(NULL);
    for (const char *const *key = KINDS[kind].constants; *key; key++) {
        g_autofree char *value =
            shared_text(group, *key) ? tr_meta_for_people(tr_group_meta(group, *key)) : NULL;
        append_part(text, text->len ? ", " : "", value);
        append_part(text, " ", value ? tr_key_label(*key) : NULL);
    }
    append_part(text, text->len ? ", " : "", group->label && *group->label ? group->label : NULL);
    return g_string_free(text, text->len == 0);
}

char *tr_safe_file_name(const char *text)
{
    enum { LONGEST = 80 };
    char *name =
        g_strcanon(g_strndup(text, LONGEST), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-", '-');
    if (*name == '.' || *name == '-')
        *name = '_';
    return name;
}

char *tr_experiment_stem(const tr_group *group, tr_scaling_kind kind)
{
    g_autofree char *application =
        tr_safe_file_name(application_of(group) ? application_of(group) : "study");
    GString *stem = g_string_new(application);
    append_part(stem, "_", model_of(group));
    append_part(stem, "_", kind == TR_SCALING_UNKNOWN ? NULL : KINDS[kind].name);
    return g_string_free(stem, false);
}

/* Only leaves get a rate: above them RAJAPerf's counts are those of one child, not of the group. */
static bool add_rate(tr_study *study, tr_run *run, const tr_metric *rate, const tr_measure *terms,
                     GError **error)
{
    g_autofree double *amount = tr_measure_rows(&terms[0], run);
    g_autofree double *repeats = tr_measure_rows(&terms[1], run);
    g_autofree double *time = tr_measure_rows(&terms[2], run);
    tr_column *column = tr_run_column(run, rate, error);
    if (!column)
        return false;
    double seconds = tr_unit_seconds(terms[2].metric->unit);
    for (tr_node row = 0; row < run->rows; row++)
        if (study->tree->end[run->node[row]] == run->node[row] + 1)
            tr_column_add(column, row, TR_WHOLE_RUN,
                          amount[row] * repeats[row] * (double)run->ranks / (time[row] * seconds) /
                              1e9);
    tr_column_finish(column, run, false);
    tr_study_register(study, column);
    return true;
}

bool tr_add_rajaperf_rate(tr_study *study, const char *name, GError **error)
{
    const char *amount = g_strcmp0(name, "Memory Bandwidth (GB/s)") == 0 ? "Bytes/Rep"
                         : g_strcmp0(name, "FLOP Rate (GFLOPS)") == 0    ? "Flops/Rep"
                                                                         : NULL;
    tr_measure terms[3] = {{0}};
    if (!amount || tr_measure_find(&terms[0], study, name, NULL))
        return true;
    if (!tr_measure_find(&terms[0], study, amount, error) ||
        !tr_measure_find(&terms[1], study, "Reps", error) ||
        !tr_measure_find(&terms[2], study, NULL, error))
        return false;
    terms[2].view = TR_VIEW_EXCLUSIVE;
    tr_metric rate = tr_metric_named(name, NULL, NULL);
    rate.kind = TR_KIND_OTHER;
    rate.combine = TR_COMBINE_NONE;
    rate.better = TR_BETTER_HIGHER;
    for (size_t i = 0; i < study->runs->len; i++)
        if (!add_rate(study, study->runs->pdata[i], &rate, terms, error))
            return false;
    return true;
}
