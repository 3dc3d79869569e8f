#include "check.h"

#include <elf.h>

#include "formats/binary/loops.h"
#include "formats/binary/names.h"

TEST(a_symbol_gives_the_name_that_its_author_knows)
{
    static const char *const NAMES[][2] = {
        {"relax", "relax"},
        {"relax.isra.0", "relax"},
        {"relax.constprop.0.cold", "relax"},
        {"relax._omp_fn.3", "relax"},
        {".omp_outlined..7", ""},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"__solver_MOD_relax", "solver::relax"},
        {"solver_mp_relax_", "solver::relax"},
        {"_QMsolverPrelax", "solver::relax"},
        {"h_psi_", "h_psi"},
        {"MAIN__._omp_fn.0", "main"},
        {"_ZN4mesh6refineEi.part.0", "mesh::refine"},
        {"_ZN12_GLOBAL__N_16hiddenEv", "hidden"},
        {"_ZNK4GridIdE5relaxERKSt6vectorIdSaIdEE", "Grid<double>::relax"},
        {"_Z3sumIiET_S0_", "sum<int>"},
        {"_ZZ4mainENKUliE_clEi", "main::{lambda}::operator()"},
        {"_ZlsIiERSoS0_RK1AIT_E", "operator<< <int>"},
        {"_ZNK1AltERKS_", "A::operator<"},
        {"_ZNK1AcvdEv", "A::operator double"},
        {"_Znwm", "operator new"},
        {"_Z4nameB5cxx11v", "name"},
        {"_ZThn8_N1B3runEv", "B::run"},
        {"_Znot_mangled", "_Znot_mangled"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *name = tr_function_name(NAMES[i][0]);
        assert_string_equal(name, NAMES[i][1]);
    }
}

TEST(a_long_name_loses_its_template_arguments)
{
    g_autofree char *type = g_strnfill(200, 'T'),
                    *name = g_strdup_printf("For<Policy<%s> >::operator<", type),
                    *abridged = tr_function_name_abridged(name);
    assert_string_equal(abridged, "For<...>::operator<");
}

/* The shares of the kinds, in their order, at `offset` in this code. */
static void assert_mix(int machine, tr_str code, uint64_t offset, const double *expected)
{
    g_autoptr(tr_decoder) decoder = tr_decoder_new(machine, NULL);
    if (!TR_HAVE_CAPSTONE) {
        assert_null(decoder);
        return;
    }
    g_autoptr(tr_loops) loops = tr_loops_new(decoder, code, 0x1000);
    tr_mix mix = tr_loops_mix_at(loops, 0x1000 + offset);
    for (int kind = 0; kind < TR_INSTRUCTION_KINDS; kind++)
        assert_near(mix.seconds[kind], expected[kind]);
}

#define CODE(bytes) ((tr_str){bytes, sizeof(bytes) - 1})

TEST(an_address_is_judged_by_its_innermost_loop)
{
    tr_str code = CODE("\xF2\x0F\x58\xC1" /* 0: addsd xmm0, xmm1 */
                       "\xC5\xFD\x58\x07" /* 4: vaddpd ymm0, ymm0, [rdi] */
                       "\x48\x8D\x7F\x20" /* lea rdi, [rdi + 32] */
                       "\xFF\xC9\x75\xF4" /* dec ecx; jne 4 */
                       "\x75\xEE\xC3");   /* jne 0; ret */
    assert_mix(EM_X86_64, code, 8, (double[]){0, 0, 0.25, 0, 0, 0.25, 1});
    assert_mix(EM_X86_64, code, 0, (double[]){0.5, 0, 0, 0, 0, 0, 1});
}

TEST(an_unknown_instruction_does_not_end_the_loop)
{
    tr_str code = CODE("\x62\xF1\xFD\x48\x58\xC1"         /* 0: vaddpd zmm0, zmm0, zmm1 */
                       "\x62\xF2\xFD\x48\xFF\x44\x24\x01" /* no instruction, but of that form */
                       "\xFF\xC9\x75\xEE\xC3");           /* dec ecx; jne 0; ret */
    assert_mix(EM_X86_64, code, 0, (double[]){0, 0, 0, 0.25, 0, 0, 0.75});
}

TEST(aarch64_is_decoded_too)
{
    tr_str code = CODE("\x01\x04\xC1\x3C" /* 0: ldr q1, [x0], #16 */
                       "\x20\xCC\x62\x4E" /* fmla v0.2d, v1.2d, v2.2d */
                       "\x63\x28\x64\x1E" /* fadd d3, d3, d4 */
                       "\x21\x04\x00\xF1" /* subs x1, x1, #1 */
                       "\x81\xFF\xFF\x54" /* b.ne 0 */
                       "\xC0\x03\x5F\xD6" /* ret */);
    assert_mix(EM_AARCH64, code, 4, (double[]){0.2, 0.2, 0, 0, 0, 0.2, 1});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_symbol_gives_the_name_that_its_author_knows),
        cmocka_unit_test(a_long_name_loses_its_template_arguments),
        cmocka_unit_test(an_address_is_judged_by_its_innermost_loop),
        cmocka_unit_test(an_unknown_instruction_does_not_end_the_loop),
        cmocka_unit_test(aarch64_is_decoded_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
