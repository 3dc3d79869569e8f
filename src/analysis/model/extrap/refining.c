/* Searches the exponents like a Stern-Brocot tree: each round tries the mediants on either side of
 * the best fraction so far. A slice holds one exponent still, and varies the other. */
#include "analysis/model/extrap/line.h"
#include "base/bounds.h"

enum { LARGEST_POWER = 5, LARGEST_LOG = 2, MAX_ROUNDS = 10 };

typedef struct {
    int above, below;
} fraction;

typedef struct {
    bool varies_log;
    double log; /* if it does not vary */
    fraction bracket[3];
    tr_piece best;
} slice;

static fraction mediant(fraction a, fraction b)
{
    fraction sum = {a.above + b.above, a.below + b.below};
    return a.above * b.below == b.above * a.below ? a : sum;
}

/* Returns the place of the best. The first that can be fitted needs no contribution. */
static size_t try_exponents(const tr_extrap_opts *opts, tr_line line, slice *s,
                            const fraction *exponents, size_t count)
{
    size_t best = count;
    for (size_t e = 0; e < count; e++) {
        double exponent = (double)exponents[e].above / exponents[e].below, t[TR_MAX_MODEL_POINTS];
        tr_growth growth = s->varies_log ? (tr_growth){0, exponent} : (tr_growth){exponent, s->log};
        if (!tr_grows(growth))
            continue;
        for (size_t i = 0; i < line.count; i++)
            t[i] = tr_growth_at(growth, line.x[i]);
        tr_piece piece = tr_fit_growth(opts, line, growth, t);
        if (isfinite(piece.quality.rss) &&
            (best == count || (tr_cost_of(opts, &piece) < tr_cost_of(opts, &s->best) &&
                               tr_contributes(piece.formula.terms[0].coefficient, t, line.y,
                                              line.count, opts->least_contribution)))) {
            best = e;
            s->best = piece;
        }
    }
    return best;
}

static slice start_slice(const tr_extrap_opts *opts, tr_line line, int number)
{
    static const fraction WHOLE[] = {{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}};
    slice s = {.varies_log = number > LARGEST_LOG,
               .log = number,
               .best.quality = {.rss = INFINITY, .smape = INFINITY}};
    size_t last = s.varies_log ? LARGEST_LOG : LARGEST_POWER,
           best = try_exponents(opts, line, &s, WHOLE, last + 1);
    best = MIN(best, last);
    s.bracket[0] = WHOLE[best - (best > 0)];
    s.bracket[1] = WHOLE[best];
    s.bracket[2] = WHOLE[best + (best < last)];
    return s;
}

static void narrow(const tr_extrap_opts *opts, tr_line line, slice *s)
{
    fraction *b = s->bracket, tried[] = {mediant(b[0], b[1]), b[1], mediant(b[1], b[2])};
    size_t best = try_exponents(opts, line, s, tried, G_N_ELEMENTS(tried));
    b[0] = best == 0 ? b[0] : best == 2 ? tried[1] : tried[0];
    b[2] = best == 2 ? b[2] : best == 0 ? tried[1] : tried[2];
    b[1] = tried[best % G_N_ELEMENTS(tried)];
}

static tr_piece best_of(const tr_extrap_opts *opts, const slice *slices, int count)
{
    const slice *best = slices;
    for (const slice *s = slices; s < slices + count; s++)
        best = tr_cost_of(opts, &s->best) < tr_cost_of(opts, &best->best) ? s : best;
    return best->best;
}

tr_piece tr_model_refining(const tr_extrap_opts *opts, tr_line line)
{
    const double accept_at = 1.5, go_on_at = 2, beat_constant_by = 1.3;
    tr_piece constant = tr_fit_constant(line);
    if (constant.quality.rss == 0)
        return constant;
    slice slices[LARGEST_LOG + 2];
    int count = opts->allow_log && tr_line_takes_logs(line, false) ? G_N_ELEMENTS(slices) : 1;
    for (int s = 0; s < count; s++)
        slices[s] = start_slice(opts, line, s);
    tr_piece best = best_of(opts, slices, count);
    double bar = accept_at, gain = go_on_at;
    for (int round = 0; round < MAX_ROUNDS && gain >= go_on_at; round++) {
        gain = 0;
        for (slice *s = slices; s < slices + count; s++) {
            double before = s->best.quality.smape;
            narrow(opts, line, s);
            gain = fmax(gain, before / s->best.quality.smape);
        }
        tr_piece found = best_of(opts, slices, count);
        bool accepted = best.quality.smape / found.quality.smape >= bar;
        best = accepted && tr_cost_of(opts, &found) < tr_cost_of(opts, &best) ? found : best;
        bar = accepted ? accept_at : bar * accept_at;
    }
    double t[TR_MAX_MODEL_POINTS];
    for (size_t i = 0; i < line.count; i++)
        t[i] = tr_growth_at(best.formula.terms[0].factors[0], line.x[i]);
    bool wins = constant.quality.smape / best.quality.smape >= beat_constant_by &&
                tr_contributes(best.formula.terms[0].coefficient, t, line.y, line.count, 0.0005);
    return wins ? best : constant;
}
