/* A saved experiment, as Extra-P 4.2 reads it. Its "$type" members name Extra-P's classes. */
#include "base/json_writer.h"
#include "base/number.h"
#include "base/zip.h"
#include "render/model/models.h"

/* Extra-P takes no null for a number. */
static void put_number(tr_json_writer *w, const char *key, double value)
{
    if (isfinite(value))
        tr_json_put_number(w, key, value);
    else
        tr_json_put_text(w, key, "nan");
}

static void put_named(tr_json_writer *w, const char *key, const char *name)
{
    tr_json_open(w, key, '{');
    tr_json_put_text(w, "name", name);
    tr_json_close(w, '}');
}

static void put_type(tr_json_writer *w, const char *kind, const char *base_class)
{
    g_autofree char *name = g_strconcat(kind, base_class, NULL);
    tr_json_put_text(w, "$type", name);
}

static void put_observation_members(tr_json_writer *w, const tr_models *models,
                                    const tr_observation *p)
{
    tr_json_open(w, "coordinate", '[');
    for (size_t k = 0; k < models->dimensions; k++)
        put_number(w, NULL, p->at.x[k]);
    tr_json_close(w, ']');
    put_number(w, "median", p->all.median);
    put_number(w, "mean", p->all.mean);
    put_number(w, "minimum", p->all.min);
    put_number(w, "maximum", p->all.max);
    put_number(w, "std", p->all.deviation);
    put_number(w, "repetitions", (double)p->all.count);
    tr_json_put_null(w, "values");
}

static void put_measurements(tr_json_writer *w, const tr_models *models, const tr_kernel *kernel)
{
    tr_json_open_flat(w, kernel->metric, '[');
    for (size_t i = 0; i < kernel->count; i++) {
        tr_json_open(w, NULL, '{');
        put_observation_members(w, models, &kernel->points[i]);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

/* A fraction is written as a text such as "2/3", which keeps it exact. */
static void put_power(tr_json_writer *w, double power)
{
    if (tr_denominator(power) == 0) {
        put_number(w, "exponent", power);
        return;
    }
    g_autoptr(GString) fraction = g_string_new(NULL);
    tr_append_exponent(fraction, power);
    tr_json_put_text(w, "exponent", fraction->str);
}

static void put_growth(tr_json_writer *w, const char *key, double coefficient, tr_growth growth)
{
    tr_json_open(w, key, '{');
    put_number(w, "coefficient", coefficient);
    tr_json_open(w, "simple_terms", '[');
    if (growth.power != 0) {
        tr_json_open(w, NULL, '{');
        tr_json_put_text(w, "term_type", "polynomial");
        put_power(w, growth.power);
        tr_json_close(w, '}');
    }
    if (growth.log != 0) {
        tr_json_open(w, NULL, '{');
        tr_json_put_text(w, "term_type", "logarithm");
        put_number(w, "exponent", growth.log);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

static void put_product(tr_json_writer *w, const tr_term *term)
{
    tr_json_open(w, NULL, '{');
    put_number(w, "coefficient", term->coefficient);
    tr_json_open(w, "parameter_term_pairs", '{');
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        if (tr_grows(term->factors[k]))
            put_growth(w, tr_number_exact((double)k).text, 1, term->factors[k]);
    tr_json_close(w, '}');
    tr_json_close(w, '}');
}

static const char *kind_of(const tr_formula *formula, size_t dimensions)
{
    if (formula->count == 0)
        return "Constant";
    return dimensions == 1 ? "SingleParameter" : "MultiParameter";
}

static void put_function(tr_json_writer *w, const char *key, const tr_formula *formula,
                         size_t dimensions)
{
    tr_json_open(w, key, '{');
    put_number(w, "constant_coefficient", formula->constant);
    if (formula->count > 0) {
        tr_json_open(w, "compound_terms", '[');
        for (size_t i = 0; i < formula->count; i++) {
            const tr_term *term = &formula->terms[i];
            if (dimensions == 1)
                put_growth(w, NULL, term->coefficient, term->factors[0]);
            else
                put_product(w, term);
        }
        tr_json_close(w, ']');
    }
    put_type(w, kind_of(formula, dimensions), "Function");
    tr_json_close(w, '}');
}

/* A model holds a hypothesis, which holds a function. These two write what comes before the
 * function and what comes after it. The model stays open, for further members. */
static void begin_hypothesis(tr_json_writer *w, const char *model_key)
{
    tr_json_open_flat(w, model_key, '{');
    tr_json_open(w, "hypothesis", '{');
}

static void end_hypothesis(tr_json_writer *w, const tr_quality *quality, const char *kind)
{
    put_number(w, "RSS", quality->rss);
    put_number(w, "rRSS", quality->relative_rss);
    put_number(w, "nRSS", quality->normalised_rss);
    put_number(w, "SMAPE", quality->smape);
    put_number(w, "AR2", quality->adjusted_r2);
    put_number(w, "RE", quality->relative_error);
    tr_json_put_flag(w, "_use_median", false);
    tr_json_put_text(w, "_use_measure", "MEAN");
    tr_json_put_flag(w, "_costs_are_calculated", true);
    put_type(w, kind, "Hypothesis");
    tr_json_close(w, '}');
    tr_json_put_texts(w, "annotations", (const char *[]){NULL});
}

static void put_piece(tr_json_writer *w, const char *key, const tr_piece *piece, size_t dimensions)
{
    begin_hypothesis(w, key);
    put_function(w, "function", &piece->formula, dimensions);
    end_hypothesis(w, &piece->quality, kind_of(&piece->formula, dimensions));
    tr_json_close(w, '}');
}

static void put_segmented_function(tr_json_writer *w, const tr_kernel *kernel)
{
    tr_json_open(w, "function", '{');
    tr_json_open(w, "segments", '[');
    put_function(w, NULL, &kernel->piece[0].formula, 1);
    put_function(w, NULL, &kernel->piece[1].formula, 1);
    tr_json_close(w, ']');

    tr_json_open(w, "intervals", '[');
    tr_json_open(w, NULL, '[');
    tr_json_put_text(w, NULL, "-inf");
    put_number(w, NULL, kernel->ends[0]);
    tr_json_close(w, ']');
    tr_json_open(w, NULL, '[');
    put_number(w, NULL, kernel->ends[1]);
    tr_json_put_text(w, NULL, "inf");
    tr_json_close(w, ']');
    tr_json_close(w, ']');
    put_type(w, "Segmented", "Function");
    tr_json_close(w, '}');
}

static void put_changing_points(tr_json_writer *w, const tr_models *models, const tr_kernel *kernel)
{
    g_autofree char *path = tr_extrap_path(models->tree, kernel->node);
    tr_json_open(w, "changing_points", '[');
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        if (p->at.x[0] != kernel->ends[0] && p->at.x[0] != kernel->ends[1])
            continue;
        tr_json_open(w, NULL, '{');
        put_observation_members(w, models, p);
        put_named(w, "metric", kernel->metric);
        put_named(w, "callpath", path);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static void put_model(tr_json_writer *w, const tr_models *models, const tr_kernel *kernel)
{
    if (kernel->pieces == 1) {
        put_piece(w, kernel->metric, kernel->piece, models->dimensions);
        return;
    }
    begin_hypothesis(w, kernel->metric);
    put_segmented_function(w, kernel);
    end_hypothesis(w, &kernel->quality, "SingleParameter");
    tr_json_open(w, "segment_models", '[');
    put_piece(w, NULL, &kernel->piece[0], 1);
    put_piece(w, NULL, &kernel->piece[1], 1);
    tr_json_close(w, ']');
    put_changing_points(w, models, kernel);
    put_type(w, "Segmented", "Model");
    tr_json_close(w, '}');
}

/* An object for each call path, in which `put` writes a member for each metric. */
static void put_by_path(tr_json_writer *w, const char *key, const tr_models *models,
                        void (*put)(tr_json_writer *, const tr_models *, const tr_kernel *))
{
    g_autoptr(GPtrArray) sorted = tr_kernels_by_path(models);
    const tr_kernel *const *kernels = (const tr_kernel *const *)sorted->pdata;
    tr_json_open(w, key, '{');
    for (size_t i = 0; i < sorted->len;) {
        tr_node node = kernels[i]->node;
        g_autofree char *path = tr_extrap_path(models->tree, node);
        tr_json_open(w, path, '{');
        for (; i < sorted->len && kernels[i]->node == node; i++)
            put(w, models, kernels[i]);
        tr_json_close(w, '}');
    }
    tr_json_close(w, '}');
}

static void put_modeler(tr_json_writer *w, const tr_models *models, const char *name)
{
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "name", name);
    tr_json_open_flat(w, "modeler", '{');
    tr_json_put_flag(w, "use_median", false);
    tr_json_put_text(w, "use_measure", "MEAN");
    put_type(w, models->dimensions == 1 ? "SingleParameter" : "MultiParameter", "Modeler");
    tr_json_close(w, '}');
    put_by_path(w, "models", models, put_model);
    tr_json_close(w, '}');
}

bool tr_render_experiment(tr_sink *out, const tr_models *models, const char *name, GError **error)
{
    g_autoptr(GString) json = g_string_new(NULL);
    tr_json_writer w = {.out = json};
    tr_json_open(&w, NULL, '{');
    tr_json_put_text(&w, "Extra-P", "4.2.5");
    tr_json_open_flat(&w, "parameters", '[');
    for (size_t k = 0; k < models->dimensions; k++)
        tr_json_put_text(&w, NULL, models->parameters[k]);
    tr_json_close(&w, ']');
    put_by_path(&w, "measurements", models, put_measurements);
    tr_json_open(&w, "modelers", '[');
    put_modeler(&w, models, name);
    tr_json_close(&w, ']');
    tr_json_close(&w, '}');
    return tr_zip_pack(out->text, "experiment.json", (tr_str){json->str, json->len}, error);
}
