#include "render/chart/scale.h"

#include <math.h>

/* 1, 2 or 5 times a power of ten, and at least `rough`. */
static double round_step(double rough)
{
    double power = pow(10, floor(log10(rough)));
    double digit = rough / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

/* `step` is the distance to the next tick, `largest` the size that sets the notation. */
static tr_tick make_tick(const tr_axis *axis, double value, double step, double largest)
{
    static const char *const PREFIXES[] = {"", "", "M", "G", "T", "P"};
    int thousands = largest < 1e6 || largest >= 1e18 || value == 0 ? 0 : (int)(log10(largest) / 3);
    double unit = pow(1000, thousands);
    int decimals = (int)MAX(-floor(log10(step / unit) + 1e-9), 0);
    tr_tick tick = {.value = value};
    if (decimals > 5 || largest >= 1e18 || (axis->log_base == 2 && value < 1))
        tick.label = tr_number_short(value, axis->log_base ? 3 : 8);
    else if (axis->log_base == 2 && thousands > 0)
        tick.label = tr_number_short(value / unit, 3);
    else
        tick.label = tr_number_fixed(value / unit, value == 0 ? 0 : decimals, true);
    if (decimals <= 5)
        g_strlcat(tick.label.text, PREFIXES[thousands], sizeof tick.label.text);
    g_strlcat(tick.label.text, axis->percent ? "%" : "", sizeof tick.label.text);
    return tick;
}

static const double SLACK = 1e-9; /* a value this near a tick is on it */

static tr_scale fit_linear(const tr_axis *axis, double lowest, double highest, int wanted,
                           GArray *ticks)
{
    double step = round_step((highest - lowest) / wanted);
    bool slightly_negative = lowest < 0 && lowest > -step / 2; /* not worth a tick below zero */
    tr_scale scale = {
        .min =
            isnan(axis->min) && !slightly_negative ? floor(lowest / step + SLACK) * step : lowest,
        .max = isnan(axis->max) ? ceil(highest / step - SLACK) * step : highest,
    };
    double first = ceil(scale.min / step - SLACK), largest = MAX(fabs(scale.min), fabs(scale.max));
    for (int i = 0; i <= wanted + 2 && first + i <= scale.max / step + SLACK; i++) {
        tr_tick tick = make_tick(axis, (first + i) * step, step, largest);
        g_array_append_val(ticks, tick);
    }
    return scale;
}

static tr_scale fit_log(const tr_axis *axis, double lowest, double highest, int wanted,
                        GArray *ticks)
{
    double base = axis->log_base;
    double low = floor(log(lowest) / log(base) + SLACK),
           high = ceil(log(highest) / log(base) - SLACK);
    high = MAX(high, low + 1);
    tr_scale scale = {
        .log_base = axis->log_base,
        .min = axis->min > 0 ? lowest : pow(base, low),
        .max = axis->max > 0 ? highest : pow(base, high),
    };
    int step = (int)ceil((high - low) / wanted);
    for (int power = (int)ceil(low / step) * step; power <= (int)high; power += step) {
        double value = pow(base, power);
        tr_tick tick = make_tick(axis, value, value, value);
        if (value >= scale.min * (1 - SLACK) && value <= scale.max * (1 + SLACK))
            g_array_append_val(ticks, tick);
    }
    if (ticks->len < 2) { /* limits between two powers */
        g_array_set_size(ticks, 0);
        tr_axis linear = {.min = scale.min, .max = scale.max, .percent = axis->percent};
        fit_linear(&linear, scale.min, scale.max, wanted, ticks);
    }
    return scale;
}

tr_scale tr_scale_fit(const tr_axis *axis, double lowest, double highest, int wanted, GArray *ticks)
{
    const double extreme = 1e300;
    if (!isnan(axis->min) && (!axis->log_base || axis->min > 0))
        lowest = axis->min;
    if (!isnan(axis->max) && (!axis->log_base || axis->max > 0))
        highest = axis->max;
    lowest = CLAMP(lowest, axis->log_base ? 1 / extreme : -extreme, extreme);
    highest = MIN(highest, extreme);
    if (!(highest - lowest > MAX(1e-12 * fabs(lowest), 1 / extreme)))
        highest = lowest + (fabs(lowest) > 1 / extreme ? fabs(lowest) : 1);
    return (axis->log_base ? fit_log : fit_linear)(axis, lowest, highest, wanted, ticks);
}

double tr_scale_place(const tr_scale *scale, double value)
{
    double fraction = (value - scale->min) / (scale->max - scale->min);
    if (scale->log_base)
        fraction =
            value > 0 ? (log(value) - log(scale->min)) / (log(scale->max) - log(scale->min)) : -1;
    return scale->from + CLAMP(fraction, -50, 50) * (scale->to - scale->from);
}
