#include "analysis/model/growth_parse.h"

#include "base/number.h"

typedef struct {
    tr_str rest;
    const tr_models *models;
    tr_bound *bound;
} parser;

static bool take(parser *p, const char *word)
{
    p->rest = tr_str_trim(p->rest);
    return tr_str_skip(&p->rest, word);
}

static bool take_number(parser *p, double *value)
{
    p->rest = tr_str_trim(p->rest);
    const char *end = p->rest.at + p->rest.size;
    const char *stop = p->rest.size > 0 && (g_ascii_isdigit(*p->rest.at) || *p->rest.at == '-')
                           ? tr_scan_number(p->rest.at, end, value)
                           : NULL;
    p->rest = tr_str_between(stop ? stop : p->rest.at, end);
    return stop && isfinite(*value);
}

/* Multiplies `*exponent` by a power, if one follows: ^2, **1.5, ^(3/2) or ^3/2. */
static bool take_power(parser *p, double *exponent)
{
    if (!take(p, "^") && !take(p, "**")) {
        *exponent *= take(p, "²") ? 2 : take(p, "³") ? 3 : 1;
        return true;
    }
    double above = 0, below = 1;
    bool is_bracketed = take(p, "("), ok = take_number(p, &above);
    tr_str before = p->rest;
    if (!(take(p, "/") && take_number(p, &below)))
        p->rest = before;
    *exponent *= above / below;
    return ok && below != 0 && (!is_bracketed || take(p, ")"));
}

/* The longest name that fits, so that "np" is not n times p where it is a parameter. */
static size_t take_parameter(parser *p)
{
    size_t best = TR_MAX_PARAMETERS, longest = 0;
    p->rest = tr_str_trim(p->rest);
    for (size_t k = 0; k < p->models->dimensions; k++) {
        size_t size = strlen(p->models->parameters[k]);
        if (size > longest && size <= p->rest.size &&
            g_ascii_strncasecmp(p->rest.at, p->models->parameters[k], size) == 0) {
            best = k;
            longest = size;
        }
    }
    p->rest = (tr_str){p->rest.at + longest, p->rest.size - longest};
    return best;
}

static bool take_factor(parser *p, double exponent, tr_growth *term)
{
    double ignored = 0;
    if (take_number(p, &ignored))
        return true;
    bool is_log = take(p, "log2") || take(p, "log") || take(p, "ln");
    exponent /= !is_log && take(p, "sqrt") ? 2 : 1;
    if (is_log && !take_power(p, &exponent))
        return false;
    bool is_bracketed = take(p, "(");
    size_t k = take_parameter(p);
    if (k == TR_MAX_PARAMETERS || (is_bracketed && !take(p, ")")) || !take_power(p, &exponent))
        return false;
    *(is_log ? &term[k].log : &term[k].power) += exponent;
    return p->bound->named[k] = true;
}

bool tr_parse_bound(const char *text, const tr_models *models, tr_bound *bound, GError **error)
{
    *bound = (tr_bound){0};
    parser p = {tr_str_trim(tr_str_of(text)), models, bound};
    p.rest.size -=
        p.rest.size > 2 && p.rest.at[p.rest.size - 1] == ')' && tr_str_skip(&p.rest, "O(");
    bool ok = true;
    for (bool is_first = true; ok && (is_first || take(&p, "+")); is_first = false) {
        tr_growth term[TR_MAX_PARAMETERS] = {0};
        ok = take_factor(&p, 1, term);
        while (ok && (p.rest = tr_str_trim(p.rest)).size > 0 && *p.rest.at != '+')
            ok = take_factor(&p, !take(&p, "*") && take(&p, "/") ? -1 : 1, term);
        for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
            bound->growths[k] = is_first || tr_growth_compare(term[k], bound->growths[k]) > 0
                                    ? term[k]
                                    : bound->growths[k];
    }
    if (!memchr(bound->named, true, sizeof bound->named))
        memset(bound->named, true, models->dimensions);
    const char *first = models->parameters[0];
    return ok || tr_fail(error, TR_ERROR_USAGE,
                         "'%s' is not a growth in the models' parameters, such as '%s log %s', "
                         "'sqrt(%s)' or '1'; it goes wrong at '%.*s'",
                         text, first, first, first, TR_STR_ARG(p.rest));
}
