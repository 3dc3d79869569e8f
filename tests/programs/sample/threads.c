/* Two threads. In smooth the first works for 0.04 s and the second for 0.12 s, under each of two
 * callers. gather takes 0.05 s on the first alone. Built as a library, its entry is `run`. */
#include <omp.h>

#include "work.h"

NOINLINE void smooth(int steps)
{
#pragma omp parallel num_threads(2)
    WORK((omp_get_thread_num() == 0 ? 0.04 : 0.12) / steps);
}

NOINLINE void predict(void)
{
    smooth(1);
}

NOINLINE void correct(void)
{
    for (int step = 0; step < 4; step++)
        smooth(4);
}

NOINLINE void gather(void)
{
    WORK(0.05);
}

int run(void);
EXPORTED int run(void)
{
    predict();
    gather();
    correct();
    return 0;
}

int main(void)
{
    return run();
}
