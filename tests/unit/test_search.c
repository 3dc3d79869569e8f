/* A few seeded trials of each kind. bench/bisection.c has the rates. */
#include "check.h"
#include "commits.h"

enum { TRIALS = 10 };

TEST(a_step_is_found_through_noise_and_none_where_there_is_none)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    for (size_t i = 0; i < TRIALS; i++) {
        history level = {.noise = 0.03, .rng = rng}, stepped = level;
        size_t at = 1 + i * (COMMITS - 2) / (TRIALS - 1); /* the first and the last too */
        add_step(&stepped, at, 0.05);
        g_autoptr(GArray) none = search_history(&level), one = search_history(&stepped);
        assert_int_equal(none->len, 0);
        assert_int_equal(level.builds, 2);
        assert_int_equal(count_steps(one), 1);
        assert_non_null(find_step(one, at - 1, at));
    }
}

TEST(an_improvement_is_not_searched)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(6);
    g_autoptr(GArray) rises = g_array_new(false, false, sizeof(tr_rise));
    history h = {.noise = 0.01, .rng = rng};
    add_step(&h, 500, -0.2);
    assert_int_equal(tr_search_commits(COMMITS, 0.02, run_pair, &h, rises).verdict, TR_ENDS_FALL);
    assert_int_equal(h.builds, 2);
}

TEST(equal_steps_are_told_apart)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(2);
    history h = {.noise = 0.01, .rng = rng};
    add_step(&h, 200, 0.1);
    add_step(&h, 700, 0.1);
    g_autoptr(GArray) rises = search_history(&h);
    assert_int_equal(rises->len, 2);
    assert_non_null(find_step(rises, 199, 200));
    assert_non_null(find_step(rises, 699, 700));
}

TEST(a_slope_is_blamed_on_no_commit)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(3);
    history h = {.noise = 0.01, .rng = rng};
    for (size_t c = 0; c < COMMITS; c++)
        h.costs[c] = 0.0002 * (double)c;
    g_autoptr(GArray) rises = search_history(&h);
    assert_int_equal(rises->len, 1);
    assert_int_equal(g_array_index(rises, tr_rise, 0).kind, TR_RISE_GRADUAL);
}

TEST(a_step_in_a_broken_stretch_gets_its_range_without_building_all_of_it)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(4);
    history h = {.noise = 0.01, .rng = rng};
    add_step(&h, 500, 0.1);
    for (size_t c = 400; c < 600; c++)
        h.costs[c] = NAN;
    g_autoptr(GArray) rises = search_history(&h);
    assert_non_null(find_step(rises, 399, 600));
    assert_in_range(h.builds, 2, 50);
}

TEST(a_search_that_is_stopped_keeps_the_culprit_among_its_suspects)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(5);
    history h = {.noise = 0.01, .max_runs = 50, .rng = rng};
    add_step(&h, 321, 0.2);
    g_autoptr(GArray) rises = search_history(&h);
    assert_int_equal(rises->len, 1);
    tr_rise rise = g_array_index(rises, tr_rise, 0);
    assert_int_equal(rise.kind, TR_RISE_UNFINISHED);
    assert_in_range(321, rise.before + 1, rise.after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_found_through_noise_and_none_where_there_is_none),
        cmocka_unit_test(an_improvement_is_not_searched),
        cmocka_unit_test(equal_steps_are_told_apart),
        cmocka_unit_test(a_slope_is_blamed_on_no_commit),
        cmocka_unit_test(a_step_in_a_broken_stretch_gets_its_range_without_building_all_of_it),
        cmocka_unit_test(a_search_that_is_stopped_keeps_the_culprit_among_its_suspects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
