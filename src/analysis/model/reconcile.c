/* A region that calls others has two forecasts: one from its inclusive values, and the sum of its
 * parts'. Going up the tree, the two are averaged by their precision. Going down again, the parts
 * are made to meet the result, and each gives way by its doubt. So a small, noisy region cannot
 * outgrow a caller that is known better, and a small one that is known well makes its caller grow.
 * Growth that a part has proved is a floor, both for that part and for all its callers.
 */
#include "analysis/model/reconcile.h"

#include "analysis/model/proved.h"
#include "data/model/points.h"

/* A region, or in the last place the whole run. */
typedef struct {
    const tr_kernel *own_kernel, *total_kernel;
    tr_estimate *own, *total; /* their rows, or NULL */
    size_t first_child, next_sibling;
    bool is_modelled;                /* it, or anything below it */
    double own_measured, measured;   /* at the reference point: exclusive, and inclusive */
    double rest;                     /* the share of the latter in parts that have no model */
    tr_estimate result, rest_result; /* at the target in hand */
    double own_proved, proved;       /* the floors there: exclusive, and inclusive */
} node;

static const size_t NONE = SIZE_MAX;

/* By how much a region's exponent exceeds its caller's: usually, and with the odds RARE. */
static const double USUAL_EXCESS = 0.15, RARE_EXCESS = 1.5, RARE = 0.1;

static double mean_at(const tr_kernel *kernel, const tr_coordinate *at)
{
    for (size_t i = kernel ? kernel->count : 0; i-- > 0;)
        if (tr_same_point(&kernel->points[i].at, at))
            return kernel->points[i].all.mean;
    return 0;
}

/* Parents come before their children, so nodes in falling order, with the whole run last, go up. */
static size_t going_up(size_t step, size_t whole)
{
    return step == whole ? whole : whole - 1 - step;
}

static void link_nodes(node *nodes, const tr_tree *tree, const tr_coordinate *reference)
{
    size_t whole = tree->count;
    for (size_t step = 0; step <= whole; step++) {
        size_t i = going_up(step, whole);
        node *n = &nodes[i];
        double total = mean_at(n->total_kernel, reference);
        n->own_measured = mean_at(n->own_kernel, reference);
        n->measured += n->own_measured;
        n->rest = total > 0 && n->measured < 0.999 * total ? 1 - n->measured / total : 0;
        n->measured = n->total ? total : n->measured;
        n->is_modelled |= n->own || n->total;
        if (i == whole || !n->is_modelled)
            continue;
        node *parent = &nodes[tree->parent[i] == TR_NO_NODE ? whole : tree->parent[i]];
        n->next_sibling = parent->first_child;
        parent->first_child = i;
        parent->measured += n->measured;
        parent->is_modelled = true;
    }
}

/* Fills `parts`, and returns their number. */
static size_t list_parts(node *nodes, node *n, size_t target, tr_estimate **parts)
{
    size_t count = 0;
    if (n->own)
        parts[count++] = &n->own[target];
    for (size_t child = n->first_child; child != NONE; child = nodes[child].next_sibling)
        parts[count++] = &nodes[child].result;
    if (n->rest > 0)
        parts[count++] = &n->rest_result;
    return count;
}

/* One that is at or below 0 has no ratios, and stays as it is. */
static bool can_move(const tr_estimate *e)
{
    return e->forecast.low > 0 && isfinite(e->forecast.high);
}

static void scale(tr_forecast *f, double factor)
{
    *f = (tr_forecast){f->value * factor, f->low * factor, f->high * factor};
}

/* Parts of one run err together, so their intervals add in full. */
static tr_estimate sum_of(tr_estimate *const *parts, size_t count)
{
    tr_estimate sum = {0};
    double moving = 0, below = 0, above = 0, doubt = 0;
    for (size_t i = 0; i < count; i++) {
        tr_forecast f = parts[i]->forecast;
        sum.forecast.value += f.value;
        if (can_move(parts[i])) {
            moving += f.value;
            below += f.value * log(f.low / f.value);
            above += f.value * log(f.high / f.value);
            doubt += f.value * parts[i]->doubt;
        } else {
            sum.forecast.low += f.low;
            sum.forecast.high += f.high;
        }
    }
    if (moving > 0) {
        sum.forecast.low += moving * exp(below / moving);
        sum.forecast.high += moving * exp(above / moving);
        sum.doubt = doubt / fmax(sum.forecast.value, moving);
    }
    return sum;
}

/* Both come from the same measurements, so together they are no surer than the surer one. However
 * steady a total looks, it may hide a part that is still too small to show in it. */
static tr_estimate average(tr_estimate sum, tr_estimate total, double distance)
{
    if (!can_move(&sum) || !can_move(&total) || sum.doubt == 0)
        return sum;
    double hidden = USUAL_EXCESS * distance,
           share = pow(sum.doubt, 2) / (pow(sum.doubt, 2) + pow(total.doubt, 2) + pow(hidden, 2));
    tr_forecast a = sum.forecast, b = total.forecast;
    return (tr_estimate){{a.value * pow(b.value / a.value, share),
                          a.low * pow(b.low / a.low, share), a.high * pow(b.high / a.high, share)},
                         sum.doubt + share * (total.doubt - sum.doubt)};
}

/* The factor for a part under a common pull. It is linear upwards, or a tiny part could explode. */
static double yield(const tr_estimate *part, double size, double pull)
{
    double move = pull * (part->doubt * part->doubt + 1e-12) * part->forecast.value / size;
    return move > 0 ? 1 + move : 1 / (1 - move);
}

/* Newton's method finds the pull. The sum is convex in it, so every step lands on the same side. */
static void meet(tr_estimate *const *parts, size_t count, double value)
{
    double size = 0, goal = value, pull = 0;
    for (size_t i = 0; i < count; i++) {
        size += can_move(parts[i]) ? parts[i]->forecast.value : 0;
        goal -= can_move(parts[i]) ? 0 : parts[i]->forecast.value;
    }
    for (int round = 0; size > 0 && goal > 0 && round < 200; round++) {
        double sum = 0, slope = 0;
        for (size_t i = 0; i < count; i++) {
            if (!can_move(parts[i]))
                continue;
            double factor = yield(parts[i], size, pull), part = parts[i]->forecast.value;
            sum += part * factor;
            slope += part * part / size * (parts[i]->doubt * parts[i]->doubt + 1e-12) *
                     (pull < 0 ? factor * factor : 1);
        }
        if (fabs(sum - goal) <= 1e-12 * goal)
            break;
        pull += (goal - sum) / slope;
    }
    for (size_t i = 0; pull != 0 && i < count; i++)
        if (can_move(parts[i]))
            scale(&parts[i]->forecast, yield(parts[i], size, pull));
}

static double normal_density(double off, double variance)
{
    return exp(-off * off / variance / 2) / sqrt(variance);
}

/* Among hundreds of noisy regions, some seem to grow steeply by chance. Most regions grow no faster
 * than their caller, so a forecast above `usual` has to be sure of itself, or it is drawn back. The
 * top of its interval stays. `distance` is the target's, in e-folds. */
static void temper(tr_estimate *part, double usual, double proved, double distance)
{
    if (!can_move(part) || !(usual > 0 && part->forecast.value > usual))
        return;
    double excess = log(part->forecast.value / usual), variance = part->doubt * part->doubt,
           near = variance + pow(USUAL_EXCESS * distance, 2),
           far = variance + pow(RARE_EXCESS * distance, 2),
           odds = RARE * normal_density(excess, far) / normal_density(excess, near),
           factor = exp(-excess * variance / near / (1 + odds));
    if (factor < 1) { /* NaN where both densities vanish */
        factor = CLAMP(proved / part->forecast.value, factor, 1);
        part->forecast.value *= factor;
        part->forecast.low *= factor;
    }
}

static void temper_parts(node *nodes, node *n, size_t target, double distance)
{
    double growth = fmax(n->total[target].forecast.value / n->measured, 1);
    if (n->own)
        temper(&n->own[target], growth * n->own_measured, n->own_proved, distance);
    for (size_t child = n->first_child; child != NONE; child = nodes[child].next_sibling)
        temper(&nodes[child].result, growth * nodes[child].measured, nodes[child].proved, distance);
}

/* What the kernel's proved growth amounts to at a target, but no more than its `estimate` there. */
static double proved_value(const tr_kernel *kernel, const tr_estimate *estimate,
                           const tr_coordinate *at, const tr_coordinate *reference)
{
    if (!can_move(estimate))
        return 0;
    return fmin(tr_proved_growth(kernel, reference, at) * mean_at(kernel, reference),
                estimate->forecast.value);
}

/* Sets the node's floors at a target, and lifts its inclusive forecast to them. */
static void lift_to_proved(node *nodes, node *n, size_t target, const tr_coordinate *at,
                           const tr_coordinate *reference)
{
    tr_estimate *total = n->total ? &n->total[target] : NULL;
    if (n->own)
        n->own_proved = proved_value(n->own_kernel, &n->own[target], at, reference);
    else if (total && n->first_child == NONE) /* a leaf has only one of the two kernels */
        n->own_proved = proved_value(n->total_kernel, total, at, reference);
    n->proved = n->own_proved;
    for (size_t child = n->first_child; child != NONE; child = nodes[child].next_sibling)
        n->proved += nodes[child].proved;
    if (total && can_move(total) && total->forecast.value < n->proved)
        scale(&total->forecast, n->proved / total->forecast.value);
}

static void gather(node *nodes, node *n, size_t target, double distance, tr_estimate **parts)
{
    if (n->rest > 0) {
        n->rest_result = n->total[target];
        scale(&n->rest_result.forecast, n->rest);
    }
    size_t count = list_parts(nodes, n, target, parts);
    if (count > 1 && n->total && distance > 0)
        temper_parts(nodes, n, target, distance);
    if (count <= 1)
        n->result = count == 1 ? *parts[0] : n->total[target];
    else
        n->result = n->total ? average(sum_of(parts, count), n->total[target], distance)
                             : sum_of(parts, count);
}

static void hand_down(node *nodes, node *n, size_t target, tr_estimate **parts)
{
    size_t count = list_parts(nodes, n, target, parts);
    meet(parts, count, n->result.forecast.value);
    for (size_t i = 0; i < count; i++) { /* no part exceeds the whole */
        tr_forecast *f = &parts[i]->forecast;
        if (f->value <= n->result.forecast.high)
            f->high = fmin(f->high, n->result.forecast.high);
    }
    if (n->total)
        n->total[target] = n->result;
}

void tr_reconcile(const tr_tree *tree, const GPtrArray *kernels, const tr_coordinate *reference,
                  const GArray *targets, tr_estimate *estimates)
{
    size_t whole = tree->count;
    g_autofree node *nodes = g_new(node, whole + 1);
    g_autofree tr_estimate **parts = g_new(tr_estimate *, whole + 2);
    for (size_t i = 0; i <= whole; i++)
        nodes[i] = (node){.first_child = NONE, .next_sibling = NONE};
    for (size_t i = 0; i < kernels->len; i++) {
        const tr_kernel *kernel = kernels->pdata[i];
        node *n = &nodes[kernel->node == TR_NO_NODE ? whole : kernel->node];
        if (kernel->node != TR_NO_NODE && kernel->kind == TR_KIND_EXCLUSIVE) {
            n->own_kernel = kernel;
            n->own = estimates + i * targets->len;
        } else {
            n->total_kernel = kernel;
            n->total = estimates + i * targets->len;
        }
    }
    link_nodes(nodes, tree, reference);
    for (size_t t = 0; t < targets->len; t++) {
        const tr_coordinate *at = &g_array_index(targets, tr_coordinate, t);
        double distance = 0;
        for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
            distance += fmax(log(at->x[k] / reference->x[k]), 0);
        for (size_t step = 0; step <= whole; step++) {
            node *n = &nodes[going_up(step, whole)];
            if (!n->is_modelled)
                continue;
            lift_to_proved(nodes, n, t, at, reference);
            gather(nodes, n, t, distance, parts);
        }
        for (size_t step = whole + 1; step-- > 0;)
            if (nodes[going_up(step, whole)].is_modelled)
                hand_down(nodes, &nodes[going_up(step, whole)], t, parts);
    }
}
