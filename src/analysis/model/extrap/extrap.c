/* With several parameters, each gets its growth from its own lines of points. Sums and products of
 * those growths are then fitted to all points. */
#include "analysis/model/extrap/extrap.h"

#include <float.h>

#include "analysis/model/extrap/least_squares.h"
#include "analysis/model/extrap/line.h"
#include "base/bounds.h"
#include "data/model/points.h"
#include "data/model/quality.h"

/* A form's summands, each a set of the parameters that have a growth. */
enum { X = 1, Y = 2, Z = 4, W = 8 };
typedef uint8_t form[TR_MAX_TERMS + 1];

static const form FORMS_OF_TWO[] = {{X | Y}, {X, Y}, {X, X | Y}, {Y, X | Y}, {0}};
static const form FORMS_OF_FOUR[] = {{X | Y | Z | W}, {X, Y, Z, W}, {0}};
#define XYZ (X | Y | Z)
static const form FORMS_OF_THREE[] = {
    {XYZ},         {X, Y, Z},     {XYZ, X},        {XYZ, Y},        {XYZ, Z},        {XYZ, X | Y},
    {XYZ, Y | Z},  {XYZ, X | Z},  {XYZ, X | Y, Z}, {XYZ, Y | Z, X}, {XYZ, X | Z, Y}, {XYZ, X, Y},
    {XYZ, X, Z},   {XYZ, Y, Z},   {X | Y, Z},      {X | Y, Z, Y},   {X | Y, Z, X},   {X | Z, Y},
    {X | Z, Y, X}, {X | Z, Y, Z}, {Y | Z, X},      {Y | Z, X, Y},   {Y | Z, X, Z},   {0}};

/* Marks the lines to take: the longest that have the first value met, or the lowest one. */
static bool *choose_lines(const tr_kernel *kernel, const uint32_t *line, size_t lines,
                          size_t parameter, bool smallest)
{
    g_autofree size_t *length = g_new0(size_t, lines);
    bool *chosen = g_new0(bool, lines);
    size_t first = 0;
    for (size_t i = 0; i < kernel->count; i++)
        length[line[i]]++;
    for (size_t i = 0; i < kernel->count; i++) {
        bool is_lower = line[i] != line[first];
        for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
            is_lower &=
                k == parameter || kernel->points[i].at.x[k] <= kernel->points[first].at.x[k];
        first = (smallest ? is_lower : length[line[i]] > length[line[first]]) ? i : first;
    }
    for (size_t i = 0; i < kernel->count; i++)
        chosen[line[i]] |= smallest ? i == first
                                    : length[line[i]] == length[line[first]] &&
                                          kernel->points[i].at.x[parameter] ==
                                              kernel->points[first].at.x[parameter];
    return chosen;
}

static tr_piece model_parameter(tr_line_modeler *m, const tr_kernel *kernel, size_t parameter)
{
    size_t lines = 0, count = 0;
    g_autofree uint32_t *line = tr_number_lines(kernel->points, kernel->count, parameter, &lines);
    g_autofree bool *chosen = choose_lines(kernel, line, lines, parameter, m->opts->smallest_lines);
    double x[TR_MAX_MODEL_POINTS], y[TR_MAX_MODEL_POINTS], summed[TR_MAX_MODEL_POINTS];
    for (size_t i = 0; i < kernel->count; i++) {
        if (!chosen[line[i]])
            continue;
        size_t place = 0;
        while (place < count && x[place] != kernel->points[i].at.x[parameter])
            place++;
        if (place == count) {
            x[count++] = kernel->points[i].at.x[parameter];
            y[place] = summed[place] = 0;
        }
        y[place] += kernel->points[i].value;
        summed[place]++;
    }
    for (size_t i = 0; i < count; i++)
        y[i] /= summed[i];
    tr_line averaged = {x, y, count};
    return m->opts->modeler == TR_MODELER_REFINING ? tr_model_refining(m->opts, averaged)
                                                   : tr_model_basic(m, averaged);
}

/* Sets the formula's coefficients and its quality. False if one of its terms is negligible. */
static bool fit_form(tr_piece *piece, const tr_kernel *kernel)
{
    tr_formula *f = &piece->formula;
    size_t rows = kernel->count, size = (f->count + 1) * rows;
    g_autofree double *columns = g_new(double, 2 * size + rows);
    double *values = columns + size, *y = values + size, c[TR_MAX_TERMS + 1];
    for (size_t i = 0; i < rows; i++) {
        y[i] = kernel->points[i].value;
        for (size_t t = 0; t <= f->count; t++)
            columns[t * rows + i] = values[t * rows + i] =
                t == 0 ? 1 : tr_factors_at(&f->terms[t - 1], &kernel->points[i].at);
    }
    tr_least_squares(columns, f->count + 1, y, rows, DBL_EPSILON, c);
    bool all_count = true;
    f->constant = c[0];
    for (size_t t = 0; t < f->count; t++)
        all_count &= tr_contributes(f->terms[t].coefficient = c[t + 1], values + (t + 1) * rows, y,
                                    rows, 0.0005);
    piece->quality = tr_formula_quality(f, kernel->points, rows);
    return all_count;
}

static tr_piece build_form(const form summands, const size_t *active, const tr_growth *growths)
{
    tr_piece piece = {0};
    for (; summands[piece.formula.count]; piece.formula.count++)
        for (size_t a = 0; a < TR_MAX_PARAMETERS; a++)
            if (summands[piece.formula.count] & 1U << a)
                piece.formula.terms[piece.formula.count].factors[active[a]] = growths[a];
    return piece;
}

static tr_piece choose_form(const tr_kernel *kernel, const size_t *active, const tr_growth *growths,
                            size_t count, const tr_extrap_opts *opts)
{
    const form *forms = count == 2 ? FORMS_OF_TWO : count == 3 ? FORMS_OF_THREE : FORMS_OF_FOUR;
    tr_piece best = build_form(forms[0], active, growths);
    fit_form(&best, kernel);
    for (size_t f = 1; forms[f][0] && (f == 1 || opts->allow_mixed_forms); f++) {
        tr_piece piece = build_form(forms[f], active, growths);
        if ((opts->terms == 0 || piece.formula.count <= opts->terms) && fit_form(&piece, kernel) &&
            (opts->compare_forms_by_rss ? piece.quality.rss < best.quality.rss
                                        : piece.quality.smape < best.quality.smape))
            best = piece;
    }
    return best;
}

static tr_piece model_several(tr_line_modeler *modelers, const tr_kernel *kernel, tr_line all,
                              size_t dimensions, const tr_extrap_opts *opts)
{
    size_t active[TR_MAX_PARAMETERS] = {0}, count = 0;
    tr_growth growths[TR_MAX_PARAMETERS] = {0};
    tr_formula last = {0};
    for (size_t k = 0; k < dimensions; k++) {
        tr_formula own = model_parameter(&modelers[k], kernel, k).formula;
        if (own.count == 0)
            continue;
        last = own;
        active[count] = k;
        growths[count++] = own.terms[0].factors[0];
    }
    if (count != 1)
        return count == 0 ? tr_fit_constant(all)
                          : choose_form(kernel, active, growths, count, opts);
    tr_piece kept = build_form((form){X}, active, growths), refitted = kept;
    kept.formula.constant = last.constant;
    kept.formula.terms[0].coefficient = last.terms[0].coefficient;
    kept.quality = tr_formula_quality(&kept.formula, kernel->points, kernel->count);
    fit_form(&refitted, kernel);
    return refitted.quality.smape < kept.quality.smape ||
                   (opts->compare_forms_by_rss && refitted.quality.rss < kept.quality.rss)
               ? refitted
               : kept;
}

void tr_extrap_fit(tr_kernel *kernels, size_t count, size_t dimensions, const tr_extrap_opts *opts)
{
    tr_extrap_opts inner = *opts;
    inner.terms = dimensions > 1 ? 1 : opts->terms;
    tr_line_modeler modelers[TR_MAX_PARAMETERS] = {{&inner}, {&inner}, {&inner}, {&inner}};
    for (tr_kernel *kernel = kernels; kernel < kernels + count; kernel++) {
        double x[TR_MAX_MODEL_POINTS], y[TR_MAX_MODEL_POINTS];
        tr_line line = {x, y, kernel->count};
        if (kernel->pieces == 0)
            continue;
        for (size_t i = 0; i < kernel->count; i++) {
            x[i] = kernel->points[i].at.x[0];
            y[i] = kernel->points[i].value;
        }
        if (opts->modeler == TR_MODELER_SEGMENTED) {
            tr_model_segmented(modelers, line, kernel);
            continue;
        }
        kernel->piece[0] = dimensions > 1 ? model_several(modelers, kernel, line, dimensions, opts)
                           : opts->modeler == TR_MODELER_REFINING ? tr_model_refining(opts, line)
                                                                  : tr_model_basic(modelers, line);
        kernel->quality = kernel->piece[0].quality;
    }
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        tr_line_modeler_clear(&modelers[k]);
}
