#include "analysis/model/proved.h"

#include "data/model/points.h"

/* The exponent by which the kernel has surely grown along one parameter, on the line of points that
 * ends at `reference`: the slope of its logarithms, less two standard errors. */
static double proved_exponent(const tr_kernel *kernel, const tr_coordinate *reference, size_t k)
{
    enum { MIN_POINTS = 4 };
    double n = 0, sx = 0, sy = 0, sxx = 0, sxy = 0, syy = 0;
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        tr_coordinate moved = p->at;
        moved.x[k] = reference->x[k];
        if (!(p->value > 0 && p->at.x[k] > 0) || !tr_same_point(&moved, reference))
            continue;
        double x = log(p->at.x[k]), y = log(p->value);
        n++;
        sx += x;
        sy += y;
        sxx += x * x;
        sxy += x * y;
        syy += y * y;
    }
    if (n < MIN_POINTS)
        return 0;
    double spread = sxx - sx * sx / n, slope = (sxy - sx * sy / n) / spread;
    double residual = fmax(syy - sy * sy / n - slope * slope * spread, 0);
    return fmax(slope - 2 * sqrt(residual / (n - 2) / spread), 0);
}

double tr_proved_growth(const tr_kernel *kernel, const tr_coordinate *reference,
                        const tr_coordinate *target)
{
    double growth = 1;
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        if (target->x[k] != reference->x[k])
            growth *= pow(target->x[k] / reference->x[k], proved_exponent(kernel, reference, k));
    return growth > 1 ? growth : 0;
}
