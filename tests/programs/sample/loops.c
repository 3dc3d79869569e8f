/* axpy and chain take about 0.06 s each. Only the first can be vectorised. */
#include "work.h"

enum { N = 2048 };
double x[N], y[N];

NOINLINE void axpy(double a)
{
    for (int repeat = 0; repeat < 100; repeat++) {
        __asm__ volatile("" ::: "memory");
        for (int i = 0; i < N; i++)
            y[i] += a * x[i];
    }
}

NOINLINE double chain(double a)
{
    for (int i = 0; i < 100000; i++)
        a = a * 0.5 + 1;
    return a;
}

int main(void)
{
    struct timespec t;
    while (CPU_NOW(t) < 0.06)
        axpy(2);
    while (CPU_NOW(t) < 0.12)
        x[0] = chain(x[1]++);
    return 0;
}
