/* Makes the wrappers of calls.h. Each function has two: MPI_NAME, and PMPI_NAME, which Fortran's
 * bindings and other profilers call. Each goes on to the next function of its own name, so those
 * profilers keep working, and the outermost one is recorded. */
#include "modules/mpi/clocks.h"
#include "modules/mpi/events.h"
#include "modules/trace/trace.h"

/* WORDS(a, b) is `mpi_word a, mpi_word b`, for up to 14 names. */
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
#define WORDS_14(a, ...) mpi_word a, WORDS_13(__VA_ARGS__)
#define PICK(_0, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, count, ...) WORDS_##count
#define WORDS(...) PICK(_, ##__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(__VA_ARGS__)

/* The same after the real function, and the arguments for those. */
#define WORDS_AFTER(...) WORDS(real, ##__VA_ARGS__)
#define NAMES_AFTER(...) (mpi_word)real, ##__VA_ARGS__
// clang-format on

/* In every MPI, success is 0 and this is an error. Only a program that has found a wrapper with
 * dlsym can call one whose function its MPI lacks. */
enum { NO_SUCH_FUNCTION = 15 };

/* The call while a trace is recorded. It is a function of its own, so that only then the stack has
 * to hold `kept`. */
#define TRACED(name, parameters, before, after)                                                    \
    static __attribute__((noinline)) int traced_##name(mpi_call call, WORDS_AFTER parameters)      \
    {                                                                                              \
        mpi_kept kept;                                                                             \
        kept.count = 0;                                                                            \
        kept.allocated = NULL;                                                                     \
        (void)(before);                                                                            \
        int result = ((int (*)(WORDS parameters))real)parameters;                                  \
        if (result == 0)                                                                           \
            (void)(after);                                                                         \
        if (kept.count > 0 && (result != 0 || kept.allocated))                                     \
            mpi_release_kept(call, &kept, result != 0);                                            \
        return result;                                                                             \
    }

#define WRAPPER(symbol, name, region, is_large, parameters, bytes)                                 \
    PROBE_API int symbol(WORDS parameters);                                                        \
    int symbol(WORDS parameters)                                                                   \
    {                                                                                              \
        const mpi_call call = {mpi_library_of(__builtin_return_address(0)), is_large};             \
        __typeof__(&symbol) real = call.library->functions[AT_##symbol];                           \
        if (!real)                                                                                 \
            return NO_SUCH_FUNCTION;                                                               \
        if (!call.library->is_mpi || !probe_begin_call(region))                                    \
            return real parameters;                                                                \
        mpi_sized_type = 0;                                                                        \
        int result = trace_is_on() && call.library->can_trace                                      \
                         ? traced_##name(call, NAMES_AFTER parameters)                             \
                         : real parameters;                                                        \
        probe_end_call(result == 0 && call.library->has_abi ? (bytes) : 0);                        \
        return result;                                                                             \
    }

#define FUNCTION(name, region, is_large, parameters, bytes, before, after)                         \
    TRACED(name, parameters, before, after)                                                        \
    WRAPPER(MPI_##name, name, "MPI_" #region, is_large, parameters, bytes)                         \
    WRAPPER(PMPI_##name, name, "MPI_" #region, is_large, parameters, bytes)
#include "modules/mpi/calls.h"

const probe_module probe_mpi = {.name = "mpi"};
