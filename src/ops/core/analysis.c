#include "ops/core/analysis.h"

#include "base/text.h"
#include "ops/core/overwrite.h"
#include "report/page.h"

typedef struct {
    void *object;
    GDestroyNotify free;
} kept;

tr_analysis *tr_analysis_new(tr_request *request)
{
    tr_analysis *analysis = g_new(tr_analysis, 1);
    *analysis = (tr_analysis){.request = request,
                              .result = g_malloc0(request->op->result_size),
                              .kept = g_array_new(false, false, sizeof(kept)),
                              .kept_for_run = g_array_new(false, false, sizeof(kept))};
    return analysis;
}

static void free_all(GArray *list)
{
    for (size_t i = list->len; i-- > 0;) {
        kept k = g_array_index(list, kept, i);
        k.free(k.object);
    }
    g_array_set_size(list, 0);
}

void tr_analysis_free(tr_analysis *analysis)
{
    if (!analysis)
        return;
    free_all(analysis->kept);
    g_array_unref(analysis->kept_for_run);
    g_array_unref(analysis->kept);
    g_free(analysis->result);
    tr_request_free(analysis->request);
    g_free(analysis);
}

void *tr_keep_in(GArray *list, void *object, GDestroyNotify free)
{
    if (object)
        g_array_append_vals(list, &(kept){object, free}, 1);
    return object;
}

/* Any other name gets text, which these would pass off as something else. */
static bool check_output_name(const tr_request *request, GError **error)
{
    static GRegex *others;
    const tr_op *op = request->op;
    const char *path = request->output.path;
    if (g_str_equal(path, "-"))
        return tr_fail(error, TR_ERROR_USAGE,
                       "-o takes a file's name, not '-'; `treering %s --help` says what is "
                       "printed without it",
                       op->name);
    if (!op->draw && tr_names_picture(&request->output, NULL))
        return tr_fail(error, TR_ERROR_USAGE, "`%s` draws no chart, so it cannot write %s",
                       op->name, path);
    if (!op->makes_page && tr_is_page_name(path))
        return tr_fail(error, TR_ERROR_USAGE,
                       "`%s` makes no page, so it cannot write %s; `treering report` does",
                       op->name, path);
    return !tr_text_matches(&others,
                            "\\.(jpe?g|gif|webp|tiff?|bmp|e?ps|tex|tsv|xlsx?|ods|parquet|xml|ya?ml|"
                            "gz|bz2|xz|zst|zip)$",
                            path) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "cannot write %s in the format that its name promises; `treering %s --help` "
                   "lists the formats",
                   path, op->name);
}

bool tr_analysis_run(tr_analysis *analysis, GError **error)
{
    tr_request *request = analysis->request;
    const char *path = request->output.path;
    if (path && !(check_output_name(request, error) && tr_spare_inputs(request, path, error)))
        return false;
    request->is_drawn |= tr_names_picture(&request->output, NULL);
    bool ok = request->op->run(request, analysis, error);
    free_all(analysis->kept_for_run);
    return ok;
}

bool tr_keep_table(tr_analysis *analysis, tr_table *table)
{
    ((tr_table_result *)analysis->result)->table = tr_keep(analysis, table, tr_table_free);
    return table;
}

bool tr_write_table(const tr_analysis *analysis, tr_output *out, G_GNUC_UNUSED GError **error)
{
    tr_output_table(out, ((const tr_table_result *)analysis->result)->table);
    return true;
}
