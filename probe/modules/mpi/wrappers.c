/* Makes the wrappers of calls.h. Each function has two: MPI_NAME, and PMPI_NAME, which Fortran's
 * bindings and other profilers call. Each goes on to the next function of its own name, so those
 * profilers keep working, and the outermost one is recorded. */
#include "modules/mpi/bytes.h"

/* WORDS(a, b) is `mpi_word a, mpi_word b`, for up to 13 names. */
// clang-format off
#define WORDS_0() void
#define WORDS_1(a) mpi_word a
#define WORDS_2(a, ...) mpi_word a, WORDS_1(__VA_ARGS__)
#define WORDS_3(a, ...) mpi_word a, WORDS_2(__VA_ARGS__)
#define WORDS_4(a, ...) mpi_word a, WORDS_3(__VA_ARGS__)
#define WORDS_5(a, ...) mpi_word a, WORDS_4(__VA_ARGS__)
#define WORDS_6(a, ...) mpi_word a, WORDS_5(__VA_ARGS__)
#define WORDS_7(a, ...) mpi_word a, WORDS_6(__VA_ARGS__)
#define WORDS_8(a, ...) mpi_word a, WORDS_7(__VA_ARGS__)
#define WORDS_9(a, ...) mpi_word a, WORDS_8(__VA_ARGS__)
#define WORDS_10(a, ...) mpi_word a, WORDS_9(__VA_ARGS__)
#define WORDS_11(a, ...) mpi_word a, WORDS_10(__VA_ARGS__)
#define WORDS_12(a, ...) mpi_word a, WORDS_11(__VA_ARGS__)
#define WORDS_13(a, ...) mpi_word a, WORDS_12(__VA_ARGS__)
#define PICK(_0, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, count, ...) WORDS_##count
#define WORDS(...) PICK(_, ##__VA_ARGS__, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(__VA_ARGS__)
// clang-format on

/* In every MPI, success is 0 and this is an error. Only a program that has found a wrapper with
 * dlsym can call one whose function its MPI lacks. */
enum { NO_SUCH_FUNCTION = 15 };

#define WRAPPER(symbol, region, is_large, parameters, bytes)                                       \
    PROBE_API int symbol(WORDS parameters);                                                        \
    int symbol(WORDS parameters)                                                                   \
    {                                                                                              \
        const mpi_call call = {mpi_library_of(__builtin_return_address(0)), is_large};             \
        __typeof__(&symbol) real = call.library->functions[AT_##symbol];                           \
        if (!real)                                                                                 \
            return NO_SUCH_FUNCTION;                                                               \
        if (!call.library->is_mpi || !probe_begin_call(region))                                    \
            return real parameters;                                                                \
        int result = real parameters;                                                              \
        probe_end_call(result == 0 && call.library->has_abi ? (bytes) : 0);                        \
        return result;                                                                             \
    }

#define FUNCTION(name, region, ...)                                                                \
    WRAPPER(MPI_##name, "MPI_" #region, __VA_ARGS__)                                               \
    WRAPPER(PMPI_##name, "MPI_" #region, __VA_ARGS__)
#include "modules/mpi/calls.h"

const probe_module probe_mpi = {.name = "mpi"};
