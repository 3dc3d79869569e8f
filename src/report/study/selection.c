/* From a choice of runs, keys and metric to what the analyses take; and the findings about it. */
#include "analysis/runs/keys.h"
#include "analysis/runs/repeats.h"
#include "report/study/parts.h"

/* The keys in which the runs of a group may differ: those that the user named, those that are
 * incidental in the whole study though they may not look so in a few runs, and whatever the
 * grouping takes together. */
static void list_ignored(const tr_selection *s, const GPtrArray *keys, GPtrArray *ignored)
{
    const tr_study_part *part = s->part;
    const GPtrArray *runs = s->study.runs, *asked = part->asked.scaling.sweep.ignored;
    for (size_t k = 0; k < asked->len; k++)
        if (!tr_lists_key(keys, asked->pdata[k]) && tr_require_key(runs, asked->pdata[k], NULL))
            g_ptr_array_add(ignored, asked->pdata[k]);
    g_autoptr(GPtrArray) groups = tr_group_runs(runs, keys, NULL);
    g_autoptr(GArray) varying = tr_varying_keys(runs);
    for (size_t k = 0; k < varying->len; k++) {
        const tr_key *key = &g_array_index(varying, tr_key, k);
        if (tr_lists_key(keys, key->name) || tr_lists_key(ignored, key->name) ||
            tr_key_is_incidental(key, runs))
            continue;
        g_autoptr(GPtrArray) values = tr_key_values(part->study->runs, key->name);
        if (tr_any_group_differs(groups, key->name) ||
            tr_key_is_incidental(&(tr_key){key->name, values}, part->study->runs))
            g_ptr_array_add(ignored, (char *)key->name);
    }
}

/* A key that none of the runs has tells none of them apart. */
static void sort_keys(tr_selection *s, const GPtrArray *grouping)
{
    GPtrArray *keys = g_ptr_array_new(), *x_keys = g_ptr_array_new(), *group_by = g_ptr_array_new(),
              *ignored = g_ptr_array_new();
    for (size_t k = 0; k < grouping->len; k++)
        if (tr_require_key(s->study.runs, grouping->pdata[k], NULL))
            g_ptr_array_add(keys, grouping->pdata[k]);
    for (size_t k = 0; k < s->part->x_keys->len; k++)
        if (tr_lists_key(keys, s->part->x_keys->pdata[k]))
            g_ptr_array_add(x_keys, s->part->x_keys->pdata[k]);
    for (size_t k = 0; k < keys->len; k++)
        if (!tr_lists_key(x_keys, keys->pdata[k]))
            g_ptr_array_add(group_by, keys->pdata[k]);
    list_ignored(s, keys, ignored);
    s->grouping = keys;
    s->opts.sweep = (tr_sweep_opts){x_keys, group_by, ignored};
}

static bool require_metric(const tr_selection *s, GError **error)
{
    for (size_t i = 0; i < s->study.runs->len; i++)
        if (tr_measure_column(&s->measure, tr_study_run(&s->study, i)))
            return true;
    return tr_fail(error, TR_ERROR_USAGE, "none of the chosen runs has the metric '%s'",
                   s->measure.metric->name);
}

tr_selection *tr_selection_new(const tr_study_part *part, tr_page *page, const GPtrArray *runs,
                               const GPtrArray *grouping, size_t measure, GError **error)
{
    g_autoptr(tr_selection) s = g_new(tr_selection, 1);
    *s = (tr_selection){.part = part,
                        .page = page,
                        .study = *part->study,
                        .measure = g_array_index(part->measures, tr_measure, measure),
                        .opts = part->asked.scaling,
                        .findings =
                            g_ptr_array_new_with_free_func((GDestroyNotify)tr_study_finding_free)};
    s->study.runs = g_ptr_array_ref((GPtrArray *)runs);
    s->adds_up = tr_measure_adds_up(&s->measure, &s->study);
    s->opts.quantity = (tr_quantity){.measure = s->measure,
                                     .is_default = measure == 0 && part->asked.metrics->len == 0};
    if (measure > 0) { /* --better and --ideal speak of the main metric */
        s->opts.better = TR_BETTER_UNKNOWN;
        s->opts.ideal = TR_IDEAL_UNSTATED;
    }
    sort_keys(s, grouping);
    if (!require_metric(s, error))
        return NULL;
    if (part->x_keys->len == 0 || s->opts.sweep.x_keys->len < part->x_keys->len)
        return g_steal_pointer(&s);
    s->sweep = tr_sweep_new(runs, &s->opts.sweep, NULL, error);
    return s->sweep ? g_steal_pointer(&s) : NULL;
}

void tr_selection_free(tr_selection *s)
{
    g_ptr_array_unref(s->findings);
    g_ptr_array_unref(s->study.runs);
    g_clear_pointer(&s->sweep, tr_sweep_free);
    g_ptr_array_unref((GPtrArray *)s->grouping);
    g_ptr_array_unref((GPtrArray *)s->opts.sweep.x_keys);
    g_ptr_array_unref((GPtrArray *)s->opts.sweep.group_by);
    g_ptr_array_unref((GPtrArray *)s->opts.sweep.ignored);
    g_free(s);
}

bool tr_are_of_one_series(const tr_selection *s, const tr_run *a, const tr_run *b)
{
    const GPtrArray *keys = s->opts.sweep.group_by;
    for (size_t k = 0; k < keys->len; k++)
        if (tr_meta_compare(tr_run_meta(a, keys->pdata[k]), tr_run_meta(b, keys->pdata[k])) != 0)
            return false;
    return true;
}

void tr_put_runs(const tr_selection *s, const char *key, const GPtrArray *runs)
{
    g_autofree uint32_t *indices = g_new(uint32_t, runs->len);
    for (size_t i = 0; i < runs->len; i++)
        indices[i] = GPOINTER_TO_UINT(g_hash_table_lookup(s->part->run_index, runs->pdata[i]));
    tr_page_put_indices(s->page, key, indices, runs->len);
}

double tr_mean_whole(const tr_selection *s, const GPtrArray *runs)
{
    tr_tally whole = {0};
    for (size_t i = 0; s->adds_up && i < runs->len; i++)
        tr_tally_add(&whole, tr_whole_run(runs->pdata[i], &s->measure, true));
    return whole.mean > 0 ? whole.mean : NAN;
}

tr_study_finding *tr_add_study_finding(const tr_selection *s, const char *topic, const char *label,
                                       char *text, const tr_group *runs)
{
    tr_study_finding *finding = g_new0(tr_study_finding, 1);
    finding->topic = g_strconcat(topic, *label ? ", " : "", label, NULL);
    finding->text = text;
    finding->runs = g_ptr_array_ref(runs->runs);
    finding->region = TR_NO_NODE;
    g_ptr_array_add(s->findings, finding);
    return finding;
}

void tr_study_finding_free(tr_study_finding *finding)
{
    g_free(finding->topic);
    g_free(finding->text);
    g_ptr_array_unref(finding->runs);
    g_clear_pointer(&finding->baseline, g_ptr_array_unref);
    g_free(finding->row);
    g_free(finding->series);
    g_free(finding->if_strong);
    g_free(finding->if_weak);
    g_free(finding);
}

static void put_finding(const tr_selection *s, const tr_study_finding *f)
{
    tr_json_writer *w = &s->page->json;
    tr_json_open(w, NULL, '{');
    tr_page_put_name(s->page, "topic", f->topic);
    tr_page_put_name(s->page, "text", f->text);
    tr_json_put_text(w, "view", f->view);
    tr_put_runs(s, "runs", f->runs);
    if (f->baseline)
        tr_put_runs(s, "baseline", f->baseline);
    if (f->region != TR_NO_NODE)
        tr_json_put_number(w, "region", s->part->folding.target[f->region]);
    tr_json_put_text(w, "kind", f->kind);
    tr_page_put_name(s->page, "row", f->row);
    tr_page_put_name(s->page, "series", f->series);
    tr_json_open(w, "target", '[');
    for (size_t k = 0; k < TR_MAX_PARAMETERS && f->parameters[k]; k++) {
        tr_json_open(w, NULL, '[');
        tr_page_put_name(s->page, NULL, f->parameters[k]);
        tr_json_put_number(w, NULL, f->target.x[k]);
        tr_json_close(w, ']');
    }
    tr_json_close(w, ']');
    tr_page_put_name(s->page, "strong", f->if_strong);
    tr_page_put_name(s->page, "weak", f->if_weak);
    tr_json_close(w, '}');
}

void tr_put_findings(const tr_selection *s)
{
    tr_json_open(&s->page->json, "findings", '[');
    for (size_t i = 0; i < s->findings->len; i++) {
        const tr_study_finding *f = s->findings->pdata[i];
        put_finding(s, f);
        g_autofree char *link = tr_page_link("view", f->view, NULL);
        if (s->is_usual && !f->is_spare)
            tr_page_finding(s->page, f->topic, link, f->text);
    }
    tr_json_close(&s->page->json, ']');
}
