/* A planted delay for each wait state of OpenMP, on two threads. */
#include <omp.h>

#include "plant.h"

static omp_lock_t shared_lock;

CASE(barrier)
{
    if (self == 1)
        delay_barrier();
    else
        WAITS();
#pragma omp barrier
}

CASE(lock)
{
    if (self == 1)
        omp_set_lock(&shared_lock);
#pragma omp barrier
    if (self == 1) {
        delay_lock();
    } else {
        WAITS();
        omp_set_lock(&shared_lock);
    }
    omp_unset_lock(&shared_lock);
}

CASE(critical)
{
    static _Atomic int is_taken;
    while (self == 0 && !is_taken)
        pause_for(0.001);
    if (self == 0)
        WAITS();
#pragma omp critical
    if (self == 1) {
        is_taken = 1;
        delay_critical();
    }
}

CASE(serial)
{
    if (self == 0)
        WAITS();
    delay_serial();
}

int main(void)
{
    void (*const cases[])(int) = {barrier, lock, critical};
    omp_init_lock(&shared_lock);
    for (int i = 0; i < 3; i++) {
        if (i == 2)
            serial(0);
#pragma omp parallel num_threads(2)
        cases[i](omp_get_thread_num());
    }
    print_lines();
    return 0;
}
