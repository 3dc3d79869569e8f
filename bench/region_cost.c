/* Prints the nanoseconds of a region's begin and end, and of two clock reads: the best of turns. */
#include <stdio.h>
#include <time.h>
#include <treering/probe.h>

enum { TURNS = 15, PAIRS = 500000 };

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

int main(void)
{
    static const char *const NAMES[] = {"halo exchange", "flux", "Hydro::CalculateFluxes",
                                        "update"};
    double regions = 1e300, clocks = 1e300;
    tr_region_begin("step");
    for (int turn = 0; turn < TURNS; turn++) {
        double start = now_ns();
        for (int i = 0; i < PAIRS; i++) {
            tr_region_begin(NAMES[i % 4]);
            __asm__ volatile("" ::: "memory");
            tr_region_end(NAMES[i % 4]);
        }
        double middle = now_ns();
        struct timespec now;
        for (int i = 0; i < 2 * PAIRS; i++)
            clock_gettime(CLOCK_MONOTONIC, &now);
        double end = now_ns();
        regions = middle - start < regions ? middle - start : regions;
        clocks = end - middle < clocks ? end - middle : clocks;
    }
    tr_region_end("step");
    printf("%f %f\n", regions / PAIRS, clocks / PAIRS);
    return 0;
}
