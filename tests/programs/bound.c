/* Is bound by what its first argument names, and declares its counts. Built with OpenMP. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <treering/probe.h>
#include <unistd.h>

static volatile double result;

/* Many operations on no data. */
static void arithmetic(void)
{
    enum { CHAINS = 16, ROUNDS = 10 * 1000 * 1000 };
    double x[CHAINS] = {0}, factor = 0.5 + result;
    tr_region_begin("arithmetic");
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < CHAINS; i++)
            x[i] = x[i] * factor + i;
    tr_region_count(2.0 * CHAINS * ROUNDS, sizeof x);
    tr_region_end("arithmetic");
    for (int i = 0; i < CHAINS; i++)
        result += x[i];
}

/* One operation for 24 bytes. */
static void memory(void)
{
    enum { LENGTH = 10 * 1000 * 1000, PASSES = 8 };
    double *a = malloc(3 * sizeof *a * LENGTH), *b = a + LENGTH, *c = b + LENGTH;
    for (int i = 0; i < 3 * LENGTH; i++)
        a[i] = i;
    for (int pass = 0; pass < PASSES; pass++) {
        tr_region_begin("memory");
        for (int i = 0; i < LENGTH; i++)
            a[i] = b[i] + c[i];
        tr_region_count(LENGTH, 24.0 * LENGTH);
        tr_region_end("memory");
        result = a[pass];
    }
    free(a);
}

/* It stands for a unit of work, so the busiest thread's tasks are the run's time. */
static void task(void)
{
    tr_region_begin("task");
    usleep(50 * 1000);
    tr_region_end("task");
}

static void serial(void)
{
    for (int i = 0; i < 4; i++)
        task();
}

static void parallel(void)
{
#pragma omp parallel for schedule(static)
    for (int i = 0; i < 4; i++)
        task();
}

static int files(void)
{
    static char block[1 << 20];
    int file = open("data", O_RDWR | O_CREAT, 0666), failures = 0;
    for (int i = 0; i < 100; i++)
        failures +=
            pwrite(file, block, sizeof block, 0) < 0 || pread(file, block, sizeof block, 0) < 0;
    close(file);
    return failures > 0;
}

int main(int argc, char **argv)
{
    const char *bound = argc > 1 ? argv[1] : "";
    if (strcmp(bound, "arithmetic") == 0)
        arithmetic();
    if (strcmp(bound, "memory") == 0)
        memory();
    if (strcmp(bound, "serial") == 0)
        serial();
    if (strcmp(bound, "parallel") == 0)
        parallel();
    return strcmp(bound, "files") == 0 ? files() : 0;
}
