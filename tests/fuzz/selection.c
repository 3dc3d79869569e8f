/* Tries the input as each of the small languages: a filter, a query, a formula, a pattern, a growth
 * and a template. */
#include "analysis/model/growth_parse.h"
#include "analysis/select/derive.h"
#include "analysis/select/path_query.h"
#include "formats/profile/names.h"
#include "render/model/models.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static tr_study *small_study(void)
{
    static const char *const NAMES[] = {"main", "solve", "MPI_Send"};
    tr_run *run = tr_run_new("run", "test");
    tr_metric metric = tr_metric_named("time", NULL, "s");
    tr_column *time = tr_run_add_column(run, &metric);
    tr_node row = TR_NO_NODE;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        row = tr_tree_child(run->tree, row, tr_str_of(NAMES[i]), NULL);
        for (int rank = 0; rank < 2; rank++)
            tr_column_add(time, row, tr_run_location(run, (tr_location){.rank = rank}),
                          (double)i + rank);
    }
    tr_run_finish(run, true);
    GPtrArray *runs = tr_runs_new();
    g_ptr_array_add(runs, run);
    return tr_study_new(runs, NULL);
}

static void try_on_models(const tr_tree *tree, const char *text)
{
    g_autoptr(tr_models) models = tr_models_new(tree, "");
    models->dimensions = 2;
    models->parameters[0] = "p";
    models->parameters[1] = "n";
    g_array_append_vals(models->points, &(tr_coordinate){{2, 3}}, 1);
    g_array_append_vals(
        models->kernels,
        &(tr_kernel){
            .metric = "time", .points = g_new0(tr_observation, 1), .count = 1, .pieces = 1},
        1);
    g_autoptr(tr_sink) out = tr_sink_new(NULL);
    tr_render_extrap_text(out, models, text, NULL);
    tr_parse_bound(text, models, &(tr_bound){0}, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(tr_study) study = small_study();
    tr_query_scope scope = {.study = study, .rows = (tr_rows)(size % 3)};
    g_autoptr(tr_expr) filter = tr_expr_parse(study, text, TR_REDUCE_MEAN, true, NULL);
    g_free(filter ? tr_expr_select(filter, scope.rows) : NULL);
    g_free(tr_query(&scope, text, NULL));
    tr_derive(study, text, NULL);
    try_on_models(study->tree, text);

    g_autoptr(GRegex) pattern = tr_name_pattern_new(text, size % 2, NULL);
    g_autoptr(GPtrArray) found = tr_folder_parameters(text);
    if (pattern)
        tr_name_pattern_apply(pattern, text, "runs/app-27cores.json", found);
    return 0;
}
