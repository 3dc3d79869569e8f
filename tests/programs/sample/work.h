/* WORK(s) computes in the calling function itself for s seconds of its thread's CPU time, so the
 * true profile is the same on a busy machine. */
#include <time.h>

#define NOINLINE static __attribute__((noinline))
#define EXPORTED __attribute__((noinline))
#define CPU_NOW(t)                                                                                 \
    (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(t)), (double)(t).tv_sec + 1e-9 * (double)(t).tv_nsec)
#define WORK(seconds)                                                                              \
    do {                                                                                           \
        struct timespec t_;                                                                        \
        volatile double sum_ = 0;                                                                  \
        for (double end_ = CPU_NOW(t_) + (seconds); CPU_NOW(t_) < end_;)                           \
            for (int i_ = 0; i_ < 100000; i_++)                                                    \
                sum_ = sum_ + i_;                                                                  \
    } while (0)
