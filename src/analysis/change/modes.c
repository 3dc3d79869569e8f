#include "analysis/change/modes.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "analysis/stats/order.h"

enum { MIN_SWITCHES = 6 };

/* In deviations of the differences within a level: the least gap, and how far a switch may miss it.
 */
static const double MIN_GAP = 4.5, SWITCH_SLACK = 3;
/* The share of the large differences that have to be switches, and not spikes or steps; and the
 * share of all differences. */
static const double MIN_SHARE = 0.8, MIN_DENSITY = 0.08;

typedef struct {
    double gap, slack;
} modes;

/* The points between two large differences. */
typedef struct {
    size_t first, length;
    int mode; /* 1 high, 0 low, and -1 if no switch leads into it or out of it */
} stay;

/* The median of the sizes above `limit`, or of the others. Sets how many those are. */
static double median_beside(const double *sizes, size_t count, double limit, bool above,
                            double *scratch, size_t *taken)
{
    *taken = 0;
    for (size_t i = 0; i < count; i++)
        if ((sizes[i] > limit) == above)
            scratch[(*taken)++] = sizes[i];
    return *taken > 0 ? tr_quantile(scratch, *taken, 0, 0.5) : 0;
}

/* Splits the differences between neighbours into small and large ones, and sees whether the large
 * ones are all alike. The gap is 0 if not. */
static modes find_modes(const double *values, size_t count)
{
    size_t n = count - 1, large = 0, small = 0, switches = 0;
    g_autofree double *sizes = g_new(double, 2 * n);
    double *scratch = sizes + n;
    for (size_t i = 0; i < n; i++)
        scratch[i] = sizes[i] = fabs(values[i + 1] - values[i]);
    double gap = tr_quantile(scratch, n, 0, 1 - fmin(MIN_SWITCHES / (double)n, 0.1));
    for (int round = 0; round < 2; round++)
        gap = median_beside(sizes, n, gap / 2, true, scratch, &large);
    double deviation = 1.4826 * median_beside(sizes, n, gap / 2, false, scratch, &small),
           slack = fmin(SWITCH_SLACK * deviation + gap / 10, 0.4 * gap);
    for (size_t i = 0; i < n; i++)
        switches += fabs(sizes[i] - gap) < slack;
    bool alternates = gap > MIN_GAP * deviation && switches >= MIN_SWITCHES &&
                      (double)switches >= MIN_DENSITY * (double)n &&
                      (double)switches >= MIN_SHARE * (double)large;
    return (modes){alternates ? gap : 0, slack};
}

/* The mode that a difference leads into, or -1 if it is no switch. */
static int mode_after(double difference, modes m)
{
    return fabs(fabs(difference) - m.gap) < m.slack ? difference > 0 : -1;
}

static GArray *list_stays(const double *values, size_t count, modes m)
{
    GArray *stays = g_array_new(false, false, sizeof(stay));
    stay s = {.mode = -1};
    for (size_t i = 1; i <= count; i++) {
        if (i < count && fabs(values[i] - values[i - 1]) <= m.gap / 2)
            continue;
        int next = i < count ? mode_after(values[i] - values[i - 1], m) : -1;
        s.length = i - s.first;
        s.mode = s.mode < 0 && next >= 0 ? !next : s.mode;
        g_array_append_val(stays, s);
        s = (stay){.first = i, .mode = next};
    }
    return stays;
}

/* A staircase of equal steps has large differences that are all alike, too. */
static bool goes_back_and_forth(const stay *stays, size_t count)
{
    size_t turns = 0;
    for (size_t i = 1; i < count; i++)
        turns += stays[i].mode + stays[i - 1].mode == 1;
    return turns >= MIN_SWITCHES && (double)turns >= MIN_SHARE * (double)(count - 1);
}

/* Stays end at random, so one in e^k is k times as long as the others' mean. */
static void leave_out_long_stays(stay *stays, size_t count)
{
    const double surprise = 5; /* in nats, for the whole history */
    double lengths[2] = {0}, counts[2] = {0};
    for (const stay *s = stays; s < stays + count; s++) {
        if (s->mode >= 0) {
            lengths[s->mode] += (double)s->length;
            counts[s->mode]++;
        }
    }
    for (stay *s = stays; s < stays + count; s++) {
        if (s->mode < 0)
            continue;
        double others = (lengths[s->mode] - (double)s->length) / (counts[s->mode] - 1);
        if ((double)s->length > others * (surprise + log((double)count)))
            s->mode = -1;
    }
}

/* How far the values lie from those a few places before them. A step counts for no more than `cap`.
 */
static double unrest(const double *values, size_t count, double cap)
{
    enum { LAG = 4 };
    double sum = 0;
    for (size_t i = LAG; i < count; i++)
        sum += fmin(fabs(values[i] - values[i - LAG]), cap);
    return sum;
}

void tr_fold_modes(double *values, size_t count)
{
    modes m = count > MIN_SWITCHES ? find_modes(values, count) : (modes){0};
    if (m.gap == 0)
        return;
    g_autoptr(GArray) list = list_stays(values, count, m);
    stay *stays = (stay *)(void *)list->data;
    if (!goes_back_and_forth(stays, list->len))
        return;
    leave_out_long_stays(stays, list->len);
    double points[2] = {0}, rise = 0, switches = 0;
    for (const stay *s = stays; s < stays + list->len; s++) {
        if (s->mode < 0)
            continue;
        points[s->mode] += (double)s->length;
        if (s > stays && s[-1].mode == !s->mode) {
            rise += fabs(values[s->first] - values[s->first - 1]);
            switches++;
        }
    }
    double gap = rise / switches, high_share = points[1] / (points[0] + points[1]);
    g_autofree double *folded = g_memdup2(values, count * sizeof *values);
    for (const stay *s = stays; s < stays + list->len; s++)
        for (size_t i = s->first; s->mode >= 0 && i < s->first + s->length; i++)
            folded[i] += (high_share - s->mode) * gap;
    /* Plain noise can pass all tests by chance, but folding does not calm it. */
    if (unrest(folded, count, gap) < 0.7 * unrest(values, count, gap))
        memcpy(values, folded, count * sizeof *values);
}
