#include "render/model/models.h"

static void append_key(GString *out, const char *key)
{
    g_string_append(out, strchr("{[", out->str[out->len - 1]) ? "" : ", ");
    tr_json_append_string(out, key);
    g_string_append(out, ": ");
}

static void append_number(GString *out, const char *key, double value)
{
    append_key(out, key);
    tr_json_append_number(out, value);
}

static void append_text(GString *out, const char *key, const char *text)
{
    append_key(out, key);
    tr_json_append_string(out, text);
}

static void open_item(GString *out, const tr_models *models, const tr_coordinate *at, bool is_first)
{
    g_string_append(out, is_first ? "{\"at\": {" : ", {\"at\": {");
    for (size_t k = 0; k < models->dimensions; k++)
        append_number(out, models->parameters[k], at->x[k]);
    g_string_append_c(out, '}');
}

static void append_path(GString *out, const tr_tree *tree, tr_node node)
{
    size_t count = tree->depth[node] + 1;
    g_autofree tr_node *path = g_new(tr_node, count);
    for (size_t i = count; i-- > 0; node = tree->parent[node])
        path[i] = node;
    for (size_t i = 0; i < count; i++)
        tr_json_append_string(g_string_append(out, i > 0 ? ", " : "{\"path\": ["),
                              tree->name[path[i]]);
    g_string_append_c(out, ']');
}

static void append_model(GString *out, const tr_models *models, const tr_kernel *kernel)
{
    static const char *const KEYS[] = {[TR_NOTATION_EXTRAP] = "formula",
                                       [TR_NOTATION_PYTHON] = "python",
                                       [TR_NOTATION_LATEX] = "latex"};
    for (tr_notation notation = TR_NOTATION_EXTRAP; notation <= TR_NOTATION_LATEX; notation++) {
        g_autofree char *text = tr_kernel_text(kernel, models->parameters, notation);
        append_text(out, KEYS[notation], text);
    }
    g_string_append(out, ", \"lead\": {");
    for (size_t k = 0; k < models->dimensions; k++) {
        tr_growth lead = tr_formula_lead(tr_kernel_formula(kernel), k);
        append_key(out, models->parameters[k]);
        tr_json_append_number(g_string_append_c(out, '['), lead.power);
        tr_json_append_number(g_string_append(out, ", "), lead.log);
        g_string_append_c(out, ']');
    }
    g_string_append_c(out, '}');
    append_number(out, "break",
                  kernel->pieces == 2 ? (kernel->ends[0] + kernel->ends[1]) / 2 : NAN);
    append_number(out, "rss", kernel->quality.rss);
    append_number(out, "adjusted_r2", kernel->quality.adjusted_r2);
    append_number(out, "smape", kernel->quality.smape);
}

static void append_kernel(GString *out, const tr_models *models, const tr_kernel *kernel)
{
    append_path(out, models->tree, kernel->node);
    append_text(out, "metric", kernel->metric);
    append_text(out, "unit", kernel->unit);
    append_text(out, "group", *models->group ? models->group : NULL);
    append_model(out, models, kernel);
    g_string_append(out, ", \"measurements\": [");
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        open_item(out, models, &p->at, p == kernel->points);
        append_number(out, "repetitions", (double)p->all.count);
        append_number(out, "mean", p->all.mean);
        append_number(out, "median", p->all.median);
        append_number(out, "low", p->all.mean - p->margin);
        append_number(out, "high", p->all.mean + p->margin);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "], \"predictions\": [");
    for (size_t t = 0; t < models->targets->len; t++) {
        const tr_coordinate *at = &g_array_index(models->targets, tr_coordinate, t);
        open_item(out, models, at, t == 0);
        append_number(out, "value", kernel->forecasts[t].value);
        append_number(out, "low", kernel->forecasts[t].low);
        append_number(out, "high", kernel->forecasts[t].high);
        append_number(out, "formula_value", tr_kernel_at(kernel, at));
        g_string_append_c(out, '}');
    }
    g_string_append(out, "]}");
}

void tr_render_models_json(tr_sink *out, const GPtrArray *groups)
{
    const char *before = "\n  ";
    g_string_append_c(out->text, '[');
    for (size_t g = 0; g < groups->len; g++) {
        const tr_models *models = groups->pdata[g];
        for (size_t i = 0; i < models->kernels->len; i++) {
            const tr_kernel *kernel = &g_array_index(models->kernels, tr_kernel, i);
            if (kernel->pieces == 0)
                continue;
            append_kernel(g_string_append(out->text, before), models, kernel);
            before = ",\n  ";
            tr_sink_drain(out);
        }
    }
    g_string_append(out->text, "\n]\n");
}
