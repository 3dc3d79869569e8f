#include "analysis/runs/keys.h"

#include "report/questions.h"
#include "report/study/parts.h"

enum { MAX_RUNS = 20000, MAX_MODELLED_SERIES = 12, MAX_TARGETS = 8 };

/* What the runs, the scaling and the models may take of the data; the tree gets the rest. */
static const size_t RESERVED_BYTES = 2500000;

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

static void introduce(const tr_study_part *part, tr_page *page)
{
    const GPtrArray *runs = part->study->runs;
    g_autofree char *title = title_of(runs);
    tr_page_suggest_title(page, title);
    if (runs->len > 1)
        tr_page_count(page, runs->len, "run");
    tr_page_count(page, part->study->tree->count, "region");
    for (size_t k = 0; k < part->x_keys->len; k++) {
        g_autoptr(GPtrArray) values = tr_key_values(runs, part->x_keys->pdata[k]);
        g_autofree char *described = tr_describe_values(values);
        tr_page_fact(page, "%s: %s", (char *)part->x_keys->pdata[k], described);
    }
}

void tr_study_part_free(tr_study_part *part)
{
    g_clear_pointer(&part->measures, g_array_unref);
    g_ptr_array_unref(part->keys);
    g_ptr_array_unref(part->x_keys);
    g_ptr_array_unref(part->grouping);
    tr_folding_clear(&part->folding);
    g_hash_table_unref(part->run_index);
    g_free(part);
}

static tr_study_part *make_part(tr_page *page, const tr_study *study,
                                const tr_study_report_opts *opts, GError **error)
{
    g_autoptr(tr_study_part) part = g_new(tr_study_part, 1);
    *part = (tr_study_part){.study = study,
                            .asked = *opts,
                            .measures = choose_measures(study, opts->metrics, error),
                            .keys = g_ptr_array_new(),
                            .x_keys = g_ptr_array_new(),
                            .grouping = g_ptr_array_new(),
                            .run_index = g_hash_table_new(NULL, NULL),
                            .is_served = tr_page_is_served(page)};
    if (!part->measures || !tr_find_series(part, page->notes, error))
        return NULL;
    for (size_t i = 0; i < study->runs->len; i++)
        g_hash_table_insert(part->run_index, study->runs->pdata[i], GSIZE_TO_POINTER(i));
    tr_measure_note_surprises(&g_array_index(part->measures, tr_measure, 0), study, page->notes);
    size_t reserved = study->runs->len > 1 ? RESERVED_BYTES : RESERVED_BYTES / 10;
    tr_fold_tree(part, tr_page_room(page) - MIN(reserved, tr_page_room(page)), page->notes);
    return g_steal_pointer(&part);
}

/* The script needs these to name a command that gives another selection. */
static void put_asked(const tr_study_report_opts *opts, tr_page *page)
{
    tr_json_open(&page->json, "asked", '{');
    tr_page_put_names(page, "groups", opts->scaling.sweep.group_by);
    tr_page_put_names(page, "ignored", opts->scaling.sweep.ignored);
    tr_json_put_flag(&page->json, "metrics", opts->metrics->len > 0);
    tr_json_put_flag(&page->json, "targets", opts->predict->len > 0);
    tr_json_close(&page->json, '}');
}

bool tr_report_study(tr_page *page, const tr_study *study, const tr_study_report_opts *opts,
                     GError **error)
{
    if (study->runs->len > MAX_RUNS)
        return tr_fail(error, TR_ERROR_USAGE,
                       "%u runs are more than the limit of %d for a page; choose some with --where",
                       study->runs->len, MAX_RUNS);
    if (opts->predict->len > MAX_TARGETS)
        return tr_fail(error, TR_ERROR_USAGE,
                       "a page takes --predict at most %d times; `treering model` takes more",
                       MAX_TARGETS);
    g_autoptr(tr_study_part) part = make_part(page, study, opts, error);
    g_autoptr(tr_selection) usual =
        part ? tr_selection_new(part, page, study->runs, part->grouping, 0, error) : NULL;
    if (!usual)
        return false;
    usual->is_usual = true;
    tr_model_request models = {.most_series =
                                   part->is_served ? TR_FORECAST_FINDINGS : MAX_MODELLED_SERIES,
                               .predict = opts->predict};

    introduce(part, page);
    tr_json_open(&page->json, "study", '{');
    put_asked(opts, page);
    tr_put_metadata(part, page);
    tr_find_costs(usual);
    if (!tr_report_scaling(usual, NULL, error) || !tr_report_models(usual, &models, error))
        return false;
    tr_put_findings(usual);
    tr_add_plain_runs(part, page);
    tr_report_values(part, page);
    tr_json_close(&page->json, '}');
    if (part->is_served)
        tr_offer_study(page, g_steal_pointer(&part));
    return true;
}
