/* A saved experiment, as Extra-P 4.2 reads it. Its "$type" members name Extra-P's classes. */
#include "base/number.h"
#include "base/zip.h"
#include "render/model/models.h"

static void append_number(GString *out, const char *before, double value)
{
    g_string_append(g_string_append(out, before),
                    isfinite(value) ? tr_number_python(value).text : "\"nan\"");
}

/* Leaves the object open. */
static void append_observation(GString *out, const tr_models *models, const tr_observation *p)
{
    for (size_t k = 0; k < models->dimensions; k++)
        append_number(out, k == 0 ? "{\"coordinate\": [" : ", ", p->at.x[k]);
    append_number(out, "], \"median\": ", p->all.median);
    append_number(out, ", \"mean\": ", p->all.mean);
    append_number(out, ", \"minimum\": ", p->all.min);
    append_number(out, ", \"maximum\": ", p->all.max);
    append_number(out, ", \"std\": ", p->all.deviation);
    g_string_append_printf(out, ", \"repetitions\": %zu, \"values\": null", p->all.count);
}

static void append_measurements(GString *out, const tr_models *models, const tr_kernel *kernel)
{
    for (size_t i = 0; i < kernel->count; i++)
        append_observation(g_string_append(out, i == 0 ? "[" : "}, "), models, &kernel->points[i]);
    g_string_append(out, "}]");
}

static void append_growth(GString *out, double coefficient, tr_growth growth)
{
    append_number(out, "{\"coefficient\": ", coefficient);
    g_string_append(out, ", \"simple_terms\": [");
    if (growth.power != 0) {
        bool is_fraction = tr_denominator(growth.power) > 0;
        tr_append_exponent(
            g_string_append(g_string_append(out, "{\"term_type\": \"polynomial\", \"exponent\": "),
                            is_fraction ? "\"" : ""),
            growth.power);
        g_string_append(g_string_append(out, is_fraction ? "\"}" : "}"),
                        growth.log != 0 ? ", " : "");
    }
    if (growth.log != 0)
        append_number(out, "{\"term_type\": \"logarithm\", \"exponent\": ", growth.log);
    g_string_append(out, growth.log != 0 ? "}]}" : "]}");
}

static void append_product(GString *out, const tr_term *term)
{
    const char *before = "";
    append_number(out, "{\"coefficient\": ", term->coefficient);
    g_string_append(out, ", \"parameter_term_pairs\": {");
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++) {
        if (!tr_grows(term->factors[k]))
            continue;
        g_string_append_printf(out, "%s\"%zu\": ", before, k);
        append_growth(out, 1, term->factors[k]);
        before = ", ";
    }
    g_string_append(out, "}}");
}

static const char *class_of(const tr_formula *formula, size_t dimensions)
{
    return formula->count == 0 ? "Constant"
           : dimensions == 1   ? "SingleParameter"
                               : "MultiParameter";
}

static void append_function(GString *out, const tr_formula *formula, size_t dimensions)
{
    append_number(out, "{\"constant_coefficient\": ", formula->constant);
    for (const tr_term *term = formula->terms; term < formula->terms + formula->count; term++) {
        g_string_append(out, term == formula->terms ? ", \"compound_terms\": [" : ", ");
        if (dimensions == 1)
            append_growth(out, term->coefficient, term->factors[0]);
        else
            append_product(out, term);
    }
    g_string_append_printf(out, "%s, \"$type\": \"%sFunction\"}", formula->count > 0 ? "]" : "",
                           class_of(formula, dimensions));
}

static void end_hypothesis(GString *out, const tr_quality *q, const char *class_name)
{
    append_number(out, ", \"RSS\": ", q->rss);
    append_number(out, ", \"rRSS\": ", q->relative_rss);
    append_number(out, ", \"nRSS\": ", q->normalised_rss);
    append_number(out, ", \"SMAPE\": ", q->smape);
    append_number(out, ", \"AR2\": ", q->adjusted_r2);
    append_number(out, ", \"RE\": ", q->relative_error);
    g_string_append_printf(
        out,
        ", \"_use_median\": false, \"_use_measure\": \"MEAN\", \"_costs_are_calculated\": true, "
        "\"$type\": \"%sHypothesis\"}, \"annotations\": []",
        class_name);
}

static void append_piece(GString *out, const tr_piece *piece, size_t dimensions)
{
    append_function(g_string_append(out, "{\"hypothesis\": {\"function\": "), &piece->formula,
                    dimensions);
    end_hypothesis(out, &piece->quality, class_of(&piece->formula, dimensions));
    g_string_append_c(out, '}');
}

static void append_model(GString *out, const tr_models *models, const tr_kernel *kernel)
{
    if (kernel->pieces == 1) {
        append_piece(out, kernel->piece, models->dimensions);
        return;
    }
    append_function(g_string_append(out, "{\"hypothesis\": {\"function\": {\"segments\": ["),
                    &kernel->piece[0].formula, 1);
    append_function(g_string_append(out, ", "), &kernel->piece[1].formula, 1);
    append_number(out, "], \"intervals\": [[\"-inf\", ", kernel->ends[0]);
    append_number(out, "], [", kernel->ends[1]);
    end_hypothesis(g_string_append(out, ", \"inf\"]], \"$type\": \"SegmentedFunction\"}"),
                   &kernel->quality, "SingleParameter");
    append_piece(g_string_append(out, ", \"segment_models\": ["), &kernel->piece[0], 1);
    append_piece(g_string_append(out, ", "), &kernel->piece[1], 1);
    g_autofree char *path = tr_extrap_path(models->tree, kernel->node);
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        if (p->at.x[0] != kernel->ends[0] && p->at.x[0] != kernel->ends[1])
            continue;
        append_observation(g_string_append(out, p->at.x[0] == kernel->ends[0]
                                                    ? "], \"changing_points\": ["
                                                    : ", "),
                           models, p);
        tr_json_append_string(g_string_append(out, ", \"metric\": {\"name\": "), kernel->metric);
        tr_json_append_string(g_string_append(out, "}, \"callpath\": {\"name\": "), path);
        g_string_append(out, "}}");
    }
    g_string_append(out, "], \"$type\": \"SegmentedModel\"}");
}

/* {CALLPATH: {METRIC: what `append` writes}} */
static void append_each(GString *out, const tr_models *models,
                        void (*append)(GString *, const tr_models *, const tr_kernel *))
{
    g_autoptr(GPtrArray) kernels = tr_kernels_by_path(models);
    g_string_append_c(out, '{');
    for (size_t i = 0; i < kernels->len; i++) {
        const tr_kernel *kernel = kernels->pdata[i];
        bool is_new = i == 0 || kernel->node != ((tr_kernel *)kernels->pdata[i - 1])->node;
        g_autofree char *path = is_new ? tr_extrap_path(models->tree, kernel->node) : NULL;
        if (is_new)
            tr_json_append_string(g_string_append(out, i > 0 ? "},\n" : ""), path);
        tr_json_append_string(g_string_append(out, is_new ? ": {" : ", "), kernel->metric);
        append(g_string_append(out, ": "), models, kernel);
    }
    g_string_append(out, kernels->len > 0 ? "}}" : "}");
}

bool tr_render_experiment(tr_sink *out, const tr_models *models, const char *name, GError **error)
{
    g_autoptr(GString) json = g_string_new("{\"Extra-P\": \"4.2.5\", \"parameters\": [");
    for (size_t k = 0; k < models->dimensions; k++)
        tr_json_append_string(g_string_append(json, k > 0 ? ", " : ""), models->parameters[k]);
    append_each(g_string_append(json, "], \"measurements\": "), models, append_measurements);
    tr_json_append_string(g_string_append(json, ", \"modelers\": [{\"name\": "), name);
    g_string_append_printf(
        json,
        ", \"modeler\": {\"use_median\": false, \"use_measure\": \"MEAN\", \"$type\": "
        "\"%sParameterModeler\"}, \"models\": ",
        models->dimensions == 1 ? "Single" : "Multi");
    append_each(json, models, append_model);
    g_string_append(json, "}]}\n");
    return tr_zip_pack(out->text, "experiment.json", (tr_str){json->str, json->len}, error);
}
