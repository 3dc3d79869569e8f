#include "analysis/runs/keys.h"

#include "report/study/parts.h"

enum { MAX_RUNS = 20000 };

/* What the runs, the scaling and the models may take of the data; the tree gets the rest. */
static const size_t RESERVED_BYTES = 2500000;

void tr_put_group_runs(const tr_study_report *r, const char *key, const tr_group *group)
{
    g_autofree uint32_t *runs = g_new(uint32_t, group->runs->len);
    for (size_t i = 0; i < group->runs->len; i++)
        runs[i] = GPOINTER_TO_UINT(g_hash_table_lookup(r->run_index, group->runs->pdata[i]));
    tr_page_put_indices(r->page, key, runs, group->runs->len);
}

/* The page has both views of a metric, so its twins would only repeat it. */
static void add_measure(GArray *measures, tr_measure measure, const tr_study *study)
{
    for (size_t m = 0; m < measures->len; m++)
        if (tr_metrics_are_twins(g_array_index(measures, tr_measure, m).metric, measure.metric))
            return;
    measure.view = TR_VIEW_EXCLUSIVE;
    if (!tr_measure_check(&measure, study, NULL))
        measure.view = TR_VIEW_STORED;
    g_array_append_val(measures, measure);
}

static GArray *choose_measures(const tr_study *study, const GPtrArray *names, GError **error)
{
    g_autoptr(GArray) measures = g_array_new(false, false, sizeof(tr_measure));
    size_t named = names ? names->len : 0;
    for (size_t i = 0; i < MAX(named, 1); i++) {
        tr_measure measure = {0};
        if (!tr_measure_find(&measure, study, named > 0 ? names->pdata[i] : NULL, error))
            return NULL;
        add_measure(measures, measure, study);
    }
    for (size_t m = 0; named == 0 && m < study->metrics->len; m++)
        add_measure(measures, (tr_measure){.metric = study->metrics->pdata[m]}, study);
    return g_steal_pointer(&measures);
}

static GPtrArray *copy_of(const GPtrArray *keys)
{
    GPtrArray *copy = g_ptr_array_new();
    for (size_t k = 0; keys && k < keys->len; k++)
        g_ptr_array_add(copy, keys->pdata[k]);
    return copy;
}

/* What the metadata calls the experiment, or else the one file or folder that holds the runs. */
static char *title_of(const GPtrArray *runs)
{
    char *title = tr_experiment_title(&(tr_group){.runs = (GPtrArray *)runs}, TR_SCALING_UNKNOWN);
    const tr_run *first = runs->pdata[0];
    g_autofree char *folder = g_path_get_dirname(first->path);
    bool is_one_file = true, is_one_folder = strspn(folder, "./") < strlen(folder);
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        is_one_file &= strcmp(run->path, first->path) == 0;
        is_one_folder &= !strchr(run->name, '/');
    }
    if (!g_str_has_prefix(title, "Runs") || !(is_one_file || is_one_folder))
        return title;
    g_free(title);
    return g_path_get_basename(is_one_file ? first->path : folder);
}

static void introduce(const tr_study_report *r)
{
    const GPtrArray *runs = r->study->runs;
    g_autofree char *title = title_of(runs);
    tr_page_suggest_title(r->page, title);
    if (runs->len > 1)
        tr_page_count(r->page, runs->len, "run");
    tr_page_count(r->page, r->study->tree->count, "region");
    for (size_t k = 0; r->sweep && k < r->sweep->x_keys->len; k++) {
        g_autoptr(GPtrArray) values = tr_key_values(runs, r->sweep->x_keys->pdata[k]);
        g_autofree char *described = tr_describe_values(values);
        tr_page_fact(r->page, "%s: %s", (char *)r->sweep->x_keys->pdata[k], described);
    }
}

static void clear_report(tr_study_report *r)
{
    g_clear_pointer(&r->sweep, tr_sweep_free);
    g_clear_pointer(&r->model_sweep, tr_sweep_free);
    tr_folding_clear(&r->folding);
    g_hash_table_unref(r->run_index);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_study_report, clear_report)

static const tr_group *last_point(const tr_sweep *sweep)
{
    const GPtrArray *points = sweep->points->pdata[sweep->points->len - 1];
    return points->pdata[points->len - 1];
}

/* They are a convenience, so they get what the values have left, and grow with the page. */
static void report_cuts(const tr_study_report *r)
{
    enum { MIN_BYTES = 150 * 1000, MAX_BYTES = 500 * 1000 };
    size_t bytes = CLAMP((TR_PAGE_DATA_BYTES - tr_page_room(r->page)) / 2, MIN_BYTES, MAX_BYTES);
    tr_json_open(&r->page->json, "cuts", '{');
    tr_report_costs_of_cuts(r, bytes);
    tr_report_scaling_of_cuts(r, bytes);
    tr_report_models_of_cuts(r, bytes);
    tr_json_close(&r->page->json, '}');
}

bool tr_report_study(tr_page *page, const tr_study *study, const tr_study_report_opts *opts,
                     GError **error)
{
    if (study->runs->len > MAX_RUNS)
        return tr_fail(error, TR_ERROR_USAGE,
                       "%u runs are more than the limit of %d for a page; choose some with --where",
                       study->runs->len, MAX_RUNS);
    g_autoptr(GArray) measures = choose_measures(study, opts->metrics, error);
    if (!measures)
        return false;
    g_autoptr(GPtrArray) x_keys = copy_of(opts->scaling.sweep.x_keys);
    g_autoptr(GPtrArray) group_by = copy_of(opts->scaling.sweep.group_by);
    g_autoptr(GPtrArray) ignored = copy_of(opts->scaling.sweep.ignored);
    g_auto(tr_study_report) r = {.page = page,
                                 .study = study,
                                 .measure = g_array_index(measures, tr_measure, 0),
                                 .opts = opts->scaling,
                                 .run_index = g_hash_table_new(NULL, NULL)};
    r.adds_up = tr_measure_adds_up(&r.measure, study);
    r.opts.quantity = (tr_quantity){.measure = r.measure, .is_default = opts->metrics->len == 0};
    r.opts.sweep = (tr_sweep_opts){x_keys, group_by, ignored};
    for (size_t i = 0; i < study->runs->len; i++)
        g_hash_table_insert(r.run_index, study->runs->pdata[i], GSIZE_TO_POINTER(i));
    if (!tr_find_series(&r, error))
        return false;
    g_autoptr(GPtrArray) groups = tr_group_runs(study->runs, group_by, NULL);
    r.focus = r.sweep ? last_point(r.sweep) : groups->pdata[groups->len - 1];
    tr_measure_note_surprises(&r.measure, study, page->notes);
    size_t reserved = study->runs->len > 1 ? RESERVED_BYTES : RESERVED_BYTES / 10;
    tr_fold_tree(&r, tr_page_room(page) - MIN(reserved, tr_page_room(page)));

    introduce(&r);
    tr_json_open(&page->json, "study", '{');
    tr_report_costs(&r);
    if (!tr_report_scaling(&r, error))
        return false;
    g_autoptr(GPtrArray) asked_x = copy_of(opts->scaling.sweep.x_keys);
    g_autoptr(GPtrArray) asked_groups = copy_of(opts->scaling.sweep.group_by);
    tr_report_models(&r, &(tr_sweep_opts){asked_x, asked_groups, ignored});
    tr_report_runs(&r);
    tr_json_put_text(&page->json, "command", opts->command);
    tr_page_put_names(page, "askedGrouping", asked_groups);
    tr_report_values(&r, measures);
    report_cuts(&r);
    tr_json_close(&page->json, '}');
    return true;
}
