/* Declares operations and bytes, from several threads. */
#include <math.h>
#include <treering/probe.h>
#include <unistd.h>

int main(void)
{
    tr_region_count(1e9, 1e9);
    tr_region_begin("solve");
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 100000; i++)
        tr_region_count(3, 8);
    tr_region_begin("copy");
    tr_region_count(0, 1e20);
    tr_region_count(-1, NAN);
    tr_region_end("copy");
    tr_region_begin("uncounted");
    usleep(100 * 1000);
    tr_region_end("uncounted");
    tr_region_end("solve");
    return 0;
}
