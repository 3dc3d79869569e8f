#include "data/model/formula_text.h"

#include "base/number.h"

static const char *const TIMES[] = {" * ", " * ", "*", " \\cdot "};

void tr_append_exponent(GString *out, double exponent)
{
    int denominator = tr_denominator(exponent);
    g_string_append(out,
                    tr_number_exact(denominator ? round(exponent * denominator) : exponent).text);
    if (denominator > 1)
        g_string_append_printf(out, "/%d", denominator);
}

static void append_name(GString *out, const char *name, tr_notation notation)
{
    bool is_word = notation == TR_NOTATION_LATEX && strlen(name) > 1;
    g_string_append(out, is_word                                                    ? "\\mathit{"
                         : notation == TR_NOTATION_PYTHON && g_ascii_isdigit(*name) ? "_"
                                                                                    : "");
    for (const char *p = name; *p; p++) {
        bool is_plain = notation < TR_NOTATION_PYTHON || g_ascii_isalnum(*p);
        g_string_append_len(out,
                            is_plain                         ? p
                            : notation == TR_NOTATION_PYTHON ? "_"
                                                             : "\\_",
                            is_plain ? 1 : -1);
    }
    g_string_append(out, is_word ? "}" : "");
}

static void append_power(GString *out, double exponent, tr_notation notation)
{
    bool is_bare = notation == TR_NOTATION_SHORT && exponent > 0 && exponent == floor(exponent);
    if (exponent == 1 && (notation == TR_NOTATION_SHORT || notation == TR_NOTATION_LATEX))
        return;
    g_string_append(out, notation == TR_NOTATION_LATEX    ? "^{"
                         : notation == TR_NOTATION_PYTHON ? "**("
                         : is_bare                        ? "^"
                                                          : "^(");
    tr_append_exponent(out, exponent);
    g_string_append(out, notation == TR_NOTATION_LATEX ? "}" : is_bare ? "" : ")");
}

static void append_factors(GString *out, const tr_growth *growths, const char *const *parameters,
                           tr_notation notation, const char *before)
{
    for (size_t i = 0; i < 2 * (size_t)TR_MAX_PARAMETERS; i++) {
        bool is_log = i % 2;
        double exponent = is_log ? growths[i / 2].log : growths[i / 2].power;
        if (exponent == 0)
            continue;
        g_string_append(g_string_append(out, before), !is_log                         ? ""
                                                      : notation == TR_NOTATION_LATEX ? "\\log_2("
                                                                                      : "log2(");
        append_name(out, parameters[i / 2], notation);
        append_power(g_string_append(out, is_log ? ")" : ""), exponent, notation);
        before = TIMES[notation];
    }
}

static void append_number(GString *out, double value, tr_notation notation)
{
    bool is_exact = notation == TR_NOTATION_EXTRAP || notation == TR_NOTATION_PYTHON;
    tr_digits digits = is_exact ? tr_number_python(value) : tr_number_short(value, 4);
    const char *e = notation == TR_NOTATION_LATEX ? strchr(digits.text, 'e') : NULL;
    g_string_append_len(out, digits.text, e ? e - digits.text : -1);
    if (e)
        g_string_append_printf(out, " \\times 10^{%d}", (int)g_ascii_strtoll(e + 1, NULL, 10));
}

void tr_append_formula(GString *out, const tr_formula *formula, const char *const *parameters,
                       tr_notation notation)
{
    static const char *const SIGNS[][2] = {
        {" + ", " - "}, {" + ", " + -"}, {"+", "-"}, {" + ", " - "}};
    bool has_constant = formula->constant != 0 || formula->count == 0;
    if (has_constant)
        append_number(out, formula->constant, notation);
    for (const tr_term *term = formula->terms; term < formula->terms + formula->count; term++) {
        bool is_below = term->coefficient < 0;
        g_string_append(out, has_constant || term > formula->terms ? SIGNS[notation][is_below]
                             : is_below                            ? "-"
                                                                   : "");
        if (term->coefficient != 1)
            append_number(out, fabs(term->coefficient), notation);
        append_factors(out, term->factors, parameters, notation,
                       term->coefficient != 1 ? TIMES[notation] : "");
    }
}

static void append_range(GString *out, const char *parameter, double end, bool is_first,
                         tr_notation notation)
{
    static const char *const WORDS[][3] = {{" for ", " <= ", " >= "},
                                           {" for ", "<=", ">="},
                                           {" if ", "<=", ">="},
                                           {" \\text{ for } ", " \\le ", " \\ge "}};
    append_name(g_string_append(out, WORDS[notation][0]), parameter, notation);
    g_string_append(
        g_string_append(out, WORDS[notation][2 - is_first]),
        (notation == TR_NOTATION_EXTRAP ? tr_number_python : tr_number_exact)(end).text);
}

char *tr_kernel_text(const tr_kernel *kernel, const char *const *parameters, tr_notation notation)
{
    static const char *const BETWEEN[] = {"; ", "\n", " else ", ", \\quad "};
    if (kernel->pieces == 0)
        return NULL;
    GString *out = g_string_new(notation == TR_NOTATION_LATEX ? "$" : "");
    for (size_t p = 0; p < kernel->pieces; p++) {
        tr_append_formula(g_string_append(out, p > 0 ? BETWEEN[notation] : ""),
                          &kernel->piece[p].formula, parameters, notation);
        if (kernel->pieces == 2 && notation != TR_NOTATION_PYTHON)
            append_range(out, parameters[0], kernel->ends[p], p == 0, notation);
        else if (kernel->pieces == 2 && p == 0)
            append_range(out, parameters[0], (kernel->ends[0] + kernel->ends[1]) / 2, true,
                         notation);
    }
    return g_string_free(g_string_append(out, notation == TR_NOTATION_LATEX ? "$" : ""), false);
}

char *tr_growths_text(const tr_growth growths[TR_MAX_PARAMETERS], const char *const *parameters)
{
    GString *out = g_string_new(NULL);
    append_factors(out, growths, parameters, TR_NOTATION_SHORT, "");
    return g_string_free(g_string_append(out, out->len > 0 ? "" : "1"), false);
}

static bool outgrows(const tr_term *a, const tr_term *b)
{
    bool is_faster = false;
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++) {
        int order = tr_growth_compare(a->factors[k], b->factors[k]);
        if (order < 0)
            return false;
        is_faster |= order > 0;
    }
    return is_faster;
}

char *tr_kernel_growth_text(const tr_models *models, const tr_kernel *kernel)
{
    const double noticeable = 0.1;
    const tr_formula *formula = tr_kernel_formula(kernel);
    tr_coordinate largest = tr_models_largest(models);
    tr_term terms[TR_MAX_TERMS + 1] = {{formula->constant}};
    memcpy(terms + 1, formula->terms, formula->count * sizeof *terms);
    GString *out = g_string_new(NULL);
    for (const tr_term *term = terms; term <= terms + formula->count; term++) {
        bool is_outgrown = false;
        for (const tr_term *other = terms; other <= terms + formula->count; other++)
            is_outgrown |= other->coefficient > 0 && outgrows(other, term);
        bool still_falls =
            outgrows(terms, term) && term->coefficient * tr_factors_at(term, &largest) >
                                         noticeable * tr_formula_at(formula, &largest);
        if (!(term->coefficient > 0) || (is_outgrown && !still_falls))
            continue;
        g_autofree char *text = tr_growths_text(term->factors, models->parameters);
        g_string_append(g_string_append(out, out->len > 0 ? " + " : ""), text);
    }
    return g_string_free(g_string_append(out, out->len > 0 ? "" : "1"), false);
}
