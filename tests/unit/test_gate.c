#include "analysis/change/gate.h"
#include "check.h"

/* The values that the method's description gives for these differences. */
TEST(signed_ranks_give_the_published_values)
{
    const double d[] = {.021, .034, -.008, .045, .027, .012, .051, .018, .030, .039};
    tr_shift shift = tr_paired_shift(d, G_N_ELEMENTS(d), 0.05);
    assert_true(shift.by_ranks);
    assert_near(shift.p, 0.00390625);
    assert_near(shift.size, 0.0285);
    assert_near(shift.low, 0.015);
    assert_near(shift.high, 0.039);
}

/* Without the 0, the ranks are 1.5 1.5 3 4 5 6. The negative ones sum to 1.5, and 3 of the 64
 * subsets to no more. */
TEST(zeros_are_dropped_and_ties_share_their_rank)
{
    assert_near(tr_paired_shift((double[]){0, -1, 1, 2, 3, 4, 5}, 7, 0.05).p, 2 * 3 / 64.0);
}

/* The mean is 2, its error 1 / sqrt 3, and t is 4.302653 for 2 degrees of freedom. */
TEST(too_few_for_ranks_get_students_interval)
{
    tr_shift shift = tr_paired_shift((double[]){1, 2, 3}, 3, 0.05);
    assert_false(shift.by_ranks);
    assert_true(fabs(shift.high - (2 + 4.302653 / sqrt(3))) < 1e-6);
    assert_true(isinf(tr_paired_shift((double[]){1, 2}, 2, 0.05).high));
    assert_true(isinf(tr_unpaired_shift((double[]){1, 2}, 2, (double[]){5, 6, 7}, 3, 0.05).high));
}

/* Of the 252 ways to choose 5 of 10, 1, 1, 2, 3 have U = 0, 1, 2, 3; so 3 differences lie outside
 * each end. */
TEST(rank_sums_follow_from_counting)
{
    tr_shift shift =
        tr_unpaired_shift((double[]){5, 1, 4, 2, 3}, 5, (double[]){4.5, 10, 20, 30, 40}, 5, 0.05);
    assert_near(shift.p, 2 * 2 / 252.0);
    assert_near(shift.size, 17);
    assert_near(shift.low, 1.5);
    assert_near(shift.high, 37);
}

static double normal(GRand *rng)
{
    return sqrt(-2 * log(1 - g_rand_double(rng))) * cos(2 * G_PI * g_rand_double(rng));
}

/* 50 x 50 is the last size that is counted exactly. Of 1,000 draws, 50 +- 7 should miss. */
TEST(unpaired_intervals_miss_as_often_as_they_say)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    for (size_t count = 50; count <= 51; count++) {
        int misses = 0;
        for (int draw = 0; draw < 1000; draw++) {
            double a[51], b[51];
            for (size_t i = 0; i < count; i++) {
                a[i] = normal(rng);
                b[i] = normal(rng) + 1;
            }
            tr_shift shift = tr_unpaired_shift(a, count, b, count, 0.05);
            misses += shift.low > 1 || shift.high < 1;
        }
        assert_in_range(misses, 30, 70);
    }
}

TEST(a_verdict_needs_both_certainty_and_size)
{
    assert_int_equal(tr_verdict_of((tr_shift){0.07, 0.01, 0.12}, 0.05), TR_SLOWER);
    assert_int_equal(tr_verdict_of((tr_shift){-0.07, -0.12, -0.01}, 0.05), TR_FASTER);
    assert_int_equal(tr_verdict_of((tr_shift){0.02, 0.01, 0.03}, 0.05), TR_UNCHANGED);
    assert_int_equal(tr_verdict_of((tr_shift){0.04, 0.01, 0.07}, 0.05), TR_INCONCLUSIVE);
    assert_int_equal(tr_verdict_of((tr_shift){0.07, -0.01, 0.15}, 0.05), TR_INCONCLUSIVE);
    assert_int_equal(tr_verdict_of((tr_shift){NAN, NAN, NAN}, 0.05), TR_INCONCLUSIVE);
}

enum { SUITE = 100 };

typedef struct {
    GRand *rng;
    double drift;
} machine;

/* The logarithm of a run's time: 2% noise, a walk of 1% a run, and one run in twenty up to 50%
 * late. */
static double simulate_run(machine *m, double slowdown)
{
    m->drift += 0.01 * normal(m->rng);
    double delay = g_rand_double(m->rng) < 0.05 ? g_rand_double_range(m->rng, 0.1, 0.5) : 0;
    return log1p(slowdown) + m->drift + 0.02 * normal(m->rng) + log1p(delay);
}

/* Only the first benchmark has the slowdown. Returns how many pairs ran. */
static size_t simulate_suite(guint32 seed, size_t size, double slowdown, double threshold,
                             tr_verdict *verdicts)
{
    static double differences[SUITE][TR_MAX_PAIRS];
    g_autoptr(GRand) rng = g_rand_new_with_seed(~seed);
    g_autoptr(tr_gate) gate = tr_gate_new(size, 0, seed);
    machine m = {rng};
    size_t pairs = 0;
    gate->tests = size;
    for (tr_turn turn; tr_gate_next(gate, &turn); pairs++) {
        double own = turn.index == 0 ? slowdown : 0,
               first = simulate_run(&m, turn.new_first ? own : 0),
               second = simulate_run(&m, turn.new_first ? 0 : own);
        differences[turn.index][turn.pair - 1] = turn.new_first ? first - second : second - first;
        if (!turn.is_look)
            continue;
        tr_shift shift =
            tr_paired_shift(differences[turn.index], (size_t)turn.pair, tr_gate_alpha(gate));
        verdicts[turn.index] = tr_verdict_of(shift, threshold);
        if (tr_is_settled(shift, threshold))
            tr_gate_close(gate);
    }
    return pairs;
}

static void simulate(int suites, size_t size, double slowdown, double threshold, int *alarms,
                     int *caught)
{
    size_t pairs = 0, inconclusive = 0;
    *alarms = *caught = 0;
    for (int seed = 0; seed < suites; seed++) {
        tr_verdict verdicts[SUITE] = {0};
        bool has_alarm = false;
        pairs += simulate_suite((guint32)seed, size, slowdown, threshold, verdicts);
        for (size_t b = slowdown > 0; b < size; b++) {
            has_alarm |= verdicts[b] == TR_SLOWER || verdicts[b] == TR_FASTER;
            inconclusive += verdicts[b] == TR_INCONCLUSIVE;
        }
        *alarms += has_alarm;
        *caught += slowdown > 0 && verdicts[0] == TR_SLOWER;
    }
    print_message("%d suites, slowdown %g, threshold %g: %d with a false alarm, %d caught, %zu "
                  "inconclusive, %.1f pairs each\n",
                  suites, slowdown, threshold, *alarms, *caught, inconclusive,
                  (double)pairs / suites / (double)size);
}

TEST(the_gate_does_not_cry_wolf_and_catches_a_tenth)
{
    int alarms = 0, caught = 0;
    simulate(100, SUITE, 0, 0.05, &alarms, &caught);
    assert_in_range(alarms, 0, 5);
    simulate(100, SUITE, 0.1, 0.05, &alarms, &caught);
    assert_in_range(caught, 95, 100);
}

/* With no threshold to hide behind, the correction alone has to keep the alarms down. */
TEST(the_correction_covers_all_benchmarks_and_looks)
{
    int alarms = 0, caught = 0;
    simulate(100, 10, 0, 0, &alarms, &caught);
    assert_in_range(alarms, 0, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signed_ranks_give_the_published_values),
        cmocka_unit_test(zeros_are_dropped_and_ties_share_their_rank),
        cmocka_unit_test(too_few_for_ranks_get_students_interval),
        cmocka_unit_test(rank_sums_follow_from_counting),
        cmocka_unit_test(unpaired_intervals_miss_as_often_as_they_say),
        cmocka_unit_test(a_verdict_needs_both_certainty_and_size),
        cmocka_unit_test(the_gate_does_not_cry_wolf_and_catches_a_tenth),
        cmocka_unit_test(the_correction_covers_all_benchmarks_and_looks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
