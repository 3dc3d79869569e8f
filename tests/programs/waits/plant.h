/* Delays with a name, and the program's own account of them. A line of output has the name of a
 * case, what was measured, and the seconds. The ranks share a machine, and so a clock. */
#include <stdio.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))

static const double DELAY_S = 0.15;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The lines are kept until the end, so that printing delays nobody. */
static struct {
    const char *name, *what;
    double seconds;
} lines[100];
static _Atomic int line_count;

static void tell(const char *name, const char *what, double seconds)
{
    int line = line_count++;
    lines[line].name = name;
    lines[line].what = what;
    lines[line].seconds = seconds;
}

static void print_lines(void)
{
    for (int i = 0; i < line_count; i++) {
        printf("%s %s %.6f\n", lines[i].name, lines[i].what, lines[i].seconds);
        fflush(stdout);
    }
}

/* It sleeps, so that a busy machine changes little. */
static inline __attribute__((always_inline)) double pause_for(double seconds)
{
    double start = now();
    nanosleep(&(struct timespec){0, (long)(1e9 * seconds)}, NULL);
    return now() - start;
}

/* Defines the function delay_NAME, and starts the definition of the case NAME. The one that is late
 * calls the delay just before the call that ends the wait. */
#define CASE(name)                                                                                 \
    void delay_##name(void), name(int self);                                                       \
    NOINLINE void delay_##name(void)                                                               \
    {                                                                                              \
        tell(#name, "delay", pause_for(DELAY_S));                                                  \
        tell(#name, "arrives", now());                                                             \
    }                                                                                              \
    NOINLINE void name(int self)

/* The one that waits says so just before its call. */
#define WAITS() tell(__func__, "waits", now())
