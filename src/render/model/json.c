/* What `model --format json` prints. */
#include "render/json.h"
#include "render/model/models.h"

static void put_coordinate(tr_json_writer *w, const char *key, const tr_models *models,
                           const tr_coordinate *at)
{
    tr_json_open(w, key, '{');
    for (size_t k = 0; k < models->dimensions; k++)
        tr_json_put_number(w, models->parameters[k], at->x[k]);
    tr_json_close(w, '}');
}

static void put_model(tr_json_writer *w, const tr_models *models, const tr_kernel *kernel)
{
    static const char *const KEYS[] = {[TR_NOTATION_EXTRAP] = "formula",
                                       [TR_NOTATION_PYTHON] = "python",
                                       [TR_NOTATION_LATEX] = "latex"};
    for (tr_notation notation = TR_NOTATION_EXTRAP; notation <= TR_NOTATION_LATEX; notation++) {
        g_autofree char *text = tr_kernel_text(kernel, models->parameters, notation);
        tr_json_put_text(w, KEYS[notation], text);
    }
    tr_json_open(w, "lead", '{');
    for (size_t k = 0; k < models->dimensions; k++) {
        tr_growth lead = tr_formula_lead(tr_kernel_formula(kernel), k);
        tr_json_open(w, models->parameters[k], '[');
        tr_json_put_number(w, NULL, lead.power);
        tr_json_put_number(w, NULL, lead.log);
        tr_json_close(w, ']');
    }
    tr_json_close(w, '}');
    tr_json_put_number(w, "break",
                       kernel->pieces == 2 ? (kernel->ends[0] + kernel->ends[1]) / 2 : NAN);
    tr_json_put_number(w, "rss", kernel->quality.rss);
    tr_json_put_number(w, "adjusted_r2", kernel->quality.adjusted_r2);
    tr_json_put_number(w, "smape", kernel->quality.smape);
}

static void put_measurements(tr_json_writer *w, const tr_models *models, const tr_kernel *kernel)
{
    tr_json_open(w, "measurements", '[');
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        tr_json_open(w, NULL, '{');
        put_coordinate(w, "at", models, &p->at);
        tr_json_put_number(w, "repetitions", (double)p->all.count);
        tr_json_put_number(w, "mean", p->all.mean);
        tr_json_put_number(w, "median", p->all.median);
        tr_json_put_number(w, "low", p->all.mean - p->margin);
        tr_json_put_number(w, "high", p->all.mean + p->margin);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static void put_predictions(tr_json_writer *w, const tr_models *models, const tr_kernel *kernel)
{
    tr_json_open(w, "predictions", '[');
    for (size_t t = 0; t < models->targets->len; t++) {
        const tr_coordinate *at = &g_array_index(models->targets, tr_coordinate, t);
        tr_json_open(w, NULL, '{');
        put_coordinate(w, "at", models, at);
        tr_json_put_number(w, "value", kernel->forecasts[t].value);
        tr_json_put_number(w, "low", kernel->forecasts[t].low);
        tr_json_put_number(w, "high", kernel->forecasts[t].high);
        tr_json_put_number(w, "formula_value", tr_kernel_at(kernel, at));
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static void put_kernel(tr_json_writer *w, const tr_models *models, const tr_kernel *kernel)
{
    tr_json_open_flat(w, NULL, '{');
    tr_json_put_path(w, "path", models->tree, kernel->node);
    tr_json_put_text(w, "metric", kernel->metric);
    tr_json_put_text(w, "unit", kernel->unit);
    tr_json_put_text(w, "group", *models->group ? models->group : NULL);
    put_model(w, models, kernel);
    put_coordinate(w, "reach", models, &kernel->reach);
    put_measurements(w, models, kernel);
    put_predictions(w, models, kernel);
    tr_json_close(w, '}');
}

void tr_render_models_json(tr_sink *out, const GPtrArray *groups)
{
    tr_json_writer w = tr_json_writer_for(out);
    tr_json_open(&w, NULL, '[');
    for (size_t g = 0; g < groups->len; g++) {
        const tr_models *models = groups->pdata[g];
        for (size_t i = 0; i < models->kernels->len; i++) {
            const tr_kernel *kernel = &g_array_index(models->kernels, tr_kernel, i);
            if (kernel->pieces > 0)
                put_kernel(&w, models, kernel);
        }
    }
    tr_json_close(&w, ']');
}
