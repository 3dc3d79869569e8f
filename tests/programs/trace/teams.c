/* Two threads in each construct of OpenMP that waits. Thread 1 is 40 ms late at the barrier. */
#include <omp.h>
#include <stdio.h>
#include <treering/probe.h>
#include <unistd.h>

static int count;

__attribute__((noinline)) static void solve(void)
{
    omp_lock_t lock;
    omp_nest_lock_t nested;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nested);
#pragma omp parallel num_threads(2)
    {
        tr_region_begin("late");
        usleep(40000 * omp_get_thread_num());
        tr_region_end("late");
#pragma omp barrier
#pragma omp critical
        count++;
        omp_set_lock(&lock);
        omp_unset_lock(&lock);
        omp_set_nest_lock(&nested);
        omp_set_nest_lock(&nested);
        omp_unset_nest_lock(&nested);
        omp_unset_nest_lock(&nested);
#pragma omp task
        {
            tr_region_begin("deferred");
            tr_region_end("deferred");
        }
    }
}

int main(void)
{
    tr_region_begin("step");
    solve();
    solve();
    tr_region_end("step");
    FILE *file = fopen("count.txt", "w");
    fwrite("12345", 1, 5, file);
    fclose(file);
    return count != 4;
}
