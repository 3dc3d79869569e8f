#include "analysis/model/reach.h"

#include "base/number.h"

const double TR_RUNGS[TR_RUNG_COUNT] = {1, 4, 16, 64};

/* The logarithm of the factor between the ends; large if they differ in sign. */
static double width_of(tr_forecast f)
{
    const double unbounded = 100;
    double width = f.low == f.high ? 0 : fabs(log(f.high / f.low));
    return width < unbounded ? width : unbounded;
}

bool tr_is_within_reach(tr_forecast forecast)
{
    return width_of(forecast) <= log(TR_WIDEST_INTERVAL);
}

/* Between the rungs, and beyond the last, the width is taken to be linear in the logarithm. */
double tr_find_reach(const tr_estimate rungs[TR_RUNG_COUNT])
{
    if (!tr_is_within_reach(rungs[0].forecast))
        return 1;
    size_t upper = 1;
    while (upper + 1 < TR_RUNG_COUNT && tr_is_within_reach(rungs[upper].forecast))
        upper++;
    double from = width_of(rungs[upper - 1].forecast), to = width_of(rungs[upper].forecast);
    if (to <= from)
        return INFINITY;
    return TR_RUNGS[upper - 1] * pow(TR_RUNGS[upper] / TR_RUNGS[upper - 1],
                                     (log(TR_WIDEST_INTERVAL) - from) / (to - from));
}

/* To two digits. Counts stay whole. */
static tr_digits about(double value, double largest)
{
    double unit = pow(10, floor(log10(value)) - 1);
    if (value >= 1e12 || (unit < 1 && largest != floor(largest)))
        return tr_number_short(value, 2);
    return tr_number_fixed(round(value / unit) * unit, 0, true);
}

/* The way to a target, along the parameter that takes it farthest out of reach. */
typedef struct {
    const char *name;
    double largest, target, reach;
    bool is_within;
    bool is_joint; /* it is out of reach only because it goes far in several parameters */
} way;

/* With less reach than this, the intervals are too wide at the measurements themselves. */
static const double NO_REACH = 1.2;

static way way_to(const tr_models *models, const tr_kernel *kernel, size_t target)
{
    const tr_coordinate largest = tr_models_largest(models),
                        *at = &g_array_index(models->targets, tr_coordinate, target);
    way w = {.is_within = tr_is_within_reach(kernel->forecasts[target])};
    for (size_t k = 0; k < models->dimensions; k++)
        if (at->x[k] > largest.x[k] &&
            (!w.name || at->x[k] / kernel->reach.x[k] > w.target / w.reach))
            w = (way){models->parameters[k], largest.x[k], at->x[k], kernel->reach.x[k],
                      w.is_within};
    size_t beyond = 0;
    for (size_t k = 0; k < models->dimensions; k++)
        beyond += at->x[k] > largest.x[k];
    w.is_joint = !w.is_within && beyond > 1 && w.reach >= w.target;
    /* The reach is interpolated, and the target's own interval knows better. */
    w.reach = w.is_within ? fmax(w.reach, w.target) : fmin(w.reach, 0.9 * w.target);
    return w;
}

char *tr_reach_text(const tr_models *models, const tr_kernel *kernel, size_t target)
{
    way w = way_to(models, kernel, target);
    if (!w.name || isinf(w.reach))
        return NULL;
    if (w.is_joint)
        return g_strdup(
            "The runs allow a forecast that far in each parameter alone, but not in all at once.");
    if (!w.is_within && w.reach < NO_REACH * w.largest)
        return g_strdup_printf("The runs scatter too much for a forecast beyond %s=%s.", w.name,
                               tr_number_exact(w.largest).text);
    return g_strdup_printf("The runs allow forecasts up to %s ≈ %s; beyond that, the interval "
                           "spans more than a factor of %d.",
                           w.name, about(w.reach, w.largest).text, TR_WIDEST_INTERVAL);
}

/* Intervals widen with the distance from the largest run, so a larger run takes the reach along. */
char *tr_reach_remedy(const tr_models *models, const tr_kernel *kernel, size_t target)
{
    way w = way_to(models, kernel, target);
    if (!w.name || w.is_within)
        return NULL;
    if (w.is_joint)
        return g_strdup("--advise names the run that would help most.");
    double factor = w.reach / w.largest, next = fmin(2 * w.largest, w.target),
           needed = fmax(w.target / factor, next);
    if (factor < NO_REACH)
        return g_strdup_printf("Repeat them, and add a run at %s ≈ %s.", w.name,
                               about(next, w.largest).text);
    if (needed < 2 * next)
        return g_strdup_printf("A run at %s ≈ %s should bring the target within reach.", w.name,
                               about(needed, w.largest).text);
    return g_strdup_printf(
        "A run at %s ≈ %s should extend that to %s, and one at %s to the target.", w.name,
        about(next, w.largest).text, about(next * factor, w.largest).text,
        about(needed, w.largest).text);
}
