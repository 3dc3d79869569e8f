/* Each loop is compiled for its own instruction set, so one binary serves every processor. This
 * file is optimised in every kind of build (cmake/Assessment.cmake).
 *
 * A peak needs as many independent chains as the units have pipeline stages together, and all of
 * them in registers. The scalar peak has no FMA, as the method's own benchmark has none. */
#include "measure/ceilings/kernels.h"

#include "data/assess/hardware.h"

#if defined(__x86_64__)
#include <immintrin.h>
#define REGISTER "+x"
enum { CHAINS = 14 }; /* of 16 registers */
#elif defined(__aarch64__)
#include <arm_neon.h>
#define REGISTER "+w"
enum { CHAINS = 28 }; /* of 32 */
#else
#define REGISTER "+f"
enum { CHAINS = 14 };
#endif

/* The compiler has to have the value in a register here, and knows nothing of it afterwards. So it
 * can neither fold a chain, nor drop it, nor pack two into a vector. */
#define OPAQUE(value) __asm__ volatile("" : REGISTER(value))
#define UNROLLED _Pragma("GCC unroll 32")

/* Half of the chains multiply and half add, since some processors have units for each. */
#define SEPARATE(x, y, chain) ((chain) % 2 ? (x) * (y) : (x) + (y))

/* `step(x, y, chain)` makes `operations` operations in each lane. */
#define KERNELS(name, attributes, type, step, operations)                                          \
    attributes static double peak_##name(size_t rounds)                                            \
    {                                                                                              \
        type one = (type){0} + 1, x[CHAINS];                                                       \
        OPAQUE(one);                                                                               \
        UNROLLED for (int chain = 0; chain < CHAINS; chain++) x[chain] = one;                      \
        _Pragma("GCC unroll 4") for (size_t round = 0; round < rounds; round++)                    \
        {                                                                                          \
            UNROLLED for (int chain = 0; chain < CHAINS; chain++)                                  \
            {                                                                                      \
                type next = step(x[chain], one, chain);                                            \
                OPAQUE(next);                                                                      \
                x[chain] = next;                                                                   \
            }                                                                                      \
        }                                                                                          \
        return (double)rounds * CHAINS * (operations) * sizeof(type) / sizeof(double);             \
    }                                                                                              \
                                                                                                   \
    attributes static void triad_##name(double *const arrays[], size_t count, size_t times)        \
    {                                                                                              \
        enum { STEP = 4 };                                                                         \
        type *restrict a = (type *)arrays[0];                                                      \
        const type *b = (type *)arrays[1], *c = (type *)arrays[2], *d = (type *)arrays[3];         \
        for (; times > 0; times--) {                                                               \
            for (size_t at = 0; at < count * sizeof(double) / sizeof(type); at += STEP)            \
                UNROLLED for (size_t i = 0; i < STEP; i++) a[at + i] =                             \
                    b[at + i] + c[at + i] * d[at + i];                                             \
            __asm__ volatile("" : : "r"(a) : "memory");                                            \
        }                                                                                          \
    }

static bool always(void)
{
    return true;
}

KERNELS(scalar, , double, SEPARATE, 1)

#if defined(__x86_64__)

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f");
}

#define FUSED_256(x, y, chain) _mm256_fmadd_pd(y, y, x)
#define FUSED_512(x, y, chain) _mm512_fmadd_pd(y, y, x)

KERNELS(sse2, , __m128d, SEPARATE, 1)
KERNELS(avx2, __attribute__((target("avx2,fma"))), __m256d, FUSED_256, 2)
KERNELS(avx512, __attribute__((target("avx512f"))), __m512d, FUSED_512, 2)

#elif defined(__aarch64__)

#define FUSED(x, y, chain) vfmaq_f64(x, y, y)

KERNELS(neon, , float64x2_t, FUSED, 2)

#endif

const tr_instruction_set TR_INSTRUCTION_SETS[] = {
    {TR_SCALAR, always, peak_scalar, triad_scalar},
#if defined(__x86_64__)
    {"SSE2", always, peak_sse2, triad_sse2},
    {"AVX2+FMA", has_avx2, peak_avx2, triad_avx2},
    {"AVX-512", has_avx512, peak_avx512, triad_avx512},
#elif defined(__aarch64__)
    {"NEON", always, peak_neon, triad_neon},
#endif
    {0},
};
