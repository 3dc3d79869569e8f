/* The questions of a served study. Each names a selection:
 *
 *     {"runs": [0, 1, 4], "keys": [0, 2], "metric": 0}
 *
 * These are indices into the page's own lists, so a question reaches no file and no option. */
#include "report/questions.h"

#include "report/study/parts.h"

static bool is_index(const tr_json *value, size_t count)
{
    return value && value->type == TR_JSON_NUMBER && value->number >= 0 &&
           value->number < (double)count && value->number == floor(value->number);
}

static bool take_index(const tr_json *question, const char *key, size_t count, size_t *index,
                       GError **error)
{
    const tr_json *value = tr_json_get(question, key, TR_JSON_NUMBER);
    if (!is_index(value, count))
        return tr_fail(error, TR_ERROR_USAGE, "'%s' has to be a whole number below %zu", key,
                       count);
    *index = (size_t)value->number;
    return true;
}

/* Appends the items of `all` that the member `key` lists. */
static bool take_items(const tr_json *question, const char *key, const GPtrArray *all,
                       GPtrArray *chosen, GError **error)
{
    const tr_json *list = tr_json_get(question, key, TR_JSON_ARRAY);
    if (!list)
        return tr_fail(error, TR_ERROR_USAGE, "the question lacks the list '%s'", key);
    g_autofree bool *is_taken = g_new0(bool, all->len + 1);
    TR_JSON_EACH (item, list) {
        if (!is_index(item, all->len) || is_taken[(size_t)item->number])
            return tr_fail(error, TR_ERROR_USAGE, "'%s' has to list different numbers below %u",
                           key, all->len);
        is_taken[(size_t)item->number] = true;
        g_ptr_array_add(chosen, all->pdata[(size_t)item->number]);
    }
    return true;
}

static tr_selection *take_selection(const tr_study_part *part, tr_page *answer,
                                    const tr_json *question, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new(), grouping = g_ptr_array_new();
    size_t measure = 0;
    bool ok = take_items(question, "runs", part->study->runs, runs, error) &&
              take_items(question, "keys", part->keys, grouping, error) &&
              take_index(question, "metric", part->measures->len, &measure, error) &&
              (runs->len > 0 || tr_fail(error, TR_ERROR_USAGE, "the question names no run"));
    return ok ? tr_selection_new(part, answer, runs, grouping, measure, error) : NULL;
}

static tr_model_request models_wanted(const tr_json *question, size_t most_series)
{
    return (tr_model_request){.series = tr_json_string_in(question, "series"),
                              .most_series = most_series,
                              .target = tr_json_get(question, "target", TR_JSON_OBJECT)};
}

/* {"metric"} */
static bool answer_values(tr_page *answer, void *data, const tr_json *question, GError **error)
{
    const tr_study_part *part = data;
    size_t measure = 0;
    if (!take_index(question, "metric", part->measures->len, &measure, error))
        return false;
    tr_put_measure(part, answer, measure);
    return true;
}

/* A selection, and perhaps a "target". */
static bool answer_findings(tr_page *answer, void *part, const tr_json *question, GError **error)
{
    g_autoptr(tr_selection) s = take_selection(part, answer, question, error);
    if (!s)
        return false;
    tr_find_costs(s);
    tr_find_scaling(s);
    tr_model_request request = models_wanted(question, TR_FORECAST_FINDINGS);
    request.only_findings = true;
    if (!tr_report_models(s, &request, error))
        return false;
    tr_put_findings(s);
    return true;
}

/* A selection, and a "run" of the series that is wanted. */
static bool answer_scaling(tr_page *answer, void *data, const tr_json *question, GError **error)
{
    const tr_study_part *part = data;
    size_t run = 0;
    if (!take_index(question, "run", part->study->runs->len, &run, error))
        return false;
    g_autoptr(tr_selection) s = take_selection(part, answer, question, error);
    return s && tr_report_scaling(s, tr_study_run(part->study, run), error);
}

/* A selection, and perhaps the label of a "series" and a "target". */
static bool answer_models(tr_page *answer, void *part, const tr_json *question, GError **error)
{
    g_autoptr(tr_selection) s = take_selection(part, answer, question, error);
    tr_model_request request = models_wanted(question, 1);
    return s && tr_report_models(s, &request, error);
}

void tr_offer_study(tr_page *page, tr_study_part *part)
{
    tr_page_offer(page, "values", answer_values, part, (GDestroyNotify)tr_study_part_free);
    tr_page_offer(page, "findings", answer_findings, part, NULL);
    tr_page_offer(page, "scaling", answer_scaling, part, NULL);
    tr_page_offer(page, "models", answer_models, part, NULL);
}
