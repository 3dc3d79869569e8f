/* Regions, files, a pipe and a thread among functions. */
#include <fcntl.h>
#include <pthread.h>
#include <treering/probe.h>
#include <unistd.h>

#include "work.h"

static int file, ends[2];

NOINLINE void put(int bytes)
{
    static char zeros[100];
    if (write(file, zeros, bytes) != bytes)
        _exit(1);
}

/* These two call `put` with the same stack pointer. */
NOINLINE void save_mesh(void)
{
    put(100);
}

NOINLINE void save_field(void)
{
    put(10);
}

NOINLINE void start_timer(const char *name)
{
    tr_region_begin(name);
}

NOINLINE void kernel(void)
{
    WORK(0.05);
    tr_region_count(1000, 0);
}

NOINLINE void step(void)
{
    start_timer("phase");
    kernel();
    tr_region_end("phase");
}

NOINLINE void *produce(void *unused)
{
    WORK(0.05);
    return write(ends[1], "x", 1) == 1 ? unused : ends;
}

NOINLINE void start_producer(pthread_t *thread)
{
    pthread_create(thread, 0, produce, 0);
}

NOINLINE int consume(void)
{
    pthread_t thread;
    char byte;
    start_producer(&thread);
    return read(ends[0], &byte, 1) != 1 || pthread_join(thread, 0) != 0;
}

int main(void)
{
    file = open("data", O_WRONLY | O_CREAT, 0666);
    for (int i = 0; i < 30; i++) {
        save_mesh();
        if (i % 3 == 0)
            save_field();
    }
    step();
    step();
    return pipe(ends) != 0 || consume();
}
