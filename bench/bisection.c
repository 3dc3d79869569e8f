/* The search for a commit on simulated histories, beside plain bisection. Usage: bisection [SEED]
 */
#include <stdio.h>

#include "../tests/unit/commits.h"
#include "analysis/stats/order.h"

enum { TRIALS = 500, MAX_REPEATS = 64 };

typedef bool trial(history *h, size_t at, size_t repeats);

static bool one_step(history *h, size_t at, G_GNUC_UNUSED size_t repeats)
{
    add_step(h, at, 0.05);
    g_autoptr(GArray) rises = search_history(h);
    return count_steps(rises) == 1 && find_step(rises, at - 1, at);
}

static bool two_steps(history *h, size_t at, G_GNUC_UNUSED size_t repeats)
{
    size_t other = 1 + (at + (size_t)g_rand_int_range(h->rng, 0, COMMITS - 2)) % (COMMITS - 1);
    add_step(h, at, 0.05);
    add_step(h, other, 0.05);
    g_autoptr(GArray) rises = search_history(h);
    return count_steps(rises) == 2 && find_step(rises, at - 1, at) &&
           find_step(rises, other - 1, other);
}

static bool no_step(history *h, G_GNUC_UNUSED size_t at, G_GNUC_UNUSED size_t repeats)
{
    g_autoptr(GArray) rises = search_history(h);
    return rises->len == 0;
}

static bool slope(history *h, G_GNUC_UNUSED size_t at, G_GNUC_UNUSED size_t repeats)
{
    for (size_t c = 0; c < COMMITS; c++)
        h->costs[c] = log(1.1) * (double)c / COMMITS;
    g_autoptr(GArray) rises = search_history(h);
    return rises->len > 0 && count_steps(rises) == 0;
}

/* Against the good commit, in pairs or alone. */
static double median_level(history *h, size_t commit, size_t repeats, bool is_paired)
{
    double values[MAX_REPEATS];
    for (size_t i = 0; i < repeats; i++) {
        double reference = is_paired ? run_commit(h, 0) : 0;
        values[i] = run_commit(h, commit) - reference;
    }
    return tr_quantile(values, repeats, 0, 0.5);
}

/* A commit is bad if it is nearer to the bad end. No decision is taken back or confirmed. */
static bool halve(history *h, size_t at, size_t repeats, bool is_paired)
{
    add_step(h, at, 0.05);
    size_t good = 0, bad = COMMITS - 1;
    double low = is_paired ? 0 : median_level(h, good, repeats, false),
           limit = (low + median_level(h, bad, repeats, is_paired)) / 2;
    while (bad - good > 1) {
        size_t middle = (good + bad) / 2;
        *(median_level(h, middle, repeats, is_paired) > limit ? &bad : &good) = middle;
    }
    return bad == at;
}

static bool halve_in_pairs(history *h, size_t at, size_t repeats)
{
    return halve(h, at, repeats, true);
}

static bool halve_alone(history *h, size_t at, size_t repeats)
{
    return halve(h, at, repeats, false);
}

static void report(const char *title, trial *is_right, size_t repeats, guint32 seed)
{
    size_t right = 0, builds = 0, runs = 0;
    for (guint32 i = 0; i < TRIALS; i++) {
        g_autoptr(GRand) rng = g_rand_new_with_seed(seed + i);
        history h = {.noise = 0.03, .rng = rng};
        right += is_right(&h, (size_t)g_rand_int_range(rng, 1, COMMITS), repeats);
        builds += h.builds;
        runs += h.runs;
    }
    printf("%-44s %5.1f%% right, %4.1f builds, %4.0f runs\n", title, 100.0 * (double)right / TRIALS,
           (double)builds / TRIALS, (double)runs / TRIALS);
}

int main(int argc, char **argv)
{
    /* The search's constants were chosen on the seeds below 1000. */
    guint32 seed = argc > 1 ? (guint32)g_ascii_strtoull(argv[1], NULL, 10) : 1000000;
    report("a step of 5%", one_step, 0, seed);
    report("no change", no_step, 0, seed);
    report("two steps of 5%", two_steps, 0, seed);
    report("10% over all commits", slope, 0, seed);
    for (size_t repeats = 32; repeats <= MAX_REPEATS; repeats += 16) {
        g_autofree char *paired = g_strdup_printf("plain bisection, %zu pairs a commit", repeats),
                        *alone = g_strdup_printf("plain bisection, %zu runs a commit", repeats);
        report(paired, halve_in_pairs, repeats, seed);
        report(alone, halve_alone, repeats, seed);
    }
    return 0;
}
