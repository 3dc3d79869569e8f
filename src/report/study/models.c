/* Each region's formula and forecasts: which series have models, and how the page holds them. */
#include "analysis/model/design.h"
#include "analysis/model/views.h"
#include "analysis/runs/keys.h"
#include "analysis/scaling/quantity.h"
#include "base/number.h"
#include "data/model/formula_text.h"
#include "report/study/forecast.h"

/* Once the series so far have taken this much work, the others are left for a question. */
enum { ENOUGH_WORK = 10 * 1000 };

static void put_parameters(const tr_series_models *m)
{
    tr_page *page = m->selection->page;
    const tr_models *models = m->models;
    const tr_kernel *chief = tr_main_kernel(models, m->kernels, 0);
    g_autofree double *values = g_new(double, models->targets->len);
    tr_json_open(&page->json, "parameters", '[');
    for (size_t k = 0; k < models->dimensions; k++) {
        tr_json_open(&page->json, NULL, '{');
        tr_page_put_name(page, "name", models->parameters[k]);
        tr_json_put_number(&page->json, "largest", tr_models_largest(models).x[k]);
        tr_json_put_number(&page->json, "reach", chief->reach.x[k]);
        for (size_t t = 0; t < models->targets->len; t++)
            values[t] = tr_target_of(m, t)->x[k];
        tr_page_put_doubles(page, "targets", values, models->targets->len);
        tr_json_close(&page->json, '}');
    }
    tr_json_close(&page->json, ']');
}

static void put_formulas(const tr_series_models *m)
{
    tr_page *page = m->selection->page;
    tr_json_open(&page->json, "kernels", '[');
    for (const tr_kernel *kernel = m->kernels.first; kernel < m->kernels.end; kernel++) {
        tr_json_open(&page->json, NULL, '{');
        tr_json_put_number(&page->json, "node", m->selection->part->folding.target[kernel->node]);
        if (kernel->pieces > 0) {
            g_autofree char *text =
                tr_kernel_text(kernel, m->models->parameters, TR_NOTATION_SHORT);
            g_autofree char *growth = tr_kernel_growth_text(m->models, kernel);
            bool is_constant = tr_kernel_formula(kernel)->count == 0;
            tr_page_put_name(page, "formula", text);
            tr_page_put_name(page, "growth", growth);
            tr_json_put_number(&page->json, "rss", kernel->quality.rss);
            tr_json_put_number(&page->json, "r2", is_constant ? NAN : kernel->quality.adjusted_r2);
        }
        tr_json_close(&page->json, '}');
    }
    tr_json_close(&page->json, ']');
}

/* For each kernel and target: the forecast and its interval, the measured mean and its margin. */
static void put_forecasts(const tr_series_models *m)
{
    size_t targets = m->models->targets->len;
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    for (const tr_kernel *kernel = m->kernels.first; kernel < m->kernels.end; kernel++) {
        for (size_t t = 0; t < targets; t++) {
            const tr_observation *p = tr_observation_at(kernel, tr_target_of(m, t));
            tr_forecast f = kernel->forecasts[t];
            double row[] = {f.value, f.low, f.high, p ? p->all.mean : NAN, p ? p->margin : NAN};
            g_array_append_vals(numbers, row, G_N_ELEMENTS(row));
        }
    }
    tr_page_put_numbers(m->selection->page, "forecasts", (double *)(void *)numbers->data,
                        numbers->len);
}

static void put_rankings(const tr_series_models *m)
{
    tr_page *page = m->selection->page;
    g_autofree double *totals = g_new(double, m->models->targets->len);
    for (size_t t = 0; t < m->models->targets->len; t++) {
        g_autoptr(GArray) standings = tr_rank_kernels(m->models, m->kernels, t);
        const tr_standing *leader = &g_array_index(standings, tr_standing, 0);
        totals[t] = leader->then / leader->share_then;
    }
    tr_page_put_numbers(page, "totals", totals, m->models->targets->len);

    g_autoptr(GArray) by_growth = tr_rank_kernels(m->models, m->kernels, SIZE_MAX);
    g_autofree tr_node *nodes = g_new(tr_node, by_growth->len);
    for (size_t i = 0; i < by_growth->len; i++)
        nodes[i] = m->selection->part->folding
                       .target[g_array_index(by_growth, tr_standing, i).kernel->node];
    tr_page_put_indices(page, "byGrowth", nodes, by_growth->len);
}

static void put_result(const tr_series_models *m)
{
    const tr_selection *s = m->selection;
    tr_json_writer *w = &s->page->json;
    tr_json_open(w, NULL, '{');
    tr_page_put_name(s->page, "label", m->runs->label);
    tr_page_put_names(s->page, "notes", m->notes);
    tr_json_put_text(w, "kind", tr_kind_name(tr_measure_kind(&s->measure)));
    tr_json_put_number(w, "asked", (double)m->asked);
    tr_json_put_number(w, "unfitted", (double)m->unfitted);
    put_parameters(m);
    put_formulas(m);
    put_forecasts(m);
    put_rankings(m);
    tr_json_close(w, '}');
}

static int by_first_parameter(const void *left, const void *right, void *m)
{
    double a = tr_target_of(m, *(const size_t *)left)->x[0],
           b = tr_target_of(m, *(const size_t *)right)->x[0];
    return (a > b) - (a < b);
}

/* A new array of the targets up to the first one, along the first parameter. */
static GArray *way_to_target(const tr_series_models *m)
{
    GArray *way = g_array_new(false, false, sizeof(size_t));
    const tr_coordinate *end = tr_target_of(m, 0);
    double last = fmax(end->x[0], tr_models_largest(m->models).x[0]);
    for (size_t t = 0; t < m->models->targets->len; t++) {
        const tr_coordinate *at = tr_target_of(m, t);
        bool is_on_way = at->x[0] <= last;
        for (size_t k = 1; k < m->models->dimensions; k++)
            is_on_way &= at->x[k] == end->x[k];
        if (is_on_way)
            g_array_append_val(way, t);
    }
    g_array_sort_with_data(way, by_first_parameter, (void *)m);
    return way;
}

/* It has only the forecasts that the page holds: tr_model_chart would fit all regions again. */
static void add_plain_chart(const tr_series_models *m)
{
    enum { DRAWN = 5 };
    g_autoptr(GArray) way = way_to_target(m), standings = tr_rank_kernels(m->models, m->kernels, 0);
    g_autoptr(tr_chart) chart = tr_chart_new(TR_CHART_LINE);
    double unit = tr_chart_unit(m->kernels.first->metric, m->kernels.first->unit, &chart->y.label);
    chart->title = g_strdup("Forecasts, with 90% intervals");
    chart->x.label = g_strdup(tr_key_label(m->models->parameters[0]));
    for (size_t x = 0; x < way->len; x++) {
        double value = tr_target_of(m, g_array_index(way, size_t, x))->x[0];
        g_ptr_array_add(chart->x_labels, g_strdup(tr_number_exact(value).text));
    }
    for (size_t i = 0; i < MIN(standings->len, DRAWN); i++) {
        const tr_kernel *kernel = g_array_index(standings, tr_standing, i).kernel;
        g_autofree char *name = tr_region_words(m->models->tree, kernel->node);
        tr_chart_series *line = tr_chart_add(chart, name, TR_ROLE_PLAIN);
        line->banded = true;
        for (size_t x = 0; x < way->len; x++) {
            tr_forecast f = kernel->forecasts[g_array_index(way, size_t, x)];
            line->y[x] = unit * f.value;
            line->low[x] = unit * f.low;
            line->high[x] = unit * f.high;
        }
    }
    tr_page_chart(m->selection->page, chart);
}

static void add_plain_models(const tr_series_models *m)
{
    tr_page *page = m->selection->page;
    g_autoptr(tr_table) ranking = tr_ranking_table(m->models, m->kernels, 0, 15);
    g_autoptr(tr_table) formulas = tr_formula_table(m->models, m->kernels);
    g_autofree char *target = tr_models_label(m->models, tr_target_of(m, 0));
    const char *group = m->models->group;
    g_autofree char *caption =
        g_strconcat("The largest regions at ", group, *group ? ", " : "", target, NULL);
    tr_page_heading(page, "Models");
    add_plain_chart(m);
    tr_page_table(page, caption, ranking);
    tr_page_table(page, "Each region's formula", formulas);
}

/* The series that can have models. */
typedef struct {
    tr_sweep *sweep;
    GArray *groups; /* of size_t: their indices in the sweep */
    tr_notes *notes;
    GError *cause; /* why another one cannot */
} plan;

static void clear_plan(plan *p)
{
    g_clear_pointer(&p->sweep, tr_sweep_free);
    g_array_unref(p->groups);
    g_ptr_array_unref(p->notes);
    g_clear_error(&p->cause);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(plan, clear_plan)

static plan plan_for(const tr_selection *s, const tr_sweep_opts *opts)
{
    plan p = {.groups = g_array_new(false, false, sizeof(size_t)), .notes = tr_notes_new()};
    p.sweep = tr_model_sweep(s->study.runs, opts, false, p.notes, &p.cause);
    for (size_t g = 0; p.sweep && g < p.sweep->groups->len; g++) {
        g_autoptr(tr_models) models =
            tr_start_models(s, p.sweep, g, NULL, p.cause ? NULL : &p.cause);
        if (models)
            g_array_append_val(p.groups, g);
    }
    return p;
}

static bool can_be_parameter(const tr_selection *s, const char *name)
{
    const GPtrArray *runs = s->study.runs;
    const tr_sweep_opts *asked = &s->part->asked.scaling.sweep;
    g_autoptr(GPtrArray) values = tr_key_values(runs, name);
    return values->len >= 3 && tr_require_numbers(runs, name, NULL) &&
           (tr_lists_key(asked->x_keys, name) ||
            !(tr_lists_key(asked->group_by, name) || tr_lists_key(asked->ignored, name) ||
              tr_key_is_incidental(&(tr_key){name, values}, runs)));
}

/* In all numbers of the grouping, as `treering model` would; or else along x, for each series. */
static plan choose_plan(const tr_selection *s)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new(), group_by = g_ptr_array_new();
    for (size_t k = 0; k < s->grouping->len; k++) {
        char *key = s->grouping->pdata[k];
        if (!can_be_parameter(s, key))
            g_ptr_array_add(group_by, key);
        else if (tr_lists_key(s->part->asked.scaling.sweep.x_keys, key))
            g_ptr_array_add(named, key);
    }
    plan together = plan_for(s, &(tr_sweep_opts){named, group_by, s->opts.sweep.ignored});
    if (together.groups->len > 0 || !s->sweep)
        return together;
    plan apart = plan_for(s, &s->opts.sweep);
    if (apart.groups->len > 0 && together.sweep)
        tr_note(apart.notes, "the models are in one parameter at a time: %s",
                together.cause->message);
    clear_plan(&together);
    return apart;
}

static const tr_group *series_of(const plan *p, size_t index)
{
    return p->sweep->groups->pdata[g_array_index(p->groups, size_t, index)];
}

static void put_series(const tr_selection *s, const plan *p)
{
    tr_json_open(&s->page->json, "series", '[');
    for (size_t i = 0; i < p->groups->len; i++) {
        tr_json_open(&s->page->json, NULL, '{');
        tr_page_put_name(s->page, "label", series_of(p, i)->label);
        tr_put_runs(s, "runs", series_of(p, i)->runs);
        tr_json_close(&s->page->json, '}');
    }
    tr_json_close(&s->page->json, ']');
}

/* Under the name that `report` has for the option. */
static void pass_on(const tr_notes *notes, tr_notes *to)
{
    for (size_t i = 0; i < notes->len; i++) {
        g_autoptr(GString) note = g_string_new(notes->pdata[i]);
        g_string_replace(note, "; --parameter ", "; --xaxis-parameter ", 1);
        tr_note(to, "%s", note->str);
    }
}

static void report_series(const tr_series_models *m, const tr_model_request *request, size_t place)
{
    const tr_selection *s = m->selection;
    if (!request->only_findings)
        put_result(m);
    for (size_t t = 0; t < m->asked; t++)
        tr_find_forecast(m, t)->is_spare = place >= TR_FORECAST_FINDINGS;
    if (s->is_usual)
        pass_on(m->notes, s->page->notes);
    if (s->is_usual && place == 0)
        add_plain_models(m);
}

/* Returns how many series it has put. `cause` is set if one of them fails. */
static size_t put_results(const tr_selection *s, const plan *p, const tr_model_request *request,
                          GError **cause)
{
    size_t count = 0, work = 0, first = 0, kept_bytes = s->is_usual ? s->part->folding.bytes : 0;
    for (size_t i = 0; request->series && i < p->groups->len; i++)
        first = strcmp(series_of(p, i)->label, request->series) == 0 ? i : first;
    tr_json_open(&s->page->json, "results", '[');
    for (size_t i = first; i < MIN(p->groups->len, first + request->most_series); i++) {
        size_t room = tr_page_room(s->page);
        if (count > 0 && (work > ENOUGH_WORK || room < kept_bytes + TR_PAGE_DATA_BYTES / 5))
            break;
        g_autoptr(tr_series_models) m =
            tr_fit_series(s, p->sweep, g_array_index(p->groups, size_t, i), request,
                          room - MIN(room, kept_bytes), *cause ? NULL : cause);
        if (m)
            report_series(m, request, count++);
        work += m ? m->work : 0;
    }
    tr_json_close(&s->page->json, ']');
    return count;
}

bool tr_report_models(const tr_selection *s, const tr_model_request *request, GError **error)
{
    g_auto(plan) p = choose_plan(s);
    g_autoptr(GError) cause = NULL;
    tr_json_open(&s->page->json, "models", '{');
    put_series(s, &p);
    size_t count = put_results(s, &p, request, &cause);
    const GError *failure = count > 0 ? NULL : cause ? cause : p.cause;
    tr_page_put_name(s->page, "failure", failure ? failure->message : NULL);
    tr_json_close(&s->page->json, '}');

    if (failure && request->predict && request->predict->len > 0)
        return tr_fail(error, TR_ERROR_USAGE, "%s", failure->message);
    if (failure && s->is_usual && s->sweep)
        tr_note(s->page->notes, "there are no models: %s", failure->message);
    if (failure)
        return true;
    pass_on(p.notes, s->page->notes);
    if (p.cause || cause)
        tr_note(s->page->notes, "not all series have models: %s",
                (p.cause ? p.cause : cause)->message);
    return true;
}
