/* The loops of the ceilings do the work that their rates are worked out from. */
#include "check.h"
#include "measure/ceilings/kernels.h"

TEST(each_triad_computes_its_elements_and_no_others)
{
    enum { COUNT = 3 * TR_TRIAD_STEP, ROOM = COUNT + TR_TRIAD_STEP };
    for (const tr_instruction_set *set = TR_INSTRUCTION_SETS; set->name; set++) {
        if (!set->is_supported())
            continue;
        _Alignas(64) double a[ROOM], b[ROOM], c[ROOM], d[ROOM];
        for (int i = 0; i < ROOM; i++) {
            a[i] = -1;
            b[i] = c[i] = i;
            d[i] = 2;
        }
        set->triad((double *[]){a, b, c, d}, COUNT, 2);
        for (int i = 0; i < ROOM; i++)
            assert_near(a[i], i < COUNT ? 3 * i : -1);
    }
}

TEST(a_peak_counts_each_lane_and_an_fma_as_two)
{
    static const struct {
        const char *name;
        double operations;
    } INSTRUCTIONS[] = {
        {"scalar", 1}, {"SSE2", 2}, {"NEON", 2 * 2}, {"AVX2+FMA", 4 * 2}, {"AVX-512", 8 * 2}};
    double chains = TR_INSTRUCTION_SETS->peak(1);
    assert_true(chains == 14 || chains == 28);
    for (const tr_instruction_set *set = TR_INSTRUCTION_SETS; set->name; set++) {
        double each = NAN;
        for (size_t i = 0; i < G_N_ELEMENTS(INSTRUCTIONS); i++)
            each = g_str_equal(set->name, INSTRUCTIONS[i].name) ? INSTRUCTIONS[i].operations : each;
        if (set->is_supported())
            assert_near(set->peak(100), 100 * chains * each);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_triad_computes_its_elements_and_no_others),
        cmocka_unit_test(a_peak_counts_each_lane_and_an_fma_as_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
