#include "check.h"

#include "data/vocabulary/meaning.h"
#include "data/vocabulary/units.h"

/* `names` are parted by '|'. */
static void assert_categories(tr_category category, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, "|", -1);
    for (char **name = each; *name; name++)
        if (tr_meaning_of(*name, NULL).category != category)
            fail_msg("'%s' is category %d, not %d", *name, tr_meaning_of(*name, NULL).category,
                     category);
}

static void assert_coverage(tr_coverage coverage, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, "|", -1);
    for (char **name = each; *name; name++)
        if (tr_meaning_of(*name, NULL).coverage != coverage)
            fail_msg("'%s' has coverage %d, not %d", *name, tr_meaning_of(*name, NULL).coverage,
                     coverage);
}

TEST(anything_over_a_time_is_a_rate)
{
    assert_categories(TR_CATEGORY_RATE,
                      "ns/day|ops/ms|MB/s|zones per CPU second|zone-cycles/cpu_second|"
                      "widgets per fortnight/s|GFLOPS|Performance (ns/day)|mcells_s|gb_s|"
                      "ns_per_day|timesteps/s|Measured FOM (steps/sec)|figure_of_merit|"
                      "years/day|Perf_PerRank|it/s|imagespersecond|MLUP/s|[GB/s]");
}

TEST(a_time_is_a_cost_in_any_spelling)
{
    assert_categories(TR_CATEGORY_TIME,
                      "time|Time(s)|time/s|time / ms|t|elapsedtime|wall_sec|seconds|hour/ns|"
                      "ms/op|s/step|time per step|kernel_ms|FOM (s)|t_solve|Core-hours|"
                      "jacobitime|Run time|CPUTIME (usec):Sum|GPU (s)|steps (s)|µs");
    assert_string_equal(tr_meaning_of("wall_hours", NULL).time_unit, "h");
    assert_string_equal(tr_meaning_of("time per step (msec)", NULL).time_unit, "ms");
    assert_null(tr_meaning_of("time_min", NULL).time_unit);
}

TEST(a_name_that_does_not_tell_has_no_direction)
{
    const char *const NAMES[] = {"Actual", "avg",   "gcc",   "score", "value",
                                 "t/s",    "s/day", "Run 1", "mesh_h"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        assert_int_equal(tr_meaning_of(NAMES[i], NULL).better, TR_BETTER_UNKNOWN);
    assert_int_equal(tr_meaning_of("score", "ops/us").better, TR_BETTER_HIGHER);
    assert_int_equal(tr_meaning_of("throughput", "us/op").better, TR_BETTER_LOWER);
    assert_int_equal(tr_meaning_of("value", "MiB").better, TR_BETTER_LOWER);
}

TEST(counts_are_told_from_what_is_counted_for_each)
{
    assert_categories(TR_CATEGORY_COUNT,
                      "p|np|nprocs|No. Cores|#GPUs|OMP_NUM_THREADS|Num MPI ranks|ppn|"
                      "mpi.world.size|jobsize|tasks_per_node|numhosts|Processes|ntasks");
    assert_true(tr_counts_ranks("n_procs"));
    assert_false(tr_counts_ranks("tasks per node"));
    assert_int_equal(tr_meaning_of("Bandwidth per Rank (MB/s)", NULL).per, TR_RESOURCE_RANKS);
    assert_int_equal(tr_meaning_of("per-node-FOM", NULL).per, TR_RESOURCE_NODES);
    assert_int_equal(tr_meaning_of("zones per CPU second", NULL).per, TR_RESOURCE_NONE);
    assert_int_equal(tr_meaning_of("cells per core second", NULL).per, TR_RESOURCE_CORES);
    assert_int_equal(tr_meaning_of("node hours", NULL).summed_over, TR_RESOURCE_NODES);
    assert_int_equal(tr_meaning_of("GPU (hours)", NULL).summed_over, TR_RESOURCE_NONE);
}

TEST(the_whole_run_is_told_from_its_parts)
{
    assert_coverage(TR_COVERS_WHOLE,
                    "time|total time|Total|wall_ms|Execution Time (s)|FOM|avg_time");
    assert_coverage(TR_COVERS_OVERHEAD, "comm time|I/O|setup|total comm time|read_s");
    assert_coverage(TR_COVERS_STEP, "time_per_step|avg time / step|step time");
    assert_coverage(TR_COVERS_UNKNOWN, "time_gcc|first_wall_time|bandwidth");
}

TEST(a_number_in_a_name_counts_repeats_or_resources)
{
    bool says_so = false;
    tr_resource counts = TR_RESOURCE_NONE;
    assert_int_equal(tr_repeat_in("Run #2 (s)", &says_so), 2);
    assert_true(says_so);
    assert_int_equal(tr_repeat_in("t1", &says_so), 1);
    assert_false(says_so);
    assert_int_equal(tr_repeat_in("Problem1", &says_so), -1);
    assert_int_equal(tr_repeat_in("2 threads", &says_so), -1);
    assert_int_equal(tr_count_in("16 threads (s)", &counts), 16);
    assert_int_equal(counts, TR_RESOURCE_THREADS);
    assert_int_equal(tr_count_in("Run 2", &counts), 0);
}

TEST(units_convert_by_their_parts)
{
    assert_near(tr_unit_factor("ops/ms", "ops/s"), 1000);
    assert_near(tr_unit_factor("Mops/sec", "op per second"), 1e6);
    assert_near(tr_unit_factor("GiB/s", "MB/s"), 1073.741824);
    assert_near(tr_unit_factor("TFLOPS", "Gflop/s"), 1000);
    assert_near(tr_unit_factor("ms/op", "us/op"), 1000);
    assert_near(tr_unit_factor("us/day", "ns/day"), 1000);
    assert_near(tr_unit_factor("widgets/min", "widgets/h"), 60);
    assert_near(tr_unit_factor("hours/ns", "ns/day"), NAN);
    assert_near(tr_unit_factor("Mb/s", "MB/s"), NAN);
    assert_near(tr_unit_factor("ops/s", "s/op"), NAN);
    assert_near(tr_unit_factor("", "s"), NAN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(anything_over_a_time_is_a_rate),
        cmocka_unit_test(a_time_is_a_cost_in_any_spelling),
        cmocka_unit_test(a_name_that_does_not_tell_has_no_direction),
        cmocka_unit_test(counts_are_told_from_what_is_counted_for_each),
        cmocka_unit_test(the_whole_run_is_told_from_its_parts),
        cmocka_unit_test(a_number_in_a_name_counts_repeats_or_resources),
        cmocka_unit_test(units_convert_by_their_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
