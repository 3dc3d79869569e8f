/* fill spends 0.2 s in a few long system calls, and compute then takes 0.1 s. */
#include <sys/random.h>

#include "work.h"

NOINLINE void fill(void)
{
    static char bytes[1 << 20];
    struct timespec t;
    for (double end = CPU_NOW(t) + 0.2; CPU_NOW(t) < end;)
        if (getrandom(bytes, sizeof bytes, 0) < 0)
            return;
}

NOINLINE void compute(void)
{
    WORK(0.1);
}

int main(void)
{
    fill();
    compute();
    return 0;
}
