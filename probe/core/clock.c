#include "core/clock.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* With these, an error in the counter's rate makes up less than a nanosecond. */
enum { WINDOW_TICKS = 1 << 16, MAX_READING_TICKS = 400, MIN_BASELINE_NS = 10000000 };

PROBE_THREAD_LOCAL probe_clock probe_own_clock;

typedef struct {
    uint64_t ticks, ns; /* the first is 0 if the thread was interrupted between the two */
} reading;

static reading first;

static reading read_both(void)
{
    uint64_t before = probe_ticks(), ns = probe_now_ns(), width = probe_ticks() - before;
    return (reading){width < MAX_READING_TICKS ? before + width / 2 : 0, ns};
}

void probe_clock_start(void)
{
    char name[8] = "";
    long fd = syscall(SYS_openat, AT_FDCWD,
                      "/sys/devices/system/clocksource/clocksource0/current_clocksource",
                      O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    syscall(SYS_read, fd, name, sizeof name - 1);
    syscall(SYS_close, fd);
    for (int try = 0; try < 4 && first.ticks == 0 && strcmp(name, "tsc\n") == 0; try++)
        first = read_both();
}

uint64_t probe_clock_read(void)
{
    if (first.ticks == 0)
        return probe_now_ns();
    probe_clock *c = &probe_own_clock;
    reading now = read_both();
    c->window_ticks = 0;
    if (now.ticks <= first.ticks || now.ns - first.ns < MIN_BASELINE_NS)
        return now.ns;
    atomic_signal_fence(memory_order_seq_cst);
    c->scale = (uint64_t)(0x1p32 * (double)(now.ns - first.ns) / (double)(now.ticks - first.ticks));
    c->ticks = now.ticks;
    c->ns = now.ns;
    atomic_signal_fence(memory_order_seq_cst);
    c->window_ticks = WINDOW_TICKS;
    return now.ns;
}
