/* Simulates `compare --predict`: eight pairs at each of 2, 4, 8 and 16 ranks, judged at 4,096. */
#include "analysis/change/outlook.h"
#include "check.h"

enum { SCALES = 4, PAIRS = 8, SUITES = 100, TARGET = 4096 };
enum { SOLVE, HALO, RENAMED, ADDED, SMALL, REGIONS = SMALL + 16, WIDTH = 1 + REGIONS };

typedef struct {
    const char *name;
    bool is_strong, has_regions, renames;
    double slowdown;     /* of the solver, at every scale */
    double added, power; /* a new cost: its seconds at 16 ranks, and how it grows */
} scenario;

static double normal(GRand *rng)
{
    return sqrt(-2 * log(1 - g_rand_double(rng))) * cos(2 * G_PI * g_rand_double(rng));
}

/* A run takes about 1 s at 16 ranks. */
static void true_costs(const scenario *s, double ranks, size_t side, double *costs)
{
    memset(costs, 0, REGIONS * sizeof *costs);
    costs[SOLVE] = (s->is_strong ? 0.8 * 16 / ranks : 0.8) * (side == TR_NEW ? 1 + s->slowdown : 1);
    costs[side == TR_NEW && s->renames ? RENAMED : HALO] = 0.1 * sqrt(ranks / 16);
    costs[ADDED] = side == TR_NEW ? s->added * pow(ranks / 16, s->power) : 0;
    for (size_t r = SMALL; r < REGIONS; r++)
        costs[r] = 0.03 / (double)(1 + r - SMALL);
}

/* The solver has 2% of noise and the others 15%. The machine drifts by 1% a run, and one run in
 * twenty is 10 to 50% late in one region. */
static void simulate_run(GRand *rng, const double *costs, double *drift, double *row)
{
    size_t late =
        g_rand_double(rng) < 0.05 ? (size_t)g_rand_int_range(rng, SOLVE, RENAMED) : REGIONS;
    *drift *= exp(0.01 * normal(rng));
    row[0] = 0;
    for (size_t r = 0; r < REGIONS; r++) {
        row[1 + r] = costs[r] * *drift * exp((r == SOLVE ? 0.02 : 0.15) * normal(rng));
        row[1 + r] += r == late ? costs[SOLVE] * g_rand_double_range(rng, 0.1, 0.5) : 0;
        row[0] += row[1 + r];
    }
}

/* Each build's layout moves each region at each scale by 1%, in all runs alike. */
static tr_verdict simulate_suite(const scenario *s, guint32 seed)
{
    static double rows[SCALES][TR_SIDES][PAIRS * WIDTH];
    g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
    tr_scale_runs scales[SCALES];
    size_t width = s->has_regions ? WIDTH : 1;
    double drift = 1;
    for (size_t i = 0; i < SCALES; i++) {
        double costs[TR_SIDES][REGIONS], row[WIDTH];
        scales[i] = (tr_scale_runs){2 << i, {PAIRS, PAIRS}, {rows[i][TR_OLD], rows[i][TR_NEW]}};
        true_costs(s, scales[i].x, TR_OLD, costs[TR_OLD]);
        true_costs(s, scales[i].x, TR_NEW, costs[TR_NEW]);
        for (size_t r = 0; r < REGIONS; r++)
            costs[TR_NEW][r] *= exp(0.01 * normal(rng));
        for (size_t run = 0; run < (size_t)TR_SIDES * PAIRS; run++) {
            simulate_run(rng, costs[run % TR_SIDES], &drift, row);
            memcpy(rows[i][run % TR_SIDES] + run / TR_SIDES * width, row, width * sizeof *row);
        }
    }
    tr_scale_study study = {"ranks", TARGET, scales, SCALES, width - 1, true};
    tr_scale_verdict v = tr_judge_at_scale(&study, 0.05, 0.05);
    g_array_unref(v.regions);
    return v.verdict;
}

static int count_slower(scenario s)
{
    int verdicts[TR_VERDICTS] = {0};
    for (guint32 seed = 0; seed < SUITES; seed++)
        verdicts[simulate_suite(&s, seed)]++;
    print_message("%s, %s scaling, %s regions: %d of %d slower, %d faster, %d unchanged\n", s.name,
                  s.is_strong ? "strong" : "weak", s.has_regions ? "with" : "without",
                  verdicts[TR_SLOWER], SUITES, verdicts[TR_FASTER], verdicts[TR_UNCHANGED]);
    return verdicts[TR_SLOWER];
}

/* None of these costs more than 1% at the target. */
TEST(harmless_changes_raise_few_alarms)
{
    int alarms = 0, suites = 0;
    for (int kind = 0; kind < 4; kind++) {
        bool is_strong = kind / 2, has_regions = kind % 2;
        const scenario harmless[] = {
            {"no change", is_strong, has_regions},
            {"a renamed region", is_strong, has_regions, .renames = true},
            {"a solver that is 3% slower", is_strong, has_regions, .slowdown = 0.03},
            {"a constant 1%", is_strong, has_regions, .added = 0.01},
        };
        for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++, suites += SUITES) {
            int own = count_slower(harmless[i]);
            assert_in_range(own, 0, SUITES / 20);
            alarms += own;
        }
    }
    assert_in_range(alarms, 0, suites / 100);
}

/* At the target, 0.2% has grown to a fifth of the run or more, and 1% to all of it. */
TEST(a_cost_in_proportion_to_the_ranks_is_caught)
{
    for (int is_strong = 0; is_strong < 2; is_strong++) {
        const scenario harmful[] = {
            {"0.2% and growing", is_strong, true, .added = 0.002, .power = 1},
            {"1% and growing", is_strong, true, .added = 0.01, .power = 1},
            {"the same, and a renamed region", is_strong, true, true, .added = 0.01, .power = 1},
            {"20% and growing", is_strong, false, .added = 0.2, .power = 1},
        };
        for (size_t i = 0; i < G_N_ELEMENTS(harmful); i++)
            assert_in_range(count_slower(harmful[i]), SUITES * 3 / 4, SUITES);
        /* In the whole run alone, such a cost is lost in the noise. */
        assert_in_range(
            count_slower((scenario){"1% and growing", is_strong, false, .added = 0.01, .power = 1}),
            0, SUITES / 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(harmless_changes_raise_few_alarms),
        cmocka_unit_test(a_cost_in_proportion_to_the_ranks_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
